/* The retention rule: while the file is over its bound, the round with the most detail for its age is thinned
 * to a quarter of its stories, chosen by hash, so that what is left is still a fair sample. Its counts stay.
 * The third thinning drops the round. The newest round is never thinned. */
#include "store/uses.h"

#include "base/hash.h"
#include "base/memory.h"
#include "store/sql.h"
#include "store/usage_block.h"

enum { THINNINGS_MAX = 3 };

const database_schema uses_schema = {
    .file = "uses.db",
    .version = 1,
    .sql =
        "CREATE TABLE stories (number INTEGER PRIMARY KEY, time INTEGER, source TEXT, url TEXT, title TEXT, "
        "text "
        "TEXT);"
        "CREATE TABLE copies (story INTEGER, source TEXT, PRIMARY KEY (story, source)) WITHOUT ROWID;"
        "CREATE TABLE rounds (number INTEGER PRIMARY KEY, first_story INTEGER, last_story INTEGER, thinnings "
        "INTEGER);"
        "CREATE TABLE blocks (key INTEGER PRIMARY KEY, usages BLOB);" /* key = round * 256 + bucket */
        "CREATE TABLE totals (stories_thinned INTEGER); INSERT INTO totals VALUES (0);"
        "CREATE TRIGGER story_gone AFTER DELETE ON stories BEGIN DELETE FROM copies WHERE story = "
        "old.number; "
        "END;"
        "CREATE TRIGGER round_gone AFTER DELETE ON rounds BEGIN"
        " DELETE FROM blocks WHERE key BETWEEN old.number * 256 AND old.number * 256 + 255; END"};
_Static_assert(USAGE_BUCKETS == 256, "the schema spells it out");

struct uses {
    sqlite3 *db;
    uses_config config;
    sqlite3_stmt *add_story, *add_copy, *put_block, *get_block;
    bool rewound;
};

typedef struct {
    int64_t number, first_story, last_story, thinnings;
} round_row;

static bool survives(uint64_t story, int64_t thinnings)
{
    return thinnings < THINNINGS_MAX && hash_mix(story) % (1u << 2 * thinnings) == 0;
}

static void survives_in_sql(sqlite3_context *call, int count, sqlite3_value **values)
{
    (void)count;
    sqlite3_result_int(call,
                       survives((uint64_t)sqlite3_value_int64(values[0]), sqlite3_value_int64(values[1])));
}

/* Runs a statement whose parameters are the fields of a round, ?1 to ?4, and reads the numbers of its row, if
 * it gives one. */
static status run(uses *u, const char *sql, round_row round, int64_t *row, error *err)
{
    return SQL_SELECT(u->db, err, sql_take_numbers, row, sql, sql_number(round.number),
                      sql_number(round.first_story), sql_number(round.last_story),
                      sql_number(round.thinnings));
}

static status prepare(uses *u, error *err)
{
    if (sqlite3_create_function(u->db, "survives", 2, SQLITE_UTF8, NULL, survives_in_sql, NULL, NULL))
        return database_fail(u->db, err);
    TRY(database_prepare(u->db, "REPLACE INTO stories VALUES (?, ?, ?, ?, ?, ?)", &u->add_story, err));
    TRY(database_prepare(u->db,
                         "INSERT OR IGNORE INTO copies SELECT ?1, ?2 FROM stories"
                         " WHERE number = ?1 AND ?2 NOT IN ('', source)",
                         &u->add_copy, err));
    TRY(database_prepare(u->db, "REPLACE INTO blocks VALUES (?, ?)", &u->put_block, err));
    return database_prepare(u->db, "SELECT usages FROM blocks WHERE key = ?", &u->get_block, err);
}

status uses_open(const char *dir, const uses_config *config, uses **out, error *err)
{
    uses *u = NEW(uses, 1);
    u->config = *config;
    status st = database_open(dir, &uses_schema, DATABASE_WRITE, &u->db, err);
    if (st == OK)
        st = prepare(u, err);
    if (st != OK)
        uses_close(u);
    *out = st == OK ? u : NULL;
    return st;
}

void uses_close(uses *u)
{
    if (u)
        database_close(u->db);
    free(u);
}

static status begin(uses *u, error *err)
{
    return sqlite3_get_autocommit(u->db) ? database_run(u->db, "BEGIN IMMEDIATE", err) : OK;
}

status uses_sync(uses *u, error *err)
{
    return sqlite3_get_autocommit(u->db) ? OK : database_run(u->db, "COMMIT", err);
}

/* After a crash the file may be ahead of the journal, and other stories may come to have these numbers. */
static status rewind_to(uses *u, uint64_t story, error *err)
{
    round_row from = {.first_story = (int64_t)story};
    u->rewound = true;
    TRY(run(u, "DELETE FROM rounds WHERE last_story >= ?2", from, NULL, err));
    return run(u, "DELETE FROM stories WHERE number >= ?2", from, NULL, err);
}

status uses_add_story(uses *u, uint64_t number, const document *doc, error *err)
{
    TRY(begin(u, err));
    if (!u->rewound)
        TRY(rewind_to(u, number, err));
    sqlite3_bind_int64(u->add_story, 1, (int64_t)number);
    if (doc->time_s == TIME_NONE)
        sqlite3_bind_null(u->add_story, 2);
    else
        sqlite3_bind_int64(u->add_story, 2, doc->time_s);
    database_bind_text(u->add_story, 3, doc->source);
    database_bind_text(u->add_story, 4, doc->url);
    database_bind_text(u->add_story, 5, doc->title);
    database_bind_text(u->add_story, 6, doc->text);
    return database_step(u->add_story, err);
}

status uses_add_copy(uses *u, uint64_t story, span source_name, error *err)
{
    TRY(begin(u, err));
    sqlite3_bind_int64(u->add_copy, 1, (int64_t)story);
    database_bind_text(u->add_copy, 2, source_name);
    return database_step(u->add_copy, err);
}

typedef struct {
    round_row round;
    buffer blocks[USAGE_BUCKETS];
} packer;

static void pack(void *context, const usage *found)
{
    packer *p = context;
    usage_block_append(&p->blocks[usage_bucket(found->term_hash)], (uint64_t)p->round.first_story, found);
}

static void pack_survivors(void *context, const usage *found)
{
    const packer *p = context;
    use sample[SAMPLE_TERM_USES];
    usage kept = *found;
    kept.sample = sample;
    kept.sample_count = 0;
    for (uint32_t i = 0; i < found->sample_count; i++)
        if (survives(found->sample[i].story, p->round.thinnings))
            sample[kept.sample_count++] = found->sample[i];
    pack(context, &kept);
}

/* Replaces the round, and frees the packer's blocks. */
static status write_round(uses *u, packer *p, error *err)
{
    status st = run(u, "DELETE FROM rounds WHERE number = ?1", p->round, NULL, err);
    if (st == OK)
        st = run(u, "INSERT INTO rounds VALUES (?1, ?2, ?3, ?4)", p->round, NULL, err);
    for (unsigned bucket = 0; bucket < USAGE_BUCKETS; bucket++) {
        buffer *block = &p->blocks[bucket];
        if (st == OK && block->size) {
            sqlite3_bind_int64(u->put_block, 1, p->round.number * USAGE_BUCKETS + bucket);
            sqlite3_bind_blob64(u->put_block, 2, block->data, block->size, SQLITE_STATIC);
            st = database_step(u->put_block, err);
        }
        buffer_free(block);
    }
    return st;
}

static status thin(uses *u, round_row round, error *err)
{
    TRY(run(u, "DELETE FROM stories WHERE number BETWEEN ?2 AND ?3 AND NOT survives(number, ?4)", round, NULL,
            err));
    TRY(database_run(u->db, "UPDATE totals SET stories_thinned = stories_thinned + changes()", err));
    if (round.thinnings >= THINNINGS_MAX)
        return run(u, "DELETE FROM rounds WHERE number = ?1", round, NULL, err);
    packer p = {.round = round};
    for (unsigned bucket = 0; bucket < USAGE_BUCKETS; bucket++) {
        sqlite3_bind_int64(u->get_block, 1, round.number * USAGE_BUCKETS + bucket);
        /* What cannot be read of a damaged block is thinned away with the rest. */
        if (sqlite3_step(u->get_block) == SQLITE_ROW)
            usage_block_read(database_column(u->get_block, 0), (uint64_t)round.first_story, NULL,
                             pack_survivors, &p);
        sqlite3_reset(u->get_block);
    }
    return write_round(u, &p, err);
}

status uses_get_stats(uses *u, uses_stats *out, error *err)
{
    int64_t row[2] = {0};
    TRY(run(u,
            "SELECT (page_count - freelist_count) * page_size, stories_thinned"
            " FROM pragma_page_count, pragma_freelist_count, pragma_page_size, totals",
            (round_row){0}, row, err));
    *out = (uses_stats){(uint64_t)row[0], (uint64_t)row[1]};
    return OK;
}

static status keep_within_bound(uses *u, round_row newest, error *err)
{
    for (;;) {
        uses_stats stats;
        int64_t row[4] = {0};
        TRY(uses_get_stats(u, &stats, err));
        if (stats.disk_bytes > u->config.disk_bytes)
            TRY(run(u,
                    "SELECT number, first_story, last_story, thinnings + 1 FROM rounds WHERE number < ?1"
                    " ORDER BY (?1 - number) * 1.0 / (1 << thinnings) DESC, number LIMIT 1",
                    newest, row, err));
        if (!row[0])
            return OK;
        TRY(thin(u, (round_row){row[0], row[1], row[2], row[3]}, err));
        TRY(database_run(u->db, "PRAGMA incremental_vacuum", err));
    }
}

status uses_add_round(uses *u, const round_view *round, error *err)
{
    const chunk *text = round->text;
    if (text->story_count) {
        packer p = {.round = {(int64_t)round->number, (int64_t)text->stories[0].number,
                              (int64_t)text->stories[text->story_count - 1].number, 0}};
        TRY(begin(u, err));
        sampler_run(round, u->config.period, pack, &p);
        TRY(write_round(u, &p, err));
        TRY(keep_within_bound(u, p.round, err));
    }
    return uses_sync(u, err);
}
