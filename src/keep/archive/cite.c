/* Reads whole documents, and the sentence behind a position in the index. */
#include "keep/archive/phrase.h"
#include "keep/archive/sentences.h"
#include "keep/archive/view.h"

#include <inttypes.h>

status corpus_read(corpus *c, uint64_t id, document *out, error *err)
{
    int64_t row[2] = {0};
    TRY(SELECT(&c->c, err, sql_take_numbers, row,
               "SELECT 1, time FROM documents WHERE id = ? AND NOT is_thinned", sql_count(id)));
    if (!row[0])
        return fail(err, ERR_NOT_FOUND, "the archive has no story %" PRIu64, id);
    TRY(block_reader_get(&c->blocks, &c->c, id, out, err));
    out->time_s = row[1];
    return OK;
}

typedef struct {
    uint32_t position;
    bool is_found;
    sentence_entry found;
} sentence_search;

static status search_table(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    sentence_search *s = context;
    s->is_found = sentence_table_find(database_column(row, 1), (uint32_t)sqlite3_column_int64(row, 0),
                                      s->position, &s->found);
    return OK;
}

/* Whether the phrase is `skipped` words into the sentence's token `first`. If so, sets its last token. */
static bool matches_at(const tokenized_text *words, uint32_t first, size_t skipped, const phrase *p,
                       uint32_t *last)
{
    size_t seen = 0;
    for (*last = first; *last < words->token_count; ++*last) {
        for (span rest = token_spelling(words, &words->tokens[*last]), word;
             (word = word_take(&rest)).size;) {
            if (seen++ < skipped)
                continue;
            if (!phrase_word_matches(p, seen - skipped - 1, word))
                return false;
            if (seen - skipped == p->count)
                return true;
        }
    }
    return false;
}

/* Alone, or under other rules than it was indexed by, a sentence may be cut into words a little differently.
 * So this takes the match that is nearest to where it should be, or else the whole sentence. */
static void locate(const phrase *p, uint32_t offset, citation *out)
{
    const tokenized_text *words = out->words;
    uint32_t nearest = UINT32_MAX, at = 0, last;
    out->first_token = 0;
    out->token_count = words->token_count;
    for (uint32_t i = 0; i < words->token_count && nearest > 0; i++) {
        span rest = token_spelling(words, &words->tokens[i]);
        for (size_t part = 0; word_take(&rest).size; part++, at++) {
            uint32_t distance = at > offset ? at - offset : offset - at;
            if (distance < nearest && matches_at(words, i, part, p, &last)) {
                nearest = distance;
                out->first_token = i;
                out->token_count = last - i + 1;
            }
        }
    }
    const token *first = &words->tokens[out->first_token], *final = first + out->token_count - 1;
    out->typed_at = first->typed_at;
    out->typed_size = final->typed_at + final->typed_size - first->typed_at;
}

status corpus_cite(corpus *c, span term, const occurrence *use, citation *out, error *err)
{
    phrase wanted;
    sentence_search search = {.position = use->position};
    TRY(phrase_parse(term, &wanted, err));
    TRY(SELECT(&c->c, err, search_table, &search,
               "SELECT position, data FROM sentences WHERE generation = ? AND story = ? AND position <= ?"
               " ORDER BY position DESC LIMIT 1",
               sql_count(c->catalog.generation), sql_count(use->story.number), sql_number(use->position)));
    const sentence_entry *s = &search.found;
    if (!search.is_found)
        return connection_damaged(&c->c, "a table of sentences", err);
    TRY(block_reader_quote(&c->blocks, &c->c, use->story.id, s->flags & SENTENCE_TITLE, s->typed_at,
                           s->typed_size, &out->text, err));
    out->time_s = use->story.time_s;
    out->text_at = s->typed_at;
    out->flags = s->flags;
    out->words = &c->words;
    tokenizer_read(c->tokenizer, (span){0}, out->text, &c->words);
    if (c->words.token_count == 0 || wanted.count == 0)
        return connection_damaged(&c->c, "a table of sentences", err);
    locate(&wanted, use->position - s->position, out);
    return OK;
}
