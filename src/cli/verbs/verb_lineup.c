#include "base/memory.h"
#include "base/record.h"
#include "cli/lineup_game.h"
#include "cli/options/args.h"
#include "cli/output/page.h"
#include "cli/output/terminal.h"
#include "input/formats/streams/charset.h"
#include "input/formats/streams/file_stream.h"
#include "serve/query/lineup_run.h"

#include <fcntl.h>
#include <unistd.h>

enum { PLAYER = JUDGE_COUNT, PLAYED_WORDS = 10, CURVE_GUESSES = 6 };

static const struct {
    const char *field, *title;
} judges[] = {
    [JUDGE_USES] = {"model", "the model"},
    [JUDGE_PAPER] = {"paper_rule", "the paper's rule"},
    [JUDGE_VECTOR] = {"vector_alone", "the vector alone"},
    [PLAYER] = {"player", "you"},
};

typedef struct {
    testbed testbed;
    lineup_run contest;
    size_t candidates, guesses, rounds;
    uint64_t seed;
    const lineup_game *play; /* NULL unless a person plays too. */

    size_t words, parades;
    double guilty;
    /* Summed over the parades, for each judge and number of guesses. */
    double hits[PLAYER + 1][LINEUP_MAX + 1], recalls[PLAYER + 1][LINEUP_MAX + 1];
} test;

/* Returns the hits among the first t->guesses. */
static size_t mark(test *t, int who, const uint32_t *picks, size_t count, const lineup_target *word,
                   const lineup_panel *p)
{
    size_t hits = 0, result = 0;
    for (size_t guesses = 1; guesses <= count; guesses++) {
        hits += t->contest.suspects[picks[guesses - 1]].owner == word->owner;
        t->hits[who][guesses] += (double)hits;
        t->recalls[who][guesses] += (double)hits / (double)p->guilty_count;
        result = guesses <= t->guesses ? hits : result;
    }
    return result;
}

/* False if the player leaves. A word's parades depend on the seed and the word, not on the words before it.
 */
static bool hold_parades(test *t, const lineup_target *word)
{
    rng random = {hash_pair(t->seed, word->owner)};
    for (size_t round = 0; round < t->rounds; round++) {
        lineup_panel p;
        uint32_t picks[LINEUP_MAX];
        size_t hits[PLAYER + 1];
        lineup_parade(t->contest.lineup, t->candidates, &random, &p);
        if (t->play && !lineup_game_ask(t->play, word, &p, picks))
            return false;
        for (int j = 0; j < JUDGE_COUNT; j++)
            hits[j] = mark(t, j, p.picks[j], p.count, word, &p);
        if (t->play) {
            hits[PLAYER] = mark(t, PLAYER, picks, t->guesses, word, &p);
            lineup_game_reveal(t->play, word, &p, hits[PLAYER], hits[JUDGE_USES]);
        }
        t->parades++;
        t->guilty += (double)p.guilty_count;
    }
    t->words++;
    return true;
}

static status take_test(test *t, size_t words_max, error *err)
{
    size_t count = t->contest.word_count;
    uint32_t *order = NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    rng_shuffle(&(rng){t->seed}, order, count);
    status st = OK;
    for (size_t i = 0; i < MIN(count, words_max); i++) {
        const lineup_target *word = &t->contest.words[order[i]];
        st = lineup_run_study(&t->contest, word, err);
        if (st != OK || !hold_parades(t, word))
            break;
    }
    free(order);
    return st;
}

static void set_scores(json_object *record, const test *t, int who, size_t guesses)
{
    record_set_number(record, "precision", t->hits[who][guesses] / (double)(t->parades * guesses));
    record_set_number(record, "recall", t->recalls[who][guesses] / (double)t->parades);
    record_set_number(record, "recall_pooled", t->hits[who][guesses] / t->guilty);
}

static json_object *report(const test *t)
{
    json_object *result = json_object_new_object();
    set_scores(result, t, JUDGE_USES, t->guesses);
    record_set_integer(result, "candidates", (int64_t)t->candidates);
    record_set_integer(result, "guesses", (int64_t)t->guesses);
    record_set_integer(result, "words", (int64_t)t->words);
    record_set_integer(result, "unknown_words", (int64_t)t->contest.unknown_count);
    record_set_integer(result, "lineups", (int64_t)t->parades);
    for (int who = 0; who < JUDGE_COUNT + (t->play != NULL); who++) {
        json_object *scores = json_object_new_object();
        json_object_object_add(result, judges[who].field, scores);
        set_scores(scores, t, who, t->guesses);
        json_object *curve = who == PLAYER ? NULL : record_add_list(scores, "by_guesses");
        for (size_t guesses = 1; curve && guesses <= MIN(MAX(t->guesses, CURVE_GUESSES), t->candidates);
             guesses++) {
            json_object *point = record_append(curve);
            record_set_integer(point, "guesses", (int64_t)guesses);
            set_scores(point, t, who, guesses);
        }
    }
    return result;
}

static void show(const test *t, json_object *result)
{
    if (t->parades == 0) {
        puts("\nNo line-up was played.");
        return;
    }
    printf("%sWords: %zu. Line-ups: %zu, each with %zu candidates and %zu guesses.\n\n", t->play ? "\n" : "",
           t->words, t->parades, t->candidates, t->guesses);
    page_printf(STYLE_DIM, "%-18s%10s%8s", "", "precision", "recall");
    for (int who = 0; who < JUDGE_COUNT + (t->play != NULL); who++) {
        json_object *scores = json_object_object_get(result, judges[who].field);
        printf("\n%-18s%10.3f%8.3f", judges[who].title, record_number(scores, "precision"),
               record_number(scores, "recall"));
    }
    putchar('\n');
}

static status read_testbed(const char *path, testbed *out, error *err)
{
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_errno(err, "cannot read %s", path);
    file_stream bytes = file_stream_of(descriptor, (file_watcher){0});
    text_stream text = {0};
    status st = text_stream_open(&text, &bytes.stream, (span){0}, err);
    if (st == OK)
        st = testbed_read(&text.stream, out, err);
    if (st != OK)
        error_place(err, "%s", path);
    text_stream_close(&text);
    stream_close(&bytes.stream);
    close(descriptor);
    return st;
}

static status prepare(test *t, const char *path, query *q, error *err)
{
    if (t->guesses > t->candidates)
        return fail(err, ERR_USAGE, "--guesses is %zu, but --candidates is only %zu", t->guesses,
                    t->candidates);
    if (t->play && strcmp(path, "-") == 0)
        return fail(err, ERR_USAGE, "--play reads your answers from stdin, so the testbed must be a file");
    TRY(read_testbed(path, &t->testbed, err));
    if (t->guesses > t->testbed.count)
        return fail(err, ERR_INVALID, "%s has %zu senses, fewer than --guesses", path, t->testbed.count);
    TRY(lineup_run_open(&t->contest, q, &t->testbed, err));
    if (t->candidates > t->testbed.count)
        print_notice("%s has only %zu senses, so each line-up has them all", path, t->testbed.count);
    if (t->contest.unknown_count)
        print_notice("the model does not know %zu of the testbed's words, which are left out",
                     t->contest.unknown_count);
    t->candidates = MIN(t->candidates, t->testbed.count);
    return OK;
}

static status run(const args *a, error *err)
{
    bool play = args_flag(a, "play"), json = args_flag(a, "json");
    test t = {.candidates = (size_t)args_integer(a, "candidates"),
              .guesses = (size_t)args_integer(a, "guesses"),
              .rounds = play ? 1 : (size_t)args_integer(a, "rounds"),
              .seed = (uint64_t)args_integer(a, "seed")};
    lineup_game against = {&t.testbed, &t.contest, t.guesses, json ? stderr : stdout};
    t.play = play ? &against : NULL;
    size_t words_max = args_given(a, "words") ? (size_t)args_integer(a, "words")
                       : play                 ? PLAYED_WORDS
                                              : SIZE_MAX;
    query *q = query_open(args_text(a, "dir"));
    status st = prepare(&t, args_operands(a)[0], q, err);
    if (st == OK)
        st = take_test(&t, words_max, err);
    if (st == OK) {
        json_object *result = report(&t);
        json ? print_json(result) : show(&t, result);
        json_object_put(result);
    }
    lineup_run_close(&t.contest);
    testbed_free(&t.testbed);
    query_close(q);
    return st;
}

static const option options[] = {
    {"candidates", OPTION_INTEGER, "N", "20", "senses in each line-up", 2, LINEUP_MAX, false},
    {"guesses", OPTION_INTEGER, "N", "4", "senses to pick from it", 1, LINEUP_MAX, false},
    {"rounds", OPTION_INTEGER, "N", "20", "line-ups for each word; one with --play", 1, 1000, false},
    {"words", OPTION_INTEGER, "N", NULL, "test only this many words, drawn at random; 10 with --play", 1,
     TESTBED_ROWS_MAX, false},
    {"seed", OPTION_INTEGER, "N", "1", "decides who stands in the line-ups", 0, UINT32_MAX, false},
    {"play", OPTION_FLAG, .help = "take the test yourself, against the model"},
    {0},
};

const verb verb_lineup = {
    .name = "lineup",
    .group = GROUP_SENSES,
    .operands = "FILE",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Score the model at picking a word's senses from a police line-up",
    .details = "Each line of FILE is a word, a key for one of its senses, and words related to that sense, "
               "parted by tabs,\ncommas or semicolons.",
    .example = "sensewire lineup senses.tsv --play",
    .options = {options, options_dir, options_json},
    .run = run,
};
