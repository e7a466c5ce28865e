#include "serve/query/lineup_run.h"

#include "base/memory.h"
#include "meaning/inventory/evidence.h"
#include "serve/query/session.h"

static size_t call_witnesses(void *state, uint32_t term, use_context *out)
{
    lineup_run *c = state;
    query *q = c->query;
    span word = lexicon_spelling(q->lex, term);
    use_sample sample = {0};
    size_t count = 0;
    citation cited;
    if (q->corpus && c->failure.code == OK &&
        use_sample_draw(q->corpus, word, &ALL_STORIES, WITNESSES_MAX, 0, &sample, &c->failure) == OK)
        while (count < sample.count &&
               corpus_cite(q->corpus, word, &sample.items[count].use, &cited, &c->failure) == OK)
            out[count++] = context_of_citation(q->lex, &cited);
    use_sample_free(&sample);
    return count;
}

static void read_clues(query *q, const char *typed, suspect *out)
{
    tokenizer_read(q->tokenizer, (span){0}, span_of(typed), &q->reading);
    for (uint32_t i = 0; i < q->reading.token_count && out->clue_count < CLUES_MAX; i++) {
        out->clues[out->clue_count] = lexicon_find_hash(q->lex, q->reading.tokens[i].hash);
        out->clue_count += out->clues[out->clue_count] != TERM_NONE;
    }
}

/* A word's senses may lie anywhere in the testbed. Their owner is the first of their rows. */
static void enrol(lineup_run *c, const testbed *t)
{
    query *q = c->query;
    uint64_t *hashes = NEW(uint64_t, t->count);
    buffer spelling = {0};
    for (uint32_t row = 0; row < t->count; row++) {
        suspect *s = &c->suspects[row];
        read_clues(q, t->rows[row].clues, s);
        tokenizer_normalise(q->tokenizer, span_of(t->rows[row].word), &spelling);
        hashes[row] = hash_bytes(buffer_span(&spelling));
        while (hashes[s->owner] != hashes[row])
            s->owner++;
        uint32_t term = lexicon_find_hash(q->lex, hashes[row]);
        if (s->owner == row && term == TERM_NONE)
            c->unknown_count++;
        else if (s->owner == row)
            c->words[c->word_count++] = (lineup_target){t->rows[row].word, term, row};
    }
    buffer_free(&spelling);
    free(hashes);
}

static status pass_on_failure(const lineup_run *c, error *err)
{
    return error_pass_on(&c->failure, err);
}

status lineup_run_open(lineup_run *c, query *q, const testbed *t, error *err)
{
    *c = (lineup_run){NEW(suspect, t->count), NEW(lineup_target, t->count), .query = q};
    TRY(query_check(q, err));
    TRY(session_open_archive(q, err));
    enrol(c, t);
    if (c->word_count + c->unknown_count < 2)
        return fail(err, ERR_INVALID, "a line-up needs the senses of at least two words");
    if (c->word_count == 0)
        return fail(err, ERR_NOT_FOUND, "the model knows none of the testbed's %zu words", c->unknown_count);
    c->lineup = lineup_new(q->lex, c->suspects, t->count, call_witnesses, c);
    return pass_on_failure(c, err);
}

void lineup_run_close(lineup_run *c)
{
    lineup_free(c->lineup);
    free(c->suspects);
    free(c->words);
    *c = (lineup_run){0};
}

status lineup_run_study(lineup_run *c, const lineup_target *word, error *err)
{
    lineup_study(c->lineup, word->term, word->owner);
    return pass_on_failure(c, err);
}
