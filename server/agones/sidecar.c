#include "server/agones/sidecar.h"

#include <jansson.h>
#include <string.h>

#include "server/cluster/web.h"

enum { REQUEST_MS = 2000, BYTES_MAX = 1 << 20, URL_BYTES = 96 };
enum { REWATCH_MS = 500, COMPLAINT_SECONDS = 30 };

// The stream has no heartbeat, so one that has gone deaf is found out only by starting another.
enum { WATCH_MS = 60000 };

#define LIST_PATH "/v1beta1/lists/" MEMBERSHIP_LIST

typedef struct {
    const char *method, *path;
    const char *key;
    bool has_value;
} Route;

static const Route WATCH = {.method = "GET", .path = "/watch/gameserver"};
static const Route HEALTH = {.method = "POST", .path = "/health"};
static const Route CHORES[] = {
    [CHORE_READY] = {.method = "POST", .path = "/ready"},
    [CHORE_ALLOCATE] = {.method = "POST", .path = "/allocate"},
    [CHORE_SHUT_DOWN] = {.method = "POST", .path = "/shutdown"},
    [CHORE_LABEL] = {"PUT", "/metadata/label", MEMBERSHIP_RETIRING_LABEL, true},
    [CHORE_NAME] = {"PUT", "/metadata/label", MEMBERSHIP_NAME_LABEL, true},
    [CHORE_ANNOTATE] = {"PUT", "/metadata/annotation", MEMBERSHIP_SEATS_ANNOTATION, true},
    [CHORE_ADD] = {"POST", LIST_PATH ":addValue", NULL, true},
    [CHORE_REMOVE] = {"POST", LIST_PATH ":removeValue", NULL, true},
};

struct Sidecar {
    SidecarOptions options;
    Web *web;
    double now;
    SidecarFigures figures;
    const Route *chore; // The last one.
    bool is_pinging, has_watch;
    double watch_time; // When the last one began.
    double complaint_due;
    bool was_lost; // The log has said so, and not yet that it is back.
};

Status sidecar_create(const SidecarOptions *options, Sidecar **out, Error *error) {
    REQUIRE(options && out && error);
    *out = NULL;
    Sidecar *sidecar = malloc(sizeof *sidecar);
    if (!sidecar) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to speak to Agones");
    }
    *sidecar = (Sidecar){.options = *options};
    const Status status = web_create(&sidecar->web, error);
    if (status != STATUS_OK) {
        free(sidecar);
        return status;
    }
    *out = sidecar;
    return STATUS_OK;
}

void sidecar_destroy(Sidecar *sidecar) {
    if (sidecar) {
        web_destroy(sidecar->web);
        free(sidecar);
    }
}

static void complain(Sidecar *sidecar, const Route *route, const char *reason) {
    sidecar->figures.errors++;
    if (sidecar->now >= sidecar->complaint_due) {
        sidecar->complaint_due = sidecar->now + COMPLAINT_SECONDS;
        sidecar->was_lost = !sidecar->figures.is_watching;
        log_write(sidecar->options.log, LOG_WARNING,
                  "the Agones sidecar on port %u failed %s, and will be asked again: %s",
                  sidecar->options.port, route->path, reason);
    }
}

static void complain_of_reply(Sidecar *sidecar, const Route *route, const WebReply *reply) {
    Error reason;
    error_format(&reason, "status %d, %.200s", reply->status, reply->body);
    complain(sidecar, route, reply->status == 0 ? reply->failure : reason.message);
}

static void on_line(void *context, const char *line, size_t size) {
    Sidecar *sidecar = context;
    Sighting sighting;
    Error error;
    if (sighting_decode(line, size, &sighting, &error) != STATUS_OK) {
        complain(sidecar, &WATCH, error.message);
        return;
    }
    if (!sidecar->figures.is_watching) {
        tenancy_name_server(sidecar->options.service, sighting.name);
    }
    if (sidecar->was_lost) {
        log_write(sidecar->options.log, LOG_INFO, "the Agones sidecar answers");
    }
    sidecar->was_lost = false;
    sidecar->figures.is_watching = true;
    conduct_see(sidecar->options.conduct, &sighting, sidecar->now);
    sighting_free(&sighting);
}

static void on_watch_end(void *context, const WebReply *reply) {
    Sidecar *sidecar = context;
    const bool ran_its_time =
        sidecar->figures.is_watching && sidecar->now - sidecar->watch_time > WATCH_MS / 1000.0 - 1;
    sidecar->has_watch = false;
    conduct_lose_sight(sidecar->options.conduct);
    if (!ran_its_time) {
        sidecar->figures.is_watching = false;
        complain_of_reply(sidecar, &WATCH, reply);
    }
}

static void on_ping_reply(void *context, const WebReply *reply) {
    Sidecar *sidecar = context;
    sidecar->is_pinging = false;
    if (reply->status == 200) {
        sidecar->figures.pings++;
    } else {
        complain_of_reply(sidecar, &HEALTH, reply);
    }
}

static void on_chore_reply(void *context, const WebReply *reply) {
    Sidecar *sidecar = context;
    sidecar->figures.is_writing = false;
    // A change to the list that was made already is refused with a 500, like a real failure.
    const bool was_done =
        strstr(reply->body, "already exists") || strstr(reply->body, "not in list");
    if (reply->status != 200 && !was_done) {
        complain_of_reply(sidecar, sidecar->chore, reply);
    }
}

static bool send_request(Sidecar *sidecar, const Route *route, WebRequest request) {
    char url[URL_BYTES];
    snprintf(url, sizeof url, "http://localhost:%u%s", sidecar->options.port, route->path);
    request.method = route->method;
    request.url = url;
    request.timeout_ms = request.on_line ? WATCH_MS : REQUEST_MS;
    request.bytes_max = BYTES_MAX;
    request.context = sidecar;
    Error error;
    if (web_start(sidecar->web, &request, &error) != STATUS_OK) {
        complain(sidecar, route, error.message);
        return false;
    }
    return true;
}

static bool send_chore(Sidecar *sidecar, const Chore *chore) {
    const Route *route = sidecar->chore = &CHORES[chore->kind];
    json_t *object = json_pack("{s:s*, s:s*}", "key", route->key, "value",
                               route->has_value ? chore->text : NULL);
    char *body = json_dumps(object, JSON_COMPACT);
    json_decref(object);
    if (!body) {
        complain(sidecar, route, "no memory");
        return false;
    }
    const bool is_sent =
        send_request(sidecar, route, (WebRequest){.body = body, .on_reply = on_chore_reply});
    free(body);
    return is_sent;
}

void sidecar_run(Sidecar *sidecar, double now, uint32_t wait_ms) {
    Conduct *conduct = sidecar->options.conduct;
    sidecar->now = now;
    if (!sidecar->has_watch && now - sidecar->watch_time >= REWATCH_MS / 1000.0) {
        sidecar->watch_time = now;
        sidecar->has_watch = send_request(
            sidecar, &WATCH, (WebRequest){.on_line = on_line, .on_reply = on_watch_end});
    }
    if (!sidecar->is_pinging && conduct_next_ping(conduct, now)) {
        sidecar->is_pinging =
            send_request(sidecar, &HEALTH, (WebRequest){.body = "{}", .on_reply = on_ping_reply});
    }
    // One at a time, so that they take effect in order.
    Chore chore;
    if (!sidecar->figures.is_writing && conduct_next_chore(conduct, now, &chore)) {
        sidecar->figures.is_writing = send_chore(sidecar, &chore);
    }
    web_run(sidecar->web, wait_ms);
}

void sidecar_wake(Sidecar *sidecar) {
    web_wake(sidecar->web);
}

SidecarFigures sidecar_figures(const Sidecar *sidecar) {
    return sidecar->figures;
}
