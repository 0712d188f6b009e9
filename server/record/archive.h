// Where recordings go: a thread that packs and writes them, so that no match waits for a disk.
// Any thread may use an archive. A recording that cannot go on, because the disk or the cap is full
// or too much is waiting, is cut there, logged and counted; what it holds still plays.
#pragma once

#include <stdint.h>

#include "shared/base/log.h"

enum { ARCHIVE_MEBIBYTES_USUAL = 1024, ARCHIVE_QUEUE_BYTES_MAX = 64 << 20 };

typedef struct Archive Archive;

typedef struct {
    const char *folder; // It is made if it is not there.
    uint64_t bytes_max; // The oldest finished recordings are removed to stay within it.
    const Log *log;     // May be NULL. It must outlive the archive.
} ArchiveOptions;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status archive_open(const ArchiveOptions *options, Archive **out, Error *error);

// An archive for just one recording, at this path. It has no cap, and waits rather than cut it. It
// replaces a recording, but refuses to replace any other file.
MUST_USE Status archive_open_file(const char *path, Archive **out, Error *error);

// Waits until all is written. Gives the latest reason why a recording was cut, if any was.
MUST_USE Status archive_flush(Archive *archive, Error *error);

void archive_close(Archive *archive); // Writes all first. Destroy its recorders before. Takes NULL.

typedef struct {
    uint64_t recordings;    // Begun since the start.
    uint64_t open;          // Being written now.
    uint64_t bytes_written; // Since the start.
    uint64_t bytes_stored;  // In the folder now.
    uint64_t removed;       // To stay within the cap.
    uint64_t cut;           // For any reason...
    uint64_t errors;        // ...and of those, because the disk refused.
} ArchiveCounters;

ArchiveCounters archive_counters(Archive *archive); // All zero for NULL.
