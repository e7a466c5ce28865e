#include "cli/learn_vectors.h"

#include "base/record.h"
#include "cli/options/engine_options.h"
#include "cli/output/terminal.h"
#include "serve/export/import.h"

#include <inttypes.h>

const option options_vectors[] = {
    {"vectors", OPTION_TEXT, "FILE", .help = "instead of text, take word2vec, GloVe or fastText vectors"},
    {"vectors-limit", OPTION_INTEGER, "N", "100000", "how many of their words to take",
     .min = IMPORT_TERMS_MIN, .max = 1e7},
    {0}};

static void print_report(const import_report *report, bool json)
{
    if (!json) {
        printf("Learned %u atoms from the %u-dimensional vectors of %u words, and left out %" PRIu64
               " entries as markup or other spellings.\n",
               report->atoms, report->dimensions, report->terms, report->left_out);
        if (report->cut)
            puts("The file has more words, which a higher --vectors-limit and --memory would take.");
        return;
    }
    json_object *line = json_object_new_object();
    record_set_integer(line, "vocabulary", report->terms);
    record_set_integer(line, "dimensions", report->dimensions);
    record_set_integer(line, "atoms", report->atoms);
    record_set_integer(line, "left_out", (int64_t)report->left_out);
    record_set_flag(line, "cut", report->cut);
    print_json(line);
    json_object_put(line);
}

status learn_vectors(const args *a, error *err)
{
    if (args_operand_count(a) || args_nth(a, "vectors", 1))
        return fail(err, ERR_USAGE,
                    "--vectors makes a model from one file of vectors, and takes no other file");
    import_config config = {args_text(a, "vectors"), .terms_max = (uint32_t)args_integer(a, "vectors-limit")};
    TRY(engine_config_of(a, &config.engine, err));
    import_report report;
    TRY(import_vectors(&config, &report, err));
    print_report(&report, args_flag(a, "json"));
    return OK;
}
