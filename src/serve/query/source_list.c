/* The query `sources`: who the stories are from. */
#include "base/memory.h"
#include "base/numbering.h"
#include "base/record.h"
#include "serve/query/filter.h"
#include "serve/query/pager.h"

enum { SOURCES_PAGE = 10000 };

typedef struct {
    uint32_t number;
    uint64_t stories, tokens;
    time_range dated; /* TIME_NONE at both ends until a story has a date. */
} outlet;

typedef struct {
    numbering numbers;
    outlet *items;
    size_t capacity;
    group_list groups;
    source_set *members; /* Of each group. */
} outlets;

static status take_story(void *user, const story_info *story, error *err)
{
    (void)err;
    outlets *all = user;
    uint32_t known = all->numbers.count, at = numbering_add(&all->numbers, story->source);
    RESERVE(all->items, all->capacity, (size_t)at + 1);
    outlet *from = &all->items[at];
    if (at == known)
        *from = (outlet){story->source, .dated = {TIME_NONE, TIME_NONE}};
    from->stories++;
    from->tokens += story->tokens;
    if (story->time_s != TIME_NONE &&
        (from->dated.first_s == TIME_NONE || story->time_s < from->dated.first_s))
        from->dated.first_s = story->time_s;
    from->dated.last_s = MAX(from->dated.last_s, story->time_s);
    return OK;
}

static int by_stories(const void *left, const void *right)
{
    const outlet *a = left, *b = right;
    return a->stories != b->stories ? COMPARE(b->stories, a->stories) : COMPARE(a->number, b->number);
}

static json_object *describe_outlet(const outlets *all, const outlet *from, span name)
{
    json_object *row = json_object_new_object();
    record_set_text(row, "name", name);
    record_set_integer(row, "stories", (int64_t)from->stories);
    record_set_integer(row, "tokens", (int64_t)from->tokens);
    record_set_time(row, "first", from->dated.first_s);
    record_set_time(row, "last", from->dated.last_s);
    json_object *groups = record_add_list(row, "groups");
    for (size_t i = 0; i < all->groups.count; i++)
        if (source_set_has(&all->members[i], from->number))
            json_object_array_add(groups, json_object_new_string(all->groups.items[i].name));
    return row;
}

static status gather(query *q, const story_filter *within, outlets *all, error *err)
{
    status st = groups_read(q->dir, &all->groups, err);
    all->members = NEW(source_set, all->groups.count);
    for (size_t i = 0; st == OK && i < all->groups.count; i++)
        st = source_set_add_group(&all->members[i], q->corpus, &all->groups.items[i], err);
    if (st == OK)
        st = corpus_scan(q->corpus, within, take_story, all, err);
    if (all->items)
        qsort(all->items, all->numbers.count, sizeof *all->items, by_stories);
    return st;
}

status query_sources(query *q, params *p, json_object *result, error *err)
{
    filter chosen;
    filter_read(p, &chosen);
    pager page = pager_read(q, p, SOURCES_PAGE, SOURCES_PAGE);
    TRY(session_begin_archive(q, p, result, err));

    outlets all = {0};
    buffer name = {0};
    status st = filter_resolve(q, &chosen, result, err);
    if (st == OK)
        st = gather(q, &chosen.stories, &all, err);
    pager_start(&page, result, "sources");
    for (uint64_t i = page.offset; st == OK && i < all.numbers.count && !pager_is_full(&page); i++)
        if ((st = corpus_source_name(q->corpus, all.items[i].number, &name, err)) == OK)
            st = pager_add(&page, describe_outlet(&all, &all.items[i], buffer_span(&name)), err);
    pager_finish(&page, result, all.numbers.count);

    for (size_t i = 0; i < all.groups.count; i++)
        free(all.members[i].numbers);
    free(all.members);
    free(all.items);
    group_list_free(&all.groups);
    numbering_free(&all.numbers);
    buffer_free(&name);
    filter_free(&chosen);
    return st;
}
