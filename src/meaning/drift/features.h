/* What the scorer sees of a candidate. A share is of its uses in the window, from 0 to 1. */
#pragma once

#include "meaning/drift/bursts.h"

/* To add one: name it here, set it in features.c, and run bench/drift/fit.py. To remove one, take it out of
 * scorer_weights.h first. */
/* clang-format off */
#define EACH_FEATURE(X) \
    /* How much, and how new. Counts are logs. */ \
    X(stories) \
    X(days) \
    X(repetition)           /* Uses a story. */ \
    X(past_stories) \
    X(burst)                /* Its rate over its earlier rate. */ \
    X(history)              /* How many windows long the past is. */ \
    /* How writers point at it. */ \
    X(quoted)               /* In quotation marks by itself. */ \
    X(quoted_stories) \
    X(quoted_before)        /* Stories that did so in the past. */ \
    X(plain)                /* Outside all quotations and titles. */ \
    X(quoted_and_plain)     /* The lesser count of the two. */ \
    X(in_speech)            /* Within a longer quotation. */ \
    X(reported)             /* Its sentence says who spoke, */ \
    X(among_quotes)         /* or quotes something else too. */ \
    X(named)                /* After so-called, dubbed, the term. */ \
    X(named_stories) \
    X(called) \
    X(glossed)              /* Before ", which", or beside ", or". */ \
    X(hyphenated) \
    X(in_titles) \
    X(only_in_titles) \
    /* Whether it is a name. */ \
    X(capitalised) \
    X(partly_capitalised) \
    X(acronym)              /* Or iPad. */ \
    X(quoted_title)         /* Capitalised and quoted. */ \
    X(named_name)           /* Capitalised and "called". */ \
    X(known_name)           /* A word of it used to have a capital. */ \
    X(beside_capital) \
    X(beside_name) \
    X(personal)             /* Beside Mr., or said. */ \
    X(ordinary_word)        /* It is one word, and in the word list, */ \
    X(taken_over)           /* and has gained this share of capitals, */ \
    X(may_be_new_name)      /* in enough stories to tell. */ \
    /* Whether it is whole. */ \
    X(fixed_neighbour)      /* One word goes with most uses. */ \
    X(left_variety) \
    X(right_variety) \
    X(coverage)             /* Its part of the stories of its rarest word. */ \
    X(borrowed)             /* A part of it bursts, and is commoner. */ \
    X(loose_end)            /* It has a function word at an end. */ \
    /* Whether it is a noun phrase. */ \
    X(ends_phrase) \
    X(attributive)          /* Between a determiner and another word. */ \
    X(before_preposition) \
    X(head_noun)            /* How its last word was used, */ \
    X(first_verb)           /* and its first. */ \
    X(first_predicative) \
    X(head_participle) \
    X(head_abstract) \
    /* What it is made of. */ \
    X(inner_function_word) \
    X(calendar)             /* A month, a holiday or a number. */ \
    X(in_dictionary)        /* The whole of it is a headword. */ \
    X(unlisted)             /* A word that the word list lacks, */ \
    X(coinage)              /* in lower case. */ \
    X(common_word)          /* One listed word that the stream has used. */ \
    X(plain_word)           /* One word in lower case, */ \
    X(word_surge)           /* suddenly everywhere. */ \
    X(rarest_word)          /* Their earlier rates. */ \
    X(commonest_word) \
    X(calmest_word)         /* The least burst among its words. */ \
    X(one_source)           /* One source's excess share of it. */
/* clang-format on */

#define FEATURE_FIELD(name) float name;
#define FEATURE_NUMBER(name) FEATURE_##name,
enum { EACH_FEATURE(FEATURE_NUMBER) FEATURE_COUNT };

typedef union {
    struct {
        EACH_FEATURE(FEATURE_FIELD)
    };
    float values[FEATURE_COUNT];
} features;

/* The candidate has been located, and has a use. Its past is taken from the sketch. */
features features_of(const bursts *b, const candidate *c);
/* Replaces that past by a better count. */
void features_set_counts(features *f, story_counts counts);
