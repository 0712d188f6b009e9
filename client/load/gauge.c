#include "client/load/gauge.h"

static void read_totals(Gauge *gauge, const ConnectionStats *stats, Tally *tally) {
    // A message that could not be read leaves a mirror as wrong as a bad checksum does.
    const uint64_t mismatches = stats->mismatches + stats->bad_messages;
    tally->sums[SUM_MISMATCHES] += (double)(mismatches - gauge->mismatches);
    tally->sums[SUM_CHECKSUMS] += (double)(stats->checksums - gauge->checksums);
    tally->sums[SUM_RECONNECTS] += stats->reconnects - gauge->reconnects;
    if (gauge->period > 0) { // Those on the way in only led to the right worker.
        tally->sums[SUM_REDIRECTS] += stats->redirects - gauge->redirects;
    }
    gauge->redirects = stats->redirects;
    gauge->mismatches = mismatches;
    gauge->checksums = stats->checksums;
    gauge->reconnects = stats->reconnects;
}

void gauge_read(Gauge *gauge, const ConnectionStats *stats, const GameInfo *game, double now,
                Tally *tally) {
    read_totals(gauge, stats, tally);
    if (gauge->snapshots == stats->snapshots) {
        return;
    }
    tally->sums[SUM_SNAPSHOTS] += (double)(stats->snapshots - gauge->snapshots);
    if (gauge->period > 0) {
        tally_overdue(tally, TIMING_LATE, gauge->due, gauge->period, now);
        tally->sums[SUM_GAP_SECONDS] += now - gauge->arrived;
        if (stats->snapshot_tick > gauge->tick) { // A restored match has gone back.
            tally->sums[SUM_MATCH_SECONDS] +=
                (double)(stats->snapshot_tick - gauge->tick) / game->tick_rate;
        }
        for (; gauge->snapshots < stats->snapshots; gauge->snapshots++) {
            durations_add(&tally->timings[TIMING_GAP], (now - gauge->arrived) * 1000);
            durations_add(&tally->timings[TIMING_ROUND_TRIP], stats->round_trip_seconds * 1000);
            gauge->arrived = now;
        }
        if (!stats->is_quiet) { // Otherwise, input waits for a heartbeat to confirm it.
            durations_add(&tally->timings[TIMING_INPUT], stats->input_seconds * 1000);
        }
    }
    gauge->snapshots = stats->snapshots;
    gauge->tick = stats->snapshot_tick;
    gauge->arrived = now;
    gauge->period = (double)game->ticks_per_snapshot / game->tick_rate;
    // A heartbeat waits for a tick that has a snapshot.
    gauge->period += stats->is_quiet ? 1.0 / SNAPSHOT_HEARTBEATS_PER_SECOND : 0;
    gauge->due = now + gauge->period;
}

void gauge_close(Gauge *gauge, double now, Tally *tally) {
    if (gauge->period > 0 && gauge->due < now) {
        gauge->due = tally_overdue(tally, TIMING_LATE, gauge->due, gauge->period, now);
    }
}
