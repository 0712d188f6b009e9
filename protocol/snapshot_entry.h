// The entries of a snapshot, each of which says something about the node in one slot.
// docs/snapshots.md gives their forms.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/replica.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"

// x, y and rotation: the first fields, and the ones that have a short form.
enum { ENTRY_AXES = 3, ENTRY_AXES_ALL = (1 << ENTRY_AXES) - 1 };

// A line or parabola, as its difference from the one before it continued to the same tick.
typedef struct {
    int32_t value;
    int32_t speed;
} Nudge;

// False if one cannot be told as a nudge to the other.
bool entry_make_nudge(const struct ReplicaNumber *before, const struct ReplicaNumber *after,
                      Nudge *out);
bool entry_apply_nudge(const FieldValue *before, uint32_t since, Nudge nudge, Track *out);

// Writes entries in rising order of slot. A copy of it is a point to go back to.
typedef struct {
    Writer bytes;
    uint32_t values;
    uint32_t tick;
    uint32_t slot;      // Of the last entry.
    uint32_t born_tick; // An id is told as changing no earlier: its node has come into view since.
} EntryWriter;

void entry_write_removal(EntryWriter *writer, uint32_t slot, uint32_t since);
void entry_write_fields(EntryWriter *writer, uint32_t slot, const FieldValue *values,
                        uint32_t count);

// The short form, for some axes that changed at one tick. `pairs` is indexed by axis; if not
// `is_nudge`, each is simply the value and speed of a line.
void entry_write_axes(EntryWriter *writer, uint32_t slot, uint32_t axes, uint32_t since,
                      bool is_nudge, const Nudge pairs[ENTRY_AXES]);

// Some axes' nudges, encoded once for many clients.
typedef struct {
    uint8_t axes;
    uint8_t size;
    uint8_t bytes[ENTRY_AXES * 2 * 3]; // Room for integers of 16 bits.
} PackedNudges;

bool entry_pack_nudges(uint32_t axes, const Nudge pairs[ENTRY_AXES],
                       PackedNudges *out); // If they fit.
void entry_write_packed(EntryWriter *writer, uint32_t slot, uint32_t since,
                        const PackedNudges *nudges);

typedef struct {
    uint32_t slot;
    uint32_t removed_tick; // Zero unless this is a removal.
    bool is_nudge;         // Each track's value and speed are then a Nudge.
    FieldSet fields;
    FieldValue values[FIELD_LIMIT]; // By field. The entry owns the blobs.
} Entry;

// Reads the entry that follows the one in `entry`, whose slot starts as zero. Release it even if
// the reader fails, as it does when memory runs out.
void entry_read(Reader *reader, uint32_t tick, Entry *entry);
void entry_release(Entry *entry);
