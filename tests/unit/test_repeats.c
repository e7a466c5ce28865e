#include "base/hash.h"
#include "base/memory.h"
#include "input/text/repeats.h"
#include "input/text/tokenizer.h"
#include "support/suite.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct {
    repeats *seen;
    tokenizer *cutter;
    tokenized_text words;
    rng random;
    uint64_t stories;
    int64_t time_s;
    buffer learned; /* The words of the last story that are not furniture, between spaces. */
} stream;

typedef struct {
    char text[4096];
} prose;

static stream stream_of(size_t memory_bytes)
{
    return (stream){.seen = repeats_new(memory_bytes), .cutter = tokenizer_new(), .random = {7}};
}

static void stream_free(stream *s)
{
    repeats_free(s->seen);
    tokenizer_free(s->cutter);
    tokenized_text_free(&s->words);
    buffer_free(&s->learned);
}

__attribute__((format(printf, 1, 2))) static prose typed(const char *format, ...)
{
    prose p;
    va_list args;
    va_start(args, format);
    vsnprintf(p.text, sizeof p.text, format, args);
    va_end(args);
    return p;
}

/* Made-up words, with a capital at the start and a stop after every fifteenth but the last. */
static prose invent_from(stream *s, unsigned words, uint32_t vocabulary)
{
    prose p = {""};
    char *end = p.text;
    for (unsigned i = 0; i < words; i++) {
        uint32_t n = rng_below(&s->random, vocabulary);
        const char *gap = i == 0 ? "" : i % 15 ? " " : ". ";
        end +=
            sprintf(end, "%s%c%co%c", gap, (i % 15 ? 'a' : 'A') + n % 26, 'a' + n / 26 % 26, 'k' + n / 676);
    }
    return p;
}

static prose invent(stream *s, unsigned words)
{
    return invent_from(s, words, 5000);
}

/* Gives the number of the story that it copies, or 0. */
static uint64_t offer(stream *s, const char *outlet, const char *title, const char *text)
{
    document doc = {.source = span_of(outlet), .title = span_of(title), .text = span_of(text)};
    doc.time_s = s->time_s += 600;
    tokenizer_read(s->cutter, doc.title, doc.text, &s->words);
    repeat_verdict verdict = repeats_admit(s->seen, &doc, &s->words, s->stories + 1);
    if (verdict.kind == REPEAT_COPY)
        return verdict.story;
    s->stories++;
    buffer_truncate(&s->learned, 0);
    buffer_printf(&s->learned, " ");
    for (const sentence *l = s->words.sentences; l < s->words.sentences + s->words.sentence_count; l++)
        for (uint32_t i = 0; i < l->token_count && !(l->flags & SENTENCE_FURNITURE); i++)
            buffer_printf(&s->learned, "%.*s ",
                          SPAN_ARGS(token_spelling(&s->words, &s->words.tokens[l->first_token + i])));
    return 0;
}

static bool learned(const stream *s, const char *word)
{
    return strstr(s->learned.data, typed(" %s ", word).text) != NULL;
}

static void a_story_from_200_outlets_counts_once(void)
{
    const unsigned lengths[] = {15, 30, 100, 600};
    stream s = stream_of(8 * MIB);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        prose title = invent(&s, 7), text = invent(&s, lengths[i]);
        for (unsigned n = 0; n < 200; n++) {
            prose outlet = typed("%s Herald %u", invent(&s, 1).text, n), footer = invent(&s, 5 + n % 25);
            prose copy = typed("%s%s%s.\n%s, says %s.", n % 3 ? "" : outlet.text, n % 3 ? "" : " — ",
                               text.text, footer.text, outlet.text);
            uint64_t original =
                offer(&s, outlet.text, typed("%s: %s", outlet.text, title.text).text, copy.text);
            CU_ASSERT_EQUAL(original, n ? i + 1 : 0);
        }
    }
    CU_ASSERT_EQUAL(repeats_count(s.seen).copies, 199 * COUNT_OF(lengths));
    stream_free(&s);
}

static void light_edits_make_no_new_story(void)
{
    stream s = stream_of(8 * MIB);
    for (unsigned n = 0; n < 60; n++) {
        prose title = invent(&s, 8), text = invent(&s, n % 2 ? 30 : 400);
        CU_ASSERT_EQUAL(offer(&s, "wire", title.text, text.text), 0);
        CU_ASSERT_EQUAL(offer(&s, "wire", typed("UPDATE 1-%s", title.text + 5).text, text.text), s.stories);
        CU_ASSERT_EQUAL(offer(&s, "wire", "Quite another headline", text.text), s.stories);
        memcpy(text.text + 5 * (size_t)(1 + n % 13), "typo", 4);
        CU_ASSERT_EQUAL(offer(&s, "wire", title.text, text.text), s.stories);
    }
    CU_ASSERT_EQUAL(s.stories, 60);
    stream_free(&s);
}

static void the_full_article_is_no_copy_of_its_teaser(void)
{
    stream s = stream_of(8 * MIB);
    prose title = invent(&s, 8), teaser = invent(&s, 30);
    offer(&s, "feed", title.text, teaser.text);
    CU_ASSERT_EQUAL(offer(&s, "site", title.text, typed("%s. %s", teaser.text, invent(&s, 300).text).text),
                    0);
    stream_free(&s);
}

static void one_shared_phrase_makes_no_copy_of_a_long_story(void)
{
    stream s = stream_of(8 * MIB);
    buffer text = {0};
    for (unsigned i = 0; i < 20; i++)
        buffer_printf(&text, "%s. ", invent(&s, 600).text);
    for (unsigned n = 0; n < 40; n++) {
        stream fresh = stream_of(8 * MIB);
        offer(&fresh, "", "", text.data);
        CU_ASSERT_EQUAL(offer(&fresh, "", "", typed("%s. %.54s.", invent(&s, 70).text, text.data).text), 0);
        stream_free(&fresh);
    }
    buffer_free(&text);
    stream_free(&s);
}

static void teasers_that_share_a_long_footer_are_all_kept(void)
{
    stream s = stream_of(8 * MIB);
    prose footer = invent(&s, 60);
    for (unsigned n = 0; n < 50; n++) {
        prose text = typed("%s news.\n%s subscribe.", invent(&s, 9).text, footer.text);
        CU_ASSERT_EQUAL(offer(&s, "paper", typed("Story %u", n).text, text.text), 0);
        CU_ASSERT(learned(&s, "news"));
        CU_ASSERT_EQUAL(learned(&s, "subscribe"), n < 3);
    }
    stream_free(&s);
}

static void stock_endings_are_furniture_however_they_are_attached(void)
{
    const char *endings[] = {". Continue reading", "… Continue reading...", " Continue reading",
                             "\nContinue reading →", " [...] Continue reading"};
    stream s = stream_of(8 * MIB);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        for (unsigned n = 0; n < 10; n++) {
            prose text = typed("%s news %s%s", invent(&s, 10).text, invent(&s, 5).text + 5, endings[i]);
            offer(&s, endings[i], typed("%s - The Bugle", invent(&s, 6).text).text, text.text);
            CU_ASSERT(learned(&s, "news"));
            CU_ASSERT(n < 3 || (!learned(&s, "reading") && !learned(&s, "bugle")));
        }
    }
    stream_free(&s);
}

static void a_stock_ending_is_found_across_outlets(void)
{
    stream s = stream_of(8 * MIB);
    for (unsigned n = 0; n < 10; n++) {
        offer(&s, typed("outlet %u", n).text, "",
              typed("%s news Continue reading", invent(&s, 12).text).text);
        CU_ASSERT(learned(&s, "news") && learned(&s, "reading") == (n < 2));
    }
    stream_free(&s);
}

static void stock_sentences_in_new_arrangements_are_learned_but_their_footer_is_not(void)
{
    stream s = stream_of(8 * MIB);
    unsigned with_text = 0, with_footer = 0;
    for (unsigned n = 0; n < 400; n++) {
        buffer text = {0};
        for (rng choice = {n}; text.size < 250;) {
            s.random = (rng){rng_below(&choice, 30)};
            buffer_printf(&text, "%s news. ", invent(&s, 10).text);
        }
        buffer_printf(&text, "Continue reading.");
        if (offer(&s, "paper", "", text.data) == 0) {
            with_text += learned(&s, "news");
            with_footer += learned(&s, "reading");
        }
        buffer_free(&text);
    }
    CU_ASSERT(with_text > 380);
    CU_ASSERT_EQUAL(with_footer, 3);
    stream_free(&s);
}

static void datelines_bylines_and_credits_are_furniture(void)
{
    stream s = stream_of(8 * MIB);
    for (unsigned n = 0; n < 10; n++) {
        prose title = invent(&s, 6);
        offer(&s, "wire", title.text,
              typed("OSLO (Wire) - %s news. The post %s appeared first on Our Site. (Reporting by %s %s; "
                    "Editing by %s)",
                    invent(&s, 12).text, title.text, invent(&s, 1).text, invent(&s, 1).text,
                    invent(&s, 1).text)
                  .text);
    }
    CU_ASSERT(learned(&s, "news"));
    CU_ASSERT(!learned(&s, "oslo") && !learned(&s, "appeared") && !learned(&s, "reporting"));
    stream_free(&s);
}

static void a_quiet_outlets_footer_is_noticed_in_a_busy_stream(void)
{
    stream s = stream_of(8 * MIB);
    for (unsigned n = 0; n < 5; n++) {
        for (unsigned i = 0; i < 500; i++)
            offer(&s, "busy", invent(&s, 5).text, invent(&s, 20).text);
        offer(&s, "quiet", invent(&s, 5).text,
              typed("%s. All rights reserved. %s.", invent(&s, 20).text, invent(&s, 5).text).text);
    }
    CU_ASSERT(!learned(&s, "rights"));
    stream_free(&s);
}

static void pages_from_one_template_teach_nothing(void)
{
    stream s = stream_of(8 * MIB);
    for (unsigned n = 0; n < 100; n++) {
        prose place = typed("%s Parish", invent(&s, 1).text);
        offer(&s, "paper", typed("%s Flood Hazard Map", place.text).text,
              typed("Find the newest figures on rivers, rain and closed roads in %s", place.text).text);
        CU_ASSERT(n < 8 || strcmp(s.learned.data, " ") == 0);
    }
    CU_ASSERT(repeats_count(s.seen).templates > 80);
    stream_free(&s);
}

static void a_standing_blurb_does_not_hide_new_headlines(void)
{
    stream s = stream_of(8 * MIB);
    for (unsigned day = 0; day < 30; day++, s.time_s += DAY_S) {
        uint64_t original = offer(&s, "paper", typed("%s news", invent(&s, 7).text).text,
                                  "All that our editors think you should know this evening.");
        CU_ASSERT(day < 3 || (original == 0 && learned(&s, "news") && !learned(&s, "editors")));
    }
    stream_free(&s);
}

static void plain_text_is_left_alone(void)
{
    stream s = stream_of(8 * MIB);
    for (unsigned n = 0; n < 3000; n++) {
        prose a = invent_from(&s, 12, 10), b = invent_from(&s, 4, 26);
        prose filled = typed("Officials said that the%.5s would meet the%.5s near the%.5s on a later day.",
                             b.text + 4, b.text + 9, b.text + 14);
        offer(&s, "small", invent_from(&s, 4, 10).text, invent_from(&s, 30, 10).text);
        offer(&s, "forms", "", typed("%s %s.", filled.text, a.text).text);
    }
    repeats_counts counts = repeats_count(s.seen);
    CU_ASSERT(counts.copies < 6);
    CU_ASSERT(counts.furniture_sentences < 30);
    stream_free(&s);
}

static void offer_mixture(stream *s, unsigned count, buffer *log)
{
    for (unsigned n = 0; n < count; n++) {
        rng next = s->random;
        s->random = (rng){rng_below(&next, 700)};
        prose text = typed("%s. Thanks for your visit. %s", invent(s, 20).text, invent(s, 20).text);
        buffer_printf(log, "%d", (int)offer(s, "paper", invent(s, 5).text, text.text));
        s->random = next;
    }
    sink out = sink_to_buffer(log);
    repeats_save(s->seen, &out);
}

static void a_loaded_state_carries_on_as_the_saved_one_would(void)
{
    const size_t small_bytes = 3 * MIB + 50000;
    stream a = stream_of(small_bytes), b = stream_of(small_bytes);
    buffer saved = {0}, log_a = {0}, log_b = {0};
    offer_mixture(&a, 600, &saved);
    CU_ASSERT(repeats_count(a.seen).forgotten > 0 && repeats_count(a.seen).copies > 0);
    buffer_truncate(&saved, 0);
    offer_mixture(&a, 0, &saved);
    source in = source_of(buffer_span(&saved));
    repeats_load(b.seen, &in);
    CU_ASSERT(!in.failed && in.left_bytes == 0);
    b.random = a.random, b.stories = a.stories, b.time_s = a.time_s;
    offer_mixture(&a, 600, &log_a);
    offer_mixture(&b, 600, &log_b);
    CU_ASSERT(span_equal(buffer_span(&log_a), buffer_span(&log_b)));

    for (size_t size = 0; size < saved.size; size += saved.size / 20) {
        repeats *cut_short = repeats_new(small_bytes);
        in = source_of((span){saved.data, size});
        repeats_load(cut_short, &in);
        CU_ASSERT(in.failed);
        repeats_free(cut_short);
    }
    buffer_free(&saved);
    buffer_free(&log_a);
    buffer_free(&log_b);
    stream_free(&a);
    stream_free(&b);
}

SUITE(CASE(a_story_from_200_outlets_counts_once), CASE(light_edits_make_no_new_story),
      CASE(the_full_article_is_no_copy_of_its_teaser), CASE(one_shared_phrase_makes_no_copy_of_a_long_story),
      CASE(teasers_that_share_a_long_footer_are_all_kept),
      CASE(stock_endings_are_furniture_however_they_are_attached),
      CASE(a_stock_ending_is_found_across_outlets),
      CASE(stock_sentences_in_new_arrangements_are_learned_but_their_footer_is_not),
      CASE(datelines_bylines_and_credits_are_furniture),
      CASE(a_quiet_outlets_footer_is_noticed_in_a_busy_stream), CASE(pages_from_one_template_teach_nothing),
      CASE(a_standing_blurb_does_not_hide_new_headlines), CASE(plain_text_is_left_alone),
      CASE(a_loaded_state_carries_on_as_the_saved_one_would));
