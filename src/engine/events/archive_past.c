#include "engine/events/archive_past.h"

#include "base/hash.h"
#include "meaning/drift/day.h"

typedef struct {
    day_fn *take;
    void *context;
    vocabulary met; /* The stories, as a set. */
    bool has_enough;
} walk;

static status take_story(void *context, const story_info *story, const uint32_t *positions, size_t count,
                         error *err)
{
    (void)positions, (void)count, (void)err;
    walk *w = context;
    if (story->time_s == TIME_NONE || vocabulary_find(&w->met, hash_mix(story->number)) != TERM_NONE)
        return OK;
    vocabulary_add(&w->met, (span){0}, hash_mix(story->number), 0);
    w->has_enough = !w->take(w->context, day_of(story->time_s));
    return w->has_enough ? ERR_STOPPED : OK;
}

status archive_past_walk(void *past, const span *spellings, size_t count, int32_t before_day, day_fn *take,
                         void *take_context, error *err)
{
    const archive_past *archive = past;
    story_filter earlier = {.within = {TIME_MIN, day_start(before_day) - 1}, .through = archive->through};
    walk w = {take, take_context, vocabulary_new(), false};
    status st = OK;
    for (size_t i = 0; i < count && st == OK; i++)
        st = corpus_find(archive->corpus, spellings[i], &earlier, take_story, &w, err);
    vocabulary_free(&w.met);
    return w.has_enough ? OK : st;
}
