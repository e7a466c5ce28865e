/* Languages disagree on which mark opens a quotation (“a”, „a“, »a«, ”a”), so a mark belongs to the word that
 * it leans on. Only where it leans on both or neither (« a », 「甲」) does its Unicode category decide. */
#include "input/text/punctuation.h"

#include "input/text/normaliser.h"
#include "input/text/segmenter.h"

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

static void read_marks(span gap, token *left, token *right)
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

/* Whether it is only spaces, or one hyphen, underscore or apostrophe. */
static bool joins(span gap)
{
    for (uint32_t at = 0; at < gap.size;) {
        bool is_first = at == 0;
        UChar32 c = character_next(gap, &at);
        if (c != ' ' && !u_isblank(c))
            return is_first && at == gap.size && (is_hyphen(c) || c == '_' || is_apostrophe(c));
    }
    return true;
}

void punctuation_read_gap(span gap, token *left, token *right)
{
    if (right)
        right->flags = (uint8_t)((right->flags & ~TOKEN_GAP_FLAGS) | (left && joins(gap) ? TOKEN_JOINED : 0));
    bool says_nothing = gap.size == 1 && (gap.data[0] == ' ' || gap.data[0] == '.');
    if (!says_nothing && gap.size <= GAP_BYTES_MAX)
        read_marks(gap, left, right);
}
