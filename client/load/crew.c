#include "client/load/crew.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <uv.h>

// One wake serves many clients, which is far cheaper than a wake for each datagram. The price is
// that times of arrival are known only this closely.
enum { PERIOD_MS = 2 };
#define GOODBYE_SECONDS 0.7

typedef struct {
    uv_thread_t thread;
    uv_mutex_t mutex; // Guards what follows.
    Fleet *fleet;
    bool must_leave;
    double cpu_seconds, cpu_collected;
} Hand;

struct Crew {
    uint32_t count;
    Hand hands[CREW_THREADS_MAX];
};

static double read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void say_goodbye(Fleet *fleet) {
    const double deadline = read_clock(CLOCK_MONOTONIC) + GOODBYE_SECONDS;
    fleet_leave(fleet);
    do {
        fleet_advance(fleet, read_clock(CLOCK_MONOTONIC));
        uv_sleep(PERIOD_MS);
    } while (fleet_is_leaving(fleet) && read_clock(CLOCK_MONOTONIC) < deadline);
}

static void work(void *context) {
    Hand *hand = context;
    const double period = PERIOD_MS / 1000.0;
    double before = read_clock(CLOCK_MONOTONIC);
    for (bool must_leave = false; !must_leave;) {
        // A busy thread rests less, but still lets the collector have the mutex.
        const bool is_busy = read_clock(CLOCK_MONOTONIC) - before > period / 2;
        uv_sleep(is_busy ? PERIOD_MS / 2 : PERIOD_MS);
        uv_mutex_lock(&hand->mutex);
        const double now = read_clock(CLOCK_MONOTONIC);
        fleet_advance(hand->fleet, now);
        Tally *tally = fleet_tally(hand->fleet);
        tally_overdue(tally, TIMING_TESTER_LAG, before + period, period, now);
        tally->sums[SUM_THREAD_SECONDS] += now - before;
        before = now;
        hand->cpu_seconds = read_clock(CLOCK_THREAD_CPUTIME_ID);
        must_leave = hand->must_leave;
        uv_mutex_unlock(&hand->mutex);
    }
    say_goodbye(hand->fleet);
}

static bool start_hand(Hand *hand, const FleetOptions *options, uint32_t number) {
    hand->fleet = fleet_create(options, number);
    if (hand->fleet && uv_mutex_init(&hand->mutex) == 0) {
        if (uv_thread_create(&hand->thread, work, hand) == 0) {
            return true;
        }
        uv_mutex_destroy(&hand->mutex);
    }
    fleet_destroy(hand->fleet);
    return false;
}

Status crew_create(const FleetOptions *options, Crew **out, Error *error) {
    REQUIRE(options->fleets <= CREW_THREADS_MAX);
    *out = NULL;
    Crew *crew = calloc(1, sizeof *crew);
    while (crew && crew->count < options->fleets &&
           start_hand(&crew->hands[crew->count], options, crew->count)) {
        crew->count++;
    }
    if (!crew || crew->count < options->fleets) {
        crew_destroy(crew);
        return error_set(error, STATUS_SYSTEM, "cannot start %u threads; give fewer --threads",
                         options->fleets);
    }
    *out = crew;
    return STATUS_OK;
}

void crew_destroy(Crew *crew) {
    if (!crew) {
        return;
    }
    for (Hand *hand = crew->hands; hand < crew->hands + crew->count; hand++) {
        uv_mutex_lock(&hand->mutex);
        hand->must_leave = true;
        uv_mutex_unlock(&hand->mutex);
    }
    for (Hand *hand = crew->hands; hand < crew->hands + crew->count; hand++) {
        uv_thread_join(&hand->thread);
        uv_mutex_destroy(&hand->mutex);
        fleet_destroy(hand->fleet);
    }
    free(crew);
}

void crew_want(Crew *crew, uint32_t clients) {
    for (Hand *hand = crew->hands; hand < crew->hands + crew->count; hand++) {
        uv_mutex_lock(&hand->mutex);
        fleet_want(hand->fleet, clients);
        uv_mutex_unlock(&hand->mutex);
    }
}

void crew_collect(Crew *crew, bool closes, Tally *tally, Error *failure) {
    for (Hand *hand = crew->hands; hand < crew->hands + crew->count; hand++) {
        uv_mutex_lock(&hand->mutex);
        fleet_account(hand->fleet, closes);
        tally_merge(tally, fleet_tally(hand->fleet));
        memset(fleet_tally(hand->fleet), 0, sizeof(Tally));
        tally->sums[SUM_CPU_SECONDS] += hand->cpu_seconds - hand->cpu_collected;
        hand->cpu_collected = hand->cpu_seconds;
        if (!failure->message[0]) {
            error_format(failure, "%s", fleet_failure(hand->fleet));
        }
        uv_mutex_unlock(&hand->mutex);
    }
}
