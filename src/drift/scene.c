#include "drift/scene.h"

#include "base/memory.h"

static bool is_heading(const chunk *text, const chunk_sentence *line)
{
    uint32_t plain = 0;
    for (uint32_t at = line->first_token; at < line->first_token + line->token_count; at++)
        plain += !(text->flags[at] & (TOKEN_CAPITAL | TOKEN_NUMBER));
    return line->flags & SENTENCE_TITLE || plain * 8 < line->token_count;
}

scene scene_new(const chunk *text, const space *s)
{
    scene made = {text, memory_resize(NULL, text->token_count + 1, sizeof *made.telling),
                  memory_resize(NULL, text->token_count + 1, sizeof *made.before),
                  NEW(bool, text->sentence_count)};
    for (uint32_t n = 0; n < text->sentence_count; n++)
        made.headings[n] = is_heading(text, &text->sentences[n]);
    uint32_t count = 0;
    for (uint32_t at = 0; at < text->token_count; at++) {
        uint32_t word = made.telling[count] = text->words[at];
        made.before[at] = count;
        count += word != TERM_NONE && s->weights[word] >= s->telling_weight;
    }
    made.before[text->token_count] = count;
    made.telling[count] = TERM_NONE;
    return made;
}

void scene_free(scene *s)
{
    free(s->telling);
    free(s->before);
    free(s->headings);
}

void scene_prefetch(const scene *s, spot at)
{
    __builtin_prefetch(s->text->sentences + at.sentence);
    __builtin_prefetch(s->text->words + at.token);
    __builtin_prefetch(s->text->flags + at.token);
    __builtin_prefetch(s->before + at.token);
}

/* Takes telling words from either side in turn. The sentence after a headline may draw on the headline. */
static void choose_context(const scene *s, spot at, uint32_t width, uint32_t *context)
{
    const chunk_sentence *in = &s->text->sentences[at.sentence],
                         *opening = &s->text->sentences[s->text->stories[at.story].first_sentence];
    bool follows_title = in == opening + 1 && opening->flags & SENTENCE_TITLE;
    const uint32_t *own = s->text->words + at.token;
    uint32_t first = s->before[in->first_token], end = s->before[in->first_token + in->token_count],
             left = s->before[at.token], right = s->before[at.token + width];
    uint32_t words[CONTEXT_SIZE + 2], count = 0;
    while (count < CONTEXT_SIZE && (left > first || right < end)) {
        words[count] = s->telling[right];
        count += (right < end) & (words[count] != own[0]) & (words[count] != own[width - 1]);
        right += right < end;
        words[count] = s->telling[left - (left > first)];
        count += (left > first) & (words[count] != own[0]) & (words[count] != own[width - 1]);
        left -= left > first;
    }
    for (uint32_t i = s->before[opening->first_token]; follows_title && count < CONTEXT_SIZE && i < first;
         i++) {
        words[count] = s->telling[i];
        count += words[count] != own[0] && words[count] != own[width - 1];
    }
    for (uint32_t i = 0; i < CONTEXT_SIZE; i++)
        context[i] = i < count ? words[i] : TERM_NONE;
}

sighting scene_sighting(const scene *s, spot at, uint32_t width)
{
    const chunk *text = s->text;
    const chunk_story *story = &text->stories[at.story];
    const chunk_sentence *in = &text->sentences[at.sentence];
    uint32_t here = at.token, next = here + width;
    sighting u = {.neighbours = {TERM_NONE, TERM_NONE},
                  .story = (uint32_t)story->number,
                  .day = day_of(story->time_s),
                  .typed_at = in->typed_at,
                  .typed_size = (uint16_t)MIN(in->typed_size, UINT16_MAX),
                  .source = (uint16_t)story->source};
    if (in->flags & SENTENCE_TITLE)
        u.flags |= SIGHTING_TITLE;
    if (here > in->first_token && !s->headings[at.sentence])
        u.flags |= SIGHTING_CASED;
    if (text->flags[here] & TOKEN_CAPITAL)
        u.flags |= SIGHTING_CAPITAL;
    if (here > in->first_token && text->flags[here] & TOKEN_JOINED) {
        u.neighbours[SIDE_LEFT] = text->words[here - 1];
        u.flags |= text->flags[here - 1] & TOKEN_CAPITAL ? SIGHTING_CAPITAL_LEFT : 0;
    }
    if (next < in->first_token + in->token_count && text->flags[next] & TOKEN_JOINED) {
        u.neighbours[SIDE_RIGHT] = text->words[next];
        u.flags |= text->flags[next] & TOKEN_CAPITAL ? SIGHTING_CAPITAL_RIGHT : 0;
    }
    choose_context(s, at, width, u.context);
    return u;
}
