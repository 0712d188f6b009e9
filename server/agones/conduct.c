#include "server/agones/conduct.h"

#include <stdio.h>

#include "server/agones/ledger.h"
#include "server/cluster/occupancy.h"

// A second `ready` that lands after an allocation undoes it, so the first is given longer.
enum { READY_PATIENCE_SECONDS = 5 };

struct Conduct {
    ConductOptions options;
    Stage stage;
    double stage_time;
    bool must_retire; // Otherwise it closes only for being idle, and a match calls that off.

    bool has_sight;
    Sighting seen; // The last, without its values.
    Ledger ledger;

    bool is_healthy, has_matches;
    char *seats; // The annotation that it should have. NULL until the first review.
    uint64_t seats_hash;
    double used_time;   // When it was last anything but Allocated and empty.
    double rested_time; // Until when it is shut for being busy.
    double ping_due, ready_due, allocate_due, shutdown_due, label_due, name_due, seats_due;
    bool asked_shut; // What the last label said.
};

Status conduct_create(const ConductOptions *options, Conduct **out, Error *error) {
    REQUIRE(options && out && error);
    *out = malloc(sizeof **out);
    if (!*out) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to speak to Agones");
    }
    **out = (Conduct){.options = *options};
    return STATUS_OK;
}

void conduct_destroy(Conduct *conduct) {
    if (conduct) {
        ledger_free(&conduct->ledger);
        free(conduct->seats);
        free(conduct);
    }
}

void conduct_see(Conduct *conduct, const Sighting *sighting, double now) {
    if (!conduct->seen.name[0]) {
        conduct->used_time = now;
        if (sighting->capacity == 0) {
            log_write(conduct->options.log, LOG_ERROR,
                      "GameServer %s can be given no match; in the Fleet, set "
                      "spec.template.spec.lists.%s.capacity",
                      sighting->name, MEMBERSHIP_LIST);
        }
    }
    if (sighting->state == SIGHTING_READY && conduct->seen.state != SIGHTING_READY) {
        log_write(conduct->options.log, LOG_INFO, "GameServer %s is ready; room for matches %u",
                  sighting->name, sighting->capacity);
    }
    conduct->has_sight = true;
    conduct->seen = *sighting;
    conduct->seen.values = (__typeof__(sighting->values)){0};
    ledger_note_listed(&conduct->ledger, sighting, now);
}

void conduct_lose_sight(Conduct *conduct) {
    conduct->has_sight = false;
}

// Without memory the last annotation stands.
static void describe_seats(Conduct *conduct, const Tenants *tenants) {
    Occupancy *matches = calloc(tenants->count + 1, sizeof *matches);
    if (!matches) {
        return;
    }
    for (uint32_t i = 0; i < tenants->count; i++) {
        const Tenant *tenant = &tenants->items[i];
        Occupancy *match = &matches[i];
        *match = (Occupancy){.players = tenant->players,
                             .max_players = tenant->max_players,
                             .spectators = tenant->spectators,
                             .is_closed = tenant->is_frozen};
        if (!membership_read_public_value(tenant->value, match->game, &match->number)) {
            snprintf(match->game, sizeof match->game, "%s", tenant->game);
        }
    }
    char *seats = occupancy_encode(matches, tenants->count);
    free(matches);
    if (seats) {
        free(conduct->seats);
        conduct->seats = seats;
        conduct->seats_hash = sighting_hash_seats(seats);
    }
}

static void note_reason_to_retire(Conduct *conduct, const Vitals *vitals) {
    const char *reason = vitals->is_told_to_stop                  ? "it was told to stop"
                         : conduct->seen.is_retired               ? "it is labelled so"
                         : conduct->seen.state == SIGHTING_ENDING ? "Agones is removing it"
                                                                  : NULL;
    if (reason && !conduct->must_retire && conduct->stage <= STAGE_CLOSING) {
        conduct->must_retire = true;
        log_write(conduct->options.log, LOG_INFO, "retiring, since %s; matches %u", reason,
                  vitals->tenants->count);
    }
}

static bool is_idle(const Conduct *conduct, double now) {
    const uint32_t seconds = conduct->options.idle_seconds;
    return seconds > 0 && now - conduct->used_time >= seconds;
}

static Stage next_stage(const Conduct *conduct, const Vitals *vitals, double now) {
    const double waited = now - conduct->stage_time;
    const bool shows_shut = conduct->has_sight && conduct->seen.is_shut;
    switch (conduct->stage) {
    case STAGE_SERVING:
        return conduct->must_retire || is_idle(conduct, now) ? STAGE_CLOSING : STAGE_SERVING;
    case STAGE_CLOSING:
        if (conduct->must_retire) {
            return shows_shut || waited >= CONDUCT_CLOSING_SECONDS ? STAGE_EMPTYING : STAGE_CLOSING;
        }
        // Only the label and an empty list, seen together, prove that no allocation slipped in.
        return !is_idle(conduct, now) ? STAGE_SERVING : shows_shut ? STAGE_EMPTYING : STAGE_CLOSING;
    case STAGE_EMPTYING:
        return vitals->is_emptied ? STAGE_LEAVING : STAGE_EMPTYING;
    case STAGE_LEAVING: {
        const bool shows_end = conduct->shutdown_due > 0 && conduct->seen.state == SIGHTING_ENDING;
        return shows_end || waited >= CONDUCT_LEAVING_SECONDS ? STAGE_GONE : STAGE_LEAVING;
    }
    case STAGE_GONE:
        break;
    }
    return STAGE_GONE;
}

void conduct_review(Conduct *conduct, const Vitals *vitals, double now) {
    conduct->is_healthy = vitals->is_healthy;
    conduct->has_matches = vitals->tenants->count > 0;
    ledger_note_hosted(&conduct->ledger, vitals->tenants, now);
    describe_seats(conduct, vitals->tenants);
    if (conduct->ledger.entries.count > 0 || conduct->seen.state != SIGHTING_ALLOCATED) {
        conduct->used_time = now;
    }
    if (!conduct->has_matches || conduct->seen.state != SIGHTING_READY) {
        conduct->allocate_due = now + LEDGER_PATIENCE_SECONDS;
    }
    if (vitals->is_busy) {
        conduct->rested_time = now + CONDUCT_REST_SECONDS;
    }
    note_reason_to_retire(conduct, vitals);

    const Stage stage = next_stage(conduct, vitals, now);
    if (stage == conduct->stage) {
        return;
    }
    conduct->stage = stage;
    conduct->stage_time = now;
    if (stage == STAGE_LEAVING) {
        log_write(conduct->options.log, LOG_INFO, "asking Agones to shut this server down: %s",
                  conduct->must_retire ? "no match is left" : "it is idle");
    }
}

Stage conduct_stage(const Conduct *conduct) {
    return conduct->stage;
}

const char *conduct_server_name(const Conduct *conduct) {
    return conduct->seen.name;
}

static bool take_turn(double *due, double now, double seconds) {
    if (now < *due) {
        return false;
    }
    *due = now + seconds;
    return true;
}

static bool next_label(Conduct *conduct, double now, Chore *out) {
    const bool is_shut = conduct->stage != STAGE_SERVING || now < conduct->rested_time;
    if (is_shut == conduct->seen.is_shut ||
        (is_shut == conduct->asked_shut && now < conduct->label_due)) {
        return false;
    }
    conduct->asked_shut = is_shut;
    conduct->label_due = now + LEDGER_PATIENCE_SECONDS;
    *out = (Chore){CHORE_LABEL, is_shut ? "true" : "false"};
    return true;
}

static bool next_state(Conduct *conduct, double now, Chore *out) {
    if (conduct->stage != STAGE_SERVING || !conduct->is_healthy) {
        return false;
    }
    if (!conduct->seen.is_named && take_turn(&conduct->name_due, now, LEDGER_PATIENCE_SECONDS)) {
        *out = (Chore){CHORE_NAME, conduct->seen.name};
        return true;
    }
    if (conduct->seen.state == SIGHTING_STARTING) {
        *out = (Chore){CHORE_READY, ""};
        return take_turn(&conduct->ready_due, now, READY_PATIENCE_SECONDS);
    }
    // A match that was restored, or made through the API: Agones may remove any Ready server.
    *out = (Chore){CHORE_ALLOCATE, ""};
    return conduct->seen.state == SIGHTING_READY && conduct->has_matches &&
           take_turn(&conduct->allocate_due, now, LEDGER_PATIENCE_SECONDS);
}

static bool next_upkeep(Conduct *conduct, double now, Chore *out) {
    if (conduct->seats && conduct->seats_hash != conduct->seen.seats_hash &&
        take_turn(&conduct->seats_due, now, CONDUCT_SEATS_SECONDS)) {
        *out = (Chore){CHORE_ANNOTATE, conduct->seats};
        return true;
    }
    bool adds = false;
    if (!ledger_next(&conduct->ledger, now, &out->text, &adds)) {
        return false;
    }
    out->kind = adds ? CHORE_ADD : CHORE_REMOVE;
    return true;
}

bool conduct_next_chore(Conduct *conduct, double now, Chore *out) {
    if (conduct->stage == STAGE_GONE) {
        return false;
    }
    if (conduct->stage == STAGE_LEAVING &&
        take_turn(&conduct->shutdown_due, now, LEDGER_PATIENCE_SECONDS)) {
        *out = (Chore){CHORE_SHUT_DOWN, ""};
        return true;
    }
    return next_label(conduct, now, out) ||
           (conduct->has_sight &&
            (next_state(conduct, now, out) || next_upkeep(conduct, now, out)));
}

bool conduct_next_ping(Conduct *conduct, double now) {
    return conduct->is_healthy && take_turn(&conduct->ping_due, now, CONDUCT_PING_SECONDS);
}
