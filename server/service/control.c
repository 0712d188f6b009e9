#include "server/service/control.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "protocol/clean_text.h"
#include "server/host/steward.h"
#include "server/service/service_parts.h"

// The server

void control_worker_statistics(Service *service, uint32_t worker, WorkerStatistics *out) {
    REQUIRE(worker < service->options.workers);
    worker_statistics(service->workers[worker], out);
    out->is_overloaded = directory_is_overloaded(service->directory, worker);
}

void control_status(Service *service, ControlStatus *out) {
    const ServiceOptions *options = &service->options;
    const double now = worker_now();
    const Fullness fullness = directory_fullness(service->directory, now);
    *out = (ControlStatus){.name = options->name ? options->name : "",
                           .games = options->games,
                           .game_count = options->game_count,
                           .workers = options->workers,
                           .max_matches = options->max_matches,
                           .matches = fullness.matches,
                           .people = fullness.people,
                           .bans = bans_count(service->bans),
                           .uptime_seconds = now - service->start_time,
                           .is_full = fullness.is_full,
                           .is_overloaded = fullness.is_overloaded,
                           .is_draining = fullness.is_draining,
                           .is_drained = fullness.is_draining && fullness.people == 0};
    for (uint32_t i = 0; i < options->workers; i++) {
        WorkerStatistics part;
        control_worker_statistics(service, i, &part);
        statistics_add(&out->total, &part);
    }
    out->is_healthy = out->total.stuck_seconds < CONTROL_STUCK_SECONDS;
}

static Status announce_drain(Lobby *lobby, double now, void *context, Error *error) {
    (void)now, (void)error;
    const uint32_t seconds = ((Service *)context)->drain_seconds;
    char text[CHAT_TEXT_BYTES] = "The server is closing, and takes no new players.";
    if (seconds) {
        snprintf(text, sizeof text, "The server will stop in %" PRIu32 " second%s.", seconds,
                 seconds == 1 ? "" : "s");
    }
    steward_announce(lobby, text);
    return STATUS_OK;
}

static Status announce_reprieve(Lobby *lobby, double now, void *context, Error *error) {
    (void)now, (void)context, (void)error;
    steward_announce(lobby, "The server is staying open.");
    return STATUS_OK;
}

void control_drain(Service *service, bool drains, uint32_t seconds) {
    const bool has_changed = directory_set_draining(service->directory, drains);
    if (!has_changed && !(drains && seconds)) {
        return;
    }
    service->drain_seconds = seconds;
    for (uint32_t i = 0; i < service->options.workers; i++) {
        errands_post(worker_errands(service->workers[i]),
                     drains ? announce_drain : announce_reprieve, service);
    }
}

// Errands

typedef enum {
    TASK_LIST,
    TASK_CREATE,
    TASK_INSPECT,
    TASK_PLAN,
    TASK_PAUSE,
    TASK_RESUME,
    TASK_END,
    TASK_FIND_PERSON,
    TASK_KICK,
    TASK_ENFORCE
} TaskKind;

typedef struct {
    TaskKind kind;
    uint32_t match_id;
    uint32_t member_id;
    const void *given;
    void *out;
} Task;

static Status run_task(Lobby *lobby, double now, void *context, Error *error) {
    const Task *task = context;
    switch (task->kind) {
    case TASK_LIST:
        return steward_list(lobby, task->out, error);
    case TASK_CREATE:
        return steward_create(lobby, task->given, now, task->out, error);
    case TASK_INSPECT:
        return steward_inspect(lobby, task->match_id, task->out, error);
    case TASK_PLAN:
        return steward_plan(lobby, task->match_id, task->out, error);
    case TASK_PAUSE:
    case TASK_RESUME:
        return steward_pause(lobby, task->match_id, task->kind == TASK_PAUSE, error);
    case TASK_END:
        return steward_end(lobby, task->match_id, error);
    case TASK_FIND_PERSON:
        return steward_find_person(lobby, task->match_id, task->member_id, task->out, error);
    case TASK_KICK:
        return steward_kick(lobby, task->match_id, task->member_id, task->given, error);
    case TASK_ENFORCE:
        steward_enforce(lobby, task->given);
        break;
    }
    return STATUS_OK;
}

static Status ask_worker(Service *service, uint32_t worker, Task task, Error *error) {
    return errands_call(worker_errands(service->workers[worker]), run_task, &task, CONTROL_WAIT_MS,
                        error);
}

static Status ask_match(Service *service, Task task, Error *error) {
    uint32_t worker;
    if (!directory_find_worker(service->directory, task.match_id, &worker)) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no match %" PRIu32 "; it may have ended", task.match_id);
    }
    return ask_worker(service, worker, task, error);
}

// Matches

static int compare_summaries(const void *first, const void *second) {
    const MatchSummary *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

Status control_list_matches(Service *service, MatchSummaries *out, Error *error) {
    *out = (MatchSummaries){0};
    for (uint32_t i = 0; i < service->options.workers; i++) {
        const Status status = ask_worker(service, i, (Task){.kind = TASK_LIST, .out = out}, error);
        if (status != STATUS_OK) {
            array_free(out);
            return status;
        }
    }
    if (out->count > 1) {
        qsort(out->items, out->count, sizeof *out->items, compare_summaries);
    }
    return STATUS_OK;
}

Status control_create_match(Service *service, const MatchOrder *order, MatchSummary *out,
                            Error *error) {
    return ask_worker(service, directory_idlest_worker(service->directory),
                      (Task){.kind = TASK_CREATE, .given = order, .out = out}, error);
}

Status control_inspect_match(Service *service, uint32_t match_id, MatchDetail *out, Error *error) {
    return ask_match(service, (Task){.kind = TASK_INSPECT, .match_id = match_id, .out = out},
                     error);
}

Status control_plan_match(Service *service, uint32_t match_id, Plan *out, Error *error) {
    return ask_match(service, (Task){.kind = TASK_PLAN, .match_id = match_id, .out = out}, error);
}

Status control_pause_match(Service *service, uint32_t match_id, bool paused, Error *error) {
    return ask_match(
        service, (Task){.kind = paused ? TASK_PAUSE : TASK_RESUME, .match_id = match_id}, error);
}

Status control_end_match(Service *service, uint32_t match_id, Error *error) {
    return ask_match(service, (Task){.kind = TASK_END, .match_id = match_id}, error);
}

// People

Status control_kick(Service *service, uint32_t match_id, uint32_t member_id, const char *reason,
                    Error *error) {
    return ask_match(service, (Task){TASK_KICK, match_id, member_id, .given = reason}, error);
}

static void enforce(Service *service, const Ban *ban) {
    for (uint32_t i = 0; i < service->options.workers; i++) {
        Error error;
        if (ask_worker(service, i, (Task){.kind = TASK_ENFORCE, .given = ban}, &error) !=
            STATUS_OK) {
            log_write(service->options.log, LOG_WARNING,
                      "ban %" PRIu32 " holds, but those already on worker %" PRIu32
                      " were not removed: %s",
                      ban->id, i, error.message);
        }
    }
}

Status control_ban(Service *service, uint32_t match_id, uint32_t member_id, bool by_address,
                   const char *reason, Ban *out, Error *error) {
    MatchMember member = {0};
    Status status =
        ask_match(service, (Task){TASK_FIND_PERSON, match_id, member_id, .out = &member}, error);
    if (status != STATUS_OK) {
        return status;
    }
    *out = (Ban){.key = member.key,
                 .host = by_address ? member.address.host : 0,
                 .made_seconds = time(NULL)};
    memcpy(out->name, member.name, sizeof out->name);
    if (reason) {
        clean_text(out->reason, sizeof out->reason, reason, strlen(reason));
    }
    status = bans_add(service->bans, out, error);
    if (status == STATUS_OK) {
        log_write(service->options.log, LOG_INFO,
                  "\"%s\" was banned by an operator (ban %" PRIu32 ")", out->name, out->id);
        enforce(service, out);
    }
    return status;
}

Bans *control_bans(Service *service) {
    return service->bans;
}
