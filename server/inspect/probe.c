#include "server/inspect/probe.h"

#include <stdlib.h>

#include "server/inspect/profile.h"
#include "server/inspect/slots.h"
#include "server/match/reload.h"
#include "shared/base/seconds.h"
#include "shared/base/utf8.h"

enum { STEPS_MAX = 600 }; // That wait. Any more are dropped.

_Static_assert((int)INSPECTION_PATH_BYTES == (int)INSPECT_PATH_BYTES,
               "a path must come back whole");

void probe_free(Probe *probe) {
    free(probe->profile);
    *probe = (Probe){0};
}

// The pace

static void time_handler(void *profile, const char *name) {
    profile_mark(profile, name, seconds_steady());
}

static bool is_due(Probe *probe, bool is_paused) {
    if (is_paused) {
        const bool steps = probe->steps > 0;
        probe->steps -= steps;
        return steps;
    }
    probe->steps = 0;
    probe->owed += probe_speed(probe);
    const bool is_whole = probe->owed >= 1;
    probe->owed -= is_whole;
    return is_whole;
}

bool probe_take_slot(Probe *probe, Match *match, bool is_paused) {
    const bool runs = is_due(probe, is_paused);
    if (runs && probe->profile) {
        match_inspect_time(match, time_handler, probe->profile); // A reload may have replaced it.
        profile_begin_tick(probe->profile, game_info(match_game(match))->tick_rate);
    }
    return runs;
}

static Status set_speed(Probe *probe, double speed, Error *error) {
    if (speed < 1.0 / INSPECT_SLOWEST || speed > 1) {
        return error_set(error, STATUS_INVALID, "the speed is %g; use 1/%d to 1", speed,
                         INSPECT_SLOWEST);
    }
    probe->slowness = 1 - speed;
    return STATUS_OK;
}

// Looking

static bool add_field(void *context, const Inspected *value) {
    static const InspectFieldKind KINDS[] = {[INSPECTED_TEXT] = INSPECT_FIELD_TEXT,
                                             [INSPECTED_NUMBER] = INSPECT_FIELD_NUMBER,
                                             [INSPECTED_INTEGER] = INSPECT_FIELD_INTEGER,
                                             [INSPECTED_FLAG] = INSPECT_FIELD_FLAG};
    InspectFields *fields = context;
    if (fields->count == INSPECT_FIELDS_MAX) {
        fields->is_cut = true;
        return false;
    }
    InspectField *field = &fields->items[fields->count++];
    *field = (InspectField){.kind = KINDS[value->kind], .number = value->number};
    utf8_copy(field->path, sizeof field->path, value->path);
    utf8_copy(field->text, sizeof field->text, value->text);
    return true;
}

static Status look(Probe *probe, const ProbeRoom *room, uint32_t node, Error *error) {
    probe->profile = probe->profile ? probe->profile : profile_create();
    InspectFields *fields = calloc(1, sizeof *fields);
    if (!fields || !probe->profile) {
        free(fields);
        return error_set(error, STATUS_NO_MEMORY, "no memory for the inspector");
    }
    Match *match = match_last_sound(room->match);
    const Status status =
        match ? match_inspect_list(match, node, add_field, fields, error) : STATUS_NOT_FOUND;
    fields->node = node;
    fields->exists = status != STATUS_NOT_FOUND;
    inspect_send_fields(room->transport, room->peer, fields);
    free(fields);

    InspectTimes times;
    profile_report(probe->profile, &times);
    inspect_send_times(room->transport, room->peer, &times);
    return status == STATUS_NOT_FOUND ? STATUS_OK : status;
}

// Changing

static Status edit_or_save(const ProbeRoom *room, const InspectRequest *request, Error *error) {
    Match *match = match_last_sound(room->match);
    if (!match) {
        return error_set(error, STATUS_INVALID,
                         "an error has stopped the match; mend the rules, or restart");
    }
    if (request->verb == INSPECT_SAVE) {
        return slots_save(room->save_folder, request->slot, match, error);
    }
    return request->verb == INSPECT_SET
               ? match_inspect_set(match, request->node, request->path, request->value, error)
               : match_inspect_drag(match, request->node, request->x, request->y, error);
}

static Status load(const ProbeRoom *room, uint32_t slot, Match **out, Error *error) {
    const Status status =
        slots_load(room->save_folder, slot, match_game(room->match), &room->options, out, error);
    return status == STATUS_OK
               ? match_inspect_reseat(*out, room->sitters, room->sitter_count, error)
               : status;
}

static Status replace(const ProbeRoom *room, const InspectRequest *request, InspectStatus *shown,
                      Error *error) {
    Match *fresh = NULL;
    Status status =
        request->verb == INSPECT_LOAD
            ? load(room, request->slot, &fresh, error)
            : match_restart(room->match, match_game(room->match), &room->options, &fresh, error);
    if (status == STATUS_OK && match_failure(fresh)) {
        *error = *match_failure(fresh);
        status = STATUS_INVALID;
    }
    if (status != STATUS_OK) {
        match_destroy(fresh);
        return status;
    }
    shown->tick = match_current_tick(fresh);
    shown->nodes = match_node_count(fresh);
    return room->replace(room->context, fresh, room->sitters, error);
}

static Status obey(Probe *probe, const ProbeRoom *room, const InspectRequest *request,
                   InspectStatus *shown, Error *error) {
    switch (request->verb) {
    case INSPECT_LOOK:
        return look(probe, room, request->node, error);
    case INSPECT_PAUSE:
    case INSPECT_RESUME:
        *room->is_paused = request->verb == INSPECT_PAUSE;
        return STATUS_OK;
    case INSPECT_STEP:
        *room->is_paused = true;
        probe->steps += probe->steps < STEPS_MAX && !match_failure(room->match);
        return STATUS_OK;
    case INSPECT_SPEED:
        return set_speed(probe, request->value, error);
    case INSPECT_SET:
    case INSPECT_DRAG:
    case INSPECT_SAVE:
        return edit_or_save(room, request, error);
    case INSPECT_RESTART:
    case INSPECT_LOAD:
        return replace(room, request, shown, error);
    default:
        return error_set(error, STATUS_INVALID, "this server cannot do that; update it");
    }
}

// Answering

static void send_result(const ProbeRoom *room, const InspectRequest *request, const char *failure) {
    InspectResult result = {.verb = request->verb, .succeeded = !failure};
    if (failure) {
        utf8_copy(result.text, sizeof result.text, failure);
    } else if (request->verb == INSPECT_RESTART) {
        snprintf(result.text, sizeof result.text, "Restarted");
    } else if (request->verb == INSPECT_SAVE || request->verb == INSPECT_LOAD) {
        snprintf(result.text, sizeof result.text, "%s slot %u",
                 request->verb == INSPECT_SAVE ? "Saved to" : "Loaded", request->slot);
    } else {
        return;
    }
    inspect_send_result(room->transport, room->peer, &result);
}

static const char *reason_to_refuse(const ProbeRoom *room) {
    if (!address_is_loopback(transport_peer_info(room->transport, room->peer).address)) {
        return "only the host can inspect a match, from the computer that runs it";
    }
    return room->is_enabled ? NULL
                            : "this server allows no inspector; use `juggler play`, or start it "
                              "with --inspect";
}

bool probe_receive(Probe *probe, const ProbeRoom *room, Reader *reader) {
    InspectRequest request;
    inspect_read_request(reader, &request);
    if (*reader->failed) {
        return false;
    }
    const char *refusal = reason_to_refuse(room);
    if (refusal) {
        send_result(room, &request, refusal);
        inspect_send_status(room->transport, room->peer, &(InspectStatus){0});
        return false;
    }
    // Taken now, since a restart or a load destroys this match.
    const Game *game = match_game(room->match);
    InspectStatus shown = {.allowed = true,
                           .tick = match_current_tick(room->match),
                           .nodes = match_node_count(room->match)};
    Error error;
    const Status status = obey(probe, room, &request, &shown, &error);
    send_result(room, &request, status == STATUS_OK ? NULL : error.message);
    shown.paused = *room->is_paused;
    shown.speed = (float)probe_speed(probe);
    shown.slots = slots_in_use(room->save_folder, game);
    inspect_send_status(room->transport, room->peer, &shown);
    return status == STATUS_OK && (request.verb == INSPECT_SET || request.verb == INSPECT_DRAG);
}
