/* The stream socket on which a request came, while a library owns it. Its number may be given to another file
 * at any time, so the inode is kept too. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    int fd; /* -1 for a client in this process. */
    ino_t inode;
} client_socket;

client_socket client_socket_of_fd(int fd);
/* Whether the client has hung up. */
bool client_socket_has_ended(client_socket c);
/* Makes the library see the client hang up. */
void client_socket_cut(client_socket c);
