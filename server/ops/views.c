#include "server/ops/views.h"

#include <math.h>
#include <string.h>

#include "protocol/trust/key_text.h"
#include "server/ops/reply.h"

typedef struct {
    const char *key;
    json_t *value;
} Field;

// Takes every value, even if it fails.
static json_t *object_of(const Field *fields, size_t count) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++) {
        if (json_object_set_new(object, fields[i].key, fields[i].value) != 0) {
            json_decref(object);
            object = NULL;
        }
    }
    return object;
}

json_t *views_append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) != 0) {
        json_decref(list);
        return NULL;
    }
    return list;
}

static json_t *whole(uint64_t number) {
    return json_integer((json_int_t)number);
}

// JSON has no infinity.
static json_t *real(double number) {
    return json_real(isfinite(number) ? number : 0);
}

static json_t *hundredths(double number) {
    return real(round(number * 100) / 100);
}

static json_t *host_or_null(uint32_t host) {
    const AddressText address = address_text((Address){.host = host});
    return host ? json_stringn(address.text, strcspn(address.text, ":")) : json_null();
}

static json_t *histogram_view(const Histogram *histogram) {
    json_t *bounds = json_array(), *counts = json_array();
    for (size_t i = 0; i < HISTOGRAM_BOUNDS; i++) {
        bounds = views_append(bounds, real(HISTOGRAM_BOUND_SECONDS[i]));
    }
    for (size_t i = 0; i < COUNT_OF(histogram->buckets); i++) {
        counts = views_append(counts, whole(histogram->buckets[i]));
    }
    const Field fields[] = {{"bounds_seconds", bounds},
                            {"counts", counts},
                            {"count", whole(histogram->count)},
                            {"sum_seconds", real(histogram->sum_seconds)}};
    return object_of(fields, COUNT_OF(fields));
}

static json_t *games_view(const ControlStatus *status) {
    json_t *games = json_array();
    for (uint32_t i = 0; i < status->game_count; i++) {
        const GameInfo *info = game_info(status->games[i]);
        const Field fields[] = {{"name", reply_string(info->name)},
                                {"title", reply_string(info->title)},
                                {"max_players", whole(info->max_players)},
                                {"tick_rate", whole(info->tick_rate)}};
        games = views_append(games, object_of(fields, COUNT_OF(fields)));
    }
    return games;
}

static json_t *totals_view(const WorkerStatistics *total) {
    const Field fields[] = {
        {"ticks", whole(total->lobby.ticks)},
        {"ticks_late", whole(total->lobby.ticks_late)},
        {"ticks_dropped", whole(total->lobby.ticks_dropped)},
        {"matches_started", whole(total->lobby.matches_started)},
        {"rule_errors", whole(total->lobby.matches_failed)},
        {"bytes_in", whole(total->link.bytes_in)},
        {"bytes_out", whole(total->link.bytes_out)},
        {"datagrams_in", whole(total->link.datagrams_in)},
        {"datagrams_out", whole(total->link.datagrams_out)},
        {"snapshots", whole(total->lobby.snapshots)},
        {"snapshots_lost", whole(total->lobby.snapshots_lost)},
    };
    return object_of(fields, COUNT_OF(fields));
}

static json_t *phases_view(const WorkerStatistics *total) {
    Field fields[PHASE_COUNT];
    for (Phase phase = 0; phase < PHASE_COUNT; phase++) {
        fields[phase] = (Field){statistics_phase_name(phase), real(total->phase_seconds[phase])};
    }
    return object_of(fields, COUNT_OF(fields));
}

const char *views_hindrance(const ControlStatus *status) {
    return !status->is_healthy     ? "stuck"
           : status->is_draining   ? "draining"
           : status->is_overloaded ? "overloaded"
           : status->is_full       ? "full"
                                   : NULL;
}

static json_t *storage_view(const SafekeepingFigures *figures) {
    const Field fields[] = {
        {"durable", json_boolean(figures->is_durable)},
        {"failing", json_boolean(figures->store.failing)},
        {"checkpoints", whole(figures->store.checkpoints)},
        {"set_aside", whole(figures->store.set_aside)},
        {"errors", whole(figures->store.errors)},
    };
    return object_of(fields, COUNT_OF(fields));
}

static json_t *moves_view(const HandoverCounters *moves) {
    const Field fields[] = {
        {"moving", whole(moves->moving)},   {"in_doubt", whole(moves->in_doubt)},
        {"sent", whole(moves->sent)},       {"received", whole(moves->received)},
        {"shifted", whole(moves->shifted)}, {"failed", whole(moves->failed)},
    };
    return object_of(fields, COUNT_OF(fields));
}

json_t *views_server(const ControlStatus *status, const SafekeepingFigures *figures,
                     bool stopping) {
    const WorkerStatistics *total = &status->total;
    const Field fields[] = {
        {"name", reply_string(status->name)},
        {"version", json_string(JUGGLER_VERSION)},
        {"uptime_seconds", real(status->uptime_seconds)},
        {"workers", whole(status->workers)},
        {"load", real(total->load)},
        {"healthy", json_boolean(status->is_healthy)},
        {"ready", json_boolean(!views_hindrance(status))},
        {"full", json_boolean(status->is_full)},
        {"overloaded", json_boolean(status->is_overloaded)},
        {"draining", json_boolean(status->is_draining)},
        {"drained", json_boolean(status->is_drained)},
        {"stopping", json_boolean(stopping)},
        {"matches", whole(status->matches)},
        {"max_matches", whole(status->max_matches)},
        {"clients", whole(total->lobby.clients)},
        {"players", whole(total->lobby.players)},
        {"spectators", whole(total->lobby.spectators)},
        {"bans", whole(status->bans)},
        {"match_bytes", whole(total->match_bytes)},
        {"games", games_view(status)},
        {"storage", storage_view(figures)},
        {"moves", moves_view(&figures->moves)},
        {"totals", totals_view(total)},
        {"phase_seconds", phases_view(total)},
        {"tick_time", histogram_view(&total->tick_time)},
        {"tick_lateness", histogram_view(&total->tick_lateness)},
    };
    return object_of(fields, COUNT_OF(fields));
}

json_t *views_match(const MatchSummary *match) {
    static const char *const states[] = {
        [MATCH_WAITING] = "waiting", [MATCH_RUNNING] = "running", [MATCH_PAUSED] = "paused"};
    const Field fields[] = {
        {"id", whole(match->id)},
        {"game", reply_string(match->game)},
        {"tick", whole(match->tick)},
        {"players", whole(match->players)},
        {"max_players", whole(match->max_players)},
        {"spectators", whole(match->spectators)},
        {"bots", whole(match->bots)},
        {"nodes", whole(match->nodes)},
        {"worker", whole(match->worker)},
        {"state", json_string(states[match->state])},
        {"code", match->code.text[0] ? json_string(match->code.text) : json_null()},
        {"kept", json_boolean(match->is_kept)},
    };
    return object_of(fields, COUNT_OF(fields));
}

static json_t *member_view(const MatchMember *member) {
    const Field fields[] = {
        {"id", whole(member->id)},
        {"name", reply_string(member->name)},
        {"bot", json_boolean(member->is_bot)},
        {"spectator", json_boolean(member->is_spectator)},
        {"connected", json_boolean(member->is_connected)},
        {"address", host_or_null(member->address.host)},
        {"key", member->is_bot ? json_null() : json_string(key_text(&member->key).text)},
        {"ping_ms", member->is_bot ? json_null() : hundredths(1000 * member->ping_seconds)},
    };
    return object_of(fields, COUNT_OF(fields));
}

json_t *views_match_detail(const MatchDetail *detail) {
    json_t *members = json_array();
    for (uint32_t i = 0; i < detail->member_count; i++) {
        members = views_append(members, member_view(&detail->members[i]));
    }
    const Field fields[] = {{"memory_bytes", whole(detail->memory_bytes)}, {"members", members}};
    json_t *view = views_match(&detail->summary);
    if (json_object_update_new(view, object_of(fields, COUNT_OF(fields))) != 0) {
        json_decref(view);
        return NULL;
    }
    return view;
}

static json_t *outline_view(const Plan *plan, const PlanOutline *outline) {
    static const char *const states[] = {
        [PLAN_STATIC] = "static", [PLAN_DYNAMIC] = "dynamic", [PLAN_SLEEPING] = "sleeping"};
    json_t *points = json_array();
    for (uint32_t i = 0; i < outline->point_count; i++) {
        const Vec2 point = plan->points[outline->first_point + i];
        points = views_append(points, hundredths((double)point.x));
        points = views_append(points, hundredths((double)point.y));
    }
    const Field fields[] = {{"node", whole(outline->node)},
                            {"state", json_string(states[outline->state])},
                            {"radius", hundredths((double)outline->radius)},
                            {"points", points}};
    return object_of(fields, COUNT_OF(fields));
}

json_t *views_plan(const Plan *plan) {
    json_t *bodies = json_array();
    for (uint32_t i = 0; i < plan->outline_count; i++) {
        bodies = views_append(bodies, outline_view(plan, &plan->outlines[i]));
    }
    const Field fields[] = {{"tick", whole(plan->tick)},
                            {"width", whole(plan->width)},
                            {"height", whole(plan->height)},
                            {"cut", json_boolean(plan->is_cut)},
                            {"bodies", bodies}};
    return object_of(fields, COUNT_OF(fields));
}

json_t *views_ban(const Ban *ban) {
    const Field fields[] = {
        {"id", whole(ban->id)},
        {"name", reply_string(ban->name)},
        {"reason", reply_string(ban->reason)},
        {"address", host_or_null(ban->host)},
        {"key", json_string(key_text(&ban->key).text)},
        {"made", json_integer(ban->made_seconds)},
    };
    return object_of(fields, COUNT_OF(fields));
}
