// One recording of an archive, as its recorder sees it. It belongs to one thread.
#pragma once

#include "server/record/archive.h"
#include "server/record/art.h"
#include "shared/recording/chunk.h"

typedef struct Tape Tape;

Tape *tape_begin(Archive *archive, const char *game, uint32_t match_id); // NULL without memory.
void tape_end(Tape *tape);                                               // And frees it.

// Takes over the bytes of `body`. One that has failed cuts the recording.
void tape_add(Tape *tape, ChunkKind kind, uint32_t tick, Writer body);

// The caller releases it. NULL, and the recording is cut, when memory runs out.
Art *tape_find_art(Tape *tape, const Parcel *parcel);
void tape_add_art(Tape *tape, Art *art);

bool tape_is_cut(const Tape *tape); // Nothing more will be written.
