#include "server/retirement/evacuation.h"

#include <math.h>

static const double LIST_SECONDS = 0.25;
static const double IDLE_SECONDS = 2;      // With nothing to ask, before it hangs up.
static const double SLOW_MOVE_SECONDS = 5; // After which a move no longer holds up the others.
static const double REPEAT_SECONDS = 60;   // Before the log gets the same trouble again.

typedef enum { STATE_WAITING, STATE_ASKING, STATE_MOVING, STATE_TRIED } State;

typedef struct {
    uint32_t match_id;
    State state;
    bool is_frozen, is_stuck;
    double since;         // When it may be asked about, or when it was, or when its move began.
    double retry_seconds; // Zero until a move has failed.
    VacancyQuestion question;
} Evacuee;

typedef ARRAY(Evacuee) Evacuees;

struct Evacuation {
    Evacuator *evacuator;
    Evacuees evacuees, spare; // In order of id.
    Tenants tenants;
    double list_due;
    double done_at; // INFINITY while it has matches.

    Transport *transport;
    PeerId peer; // Zero for none.
    bool is_connected;
    double hang_up_at;
    uint32_t serial;
    double pause_seconds; // Zero while gateways find room.
    double paused_until;

    Error trouble; // The last that was logged.
    double trouble_at;
    EvacuationCounts counts;
};

Evacuation *evacuation_create(Evacuator *evacuator) {
    Evacuation *evacuation = calloc(1, sizeof *evacuation);
    if (evacuation) {
        evacuation->evacuator = evacuator;
        evacuation->done_at = INFINITY;
    }
    return evacuation;
}

static void hang_up(Evacuation *evacuation) {
    if (evacuation->transport && evacuation->peer) {
        transport_disconnect(evacuation->transport, evacuation->peer, DISCONNECT_LEFT);
    }
    evacuation->peer = 0;
    evacuation->is_connected = false;
    for (uint32_t i = 0; i < evacuation->evacuees.count; i++) {
        Evacuee *evacuee = &evacuation->evacuees.items[i];
        evacuee->state = evacuee->state == STATE_ASKING ? STATE_WAITING : evacuee->state;
    }
}

void evacuation_destroy(Evacuation *evacuation) {
    if (!evacuation) {
        return;
    }
    hang_up(evacuation);
    array_free(&evacuation->evacuees);
    array_free(&evacuation->spare);
    array_free(&evacuation->tenants);
    free(evacuation);
}

static double lengthen(double seconds, double most) {
    return fmin(fmax(2 * seconds, 1), most);
}

// What keeps one match from finding a target keeps them all, so they all wait.
static void pause_all(Evacuation *evacuation, const char *trouble, const char *detail, double now) {
    evacuation->counts.setbacks++;
    if (now >= evacuation->paused_until) {
        evacuation->pause_seconds =
            lengthen(evacuation->pause_seconds, EVACUATION_PAUSE_SECONDS_MAX);
        evacuation->paused_until = now + evacuation->pause_seconds;
    }
    for (uint32_t i = 0; i < evacuation->evacuees.count; i++) {
        Evacuee *evacuee = &evacuation->evacuees.items[i];
        evacuee->is_stuck |= evacuee->state != STATE_MOVING;
    }
    Error text;
    error_format(&text, "%s%s", trouble, detail);
    if (strcmp(text.message, evacuation->trouble.message) != 0 ||
        now >= evacuation->trouble_at + REPEAT_SECONDS) {
        evacuation->trouble = text;
        evacuation->trouble_at = now;
        log_write(evacuation->evacuator->log, LOG_WARNING,
                  "the matches play on here until they can move: %s", text.message);
    }
}

static void lose_gateway(Evacuation *evacuation, const char *trouble, double now) {
    hang_up(evacuation);
    pause_all(evacuation, trouble, "", now);
}

// Each try stops the match for a moment and takes up a place, so they grow rare.
static void fail_move(Evacuation *evacuation, Evacuee *evacuee, double now) {
    evacuation->counts.setbacks++;
    evacuee->state = STATE_WAITING;
    evacuee->is_stuck = true;
    evacuee->retry_seconds = lengthen(evacuee->retry_seconds, EVACUATION_RETRY_SECONDS_MAX);
    evacuee->since = now + evacuee->retry_seconds;
}

static void begin_move(Evacuation *evacuation, Evacuee *evacuee, const VacancyAnswer *answer,
                       double now) {
    Evacuator *evacuator = evacuation->evacuator;
    evacuation->pause_seconds = 0;
    evacuee->state = STATE_MOVING;
    evacuee->since = now;
    memcpy(evacuee->question.avoid, answer->server, sizeof answer->server); // If it asks again.
    Error error;
    if (evacuator->methods->begin_move(evacuator, evacuee->match_id, answer->address, &error) !=
        STATUS_OK) {
        log_match(evacuator->log, LOG_WARNING, evacuee->match_id, NULL, "%s", error.message);
    }
}

static void hear_answer(Evacuation *evacuation, const VacancyAnswer *answer, double now) {
    for (uint32_t i = 0; i < evacuation->evacuees.count; i++) {
        Evacuee *evacuee = &evacuation->evacuees.items[i];
        if (evacuee->state != STATE_ASKING || evacuee->question.serial != answer->serial) {
            continue;
        }
        evacuee->state = STATE_WAITING;
        evacuation->hang_up_at = now + IDLE_SECONDS;
        if (answer->verdict == VACANCY_FOUND) {
            begin_move(evacuation, evacuee, answer, now);
        } else if (answer->verdict == VACANCY_NO_ROOM) {
            pause_all(evacuation, "no other server in the fleet has room", "", now);
        } else {
            evacuation->hang_up_at = now; // Another replica may do better.
            pause_all(evacuation, "the gateway found no target: ", answer->reason, now);
        }
    }
}

static uint32_t count_questions(const Evacuation *evacuation) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < evacuation->evacuees.count; i++) {
        count += evacuation->evacuees.items[i].state == STATE_ASKING;
    }
    return count;
}

static void greet(Evacuation *evacuation, double now) {
    const PublicKey key = transport_peer_info(evacuation->transport, evacuation->peer).key;
    evacuation->is_connected = true;
    evacuation->hang_up_at = now + IDLE_SECONDS;
    if (!public_key_equal(&key, &evacuation->evacuator->keys.public_key)) {
        lose_gateway(evacuation,
                     "the gateway has another key; give it the same --fleet-secret-file", now);
    }
}

static void handle(Evacuation *evacuation, const TransportEvent *event, double now) {
    VacancyAnswer answer;
    if (event->kind == TRANSPORT_CONNECTED) {
        greet(evacuation, now);
    } else if (event->kind == TRANSPORT_MESSAGE && vacancy_read_answer(event, &answer)) {
        hear_answer(evacuation, &answer, now);
    } else if (event->kind == TRANSPORT_MESSAGE) {
        lose_gateway(evacuation, "what answers at --gateway is not a gateway", now);
    } else if (event->reason == DISCONNECT_OTHER_VERSION) {
        lose_gateway(evacuation, "the gateway speaks another version of the protocol", now);
    } else if (!evacuation->is_connected) {
        lose_gateway(evacuation, "no gateway takes the call; check --gateway and its UDP port",
                     now);
    } else if (count_questions(evacuation) > 0) {
        lose_gateway(evacuation, "the gateway hung up", now);
    } else {
        hang_up(evacuation);
    }
}

static int compare_tenants(const void *a, const void *b) {
    const uint32_t first = ((const Tenant *)a)->match_id, second = ((const Tenant *)b)->match_id;
    return (first > second) - (first < second);
}

static Evacuee enrol(const Evacuation *evacuation, const Tenant *tenant) {
    Evacuee evacuee = {.match_id = tenant->match_id};
    _Static_assert(sizeof evacuee.question.value == sizeof tenant->value, "every value fits");
    memcpy(evacuee.question.value, tenant->value, sizeof tenant->value);
    memcpy(evacuee.question.server, evacuation->evacuator->server, VACANCY_SERVER_BYTES);
    return evacuee;
}

// A match that is still listed after its move has ended did not move.
static void take_stock(Evacuation *evacuation, double now) {
    Evacuator *evacuator = evacuation->evacuator;
    Tenants *tenants = &evacuation->tenants;
    const Evacuees old = evacuation->evacuees;
    if (!evacuator->methods->list(evacuator, tenants) ||
        !array_reserve(&evacuation->spare, tenants->count)) {
        return;
    }
    if (tenants->count > 0) {
        qsort(tenants->items, tenants->count, sizeof *tenants->items, compare_tenants);
    }
    Evacuees fresh = evacuation->spare;
    uint32_t next = 0;
    for (fresh.count = 0; fresh.count < tenants->count; fresh.count++) {
        const Tenant *tenant = &tenants->items[fresh.count];
        while (next < old.count && old.items[next].match_id < tenant->match_id) {
            next++;
        }
        Evacuee *evacuee = &fresh.items[fresh.count];
        const bool is_known = next < old.count && old.items[next].match_id == tenant->match_id;
        *evacuee = is_known ? old.items[next] : enrol(evacuation, tenant);
        evacuee->is_frozen = tenant->is_frozen;
        if (evacuee->state == STATE_TRIED) {
            fail_move(evacuation, evacuee, now);
        }
    }
    evacuation->evacuees = fresh;
    evacuation->spare = old;
    evacuation->list_due = now + LIST_SECONDS;
    if (fresh.count > 0) {
        evacuation->done_at = INFINITY;
    } else if (isinf(evacuation->done_at)) {
        evacuation->done_at = old.count > 0 ? now + EVACUATION_LINGER_SECONDS : now;
    }
}

static void check_on_all(Evacuation *evacuation, double now) {
    Evacuator *evacuator = evacuation->evacuator;
    for (uint32_t i = 0; i < evacuation->evacuees.count; i++) {
        Evacuee *evacuee = &evacuation->evacuees.items[i];
        if (evacuee->state == STATE_MOVING &&
            !evacuator->methods->is_moving(evacuator, evacuee->match_id)) {
            evacuee->state = STATE_TRIED;
            evacuation->list_due = now;
        } else if (evacuee->state == STATE_MOVING) {
            evacuee->is_stuck |= now > evacuee->since + SLOW_MOVE_SECONDS;
        } else if (evacuee->state == STATE_ASKING &&
                   now > evacuee->since + VACANCY_ANSWER_SECONDS) {
            lose_gateway(evacuation, "the gateway did not answer in time", now);
        }
    }
}

static bool is_active(const Evacuee *evacuee, double now) {
    return evacuee->state == STATE_ASKING ||
           (evacuee->state == STATE_MOVING && now <= evacuee->since + SLOW_MOVE_SECONDS);
}

// The one that has waited longest, if another question may be asked now. After a pause, a single
// question finds out whether things have changed.
static Evacuee *choose(Evacuation *evacuation, double now) {
    Evacuee *best = NULL;
    uint32_t active = 0;
    for (uint32_t i = 0; i < evacuation->evacuees.count; i++) {
        Evacuee *evacuee = &evacuation->evacuees.items[i];
        active += is_active(evacuee, now);
        if (evacuee->state == STATE_WAITING && !evacuee->is_frozen && evacuee->since <= now &&
            (!best || evacuee->since < best->since)) {
            best = evacuee;
        }
    }
    const uint32_t questions_max = evacuation->pause_seconds > 0 ? 1 : VACANCY_QUESTIONS_MAX;
    const bool may_ask = now >= evacuation->paused_until && active < EVACUATION_ACTIVE_MAX &&
                         count_questions(evacuation) < questions_max;
    return may_ask ? best : NULL;
}

static void dial(Evacuation *evacuation, double now) {
    Evacuator *evacuator = evacuation->evacuator;
    Address address;
    Error error;
    if (evacuator->methods->find_gateway(evacuator, &evacuation->transport, &address, &error) !=
        STATUS_OK) {
        evacuation->transport = NULL;
        pause_all(evacuation, "--gateway: ", error.message, now);
        return;
    }
    evacuation->peer = transport_connect_as(evacuation->transport, address, &evacuator->keys, NULL);
    if (!evacuation->peer) {
        pause_all(evacuation, "there is no memory to call the gateway", "", now);
    }
}

static void ask(Evacuation *evacuation, double now) {
    if (!evacuation->peer && choose(evacuation, now)) {
        dial(evacuation, now);
    }
    if (!evacuation->is_connected) {
        return;
    }
    for (Evacuee *evacuee; (evacuee = choose(evacuation, now));) {
        evacuee->state = STATE_ASKING;
        evacuee->since = now;
        evacuee->question.serial = ++evacuation->serial;
        vacancy_ask(evacuation->transport, evacuation->peer, &evacuee->question);
    }
    if (now >= evacuation->hang_up_at && count_questions(evacuation) == 0) {
        hang_up(evacuation);
    }
}

static void tally(Evacuation *evacuation, double now) {
    EvacuationCounts *counts = &evacuation->counts;
    counts->stuck = 0;
    counts->is_busy = evacuation->peer && !evacuation->is_connected;
    counts->is_done = now >= evacuation->done_at;
    for (uint32_t i = 0; i < evacuation->evacuees.count; i++) {
        counts->stuck += evacuation->evacuees.items[i].is_stuck;
        counts->is_busy |= is_active(&evacuation->evacuees.items[i], now);
    }
}

void evacuation_advance(Evacuation *evacuation, double now) {
    if (evacuation->transport) {
        transport_receive(evacuation->transport, now);
        for (TransportEvent event; transport_next(evacuation->transport, &event);) {
            handle(evacuation, &event, now);
        }
    }
    check_on_all(evacuation, now);
    if (now >= evacuation->list_due) {
        take_stock(evacuation, now);
    }
    ask(evacuation, now);
    if (evacuation->transport) {
        transport_flush(evacuation->transport, now);
    }
    tally(evacuation, now);
}

EvacuationCounts evacuation_counts(const Evacuation *evacuation) {
    return evacuation->counts;
}
