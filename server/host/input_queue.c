#include "server/host/input_queue.h"

enum { DEPTH_MIN = 2, WARY_PERIODS = 10 };

InputQueue input_queue_make(uint32_t tick_rate) {
    const uint32_t depth = tick_rate / 5 < DEPTH_MIN ? DEPTH_MIN : tick_rate / 5;
    const uint32_t period_ticks = (tick_rate + 1) / 2;
    return (InputQueue){
        .depth_max = depth < INPUT_QUEUE_FRAMES ? depth : INPUT_QUEUE_FRAMES,
        .period_ticks = period_ticks,
        .least_spare = UINT32_MAX,
        .silent_ticks = period_ticks, // Waiting for the first frame is not starving.
    };
}

static uint32_t depth_of(const InputQueue *queue) {
    return queue->received - queue->applied;
}

static uint32_t use_oldest(InputQueue *queue, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        input_latch_note(&queue->latch, &queue->frames[++queue->applied % INPUT_QUEUE_FRAMES]);
    }
    return count;
}

uint32_t input_queue_add(InputQueue *queue, const InputMessage *message) {
    uint32_t merged = 0;
    if (message->first - 1 > queue->received) {
        // The client has given up on the frames between, so they will never come.
        merged += use_oldest(queue, depth_of(queue));
        queue->applied = queue->received = message->first - 1;
    }
    for (uint32_t i = queue->received - (message->first - 1); i < message->count; i++) {
        if (depth_of(queue) == queue->depth_max) {
            merged += use_oldest(queue, 1);
        }
        queue->frames[++queue->received % INPUT_QUEUE_FRAMES] = message->frames[i];
    }
    return merged;
}

// Frames that were spare through a whole period are only delay. A link that has lately been late
// keeps one of them.
static uint32_t trim(InputQueue *queue) {
    if (depth_of(queue) < queue->least_spare) {
        queue->least_spare = depth_of(queue);
    }
    if (++queue->ticks_in_period < queue->period_ticks) {
        return 0;
    }
    const uint32_t kept = queue->wary_periods > 0 ? 1 : 0;
    const uint32_t excess = queue->least_spare > kept ? queue->least_spare - kept : 0;
    queue->wary_periods -= kept;
    queue->ticks_in_period = 0;
    queue->least_spare = UINT32_MAX;
    return use_oldest(queue, excess);
}

InputStep input_queue_step(InputQueue *queue) {
    InputStep step = {0};
    if (depth_of(queue) > 0) {
        use_oldest(queue, 1);
        queue->silent_ticks = 0;
    } else if (queue->silent_ticks < queue->period_ticks) {
        queue->silent_ticks++;
        queue->wary_periods = WARY_PERIODS;
        step.starved = true;
    } else {
        const int32_t *pointer = queue->latch.held.pointer;
        input_latch_note(&queue->latch, &(InputFrame){.pointer = {pointer[0], pointer[1]}});
    }
    step.merged = trim(queue);
    step.frame = input_latch_take(&queue->latch);
    return step;
}
