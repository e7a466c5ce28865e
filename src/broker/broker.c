/* Messages are read by number, with JetStream's direct get. The servers then keep nothing for a reader, and
 * the engine's journal is the only record of how far it has got. */
#include "broker/broker.h"

#include "base/calendar.h"
#include "base/hash.h"
#include "base/memory.h"
#include "broker/servers.h"

#include <inttypes.h>
#include <nats/nats.h>
#include <poll.h>

enum { REPLICAS = 3, NAME_BYTES_MAX = 64, HEADER_BYTES_MAX = 512, ANSWER_MS = 2000, BACK_OFF_MS = 250 };
#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
/* A standby may raise an alert long after the primary did. Alerts are few, so their ids are kept. */
#define ALERT_IDS_KEPT_NS (3650 * DAY_S * 1000000000)

typedef struct {
    char *name, *all_subjects, *own_subject;
    int64_t ids_kept_ns; /* 0 for the server's default. */
} stream_plan;

struct broker {
    broker_config config;
    server_list servers;
    stream_plan streams[BROKER_STREAMS];
    natsConnection *connection;
    jsCtx *jetstream;
    natsMsg *last_read;
    bool in_outage;
};

static status check_name(const char *option, const char *name, error *err)
{
    if (!name || (strlen(name) <= NAME_BYTES_MAX && !name[strspn(name, NAME_LETTERS)]))
        return OK;
    return fail(err, ERR_USAGE, "%s is \"%s\"; it takes up to %d letters, digits, - and _", option, name,
                NAME_BYTES_MAX);
}

status broker_new(const broker_config *config, broker **out, error *err)
{
    *out = NULL;
    TRY(check_name("--stream", config->stream, err));
    TRY(check_name("--topic", config->topic, err));
    broker *b = NEW(broker, 1);
    b->config = *config;
    const char *name = config->stream, *topic = config->topic ? config->topic : "general";
    b->streams[BROKER_NEWS] = (stream_plan){memory_printf("%s", name), memory_printf("%s.news.*", name),
                                            memory_printf("%s.news.%s", name, topic), 0};
    b->streams[BROKER_ALERTS] =
        (stream_plan){memory_printf("%s-alerts", name), memory_printf("%s.alerts.*", name),
                      memory_printf("%s.alerts.%s", name, topic), ALERT_IDS_KEPT_NS};
    status st = servers_parse(config->servers, &b->servers, err);
    if (st == OK)
        *out = b;
    else
        broker_free(b);
    return st;
}

static void hang_up(broker *b)
{
    jsCtx_Destroy(b->jetstream);
    natsConnection_Destroy(b->connection);
    b->jetstream = NULL;
    b->connection = NULL;
}

void broker_free(broker *b)
{
    if (!b)
        return;
    natsMsg_Destroy(b->last_read);
    hang_up(b);
    for (size_t i = 0; i < BROKER_STREAMS; i++) {
        free(b->streams[i].name);
        free(b->streams[i].all_subjects);
        free(b->streams[i].own_subject);
    }
    servers_free(&b->servers);
    free(b);
}

const char *broker_subject(const broker *b)
{
    const stream_plan *news = &b->streams[BROKER_NEWS];
    return b->config.topic ? news->own_subject : news->all_subjects;
}

static status outcome(broker *b, natsStatus result, const char *doing, error *err)
{
    if (result == NATS_OK)
        return OK;
    /* The server's own words follow a place in the library's source, "(js.c:12): ". */
    const char *detail = result == NATS_ERR ? nats_GetLastError(NULL) : NULL;
    const char *words = detail ? strstr(detail, "): ") : NULL;
    status st = fail(err, result == NATS_CONNECTION_AUTH_FAILED ? ERR_DENIED : ERR_IO, "NATS: cannot %s: %s",
                     doing, words ? words + 3 : natsStatus_GetText(result));
    hang_up(b);
    return st;
}

static natsStatus dial(broker *b)
{
    natsOptions *options = NULL;
    natsStatus s = natsOptions_Create(&options);
    s = s ? s : natsOptions_SetServers(options, (const char **)b->servers.urls, b->servers.count);
    s = s ? s : natsOptions_SetIgnoreDiscoveredServers(options, true);
    s = s ? s : natsOptions_SetAllowReconnect(options, false);
    s = s ? s : natsOptions_SetTimeout(options, ANSWER_MS);
    s = s ? s : natsOptions_SetWriteDeadline(options, ANSWER_MS);
    s = s ? s : natsOptions_SetName(options, "sensewire");
    if (b->servers.secure)
        s = s ? s : natsOptions_SetSecure(options, true);
    s = s ? s : natsConnection_Connect(&b->connection, options);
    natsOptions_Destroy(options);
    return s ? s : natsConnection_JetStream(&b->jetstream, b->connection, &(jsOptions){.Wait = ANSWER_MS});
}

static natsStatus create_stream(broker *b, const stream_plan *plan, jsStreamInfo **info)
{
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = plan->name;
    config.Subjects = (const char *[]){plan->all_subjects};
    config.SubjectsLen = 1;
    config.Duplicates = plan->ids_kept_ns;
    config.AllowDirect = true;
    config.Replicas = REPLICAS;
    jsErrCode code = 0;
    natsStatus s = js_AddStream(info, b->jetstream, &config, NULL, &code);
    if (code != JSStreamReplicasNotSupportedErr)
        return s;
    config.Replicas = 1; /* The server is in no cluster. */
    return js_AddStream(info, b->jetstream, &config, NULL, NULL);
}

static status provide_stream(broker *b, const stream_plan *plan, error *err)
{
    jsStreamInfo *info = NULL;
    natsStatus s = js_GetStreamInfo(&info, b->jetstream, plan->name, NULL, NULL);
    if (s == NATS_NOT_FOUND)
        TRY(outcome(b, create_stream(b, plan, &info), "create the stream", err));
    else
        TRY(outcome(b, s, "find the stream in JetStream", err));
    bool readable = info->Config->AllowDirect || plan != &b->streams[BROKER_NEWS];
    jsStreamInfo_Destroy(info);
    if (readable)
        return OK;
    hang_up(b);
    return fail(err, ERR_USAGE, "NATS: the stream %s needs allow_direct", plan->name);
}

static status connect_once(broker *b, error *err)
{
    if (b->jetstream)
        return OK;
    TRY(outcome(b, dial(b), "connect", err));
    for (size_t i = 0; i < BROKER_STREAMS; i++)
        TRY(provide_stream(b, &b->streams[i], err));
    return OK;
}

status broker_room(broker *b, size_t *bytes, error *err)
{
    TRY(connect_once(b, err));
    *bytes = (size_t)MAX(natsConnection_GetMaxPayload(b->connection) - HEADER_BYTES_MAX, 0);
    return OK;
}

status broker_publish(broker *b, broker_stream to, uint64_t id, span body, error *err)
{
    TRY(connect_once(b, err));
    const char *subject = b->streams[to].own_subject;
    char *name = memory_printf("%016" PRIx64, hash_pair(hash_bytes(span_of(subject)), id));
    natsStatus s = js_Publish(NULL, b->jetstream, subject, body.data, (int)body.size,
                              &(jsPubOptions){.MsgId = name}, NULL);
    free(name);
    return outcome(b, s, "publish", err);
}

status broker_read(broker *b, uint64_t from_seq, broker_message *out, error *err)
{
    *out = (broker_message){0};
    natsMsg_Destroy(b->last_read);
    b->last_read = NULL;
    TRY(connect_once(b, err));
    jsDirectGetMsgOptions wanted = {.Sequence = from_seq, .NextBySubject = broker_subject(b)};
    natsStatus s = js_DirectGetMsg(&b->last_read, b->jetstream, b->streams[BROKER_NEWS].name, NULL, &wanted);
    if (s == NATS_NOT_FOUND)
        return OK;
    TRY(outcome(b, s, "read", err));
    natsMsg *m = b->last_read;
    *out = (broker_message){
        natsMsg_GetSequence(m), natsMsg_GetTime(m), {natsMsg_GetData(m), (size_t)natsMsg_GetDataLength(m)}};
    return OK;
}

status broker_locate(broker *b, uint64_t seq, uint64_t *first_seq, int64_t *stored_ns, error *err)
{
    TRY(connect_once(b, err));
    const char *name = b->streams[BROKER_NEWS].name;
    natsMsg *found = NULL;
    natsStatus s = seq ? js_GetMsg(&found, b->jetstream, name, seq, NULL, NULL) : NATS_NOT_FOUND;
    *stored_ns = found ? natsMsg_GetTime(found) : 0;
    natsMsg_Destroy(found);
    jsStreamInfo *info = NULL;
    if (s == NATS_OK || s == NATS_NOT_FOUND)
        s = js_GetStreamInfo(&info, b->jetstream, name, NULL, NULL);
    *first_seq = info ? info->State.FirstSeq : 0;
    jsStreamInfo_Destroy(info);
    return outcome(b, s, "find the engine's place", err);
}

void broker_back_off(broker *b, const error *why)
{
    if (!b->in_outage)
        b->config.warn("%s; trying again", why->message);
    b->in_outage = true;
    poll(NULL, 0, BACK_OFF_MS);
}

void broker_recover(broker *b)
{
    if (b->in_outage)
        b->config.warn("NATS: working again");
    b->in_outage = false;
}
