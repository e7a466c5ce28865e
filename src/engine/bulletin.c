#include "engine/bulletin.h"

#include "base/memory.h"
#include "base/record.h"
#include "senses/sense_id.h"
#include "text/mention.h"
#include "text/tokenizer.h"

enum { QUOTES_MAX = 3, FOLLOWER_QUOTES_MAX = 1, ALERT_CUES = 8, SUMMARY_CUES = 4 };
#define PHRASE_SHARE 0.4f

static const char *const CAUSE_WORDINGS[CAUSE_COUNT] = {
    [CAUSE_NEW_SENSE] = "has a new sense",
    [CAUSE_SENSE_SHIFT] = "has shifted to a sense that was rare",
    [CAUSE_NEW_NAME] = "names something new",
    [CAUSE_NEW_PERSON] = "names a new person",
    [CAUSE_SINGLE_STORY] = "is taken up by one story",
    [CAUSE_SOURCE_MIX] = "has changed with the mix of sources",
};

static const char *const TURNS[] = {
    [TURN_ROSE] = "sense_rose",         [TURN_FADED] = "sense_faded",   [TURN_DORMANT] = "sense_dormant",
    [TURN_RETURNED] = "sense_returned", [TURN_MERGED] = "sense_merged",
};

typedef struct {
    const lexicon *lex;
    quotes *sentences;
    tokenizer *tokenizer;
    uint64_t last_story;
    json_object *list;
} bulletin;

static void append_term(const bulletin *b, json_object *list, uint32_t term)
{
    json_object_array_add(list, record_new_text(lexicon_spelling(b->lex, term)));
}

static void add_sense(const bulletin *b, json_object *event, uint32_t term, sense_key key)
{
    char *id = sense_id_spell(lexicon_spelling(b->lex, term), key.number, key.born);
    json_object_array_add(json_object_object_get(event, "senses"), json_object_new_string(id));
    free(id);
}

static json_object *begin_event(const bulletin *b, const char *kind, uint32_t term)
{
    json_object *event = record_append(b->list);
    record_set_text(event, "kind", span_of(kind));
    append_term(b, record_add_list(event, "words"), term);
    record_add_list(event, "senses");
    return event;
}

static void set_quote(const bulletin *b, json_object *example, uint32_t term, const quote *found)
{
    reading words = {0};
    tokenizer_read(b->tokenizer, (span){0}, found->text, &words);
    mention typed = mention_find(&words, found->text, lexicon_spelling(b->lex, term));
    reading_free(&words);
    record_set_text(example, "text", found->text);
    record_set_integer(example, "start", typed.start);
    record_set_integer(example, "end", typed.end);
    record_set_time(example, "time", found->time_s);
    record_set_text(example, "source", found->source);
    record_set_text(example, "url", found->url);
}

static status add_quotes(const bulletin *b, json_object *list, uint32_t term, const sighting *uses,
                         size_t count, size_t limit, error *err)
{
    for (const sighting *u = uses; u < uses + count && json_object_array_length(list) < limit; u++) {
        uint64_t story = b->last_story - (uint32_t)((uint32_t)b->last_story - u->story);
        sampled_use wanted = {.where = {story, u->typed_at, u->typed_size, u->flags & SIGHTING_TITLE}};
        quote_list found;
        status st = quotes_read(b->sentences, &wanted, 1, &found, err);
        if (st == OK && found.count > 0)
            set_quote(b, record_append(list), term, found.items);
        quote_list_free(&found);
        TRY(st);
    }
    return OK;
}

static status add_examples(const bulletin *b, json_object *event, const char *name, const finding *f,
                           size_t limit, error *err)
{
    const example_list *examples = strcmp(name, "before") == 0 ? &f->old_examples : &f->new_examples;
    return add_quotes(b, record_add_list(event, name), f->term, examples->items, examples->count, limit, err);
}

static void set_shares(json_object *event, portion before, portion after)
{
    record_set_number(event, "share_before", portion_share(before));
    record_set_number(event, "share_after", portion_share(after));
    record_set_integer(event, "stories_before", before.all);
    record_set_integer(event, "stories_after", after.all);
}

static void set_phrase(const bulletin *b, json_object *event, const finding *f)
{
    buffer phrase = {0};
    if (f->partner != TERM_NONE && f->partner_share - f->old_partner_share >= PHRASE_SHARE) {
        span word = lexicon_spelling(b->lex, f->term), partner = lexicon_spelling(b->lex, f->partner);
        span first = f->partner_side == SIDE_LEFT ? partner : word;
        span second = f->partner_side == SIDE_LEFT ? word : partner;
        buffer_printf(&phrase, "%.*s %.*s", SPAN_ARGS(first), SPAN_ARGS(second));
    }
    record_set_text(event, "phrase", buffer_span(&phrase));
    buffer_free(&phrase);
}

static void set_finding(const bulletin *b, json_object *event, const finding *f, size_t cue_count)
{
    record_set_time(event, "since", day_start(f->since_day));
    record_set_number(event, "size", finding_size(f));
    set_shares(event, f->before, f->after);
    record_set_integer(event, "stories", f->after.in);
    record_set_integer(event, "days", f->days);
    record_set_integer(event, "sources", f->sources);
    set_phrase(b, event, f);
    json_object *cues = record_add_list(event, "cues");
    for (size_t i = 0; i < MIN(f->cues.count, cue_count); i++)
        append_term(b, cues, f->cues.items[i].id);
}

static status write_new_word(const bulletin *b, const finding *f, error *err)
{
    json_object *event = begin_event(b, "word_new", f->term);
    set_finding(b, event, f, ALERT_CUES);
    return add_examples(b, event, "after", f, FOLLOWER_QUOTES_MAX, err);
}

static status write_birth(const bulletin *b, const birth *born, error *err)
{
    const finding *f = born->finding;
    json_object *event = begin_event(b, "sense_born", f->term);
    add_sense(b, event, f->term, born->sense);
    record_set_integer(event, "number", (int64_t)born->sense.number);
    set_finding(b, event, f, CUES_MAX);
    json_object *weights = record_add_list(event, "cue_weights");
    for (const ranked *cue = f->cues.items; cue < f->cues.items + f->cues.count; cue++)
        json_object_array_add(weights, record_new_number(cue->score));
    TRY(add_examples(b, event, "after", f, QUOTES_MAX, err));
    if (born->parent.number == 0)
        return OK;
    event = begin_event(b, "sense_split", f->term);
    add_sense(b, event, f->term, born->parent);
    add_sense(b, event, f->term, born->sense);
    return add_examples(b, event, "after", f, FOLLOWER_QUOTES_MAX, err);
}

static status write_turn(const bulletin *b, uint32_t term, const turn *t, error *err)
{
    json_object *event = begin_event(b, TURNS[t->kind], term);
    add_sense(b, event, term, t->sense);
    if (t->kind == TURN_MERGED)
        add_sense(b, event, term, t->into);
    else
        set_shares(event, t->before, t->after);
    record_set_time(event, "last_used", day_start(t->example.day));
    return add_quotes(b, record_add_list(event, t->kind == TURN_DORMANT ? "before" : "after"), term,
                      &t->example, 1, 1, err);
}

static void set_summary(const bulletin *b, json_object *event, const finding *f)
{
    buffer text = {0};
    buffer_printf(&text, "\"%.*s\" %s", SPAN_ARGS(lexicon_spelling(b->lex, f->term)),
                  f->unheard && f->cause == CAUSE_NEW_SENSE ? "has suddenly come into use"
                                                            : CAUSE_WORDINGS[f->cause]);
    for (size_t i = 0; i < MIN(f->cues.count, SUMMARY_CUES); i++)
        buffer_printf(&text, "%s%.*s", i ? ", " : " (",
                      SPAN_ARGS(lexicon_spelling(b->lex, f->cues.items[i].id)));
    buffer_printf(&text, "%s: %.0f%% of its stories since %s", f->cues.count ? ")" : "",
                  100 * portion_share(f->after), time_format_date(day_start(f->since_day)).text);
    if (!f->unheard)
        buffer_printf(&text, ", up from %.0f%%", 100 * portion_share(f->before));
    record_set_text(event, "summary", buffer_span(&text));
    buffer_free(&text);
}

static status describe(const bulletin *b, json_object *record, const finding *f, size_t quote_count,
                       error *err)
{
    record_set_text(record, "cause", span_of(cause_name(f->cause)));
    record_set_number(record, "score", f->score);
    set_summary(b, record, f);
    set_finding(b, record, f, ALERT_CUES);
    TRY(add_examples(b, record, "before", f, quote_count, err));
    return add_examples(b, record, "after", f, quote_count, err);
}

static status write_alert(const bulletin *b, const alert *a, error *err)
{
    json_object *event = begin_event(b, "alert", a->findings[0]->term);
    json_object *words = json_object_object_get(event, "words"), *related = record_add_list(event, "related");
    bool watched = false;
    for (uint32_t i = 0; i < a->count; i++) {
        const finding *f = a->findings[i];
        watched |= f->watched;
        if (i > 0)
            append_term(b, i < ALERT_WORDS_MAX ? words : related, f->term);
        if (f->kin_cosine >= SAME_SENSE_COSINE)
            add_sense(b, event, f->term, f->kin);
    }
    record_set_flag(event, "watched", watched);
    TRY(describe(b, event, a->findings[0], QUOTES_MAX, err));
    json_object *others = record_add_list(event, "others");
    for (uint32_t i = 1; i < MIN(a->count, ALERT_WORDS_MAX); i++) {
        json_object *other = record_append(others);
        record_set_text(other, "word", lexicon_spelling(b->lex, a->findings[i]->term));
        TRY(describe(b, other, a->findings[i], FOLLOWER_QUOTES_MAX, err));
    }
    return OK;
}

static status write_events(const bulletin *b, const drift_report *report, error *err)
{
    for (size_t i = 0; i < report->new_word_count; i++)
        TRY(write_new_word(b, report->new_words[i], err));
    for (size_t i = 0; i < report->turn_count; i++)
        TRY(write_turn(b, report->turns[i].term, &report->turns[i].turn, err));
    for (size_t i = 0; i < report->birth_count; i++)
        TRY(write_birth(b, &report->births[i], err));
    for (size_t i = 0; i < report->alert_count; i++)
        TRY(write_alert(b, &report->alerts[i], err));
    return OK;
}

status bulletin_write(const drift_report *report, const round_view *round, quotes *sentences,
                      json_object *list, error *err)
{
    const chunk *text = round->text;
    uint64_t last_story = text->story_count ? text->stories[text->story_count - 1].number : 0;
    bulletin b = {round->lexicon, sentences, tokenizer_new(), last_story, list};
    status st = write_events(&b, report, err);
    tokenizer_free(b.tokenizer);
    return st;
}
