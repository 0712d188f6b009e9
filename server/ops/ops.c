#include "server/ops/ops.h"

#include <stdlib.h>
#include <string.h>

#include "server/dashboard/dashboard.h"
#include "server/ops/api.h"
#include "server/ops/reply.h"

struct Ops {
    OpsOptions options;
    Http *http;
    atomic_bool stopping;
};

static bool path_fits(const char *pattern, const char *path, ApiCall *call) {
    uint32_t *ids = call->ids;
    size_t names = 0;
    for (; *pattern; pattern++) {
        if (*pattern == '*') {
            const size_t length = strcspn(path, "/");
            if (length == 0 || length >= sizeof *call->names) {
                return false;
            }
            memcpy(call->names[names++], path, length);
            path += length;
            continue;
        }
        if (*pattern != '#') {
            if (*pattern != *path++) {
                return false;
            }
            continue;
        }
        const size_t digits = strspn(path, "0123456789");
        const unsigned long long id = strtoull(path, NULL, 10);
        if (digits == 0 || id > UINT32_MAX) {
            return false;
        }
        *ids++ = (uint32_t)id;
        path += digits;
    }
    return path[0] == '\0' || strcmp(path, "/") == 0;
}

// NULL if it is right.
static const char *wanted_instead(ApiType type, const json_t *value) {
    if (type == API_TEXT) {
        return json_is_string(value) ? NULL : "a string";
    }
    if (type == API_SWITCH) {
        return json_is_boolean(value) ? NULL : "true or false";
    }
    const json_int_t count = json_is_integer(value) ? json_integer_value(value) : -1;
    return count >= 0 && count <= UINT32_MAX ? NULL : "a whole number, from 0";
}

static Status check_key(const ApiRoute *route, const char *name, const json_t *value,
                        Error *error) {
    char known[128] = "";
    for (const ApiKey *key = route->keys; key->name; key++) {
        if (strcmp(key->name, name) == 0) {
            const char *wanted = json_is_null(value) ? NULL : wanted_instead(key->type, value);
            return wanted ? error_set(error, STATUS_INVALID, "\"%s\" must be %s", name, wanted)
                          : STATUS_OK;
        }
        const size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s%s", used ? ", " : "", key->name);
    }
    return error_set(error, STATUS_INVALID, "the body has the key \"%.64s\"; this route takes %s",
                     name, known[0] ? known : "none");
}

// The caller owns `*out`, even on failure.
static Status read_body(const ApiRoute *route, const HttpRequest *request, json_t **out,
                        Error *error) {
    const char mark[] = "\xEF\xBB\xBF"; // Some editors start a file with it.
    const size_t skipped = request->body_size >= 3 && memcmp(request->body, mark, 3) == 0 ? 3 : 0;
    json_error_t flaw = {0};
    *out = request->body_size == 0
               ? json_object()
               : json_loadb(request->body + skipped, request->body_size - skipped,
                            JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &flaw);
    if (!*out) {
        return error_set(error, STATUS_INVALID, "the body is not JSON: line %d, column %d: %s",
                         flaw.line, flaw.column, flaw.text);
    }
    Status status = json_is_object(*out)
                        ? STATUS_OK
                        : error_set(error, STATUS_INVALID, "the body must be a JSON object");
    for (void *entry = json_object_iter(*out); entry && status == STATUS_OK;
         entry = json_object_iter_next(*out, entry)) {
        status =
            check_key(route, json_object_iter_key(entry), json_object_iter_value(entry), error);
    }
    return status;
}

static HttpReply follow(const Ops *ops, const ApiRoute *route, const HttpRequest *request,
                        ApiCall *call) {
    const OpsOptions *options = &ops->options;
    const Access needed = route->is_probe                     ? ACCESS_ANYONE
                          : strcmp(route->method, "GET") == 0 ? ACCESS_READ
                                                              : ACCESS_CHANGE;
    const char *refusal =
        access_refusal(&options->token, address_is_loopback(options->address), needed, request);
    if (refusal) {
        return reply_error(401, "%s", refusal);
    }
    Error error;
    const HttpReply reply = read_body(route, request, &call->body, &error) == STATUS_OK
                                ? route->answer(call)
                                : reply_error(400, "%s", error.message);
    json_decref(call->body);
    if (needed == ACCESS_CHANGE && reply.status < 300) {
        log_write(options->log, LOG_INFO, "an operator sent %s %s", route->method, request->path);
    }
    return reply;
}

static HttpReply answer(void *context, const HttpRequest *request) {
    const Ops *ops = context;
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    const DashboardFile *file = dashboard_find(request->path);
    if (file && strcmp(method, "GET") == 0) {
        return (HttpReply){200, file->content_type, file->bytes, file->size,
                           .policy = DASHBOARD_SECURITY_POLICY};
    }
    HttpReply reply;
    char allow[sizeof reply.allow];
    snprintf(allow, sizeof allow, "%s", file ? "GET" : "");
    for (size_t i = 0; api_route(i); i++) {
        const ApiRoute *route = api_route(i);
        ApiCall call = {.service = ops->options.service,
                        .parts = ops->options.parts,
                        .stopping = &ops->stopping,
                        .after = request->after};
        if (!path_fits(route->path, request->path, &call)) {
            continue;
        }
        if (strcmp(route->method, method) == 0) {
            return follow(ops, route, request, &call);
        }
        const size_t used = strlen(allow);
        snprintf(allow + used, sizeof allow - used, "%s%s", used ? ", " : "", route->method);
    }
    reply = allow[0] ? reply_error(405, "this route takes %s", allow)
                     : reply_error(404, "there is no such route; try /, /metrics or /api/matches");
    memcpy(reply.allow, allow, sizeof allow);
    return reply;
}

Status ops_start(const OpsOptions *options, Ops **out, Error *error) {
    REQUIRE(options->service && strlen(options->token.text) >= TOKEN_BYTES_MIN);
    *out = NULL;
    Ops *ops = calloc(1, sizeof *ops);
    if (!ops) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to serve HTTP");
    }
    ops->options = *options;
    json_object_seed(0); // Otherwise the first two requests could race to do it.
    const HttpOptions http = {options->address, HTTP_REQUEST_SECONDS, answer, ops};
    const Status status = http_start(&http, &ops->http, error);
    if (status != STATUS_OK) {
        free(ops);
        return status;
    }
    *out = ops;
    return STATUS_OK;
}

void ops_stop(Ops *ops) {
    if (ops) {
        http_stop(ops->http);
        free(ops);
    }
}

Address ops_address(const Ops *ops) {
    return http_address(ops->http);
}

void ops_note_stopping(Ops *ops) {
    if (ops) {
        atomic_store(&ops->stopping, true);
    }
}
