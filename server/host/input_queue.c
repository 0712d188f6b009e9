#include "server/host/input_queue.h"

enum {
    WARY_PERIODS = 10,
    OWED_MAX = 1 << 16, // A client that is silent for good is out of step anyway.
};

InputQueue input_queue_make(uint32_t tick_rate) {
    const uint32_t period_ticks = (tick_rate + 1) / 2;
    return (InputQueue){
        .depth_max = input_message_depth_max(tick_rate),
        .spare_to_report = INT32_MAX,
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

static void note_client(InputQueue *queue, const InputMessage *message) {
    const uint32_t newest = message->first - 1 + message->count;
    if (newest >= queue->received) {
        queue->is_paced = message->is_paced;
        queue->is_resting = message->is_resting;
        queue->setting = message->setting;
        queue->knows_view = message->drawn_tick > 0;
        queue->view_offset = message->drawn_tick - newest;
    }
}

uint32_t input_queue_add(InputQueue *queue, const InputMessage *message) {
    const bool was_resting = queue->is_resting;
    const uint32_t received = queue->received;
    note_client(queue, message);
    uint32_t merged = 0;
    if (message->first - 1 > queue->received) {
        // The client has given up on the frames between, so they will never come.
        const uint32_t skipped = message->first - 1 - queue->received;
        merged += use_oldest(queue, depth_of(queue));
        queue->owed -= skipped < queue->owed ? skipped : queue->owed;
        queue->applied = queue->received = message->first - 1;
    }
    for (uint32_t i = queue->received - (message->first - 1); i < message->count; i++) {
        if (depth_of(queue) == queue->depth_max) {
            merged += use_oldest(queue, 1);
        }
        queue->frames[++queue->received % INPUT_QUEUE_FRAMES] = message->frames[i];
        if (queue->owed > 0) {
            queue->owed--;
            use_oldest(queue, 1);
            merged += !was_resting;
        }
    }
    if (queue->received > received && queue->is_paced) {
        queue->silent_ticks = 0;
        // So far behind, the client has paused, and would take too long to catch up by steering.
        queue->owed = queue->owed > queue->depth_max / 2 ? 0 : queue->owed;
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
    InputStep step = {.is_blank = queue->received == 0 && queue->blank_ticks < queue->period_ticks};
    queue->blank_ticks += step.is_blank;
    queue->owed += queue->is_paced && depth_of(queue) == 0 && queue->owed < OWED_MAX;
    if (depth_of(queue) > 0) {
        use_oldest(queue, 1);
        queue->silent_ticks = 0;
    } else if (queue->silent_ticks < queue->period_ticks) {
        queue->silent_ticks++;
        queue->wary_periods = WARY_PERIODS;
        step.starved = !queue->is_resting;
    } else {
        const InputFrame let_go = input_at_rest(&queue->latch.held);
        input_latch_note(&queue->latch, &let_go);
    }
    const int32_t spare = (int32_t)depth_of(queue) - (int32_t)queue->owed;
    if (!queue->is_paced) {
        step.merged = trim(queue);
    } else if (!queue->is_resting && spare < queue->spare_to_report) {
        queue->spare_to_report = spare;
    }
    const InputFrame at_rest = input_at_rest(&queue->latch.given);
    step.frame = input_latch_take(&queue->latch);
    queue->has_stirred |= !input_same(&step.frame, &at_rest);
    return step;
}

uint32_t input_queue_view_delay(const InputQueue *queue, uint32_t tick) {
    const uint32_t seen = queue->applied + queue->owed + queue->view_offset;
    return queue->knows_view && seen < tick ? tick - seen : 0;
}

InputReport input_queue_report(InputQueue *queue) {
    const InputReport report = {.is_paced = queue->is_paced,
                                .setting = queue->setting,
                                .frame = queue->applied + queue->owed,
                                .is_neutral = !queue->has_stirred,
                                .has_spare = queue->spare_to_report != INT32_MAX,
                                .spare = queue->spare_to_report};
    queue->spare_to_report = INT32_MAX;
    queue->has_stirred = false;
    return report;
}
