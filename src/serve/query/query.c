#include "serve/query/query.h"

#include "base/memory.h"
#include "keep/store/folder.h"
#include "serve/query/session.h"

typedef struct {
    const char *name;
    query_fn *run;
    bool writes;
} entry;

static const entry table[] = {
    {"senses", query_senses, false},
    {"similar", query_similar, false},
    {"complete", query_complete, false},
    {"atoms", query_atoms, false},
    {"meta_atoms", query_meta_atoms, false},
    {"tag", query_tag, false},
    {"history", query_history, false},
    {"compare", query_compare, false},
    {"names", query_names, false},
    {"name", query_name, true},
    {"merge", query_merge, true},
    {"teach", query_teach, true},
    {"follow", query_follow, true},
    {"alerts", query_alerts, false},
    {"events", query_events, false},
    {"trends", query_trends, false},
    {"review", query_review, true},
    {"watchlist", query_watchlist, false},
    {"watch", query_watch, true},
    {"mutes", query_mutes, false},
    {"mute", query_mute, true},
    {"forget", query_forget, true},
    {"rebuild", query_rebuild, true},
    {"search", query_search, false},
    {"story", query_story, false},
    {"frequency", query_frequency, false},
    {"collocates", query_collocates, false},
    {"sources", query_sources, false},
    {"groups", query_groups, false},
    {"group", query_group, true},
};

static const entry *find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (!strcmp(table[i].name, name))
            return &table[i];
    return NULL;
}

query *query_open(const char *dir)
{
    query *q = NEW(query, 1);
    q->dir = memory_printf("%s", dir);
    q->snapshots = q->own_snapshots = snapshot_cache_new(q->dir);
    q->tokenizer = tokenizer_new();
    return q;
}

void query_share_snapshots(query *q, snapshot_cache *shared)
{
    q->snapshots = shared;
}

void query_close(query *q)
{
    if (!q)
        return;
    session_end(q);
    corpus_close(q->corpus);
    tokenized_text_free(&q->reading);
    tokenizer_free(q->tokenizer);
    snapshot_cache_free(q->own_snapshots);
    free(q->dir);
    free(q);
}

void query_set_cancel(query *q, const atomic_bool *cancelled)
{
    q->cancelled = cancelled;
}

void query_set_row_sink(query *q, query_row_fn *take, void *user)
{
    q->take_row = take;
    q->row_context = user;
}

status query_run(query *q, const char *name, json_object *given, json_object **result, error *err)
{
    const entry *found = find(name);
    *result = json_object_new_object();
    status st =
        found ? folder_check_format(q->dir, err) : fail(err, ERR_USAGE, "there is no query \"%s\"", name);
    if (st == OK)
        st = found->run(q, &(params){.given = given}, *result, err);
    if (q->corpus_begun)
        corpus_end(q->corpus);
    q->corpus_begun = false;
    if (st != OK && !json_object_object_get(*result, "suggestions")) {
        json_object_put(*result);
        *result = NULL;
    }
    return st;
}

const char *query_nth_name(size_t n)
{
    return n < COUNT_OF(table) ? table[n].name : NULL;
}

bool query_writes(const char *name)
{
    const entry *found = find(name);
    return found && found->writes;
}
