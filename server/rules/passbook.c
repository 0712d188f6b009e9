#include "server/rules/passbook_parts.h"
#include "shared/base/utf8.h"

void passbook_destroy(Passbook *passbook) {
    if (!passbook) {
        return;
    }
    passbook_drop_posts(passbook);
    for (uint32_t index = 0; index < passbook->accounts.count; index++) {
        blob_release(passbook->accounts.items[index].saved);
    }
    array_free(&passbook->posts);
    array_free(&passbook->accounts);
    array_free(&passbook->tables);
    free(passbook);
}

size_t passbook_bytes(const Passbook *passbook) {
    size_t bytes = sizeof *passbook + passbook->tables.capacity * sizeof(ScoreTable);
    for (uint32_t index = 0; index < passbook->accounts.count; index++) {
        const Blob *saved = passbook->accounts.items[index].saved;
        bytes += sizeof(Account) + (saved ? saved->size : 0);
    }
    return bytes;
}

static Account *find_account(const Passbook *passbook, uint32_t player) {
    for (uint32_t index = 0; index < passbook->accounts.count; index++) {
        if (passbook->accounts.items[index].player == player) {
            return &passbook->accounts.items[index];
        }
    }
    return NULL;
}

const Account *passbook_account(const Passbook *passbook, uint32_t player) {
    return find_account(passbook, player);
}

Account *passbook_open_account(Passbook *passbook, uint32_t player) {
    Account *account = find_account(passbook, player);
    if (!account && array_push(&passbook->accounts, (Account){.player = player})) {
        account = &passbook->accounts.items[passbook->accounts.count - 1];
    }
    return account;
}

bool passbook_awaits(const Passbook *passbook, uint32_t player) {
    const Account *account = passbook ? find_account(passbook, player) : NULL;
    return account && account->standing == ACCOUNT_AWAITED;
}

uint32_t passbook_find_table(const Passbook *passbook, const char *name) {
    for (uint32_t index = 0; index < passbook->tables.count; index++) {
        if (strcmp(passbook->tables.items[index].name, name) == 0) {
            return index;
        }
    }
    return PASSBOOK_NO_TABLE;
}

void passbook_drop_posts(Passbook *passbook) {
    for (uint32_t index = 0; index < passbook->posts.count; index++) {
        blob_release(passbook->posts.items[index].saved);
    }
    passbook->posts.count = 0;
}

void passbook_begin_tick(Passbook *passbook) {
    passbook_drop_posts(passbook);
    for (uint32_t index = 0; index < passbook->accounts.count; index++) {
        Account *account = &passbook->accounts.items[index];
        if (account->patience_ticks > 0) {
            account->patience_ticks--;
        } else if (account->standing == ACCOUNT_AWAITED) {
            account->standing = ACCOUNT_UNREAD;
        }
    }
}

void passbook_forget(Passbook *passbook, uint32_t player) {
    Account *account = find_account(passbook, player);
    if (account) {
        blob_release(account->saved);
        *account = passbook->accounts.items[--passbook->accounts.count];
    }
}

// One for each player and table, so that no loop in the rules can make them pile up.
static Post *open_post(Passbook *passbook, uint32_t table, const ScoreRow *row) {
    for (uint32_t index = 0; index < passbook->posts.count; index++) {
        Post *post = &passbook->posts.items[index];
        if (post->table == table && post->row.player == row->player) {
            return post;
        }
    }
    return array_push(&passbook->posts, (Post){.table = table, .row = *row})
               ? &passbook->posts.items[passbook->posts.count - 1]
               : NULL;
}

bool passbook_save(Passbook *passbook, uint32_t player, const char *name, bool is_bot,
                   const void *bytes, size_t size) {
    Account *account = passbook_open_account(passbook, player);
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
    Post *post = open_post(passbook, PASSBOOK_NO_TABLE, &row);
    if (post) {
        blob_release(post->saved);
        post->saved = blob_retain(saved);
    }
    return post != NULL;
}

bool passbook_beats(const ScoreTable *table, double value, double other) {
    return table->lowest_wins ? value < other : value > other;
}

bool passbook_place(ScoreTable *table, const ScoreRow *row) {
    uint32_t place = 0;
    for (; place < table->count && !passbook_beats(table, row->value, table->rows[place].value);
         place++) {
        if (table->rows[place].player == row->player) {
            return false;
        }
    }
    if (place == PASSBOOK_ROWS) {
        return false;
    }
    uint32_t vacated = place;
    while (vacated < table->count && table->rows[vacated].player != row->player) {
        vacated++;
    }
    if (vacated == PASSBOOK_ROWS) {
        vacated--;
    } else if (vacated == table->count) {
        table->count++;
    }
    memmove(&table->rows[place + 1], &table->rows[place], (vacated - place) * sizeof *row);
    table->rows[place] = *row;
    return true;
}

bool passbook_same_rows(const ScoreTable *one, const ScoreTable *other) {
    bool same = one->count == other->count;
    for (uint32_t index = 0; same && index < one->count; index++) {
        const ScoreRow *a = &one->rows[index], *b = &other->rows[index];
        same = a->value == b->value && a->player == b->player && strcmp(a->name, b->name) == 0;
    }
    return same;
}

bool passbook_submit(Passbook *passbook, uint32_t table, const ScoreRow *row) {
    Post *post = open_post(passbook, table, row);
    if (!post) {
        return false;
    }
    if (passbook_beats(&passbook->tables.items[table], row->value, post->row.value)) {
        post->row = *row;
    }
    if (passbook_place(&passbook->tables.items[table], row)) {
        passbook->scores_changed = true;
    }
    return true;
}
