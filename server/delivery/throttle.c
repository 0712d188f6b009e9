#include "server/delivery/throttle.h"

#include <math.h>

#define BURST_SECONDS 0.06 // An allowance that is not used grows no further than this.
#define REVIEW_SECONDS 0.1
#define STALE_SECONDS 3.0 // After a pause this long, nothing is known of the way any more.

// News of a queue takes some three reviews to come, and the rate goes on growing meanwhile.
#define QUICK_GROWTH 1.12
#define SLOW_GROWTH 1.02

// The first cut drains a queue. The news of that is late too, so further ones are gentle.
#define FIRST_CUT 0.5
#define FURTHER_CUT 0.9

enum { FIRST_RATE = 384 << 10 };

Throttle throttle_begin(double lowest, double highest) {
    return (Throttle){.rate = fmin(FIRST_RATE, highest),
                      .lowest = fmin(lowest, highest),
                      .highest = highest,
                      .filled_at = -HUGE_VAL};
}

static void review(Throttle *throttle, bool is_queueing, double now) {
    const double used = (double)throttle->spent / (now - throttle->reviewed_at);
    double rate = throttle->rate;
    if (is_queueing) {
        throttle->knee = throttle->is_queueing ? throttle->knee : used;
        rate = throttle->is_queueing ? FURTHER_CUT * rate : FIRST_CUT * fmin(rate, used);
    } else if (used > 0.7 * rate) { // A rate that is not being used has not been tried.
        const bool is_near_knee = rate > 0.6 * throttle->knee && rate < 1.5 * throttle->knee;
        rate *= is_near_knee ? SLOW_GROWTH : QUICK_GROWTH;
    }
    throttle->rate = fmax(throttle->lowest, fmin(rate, throttle->highest));
    throttle->is_queueing = is_queueing;
    throttle->reviewed_at = now;
    throttle->spent = 0;
}

bool throttle_advance(Throttle *throttle, bool is_queueing, double now) {
    if (now - throttle->filled_at > STALE_SECONDS) {
        *throttle = throttle_begin(throttle->lowest, throttle->highest);
        throttle->reviewed_at = now;
    }
    const double before = throttle->rate;
    if (now - throttle->reviewed_at >= REVIEW_SECONDS) {
        review(throttle, is_queueing, now);
    }
    throttle->allowance = fmin(throttle->allowance + throttle->rate * (now - throttle->filled_at),
                               throttle->rate * BURST_SECONDS);
    throttle->filled_at = now;
    return throttle->rate < before;
}
