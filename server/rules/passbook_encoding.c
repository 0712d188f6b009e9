// The part of passbook.h that writes and reads news, and the passbook in a saved match.
#include "server/rules/passbook_parts.h"

enum { NEWS_ACCOUNT, NEWS_TABLE };

static void write_account(Writer *writer, uint32_t player, AccountStanding standing,
                          const void *saved, size_t size) {
    writer_uint(writer, player);
    writer_uint(writer, standing);
    if (size > 0) {
        writer_binary(writer, saved, size);
    } else {
        writer_nil(writer);
    }
}

static void write_table(Writer *writer, const ScoreTable *table) {
    writer_string(writer, table->name);
    writer_array(writer, table->count);
    for (uint32_t index = 0; index < table->count; index++) {
        writer_array(writer, 3);
        writer_string(writer, table->rows[index].name);
        writer_wide_number(writer, table->rows[index].value);
        writer_uint(writer, table->rows[index].player);
    }
}

void passbook_write_account_news(Writer *writer, uint32_t player, AccountStanding standing,
                                 const void *saved, size_t size) {
    writer_array(writer, 4);
    writer_uint(writer, NEWS_ACCOUNT);
    write_account(writer, player, standing, saved, size);
}

void passbook_write_table_news(Writer *writer, const ScoreTable *table) {
    writer_array(writer, 3);
    writer_uint(writer, NEWS_TABLE);
    write_table(writer, table);
}

void passbook_encode(const Passbook *passbook, Writer *writer) {
    writer_map(writer, 1);
    writer_string(writer, "progress");
    writer_array(writer, 3);
    writer_array(writer, passbook->accounts.count);
    for (uint32_t index = 0; index < passbook->accounts.count; index++) {
        const Account *account = &passbook->accounts.items[index];
        const Blob *saved = account->saved;
        writer_array(writer, 4);
        write_account(writer, account->player, account->standing, saved ? saved->bytes : NULL,
                      saved ? saved->size : 0);
        writer_uint(writer, account->patience_ticks);
    }
    writer_array(writer, passbook->tables.count);
    for (uint32_t index = 0; index < passbook->tables.count; index++) {
        writer_array(writer, 2);
        write_table(writer, &passbook->tables.items[index]);
    }
    writer_bool(writer, passbook->scores_changed);
}

static bool is_saved_data(msgpack_object_bin data) {
    Unpacker unpacker = {0};
    bool failed = false;
    const Reader reader = reader_open(&unpacker, data.ptr, data.size, &failed);
    const msgpack_object_type type = reader_peek(&reader);
    reader_free_unpacker(&unpacker);
    return !failed && (type == MSGPACK_OBJECT_MAP || type == MSGPACK_OBJECT_ARRAY);
}

// The caller owns its `saved`, even after a failure.
static Account read_account(Reader *parts) {
    Account account = {.player = (uint32_t)reader_int(parts, 1, UINT32_MAX)};
    account.standing = (AccountStanding)reader_int(parts, ACCOUNT_UNTOLD, ACCOUNT_UNREAD);
    if (!reader_skip_nil(parts)) {
        const msgpack_object_bin data = reader_binary(parts);
        if (data.size > 0 && data.size <= PASSBOOK_SAVED_BYTES_MAX && is_saved_data(data)) {
            account.saved = blob_create(data.ptr, data.size);
        }
        *parts->failed |= !account.saved;
    }
    return account;
}

// Takes over its `saved`.
static bool keep_account(Passbook *passbook, Account account, bool is_wanted) {
    Account *place = is_wanted ? passbook_open_account(passbook, account.player) : NULL;
    blob_release(place ? place->saved : account.saved);
    if (place) {
        *place = account;
    }
    return place != NULL;
}

// False also for a table that the game does not have.
static bool take_table(Passbook *passbook, Reader *parts) {
    ScoreTable read = {0};
    reader_string(parts, read.name, sizeof read.name);
    Reader rows = reader_array(parts);
    while (rows.left > 0 && read.count < PASSBOOK_ROWS) {
        Reader values = reader_array(&rows);
        ScoreRow *row = &read.rows[read.count++];
        reader_string(&values, row->name, sizeof row->name);
        row->value = reader_double(&values);
        row->player = reader_uint32(&values);
    }
    *parts->failed |= rows.left > 0;
    const uint32_t index = passbook_find_table(passbook, read.name);
    if (*parts->failed || index == PASSBOOK_NO_TABLE) {
        return false;
    }
    ScoreTable *table = &passbook->tables.items[index];
    passbook->scores_changed |= !passbook_same_rows(table, &read);
    read.lowest_wins = table->lowest_wins;
    *table = read;
    return true;
}

static bool take_account(Passbook *passbook, Reader *parts, const uint32_t *people,
                         uint32_t count) {
    Account account = read_account(parts);
    if (account.standing == ACCOUNT_AWAITED) {
        account.patience_ticks = PASSBOOK_PATIENCE_SECONDS * passbook->tick_rate;
    }
    bool is_here = false;
    for (uint32_t index = 0; index < count; index++) {
        is_here |= people[index] == account.player;
    }
    // Once the rules may have gone on without the data, it is too late for it.
    const Account *before = passbook_account(passbook, account.player);
    const bool is_news = account.standing > (before ? before->standing : ACCOUNT_UNTOLD) &&
                         !(before && before->standing == ACCOUNT_OPEN);
    return keep_account(passbook, account,
                        passbook->keeps_progress && !*parts->failed && is_here && is_news);
}

bool passbook_take_news(Passbook *passbook, const void *bytes, size_t size, const uint32_t *people,
                        uint32_t people_count) {
    if (size > PASSBOOK_NEWS_BYTES_MAX) {
        return false;
    }
    Unpacker unpacker = {0};
    bool failed = false;
    Reader parts = reader_open_array(&unpacker, bytes, size, &failed);
    const bool taken = reader_int(&parts, NEWS_ACCOUNT, NEWS_TABLE) == NEWS_TABLE
                           ? take_table(passbook, &parts)
                           : take_account(passbook, &parts, people, people_count);
    reader_free_unpacker(&unpacker);
    return taken;
}

bool passbook_restore(Passbook *passbook, Reader *reader) {
    enum { ACCOUNTS_MAX = 8 * GAME_PLAYERS_MAX }; // More than can be present and waiting.
    Reader whole = reader_map(reader);
    reader_text(&whole);
    Reader parts = reader_array(&whole);
    Reader accounts = reader_array(&parts);
    bool sound = accounts.left <= ACCOUNTS_MAX;
    while (sound && accounts.left > 0) {
        Reader values = reader_array(&accounts);
        Account account = read_account(&values);
        account.patience_ticks = (uint32_t)reader_int(
            &values, 0, (int64_t)PASSBOOK_PATIENCE_SECONDS * GAME_TICK_RATE_MAX);
        sound = keep_account(passbook, account, !*values.failed);
    }
    for (Reader tables = reader_array(&parts); tables.left > 0;) {
        Reader values = reader_array(&tables);
        take_table(passbook, &values);
    }
    passbook->scores_changed = reader_bool(&parts);
    return sound && !*reader->failed;
}
