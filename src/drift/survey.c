#include "drift/survey.h"

#include "base/memory.h"
#include "drift/verdict.h"

enum {
    BLOCKS = 64,
    TESTABLE_USES = 5,
    ADOPTING_USES = 24, /* A term needs so many before its atoms are followed. */
};

typedef struct {
    const survey_plan *plan;
    inquiry inquiry;
    cloud *clouds;         /* One for each thread. */
    survey blocks[BLOCKS]; /* What each task found, joined in order so that threads make no difference. */
    bool *is_fresh;        /* Which terms were used in the round. */
    ranked *chosen;
    size_t chosen_count;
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

/* A late story lies deeper in the trail. It is part of the term's past, and no news. */
static trail fresh_part(const trail *t, uint32_t first_story, uint32_t last_story)
{
    uint32_t count = 0;
    while (count < t->count && t->items[t->count - 1 - count].story - first_story <= last_story - first_story)
        count++;
    return count ? (trail){.items = t->items + t->count - count, .count = count} : (trail){0};
}

static void follow_term(survey_job *job, uint32_t term, cloud *c, survey *out)
{
    const survey_plan *plan = job->plan;
    dossier *file = plan->files->terms[term];
    int32_t today = plan->files->today;
    trail part = fresh_part(&file->trail, plan->first_story, plan->files->last_story);
    cloud_fill(c, plan->space, &part);
    turn turns[ROSTER_MAX];
    fresh_uses fresh = {part.items, c->vectors, part.count, today};
    size_t count = roster_follow(&file->senses, plan->space, &fresh, turns);
    for (size_t i = 0; i < count; i++)
        add_turn(out, (term_turn){term, turns[i]});
    if (part.count == 0)
        return;
    job->is_fresh[term] = true;
    trend_add(&file->trend, c->vectors, part.count, c->dimensions);
}

static void follow_block(void *context, size_t block, unsigned thread)
{
    survey_job *job = context;
    const dossiers *files = job->plan->files;
    size_t count = files->term_count;
    for (size_t term = count * block / BLOCKS; term < count * (block + 1) / BLOCKS; term++)
        if (files->terms[term])
            follow_term(job, term, &job->clouds[thread], &job->blocks[block]);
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
        if (job->is_fresh[term] && plan->files->terms[term]->trail.count >= TESTABLE_USES)
            order[count++] = (ranked){term, plan->files->terms[term]->trend.urge};
    ranked_sort(order, count);
    for (size_t i = 0; i < count; i++)
        if (i < plan->tests || is_watched(plan, order[i].id))
            order[job->chosen_count++] = order[i];
}

static void test_term(const survey_job *job, uint32_t term, cloud *c, survey *out)
{
    const survey_plan *plan = job->plan;
    dossier *file = plan->files->terms[term];
    finding f;
    cloud_fill(c, plan->space, &file->trail);
    if (finding_seek(&job->inquiry, term, c, &f)) {
        f.watched = is_watched(plan, term);
        verdict_give(&f);
        if (f.score > 0)
            add_finding(out, &f);
    }
    file->trend.urge = 0;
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
    size_t dimensions = plan->space->lex->dimensions;
    cloud stream = cloud_new(dimensions);
    cloud_fill(&stream, plan->space, &plan->files->stream);
    survey_job job = {.plan = plan,
                      .inquiry = {plan->files, plan->space, &stream},
                      .clouds = NEW(cloud, pool_size(threads)),
                      .is_fresh = NEW(bool, plan->files->term_count)};
    for (unsigned i = 0; i < pool_size(threads); i++)
        job.clouds[i] = cloud_new(dimensions);

    pool_run(threads, BLOCKS, follow_block, &job);
    choose_terms(&job);
    pool_run(threads, BLOCKS, test_block, &job);

    for (unsigned i = 0; i < pool_size(threads); i++)
        cloud_free(&job.clouds[i]);
    cloud_free(&stream);
    free(job.clouds);
    free(job.is_fresh);
    free(job.chosen);
    return join_blocks(&job);
}

void survey_free(survey *s)
{
    free(s->turns);
    free(s->findings);
    *s = (survey){0};
}
