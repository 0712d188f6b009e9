// Opening the database: whose it is, its version, its soundness and its tables.
#pragma once

#include "server/store/database.h"

// `folder` is NULL for a database in memory. Call schema_close whatever this returns.
MUST_USE Status schema_open(Database *database, const char *folder, Error *error);
void schema_close(Database *database);

bool schema_is_read_only(const Database *database);
// A connection that began read-only stays so, even when the disk has been mended.
void schema_reconnect(Database *database);
