#include "meaning/drift/features.h"

#include "base/memory.h"

#include <math.h>

enum { CUE_REACH = 3, HISTORY_WINDOWS = 12, COUNT_CAP = 60, NAME_STORIES_MIN = 12, NAME_HISTORY_WINDOWS = 3 };
#define SURGE_LOG 2.5F /* Of the stories, and of the ratio. */
#define TAKEN_OVER_MIN 0.35F
#define TITLE_QUOTED 0.6F /* A name that is quoted more often is the title of a work. */

/* A candidate, and where it is used. */
typedef struct {
    const bursts *bursts;
    const recent_text *text;
    const candidate *c;
    float each; /* One use's share. */
} subject;

static float log_count(double count)
{
    return log1pf((float)MIN(count, COUNT_CAP));
}

static bool in_sentence(const recent_text *t, uint32_t at)
{
    return at < t->token_count && !(t->flags[at] & PLACE_OPENS_SENTENCE);
}

static uint16_t classes_before(const recent_text *t, uint32_t at)
{
    return in_sentence(t, at) ? recent_word(t, at - 1)->classes : 0;
}

static uint16_t classes_at(const recent_text *t, uint32_t at)
{
    return in_sentence(t, at) ? recent_word(t, at)->classes : 0;
}

void features_set_counts(features *f, story_counts counts)
{
    f->past_stories = log1pf((float)counts.past);
    f->burst = logf((float)CLAMP(burst_ratio(counts), 1, 300));
    f->history = logf((float)CLAMP(counts.past_tokens / counts.recent_tokens, 1, HISTORY_WINDOWS));
    f->word_surge = f->plain_word * MAX(f->stories - SURGE_LOG, 0) * MAX(f->burst - SURGE_LOG, 0);
}

/* WORD_NAMING, WORD_CALLING or 0, for a cue that only function words part from the place. */
static uint16_t cue_before(const recent_text *t, uint32_t at)
{
    for (uint32_t reach = 0; reach < CUE_REACH && in_sentence(t, at); reach++) {
        uint16_t classes = recent_word(t, --at)->classes;
        if (classes & WORD_NAMING || (classes & WORD_CALLING && classes_before(t, at) & WORD_HEDGE))
            return WORD_NAMING;
        if (classes & WORD_CALLING)
            return reach == 0 ? WORD_CALLING : 0;
        if (recent_is_content(t, at))
            break;
    }
    return 0;
}

static bool is_glossed(const recent_text *t, uint32_t at, uint32_t end)
{
    return (classes_at(t, end) & WORD_GLOSS && t->flags[end] & TOKEN_SET_OFF) ||
           ((classes_before(t, at) & (WORD_GLOSS | WORD_ARTICLE)) == WORD_GLOSS &&
            t->flags[at - 1] & TOKEN_SET_OFF);
}

static void measure_marks(const subject *s, features *f)
{
    const recent_text *t = s->text;
    uint32_t stories = 0, quoted = 0, plain = 0, named = 0, called = 0, glossed = 0;
    for (const window_use *use = s->c->uses, *end = use + s->c->use_count; use != end; stories++) {
        bool is_quoted = false, has_gloss = false, is_plain = false;
        uint16_t cues = 0;
        for (uint32_t story = use->story; use != end && use->story == story; use++) {
            bool is_marked = ngram_is_marked(t, use->at, s->c->length);
            is_quoted |= is_marked;
            is_plain |= !(t->flags[use->at] & (PLACE_IN_QUOTATION | PLACE_IN_TITLE));
            f->reported += s->each * (float)((t->flags[use->at] & PLACE_REPORTED) != 0);
            f->among_quotes += s->each * (float)((t->flags[use->at] & PLACE_AMONG_QUOTES) != 0);
            cues |= cue_before(t, use->at);
            has_gloss |= is_glossed(t, use->at, use->at + s->c->length);
            f->in_speech += s->each * (float)(!is_marked && t->flags[use->at] & PLACE_IN_QUOTATION);
            f->in_titles += s->each * (float)((t->flags[use->at] & PLACE_IN_TITLE) != 0);
            f->hyphenated += s->each * (float)(s->c->length > 1 && t->flags[use->at + 1] & TOKEN_HYPHENATED);
        }
        quoted += is_quoted;
        plain += is_plain;
        named += (cues & WORD_NAMING) != 0;
        called += (cues & WORD_CALLING) != 0;
        glossed += has_gloss;
    }
    story_counts marks = bursts_mark_counts(s->bursts, mark_key(s->c->key));
    f->quoted = sqrtf((float)quoted / (float)stories);
    f->quoted_stories = log_count(quoted);
    f->quoted_before = log_count(marks.past);
    f->quoted_and_plain = log_count(MIN(quoted, plain));
    f->plain = (float)plain / (float)stories;
    f->named = sqrtf((float)named / (float)stories);
    f->named_stories = log_count(named);
    f->called = sqrtf((float)called / (float)stories);
    f->glossed = (float)glossed / (float)(stories + 2);
}

/* Smoothed towards the prior, as if that had been seen twice. */
static float habit_share(const word_entry *word, habit part, habit whole, float prior)
{
    return (word->habits[part] + 2 * prior) / (word->habits[whole] + 2);
}

static float capital_habit(const word_entry *word)
{
    bool is_ordinary = word->classes & WORD_LISTED, is_proper = word->classes & WORD_LISTED_NAME;
    return habit_share(word, HABIT_CAPITAL, HABIT_CASED, is_ordinary == is_proper ? 0.5F : (float)is_proper);
}

static bool is_name(const word_entry *word)
{
    return word->classes & WORD_LISTED_NAME && !(word->classes & WORD_FUNCTION) && capital_habit(word) > 0.9F;
}

static void measure_capitals(const subject *s, features *f)
{
    const recent_text *t = s->text;
    float cased = 0, all = 0, some = 0, beside = 0, beside_name = 0;
    for (const window_use *use = s->c->uses; use != s->c->uses + s->c->use_count; use++) {
        uint32_t end = use->at + s->c->length, words = 0, capitals = 0;
        for (uint32_t at = use->at; at < end; at++)
            if (recent_case_tells(t, at) && !(t->flags[at] & (PLACE_FUNCTION_WORD | TOKEN_NUMBER))) {
                words++;
                capitals += (t->flags[at] & (TOKEN_CAPITAL | TOKEN_SECOND_CAPITAL)) != 0;
            }
        f->personal +=
            s->each * (float)(((classes_before(t, use->at) | classes_at(t, end)) & WORD_PERSONAL) != 0);
        f->acronym += s->each * (float)((t->flags[use->at] & TOKEN_SECOND_CAPITAL) != 0);
        if (words == 0)
            continue;
        cased++;
        all += (float)(capitals == words);
        some += (float)(capitals > 0 && capitals < words);
        bool left = recent_is_joined(t, use->at) && t->flags[use->at - 1] & TOKEN_CAPITAL;
        bool right = recent_is_joined(t, end) && t->flags[end] & TOKEN_CAPITAL;
        beside += (float)((left && recent_case_tells(t, use->at - 1)) || right);
        beside_name += (float)((left && is_name(recent_word(t, use->at - 1))) ||
                               (right && is_name(recent_word(t, end))));
    }
    f->capitalised = (all + f->known_name / 2) / (cased + 0.5F);
    f->only_in_titles = 1 / (1 + cased);
    f->beside_name = cased ? beside_name / cased : 0;
    f->partly_capitalised = cased ? some / cased : 0;
    f->beside_capital = cased ? beside / cased : 0;
    float lower_case = MAX(1 - f->capitalised - f->partly_capitalised, 0);
    f->coinage = f->unlisted * lower_case;
    f->named_name = (1 - lower_case) * MAX(f->named, f->called);
    f->quoted_title = f->capitalised * f->quoted;
    f->common_word = f->ordinary_word * MIN(f->rarest_word, 1);
    f->plain_word = s->c->length == 1 ? lower_case : 0;
    f->taken_over = f->ordinary_word * MAX(f->capitalised - f->known_name, 0);
}

typedef struct {
    float distinct, commonest; /* As shares. A 0 is never the commonest. */
} spread;

static spread spread_of(uint64_t *values, uint32_t count)
{
    enum { SLOTS = 256 };
    _Static_assert(SLOTS > 2 * CANDIDATE_USES_MAX, "the table needs room");
    uint8_t firsts[SLOTS] = {0}, counts[CANDIDATE_USES_MAX + 1] = {0};
    uint32_t distinct = 0, most = 0;
    for (uint32_t i = 0; i < count; i++) {
        size_t slot = values[i] % SLOTS;
        while (firsts[slot] && values[firsts[slot] - 1] != values[i])
            slot = (slot + 1) % SLOTS;
        if (!firsts[slot]) {
            firsts[slot] = (uint8_t)(i + 1);
            distinct++;
        }
        uint32_t seen = ++counts[firsts[slot]];
        most = values[i] ? MAX(most, seen) : most;
    }
    return (spread){(float)distinct / (float)count, (float)most / (float)count};
}

/* The words on one side, up to the first that is no function word, if nothing parts them from the place. */
static uint64_t attachment(const recent_text *t, uint32_t edge, bool leftwards)
{
    uint64_t key = 0;
    for (uint32_t reach = 0; reach < CUE_REACH && recent_is_joined(t, edge); reach++) {
        uint32_t at = leftwards ? --edge : edge++;
        key = hash_pair(key, recent_word(t, at)->singular_hash);
        if (recent_is_content(t, at))
            return key;
    }
    return 0;
}

static uint64_t two_words(const recent_text *t, uint32_t edge, bool leftwards)
{
    uint64_t key = 0;
    for (uint32_t reach = 0; reach < 2 && in_sentence(t, edge); reach++)
        key = hash_pair(key, recent_word(t, leftwards ? --edge : edge++)->hash);
    return key;
}

static void measure_neighbours(const subject *s, features *f)
{
    enum { LEFT, RIGHT, ATTACHED_LEFT, ATTACHED_RIGHT, SOURCE, KINDS };
    const recent_text *t = s->text;
    uint64_t seen[KINDS][CANDIDATE_USES_MAX];
    uint32_t count = s->c->use_count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = s->c->uses[i].at, end = at + s->c->length;
        seen[LEFT][i] = two_words(t, at, true);
        seen[RIGHT][i] = two_words(t, end, false);
        seen[ATTACHED_LEFT][i] = cue_before(t, at) ? 0 : attachment(t, at, true);
        seen[ATTACHED_RIGHT][i] = attachment(t, end, false);
        seen[SOURCE][i] = t->stories[s->c->uses[i].story].source;
        uint16_t before = classes_before(t, at), after = recent_is_joined(t, end) ? classes_at(t, end) : 0;
        f->attributive += s->each * (float)(before & WORD_DETERMINER && recent_is_joined(t, end) &&
                                            recent_is_content(t, end));
        f->before_preposition += s->each * (float)((after & (WORD_PREPOSITION | WORD_DETERMINER)) != 0);
        f->ends_phrase += s->each * (float)(!recent_is_joined(t, end) || !recent_is_content(t, end));
    }
    f->left_variety = spread_of(seen[LEFT], count).distinct;
    f->right_variety = spread_of(seen[RIGHT], count).distinct;
    float left = spread_of(seen[ATTACHED_LEFT], count).commonest,
          right = spread_of(seen[ATTACHED_RIGHT], count).commonest;
    f->fixed_neighbour = MAX(left, right) * MAX(left, right);
    uint64_t latest = t->stories[s->c->uses[0].story].source;
    float expected = (float)bursts_mark_counts(s->bursts, latest).recent / (float)t->story_count;
    for (uint32_t i = 0; i < count; i++)
        f->one_source += seen[SOURCE][i] == latest ? s->each : 0;
    f->one_source = MAX(f->one_source - expected, 0);
}

static void measure_words(const subject *s, features *f)
{
    const recent_text *t = s->text;
    uint32_t first = s->c->uses[0].at, last = first + s->c->length - 1;
    float rarest = INFINITY, commonest = 0, calmest = INFINITY;
    for (uint32_t at = first; at <= last; at++) {
        const word_entry *word = recent_word(t, at);
        f->calendar = MAX(f->calendar, (float)(word->classes & WORD_CALENDAR || t->flags[at] & TOKEN_NUMBER));
        if (word->classes & WORD_FUNCTION || !ngram_is_counted(t, at, 1)) {
            f->inner_function_word = MAX(f->inner_function_word, (float)(at > first && at < last));
            continue;
        }
        story_counts counts = bursts_counts(s->bursts, ngram_key(t, at, 1));
        float per_million = (float)(1e6 * counts.past / MAX(counts.past_tokens, 1));
        rarest = MIN(rarest, per_million);
        commonest = MAX(commonest, per_million);
        calmest = MIN(calmest, (float)burst_ratio(counts));
        f->coverage = MAX(f->coverage, (float)s->c->stories / (float)MAX(counts.recent, s->c->stories));
        f->unlisted = MAX(f->unlisted, (float)!(word->classes & (WORD_LISTED | WORD_LISTED_NAME)));
        f->known_name = MAX(f->known_name, capital_habit(word));
    }
    const word_entry *head = recent_word(t, last);
    f->rarest_word = log1pf(MIN(rarest, commonest));
    f->commonest_word = log1pf(commonest);
    f->calmest_word = logf(CLAMP(calmest, 1, 20));
    f->coverage = s->c->length > 1 ? sqrtf(f->coverage) : 0;
    f->head_noun = habit_share(head, HABIT_ENDS_PHRASE, HABIT_USES, 0.7F);
    f->first_verb = sqrtf(habit_share(recent_word(t, first), HABIT_AS_VERB, HABIT_USES, 0.05F));
    f->first_predicative = sqrtf(habit_share(recent_word(t, first), HABIT_PREDICATIVE, HABIT_USES, 0.05F));
    f->head_participle = (float)((head->classes & WORD_PARTICIPLE) != 0);
    f->head_abstract = (float)((head->classes & WORD_ABSTRACT) != 0);
    f->ordinary_word = (float)(s->c->length == 1 && head->classes & WORD_LISTED);
    f->in_dictionary = (float)headwords_have(s->bursts->dictionary, s->c->key);
    f->loose_end = (float)!s->c->is_counted;
}

/* How much commoner a part of it is that bursts too, as coronavirus does in "coronavirus outbreak". */
static float borrowed_burst(const subject *s)
{
    double most = 1;
    uint32_t first = s->c->uses[0].at, end = first + s->c->length;
    for (uint32_t length = 1; length < s->c->length; length++)
        for (uint32_t at = first; at + length <= end; at++) {
            story_counts part = bursts_counts(s->bursts, ngram_key(s->text, at, length));
            if (ngram_is_counted(s->text, at, length) && burst_ratio(part) >= 5)
                most = MAX(most, part.recent / s->c->stories);
        }
    return logf((float)most);
}

features features_of(const bursts *b, const candidate *c)
{
    subject s = {b, &b->text, c, 1 / (float)c->use_count};
    features f = {.stories = log_count(c->stories),
                  .days = log_count(c->days),
                  .repetition = logf((float)c->use_total / (float)c->stories),
                  .borrowed = borrowed_burst(&s)};
    measure_marks(&s, &f);
    measure_words(&s, &f);
    measure_capitals(&s, &f);
    measure_neighbours(&s, &f);
    features_set_counts(&f, bursts_counts_of(b, c));
    f.may_be_new_name = (float)(f.taken_over > TAKEN_OVER_MIN && c->stories >= NAME_STORIES_MIN &&
                                f.calendar == 0 && f.quoted < TITLE_QUOTED &&
                                b->past_tokens >= NAME_HISTORY_WINDOWS * (double)b->text.token_count);
    return f;
}
