#include "engine/events/event_writer.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "meaning/drift/day.h"
#include "meaning/drift/word_class.h"
#include "serve/query/attestation.h"
#include "serve/query/citation.h"

#include <inttypes.h>

enum { BURST_READS = 3, SUMMARY_CUES = 4, DATE_BYTES = 10 };

static const char *const CAUSE_WORDINGS[CAUSE_COUNT] = {
    [CAUSE_NEW_TERM] = "is a new term",
    [CAUSE_NEW_SENSE] = "has a new sense",
    [CAUSE_SENSE_SHIFT] = "has shifted to a sense that was rare",
    [CAUSE_NEW_NAME] = "names something new",
    [CAUSE_NEW_PERSON] = "names a person in the news",
    [CAUSE_PROPER_NAME] = "is a name in the news",
    [CAUSE_SINGLE_STORY] = "is taken up by a story",
    [CAUSE_SEASON] = "is in season",
    [CAUSE_SOURCE_MIX] = "has come with a change in the mix of sources",
};

static json_object *begin(const event_writer *w, const char *kind, const finding *f)
{
    json_object *event = record_append(w->events);
    record_set_text(event, "kind", span_of(kind));
    json_object *words = record_add_list(event, "words");
    json_object_array_add(words, spelling_with_spaces(buffer_span(&f->term)));
    for (uint32_t i = 0; i < f->variant_count; i++)
        json_object_array_add(words, spelling_with_spaces(buffer_span(&f->variants[i])));
    record_add_list(event, "senses");
    record_set_text(event, "cause", cause_name(f->cause));
    return event;
}

/* Those who follow one word of an expression hear of it too. */
static void add_alert_fields(json_object *event, const finding *f, bool is_watched)
{
    span term = buffer_span(&f->term);
    bool is_phrase = span_count(term, '_') > 0;
    record_set_number(event, "score", f->score);
    record_set_flag(event, "watched", is_watched);
    json_object_object_add(event, "phrase", is_phrase ? spelling_with_spaces(term) : NULL);
    json_object *related = record_add_list(event, "related");
    while (is_phrase && term.size) {
        span word = span_split(&term, '_');
        if (!word_is(word, WORD_FUNCTION))
            json_object_array_add(related, record_new_text(word));
    }
    record_add_list(event, "cues");
    record_add_list(event, "others");
}

static buffer begin_summary(json_object *event, cause why)
{
    buffer text = {0};
    buffer_printf(&text, "\"%.*s\" %s", SPAN_ARGS(record_text(event, "term")), CAUSE_WORDINGS[why]);
    return text;
}

static void end_summary(json_object *event, buffer *text)
{
    record_set_text(event, "summary", buffer_span(text));
    buffer_free(text);
}

static span since_date(json_object *event)
{
    return span_before(record_text(event, "since"), DATE_BYTES);
}

status event_write_finding(const event_writer *w, const finding *f, bool is_watched, error *err)
{
    json_object *event = begin(w, f->is_alert ? "alert" : "burst", f);
    if (f->is_alert)
        add_alert_fields(event, f, is_watched);
    attestation_plan plan = {buffer_span(&f->term),
                             day_start(f->since_day),
                             w->time_s,
                             w->through,
                             f->is_alert ? ATTESTATION_READS_MAX : BURST_READS,
                             f->is_alert ? ATTESTATION_QUOTES_MAX : 1,
                             TIME_NONE};
    TRY(attestation_add(w->corpus, &plan, event, err));
    int64_t stories = record_integer(event, "stories"), before = record_integer(event, "stories_before");
    if (!f->is_alert && before == 0 && span_count(plan.term, '_') == 0)
        record_set_text(event, "kind", span_of("word_new"));
    buffer text = begin_summary(event, f->cause);
    buffer_printf(&text, ": %" PRId64 " %s since %.*s, and ", stories, stories == 1 ? "story" : "stories",
                  SPAN_ARGS(since_date(event)));
    if (before == 0)
        buffer_printf(&text, "none before");
    else
        buffer_printf(&text, "%" PRId64 " in all the time before", before);
    end_summary(event, &text);
    return OK;
}

static status add_citations(corpus *c, span term, const occurrence *uses, uint32_t count, json_object *list,
                            error *err)
{
    for (uint32_t i = 0; i < count; i++)
        TRY(citation_add(c, term, &uses[i], record_append(list), err));
    return OK;
}

/* Leaves the event's `kind` as it is, if it has one. */
static status add_change(corpus *c, const sense_change *change, json_object *event, error *err)
{
    json_object_object_foreach(change->event, name, value)
    {
        if (strcmp(name, "kind") != 0 || !record_text(event, "kind").size)
            json_object_object_add(event, name, json_object_get(value));
    }
    span term = record_value_text(record_item(change->event, "words", 0));
    TRY(add_citations(c, term, change->before, change->before_count, record_add_list(event, "before"), err));
    return add_citations(c, term, change->after, change->after_count, record_add_list(event, "after"), err);
}

status event_write_change(const event_writer *w, const sense_change *change, error *err)
{
    return add_change(w->corpus, change, record_append(w->events), err);
}

status event_write_change_alert(const event_writer *w, const sense_change *change, const finding *f,
                                bool is_watched, error *err)
{
    json_object *event = begin(w, "alert", f);
    add_alert_fields(event, f, is_watched);
    attestation_plan plan = {
        buffer_span(&f->term), day_start(f->since_day), w->time_s, w->through, BURST_READS, 0, TIME_NONE};
    TRY(attestation_add(w->corpus, &plan, event, err));
    TRY(add_change(w->corpus, change, event, err));
    buffer text = begin_summary(event, f->cause);
    size_t cue_count = MIN(record_count(event, "cues"), SUMMARY_CUES);
    for (size_t i = 0; i < cue_count; i++)
        buffer_printf(&text, "%s%.*s%s", i ? ", " : " (",
                      SPAN_ARGS(record_value_text(record_item(event, "cues", i))),
                      i + 1 == cue_count ? ")" : "");
    buffer_printf(&text, ": %.0f%% of its stories since %.*s, up from %.0f%%",
                  100 * record_number(event, "share_after"), SPAN_ARGS(since_date(event)),
                  100 * record_number(event, "share_before"));
    end_summary(event, &text);
    return OK;
}
