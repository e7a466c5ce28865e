#include "learn/model/frozen_round.h"

#include <stdlib.h>

void frozen_round_drop_text(frozen_round *f)
{
    round_buffer_free(&f->buffered);
    free(f->renumbered);
    f->view.renumbered = f->renumbered = NULL;
}

void frozen_round_free(frozen_round *f)
{
    frozen_round_drop_text(f);
    lexicon_free_copy(&f->lexicon);
    *f = (frozen_round){0};
}
