// Where a scene's bodies have lately been, and how far behind each player is, so that a query can
// be made as a player saw the world. All of it is part of a match's state.
#pragma once

#include "server/sim/scene.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/physics/query.h"

enum { REWIND_SECONDS_MAX = 1, REWIND_MEBIBYTES_MAX = 32 };

typedef struct Rewind Rewind;

Rewind *rewind_create(uint32_t ticks);     // At least one. NULL when memory runs out.
void rewind_destroy(Rewind *rewind);       // Accepts NULL.
size_t rewind_bytes(const Rewind *rewind); // Accepts NULL.

// Call it at the end of every tick. After a failure it is fit only to be destroyed.
MUST_USE Status rewind_record(Rewind *rewind, const Scene *scene, Error *error);

// Ignores a player who is not in the scene. A delay beyond what is kept counts as the longest.
void rewind_set_delay(Rewind *rewind, const Scene *scene, PlayerId player, uint32_t ticks);

// Has `filter` find bodies where `player` saw them. It lasts until the next call or change.
MUST_USE Status rewind_look(Rewind *rewind, const Scene *scene, PlayerId player,
                            QueryFilter *filter, Error *error);

void rewind_encode(const Rewind *rewind, Writer *writer);
// Into a new one, which may keep another number of ticks. Damage fails the reader.
MUST_USE Status rewind_restore(Rewind *rewind, Reader *reader, Error *error);
