#include "serve/query/filter.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "input/text/caseless.h"
#include "serve/query/suggester.h"

void filter_read(params *p, filter *out)
{
    *out = (filter){.stories = ALL_STORIES};
    out->stories.within = params_since_until(p);
    out->stories.with_repeats = !params_flag(p, "originals");
    out->source_count =
        params_texts(p, "source", DOCUMENT_LABEL_BYTES_MAX, out->source_names, FILTER_NAMES_MAX);
    out->group_count = params_texts(p, "group", GROUP_NAME_BYTES_MAX, out->group_names, FILTER_NAMES_MAX);
}

void filter_free(filter *f)
{
    free(f->sources.numbers);
    f->sources = (source_set){0};
}

bool filter_names_group(const filter *f, const source_group *group)
{
    for (size_t i = 0; i < f->group_count; i++)
        if (caseless_hash(span_trim(span_of(f->group_names[i]))) == group->name_hash)
            return true;
    return false;
}

void filter_describe_time(time_range within, json_object *record)
{
    record_set_time(record, "since", within.first_s);
    record_set_time(record, "until", within.last_s == TIME_MAX ? TIME_NONE : within.last_s);
}

static status offer_source(void *near, uint32_t number, span name, error *err)
{
    (void)err;
    suggester_offer(near, name, -(float)number);
    return OK;
}

status filter_find_source(query *q, span name, json_object *result, uint32_t *number, error *err)
{
    name = span_trim(name);
    status st = q->corpus && name.size ? corpus_find_source(q->corpus, name, number, err) : ERR_NOT_FOUND;
    if (st != ERR_NOT_FOUND)
        return st;
    suggester near = suggester_for(name, SUGGEST_ALWAYS);
    if (q->corpus)
        corpus_sources(q->corpus, offer_source, &near, NULL); /* A failure only shortens the suggestions. */
    return suggester_fail(&near, result, err, "no story is from the source \"%.*s\"", SPAN_ARGS(name));
}

status filter_find_group(const group_list *groups, span name, json_object *result, const source_group **out,
                         error *err)
{
    *out = group_list_find(groups, span_trim(name));
    if (*out)
        return OK;
    suggester near = suggester_for(name, SUGGEST_ALWAYS);
    for (size_t i = 0; i < groups->count; i++)
        suggester_offer(&near, span_of(groups->items[i].name), 0);
    suggester_fail(&near, result, err, "there is no group \"%.*s\"%s", SPAN_ARGS(name),
                   groups->count ? "" : "; make one with `sensewire group NAME SOURCE...`");
    return ERR_NOT_FOUND;
}

/* Where the number is, or would go. */
static size_t place_of(const source_set *set, uint32_t number)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (set->numbers[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool source_set_has(const source_set *set, uint32_t number)
{
    size_t at = place_of(set, number);
    return at < set->count && set->numbers[at] == number;
}

static void source_set_add(source_set *set, uint32_t number)
{
    if (source_set_has(set, number))
        return;
    size_t at = place_of(set, number);
    RESERVE(set->numbers, set->capacity, set->count + 1);
    memmove(set->numbers + at + 1, set->numbers + at, (set->count++ - at) * sizeof *set->numbers);
    set->numbers[at] = number;
}

status source_set_add_group(source_set *set, corpus *c, const source_group *group, error *err)
{
    RESERVE(set->numbers, set->capacity, set->count + 1);
    for (size_t i = 0; c && i < group->count; i++) {
        uint32_t number;
        status st = corpus_find_source(c, span_of(group->sources[i]), &number, err);
        if (st == OK)
            source_set_add(set, number);
        else if (st != ERR_NOT_FOUND)
            return st;
    }
    return OK;
}

static status add_groups(query *q, filter *f, json_object *result, error *err)
{
    group_list groups;
    status st = groups_read(q->dir, &groups, err);
    for (size_t i = 0; st == OK && i < f->group_count; i++) {
        const source_group *group;
        st = filter_find_group(&groups, span_of(f->group_names[i]), result, &group, err);
        if (st == OK)
            st = source_set_add_group(&f->sources, q->corpus, group, err);
    }
    group_list_free(&groups);
    return st;
}

status filter_resolve(query *q, filter *f, json_object *result, error *err)
{
    for (size_t i = 0; i < f->source_count; i++) {
        uint32_t number = 0;
        TRY(filter_find_source(q, span_of(f->source_names[i]), result, &number, err));
        source_set_add(&f->sources, number);
    }
    if (f->group_count)
        TRY(add_groups(q, f, result, err));
    f->stories.sources = f->sources.numbers;
    f->stories.source_count = f->sources.count;
    return OK;
}
