#include "server/rules/ledger_parts.h"
#include "shared/base/utf8.h"

void ledger_destroy(Ledger *ledger) {
    if (!ledger) {
        return;
    }
    ledger_drop_posts(ledger);
    for (uint32_t index = 0; index < ledger->accounts.count; index++) {
        blob_release(ledger->accounts.items[index].saved);
    }
    array_free(&ledger->posts);
    array_free(&ledger->accounts);
    array_free(&ledger->tables);
    free(ledger);
}

size_t ledger_bytes(const Ledger *ledger) {
    size_t bytes = sizeof *ledger + ledger->tables.capacity * sizeof(ScoreTable);
    for (uint32_t index = 0; index < ledger->accounts.count; index++) {
        const Blob *saved = ledger->accounts.items[index].saved;
        bytes += sizeof(Account) + (saved ? saved->size : 0);
    }
    return bytes;
}

static Account *find_account(const Ledger *ledger, uint32_t player) {
    for (uint32_t index = 0; index < ledger->accounts.count; index++) {
        if (ledger->accounts.items[index].player == player) {
            return &ledger->accounts.items[index];
        }
    }
    return NULL;
}

const Account *ledger_account(const Ledger *ledger, uint32_t player) {
    return find_account(ledger, player);
}

Account *ledger_open_account(Ledger *ledger, uint32_t player) {
    Account *account = find_account(ledger, player);
    if (!account && array_push(&ledger->accounts, (Account){.player = player})) {
        account = &ledger->accounts.items[ledger->accounts.count - 1];
    }
    return account;
}

bool ledger_awaits(const Ledger *ledger, uint32_t player) {
    const Account *account = ledger ? find_account(ledger, player) : NULL;
    return account && account->standing == ACCOUNT_AWAITED;
}

uint32_t ledger_find_table(const Ledger *ledger, const char *name) {
    for (uint32_t index = 0; index < ledger->tables.count; index++) {
        if (strcmp(ledger->tables.items[index].name, name) == 0) {
            return index;
        }
    }
    return LEDGER_NO_TABLE;
}

void ledger_drop_posts(Ledger *ledger) {
    for (uint32_t index = 0; index < ledger->posts.count; index++) {
        blob_release(ledger->posts.items[index].saved);
    }
    ledger->posts.count = 0;
}

void ledger_begin_tick(Ledger *ledger) {
    ledger_drop_posts(ledger);
    for (uint32_t index = 0; index < ledger->accounts.count; index++) {
        Account *account = &ledger->accounts.items[index];
        if (account->patience_ticks > 0) {
            account->patience_ticks--;
        } else if (account->standing == ACCOUNT_AWAITED) {
            account->standing = ACCOUNT_UNREAD;
        }
    }
}

void ledger_forget(Ledger *ledger, uint32_t player) {
    Account *account = find_account(ledger, player);
    if (account) {
        blob_release(account->saved);
        *account = ledger->accounts.items[--ledger->accounts.count];
    }
}

// One for each player and table, so that no loop in the rules can make them pile up.
static Post *open_post(Ledger *ledger, uint32_t table, const ScoreRow *row) {
    for (uint32_t index = 0; index < ledger->posts.count; index++) {
        Post *post = &ledger->posts.items[index];
        if (post->table == table && post->row.player == row->player) {
            return post;
        }
    }
    return array_push(&ledger->posts, (Post){.table = table, .row = *row})
               ? &ledger->posts.items[ledger->posts.count - 1]
               : NULL;
}

bool ledger_save(Ledger *ledger, uint32_t player, const char *name, bool is_bot, const void *bytes,
                 size_t size) {
    Account *account = ledger_open_account(ledger, player);
    Blob *saved = account ? blob_create(bytes, size) : NULL;
    if (!saved) {
        return false;
    }
    blob_release(account->saved);
    account->saved = saved;
    if (is_bot || account->standing != ACCOUNT_OPEN) {
        return true;
    }
    ScoreRow row = {.player = player};
    utf8_copy(row.name, sizeof row.name, name);
    Post *post = open_post(ledger, LEDGER_NO_TABLE, &row);
    if (post) {
        blob_release(post->saved);
        post->saved = blob_retain(saved);
    }
    return post != NULL;
}

bool ledger_beats(const ScoreTable *table, double value, double other) {
    return table->lowest_wins ? value < other : value > other;
}

bool ledger_place(ScoreTable *table, const ScoreRow *row) {
    uint32_t place = 0;
    for (; place < table->count && !ledger_beats(table, row->value, table->rows[place].value);
         place++) {
        if (table->rows[place].player == row->player) {
            return false;
        }
    }
    if (place == LEDGER_ROWS) {
        return false;
    }
    uint32_t vacated = place;
    while (vacated < table->count && table->rows[vacated].player != row->player) {
        vacated++;
    }
    if (vacated == LEDGER_ROWS) {
        vacated--;
    } else if (vacated == table->count) {
        table->count++;
    }
    memmove(&table->rows[place + 1], &table->rows[place], (vacated - place) * sizeof *row);
    table->rows[place] = *row;
    return true;
}

bool ledger_same_rows(const ScoreTable *one, const ScoreTable *other) {
    bool same = one->count == other->count;
    for (uint32_t index = 0; same && index < one->count; index++) {
        const ScoreRow *a = &one->rows[index], *b = &other->rows[index];
        same = a->value == b->value && a->player == b->player && strcmp(a->name, b->name) == 0;
    }
    return same;
}

bool ledger_submit(Ledger *ledger, uint32_t table, const ScoreRow *row) {
    Post *post = open_post(ledger, table, row);
    if (!post) {
        return false;
    }
    if (ledger_beats(&ledger->tables.items[table], row->value, post->row.value)) {
        post->row = *row;
    }
    if (ledger_place(&ledger->tables.items[table], row)) {
        ledger->scores_changed = true;
    }
    return true;
}
