// Reads a recording, which may come from anyone, be cut short, or be still growing: it holds what
// was whole when it was opened. docs/recordings.md describes the format.
//
// A recording is a row of takes. Each shows one scene under one set of rules, with rising ticks. A
// reload begins another, whose ticks may start anywhere.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/base/reader.h"
#include "shared/content/game_info.h"
#include "shared/node/event.h"
#include "shared/recording/chunk.h"

enum { RECORDING_CHUNKS_MAX = 1 << 22, RECORDING_TAKES_MAX = 1 << 14 };

typedef struct Recording Recording;

// Reads only the chunks' headers and the takes. The caller owns `*out`, which is NULL on failure.
// Every error of this module names the file.
MUST_USE Status recording_open(const char *path, Recording **out, Error *error);
void recording_close(Recording *recording); // Accepts NULL.

const char *recording_path(const Recording *recording);
bool recording_is_cut(const Recording *recording); // It has no proper end, as after a crash.

typedef struct {
    GameInfo game; // With no sticks or buttons.
    uint32_t match_id;
    uint32_t simulation;  // The version of the simulation that played it.
    uint64_t rules;       // A hash of the game's Lua files.
    uint64_t art;         // Takes with the same number have the same files.
    uint32_t first_tick;  // Of its frames. Both are zero if it has none, as when the rules...
    uint32_t last_tick;   // ...failed at once.
    uint32_t file_count;  // Of art.
    uint32_t first_chunk; // Its own run of the recording's chunks.
    uint32_t end_chunk;
} RecordingTake;

uint32_t recording_take_count(const Recording *recording); // At least 1.
const RecordingTake *recording_take(const Recording *recording, uint32_t take);

// What each of the calls below gives lasts until the next of them.

// A reader of the names of a take's textures, as strings, starting with that of texture 1.
MUST_USE Status recording_read_textures(Recording *recording, uint32_t take, Reader *out,
                                        Error *error);

typedef struct {
    const char *path; // As in a FolderFile. It is only a name: never let it reach the disk.
    const uint8_t *bytes;
    uint32_t size;
} RecordingFile;

MUST_USE Status recording_read_file(Recording *recording, uint32_t take, uint32_t index,
                                    RecordingFile *out, Error *error);

// The chunks themselves, for reels and replays.

// Holds the body of one. All zero is ready for use.
typedef struct {
    uint8_t *bytes;
    Unpacker unpacker;
    bool failed; // The flag of its readers.
} ChunkBody;

void recording_free_body(ChunkBody *body);

const ChunkHeader *recording_chunk(const Recording *recording, uint32_t index);
// `*out` reads the items of the body, which is an array, until `body` is next used.
MUST_USE Status recording_read_chunk(const Recording *recording, uint32_t index, ChunkBody *body,
                                     Reader *out, Error *error);
// Says that this chunk is damaged, and where it lies.
MUST_USE Status recording_refuse_chunk(const Recording *recording, uint32_t index, Error *error);
