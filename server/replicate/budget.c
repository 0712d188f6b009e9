#include "server/replicate/budget.h"

#include <math.h>

#include "server/replicate/replicator.h"

enum {
    BURSTS_PER_SECOND = 8, // What is not spent is kept for this part of a second.
    WINDOWS_PER_SECOND = 4,
    WINDOW_ANSWERS_LEAST = 3,
    QUEUED_MILLISECONDS = 80,
    LEVEL_MILLISECONDS = 40, // A delay that moves by no more than this is level.
    ERA_SECONDS = 5,
    TALLY_DATAGRAMS = 64, // Enough that 30% loss is seldom mistaken for half.
    RATE_MOST = 1 << 28,
};

#define GROWTH 1.2
#define WARY_GROWTH 1.04           // Near the rate at which the path was last full...
#define WARY_UP_TO 1.3             // ...and until it has borne this much of that.
#define SHARE_OF_DELIVERED 0.8     // Below one, so that the queue drains.
#define LEVEL_SHARE_DELIVERED 0.75 // With less, a level delay may be that of an overflowing queue.

Budget budget_create(uint32_t bytes_per_second, uint32_t tick_rate, uint32_t tick) {
    const uint32_t most =
        bytes_per_second
            ? (uint32_t)fmin(fmax(bytes_per_second, REPLICATOR_BUDGET_LEAST), RATE_MOST)
            : 0;
    return (Budget){.tick_rate = tick_rate,
                    .most = most,
                    .rate = most,
                    .credit = (int32_t)(most / BURSTS_PER_SECOND),
                    .tick = tick,
                    .window_tick = tick,
                    .least_delay = UINT32_MAX,
                    .era_tick = tick,
                    .base_delays = {UINT32_MAX, UINT32_MAX}};
}

uint32_t budget_allowance(Budget *budget, uint32_t tick) {
    if (!budget->most) {
        return INT32_MAX;
    }
    const uint32_t ticks = tick - budget->tick;
    const int64_t gain = (int64_t)budget->rate *
                         (ticks < budget->tick_rate ? ticks : budget->tick_rate) /
                         budget->tick_rate;
    const int64_t burst = budget->rate / BURSTS_PER_SECOND;
    const int64_t limit = gain > burst ? gain : burst;
    budget->credit = (int32_t)(budget->credit + gain < limit ? budget->credit + gain : limit);
    budget->tick = tick;
    return budget->credit > 0 ? (uint32_t)budget->credit : 0;
}

void budget_pass_pause(Budget *budget) {
    budget->credit += (int32_t)(budget->rate / budget->tick_rate);
}

static void begin_window(Budget *budget, uint32_t tick) {
    budget->window_tick = tick;
    budget->answers = budget->delivered_bytes = 0;
    budget->least_delay = UINT32_MAX;
}

void budget_rest(Budget *budget, uint32_t last_number, uint32_t tick) {
    begin_window(budget, tick);
    budget->tally_number = last_number;
    budget->tally_arrived = 0;
}

static uint32_t extra_delay(const Budget *budget) {
    const uint32_t *bases = budget->base_delays;
    return budget->least_delay - (bases[0] < bases[1] ? bases[0] : bases[1]);
}

// Jitter delays some datagrams, but only a queue delays even the quickest.
static bool is_queueing(Budget *budget, uint32_t tick) {
    uint32_t *bases = budget->base_delays;
    if (tick - budget->era_tick >= ERA_SECONDS * budget->tick_rate) {
        budget->era_tick = tick;
        bases[1] = bases[0];
        bases[0] = UINT32_MAX;
    }
    bases[0] = budget->least_delay < bases[0] ? budget->least_delay : bases[0];
    return (uint64_t)extra_delay(budget) * 1000 > (uint64_t)QUEUED_MILLISECONDS * budget->tick_rate;
}

// A queue of our own making grows, drains or overflows. A longer route or a slower client does none
// of these, even once the rate's fall has had time to show.
static bool has_levelled(Budget *budget, uint32_t tick) {
    const double change = fabs((double)budget->least_delay - budget->level_delay);
    if (budget->level_tick == 0 || change * 1000 > LEVEL_MILLISECONDS * budget->tick_rate) {
        budget->level_tick = tick;
        budget->level_delay = budget->least_delay;
        budget->level_sent_bytes = budget->level_delivered_bytes = 0;
    }
    return tick - budget->level_tick >= budget->tick_rate / 4 + 2 * extra_delay(budget) &&
           (double)budget->level_delivered_bytes >=
               (double)budget->level_sent_bytes * LEVEL_SHARE_DELIVERED;
}

static bool is_congested(Budget *budget, uint32_t tick) {
    if (!is_queueing(budget, tick)) {
        budget->level_tick = 0;
        return false;
    }
    if (!has_levelled(budget, tick)) {
        return true;
    }
    budget->base_delays[0] = budget->base_delays[1] = budget->least_delay;
    budget->ceiling = budget->level_tick = 0;
    return false;
}

static bool is_mostly_lost(Budget *budget, uint32_t newest_number) {
    if (newest_number < budget->tally_number + TALLY_DATAGRAMS) {
        return false;
    }
    const bool is_lost = budget->tally_arrived < (newest_number - budget->tally_number) / 2;
    budget->tally_number = newest_number;
    budget->tally_arrived = 0;
    return is_lost;
}

void budget_note_answer(Budget *budget, uint32_t newest_number, uint32_t tick) {
    const uint32_t ticks = tick - budget->window_tick;
    if (!budget->most || ++budget->answers < WINDOW_ANSWERS_LEAST ||
        ticks * WINDOWS_PER_SECOND < budget->tick_rate) {
        return;
    }
    const bool is_lost = is_mostly_lost(budget, newest_number);
    double rate =
        budget->rate * (budget->rate < budget->ceiling * WARY_UP_TO ? WARY_GROWTH : GROWTH);
    if (is_congested(budget, tick) || is_lost) {
        const double delivered = (double)budget->delivered_bytes * budget->tick_rate / ticks;
        // By no more than half, so that one hiccup costs little.
        rate = fmax(fmin(delivered * SHARE_OF_DELIVERED, budget->rate), budget->rate / 2.0);
        budget->ceiling = (uint32_t)fmin(delivered, rate / SHARE_OF_DELIVERED);
    }
    budget->rate = (uint32_t)fmin(fmax(rate, REPLICATOR_BUDGET_LEAST), budget->most);
    begin_window(budget, tick);
}
