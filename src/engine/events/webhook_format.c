#include "engine/events/webhook_format.h"

#include "base/memory.h"
#include "base/record.h"
#include "base/scan.h"
#include "base/utf8.h"

/* Discord takes 2,000 characters, and escaping may double the count. */
enum { SUMMARY_BYTES_MAX = 400, SENTENCE_BYTES_MAX = 450, SOURCE_BYTES_MAX = 80 };
enum { DISCORD_SUPPRESS_EMBEDS = 1 << 2 };

webhook_format webhook_format_of_host(const char *host)
{
    static const struct {
        const char *domain;
        webhook_format format;
    } services[] = {
        {".hooks.slack.com", WEBHOOK_SLACK},
        {".hooks.slack-gov.com", WEBHOOK_SLACK},
        {".discord.com", WEBHOOK_DISCORD},
        {".discordapp.com", WEBHOOK_DISCORD},
        {".chat.googleapis.com", WEBHOOK_GOOGLE_CHAT},
        {".webhook.office.com", WEBHOOK_TEAMS},
        {".logic.azure.com", WEBHOOK_TEAMS},
        {".api.powerplatform.com", WEBHOOK_TEAMS},
    };
    for (size_t i = 0; i < COUNT_OF(services); i++)
        if (span_is(span_of(host), services[i].domain + 1) || span_ends(span_of(host), services[i].domain))
            return services[i].format;
    return WEBHOOK_JSON;
}

/* Google Chat has no escapes, so there look-alikes stand in. NULL keeps the character. */
static const char *replacement(webhook_format format, char c)
{
    bool is_like_slack = format == WEBHOOK_SLACK || format == WEBHOOK_JSON,
         is_google = format == WEBHOOK_GOOGLE_CHAT;
    switch (c) {
    case '@':
        return "@\u200b";
    case '&':
        return is_like_slack ? "&amp;" : NULL;
    case '<':
        return is_like_slack ? "&lt;" : format == WEBHOOK_DISCORD ? NULL : "\u2039";
    case '>':
        return is_like_slack ? "&gt;" : format == WEBHOOK_DISCORD ? NULL : "\u203a";
    case '*':
        return is_google ? "\u2217" : NULL;
    case '_':
        return is_google ? "\uff3f" : NULL;
    case '~':
        return is_google ? "\u223c" : NULL;
    case '`':
        return is_google ? "\u2018" : NULL;
    default:
        return (unsigned char)c < ' ' ? " " : NULL;
    }
}

static void put_text(webhook_format format, span text, size_t bytes_max, buffer *out)
{
    span kept = utf8_prefix(text, bytes_max);
    for (size_t i = 0; i < kept.size; i++) {
        const char *instead = replacement(format, kept.data[i]);
        if (!instead && format == WEBHOOK_DISCORD && strchr("\\*_~`|<>[]#", kept.data[i]))
            buffer_append(out, "\\", 1);
        buffer_append(out, instead ? instead : kept.data + i, instead ? strlen(instead) : 1);
    }
    if (kept.size < text.size)
        buffer_printf(out, "\u2026");
}

static void put_message(webhook_format format, json_object *alert, buffer *out)
{
    put_text(format, record_text(alert, "summary"), SUMMARY_BYTES_MAX, out);
    json_object *example = record_item(alert, "after", 0);
    if (!example || format == WEBHOOK_JSON)
        return;
    buffer_printf(out, "\n\u201c");
    put_text(format, record_text(example, "text"), SENTENCE_BYTES_MAX, out);
    buffer_printf(out, "\u201d ");
    put_text(format, record_text(example, "source"), SOURCE_BYTES_MAX, out);
    buffer_printf(out, " %.*s", SPAN_ARGS(utf8_prefix(record_text(example, "time"), strlen("2012-05-10"))));
}

/* An Adaptive Card. Unlike a TextBlock, a TextRun is not read as Markdown. */
static void put_card(span message, buffer *out)
{
    buffer_printf(out, "{\"type\":\"message\",\"attachments\":[{"
                       "\"contentType\":\"application/vnd.microsoft.card.adaptive\",\"contentUrl\":null,"
                       "\"content\":{\"$schema\":\"http://adaptivecards.io/schemas/adaptive-card.json\","
                       "\"type\":\"AdaptiveCard\",\"version\":\"1.2\",\"body\":[");
    while (message.size) {
        json_object *line = record_new_text(span_split(&message, '\n'));
        buffer_printf(out, "{\"type\":\"RichTextBlock\",\"inlines\":[{\"type\":\"TextRun\",\"text\":%s}]}%s",
                      record_json(line).data, message.size ? "," : "");
        json_object_put(line);
    }
    buffer_printf(out, "]}}]}");
}

void webhook_format_body(webhook_format format, json_object *alert, buffer *out)
{
    buffer message = {0};
    put_message(format, alert, &message);
    json_object *text = record_new_text(buffer_span(&message));
    if (format == WEBHOOK_SLACK) {
        buffer_printf(out, "{\"text\":%s,\"mrkdwn\":false,\"unfurl_links\":false,\"unfurl_media\":false}",
                      record_json(text).data);
    } else if (format == WEBHOOK_DISCORD) {
        buffer_printf(out, "{\"content\":%s,\"allowed_mentions\":{\"parse\":[]},\"flags\":%d}",
                      record_json(text).data, DISCORD_SUPPRESS_EMBEDS);
    } else if (format == WEBHOOK_GOOGLE_CHAT) {
        buffer_printf(out, "{\"text\":%s}", record_json(text).data);
    } else if (format == WEBHOOK_TEAMS) {
        put_card(buffer_span(&message), out);
    } else {
        json_object_object_add(alert, "text", json_object_get(text));
        buffer_printf(out, "%s", record_json(alert).data);
    }
    utf8_disarm_overrides(out->data, out->size);
    json_object_put(text);
    buffer_free(&message);
}
