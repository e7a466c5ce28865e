#include "base/record.h"
#include "cli/ask.h"
#include "cli/output/page.h"

#include <inttypes.h>
#include <stdio.h>

static void show_word(json_object *word)
{
    page_text(STYLE_BOLD, record_text(word, "word"));
    span lack = record_text(word, "note");
    if (!record_text(word, "evidence").size)
        printf("  is no longer watched\n");
    else
        printf("  %" PRId64 " stories, %" PRId64 " of them in the last 90 days%s%.*s\n",
               record_integer(word, "stories"), record_integer(word, "stories_lately"),
               lack.size ? "; too little evidence: " : "", SPAN_ARGS(lack));
}

static void show_list(json_object *answer)
{
    for (size_t i = 0; i < record_count(answer, "words"); i++)
        show_word(record_item(answer, "words", i));
    if (!record_count(answer, "words"))
        puts("No word is watched. `sensewire watch add WORD` adds one.");
}

static status change(const args *a, const char *word, bool removes, error *err)
{
    question asked = {"watch", .show = show_word};
    json_object *params = json_object_new_object(), *answer;
    record_set_text(params, "word", span_of(word));
    record_set_flag(params, "remove", removes);
    status st = ask_query(a, &asked, params, &answer, err);
    if (st == OK)
        ask_print(a, &asked, answer);
    json_object_put(answer);
    json_object_put(params);
    return st;
}

static status list(const args *a, error *err)
{
    question asked = {"watchlist", .show = show_list, .lines = "words"};
    json_object *answer;
    TRY(ask_query(a, &asked, NULL, &answer, err));
    ask_print(a, &asked, answer);
    json_object_put(answer);
    return OK;
}

static status run(const args *a, error *err)
{
    size_t count = args_operand_count(a);
    const char *action = count ? args_operands(a)[0] : "list";
    if (count <= 1 && !strcmp(action, "list"))
        return list(a, err);
    bool removes = !strcmp(action, "remove");
    if (count == 1 || (!removes && strcmp(action, "add") != 0))
        return fail(err, ERR_USAGE, "watch takes `add WORD...`, `remove WORD...` or `list`");
    for (size_t i = 1; i < count; i++)
        TRY(change(a, args_operands(a)[i], removes, err));
    return OK;
}

const verb verb_watch = {
    .name = "watch",
    .group = GROUP_FOLLOW,
    .operands = "[add|remove WORD... | list]",
    .operands_max = SIZE_MAX,
    .summary = "Keep a list of words that are tested more keenly, outside the budget of alerts",
    .details =
        "The list says which words have too little evidence. A change holds for text learned after it.",
    .example = "sensewire watch add bubble 'fiscal cliff'",
    .options = {options_dir, options_json},
    .run = run,
};
