#include "server/cluster/web.h"

#if JUGGLER_AGONES

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/cluster/libcurl.h"
#include "shared/base/writer.h"

enum { CONNECTIONS_MAX = 32, KEEPALIVE_SECONDS = 15 };

typedef struct {
    const Libcurl *curl;
    CURL *easy;
    struct curl_slist *headers;
    WebRequest request; // Its texts are not kept.
    Writer body;
    char failure[CURL_ERROR_SIZE];
    bool is_too_long;
} Transfer;

struct Web {
    Libcurl curl;
    CURLM *multi;
    Transfer *transfers[WEB_REQUESTS_MAX];
    size_t count;
};

Status web_create(Web **out, Error *error) {
    *out = NULL;
    Libcurl curl;
    const Status status = libcurl_load(&curl, error);
    if (status != STATUS_OK) {
        return status;
    }
    Web *web = malloc(sizeof *web);
    CURLM *multi = web ? curl.multi_init() : NULL;
    if (!multi) {
        free(web);
        curl.global_cleanup();
        return error_set(error, STATUS_NO_MEMORY, "no memory for an HTTP client");
    }
    curl.multi_setopt(multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, (long)CONNECTIONS_MAX);
    curl.multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)CONNECTIONS_MAX);
    *web = (Web){.curl = curl, .multi = multi};
    *out = web;
    return STATUS_OK;
}

static void free_transfer(Transfer *transfer) {
    transfer->curl->easy_cleanup(transfer->easy);
    transfer->curl->slist_free_all(transfer->headers);
    free(transfer->body.bytes);
    free(transfer);
}

void web_destroy(Web *web) {
    if (!web) {
        return;
    }
    for (size_t i = 0; i < web->count; i++) {
        web->curl.multi_remove_handle(web->multi, web->transfers[i]->easy);
        free_transfer(web->transfers[i]);
    }
    web->curl.multi_cleanup(web->multi);
    web->curl.global_cleanup();
    free(web);
}

static int status_of(const Transfer *transfer) {
    long status = 0;
    transfer->curl->easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

static bool is_streaming(const Transfer *transfer) {
    return transfer->request.on_line && status_of(transfer) == 200;
}

// Leaves a zero after what it adds.
static bool keep(Transfer *transfer, const char *bytes, size_t size) {
    Writer *body = &transfer->body;
    transfer->is_too_long = size > transfer->request.bytes_max - body->size;
    if (transfer->is_too_long) {
        return false;
    }
    writer_raw(body, bytes, size);
    writer_raw(body, "", 1);
    if (body->failed) {
        return false;
    }
    body->size--;
    return true;
}

static void end_line(Transfer *transfer) {
    char *line = (char *)transfer->body.bytes;
    size_t size = transfer->body.size;
    transfer->body.size = 0;
    if (size > 0 && line[size - 1] == '\r') {
        line[--size] = '\0';
    }
    if (size > 0) {
        transfer->request.on_line(transfer->request.context, line, size);
    }
}

static size_t receive(char *bytes, size_t one, size_t size, void *context) {
    (void)one;
    Transfer *transfer = context;
    const bool has_lines = is_streaming(transfer);
    const char *next = bytes, *end = bytes + size, *newline;
    while (has_lines && (newline = memchr(next, '\n', (size_t)(end - next)))) {
        if (!keep(transfer, next, (size_t)(newline - next))) {
            return 0;
        }
        end_line(transfer);
        next = newline + 1;
    }
    return keep(transfer, next, (size_t)(end - next)) ? size : 0;
}

static bool add_header(Transfer *transfer, const char *name, const char *value) {
    char *line;
    if (asprintf(&line, "%s%s", name, value) < 0) {
        return false;
    }
    struct curl_slist *longer = transfer->curl->slist_append(transfer->headers, line);
    free(line);
    transfer->headers = longer ? longer : transfer->headers;
    return longer != NULL;
}

#define SET(option, value) \
    (transfer->curl->easy_setopt(transfer->easy, CURLOPT_##option, value) == CURLE_OK)

static bool set_manners(Transfer *transfer) {
#if LIBCURL_VERSION_NUM >= 0x075500
    const bool is_http_only = SET(PROTOCOLS_STR, "http,https");
#else
    const bool is_http_only = SET(PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
    // With HTTP/1.1 a request that times out takes its connection with it, so one to a machine that
    // has vanished is not used again.
    return is_http_only && SET(HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1) && SET(PROXY, "") &&
           SET(NOSIGNAL, 1L) && SET(USERAGENT, "juggler") && SET(TCP_KEEPALIVE, 1L) &&
           SET(TCP_KEEPIDLE, (long)KEEPALIVE_SECONDS) &&
           SET(TCP_KEEPINTVL, (long)KEEPALIVE_SECONDS) &&
           SET(CONNECTTIMEOUT_MS, (long)WEB_CONNECT_MS) && SET(WRITEFUNCTION, receive) &&
           SET(WRITEDATA, transfer) && SET(ERRORBUFFER, transfer->failure);
}

static bool set_request(Transfer *transfer, const WebRequest *request) {
    if (request->body && !(SET(COPYPOSTFIELDS, request->body) &&
                           add_header(transfer, "Content-Type: ", "application/json") &&
                           add_header(transfer, "Expect:", ""))) {
        return false;
    }
    if (request->token && !add_header(transfer, "Authorization: Bearer ", request->token)) {
        return false;
    }
    if (request->ca_file) {
        (void)SET(CAPATH, (const char *)NULL); // Fails only where libcurl never looks in a folder.
        if (!SET(CAINFO, request->ca_file)) {
            return false;
        }
    }
    return add_header(transfer, "Accept: ", "application/json") &&
           SET(HTTPHEADER, transfer->headers) && SET(URL, request->url) &&
           SET(CUSTOMREQUEST, request->method) && SET(TIMEOUT_MS, (long)request->timeout_ms);
}

Status web_start(Web *web, const WebRequest *request, Error *error) {
    REQUIRE(request->method && request->url && request->on_reply && request->bytes_max > 0 &&
            request->bytes_max < SIZE_MAX);
    if (web->count == WEB_REQUESTS_MAX) {
        return error_set(error, STATUS_FULL, "%d HTTP requests are already under way",
                         WEB_REQUESTS_MAX);
    }
    if (request->token && strpbrk(request->token, "\r\n")) {
        return error_set(error, STATUS_INVALID, "a token must be one line");
    }
    Transfer *transfer = malloc(sizeof *transfer);
    if (!transfer) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for an HTTP request");
    }
    *transfer = (Transfer){.curl = &web->curl,
                           .easy = web->curl.easy_init(),
                           .request = *request,
                           .body = writer_growing(request->bytes_max + 1)};
    if (!transfer->easy || !set_manners(transfer) || !set_request(transfer, request) ||
        web->curl.multi_add_handle(web->multi, transfer->easy) != CURLM_OK) {
        free_transfer(transfer);
        return error_set(error, STATUS_SYSTEM, "libcurl refused a request for %s", request->url);
    }
    web->transfers[web->count++] = transfer;
    return STATUS_OK;
}

static void report(Transfer *transfer, CURLcode code) {
    WebReply reply = {.failure = "", .body = ""};
    if (code == CURLE_OK) {
        if (is_streaming(transfer)) {
            end_line(transfer);
        }
        reply.status = status_of(transfer);
        reply.size = transfer->body.size;
        reply.body = reply.size ? (const char *)transfer->body.bytes : "";
    } else {
        if (transfer->is_too_long) {
            snprintf(transfer->failure, sizeof transfer->failure,
                     "the reply is longer than %zu bytes", transfer->request.bytes_max);
        }
        reply.failure =
            transfer->failure[0] ? transfer->failure : transfer->curl->easy_strerror(code);
    }
    transfer->request.on_reply(transfer->request.context, &reply);
}

static void finish(Web *web, CURL *easy, CURLcode code) {
    for (size_t i = 0; i < web->count; i++) {
        Transfer *transfer = web->transfers[i];
        if (transfer->easy == easy) {
            web->transfers[i] = web->transfers[--web->count];
            web->curl.multi_remove_handle(web->multi, easy);
            report(transfer, code);
            free_transfer(transfer);
            return;
        }
    }
}

void web_run(Web *web, uint32_t wait_ms) {
    int left;
    web->curl.multi_poll(web->multi, NULL, 0, wait_ms > INT_MAX ? INT_MAX : (int)wait_ms, NULL);
    web->curl.multi_perform(web->multi, &left);
    for (const CURLMsg *message; (message = web->curl.multi_info_read(web->multi, &left));) {
        if (message->msg == CURLMSG_DONE) {
            finish(web, message->easy_handle, message->data.result);
        }
    }
}

void web_wake(Web *web) {
    web->curl.multi_wakeup(web->multi);
}

#endif
