/* Every sentence is counted against all stories, and those at the edges of a text also against the stories of
 * their own source, so that a quiet outlet's footer is not lost in a busy stream. */
#include "input/text/furniture.h"

#include "base/hash.h"
#include "base/memory.h"
#include "input/text/decayed_counts.h"
#include "input/text/template_signature.h"

/* Three recent occurrences, or a steady presence in about 1% of stories. */
#define SIGHTINGS_MIN 2.8f

enum { STOCK_SENTENCES_MIN = 3 };
enum { HEAD_SENTENCES = 2, TAIL_SENTENCES = 4, DATELINE_TOKENS_MAX = 8, ENDING_TOKENS = 8, OUTLETS = 4096 };

/* The last words of an outlet's latest title or text, last first. */
typedef struct {
    uint32_t words[ENDING_TOKENS];
    uint32_t shared; /* How many of them the one before also ended with. */
} ending;

/* Sources whose hashes collide share one. */
typedef struct {
    uint32_t stories;
    ending title, text;
} outlet;

typedef struct {
    uint64_t key;
    bool local;
} occurrence;

struct furniture {
    decayed_counts *everywhere, *local;
    uint32_t stories;
    outlet outlets[OUTLETS];
    ending text; /* Of the latest story from anywhere. */

    /* The document that was marked last. */
    uint64_t source_hash;
    outlet after;
    ending text_after;
    occurrence *occurrences;
    uint64_t *signatures;
    size_t occurrence_count, occurrence_capacity, signature_capacity;
};

_Static_assert(sizeof(furniture) + 2 * (size_t)DECAYED_COUNTS_BYTES < FURNITURE_BYTES,
               "the stated size is too small");

furniture *furniture_new(void)
{
    furniture *f = NEW(furniture, 1);
    f->everywhere = decayed_counts_new();
    f->local = decayed_counts_new();
    return f;
}

void furniture_free(furniture *f)
{
    decayed_counts_free(f->everywhere);
    decayed_counts_free(f->local);
    free(f->occurrences);
    free(f->signatures);
    free(f);
}

/* Cutting sentences */

static span typed_before(span typed, const token *t)
{
    uint32_t start = t[-1].typed_at + t[-1].typed_size;
    return (span){typed.data + start, t->typed_at - start};
}

static bool has_dash(span gap)
{
    static const char *const dashes[] = {" -", "- ", "--", "–", "—", "|"};
    for (size_t i = 0; i < COUNT_OF(dashes); i++)
        if (memmem(gap.data, gap.size, dashes[i], strlen(dashes[i])))
            return true;
    return false;
}

/* Cuts sentence `index` in two after `kept` tokens. The marks at the cut go with the first part, as far as
 * the last space among them. */
static void cut_sentence(tokenized_text *r, span typed, uint32_t index, uint32_t kept)
{
    RESERVE(r->sentences, r->sentence_capacity, r->sentence_count + 1);
    sentence *first = &r->sentences[index], *second = first + 1;
    memmove(second, first, (r->sentence_count++ - index) * sizeof *first);
    token *opening = &r->tokens[first->first_token + kept];
    span gap = typed_before(typed, opening);
    const char *space = memrchr(gap.data, ' ', gap.size);
    uint32_t end = space ? (uint32_t)(space - typed.data) : opening->typed_at, start = end + (space != NULL);

    opening->flags &= (uint8_t)~TOKEN_JOINED;
    *second = (sentence){first->first_token + kept, first->token_count - kept, start,
                         first->typed_at + first->typed_size - start, first->flags & SENTENCE_TITLE};
    first->token_count = kept;
    first->typed_size = end - first->typed_at;
}

/* Names and then a dash, as in "NEW YORK (Agency) - Shares fell". */
static void cut_dateline(tokenized_text *r, span text, uint32_t index)
{
    const token *tokens = r->tokens + r->sentences[index].first_token;
    uint32_t count = MIN(r->sentences[index].token_count, DATELINE_TOKENS_MAX + 1);
    for (uint32_t i = 1; i < count && (tokens[i - 1].flags & (TOKEN_CAPITAL | TOKEN_NUMBER)); i++) {
        if ((tokens[i].flags & TOKEN_CAPITAL) && has_dash(typed_before(text, &tokens[i]))) {
            cut_sentence(r, text, index, i);
            return;
        }
    }
}

/* Moves `latest` on to this sentence, and returns how many last words it shares with the two before. */
static uint32_t follow_ending(ending *latest, const tokenized_text *r, uint32_t index)
{
    const sentence *s = &r->sentences[index];
    ending now = {0};
    for (uint32_t i = 0; i < MIN(s->token_count, ENDING_TOKENS); i++) {
        now.words[i] = (uint32_t)r->tokens[s->first_token + s->token_count - 1 - i].hash | 1;
        now.shared += now.shared == i && now.words[i] == latest->words[i];
    }
    uint32_t shared = MIN(now.shared, latest->shared);
    *latest = now;
    return shared;
}

/* A capital that is no name's: it follows a mark such as an ellipsis, or the next word has none. */
static bool opens_phrase(const token *t, span gap)
{
    bool after_mark = !(t->flags & TOKEN_JOINED) && !memchr(gap.data, ',', gap.size);
    return (t->flags & TOKEN_CAPITAL) && (after_mark || !(t[1].flags & TOKEN_CAPITAL));
}

/* What an outlet appends to everything without a stop: "… Continue reading", or " - Its Name" in a title. */
static void cut_stock_ending(tokenized_text *r, span typed, uint32_t index, uint32_t shared)
{
    const sentence *s = &r->sentences[index];
    if (shared == s->token_count)
        return;
    for (uint32_t kept = s->token_count - shared; kept < s->token_count; kept++) {
        const token *t = &r->tokens[s->first_token + kept];
        span gap = typed_before(typed, t);
        bool may_open = !(s->flags & SENTENCE_TITLE) && kept + 1 < s->token_count && opens_phrase(t, gap);
        if (may_open || has_dash(gap)) {
            cut_sentence(r, typed, index, kept);
            r->sentences[index + 1].flags |= SENTENCE_FURNITURE;
            return;
        }
    }
}

static uint32_t count_title_sentences(const tokenized_text *r)
{
    uint32_t count = 0;
    while (count < r->sentence_count && (r->sentences[count].flags & SENTENCE_TITLE))
        count++;
    return count;
}

static void cut_edges(furniture *f, const document *doc, tokenized_text *r)
{
    uint32_t first = count_title_sentences(r);
    if (first < r->sentence_count) {
        cut_dateline(r, doc->text, first);
        uint32_t last = r->sentence_count - 1;
        uint32_t here = follow_ending(&f->after.text, r, last),
                 anywhere = follow_ending(&f->text_after, r, last);
        cut_stock_ending(r, doc->text, last, MAX(here, anywhere));
    }
    if (first > 0)
        cut_stock_ending(r, doc->title, first - 1, follow_ending(&f->after.title, r, first - 1));
}

/* Counting */

/* Whether the key was common before this document. Notes it for furniture_learn. */
static bool recurs(furniture *f, uint64_t key, bool local)
{
    key = local ? hash_pair(f->source_hash, key) : key;
    RESERVE(f->occurrences, f->occurrence_capacity, f->occurrence_count + 1);
    f->occurrences[f->occurrence_count++] = (occurrence){key, local};
    return decayed_counts_get(local ? f->local : f->everywhere, key, local ? f->after.stories : f->stories) >=
           SIGHTINGS_MIN;
}

static bool recurs_at_edge(furniture *f, uint64_t key)
{
    bool everywhere = recurs(f, key, false);
    return recurs(f, key, true) || everywhere;
}

static bool is_in_tail(const tokenized_text *r, uint32_t first, uint32_t i)
{
    return i > first && i + TAIL_SENTENCES >= r->sentence_count;
}

/* A pass of its own, so that the counts are in the cache by the time they are wanted. */
static void find_signatures(furniture *f, const tokenized_text *r, uint32_t first)
{
    RESERVE(f->signatures, f->signature_capacity, (size_t)r->sentence_count);
    for (uint32_t i = first; i < r->sentence_count; i++) {
        f->signatures[i] =
            signature_of(r, &r->sentences[i], first && is_in_tail(r, first, i) ? &r->sentences[0] : NULL);
        decayed_counts_prefetch(f->everywhere, f->signatures[i]);
    }
}

/* Marks the text's sentences, which start at `first`, and returns a hash of the marked ones' signatures. */
static uint64_t mark_text(furniture *f, tokenized_text *r, uint32_t first)
{
    find_signatures(f, r, first);
    uint64_t layout = 0;
    for (uint32_t i = first; i < r->sentence_count; i++) {
        sentence *s = &r->sentences[i];
        uint64_t signature = f->signatures[i];
        bool edge = i < first + HEAD_SENTENCES || is_in_tail(r, first, i);
        bool found = edge ? recurs_at_edge(f, signature) : recurs(f, signature, false);
        bool outermost = r->sentence_count - first > 1 && (i == first || i + 1 == r->sentence_count);
        uint64_t byline = outermost ? signature_of_byline(r, s) : 0;
        if (byline && recurs_at_edge(f, byline)) {
            found = true;
            signature = byline;
        }
        s->flags |= found ? SENTENCE_FURNITURE : 0;
        layout = found ? hash_pair(layout, signature) : layout;
    }
    return layout;
}

static uint32_t count_marked(const tokenized_text *r, uint32_t first)
{
    uint32_t count = 0;
    for (uint32_t i = first; i < r->sentence_count; i++)
        count += (r->sentences[i].flags & SENTENCE_FURNITURE) != 0;
    return count;
}

/* Whether a sentence is in half of the recent stories, of its source or of all. */
static bool pervades(const furniture *f, uint64_t signature)
{
    float here = decayed_counts_get(f->local, hash_pair(f->source_hash, signature), f->after.stories);
    float anywhere = decayed_counts_get(f->everywhere, signature, f->stories);
    return 2 * here > (float)MIN(f->after.stories, COUNTS_HALF_LIFE_STORIES) ||
           2 * anywhere > (float)MIN(f->stories, COUNTS_HALF_LIFE_STORIES);
}

/* Stock sentences in a new arrangement are what the story says, not what stands around it. */
static void spare_text(const furniture *f, tokenized_text *r, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        if (!pervades(f, f->signatures[i]))
            r->sentences[i].flags &= (uint8_t)~SENTENCE_FURNITURE;
}

/* Headlines in title case have no signature to speak of. Over a template, two words at either end will do. */
static bool title_fits_layout(furniture *f, const tokenized_text *r, const sentence *s, uint64_t layout)
{
    if (s->token_count < 2)
        return false;
    const token *head = &r->tokens[s->first_token], *tail = head + s->token_count - 2;
    bool by_head = recurs(f, hash_pair(hash_pair(layout, head[0].hash), head[1].hash), true);
    return recurs(f, hash_pair(hash_pair(tail[0].hash, tail[1].hash), layout), true) || by_head;
}

void furniture_mark(furniture *f, const document *doc, tokenized_text *r)
{
    f->source_hash = hash_bytes(doc->source);
    f->after = f->outlets[f->source_hash % OUTLETS];
    f->after.stories++;
    f->text_after = f->text;
    f->occurrence_count = 0;
    cut_edges(f, doc, r);

    uint32_t first = count_title_sentences(r);
    bool has_stock_ending = count_marked(r, first) > 0;
    uint64_t layout = mark_text(f, r, first);
    uint32_t count = r->sentence_count - first, marked = count_marked(r, first);
    bool template = marked > 0 && marked == count;
    bool mostly_stock = template || (marked >= STOCK_SENTENCES_MIN && 2 * marked > count);
    if (mostly_stock && !recurs_at_edge(f, layout))
        spare_text(f, r, first, r->sentence_count - has_stock_ending);

    for (uint32_t i = 0; i < first; i++) {
        sentence *s = &r->sentences[i];
        bool found = recurs(f, signature_of(r, s, NULL), true);
        if ((template && title_fits_layout(f, r, s, layout)) || found)
            s->flags |= SENTENCE_FURNITURE;
    }
}

void furniture_learn(furniture *f)
{
    f->stories++;
    f->outlets[f->source_hash % OUTLETS] = f->after;
    f->text = f->text_after;
    decayed_counts_next_story(f->everywhere);
    decayed_counts_next_story(f->local);
    for (size_t i = 0; i < f->occurrence_count; i++) {
        const occurrence *s = &f->occurrences[i];
        decayed_counts_add(s->local ? f->local : f->everywhere, s->key,
                           s->local ? f->after.stories : f->stories);
    }
}

/* Saving */

static void put_ending(sink *s, const ending *e)
{
    PUT_ARRAY(s, e->words, ENDING_TOKENS);
    put_u32(s, e->shared);
}

static void get_ending(source *s, ending *e)
{
    GET_ARRAY(s, e->words, ENDING_TOKENS);
    e->shared = get_u32(s);
}

void furniture_save(const furniture *f, sink *s)
{
    put_u32(s, f->stories);
    put_ending(s, &f->text);
    decayed_counts_save(f->everywhere, s);
    decayed_counts_save(f->local, s);
    for (uint32_t i = 0; i < OUTLETS; i++) {
        if (f->outlets[i].stories == 0)
            continue;
        put_u32(s, f->outlets[i].stories);
        put_u32(s, i);
        put_ending(s, &f->outlets[i].title);
        put_ending(s, &f->outlets[i].text);
    }
    put_u32(s, 0);
}

void furniture_load(furniture *f, source *s)
{
    f->stories = get_u32(s);
    get_ending(s, &f->text);
    decayed_counts_load(f->everywhere, s);
    decayed_counts_load(f->local, s);
    for (uint32_t stories; (stories = get_u32(s)) != 0;) {
        uint32_t i = get_u32(s);
        if (!source_require(s, i < OUTLETS))
            return;
        f->outlets[i].stories = stories;
        get_ending(s, &f->outlets[i].title);
        get_ending(s, &f->outlets[i].text);
    }
}
