#include "engine/learner/remote_worker.h"

#include "base/memory.h"
#include "engine/learner/task.h"
#include "serve/client/channel.h"

typedef struct {
    channel *channel;
    tokenizer *words;
    language_filter *language;
    buffer language_code;
    char *rules;
    buffer request, result;
} worker;

static status choose_language(worker *w, span code, error *err)
{
    if (span_equal(code, buffer_span(&w->language_code)))
        return OK;
    language_filter_free(w->language);
    w->language = NULL;
    buffer_truncate(&w->language_code, 0);
    buffer_append(&w->language_code, code.data, code.size);
    return code.size ? language_filter_new(w->language_code.data, &w->language, err) : OK;
}

static status do_task(worker *w, message *given, error *err)
{
    span documents = message_span(given, "documents");
    uint64_t count = message_u64(given, "count");
    if (count > UINT32_MAX || !entry_holds_documents(documents, (uint32_t)count))
        return fail(err, ERR_INVALID, "the engine sent a task that makes no sense");
    TRY(choose_language(w, message_span(given, "language"), err));
    task t;
    task_open(&t, documents, (uint32_t)count);
    task_run(&t, w->words, w->language);
    sink out = sink_to_buffer(&w->result);
    task_put_result(&t, &out);
    task_free(&t);
    return OK;
}

/* Each request carries the result of the task before. */
static status work(worker *w, error *err)
{
    for (uint64_t number = 0;;) {
        message *given;
        message_start(&w->request, "work", 0);
        message_put_text(&w->request, "rules", span_of(w->rules));
        message_put_u64(&w->request, "task", number);
        message_put_bytes(&w->request, "result", buffer_span(&w->result));
        buffer_truncate(&w->result, 0);
        channel_restart_timeout(w->channel);
        TRY(channel_ask(w->channel, buffer_span(&w->request), "task", &given, err));
        number = message_u64(given, "task");
        if (number)
            TRY(do_task(w, given, err));
    }
}

status remote_worker_run(const address *to, error *err)
{
    worker w = {.words = tokenizer_new(), .rules = task_rules()};
    status st = channel_open(to, &w.channel, err);
    if (st == OK)
        st = work(&w, err);
    channel_close(w.channel);
    tokenizer_free(w.words);
    language_filter_free(w.language);
    buffer_free(&w.language_code);
    buffer_free(&w.request);
    buffer_free(&w.result);
    free(w.rules);
    return st == ERR_STOPPED ? OK : st;
}
