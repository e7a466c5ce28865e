#include "base/memory.h"
#include "input/text/language.h"
#include "support/suite.h"

static const char *const teasers[][2] = {
    {"en", "The council voted on Monday to close the old bridge, after engineers found cracks in two of its "
           "towers."},
    {"de", "Der Stadtrat hat am Montag beschlossen, die alte Brücke zu sperren, weil sich Risse in den "
           "Türmen zeigen."},
    {"fr", "Le conseil a voté lundi la fermeture du vieux pont, après que des ingénieurs y ont trouvé des "
           "fissures."},
    {"es", "El ayuntamiento decidió el lunes cerrar el viejo puente, porque los ingenieros hallaron grietas "
           "en él."},
    {"ru",
     "В понедельник городской совет решил закрыть старый мост, так как инженеры нашли трещины в его опорах."},
    {"zh", "市议会在星期一决定关闭这座旧桥，因为工程师发现它的两个桥塔有裂缝，人们的安全不能得到保障。"},
    {"ja", "市議会は月曜日、古い橋を閉鎖することを決めました。技術者が二つの塔にひびを見つけたためです。"},
};

static void each_filter_keeps_its_own_language_only(void)
{
    for (size_t i = 0; i < COUNT_OF(teasers); i++) {
        language_filter *f;
        REQUIRE(language_filter_new(teasers[i][0], &f, NULL) == OK);
        for (size_t j = 0; j < COUNT_OF(teasers); j++)
            CU_ASSERT_EQUAL(language_filter_keeps(f, &(document){.text = span_of(teasers[j][1])}), i == j);
        CU_ASSERT(language_filter_keeps(f, &(document){.title = span_of("Oslo")}));
        CU_ASSERT(language_filter_keeps(f, &(document){.title = span_of("12:30 14:45 16:00 18:15 20:30")}));
        language_filter_free(f);
    }
}

static void codes_are_read_as_people_type_them(void)
{
    const char *known[] = {"EN", "en-US", "pt_BR", "deu", "no", "cy"},
               *unknown[] = {"english", "", "../en", "xx"};
    language_filter *f;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        CU_ASSERT_EQUAL(language_filter_new(known[i], &f, NULL), OK);
        language_filter_free(f);
    }
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        CU_ASSERT_EQUAL(language_filter_new(unknown[i], &f, NULL), ERR_USAGE);
        CU_ASSERT_PTR_NULL(f);
    }
}

SUITE(CASE(each_filter_keeps_its_own_language_only), CASE(codes_are_read_as_people_type_them));
