// A kind of file that can hold an emitter. Each reader turns its file into the map of keys that
// emitter_read checks, so every format shares one set of limits and messages. To add a format,
// declare it here and list it in emitter_shelf.c.
#pragma once

#include <stdbool.h>

#include "shared/base/writer.h"
#include "shared/content/folder.h"
#include "shared/node/emitter.h"

// Who is told of what a file has that is not supported. All zero is nobody.
typedef struct {
    void (*warn)(void *context, const char *message);
    void *context;
} EmitterWarnings;

void emitter_warn(EmitterWarnings warnings, const char *format, ...) PRINTF_LIKE(2, 3);

const char *emitter_last_part(const char *path); // What follows its last slash, of either kind.

typedef struct {
    const char *extension; // With its dot.
    uint32_t bytes_max;
    // Writes the keys as one msgpack map. A failure's message begins with the path. `*is_meant`
    // says, also on failure, whether the file is plainly meant as an emitter: one extension may
    // serve sheets and maps as well.
    Status (*read)(const Folder *folder, const char *path, EmitterWarnings warnings, Writer *keys,
                   bool *is_meant, Error *error);
} EmitterFormat;

extern const EmitterFormat EMITTER_FORMAT_JSON, EMITTER_FORMAT_PEX, EMITTER_FORMAT_PLIST;
