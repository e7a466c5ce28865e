#include "base/utf8.h"
#include "input/formats/markup/html.h"
#include "input/formats/markup/prose.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span html = {(const char *)data, size};
    html_article article = {0};
    html_read_article(html, NULL, &article, NULL);
    html_article_free(&article);

    buffer scratch = {0};
    assert(!utf8_is_valid(html) || utf8_is_valid(prose_of(html, &scratch)));
    buffer_free(&scratch);
    return 0;
}
