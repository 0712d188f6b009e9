// A whole server and its clients in one process, on a virtual network and a virtual clock.
// Any failure fails the test.
//
// It hosts arena, spaceship and two games of its own. "tally" seats three, and prints each join,
// leave and press of TALLY_FIRE. "stillborn" fails as soon as someone joins it.
#pragma once

#include <stdio.h>

#include "client/mirror/connection.h"
#include "server/host/lobby.h"
#include "server/store/store.h"
#include "tests/support/network.h"
#include "tests/support/scratch.h"

enum { VENUE_STEPS_PER_SECOND = 120, VENUE_WORKERS_MAX = 3, VENUE_VISITORS_MAX = 24 };
enum { TALLY_CRASH = 1, TALLY_FINISH = 2, TALLY_FIRE = 4 }; // Its buttons.

typedef struct {
    Transport *transport;
    Connection *connection; // NULL once it has left.
    bool never_ready;
    bool frozen;
} Visitor;

typedef struct {
    uint32_t workers;     // Zero for one.
    uint32_t max_matches; // Zero for the default, as is the next.
    uint32_t max_people_per_worker;
    double load_limit;
    uint32_t bots;
    bool is_workshop;  // Strict, reloading and open to inspectors, as under `juggler play`.
    const char *tally; // Other rules for that game.
    const char *map;   // Becomes level.tmx in its folder.
    ShowsBodies shows_bodies;
    double grace_seconds;
    double checkpoint_seconds; // If not zero, there is a store, in the scratch folder.
    uint32_t download_bytes_per_second;
    bool is_in_fleet;     // Whose identity is the venue's `keys`.
    Admission *admission; // The venue destroys it. Its wall clock is the venue's `now`.
    RationClocks clocks;
} VenueOptions;

typedef struct {
    double now;
    VenueOptions options;
    Store *store;
    Network *network;
    ScratchPath folder;
    Game *games[4];
    Parcel *parcels[4];
    Admission *admission;
    KeyPair keys;
    Directory *directory;
    uint32_t worker_count;
    Transport *transports[VENUE_WORKERS_MAX];
    Lobby *lobbies[VENUE_WORKERS_MAX]; // A test may destroy one, and leave NULL.
    bool server_frozen;
    uint32_t visitor_count;
    Visitor visitors[VENUE_VISITORS_MAX];
    uint32_t stranger_count;
    void *strangers[96]; // See stranger.h.
    Log log;
    char *log_text;
    size_t log_size;
} Venue;

#define VENUE_ADDRESS ((Address){ADDRESS_LOOPBACK, DEFAULT_PORT})
#define VENUE_TEST(name) cmocka_unit_test_teardown(name, venue_tear_down)

Venue *venue_open(void **state, VenueOptions options);
int venue_tear_down(void **state);
// Stops the server and starts it with the venue's `options`, which a test may have changed.
void venue_stop(Venue *venue);
void venue_start(Venue *venue);

// Fills in the transport, and the address if it has no port.
Visitor *venue_visit(Venue *venue, ConnectionOptions options);
// The same, then runs until the visitor plays or has been turned away.
Visitor *venue_join(Venue *venue, ConnectionOptions options);
void venue_leave(Venue *venue, Visitor *visitor);

void venue_step(Venue *venue);
void venue_run(Venue *venue, double seconds);

void venue_tap(Visitor *visitor, uint32_t buttons); // Down and up again, in no time.
uint32_t venue_count_in_log(Venue *venue, const char *text);
