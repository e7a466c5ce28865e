/* Messages are read by number, with JetStream's direct get. The servers then keep nothing for a reader, and
 * the engine's journal is the only record of how far it has got. */
#include "input/broker/broker.h"

#include "base/calendar.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "input/broker/retention.h"
#include "input/broker/server_list.h"
#include "input/formats/streams/charset.h"

#include <inttypes.h>
#include <nats/nats.h>
#include <poll.h>
#include <stdio.h>

enum { REPLICAS = 3, NAME_BYTES_MAX = 64, HEADER_BYTES_MAX = 128, PASSWORD_BYTES_MAX = 4096 };
enum { ANSWER_MS = 2000, BACK_OFF_MS = 250 };
#define SETTINGS_TRUSTED_S 1.0 /* They can be changed while we are connected. */
#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"
/* A standby may raise an alert long after the primary did, so ids are kept. NATS allows no max_age below
 * this. */
#define ALERT_IDS_KEPT_NS (30 * DAY_S * 1000000000)

typedef struct {
    char *name, *all_subjects, *own_subject;
    int64_t ids_kept_ns; /* 0 for the server's default. */
    jsStreamInfo *info;  /* The latest, or NULL. */
    double described_s;
} stream_plan;

struct broker {
    broker_config config;
    server_list servers;
    stream_plan streams[BROKER_STREAMS];
    natsConnection *connection;
    jsCtx *jetstream;
    natsMsg *last_read;
    jsStreamInfo *holes; /* The latest description that lists the deleted messages, or NULL. */
    health_registry *own_health;
};

static status check_name(const char *option, const char *name, error *err)
{
    if (!name || (strlen(name) <= NAME_BYTES_MAX && !name[strspn(name, NAME_LETTERS)]))
        return OK;
    return fail(err, ERR_USAGE, "%s is \"%s\"; it takes up to %d letters, digits, - and _", option, name,
                NAME_BYTES_MAX);
}

/* Its one line, as any editor saves it. */
static status read_password(const char *path, buffer *out, error *err)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return fail_errno(err, "%s", path);
    char bytes[PASSWORD_BYTES_MAX];
    memory_stream raw = stream_of((span){bytes, fread(bytes, 1, sizeof bytes, file)});
    bool is_whole = feof(file);
    fclose(file);
    text_stream text;
    if (text_stream_open(&text, &raw.stream, span_of("utf-8"), NULL) == OK) {
        span line = span_trim(stream_need(&text.stream, SIZE_MAX));
        buffer_append(out, line.data, line.size);
    }
    text_stream_close(&text);
    stream_close(&raw.stream);
    return is_whole && out->size && !span_count(buffer_span(out), '\n')
               ? OK
               : fail(err, ERR_USAGE, "%s must hold one line: the password, of under %d bytes", path,
                      PASSWORD_BYTES_MAX);
}

static status read_servers(broker *b, error *err)
{
    buffer password = {0};
    status st = b->config.password_path ? read_password(b->config.password_path, &password, err) : OK;
    if (st == OK)
        st = server_list_parse(b->config.servers, buffer_span(&password), &b->servers, err);
    buffer_free(&password);
    return st;
}

static stream_plan plan_of(const broker_config *config, const char *suffix, const char *kind)
{
    return (stream_plan){.name = memory_printf("%s%s", config->stream, suffix),
                         .all_subjects = memory_printf("%s.%s.*", config->stream, kind),
                         .own_subject = memory_printf("%s.%s.%s", config->stream, kind,
                                                      config->topic ? config->topic : "general")};
}

status broker_new(const broker_config *config, broker **out, error *err)
{
    *out = NULL;
    TRY(check_name("--stream", config->stream, err));
    TRY(check_name("--topic", config->topic, err));
    broker *b = NEW(broker, 1);
    b->config = *config;
    if (!config->health)
        b->config.health = b->own_health = health_new(config->warn);
    b->streams[BROKER_NEWS] = plan_of(config, "", "news");
    b->streams[BROKER_ALERTS] = plan_of(config, "-alerts", "alerts");
    b->streams[BROKER_ALERTS].ids_kept_ns = ALERT_IDS_KEPT_NS;
    status st = read_servers(b, err);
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
        jsStreamInfo_Destroy(b->streams[i].info);
    }
    jsStreamInfo_Destroy(b->holes);
    health_free(b->own_health);
    server_list_free(&b->servers);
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

/* Refreshes what is known of the stream, and makes it if there is none. */
static status describe(broker *b, stream_plan *plan, error *err)
{
    jsStreamInfo *info = NULL;
    natsStatus s = js_GetStreamInfo(&info, b->jetstream, plan->name, NULL, NULL);
    if (s == NATS_NOT_FOUND)
        TRY(outcome(b, create_stream(b, plan, &info), "create the stream", err));
    else
        TRY(outcome(b, s, "find the stream in JetStream", err));
    jsStreamInfo_Destroy(plan->info);
    plan->info = info;
    plan->described_s = clock_steady_s();
    if (info->Config->AllowDirect || plan != &b->streams[BROKER_NEWS])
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
        TRY(describe(b, &b->streams[i], err));
    return OK;
}

static status recent_info(broker *b, broker_stream of, double age_s_max, const jsStreamInfo **out, error *err)
{
    stream_plan *plan = &b->streams[of];
    TRY(connect_once(b, err));
    if (clock_steady_s() - plan->described_s >= age_s_max)
        TRY(describe(b, plan, err));
    *out = plan->info;
    return OK;
}

status broker_room(broker *b, broker_stream in, size_t *bytes, error *err)
{
    const jsStreamInfo *info;
    TRY(recent_info(b, in, SETTINGS_TRUSTED_S, &info, err));
    int64_t limit = natsConnection_GetMaxPayload(b->connection);
    if (info->Config->MaxMsgSize > 0)
        limit = MIN(limit, info->Config->MaxMsgSize);
    *bytes = (size_t)MAX(limit - HEADER_BYTES_MAX, 0);
    return OK;
}

status broker_publish(broker *b, broker_stream to, uint64_t id, span body, error *err)
{
    const jsStreamInfo *info;
    TRY(recent_info(b, to, SETTINGS_TRUSTED_S, &info, err));
    if (to == BROKER_NEWS)
        TRY(retention_check(info->Config, err));
    const char *subject = b->streams[to].own_subject;
    char *name = memory_printf("%016" PRIx64, hash_pair(hash_bytes(span_of(subject)), id));
    natsStatus s = js_Publish(NULL, b->jetstream, subject, body.data, (int)body.size,
                              &(jsPubOptions){.MsgId = name}, NULL);
    free(name);
    return outcome(b, s, "publish", err);
}

/* A message that another stream republished keeps that stream's number and time as headers. Ours follow them
 * (nats-server issue 4573), but libnats takes the first, so such a message is asked for again by number. */
static natsStatus mend_republished(broker *b)
{
    const char **numbers = NULL;
    int count = 0;
    natsStatus s = natsMsgHeader_Values(b->last_read, "Nats-Sequence", &numbers, &count);
    uint64_t seq = count > 1 ? strtoull(numbers[count - 1], NULL, 10) : 0;
    free((void *)numbers);
    if (!seq)
        return s;
    natsMsg_Destroy(b->last_read);
    b->last_read = NULL;
    return js_GetMsg(&b->last_read, b->jetstream, b->streams[BROKER_NEWS].name, seq, NULL, NULL);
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
    TRY(outcome(b, s ? s : mend_republished(b), "read", err));
    natsMsg *m = b->last_read;
    *out = (broker_message){
        natsMsg_GetSequence(m), natsMsg_GetTime(m), {natsMsg_GetData(m), (size_t)natsMsg_GetDataLength(m)}};
    return OK;
}

status broker_describe(broker *b, broker_extent *out, error *err)
{
    const jsStreamInfo *info;
    TRY(recent_info(b, BROKER_NEWS, 0, &info, err));
    *out = (broker_extent){.last_seq = info->State.LastSeq};
    retention_check(info->Config, &out->lossiness);
    return OK;
}

status broker_stored_at(broker *b, uint64_t seq, int64_t *stored_ns, error *err)
{
    TRY(connect_once(b, err));
    natsMsg *found = NULL;
    natsStatus s =
        seq ? js_GetMsg(&found, b->jetstream, b->streams[BROKER_NEWS].name, seq, NULL, NULL) : NATS_NOT_FOUND;
    *stored_ns = found ? natsMsg_GetTime(found) : 0;
    natsMsg_Destroy(found);
    return outcome(b, s == NATS_NOT_FOUND ? NATS_OK : s, "find the engine's place", err);
}

/* The list can be long, so it is kept for as long as it holds. */
static status list_holes(broker *b, const jsStreamState *now, error *err)
{
    if (b->holes && b->holes->State.NumDeleted == now->NumDeleted &&
        b->holes->State.FirstSeq == now->FirstSeq)
        return OK;
    jsStreamInfo_Destroy(b->holes);
    b->holes = NULL;
    jsOptions options = {.Stream.Info.DeletedDetails = true};
    return outcome(b, js_GetStreamInfo(&b->holes, b->jetstream, b->streams[BROKER_NEWS].name, &options, NULL),
                   "list the deleted messages", err);
}

status broker_count_missing(broker *b, uint64_t first_seq, uint64_t last_seq, uint64_t *count, error *err)
{
    const jsStreamInfo *info;
    TRY(recent_info(b, BROKER_NEWS, 0, &info, err));
    if (info->State.NumDeleted) {
        TRY(list_holes(b, &info->State, err));
        info = b->holes;
    }
    *count = CLAMP(info->State.FirstSeq, first_seq, last_seq + 1) - first_seq;
    for (int i = 0; i < info->State.DeletedLen; i++)
        *count += info->State.Deleted[i] >= first_seq && info->State.Deleted[i] <= last_seq;
    return OK;
}

void broker_back_off(broker *b, const char *job, const error *why)
{
    health_raise(b->config.health, HEALTH_BROKER, job, "%s; trying again", why->message);
    poll(NULL, 0, BACK_OFF_MS);
}

void broker_recover(broker *b, const char *job)
{
    health_clear(b->config.health, HEALTH_BROKER, job);
}
