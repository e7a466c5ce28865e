#include "serve/wire/client_socket.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>

client_socket client_socket_of_fd(int fd)
{
    struct stat about;
    return (client_socket){fd, fstat(fd, &about) == 0 && S_ISSOCK(about.st_mode) ? about.st_ino : 0};
}

static bool is_open(client_socket c)
{
    return c.inode && client_socket_of_fd(c.fd).inode == c.inode;
}

bool client_socket_has_ended(client_socket c)
{
    return c.fd >= 0 && (!is_open(c) || poll(&(struct pollfd){.fd = c.fd, .events = POLLRDHUP}, 1, 0) > 0);
}

void client_socket_cut(client_socket c)
{
    if (is_open(c))
        shutdown(c.fd, SHUT_RDWR);
}
