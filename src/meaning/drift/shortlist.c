#include "meaning/drift/shortlist.h"

#include "base/memory.h"
#include "base/ranking.h"
#include "meaning/drift/coverage.h"

enum {
    CHECKS_MAX = 12, /* A round's, for changes in the language, */
    NEWS_MAX = 3,    /* and in the news. */
    NEWS_STORIES_MIN = 10,
};
#define CAPITALISED_SCORE_MIN 0.08F
#define WATCHED_SCORE_MIN 0.15F /* Below it, a watched word's change is put down to the news. */
#define WATCHED_RATIO_MIN 2.5
#define WATCHED_EVIDENCE_MIN 6
#define NEWS_EVIDENCE_MIN 20
#define VARIANT_OVERLAP 0.5F
#define WHOLE_OVERLAP 0.7F
#define VARIANT_SCORE_SHARE 0.3F

typedef struct {
    assessment assessed;
    uint64_t family;
    bool has_alerted;
} entry;

typedef struct {
    const entry *entry;
    size_t finding; /* Its place among the findings, or SIZE_MAX. */
} leader;

typedef struct {
    const shortlist_input *in;
    findings *out;
    entry *entries;
    ranked *order;
    leader *leaders;
    coverage led;
    bool *touching; /* Scratch, beside the leaders. */
    uint32_t count, leader_count;
    buffer spelling;
} job;

static span spell(job *j, const entry *e)
{
    candidate_spell(e->assessed.candidate, &j->in->bursts->text, &j->spelling);
    return buffer_span(&j->spelling);
}

static void assess_all(job *j)
{
    const candidates *all = j->in->candidates;
    for (size_t k = 0; k < all->count; k++) {
        const candidate *c = &all->items[k];
        if (!candidate_is_spread(c))
            continue;
        entry *e = &j->entries[j->count++];
        e->assessed = assess(j->in->bursts, c);
        e->family = ngram_family(spell(j, e));
        e->has_alerted = alert_policy_has_alerted(j->in->policy, e->family);
    }
}

static bool is_own_find(const entry *e)
{
    return !e->assessed.candidate->is_only_asked;
}

static float by_score(const entry *e)
{
    float score = assessment_score(&e->assessed);
    bool is_mere_name = e->assessed.features.capitalised > 0.5F && score < CAPITALISED_SCORE_MIN;
    return is_own_find(e) && !e->has_alerted && !is_mere_name ? score : 0;
}

static float by_burst(const entry *e)
{
    const assessment *a = &e->assessed;
    bool is_whole =
        a->features.fixed_neighbour < 0.4F && a->features.borrowed < 0.4F && a->features.left_variety > 0.3F;
    bool is_large = a->candidate->is_counted && a->candidate->stories >= NEWS_STORIES_MIN;
    return is_own_find(e) && !e->has_alerted && is_whole && is_large ? (float)burst_evidence(a->counts) : 0;
}

/* Fills `order` with the entries that reach the least merit, best first, and counts them. */
static uint32_t rank(job *j, float (*merit)(const entry *), float least)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < j->count; i++) {
        j->order[count] = (ranked){i, merit(&j->entries[i])};
        count += j->order[count].score >= least;
    }
    ranked_sort(j->order, count);
    return count;
}

static bool overlap(const entry *a, const entry *b)
{
    const candidate *x = a->assessed.candidate, *y = b->assessed.candidate;
    return candidate_overlap(x, y) >= VARIANT_OVERLAP || candidate_overlap(y, x) >= VARIANT_OVERLAP;
}

/* The first leader of which the entry is a variant. */
static const leader *leader_of(const job *j, const entry *e)
{
    memset(j->touching, 0, j->leader_count * sizeof *j->touching);
    coverage_mark_touching(&j->led, e->assessed.candidate, j->touching);
    for (uint32_t i = 0; i < j->leader_count; i++)
        if (j->leaders[i].entry->family == e->family || (j->touching[i] && overlap(j->leaders[i].entry, e)))
            return &j->leaders[i];
    return NULL;
}

static void add_leader(job *j, const entry *e, size_t place)
{
    coverage_add(&j->led, e->assessed.candidate, j->leader_count);
    j->leaders[j->leader_count++] = (leader){e, place};
}

static status check(const job *j, entry *e, error *err)
{
    return assessment_check(&e->assessed, j->in->bursts, j->in->past, err);
}

/* Whether `longer` is the expression that `e` is a piece of. A name is whole with all its capitals. */
static bool completes(const entry *longer, const entry *e, cause why)
{
    const assessment *whole = &longer->assessed, *piece = &e->assessed;
    if (!is_own_find(longer) || whole->candidate->length <= piece->candidate->length)
        return false;
    bool is_fit = why == CAUSE_NEW_NAME
                      ? whole->features.capitalised > 0.7F && whole->features.fixed_neighbour < 0.6F
                      : whole->language >= VARIANT_SCORE_SHARE * piece->language;
    return is_fit && candidate_overlap(piece->candidate, whole->candidate) >=
                         (why == CAUSE_NEW_NAME ? VARIANT_OVERLAP : WHOLE_OVERLAP);
}

static const entry *whole_of(const job *j, const entry *e, cause why)
{
    const entry *best = e;
    for (const entry *other = j->entries; other != j->entries + j->count; other++)
        if (completes(other, e, why) && (best == e || other->assessed.language > best->assessed.language))
            best = other;
    return best;
}

static void add_variant(finding *f, span spelling)
{
    if (f->variant_count < VARIANTS_MAX && !span_equal(spelling, buffer_span(&f->term)))
        buffer_append(&f->variants[f->variant_count++], spelling.data, spelling.size);
}

static finding *add_finding(job *j, const entry *e, float bar)
{
    cause why = assessment_cause(&e->assessed, j->in->bursts, bar);
    const entry *whole = cause_is_language(why) ? whole_of(j, e, why) : e;
    finding *f = findings_add(j->out, spell(j, whole));
    f->cause = why == CAUSE_NEW_SENSE && whole != e ? CAUSE_NEW_TERM : why;
    f->score = assessment_score(&e->assessed);
    f->stories = whole->assessed.candidate->stories;
    f->since_day = whole->assessed.candidate->first_day;
    add_variant(f, spell(j, e));
    return f;
}

/* The sketch may be a little off, so the best are checked before their order is settled. */
static status check_the_best(job *j, error *err)
{
    uint32_t count = rank(j, by_score, TREND_SCORE_MIN), checks = 0;
    for (uint32_t i = 0; i < count && checks < CHECKS_MAX; i++) {
        entry *e = &j->entries[j->order[i].id];
        if (alert_policy_is_news(j->in->policy, e->family, j->order[i].score) && !leader_of(j, e)) {
            TRY(check(j, e, err));
            checks++;
        }
    }
    return OK;
}

static status find_language(job *j, error *err)
{
    for (const entry *e = j->entries; e != j->entries + j->count; e++)
        if (e->has_alerted && is_own_find(e))
            add_leader(j, e, SIZE_MAX);
    TRY(check_the_best(j, err));
    uint32_t count = rank(j, by_score, TREND_SCORE_MIN);
    while (count > 0 && !j->entries[j->order[count - 1].id].assessed.is_checked)
        count--;
    for (uint32_t i = 0; i < count; i++) {
        const entry *e = &j->entries[j->order[i].id];
        const leader *l = leader_of(j, e);
        finding *f = l && l->finding != SIZE_MAX ? &j->out->items[l->finding] : NULL;
        if (f && j->order[i].score >= VARIANT_SCORE_SHARE * f->score)
            add_variant(f, spell(j, e));
        if (l)
            continue;
        add_leader(j, e, e->assessed.is_checked ? j->out->count : SIZE_MAX);
        if (e->assessed.is_checked)
            add_finding(j, e, 0);
    }
    return OK;
}

static status find_news(job *j, error *err)
{
    uint32_t count = rank(j, by_burst, NEWS_EVIDENCE_MIN), checks = 0;
    for (uint32_t i = 0; i < count && checks < NEWS_MAX; i++) {
        entry *e = &j->entries[j->order[i].id];
        if (assessment_score(&e->assessed) >= WATCHED_SCORE_MIN || leader_of(j, e))
            continue;
        add_leader(j, e, SIZE_MAX);
        if (alert_policy_has_reported(j->in->policy, e->family))
            continue;
        TRY(check(j, e, err));
        checks++;
        if (burst_evidence(e->assessed.counts) >= NEWS_EVIDENCE_MIN)
            add_finding(j, e, 1);
    }
    return OK;
}

static bool has_risen(const assessment *a)
{
    return burst_ratio(a->counts) >= WATCHED_RATIO_MIN && burst_evidence(a->counts) >= WATCHED_EVIDENCE_MIN;
}

/* A watched word, or new language with one in it. */
static status find_watched(job *j, error *err)
{
    const vocabulary *watched = &j->in->asked->watched;
    for (entry *e = j->entries; watched->count > 0 && e != j->entries + j->count; e++) {
        bool is_itself = term_set_has(watched, spell(j, e));
        if (!is_itself &&
            (assessment_score(&e->assessed) < WATCHED_SCORE_MIN || !term_set_has_part(watched, spell(j, e))))
            continue;
        if (e->assessed.candidate->is_counted && !is_own_find(e) && !has_risen(&e->assessed))
            continue;
        const leader *l = leader_of(j, e);
        if (l && l->entry != e && assessment_score(&l->entry->assessed) >= WATCHED_SCORE_MIN &&
            term_set_has_part(watched, spell(j, l->entry)))
            continue;
        TRY(check(j, e, err));
        bool is_language = assessment_score(&e->assessed) >= WATCHED_SCORE_MIN;
        if (is_itself ? has_risen(&e->assessed) || (is_own_find(e) && is_language) : is_language)
            add_finding(j, e, WATCHED_SCORE_MIN)->is_only_watched = true;
    }
    return OK;
}

status shortlist(const shortlist_input *in, findings *out, error *err)
{
    uint32_t most = in->candidates->count;
    job j = {in,
             out,
             NEW(entry, most),
             NEW(ranked, most),
             NEW(leader, most),
             coverage_new(&in->bursts->text),
             NEW(bool, most),
             .count = 0};
    assess_all(&j);
    status st = find_language(&j, err);
    if (st == OK)
        st = find_news(&j, err);
    if (st == OK)
        st = find_watched(&j, err);
    free(j.entries);
    free(j.order);
    free(j.leaders);
    coverage_free(&j.led);
    free(j.touching);
    buffer_free(&j.spelling);
    return st;
}
