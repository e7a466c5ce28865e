/* A worker's job: to read a few documents into tokens. Workers keep nothing between tasks,
 * so any of them, here or on another host, gives the same result. */
#pragma once

#include "input/text/language.h"
#include "input/text/tokenizer.h"
#include "keep/store/entry.h"

typedef struct {
    document doc;
    uint64_t id; /* In the archive, where the engine's own workers know it. */
    bool kept;   /* It is not in another language. */
    tokenized_text words;
} task_item;

/* Start from {0}. */
typedef struct {
    task_item *items;
    uint32_t count;
    const char *dir; /* Of that archive. */
} task;

/* The bytes must have passed entry_holds_documents, and outlive the task. */
void task_open(task *t, span documents, uint32_t count);
void task_free(task *t);

/* `language` may be NULL. */
void task_run(task *t, tokenizer *words, language_filter *language);

void task_put_result(const task *t, sink *out);
/* Takes any bytes. Returns whether they were a result for this task; if not, it is still to be run. */
bool task_get_result(task *t, span bytes);

/* Names the rules by which this program reads text. A worker's must be the engine's. The caller frees it. */
char *task_rules(void);
