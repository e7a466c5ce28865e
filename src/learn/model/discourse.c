#include "learn/model/discourse.h"

#include "base/memory.h"

#include <math.h>

enum {
    POLISHING_SWEEPS = 3,
    TEACHERS_MAX = 30000,
    TEACHERS_PER_ATOM = 14,
    CENTRE_SAMPLE = 4096,
    CENTRINGS_PER_SWEEP = 16,
    COUNT_LEVELS = 1 << 12
};
/* The share of its usage that an atom keeps over one sweep of the teachers. More is steadier, less fits
 * better. */
static const float SWEEP_MEMORY = 0.25f;
static const float POLISH_COSINE_MIN = 0.9f;
static const float USAGE_DEAD = 0.25f; /* Less than one word's worth. */

/* Atoms are learned from teachers: the most frequent words. Rarer ones have noisy vectors, and would spend
 * the atoms on the names of single stories. */
typedef struct {
    discourse *discourse;
    discourse_input in;
    lexicon view;
    samples samples;
    float teacher_count_min;
    uint32_t teacher_count;
} training_pass;

discourse discourse_new(uint32_t dimensions)
{
    return (discourse){.dictionary = dictionary_new(dimensions), .centre = NEW(float, dimensions)};
}

discourse discourse_copy(const discourse *d)
{
    size_t entries = (size_t)d->term_count * CODE_SIZE;
    return (discourse){dictionary_copy(&d->dictionary),
                       COPY(d->centre, d->dictionary.dimensions),
                       d->term_count,
                       COPY(d->code_atoms, entries),
                       COPY(d->code_weights, entries),
                       d->moves_until_centring};
}

void discourse_free(discourse *d)
{
    dictionary_free(&d->dictionary);
    free(d->centre);
    free(d->code_atoms);
    free(d->code_weights);
    *d = (discourse){0};
}

static void set_term_count(discourse *d, uint32_t count)
{
    RESIZE(d->code_atoms, (size_t)count * CODE_SIZE);
    RESIZE(d->code_weights, (size_t)count * CODE_SIZE);
    for (size_t i = (size_t)d->term_count * CODE_SIZE; i < (size_t)count * CODE_SIZE; i++) {
        d->code_atoms[i] = ATOM_NONE;
        d->code_weights[i] = 0;
    }
    d->term_count = count;
}

lexicon discourse_view(const discourse *d, const vocabulary *terms, const half *vectors)
{
    return (lexicon){.time_s = TIME_NONE,
                     .dimensions = d->dictionary.dimensions,
                     .term_count = terms->count,
                     .spellings = terms->spellings.data,
                     .spelling_at = terms->spelling_at,
                     .hashes = terms->hashes,
                     .counts = terms->counts,
                     .capitals = terms->capitals,
                     .kinds = terms->kinds,
                     .vectors = vectors,
                     .index_size = terms->index_size,
                     .index = terms->index,
                     .centre = d->centre,
                     .atom_count = d->dictionary.count,
                     .atoms = d->dictionary.atoms,
                     .atom_anchors = d->dictionary.anchors,
                     .atom_ids = d->dictionary.ids,
                     .atom_parents = d->dictionary.parents,
                     .code_atoms = d->code_atoms,
                     .code_weights = d->code_weights};
}

static void fetch_direction(const void *view, uint32_t term, float *out)
{
    lexicon_direction(view, term, out);
}

static bool is_teacher(const training_pass *l, uint32_t term)
{
    return l->view.kinds[term] == 0 && l->view.counts[term] >= l->teacher_count_min;
}

/* The more frequent half of the words, or in a small vocabulary all of them. */
static void choose_teachers(training_pass *l)
{
    uint32_t words_at[COUNT_LEVELS] = {0}, words = 0;
    for (uint32_t term = 0; term < l->view.term_count; term++) {
        words_at[(size_t)fmaxf(fminf(l->view.counts[term], COUNT_LEVELS - 1), 0)] += l->view.kinds[term] == 0;
        words += l->view.kinds[term] == 0;
    }
    uint32_t wanted = CLAMP(words * 0.5f, 2000, TEACHERS_MAX), level = COUNT_LEVELS;
    while (level > 0 && l->teacher_count < wanted)
        l->teacher_count += words_at[--level];
    l->teacher_count_min = (float)level;
}

static void begin_pass(training_pass *l, discourse *d, discourse_input in)
{
    set_term_count(d, in.terms->count);
    *l = (training_pass){d,
                         in,
                         discourse_view(d, in.terms, in.vectors),
                         {fetch_direction, &l->view, d->code_atoms, d->code_weights},
                         0,
                         0};
    choose_teachers(l);
}

static void find_centre(const training_pass *l)
{
    size_t n = l->view.dimensions, count = 0;
    float *centre = memset(l->discourse->centre, 0, n * sizeof *centre), v[DIMENSIONS_MAX];
    float share = (float)CENTRE_SAMPLE / (float)MAX(l->teacher_count, 1);
    for (uint32_t term = 0; term < l->view.term_count; term++) {
        if (!is_teacher(l, term) || hash_unit(l->view.hashes[term]) >= share)
            continue;
        lexicon_unit_vector(&l->view, term, v);
        vector_add(centre, 1, v, n);
        count++;
    }
    vector_scale(centre, 1 / (float)(count + 1), n);
}

/* Puts the list's teachers first, in random order, and returns how many there are. */
static size_t teachers_first(const training_pass *l, uint32_t *list, size_t count)
{
    size_t teachers = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t term = list[i];
        if (is_teacher(l, term)) {
            list[i] = list[teachers];
            list[teachers++] = term;
        }
    }
    rng_shuffle(l->in.random, list, teachers);
    return teachers;
}

static uint32_t *all_terms(const training_pass *l)
{
    uint32_t *list = NEW(uint32_t, l->view.term_count);
    for (uint32_t term = 0; term < l->view.term_count; term++)
        list[term] = term;
    return list;
}

static void learn_from(const training_pass *l, const uint32_t *teachers, size_t count)
{
    float memory = powf(SWEEP_MEMORY, (float)count / (float)MAX(l->teacher_count, 1));
    dictionary_learn(&l->discourse->dictionary, l->samples, teachers, count, memory, l->in.threads);
}

static uint32_t atoms_wanted(uint32_t teacher_count)
{
    return MIN(MAX(teacher_count / (uint32_t)TEACHERS_PER_ATOM, MIN((teacher_count + 5) / 6, 48)), ATOMS_MAX);
}

/* Of a few teachers drawn at random, the one whose heaviest atom is busiest. Seeds at badly coded words would
 * give atoms that serve little but their seeds. */
static uint32_t draw_seed(const training_pass *l, uint32_t *teachers, size_t *count)
{
    enum { DRAWS = 3 };
    ranked busiest = {0};
    ranking best = {&busiest, 1, 0};
    for (int draw = 0; draw < DRAWS; draw++) {
        uint32_t i = rng_below(l->in.random, (uint32_t)*count);
        uint16_t atom = l->view.code_atoms[(size_t)teachers[i] * CODE_SIZE];
        ranking_offer(&best, i, atom == ATOM_NONE ? 0 : l->discourse->dictionary.usage[atom]);
    }
    uint32_t term = teachers[busiest.id];
    teachers[busiest.id] = teachers[--*count];
    teachers[*count] = term;
    return term;
}

static bool is_dead(const training_pass *l, uint32_t atom)
{
    /* Where the vocabulary has shrunk, there are not words enough for every atom. */
    const dictionary *d = &l->discourse->dictionary;
    return d->usage[atom] < USAGE_DEAD && d->count <= 2 * atoms_wanted(l->teacher_count);
}

/* Planting is saved up, since seedlings need a sweep of their own before they are worth an id. */
static bool planting_is_due(const training_pass *l)
{
    uint32_t count = l->discourse->dictionary.count,
             missing = MAX(atoms_wanted(l->teacher_count), count) - count;
    for (uint32_t atom = 0; atom < count; atom++)
        missing += is_dead(l, atom);
    return missing > count / 50;
}

/* Keeps of the list the terms whose two heaviest atoms include a marked one. */
static size_t keep_near(const training_pass *l, const bool *marked, uint32_t *list, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint16_t *code = l->view.code_atoms + (size_t)list[i] * CODE_SIZE;
        if (code[0] == ATOM_NONE || marked[code[0]] || (code[1] != ATOM_NONE && marked[code[1]]))
            list[kept++] = list[i];
    }
    return kept;
}

/* Plants atoms where there are too few, and in the place of dead ones, and lets them take root among the
 * teachers nearby. Returns how many were dead. */
static uint32_t plant_atoms(const training_pass *l)
{
    dictionary *d = &l->discourse->dictionary;
    uint32_t *teachers = all_terms(l), old_count = d->count, wanted = atoms_wanted(l->teacher_count),
             dead = 0;
    size_t count = teachers_first(l, teachers, l->view.term_count), unused = count;
    bool near_seed[ATOMS_MAX] = {0};
    for (uint32_t atom = 0; atom < MAX(wanted, old_count) && unused > 0; atom++) {
        if (atom < old_count && !is_dead(l, atom))
            continue;
        uint32_t seed = draw_seed(l, teachers, &unused);
        float direction[DIMENSIONS_MAX];
        lexicon_direction(&l->view, seed, direction);
        dictionary_plant(d, atom, direction);
        dead += atom < old_count;
        const uint16_t *code = l->view.code_atoms + (size_t)seed * CODE_SIZE;
        for (size_t k = 0; k < 2 && code[k] != ATOM_NONE; k++)
            near_seed[code[k]] = true;
    }
    count = keep_near(l, near_seed, teachers, count);
    dictionary_nurse(d, l->samples, teachers, teachers_first(l, teachers, count), l->in.threads);
    free(teachers);
    return dead;
}

/* Appends to the list the terms outside it whose code names an atom that was just replaced. */
static size_t add_orphans(const training_pass *l, uint32_t *list, size_t count)
{
    bool *listed = NEW(bool, l->view.term_count);
    for (size_t i = 0; i < count; i++)
        listed[list[i]] = true;
    for (size_t i = 0; i < (size_t)l->view.term_count * CODE_SIZE; i++) {
        uint16_t atom = l->view.code_atoms[i];
        if (atom != ATOM_NONE && l->view.atom_ids[atom] == 0 && !listed[i / CODE_SIZE]) {
            listed[i / CODE_SIZE] = true;
            list[count++] = (uint32_t)(i / CODE_SIZE);
        }
    }
    free(listed);
    return count;
}

void discourse_recode(discourse *d, discourse_input in, const uint32_t *moved, size_t count)
{
    training_pass l;
    begin_pass(&l, d, in);
    dictionary_code(&d->dictionary, l.samples, moved, count, in.threads);
}

uint32_t discourse_learn(discourse *d, discourse_input in, const uint32_t *moved, size_t count)
{
    training_pass l;
    begin_pass(&l, d, in);
    if (count == 0)
        return 0;
    if (count >= d->moves_until_centring) {
        find_centre(&l);
        d->moves_until_centring = d->term_count / CENTRINGS_PER_SWEEP;
    } else {
        d->moves_until_centring -= (uint32_t)count;
    }
    uint32_t *list = memcpy(NEW(uint32_t, d->term_count), moved, count * sizeof *moved);
    size_t teachers = teachers_first(&l, list, count);
    uint32_t dead = planting_is_due(&l) ? plant_atoms(&l) : 0;
    if (dead)
        count = add_orphans(&l, list, count);
    learn_from(&l, list, teachers);
    dictionary_code(&d->dictionary, l.samples, list + teachers, count - teachers, in.threads);
    free(list);
    return dead + dictionary_settle(&d->dictionary);
}

void discourse_polish(discourse *d, discourse_input in)
{
    training_pass l;
    begin_pass(&l, d, in);
    find_centre(&l);
    dictionary *atoms = &d->dictionary;
    float *before = COPY(atoms->atoms, (size_t)atoms->count * atoms->dimensions);
    uint32_t *list = all_terms(&l);
    /* Forgetting most of their usage lets the atoms catch up with the vectors; the rein keeps their meaning.
     */
    vector_scale(atoms->usage, 0.2f, atoms->count);
    for (int sweep = 0; sweep < POLISHING_SWEEPS; sweep++) {
        learn_from(&l, list, teachers_first(&l, list, d->term_count));
        dictionary_rein(atoms, before, POLISH_COSINE_MIN);
    }
    dictionary_code(atoms, l.samples, list, d->term_count, in.threads);
    free(list);
    free(before);
}

void discourse_renumber(discourse *d, const renumbering *change)
{
    renumber_items(change, d->code_atoms, CODE_SIZE * sizeof *d->code_atoms);
    renumber_items(change, d->code_weights, CODE_SIZE * sizeof *d->code_weights);
    set_term_count(d, change->new_count);
}

void discourse_save(const discourse *d, sink *s)
{
    dictionary_save(&d->dictionary, s);
    put_u32(s, d->moves_until_centring);
    PUT_ARRAY(s, d->centre, d->dictionary.dimensions);
    PUT_ARRAY(s, d->code_atoms, (size_t)d->term_count * CODE_SIZE);
    PUT_ARRAY(s, d->code_weights, (size_t)d->term_count * CODE_SIZE);
}

void discourse_load(discourse *d, uint32_t term_count, source *s)
{
    dictionary_load(&d->dictionary, s);
    d->moves_until_centring = get_u32(s);
    set_term_count(d, term_count);
    GET_ARRAY(s, d->centre, d->dictionary.dimensions);
    GET_ARRAY(s, d->code_atoms, (size_t)term_count * CODE_SIZE);
    GET_ARRAY(s, d->code_weights, (size_t)term_count * CODE_SIZE);
    for (size_t i = 0; i < (size_t)term_count * CODE_SIZE; i++)
        source_require(s, d->code_atoms[i] < d->dictionary.count || d->code_atoms[i] == ATOM_NONE);
}
