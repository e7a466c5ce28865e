#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"
#include "input/formats/streams/charset.h"
#include "input/formats/streams/file_stream.h"

#include <stdio.h>
#include <unistd.h>

enum { LINE_BYTES_MAX = 64 << 10, LINES_MAX = 1000 }; /* The query states the real limits. */

static const option options[] = {{"undo", OPTION_FLAG, .help = "take back the sense's last lesson"}, {0}};

static status read_lines(stream *input, json_object *sentences, error *err)
{
    span line;
    for (stream_state state; (state = stream_line(input, LINE_BYTES_MAX, &line)) != STREAM_ENDED;) {
        if (state == STREAM_PAUSED)
            continue;
        if (json_object_array_length(sentences) == LINES_MAX)
            return fail(err, ERR_TOO_LARGE, "there are over %d lines; a few sentences are enough", LINES_MAX);
        if (span_trim(line).size)
            json_object_array_add(sentences, record_new_text(span_trim(line)));
        stream_skip_line(input);
    }
    return stream_status(input, err);
}

static status read_sentences(json_object *params, error *err)
{
    file_stream bytes = file_stream_of(STDIN_FILENO, (file_watcher){0});
    text_stream text = {0};
    status st = text_stream_open(&text, &bytes.stream, (span){0}, err);
    if (st == OK)
        st = read_lines(&text.stream, record_add_list(params, "sentences"), err);
    text_stream_close(&text);
    stream_close(&bytes.stream);
    return st;
}

static void show(json_object *sense)
{
    if (record_flag(sense, "undone"))
        fputs("Undone. Its uses now belong to ", stdout);
    page_sense(STYLE_BOLD, sense);
    fputs("\n  ", stdout);
    page_words(sense, 2);
}

static status run(const args *a, error *err)
{
    const question asked = {"teach", {"word", "name"}, options, .show = show};
    json_object *params = ask_params(a, &asked);
    status st = args_flag(a, "undo") ? OK : read_sentences(params, err);
    if (st == OK)
        return ask_with(a, &asked, params, err);
    json_object_put(params);
    return st;
}

const verb verb_teach = {
    .name = "teach",
    .group = GROUP_SENSES,
    .operands = "WORD NAME",
    .operands_min = 2,
    .operands_max = 2,
    .summary = "Add or correct a sense, from sentences on stdin",
    .details =
        "Give a few sentences, one a line. A NAME or id that the word already has corrects that sense.\n"
        "To split a sense, teach the part that should leave it. It applies to the whole history.",
    .example = "sensewire teach mask disguise <sentences.txt",
    .options = {options, options_dir, options_json},
    .run = run,
};
