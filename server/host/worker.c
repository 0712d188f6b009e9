#include "server/host/worker.h"

#include <math.h>
#include <stdlib.h>
#include <uv.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { GOODBYE_POLL_MS = 2 };

struct Worker {
    Link *link;
    Lobby *lobby;
    LobbyCounters last_counters;
    uint32_t most_matches; // Since memory was last given back.
    bool has_thread;
    uv_thread_t thread;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_poll_t socket;
    uv_async_t stop;
};

// The loop's clock too, which set_timer relies on.
double worker_now(void) {
    return (double)uv_hrtime() * 1e-9;
}

static void wake(Worker *worker);

static void on_timer(uv_timer_t *timer) {
    wake(timer->loop->data);
}

static void on_readable(uv_poll_t *socket, int status, int events) {
    (void)status, (void)events;
    wake(socket->loop->data);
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

static void wake(Worker *worker) {
    Transport *transport = link_transport(worker->link);
    const double now = worker_now();
    transport_receive(transport, now);
    for (TransportEvent event; transport_next(transport, &event);) {
        lobby_handle(worker->lobby, &event, now);
    }
    lobby_advance(worker->lobby, now);
    transport_flush(transport, now);

    const LobbyCounters *counters = lobby_counters(worker->lobby);
    give_memory_back(worker, counters->matches);
    watch_socket(worker, counters->running_matches == 0);
    const double next_tick = lobby_next_deadline(worker->lobby);
    // The link's chores can wait for a tick that is near, which saves a wake of their own.
    const bool tick_is_near = counters->running_matches > 0 && next_tick < now + 0.1;
    set_timer(worker, tick_is_near ? next_tick : fmin(next_tick, link_next_deadline(worker->link)));
}

static void say_goodbye(Link *link) {
    Transport *transport = link_transport(link);
    const double deadline = worker_now() + WORKER_GOODBYE_MS / 1000.0;
    for (;;) {
        const double now = worker_now();
        transport_receive(transport, now);
        for (TransportEvent event; transport_next(transport, &event);) {
            transport_disconnect(transport, event.peer, DISCONNECT_SHUTDOWN);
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
    lobby_destroy(worker->lobby);
    worker->lobby = NULL;
    say_goodbye(worker->link);
}

// Gives zero, or libuv's error.
static int start_thread(Worker *worker) {
    uv_loop_t *loop = &worker->loop;
    int result = uv_loop_init(loop);
    loop->data = result ? NULL : worker;
    result = result ? result : uv_timer_init(loop, &worker->timer);
    result = result ? result : uv_async_init(loop, &worker->stop, on_stop);
    result = result ? result
                    : uv_poll_init_socket(loop, &worker->socket,
                                          (uv_os_sock_t)link_socket(worker->link));
    result = result ? result : uv_thread_create(&worker->thread, work, worker);
    worker->has_thread = result == 0;
    return result;
}

Status worker_start(Link *link, const LobbyOptions *options, Worker **out, Error *error) {
    REQUIRE(options->transport == link_transport(link));
    *out = NULL;
    Worker *worker = calloc(1, sizeof *worker);
    if (!worker) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a worker");
    }
    worker->link = link;
    Status status = lobby_create(options, &worker->lobby, error);
    const int result = status == STATUS_OK ? start_thread(worker) : 0;
    if (result != 0) {
        status = error_set(error, STATUS_SYSTEM, "cannot start a worker: %s", uv_strerror(result));
    }
    if (status != STATUS_OK) {
        worker_destroy(worker);
        return status;
    }
    *out = worker;
    return STATUS_OK;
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
    const LobbyCounters counters = worker->last_counters;
    free(worker);
    return counters;
}
