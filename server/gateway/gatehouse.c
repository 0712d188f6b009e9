#include "server/gateway/gatehouse.h"

#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <uv.h>

#include "protocol/link/link.h"
#include "server/gateway/gateway_metrics.h"
#include "server/ops/metrics.h"
#include "server/ops/reply.h"
#include "shared/base/seconds.h"

enum { WAKE_MS_MAX = 100, STUCK_SECONDS = 10, GOODBYE_SECONDS = 1 };

typedef struct {
    const GatehouseOptions *options;
    Link *link;
    Kube *kube;
    Gateway *gateway;
    Http *http;
    uv_loop_t loop;
    uv_timer_t timer;
    uv_poll_t socket;
    uv_async_t bell; // For Kubernetes' answers.
    uv_signal_t signals[2];
    double stop_at; // Infinite until a signal comes.
    atomic_bool is_stopping;
    uv_mutex_t lock; // Over what follows, which the HTTP threads read.
    GatewayFigures figures;
    double woke_at;
} Gatehouse;

static double wall_seconds(void *context) {
    (void)context;
    return seconds_since_1970();
}

static bool ask(void *context, KubeQuestion question, const char *value, const KubeAvoided *avoided,
                uint64_t tag) {
    Kube *kube = ((Gatehouse *)context)->kube;
    return avoided ? kube_ask_avoiding(kube, value, avoided, tag)
                   : kube_ask(kube, question, value, tag);
}

static void ring(void *context) {
    uv_async_send(&((Gatehouse *)context)->bell);
}

static void publish(Gatehouse *house, double now) {
    uv_mutex_lock(&house->lock);
    house->figures = gateway_figures(house->gateway);
    house->woke_at = now;
    uv_mutex_unlock(&house->lock);
}

static void on_timer(uv_timer_t *timer);

static void wake(Gatehouse *house) {
    Transport *transport = link_transport(house->link);
    const double now = seconds_steady();
    transport_receive(transport, now);
    for (KubeAnswer answer; kube_take(house->kube, &answer);) {
        gateway_take_answer(house->gateway, &answer, now);
        census_free(&answer.census);
    }
    for (TransportEvent event; transport_next(transport, &event);) {
        gateway_handle(house->gateway, &event, now);
    }
    gateway_advance(house->gateway, now);
    publish(house, now); // First, so that whoever has had an answer finds it counted.
    transport_flush(transport, now);
    const bool is_settled = house->figures.requests == 0 && !link_is_closing(house->link);
    if (now >= house->stop_at + (is_settled ? 0 : GOODBYE_SECONDS)) {
        uv_stop(&house->loop);
    }
    const double wait_ms = ceil((link_next_deadline(house->link) - now) * 1000);
    uv_timer_start(&house->timer, on_timer, (uint64_t)fmin(fmax(wait_ms, 1), WAKE_MS_MAX), 0);
}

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

// A Service goes on sending players here for a moment after the Pod is told to stop.
static void on_signal(uv_signal_t *watcher, int number) {
    Gatehouse *house = watcher->loop->data;
    const bool was_stopping = atomic_exchange(&house->is_stopping, true);
    const uint32_t seconds = number == SIGTERM && !was_stopping ? house->options->drain_seconds : 0;
    house->stop_at = fmin(house->stop_at, seconds_steady() + seconds);
    if (seconds > 0) {
        log_write(house->options->gateway.log, LOG_INFO,
                  "stopping in %" PRIu32 " s; signal again to stop at once", seconds);
    }
}

static HttpReply answer_metrics(const Gatehouse *house, const HttpRequest *request,
                                const GatewayFigures *figures) {
    const GatehouseOptions *options = house->options;
    const char *refusal = access_refusal(
        &options->token, address_is_loopback(options->http_address), ACCESS_READ, request);
    if (refusal) {
        return reply_error(401, "%s", refusal);
    }
    size_t size = 0;
    char *text = gateway_metrics_format(figures, seconds_steady(), &size);
    return text ? (HttpReply){200, METRICS_CONTENT_TYPE, text, size, .owned = text}
                : reply_text(500, "out of memory\n");
}

// Losing Kubernetes leaves it ready: every replica would leave the Service at once, and matches
// that it knows of can still be joined.
static HttpReply answer_http(void *context, const HttpRequest *request) {
    Gatehouse *house = context;
    uv_mutex_lock(&house->lock);
    const GatewayFigures figures = house->figures;
    const bool is_stuck = seconds_steady() > house->woke_at + STUCK_SECONDS;
    uv_mutex_unlock(&house->lock);
    if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0) {
        HttpReply reply = reply_error(405, "a gateway takes only GET");
        snprintf(reply.allow, sizeof reply.allow, "GET");
        return reply;
    }
    if (strcmp(request->path, "/healthz") == 0) {
        return is_stuck ? reply_text(503, "stuck\n") : reply_text(200, "ok\n");
    }
    if (strcmp(request->path, "/readyz") == 0) {
        return house->is_stopping    ? reply_text(503, "stopping\n")
               : !figures.has_census ? reply_text(503, "Kubernetes has not listed the fleet\n")
                                     : reply_text(200, "ok\n");
    }
    return strcmp(request->path, "/metrics") == 0
               ? answer_metrics(house, request, &figures)
               : reply_error(404, "there is no such route; try /healthz, /readyz or /metrics");
}

static Status open_parts(Gatehouse *house, Error *error) {
    const GatehouseOptions *options = house->options;
    KubeOptions kube = options->kube;
    kube.on_answer = ring;
    kube.context = house;
    LinkOptions link = link_default_options();
    link.listens = true;
    link.keys = options->gateway.keys;
    link.address = options->address;
    link.max_peers = LINK_PEERS_MAX;
    link.max_per_address = options->max_per_address;
    link.limits_loopback = options->limits_loopback;
    Status status = kube_create(&kube, &house->kube, error);
    status = status == STATUS_OK ? link_create(&link, &house->link, error) : status;
    if (status != STATUS_OK) {
        return status;
    }
    GatewayOptions gateway = options->gateway;
    gateway.transport = link_transport(house->link);
    gateway.ask = ask;
    gateway.wall_seconds = wall_seconds;
    gateway.context = house;
    status = gateway_create(&gateway, &house->gateway, error);
    if (status == STATUS_OK && options->has_http) {
        const HttpOptions http = {options->http_address, HTTP_REQUEST_SECONDS, answer_http, house};
        status = http_start(&http, &house->http, error);
    }
    return status;
}

static Status watch(Gatehouse *house, Error *error) {
    uv_loop_t *loop = &house->loop;
    int result = uv_async_init(loop, &house->bell, on_bell);
    result = result ? result : uv_timer_init(loop, &house->timer);
    result = result ? result : uv_poll_init(loop, &house->socket, link_socket(house->link));
    result = result ? result : uv_poll_start(&house->socket, UV_READABLE, on_readable);
    for (size_t i = 0; result == 0 && i < COUNT_OF(house->signals); i++) {
        result = uv_signal_init(loop, &house->signals[i]);
        result =
            result ? result : uv_signal_start(&house->signals[i], on_signal, i ? SIGINT : SIGTERM);
    }
    return result == 0
               ? STATUS_OK
               : error_set(error, STATUS_SYSTEM, "cannot start a gateway: %s", uv_strerror(result));
}

static void work(Gatehouse *house) {
    printf("listening on %s\n", address_text(link_address(house->link)).text);
    if (house->http) {
        const AddressText address = address_text(http_address(house->http));
        printf("http on %s\n", address.text);
        log_write(house->options->gateway.log, LOG_INFO, "the metrics are at http://%s/metrics",
                  address.text);
    }
    fflush(stdout);
    wake(house);
    uv_run(&house->loop, UV_RUN_DEFAULT);
    log_write(house->options->gateway.log, LOG_INFO,
              "stopped; redirects %" PRIu64 ", matches placed %" PRIu64, house->figures.redirects,
              house->figures.matches_placed);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    uv_close(handle, NULL);
}

Status gatehouse_run(const GatehouseOptions *options, Error *error) {
    signal(SIGPIPE, SIG_IGN);
    json_object_seed(0); // Otherwise two threads could race to do it.
    Gatehouse house = {.options = options, .stop_at = INFINITY, .woke_at = seconds_steady()};
    REQUIRE(uv_mutex_init(&house.lock) == 0 && uv_loop_init(&house.loop) == 0);
    house.loop.data = &house;
    Status status = open_parts(&house, error);
    status = status == STATUS_OK ? watch(&house, error) : status;
    if (status == STATUS_OK) {
        work(&house);
    }
    http_stop(house.http);
    kube_destroy(house.kube); // Before its bell is closed.
    uv_walk(&house.loop, close_handle, NULL);
    uv_run(&house.loop, UV_RUN_DEFAULT);
    uv_loop_close(&house.loop);
    gateway_destroy(house.gateway);
    link_destroy(house.link);
    uv_mutex_destroy(&house.lock);
    return status;
}
