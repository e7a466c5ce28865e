#include "keep/archive/inverter.h"

#include "base/hash.h"

enum {
    GAP = 0, /* In the log and the table. Words are numbered from 1. */
    CELLS_MIN = 1024,
    LOOK_AHEAD = 12,
    PREFIX_BYTES = sizeof(uint64_t),
    STRIDE = 32, /* Of the table that finds a story from a place in the log. */
};

typedef struct {
    uint32_t spelling_at, size;
    uint64_t hash;
} word_entry;

typedef struct {
    uint64_t hash;
    uint32_t word;
} cell;

typedef struct {
    uint64_t number;
    uint32_t start, position; /* Its first word's place in the log, and in the story. */
} story_start;

struct inverter {
    buffer spellings;
    word_entry *words;
    size_t word_count, word_capacity;
    cell *cells; /* Open addressing. */
    size_t cell_count;

    uint32_t *log;
    size_t log_size, log_capacity;
    story_start *stories;
    size_t story_count, story_capacity;
    time_range times;
};

inverter *inverter_new(void)
{
    return NEW(inverter, 1);
}

static void clear(inverter *v)
{
    buffer_free(&v->spellings);
    free(v->words);
    free(v->cells);
    free(v->log);
    free(v->stories);
    *v = (inverter){0};
}

void inverter_free(inverter *v)
{
    if (v)
        clear(v);
    free(v);
}

static span spelling_of_word(const inverter *v, uint32_t word)
{
    return (span){v->spellings.data + v->words[word].spelling_at, v->words[word].size};
}

static inline cell *find_cell(const inverter *v, uint64_t hash)
{
    size_t mask = v->cell_count - 1, at = hash & mask;
    while (v->cells[at].word != GAP && v->cells[at].hash != hash)
        at = (at + 1) & mask;
    return &v->cells[at];
}

static void grow_cells(inverter *v)
{
    free(v->cells);
    v->cell_count = MAX(2 * v->cell_count, CELLS_MIN);
    v->cells = NEW(cell, v->cell_count);
    for (uint32_t word = 1; word <= v->word_count; word++)
        *find_cell(v, v->words[word].hash) = (cell){v->words[word].hash, word};
}

static uint32_t intern(inverter *v, span spelling)
{
    uint64_t hash = hash_bytes(spelling);
    cell *found = find_cell(v, hash);
    if (found->word != GAP)
        return found->word;
    uint32_t word = (uint32_t)++v->word_count;
    RESERVE(v->words, v->word_capacity, v->word_count + 1);
    v->words[word] = (word_entry){(uint32_t)v->spellings.size, (uint32_t)spelling.size, hash};
    buffer_append(&v->spellings, spelling.data, spelling.size);
    *found = (cell){hash, word};
    if (2 * v->word_count > v->cell_count)
        grow_cells(v);
    return word;
}

void inverter_begin_story(inverter *v, uint64_t number, int64_t time_s, uint32_t position)
{
    v->times = v->story_count ? time_range_join(v->times, (time_range){time_s, time_s})
                              : (time_range){time_s, time_s};
    if (!v->cells)
        grow_cells(v);
    RESERVE(v->stories, v->story_capacity, v->story_count + 2);
    v->stories[v->story_count++] = (story_start){number, (uint32_t)v->log_size, position};
}

uint32_t inverter_add_sentence(inverter *v, const tokenized_text *words, const sentence *s)
{
    size_t start = v->log_size;
    RESERVE(v->log, v->log_capacity, start + (size_t)s->token_count * TOKEN_BYTES_MAX / 2 + 1);
    const token *first = words->tokens + s->first_token;
    for (const token *t = first; t < first + s->token_count; t++) {
        if (words->tokens + words->token_count - t > LOOK_AHEAD)
            __builtin_prefetch(&v->cells[t[LOOK_AHEAD].hash & (v->cell_count - 1)]);
        uint32_t known = find_cell(v, t->hash)->word; /* Never a token with a hyphen. */
        if (known != GAP) {
            v->log[v->log_size++] = known;
            continue;
        }
        for (span rest = token_spelling(words, t), word; (word = word_take(&rest)).size;)
            v->log[v->log_size++] = intern(v, word);
    }
    v->log[v->log_size++] = GAP;
    return (uint32_t)(v->log_size - start);
}

typedef struct {
    uint64_t prefix; /* The first bytes of the spelling, which decide most comparisons. */
    uint32_t word;
} sort_key;

size_t inverter_peak_bytes(const inverter *v)
{
    return (v->log_capacity + v->log_size) * sizeof *v->log + v->cell_count * sizeof(cell) +
           v->word_capacity * (sizeof(word_entry) + 2 * sizeof(sort_key)) + v->spellings.capacity +
           v->story_capacity * sizeof(story_start);
}

static int by_spelling(const void *left, const void *right, void *context)
{
    const sort_key *a = left, *b = right;
    return word_compare(spelling_of_word(context, a->word), spelling_of_word(context, b->word));
}

static uint8_t byte_of(uint64_t prefix, size_t place)
{
    return (uint8_t)(prefix >> (56 - 8 * place));
}

/* A radix sort by the first bytes, least significant first, leaves only short stretches to compare. */
static sort_key *sort_words(inverter *v)
{
    size_t count = v->word_count, starts[PREFIX_BYTES][UINT8_MAX + 2] = {0};
    sort_key *keys = UNSET(sort_key, count), *spare = UNSET(sort_key, count);
    for (uint32_t word = 1; word <= count; word++) {
        span spelling = spelling_of_word(v, word);
        uint64_t prefix = 0;
        for (size_t i = 0; i < MIN(spelling.size, sizeof prefix); i++)
            prefix |= (uint64_t)(uint8_t)spelling.data[i] << (56 - 8 * i);
        keys[word - 1] = (sort_key){prefix, word};
        for (size_t i = 0; i < PREFIX_BYTES; i++)
            starts[i][byte_of(prefix, i) + 1]++;
    }
    for (size_t i = PREFIX_BYTES; i-- > 0;) {
        for (size_t byte = 0; byte < UINT8_MAX; byte++)
            starts[i][byte + 1] += starts[i][byte];
        for (size_t k = 0; k < count; k++)
            spare[starts[i][byte_of(keys[k].prefix, i)]++] = keys[k];
        sort_key *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    free(spare);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && keys[end].prefix == keys[first].prefix)
            end++;
        if (end - first > 1)
            qsort_r(keys + first, end - first, sizeof *keys, by_spelling, v);
    }
    return keys;
}

/* The log, inverted. Word w stands at places[ends[w - 1]] up to places[ends[w]]. */
typedef struct {
    uint32_t *places, *ends;
    uint32_t *story_near; /* For each STRIDE of the log, the story in which it starts. */
    buffer scratch;
} inversion;

static inversion invert(inverter *v)
{
    inversion inv = {.places = memory_resize(NULL, v->log_size, sizeof(uint32_t)),
                     .ends = NEW(uint32_t, v->word_count + 2),
                     .story_near = NEW(uint32_t, v->log_size / STRIDE + 1)};
    for (size_t at = 0; at < v->log_size; at++)
        inv.ends[v->log[at] + 1]++;
    for (size_t word = 0; word < v->word_count; word++)
        inv.ends[word + 1] += inv.ends[word];
    for (uint32_t at = 0; at < v->log_size; at++)
        inv.places[inv.ends[v->log[at]]++] = at;

    v->stories[v->story_count].start = UINT32_MAX;
    for (uint32_t at = 0, story = 0; at < v->log_size; at += STRIDE) {
        while (v->stories[story + 1].start <= at)
            story++;
        inv.story_near[at / STRIDE] = story;
    }
    return inv;
}

static void write_word(const inverter *v, inversion *inv, uint32_t word, segment_writer *w)
{
    segment_writer_begin_word(w, spelling_of_word(v, word));
    const uint32_t *place = inv->places + inv->ends[word - 1], *end = inv->places + inv->ends[word];
    while (place < end) {
        const story_start *story = &v->stories[inv->story_near[*place / STRIDE]];
        while (story[1].start <= *place)
            story++;
        size_t count = 1;
        while (place + count < end && place[count] < story[1].start)
            count++;
        segment_writer_add(w, story->number,
                           positions_encode(place, count, story->position - story->start, &inv->scratch));
        place += count;
    }
}

status inverter_write(inverter *v, connection *c, uint64_t generation, error *err)
{
    if (v->word_count == 0) {
        clear(v);
        return OK;
    }
    segment shape = {.first_story = v->stories[0].number,
                     .last_story = v->stories[v->story_count - 1].number,
                     .tokens = v->log_size,
                     .times = v->times};
    segment_writer *w = segment_writer_new(c, generation, &shape);
    inversion inv = invert(v);
    sort_key *keys = sort_words(v);
    for (size_t i = 0; i < v->word_count; i++)
        write_word(v, &inv, keys[i].word, w);
    free(keys);
    free(inv.places);
    free(inv.ends);
    free(inv.story_near);
    buffer_free(&inv.scratch);
    clear(v);
    return segment_writer_finish(w, err);
}
