// A store in a scratch folder, with its log, and what it holds as short text.
#pragma once

#include "server/store/store.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

typedef struct {
    ScratchPath root, folder, file;
    Log log;
    char *logged;
    size_t logged_size;
    StoreOptions options; // Nothing is written or retried until a test asks.
    Store *store;
    Error error;
    char seen[1 << 16];
    uint64_t refused_tick; // fixture_restore answers this tick with `refusal`.
    Status refusal;
} Fixture;

int fixture_setup(void **state); // The store is not yet open.
int fixture_teardown(void **state);
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_setup, fixture_teardown)

void fixture_close(Fixture *fixture);
void fixture_open(Fixture *fixture); // Closes it first.
void fixture_flush(Fixture *fixture);
int fixture_count_logged(Fixture *fixture, const char *part);
// Through a connection of its own. Gives the last row's first column.
const char *fixture_sql(Fixture *fixture, const char *sql);

// `size` bytes that do not compress, and that fixture_restore checks.
bool fixture_checkpoint(Store *store, uint32_t match_id, uint64_t tick, size_t size);
bool fixture_save(Store *store, const char *game, uint8_t player, const char *text);
bool fixture_score(Store *store, const char *table, uint32_t player, double value, bool lowest);

const char *fixture_restore(Fixture *fixture);                                   // "1@20 2@5 "
const char *fixture_load(Fixture *fixture, const char *game, uint8_t player);    // What was saved.
const char *fixture_scores(Fixture *fixture, const char *table, uint32_t limit); // "laps:p1=9 "
const char *fixture_transfers(Fixture *fixture);                                 // "7=offered "
// Waits for the answer.
bool fixture_transfer(Fixture *fixture, const StoreTransfer *transfer);
