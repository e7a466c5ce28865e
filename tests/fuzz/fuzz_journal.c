/* Any bytes as a journal's segment. The first byte chooses whether the header and an entry get right
 * checksums, which a fuzzer would never find. */
#include "base/hash.h"
#include "fuzz/scratch.h"
#include "keep/store/journal.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { HEAD_BYTES = 40 };

static void replay(const char *dir, uint64_t end)
{
    journal_reader reader = {.dir = dir};
    buffer bytes = {0};
    for (entry e; reader.position < end;) {
        uint64_t before = reader.position;
        status st = journal_read(&reader, &bytes, &e, NULL);
        if (st != OK && (st != ERR_CORRUPT || journal_skip_damage(&reader, end, NULL) != OK))
            break;
        if (reader.position <= before)
            abort();
    }
    journal_reader_close(&reader);
    buffer_free(&bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 1 + HEAD_BYTES || size > ENTRY_BYTES_USUAL)
        return 0;
    buffer file = {0};
    span rest = {(const char *)data + 1 + HEAD_BYTES, size - 1 - HEAD_BYTES};
    buffer_append(&file, data + 1, HEAD_BYTES);
    if (data[0] & 1)
        memcpy(file.data + HEAD_BYTES - 8, &(uint64_t){hash_bytes((span){file.data, HEAD_BYTES - 8})}, 8);
    buffer_append(&file, rest.data, data[0] & 2 ? rest.size : 0);
    entry_put(&file, file.size - HEAD_BYTES, &(entry){.document_count = data[0] >> 6, .documents = rest});

    const char *dir = scratch_folder();
    char *path = series_path(&journal_series, dir, 0);
    series_prepare(&journal_series, dir, NULL);
    scratch_write(path, buffer_span(&file));
    uint64_t end;
    if (journal_find_end(dir, &end, NULL) == OK)
        replay(dir, end);
    free(path);
    buffer_free(&file);
    return 0;
}
