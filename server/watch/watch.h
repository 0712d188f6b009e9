// Tells when a game's files have been saved. It compares listings instead of following the system's
// events, so every way of saving looks the same, on any file system. It reads no clock.
//
// Only the kinds of file that a game is made of count, which leaves out editors' swap files and
// backups. Nothing counts in "tests" and "annotations" at the top of the folder.
#pragma once

#include <stdbool.h>

// In milliseconds. A change counts once the folder has been still for...
enum {
    WATCH_SETTLE_MS = 60,
    WATCH_DOUBT_MS = 450,  // ...or if a file has shrunk or gone, as half a save looks like that...
    WATCH_WRITER_MS = 5000 // ...or while a program still has a changed file open for writing.
};

typedef struct FolderWatch FolderWatch;

// The files as they are now count as seen. NULL when memory runs out.
FolderWatch *watch_create(const char *path);
void watch_destroy(FolderWatch *watch); // Accepts NULL.

// Lists the folder. True if it has come to rest, and differs from what was last accepted. `now` is
// in seconds.
bool watch_poll(FolderWatch *watch, double now);

// For how many seconds it had been still at the last poll.
double watch_stillness(const FolderWatch *watch);

// Call it after reading the files. False if they have changed since the last poll, so that what was
// read may be a mixture.
bool watch_is_unchanged(const FolderWatch *watch);

void watch_accept(FolderWatch *watch); // The files of the last poll count as seen.
