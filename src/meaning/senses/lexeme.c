#include "meaning/senses/lexeme.h"

#include "base/memory.h"
#include "base/scan.h"
#include "base/utf8.h"

#include <assert.h>
#include <math.h>

enum { LABEL_PHRASES = 2, LABEL_WORDS = 3 };
enum { FLAG_FOLLOWED = 1, FLAG_DORMANT = 2, FLAG_MERGE_UNTOLD = 4, FLAG_TAUGHT_WHOLE = 8 };

lexeme *lexeme_new(span word)
{
    lexeme *x = NEW(lexeme, 1);
    x->word = memory_printf("%.*s", SPAN_ARGS(word));
    return x;
}

void prototype_settle_memory(prototype *p, float turn)
{
    bag_close(&p->remembered, SIZE_MAX);
    for (size_t i = 0; i < p->remembered.count; i++)
        p->remembered.items[i].weight = turn;
}

prototype prototype_copy(const prototype *p)
{
    prototype copy = *p;
    copy.contexts = bag_copy(&p->contexts);
    copy.signature = bag_copy(&p->signature);
    copy.remembered = bag_copy(&p->remembered);
    return copy;
}

void prototype_free(prototype *p)
{
    bag_free(&p->contexts);
    bag_free(&p->signature);
    bag_free(&p->remembered);
}

void lexeme_free(lexeme *x)
{
    if (!x)
        return;
    for (size_t k = 0; k < x->count; k++) {
        sense *s = &x->senses[k];
        while (s->prototype_count)
            sense_remove_prototype(s, 0);
        free(s->prototypes);
        free(s->id);
        free(s->name);
        free(s->words);
        free(s->phrases);
    }
    bag_free(&x->nearest);
    for (int side = 0; side < FLANKS; side++)
        bag_free(&x->beside[side]);
    free(x->senses);
    free(x->word);
    free(x);
}

sense *lexeme_add(lexeme *x)
{
    RESIZE(x->senses, x->count + 1);
    x->senses[x->count] =
        (sense){.successor = SENSE_NONE, .onset_s = TIME_NONE, .born_s = TIME_NONE, .reported_s = TIME_NONE};
    return &x->senses[x->count++];
}

int lexeme_find(const lexeme *x, span id)
{
    for (size_t k = 0; k < x->count; k++)
        if (span_equal(span_of(x->senses[k].id), id))
            return (int)k;
    return SENSE_NONE;
}

int lexeme_root(const lexeme *x, int place)
{
    while (x->senses[place].successor != SENSE_NONE)
        place = x->senses[place].successor;
    return place;
}

size_t lexeme_standing(const lexeme *x)
{
    size_t count = 0;
    for (size_t k = 0; k < x->count; k++)
        count += x->senses[k].successor == SENSE_NONE;
    return count;
}

bool lexeme_holds_others(const lexeme *x, int root)
{
    for (int k = 0; k < (int)x->count; k++)
        if (k != root && x->senses[k].prototype_count && lexeme_root(x, k) == root)
            return true;
    return false;
}

const char *lexeme_name(const lexeme *x, int root)
{
    const char *name = x->senses[root].name;
    for (int k = 0; !name && k < (int)x->count; k++)
        name = lexeme_root(x, k) == root ? x->senses[k].name : NULL;
    return name;
}

bool lexeme_pins(const lexeme *x, int place)
{
    int root = lexeme_root(x, place);
    for (int k = 0; k < (int)x->count; k++) {
        const sense *s = &x->senses[k];
        if ((s->name || s->is_followed || sense_has_prototype(s, PROTOTYPE_TAUGHT)) &&
            lexeme_root(x, k) == root)
            return true;
    }
    return lexeme_holds_others(x, root);
}

bool lexeme_has_pins(const lexeme *x)
{
    for (int k = 0; k < (int)x->count; k++)
        if (lexeme_pins(x, k))
            return true;
    return false;
}

void sense_add_prototype(sense *s, prototype p)
{
    RESIZE(s->prototypes, s->prototype_count + 1);
    s->prototypes[s->prototype_count++] = p;
}

void sense_remove_prototype(sense *s, size_t index)
{
    prototype_free(&s->prototypes[index]);
    memmove(s->prototypes + index, s->prototypes + index + 1,
            (--s->prototype_count - index) * sizeof(prototype));
}

bool sense_has_prototype(const sense *s, prototype_kind kind)
{
    for (size_t i = 0; i < s->prototype_count; i++)
        if (s->prototypes[i].kind == kind)
            return true;
    return false;
}

/* Whether a word of the spelling is among those of the phrases. */
static bool is_said(span phrases, span spelling)
{
    while (phrases.size)
        for (span phrase = span_trim(span_split(&phrases, ',')); phrase.size;)
            for (span word = span_split(&phrase, ' '), rest = spelling; rest.size;)
                if (span_equal(word, span_split(&rest, '_')))
                    return true;
    return false;
}

char *sense_label(const sense *s)
{
    buffer label = {0};
    buffer_append(&label, "", 0);
    span rest = span_of(s->phrases);
    for (int i = 0; i < LABEL_PHRASES && rest.size; i++) {
        span phrase = span_split(&rest, ',');
        buffer_printf(&label, "%s%.*s", i ? ", " : "", SPAN_ARGS(phrase));
    }
    size_t phrases_size = label.size;
    rest = span_of(s->words);
    for (int said = 0; said < LABEL_WORDS && rest.size;) {
        span word = span_split(&rest, ' ');
        if (!is_said((span){label.data, phrases_size}, word))
            buffer_printf(&label, "%s%.*s", said++ ? ", " : phrases_size ? "; " : "", SPAN_ARGS(word));
    }
    for (char *joint = label.data; (joint = strchr(joint, '_'));)
        *joint = ' ';
    return label.data;
}

static void put_prototype(sink *s, const prototype *p)
{
    put_u32(s, p->kind);
    put_u32(s, p->gave_name);
    put_f32(s, p->size);
    put_f32(s, p->capitals);
    bag_put(s, &p->contexts);
    bag_put(s, &p->signature);
    bag_put(s, &p->remembered);
}

static prototype get_prototype(source *s)
{
    uint32_t kind = get_u32(s);
    prototype p = {.kind = (prototype_kind)kind, .gave_name = get_u32(s) != 0};
    p.size = get_f32(s);
    p.capitals = get_f32(s);
    p.contexts = bag_get(s);
    p.signature = bag_get(s);
    p.remembered = bag_get(s);
    source_require(s, kind <= PROTOTYPE_TAUGHT && isfinite(p.size) && p.size >= 0 && p.capitals >= 0 &&
                          p.capitals <= 1);
    return p;
}

static void put_sense(sink *s, const sense *item)
{
    put_span(s, span_of(item->id));
    put_span(s, span_of(item->name));
    put_span(s, span_of(item->words));
    put_span(s, span_of(item->phrases));
    put_i64(s, item->successor);
    put_i64(s, item->onset_s);
    put_i64(s, item->born_s);
    put_i64(s, item->reported_s);
    put_f32(s, item->weight);
    put_u32(s, item->doubts);
    put_u32(s, (item->is_followed ? FLAG_FOLLOWED : 0) | (item->is_dormant ? FLAG_DORMANT : 0) |
                   (item->merge_is_untold ? FLAG_MERGE_UNTOLD : 0) |
                   (item->is_taught_whole ? FLAG_TAUGHT_WHOLE : 0));
    put_u32(s, (uint32_t)item->prototype_count);
    for (size_t i = 0; i < item->prototype_count; i++)
        put_prototype(s, &item->prototypes[i]);
}

static char *get_text(source *s)
{
    span text = get_span(s);
    return source_require(s, utf8_is_valid(text)) && text.size ? memory_printf("%.*s", SPAN_ARGS(text))
                                                               : NULL;
}

static int64_t get_time(source *s)
{
    int64_t time_s = get_i64(s);
    source_require(s, time_s == TIME_NONE || time_is_possible(time_s));
    return time_s;
}

static void get_sense(source *s, size_t sense_count, sense *item)
{
    item->id = get_text(s);
    item->name = get_text(s);
    item->words = get_text(s);
    item->phrases = get_text(s);
    int64_t successor = get_i64(s);
    if (source_require(s, item->id && successor >= SENSE_NONE && successor < (int64_t)sense_count))
        item->successor = (int)successor;
    item->onset_s = get_time(s);
    item->born_s = get_time(s);
    item->reported_s = get_time(s);
    item->weight = get_f32(s);
    item->doubts = get_u32(s);
    uint32_t flags = get_u32(s);
    item->is_followed = flags & FLAG_FOLLOWED;
    item->is_taught_whole = flags & FLAG_TAUGHT_WHOLE;
    item->is_dormant = flags & FLAG_DORMANT;
    item->merge_is_untold = flags & FLAG_MERGE_UNTOLD;
    for (uint32_t left = get_count(s, sizeof(uint32_t)); left > 0 && !s->failed; left--)
        sense_add_prototype(item, get_prototype(s));
}

void lexeme_put(sink *s, const lexeme *x)
{
    bag_put(s, &x->nearest);
    for (int side = 0; side < FLANKS; side++)
        bag_put(s, &x->beside[side]);
    put_f32(s, x->sampled);
    put_f32(s, x->fit_min);
    put_f32(s, x->fit_typical);
    put_u32(s, (uint32_t)x->count);
    for (size_t k = 0; k < x->count; k++)
        put_sense(s, &x->senses[k]);
}

static bool every_id_leads_somewhere(const lexeme *x)
{
    for (size_t k = 0; k < x->count; k++) {
        size_t steps = 0;
        for (int place = (int)k; place != SENSE_NONE; place = x->senses[place].successor)
            if (steps++ == x->count)
                return false;
    }
    return true;
}

lexeme *lexeme_get(source *s, span word)
{
    lexeme *x = lexeme_new(word);
    x->nearest = bag_get(s);
    for (int side = 0; side < FLANKS; side++)
        x->beside[side] = bag_get(s);
    x->sampled = get_f32(s);
    x->fit_min = get_f32(s);
    x->fit_typical = get_f32(s);
    for (size_t count = get_count(s, sizeof(uint64_t)); x->count < count && !s->failed;)
        get_sense(s, count, lexeme_add(x));
    if (!s->failed && source_require(s, lexeme_standing(x) <= SENSES_MAX && every_id_leads_somewhere(x)))
        return x;
    lexeme_free(x);
    return NULL;
}

lexeme *lexeme_copy(const lexeme *x)
{
    buffer bytes = {0};
    sink out = sink_to_buffer(&bytes);
    lexeme_put(&out, x);
    source in = source_of(buffer_span(&bytes));
    lexeme *copy = lexeme_get(&in, span_of(x->word));
    assert(copy);
    buffer_free(&bytes);
    return copy;
}
