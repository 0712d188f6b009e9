// The events that one client has yet to acknowledge, oldest first.
#pragma once

#include <stdint.h>

#include "shared/base/array.h"
#include "shared/node/event.h"

typedef struct {
    uint32_t number;
    Event event;
} OutboxItem;

// All zero is an empty one.
typedef struct {
    ARRAY(OutboxItem) waiting;
    uint32_t last_number;
} Outbox;

// Numbers from `first` up to, but without, `end`.
typedef struct {
    uint32_t first;
    uint32_t end;
} OutboxRange;

// Retains the payload. Without the memory for it, the event is dropped.
void outbox_add(Outbox *outbox, const Event *event);
void outbox_acknowledge(Outbox *outbox, OutboxRange range);
// Drops those from before `oldest_tick`, and the oldest of any beyond EVENTS_WAITING_MAX.
void outbox_trim(Outbox *outbox, uint32_t oldest_tick);
void outbox_free(Outbox *outbox);
