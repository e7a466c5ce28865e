/* A lexicon's vectors in the formats that other programs load. docs/exports.md describes them. */
#pragma once

#include "learn/model/lexicon.h"

/* The rows to write. */
typedef struct {
    const lexicon *lex;
    ranked *terms;
    uint32_t count;
} term_list;

/* The `limit` most frequent terms, most frequent first. The caller frees `terms`. */
term_list terms_by_frequency(const lexicon *lex, uint32_t limit);

/* Vectors that are no lexicon's, such as those of senses. Start it as (named_vectors){.dimensions = n}. */
typedef struct {
    uint32_t dimensions, count;
    buffer names, name_offsets, halves;
} named_vectors;

void named_vectors_add(named_vectors *v, span name, const float *vector);
/* Writes them in the order of adding, with one of the writers below. */
void named_vectors_write(sink *s, const named_vectors *v, void (*write)(sink *, const term_list *));
void named_vectors_free(named_vectors *v);

void write_word2vec_text(sink *s, const term_list *rows);
void write_word2vec_binary(sink *s, const term_list *rows);
void write_vectors_npy(sink *s, const term_list *rows);
/* One spelling a line: the labels of the array's rows. */
void write_spellings(sink *s, const term_list *rows);
void write_atoms_npy(sink *s, const lexicon *lex);
