#include "server/host/worker.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <uv.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "server/host/huge_pages.h"
#include "server/host/meter.h"

enum { GOODBYE_POLL_MS = 2 };

static const double REPORT_SECONDS = 0.1; // Between reports of load to the directory.
static const double WEIGHING_SECONDS = 1; // Between measurements of memory.
static const double RESTED_LOAD = 0.005;  // Above this, an idle worker wakes to see its load fall.

struct Worker {
    Link *link;
    Lobby *lobby;
    LobbyCounters last_counters;
    uint32_t most_matches; // Since memory was last given back.
    HugePages huge_pages;
    _Atomic bool is_closed;
    bool has_thread;
    uv_thread_t thread;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_poll_t socket;
    uv_async_t stop;
    uv_async_t bell; // For errands.
    Errands *errands;
    Directory *directory;
    uint32_t index;
    Meter meter;
    double next_report;
    double next_weighing;
    _Atomic double due; // When the present wake began, or the next one should.
    uv_mutex_t lock;    // Over what follows. The worker never waits for it.
    WorkerStatistics published;
};

// The loop's clock too, which set_timer relies on.
double worker_now(void) {
    return (double)uv_hrtime() * 1e-9;
}

static double steady_seconds(void *unused) {
    (void)unused;
    return worker_now();
}

static double processor_seconds(void *unused) {
    (void)unused;
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static void wake(Worker *worker);

static void on_timer(uv_timer_t *timer) {
    wake(timer->loop->data);
}

static void on_readable(uv_poll_t *socket, int status, int events) {
    (void)status, (void)events;
    wake(socket->loop->data);
}

static void on_bell(uv_async_t *bell) {
    wake(bell->loop->data);
}

static void ring(void *worker) {
    uv_async_send(&((Worker *)worker)->bell);
}

static void on_stop(uv_async_t *stop) {
    uv_stop(stop->loop);
}

// A repeating timer drifts, so each wait is worked out from the deadline itself, and rounded up so
// that one wake is enough. A wait of zero would run again before the loop had seen `stop`.
static void set_timer(Worker *worker, double deadline) {
    if (isinf(deadline)) {
        uv_timer_stop(&worker->timer);
        return;
    }
    uv_update_time(&worker->loop);
    const double wait_ms = ceil(deadline * 1000) - (double)uv_now(&worker->loop);
    uv_timer_start(&worker->timer, on_timer, (uint64_t)fmax(wait_ms, 1), 0);
}

// Waking for each datagram would double what it costs, and no input is used before the next tick.
static void watch_socket(Worker *worker, bool wanted) {
    const bool watching = uv_is_active((uv_handle_t *)&worker->socket);
    if (wanted && !watching) {
        uv_poll_start(&worker->socket, UV_READABLE, on_readable);
    } else if (watching && !wanted) {
        uv_poll_stop(&worker->socket);
    }
}

// glibc keeps freed memory that lies below a live block. Releasing it takes time, so this waits
// until most matches have gone.
static void give_memory_back(Worker *worker, uint32_t matches) {
    if (matches > worker->most_matches) {
        worker->most_matches = matches;
    } else if (matches < worker->most_matches && matches <= worker->most_matches / 4) {
        worker->most_matches = matches;
#ifdef __GLIBC__
        malloc_trim(0);
#endif
    }
}

static void advance(Worker *worker, Wake *times) {
    const LobbyCounters *counters = lobby_counters(worker->lobby);
    const uint64_t ticks = counters->ticks;
    times->due = lobby_next_deadline(worker->lobby);
    const bool samples = times->due <= times->start && meter_begin_sample(&worker->meter);
    lobby_set_phase_hook(worker->lobby, samples ? meter_note_phase : NULL, &worker->meter);
    lobby_advance(worker->lobby, times->start);
    if (samples) {
        meter_end_sample(&worker->meter);
    }
    times->has_ticked = counters->ticks > ticks;
}

// They give way to a tick that is due, but each wake runs one, so that a busy worker still obeys.
static void run_errands(Worker *worker, double now) {
    if (!errands_are_waiting(worker->errands)) {
        return;
    }
    const double deadline = fmin(lobby_next_deadline(worker->lobby), now + REPORT_SECONDS);
    do {
        errands_run_one(worker->errands, worker->lobby, now);
    } while (errands_are_waiting(worker->errands) && worker_now() < deadline);
    transport_flush(link_transport(worker->link), now);
}

// False if a reader was in the way.
static bool publish(Worker *worker, double now) {
    WorkerStatistics *statistics = &worker->meter.statistics;
    statistics->lobby = *lobby_counters(worker->lobby);
    statistics->link = link_counters(worker->link);
    const uint32_t running = statistics->lobby.running_matches;
    if (now >= worker->next_report || running == 0) {
        worker->next_report = now + REPORT_SECONDS;
        directory_report_load(worker->directory, worker->index, statistics->load, running);
    }
    if (now >= worker->next_weighing || running == 0 || statistics->match_bytes == 0) {
        worker->next_weighing = now + WEIGHING_SECONDS;
        statistics->match_bytes = lobby_match_bytes(worker->lobby);
    }
    if (uv_mutex_trylock(&worker->lock) != 0) {
        return false;
    }
    worker->published = *statistics;
    uv_mutex_unlock(&worker->lock);
    return true;
}

static double next_wake(Worker *worker, double now, bool has_published) {
    const double next_tick = lobby_next_deadline(worker->lobby);
    if (errands_are_waiting(worker->errands)) {
        return now;
    }
    // Other chores can wait for a tick that is near, which saves a wake of their own.
    if (lobby_counters(worker->lobby)->running_matches > 0 && next_tick < now + 0.1) {
        return next_tick;
    }
    const double deadline = fmin(next_tick, link_next_deadline(worker->link));
    const bool is_settled = has_published && worker->meter.statistics.load < RESTED_LOAD;
    return is_settled ? deadline : fmin(deadline, now + REPORT_SECONDS);
}

static void wake(Worker *worker) {
    if (worker->is_closed) { // Datagrams wait in the socket.
        while (errands_are_waiting(worker->errands)) {
            errands_run_one(worker->errands, worker->lobby, worker_now());
        }
        return;
    }
    Transport *transport = link_transport(worker->link);
    const double now = worker_now();
    worker->due = now;
    Wake times = {.start = now};
    transport_receive(transport, now);
    for (TransportEvent event; transport_next(transport, &event);) {
        lobby_handle(worker->lobby, &event, now);
    }
    times.received = worker_now();
    advance(worker, &times);
    times.advanced = worker_now();
    transport_flush(transport, now);
    times.sent = worker_now();
    run_errands(worker, now);

    const LobbyCounters *counters = lobby_counters(worker->lobby);
    give_memory_back(worker, counters->matches);
    huge_pages_gather(&worker->huge_pages, worker->lobby, now);
    watch_socket(worker, counters->running_matches == 0);
    times.end = worker_now();
    meter_add_wake(&worker->meter, &times);
    const double deadline = next_wake(worker, now, publish(worker, now));
    worker->due = fmax(deadline, times.end);
    set_timer(worker, deadline);
    // The timer takes a millisecond at least, which a worker that is behind cannot spare.
    if (counters->running_matches > 0 && lobby_next_deadline(worker->lobby) <= times.end) {
        ring(worker);
    }
}

static void say_goodbye(Link *link, DisconnectReason reason) {
    Transport *transport = link_transport(link);
    const double deadline = worker_now() + WORKER_GOODBYE_MS / 1000.0;
    for (;;) {
        const double now = worker_now();
        transport_receive(transport, now);
        for (TransportEvent event; transport_next(transport, &event);) {
            transport_disconnect(transport, event.peer, reason);
        }
        transport_flush(transport, now);
        if (!link_is_closing(link) || now >= deadline) {
            return;
        }
        uv_sleep(GOODBYE_POLL_MS);
    }
}

static void work(void *argument) {
    Worker *worker = argument;
    wake(worker);
    uv_run(&worker->loop, UV_RUN_DEFAULT);
    worker->last_counters = *lobby_counters(worker->lobby);
    const DisconnectReason reason = lobby_farewell(worker->lobby);
    lobby_destroy(worker->lobby);
    worker->lobby = NULL;
    say_goodbye(worker->link, reason);
}

// Gives zero, or libuv's error.
static int start_thread(Worker *worker) {
    uv_loop_t *loop = &worker->loop;
    int result = uv_loop_init(loop);
    loop->data = result ? NULL : worker;
    result = result ? result : uv_timer_init(loop, &worker->timer);
    result = result ? result : uv_async_init(loop, &worker->stop, on_stop);
    result = result ? result : uv_async_init(loop, &worker->bell, on_bell);
    result = result ? result
                    : uv_poll_init_socket(loop, &worker->socket,
                                          (uv_os_sock_t)link_socket(worker->link));
    result = result ? result : uv_thread_create(&worker->thread, work, worker);
    worker->has_thread = result == 0;
    return result;
}

Status worker_create(Link *link, const LobbyOptions *options, Worker **out, Error *error) {
    REQUIRE(options->transport == link_transport(link));
    *out = NULL;
    Worker *worker = calloc(1, sizeof *worker);
    Errands *errands = errands_create(ring, worker);
    if (!worker || !errands || uv_mutex_init(&worker->lock) != 0) {
        errands_destroy(errands);
        free(worker);
        return error_set(error, STATUS_NO_MEMORY, "no memory for a worker");
    }
    worker->link = link;
    worker->errands = errands;
    worker->directory = options->directory;
    worker->index = options->worker;
    worker->meter.clock = worker_now;
    worker->due = worker_now();
    LobbyOptions timed = *options;
    timed.clocks = (RationClocks){.steady = steady_seconds, .processor = processor_seconds};
    const Status status = lobby_create(&timed, &worker->lobby, error);
    if (status != STATUS_OK) {
        worker_destroy(worker);
        return status;
    }
    *out = worker;
    return STATUS_OK;
}

Lobby *worker_lobby(Worker *worker) {
    REQUIRE(!worker->has_thread);
    return worker->lobby;
}

Status worker_start(Worker *worker, Error *error) {
    const int result = start_thread(worker);
    return result == 0
               ? STATUS_OK
               : error_set(error, STATUS_SYSTEM, "cannot start a worker: %s", uv_strerror(result));
}

void worker_keep_closed(Worker *worker) {
    REQUIRE(!worker->has_thread);
    worker->is_closed = true;
}

void worker_open(Worker *worker) {
    worker->is_closed = false;
    ring(worker);
}

Errands *worker_errands(Worker *worker) {
    return worker->errands;
}

void worker_statistics(Worker *worker, WorkerStatistics *out) {
    uv_mutex_lock(&worker->lock);
    *out = worker->published;
    uv_mutex_unlock(&worker->lock);
    out->stuck_seconds = fmax(worker_now() - worker->due, 0);
}

void worker_stop(Worker *worker) {
    if (worker && worker->has_thread) {
        uv_async_send(&worker->stop);
    }
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    uv_close(handle, NULL);
}

LobbyCounters worker_destroy(Worker *worker) {
    if (!worker) {
        return (LobbyCounters){0};
    }
    worker_stop(worker);
    if (worker->has_thread) {
        uv_thread_join(&worker->thread);
    }
    if (worker->loop.data) {
        uv_walk(&worker->loop, close_handle, NULL);
        uv_run(&worker->loop, UV_RUN_DEFAULT);
        uv_loop_close(&worker->loop);
    }
    lobby_destroy(worker->lobby);
    errands_destroy(worker->errands);
    uv_mutex_destroy(&worker->lock);
    const LobbyCounters counters = worker->last_counters;
    free(worker);
    return counters;
}
