#include "keep/archive/induced_vector.h"

status induce_vector(corpus *c, span term, const use_sample *sample, const lexicon *lex, const alacarte *map,
                     float *out, error *err)
{
    context_sum contexts = {0};
    for (size_t i = 0; i < sample->count; i++) {
        citation cited;
        TRY(corpus_cite(c, term, &sample->items[i].use, &cited, err));
        context_sum_add(&contexts, lex, cited.words, cited.first_token, cited.token_count);
    }
    alacarte_induce(map, &contexts, out);
    return OK;
}
