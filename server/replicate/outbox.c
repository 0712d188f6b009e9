#include "server/replicate/outbox.h"

#include <string.h>

enum { KEPT_ITEMS = 16 }; // An emptied outbox larger than this gives its memory back.

void outbox_add(Outbox *outbox, const Event *event) {
    if (array_push(&outbox->waiting, (OutboxItem){++outbox->last_number, *event})) {
        blob_retain(event->payload);
    }
}

static void drop(Outbox *outbox, uint32_t first, uint32_t end) {
    if (first == end) {
        return;
    }
    OutboxItem *items = outbox->waiting.items;
    for (uint32_t i = first; i < end; i++) {
        blob_release(items[i].event.payload);
    }
    memmove(items + first, items + end, (outbox->waiting.count - end) * sizeof *items);
    outbox->waiting.count -= end - first;
    if (outbox->waiting.count == 0 && outbox->waiting.capacity > KEPT_ITEMS) {
        array_free(&outbox->waiting);
    }
}

static uint32_t count_below(const Outbox *outbox, uint32_t number) {
    uint32_t count = 0;
    while (count < outbox->waiting.count && outbox->waiting.items[count].number < number) {
        count++;
    }
    return count;
}

void outbox_acknowledge(Outbox *outbox, OutboxRange range) {
    drop(outbox, count_below(outbox, range.first), count_below(outbox, range.end));
}

void outbox_trim(Outbox *outbox, uint32_t oldest_tick) {
    const uint32_t count = outbox->waiting.count;
    uint32_t stale = count > EVENTS_WAITING_MAX ? count - EVENTS_WAITING_MAX : 0;
    while (stale < count && outbox->waiting.items[stale].event.tick < oldest_tick) {
        stale++;
    }
    drop(outbox, 0, stale);
}

void outbox_free(Outbox *outbox) {
    drop(outbox, 0, outbox->waiting.count);
    array_free(&outbox->waiting);
}
