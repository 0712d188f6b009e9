#include "server/ops/api.h"

#include "server/ops/api_moves.h"
#include "server/ops/api_progress.h"
#include "server/ops/metrics.h"
#include "server/ops/reply.h"
#include "server/ops/views.h"
#include "server/service/control.h"

static HttpReply outcome(Status status, const Error *error) {
    return status == STATUS_OK ? reply_json(200, json_object()) : reply_failure(status, error);
}

static const char *text_at(const ApiCall *call, const char *key) {
    return json_string_value(json_object_get(call->body, key));
}

static HttpReply get_health(const ApiCall *call) {
    ControlStatus status;
    control_status(call->service, &status);
    return status.is_healthy ? reply_text(200, "ok") : reply_text(503, "stuck");
}

static HttpReply get_readiness(const ApiCall *call) {
    ControlStatus status;
    control_status(call->service, &status);
    const char *hindrance = views_hindrance(&status);
    return hindrance ? reply_text(503, hindrance) : reply_text(200, "ok");
}

static HttpReply get_metrics(const ApiCall *call) {
    size_t size = 0;
    char *text = metrics_scrape(call->service, &call->parts, &size);
    return text ? (HttpReply){200, METRICS_CONTENT_TYPE, text, size, .owned = text}
                : reply_json(500, NULL);
}

static HttpReply get_server(const ApiCall *call) {
    ControlStatus status;
    control_status(call->service, &status);
    const SafekeepingFigures figures = safekeeping_figures(&call->parts);
    return reply_json(200, views_server(&status, &figures, atomic_load(call->stopping)));
}

static HttpReply list_matches(const ApiCall *call) {
    MatchSummaries matches = {0};
    Error error;
    const Status status = control_list_matches(call->service, &matches, &error);
    if (status != STATUS_OK) {
        return reply_failure(status, &error);
    }
    json_t *list = json_array();
    for (uint32_t i = 0; i < matches.count; i++) {
        list = views_append(list, views_match(&matches.items[i]));
    }
    array_free(&matches);
    return reply_json(200, json_pack("{s:o}", "matches", list));
}

static HttpReply create_match(const ApiCall *call) {
    const json_t *bots = json_object_get(call->body, "bots");
    const MatchOrder order = {.game = text_at(call, "game"),
                              .is_private = json_is_true(json_object_get(call->body, "private")),
                              .has_bots = json_is_integer(bots),
                              .bots = (uint32_t)json_integer_value(bots)};
    MatchSummary match;
    Error error;
    const Status status = control_create_match(call->service, &order, &match, &error);
    return status == STATUS_OK ? reply_json(201, views_match(&match))
                               : reply_failure(status, &error);
}

static HttpReply get_match(const ApiCall *call) {
    MatchDetail detail;
    Error error;
    const Status status = control_inspect_match(call->service, call->ids[0], &detail, &error);
    return status == STATUS_OK ? reply_json(200, views_match_detail(&detail))
                               : reply_failure(status, &error);
}

static HttpReply end_match(const ApiCall *call) {
    Error error;
    return outcome(control_end_match(call->service, call->ids[0], &error), &error);
}

static HttpReply pause_match(const ApiCall *call) {
    Error error;
    return outcome(control_pause_match(call->service, call->ids[0], true, &error), &error);
}

static HttpReply resume_match(const ApiCall *call) {
    Error error;
    return outcome(control_pause_match(call->service, call->ids[0], false, &error), &error);
}

static HttpReply get_bodies(const ApiCall *call) {
    Plan *plan = malloc(sizeof *plan);
    if (!plan) {
        return reply_json(500, NULL);
    }
    Error error;
    const Status status = control_plan_match(call->service, call->ids[0], plan, &error);
    const HttpReply reply =
        status == STATUS_OK ? reply_json(200, views_plan(plan)) : reply_failure(status, &error);
    free(plan);
    return reply;
}

static HttpReply kick_player(const ApiCall *call) {
    Error error;
    return outcome(
        control_kick(call->service, call->ids[0], call->ids[1], text_at(call, "reason"), &error),
        &error);
}

static HttpReply ban_player(const ApiCall *call) {
    const bool by_address = !json_is_false(json_object_get(call->body, "by_address"));
    Ban ban;
    Error error;
    const Status status = control_ban(call->service, call->ids[0], call->ids[1], by_address,
                                      text_at(call, "reason"), &ban, &error);
    return status == STATUS_OK ? reply_json(201, views_ban(&ban)) : reply_failure(status, &error);
}

static HttpReply list_bans(const ApiCall *call) {
    BanList bans = {0};
    Error error;
    const Status status = bans_list(control_bans(call->service), &bans, &error);
    if (status != STATUS_OK) {
        return reply_failure(status, &error);
    }
    json_t *list = json_array();
    for (uint32_t i = 0; i < bans.count; i++) {
        list = views_append(list, views_ban(&bans.items[i]));
    }
    array_free(&bans);
    return reply_json(200, json_pack("{s:o}", "bans", list));
}

static HttpReply lift_ban(const ApiCall *call) {
    Error error;
    return outcome(bans_remove(control_bans(call->service), call->ids[0], &error), &error);
}

// False if the server is stopping.
static bool call_off_drain(const ApiCall *call) {
    if (!atomic_load(call->stopping)) {
        control_drain(call->service, false, 0);
        if (!atomic_load(call->stopping)) {
            return true;
        }
        control_drain(call->service, true, 0); // The signal came in between.
    }
    return false;
}

static HttpReply begin_drain(const ApiCall *call) {
    ControlStatus before;
    control_status(call->service, &before);
    if (!atomic_load(call->stopping)) {
        control_drain(call->service, true, 0); // First, so that no new match is left behind.
    }
    uint32_t count;
    Error error;
    const Status status =
        text_at(call, "target") ? api_moves_begin(call, &count, &error) : STATUS_OK;
    if (status != STATUS_OK && !before.is_draining) {
        call_off_drain(call);
    }
    return status == STATUS_OK ? get_server(call) : reply_failure(status, &error);
}

static HttpReply end_drain(const ApiCall *call) {
    if (call_off_drain(call)) {
        return get_server(call);
    }
    return reply_error(409,
                       "the server is stopping, so it has to drain; start it again afterwards");
}

const ApiRoute *api_route(size_t index) {
    static const ApiRoute routes[] = {
        {"GET", "/healthz", get_health, .is_probe = true},
        {"GET", "/readyz", get_readiness, .is_probe = true},
        {"GET", "/metrics", .answer = get_metrics},
        {"GET", "/api/server", .answer = get_server},
        {"GET", "/api/matches", .answer = list_matches},
        {"POST", "/api/matches", create_match,
         .keys = {{"game", API_TEXT}, {"bots", API_COUNT}, {"private", API_SWITCH}}},
        {"GET", "/api/matches/#", .answer = get_match},
        {"DELETE", "/api/matches/#", .answer = end_match},
        {"POST", "/api/matches/#/pause", .answer = pause_match},
        {"POST", "/api/matches/#/resume", .answer = resume_match},
        {"GET", "/api/matches/#/bodies", .answer = get_bodies},
        {"POST", "/api/matches/#/players/#/kick", kick_player, .keys = {{"reason", API_TEXT}}},
        {"POST", "/api/matches/#/players/#/ban", ban_player,
         .keys = {{"reason", API_TEXT}, {"by_address", API_SWITCH}}},
        {"POST", "/api/matches/#/move", api_moves_one,
         .keys = {{"target", API_TEXT}, {"worker", API_COUNT}}},
        {"POST", "/api/move", api_moves_all, .keys = {{"target", API_TEXT}, {"worker", API_COUNT}}},
        {"GET", "/api/games/*/scores", .answer = api_progress_tables},
        {"GET", "/api/games/*/scores/*", .answer = api_progress_table},
        {"GET", "/api/games/*/progress", .answer = api_progress_players},
        {"GET", "/api/bans", .answer = list_bans},
        {"DELETE", "/api/bans/#", .answer = lift_ban},
        {"POST", "/api/drain", begin_drain, .keys = {{"target", API_TEXT}}},
        {"DELETE", "/api/drain", .answer = end_drain},
    };
    return index < COUNT_OF(routes) ? &routes[index] : NULL;
}
