/* example DIR WORD < lines
 *
 * Sends each line to the engine that serves DIR, prints the events about WORD so far, and then its senses. */
#include <sensewire/sensewire.h>

#include <stdio.h>
#include <stdlib.h>

static sensewire_status send_lines(const sensewire_address *engine, sensewire_error *err)
{
    sensewire_producer *producer;
    sensewire_status st = sensewire_producer_new(engine, &producer, err);
    char *line = NULL;
    size_t capacity = 0;
    while (st == SENSEWIRE_OK && getline(&line, &capacity, stdin) > 0)
        if (line[0] != '\n')
            st = sensewire_producer_add(producer, &(sensewire_document){.text = line}, err);
    if (st == SENSEWIRE_OK)
        st = sensewire_producer_flush(producer, err);
    free(line);
    sensewire_producer_free(producer);
    return st;
}

/* Stored events come before the current snapshot, so this has caught up once it gets anything else. */
static sensewire_status print_events(const sensewire_address *engine, const char *word, sensewire_error *err)
{
    sensewire_subscription wanted = {.from = 1, .words = &word, .word_count = 1};
    sensewire_subscriber *subscriber;
    sensewire_update update;
    sensewire_status st = sensewire_subscriber_new(engine, &wanted, &subscriber, err);
    while (st == SENSEWIRE_OK &&
           (st = sensewire_subscriber_next(subscriber, 0, &update, err)) == SENSEWIRE_OK &&
           update.kind == SENSEWIRE_EVENT)
        puts(update.event);
    sensewire_subscriber_free(subscriber);
    return st;
}

static sensewire_status print_senses(const char *dir, const char *word, sensewire_error *err)
{
    char params[256], *answer;
    snprintf(params, sizeof params, "{\"word\": \"%s\"}",
             word); /* A real program would use a JSON library. */
    sensewire_model *model = sensewire_model_new(dir);
    sensewire_status st = sensewire_model_query(model, "senses", params, &answer, err);
    if (st == SENSEWIRE_OK)
        puts(answer);
    free(answer);
    sensewire_model_free(model);
    return st;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: example DIR WORD < lines (Sensewire %s)\n", sensewire_version());
        return 2;
    }
    sensewire_address engine = {.dir = argv[1]};
    sensewire_error err;
    if (send_lines(&engine, &err) || print_events(&engine, argv[2], &err) ||
        print_senses(argv[1], argv[2], &err)) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    return 0;
}
