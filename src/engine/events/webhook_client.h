/* Posts one alert to a webhook's URL. No message quotes the URL, which may hold a secret. One thread at a
 * time. */
#pragma once

#include "base/error.h"
#include "engine/events/webhook_format.h"

typedef struct webhook_client webhook_client;

typedef struct {
    const char *url; /* NULL for no webhook. */
    webhook_format format;
} webhook_config;

/* A post is given up once the steady clock passes *deadline_s, which may be NULL and may be changed by any
 * thread. ERR_USAGE unless the URL is http or https. On failure *out is NULL. */
status webhook_client_new(const webhook_config *config, const _Atomic double *deadline_s,
                          webhook_client **out, error *err);
void webhook_client_free(webhook_client *c); /* NULL is fine. */

/* ERR_INVALID if the receiver objects to the alert itself. Any other failure may pass, and *retry_after_s is
 * then the pause that the receiver asked for, or 0. */
status webhook_client_post(webhook_client *c, json_object *alert, double *retry_after_s, error *err);
