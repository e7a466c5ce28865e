/* A term at two dates, or in two groups of sources. */
#include "base/memory.h"
#include "base/record.h"
#include "keep/archive/use_sample.h"
#include "serve/query/citation.h"
#include "serve/query/contrast.h"
#include "serve/query/filter.h"
#include "serve/query/profile.h"

const char *const side_names[SIDES] = {"before", "after"};

typedef struct {
    filter common;
    time_range dates[SIDES];
    const char *group_names[SIDES];
    size_t group_count;
    source_set members[SIDES];
    side sides[SIDES];
} comparison;

static bool is_given(time_range time)
{
    return time.first_s != TIME_NONE || time.last_s != TIME_MAX;
}

static status check_request(const comparison *c, error *err)
{
    int dates = is_given(c->dates[0]) + is_given(c->dates[1]);
    if (dates + (int)c->group_count != SIDES || dates == 1)
        return fail(err, ERR_USAGE,
                    "compare needs two dates, \"before\" and \"after\", or else two \"groups\"");
    if (dates && is_given(c->common.stories.within))
        return fail(err, ERR_USAGE, "\"since\" and \"until\" go with two groups, not with two dates");
    if (dates && c->dates[0].last_s >= c->dates[1].first_s && c->dates[1].last_s >= c->dates[0].first_s)
        return fail(err, ERR_USAGE, "the two dates overlap; give one that ends before the other starts");
    if (!dates && (c->common.source_count || c->common.group_count))
        return fail(err, ERR_USAGE, "\"source\" and \"group\" go with two dates, not with two groups");
    return OK;
}

static void part_by_dates(comparison *c)
{
    bool reversed = c->dates[1].first_s < c->dates[0].first_s;
    for (size_t i = 0; i < SIDES; i++) {
        c->sides[i].stories.within = c->dates[i ^ reversed];
        record_set_text(c->sides[i].record, "group", (span){0});
    }
}

static status check_groups_apart(query *q, const comparison *c, error *err)
{
    size_t at = 0;
    while (at < c->members[0].count && !source_set_has(&c->members[1], c->members[0].numbers[at]))
        at++;
    if (at == c->members[0].count)
        return OK;
    buffer name = {0};
    status st = corpus_source_name(q->corpus, c->members[0].numbers[at], &name, err);
    if (st == OK)
        st = fail(err, ERR_USAGE,
                  "%s is in both \"%s\" and \"%s\"; groups that are compared may share no source", name.data,
                  c->group_names[0], c->group_names[1]);
    buffer_free(&name);
    return st;
}

static status part_by_groups(query *q, comparison *c, const group_list *groups, json_object *result,
                             error *err)
{
    for (size_t i = 0; i < SIDES; i++) {
        const source_group *group;
        TRY(filter_find_group(groups, span_of(c->group_names[i]), result, &group, err));
        TRY(source_set_add_group(&c->members[i], q->corpus, group, err));
        c->sides[i].stories.sources = c->members[i].numbers;
        c->sides[i].stories.source_count = c->members[i].count;
        record_set_text(c->sides[i].record, "group", span_of(group->name));
    }
    return check_groups_apart(q, c, err);
}

static status find_sides(query *q, comparison *c, json_object *result, error *err)
{
    TRY(filter_resolve(q, &c->common, result, err));
    for (size_t i = 0; i < SIDES; i++) {
        c->sides[i] = (side){c->common.stories, json_object_new_object()};
        json_object_object_add(result, side_names[i], c->sides[i].record);
    }
    if (!c->group_count) {
        part_by_dates(c);
        return OK;
    }
    group_list groups;
    status st = groups_read(q->dir, &groups, err);
    if (st == OK)
        st = part_by_groups(q, c, &groups, result, err);
    group_list_free(&groups);
    return st;
}

/* The side's time, its totals, and some of its uses at random. */
static status describe_side(query *q, span term, const side *s, size_t examples, error *err)
{
    use_sample sample;
    status st = use_sample_draw(q->corpus, term, &s->stories, examples, 0, &sample, err);
    filter_describe_time(s->stories.within, s->record);
    record_set_integer(s->record, "uses", (int64_t)sample.totals.uses);
    record_set_integer(s->record, "stories", (int64_t)sample.totals.stories);
    record_set_integer(s->record, "sources", sample.totals.sources);
    json_object *list = record_add_list(s->record, "examples");
    for (size_t i = 0; st == OK && i < sample.count; i++)
        st = citation_add(q->corpus, term, &sample.items[i].use, record_append(list), err);
    use_sample_free(&sample);
    return st;
}

static status compare(query *q, comparison *c, span typed, size_t examples, json_object *result, error *err)
{
    TRY(find_sides(q, c, result, err));
    TRY(contrast_senses(q, typed, c->sides, examples, result, err));
    span term = record_text(result, "word");
    if (examples && !record_count(result, "senses"))
        examples = MAX(examples, (size_t)STORIES_ENOUGH); /* A rare term has only its uses to show. */
    for (size_t i = 0; i < SIDES; i++)
        TRY(describe_side(q, term, &c->sides[i], examples, err));
    TRY(contrast_rates(q, term, c->sides, result, err));
    return contrast_collocates(q, term, c->sides, err);
}

status query_compare(query *q, params *p, json_object *result, error *err)
{
    span typed = params_required_text(p, "word", PARAM_WORD_BYTES_MAX);
    size_t examples = (size_t)params_integer(p, "examples", 2, 0, EXAMPLES_MAX);
    comparison c = {0};
    for (size_t i = 0; i < SIDES; i++)
        c.dates[i] = params_time(p, side_names[i]);
    c.group_count = params_texts(p, "groups", GROUP_NAME_BYTES_MAX, c.group_names, SIDES);
    filter_read(p, &c.common);
    TRY(session_begin(q, p, result, err));
    TRY(check_request(&c, err));
    TRY(session_begin_archive(q, p, result, err));

    status st = compare(q, &c, typed, examples, result, err);
    for (size_t i = 0; i < SIDES; i++)
        free(c.members[i].numbers);
    filter_free(&c.common);
    return st;
}
