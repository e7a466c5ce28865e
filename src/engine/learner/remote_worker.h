/* An ingest worker in another process. It asks an engine for tasks, and keeps nothing between them. */
#pragma once

#include "base/error.h"
#include "serve/client/address.h"

/* Works until the address's `stop` is set, which is success, or until the engine refuses it. */
status remote_worker_run(const address *to, error *err);
