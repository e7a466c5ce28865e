#include "query/watching.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/record.h"
#include "formats/date.h"
#include "store/disk.h"
#include "store/notes.h"

#include <inttypes.h>

enum {
    LATELY_DAYS = 90,
    STORIES_LATELY_MIN = 5, /* With fewer, not even a complete change could be told from chance. */
    STORIES_MIN = 15,
    KIND_BYTES_MAX = 16,
};

static const struct {
    const char *name;
    note_kind kind;
} MUTES[] = {{"word", NOTE_MUTED_WORD}, {"source", NOTE_MUTED_SOURCE}, {"alert", NOTE_MUTED_ALERT}};

status watching_spell(query *q, span typed, buffer *spelling, error *err)
{
    uint32_t words = tokenizer_normalise(q->tokenizer, typed, spelling);
    if (words == 1 || words == 2)
        return OK;
    return fail(err, ERR_USAGE, "\"%.*s\" is not a word or a phrase of two words", SPAN_ARGS(typed));
}

/* Words can be watched before there is a model. */
static status open_model(query *q, const params *p, json_object *result, bool *has_model, error *err)
{
    status st = session_begin(q, p, result, err);
    *has_model = st == OK;
    return st == ERR_NOT_FOUND ? OK : st;
}

static status count_stories(query *q, span spelling, int64_t from_s, json_object *record, error *err)
{
    term_uses uses;
    status st = quotes_find(q->quotes, hash_bytes(spelling), &uses, err);
    int32_t first = period_of(q->period, from_s);
    int32_t lately = period_of(q->period, q->lex->time_s - LATELY_DAYS * DAY_S);
    uint64_t all = 0, recent = 0;
    for (const period_uses *in = uses.periods; in != uses.periods + uses.period_count; in++)
        if (in->period > first) {
            all += in->stories;
            recent += in->period >= lately ? in->stories : 0;
        }
    term_uses_free(&uses);
    record_set_integer(record, "stories", (int64_t)all);
    record_set_integer(record, "stories_lately", (int64_t)recent);
    return st;
}

/* `added` is the stream's time when the term was put on the list. Only since then is a phrase followed. */
static status describe_watch(query *q, bool has_model, span spelling, span added, json_object *record,
                             error *err)
{
    uint32_t term = has_model ? lexicon_find(q->lex, spelling) : TERM_NONE;
    bool is_phrase = memchr(spelling.data, '_', spelling.size);
    bool is_dated = has_model && q->quotes && q->lex->time_s != TIME_NONE;
    record_set_text(record, "word", spelling);
    record_set_integer(record, "stories", 0);
    record_set_integer(record, "stories_lately", 0);
    if (is_dated)
        TRY(count_stories(q, spelling, is_phrase ? date_parse(added) : TIME_NONE, record, err));
    int64_t stories = record_integer(record, "stories");
    const char *lack =
        !is_dated               ? "no dated text has been learned"
        : term == TERM_NONE     ? "it is not in the vocabulary yet"
        : stories < STORIES_MIN ? is_phrase ? "too few stories since it was added" : "too few stories"
        : record_integer(record, "stories_lately") < STORIES_LATELY_MIN ? "too few recent stories"
                                                                        : NULL;
    record_set_text(record, "evidence", span_of(!lack ? "enough" : stories ? "thin" : "none"));
    record_set_text(record, "note", span_of(lack));
    return OK;
}

status query_watchlist(query *q, params *p, json_object *result, error *err)
{
    bool has_model;
    note_list notes;
    TRY(open_model(q, p, result, &has_model, err));
    status st = notes_read(q->dir, NOTE_WATCH, &notes, err);
    json_object *list = record_add_list(result, "words");
    for (size_t i = 0; i < notes.count && st == OK; i++)
        st = describe_watch(q, has_model, span_of(notes.items[i].key), span_of(notes.items[i].value),
                            record_append(list), err);
    note_list_free(&notes);
    return st;
}

static status remove_note(const query *q, note_kind kind, span key, const char *state, error *err)
{
    status st = notes_remove(q->dir, kind, key, err);
    return st == ERR_NOT_FOUND ? fail(err, st, "\"%.*s\" is not %s", SPAN_ARGS(key), state) : st;
}

static status add_watch(query *q, bool has_model, span spelling, json_object *result, error *err)
{
    note_list notes;
    time_text now = time_format(has_model ? q->lex->time_s : TIME_NONE);
    TRY(disk_make_folder(q->dir, err));
    status st = notes_read(q->dir, NOTE_WATCH, &notes, err);
    const char *added = note_list_find(&notes, spelling);
    if (st == OK && !added)
        st = notes_set(q->dir, NOTE_WATCH, spelling, span_of(now.text), err);
    if (st == OK)
        st = describe_watch(q, has_model, spelling, span_of(added ? added : now.text), result, err);
    note_list_free(&notes);
    return st;
}

status query_watch(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    bool removes = params_flag(p, "remove"), has_model;
    TRY(open_model(q, p, result, &has_model, err));
    buffer word = {0};
    status st = watching_spell(q, typed, &word, err);
    if (st == OK) {
        record_set_text(result, "word", buffer_span(&word));
        record_set_flag(result, "watched", !removes);
        st = removes ? remove_note(q, NOTE_WATCH, buffer_span(&word), "on the watchlist", err)
                     : add_watch(q, has_model, buffer_span(&word), result, err);
    }
    buffer_free(&word);
    return st;
}

status query_mutes(query *q, params *p, json_object *result, error *err)
{
    TRY(params_end(p, err));
    json_object *list = record_add_list(result, "mutes");
    status st = OK;
    for (size_t m = 0; m < COUNT_OF(MUTES) && st == OK; m++) {
        note_list notes;
        st = notes_read(q->dir, MUTES[m].kind, &notes, err);
        for (size_t i = 0; i < notes.count; i++) {
            json_object *mute = record_append(list);
            record_set_text(mute, "kind", span_of(MUTES[m].name));
            record_set_text(mute, "value", span_of(notes.items[i].key));
        }
        note_list_free(&notes);
    }
    return st;
}

static status spell_alert(const query *q, span typed, buffer *key, error *err)
{
    span digits = typed.data[0] == '#' ? (span){typed.data + 1, typed.size - 1} : typed;
    uint64_t seq = strspn(digits.data, "0123456789") == digits.size ? strtoull(digits.data, NULL, 10) : 0;
    if (seq == 0)
        return fail(err, ERR_USAGE, "\"%s\" is not the number of an alert", typed.data);
    events *store;
    json_object *next = NULL;
    status st = events_open(q->dir, DATABASE_READ, &store, err);
    if (st == OK)
        st = events_list(store, &(event_filter){.after = seq - 1, .kind = span_of("alert"), .limit = 1},
                         &next, err);
    events_close(store);
    bool is_there = st == OK && (uint64_t)record_integer(json_object_array_get_idx(next, 0), "seq") == seq;
    json_object_put(next);
    buffer_printf(key, "%" PRIu64, seq);
    if (st != OK && st != ERR_NOT_FOUND)
        return st;
    return is_there ? OK : fail(err, ERR_NOT_FOUND, "there is no alert %s", digits.data);
}

static status change_mute(query *q, note_kind kind, span typed, bool removes, buffer *key, error *err)
{
    if (kind == NOTE_MUTED_WORD)
        TRY(watching_spell(q, typed, key, err));
    else if (kind == NOTE_MUTED_ALERT)
        TRY(spell_alert(q, typed, key, err));
    else
        buffer_append(key, typed.data, typed.size);
    if (removes)
        return remove_note(q, kind, buffer_span(key), "muted", err);
    TRY(disk_make_folder(q->dir, err));
    return notes_set(q->dir, kind, buffer_span(key), (span){0}, err);
}

status query_mute(query *q, params *p, json_object *result, error *err)
{
    span kind = params_required_text(p, "kind", KIND_BYTES_MAX);
    span typed = params_required_text(p, "value", NOTE_BYTES_MAX);
    bool removes = params_flag(p, "remove");
    TRY(params_end(p, err));
    size_t m = 0;
    while (m < COUNT_OF(MUTES) && !span_equal(kind, span_of(MUTES[m].name)))
        m++;
    if (m == COUNT_OF(MUTES))
        return fail(err, ERR_USAGE, "cannot mute a \"%s\"; the kinds are word, source and alert", kind.data);
    buffer key = {0};
    status st = change_mute(q, MUTES[m].kind, typed, removes, &key, err);
    record_set_text(result, "kind", kind);
    record_set_text(result, "value", buffer_span(&key));
    record_set_flag(result, "muted", !removes);
    buffer_free(&key);
    return st;
}
