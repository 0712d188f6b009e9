// One match's view of what is stored for its game: the saved data of its players, and the top of
// each table of scores. It is part of the match's state, and changes only by the rules and by news.
//
// News is msgpack, and recordings hold it as it is:
//
//   [0, player, standing, data or nil]
//   [1, table's name, [[name, value, player or 0], ...]]
#pragma once

#include "shared/base/array.h"
#include "shared/base/blob.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/content/game_info.h"

enum {
    LEDGER_SAVED_BYTES_MAX = 16 << 10,
    LEDGER_NEWS_BYTES_MAX = LEDGER_SAVED_BYTES_MAX + 64,
    LEDGER_TABLES_MAX = 16,
    LEDGER_TABLE_NAME_BYTES = 32,
    LEDGER_ROWS = 10,
    LEDGER_PATIENCE_SECONDS = 2, // How long a join waits for its player's data.
    LEDGER_NO_TABLE = LEDGER_TABLES_MAX,
};

typedef enum {
    ACCOUNT_UNTOLD,  // There has been no news of it.
    ACCOUNT_AWAITED, // Its player's join waits, and so do the arrivals behind it.
    ACCOUNT_OPEN,
    ACCOUNT_UNREAD, // What is stored never came, so nothing may be stored over it.
} AccountStanding;

typedef struct {
    uint32_t player;
    AccountStanding standing;
    uint32_t patience_ticks;
    Blob *saved; // One msgpack value, or NULL.
} Account;

typedef struct {
    char name[PLAYER_NAME_BYTES];
    double value;
    uint32_t player; // Zero for someone who is not in this match.
} ScoreRow;

typedef struct {
    char name[LEDGER_TABLE_NAME_BYTES];
    bool lowest_wins;
    uint32_t count;
    ScoreRow rows[LEDGER_ROWS]; // Best first.
} ScoreTable;

// Something to store: the player's last save, or their best score for one table.
typedef struct {
    uint32_t table; // LEDGER_NO_TABLE for a save.
    ScoreRow row;   // A save has no value.
    Blob *saved;
} Post;

typedef struct {
    bool keeps_progress;
    uint32_t tick_rate;
    ARRAY(Account) accounts;
    ARRAY(ScoreTable) tables;
    bool scores_changed; // Since the rules were last told.

    // These are no part of the state.
    ARRAY(Post) posts; // Dropped as the next tick begins.
    bool is_served;    // For server/progress to tell a new match by.
} Ledger;

void ledger_destroy(Ledger *ledger); // Accepts NULL. One is made by calloc.
size_t ledger_bytes(const Ledger *ledger);

const Account *ledger_account(const Ledger *ledger, uint32_t player); // NULL for none.
bool ledger_awaits(const Ledger *ledger, uint32_t player);            // Accepts NULL.
uint32_t ledger_find_table(const Ledger *ledger, const char *name);   // Or LEDGER_NO_TABLE.

void ledger_begin_tick(Ledger *ledger);
void ledger_drop_posts(Ledger *ledger);
void ledger_forget(Ledger *ledger, uint32_t player);

// What the rules do. False when memory runs out. A bot's save stays in the match.
MUST_USE bool ledger_save(Ledger *ledger, uint32_t player, const char *name, bool is_bot,
                          const void *bytes, size_t size);
MUST_USE bool ledger_submit(Ledger *ledger, uint32_t table, const ScoreRow *row);

bool ledger_beats(const ScoreTable *table, double value, double other);
// Puts a row in its place, instead of a worse one of the same player. False if it has none.
bool ledger_place(ScoreTable *table, const ScoreRow *row);
bool ledger_same_rows(const ScoreTable *one, const ScoreTable *other);

// ledger_encoding.c

void ledger_write_account_news(Writer *writer, uint32_t player, AccountStanding standing,
                               const void *saved, size_t size);
void ledger_write_table_news(Writer *writer, const ScoreTable *table);

// False, changing nothing, if it is no news. Accounts are taken only for these `people`.
bool ledger_take_news(Ledger *ledger, const void *bytes, size_t size, const uint32_t *people,
                      uint32_t people_count);

// {"progress": [accounts, tables, whether scores have changed]}, each as its news is but for the
// first number; an account ends with its patience. Restoring skips tables that the game has lost.
void ledger_encode(const Ledger *ledger, Writer *writer);
MUST_USE bool ledger_restore(Ledger *ledger, Reader *reader);
