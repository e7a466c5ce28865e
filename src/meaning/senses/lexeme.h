/* A word's entry in the sense inventory: its senses, and what users have made of them. It refers to no
 * lexicon, so it outlasts any snapshot or replay. docs/senses.md has the rules. */
#pragma once

#include "meaning/senses/bag_of_words.h"
#include "meaning/senses/context.h"

enum { SENSES_MAX = 24, SENSE_NONE = -1 }; /* Of those that stand; merged ones are not counted. */

/* These numbers are stored. */
typedef enum {
    PROTOTYPE_CURRENT = 0, /* Each review replaces it. */
    PROTOTYPE_PINNED = 1,  /* The sense as it was when a user took it up. */
    PROTOTYPE_TAUGHT = 2,
} prototype_kind;

/* Of two prototypes that remember a use, the one with the later turn has it. Lessons count on from here. */
enum { TURN_SEEN = 1 };

/* One cluster of a sense's uses. */
typedef struct {
    prototype_kind kind;
    bag contexts;   /* The sum of their words' weights. */
    bag signature;  /* The words nearest to both them and the term. */
    bag remembered; /* The fingerprints of the uses that a user saw in it, or taught. They never leave it. */
    float size;     /* In uses. */
    float capitals; /* The chance that the term has a capital, where that tells. */
    bool gave_name; /* The lesson that made it also named the sense. */
} prototype;

typedef struct {
    char *id;      /* NULL only until a new sense is given one. */
    char *name;    /* Or NULL. */
    char *words;   /* Spellings that describe it, best first, parted by spaces. */
    char *phrases; /* Typical ones, parted by commas. */
    /* The place of the sense that it was merged into, or SENSE_NONE. If a user merged it, it keeps its
     * prototypes, which then count for the successor. */
    int successor;
    prototype *prototypes;
    size_t prototype_count;
    float weight;       /* How much of the term's direction lies along it. */
    int64_t onset_s;    /* When it came into use, or TIME_NONE if it has been there from the start. */
    int64_t born_s;     /* When its birth was reported, or TIME_NONE. */
    int64_t reported_s; /* The start of the share that was last reported, or TIME_NONE. */
    uint32_t doubts;    /* Reviews in a row that took it for part of another sense. */
    bool is_followed, is_dormant;
    bool is_taught_whole; /* A lesson made it, and it ends if all its lessons are undone. */
    bool merge_is_untold; /* Its subscribers have yet to hear of its successor. */
} sense;

typedef struct {
    char *word;
    bag nearest;        /* Words whose sum stands for its direction while the lexicon lacks it. */
    bag beside[FLANKS]; /* How many sampled uses have each token next to the word. */
    float sampled;      /* How many there were. */
    float fit_min;      /* A use that fits worse has no sense. */
    float fit_typical;  /* Before a sense's onset, only a use that fits so well has it. */
    sense *senses;      /* None is ever removed or moved, so that every id answers. */
    size_t count;
} lexeme;

lexeme *lexeme_new(span word);
lexeme *lexeme_copy(const lexeme *x);
void lexeme_free(lexeme *x); /* NULL is fine. */

/* Appends a blank sense. Earlier pointers to senses become invalid. */
sense *lexeme_add(lexeme *x);
/* The place of the sense with this very id, or SENSE_NONE. */
int lexeme_find(const lexeme *x, span id);
/* The place of the standing sense that this one leads to. */
int lexeme_root(const lexeme *x, int place);
size_t lexeme_standing(const lexeme *x);
/* Whether a user has merged other senses into the standing one. */
bool lexeme_holds_others(const lexeme *x, int root);
/* A standing sense's name, or else that of one that was merged into it, or NULL. */
const char *lexeme_name(const lexeme *x, int root);
/* Whether a user has named, taught, followed or merged the sense, so that the engine must leave it be. */
bool lexeme_pins(const lexeme *x, int place);
bool lexeme_has_pins(const lexeme *x);

/* Takes over the prototype. */
void sense_add_prototype(sense *s, prototype p);
void sense_remove_prototype(sense *s, size_t index);
bool sense_has_prototype(const sense *s, prototype_kind kind);
/* Its first phrases, then its first other words. The caller frees the result. */
char *sense_label(const sense *s);
/* Closes the bag of remembered uses, and gives each the turn as its weight. */
void prototype_settle_memory(prototype *p, float turn);
prototype prototype_copy(const prototype *p);
void prototype_free(prototype *p);

/* All but the word. */
void lexeme_put(sink *s, const lexeme *x);
/* NULL, with the source failed, if the bytes make no sense. */
lexeme *lexeme_get(source *s, span word);
