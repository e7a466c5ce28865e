#include "engine/learner/task.h"

#include "base/memory.h"
#include "engine/learner/quarantine.h"

void task_open(task *t, span documents, uint32_t count)
{
    source in = source_of(documents);
    t->count = count;
    t->items = NEW(task_item, count);
    for (uint32_t i = 0; i < count; i++)
        t->items[i].doc = document_get(&in);
}

void task_free(task *t)
{
    for (uint32_t i = 0; i < t->count; i++)
        tokenized_text_free(&t->items[i].words);
    free(t->items);
    *t = (task){0};
}

void task_run(task *t, tokenizer *words, language_filter *language)
{
    for (task_item *item = t->items; item < t->items + t->count; item++) {
        quarantine_suspect(t->dir, item->id);
        item->kept = !language || language_filter_keeps(language, &item->doc);
        if (item->kept)
            tokenizer_read(words, item->doc.title, item->doc.text, &item->words);
    }
    quarantine_suspect(NULL, 0);
}

void task_put_result(const task *t, sink *out)
{
    for (const task_item *item = t->items; item < t->items + t->count; item++) {
        put_u32(out, item->kept);
        if (item->kept)
            tokenized_text_put(out, &item->words);
    }
}

bool task_get_result(task *t, span bytes)
{
    source in = source_of(bytes);
    for (task_item *item = t->items; item < t->items + t->count; item++) {
        item->kept = get_u32(&in) != 0;
        if (item->kept)
            tokenized_text_get(&in, item->doc.title.size, item->doc.text.size, &item->words);
    }
    return source_require(&in, in.left_bytes == 0);
}

char *task_rules(void)
{
    return memory_printf("tokenizer %d, ICU %s", TOKENIZER_VERSION, tokenizer_icu_version());
}
