#include "engine/state.h"

#include "base/budget.h"
#include "store/events.h"
#include "store/sealed.h"

static void put_totals(sink *out, const state_totals *t)
{
    put_u64(out, t->position);
    put_u64(out, t->exact_repeats);
    put_u64(out, t->rejected);
    put_u64(out, t->future_dates);
    put_u64(out, t->other_language);
    put_u64(out, t->lost_bytes);
}

static void get_totals(source *in, state_totals *t)
{
    t->position = get_u64(in);
    t->exact_repeats = get_u64(in);
    t->rejected = get_u64(in);
    t->future_dates = get_u64(in);
    t->other_language = get_u64(in);
    t->lost_bytes = get_u64(in);
}

static void put_knowledge(const void *context, sink *out)
{
    const state *s = context;
    put_u64(out, s->key_count);
    model_save(s->model, out);
    repeats_save(s->repeats, out);
    chronicle_save(s->chronicle, out);
}

uint64_t state_save(const state *s, sink *out)
{
    put_totals(out, &s->totals);
    return sealed_hash(put_knowledge, s, out);
}

uint64_t state_digest(const state *s)
{
    return sealed_hash(put_knowledge, s, NULL);
}

static status load(state *s, const model_config *config, pool *threads, source *in, error *err)
{
    get_totals(in, &s->totals);
    s->key_count = get_u64(in);
    s->model = model_load(config, threads, in);
    if (!in->failed)
        repeats_load(s->repeats, in);
    if (!in->failed)
        chronicle_load(s->chronicle, model_get_stats(s->model).terms, in);
    return source_require(in, in->left_bytes == 0) ? OK
                                                   : fail(err, ERR_CORRUPT, "its contents make no sense");
}

static const database_schema *const stores[] = {&keys_schema, &uses_schema, &events_schema};

bool state_needs_database(const database_schema *schema)
{
    for (size_t i = 0; i < COUNT_OF(stores); i++)
        if (schema == stores[i])
            return true;
    return false;
}

/* Opening would make an empty one, and hide the loss. */
static status check_stores_exist(const char *dir, error *err)
{
    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        sqlite3 *db;
        status st = database_open(dir, stores[i], DATABASE_READ, &db, err);
        database_close(db);
        if (st == ERR_NOT_FOUND)
            return fail(err, ERR_CORRUPT,
                        "%s/%s is lost; restore a backup, or go on without it with --skip-damage", dir,
                        stores[i]->file);
    }
    return OK;
}

static void *store_uses(void *argument)
{
    state *s = argument;
    s->sampling.outcome.code = uses_add_round(s->uses, &s->sampling.round, &s->sampling.outcome);
    return NULL;
}

static void begin_sampling(void *context, round_view counted)
{
    state *s = context;
    s->sampling.round = counted;
    if (s->sampling.has_thread)
        (void)thread_start(&s->sampling.thread, "sampler", store_uses, s, &s->sampling.outcome);
    else
        store_uses(s);
}

static status end_sampling(state *s, error *err)
{
    thread_join(&s->sampling.thread);
    const error *outcome = &s->sampling.outcome;
    return outcome->code == OK ? OK : fail(err, outcome->code, "%s", outcome->message);
}

status state_open(state *s, const engine_config *config, pool *threads, source *saved, error *err)
{
    const settings *set = &config->settings;
    model_config for_model = {.memory_bytes = budget_bytes(set->memory_bytes, SHARE_MODEL),
                              .half_life_s = set->half_life_days * DAY_S,
                              .period = set->period,
                              .seed = set->seed};
    chronicle_config for_chronicle = {.dir = config->dir,
                                      .memory_bytes = budget_bytes(set->memory_bytes, SHARE_DRIFT),
                                      .seed = set->seed,
                                      .alerts = config->alerts};
    *s = (state){.repeats = repeats_new(budget_bytes(set->memory_bytes, SHARE_REPEATS))};
    if (saved && !config->skips_damage)
        TRY(check_stores_exist(config->dir, err));
    TRY(uses_open(config->dir, &(uses_config){.period = set->period, .disk_bytes = set->disk_bytes}, &s->uses,
                  err));
    TRY(chronicle_open(&for_chronicle, threads, &s->chronicle, err));
    if (saved)
        TRY(load(s, &for_model, threads, saved, err));
    else
        s->model = model_new(&for_model, threads);
    s->sampling.has_thread = pool_size(threads) > 1;
    model_listen(s->model, begin_sampling, s);
    keys_config for_keys = {
        .count = s->key_count, .horizon = KEYS_HORIZON, .accepts_loss = config->skips_damage};
    return keys_open(config->dir, &for_keys, &s->keys, err);
}

void state_close(state *s)
{
    keys_close(s->keys);
    chronicle_close(s->chronicle);
    uses_close(s->uses);
    repeats_free(s->repeats);
    model_free(s->model);
    *s = (state){0};
}

static status add_story(state *s, uint64_t number, const document *doc, const reading *words, bool *round_due,
                        error *err)
{
    document dated = *doc;
    if (dated.time_s == TIME_NONE)
        dated.time_s = model_get_stats(s->model).time_s;
    TRY(uses_add_story(s->uses, number, &dated, err));
    *round_due = model_add(s->model, number, doc->time_s, doc->source, words);
    return OK;
}

status state_take(state *s, const document *doc, reading *words, bool *round_due, error *err)
{
    content_key key = content_key_of(doc);
    bool known;
    uint64_t story;
    *round_due = false;
    TRY(keys_find(s->keys, key, &known, &story, err));
    if (known) {
        s->totals.exact_repeats++;
        return uses_add_copy(s->uses, story, doc->source, err);
    }
    uint64_t number = model_get_stats(s->model).stories + 1;
    repeat_verdict verdict = repeats_admit(s->repeats, doc, words, number);
    bool is_copy = verdict.kind == REPEAT_COPY;
    s->key_count++;
    TRY(keys_add(s->keys, key, is_copy ? verdict.story : number, err));
    return is_copy ? uses_add_copy(s->uses, verdict.story, doc->source, err)
                   : add_story(s, number, doc, words, round_due, err);
}

status state_learn(state *s, const lexicon **out, error *err)
{
    round_view round = model_learn(s->model);
    *out = round.lexicon;
    TRY(end_sampling(s, err));
    return chronicle_round(s->chronicle, &round, err);
}

status state_preview(state *s, preview_effort effort, const lexicon **out, error *err)
{
    *out = model_preview(s->model, effort).lexicon;
    return end_sampling(s, err);
}

status state_sync(state *s, error *err)
{
    TRY(keys_sync(s->keys, err));
    return uses_sync(s->uses, err);
}
