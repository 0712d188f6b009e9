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
    PASSBOOK_SAVED_BYTES_MAX = 16 << 10,
    PASSBOOK_NEWS_BYTES_MAX = PASSBOOK_SAVED_BYTES_MAX + 64,
    PASSBOOK_TABLES_MAX = 16,
    PASSBOOK_TABLE_NAME_BYTES = 32,
    PASSBOOK_ROWS = 10,
    PASSBOOK_PATIENCE_SECONDS = 2, // How long a join waits for its player's data.
    PASSBOOK_NO_TABLE = PASSBOOK_TABLES_MAX,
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
    char name[PASSBOOK_TABLE_NAME_BYTES];
    bool lowest_wins;
    uint32_t count;
    ScoreRow rows[PASSBOOK_ROWS]; // Best first.
} ScoreTable;

// Something to store: the player's last save, or their best score for one table.
typedef struct {
    uint32_t table; // PASSBOOK_NO_TABLE for a save.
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
} Passbook;

void passbook_destroy(Passbook *passbook); // Accepts NULL. One is made by calloc.
size_t passbook_bytes(const Passbook *passbook);

const Account *passbook_account(const Passbook *passbook, uint32_t player); // NULL for none.
bool passbook_awaits(const Passbook *passbook, uint32_t player);            // Accepts NULL.
uint32_t passbook_find_table(const Passbook *passbook, const char *name);   // Or PASSBOOK_NO_TABLE.

void passbook_begin_tick(Passbook *passbook);
void passbook_drop_posts(Passbook *passbook);
void passbook_forget(Passbook *passbook, uint32_t player);

// What the rules do. False when memory runs out. A bot's save stays in the match.
MUST_USE bool passbook_save(Passbook *passbook, uint32_t player, const char *name, bool is_bot,
                            const void *bytes, size_t size);
MUST_USE bool passbook_submit(Passbook *passbook, uint32_t table, const ScoreRow *row);

bool passbook_beats(const ScoreTable *table, double value, double other);
// Puts a row in its place, instead of a worse one of the same player. False if it has none.
bool passbook_place(ScoreTable *table, const ScoreRow *row);
bool passbook_same_rows(const ScoreTable *one, const ScoreTable *other);

// passbook_encoding.c

void passbook_write_account_news(Writer *writer, uint32_t player, AccountStanding standing,
                                 const void *saved, size_t size);
void passbook_write_table_news(Writer *writer, const ScoreTable *table);

// False, changing nothing, if it is no news. Accounts are taken only for these `people`.
bool passbook_take_news(Passbook *passbook, const void *bytes, size_t size, const uint32_t *people,
                        uint32_t people_count);

// {"progress": [accounts, tables, whether scores have changed]}, each as its news is but for the
// first number; an account ends with its patience. Restoring skips tables that the game has lost.
void passbook_encode(const Passbook *passbook, Writer *writer);
MUST_USE bool passbook_restore(Passbook *passbook, Reader *reader);
