// Records one match into an archive: every call that changes it, and every frame that is captured
// of it. It belongs to the match's thread, and never changes the match. Nothing here fails, since
// the archive reports trouble, and each function accepts a NULL recorder.
#pragma once

#include "server/delivery/parcel.h"
#include "server/match/match.h"
#include "server/record/archive.h"
#include "server/replicate/replicator.h"

typedef struct Recorder Recorder;

// NULL if `archive` is, or when memory runs out.
Recorder *recorder_create(Archive *archive, const char *game, uint32_t match_id);
void recorder_destroy(Recorder *recorder); // Releases first, and ends the recording.

// Begins a take, between ticks, and ends any before it. `replicator` is of the match's scene, and
// has captured nothing yet. Both are borrowed until the take ends, and `parcel` for the call.
void recorder_follow(Recorder *recorder, Match *match, Replicator *replicator,
                     const Parcel *parcel);

// Ends the take, if there is one. Call it before its match or replicator is destroyed.
void recorder_release(Recorder *recorder);

// Instead of following: match_create gave this error, and no match.
void recorder_note_failed_start(Recorder *recorder, const Game *game, uint64_t seed,
                                const Error *failure);
