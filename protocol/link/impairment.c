#include "protocol/link/impairment.h"

#include <math.h>

typedef struct HeldDatagram {
    double due;
    uint64_t order; // So that lag alone reorders nothing.
    Datagram datagram;
} Held;

static bool is_sooner(const Held *a, const Held *b) {
    return a->due < b->due || (a->due == b->due && a->order < b->order);
}

void impairment_hold(DelayLine *line, const Datagram *datagram, double now) {
    const Impairment *impairment = &line->impairment;
    if (random_unit(&line->random) * 100 < impairment->loss_percent ||
        line->held.count == IMPAIRMENT_HELD_MAX ||
        !array_reserve(&line->held, (size_t)line->held.count + 1)) {
        return;
    }
    Held *held = malloc(sizeof *held);
    if (!held) {
        return;
    }
    const double delay_ms =
        impairment->lag_ms / 2 + impairment->jitter_ms * random_unit(&line->random);
    *held = (Held){now + delay_ms / 1000, line->taken++, *datagram};

    Held **heap = line->held.items;
    uint32_t place = line->held.count++;
    for (; place > 0 && is_sooner(held, heap[(place - 1) / 2]); place = (place - 1) / 2) {
        heap[place] = heap[(place - 1) / 2];
    }
    heap[place] = held;
}

bool impairment_release(DelayLine *line, double now, Datagram *out) {
    if (line->held.count == 0 || line->held.items[0]->due > now) {
        return false;
    }
    Held **heap = line->held.items;
    Held *first = heap[0];
    const uint32_t count = --line->held.count;
    uint32_t place = 0;
    for (uint32_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && is_sooner(heap[child + 1], heap[child]);
        if (!is_sooner(heap[child], heap[count])) {
            break;
        }
        heap[place] = heap[child];
    }
    heap[place] = heap[count];
    *out = first->datagram;
    free(first);
    return true;
}

double impairment_next_release(const DelayLine *line) {
    return line->held.count ? line->held.items[0]->due : (double)INFINITY;
}

void impairment_free(DelayLine *line) {
    for (uint32_t i = 0; i < line->held.count; i++) {
        free(line->held.items[i]);
    }
    array_free(&line->held);
}
