#include "server/host/statistics.h"

#include <math.h>

// Close together around 1/60 s, which is the usual budget.
const double HISTOGRAM_BOUND_SECONDS[HISTOGRAM_BOUNDS] = {
    0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.012, 0.016, 0.025, 0.05, 0.1, 0.25, 1};

void histogram_add(Histogram *histogram, double seconds) {
    uint32_t bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && seconds > HISTOGRAM_BOUND_SECONDS[bucket]) {
        bucket++;
    }
    histogram->buckets[bucket]++;
    histogram->count++;
    histogram->sum_seconds += seconds;
}

static void add_histogram(Histogram *total, const Histogram *part) {
    for (size_t i = 0; i < COUNT_OF(total->buckets); i++) {
        total->buckets[i] += part->buckets[i];
    }
    total->count += part->count;
    total->sum_seconds += part->sum_seconds;
}

static void add_lobby(LobbyCounters *total, const LobbyCounters *part) {
    total->matches += part->matches;
    total->running_matches += part->running_matches;
    total->clients += part->clients;
    total->players += part->players;
    total->spectators += part->spectators;
    total->absent += part->absent;
    total->matches_started += part->matches_started;
    total->matches_failed += part->matches_failed;
    total->ticks += part->ticks;
    total->ticks_late += part->ticks_late;
    total->ticks_dropped += part->ticks_dropped;
    total->snapshots += part->snapshots;
    total->snapshot_bytes += part->snapshot_bytes;
    total->snapshots_lost += part->snapshots_lost;
    total->repairs += part->repairs;
    total->input_messages += part->input_messages;
    total->input_frames_merged += part->input_frames_merged;
    total->input_ticks_starved += part->input_ticks_starved;
    total->bad_messages += part->bad_messages;
    total->ignored_messages += part->ignored_messages;
    total->redirects += part->redirects;
    total->resumes += part->resumes;
    total->seats_expired += part->seats_expired;
    total->chat_lines += part->chat_lines;
    total->checkpoints += part->checkpoints;
    total->checkpoint_bytes += part->checkpoint_bytes;
    total->checkpoints_failed += part->checkpoints_failed;
    total->matches_restored += part->matches_restored;
    total->matches_adopted += part->matches_adopted;
    total->matches_released += part->matches_released;
    for (size_t i = 0; i < COUNT_OF(total->refusals); i++) {
        total->refusals[i] += part->refusals[i];
    }
}

static void add_link(LinkCounters *total, const LinkCounters *part) {
    total->datagrams_in += part->datagrams_in;
    total->bytes_in += part->bytes_in;
    total->datagrams_out += part->datagrams_out;
    total->bytes_out += part->bytes_out;
    total->malformed += part->malformed;
    total->over_rate += part->over_rate;
    total->refused += part->refused;
    total->unfinished += part->unfinished;
    total->too_slow += part->too_slow;
    total->handshakes += part->handshakes;
    total->unauthentic += part->unauthentic;
    total->queries += part->queries;
    total->socket_buffer_bytes += part->socket_buffer_bytes;
}

void statistics_add(WorkerStatistics *total, const WorkerStatistics *part) {
    add_lobby(&total->lobby, &part->lobby);
    add_link(&total->link, &part->link);
    add_histogram(&total->tick_time, &part->tick_time);
    add_histogram(&total->tick_lateness, &part->tick_lateness);
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        total->phase_seconds[phase] += part->phase_seconds[phase];
    }
    total->busy_seconds += part->busy_seconds;
    total->load = fmax(total->load, part->load);
    total->match_bytes += part->match_bytes;
    total->stuck_seconds = fmax(total->stuck_seconds, part->stuck_seconds);
    total->is_overloaded |= part->is_overloaded;
}

const char *statistics_phase_name(Phase phase) {
    static const char *const NAMES[] = {"receive", "rules",     "actions",
                                        "physics", "replicate", "send"};
    _Static_assert(COUNT_OF(NAMES) == PHASE_COUNT, "each phase has a name");
    return NAMES[phase];
}

const char *statistics_refusal_name(RefusalReason reason) {
    static const char *const NAMES[] = {
        "other",          "other_version", "unknown_game", "no_such_match", "match_full",
        "server_full",    "too_slow",      "bad_messages", "password",      "pass",
        "too_many_tries", "seat_gone",     "replaced",     "draining",      "overloaded",
        "kicked",         "banned"};
    _Static_assert(COUNT_OF(NAMES) == REFUSAL_REASON_COUNT, "each reason has a name");
    return NAMES[reason];
}
