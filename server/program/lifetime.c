#include "server/program/lifetime.h"

#include <inttypes.h>
#include <uv.h>

#include "server/program/invitation.h"
#include "server/service/control.h"

enum { DRAIN_CHECK_MS = 50, FLEET_CHECK_MS = 200 };
enum { REDIRECT_MS = 500 }; // After the last move, so that a redirect that was lost is sent again.

typedef struct {
    const LifetimeOptions *options;
    Service *service;
    Handover *handover;
    Agones *agones;
    Ops *ops;
    uv_timer_t drain_check;
    uint64_t deadline_ms; // Zero until it drains.
    uint64_t settled_ms;  // When the players of the matches that moved will have gone.
} Lifetime;

static void on_drain_check(uv_timer_t *timer) {
    Lifetime *lifetime = timer->data;
    const uint64_t now = uv_now(timer->loop);
    if (handover_counters(lifetime->handover).moving > 0) {
        lifetime->settled_ms = now + REDIRECT_MS;
    }
    ControlStatus status;
    control_status(lifetime->service, &status);
    const bool is_done = status.is_drained || !lifetime->options->awaits_players;
    if ((is_done && now >= lifetime->settled_ms) || now >= lifetime->deadline_ms) {
        uv_stop(timer->loop);
    }
}

static void on_fleet_check(uv_timer_t *timer) {
    Lifetime *lifetime = timer->data;
    const bool is_late = lifetime->deadline_ms && uv_now(timer->loop) >= lifetime->deadline_ms;
    if (is_late || agones_figures(lifetime->agones).stage == STAGE_GONE) {
        uv_stop(timer->loop);
    }
}

// The name is looked up only now, since the target may not have existed when this server started.
static void move_to_target(Lifetime *lifetime, uv_loop_t *loop) {
    const LifetimeOptions *options = lifetime->options;
    MoveTarget target;
    uint32_t count = 0;
    Error error;
    if (handover_parse_target(options->drain_target, &target, &error) != STATUS_OK ||
        handover_move_all(lifetime->handover, target, &count, &error) != STATUS_OK) {
        log_write(options->service.log, LOG_ERROR, "--drain-target: %s", error.message);
        return;
    }
    log_write(options->service.log, LOG_INFO, "moving every match to %s; matches %u",
              options->drain_target, count);
    uv_update_time(loop);
    lifetime->settled_ms = count ? uv_now(loop) + REDIRECT_MS : 0;
}

static void on_signal(uv_signal_t *watcher, int number) {
    Lifetime *lifetime = watcher->data;
    const LifetimeOptions *options = lifetime->options;
    const uint32_t seconds = options->supervised ? 0 : options->drain_seconds;
    const bool has_reason = options->awaits_players || options->drain_target || lifetime->agones ||
                            handover_counters(lifetime->handover).moving > 0;
    if (number != SIGTERM || seconds == 0 || !has_reason || lifetime->deadline_ms) {
        uv_stop(watcher->loop);
        return;
    }
    ops_note_stopping(lifetime->ops);
    lifetime->deadline_ms = uv_now(watcher->loop) + (uint64_t)seconds * 1000;
    if (lifetime->agones) {
        log_write(options->service.log, LOG_INFO,
                  "stopping once the matches have moved, or in %u s; signal again to stop at once",
                  seconds);
        agones_retire(lifetime->agones);
        return;
    }
    // Players whose match will go on elsewhere are given no countdown.
    control_drain(lifetime->service, true, options->drain_target ? 0 : seconds);
    log_write(options->service.log, LOG_INFO,
              "stopping once the %s have left, or in %u s; signal again to stop at once",
              options->awaits_players ? "players" : "matches", seconds);
    if (options->drain_target) {
        move_to_target(lifetime, watcher->loop);
    }
    uv_timer_start(&lifetime->drain_check, on_drain_check, 0, DRAIN_CHECK_MS);
}

static void on_input_space(uv_handle_t *input, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    *buffer = uv_buf_init(input->data, 1);
}

static void on_input(uv_stream_t *input, ssize_t size, const uv_buf_t *buffer) {
    (void)buffer;
    if (size < 0) {
        uv_stop(input->loop);
    }
}

static void close_handle(uv_handle_t *handle, void *context) {
    (void)context;
    uv_close(handle, NULL);
}

static void announce(const Lifetime *lifetime) {
    printf("listening on %s\n", address_text(service_address(lifetime->service)).text);
    if (lifetime->ops) {
        printf("http on %s\n", address_text(ops_address(lifetime->ops)).text);
    }
    fflush(stdout);
}

// Afterwards the signals have their usual effect again, so one more ends even a stuck program.
static void announce_and_await_end(Lifetime *lifetime) {
    const int numbers[] = {SIGINT, SIGTERM};
    uv_signal_t watchers[COUNT_OF(numbers)];
    uv_loop_t loop;
    REQUIRE(uv_loop_init(&loop) == 0);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        uv_signal_init(&loop, &watchers[i]);
        watchers[i].data = lifetime;
        uv_signal_start(&watchers[i], on_signal, numbers[i]);
    }
    uv_timer_init(&loop, &lifetime->drain_check);
    lifetime->drain_check.data = lifetime;
    if (lifetime->agones) {
        uv_timer_start(&lifetime->drain_check, on_fleet_check, 0, FLEET_CHECK_MS);
    }
    char ignored;
    uv_pipe_t input = {.data = &ignored};
    uv_pipe_init(&loop, &input, false);
    if (lifetime->options->supervised && uv_pipe_open(&input, 0) == 0) {
        uv_read_start((uv_stream_t *)&input, on_input_space, on_input);
    }
    announce(lifetime);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_walk(&loop, close_handle, NULL);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
}

static Status start_http(Lifetime *lifetime, Error *error) {
    OpsOptions options = lifetime->options->http;
    options.service = lifetime->service;
    options.parts = (Safekeeping){lifetime->options->service.store, lifetime->handover,
                                  lifetime->options->service.archive, lifetime->agones};
    options.log = lifetime->options->service.log;
    const Status status = ops_start(&options, &lifetime->ops, error);
    if (status == STATUS_OK) {
        Address address = ops_address(lifetime->ops);
        address.host = address.host == ADDRESS_ANY ? ADDRESS_LOOPBACK : address.host;
        log_write(options.log, LOG_INFO, "the dashboard is at http://%s/",
                  address_text(address).text);
    }
    return status;
}

static Status join_fleet(Lifetime *lifetime, Error *error) {
    AgonesOptions options = lifetime->options->fleet;
    options.service = lifetime->service;
    options.handover = lifetime->handover;
    options.log = lifetime->options->service.log;
    const Status status = agones_start(&options, &lifetime->agones, error);
    return status == STATUS_OK ? status
                               : error_prefix(error, status, "AGONES_SDK_HTTP_PORT is set, but ");
}

Status lifetime_run(const LifetimeOptions *options, Error *error) {
#ifdef SIGPIPE
    signal(SIGPIPE, SIG_IGN); // Matches go on when whoever reads the log has gone.
#endif
    const Log *log = options->service.log;
    Lifetime lifetime = {.options = options};
    ServiceOptions service = options->service;
    service.starts_closed = true;
    Status status = service_start(&service, &lifetime.service, error);
    if (status == STATUS_OK) {
        const HandoverOptions moves = {lifetime.service, options->service.store, log,
                                       options->secret};
        status = handover_start(&moves, &lifetime.handover, error);
    }
    if (status == STATUS_OK && options->fleet.port) {
        status = join_fleet(&lifetime, error);
    }
    if (status == STATUS_OK && options->has_http) {
        status = start_http(&lifetime, error);
    }
    if (status != STATUS_OK) {
        agones_stop(lifetime.agones);
        handover_stop(lifetime.handover);
        service_stop(lifetime.service);
        return status;
    }
    if (options->invites && !lifetime.agones) {
        invitation_log(service_address(lifetime.service), &options->service.keys->public_key, log);
    }
    announce_and_await_end(&lifetime);
    ops_stop(lifetime.ops);
    agones_stop(lifetime.agones);
    handover_stop(lifetime.handover);
    const ServiceTotals totals = service_stop(lifetime.service);
    log_write(log, options->supervised ? LOG_DEBUG : LOG_INFO,
              "stopped; matches %" PRIu64 ", ticks %" PRIu64 " (late %" PRIu64 ", dropped %" PRIu64
              "), datagrams in %" PRIu64 ", out %" PRIu64,
              totals.matches, totals.ticks, totals.ticks_late, totals.ticks_dropped,
              totals.datagrams_in, totals.datagrams_out);
    return STATUS_OK;
}
