#include "server/ops/http.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

#include "server/ops/reply.h"

enum { SWEEP_NANOSECONDS = 250000000 };

typedef struct {
    bool used;
    int socket;
    uint64_t deadline_nanoseconds;
} Caller;

struct Http {
    HttpOptions options;
    struct MHD_Daemon *daemon;
    uv_thread_t sweeper;
    uv_mutex_t lock; // Over all that follows.
    uv_cond_t wake;
    bool stopping;
    Caller callers[2 * HTTP_CONNECTIONS_MAX]; // The library reports a closing a little late.
};

typedef struct {
    size_t size;
    char bytes[HTTP_BODY_BYTES_MAX];
} Upload;

static uint64_t next_deadline(const Http *http) {
    return uv_hrtime() + (uint64_t)(http->options.request_seconds * 1e9);
}

// The library's own timeout starts afresh with each byte, so a trickle would hold a place for ever.
static void sweep(void *context) {
    Http *http = context;
    uv_mutex_lock(&http->lock);
    while (!http->stopping) {
        const uint64_t now = uv_hrtime();
        for (size_t i = 0; i < COUNT_OF(http->callers); i++) {
            if (http->callers[i].used && now > http->callers[i].deadline_nanoseconds) {
                shutdown(http->callers[i].socket, SHUT_RDWR);
            }
        }
        (void)uv_cond_timedwait(&http->wake, &http->lock, SWEEP_NANOSECONDS);
    }
    uv_mutex_unlock(&http->lock);
}

static Caller *add_caller(Http *http, int socket) {
    for (size_t i = 0; i < COUNT_OF(http->callers); i++) {
        if (!http->callers[i].used) {
            http->callers[i] = (Caller){true, socket, next_deadline(http)};
            return &http->callers[i];
        }
    }
    shutdown(socket, SHUT_RDWR);
    return NULL;
}

// The library closes a socket only after this has heard of it, so the sweeper never hits another.
static void on_connection(void *context, struct MHD_Connection *connection, void **caller,
                          enum MHD_ConnectionNotificationCode event) {
    Http *http = context;
    uv_mutex_lock(&http->lock);
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *caller = add_caller(
            http,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    } else if (*caller) {
        ((Caller *)*caller)->used = false;
    }
    uv_mutex_unlock(&http->lock);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **upload,
                         enum MHD_RequestTerminationCode reason) {
    (void)reason;
    Http *http = context;
    free(*upload);
    *upload = NULL;
    Caller *caller =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (caller) {
        uv_mutex_lock(&http->lock);
        caller->deadline_nanoseconds = next_deadline(http);
        uv_mutex_unlock(&http->lock);
    }
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, HttpReply reply) {
    struct MHD_Response *response = MHD_create_response_from_buffer(
        reply.size, (void *)(uintptr_t)reply.body, MHD_RESPMEM_MUST_COPY); // NOLINT(*int-to-ptr)
    free(reply.owned);
    if (!response) {
        return MHD_NO;
    }
    const char *const headers[][2] = {
        {"Content-Type", reply.content_type},
        {"Content-Security-Policy", reply.policy ? reply.policy : "default-src 'none'"},
        {"Cache-Control", "no-store"},
        {"X-Content-Type-Options", "nosniff"},
        {"X-Frame-Options", "DENY"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Allow", reply.allow[0] ? reply.allow : NULL},
        {"WWW-Authenticate", reply.status == MHD_HTTP_UNAUTHORIZED ? "Bearer" : NULL},
    };
    bool whole = true;
    for (size_t i = 0; whole && i < COUNT_OF(headers); i++) {
        whole = !headers[i][1] ||
                MHD_add_response_header(response, headers[i][0], headers[i][1]) == MHD_YES;
    }
    const enum MHD_Result result =
        whole ? MHD_queue_response(connection, reply.status, response) : MHD_NO;
    MHD_destroy_response(response);
    return result;
}

static const char *header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result begin_request(struct MHD_Connection *connection, void **upload) {
    const char *length = header(connection, "Content-Length");
    if (length && strtoull(length, NULL, 10) > HTTP_BODY_BYTES_MAX) {
        return send_reply(connection, reply_error(MHD_HTTP_CONTENT_TOO_LARGE,
                                                  "the body is too large; send at most %d bytes",
                                                  HTTP_BODY_BYTES_MAX));
    }
    *upload = calloc(1, sizeof(Upload));
    return *upload ? MHD_YES : MHD_NO;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *size, void **state) {
    (void)version;
    const Http *http = context;
    Upload *upload = *state;
    if (!upload) {
        return begin_request(connection, state);
    }
    if (*size > sizeof upload->bytes - upload->size) {
        return MHD_NO; // In chunks. The library can send no answer in the middle of a body.
    }
    if (*size > 0) {
        memcpy(upload->bytes + upload->size, bytes, *size);
        upload->size += *size;
        *size = 0;
        return MHD_YES;
    }
    const HttpRequest request = {
        .method = method,
        .path = path,
        .after = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "after"),
        .host = header(connection, "Host"),
        .origin = header(connection, "Origin"),
        .authorization = header(connection, "Authorization"),
        .body = upload->bytes,
        .body_size = upload->size};
    return send_reply(connection, http->options.handler(http->options.context, &request));
}

// Done here rather than by the library, which does not tell why it failed.
static Status listen_on(Address *address, int *out, Error *error) {
    struct sockaddr_in place = {.sin_family = AF_INET,
                                .sin_port = htons(address->port),
                                .sin_addr.s_addr = htonl(address->host)};
    socklen_t size = sizeof place;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, (struct sockaddr *)&place, size) == 0 &&
        listen(listener, HTTP_CONNECTIONS_MAX) == 0 &&
        getsockname(listener, (struct sockaddr *)&place, &size) == 0) {
        address->port = ntohs(place.sin_port);
        *out = listener;
        return STATUS_OK;
    }
    const int reason = uv_translate_sys_error(errno);
    if (listener >= 0) {
        close(listener);
    }
    return error_set(error, STATUS_SYSTEM, "cannot serve HTTP on %s: %s; choose another --http",
                     address_text(*address).text, uv_strerror(reason));
}

static struct MHD_Daemon *start_daemon(Http *http, int listener) {
    return MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC, 0, NULL, NULL,
        on_request, http,                                                               //
        MHD_OPTION_LISTEN_SOCKET, listener,                                             //
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)HTTP_CONNECTIONS_MAX,                    //
        MHD_OPTION_PER_IP_CONNECTION_LIMIT, (unsigned)HTTP_CONNECTIONS_PER_ADDRESS_MAX, //
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)HTTP_HEAD_BYTES_MAX,                //
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, http,                              //
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, http,                                //
        MHD_OPTION_END);
}

Status http_start(const HttpOptions *options, Http **out, Error *error) {
    REQUIRE(options->handler && options->request_seconds > 0);
    *out = NULL;
    Http *http = calloc(1, sizeof *http);
    if (!http) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to serve HTTP");
    }
    http->options = *options;
    REQUIRE(uv_mutex_init(&http->lock) == 0 && uv_cond_init(&http->wake) == 0);
    REQUIRE(uv_thread_create(&http->sweeper, sweep, http) == 0);
    int listener = -1;
    Status status = listen_on(&http->options.address, &listener, error);
    if (status == STATUS_OK) {
        http->daemon = start_daemon(http, listener);
        status = http->daemon ? STATUS_OK
                              : error_set(error, STATUS_SYSTEM, "libmicrohttpd could not start");
    }
    if (status != STATUS_OK) {
        http_stop(http);
        return status;
    }
    *out = http;
    return STATUS_OK;
}

void http_stop(Http *http) {
    if (!http) {
        return;
    }
    if (http->daemon) {
        MHD_stop_daemon(http->daemon);
    }
    uv_mutex_lock(&http->lock);
    http->stopping = true;
    uv_cond_signal(&http->wake);
    uv_mutex_unlock(&http->lock);
    uv_thread_join(&http->sweeper);
    uv_cond_destroy(&http->wake);
    uv_mutex_destroy(&http->lock);
    free(http);
}

Address http_address(const Http *http) {
    return http->options.address;
}
