#include "base/calendar.h"
#include "base/memory.h"
#include "base/record.h"
#include "cli/options/engine_options.h"
#include "cli/output/terminal.h"
#include "cli/signals.h"
#include "keep/store/cursor.h"
#include "serve/client/subscriber.h"
#include "serve/wire/message.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

static const option options[] = {
    {"word", OPTION_TEXT, "WORD", NULL,
     "only this word's events, and its senses at each snapshot; may be repeated", .setting = false},
    {"sense", OPTION_TEXT, "ID", NULL, "only this sense's events; may be repeated", .setting = false},
    {"from", OPTION_INTEGER, "SEQ", NULL, "start at this event, not at the next new one", 0, 0x1p53, false},
    {"run", OPTION_INTEGER, "ID", NULL, "with --from, the `run` of your last snapshot line", 0, 0x1p53,
     false},
    {"append", OPTION_TEXT, "FILE", NULL, "add JSON lines to this file, going on from its last one",
     .setting = false},
    {"save", OPTION_TEXT, "FILE", NULL, "keep this file equal to the current snapshot", .setting = false},
    {"once", OPTION_FLAG, .help = "stop when there is nothing more to tell"},
    {"count", OPTION_INTEGER, "N", NULL, "stop after so many lines", 1, 0x1p53, false},
    {"timeout", OPTION_NUMBER, "SECONDS", "0",
     "give up on an engine that is out of reach for so long; 0 never does", 0, 1e9, false},
    {0}};

static status list_values(const args *a, const char *name, const char **values, size_t *count, error *err)
{
    if (args_nth(a, name, TOPICS_MAX))
        return fail(err, ERR_USAGE, "--%s may be given at most %d times", name, TOPICS_MAX);
    for (*count = 0; args_nth(a, name, *count); ++*count)
        values[*count] = args_nth(a, name, *count);
    return OK;
}

/* Finds the last whole line's seq, and where that line ends. */
static status read_log(FILE *log, uint64_t *from, off_t *whole_bytes, error *err)
{
    static const char opening[] = "{\"seq\":";
    char *line = NULL;
    size_t capacity = 0;
    bool is_ours = true;
    for (ssize_t size; is_ours && (size = getline(&line, &capacity, log)) > 0;) {
        is_ours = strncmp(line, opening, MIN((size_t)size, strlen(opening))) == 0;
        if (is_ours && line[size - 1] == '\n') {
            *from = strtoull(line + strlen(opening), NULL, 10) + 1;
            *whole_bytes += size;
        }
    }
    free(line);
    return is_ours && !ferror(log)
               ? OK
               : fail(err, ERR_INVALID, "it is not a file that `subscribe --append` wrote");
}

/* The file is its own bookmark, so no crash can leave the two apart. It becomes stdout. */
static status resume_log(const char *path, const char *run_path, subscription *wanted, error *err)
{
    if (!freopen(path, "a+", stdout))
        return fail_errno(err, "cannot open %s", path);
    off_t whole_bytes = 0;
    status st = read_log(stdout, &wanted->from, &whole_bytes, err);
    if (whole_bytes)
        cursor_load(run_path, &wanted->run, NULL); /* The file may have been copied without it. */
    if (st == OK && (ftruncate(fileno(stdout), whole_bytes) != 0 || fseek(stdout, 0, SEEK_END) != 0))
        st = fail_errno(err, "cannot go on from its last line");
    if (st != OK)
        error_place(err, "%s", path);
    return st;
}

/* A word that the model does not know yet has no senses. */
static status add_senses(subscriber *s, const char *word, json_object *list, error *err)
{
    json_object *params = json_object_new_object(), *result;
    record_set_text(params, "word", span_of(word));
    status st = subscriber_query(s, "senses", params, &result, err);
    if (st == ERR_NOT_FOUND)
        record_add_list(result = json_object_get(params), "senses");
    if (result)
        json_object_array_add(list, result);
    json_object_put(params);
    return st == ERR_NOT_FOUND ? OK : st;
}

static status fill_snapshot_line(const args *a, subscriber *s, const snapshot_news *news, json_object *line,
                                 error *err)
{
    record_set_text(line, "kind", span_of("snapshot"));
    record_set_time(line, "time", news->time_s != TIME_NONE ? news->time_s : news->published_s);
    record_set_time(line, "published", news->published_s);
    record_set_integer(line, "snapshot", (int64_t)news->number);
    record_set_integer(line, "skipped", (int64_t)news->skipped);
    record_set_integer(line, "documents", (int64_t)news->documents);
    record_set_integer(line, "vocabulary", (int64_t)news->vocabulary);
    record_set_integer(line, "atoms", (int64_t)news->atoms);
    json_object *followed = args_given(a, "word") ? record_add_list(line, "followed") : NULL;
    for (size_t i = 0; args_nth(a, "word", i); i++)
        TRY(add_senses(s, args_nth(a, "word", i), followed, err));
    if (!args_given(a, "save"))
        return OK;
    uint64_t number, received_bytes;
    TRY(subscriber_download(s, args_text(a, "save"), &number, &received_bytes, err));
    record_set_integer(line, "saved", (int64_t)number);
    record_set_integer(line, "received_bytes", (int64_t)received_bytes);
    return OK;
}

static status fill_event_line(span event, json_object *line, error *err)
{
    json_object *fields = record_parse(event);
    if (!fields)
        return fail(err, ERR_INVALID, "the engine sent an event that is not a JSON object");
    json_object_iter field;
    json_object_object_foreachC(fields, field)
    {
        json_object_object_add(line, field.key, json_object_get(field.val));
    }
    json_object_put(fields);
    return OK;
}

static void print_list(json_object *record, const char *name, size_t most)
{
    for (size_t i = 0; i < MIN(record_count(record, name), most); i++) {
        putchar(' ');
        print_text(stdout, record_value_text(record_item(record, name, i)));
    }
}

static void describe_snapshot(json_object *line)
{
    printf("snapshot %" PRId64 ": %" PRId64 " documents, %" PRId64 " terms, %" PRId64 " atoms",
           record_integer(line, "snapshot"), record_integer(line, "documents"),
           record_integer(line, "vocabulary"), record_integer(line, "atoms"));
    if (record_integer(line, "skipped"))
        printf(" (%" PRId64 " skipped)", record_integer(line, "skipped"));
    json_object *word, *sense;
    for (size_t w = 0; (word = record_item(line, "followed", w)); w++) {
        for (size_t i = 0; (sense = record_item(word, "senses", i)); i++) {
            fputs("\n    ", stdout);
            print_text(stdout, record_text(sense, "id"));
            putchar(':');
            print_list(sense, "words", 8);
        }
    }
}

static void describe_event(json_object *line)
{
    printf("event %" PRId64 ", ", record_integer(line, "seq"));
    print_text(stdout, record_text(line, "kind"));
    putchar(':');
    print_list(line, record_count(line, "senses") ? "senses" : "words", 5);
    if (record_text(line, "summary").size) {
        fputs("\n    ", stdout);
        print_text(stdout, record_text(line, "summary"));
    }
}

static status tell(const args *a, subscriber *s, const update *u, error *err)
{
    json_object *line = json_object_new_object();
    record_set_integer(line, "seq", (int64_t)u->seq);
    status st = u->kind == UPDATE_EVENT ? fill_event_line(u->event, line, err)
                                        : fill_snapshot_line(a, s, &u->snapshot, line, err);
    if (u->kind == UPDATE_SNAPSHOT)
        record_set_integer(line, "run", (int64_t)u->run);
    if (st == OK && (args_flag(a, "json") || args_given(a, "append"))) {
        print_json(line);
    } else if (st == OK) {
        print_text(stdout, record_text(line, "time"));
        fputs("  ", stdout);
        (u->kind == UPDATE_EVENT ? describe_event : describe_snapshot)(line);
        putchar('\n');
    }
    json_object_put(line);
    return st == OK && fflush(stdout) != 0 ? fail_errno(err, "cannot write the output") : st;
}

static status follow(const args *a, subscriber *s, const char *run_path, const atomic_bool *stop, error *err)
{
    uint64_t saved_run = 0;
    int64_t lines_left = args_given(a, "count") ? args_integer(a, "count") : INT64_MAX;
    for (; lines_left > 0 && !*stop; lines_left--) {
        update u;
        TRY(subscriber_next(s, args_flag(a, "once") ? 0 : INFINITY, &u, err));
        if (u.kind == UPDATE_NONE)
            break;
        if (run_path && u.run != saved_run)
            TRY(cursor_save(run_path, saved_run = u.run, err));
        if (u.is_reset)
            print_notice(
                "the folder's history has changed, as after a restore; going on after event %" PRIu64, u.seq);
        TRY(tell(a, s, &u, err));
    }
    return OK;
}

static status subscribe(const args *a, const char *run_path, error *err)
{
    const char *words[TOPICS_MAX], *senses[TOPICS_MAX];
    subscription wanted = {.words = words, .senses = senses};
    wanted.from = args_given(a, "from") ? (uint64_t)MAX(args_integer(a, "from"), 1) : 0;
    wanted.run = (uint64_t)args_integer(a, "run");
    TRY(list_values(a, "word", words, &wanted.word_count, err));
    TRY(list_values(a, "sense", senses, &wanted.sense_count, err));
    if (args_given(a, "append"))
        TRY(resume_log(args_text(a, "append"), run_path, &wanted, err));
    address to = address_of(a);
    to.timeout_s = args_number(a, "timeout");
    to.stop = signals_catch();

    subscriber *s;
    TRY(subscriber_new(&to, &wanted, &s, err));
    note_absent_engine(&to);
    status st = follow(a, s, run_path, to.stop, err);
    subscriber_free(s);
    return st == ERR_STOPPED ? OK : st;
}

static status run(const args *a, error *err)
{
    char *run_path = args_given(a, "append") ? memory_printf("%s.run", args_text(a, "append")) : NULL;
    status st = subscribe(a, run_path, err);
    free(run_path);
    return st;
}

const verb verb_subscribe = {
    .name = "subscribe",
    .group = GROUP_FOLLOW,
    .operands = "",
    .summary = "Follow a running engine's events and snapshots",
    .details =
        "Events come in order, with no gap and no repeat, also when the engine restarts. To go on after\n"
        "a restart of your own, give --from the last line's seq plus one, or use --append. If the folder\n"
        "was restored meanwhile, a line of the kind reset says from where its events differ.",
    .example = "sensewire subscribe --dir news --word bubble --from 1 --json",
    .options = {options_dir, options_connect, options, options_json},
    .run = run,
};
