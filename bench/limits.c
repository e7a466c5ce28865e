/* What one core can do, and how much of that each stage of learning reaches. Times are CPU times.
 *
 *   limits TEXT FOLDER    FOLDER holds the model that was learned from TEXT
 *
 * Each stage runs alone, once over the text or the vocabulary. Its limit is the time that its unavoidable
 * work would take at the machine's measured rates. */
#include "base/budget.h"
#include "base/hash.h"
#include "input/formats/input.h"
#include "input/text/repeats.h"
#include "input/text/tokenizer.h"
#include "keep/store/snapshot.h"
#include "learn/atoms/dictionary.h"
#include "learn/embed/embedding.h"
#include "learn/sketch/round_buffer.h"
#include "program.h"

#include <cblas.h>

enum { TRIES = 5, ROUND_TOKENS = 2000000, CODED_TERMS_MAX = 30000, CACHE_LINE = 64 };

/* Each is per second. */
typedef struct {
    double sgemm_flops, byte_operations, streamed_bytes, gathered_bytes, scattered_adds;
} machine;

typedef struct {
    void *memory;
    size_t bytes;
    uint32_t *places; /* Term numbers, at random. */
    size_t place_count;
} bench;

/* Returns how much work it did. */
typedef double kernel(const bench *b);

static double multiply_floats(const bench *b)
{
    enum { ROWS = 2048 };
    float *in = b->memory, *out = in + (ROWS + ATOMS_MAX) * DIMENSIONS;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, ROWS, ATOMS_MAX, DIMENSIONS, 1, in, DIMENSIONS,
                in + ROWS * DIMENSIONS, DIMENSIONS, 0, out, ATOMS_MAX);
    return 2.0 * ROWS * ATOMS_MAX * DIMENSIONS;
}

/* The coder's own kernel, on few enough atoms to stay in the first-level cache. */
static double multiply_bytes(const bench *b)
{
    enum { ATOMS = 96, TIMES = 20000 };
    screen atoms = screen_new(ATOMS, DIMENSIONS);
    probe probes[SCREEN_PROBES] = {0};
    for (int time = 0; time < TIMES; time++)
        screen_best()->all(&atoms, probes, b->memory);
    screen_free(&atoms);
    return 2.0 * TIMES * SCREEN_PROBES * ATOMS * DIMENSIONS;
}

static double stream(const bench *b)
{
    uint64_t *words = b->memory, sum = 0;
    for (size_t i = 0; i < b->bytes / sizeof *words; i += CACHE_LINE / sizeof *words)
        sum += words[i];
    words[0] = sum;
    return (double)b->bytes;
}

/* Whole context vectors, from a table as large as the model's. */
static double gather(const bench *b)
{
    packed *table = b->memory;
    int16_t sum = 0;
    for (size_t i = 0; i < b->place_count; i++)
        for (size_t cell = 0; cell < COUNT_OF(table->cells); cell += CACHE_LINE / sizeof sum)
            sum = (int16_t)(sum ^ table[b->places[i]].cells[cell]);
    table->cells[0] = sum;
    return (double)(b->place_count * sizeof *table);
}

static double scatter(const bench *b)
{
    uint32_t *counts = b->memory;
    for (size_t i = 0; i < b->place_count; i++)
        counts[b->places[i]]++;
    return (double)b->place_count;
}

static double best_rate(kernel *run, const bench *b)
{
    double best = 0;
    for (int attempt = 0; attempt < TRIES; attempt++) {
        double start_s = cpu_clock_s(), work = run(b);
        double rate = work / (cpu_clock_s() - start_s);
        best = MAX(best, rate);
    }
    return best;
}

static machine measure_machine(uint32_t term_count)
{
    bench b = {.bytes = 512 * MIB, .place_count = 4000000};
    b.memory = memset(memory_for_random_reads(b.bytes, 1), 0, b.bytes);
    b.places = NEW(uint32_t, b.place_count);
    rng random = {1};
    for (size_t i = 0; i < b.place_count; i++)
        b.places[i] = rng_below(&random, term_count);
    machine m;
    m.sgemm_flops = best_rate(multiply_floats, &b);
    m.byte_operations = best_rate(multiply_bytes, &b);
    m.streamed_bytes = best_rate(stream, &b);
    m.gathered_bytes = best_rate(gather, &b);
    m.scattered_adds = best_rate(scatter, &b);
    free(b.memory);
    free(b.places);

    puts("| One core | Rate |\n| --- | --- |");
    printf("| `sgemm` (%s kernel) | %.0f GFLOPS |\n", openblas_get_corename(), m.sgemm_flops / 1e9);
    printf("| 8-bit products, in cache | %.0f G operations/s |\n", m.byte_operations / 1e9);
    printf("| Reading memory in order | %.1f GB/s |\n", m.streamed_bytes / 1e9);
    printf("| Reading context vectors at random | %.1f GB/s |\n", m.gathered_bytes / 1e9);
    printf("| Adding to a row of counts at random | %.2f G/s |\n\n", m.scattered_adds / 1e9);
    return m;
}

static void report(const char *stage, double count, const char *unit, double cpu_s, const char *limit,
                   double limit_s)
{
    printf("| %s | %.3g M %s | %.2f | %s | %.3f | %.1f%% |\n", stage, count / 1e6, unit, cpu_s, limit,
           limit_s, 100 * limit_s / cpu_s);
}

/* The stages that run over the text, against the model's finished vocabulary. */
typedef struct {
    vocabulary terms;
    double tokens;
    tokenizer *tokenizer;
    repeats *seen;
    tokenized_text words;
    round_buffer open;
    pairs *counts;
    uint64_t stories;
    int32_t week; /* Dated text has a round for each. */
    double text_bytes, pair_updates, tokenising_s, repeats_s, counting_s, lap_s;
} pass;

static double lap(pass *p)
{
    double last_s = p->lap_s;
    p->lap_s = cpu_clock_s();
    return p->lap_s - last_s;
}

static void count_round(pass *p)
{
    chunk text = p->open.text;
    text.words = p->open.tokens;
    text.phrases = NEW(uint32_t, text.token_count);
    for (uint32_t i = 0; i < text.token_count; i++) {
        text.words[i] = text.words[i] & OOV_FLAG ? TERM_NONE : text.words[i];
        text.phrases[i] = TERM_NONE;
    }
    float *added = NEW(float, p->terms.count);
    windows w = windows_new(&text, (past_uses){0}, &p->terms, p->tokens, p->stories);
    pairs_add(p->counts, &w, added, NULL);
    pairs_settle(p->counts, SIZE_MAX, NULL);
    pairs_await(p->counts, NULL);
    p->pair_updates += 2.0 * WINDOW * w.starts[w.term_count];
    windows_free(&w);
    free(added);
    free(text.phrases);
    round_buffer_free(&p->open);
    p->open = round_buffer_new();
}

static status take(void *context, const document *doc, error *err)
{
    (void)err;
    pass *p = context;
    p->text_bytes += (double)(doc->title.size + doc->text.size);
    lap(p);
    tokenizer_read(p->tokenizer, doc->title, doc->text, &p->words);
    p->tokenising_s += lap(p);
    repeats_admit(p->seen, doc, &p->words, ++p->stories);
    p->repeats_s += lap(p);
    round_buffer_add(&p->open, &p->terms, (chunk_story){.number = p->stories}, &p->words);
    int32_t week = period_of(PERIOD_WEEK, doc->time_s);
    if (p->open.text.token_count >= ROUND_TOKENS || week != p->week)
        count_round(p);
    p->week = week;
    p->counting_s += lap(p);
    return OK;
}

static void refuse(void *context, const error *why)
{
    (void)context;
    give_up("the text", why->message);
}

static void measure_text(const machine *m, const char *path, pass *p)
{
    error err;
    double start_s = cpu_clock_s();
    input_handler handler = {.take = take, .refuse = refuse, .context = p};
    if (input_read(&path, 1, &(input_config){0}, &handler, &err) != OK)
        give_up(path, err.message);
    lap(p);
    count_round(p);
    p->counting_s += lap(p);
    double reading_s = p->lap_s - start_s - p->tokenising_s - p->repeats_s - p->counting_s;
    double streaming_s = p->text_bytes / m->streamed_bytes;
    report("Reading JSON", p->text_bytes, "bytes", reading_s, "memory in order", streaming_s);
    report("Tokenising", p->text_bytes, "bytes", p->tokenising_s, "memory in order", streaming_s);
    report("Finding repeats", p->text_bytes, "bytes", p->repeats_s, "memory in order", streaming_s);
    report("Counting", p->pair_updates, "pairs", p->counting_s, "adds at random, and one write of the counts",
           p->pair_updates / m->scattered_adds + (double)pairs_bytes(p->counts) / m->streamed_bytes);
}

/* The entries with PMI > 0, whose contexts a step must read. */
static double attracting_entries(const pairs *counts, uint32_t term_count)
{
    const float *totals = pairs_totals(counts);
    double total = 0, entries = 0;
    for (uint32_t term = 0; term < term_count; term++)
        total += totals[term];
    sparse_row r = sparse_row_new(term_count);
    for (uint32_t term = 0; term < term_count; term++) {
        pairs_row(counts, term, &r);
        for (size_t j = 0; j < r.size; j++)
            entries += PMI_LIFT * r.counts[j] * total > (double)totals[term] * totals[r.columns[j]];
    }
    sparse_row_free(&r);
    return entries;
}

static void measure_embedding(const machine *m, const pass *p)
{
    uint32_t count = p->terms.count, *list = NEW(uint32_t, count);
    for (uint32_t term = 0; term < count; term++)
        list[term] = term;
    rng_shuffle(&(rng){1}, list, count);
    embedding e = embedding_new();
    embedding_grow(&e, &p->terms, p->counts, 1, NULL);
    embedding_step(&e, &p->terms, p->counts, list, count, NULL); /* This one fills the cache. */
    double start_s = cpu_clock_s();
    embedding_step(&e, &p->terms, p->counts, list, count, NULL);
    double cpu_s = cpu_clock_s() - start_s, entries = attracting_entries(p->counts, count);
    double flops =
        6.0 * count * DIMENSIONS * DIMENSIONS; /* Two products with G, and two halves to update it. */
    report("One embedding sweep", entries, "contexts", cpu_s, "vectors at random, and `sgemm`",
           entries * sizeof(packed) / m->gathered_bytes + flops / m->sgemm_flops);
    embedding_free(&e);
    free(list);
}

/* With words standing in for atoms where the model has fewer than the most. */
static void measure_coding(const machine *m, const lexicon *lex)
{
    size_t count = MIN(lex->term_count, CODED_TERMS_MAX), d = lex->dimensions;
    float *atoms = NEW(float, d *ATOMS_MAX), *vectors = NEW(float, count *d);
    memcpy(atoms, lex->atoms, lex->atom_count * d * sizeof *atoms);
    for (uint32_t atom = lex->atom_count; atom < ATOMS_MAX; atom++)
        lexicon_direction(lex, lex->term_count - 1 - atom % lex->term_count, atoms + atom * d);
    for (uint32_t term = 0; term < count; term++)
        lexicon_direction(lex, term, vectors + term * d);
    uint16_t *chosen = NEW(uint16_t, count * CODE_SIZE);
    float *weights = NEW(float, count *CODE_SIZE);

    double start_s = cpu_clock_s();
    coder c = coder_new(atoms, ATOMS_MAX, lex->dimensions);
    coder_code(&c, vectors, count, CODE_SIZE, chosen, weights);
    double cpu_s = cpu_clock_s() - start_s, operations = 2.0 * (double)(count * d) * ATOMS_MAX;
    report("Coding, 2,000 atoms", (double)count, "words", cpu_s, "8-bit products",
           operations / m->byte_operations);
    report("The same", (double)count, "words", cpu_s, "`sgemm`", operations / m->sgemm_flops);
    coder_free(&c);
    free(atoms);
    free(vectors);
    free(chosen);
    free(weights);
}

static vocabulary words_of(const lexicon *lex)
{
    vocabulary words = vocabulary_new();
    for (uint32_t term = 0; term < lex->term_count; term++) {
        if (!(lex->kinds[term] & TERM_PHRASE)) {
            uint32_t word =
                vocabulary_add(&words, lexicon_spelling(lex, term), lex->hashes[term], lex->kinds[term]);
            words.counts[word] = lex->counts[term];
        }
    }
    return words;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        give_up(argv[0], "needs TEXT FOLDER");
    openblas_set_num_threads(1);
    error err;
    snapshot *model;
    if (snapshot_open(argv[2], &model, &err) != OK)
        give_up(argv[2], err.message);
    const lexicon *lex = snapshot_lexicon(model);
    machine m = measure_machine(lex->term_count);
    pass p = {words_of(lex),
              lex->tokens,
              tokenizer_new(),
              repeats_new(budget_bytes(1024 * MIB, SHARE_REPEATS)),
              .open = round_buffer_new(),
              .counts = pairs_new()};

    puts("| Stage | Work | CPU s | Limit | Limit, s | Reached |\n| --- | --- | --- | --- | --- | --- |");
    measure_text(&m, argv[1], &p);
    measure_embedding(&m, &p);
    measure_coding(&m, lex);

    pairs_free(p.counts);
    round_buffer_free(&p.open);
    tokenized_text_free(&p.words);
    repeats_free(p.seen);
    tokenizer_free(p.tokenizer);
    vocabulary_free(&p.terms);
    snapshot_close(model);
    return 0;
}
