/* The guard against server-side request forgery: which addresses a link or redirect may lead to. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

/* False for loopback, private, link-local, multicast and reserved addresses, also when IPv6 carries an IPv4
 * one, and for every other family. */
bool address_is_public(const struct sockaddr *address);
