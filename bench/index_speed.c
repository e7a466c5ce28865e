/* The archive's index beside SQLite's FTS5, on the same tokens: the CPU time to build each, their sizes, and
 * the time to count the stories that have a phrase.
 *
 *   index_speed TEXT EMPTY_FOLDER PHRASE...
 *
 * Tokenising is charged to neither. FTS5 is contentless, with positions, and gets the tokens between spaces.
 * Ours is flushed once for each week of the text, as the learner does; FTS5 only when its memory is full. */
#include "base/budget.h"
#include "input/formats/input.h"
#include "input/text/tokenizer.h"
#include "keep/archive/archive.h"
#include "program.h"

enum { TRIES = 5 };

typedef struct {
    archive *archive;
    connection fts;
    tokenizer *tokenizer;
    double text_bytes, archiving_s, indexing_s, fts_s, lap_s;
    error err;
} lineup_run;

static double lap(lineup_run *c)
{
    double last_s = c->lap_s;
    c->lap_s = cpu_clock_s();
    return c->lap_s - last_s;
}

static void must(const lineup_run *c, status st)
{
    if (st != OK)
        give_up("index_speed", c->err.message);
}

static status store(void *context, const document *doc, error *err)
{
    lineup_run *c = context;
    c->text_bytes += (double)(doc->title.size + doc->text.size);
    lap(c);
    status st = archive_add(c->archive, doc, err);
    c->archiving_s += lap(c);
    return st;
}

static void refuse(void *context, const error *why)
{
    (void)context;
    give_up("the text", why->message);
}

static void spell_out(const tokenized_text *words, buffer *line)
{
    buffer_truncate(line, 0);
    for (const token *t = words->tokens; t < words->tokens + words->token_count; t++) {
        buffer_append(line, token_spelling(words, t).data, t->spelling_size);
        buffer_append(line, " ", 1);
    }
}

static void index_all(lineup_run *c)
{
    indexer *ix = archive_indexer(c->archive);
    tokenized_text words = {0};
    buffer line = {0};
    int32_t week = PERIOD_NONE;
    for (uint64_t number = 1; number <= archive_get_totals(c->archive)->queued; number++) {
        queued_story queued;
        must(c, archive_read_queued(c->archive, number, &queued, &c->err));
        tokenizer_read(c->tokenizer, queued.doc.title, queued.doc.text, &words);
        spell_out(&words, &line);
        lap(c);
        if (week != period_of(PERIOD_WEEK, queued.story.time_s))
            must(c, indexer_flush(ix, &c->err));
        week = period_of(PERIOD_WEEK, queued.story.time_s);
        must(c, indexer_add_text(ix, queued.story.time_s, &words, 0, 0, &c->err));
        must(c, indexer_end_story(ix, queued.story, 0, &c->err));
        c->indexing_s += lap(c);
        must(c, CHANGE(&c->fts, &c->err, "INSERT INTO words (rowid, text) VALUES (?, ?)", sql_count(number),
                       sql_text(buffer_span(&line))));
        c->fts_s += lap(c);
    }
    must(c, archive_commit(c->archive, &c->err));
    c->indexing_s += lap(c);
    must(c, database_run(c->fts.db, "COMMIT", &c->err));
    c->fts_s += lap(c);
    tokenized_text_free(&words);
    buffer_free(&line);
}

static status count_story(void *context, const story_info *story, const uint32_t *positions, size_t count,
                          error *err)
{
    (void)story, (void)positions, (void)count, (void)err;
    ++*(int64_t *)context;
    return OK;
}

/* FTS5 finds a few more, which run from one sentence into the next. */
static void time_phrase(lineup_run *c, const char *phrase)
{
    buffer term = {0};
    char *quoted = memory_printf("\"%s\"", phrase);
    tokenizer_normalise(c->tokenizer, span_of(phrase), &term);
    int64_t ours = 0, theirs = 0;
    double ours_s = 1e9, theirs_s = 1e9;
    for (int attempt = 0; attempt < TRIES; attempt++) {
        ours = 0;
        lap(c);
        must(c, corpus_find(indexer_corpus(archive_indexer(c->archive)), buffer_span(&term), &ALL_STORIES,
                            count_story, &ours, &c->err));
        double took_s = lap(c);
        ours_s = MIN(ours_s, took_s);
        must(c, SQL_SELECT(c->fts.db, &c->err, sql_take_numbers, &theirs, "SELECT count(*) FROM words(?)",
                           sql_text(span_of(quoted))));
        took_s = lap(c);
        theirs_s = MIN(theirs_s, took_s);
    }
    printf("| `%s`, ms | %.2f (%lld stories) | %.2f (%lld) |\n", phrase, 1e3 * ours_s, (long long)ours,
           1e3 * theirs_s, (long long)theirs);
    free(quoted);
    buffer_free(&term);
}

static double size_of_archive(lineup_run *c)
{
    uint64_t bytes;
    must(c, archive_measure(c->archive, &bytes, &c->err));
    return (double)bytes;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        give_up(argv[0], "needs TEXT EMPTY_FOLDER PHRASE...");
    static const database_schema fts_schema = {
        .file = "fts.db",
        .version = 1,
        .sql = "CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize=ascii)"};
    lineup_run c = {.tokenizer = tokenizer_new()};
    archive_config config = {budget_bytes(1024 * MIB, SHARE_ARCHIVE), 0};
    must(&c, archive_open(argv[2], &config, &c.archive, &c.err));
    must(&c, database_open(argv[2], &fts_schema, DATABASE_WRITE, &c.fts.db, &c.err));
    must(&c, database_run(c.fts.db, "INSERT INTO words (words, rank) VALUES ('hashsize', 32000000); BEGIN",
                          &c.err));

    input_handler handler = {.take = store, .refuse = refuse, .context = &c};
    must(&c, input_read((const char *const *)argv + 1, 1, &(input_config){0}, &handler, &c.err));
    must(&c, archive_enqueue(c.archive, BY_DATE, &c.err));
    double stored_bytes = size_of_archive(&c);
    index_all(&c);
    int64_t fts_bytes = 0;
    must(&c, SELECT(&c.fts, &c.err, sql_take_numbers, &fts_bytes,
                    "SELECT (page_count - freelist_count) * page_size"
                    " FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
                    sql_number(0)));

    printf("%.0f MB of text are stored in %.2f of their size, in %.1f CPU s.\n\n", c.text_bytes / 1e6,
           stored_bytes / c.text_bytes, c.archiving_s);
    printf("| | Our index | FTS5 |\n| --- | --- | --- |\n| Building, CPU s | %.1f | %.1f |\n", c.indexing_s,
           c.fts_s);
    printf("| Size, against the text | %.2f | %.2f |\n", (size_of_archive(&c) - stored_bytes) / c.text_bytes,
           (double)fts_bytes / c.text_bytes);
    for (int i = 3; i < argc; i++)
        time_phrase(&c, argv[i]);
    sqlite3_close_v2(c.fts.db); /* FTS5 finalises statements of its own, which database_close would too. */
    free(c.fts.prepared);
    archive_close(c.archive);
    tokenizer_free(c.tokenizer);
    return 0;
}
