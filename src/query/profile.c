#include "query/profile.h"

#include "base/memory.h"
#include "base/record.h"
#include "query/words.h"
#include "senses/forms.h"

enum { STORIES_WANTED = 50, WIDENING_DAYS_MAX = 365, OWN_USES_PER_BORROWED = 2 };
/* How long a sense may have been in use before the first use that drift knows of. */
enum { UNNOTICED_DAYS_MAX = 90 };

/* The newest born senses of a term. */
typedef struct {
    const lexicon *lex;
    born_sense senses[SENSES_MAX];
    int64_t born_s[SENSES_MAX], first_s[SENSES_MAX];
    size_t total;
} births;

/* Reads uses of the term's plural, which may have plenty of a sense that is rare in the singular. Free the
 * result in either case. */
static status borrow_uses(query *q, const profile *p, evidence *out, error *err)
{
    *out = (evidence){0};
    uint32_t plural = forms_plural(q->lex, p->term);
    size_t limit = p->sample.count / OWN_USES_PER_BORROWED;
    if (plural == TERM_NONE || !limit)
        return OK;
    term_uses uses;
    status st = quotes_find(q->quotes, q->lex->hashes[plural], &uses, err);
    if (st == OK)
        st = evidence_read(q, plural, &uses, ALL_TIME, limit, out, err);
    term_uses_free(&uses);
    return st;
}

static void find_senses(const query *q, profile *p, const evidence *borrowed, const births *b)
{
    size_t born_count = MIN(b->total, SENSES_MAX), own = p->sample.count, count = own + borrowed->count;
    context *contexts = NEW(context, count);
    for (size_t i = 0; i < count; i++) {
        contexts[i] = (i < own ? p->sample.items[i] : borrowed->items[i - own]).context;
        contexts[i].borrowed = i >= own;
    }
    p->senses = senses_find(q->lex, p->term, contexts, count, b->senses, born_count);
    free(contexts);
    p->count = senses_count(p->senses);
    for (size_t i = 0; i < p->count; i++) {
        p->born_s[i] = p->earliest_s[i] = TIME_NONE;
        for (size_t n = 0; n < born_count; n++)
            if (b->senses[n].number == senses_get(p->senses, i)->born) {
                p->born_s[i] = b->born_s[n];
                p->earliest_s[i] =
                    b->first_s[n] == TIME_NONE ? TIME_NONE : b->first_s[n] - UNNOTICED_DAYS_MAX * DAY_S;
            }
    }
}

status profile_read(query *q, span typed, json_object *result, profile *out, error *err)
{
    *out = (profile){0};
    births born = {.lex = q->lex};
    TRY(words_find(q, typed, result, &out->term, err));
    if (q->quotes)
        TRY(quotes_find(q->quotes, q->lex->hashes[out->term], &out->uses, err));
    TRY(evidence_read(q, out->term, &out->uses, ALL_TIME, SAMPLE_TERM_USES, &out->sample, err));
    evidence borrowed;
    status st = borrow_uses(q, out, &borrowed, err);
    if (st == OK)
        find_senses(q, out, &borrowed, &born);
    evidence_free(&borrowed);
    TRY(st);
    evidence_tag(&out->sample, out->senses);
    return names_read(q, out->term, out->senses, &out->names, err);
}

void profile_free(profile *p)
{
    names_free(&p->names);
    senses_free(p->senses);
    evidence_free(&p->sample);
    term_uses_free(&p->uses);
}

status profile_evidence(query *q, const profile *p, time_range within, size_t limit, evidence *out,
                        error *err)
{
    TRY(evidence_read(q, p->term, &p->uses, within, limit, out, err));
    evidence_tag(out, p->senses);
    return OK;
}

void profile_describe(const query *q, const profile *p, size_t index, json_object *record)
{
    const sense *s = senses_get(p->senses, index);
    record_set_text(record, "id", span_of(s->id));
    record_set_text(record, "label", span_of(s->label));
    record_set_text(record, "name", span_of(p->names.of[index]));
    json_object_object_add(record, "atom", s->atom_count ? json_object_new_uint64(s->atoms[0]) : NULL);
    json_object *atoms = record_add_list(record, "atoms");
    for (uint32_t i = 0; i < s->atom_count; i++)
        json_object_array_add(atoms, json_object_new_uint64(s->atoms[i]));
    record_set_number(record, "weight", s->weight);
    record_set_time(record, "born", p->born_s[index]);
    session_add_words(q, record, s->words, s->word_count);
}

totals profile_totals(const query *q, const profile *p, time_range within)
{
    int32_t first = period_of(q->period, within.first_s), last = period_of(q->period, within.last_s);
    totals sum = {0};
    for (size_t i = 0; i < p->uses.period_count; i++) {
        const period_uses *in = &p->uses.periods[i];
        if (in->period >= first && in->period <= last)
            sum = (totals){sum.uses + in->uses, sum.stories + in->stories, MAX(sum.sources, in->sources)};
    }
    return sum;
}

static void explain_silence(const query *q, const profile *p, buffer *note)
{
    const period_uses *periods = p->uses.periods;
    int32_t latest = p->uses.period_count ? periods[p->uses.period_count - 1].period : PERIOD_NONE;
    if (snapshot_get_info(q->snapshot)->kind == SNAPSHOT_IMPORTED)
        buffer_printf(note, "This model was made from vectors alone, so it has no sentences or shares.");
    else if (!p->uses.sample_count)
        buffer_printf(note, "No sentence with this word is stored, so nothing here is backed by evidence.");
    else if (latest == PERIOD_NONE)
        buffer_printf(note, "The stories with this word have no dates.");
    else
        buffer_printf(
            note, "No use is stored for that time. Uses run from %s to %s.",
            time_format_date(period_start(q->period, periods[periods->period == PERIOD_NONE].period)).text,
            time_format_date(period_start(q->period, latest + 1) - 1).text);
}

void profile_add_summary(const query *q, const profile *p, time_range within, const tally *t,
                         json_object *record)
{
    totals sum = profile_totals(q, p, within);
    record_set_time(record, "since", within.first_s);
    record_set_time(record, "until", within.last_s == TIME_MAX ? TIME_NONE : within.last_s);
    record_set_integer(record, "uses", (int64_t)sum.uses);
    record_set_integer(record, "stories", (int64_t)sum.stories);
    record_set_integer(record, "sources", (int64_t)MAX(sum.sources, t->sources));
    tally_add_evidence(t, record);

    buffer note = {0};
    if (!p->count)
        buffer_printf(&note,
                      "The model has too little evidence to give this word a sense; it needs more text.");
    else if (!t->stories)
        explain_silence(q, p, &note);
    else if (tally_is_thin(t))
        buffer_printf(&note,
                      "Too little evidence to rely on: the shares rest on %.0f of the %d stories they need.",
                      tally_stories(t), STORIES_ENOUGH);
    record_set_text(record, "note", buffer_span(&note));
    buffer_free(&note);
}

time_range profile_widen(const query *q, const profile *p, time_range asked, int64_t floor_s)
{
    floor_s = MAX(MAX(floor_s, TIME_MIN), asked.first_s - WIDENING_DAYS_MAX * DAY_S);
    int32_t first = period_of(q->period, asked.first_s), last = period_of(q->period, asked.last_s);
    /* A period that reaches past the end is not counted on, as most of its sample may be too late. */
    last -= period_start(q->period, last + 1) - 1 > asked.last_s;
    uint64_t stories = 0;
    for (size_t i = p->uses.period_count; i-- > 0 && stories < STORIES_WANTED;) {
        const period_uses *in = &p->uses.periods[i];
        if (in->period > last)
            continue;
        if (in->period < period_of(q->period, floor_s))
            break;
        stories += in->stories;
        if (in->period < first)
            asked.first_s = MAX(period_start(q->period, in->period), floor_s);
    }
    if (first > last && !stories)
        asked.first_s = MAX(period_start(q->period, first), floor_s);
    return asked;
}
