#include "serve/query/watch_and_mute.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "keep/store/disk.h"
#include "serve/query/filter.h"
#include "serve/query/suggester.h"
#include "serve/query/words.h"

#include <inttypes.h>
#include <unistd.h>

enum {
    LATELY_DAYS = 90,
    STORIES_LATELY_MIN = 3, /* With fewer, no change could be told from chance. */
    KIND_BYTES_MAX = 16,
};

static const struct {
    const char *name;
    note_kind kind;
} MUTES[] = {{"word", NOTE_MUTED_WORD}, {"source", NOTE_MUTED_SOURCE}, {"alert", NOTE_MUTED_ALERT}};

status watching_spell(query *q, span typed, buffer *spelling, error *err)
{
    return words_spell(q, typed, false, spelling, err);
}

status watching_open_events(const query *q, events **out, error *err)
{
    status st = events_open(q->dir, DATABASE_READ, out, err);
    if (st != ERR_NOT_FOUND)
        return st;
    return access(q->dir, F_OK) == 0
               ? OK
               : fail(err, st, "there is no data folder %s; `sensewire learn FILE` makes one", q->dir);
}

status term_set_read(const char *dir, note_kind kind, vocabulary *set, error *err)
{
    note_list notes;
    status st = notes_read(dir, kind, &notes, err);
    for (size_t i = 0; i < notes.count; i++)
        term_set_add(set, span_of(notes.items[i].key));
    note_list_free(&notes);
    return st;
}

/* Words can be watched before there is any text. Then q->corpus is NULL, and *now_s is TIME_NONE. */
static status begin(query *q, const params *p, json_object *result, int64_t *now_s, error *err)
{
    status st = session_begin(q, p, result, err);
    *now_s = st == OK ? q->lex->time_s : TIME_NONE;
    TRY(st == ERR_NOT_FOUND ? OK : st);
    return session_open_archive(q, err);
}

typedef struct {
    int64_t lately_s;
    int64_t all, lately;
} story_tally;

static status tally_story(void *state, const story_info *story, const uint32_t *positions, size_t count,
                          error *err)
{
    (void)positions, (void)count, (void)err;
    story_tally *t = state;
    t->all++;
    t->lately += story->time_s >= t->lately_s;
    return OK;
}

static status describe_watch(query *q, int64_t now_s, span spelling, json_object *record, error *err)
{
    story_tally stories = {.lately_s = now_s == TIME_NONE ? TIME_MAX : now_s - LATELY_DAYS * DAY_S};
    story_filter all = ALL_STORIES;
    all.with_repeats = true;
    TRY(session_proceed(q, err));
    if (q->corpus)
        TRY(corpus_find(q->corpus, spelling, &all, tally_story, &stories, err));
    const char *lack = now_s == TIME_NONE                    ? "no dated text has been learned"
                       : stories.all == 0                    ? "no story has it yet"
                       : stories.lately < STORIES_LATELY_MIN ? "too few recent stories"
                                                             : NULL;
    record_set_text(record, "word", spelling);
    record_set_integer(record, "stories", stories.all);
    record_set_integer(record, "stories_lately", stories.lately);
    record_set_text(record, "evidence", span_of(!lack ? "enough" : stories.all ? "thin" : "none"));
    record_set_text(record, "note", span_of(lack));
    return OK;
}

status query_watchlist(query *q, params *p, json_object *result, error *err)
{
    int64_t now_s;
    note_list notes;
    TRY(begin(q, p, result, &now_s, err));
    status st = notes_read(q->dir, NOTE_WATCH, &notes, err);
    json_object *list = record_add_list(result, "words");
    for (size_t i = 0; i < notes.count && st == OK; i++)
        st = describe_watch(q, now_s, span_of(notes.items[i].key), record_append(list), err);
    note_list_free(&notes);
    return st;
}

/* The key matches in any case, as a source's name must. */
static status remove_note(const query *q, note_kind kind, span key, const char *state, json_object *result,
                          error *err)
{
    note_list notes;
    status st = notes_read(q->dir, kind, &notes, err);
    suggester near = suggester_for(key, SUGGEST_NEAR);
    const note *found = NULL;
    for (size_t k = 0; k < notes.count; k++) {
        const note *n = &notes.items[k];
        found = span_is(key, n->key) ? n : found;
    }
    record_set_flag(result, "was", true);
    if (st == OK && found) {
        st = notes_remove(q->dir, kind, span_of(found->key), err);
    } else if (st == OK) {
        for (size_t i = 0; i < notes.count; i++)
            suggester_offer(&near, span_of(notes.items[i].key), 0);
        st = suggester_fail(&near, result, err, "\"%.*s\" is not %s", SPAN_ARGS(key), state);
    }
    note_list_free(&notes);
    return st;
}

/* Sets the result's `was`, which lets a page undo just what it did. */
static status add_note(const query *q, note_kind kind, span key, json_object *result, error *err)
{
    note_list notes;
    TRY(disk_make_folder(q->dir, err));
    status st = notes_read(q->dir, kind, &notes, err);
    bool was_there = note_list_find(&notes, key) != NULL;
    note_list_free(&notes);
    record_set_flag(result, "was", was_there);
    return st == OK && !was_there ? notes_set(q->dir, kind, key, (span){0}, err) : st;
}

static status change_watch(query *q, int64_t now_s, span spelling, bool removes, json_object *result,
                           error *err)
{
    record_set_text(result, "word", spelling);
    record_set_flag(result, "watched", !removes);
    if (removes)
        return remove_note(q, NOTE_WATCH, spelling, "on the watchlist", result, err);
    TRY(add_note(q, NOTE_WATCH, spelling, result, err));
    return describe_watch(q, now_s, spelling, result, err);
}

status query_watch(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    bool removes = params_flag(p, "remove");
    int64_t now_s;
    TRY(begin(q, p, result, &now_s, err));
    if (!removes && MIN(span_find(typed, ", "), span_find_byte(typed, ';')) < typed.size)
        return fail(err, ERR_USAGE,
                    "\"%s\" looks like a list; add one word or phrase at a time, without commas", typed.data);
    buffer word = {0};
    status st = watching_spell(q, typed, &word, err);
    if (st == OK)
        st = change_watch(q, now_s, buffer_span(&word), removes, result, err);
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

/* As the archive spells it. Before there is any text, no name can be checked. */
static status spell_source(query *q, span typed, buffer *key, json_object *result, error *err)
{
    uint32_t number;
    TRY(session_open_archive(q, err));
    if (!q->corpus) {
        buffer_append(key, typed.data, typed.size);
        return OK;
    }
    TRY(filter_find_source(q, typed, result, &number, err));
    return corpus_source_name(q->corpus, number, key, err);
}

static status change_mute(query *q, note_kind kind, span typed, bool removes, buffer *key,
                          json_object *result, error *err)
{
    if (kind == NOTE_MUTED_WORD)
        TRY(watching_spell(q, typed, key, err));
    else if (kind == NOTE_MUTED_ALERT)
        TRY(spell_alert(q, typed, key, err));
    else if (!removes)
        TRY(spell_source(q, typed, key, result, err));
    else
        buffer_append(key, typed.data, typed.size);
    return removes ? remove_note(q, kind, buffer_span(key), "muted", result, err)
                   : add_note(q, kind, buffer_span(key), result, err);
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
    status st = change_mute(q, MUTES[m].kind, typed, removes, &key, result, err);
    record_set_text(result, "kind", kind);
    record_set_text(result, "value", buffer_span(&key));
    record_set_flag(result, "muted", !removes);
    buffer_free(&key);
    return st;
}
