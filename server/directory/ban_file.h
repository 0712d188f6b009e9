// Bans as text that an operator can read and mend. The first line is "juggler bans 1", with the
// format's version. Each ban is then a line of: its id, the key, the address or "-", the seconds
// since 1970, a tab, the name, a tab and the reason. Blank lines and those that start with # are
// skipped.
#pragma once

#include "server/directory/bans.h"

// Adds to `out`. A file that is not there holds no bans.
MUST_USE Status ban_file_read(const char *path, BanList *out, Error *error);
MUST_USE Status ban_file_write(const char *path, const BanList *list, Error *error);
