/* Removes stories from every place that holds their text: the journal, the archive and the events that quote
 * them. The replay that this begins then takes them out of the model. It may be done again after a crash. */
#pragma once

#include "engine/learner/archiver.h"
#include "keep/store/requests.h"

/* Only the learner's thread calls it, between two stories. */
status forget_stories(shared_state *shared, archiver *ar, const request *asked, error *err);
