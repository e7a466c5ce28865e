#include "input/text/tokenizer.h"
#include "support/suite.h"

#include <stdio.h>

static void expect(const char *text, const char *wanted)
{
    tokenizer *t = tokenizer_new();
    tokenized_text words = {0};
    buffer found = {0};
    tokenizer_read(t, (span){0}, span_of(text), &words);
    for (const token *w = words.tokens; w < words.tokens + words.token_count; w++)
        buffer_printf(&found, "%s%s%s%.*s%s",
                      w == words.tokens             ? ""
                      : w->flags & TOKEN_HYPHENATED ? "-"
                                                    : " ",
                      w->flags & TOKEN_SET_OFF ? "," : "", w->flags & TOKEN_OPENS_QUOTE ? "<" : "",
                      SPAN_ARGS(token_spelling(&words, w)), w->flags & TOKEN_CLOSES_QUOTE ? ">" : "");
    if (!span_equal(buffer_span(&found), span_of(wanted)))
        fprintf(stderr, "%s gave %s\n", text, found.data);
    CU_ASSERT(span_equal(buffer_span(&found), span_of(wanted)));
    buffer_free(&found);
    tokenized_text_free(&words);
    tokenizer_free(t);
}

static void each_language_has_its_own_quotation_marks(void)
{
    const char *typed[] = {"a \"b c\" d", "a 'b c' d",   "a “b c” d", "a ‘b c’ d", "a „b c“ d",
                           "a »b c« d",   "a « b c » d", "a ”b c” d", "a「b c」d", "a ``b c'' d"};
    for (size_t i = 0; i < sizeof typed / sizeof *typed; i++)
        expect(typed[i], "a <b c> d");
}

static void a_quotation_may_hold_the_ends_of_a_sentence(void)
{
    expect("\"No way,\" she said of the \"cliff.\"", "<no way> ,she said of the <cliff>");
}

static void an_apostrophe_within_a_word_quotes_nothing(void)
{
    expect("Ann's dog can't see l'Europe", "ann dog can't see l europe");
}

static void a_hyphen_joins_and_a_dash_sets_off(void)
{
    expect("so-called - or (never) — said", "so-called ,or ,never ,said");
}

SUITE(CASE(each_language_has_its_own_quotation_marks), CASE(a_quotation_may_hold_the_ends_of_a_sentence),
      CASE(an_apostrophe_within_a_word_quotes_nothing), CASE(a_hyphen_joins_and_a_dash_sets_off));
