#include "input/formats/sniff.h"

#include "input/formats/markup/markup.h"
#include "input/formats/markup/xml.h"
#include "input/formats/readers/readers.h"

enum { LINES_TRIED = 5, BINARY_BYTES_TRIED = 512 };

/* Without that of its compression. */
static span extension_of(span name)
{
    size_t at = name.size;
    while (at && name.data[at - 1] != '.' && name.data[at - 1] != '/')
        at--;
    if (!at || name.data[at - 1] != '.')
        return (span){0};
    span extension = span_after(name, at);
    return span_among(extension, "gz xz zst bz2") >= 0 ? extension_of(span_before(name, at - 1)) : extension;
}

bool is_clutter(span path)
{
    for (span rest = path; rest.size;) {
        span part = span_split(&rest, '/');
        if ((span_starts(part, ".") && span_among(part, ". ..") < 0) || span_is(part, "__MACOSX") ||
            span_starts(part, "~$") || span_ends(part, "~") || span_among(part, "Thumbs.db desktop.ini") >= 0)
            return true;
    }
    return span_among(extension_of(path),
                      "jpg jpeg png gif webp avif svg ico bmp tif tiff mp3 mp4 m4a webm ogg wav "
                      "css js mjs map woff woff2 ttf otf eot py sh") >= 0;
}

static bool opens_object(span text)
{
    span inside = span_skip_blanks(span_after(text, 1));
    return span_starts(text, "{") &&
           (span_starts(inside, "\"") || span_starts(inside, "}") || span_starts(inside, "'"));
}

static bool is_json(span head)
{
    span inside = span_skip_blanks(span_after(head, 1));
    if (opens_object(head) ||
        (span_starts(head, "[") && (opens_object(inside) || span_is(span_trim(inside), "]"))))
        return true;
    if (span_among(span_trim(head), "[ {") >= 0) /* All that a slow pipe has brought. */
        return true;
    for (int n = 0; n < LINES_TRIED; n++) { /* The first lines may be the bad ones. */
        span line = span_trim(span_split(&head, '\n'));
        if (opens_object(line) && span_ends(line, "}"))
            return true;
    }
    return false;
}

static span root_of(span head)
{
    memory_stream in = stream_of(head);
    span name = {0}, root = {0};
    for (size_t at = 0; !root.size && xml_find_tag(&in.stream, &at, &name); at++)
        root = span_before(span_after(head, at + 1), name.size);
    stream_close(&in.stream);
    return root;
}

static bool closes(span head, span root)
{
    for (size_t at; (at = span_find(head, "</")) < head.size;)
        if (span_equal(span_before(head = span_after(head, at + 2), root.size), root))
            return true;
    return false;
}

/* By the first element. Text that only begins with a '<' stays FORMAT_AUTO. */
static status sniff_markup(span head, span extension, input_format *out, error *err)
{
    span root = root_of(head);
    bool says_xml = span_starts(head, "<?xml") || span_is(extension, "xml");
    if (span_among(root, "rss feed rdf:RDF RDF channel atom:feed entry") >= 0)
        *out = FORMAT_FEED;
    else if ((element_traits(root) && !(says_xml && span_is(root, "article"))) ||
             span_starts(head, "<!doctype html"))
        *out = FORMAT_HTML;
    else if (span_is(root, "opml"))
        return fail(err, ERR_INVALID, "this is a list of feeds, not of documents; give it to serve --feeds");
    else if (says_xml ||
             (root.size && (has_xml_stories(head) || closes(head, root)) && !span_starts(extension, "htm")))
        *out = FORMAT_XML;
    return OK;
}

status sniff_format(span head, span name, const input_config *config, input_format *out, error *err)
{
    span start = span_before(head, BINARY_BYTES_TRIED), extension = extension_of(name);
    if (span_starts(head, "PAR1\x15"))
        return fail(err, ERR_INVALID,
                    "Parquet is not read here; with `sensewire serve` running, send it from Python: "
                    "sensewire.Client().send(pandas.read_parquet(PATH))");
    if (span_starts(head, "%PDF-") || span_starts(head, "{\\rtf") || span_starts(head, "\xd0\xcf\x11\xe0"))
        return fail(
            err, ERR_INVALID,
            "PDF, RTF, DOC, XLS and files with a password are not read; save it as DOCX, XLSX or text");
    if (span_count(start, '\0') >
        (is_json(head) || span_count(start, ' ') > span_count(start, '\0') * 4 ? 8 : 0))
        return fail(err, ERR_INVALID,
                    "this is not text; if it is UTF-16 without a byte-order mark, say --encoding utf-16le");
    if ((*out = config->format) != FORMAT_AUTO)
        return OK;
    head = span_skip_blanks(head);
    if (span_among(extension, "vert vrt conllu") >= 0 ||
        (!is_json(head) && is_vertical(head) && !has_csv_header(head, config)))
        *out = FORMAT_VERTICAL;
    else if (span_starts(head, "<"))
        TRY(sniff_markup(head, extension, out, err));
    if (*out != FORMAT_AUTO || !head.size)
        return OK;
    if (is_json(head) || span_among(extension, "json jsonl ndjson") >= 0)
        *out = FORMAT_JSON;
    else if (span_among(extension, "html htm xhtml") >= 0)
        *out = FORMAT_HTML;
    else if (span_among(extension, "rss atom rdf") >= 0)
        *out = FORMAT_FEED;
    else if (span_among(extension, "csv tsv tab") >= 0 || has_csv_header(head, config))
        *out = FORMAT_CSV;
    return OK;
}
