#include "support/gather.h"

#include "input/formats/dispatch.h"

#include <assert.h>

typedef struct {
    stream stream;
    span rest;
    size_t block_bytes;
} block_stream;

static stream_state fill_block(stream *s)
{
    block_stream *blocks = (block_stream *)s;
    span block = span_before(blocks->rest, blocks->block_bytes);
    blocks->rest = span_after(blocks->rest, block.size);
    buffer_append(&s->bytes, block.data, block.size);
    return block.size ? STREAM_MORE : STREAM_ENDED;
}

static status note_document(void *context, const document *doc, error *err)
{
    gathered *g = context;
    status st = document_check(doc, err);
    assert(st == OK);
    size_t start = g->documents.size;
    buffer_printf(&g->documents, "%s|%.*s|%.*s\n", time_format(doc->time_s).text, SPAN_ARGS(doc->title),
                  SPAN_ARGS(doc->text));
    for (size_t i = start; i + 1 < g->documents.size; i++)
        if (g->documents.data[i] == '\n')
            g->documents.data[i] = '/';
    buffer_printf(&g->labels, "%.*s|%.*s|%.*s\n", SPAN_ARGS(doc->source), SPAN_ARGS(doc->id),
                  SPAN_ARGS(doc->url));
    g->count++;
    return st;
}

static void note_refusal(void *context, const error *why)
{
    gathered *g = context;
    buffer_printf(&g->refusals, "%s\n", why->message);
    g->refused++;
}

static void note_notice(void *context, const error *what)
{
    gathered *g = context;
    buffer_printf(&g->notices, "%s\n", what->message);
}

gathered gather(const char *name, span bytes, size_t block_bytes, const input_config *config)
{
    gathered g = {0};
    buffer_append(&g.documents, "", 0);
    buffer_append(&g.refusals, "", 0);
    buffer_append(&g.notices, "", 0);
    buffer_append(&g.labels, "", 0);
    block_stream in = {{.fill = fill_block}, bytes, block_bytes};
    file_dispatch u = {config ? config : &(input_config){0}, .handler = {note_document, note_refusal, &g},
                       .notice = note_notice, .account = &g.account};
    dispatch_file(&u, &in.stream, name, NULL);
    stream_close(&in.stream);
    return g;
}

void gathered_free(gathered *g)
{
    buffer_free(&g->documents);
    buffer_free(&g->labels);
    buffer_free(&g->refusals);
    buffer_free(&g->notices);
}
