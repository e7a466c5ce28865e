#include "base/record.h"
#include "base/utf8.h"
#include "cli/ask.h"
#include "cli/output/page.h"
#include "cli/output/terminal.h"
#include "input/formats/streams/charset.h"
#include "input/formats/streams/file_stream.h"
#include "keep/store/source_groups.h"

#include <fcntl.h>
#include <unistd.h>

static const option options[] = {{"remove", OPTION_FLAG, .help = "remove the group NAME"}, {0}};

static void show(json_object *answer)
{
    for (size_t i = 0; i < record_count(answer, "groups"); i++) {
        json_object *group = record_item(answer, "groups", i);
        page_text(STYLE_BOLD, record_text(group, "name"));
        if (!record_count(group, "sources")) {
            puts(" is removed");
            continue;
        }
        page_count("  ", (int64_t)record_count(group, "sources"), "source", "sources");
        fputs("\n  ", stdout);
        page_list(STYLE_PLAIN, group, "sources");
        if (record_count(group, "missing")) {
            fputs("\n  No story yet from: ", stdout);
            page_list(STYLE_PLAIN, group, "missing");
        }
        putchar('\n');
    }
    page_note(answer);
    if (!record_count(answer, "groups"))
        puts("There is no group. `sensewire group NAME SOURCE...` makes one.");
}

static status read_table(int descriptor, json_object *params, error *err)
{
    file_stream raw = file_stream_of(descriptor, (file_watcher){0});
    text_stream text;
    status st = text_stream_open(&text, &raw.stream, (span){0}, err);
    span table = st == OK ? stream_need(&text.stream, GROUP_TABLE_BYTES_MAX + 1) : (span){0};
    if (st == OK)
        st = stream_status(&text.stream, err);
    if (st == OK && table.size > GROUP_TABLE_BYTES_MAX)
        st = fail(err, ERR_TOO_LARGE, "it is longer than the limit of %d bytes", GROUP_TABLE_BYTES_MAX);
    if (st == OK && !utf8_is_valid(table))
        st = fail(err, ERR_INVALID, "it is not text in UTF-8 or UTF-16; save it as \"CSV UTF-8\"");
    if (st == OK && !table.size)
        st = fail(err, ERR_INVALID, "it is empty");
    record_set_text(params, "table", table);
    text_stream_close(&text);
    stream_close(&raw.stream);
    return st;
}

static status load_file(const args *a, const question *asked, const char *path, error *err)
{
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(err, "a group needs its sources, or a file of them: %s", path);
    json_object *params = json_object_new_object();
    status st = read_table(descriptor, params, err);
    close(descriptor);
    if (st == OK)
        st = ask_with(a, asked, json_object_get(params), err);
    if (st != OK)
        error_place(err, "%s", path);
    json_object_put(params);
    return st;
}

static status run(const args *a, error *err)
{
    size_t count = args_operand_count(a);
    const question asked = {count ? "group" : "groups", {"name"}, options, show, .lines = "groups"};
    if (args_flag(a, "remove") && count != 1)
        return fail(err, ERR_USAGE,
                    "--remove takes one group's name; to drop a source, name the group with the rest");
    if (count == 1 && !args_flag(a, "remove"))
        return load_file(a, &asked, args_operands(a)[0], err);
    json_object *params = ask_params(a, &asked);
    if (count > 1)
        ask_add_operands(a, 1, record_add_list(params, "sources"));
    return ask_with(a, &asked, params, err);
}

const verb verb_group = {
    .name = "group",
    .group = GROUP_CORPUS,
    .operands = "[NAME SOURCE... | FILE]",
    .operands_max = SIZE_MAX,
    .summary = "Name a set of sources, or list the groups",
    .details = "A file is CSV or TSV, with a source and its group on each line. A group that is named again "
               "is replaced.",
    .example = "sensewire group wires Reuters 'Associated Press'",
    .options = {options, options_dir, options_json},
    .run = run,
};
