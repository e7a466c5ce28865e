/* Languages disagree on which mark opens a quotation (“a”, „a“, »a«, ”a”), so a mark belongs to the word that
 * it leans on. Only where it leans on both or neither (« a », 「甲」) does its Unicode category decide. */
#include "text/punctuation.h"

#include "base/ascii.h"
#include "text/segmenter.h"

#include <unicode/uchar.h>

enum { GAP_BYTES_MAX = 32 };

static bool is_quotation_mark(UChar32 c)
{
    return c < 0x80 ? c == '"' || c == '\'' || c == '`' : u_hasBinaryProperty(c, UCHAR_QUOTATION_MARK);
}

static bool has_space(span gap, uint32_t from, uint32_t to)
{
    while (from < to)
        if (u_isblank(character_next(gap, &from)))
            return true;
    return false;
}

/* Either token is NULL at that end of the sentence. */
static void read_gap(span gap, token *left, token *right)
{
    uint8_t of_left = 0, of_right = 0;
    for (uint32_t at = 0, next = 0; at < gap.size; at = next) {
        UChar32 c = character_next(gap, &next);
        uint32_t category = U_GET_GC_MASK(c);
        if (is_quotation_mark(c)) {
            bool is_off_left = !left || has_space(gap, 0, at);
            bool is_off_right = !right || has_space(gap, next, (uint32_t)gap.size);
            bool leans = is_off_left != is_off_right;
            if (leans ? is_off_left : category & (U_GC_PS_MASK | U_GC_PI_MASK))
                of_right |= TOKEN_OPENS_QUOTE;
            else if (leans || category & (U_GC_PE_MASK | U_GC_PF_MASK))
                of_left |= TOKEN_CLOSES_QUOTE;
        } else if (c == ',' || category & (U_GC_PD_MASK | U_GC_PS_MASK)) {
            bool is_hyphen = right && right->flags & TOKEN_JOINED;
            of_right |= is_hyphen ? TOKEN_HYPHENATED : TOKEN_SET_OFF;
        }
    }
    if (left)
        left->flags |= of_left;
    if (right)
        right->flags |= of_right;
}

void punctuation_flag(span typed, uint32_t typed_at, token *tokens, uint32_t count)
{
    uint32_t end = tokens[0].typed_at - typed_at;
    if (end > 0 && end <= GAP_BYTES_MAX)
        read_gap((span){typed.data, end}, NULL, tokens);
    end += tokens[0].typed_size;
    for (token *t = tokens + 1; t < tokens + count; t++) {
        span gap = {typed.data + end, t->typed_at - typed_at - end};
        /* A space, and a comma and a space, are nine gaps in ten, and take no branch. */
        unsigned has_comma = gap.data[0] == ',';
        if (__builtin_expect(gap.size == 1 + has_comma && gap.data[has_comma] == ' ', true))
            t->flags |= (uint8_t)(has_comma * TOKEN_SET_OFF);
        else if (gap.size <= GAP_BYTES_MAX)
            read_gap(gap, t - 1, t);
        end += (uint32_t)gap.size + t->typed_size;
    }
    span last = {typed.data + end, typed.size - end};
    if (last.size <= GAP_BYTES_MAX && !span_equal(last, span_of(".")))
        read_gap(last, tokens + count - 1, NULL);
    for (token *t = tokens; t < tokens + count; t++) {
        bool has_second = t->typed_size > 1;
        t->flags |= (has_second & ascii_is_upper(typed.data[t->typed_at - typed_at + has_second])) *
                    TOKEN_SECOND_CAPITAL;
    }
}
