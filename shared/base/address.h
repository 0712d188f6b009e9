// An IPv4 address and a UDP port, as a plain value.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { ADDRESS_ANY = 0, ADDRESS_LOOPBACK = 0x7F000001 };

typedef struct {
    uint32_t host; // 127.0.0.1 is 0x7F000001 on every processor.
    uint16_t port;
} Address;

typedef struct {
    char text[sizeof "255.255.255.255:65535"];
} AddressText;

static inline bool address_equal(Address a, Address b) {
    return a.host == b.host && a.port == b.port;
}

static inline bool address_is_loopback(Address address) {
    return address.host >> 24 == 127;
}

static inline AddressText address_text(Address address) {
    AddressText out;
    snprintf(out.text, sizeof out.text, "%u.%u.%u.%u:%u", address.host >> 24,
             address.host >> 16 & 255, address.host >> 8 & 255, address.host & 255,
             (unsigned)address.port);
    return out;
}
