/* The senses of one word or phrase, on which every query agrees: those of the inventory if it has the word,
 * and otherwise those that the learner would find. Nothing here writes. */
#pragma once

#include "meaning/inventory/evidence.h"
#include "meaning/inventory/inventory.h"
#include "serve/query/words.h"

enum { EXAMPLES_MAX = 50 };

/* What it points to is borrowed from the session, until the next profile is read. */
typedef struct {
    span word;
    const lexeme *lexeme;
    const tagger *tagger;
    size_t count;        /* Of its standing senses. It has none if it is too rare. */
    lexeme_status state; /* Its revision is 0 unless it is stored. */
    int asked;           /* The index of the sense whose id was typed, or SENSE_NONE. */
    asked_term *rare;    /* NULL unless the word is too rare. */
} profile;

/* Once the session has begun. `typed` is a word, a phrase or a sense's id. Sets the result's `word`, and
 * fails as words_resolve or profile_find_sense does. Free the result in either case. */
status profile_read(query *q, span typed, json_object *result, profile *out, error *err);
void profile_free(profile *p);
/* The standing sense that an id leads to. ERR_NOT_FOUND, with `suggestions`, if it is no id of the word. */
status profile_find_sense(query *q, const profile *p, span id, json_object *result, int *index, error *err);

/* An id as the inventory spells it, or NULL unless it is one of this word. The caller frees the result. */
char *profile_spell_id(query *q, const profile *p, span typed);

/* The index of a use's sense, or SENSE_NONE. */
int profile_tag(const profile *p, const citation *use);
/* Empty for SENSE_NONE. */
span profile_sense_id(const profile *p, int index);
/* Reads and tags a sample of the stories. Free the result in either case. */
status profile_evidence(query *q, const profile *p, const story_filter *filter, evidence *out, error *err);

/* Adds `label` and `name`, which are null for SENSE_NONE. */
void profile_add_label(const profile *p, int index, json_object *record);
/* Adds all that is known of a sense, apart from its uses. */
void profile_describe(const profile *p, int index, json_object *record);
/* Adds `lasting` and `asked`. */
void profile_add_standing(const profile *p, json_object *result);
/* Adds the filter's time as `since` and `until`, the totals, the state of the evidence, and a `note` if that
 * is poor. */
status profile_add_summary(query *q, const profile *p, const story_filter *filter, const evidence *e,
                           json_object *record, error *err);
/* Adds `examples`: up to `limit` good and different ones of the sense, or of SENSE_NONE. */
status profile_add_examples(query *q, const profile *p, const evidence *e, int index, size_t limit,
                            json_object *record, error *err);

/* Adds `share`, `low` and `high`. */
void tally_add_share(const tally *t, int index, json_object *record);
/* Adds `sampled`, `estimated`, `unclear` and `evidence`. */
void evidence_add_state(const evidence *e, json_object *record);
