#include "serve/client/channel.h"
#include "serve/wire/endpoint.h"
#include "serve/wire/socket.h"
#include "support/suite.h"

/* As the event streams of HTTP do. Each channel is likely to get the memory of the one before. */
static void channels_of_one_context_open_right_after_each_other(void)
{
    address to = {.endpoint = ENDPOINT_IN_PROCESS, .context = zmq_ctx_new()};
    int failures = 0;
    for (int i = 0; i < 200; i++) {
        channel *c;
        failures += channel_open(&to, &c, NULL) != OK;
        channel_close(c);
    }
    CU_ASSERT_EQUAL(failures, 0);
    socket_end_context(to.context);
}

SUITE(CASE(channels_of_one_context_open_right_after_each_other));
