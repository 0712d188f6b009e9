#include "client/mirror/arrivals.h"

#include <string.h>

_Static_assert((int)ARRIVALS_TICKS > (int)SNAPSHOT_LATE_TICKS_MAX,
               "a late tick would evict another");

bool arrivals_is_new(const Arrivals *arrivals, uint32_t number) {
    if (number >= arrivals->newest) {
        return number > arrivals->newest;
    }
    const uint32_t bit = arrivals->newest - 1 - number;
    return bit < SNAPSHOT_ACK_WINDOW && (arrivals->missing >> bit & 1);
}

static void add_number(Arrivals *arrivals, uint32_t number) {
    arrivals->received++;
    if (number < arrivals->newest) {
        arrivals->missing &= ~(1U << (arrivals->newest - 1 - number));
        return;
    }
    const uint32_t skipped = number - arrivals->newest - 1;
    arrivals->missing =
        skipped >= SNAPSHOT_ACK_WINDOW
            ? UINT32_MAX
            : (uint32_t)((uint64_t)arrivals->missing << (skipped + 1)) | ((1U << skipped) - 1);
    arrivals->newest = number;
}

const TickArrival *arrivals_add(Arrivals *arrivals, const SnapshotHeader *header) {
    add_number(arrivals, header->number);
    TickArrival *tick = &arrivals->ticks[header->tick % ARRIVALS_TICKS];
    // A paused match sends one tick again and again, split in other ways, so parts must not mix.
    const uint32_t first_number = header->number - header->part;
    if (tick->tick != header->tick || (first_number > tick->first_number && !tick->is_whole)) {
        *tick = (TickArrival){.tick = header->tick, .first_number = first_number};
    } else if (first_number != tick->first_number) {
        return NULL;
    }
    tick->parts |= 1ULL << header->part;
    if (header->end == SNAPSHOT_END_WHOLE) {
        tick->parts_needed = (2ULL << header->part) - 1;
        tick->checksum = header->checksum;
    }
    if (tick->is_whole || tick->parts != tick->parts_needed) {
        return NULL;
    }
    tick->is_whole = true;
    return tick;
}

bool arrivals_is_whole(const Arrivals *arrivals, uint32_t tick) {
    const TickArrival *arrival = &arrivals->ticks[tick % ARRIVALS_TICKS];
    return arrival->tick == tick && arrival->is_whole;
}

void arrivals_forget_ticks(Arrivals *arrivals) {
    memset(arrivals->ticks, 0, sizeof arrivals->ticks);
}
