#include "engine/learner/passage.h"

#include "base/memory.h"

/* The part of `text` from `start`, of at most `room` bytes. */
static span take_within(span text, size_t start, size_t room)
{
    if (start >= text.size)
        return (span){0};
    span rest = {text.data + start, text.size - start};
    if (rest.size <= room)
        return rest;
    static const char *const breaks[] = {"\n", ". ", " "};
    for (size_t i = 0; i < COUNT_OF(breaks); i++) {
        size_t size = strlen(breaks[i]);
        for (size_t end = room; end > room / 2 && end >= size; end--)
            if (memcmp(rest.data + end - size, breaks[i], size) == 0)
                return (span){rest.data, end};
    }
    while (room > 0 && (rest.data[room] & 0xc0) == 0x80)
        room--;
    return (span){rest.data, room};
}

document passage_cut(const document *whole, passage *p)
{
    document part = *whole;
    part.title = take_within(whole->title, p->title_at, PASSAGE_BYTES_MAX);
    bool ends_title = p->title_at + part.title.size == whole->title.size;
    part.text = take_within(whole->text, p->text_at, ends_title ? PASSAGE_BYTES_MAX - part.title.size : 0);
    p->ends_story = ends_title && p->text_at + part.text.size == whole->text.size;
    return part;
}
