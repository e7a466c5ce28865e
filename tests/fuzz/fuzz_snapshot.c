/* Any bytes as a snapshot, under a right checksum. A data folder's snapshots make good seeds. */
#include "base/hash.h"
#include "base/memory.h"
#include "fuzz/scratch.h"
#include "keep/store/sealed.h"
#include "keep/store/snapshot.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void use(const lexicon *lex)
{
    float direction[DIMENSIONS_MAX];
    for (uint32_t term = 0; term < lex->term_count; term++) {
        lexicon_find(lex, lexicon_spelling(lex, term));
        lexicon_direction(lex, term, direction);
        uint16_t atom = lex->code_atoms[(size_t)term * CODE_SIZE];
        if (atom != ATOM_NONE)
            vector_add(direction, 1, lexicon_atom(lex, atom), lex->dimensions);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    buffer file = {0};
    buffer_append(&file, data, size - MIN(size, SEALED_TAIL_BYTES));
    buffer_append(&file, &(uint64_t){hash_bytes(buffer_span(&file))}, SEALED_TAIL_BYTES);
    char *path = memory_printf("%s/snapshot", scratch_folder());
    scratch_write(path, buffer_span(&file));
    snapshot *s;
    if (snapshot_open_file(path, &s, NULL) == OK)
        use(snapshot_lexicon(s));
    snapshot_close(s);
    free(path);
    buffer_free(&file);
    return 0;
}
