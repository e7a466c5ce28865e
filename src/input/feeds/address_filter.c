/* The ranges are those of IANA's registries of special-purpose addresses (RFC 6890). */
#include "input/feeds/address_filter.h"

#include "base/memory.h"

#include <netinet/in.h>
#include <stdint.h>

typedef struct {
    uint8_t start[16];
    unsigned bits;
} range;

static bool is_in(const uint8_t *address, const range *r)
{
    for (unsigned bit = 0; bit < r->bits; bit++)
        if ((address[bit / 8] ^ r->start[bit / 8]) & 0x80 >> bit % 8)
            return false;
    return true;
}

static bool is_in_any(const uint8_t *address, const range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_in(address, &ranges[i]))
            return true;
    return false;
}

static bool is_public_v4(const uint8_t *address)
{
    static const range special[] = {
        {{0}, 8},
        {{10}, 8},
        {{100, 64}, 10},
        {{127}, 8},
        {{169, 254}, 16},
        {{172, 16}, 12},
        {{192, 0, 0}, 24},
        {{192, 0, 2}, 24},
        {{192, 88, 99}, 24},
        {{192, 168}, 16},
        {{198, 18}, 15},
        {{198, 51, 100}, 24},
        {{203, 0, 113}, 24},
        {{224}, 3},
    };
    return !is_in_any(address, special, COUNT_OF(special));
}

static bool is_public_v6(const uint8_t *address)
{
    static const range mapped = {{[10] = 0xff, 0xff}, 96}, nat64 = {{0, 0x64, 0xff, 0x9b}, 96};
    static const range six_to_four = {{0x20, 0x02}, 16}, global = {{0x20}, 3};
    static const range special[] = {{{0x20, 0x01}, 23}, {{0x20, 0x01, 0x0d, 0xb8}, 32}, {{0x3f, 0xff}, 20}};
    if (is_in(address, &mapped) || is_in(address, &nat64))
        return is_public_v4(address + 12);
    if (is_in(address, &six_to_four))
        return is_public_v4(address + 2);
    return is_in(address, &global) && !is_in_any(address, special, COUNT_OF(special));
}

bool address_is_public(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET)
        return is_public_v4((const uint8_t *)&((const struct sockaddr_in *)address)->sin_addr);
    return address->sa_family == AF_INET6 &&
           is_public_v6(((const struct sockaddr_in6 *)address)->sin6_addr.s6_addr);
}
