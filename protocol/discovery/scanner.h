// Keeps a list of the servers that answer: on every interface's network, on this machine, and at
// addresses that it is given. It never waits, and belongs to one thread.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/discovery/discovery.h"
#include "shared/base/address.h"
#include "shared/base/error.h"

enum {
    SCANNER_SERVERS_MAX = 128, // More are left out.
    SCANNER_ASKED_MAX = 16,    // Past it, the address given longest ago is no longer asked.
    SCANNER_SILENCE_SECONDS = 5,
};

typedef struct Scanner Scanner;

typedef struct {
    bool broadcasts; // If not, it asks only the addresses that it is given.
    uint16_t port;   // Where it broadcasts to, and asks this machine.
} ScannerOptions;

typedef struct {
    Address address; // To join at. A server that is heard at several is listed at one.
    double ping_seconds;
    Advert advert;
} FoundServer;

ScannerOptions scanner_default_options(void); // Broadcasts to DEFAULT_PORT.

// The caller owns `*out`, which is NULL on failure. Nothing is sent before scanner_update.
MUST_USE Status scanner_create(const ScannerOptions *options, Scanner **out, Error *error);
void scanner_destroy(Scanner *scanner); // Accepts NULL.

void scanner_ask(Scanner *scanner, Address address); // From the next update on.

// Call it on every frame. It asks about once a second, takes in the replies, and drops the servers
// that have fallen silent. `now` is in seconds, from any start. Pings do not depend on its pace.
void scanner_update(Scanner *scanner, double now);

// For a program with no frames: updates for this long, by the real clock.
void scanner_run(Scanner *scanner, double seconds);

// In the order in which they were found. A pointer lasts until the next update.
uint32_t scanner_count(const Scanner *scanner);
const FoundServer *scanner_server(const Scanner *scanner, uint32_t index);
