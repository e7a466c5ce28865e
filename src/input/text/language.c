/* The wanted language is compared with the main languages of news, not with all that the library knows: on a
 * teaser a small close relative often wins by chance, as Scots does over English. For the same reason a rival
 * must win by a margin. */
#include "input/text/language.h"

#include "base/ascii.h"
#include "base/memory.h"

#include <stdio.h>
#include <textcat.h> /* Declares what fingerprint.h relies on. */

#include <fingerprint.h>
#include <limits.h>
#include <unicode/uloc.h>
#include <unicode/utf8.h>
#include <unistd.h>

enum { NGRAMS = 400, SAMPLE_BYTES_MAX = 600, SAMPLE_BYTES_MIN = 20, MARGIN_PERCENT = 2 };

static const char *const main_languages[] = {
    "en", "es", "fr", "de", "pt", "it", "nl", "ru", "zh-Hans", "zh-Hant", "ja", "ko",      "ar",
    "hi", "bn", "ta", "ur", "fa", "he", "tr", "id", "vi",      "th",      "pl", "uk",      "cs",
    "ro", "hu", "el", "bg", "sv", "da", "fi", "hr", "sw",      "tl",      "nb", "sr-Cyrl", "sr-Latn"};

typedef struct {
    void *ngrams;
    bool wanted;
} profile;

struct language_filter {
    profile profiles[COUNT_OF(main_languages) + 1];
    size_t count;
    buffer sample;
};

static bool add_profile(language_filter *f, const char *name, bool wanted)
{
    char *path = memory_printf(LANGUAGE_FOLDER "/%s.lm", name);
    void *ngrams = fp_Init(name);
    bool found = access(path, R_OK) == 0 && fp_Read(ngrams, path, NGRAMS); /* Or it would print. */
    if (found)
        f->profiles[f->count++] = (profile){ngrams, wanted};
    else
        fp_Done(ngrams);
    free(path);
    return found;
}

static status add_profiles(language_filter *f, const char *code, error *err)
{
    char language[ULOC_LANG_CAPACITY] = "";
    UErrorCode icu_code = U_ZERO_ERROR;
    size_t size = (size_t)uloc_getLanguage(code, language, sizeof language - 1, &icu_code);
    if (strcmp(language, "no") == 0)
        language[1] = 'b'; /* Most Norwegian is Bokmål. */
    bool usable = U_SUCCESS(icu_code) && size > 0, found = false;
    for (size_t i = 0; usable && i < size; i++)
        usable = ascii_is_lower(language[i]);

    for (size_t i = 0; usable && i < COUNT_OF(main_languages); i++) {
        const char *name = main_languages[i];
        bool wanted = strcspn(name, "-") == size && strncmp(name, language, size) == 0;
        if (!add_profile(f, name, wanted))
            return fail(err, ERR_IO, "--language needs " LANGUAGE_FOLDER "/%s.lm, from libexttextcat-data",
                        name);
        found |= wanted;
    }
    if (!usable || (!found && !add_profile(f, language, true)))
        return fail(err, ERR_USAGE, "--language %s is not known; give an ISO 639 code, such as en, de or zh",
                    code);
    return OK;
}

status language_filter_new(const char *code, language_filter **out, error *err)
{
    *out = NEW(language_filter, 1);
    status st = add_profiles(*out, code, err);
    if (st != OK) {
        language_filter_free(*out);
        *out = NULL;
    }
    return st;
}

void language_filter_free(language_filter *f)
{
    if (!f)
        return;
    for (size_t i = 0; i < f->count; i++)
        fp_Done(f->profiles[i].ngrams);
    buffer_free(&f->sample);
    free(f);
}

/* The profiles were made from prose, so capitals and punctuation would only be noise. */
static void add_to_sample(buffer *sample, span text)
{
    size_t size = MIN(text.size, SAMPLE_BYTES_MAX - MIN(sample->size, SAMPLE_BYTES_MAX));
    while (size < text.size && U8_IS_TRAIL(text.data[size]))
        size++;
    char *out = buffer_extend(sample, size + 1);
    for (size_t i = 0; i < size; i++)
        out[i] = ascii_is_letter(text.data[i]) || (text.data[i] & 0x80) ? ascii_lower(text.data[i]) : ' ';
    out[size] = ' ';
}

/* The least distance to a wanted profile, or to a rival, if that is below `limit`. */
static int nearest(const language_filter *f, void *ngrams, bool wanted, int limit)
{
    for (size_t i = 0; i < f->count; i++) {
        int distance =
            f->profiles[i].wanted == wanted ? fp_Compare(f->profiles[i].ngrams, ngrams, limit) : limit;
        limit = MIN(limit, distance);
    }
    return limit;
}

bool language_filter_keeps(language_filter *f, const document *doc)
{
    buffer_truncate(&f->sample, 0);
    add_to_sample(&f->sample, doc->title);
    add_to_sample(&f->sample, doc->text);
    bool keep = true;
    void *ngrams = fp_Init(NULL);
    if (f->sample.size >= SAMPLE_BYTES_MIN &&
        fp_Create(ngrams, f->sample.data, (uint4)f->sample.size, NGRAMS)) {
        int to_beat = nearest(f, ngrams, true, INT_MAX) / 100 * (100 - MARGIN_PERCENT);
        keep = nearest(f, ngrams, false, to_beat) == to_beat;
    }
    fp_Done(ngrams);
    return keep;
}
