#include "serve/query/first_uses.h"

#include "base/memory.h"
#include "base/record.h"
#include "serve/query/citation.h"

enum { USES_READ_MAX = 20000, SLICE_USES = 250, SLICE_USES_MAX = 4000 };

static void offer(first_uses *f, int index, const occurrence *use)
{
    occurrence *uses = f->senses[index].uses;
    size_t *count = &f->senses[index].count, at = 0;
    while (at < *count && uses[at].story.source != use->story.source)
        at++;
    at = MIN(at, FIRST_SOURCES - 1);
    if (at < *count && occurrence_compare_dates(&uses[at], use) <= 0)
        return;
    *count += at == *count;
    for (; at > 0 && occurrence_compare_dates(&uses[at - 1], use) > 0; at--)
        uses[at] = uses[at - 1];
    uses[at] = *use;
}

void first_uses_offer(first_uses *f, const evidence *e, time_range within)
{
    for (const tagged_use *x = e->items; x < e->items + e->count; x++)
        if (x->tag.index != SENSE_NONE && x->drawn.use.story.time_s != TIME_NONE)
            offer(f, x->tag.index, &x->drawn.use);
    if (!evidence_is_estimate(e))
        return;
    f->unread_s = f->has_gaps ? MIN(f->unread_s, within.first_s) : within.first_s;
    f->has_gaps = true;
}

/* The latest time at which some sense has, so far, its first use. */
static int64_t latest_first_s(const first_uses *f)
{
    int64_t latest_s = TIME_NONE;
    for (size_t k = 0; k < SENSES_MAX; k++)
        if (f->senses[k].count)
            latest_s = MAX(latest_s, f->senses[k].uses[0].story.time_s);
    return latest_s;
}

typedef struct {
    int64_t time_s;
    uint64_t number;
    size_t uses;
} dated_story;

/* The earliest stories, enough to hold USES_READ_MAX uses. */
typedef struct {
    dated_story *items;
    size_t count, capacity;
    int64_t dropped_s; /* Of the earliest that was let go. */
} earliest_stories;

static int by_time(const void *a, const void *b)
{
    return COMPARE(((const dated_story *)a)->time_s, ((const dated_story *)b)->time_s);
}

static void keep_earliest(earliest_stories *s)
{
    if (s->count)
        qsort(s->items, s->count, sizeof *s->items, by_time);
    if (s->count > USES_READ_MAX)
        s->dropped_s = MIN(s->dropped_s, s->items[USES_READ_MAX].time_s);
    s->count = MIN(s->count, USES_READ_MAX);
}

static status take_story(void *context, const story_info *story, const uint32_t *positions, size_t count,
                         error *err)
{
    (void)positions, (void)err;
    earliest_stories *s = context;
    RESERVE(s->items, s->capacity, s->count + 1);
    s->items[s->count++] = (dated_story){story->time_s, story->number, count};
    if (s->count / 2 >= USES_READ_MAX)
        keep_earliest(s);
    return OK;
}

/* Narrows the filter to the stories from *next on that hold some hundreds of uses, and parts no two of one
 * time. Gives how many uses. */
static size_t take_slice(const earliest_stories *s, size_t *next, story_filter *slice)
{
    size_t uses = 0;
    slice->within.first_s = s->items[*next].time_s;
    slice->after = UINT64_MAX;
    slice->through = 0;
    for (; *next < s->count && (uses < SLICE_USES || s->items[*next].time_s == slice->within.last_s);
         ++*next) {
        const dated_story *story = &s->items[*next];
        slice->within.last_s = story->time_s;
        slice->after = MIN(slice->after, story->number - 1);
        slice->through = MAX(slice->through, story->number);
        uses += story->uses;
    }
    return uses;
}

status first_uses_verify(first_uses *f, query *q, const profile *p, const story_filter *filter, error *err)
{
    if (!f->has_gaps || latest_first_s(f) < MAX(f->unread_s, TIME_MIN))
        return OK;
    story_filter slice = *filter;
    slice.within = (time_range){MAX(MAX(f->unread_s, filter->within.first_s), TIME_MIN), latest_first_s(f)};
    earliest_stories stories = {.dropped_s = TIME_MAX};
    status st = corpus_find(q->corpus, p->word, &slice, take_story, &stories, err);
    keep_earliest(&stories);
    for (size_t next = 0, read = 0; st == OK && next < stories.count && f->unread_s <= latest_first_s(f);) {
        size_t uses = take_slice(&stories, &next, &slice);
        read += uses;
        if (uses > SLICE_USES_MAX || read > USES_READ_MAX || slice.within.last_s >= stories.dropped_s)
            break;
        evidence all = {0};
        st = session_proceed(q, err);
        if (st == OK)
            st = evidence_read(q->corpus, NULL, p->tagger, &slice, uses, &all, err);
        first_uses_offer(f, &all, slice.within);
        evidence_free(&all);
        f->unread_s = slice.within.last_s + 1;
    }
    free(stories.items);
    return st;
}

status first_uses_describe(const first_uses *f, query *q, const profile *p, int index, json_object *record,
                           error *err)
{
    json_object *list = record_add_list(record, "first");
    for (size_t i = 0; i < f->senses[index].count; i++) {
        const occurrence *use = &f->senses[index].uses[i];
        json_object *cited = record_append(list);
        TRY(citation_add(q->corpus, p->word, use, cited, err));
        record_set_flag(cited, "estimated", f->has_gaps && use->story.time_s >= f->unread_s);
    }
    return OK;
}
