#include "serve/query/profile.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "meaning/senses/neighbours.h"
#include "meaning/senses/sense_id.h"
#include "meaning/senses/wsi.h"
#include "serve/query/citation.h"
#include "serve/query/suggester.h"

#include <math.h>

static status induce(query *q, const asked_term *term, const cached_lexeme **out, error *err)
{
    bag nearest = term->number == TERM_NONE ? neighbours_as_bag(q->lex, term->vector) : (bag){0};
    training_set t;
    status st = training_read(q->corpus, lexeme_cache_background(q->lexemes), buffer_span(&term->spelling),
                              &nearest, &t, err);
    if (st == OK) {
        lexeme *x = wsi_induce(&t.encoder, &nearest, &t.uses);
        inventory_give_ids(q->inventory, &t, x);
        uint64_t uses = term->number == TERM_NONE ? 0 : (uint64_t)q->lex->counts[term->number];
        *out = lexeme_cache_add(q->lexemes, x,
                                &(lexeme_status){.reviewed_stories = t.totals.stories,
                                                 .reviewed_uses = uses,
                                                 .examined_s = TIME_NONE});
    }
    training_free(&t);
    bag_free(&nearest);
    return st;
}

/* A word that is too rare is not kept under its own revision, 0, since the next story may change that. */
static status find_on_demand(query *q, span word, json_object *result, profile *p, const cached_lexeme **out,
                             error *err)
{
    asked_term *term = p->rare = NEW(asked_term, 1);
    TRY(words_resolve(q, word, result, term, err));
    if (term->too_rare) {
        *out = lexeme_cache_add(q->lexemes, lexeme_new(word), &(lexeme_status){.revision = UINT64_MAX});
        return OK;
    }
    TRY(induce(q, term, out, err));
    profile_free(p);
    return OK;
}

static status read_word(query *q, span word, json_object *result, profile *p, error *err)
{
    lexeme_status state;
    TRY(inventory_get(q->inventory, word, &state, NULL, err));
    const cached_lexeme *found = lexeme_cache_find(q->lexemes, word, state.revision);
    lexeme *stored = NULL;
    if (!found && state.revision)
        TRY(inventory_get(q->inventory, word, &state, &stored, err));
    if (stored)
        found = lexeme_cache_add(q->lexemes, stored, &state);
    if (!found)
        TRY(find_on_demand(q, word, result, p, &found, err));
    p->word = span_of(found->lexeme->word);
    p->lexeme = found->lexeme;
    p->tagger = found->tagger;
    p->count = tagger_count(found->tagger);
    p->state = p->rare ? state : found->state;
    record_set_text(result, "word", p->word);
    return OK;
}

status profile_read(query *q, span typed, json_object *result, profile *out, error *err)
{
    *out = (profile){.asked = SENSE_NONE};
    TRY(session_open_inventory(q, err));
    sense_id id;
    bool is_id = sense_id_parse(span_trim(typed), &id);
    span word = is_id ? id.word : typed;
    buffer spelling = {0};
    /* What an answer printed can always be asked for, even where the tokenizer would cut it differently. */
    status st = lexicon_find(q->lex, word) == TERM_NONE ? words_spell(q, word, false, &spelling, err) : OK;
    if (st == OK)
        st = read_word(q, spelling.size ? buffer_span(&spelling) : word, result, out, err);
    buffer_free(&spelling);
    return st == OK && is_id ? profile_find_sense(q, out, typed, result, &out->asked, err) : st;
}

void profile_free(profile *p)
{
    if (p->rare)
        asked_term_free(p->rare);
    free(p->rare);
    p->rare = NULL;
}

typedef struct {
    const sense_id *id;
    occurrence use;
    bool is_found;
} specimen_search;

/* Takes the nearest position, as a change of tokenizer may have moved it. */
static status match_specimen(void *context, const story_info *story, const uint32_t *positions, size_t count,
                             error *err)
{
    (void)err;
    specimen_search *s = context;
    double wanted = (double)s->id->position;
    for (size_t i = 0; story->id == s->id->number && i < count; i++) {
        if (!s->is_found || fabs(positions[i] - wanted) < fabs(s->use.position - wanted))
            s->use = (occurrence){*story, positions[i]};
        s->is_found = true;
    }
    return OK;
}

static status find_by_specimen(query *q, const profile *p, const sense_id *id, int *index, error *err)
{
    specimen_search search = {.id = id};
    story_filter all = ALL_STORIES;
    all.with_repeats = true;
    if (q->corpus)
        TRY(corpus_find(q->corpus, p->word, &all, match_specimen, &search, err));
    if (!search.is_found)
        return OK;
    citation cited;
    TRY(corpus_cite(q->corpus, p->word, &search.use, &cited, err));
    use_context use = context_of_citation(q->lex, &cited);
    *index = tagger_tag(p->tagger, &use).nearest;
    return OK;
}

static int find_by_atom(const profile *p, uint64_t atom)
{
    for (size_t k = 0; k < p->count; k++) {
        uint64_t atoms[SENSE_ATOMS_MAX];
        for (size_t i = tagger_atoms(p->tagger, k, atoms); i-- > 0;)
            if (atoms[i] == atom)
                return (int)k;
    }
    return SENSE_NONE;
}

/* Leaves the index as it is if the id, in its usual spelling, leads nowhere. */
static status resolve(query *q, const profile *p, const sense_id *id, span spelled, int *index, error *err)
{
    int place = lexeme_find(p->lexeme, spelled);
    if (place != SENSE_NONE) {
        *index = tagger_index(p->tagger, place);
        return OK;
    }
    buffer words = {0};
    status st = inventory_get_legacy(q->inventory, spelled, &words, err);
    if (st == OK)
        *index = tagger_match_words(p->tagger, buffer_span(&words), &(float){0});
    buffer_free(&words);
    if (st != ERR_NOT_FOUND)
        return st;
    if (id->kind == SENSE_ID_ATOM)
        *index = find_by_atom(p, id->number);
    return id->kind == SENSE_ID_SPECIMEN ? find_by_specimen(q, p, id, index, err) : OK;
}

char *profile_spell_id(query *q, const profile *p, span typed)
{
    sense_id id;
    buffer word = {0};
    if (!sense_id_parse(span_trim(typed), &id))
        return NULL;
    bool is_ours = span_equal(id.word, p->word) || (tokenizer_normalise(q->tokenizer, id.word, &word) &&
                                                    span_equal(buffer_span(&word), p->word));
    buffer_free(&word);
    id.word = p->word;
    return is_ours ? sense_id_spell(id) : NULL;
}

status profile_find_sense(query *q, const profile *p, span id, json_object *result, int *index, error *err)
{
    *index = SENSE_NONE;
    sense_id parsed;
    char *spelled = profile_spell_id(q, p, id);
    status st = spelled && sense_id_parse(span_of(spelled), &parsed)
                    ? resolve(q, p, &parsed, span_of(spelled), index, err)
                    : OK;
    free(spelled);
    if (st != OK || *index != SENSE_NONE)
        return st;
    suggester near = suggester_for(id, SUGGEST_ALWAYS);
    for (int k = 0; k < (int)p->count; k++)
        suggester_offer(&near, profile_sense_id(p, k), -(float)k);
    return suggester_fail(&near, result, err, "there is no sense \"%.*s\" of \"%.*s\"", SPAN_ARGS(id),
                          SPAN_ARGS(p->word));
}

int profile_tag(const profile *p, const citation *use)
{
    use_context around = context_of_citation(tagger_encoder(p->tagger)->lex, use);
    return tagger_tag(p->tagger, &around).index;
}

span profile_sense_id(const profile *p, int index)
{
    return span_of(index == SENSE_NONE ? NULL : tagger_sense(p->tagger, (size_t)index)->id);
}

status profile_evidence(query *q, const profile *p, const story_filter *filter, evidence *out, error *err)
{
    *out = (evidence){0};
    TRY(session_proceed(q, err));
    return evidence_read(q->corpus, NULL, p->tagger, filter, evidence_limit(filter->within), out, err);
}

void profile_add_label(const profile *p, int index, json_object *record)
{
    int place = index == SENSE_NONE ? SENSE_NONE : tagger_place(p->tagger, (size_t)index);
    char *label = place == SENSE_NONE ? NULL : sense_label(&p->lexeme->senses[place]);
    record_set_text(record, "label", span_of(label));
    record_set_text(record, "name", span_of(place == SENSE_NONE ? NULL : lexeme_name(p->lexeme, place)));
    free(label);
}

static void add_split(json_object *record, const char *name, const char *text, char separator)
{
    json_object *list = record_add_list(record, name);
    for (span rest = span_of(text); rest.size;)
        json_object_array_add(list, record_new_text(span_split(&rest, separator)));
}

static void add_lineage(const lexeme *x, int place, json_object *record)
{
    json_object *merged = record_add_list(record, "merged"), *formerly = record_add_list(record, "formerly");
    bool is_taught = false, is_followed = false;
    for (int k = 0; k < (int)x->count; k++) {
        const sense *s = &x->senses[k];
        if (lexeme_root(x, k) != place)
            continue;
        is_taught |= sense_has_prototype(s, PROTOTYPE_TAUGHT);
        is_followed |= s->is_followed;
        if (k != place)
            json_object_array_add(formerly, json_object_new_string(s->id));
        if (k != place && s->prototype_count)
            json_object_array_add(merged, json_object_new_string(s->id));
    }
    record_set_flag(record, "taught", is_taught);
    record_set_flag(record, "followed", is_followed);
}

void profile_describe(const profile *p, int index, json_object *record)
{
    const sense *s = tagger_sense(p->tagger, (size_t)index);
    record_set_text(record, "id", span_of(s->id));
    profile_add_label(p, index, record);
    uint64_t atoms[SENSE_ATOMS_MAX];
    size_t atom_count = tagger_atoms(p->tagger, (size_t)index, atoms);
    json_object_object_add(record, "atom", atom_count ? json_object_new_uint64(atoms[0]) : NULL);
    json_object *list = record_add_list(record, "atoms");
    for (size_t i = 0; i < atom_count; i++)
        json_object_array_add(list, json_object_new_uint64(atoms[i]));
    record_set_number(record, "weight", s->weight);
    record_set_time(record, "born", s->born_s);
    record_set_time(record, "onset", s->onset_s);
    record_set_text(record, "state", span_of(s->is_dormant ? "dormant" : "active"));
    add_lineage(p->lexeme, tagger_place(p->tagger, (size_t)index), record);
    add_split(record, "phrases", s->phrases, ',');
    add_split(record, "words", s->words, ' ');
}

void profile_add_standing(const profile *p, json_object *result)
{
    record_set_flag(result, "lasting", p->state.revision > 0);
    record_set_text(result, "asked", profile_sense_id(p, p->asked));
}

static status widen_range(void *context, const story_info *story, const uint32_t *positions, size_t count,
                          error *err)
{
    (void)positions, (void)count, (void)err;
    time_range *seen = context;
    if (story->time_s != TIME_NONE)
        *seen = (time_range){MIN(seen->first_s, story->time_s), MAX(seen->last_s, story->time_s)};
    return OK;
}

static status explain_silence(query *q, const profile *p, const story_filter *filter, buffer *note,
                              error *err)
{
    story_filter any_time = *filter;
    any_time.within = ALL_STORIES.within;
    time_range seen = {TIME_MAX, TIME_NONE};
    use_sample counted = {0};
    if (q->corpus)
        TRY(corpus_find(q->corpus, p->word, &any_time, widen_range, &seen, err));
    status st = q->corpus ? use_sample_draw(q->corpus, p->word, &any_time, 0, 0, &counted, err) : OK;
    if (snapshot_get_info(q->snapshot)->kind == SNAPSHOT_IMPORTED)
        buffer_printf(note, "This model was made from vectors alone, so it has no sentences or shares.");
    else if (!counted.totals.uses)
        buffer_printf(note, "No story%s uses this word.", filter->sources ? " from those sources" : "");
    else if (seen.last_s == TIME_NONE)
        buffer_printf(note, "The stories with this word have no dates.");
    else
        buffer_printf(note, "It was not used at that time. Uses run from %s to %s.",
                      time_format_date(seen.first_s).text, time_format_date(seen.last_s).text);
    use_sample_free(&counted);
    return st;
}

status profile_add_summary(query *q, const profile *p, const story_filter *filter, const evidence *e,
                           json_object *record, error *err)
{
    record_set_time(record, "since", filter->within.first_s);
    record_set_time(record, "until", filter->within.last_s == TIME_MAX ? TIME_NONE : filter->within.last_s);
    record_set_integer(record, "uses", (int64_t)e->totals.uses);
    record_set_integer(record, "stories", (int64_t)e->totals.stories);
    record_set_integer(record, "sources", e->totals.sources);
    evidence_add_state(e, record);
    if (p->rare)
        return words_add_rare_uses(q, p->rare, record, err);

    buffer note = {0};
    status st = OK;
    if (!p->count)
        buffer_printf(&note,
                      "The model has too little evidence to give this word a sense; it needs more text.");
    else if (!e->count)
        st = explain_silence(q, p, filter, &note, err);
    else if (tally_is_thin(&e->tally))
        buffer_printf(&note,
                      "Too little evidence to rely on: the shares rest on %zu of the %d stories they need.",
                      e->tally.stories, STORIES_ENOUGH);
    record_set_text(record, "note", buffer_span(&note));
    buffer_free(&note);
    return st;
}

status profile_add_examples(query *q, const profile *p, const evidence *e, int index, size_t limit,
                            json_object *record, error *err)
{
    uint32_t chosen[EXAMPLES_MAX];
    json_object *list = record_add_list(record, "examples");
    for (size_t i = 0, count = evidence_examples(e, index, chosen, MIN(limit, EXAMPLES_MAX)); i < count; i++)
        TRY(citation_add(q->corpus, p->word, &e->items[chosen[i]].drawn.use, record_append(list), err));
    return OK;
}

void tally_add_share(const tally *t, int index, json_object *record)
{
    estimate e = tally_estimate(t, index);
    record_set_number(record, "share", e.share);
    record_set_number(record, "low", e.low);
    record_set_number(record, "high", e.high);
}

void evidence_add_state(const evidence *e, json_object *record)
{
    record_set_integer(record, "sampled", (int64_t)e->count);
    record_set_flag(record, "estimated", evidence_is_estimate(e));
    record_set_number(record, "unclear", tally_estimate(&e->tally, SENSE_NONE).share);
    record_set_text(record, "evidence",
                    span_of(!e->count                  ? "none"
                            : tally_is_thin(&e->tally) ? "thin"
                                                       : "enough"));
}
