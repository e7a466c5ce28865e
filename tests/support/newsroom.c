#include "support/newsroom.h"

#include "base/hash.h"
#include "base/memory.h"

#include <assert.h>

enum { DIMENSIONS = 128, STORY_WORDS = 12, WEEK_STORIES_MAX = 4096, STORIES_MAX = 1 << 16 };
static const int64_t FIRST_MONDAY_S = 1578268800;

struct newsroom {
    rng random;
    uint64_t week, told;
    bool is_closed;
    uint8_t topics[STORIES_MAX];

    lexicon lex;
    uint64_t hashes[NEWS_TERMS], atom_ids[NEWS_TOPICS];
    float counts[NEWS_TERMS], capitals[NEWS_TERMS], atoms[NEWS_TOPICS][DIMENSIONS];
    uint8_t kinds[NEWS_TERMS];
    half vectors[NEWS_TERMS][DIMENSIONS];
    uint16_t code_atoms[NEWS_TERMS][CODE_SIZE];
    float code_weights[NEWS_TERMS][CODE_SIZE];

    chunk text;
    chunk_story stories[WEEK_STORIES_MAX];
    chunk_sentence sentences[WEEK_STORIES_MAX];
    uint32_t words[WEEK_STORIES_MAX * STORY_WORDS], phrases[WEEK_STORIES_MAX * STORY_WORDS];
    uint8_t flags[WEEK_STORIES_MAX * STORY_WORDS];
};

uint64_t newsroom_hash(uint32_t term)
{
    return hash_mix(term + 1);
}

/* Noise, around the sum of two topics' atoms if it has topics. */
static void place_term(newsroom *n, uint32_t term, unsigned topic, unsigned other_topic)
{
    float v[DIMENSIONS];
    for (size_t d = 0; d < DIMENSIONS; d++)
        v[d] = rng_normal(&n->random) / 12 +
               (topic < NEWS_TOPICS ? n->atoms[topic][d] + n->atoms[other_topic][d] : 0) / 2;
    vector_to_half(n->vectors[term], v, DIMENSIONS);
}

newsroom *newsroom_new(uint64_t seed)
{
    newsroom *n = NEW(newsroom, 1);
    n->random = (rng){seed};
    for (unsigned topic = 0; topic < NEWS_TOPICS; topic++) {
        n->atoms[topic][topic] = 1;
        n->atom_ids[topic] = topic + 1;
    }
    for (uint32_t term = 0; term < NEWS_TERMS; term++) {
        n->hashes[term] = newsroom_hash(term);
        n->counts[term] = 100;
        n->code_atoms[term][0] = ATOM_NONE;
        place_term(n, term, term / NEWS_TOPIC_WORDS, term / NEWS_TOPIC_WORDS);
    }
    memset(n->phrases, 0xff, sizeof n->phrases);
    n->lex = (lexicon){.tokens = 1e6,
                       .dimensions = DIMENSIONS,
                       .term_count = NEWS_TERMS,
                       .hashes = n->hashes,
                       .counts = n->counts,
                       .capitals = n->capitals,
                       .kinds = n->kinds,
                       .vectors = n->vectors[0],
                       .atom_count = NEWS_TOPICS,
                       .atoms = n->atoms[0],
                       .atom_ids = n->atom_ids,
                       .code_atoms = n->code_atoms[0],
                       .code_weights = n->code_weights[0]};
    n->is_closed = true;
    return n;
}

void newsroom_free(newsroom *n)
{
    free(n);
}

static int64_t week_start_s(const newsroom *n)
{
    return FIRST_MONDAY_S + (int64_t)n->week * 7 * DAY_S;
}

static void tell_one(newsroom *n, news story)
{
    uint32_t place = n->text.story_count++, first = place * STORY_WORDS;
    assert(place < WEEK_STORIES_MAX && n->told + 1 < STORIES_MAX);
    n->topics[++n->told] = (uint8_t)story.topic;
    n->stories[place] =
        (chunk_story){n->told, week_start_s(n) + rng_below(&n->random, 7 * DAY_S), story.source, place, 1};
    n->sentences[place] = (chunk_sentence){.first_token = first, .token_count = STORY_WORDS};
    for (uint32_t i = 0; i < STORY_WORDS; i++) {
        uint32_t seat = i - STORY_WORDS / 2, guest = seat < 2 ? story.guests[seat] : 0;
        n->words[first + i] =
            guest ? guest : story.topic * NEWS_TOPIC_WORDS + rng_below(&n->random, NEWS_TOPIC_WORDS);
        n->flags[first + i] = TOKEN_JOINED | (guest && story.capitals ? TOKEN_CAPITAL : 0);
    }
    n->text.sentence_count++;
    n->text.token_count += STORY_WORDS;
}

void newsroom_tell(newsroom *n, news story, unsigned count)
{
    if (n->is_closed)
        n->text = (chunk){n->stories, n->sentences, n->words, n->phrases, n->flags, 0, 0, 0};
    n->is_closed = false;
    while (count-- > 0)
        tell_one(n, story);
}

round_view newsroom_close(newsroom *n)
{
    for (unsigned topic = 0; topic < NEWS_TOPICS; topic++)
        newsroom_tell(n, (news){.topic = topic}, 1);
    n->is_closed = true;
    n->week++;
    n->lex.time_s = week_start_s(n) - 1;
    return (round_view){.number = n->week, .text = &n->text, .lexicon = &n->lex};
}

void newsroom_code(newsroom *n, uint32_t term, unsigned topic, unsigned other_topic)
{
    n->code_atoms[term][0] = (uint16_t)topic;
    n->code_atoms[term][1] = (uint16_t)other_topic;
    n->code_atoms[term][2] = ATOM_NONE;
    n->code_weights[term][0] = n->code_weights[term][1] = 0.5f;
}

void newsroom_confuse(newsroom *n, unsigned topic, unsigned with)
{
    memcpy(n->vectors[(size_t)topic * NEWS_TOPIC_WORDS], n->vectors[(size_t)with * NEWS_TOPIC_WORDS],
           NEWS_TOPIC_WORDS * sizeof n->vectors[0]);
}

void newsroom_lean(newsroom *n, unsigned topic, unsigned toward)
{
    for (uint32_t word = 0; word < NEWS_TOPIC_WORDS; word++)
        place_term(n, topic * NEWS_TOPIC_WORDS + word, topic, toward);
}

unsigned newsroom_topic_of(const newsroom *n, uint32_t story)
{
    return n->topics[story];
}
