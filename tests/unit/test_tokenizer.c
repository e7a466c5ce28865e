#include "base/hash.h"
#include "base/memory.h"
#include "input/text/structural_index.h"
#include "input/text/tokenizer.h"
#include "support/suite.h"

#include <stdio.h>

typedef void describer(const tokenized_text *r, const char *text, buffer *out);

static void expect(describer *describe, const char *text, const char *wanted)
{
    tokenizer *t = tokenizer_new();
    tokenized_text r = {0};
    buffer found = {0};
    tokenizer_read(t, (span){0}, span_of(text), &r);
    describe(&r, text, &found);
    bool same = span_equal(buffer_span(&found), span_of(wanted));
    if (!same)
        printf("\n%s\n  gave: %.*s\n  not:  %s\n", text, SPAN_ARGS(buffer_span(&found)), wanted);
    CU_ASSERT(same);
    buffer_free(&found);
    tokenized_text_free(&r);
    tokenizer_free(t);
}

static void words(const tokenized_text *r, const char *text, buffer *out)
{
    (void)text;
    for (uint32_t i = 0; i < r->token_count; i++)
        buffer_printf(out, "%s%.*s", i ? " " : "", SPAN_ARGS(token_spelling(r, &r->tokens[i])));
}

/* Each word as typed, after + if it is joined, ^ if it has a capital, and # if it is a number. */
static void flags(const tokenized_text *r, const char *text, buffer *out)
{
    for (const token *t = r->tokens; t < r->tokens + r->token_count; t++)
        buffer_printf(out, "[%s%s%s%.*s]", t->flags & TOKEN_JOINED ? "+" : "",
                      t->flags & TOKEN_CAPITAL ? "^" : "", t->flags & TOKEN_NUMBER ? "#" : "", t->typed_size,
                      text + t->typed_at);
}

static void sentences(const tokenized_text *r, const char *text, buffer *out)
{
    for (const sentence *s = r->sentences; s < r->sentences + r->sentence_count; s++)
        buffer_printf(out, "%s%.*s",
                      s == r->sentences               ? ""
                      : s->flags & SENTENCE_PARAGRAPH ? "¶"
                                                      : "|",
                      (int)s->typed_size, text + s->typed_at);
}

static void ways_of_typing_a_word_share_a_spelling(void)
{
    expect(words, "Café cafe\u0301 CAFÉ", "café café café");
    expect(words, "don't don’t Donʼt", "don't don't don't");
    expect(words, "Biden's Biden’s BIDEN'S voters' Inc.'s", "biden biden biden voters inc");
    expect(words, "ﬁnance Ｔｏｋｙｏ Straße co\u00adop", "finance tokyo strasse coop");
    expect(words, "l'Europe d’été O'Brien qu'il", "l europe d été o'brien qu il");
}

static void turkish_capitals_fold_to_their_own_letters(void)
{
    expect(words, "İhracat İHRACAT I\u0307hracat i\u0307hracat", "ihracat ihracat ihracat ihracat");
    expect(words, "Işık IŞIK IS\u0327IK Irmağı Ilık DİYARBAKIR", "ışık ışık ışık ırmağı ılık diyarbakır");
    expect(words, "SINIRDA İLK KAR\nIRAN SAYS\nİBB ve IMF", "sınırda ilk kar iran says ibb ve imf");
    expect(words, "Iran IMF Iaşi Inlandsflüge İzmir'de", "iran imf iaşi inlandsflüge izmir'de");
}

static void optional_vowel_marks_make_no_other_word(void)
{
    expect(words, "الحُكُومَةُ مشـــروع هٰذا شكرًا ـــ أعلنت ا\u0654علنت", "الحكومة مشروع هذا شكرا أعلنت أعلنت");
    expect(words, "שָׁלוֹם", "שלום");
    expect(words, "Việt q\u0301 हिन्दी", "việt q\u0301 हिन्दी");
}

static void a_web_address_is_no_words(void)
{
    expect(flags, "at https://a.example/b_c?_r=0&utm=x and", "[at][and]");
    expect(words, "See (WWW.a.example/b), pic.twitter.com/1Ab or <ftp://a/Köln>now", "see or now");
    expect(words, "见http://a.example/b我们", "见 我们");
    expect(words, "Amazon.com Node.js/React and/or 1.5m/s U.S./China",
           "amazon.com node.js react and or 1.5m s u.s. china");
    expect(sentences, "Go to http://a.example/B. Then stop.", "Go to http://a.example/B.|Then stop.");
}

static void names_with_marks_stay_whole(void)
{
    expect(words, "COVID-19, Covid\u201119's U.S. U.S U.S.’s", "covid-19 covid-19 u.s. u.s. u.s.");
    expect(words, "AT&T, AT&T's S&P 500, salt & pepper", "at&t at&t s&p 500 salt pepper");
    expect(words, "well-known mid-2009 3-1 $1,200.50", "well known mid 2009 3 1 1,200.50");
    expect(words, "a_b @user note:this mot\u202f!", "a b user note this mot");
}

static void scripts_without_spaces_are_cut_into_words(void)
{
    expect(words, "आधुनिक मानक हिन्दी", "आधुनिक मानक हिन्दी");
    expect(words, "我们喜欢音乐。", "我们 喜欢 音乐");
    expect(words, "東京の大学", "東京 の 大学");
    expect(words, "ฉันรักแมว", "ฉัน รัก แมว");
    expect(sentences, "今天下雨。明天晴！", "今天下雨。|明天晴！");
}

static void tokens_say_how_they_were_typed(void)
{
    expect(flags, "The U.S. debt-limit, 12 Écoles. Next",
           "[^The][+^U.S.][+debt][+limit][#12][+^Écoles][^Next]");
    expect(flags, "Biden’s 3rd — 2.5", "[^Biden’s][+3rd][#2.5]");
}

static void a_word_past_the_limit_is_left_out(void)
{
    char *text = memory_printf("one %0*d two é%0*d three", TOKEN_BYTES_MAX + 1, 0, 70000, 0);
    expect(flags, text, "[one][two][three]");
    free(text);
}

static void abbreviations_end_no_sentence(void)
{
    const char *whole[] = {
        "Mr. Lee met Dr. Ng at the U.S. Treasury.",     "John F. Kennedy and J. A. Smith spoke.",
        "The No. 2 Seed lost on Jan. 6 Sunday.",        "“Why?” she asked “Mr.\u00a0Lee” of St. Louis.",
        "Acme Inc. Chief Ann Ray (Gov. Ray) resigned.", "See example.com/page?id=3 for more."};
    for (size_t i = 0; i < COUNT_OF(whole); i++)
        expect(sentences, whole[i], whole[i]);
    expect(sentences, "It fell in the U.S. The rest rose.", "It fell in the U.S.|The rest rose.");
    expect(sentences, "He joined AT&T. Shares rose.", "He joined AT&T.|Shares rose.");
    expect(sentences, "She said no. Voters agreed!  \"Good.\" Yes\r\n\n ... \n Last ",
           "She said no.|Voters agreed!|\"Good.\"|Yes¶Last");
}

/* The text is what is wanted, with a space for each bar. */
static void expect_sentences(const char *wanted)
{
    char *text = memory_printf("%s", wanted);
    for (char *bar; (bar = strchr(text, '|'));)
        *bar = ' ';
    expect(sentences, text, wanted);
    free(text);
}

static void abbreviations_of_other_languages_hold_only_in_them(void)
{
    expect_sentences("Es kostet 4 Mio. Euro und dauert ein Jahr.|Danach sind es 5 Mrd.|Das ist viel.");
    expect_sentences("Es sind rd. 5 Mill. Euro, u. a. Spenden, und gilt ab Montag, 1. Jänner.");
    expect_sentences("Umbau kostet 4 Mio. Euro");
    expect_sentences(
        "Das gilt z. B. für sog. Altbauten, vgl. Abs. 3 und die österr. Regel von 50 v. Chr. Geburt.");
    expect_sentences("Vive en la Avda. Castilla con la Dra. Ruiz.|El resto no.");
    expect_sentences("Lo ha detto il dott. Rossi.");
    expect_sentences("Он жил на ул. Ленина, как и А. С. Пушкин.|Это было давно.");
    expect_sentences("They won the Test.|Fans went out.|Police came in the end.|Smith led.|Jones lost.");
}

static void a_german_ordinal_ends_no_sentence(void)
{
    expect_sentences("Sie öffnet am 3. Oktober für den Verkehr.|Der Bau begann 2016.|Danach gab es Streit.");
    expect_sentences("Zum 80. Geburtstag kam sie am Montag, 4. März, und am 3. 10. 2020.");
    expect_sentences("1. FC Köln trifft in der 90. Minute");
    expect_sentences(
        "Er ist jetzt 80.|Merkel gratulierte.|Das Spiel endete 2:1.|Müller traf die 3.|Dann nicht.");
    expect_sentences("I am 80.|Doctors say that it was 3.|April was wet.");
}

static void sentence_sizes(const tokenized_text *r, const char *text, buffer *out)
{
    (void)text;
    for (const sentence *s = r->sentences; s < r->sentences + r->sentence_count; s++)
        buffer_printf(out, "[%u words at %u+%u]", s->token_count, s->typed_at, s->typed_size);
}

static void text_without_stops_is_cut_into_even_parts(void)
{
    buffer text = {0};
    for (int i = 0; i < 200; i++)
        buffer_printf(&text, "a ");
    expect(sentence_sizes, text.data, "[200 words at 0+399]");
    buffer_printf(&text, "b!");
    expect(sentence_sizes, text.data, "[67 words at 0+133][67 words at 134+133][67 words at 268+134]");
    buffer_free(&text);
}

static void queries_are_normalised_as_text_is(void)
{
    tokenizer *t = tokenizer_new();
    buffer term = {0};
    const char *cases[][2] = {{" Fiscal  Cliff ", "fiscal_cliff"},
                              {"fiscal_cliff", "fiscal_cliff"},
                              {"covid-19", "covid-19"},
                              {"u.s._debt", "u.s._debt"},
                              {"Biden’s", "biden"},
                              {"?!", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tokenizer_normalise(t, span_of(cases[i][0]), &term);
        CU_ASSERT_STRING_EQUAL(term.data, cases[i][1]);
    }
    CU_ASSERT_EQUAL(tokenizer_normalise(t, span_of("one two"), &term), 2);
    buffer_free(&term);
    tokenizer_free(t);
}

static void make_awkward_text(rng *random, buffer *text)
{
    static const char *const parts[] = {
        "a",  "word",    "s",      "B", "The", "U.S",    "Mr",     "l",      "7",      "19", " ",
        " ",  " ",       " ",      ".", ". ",  "?",      "!",      ",",      ";",      ":",  "'",
        "\"", "’",       "‘",      "“", "”",   "—",      "-",      "&",      "_",      "@",  "(",
        ")",  "…",       "\u00a0", "é", "É",   "\u0301", "\u200d", "\n",     "\r",     "\t", "中国",
        "。", "ไทย",     "א",      "€", "😀",   "\xff",   "\u202f", "\u00ad", "\u2011", "٣",  "\1",
        "•",  "http://", "www.",   "/", "İ",   "I",      "ـ",      "Mio"};
    buffer_truncate(text, 0);
    uint32_t kinds = rng_below(random, 2) ? COUNT_OF(parts) : 36;
    for (uint32_t n = rng_below(random, rng_below(random, 100) ? 60 : 6000); n > 0; n--)
        buffer_printf(text, "%s", parts[rng_below(random, kinds)]);
}

static void stored(const tokenized_text *r, buffer *out)
{
    buffer_truncate(out, 0);
    sink s = sink_to_buffer(out);
    for (uint32_t i = 0; i < r->token_count; i++) {
        put_span(&s, token_spelling(r, &r->tokens[i]));
        REQUIRE(r->tokens[i].hash == hash_bytes(token_spelling(r, &r->tokens[i])));
        uint64_t fields[] = {r->tokens[i].hash, r->tokens[i].typed_at, r->tokens[i].typed_size,
                             r->tokens[i].flags};
        PUT_ARRAY(&s, fields, COUNT_OF(fields));
    }
    for (const sentence *l = r->sentences; l < r->sentences + r->sentence_count; l++) {
        uint32_t fields[] = {l->first_token, l->token_count, l->typed_at, l->typed_size, l->flags};
        PUT_ARRAY(&s, fields, COUNT_OF(fields));
    }
}

static bool same_readings(const tokenized_text *a, const tokenized_text *b)
{
    buffer first = {0}, second = {0};
    stored(a, &first);
    stored(b, &second);
    bool same = span_equal(buffer_span(&first), buffer_span(&second));
    buffer_free(&first);
    buffer_free(&second);
    return same;
}

static void the_fast_path_agrees_with_icu_and_survives_the_wire(void)
{
    tokenizer *fast = tokenizer_new(), *slow = tokenizer_new_reference();
    tokenized_text a = {0}, b = {0};
    buffer text = {0}, sent = {0};
    for (uint64_t seed = 0; seed < 20000; seed++) {
        make_awkward_text(&(rng){seed}, &text);
        span title = span_of(seed % 4 ? "" : "A title");
        tokenizer_read(fast, title, buffer_span(&text), &a);
        tokenizer_read(slow, title, buffer_span(&text), &b);
        bool agree = same_readings(&a, &b);

        buffer_truncate(&sent, 0);
        sink out = sink_to_buffer(&sent);
        tokenized_text_put(&out, &a);
        source in = source_of(buffer_span(&sent));
        tokenized_text_get(&in, title.size, text.size, &b);
        if (!agree || in.failed || !same_readings(&a, &b)) {
            printf("\nseed %d, agree %d: %s\n", (int)seed, agree, text.data);
            CU_FAIL("the readings differ");
            break;
        }
    }
    buffer_free(&text);
    buffer_free(&sent);
    tokenized_text_free(&a);
    tokenized_text_free(&b);
    tokenizer_free(fast);
    tokenizer_free(slow);
}

static void the_vector_kernel_agrees_with_the_plain_one(void)
{
    enum { BLOCKS = 4, BYTES = BLOCKS * BLOCK_BYTES };
    buffer text = {0}, more = {0};
    for (uint64_t seed = 0; seed < 500; seed++) {
        rng random = {seed};
        buffer_truncate(&text, 0);
        while (text.size < BYTES + 2 * MARGIN_BYTES) {
            make_awkward_text(&random, &more);
            buffer_printf(&text, "%.*s%c", SPAN_ARGS(buffer_span(&more)), (char)seed);
        }
        struct {
            char lowered[BYTES];
            uint8_t flags[BYTES];
            byte_classes classes[BLOCKS];
        } plain, best;
        classify_plain(text.data + MARGIN_BYTES, BLOCKS, plain.lowered, plain.flags, plain.classes);
        classify_best()(text.data + MARGIN_BYTES, BLOCKS, best.lowered, best.flags, best.classes);
        CU_ASSERT(memcmp(&plain, &best, sizeof plain) == 0);
    }
    buffer_free(&text);
    buffer_free(&more);
}

static void a_damaged_reading_never_points_outside_its_text(void)
{
    span title = span_of("Bank’s loss"), text = span_of("It fell 3%. The U.S. rose.");
    tokenizer *t = tokenizer_new();
    tokenized_text r = {0};
    buffer sent = {0};
    sink out = sink_to_buffer(&sent);
    tokenizer_read(t, title, text, &r);
    tokenized_text_put(&out, &r);
    unsigned refused = 0;
    for (size_t bit = 0; bit < sent.size * 8; bit++) {
        sent.data[bit / 8] ^= (char)(1 << bit % 8);
        source in = source_of(buffer_span(&sent));
        tokenized_text_get(&in, title.size, text.size, &r);
        refused += in.failed;
        for (const sentence *s = r.sentences; s < r.sentences + r.sentence_count; s++) {
            size_t end = (size_t)s->typed_at + s->typed_size;
            CU_ASSERT(end <= (s->flags & SENTENCE_TITLE ? title.size : text.size));
            REQUIRE((size_t)s->first_token + s->token_count <= r.token_count);
            for (const token *w = r.tokens + s->first_token; w < r.tokens + s->first_token + s->token_count;
                 w++)
                CU_ASSERT((size_t)w->typed_at + w->typed_size <= end &&
                          (size_t)w->spelling_at + w->spelling_size <= r.spellings.size);
        }
        sent.data[bit / 8] ^= (char)(1 << bit % 8);
    }
    CU_ASSERT(refused > sent.size);
    buffer_free(&sent);
    tokenized_text_free(&r);
    tokenizer_free(t);
}

SUITE(CASE(turkish_capitals_fold_to_their_own_letters), CASE(optional_vowel_marks_make_no_other_word),
      CASE(a_web_address_is_no_words), CASE(abbreviations_of_other_languages_hold_only_in_them),
      CASE(a_german_ordinal_ends_no_sentence), CASE(the_vector_kernel_agrees_with_the_plain_one),
      CASE(ways_of_typing_a_word_share_a_spelling), CASE(names_with_marks_stay_whole),
      CASE(scripts_without_spaces_are_cut_into_words), CASE(tokens_say_how_they_were_typed),
      CASE(a_word_past_the_limit_is_left_out), CASE(abbreviations_end_no_sentence),
      CASE(text_without_stops_is_cut_into_even_parts), CASE(queries_are_normalised_as_text_is),
      CASE(the_fast_path_agrees_with_icu_and_survives_the_wire),
      CASE(a_damaged_reading_never_points_outside_its_text));
