#include "serve/export/vector_writer.h"

#include "base/memory.h"

#include <stdio.h>

term_list terms_by_frequency(const lexicon *lex, uint32_t limit)
{
    ranked *terms = NEW(ranked, lex->term_count);
    for (uint32_t term = 0; term < lex->term_count; term++)
        terms[term] = (ranked){term, lex->counts[term]};
    ranked_sort(terms, lex->term_count);
    return (term_list){lex, terms, MIN(limit, lex->term_count)};
}

void named_vectors_add(named_vectors *v, span name, const float *vector)
{
    half row[DIMENSIONS_MAX];
    vector_to_half(row, vector, v->dimensions);
    buffer_append(&v->halves, row, v->dimensions * sizeof *row);
    if (!v->count++)
        buffer_append(&v->name_offsets, &(uint32_t){0}, sizeof(uint32_t));
    buffer_append(&v->names, name.data, name.size);
    buffer_append(&v->name_offsets, &(uint32_t){(uint32_t)v->names.size}, sizeof(uint32_t));
}

void named_vectors_write(sink *s, const named_vectors *v, void (*write)(sink *, const term_list *))
{
    lexicon view = {.dimensions = v->dimensions,
                    .term_count = v->count,
                    .spellings = v->names.data,
                    .spelling_at = (const void *)v->name_offsets.data,
                    .vectors = (const void *)v->halves.data};
    term_list rows = {&view, NEW(ranked, v->count), v->count};
    for (uint32_t i = 0; i < v->count; i++)
        rows.terms[i].id = i;
    write(s, &rows);
    free(rows.terms);
}

void named_vectors_free(named_vectors *v)
{
    buffer_free(&v->names);
    buffer_free(&v->name_offsets);
    buffer_free(&v->halves);
}

static void write_word2vec_head(sink *s, const term_list *rows)
{
    char head[32];
    put_bytes(s, head, (size_t)snprintf(head, sizeof head, "%u %u\n", rows->count, rows->lex->dimensions));
}

static void write_spelling(sink *s, const term_list *rows, uint32_t row)
{
    span spelling = lexicon_spelling(rows->lex, rows->terms[row].id);
    put_bytes(s, spelling.data, spelling.size);
}

static void write_floats(sink *s, const term_list *rows, uint32_t row)
{
    float vector[DIMENSIONS_MAX];
    vector_from_half(vector, lexicon_vector(rows->lex, rows->terms[row].id), rows->lex->dimensions);
    PUT_ARRAY(s, vector, rows->lex->dimensions);
}

/* There are only 65,536 halves, so each is formatted once. Five digits give it back exactly. */
void write_word2vec_text(sink *s, const term_list *rows)
{
    typedef struct {
        char text[15];
        uint8_t size;
    } numeral;
    numeral *numerals = NEW(numeral, UINT16_MAX + 1);
    buffer line = {0};
    write_word2vec_head(s, rows);
    for (uint32_t row = 0; row < rows->count; row++) {
        const half *vector = lexicon_vector(rows->lex, rows->terms[row].id);
        buffer_truncate(&line, 0);
        for (uint32_t i = 0; i < rows->lex->dimensions; i++) {
            numeral *n = &numerals[vector[i]];
            if (!n->size) {
                float value;
                vector_from_half(&value, &vector[i], 1);
                n->size = (uint8_t)snprintf(n->text, sizeof n->text, " %.5g", value);
            }
            buffer_append(&line, n->text, n->size);
        }
        buffer_append(&line, "\n", 1);
        write_spelling(s, rows, row);
        put_bytes(s, line.data, line.size);
    }
    buffer_free(&line);
    free(numerals);
}

void write_word2vec_binary(sink *s, const term_list *rows)
{
    write_word2vec_head(s, rows);
    for (uint32_t row = 0; row < rows->count; row++) {
        write_spelling(s, rows, row);
        put_bytes(s, " ", 1);
        write_floats(s, rows, row);
        put_bytes(s, "\n", 1);
    }
}

/* Version 1.0: the magic, a u16 size, and a Python literal padded so that the data is aligned. */
static void write_npy_head(sink *s, uint32_t rows, uint32_t columns)
{
    static const char magic[] = "\x93NUMPY\x01\x00";
    enum { HEAD_BYTES = 128, LITERAL_BYTES = HEAD_BYTES - (sizeof magic - 1) - sizeof(uint16_t) };
    char literal[LITERAL_BYTES];
    int size = snprintf(literal, sizeof literal,
                        "{'descr': '<f4', 'fortran_order': False, 'shape': (%u, %u)}", rows, columns);
    memset(literal + size, ' ', sizeof literal - (size_t)size);
    literal[sizeof literal - 1] = '\n';
    put_bytes(s, magic, sizeof magic - 1);
    put_bytes(s, &(uint16_t){LITERAL_BYTES}, sizeof(uint16_t));
    put_bytes(s, literal, sizeof literal);
}

void write_vectors_npy(sink *s, const term_list *rows)
{
    write_npy_head(s, rows->count, rows->lex->dimensions);
    for (uint32_t row = 0; row < rows->count; row++)
        write_floats(s, rows, row);
}

void write_spellings(sink *s, const term_list *rows)
{
    for (uint32_t row = 0; row < rows->count; row++) {
        write_spelling(s, rows, row);
        put_bytes(s, "\n", 1);
    }
}

void write_atoms_npy(sink *s, const lexicon *lex)
{
    write_npy_head(s, lex->atom_count, lex->dimensions);
    PUT_ARRAY(s, lex->atoms, (size_t)lex->atom_count * lex->dimensions);
}
