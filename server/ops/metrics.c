#include "server/ops/metrics.h"

#include <inttypes.h>
#include <stdlib.h>

#include "server/ops/metrics_page.h"

static void write_server(MetricsPage *page, const ControlStatus *status) {
    metrics_page_gauges(page, "juggler_build_info", "Always 1; the label has the version.");
    metrics_page_sample(page, "version", JUGGLER_VERSION, 1);
    metrics_page_gauges(page, "juggler_game_info", "Always 1, for each game that is hosted.");
    for (uint32_t i = 0; i < status->game_count; i++) {
        metrics_page_sample(page, "game", game_info(status->games[i])->name, 1);
    }
    metrics_page_gauge(page, "juggler_healthy", "1 unless a worker is stuck.", status->is_healthy);
    metrics_page_gauge(page, "juggler_full", "1 if no new match could start.", status->is_full);
    metrics_page_gauge(page, "juggler_draining", "1 while it drains.", status->is_draining);
    metrics_page_gauge(page, "juggler_max_matches", "The limit on matches.", status->max_matches);
    metrics_page_gauge(page, "juggler_bans", "Bans in force.", status->bans);
}

static void write_ticks(MetricsPage *page, const WorkerStatistics *total) {
    metrics_page_histogram(page, "juggler_tick_duration_seconds",
                           "How long a worker took to tick all its matches that were due.",
                           &total->tick_time);
    metrics_page_histogram(page, "juggler_tick_lateness_seconds",
                           "How long after they were due a worker began its ticks.",
                           &total->tick_lateness);
    metrics_page_counters(page, "juggler_phase_seconds_total", "Workers' time, by phase.");
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        metrics_page_sample(page, "phase", statistics_phase_name(phase),
                            total->phase_seconds[phase]);
    }
    const LobbyCounters *lobby = &total->lobby;
    metrics_page_counter(page, "juggler_ticks_total", "Ticks run, summed over matches.",
                         (double)lobby->ticks);
    metrics_page_counter(page, "juggler_ticks_late_total", "Ticks begun more than one tick late.",
                         (double)lobby->ticks_late);
    metrics_page_counter(page, "juggler_ticks_dropped_total", "Ticks given up, to catch up.",
                         (double)lobby->ticks_dropped);
}

static void write_matches(MetricsPage *page, const WorkerStatistics *total) {
    const LobbyCounters *lobby = &total->lobby;
    metrics_page_gauge(page, "juggler_matches", "Matches, waiting and paused ones included.",
                       lobby->matches);
    metrics_page_gauge(page, "juggler_match_memory_bytes", "The memory that matches hold.",
                       (double)total->match_bytes);
    metrics_page_counter(page, "juggler_matches_started_total", "Matches that began to run.",
                         (double)lobby->matches_started);
    metrics_page_counter(page, "juggler_rule_errors_total",
                         "Matches ended by an error in their rules.",
                         (double)lobby->matches_failed);
}

static void write_people(MetricsPage *page, const LobbyCounters *lobby) {
    metrics_page_gauge(page, "juggler_clients", "Connections, with a seat or not.", lobby->clients);
    metrics_page_gauge(page, "juggler_players", "People in seats, absent ones included.",
                       lobby->players);
    metrics_page_gauge(page, "juggler_spectators", "People watching, absent ones included.",
                       lobby->spectators);
    metrics_page_gauge(page, "juggler_absent_people", "Places kept for lost connections.",
                       lobby->absent);
    metrics_page_counter(page, "juggler_resumes_total", "Kept places that were taken up again.",
                         (double)lobby->resumes);
    metrics_page_counter(page, "juggler_seats_expired_total",
                         "Kept places that nobody came back to.", (double)lobby->seats_expired);
    metrics_page_counters(page, "juggler_refusals_total", "Clients turned away, by reason.");
    for (RefusalReason reason = 0; reason < REFUSAL_REASON_COUNT; reason++) {
        metrics_page_sample(page, "reason", statistics_refusal_name(reason),
                            (double)lobby->refusals[reason]);
    }
}

static void write_messages(MetricsPage *page, const LobbyCounters *lobby) {
    metrics_page_counter(page, "juggler_snapshots_total", "Snapshot messages sent.",
                         (double)lobby->snapshots);
    metrics_page_counter(page, "juggler_snapshot_bytes_total", "Bytes of snapshots sent.",
                         (double)lobby->snapshot_bytes);
    metrics_page_counter(page, "juggler_repairs_total",
                         "Times that a client found its scene wrong.", (double)lobby->repairs);
    metrics_page_counter(page, "juggler_inputs_received_total", "Input messages that came.",
                         (double)lobby->input_messages);
    metrics_page_counter(page, "juggler_snapshots_lost_total",
                         "Snapshot messages that clients missed.", (double)lobby->snapshots_lost);
    metrics_page_counters(page, "juggler_messages_dropped_total",
                          "Messages not acted on, by reason.");
    metrics_page_sample(page, "reason", "malformed", (double)lobby->bad_messages);
    metrics_page_sample(page, "reason", "over_rate", (double)lobby->ignored_messages);
}

static void write_traffic(MetricsPage *page, const LinkCounters *link) {
    metrics_page_counter(page, "juggler_received_bytes_total", "UDP payload received.",
                         (double)link->bytes_in);
    metrics_page_counter(page, "juggler_sent_bytes_total", "UDP payload sent.",
                         (double)link->bytes_out);
    metrics_page_counter(page, "juggler_received_datagrams_total", "Datagrams received.",
                         (double)link->datagrams_in);
    metrics_page_counter(page, "juggler_sent_datagrams_total", "Datagrams sent.",
                         (double)link->datagrams_out);
    metrics_page_counters(page, "juggler_datagrams_dropped_total",
                          "Datagrams thrown away, by reason.");
    metrics_page_sample(page, "reason", "malformed", (double)link->malformed);
    metrics_page_sample(page, "reason", "over_rate", (double)link->over_rate);
    metrics_page_sample(page, "reason", "unauthentic", (double)link->unauthentic);
    metrics_page_counter(page, "juggler_handshakes_total", "Connections made.",
                         (double)link->handshakes);
    metrics_page_counter(page, "juggler_connections_refused_total", "Connections over a limit.",
                         (double)link->refused);
    metrics_page_counters(page, "juggler_connections_dropped_total",
                          "Connections that the server gave up, by reason.");
    metrics_page_sample(page, "reason", "unfinished", (double)link->unfinished);
    metrics_page_sample(page, "reason", "too_slow", (double)link->too_slow);
}

static void write_storage(MetricsPage *page, const SafekeepingFigures *figures,
                          const LobbyCounters *lobby) {
    const StoreStatistics *store = &figures->store;
    metrics_page_gauge(page, "juggler_storage_durable", "1 if it has a data folder.",
                       figures->is_durable);
    metrics_page_gauge(page, "juggler_storage_failing", "1 while the disk refuses writes.",
                       store->failing);
    metrics_page_counter(page, "juggler_storage_errors_total", "Writes and reads that failed.",
                         (double)store->errors);
    metrics_page_counter(page, "juggler_storage_dropped_total", "Work refused at a limit.",
                         (double)store->dropped);
    metrics_page_gauge(page, "juggler_storage_queued_bytes", "What waits for the disk.",
                       (double)store->queued_bytes);
    metrics_page_counter(page, "juggler_checkpoints_total", "Checkpoints written.",
                         (double)store->checkpoints);
    metrics_page_counter(page, "juggler_checkpoint_bytes_total", "Their bytes, as stored.",
                         (double)store->checkpoint_bytes);
    metrics_page_counter(page, "juggler_checkpoints_failed_total",
                         "Checkpoints that could not be made or queued.",
                         (double)lobby->checkpoints_failed);
    metrics_page_counter(page, "juggler_checkpoints_set_aside_total",
                         "Checkpoints that could not be restored.", (double)store->set_aside);
    metrics_page_counter(page, "juggler_matches_restored_total", "Matches restored at the start.",
                         (double)lobby->matches_restored);
}

static void write_moves(MetricsPage *page, const HandoverCounters *moves) {
    metrics_page_gauge(page, "juggler_moving_matches", "Matches on their way out.", moves->moving);
    metrics_page_gauge(page, "juggler_moves_in_doubt",
                       "Matches given to a server that has not answered since.", moves->in_doubt);
    metrics_page_counters(page, "juggler_moves_total", "Moves of matches, by outcome.");
    metrics_page_sample(page, "outcome", "sent", (double)moves->sent);
    metrics_page_sample(page, "outcome", "received", (double)moves->received);
    metrics_page_sample(page, "outcome", "shifted", (double)moves->shifted);
    metrics_page_sample(page, "outcome", "failed", (double)moves->failed);
    metrics_page_counter(page, "juggler_fleet_strangers_total",
                         "Servers that called without knowing the fleet's secret.",
                         (double)moves->strangers);
}

static void write_fleet(MetricsPage *page, const AgonesFigures *fleet) {
    metrics_page_gauge(page, "juggler_agones_connected", "1 while it watches the Agones sidecar.",
                       fleet->sidecar.is_watching);
    metrics_page_counter(page, "juggler_agones_pings_total", "Health pings that the sidecar took.",
                         (double)fleet->sidecar.pings);
    metrics_page_counter(page, "juggler_agones_errors_total",
                         "Requests to the sidecar that failed.", (double)fleet->sidecar.errors);
    metrics_page_gauge(page, "juggler_retiring", "1 once it has begun to leave its fleet.",
                       fleet->stage >= STAGE_EMPTYING);
    metrics_page_gauge(page, "juggler_retiring_stuck_matches",
                       "Matches that are still here after a try to move them.",
                       fleet->retirement.stuck);
    metrics_page_counter(page, "juggler_retiring_setbacks_total",
                         "Tries that found no gateway or no room, or whose move failed.",
                         (double)fleet->retirement.setbacks);
}

static void write_recordings(MetricsPage *page, const ArchiveCounters *archive) {
    metrics_page_counter(page, "juggler_recordings_total", "Recordings begun.",
                         (double)archive->recordings);
    metrics_page_gauge(page, "juggler_recordings_open", "Recordings being written.",
                       (double)archive->open);
    metrics_page_gauge(page, "juggler_recordings_stored_bytes", "What their folder holds.",
                       (double)archive->bytes_stored);
    metrics_page_counter(page, "juggler_recordings_removed_total",
                         "Old recordings removed to stay within the cap.",
                         (double)archive->removed);
    metrics_page_counter(page, "juggler_recordings_cut_total",
                         "Recordings that ended before their match.", (double)archive->cut);
    metrics_page_counter(page, "juggler_recording_errors_total",
                         "Recordings cut because the disk refused.", (double)archive->errors);
}

static double load_of(const WorkerStatistics *worker) {
    return worker->load;
}

static double busy_of(const WorkerStatistics *worker) {
    return worker->busy_seconds;
}

static double stuck_of(const WorkerStatistics *worker) {
    return worker->stuck_seconds;
}

static double overloaded_of(const WorkerStatistics *worker) {
    return worker->is_overloaded;
}

static double matches_of(const WorkerStatistics *worker) {
    return worker->lobby.matches;
}

static double clients_of(const WorkerStatistics *worker) {
    return worker->lobby.clients;
}

static void write_workers(MetricsPage *page, const WorkerStatistics *workers, uint32_t count) {
    static const struct {
        void (*start)(MetricsPage *page, const char *name, const char *help);
        const char *name, *help;
        double (*value)(const WorkerStatistics *worker);
    } families[] = {
        {metrics_page_gauges, "juggler_worker_load_ratio",
         "The share of the last second that it was busy.", load_of},
        {metrics_page_counters, "juggler_worker_busy_seconds_total", "The time that it was busy.",
         busy_of},
        {metrics_page_gauges, "juggler_worker_stuck_seconds", "How long it has made no progress.",
         stuck_of},
        {metrics_page_gauges, "juggler_worker_overloaded", "1 if it is too busy for new matches.",
         overloaded_of},
        {metrics_page_gauges, "juggler_worker_matches", "Its matches.", matches_of},
        {metrics_page_gauges, "juggler_worker_clients", "Its connections.", clients_of},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        families[i].start(page, families[i].name, families[i].help);
        for (uint32_t worker = 0; worker < count; worker++) {
            char number[16];
            snprintf(number, sizeof number, "%" PRIu32, worker);
            metrics_page_sample(page, "worker", number, families[i].value(&workers[worker]));
        }
    }
}

// Under the names that Prometheus' own libraries use, so that stock dashboards find them.
char *metrics_format(const ControlStatus *status, const WorkerStatistics *workers,
                     const SafekeepingFigures *figures, const ProcessUsage *process, size_t *size) {
    char *text = NULL;
    MetricsPage page = {.file = open_memstream(&text, size)};
    if (!page.file) {
        return NULL;
    }
    write_server(&page, status);
    write_ticks(&page, &status->total);
    write_matches(&page, &status->total);
    write_people(&page, &status->total.lobby);
    write_messages(&page, &status->total.lobby);
    write_traffic(&page, &status->total.link);
    write_storage(&page, figures, &status->total.lobby);
    write_moves(&page, &figures->moves);
    if (figures->fleet.is_in_fleet) {
        write_fleet(&page, &figures->fleet);
    }
    write_recordings(&page, &figures->recordings);
    write_workers(&page, workers, status->workers);
    if (process) {
        metrics_page_process(&page, process);
    }
    const bool failed = ferror(page.file) != 0;
    if (fclose(page.file) != 0 || failed) {
        free(text);
        return NULL;
    }
    return text;
}
