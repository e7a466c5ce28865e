#include "input/formats/readers/export_layout.h"

#include "base/memory.h"
#include "base/scan.h"

enum { SIGN_BYTES_MAX = 120, ACCESSION_BYTES_MIN = 9, ACCESSION_DIGITS_MIN = 3 };

#define COPYRIGHT \
    "Copyright #*|Copyright ©*|Copyright (c)*|Copyright (C)*|Copyright:|©*|(c) *|(C) *|(Copyright*"
#define NEXIS_END "End of Document|Ende des Dokuments|Fin du document|Einde van document|Fin del documento"
#define LEXIS_BEGINNING                                                                                   \
    "# of # DOCUMENT*|~ - # of # DOCUMENT*|# of # Document*|Dokument # von #|Document # de #|Document # " \
    "sur #|# van # DOCUMENT*|"                                                                            \
    "Documento # de #"
#define FACTIVA_END "Document @|Dokument @|Documento @|Документ @|文書 @|文件 @|AN\tDocument @|AN  Document @"

static const export_layout layouts[] = {
    {"Nexis Uni",
     {NEXIS_END "|Client/Matter:*|Length: # words", "Body|Search Type:*|Corps"},
     NEXIS_END,
     .boundary_ends_story = true,
     .has_date_line = true,
     .source_at = -1,
     .title_at = -2,
     .labels = {[FIELD_TEXT] = "Body|Corps"},
     .head = COPYRIGHT "|Section:|Length:|Byline:|Dateline:|Highlight:",
     .closers = "Load-Date:|Classification|Graphic",
     .trailers =
         "Language:|Publication-Type:|Subject:|Geographic:|Industry:|Person:|Company:|Correction-Date:"},
    {"LexisNexis",
     {LEXIS_BEGINNING, "LENGTH: #*|LOAD-DATE:*|LÄNGE: #*|LONGUEUR: #*|BYLINE:*|SECTION:*|LANGUAGE:*"},
     LEXIS_BEGINNING,
     .is_wrapped = true,
     .has_date_line = true,
     .source_at = -1,
     .labels = {[FIELD_TEXT] = "BODY:", [FIELD_TITLE] = "HEADLINE:"},
     .head = "BYLINE:|SECTION:|LENGTH:|DATELINE:|HIGHLIGHT:|SOURCE:|NAME:|SERIES:|ANCHORS:|GUESTS:|SHOW:|"
             "AUTOR:|RUBRIK:|"
             "LÄNGE:|AUTEUR:|RUBRIQUE:|LONGUEUR:|ENCART:|ORIGINE-DEPECHE:",
     .closers = "LOAD-DATE:|GRAPHIC:|GRAFIK:|GRAPHIQUE:|DATE-CHARGEMENT:|SPRACHE:",
     .trailers = COPYRIGHT
     "|All Rights Reserved|LANGUAGE:|PUBLICATION-TYPE:|DOCUMENT-TYPE:|JOURNAL-CODE:|SUBJECT:|"
     "GEOGRAPHIC:|COMPANY:|ORGANIZATION:|PERSON:|INDUSTRY:|TICKER:|COUNTRY:|STATE:|CITY:|URL:|TYPE:|"
     "NOTES:|UPDATE: #*|SUJET:|SOCIETE:|PERSONNE:|ORGANISATION:|SYMBOLE-BOURSIER:|SECTEUR-ACTIVITE:|"
     "LOCALISATION-GEO:"},
    {"Factiva",
     {"HD|HD\t*|HD  *", "PD|PD\t*|PD  *"},
     FACTIVA_END,
     .boundary_ends_story = true,
     .opener = "HD",
     .labels = {[FIELD_TEXT] = "LP|TD", [FIELD_TITLE] = "HD", [FIELD_TIME] = "PD", [FIELD_SOURCE] = "SN"},
     .closers = "RF|CT|CO|IN|NS|RE|ART|GC|IPC|IPD|PUB|AN"},
    {"Factiva",
     {FACTIVA_END, "# ~"},
     FACTIVA_END,
     .boundary_ends_story = true,
     .has_date_line = true,
     .before_date = "# ~",
     .source_at = 1,
     .title_at = -2,
     .labels = {[FIELD_TITLE] = "HD"},
     .head = COPYRIGHT "|Copyright *"},
    {"ProQuest",
     {"____________________*|Document # of #", "Publication info:*|ProQuest document*|Publication date:*"},
     "____________________*|Document # of #",
     .labels = {[FIELD_TEXT] = "Full text:|Full Text:|FULL TEXT|Full Text",
                [FIELD_TITLE] = "Title:",
                [FIELD_TIME] = "Publication date:|Publication info:",
                [FIELD_ID] = "ProQuest document ID:",
                [FIELD_SOURCE] = "Publication title:|Publication info:",
                [FIELD_URL] = "Document URL:"},
     .summary = "Abstract:|Abstract (summary):|ABSTRACT|ABSTRACT (ENGLISH)",
     .closers = "Links:|Subject:|Location:|People:|Company / organization:|Business indexing "
                "term:|Identifier / keyword:|"
                "Classification:|Ethnicity:|Product name:|Author:|Publication "
                "year:|Section:|Pages:|Publisher:|Source type:|"
                "Document type:|Language of publication:|Last updated:|Copyright:|Database:|DETAILS",
     .trailers = "Credit:|CREDIT:|Word count:"},
};

static size_t count_while(span text, const char *marks, bool letters)
{
    size_t size = 0;
    for (char c; (c = span_at(text, size)) &&
                 (ascii_is_digit(c) || (letters && ascii_is_letter(c)) || (size && strchr(marks, c)));)
        size++;
    return size;
}

static size_t accession_size(span text)
{
    size_t size = count_while(text, "", true), digits = 0;
    for (size_t i = 0; i < size; i++)
        digits += ascii_is_digit(text.data[i]);
    return digits < size && size >= ACCESSION_BYTES_MIN && digits >= ACCESSION_DIGITS_MIN ? size : 0;
}

/* The size of the start of the text that one alternative matches, or SIZE_MAX. */
static size_t match_start(span pattern, span text)
{
    size_t at = 0;
    for (size_t i = 0; i < pattern.size; i++) {
        char c = pattern.data[i];
        span rest = span_after(text, at);
        if (c == '*')
            return text.size;
        size_t size = c == '#'   ? count_while(rest, ",.", false)
                      : c == '@' ? accession_size(rest)
                      : c == '~' ? span_find_byte(rest, ' ')
                      : c == ' ' ? (span_starts(rest, "\u00a0") ? 2 : is_blank(span_at(rest, 0)))
                                 : span_at(rest, 0) == c;
        if (!size)
            return SIZE_MAX;
        at += size;
    }
    return at;
}

bool pattern_matches(const char *pattern, span paragraph)
{
    for (span rest = span_of(pattern); rest.size;)
        if (match_start(span_split(&rest, '|'), paragraph) == paragraph.size)
            return true;
    return false;
}

int label_place(const char *label, span paragraph, span *value)
{
    span rest = span_of(label);
    for (int place = 0; rest.size; place++) {
        span one = span_split(&rest, '|');
        size_t size = match_start(one, paragraph);
        span after = span_after(paragraph, size);
        if (size != SIZE_MAX &&
            (!after.size || span_ends(one, ":") || span_starts(after, "\t") || span_starts(after, "  "))) {
            *value = export_trim(after);
            return place;
        }
    }
    return -1;
}

span export_trim(span line)
{
    static const char *const marks[] = {"\u00a0", "\ufeff"};
    for (size_t size = SIZE_MAX; size != line.size;) {
        size = line.size;
        line = span_trim(line);
        for (size_t i = 0; i < COUNT_OF(marks); i++) {
            line = span_after(line, span_starts(line, marks[i]) ? strlen(marks[i]) : 0);
            line.size -= span_ends(line, marks[i]) ? strlen(marks[i]) : 0;
        }
    }
    return line;
}

const export_layout *export_layout_of(span head)
{
    unsigned seen[COUNT_OF(layouts)] = {0};
    while (head.size) {
        span line = export_trim(span_split(&head, '\n'));
        line = span_before(line, SIGN_BYTES_MAX);
        for (size_t i = 0; line.size && i < COUNT_OF(layouts); i++)
            for (unsigned sign = 0; sign < 2; sign++)
                seen[i] |= pattern_matches(layouts[i].signs[sign], line) ? 1u << sign : 0;
    }
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (seen[i] == 3)
            return &layouts[i];
    return NULL;
}
