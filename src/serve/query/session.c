#include "serve/query/session.h"

#include "base/memory.h"
#include "base/record.h"

void session_end(query *q)
{
    lexeme_cache_free(q->lexemes);
    q->lexemes = NULL;
    alacarte_free(q->induction);
    q->induction = NULL;
    inventory_close(q->inventory);
    snapshot_cache_release(q->snapshots, q->snapshot);
    q->inventory = NULL;
    q->snapshot = NULL;
}

static status open_files(query *q, error *err)
{
    TRY(snapshot_cache_acquire(q->snapshots, &q->snapshot, err));
    q->lex = snapshot_lexicon(q->snapshot);
    q->period = snapshot_get_info(q->snapshot)->period;
    return OK;
}

status query_check(query *q, error *err)
{
    if (q->snapshot && snapshot_get_info(q->snapshot)->number != snapshot_current(q->dir))
        session_end(q);
    if (!q->snapshot)
        TRY(open_files(q, err));
    if (!q->lex->term_count)
        return fail(err, ERR_NOT_FOUND,
                    "the model in %s knows no words yet; give it more text with `sensewire learn FILE`",
                    q->dir);
    return OK;
}

status session_begin(query *q, const params *p, json_object *result, error *err)
{
    TRY(params_end(p, err));
    TRY(query_check(q, err));
    record_set_integer(result, "snapshot", (int64_t)snapshot_get_info(q->snapshot)->number);
    return OK;
}

status session_open_archive(query *q, error *err)
{
    status st = q->corpus ? OK : corpus_open(q->dir, &q->corpus, err);
    if (st != OK || q->corpus_begun)
        return st == ERR_NOT_FOUND ? OK : st;
    TRY(corpus_begin(q->corpus, err));
    q->corpus_begun = true;
    return OK;
}

status session_open_inventory(query *q, error *err)
{
    if (!q->lexemes)
        q->lexemes = lexeme_cache_new(q->lex);
    status st = q->inventory ? OK : inventory_open(q->dir, DATABASE_READ, &q->inventory, err);
    return st == OK || st == ERR_NOT_FOUND ? session_open_archive(q, err) : st;
}

status session_begin_archive(query *q, const params *p, json_object *result, error *err)
{
    TRY(params_end(p, err));
    TRY(session_open_archive(q, err));
    if (!q->corpus)
        return fail(err, ERR_NOT_FOUND, "there are no stories in %s; add some with `sensewire learn FILE`",
                    q->dir);
    record_set_integer(result, "snapshot", (int64_t)snapshot_current(q->dir));
    return OK;
}

status session_proceed(const query *q, error *err)
{
    return q->cancelled && *q->cancelled ? fail(err, ERR_STOPPED, "the query was cancelled") : OK;
}

void session_add_words(const query *q, json_object *record, const uint32_t *terms, size_t count)
{
    json_object *list = record_add_list(record, "words");
    for (size_t i = 0; i < count; i++)
        json_object_array_add(list, record_new_text(lexicon_spelling(q->lex, terms[i])));
}

void session_add_ranked_words(const query *q, json_object *record, const ranked *terms, size_t count)
{
    uint32_t *plain = NEW(uint32_t, count);
    for (size_t i = 0; i < count; i++)
        plain[i] = terms[i].id;
    session_add_words(q, record, plain, count);
    free(plain);
}
