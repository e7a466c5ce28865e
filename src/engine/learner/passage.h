/* What the learner takes at a time: a story, or a part of a long one, so that no document needs memory in
 * proportion to its size. */
#pragma once

#include "keep/archive/archive.h"

enum { PASSAGE_BYTES_MAX = 256 << 10 }; /* Title and text together: about 40,000 words. */

typedef struct {
    story_info story;
    uint64_t copied;            /* As in queued_story. */
    uint32_t title_at, text_at; /* Where it starts in the story's title and text. */
    bool ends_story;
    bool is_set_aside; /* It has crashed the engine, so its id is 0 and its text is left out. */
} passage;

/* Cuts the passage that starts where `p` says, at the end of a paragraph, a sentence or a word if there is
 * one near. Sets p->ends_story. The result borrows from the document. */
document passage_cut(const document *whole, passage *p);

static inline bool passage_is_whole(const passage *p)
{
    return p->ends_story && p->title_at == 0 && p->text_at == 0;
}
