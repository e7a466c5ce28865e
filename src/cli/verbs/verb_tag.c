#include "base/memory.h"
#include "base/record.h"
#include "base/utf8.h"
#include "cli/options/args.h"
#include "cli/output/page.h"
#include "cli/output/terminal.h"
#include "input/formats/streams/charset.h"
#include "input/formats/streams/file_stream.h"
#include "serve/query/query.h"

#include <unistd.h>

enum { LINE_BYTES_MAX = 4 << 20 };

static status parse_line(span line, json_object **out, error *err)
{
    if (line.size > LINE_BYTES_MAX)
        return fail(err, ERR_TOO_LARGE, "it is longer than the limit of %d bytes", LINE_BYTES_MAX);
    line = span_trim(line);
    if (!utf8_is_valid(line))
        return fail(err, ERR_INVALID, "it is not valid UTF-8");
    json_tokener *parser = json_tokener_new();
    *out = json_tokener_parse_ex(parser, line.size ? line.data : "", (int)line.size);
    bool whole = json_tokener_get_parse_end(parser) == line.size;
    json_tokener_free(parser);
    if (!whole || !json_object_is_type(*out, json_type_object))
        return fail(err, ERR_INVALID,
                    "expected one JSON object, such as {\"word\": \"bank\", \"text\": \"...\"}");
    return OK;
}

static void copy_field(json_object *to, json_object *from, const char *name)
{
    json_object *value = json_object_object_get(from, name);
    if (value)
        json_object_object_add(to, name, json_object_get(value));
}

/* Gives an answer even on failure. A word that the model lacks is no fault of the line: it has no sense. */
static status tag_line(query *q, span line, json_object **answer, error *err)
{
    json_object *given = NULL, *wanted = json_object_new_object();
    *answer = NULL;
    status st = parse_line(line, &given, err);
    copy_field(wanted, given, "word");
    copy_field(wanted, given, "text");
    copy_field(wanted, given, "start");
    if (st == OK)
        st = query_run(q, "tag", wanted, answer, err);
    if (!*answer)
        *answer = json_object_new_object();
    if (st != OK) {
        copy_field(*answer, wanted, "word");
        record_set_text(*answer, "sense", span_of(NULL));
        record_set_text(*answer, st == ERR_NOT_FOUND ? "note" : "error", span_of(err->message));
    }
    copy_field(*answer, given, "id");
    json_object_put(wanted);
    json_object_put(given);
    return st == ERR_NOT_FOUND ? OK : st;
}

static void show_use(json_object *answer)
{
    span name = record_text(answer, "name"), note = record_text(answer, "note");
    if (record_text(answer, "error").size) {
        fputs("error\t\t", stdout);
        page_text(STYLE_PLAIN, record_text(answer, "error"));
    } else if (record_text(answer, "sense").size) {
        page_text(STYLE_PLAIN, record_text(answer, "sense"));
        printf("\t%.2f\t", record_number(answer, "confidence"));
        page_text(STYLE_BOLD, name.size ? name : record_text(answer, "label"));
    } else {
        fputs("none\t\t", stdout);
        page_text(STYLE_DIM, note.size ? note : span_of("no sense fits"));
    }
}

/* A whole text's uses share its one line. */
static void show(json_object *answer)
{
    if (!json_object_object_get(answer, "uses"))
        show_use(answer);
    for (size_t i = 0; i < record_count(answer, "uses"); i++) {
        json_object *use = record_item(answer, "uses", i);
        span id = record_text(use, "sense");
        page_printf(STYLE_DIM, "%s%lld:", i ? " " : "", (long long)record_integer(use, "start"));
        page_text(STYLE_PLAIN, id.size ? id : record_text(use, "word"));
        fputs(id.size ? "" : "#none", stdout);
    }
    putchar('\n');
}

typedef struct {
    query *q;
    bool json;
    unsigned long long answered, refused;
    error first_fault;
} tagger;

static void answer_line(tagger *t, span line)
{
    json_object *answer;
    error why;
    t->answered++;
    if (tag_line(t->q, line, &answer, &why) != OK) {
        record_set_integer(answer, "line", (int64_t)t->answered);
        if (!t->refused++)
            error_set(&t->first_fault, ERR_INVALID, "line %llu: %s", t->answered, why.message);
    }
    (t->json ? print_json : show)(answer);
    json_object_put(answer);
    fflush(stdout); /* The caller may wait for this answer before it writes the next line. */
}

static status tag_lines(tagger *t, stream *input, error *err)
{
    span line;
    for (stream_state state;
         !ferror(stdout) && (state = stream_line(input, LINE_BYTES_MAX, &line)) != STREAM_ENDED;) {
        /* Blank lines wait for what follows them, so that those at the end are no fault. */
        bool blank = state == STREAM_MORE && !span_trim(line).size;
        while (!blank && t->answered + 1 < stream_line_number(input))
            answer_line(t, span_of(""));
        if (state == STREAM_PAUSED)
            continue;
        if (!blank)
            answer_line(t, line);
        stream_skip_line(input);
    }
    TRY(stream_status(input, err));
    if (t->refused > 1)
        error_place(&t->first_fault, "%llu lines were refused, first", t->refused);
    return t->refused ? fail(err, ERR_INVALID, "%s", t->first_fault.message) : OK;
}

static status run(const args *a, error *err)
{
    query *q = query_open(args_text(a, "dir"));
    status st = query_check(q, err);
    file_stream bytes = file_stream_of(STDIN_FILENO, (file_watcher){0});
    text_stream text = {0};
    if (st == OK)
        st = text_stream_open(&text, &bytes.stream, (span){0}, err);
    if (st == OK)
        st = tag_lines(&(tagger){q, .json = args_flag(a, "json")}, &text.stream, err);
    text_stream_close(&text);
    stream_close(&bytes.stream);
    query_close(q);
    return st;
}

const verb verb_tag = {
    .name = "tag",
    .group = GROUP_SENSES,
    .operands = "",
    .summary = "Name the sense in use in each sentence on stdin",
    .details =
        "Each line in is {\"word\": ..., \"text\": ...}, and may have an \"id\". Each gets one line out, a "
        "bad\n"
        "one too. \"start\" chooses among the word's uses, in characters from 0. Without \"word\", every\n"
        "ambiguous word of the text is tagged.",
    .example = "echo '{\"word\": \"bank\", \"text\": \"We fished from the bank.\"}' | sensewire tag",
    .options = {options_dir, options_json},
    .run = run,
};
