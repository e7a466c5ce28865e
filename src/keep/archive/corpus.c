/* A handle's life, and the questions that the catalog answers. Searching is in postings.c, and quoting in
 * cite.c. */
#include "keep/archive/sources.h"
#include "keep/archive/view.h"

corpus *corpus_attach(sqlite3 *db)
{
    corpus *view = NEW(corpus, 1);
    view->c = (connection){.db = db, .is_borrowed = db != NULL, .needs_transaction = db != NULL};
    view->tokenizer = tokenizer_new();
    return view;
}

status corpus_open(const char *dir, corpus **out, error *err)
{
    corpus *c = corpus_attach(NULL);
    status st = database_open(dir, &archive_schema, DATABASE_READ, &c->c.db, err);
    if (st != OK)
        corpus_close(c);
    *out = st == OK ? c : NULL;
    return st;
}

status corpus_clone(const corpus *c, corpus **out, error *err)
{
    corpus *clone = corpus_attach(c->c.db);
    status st = corpus_aim(clone, corpus_generation(c), c->last_story, c->catalog.cache, err);
    if (st != OK)
        corpus_close(clone);
    *out = st == OK ? clone : NULL;
    return st;
}

void corpus_close(corpus *c)
{
    if (!c)
        return;
    connection_close(&c->c);
    free(c->segments.items);
    block_reader_free(&c->blocks);
    tokenizer_free(c->tokenizer);
    tokenized_text_free(&c->words);
    free(c);
}

status corpus_aim(corpus *c, uint64_t generation, uint64_t last_story, catalog_cache *cache, error *err)
{
    c->catalog = (catalog){.generation = generation, .cache = cache};
    c->last_story = last_story;
    block_reader_shrink(&c->blocks);
    return segments_read(&c->c, generation, &c->segments, err);
}

status corpus_begin(corpus *c, error *err)
{
    int64_t shown[2] = {0};
    TRY(database_run(c->c.db, "BEGIN", err));
    status st =
        SELECT(&c->c, err, sql_take_numbers, shown,
               "SELECT generation, indexed FROM generations ORDER BY generation LIMIT ?", sql_number(1));
    if (st == OK)
        st = corpus_aim(c, (uint64_t)shown[0], (uint64_t)shown[1], NULL, err);
    if (st != OK)
        corpus_end(c);
    return st;
}

void corpus_end(corpus *c)
{
    block_reader_free(&c->blocks);
    database_run(c->c.db, "ROLLBACK", NULL);
}

uint64_t corpus_generation(const corpus *c)
{
    return c->catalog.generation;
}

static int by_number(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static bool time_passes(time_range within, int64_t time_s)
{
    if (time_s == TIME_NONE)
        return within.first_s == TIME_NONE && within.last_s >= TIME_MAX;
    return time_s >= within.first_s && time_s <= within.last_s;
}

bool story_passes(const story_filter *filter, const story_info *story)
{
    return story->id != 0 && (filter->with_repeats || !story->is_repeat) &&
           time_passes(filter->within, story->time_s) &&
           (!filter->sources ||
            bsearch(&story->source, filter->sources, filter->source_count, sizeof story->source, by_number));
}

status corpus_scan(corpus *c, const story_filter *filter, story_fn *take, void *context, error *err)
{
    for (uint64_t before = filter->after; before < MIN(filter->through, c->last_story); before++) {
        story_info story;
        TRY(catalog_get(&c->catalog, &c->c, before + 1, &story, err));
        if (story_passes(filter, &story))
            TRY(take(context, &story, err));
    }
    return OK;
}

typedef struct {
    const story_filter *filter;
    uint64_t count;
} document_count;

static status count_document(void *context, sqlite3_stmt *row, error *err)
{
    (void)err;
    document_count *total = context;
    story_info story = {
        .id = 1, .time_s = sqlite3_column_int64(row, 0), .source = (uint32_t)sqlite3_column_int64(row, 1)};
    total->count += story_passes(total->filter, &story);
    return OK;
}

status corpus_count_documents(corpus *c, const story_filter *filter, uint64_t *count, error *err)
{
    document_count total = {filter, 0};
    TRY(SELECT(&c->c, err, count_document, &total, "SELECT time, source FROM documents", sql_number(0)));
    *count = total.count;
    return OK;
}

typedef struct {
    corpus *corpus;
    uint32_t own_source;
    position_list sources;
} outlet_search;

static status add_outlet(void *context, sqlite3_stmt *row, error *err)
{
    outlet_search *s = context;
    uint64_t number = (uint64_t)sqlite3_column_int64(row, 0);
    story_info story;
    TRY(catalog_get(&s->corpus->catalog, &s->corpus->c, number, &story, err));
    if (number > s->corpus->last_story || !story.id || !story.source || story.source == s->own_source)
        return OK;
    RESERVE(s->sources.items, s->sources.capacity, s->sources.count + 1);
    s->sources.items[s->sources.count++] = story.source;
    return OK;
}

status corpus_outlets(corpus *c, const story_info *story, uint32_t *sources, size_t capacity, size_t *count,
                      error *err)
{
    outlet_search s = {c, story->source, {0}};
    uint64_t original;
    status st = catalog_find_original(&c->catalog, &c->c, story->number, &original, err);
    if (st == OK)
        st = SELECT(&c->c, err, add_outlet, &s,
                    "SELECT ?2 UNION ALL SELECT story FROM copies INDEXED BY copies_by_original"
                    " WHERE generation = ?1 AND original = ?2",
                    sql_count(c->catalog.generation), sql_count(original));
    if (s.sources.count)
        qsort(s.sources.items, s.sources.count, sizeof *sources, by_number);
    *count = 0;
    for (size_t i = 0; i < s.sources.count; i++) {
        if (i > 0 && s.sources.items[i] == s.sources.items[i - 1])
            continue;
        if (*count < capacity)
            sources[*count] = s.sources.items[i];
        ++*count;
    }
    free(s.sources.items);
    return st;
}

typedef struct {
    source_fn *take;
    void *context;
} source_walk;

static status pass_source(void *context, sqlite3_stmt *row, error *err)
{
    const source_walk *walk = context;
    return walk->take(walk->context, (uint32_t)sqlite3_column_int64(row, 0), database_column(row, 1), err);
}

status corpus_sources(corpus *c, source_fn *take, void *context, error *err)
{
    source_walk walk = {take, context};
    return SELECT(&c->c, err, pass_source, &walk, "SELECT number, name FROM sources WHERE number > ?",
                  sql_number(0));
}

status corpus_find_source(corpus *c, span name, uint32_t *number, error *err)
{
    TRY(sources_find(&c->c, name, number, err));
    return *number ? OK : fail(err, ERR_NOT_FOUND, "there is no source \"%.*s\"", SPAN_ARGS(name));
}

status corpus_source_name(corpus *c, uint32_t number, buffer *name, error *err)
{
    buffer_truncate(name, 0);
    buffer_extend(name, 0);
    return SELECT(&c->c, err, sql_take_bytes, name, "SELECT name FROM sources WHERE number = ?",
                  sql_number(number));
}
