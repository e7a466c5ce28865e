#include "text/abbreviations.h"

#include "base/ascii.h"

enum { LISTED_BYTES_MAX = 8, LISTED_LOWER_CASE_BYTES_MAX = 3 };

/* Something always follows these: "Mr. Smith", "vs. Boston". */
static const char leading[] =
    " Mr Mrs Ms Mx Messrs Mme Mlle Dr Drs Prof Rev Fr Hon Gov Sen Sens Rep Reps Pres Gen Lt"
    " Col Maj Capt Cmdr Adm Brig Sgt Cpl Pvt Pfc Spc Det Insp Supt Atty Amb Mt Ft Sra"
    " v vs cf e.g i.e ca bzw z.B ";
/* These count things: "No. 2 Seed", "Jan. 6 Panel". */
static const char before_number[] =
    " No Nos Nr no Vol vol Fig fig Art Ch Op p pp Jan Feb Mar Apr Jun Jul Aug Sep Sept"
    " Oct Nov Dec ";
/* These may also be the last word of a sentence, as may initials. */
static const char trailing[] =
    " Inc Corp Co Cos Ltd Bros Jr Sr St Ave Blvd Rd Dept Univ Ph.D etc al Ala Ariz Ark Calif"
    " Colo Conn Fla Ga Ill Ind Kan Ky Md Mass Mich Minn Mo Neb Nev Okla Ore Pa Tenn Va"
    " Vt Wash Wis Wyo ";
/* Capitalised, these nearly always open a sentence. */
static const char openers[] =
    " The A An It Its He She They We I You His Her Their Our This That These Those There But"
    " And Yet So However In On At As For If When While After Since Although With By"
    " Some Many Most What Why How Here Now Then Mr Mrs Ms ";

static bool is_listed(const char *list, span word)
{
    if (word.size == 0 ||
        word.size > (ascii_is_upper(word.data[0]) ? LISTED_BYTES_MAX : LISTED_LOWER_CASE_BYTES_MAX))
        return false;
    char wanted[LISTED_BYTES_MAX + 3] = {' '};
    memcpy(wanted + 1, word.data, word.size);
    wanted[word.size + 1] = ' ';
    return strstr(list, wanted) != NULL;
}

/* "J", "U.S" or "p.m", without the last stop. */
static bool is_initials(span word)
{
    for (size_t i = 0; i < word.size; i++)
        if (i % 2 ? word.data[i] != '.' : !ascii_is_letter(word.data[i]))
            return false;
    return word.size == 1 ? ascii_is_upper(word.data[0]) : word.size % 2;
}

/* Empty unless the whole word is ASCII and follows no '&' or apostrophe. */
static span last_word(span text)
{
    size_t start = text.size;
    while (start > 0 && (ascii_is_alphanumeric(text.data[start - 1]) || text.data[start - 1] == '.'))
        start--;
    bool whole = start == 0 || strchr(" \t([\"-/", text.data[start - 1]) ||
                 (start >= 3 && text.data[start - 3] == '\xe2' && text.data[start - 1] != '\x99') ||
                 (start >= 2 && memcmp(text.data + start - 2, "\xc2\xa0", 2) == 0);
    return (span){text.data + start, whole ? text.size - start : 0};
}

static bool opens_sentence(span text)
{
    if (text.data[0] == '"' || (text.size >= 3 && memcmp(text.data, "“", 3) == 0))
        return true;
    size_t size = 0;
    while (size < text.size && ascii_is_letter(text.data[size]))
        size++;
    bool initial = size == 1 && text.size > 1 && text.data[1] == '.';
    return !initial && is_listed(openers, (span){text.data, size});
}

static span without_last_spaces(span text)
{
    for (;;) {
        if (text.size >= 1 && text.data[text.size - 1] == ' ')
            text.size--;
        else if (text.size >= 2 && memcmp(text.data + text.size - 2, "\xc2\xa0", 2) == 0)
            text.size -= 2;
        else
            return text;
    }
}

bool sentence_goes_on(span before, span after)
{
    span said = without_last_spaces(before);
    if (said.size == 0 || after.size == 0)
        return false;
    char last = said.data[said.size - 1], next = after.data[0];
    bool spaced = said.size < before.size;
    if (spaced ? ascii_is_lower(next) : (signed char)last > ' ' && ascii_is_alphanumeric(next))
        return true; /* As in: "Why?" she asked, or in: page?id=3 */
    if (last != '.')
        return false;
    span word = last_word((span){said.data, said.size - 1});
    if (is_listed(leading, word) || (ascii_is_digit(next) && is_listed(before_number, word)))
        return true;
    return (is_initials(word) || is_listed(trailing, word)) && !opens_sentence(after);
}
