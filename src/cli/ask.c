#include "cli/ask.h"

#include "base/memory.h"
#include "base/record.h"
#include "cli/terminal.h"
#include "query/query.h"

json_object *ask_params(const args *a, const question *asked)
{
    json_object *params = json_object_new_object();
    for (size_t i = 0; i < args_operand_count(a); i++)
        record_set_text(params, asked->operands[i], span_of(args_operands(a)[i]));
    for (const option *o = asked->options; o && o->name; o++) {
        if (!args_given(a, o->name))
            continue;
        char *name = memory_printf("%s", o->name);
        for (char *dash = name; (dash = strchr(dash, '-'));)
            *dash = '_';
        if (o->type == OPTION_INTEGER)
            record_set_integer(params, name, args_integer(a, o->name));
        else
            record_set_text(params, name, span_of(args_text(a, o->name)));
        free(name);
    }
    return params;
}

status ask_query(const args *a, const question *asked, json_object *params, json_object **answer, error *err)
{
    query *q = query_open(args_text(a, "dir"));
    status st = query_run(q, asked->query, params, answer, err);
    query_close(q);
    if (st != OK) {
        json_object_put(*answer);
        *answer = NULL;
    }
    return st;
}

void ask_print(const args *a, const question *asked, json_object *answer)
{
    if (!args_flag(a, "json"))
        asked->show(answer);
    else if (!asked->lines)
        print_json(answer);
    else
        for (size_t i = 0; i < record_count(answer, asked->lines); i++)
            print_json(record_item(answer, asked->lines, i));
}

status ask(const args *a, const question *asked, error *err)
{
    json_object *params = ask_params(a, asked), *answer;
    status st = ask_query(a, asked, params, &answer, err);
    if (st == OK)
        ask_print(a, asked, answer);
    json_object_put(answer);
    json_object_put(params);
    return st;
}

static void write_to_stdout(void *context, const void *data, size_t size)
{
    (void)context;
    fwrite(data, 1, size, stdout);
}

sink sink_to_stdout(void)
{
    return (sink){write_to_stdout, NULL};
}
