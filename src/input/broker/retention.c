/* Engines read by number, so the stream knows of no reader, and cannot tell which messages are still unread.
 */
#include "input/broker/retention.h"

#include "base/calendar.h"

/* A stream must shed old news somehow. This is the least time that an engine may be down. */
#define AGE_NS_MIN (DAY_S * INT64_C(1000000000))

static const char *lossy_setting(const jsStreamConfig *stream)
{
    bool discards_old = stream->Discard == js_DiscardOld;
    if (stream->Retention == js_InterestPolicy)
        return "`retention: interest`; use `limits`";
    if (stream->Retention == js_WorkQueuePolicy)
        return "`retention: workqueue`; use `limits`";
    if (stream->Storage == js_MemoryStorage)
        return "`storage: memory`; use `file`";
    if (stream->MaxBytes > 0 && discards_old)
        return "`max_bytes`; add `discard: new`";
    if (stream->MaxMsgs > 0 && discards_old)
        return "`max_msgs`; add `discard: new`";
    if (stream->MaxMsgsPerSubject > 0 && !stream->DiscardNewPerSubject)
        return "`max_msgs_per_subject`; add `discard: new` and `discard_new_per_subject`";
    if (stream->MaxAge > 0 && stream->MaxAge < AGE_NS_MIN)
        return "`max_age`; make it a day or more";
    return stream->NoAck ? "`no_ack`; turn it off" : NULL;
}

status retention_check(const jsStreamConfig *stream, error *err)
{
    const char *setting = lossy_setting(stream);
    return setting ? fail(err, ERR_USAGE, "NATS: the stream %s would lose documents through its %s",
                          stream->Name, setting)
                   : OK;
}
