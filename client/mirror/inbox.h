// Holds the events that have arrived until the picture reaches them, and gives each out once.
#pragma once

#include <stdint.h>

#include "shared/base/array.h"
#include "shared/node/event.h"

// A server has at most EVENTS_WAITING_MAX on their way, so one that is further behind the newest
// than this has been given up.
enum { INBOX_NUMBERS = 2 * EVENTS_WAITING_MAX };

// All zero is an empty one.
typedef struct {
    ARRAY(Event) events;     // In the order that they were emitted, after the first `given`...
    ARRAY(uint32_t) numbers; // ...with the number of each.
    uint32_t given;
    ARRAY(uint32_t) seen; // By number modulo INBOX_NUMBERS: the highest that has come.
} Inbox;

// Retains the payload of one that is new. Without the memory for it, it is dropped.
void inbox_add(Inbox *inbox, uint32_t number, const Event *event);

// Drops those from before `oldest_tick`. Returns how many of the rest are due at `tick`: they are
// the first of `events`, and last until the next call here.
uint32_t inbox_take(Inbox *inbox, uint32_t oldest_tick, double tick);
void inbox_free(Inbox *inbox);
