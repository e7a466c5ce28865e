#include "input/text/caseless.h"

#include "base/hash.h"
#include "base/memory.h"

#include <unicode/unorm2.h>
#include <unicode/ustring.h>

enum { GROWTH_MAX = 18, BYTES_PER_UNIT = 3 }; /* One character can become 18 under NFKC. */

buffer caseless_key(span name)
{
    int32_t size = (int32_t)name.size, room = GROWTH_MAX * size + 1;
    UChar *typed = NEW(UChar, name.size + 1), *folded = NEW(UChar, (size_t)room);
    UErrorCode code = U_ZERO_ERROR;
    u_strFromUTF8WithSub(typed, size + 1, &size, name.data, size, 0xfffd, NULL, &code);
    size = unorm2_normalize(unorm2_getNFKCCasefoldInstance(&code), typed, size, folded, room, &code);
    buffer key = {0};
    room = BYTES_PER_UNIT * size + 1;
    u_strToUTF8(buffer_extend(&key, (size_t)room), room, &size, folded, size, &code);
    buffer_truncate(&key, U_SUCCESS(code) ? (size_t)size : 0);
    free(folded);
    free(typed);
    return key;
}

uint64_t caseless_hash(span name)
{
    buffer key = caseless_key(name);
    uint64_t hash = hash_bytes(buffer_span(&key));
    buffer_free(&key);
    return hash;
}
