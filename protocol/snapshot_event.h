// An event among the entries of a snapshot. docs/snapshots.md gives its form.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/snapshot_entry.h"
#include "shared/node/event.h"

// `number` counts the events for one client, from 1.
void snapshot_event_write(EntryWriter *writer, uint32_t number, const Event *event);

// Whether the next entry is an event.
static inline bool snapshot_event_is_next(const Reader *entries) {
    return reader_peek(entries) == MSGPACK_OBJECT_NIL;
}

// Returns the event's number. The caller releases its payload, even if the reader fails.
uint32_t snapshot_event_read(Reader *entries, uint32_t tick, Event *out);
