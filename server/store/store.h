// What a server keeps on disk: checkpoints, hand-over records, progress and high scores, in one
// SQLite database (docs/storage.md).
//
// Any thread may call any function. Those that take no Error only queue their work, copying what
// they are given, so a tick may call them; the store's own thread does it in the order given. They
// return false, and will call nothing back, if a limit below is passed, which the store logs and
// counts. Those that take an Error wait for the disk and see all that was written before them.
//
// Writes that the disk refuses stay queued and are tried again; reads are answered meanwhile.
// Callbacks of queued work run once each, on the store's thread, before store_close returns. They
// must be quick, may queue more work, and must not call a function that waits. What they are
// handed is borrowed until they return.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/base/log.h"

#define STORE_FILE_NAME "juggler.db"

enum {
    STORE_VERSION = 1,
    STORE_KEY_BYTES = 32,   // A player's public key.
    STORE_NAME_BYTES = 256, // Of a game, table or player, with its zero.
    STORE_TRANSFER_ID_BYTES = 16,
    STORE_CHECKPOINT_BYTES_MAX = 256 << 20, // Also of a hand-over's record.
    STORE_PROGRESS_BYTES_MAX = 64 << 10,
    STORE_PLAYERS_MAX = 1000000, // With progress, in one game. Newcomers past it are not stored.
    STORE_TABLES_MAX = 1024,     // Of scores, in one game. Scores for further ones are not stored.
    STORE_SCORES_MAX = 1000,     // In one table. The worst drops out.
};

typedef struct Store Store;

typedef struct {
    const char *folder; // Made if missing. NULL keeps all in memory, and checkpoints nowhere.
    const Log *log;     // May be NULL. Must outlive the store.
    uint32_t queue_jobs;
    size_t queue_bytes;
    uint32_t gather_ms; // How long a write waits for others to share its transaction.
    uint32_t retry_ms;  // How long after a failed write the next try comes.
} StoreOptions;

StoreOptions store_default_options(void);

// Refuses, changing nothing, a folder that another store has open, and a database that is damaged,
// another program's or a later release's. One that exists opens on a full or read-only disk too.
MUST_USE Status store_open(const StoreOptions *options, Store **out, Error *error);
void store_close(Store *store);            // Tries once more to write what is queued. Accepts NULL.
bool store_is_durable(const Store *store); // It has a folder. Accepts NULL.

// Waits until all that was queued is on disk, or has failed once more.
MUST_USE Status store_flush(Store *store, Error *error);

typedef struct {
    uint64_t checkpoints;      // Written.
    uint64_t checkpoint_bytes; // Of those, compressed.
    uint64_t set_aside;        // Checkpoints, since the store was opened.
    uint64_t errors;           // Transactions and reads that failed.
    uint64_t dropped;          // Work refused at a limit.
    uint64_t queued_jobs, queued_bytes;
    bool failing; // The last write failed, or the disk was found read-only.
} StoreStatistics;

StoreStatistics store_statistics(Store *store);

// Checkpoints. The newest two of each match are kept.

typedef struct {
    uint32_t match_id; // Not zero.
    const char *game;
    uint64_t tick;
    const void *bytes;
    size_t size;
} StoreCheckpoint;

// Takes the place of one of the same match that is still queued.
bool store_put_checkpoint(Store *store, const StoreCheckpoint *checkpoint);
// Removes its checkpoints, but for those set aside. A full queue does not refuse this.
void store_end_match(Store *store, uint32_t match_id);

// The highest id ever given to one of the two functions above, to a transfer or to this one.
void store_note_match_id(Store *store, uint32_t match_id);
uint32_t store_highest_match_id(Store *store);

// Offers each match's newest checkpoint, by rising id, on the caller's thread. One that is damaged,
// or that `restore` refuses with a reason, is logged and set aside, and the one before is offered.
// STATUS_FULL and STATUS_NO_MEMORY blame the server instead: that match is logged and left for the
// next start. `restore` may call any function here.
typedef Status StoreRestore(void *context, const StoreCheckpoint *checkpoint, Error *error);
MUST_USE Status store_restore(Store *store, StoreRestore *restore, void *context, Error *error);

// Hand-over records: bytes under an id, changed in one transaction with a match's checkpoints.

typedef struct {
    uint8_t id[STORE_TRANSFER_ID_BYTES];
    const void *bytes; // Adds or replaces the record. NULL removes it.
    size_t size;
    uint32_t end_match_id;             // If not zero, as store_end_match, and then...
    const StoreCheckpoint *checkpoint; // ...if not NULL, as store_put_checkpoint.
} StoreTransfer;

// `done`, which may be NULL, hears true once the change is synced. After false it is not tried
// again, and a later start finds either all of it or none. With no `done`, it is retried.
typedef void StoreDone(void *context, bool stored);
bool store_put_transfer(Store *store, const StoreTransfer *transfer, StoreDone *done,
                        void *context);

// Visits on the caller's thread, as do the other lists; `visit` must not call a function that
// waits. A damaged record fails the call, since nobody could say where its match runs.
typedef void StoreTransferVisit(void *context, const StoreTransfer *transfer);
MUST_USE Status store_list_transfers(Store *store, StoreTransferVisit *visit, void *context,
                                     Error *error);

// Progress: bytes for each game and player.

typedef struct {
    const char *game;
    uint8_t key[STORE_KEY_BYTES];
    const char *name; // The player's, for the operator. May be NULL.
    const void *bytes;
    size_t size;      // Zero: there is none.
    int64_t saved_at; // Seconds since 1970. The store sets it.
} StoreProgress;

bool store_put_progress(Store *store, const StoreProgress *progress);

// Sees every earlier put, written or not. `progress` is NULL if the read failed.
typedef void StoreProgressVisit(void *context, const StoreProgress *progress);
bool store_get_progress(Store *store, const char *game, const uint8_t key[STORE_KEY_BYTES],
                        StoreProgressVisit *done, void *context);

// Up to `limit` players in the order of their keys, from the first or, if not NULL, past `after`.
MUST_USE Status store_list_progress(Store *store, const char *game, const uint8_t *after,
                                    uint32_t limit, StoreProgressVisit *visit, void *context,
                                    Error *error);

// High scores. A table holds each key's best, so submitting a score twice changes nothing.

typedef struct {
    const char *game, *table;
    uint8_t key[STORE_KEY_BYTES];
    const char *name; // May be NULL.
    double value;     // Finite.
    bool lowest_wins; // As for a time. The latest submission decides for the whole table.
    int64_t saved_at; // Seconds since 1970. The store sets it.
} StoreScore;

bool store_put_score(Store *store, const StoreScore *score);

// The best `limit` of `table` or, if that is NULL, of each of the game's tables, by name. Best
// first; of equals, the earlier. `scores` is NULL if the read failed, and only then.
typedef void StoreScoresVisit(void *context, const StoreScore *scores, size_t count);
bool store_get_scores(Store *store, const char *game, const char *table, uint32_t limit,
                      StoreScoresVisit *done, void *context);
// The same for one who can wait. Calls `visit` once, unless it fails.
MUST_USE Status store_list_scores(Store *store, const char *game, const char *table, uint32_t limit,
                                  StoreScoresVisit *visit, void *context, Error *error);
