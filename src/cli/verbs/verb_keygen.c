#include "base/record.h"
#include "cli/options/args.h"
#include "cli/output/terminal.h"
#include "serve/wire/curve.h"

static status run(const args *a, error *err)
{
    const char *name = args_operands(a)[0];
    curve_key public_key;
    TRY(curve_generate(name, &public_key, err));
    if (args_flag(a, "json")) {
        json_object *line = json_object_new_object();
        record_set_text(line, "public_key", span_of(public_key.text));
        print_json(line);
        json_object_put(line);
    } else {
        print_notice("wrote %s.key, which must stay secret, and %s.pub, which holds:", name, name);
        puts(public_key.text);
    }
    return OK;
}

const verb verb_keygen = {
    .name = "keygen",
    .group = GROUP_MAINTAIN,
    .operands = "NAME",
    .operands_min = 1,
    .operands_max = 1,
    .summary = "Make a CURVE key pair, NAME.key and NAME.pub",
    .details =
        "An engine that listens beyond loopback needs a pair, and so does each of its clients. A line "
        "of the\n"
        "engine's --allow file is a client's public key, then its rights: send, work, subscribe, edit.",
    .example = "echo \"$(sensewire keygen poller) send\" >> allowed.txt",
    .options = {options_json},
    .run = run,
};
