// `juggler new`: writes a small working game into a new folder. The files are those of
// templates/game and docs/annotations, built into the program so that it needs nothing beside it.
#pragma once

#include "shared/base/error.h"

// Makes `folder` and its parents. One that exists must be empty, but for a `.git` or a `.DS_Store`.
// Never replaces a file, and on failure takes back the files that it wrote.
MUST_USE Status starter_write(const char *folder, Error *error);

int starter_command(int argc, char **argv); // The verb. Returns the exit status.
