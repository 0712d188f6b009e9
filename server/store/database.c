#include "server/store/database.h"

#include <stdio.h>
#include <string.h>

void database_fail(Database *database, int code, const char *reason) {
    if (!database->failure) {
        database->failure = code;
        snprintf(database->reason, sizeof database->reason, "%s", reason);
    }
}

void database_check(Database *database, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) {
        return;
    }
    // "Disk I/O error" alone would leave an operator guessing.
    const bool of_system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
    const int number = of_system ? sqlite3_system_errno(database->handle) : 0;
    char reason[sizeof database->reason], words[128];
    snprintf(reason, sizeof reason, "%s%s%s", sqlite3_errmsg(database->handle), number ? ": " : "",
             number ? strerror_r(number, words, sizeof words) : "");
    database_fail(database, code, reason);
}

static sqlite3_stmt *prepare(Database *database, const char *sql) {
    for (uint32_t i = 0; i < database->prepared.count; i++) {
        if (database->prepared.items[i].sql == sql) {
            return database->prepared.items[i].statement;
        }
    }
    sqlite3_stmt *statement = NULL;
    database_check(database, sqlite3_prepare_v2(database->handle, sql, -1, &statement, NULL));
    if (statement && !array_push(&database->prepared, (Prepared){sql, statement})) {
        sqlite3_finalize(statement);
        database_fail(database, SQLITE_NOMEM, "out of memory");
        return NULL;
    }
    return statement;
}

static int bind_parameter(sqlite3_stmt *statement, int place, const Parameter *parameter) {
    switch (parameter->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, place, parameter->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, place, parameter->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, place, parameter->bytes, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_blob64(statement, place, parameter->bytes ? parameter->bytes : "",
                                   parameter->size, SQLITE_STATIC);
    }
}

sqlite3_stmt *database_query(Database *database, const char *sql, const Parameter *parameters) {
    if (!database->handle) {
        database_fail(database, SQLITE_CANTOPEN, "it cannot be opened");
    }
    sqlite3_stmt *statement = database->failure ? NULL : prepare(database, sql);
    for (int i = 0; statement && parameters && parameters[i].type; i++) {
        database_check(database, bind_parameter(statement, i + 1, &parameters[i]));
    }
    return statement;
}

bool database_next(Database *database, sqlite3_stmt *query) {
    if (!database->failure) {
        const int code = sqlite3_step(query);
        if (code == SQLITE_ROW) {
            return true;
        }
        database_check(database, code);
    }
    sqlite3_reset(query);
    return false;
}

int64_t database_number(Database *database, const char *sql, const Parameter *parameters) {
    sqlite3_stmt *query = database_query(database, sql, parameters);
    const int64_t number = database_next(database, query) ? sqlite3_column_int64(query, 0) : 0;
    database_check(database, sqlite3_reset(query));
    return number;
}

void database_run(Database *database, const char *sql, const Parameter *parameters) {
    database_number(database, sql, parameters);
}

const char *database_text(sqlite3_stmt *query, int column) {
    const unsigned char *text = sqlite3_column_text(query, column);
    return text ? (const char *)text : "";
}

bool database_copy(sqlite3_stmt *query, int column, void *out, size_t size) {
    const void *bytes = sqlite3_column_blob(query, column);
    if (!bytes || (size_t)sqlite3_column_bytes(query, column) != size) {
        return false;
    }
    memcpy(out, bytes, size);
    return true;
}

Status database_finish(Database *database, Error *error) {
    if (!database->failure) {
        return STATUS_OK;
    }
    database->failure = SQLITE_OK;
    if (database->handle && !sqlite3_get_autocommit(database->handle)) {
        sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    }
    return error_set(error, STATUS_SYSTEM, "%s: %s",
                     database->path ? database->path : "the store in memory", database->reason);
}

void database_disconnect(Database *database) {
    for (uint32_t i = 0; i < database->prepared.count; i++) {
        sqlite3_finalize(database->prepared.items[i].statement);
    }
    array_free(&database->prepared);
    sqlite3_close(database->handle);
    database->handle = NULL;
}
