/* Shingles and min-wise sampling follow Broder, "On the resemblance and containment of documents" (1997).
 *
 * A shingle is a word with the three before it. We measure containment, not resemblance, so that a shortened
 * copy is still a copy, and keep the sample in a Bloom filter, whose chance hits are then subtracted.
 * Shared text alone decides nothing, because two teasers may share a footer longer than themselves: the lead
 * (the first real sentence) or the title must agree too. */
#include "input/text/fingerprint.h"

#include "base/hash.h"
#include "base/memory.h"

enum { SHINGLE_WORDS = 4, SAMPLE_SIZE = 160, TRIES_MIN = 12, TEXT_KEYS = 5, TEXT_PROBES = 8 };
enum {
    LEAD_TOKENS_MIN = 6,
    LEAD_TOKENS_MAX = 40,
    TEXT_TOKENS_MIN = 8,
    SHORT_TOKENS = 80,
    TITLE_WORDS_MAX = 24
};
enum { OWN_TOKENS_MAX = 80 }; /* What an outlet may add to a story, whatever its length. */
#define NEWS_CYCLE_S (3 * DAY_S)
#define SAME_DAY_S (DAY_S * 3 / 4)

#define BITS_OF(filter) (COUNT_OF(filter) * 64)
#define FILTER_ADD(filter, hash) ((filter)[(hash) % BITS_OF(filter) / 64] |= UINT64_C(1) << (hash) % 64)
#define FILTER_HAS(filter, hash) ((filter)[(hash) % BITS_OF(filter) / 64] >> (hash) % 64 & 1)

void suspect_free(suspect *s)
{
    free(s->shingles);
}

/* Making */

static bool is_content(const sentence *s)
{
    return !(s->flags & (SENTENCE_TITLE | SENTENCE_FURNITURE));
}

/* The first sentence of the text that is no dateline or heading, or failing that its first. */
static uint32_t find_lead(const tokenized_text *r)
{
    uint32_t first = r->sentence_count;
    for (uint32_t i = 0; i < r->sentence_count; i++) {
        if (!is_content(&r->sentences[i]))
            continue;
        if (r->sentences[i].token_count >= LEAD_TOKENS_MIN)
            return i;
        first = MIN(first, i);
    }
    return first;
}

static void take_shingles(suspect *s, const tokenized_text *r, uint32_t first_sentence, uint8_t left_out)
{
    RESERVE(s->shingles, s->shingle_capacity, (size_t)r->token_count);
    uint32_t *next = s->shingles;
    uint64_t window = 0;
    for (uint32_t i = first_sentence; i < r->sentence_count; i++) {
        const sentence *line = &r->sentences[i];
        if (line->flags & left_out)
            continue;
        for (const token *t = &r->tokens[line->first_token], *end = t + line->token_count; t < end; t++) {
            window = (window << 64 / SHINGLE_WORDS) + t->hash;
            *next++ = (uint32_t)(window * 0x9e3779b97f4a7c15u >> 32);
        }
    }
    s->shingle_count = (size_t)(next - s->shingles);
    s->lead = s->shingle_count ? &r->tokens[r->sentences[first_sentence].first_token] : NULL;
    s->lead_count = s->lead ? MIN(r->sentences[first_sentence].token_count, LEAD_TOKENS_MAX) : 0;
}

/* The smallest distinct shingles in rising order, and then zeros. The first few are not yet whole. */
static void take_smallest(const uint32_t *shingles, size_t count, uint32_t *out, size_t wanted)
{
    memset(out, 0xff, wanted * sizeof *out);
    for (size_t i = SHINGLE_WORDS - 1; i < count; i++) {
        if (shingles[i] >= out[wanted - 1])
            continue;
        size_t place = 0;
        while (out[place] < shingles[i])
            place++;
        if (out[place] != shingles[i])
            memmove(out + place + 1, out + place, (wanted - place - 1) * sizeof *out);
        out[place] = shingles[i];
    }
    for (size_t i = 0; i < wanted; i++)
        out[i] = out[i] == UINT32_MAX ? 0 : out[i];
}

static void take_title(suspect *s, const tokenized_text *r)
{
    fingerprint *p = &s->print;
    for (uint32_t i = 0; i < r->sentence_count && (r->sentences[i].flags & SENTENCE_TITLE); i++)
        p->title_words = MIN(p->title_words + r->sentences[i].token_count, TITLE_WORDS_MAX);
    s->title = r->tokens;
    for (uint32_t i = 0; i < p->title_words; i++) {
        FILTER_ADD(p->title, s->title[i].hash);
        FILTER_ADD(p->title, s->title[i].hash >> 32);
        p->title_hash = (uint32_t)hash_pair(p->title_hash, s->title[i].hash);
    }
}

void suspect_fill(suspect *s, const document *doc, const tokenized_text *r)
{
    fingerprint *p = &s->print;
    *p = (fingerprint){.time_s = doc->time_s,
                       .source_hash = doc->source.size ? (uint32_t)hash_bytes(doc->source) : 0};
    take_title(s, r);
    take_shingles(s, r, find_lead(r), SENTENCE_FURNITURE);
    s->thin = s->shingle_count < TEXT_TOKENS_MIN;
    if (s->thin)
        take_shingles(s, r, 0, 0);

    p->sample_below = UINT32_MAX;
    if (s->shingle_count > SAMPLE_SIZE)
        p->sample_below = (uint32_t)((uint64_t)UINT32_MAX * SAMPLE_SIZE / s->shingle_count);
    for (size_t i = 0; i < s->shingle_count; i++)
        if (s->shingles[i] < p->sample_below)
            FILTER_ADD(p->text, s->shingles[i]);
    for (size_t i = 0; i < s->lead_count; i++)
        FILTER_ADD(p->lead, s->shingles[i] >> 12);

    take_smallest(s->shingles, s->shingle_count, s->probes, TEXT_PROBES);
    take_smallest(s->shingles, s->lead_count, s->probes + TEXT_PROBES, PROBES - TEXT_PROBES);
    memcpy(p->keys, s->probes, TEXT_KEYS * sizeof *p->keys);
    memcpy(p->keys + TEXT_KEYS, s->probes + TEXT_PROBES, (FINGERPRINT_KEYS - TEXT_KEYS) * sizeof *p->keys);
}

/* Comparing */

/* The share of true hits among those in a filter. It is exactly 1 when nothing missed. */
static float true_share(size_t hits, size_t tries, const uint64_t *filter, size_t bits)
{
    int set = 0;
    for (size_t i = 0; i < bits / 64; i++)
        set += __builtin_popcountll(filter[i]);
    return tries ? 1 - (float)(tries - hits) / (float)tries / (1 - (float)set / (float)(bits + 1)) : 0;
}

static uint32_t lead_hits(const suspect *s, const fingerprint *p, uint32_t from, uint32_t to)
{
    uint32_t hits = 0;
    for (uint32_t i = from; i < to; i++)
        hits += FILTER_HAS(p->lead, s->shingles[i] >> 12);
    return hits;
}

static float share_of_lead(const suspect *s, const fingerprint *p)
{
    return true_share(lead_hits(s, p, 0, s->lead_count), s->lead_count, p->lead, BITS_OF(p->lead));
}

/* A teaser holds too few of the shingles that were sampled from a long story, and is judged by its lead. */
static float share_of_text(const suspect *s, const fingerprint *p)
{
    size_t hits = 0, tries = 0;
    for (size_t i = 0; i < s->shingle_count; i++) {
        if (s->shingles[i] < p->sample_below) {
            tries++;
            hits += FILTER_HAS(p->text, s->shingles[i]);
        }
    }
    if (tries < MIN(TRIES_MIN, s->shingle_count))
        return s->shingle_count < SHORT_TOKENS ? share_of_lead(s, p) : 0;
    return true_share(hits, tries, p->text, BITS_OF(p->text));
}

static bool title_has(const fingerprint *p, const token *word)
{
    return FILTER_HAS(p->title, word->hash) && FILTER_HAS(p->title, word->hash >> 32);
}

/* Half the words of the shorter title, and at least three unless the titles are the same. */
static bool titles_agree(const suspect *s, const fingerprint *p)
{
    uint32_t shared = 0;
    for (uint32_t i = 0; i < s->print.title_words; i++)
        shared += title_has(p, &s->title[i]);
    if (shared > 0 && s->print.title_hash == p->title_hash)
        return true;
    return shared >= 3 && 2 * shared >= MIN(s->print.title_words, p->title_words);
}

/* A word that is new in both the title and the lead: the same form, filled in for something else. */
static bool has_new_subject(const suspect *s, const fingerprint *p)
{
    for (uint32_t place = 0; place < s->print.title_words; place++) {
        const token *word = &s->title[place];
        for (uint32_t i = 0; i < s->lead_count && !title_has(p, word); i++) {
            uint32_t end = MIN(i + SHINGLE_WORDS, s->lead_count);
            if (s->lead[i].hash == word->hash && 2 * lead_hits(s, p, i, end) <= end - i)
                return true;
        }
    }
    return false;
}

static bool are_within(int64_t a_s, int64_t b_s, int64_t gap_s)
{
    return a_s == TIME_NONE || b_s == TIME_NONE || llabs(a_s - b_s) <= gap_s;
}

static bool has_same_source(const suspect *s, const fingerprint *p)
{
    return s->print.source_hash && s->print.source_hash == p->source_hash;
}

/* How much of the suspect's text the original must hold, given the other evidence. Above 1, none will do. */
static float share_needed(const suspect *s, const fingerprint *p)
{
    const float never = 2;
    bool same_source = has_same_source(s, p), same_title = s->print.title_hash == p->title_hash;
    bool recent = are_within(s->print.time_s, p->time_s, NEWS_CYCLE_S), titled = titles_agree(s, p);
    float lead = share_of_lead(s, p), count = (float)s->shingle_count;
    if (s->thin)
        return recent && s->shingle_count >= LEAD_TOKENS_MIN ? 1 : never;

    /* Another outlet brings its own footer. One outlet's next edition of a column is another story. */
    bool later_day = same_source && !are_within(s->print.time_s, p->time_s, SAME_DAY_S);
    bool next_edition = later_day || (same_source && same_title);
    bool is_short = s->shingle_count < SHORT_TOKENS;
    if (is_short && (has_new_subject(s, p) || (same_source && !same_title && !recent)))
        return never;
    if (titled && lead >= 0.9f && recent && !next_edition)
        return CLAMP(1 - OWN_TOKENS_MAX / count, 0.2f, 0.7f);
    if (!is_short)
        return !titled && lead < 0.5f ? 0.95f : recent ? 0.7f : 0.85f;
    if (titled && recent && lead >= 0.4f)
        return later_day ? 0.75f : 0.55f;
    if (titled && recent)
        return count >= 3 * (float)s->lead_count ? 0.7f : never;
    if (lead < 1 || !(titled || recent))
        return never;
    return titled || same_source ? 0.9f : 0.75f;
}

bool suspect_copies(const suspect *s, const fingerprint *original)
{
    float needed = share_needed(s, original);
    return needed <= 1 && share_of_text(s, original) >= needed;
}

bool suspect_may_be_blurb(const suspect *s, const fingerprint *original)
{
    return s->shingle_count < SHORT_TOKENS && has_same_source(s, original) &&
           s->print.title_hash != original->title_hash &&
           (!titles_agree(s, original) || !are_within(s->print.time_s, original->time_s, SAME_DAY_S));
}

/* Saving */

void fingerprint_put(sink *s, const fingerprint *print)
{
    uint32_t fields[] = {print->source_hash, print->title_hash, print->sample_below, print->title_words};
    put_u64(s, print->story);
    put_i64(s, print->time_s);
    PUT_ARRAY(s, fields, COUNT_OF(fields));
    PUT_ARRAY(s, print->keys, COUNT_OF(print->keys));
    PUT_ARRAY(s, print->title, COUNT_OF(print->title));
    PUT_ARRAY(s, print->lead, COUNT_OF(print->lead));
    PUT_ARRAY(s, print->text, COUNT_OF(print->text));
}

fingerprint fingerprint_get(source *s)
{
    fingerprint print = {.story = get_u64(s)};
    print.time_s = get_i64(s);
    print.source_hash = get_u32(s);
    print.title_hash = get_u32(s);
    print.sample_below = get_u32(s);
    print.title_words = get_u32(s);
    GET_ARRAY(s, print.keys, COUNT_OF(print.keys));
    GET_ARRAY(s, print.title, COUNT_OF(print.title));
    GET_ARRAY(s, print.lead, COUNT_OF(print.lead));
    GET_ARRAY(s, print.text, COUNT_OF(print.text));
    source_require(s, print.time_s == TIME_NONE || time_is_possible(print.time_s));
    return print;
}
