#include "drift/drift.h"

#include "base/memory.h"
#include "drift/verdict.h"

enum {
    STATE_VERSION = 1,
    EFFORT_A_DAY = 5800, /* The work of testing is bounded by the time and the text that a round spans. */
    TOKENS_AN_EFFORT = 20,
    TESTED_DAYS_MAX = 31,
    TERM_BYTES = 24,       /* Of the arrays that a round makes, */
    TOKEN_BYTES = 32,      /* and of the uses that it takes in. */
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
    space space;
    uint64_t births;

    /* The latest round's. */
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

static bool is_new_meaning(const finding *f)
{
    return f->cause == CAUSE_NEW_SENSE || f->cause == CAUSE_NEW_NAME;
}

static bool deserves_alert(const drift *d, const finding *f, const wishes *asked)
{
    if (hash_set_has(asked->muted_words, d->space.lex->hashes[f->term]))
        return false;
    bool is_quiet = d->files->today - d->files->terms[f->term]->alerted_day < QUIET_DAYS;
    return (is_new_meaning(f) || !is_quiet) && (f->watched || f->score >= SCORE_TO_JOIN);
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
            file->suspicion = 0;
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
    report->new_words = d->new_words =
        memory_resize(d->new_words, d->survey.finding_count, sizeof(const finding *));
    report->births = RESIZE(d->born, d->survey.finding_count);
    for (size_t i = 0; i < d->survey.finding_count; i++) {
        finding *f = &d->survey.findings[i];
        if (f->unheard) {
            bool *introduced = &d->files->terms[f->term]->introduced;
            if (!*introduced)
                d->new_words[report->new_word_count++] = f;
            *introduced = true;
        } else if (is_new_meaning(f) && f->kin_cosine < SAME_SENSE_COSINE &&
                   f->score >= (f->watched ? SCORE_TO_JOIN : SCORE_TO_LEAD)) {
            report->birth_count += give_birth(d, f, &d->born[report->birth_count]);
        }
    }
}

/* What the dossiers may keep between rounds. The next round needs room to work, and adds to the trails before
 * they are thinned. */
static size_t bytes_to_keep(const drift *d, const chunk *text)
{
    size_t all = d->config.memory_bytes,
           intake = CLAMP((size_t)text->token_count * TOKEN_BYTES, all / 8, all / 2);
    size_t room = MIN(all / 8 * 7, all - intake);
    return room - MIN(space_bytes(&d->space) + (size_t)d->space.lex->term_count * TERM_BYTES, room / 2);
}

/* While the vocabulary is too small for the text, contexts differ from later ones for that reason alone. */
static bool is_readable(const chunk *text)
{
    portion known = {0, text->token_count};
    for (uint32_t i = 0; i < text->token_count; i++)
        known.in += text->words[i] != TERM_NONE;
    return portion_share(known) >= KNOWN_SHARE_MIN;
}

static void survey_round(drift *d, const round_view *round, const wishes *asked, int32_t last_day)
{
    harvest crop = harvest_take(d->files, round, &d->space, asked);
    size_t days = MIN(d->files->today - last_day, TESTED_DAYS_MAX);
    survey_plan plan = {.files = d->files,
                        .space = &d->space,
                        .asked = asked,
                        .harvest = &crop,
                        .last_day = last_day,
                        .effort = days * EFFORT_A_DAY + round->text->token_count / TOKENS_AN_EFFORT};
    survey_free(&d->survey);
    d->survey = survey_run(&plan, d->threads);
    harvest_free(&crop);
    if (d->survey.finding_count > 0)
        qsort(d->survey.findings, d->survey.finding_count, sizeof(finding), best_first);
}

drift_report drift_round(drift *d, const round_view *round, const wishes *asked)
{
    const lexicon *lex = round->lexicon;
    if (lex->time_s == TIME_NONE)
        return (drift_report){0};
    if (d->files->started && day_of(lex->time_s) < d->files->today - CLOCK_RESET_DAYS) {
        dossiers_free(d->files);
        d->files = dossiers_new(d->config.seed);
    }
    dossiers_renumber(d->files, round);
    if (round->text->story_count == 0)
        return (drift_report){0};

    int32_t last_day = d->files->started ? d->files->today : day_of(lex->time_s);
    dossiers_advance(d->files, round);
    drift_report report = {.time_s = d->files->now_s};
    if (!is_readable(round->text))
        return report;
    if (space_update(&d->space, lex, round->text->token_count, d->threads))
        dossiers_drop_trends(d->files);
    survey_round(d, round, asked, last_day);
    report.turns = d->survey.turns;
    report.turn_count = d->survey.turn_count;
    register_findings(d, &report);
    raise_alerts(d, asked, &report);
    dossiers_fit(d->files, bytes_to_keep(d, round->text), lex, asked, d->threads);
    return report;
}

drift_stats drift_get_stats(const drift *d)
{
    return (drift_stats){d->editor.raised, d->editor.over_budget, d->files->uses_dropped};
}

size_t drift_bytes(const drift *d)
{
    return dossiers_bytes(d->files);
}

void drift_save(const drift *d, sink *s)
{
    put_u32(s, STATE_VERSION);
    put_u64(s, d->births);
    editor_put(s, &d->editor);
    space_put(s, &d->space);
    dossiers_put(s, d->files);
}

drift *drift_load(const drift_config *config, pool *threads, uint32_t term_count, source *s)
{
    drift *d = NEW(drift, 1);
    *d = (drift){*config, threads, .files = NULL};
    source_require(s, get_u32(s) == STATE_VERSION);
    d->births = get_u64(s);
    editor_get(s, &d->editor);
    d->space = space_get(s);
    d->files = dossiers_get(s, term_count, config->seed);
    if (!s->failed)
        return d;
    drift_free(d);
    return NULL;
}
