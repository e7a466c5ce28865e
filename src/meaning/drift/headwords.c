#include "meaning/drift/headwords.h"

#include "base/memory.h"
#include "base/scan.h"
#include "meaning/drift/ngram.h"

/* cmake/language.cmake makes the list from Debian's wordnet-base. */
__asm__(".pushsection .rodata\n"
        ".globl english_headwords\n.hidden english_headwords\n"
        "english_headwords: .incbin \"" HEADWORDS_FILE "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char english_headwords[] __attribute__((visibility("hidden")));

enum { SLOTS = 1 << 18 };

/* Open addressing, with the top half of each key. */
struct headwords {
    uint32_t slots[SLOTS];
};

static uint32_t tag_of(uint64_t key)
{
    return (uint32_t)(key >> 32) | 1;
}

static size_t find_slot(const headwords *h, uint64_t key)
{
    size_t slot = key % SLOTS;
    while (h->slots[slot] && h->slots[slot] != tag_of(key))
        slot = (slot + 1) % SLOTS;
    return slot;
}

headwords *headwords_new(void)
{
    headwords *h = NEW(headwords, 1);
    size_t room = (size_t)SLOTS / 4 * 3;
    for (span rest = span_of(english_headwords); rest.size && room; room--) {
        uint64_t key = ngram_key_of_spelling(span_split(&rest, '\n'));
        h->slots[find_slot(h, key)] = tag_of(key);
    }
    return h;
}

void headwords_free(headwords *h)
{
    free(h);
}

bool headwords_have(const headwords *h, uint64_t key)
{
    return h->slots[find_slot(h, key)] != 0;
}
