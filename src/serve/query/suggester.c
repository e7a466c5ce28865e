#include "serve/query/suggester.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/record.h"

#include <stdarg.h>
#include <stdio.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

/* Distances beyond any number of edits that counts as near. */
enum { DISTANCE_PART = 3, DISTANCE_FAR = 4 };

static folded_name fold(span text)
{
    folded_name out = {.count = 0};
    for (size_t at = 0; at < text.size && out.count < SUGGESTION_LETTERS_MAX;) {
        UChar32 letter;
        U8_NEXT((const uint8_t *)text.data, at, text.size, letter);
        out.letters[out.count++] = letter == '_' ? ' ' : u_foldCase(letter, U_FOLD_CASE_DEFAULT);
    }
    return out;
}

/* Letters added, dropped, changed or swapped with the next. Gives up at more than `limit`. */
static int edits_between(const folded_name *a, const folded_name *b, int limit)
{
    int table[SUGGESTION_LETTERS_MAX + 1][SUGGESTION_LETTERS_MAX + 1], fewest = abs(a->count - b->count);
    for (int i = 0; i <= a->count && fewest <= limit; i++) {
        fewest = table[i][0] = i;
        for (int j = 1; j <= b->count; j++) {
            int edits = table[i][j - 1] + 1;
            if (i > 0)
                edits = MIN(MIN(edits, table[i - 1][j] + 1),
                            table[i - 1][j - 1] + (a->letters[i - 1] != b->letters[j - 1]));
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] &&
                a->letters[i - 2] == b->letters[j - 1])
                edits = MIN(edits, table[i - 2][j - 2] + 1);
            table[i][j] = edits;
            fewest = MIN(fewest, edits);
        }
        if (i == a->count)
            return table[i][b->count];
    }
    return limit + 1;
}

/* Whether `part` stands in `whole` as one or more of its words. */
static bool has_words(const folded_name *whole, const folded_name *part)
{
    for (int at = 0, end = part->count; part->count && end <= whole->count; at++, end++)
        if ((at == 0 || !u_isalnum(whole->letters[at - 1])) &&
            (end == whole->count || !u_isalnum(whole->letters[end])) &&
            !memcmp(whole->letters + at, part->letters, (size_t)part->count * sizeof *part->letters))
            return true;
    return false;
}

static int distance_to(const suggester *s, span name)
{
    folded_name other = fold(name);
    int limit = s->typed.count < 2 ? 0 : s->typed.count < 5 ? 1 : 2;
    int edits = edits_between(&s->typed, &other, limit);
    if (edits <= limit)
        return edits;
    return has_words(&s->typed, &other) || has_words(&other, &s->typed) ? DISTANCE_PART : DISTANCE_FAR;
}

suggester suggester_for(span typed, suggestion_policy policy)
{
    return (suggester){.typed = fold(typed), .policy = policy};
}

void suggester_offer(suggester *s, span name, float prior)
{
    int distance = distance_to(s, name);
    size_t at = s->count;
    while (at > 0 && (distance < s->best[at - 1].distance ||
                      (distance == s->best[at - 1].distance && prior > s->best[at - 1].prior)))
        at--;
    if (at == SUGGESTIONS_MAX || (distance == DISTANCE_FAR && s->policy == SUGGEST_NEAR))
        return;
    if (s->count == SUGGESTIONS_MAX)
        free(s->best[--s->count].name);
    memmove(s->best + at + 1, s->best + at, (s->count++ - at) * sizeof *s->best);
    s->best[at].name = memory_printf("%.*s", SPAN_ARGS(name));
    s->best[at].distance = distance;
    s->best[at].prior = prior;
}

status suggester_fail(suggester *s, json_object *result, error *err, const char *format, ...)
{
    char fault[sizeof err->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault, sizeof fault, format, arguments);
    va_end(arguments);

    while (s->count && s->best[0].distance < DISTANCE_FAR && s->best[s->count - 1].distance == DISTANCE_FAR)
        free(s->best[--s->count].name);
    json_object *list = result ? record_add_list(result, "suggestions") : NULL;
    buffer message = {0};
    buffer_printf(&message, "%s", fault);
    for (size_t i = 0; i < s->count; i++) {
        bool last = i + 1 == s->count;
        const char *lead = i == 0 ? "; did you mean " : last ? " or " : ", ";
        buffer_printf(&message, "%s%s%s", lead, s->best[i].name, last ? "?" : "");
        if (list)
            json_object_array_add(list, record_new_text(span_of(s->best[i].name)));
        free(s->best[i].name);
    }
    s->count = 0;
    error_set(err, ERR_NOT_FOUND, "%s", message.data);
    buffer_free(&message);
    return ERR_NOT_FOUND;
}
