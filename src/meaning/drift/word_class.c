#include "meaning/drift/word_class.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/scan.h"

/* Debian's wamerican (SCOWL), one word a line, is built into the program. */
__asm__(".pushsection .rodata\n"
        ".globl english_word_list\n.hidden english_word_list\n"
        "english_word_list: .incbin \"" WORD_LIST_FILE "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char english_word_list[] __attribute__((visibility("hidden")));

static const struct {
    uint16_t classes;
    const char *words;
} CLASSES[] = {
    {WORD_FUNCTION, WORD_LOST},
    /* English. */
    {WORD_FUNCTION | WORD_DETERMINER | WORD_ARTICLE, "the a an"},
    {WORD_FUNCTION | WORD_DETERMINER,
     "this these those its his her their our my your any some no such each every another"},
    {WORD_FUNCTION | WORD_PREPOSITION,
     "of in on at by for from with about against between into through during over under after before without "
     "within toward towards upon among amid across around via per since until despite like than as onto"},
    {WORD_FUNCTION | WORD_BEFORE_VERB,
     "to will would can could should shall might must cannot can't won't don't doesn't didn't couldn't "
     "wouldn't "
     "shouldn't i you he she we they who not has have had having i'm i've i'd i'll we're we've we'll they're "
     "they've you're you've he'd he'll she'd hasn't haven't hadn't"},
    {WORD_FUNCTION,
     "and or but nor if because while although though whether so that which what whom whose when where why "
     "how "
     "it him them us me itself himself herself themselves myself ourselves yourself there here then is are "
     "was "
     "were be been being am isn't aren't wasn't weren't do does did may also very too just only even still "
     "yet "
     "already ever never now again however perhaps probably more most less much many few both either neither "
     "all other others own same up down out off one two three four five six seven eight nine ten said says "
     "say "
     "told according mr mrs ms something anything nothing everything someone anyone everyone"},
    {WORD_COPULA, "is are was were be been being am very too it him them her"},
    {WORD_NAMING,
     "dubbed coined termed nicknamed known term terms phrase slang jargon buzzword euphemism acronym "
     "shorthand slogan mantra catchphrase motto hashtag concept referred refers"},
    {WORD_CALLING, "called call calls calling word label labeled labelled chant chants chanted chanting cry"},
    {WORD_HEDGE, "so what"},
    {WORD_GLOSS, "or which a an meaning where whereby"},
    {WORD_PERSONAL,
     "mr mrs ms dr sen rep gov gen lt col sgt prof rev judge senator justice officer said says told "
     "who wrote spokesman spokeswoman"},
    {WORD_CALENDAR,
     "january february april june july august september october november december jan feb aug sept oct nov "
     "dec "
     "monday tuesday wednesday thursday friday saturday sunday christmas thanksgiving easter halloween "
     "hanukkah "
     "passover ramadan valentine eve holiday holidays today yesterday tomorrow week weekend a.m. p.m."},
    /* The cues of German, French, Spanish, Italian, Portuguese, Dutch, Russian and Chinese. */
    {WORD_NAMING, "sogenannte sogenannten sogenannter sogenanntes begriff schlagwort disant baptisé baptisée "
                  "surnommé surnommée appelé appelée terme llamado llamada llamados llamadas denominado "
                  "denominada término cosiddetto cosiddetta cosiddetti cosiddette chamado chamada zogenaamde "
                  "zogeheten называемый называемая называемые термин 所谓 称为"},
};

static const char PARTICIPLE_ENDINGS[] = "ed ly";
static const char ABSTRACT_ENDINGS[] = "ing ion ism ity ment ance ence ics";
static const char STEM_ENDINGS[] = "ions ion ings ing ers er ists ist ism ed es e s";
static const char UNCOUNTED_ENDINGS[] = "ss us is";
enum { STEM_BYTES_MIN = 3, SLOTS = 1 << 18 };

/* Open addressing. A slot holds a word's classes in its low bits, and the top of its hash above them. */
struct word_classes {
    uint64_t slots[SLOTS];
};

static size_t slot_of(const word_classes *c, uint64_t hash)
{
    size_t slot = hash % SLOTS;
    while (c->slots[slot] && (c->slots[slot] ^ hash) > UINT16_MAX)
        slot = (slot + 1) % SLOTS;
    return slot;
}

static void add_word(word_classes *c, span word, uint16_t classes)
{
    uint64_t hash = hash_bytes(word);
    c->slots[slot_of(c, hash)] |= (hash & ~(uint64_t)UINT16_MAX) | classes;
}

word_classes *word_classes_new(void)
{
    word_classes *c = NEW(word_classes, 1);
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
        for (span rest = span_of(CLASSES[i].words); rest.size;)
            add_word(c, span_split(&rest, ' '), CLASSES[i].classes);
    size_t room = SLOTS / 2;
    for (span rest = span_of(english_word_list); rest.size && room; room--) {
        span typed = span_before(span_split(&rest, '\n'), TOKEN_BYTES_MAX);
        char lowered[TOKEN_BYTES_MAX];
        for (size_t i = 0; i < typed.size; i++)
            lowered[i] = ascii_lower(typed.data[i]);
        add_word(c, (span){lowered, typed.size},
                 ascii_is_upper(span_at(typed, 0)) ? WORD_LISTED_NAME : WORD_LISTED);
    }
    return c;
}

void word_classes_free(word_classes *c)
{
    free(c);
}

/* The size of the first of the endings that the word has, or 0. */
static size_t ending_of(span word, const char *endings)
{
    for (span rest = span_of(endings); rest.size;) {
        span ending = span_split(&rest, ' ');
        if (word.size >= ending.size + STEM_BYTES_MIN &&
            span_equal(span_after(word, word.size - ending.size), ending))
            return ending.size;
    }
    return 0;
}

uint16_t word_classes_of(const word_classes *c, span spelling)
{
    word_form singular = word_singular(spelling);
    return (uint16_t)c->slots[slot_of(c, hash_bytes(spelling))] |
           (ending_of(spelling, PARTICIPLE_ENDINGS) ? WORD_PARTICIPLE : 0) |
           (ending_of(word_form_span(&singular), ABSTRACT_ENDINGS) ? WORD_ABSTRACT : 0);
}

bool word_is(span spelling, uint16_t cue_class)
{
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
        if (CLASSES[i].classes & cue_class && span_among(spelling, CLASSES[i].words) >= 0)
            return true;
    return false;
}

static word_form with_ending(span word, size_t cut, const char *ending)
{
    word_form form = {.size = MIN(word.size - cut, TOKEN_BYTES_MAX)};
    memcpy(form.text, word.data, form.size);
    while (*ending)
        form.text[form.size++] = *ending++;
    return form;
}

word_form word_singular(span spelling)
{
    if (ending_of(spelling, "ies"))
        return with_ending(spelling, 3, "y");
    bool is_plural = ending_of(spelling, "s") && !ending_of(spelling, UNCOUNTED_ENDINGS);
    return with_ending(spelling, is_plural, "");
}

word_form word_plural(span singular)
{
    bool takes_ies = ending_of(singular, "y") && !strchr("aeiou", singular.data[singular.size - 2]);
    return with_ending(singular, takes_ies, takes_ies ? "ies" : "s");
}

span word_stem(span spelling)
{
    return span_before(spelling, spelling.size - ending_of(spelling, STEM_ENDINGS));
}
