// A server that does nothing but deliver, and its clients, on a virtual network and clock. They
// share one cache. Any failure fails the test.
#pragma once

#include "client/fetch/intake.h"
#include "server/delivery/delivery.h"
#include "tests/support/network.h"
#include "tests/support/scratch.h"

enum { DEPOT_CUSTOMERS_MAX = 8 };

// It has an intake, or a fetch, or has left.
typedef struct {
    Transport *transport;
    PeerId peer;
    bool is_connected;
    Intake *intake;
    Fetch *fetch;
} Customer;

typedef struct {
    double now;
    ScratchPath root, game, cache; // The latter two are inside the first.
    Network *network;
    Transport *transport;
    Parcel *parcel, *old_parcel;
    Delivery *delivery;
    uint32_t customer_count;
    Customer customers[DEPOT_CUSTOMERS_MAX];
} Depot;

#define DEPOT_TEST(name) cmocka_unit_test_setup_teardown(name, depot_set_up, depot_tear_down)

int depot_set_up(void **state);
int depot_tear_down(void **state);

// Writes a file of the game, whose bytes follow from the seed.
void depot_write(Depot *depot, const char *name, size_t size, uint64_t seed);
void depot_publish(Depot *depot); // Offers the game's files as they now are.

// Fills in the cache, and the game's name if there is none.
Customer *depot_visit(Depot *depot, FetchOptions options);
Customer *depot_visit_threaded(Depot *depot, FetchOptions options);
void depot_reconnect(Depot *depot, Customer *customer);
void depot_leave(Customer *customer);

FetchProgress depot_progress(Customer *customer);
void depot_step(Depot *depot);
void depot_run_until_received(Depot *depot, Customer *customer, uint64_t bytes);
Status depot_finish(Depot *depot, Customer *customer, const Folder **out, Error *error);

// Finishes, checks that it has exactly the game's files, and gives the bytes that it received.
uint64_t depot_expect_game(Depot *depot, Customer *customer);
