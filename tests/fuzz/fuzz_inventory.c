/* Any bytes as a stored lexeme, a round's changes, the screen's state and a sense's id. */
#include "base/memory.h"
#include "meaning/inventory/sense_change.h"
#include "meaning/senses/lexeme.h"
#include "meaning/senses/sense_id.h"
#include "meaning/senses/shift_screen.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span bytes = {(const char *)data, size};
    source s = source_of(bytes);
    lexeme *x = lexeme_get(&s, span_of("word"));
    for (int place = 0; x && place < (int)x->count; place++) {
        lexeme_pins(x, place);
        free(sense_label(&x->senses[place]));
    }
    lexeme_free(x ? lexeme_copy(x) : NULL);
    lexeme_free(x);

    s = source_of(bytes);
    sense_changes changes = {0};
    sense_changes_get(&s, &changes);
    sense_changes_free(&changes);

    s = source_of(bytes);
    shift_screen *screen = shift_screen_new(MIB);
    shift_screen_load(screen, UINT16_MAX, &s);
    shift_screen_free(screen);

    sense_id id;
    if (sense_id_parse(bytes, &id))
        free(sense_id_spell(id));
    return 0;
}
