#include "senses/sense_id.h"

#include "base/memory.h"
#include "base/scan.h"

#include <inttypes.h>

char *sense_id_spell(span word, uint64_t number, bool born)
{
    return memory_printf("%.*s#%s%" PRIu64, SPAN_ARGS(word), born ? "n" : "", number);
}

span sense_id_word(span id)
{
    const char *mark = id.size ? memrchr(id.data, '#', id.size) : NULL;
    return (span){id.data, mark ? (size_t)(mark - id.data) : 0};
}

bool sense_id_names(span id, uint64_t number, bool born)
{
    char *ending = sense_id_spell(span_of(""), number, born);
    bool names = number && span_ends(id, ending);
    free(ending);
    return names;
}
