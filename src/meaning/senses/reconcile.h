/* Brings a stored lexeme up to date with senses that were induced afresh, and keeps its ids. Clusters are
 * matched by the uses that they share, as in cluster tracking (Spiliopoulou et al., "MONIC", KDD 2006). */
#pragma once

#include "meaning/senses/tagger.h"

/* `fresh` was induced from `uses`. A sense that finds its match takes over that one's prototype, and one that
 * finds none stays as it is. The rest of `fresh` is appended, without ids. A pinned sense only ever gains a
 * prototype, and nothing is taken up that would cost it the sentences that it remembers. */
void reconcile(lexeme *x, const lexeme *fresh, const background *text, const encoded_uses *uses);
