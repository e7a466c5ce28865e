#include "meaning/inventory/sense_change.h"

#include "base/memory.h"
#include "base/record.h"

sense_change *sense_changes_add(sense_changes *list, sense_change change)
{
    RESERVE(list->items, list->capacity, list->count + 1);
    list->items[list->count] = change;
    return &list->items[list->count++];
}

void sense_changes_move(sense_changes *list, sense_changes *from)
{
    for (size_t i = 0; i < from->count; i++)
        sense_changes_add(list, from->items[i]);
    from->count = 0;
}

void sense_changes_free(sense_changes *list)
{
    for (size_t i = 0; i < list->count; i++)
        json_object_put(list->items[i].event);
    free(list->items);
    *list = (sense_changes){0};
}

static void put_uses(sink *s, const occurrence *uses, uint32_t count)
{
    put_u32(s, count);
    for (const occurrence *use = uses; use < uses + count; use++) {
        put_u64(s, use->story.number);
        put_u64(s, use->story.id);
        put_i64(s, use->story.time_s);
        put_u32(s, use->story.source);
        put_u32(s, use->story.tokens);
        put_u32(s, use->story.is_repeat);
        put_u32(s, use->position);
    }
}

static uint32_t get_uses(source *s, occurrence *uses)
{
    uint32_t count = get_u32(s);
    if (!source_require(s, count <= CHANGE_EXAMPLES))
        return 0;
    for (occurrence *use = uses; use < uses + count; use++) {
        use->story.number = get_u64(s);
        use->story.id = get_u64(s);
        use->story.time_s = get_i64(s);
        use->story.source = get_u32(s);
        use->story.tokens = get_u32(s);
        use->story.is_repeat = get_u32(s) != 0;
        use->position = get_u32(s);
    }
    return count;
}

void sense_changes_put(sink *s, const sense_changes *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const sense_change *change = &list->items[i];
        put_u32(s, change->kind);
        put_span(s, record_json(change->event));
        put_uses(s, change->before, change->before_count);
        put_uses(s, change->after, change->after_count);
    }
}

void sense_changes_get(source *s, sense_changes *list)
{
    while (s->left_bytes && !s->failed) {
        uint32_t kind = get_u32(s);
        sense_change change = {(change_kind)kind, .event = record_parse(get_span(s))};
        change.before_count = get_uses(s, change.before);
        change.after_count = get_uses(s, change.after);
        source_require(s, kind <= SENSE_MERGED && change.event);
        sense_changes_add(list, change);
    }
}
