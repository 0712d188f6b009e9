// The store's connection to SQLite. The first failure sticks, and statements after it do nothing,
// so a caller runs them all and checks once. For one thread at a time.
#pragma once

#include <sqlite3.h>
#include <stdint.h>
#include <zstd.h>

#include "shared/base/array.h"

typedef struct {
    const char *sql;
    sqlite3_stmt *statement;
} Prepared;

typedef struct {
    sqlite3 *handle; // NULL while it cannot be opened again.
    char *path;      // NULL in memory.
    ARRAY(Prepared) prepared;
    ZSTD_CCtx *compressor;
    int failure; // SQLite's code.
    char reason[256];
} Database;

typedef struct {
    int type; // SQLite's. Zero ends a list.
    int64_t integer;
    double real;
    const void *bytes;
    size_t size;
} Parameter;

#define SQL_INTEGER(value) \
    { .type = SQLITE_INTEGER, .integer = (int64_t)(value) }
#define SQL_REAL(value) \
    { .type = SQLITE_FLOAT, .real = (value) }
#define SQL_TEXT(text) \
    { .type = SQLITE_TEXT, .bytes = (text) }
#define SQL_BLOB(start, length) \
    { .type = SQLITE_BLOB, .bytes = (start), .size = (length) }
#define SQL_WITH(...) ((const Parameter[]){__VA_ARGS__, {0}})

// `sql` is a literal, compiled once. `parameters` may be NULL; their bytes must last until the
// statement is done. Step a query to its end, or give it to sqlite3_reset.
sqlite3_stmt *database_query(Database *database, const char *sql, const Parameter *parameters);
bool database_next(Database *database, sqlite3_stmt *query);
void database_run(Database *database, const char *sql, const Parameter *parameters);
// The first column of the first row, or zero.
int64_t database_number(Database *database, const char *sql, const Parameter *parameters);
const char *database_text(sqlite3_stmt *query, int column); // Never NULL.
// False if the column does not hold exactly `size` bytes.
bool database_copy(sqlite3_stmt *query, int column, void *out, size_t size);

void database_fail(Database *database, int code, const char *reason);
void database_check(Database *database, int code); // Takes what a call of SQLite's returned.
// Reports and forgets the failure, if there is one, rolling back what was begun.
MUST_USE Status database_finish(Database *database, Error *error);
void database_disconnect(Database *database);
