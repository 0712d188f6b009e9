// This machine's IPv4 addresses on the networks that it is connected to.
#pragma once

#include <stdint.h>

enum { INTERFACES_MAX = 64 }; // More are left out.

typedef struct {
    char name[32];
    uint32_t host;      // As in an Address.
    uint32_t broadcast; // Zero on a link that has only two ends.
} NetworkInterface;

typedef struct {
    uint32_t count;
    NetworkInterface items[INTERFACES_MAX];
} NetworkInterfaces;

// Leaves out loopback and whatever is down. It finds none if the system will not tell.
void interfaces_list(NetworkInterfaces *out);
