#include "server/store/schema.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "server/store/store.h"

enum { APPLICATION_ID = 0x4A47474C, BUSY_WAIT_MS = 250 }; // "JGGL"

static const char version_1[] =
    "BEGIN IMMEDIATE;"
    "CREATE TABLE server (highest_match_id INTEGER NOT NULL);"
    "INSERT INTO server VALUES (0);"
    "CREATE TABLE checkpoints (id INTEGER PRIMARY KEY AUTOINCREMENT, match_id INTEGER NOT NULL,"
    " game TEXT NOT NULL, tick INTEGER NOT NULL, saved_at INTEGER NOT NULL,"
    " checksum INTEGER NOT NULL, data BLOB NOT NULL);"
    "CREATE INDEX checkpoints_by_match ON checkpoints (match_id, id);"
    "CREATE TABLE set_aside (id INTEGER, match_id INTEGER, game TEXT, tick INTEGER,"
    " saved_at INTEGER, checksum INTEGER, data BLOB, reason TEXT NOT NULL);"
    "CREATE TABLE transfers (id BLOB PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);"
    "CREATE TABLE progress (game TEXT NOT NULL, key BLOB NOT NULL, name TEXT NOT NULL,"
    " saved_at INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (game, key));"
    "CREATE TABLE games (game TEXT PRIMARY KEY, players INTEGER NOT NULL);"
    "CREATE TRIGGER player_added AFTER INSERT ON progress BEGIN"
    " INSERT INTO games VALUES (new.game, 1)"
    " ON CONFLICT (game) DO UPDATE SET players = players + 1; END;"
    "CREATE TRIGGER player_removed AFTER DELETE ON progress BEGIN"
    " UPDATE games SET players = players - 1 WHERE game = old.game; END;"
    "CREATE TABLE score_tables (id INTEGER PRIMARY KEY AUTOINCREMENT, game TEXT NOT NULL,"
    " name TEXT NOT NULL, lowest_wins INTEGER NOT NULL, UNIQUE (game, name));"
    "CREATE TABLE scores (id INTEGER PRIMARY KEY, table_id INTEGER NOT NULL, key BLOB NOT NULL,"
    " name TEXT NOT NULL, value REAL NOT NULL, rank_by REAL NOT NULL, saved_at INTEGER NOT NULL,"
    " UNIQUE (table_id, key));"
    "CREATE INDEX scores_by_rank ON scores (table_id, rank_by, id);"
    "PRAGMA application_id = 0x4A47474C;"
    "PRAGMA user_version = 1;"
    "COMMIT;";

static void execute(Database *database, const char *sql) {
    if (!database->failure) {
        database_check(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
    }
}

static bool has_bytes(const char *path, const char *suffix) {
    char name[PATH_MAX + 8];
    snprintf(name, sizeof name, "%s%s", path, suffix);
    struct stat file;
    return stat(name, &file) == 0 && file.st_size > 0;
}

// Closing folds the log into the file, which must not happen to a database that we refuse.
static void fold_log_at_close(Database *database, bool fold) {
    if (database->handle) {
        sqlite3_db_config(database->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, !fold, NULL);
    }
}

static void connect_as(Database *database, const char *query, int flags) {
    // Escaped, so that no character of a folder's name means anything to SQLite.
    sqlite3_str *text = sqlite3_str_new(NULL);
    sqlite3_str_appendall(text, database->path ? "file:" : ":memory:");
    for (const char *at = database->path; at && *at; at++) {
        sqlite3_str_appendf(text, "%%%02X", (unsigned char)*at);
    }
    sqlite3_str_appendall(text, query);
    char *uri = sqlite3_str_finish(text);
    flags |= SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    database_check(database,
                   uri ? sqlite3_open_v2(uri, &database->handle, flags, NULL) : SQLITE_NOMEM);
    sqlite3_free(uri);
    if (database->failure) {
        database_disconnect(database);
        return;
    }
    fold_log_at_close(database, false);
    sqlite3_busy_timeout(database->handle, BUSY_WAIT_MS);
    execute(database, "PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST;"
                      "PRAGMA temp_store = MEMORY; PRAGMA journal_size_limit = 67108864;"
                      "SELECT count(*) FROM sqlite_schema");
}

// Even reading needs room for the log's index. With no log, the file alone is the whole truth.
static void connect_somehow(Database *database, int flags) {
    connect_as(database, "", SQLITE_OPEN_READWRITE | flags);
    const int code = database->failure;
    const bool of_disk = code == SQLITE_CANTOPEN || code == SQLITE_IOERR || code == SQLITE_FULL ||
                         code == SQLITE_READONLY;
    if (of_disk && database->path && has_bytes(database->path, "") &&
        !has_bytes(database->path, "-wal") && !has_bytes(database->path, "-journal")) {
        database_disconnect(database);
        database->failure = SQLITE_OK;
        connect_as(database, "?immutable=1", SQLITE_OPEN_READONLY);
    }
}

static void check_soundness(Database *database) {
    sqlite3_stmt *query = database_query(database, "PRAGMA quick_check(1)", NULL);
    if (database_next(database, query) && strcmp(database_text(query, 0), "ok") != 0) {
        database_fail(database, SQLITE_CORRUPT, database_text(query, 0));
    }
    sqlite3_reset(query);
}

static Status explain(Database *database, Error *error) {
    if (database->failure == SQLITE_CORRUPT || database->failure == SQLITE_NOTADB) {
        return error_set(error, STATUS_INVALID,
                         "%s is damaged (%s), and was left as it is; put a backup in its place, or "
                         "move it and its -wal file away to start afresh",
                         database->path, database->reason);
    }
    const Status status = database_finish(database, error);
    if (status != STATUS_OK) {
        const Error cause = *error;
        error_format(error, "cannot open %s; check that its disk has room and can be written to",
                     cause.message);
    }
    return status;
}

static Status adopt(Database *database, Error *error) {
    const int64_t owner = database_number(database, "PRAGMA application_id", NULL);
    const int64_t version = database_number(database, "PRAGMA user_version", NULL);
    const int64_t tables = database_number(database, "SELECT count(*) FROM sqlite_schema", NULL);
    const bool fresh = owner == 0 && version == 0 && tables == 0;
    if (!database->failure && !fresh && (owner != APPLICATION_ID || version < 1)) {
        return error_set(error, STATUS_INVALID,
                         "%s is another program's database; move it away, or choose another folder",
                         database->path);
    }
    if (version > STORE_VERSION) {
        return error_set(error, STATUS_INVALID,
                         "%s has version %" PRId64 ", and this server reads up to %d; run a later "
                         "release, or choose another folder",
                         database->path, version, STORE_VERSION);
    }
    check_soundness(database);
    if (!schema_is_read_only(database)) {
        execute(database, database->path
                              ? "PRAGMA journal_mode = WAL"
                              : "PRAGMA page_size = 4096; PRAGMA max_page_count = 65536");
    }
    if (fresh) {
        execute(database, version_1);
    }
    fold_log_at_close(database, !database->failure);
    return explain(database, error);
}

Status schema_open(Database *database, const char *folder, Error *error) {
    database->compressor = ZSTD_createCCtx();
    database->path = folder ? sqlite3_mprintf("%s/" STORE_FILE_NAME, folder) : NULL;
    if (!database->compressor || (folder && !database->path)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the store");
    }
    if (folder && !has_bytes(database->path, "") && has_bytes(database->path, "-wal")) {
        // SQLite would delete the log.
        return error_set(error, STATUS_INVALID,
                         "%s is missing or empty, but its -wal file is there; put it back, or move "
                         "that away too to start afresh",
                         database->path);
    }
    connect_somehow(database, SQLITE_OPEN_CREATE);
    return adopt(database, error);
}

void schema_close(Database *database) {
    database_disconnect(database);
    ZSTD_freeCCtx(database->compressor);
    sqlite3_free(database->path);
}

bool schema_is_read_only(const Database *database) {
    return !database->handle || sqlite3_db_readonly(database->handle, "main") == 1;
}

void schema_reconnect(Database *database) {
    database_disconnect(database);
    connect_somehow(database, 0);
    fold_log_at_close(database, !database->failure);
    if (database->failure) {
        database_disconnect(database);
    }
}
