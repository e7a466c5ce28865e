#include "drift/survey.h"

#include "base/memory.h"
#include "drift/verdict.h"

#include <float.h>
#include <math.h>

enum {
    BLOCKS = 64,
    TESTABLE_USES = 6,
    TREND_USES = 32, /* A trail of this length gets a trend. */
    BURST_USES = 5,
    WAITING_DAYS_MAX = 21, /* A term's claim to a test grows while it waits, up to this. */
    LATE_DAYS = 30,
    NEWCOMER_DAYS = 30,
    ROLL_CALL_DAYS = 14,
    ADOPTING_USES = 24, /* A term needs so many before its atoms are followed. */
};

/* A short trail has no trend. It is tested soon if its last few uses came in a burst, and otherwise when
 * there is effort to spare. */
#define BURST_EVIDENCE 2.5f
#define BURST_URGE 100.f
#define IDLE_URGE 0.1f

/* The chance that the next test raises an alert grows with the cube of the last one's score. */
#define SUSPECT_URGE 400.f
#define NEWCOMER_SUSPICION 0.3f /* A new word has no past to depart from, but may yet spread. */

typedef struct {
    const survey_plan *plan;
    inquiry inquiry;
    cloud *clouds;         /* One for each thread. */
    survey blocks[BLOCKS]; /* What each task found, joined in order so that threads make no difference. */
    float *urges;          /* For each term; 0 if it cannot be tested in this round. */
    ranked *chosen;
    size_t chosen_count;
    bool is_roll_call; /* Whether the terms that were not used are looked at too, for senses gone silent. */
} survey_job;

static void add_turn(survey *s, term_turn t)
{
    RESIZE(s->turns, s->turn_count + 1);
    s->turns[s->turn_count++] = t;
}

static void add_finding(survey *s, const finding *f)
{
    RESIZE(s->findings, s->finding_count + 1);
    s->findings[s->finding_count++] = *f;
}

/* Uses `c` as scratch space once it is done with the fresh uses in it. */
static float urge_of(const dossiers *files, dossier *file, const space *s, cloud *c)
{
    const trail *t = &file->trail;
    if (file->trend)
        return trend_add(file->trend, s, c, t, files->last_story);
    if (t->count < TESTABLE_USES)
        return 0;
    if (t->count >= TREND_USES) {
        cloud_fill(c, s, t);
        file->trend = NEW(trend, 1);
        return trend_begin(file->trend, s, c, files->last_story);
    }
    return dossiers_burst(files, file, t->count - BURST_USES) >= BURST_EVIDENCE ? BURST_URGE : IDLE_URGE;
}

static void follow_term(survey_job *job, uint32_t term, cloud *c, survey *out)
{
    const survey_plan *plan = job->plan;
    const dossiers *files = plan->files;
    dossier *file = files->terms[term];
    sighting added[TRAIL_INTAKE_MAX];
    trail fresh = {added, .count = harvest_store(plan->harvest, term, &file->trail, files->today, added)};
    /* A late story is part of the term's past, and no news. */
    uint32_t late = trail_find_day(&fresh, plan->last_day - LATE_DAYS);
    fresh.items += late;
    fresh.count -= late;
    if (file->trend || file->senses.count > 0)
        cloud_fill(c, plan->space, &fresh);

    turn turns[ROSTER_MAX];
    size_t count = file->senses.count ? roster_follow(&file->senses, plan->space, c, files->today, turns) : 0;
    for (size_t i = 0; i < count; i++)
        add_turn(out, (term_turn){term, turns[i]});
    if (fresh.count == 0)
        return;
    float weeks = (float)CLAMP(files->today - file->tested_day, 1, WAITING_DAYS_MAX) / 7;
    float urge = urge_of(files, file, plan->space, c) + SUSPECT_URGE * powf(file->suspicion, 3);
    job->urges[term] = (urge + FLT_EPSILON) * weeks;
}

/* Dossiers lie all over memory, and a round does little with each. */
static void prefetch_dossier(const dossier *file)
{
    const trail *t = &file->trail;
    for (uint32_t i = t->count - MIN(t->count, 1); i < MIN(t->count + 3, t->capacity); i++)
        __builtin_prefetch(t->items + i);
    for (size_t at = 0; file->trend && at < sizeof *file->trend; at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)file->trend + at);
    for (size_t at = 0; at < roster_bytes(&file->senses); at += CACHE_LINE_BYTES)
        __builtin_prefetch((const char *)file->senses.items + at);
}

static void follow_block(void *context, size_t block, unsigned thread)
{
    survey_job *job = context;
    const dossiers *files = job->plan->files;
    size_t count = files->term_count;
    size_t first = count * block / BLOCKS, end = count * (block + 1) / BLOCKS, due_count = 0;
    uint32_t *due = NEW(uint32_t, end - first);
    for (uint32_t term = first; term < end; term++)
        if (files->terms[term] && (job->is_roll_call || job->plan->harvest->stories[term]))
            due[due_count++] = term;
    for (size_t i = 0; i < due_count; i++) {
        __builtin_prefetch(files->terms[due[MIN(i + 4, due_count - 1)]]);
        __builtin_prefetch(&files->terms[due[MIN(i + 4, due_count - 1)]]->trend);
        prefetch_dossier(files->terms[due[MIN(i + 2, due_count - 1)]]);
        follow_term(job, due[i], &job->clouds[thread], &job->blocks[block]);
    }
    free(due);
}

static bool is_watched(const survey_plan *plan, uint32_t term)
{
    return hash_set_has(plan->asked->watched, plan->space->lex->hashes[term]);
}

static void choose_terms(survey_job *job)
{
    const survey_plan *plan = job->plan;
    ranked *order = job->chosen = NEW(ranked, plan->files->term_count);
    size_t count = 0;
    for (uint32_t term = 0; term < plan->files->term_count; term++)
        if (job->urges[term] > 0 && plan->files->terms[term]->trail.count >= TESTABLE_USES)
            order[count++] = (ranked){term, job->urges[term]};
    ranked_sort(order, count);
    for (size_t i = 0, effort = 0; i < count; i++) {
        if (effort < plan->effort || is_watched(plan, order[i].id))
            order[job->chosen_count++] = order[i];
        effort += plan->files->terms[order[i].id]->trail.count;
    }
}

static void test_term(const survey_job *job, uint32_t term, cloud *c, survey *out)
{
    const survey_plan *plan = job->plan;
    dossier *file = plan->files->terms[term];
    cloud_fill(c, plan->space, &file->trail);
    finding f = finding_seek(&job->inquiry, term, is_watched(plan, term), c);
    if (verdict_is_notable(&f))
        add_finding(out, &f);
    file->suspicion = f.unheard && f.age_days <= NEWCOMER_DAYS ? MAX(f.score, NEWCOMER_SUSPICION) : f.score;
    if (file->trend)
        trend_calm(file->trend);
    file->tested_day = plan->files->today;
    if (file->trail.count >= ADOPTING_USES)
        roster_adopt_atoms(&file->senses, plan->space, term, c);
}

static void test_block(void *context, size_t block, unsigned thread)
{
    survey_job *job = context;
    for (size_t i = block; i < job->chosen_count; i += BLOCKS)
        test_term(job, job->chosen[i].id, &job->clouds[thread], &job->blocks[block]);
}

static survey join_blocks(survey_job *job)
{
    survey all = {0};
    for (survey *block = job->blocks; block < job->blocks + BLOCKS; block++) {
        for (size_t i = 0; i < block->turn_count; i++)
            add_turn(&all, block->turns[i]);
        for (size_t i = 0; i < block->finding_count; i++)
            add_finding(&all, &block->findings[i]);
        survey_free(block);
    }
    return all;
}

survey survey_run(const survey_plan *plan, pool *threads)
{
    sighting added[TRAIL_INTAKE_MAX];
    dossiers *files = plan->files;
    harvest_store(plan->harvest, files->term_count, &files->stream, files->today, added);
    cloud *stream = NEW(cloud, 1);
    cloud_fill(stream, plan->space, &plan->files->stream);
    survey_job job = {.plan = plan,
                      .inquiry = {plan->files, plan->space, stream},
                      .is_roll_call = files->today / ROLL_CALL_DAYS != plan->last_day / ROLL_CALL_DAYS,
                      .clouds = NEW(cloud, pool_size(threads)),
                      .urges = NEW(float, plan->files->term_count)};

    pool_run(threads, BLOCKS, follow_block, &job);
    choose_terms(&job);
    pool_run(threads, BLOCKS, test_block, &job);

    free(stream);
    free(job.clouds);
    free(job.urges);
    free(job.chosen);
    return join_blocks(&job);
}

void survey_free(survey *s)
{
    free(s->turns);
    free(s->findings);
    *s = (survey){0};
}
