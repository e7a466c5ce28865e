/* The queries `atoms` and `meta_atoms`. */
#include "base/memory.h"
#include "base/record.h"
#include "meaning/senses/atom_browser.h"
#include "serve/query/words.h"

enum { NEAR_ATOMS = 10, META_WORDS = 6 };

typedef struct {
    const query *q;
    meta_atoms metas;
    atom_page *meta_pages;
    uint32_t *users; /* For each atom, the terms whose code has it. */
} browser;

static browser browser_open(const query *q)
{
    const lexicon *lex = q->lex;
    browser b = {q, meta_atoms_learn(lex), .users = NEW(uint32_t, lex->atom_count)};
    b.meta_pages = NEW(atom_page, b.metas.count);
    meta_atoms_describe(lex, &b.metas, b.meta_pages);
    for (size_t i = 0; i < (size_t)lex->term_count * CODE_SIZE; i++)
        if (lex->code_atoms[i] != ATOM_NONE)
            b.users[lex->code_atoms[i]]++;
    return b;
}

static void browser_close(browser *b)
{
    meta_atoms_free(&b->metas);
    free(b->meta_pages);
    free(b->users);
}

static uint32_t meta_of(const browser *b, uint32_t atom)
{
    return b->metas.parents[(size_t)atom * ATLAS_PARENTS];
}

static void describe_page(const query *q, const atom_page *page, json_object *record)
{
    session_add_ranked_words(q, record, page->words, page->word_count);
    json_object *list = record_add_list(record, "probabilities");
    for (uint32_t i = 0; i < page->word_count; i++)
        json_object_array_add(list, record_new_number(page->probabilities[i]));
    record_set_flag(record, "junk", page->junk);
}

static void describe_atom(const browser *b, uint32_t atom, const atom_page *page, json_object *record)
{
    const lexicon *lex = b->q->lex;
    uint64_t parent = lex->atom_parents[atom];
    record_set_integer(record, "id", (int64_t)lex->atom_ids[atom]);
    describe_page(b->q, page, record);
    record_set_integer(record, "terms", b->users[atom]);
    record_set_integer(record, "row", atom);
    json_object_object_add(record, "succeeds", parent ? json_object_new_uint64(parent) : NULL);

    uint32_t meta = meta_of(b, atom);
    json_object_object_add(record, "meta", meta == ATOM_NONE ? NULL : json_object_new_int64(meta + 1));
    json_object *words = record_add_list(record, "meta_words");
    for (uint32_t i = 0; meta != ATOM_NONE && i < MIN(b->meta_pages[meta].word_count, META_WORDS); i++)
        json_object_array_add(words, record_new_text(lexicon_spelling(lex, b->meta_pages[meta].words[i].id)));
}

typedef struct {
    uint32_t term;    /* Or TERM_NONE. */
    int64_t id, meta; /* Or 0. */
    size_t offset, limit;
} atom_search;

static float code_weight(const lexicon *lex, uint32_t term, uint32_t atom)
{
    for (size_t i = (size_t)term * CODE_SIZE; i < ((size_t)term + 1) * CODE_SIZE; i++)
        if (lex->code_atoms[i] == atom)
            return lex->code_weights[i];
    return 0;
}

/* For a word, the atoms of its code and then the nearest others. Without, by meta-atom, most used first. */
static size_t find_atoms(const browser *b, const atom_search *search, const float *direction, ranked *out)
{
    const lexicon *lex = b->q->lex;
    size_t count = 0;
    for (uint32_t atom = 0; atom < lex->atom_count; atom++) {
        if ((search->id && lex->atom_ids[atom] != (uint64_t)search->id) ||
            (search->meta && meta_of(b, atom) + 1 != search->meta))
            continue;
        float score = search->term == TERM_NONE
                          ? (float)b->users[atom] / ((float)b->users[atom] + 1000) - (float)meta_of(b, atom)
                          : vector_dot(direction, lexicon_atom(lex, atom), lex->dimensions) +
                                (float)(code_weight(lex, search->term, atom) > 0);
        out[count++] = (ranked){atom, score};
    }
    ranked_sort(out, count);
    return count;
}

static void list_atoms(const browser *b, const atom_search *search, json_object *result)
{
    const lexicon *lex = b->q->lex;
    float direction[DIMENSIONS_MAX];
    if (search->term != TERM_NONE)
        lexicon_direction(lex, search->term, direction);
    ranked *found = NEW(ranked, lex->atom_count);
    size_t total = find_atoms(b, search, direction, found);
    size_t count = MIN(total - MIN(search->offset, total), search->limit);
    uint32_t *atoms = NEW(uint32_t, count);
    atom_page *pages = NEW(atom_page, count);
    for (size_t i = 0; i < count; i++)
        atoms[i] = found[search->offset + i].id;
    atom_browser_describe(lex, atoms, count, pages);

    record_set_integer(result, "total", (int64_t)total);
    json_object *list = record_add_list(result, "atoms");
    for (size_t i = 0; i < count; i++) {
        json_object *record = record_append(list);
        describe_atom(b, atoms[i], &pages[i], record);
        if (search->term != TERM_NONE) {
            record_set_number(record, "similarity",
                              vector_dot(direction, lexicon_atom(lex, atoms[i]), lex->dimensions));
            record_set_number(record, "weight", code_weight(lex, search->term, atoms[i]));
        }
    }
    free(pages);
    free(atoms);
    free(found);
}

static status check_atoms(const query *q, error *err)
{
    if (q->lex->atom_count)
        return OK;
    return fail(err, ERR_NOT_FOUND,
                "the model in %s has no atoms yet; give it more text with `sensewire learn FILE`", q->dir);
}

static status fail_unknown_atom(const lexicon *lex, int64_t id, error *err)
{
    for (uint32_t atom = 0; atom < lex->atom_count; atom++)
        if (lex->atom_parents[atom] == (uint64_t)id)
            return fail(err, ERR_NOT_FOUND, "atom %lld was retired, and atom %llu succeeds it", (long long)id,
                        (unsigned long long)lex->atom_ids[atom]);
    return fail(err, ERR_NOT_FOUND, "the model has no atom %lld", (long long)id);
}

status query_atoms(query *q, params *p, json_object *result, error *err)
{
    span typed = params_text(p, "word", PARAM_WORD_BYTES_MAX);
    atom_search search = {.term = TERM_NONE};
    search.id = params_integer(p, "id", 0, 1, INT64_MAX);
    search.meta = params_integer(p, "meta", 0, 1, ATOM_NONE);
    search.offset = (size_t)params_integer(p, "offset", 0, 0, ATOM_NONE);
    search.limit = (size_t)params_integer(p, "limit", typed.size ? NEAR_ATOMS : ATOM_NONE, 1, ATOM_NONE);
    TRY(session_begin(q, p, result, err));
    TRY(check_atoms(q, err));
    if (typed.size)
        TRY(words_find(q, typed, result, &search.term, err));
    browser b = browser_open(q);
    list_atoms(&b, &search, result);
    browser_close(&b);
    if (record_integer(result, "total"))
        return OK;
    return search.meta ? fail(err, ERR_NOT_FOUND, "there is no such atom under meta-atom %lld",
                              (long long)search.meta)
                       : fail_unknown_atom(q->lex, search.id, err);
}

status query_meta_atoms(query *q, params *p, json_object *result, error *err)
{
    TRY(session_begin(q, p, result, err));
    TRY(check_atoms(q, err));
    browser b = browser_open(q);
    json_object *list = record_add_list(result, "meta_atoms");
    for (uint32_t meta = 0; meta < b.metas.count; meta++) {
        json_object *record = record_append(list);
        record_set_integer(record, "meta", meta + 1);
        describe_page(q, &b.meta_pages[meta], record);
        json_object *members = record_add_list(record, "atoms");
        for (uint32_t atom = 0; atom < q->lex->atom_count; atom++)
            if (meta_of(&b, atom) == meta)
                json_object_array_add(members, json_object_new_uint64(q->lex->atom_ids[atom]));
    }
    browser_close(&b);
    return OK;
}
