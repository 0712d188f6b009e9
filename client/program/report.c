#include "client/program/report.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    uint64_t datagrams;
    uint64_t bytes;
} Flow;

static double per_second(const Report *report, uint64_t count) {
    return report->seconds > 0 ? (double)count / report->seconds : 0;
}

static void print_json(const Report *report, Flow down, Flow up) {
    const ConnectionStats *connection = &report->connection;
    printf("{\"match\": %" PRIu32 ", \"player\": %" PRIu32 ", \"seconds\": %.3f, \"tick\": %" PRIu32
           ", \"nodes\": %" PRIu32,
           report->match_id, report->player_id, report->seconds, report->mirror.newest_tick,
           report->mirror.nodes);
    printf(", \"frames\": %" PRIu64 ", \"frames_extrapolated\": %" PRIu64
           ", \"snapshots\": %" PRIu64 ", \"mismatches\": %" PRIu64,
           connection->frames, connection->frames_extrapolated, connection->snapshots,
           connection->mismatches);
    printf(", \"downloaded_bytes\": %" PRIu64 ", \"reconnects\": %" PRIu32,
           report->downloaded_bytes, connection->reconnects);
    printf(", \"down_bytes\": %" PRIu64 ", \"down_bytes_per_second\": %.1f, \"up_bytes\": %" PRIu64
           ", \"up_bytes_per_second\": %.1f, \"rtt_ms\": %.1f}\n",
           down.bytes, per_second(report, down.bytes), up.bytes, per_second(report, up.bytes),
           1000 * connection->round_trip_seconds);
}

static void print_flow(const Report *report, const char *label, Flow flow) {
    printf("%s %" PRIu64 " bytes in %" PRIu64 " datagrams, %.2f kB a second.\n", label, flow.bytes,
           flow.datagrams, per_second(report, flow.bytes) / 1000);
}

void report_print(const Report *report, const Settings *settings) {
    const LinkCounters *start = &report->link_at_start, *end = &report->link;
    const Flow down = {end->datagrams_in - start->datagrams_in, end->bytes_in - start->bytes_in};
    const Flow up = {end->datagrams_out - start->datagrams_out, end->bytes_out - start->bytes_out};
    if (settings->json) {
        print_json(report, down, up);
    } else if (report->saved_screenshot) {
        printf("Played for %.1f seconds: %" PRIu64 " snapshots, %" PRIu32
               " nodes at the end, %" PRIu64 " mismatches.\n",
               report->seconds, report->connection.snapshots, report->mirror.nodes,
               report->connection.mismatches);
        print_flow(report, "Received", down);
        print_flow(report, "Sent", up);
        printf("Saved %s\n", settings->screenshot);
    }
}
