/* Keeps slow and silent clients from holding every connection (Slowloris). A connection is busy while it is
 * in a request that has the token, and otherwise idle. When too many are idle, the one that has been so
 * longest is closed. Any thread may call it. */
#pragma once

#include "serve/wire/client_socket.h"

enum { CONNECTIONS_BUSY_MAX = 128, CONNECTIONS_IDLE_MAX = 128 };

typedef struct connection_table connection_table;
typedef struct connection_entry connection_entry;

connection_table *connection_table_new(void);
void connection_table_free(connection_table *t); /* Once it is empty. */

/* It starts idle. */
connection_entry *connection_table_add(connection_table *t, client_socket c);
void connection_table_remove(connection_table *t, connection_entry *e);
/* False, and it stays idle, if too many are busy. */
bool connection_table_set_busy(connection_table *t, connection_entry *e);
void connection_table_set_idle(connection_table *t, connection_entry *e);
