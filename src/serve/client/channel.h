/* A client's connection to an engine. When it breaks, it is replaced by a new one, with nothing queued, and
 * the caller sends again whatever was not answered. One thread at a time. */
#pragma once

#include "serve/client/address.h"
#include "serve/wire/message.h"

typedef struct channel channel;

/* Does not wait for the engine. On failure *out is NULL. */
status channel_open(const address *to, channel **out, error *err);
void channel_close(channel *c); /* NULL is fine. */

/* Starts the address's timeout afresh. Call it when a wait begins, and when a request has got somewhere. */
void channel_restart_timeout(channel *c);
/* Notes why the engine cannot go on, and fails with that once the timeout is over. */
status channel_endure(channel *c, span trouble, error *err);
/* Never blocks. A request that is lost shows as a broken connection. */
void channel_send(channel *c, span request);
/* Waits for the next reply, which is valid until the next call. *reply is NULL, with OK, if the requests must
 * be sent again: the connection broke, or the engine asked for a retry. Any other `error` is the result. */
status channel_receive(channel *c, message **reply, error *err);
/* Sends one request until it has a reply, which must be of this type. */
status channel_ask(channel *c, span request, const char *type, message **reply, error *err);
/* Drops the connection, so that no late reply is taken for the next one. */
void channel_hang_up(channel *c);
/* Sleeps. Fails only with ERR_STOPPED. */
status channel_pause(channel *c, double wait_s, error *err);

/* Starts to take the engine's notices. */
status channel_listen(channel *c, error *err);
/* Waits for a notice, valid until the next call. *notice is NULL if none came in time. */
status channel_wait_notice(channel *c, double wait_s, message **notice, error *err);
