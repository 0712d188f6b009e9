// Requests to the operator's API of a running service, from where libmicrohttpd hands them over.
// Each is a line of fields with tabs between them: method, path, body, authorization, host, origin
// and `after`. A '$' in the path stands for the newest match. The whole input is also shown as a
// player's stored progress.
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "server/ops/ops.h"
#include "server/ops/saved_json.h"
#include "server/service/control.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/tape.h"

#define TOKEN "0123456789abcdef"

enum { METHOD, PATH, BODY, AUTHORIZATION, HOST, ORIGIN, AFTER, FIELDS, REQUESTS_MAX = 8 };

static struct {
    Game *game;
    Service *service;
    Safekeeping parts;
    Ops *ops;
    HttpOptions http;
} once;

Status __wrap_http_start(const HttpOptions *options, Http **out, Error *error) {
    (void)error;
    once.http = *options;
    *out = NULL;
    return STATUS_OK;
}

// So that no name that the input makes up is looked up, and no address is called.
Status __wrap_link_resolve(const char *host, uint16_t port, Address *out, Error *error) {
    (void)port, (void)out;
    return error_set(error, STATUS_NOT_FOUND, "cannot find the host '%s'", host);
}

static void stop(void) {
    ops_stop(once.ops);
    handover_stop(once.parts.handover);
    service_stop(once.service);
    store_close(once.parts.store);
    game_destroy(once.game);
}

static void open_store(void) {
    const StoreOptions in_memory = store_default_options();
    Error error;
    REQUIRE(store_open(&in_memory, &once.parts.store, &error) == STATUS_OK);
    const char *game = game_info(once.game)->name;
    REQUIRE(store_put_score(once.parts.store, &(StoreScore){game, "laps", .name = "Zoë"}));
    REQUIRE(store_put_progress(once.parts.store, &(StoreProgress){game, .bytes = "\1", .size = 1}));
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    Error error;
    REQUIRE(game_load("games/arena", &once.game, &error) == STATUS_OK);
    open_store();
    ServiceOptions options = service_default_options();
    options.games = (const Game *const *)&once.game;
    options.game_count = 1;
    options.address = (Address){ADDRESS_LOOPBACK, 0};
    options.workers = 2;
    options.max_matches = 2;
    options.load_limit = 0;
    REQUIRE(service_start(&options, &once.service, &error) == STATUS_OK);
    REQUIRE(handover_start(&(HandoverOptions){.service = once.service}, &once.parts.handover,
                           &error) == STATUS_OK);
    const OpsOptions ops = {once.service, NULL, options.address, {TOKEN}, once.parts};
    REQUIRE(ops_start(&ops, &once.ops, &error) == STATUS_OK && atexit(stop) == 0);
    return 0;
}

static char *fill_in(const char *path, json_int_t newest) {
    const int before = (int)strcspn(path, "$");
    char *filled;
    REQUIRE((path[before] ? asprintf(&filled, "%.*s%lld%s", before, path, newest, path + before + 1)
                          : asprintf(&filled, "%s", path)) >= 0);
    return filled;
}

static void check_reply(const HttpRequest *request, const HttpReply *reply, json_int_t *newest) {
    REQUIRE(reply->status >= 200 && (reply->status < 500 || reply->status == 503));
    const bool reads = strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    const bool has_token = request->authorization && strstr(request->authorization, TOKEN);
    REQUIRE(reads || has_token || reply->status >= 400);
    if (strcmp(reply->content_type, "application/json") == 0) {
        json_t *json = json_loadb(reply->body, reply->size, 0, NULL);
        REQUIRE(json && (reply->status >= 400) == json_is_string(json_object_get(json, "error")));
        *newest = reply->status == 201 ? json_integer_value(json_object_get(json, "id")) : *newest;
        json_decref(json);
    }
}

static void ask(Tape line, json_int_t *newest) {
    char *fields[FIELDS];
    for (int i = 0; i < FIELDS; i++) {
        const Tape field = tape_until(&line, '\t');
        fields[i] = field.size || i <= BODY ? strndup((const char *)field.bytes, field.size) : NULL;
    }
    char *path = fill_in(fields[PATH], *newest);
    const HttpRequest request = {.method = fields[METHOD],
                                 .path = path,
                                 .after = fields[AFTER],
                                 .host = fields[HOST],
                                 .origin = fields[ORIGIN],
                                 .authorization = fields[AUTHORIZATION],
                                 .body = fields[BODY],
                                 .body_size = strnlen(fields[BODY], HTTP_BODY_BYTES_MAX)};
    const HttpReply reply = once.http.handler(once.http.context, &request);
    check_reply(&request, &reply, newest);
    free(reply.owned);
    free(path);
    for (int i = 0; i < FIELDS; i++) {
        free(fields[i]);
    }
}

// A worker that is slow to answer may keep a match, which the next input then finds in its way.
static void tidy_up(void) {
    MatchSummaries matches = {0};
    Error error;
    Status status = control_list_matches(once.service, &matches, &error);
    for (uint32_t i = 0; status == STATUS_OK && i < matches.count; i++) {
        status = control_end_match(once.service, matches.items[i].id, &error);
    }
    array_free(&matches);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    json_decref(saved_json(data, size));
    Tape input = {data, size};
    json_int_t newest = 0;
    for (int i = 0; i < REQUESTS_MAX && input.size > 0; i++) {
        ask(tape_until(&input, '\n'), &newest);
    }
    ControlStatus status;
    control_status(once.service, &status);
    if (status.matches > 0) {
        tidy_up();
    }
    if (status.is_draining) {
        control_drain(once.service, false, 0);
    }
    return 0;
}
