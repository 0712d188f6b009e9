// How many bytes one client may be sent. The rate falls when its datagrams queue up on the way, or
// most are lost, and climbs back when they do not. Lesser loss is taken to be the radio's fault,
// which sending less would not mend, and so is a delay that has risen and then stays level.
#pragma once

#include <stdint.h>

typedef struct {
    uint32_t tick_rate;
    uint32_t most; // Bytes a second, or zero for no budget.
    uint32_t rate;
    uint32_t ceiling; // What the path delivered when it was last full.
    int32_t credit;   // It may be overdrawn.
    uint32_t tick;

    // Since the rate was last judged.
    uint32_t window_tick;
    uint32_t answers;
    uint32_t delivered_bytes;
    uint32_t least_delay; // In ticks, there and back.

    uint32_t tally_number; // Loss is counted over the datagrams after this one.
    uint32_t tally_arrived;

    // Since the delay, being high, last changed.
    uint32_t level_tick; // Zero while it is low.
    uint32_t level_delay;
    uint64_t level_sent_bytes, level_delivered_bytes;

    uint32_t era_tick;
    uint32_t base_delays[2]; // The least of this era of a few seconds, and of the last.
} Budget;

Budget budget_create(uint32_t bytes_per_second, uint32_t tick_rate, uint32_t tick);

uint32_t budget_allowance(Budget *budget, uint32_t tick); // For the snapshot of this tick.

static inline void budget_spend(Budget *budget, uint32_t bytes) {
    budget->credit -= budget->most ? (int32_t)bytes : 0;
    budget->level_sent_bytes += bytes;
}

// For each snapshot of a paused match, whose ticks do not tell the time. It earns one tick's worth.
void budget_pass_pause(Budget *budget);

// For each datagram that an acknowledgement is the first to tell of...
static inline void budget_note_arrival(Budget *budget, uint32_t bytes, uint32_t delay_ticks) {
    budget->delivered_bytes += bytes;
    budget->level_delivered_bytes += bytes;
    budget->tally_arrived++;
    budget->least_delay = delay_ticks < budget->least_delay ? delay_ticks : budget->least_delay;
}

// ...and then once for them all.
void budget_note_answer(Budget *budget, uint32_t newest_number, uint32_t tick);

// Forgets the present window. A quiet client answers late, which says nothing of the path.
void budget_rest(Budget *budget, uint32_t last_number, uint32_t tick);
