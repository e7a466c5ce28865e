#include "drift/drift.h"

#include "base/memory.h"
#include "drift/verdict.h"

enum {
    STATE_VERSION = 1,
    EFFORT_A_DAY = 3000, /* The work of testing is bounded by the time and the text that a round spans. */
    TOKENS_AN_EFFORT = 8,
    TESTED_DAYS_MAX = 31,
    CLOCK_RESET_DAYS = 31, /* The clock goes back only when the first dates of a stream were wrong. */
    QUIET_DAYS = 90,       /* After its alert, a term needs a new sense to raise another so soon. */
};
#define KNOWN_SHARE_MIN 0.7f
#define SPLIT_COSINE 0.45f

struct drift {
    drift_config config;
    pool *threads;
    dossiers *files;
    editor editor;
    uint64_t births;

    /* The latest round's. */
    space space;
    survey survey;
    const finding **new_words;
    birth *born;
    alert *alerts;
};

drift *drift_new(const drift_config *config, pool *threads)
{
    drift *d = NEW(drift, 1);
    *d = (drift){*config, threads, .files = dossiers_new(config->seed)};
    return d;
}

void drift_free(drift *d)
{
    if (!d)
        return;
    dossiers_free(d->files);
    space_free(&d->space);
    survey_free(&d->survey);
    free(d->new_words);
    free(d->born);
    free(d->alerts);
    free(d);
}

static int best_first(const void *a, const void *b)
{
    const finding *x = a, *y = b;
    return x->score != y->score ? (x->score < y->score) - (x->score > y->score)
                                : (x->term > y->term) - (x->term < y->term);
}

static bool deserves_alert(const drift *d, const finding *f, const wishes *asked)
{
    if (hash_set_has(asked->muted_words, d->space.lex->hashes[f->term]))
        return false;
    bool is_quiet = d->files->today - d->files->terms[f->term]->alerted_day < QUIET_DAYS;
    bool is_new = f->cause == CAUSE_NEW_SENSE || f->cause == CAUSE_NEW_NAME;
    return (is_new || !is_quiet) && (f->watched || f->score >= SCORE_TO_JOIN);
}

static void raise_alerts(drift *d, const wishes *asked, drift_report *report)
{
    const finding **worthy = NEW(const finding *, d->survey.finding_count);
    size_t count = 0;
    for (size_t i = 0; i < d->survey.finding_count; i++)
        if (deserves_alert(d, &d->survey.findings[i], asked))
            worthy[count++] = &d->survey.findings[i];
    report->alerts = RESIZE(d->alerts, count);
    report->alert_count = editor_choose(&d->editor, &d->space, worthy, count, d->files->today,
                                        asked->alerts_per_month, d->alerts);
    for (const alert *a = d->alerts; a < d->alerts + report->alert_count; a++)
        for (uint32_t i = 0; i < MIN(a->count, ALERT_WORDS_MAX); i++) {
            dossier *file = d->files->terms[a->findings[i]->term];
            file->suspect = false;
            file->changed_day = a->findings[i]->since_day;
            file->alerted_day = d->files->today;
        }
    free(worthy);
}

static bool give_birth(drift *d, finding *f, birth *out)
{
    followed_sense sense = {.key = {d->births + 1, true},
                            .cues = f->cues,
                            .threshold = f->threshold,
                            .level = f->after,
                            .matches = f->after.in,
                            .adopted_day = d->files->today,
                            .first_day = f->since_day,
                            .latest = f->latest};
    if (!roster_add_born(&d->files->terms[f->term]->senses, &d->space, &sense))
        return false;
    d->births++;
    *out = (birth){f, sense.key, f->kin_cosine >= SPLIT_COSINE ? f->kin : (sense_key){0}};
    f->kin = sense.key;
    f->kin_cosine = 1;
    return true;
}

/* Events do not wait for the budget. */
static void register_findings(drift *d, drift_report *report)
{
    report->new_words = RESIZE(d->new_words, d->survey.finding_count);
    report->births = RESIZE(d->born, d->survey.finding_count);
    for (size_t i = 0; i < d->survey.finding_count; i++) {
        finding *f = &d->survey.findings[i];
        bool is_new = f->cause == CAUSE_NEW_SENSE || f->cause == CAUSE_NEW_NAME;
        if (f->unheard) {
            d->files->terms[f->term]->introduced = true;
            d->new_words[report->new_word_count++] = f;
        } else if (is_new && f->kin_cosine < SAME_SENSE_COSINE &&
                   f->score >= (f->watched ? SCORE_TO_JOIN : SCORE_TO_LEAD)) {
            report->birth_count += give_birth(d, f, &d->born[report->birth_count]);
        }
    }
}

/* The space, and the few arrays of a round that have an entry for each term. */
static size_t working_bytes(const space *s)
{
    return space_bytes(s) + (size_t)s->lex->term_count * 24;
}

/* While the vocabulary is too small for the text, contexts differ from later ones for that reason alone. */
static bool is_readable(const chunk *text)
{
    portion known = {0, text->token_count};
    for (uint32_t i = 0; i < text->token_count; i++)
        known.in += text->words[i] != TERM_NONE;
    return portion_share(known) >= KNOWN_SHARE_MIN;
}

drift_report drift_round(drift *d, const round_view *round, const wishes *asked)
{
    const lexicon *lex = round->lexicon;
    drift_report report = {0};
    if (lex->time_s == TIME_NONE)
        return report;
    survey_free(&d->survey);
    if (d->files->started && day_of(lex->time_s) < d->files->today - CLOCK_RESET_DAYS) {
        dossiers_free(d->files);
        d->files = dossiers_new(d->config.seed);
    }
    dossiers_renumber(d->files, round);
    if (round->text->story_count == 0)
        return report;

    int32_t last_day = d->files->started ? d->files->today : day_of(lex->time_s);
    space_update(&d->space, lex, d->threads);
    dossiers_advance(d->files, round);
    report.time_s = d->files->now_s;
    if (!is_readable(round->text))
        return report;
    harvest crop = harvest_take(d->files, round, d->space.weights, asked);
    size_t days = MIN(d->files->today - last_day, TESTED_DAYS_MAX);
    survey_plan plan = {d->files, &d->space,
                        asked,    &crop,
                        last_day, days * EFFORT_A_DAY + round->text->token_count / TOKENS_AN_EFFORT};

    d->survey = survey_run(&plan, d->threads);
    harvest_free(&crop);
    if (d->survey.finding_count > 0)
        qsort(d->survey.findings, d->survey.finding_count, sizeof(finding), best_first);

    report.turns = d->survey.turns;
    report.turn_count = d->survey.turn_count;
    register_findings(d, &report);
    raise_alerts(d, asked, &report);
    size_t room = d->config.memory_bytes / 8 * 7; /* A round adds to the trails before they are thinned. */
    dossiers_fit(d->files, room - MIN(working_bytes(&d->space), room / 2), lex, asked);
    return report;
}

drift_stats drift_get_stats(const drift *d)
{
    return (drift_stats){d->editor.raised, d->editor.over_budget, d->files->uses_dropped,
                         dossiers_bytes(d->files)};
}

void drift_save(const drift *d, sink *s)
{
    put_u32(s, STATE_VERSION);
    put_u64(s, d->births);
    editor_put(s, &d->editor);
    dossiers_put(s, d->files);
}

drift *drift_load(const drift_config *config, pool *threads, source *s)
{
    drift *d = NEW(drift, 1);
    *d = (drift){*config, threads, .files = NULL};
    source_require(s, get_u32(s) == STATE_VERSION);
    d->births = get_u64(s);
    editor_get(s, &d->editor);
    d->files = dossiers_get(s, config->seed);
    if (!s->failed)
        return d;
    drift_free(d);
    return NULL;
}
