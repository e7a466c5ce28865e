#include "base/memory.h"
#include "cli/options/alert_options.h"
#include "cli/output/terminal.h"
#include "engine/events/webhook.h"

#include <inttypes.h>
#include <unistd.h>

enum { RATE_LIMIT_WAIT_MAX_S = 60 };

static const option options[] = {{"dismiss", OPTION_FLAG, .help = "give up on them, and send nothing"}, {0}};

static status choose_alerts(const args *a, series_list *out, error *err)
{
    if (!args_operand_count(a))
        return series_read(&refused_series, args_text(a, "dir"), out, err);
    *out = (series_list){NEW(uint64_t, args_operand_count(a)), args_operand_count(a)};
    for (size_t i = 0; i < out->count; i++) {
        const char *text = args_operands(a)[i];
        out->numbers[i] = text[strspn(text, "0123456789")] ? 0 : strtoull(text, NULL, 10);
        if (!out->numbers[i])
            return fail(err, ERR_USAGE, "\"%s\" is not an alert's number", text);
    }
    return OK;
}

/* Chat services limit the rate of posts, and say how long to wait. */
static status send_one(webhook_client *to, const char *dir, uint64_t seq, error *err)
{
    double wait_s = 0;
    status st = webhook_resend(to, dir, seq, &wait_s, err);
    if (wait_s <= 0 || wait_s > RATE_LIMIT_WAIT_MAX_S)
        return st;
    sleep((unsigned)wait_s);
    return webhook_resend(to, dir, seq, &wait_s, err);
}

static status send_all(const args *a, const series_list *alerts, error *err)
{
    webhook_config config = webhook_config_of(a);
    webhook_client *to;
    TRY(webhook_client_new(&config, NULL, &to, err));
    size_t failures = 0;
    for (size_t i = 0; i < alerts->count; i++) {
        error why;
        if (send_one(to, args_text(a, "dir"), alerts->numbers[i], &why) == OK) {
            printf("Alert %" PRIu64 " is delivered.\n", alerts->numbers[i]);
        } else {
            print_notice("alert %" PRIu64 ": %s", alerts->numbers[i], why.message);
            failures++;
        }
    }
    webhook_client_free(to);
    return failures ? fail(err, ERR_IO, "%zu of %zu were not delivered", failures, alerts->count) : OK;
}

static status run(const args *a, error *err)
{
    const char *dir = args_text(a, "dir");
    if (access(dir, W_OK) != 0)
        return fail_errno(err, "cannot use %s", dir);
    series_list alerts;
    status st = choose_alerts(a, &alerts, err);
    if (st == OK && !alerts.count) {
        puts("The webhook has refused no alert.");
    } else if (st == OK && args_flag(a, "dismiss")) {
        for (size_t i = 0; i < alerts.count; i++)
            webhook_dismiss(dir, alerts.numbers[i]);
    } else if (st == OK) {
        st = send_all(a, &alerts, err);
    }
    free(alerts.numbers);
    return st;
}

const verb verb_resend = {
    .name = "resend",
    .group = GROUP_FOLLOW,
    .operands = "[SEQ...]",
    .operands_max = SIZE_MAX,
    .summary = "Post the alerts that the webhook refused again",
    .details = "With numbers it posts those alerts, refused or not. An engine may be running.",
    .example = "sensewire resend --dir news --webhook https://example.org/hook",
    .options = {options_dir, options_webhook, options},
    .run = run,
};
