#include "server/handover/sender.h"

#include <inttypes.h>
#include <sodium.h>

#include "server/directory/luggage.h"
#include "server/handover/route.h"
#include "shared/base/array.h"

static const double RETRY_SECONDS = 0.5;

// In the order in which a move passes through them.
typedef enum {
    STEP_WAITING,
    STEP_OPENING, // Writing an open deed.
    STEP_OFFERING,
    STEP_ACCEPTED,
    STEP_SENDING,    // Frozen from here on.
    STEP_GIVING,     // Writing a given deed. Once that is stored, only the target can undo it.
    STEP_COMMITTING, // Telling the target so, for as long as it takes.
    STEP_RECLAIMING, // The target died with no disk. Writing an open deed and a checkpoint.
    STEP_CLOSING,    // It has an outcome. Writing an open deed in place of a given one.
    STEP_FORGETTING,
    STEP_OVER,
} Step;

typedef struct {
    MoveId id;
    Step step;
    Route *route;
    uint32_t match_id;
    bool is_writing;
    bool is_here; // Its frozen match, that is. One recalled may have no rules to run by.
    bool is_in_doubt;
    bool is_target_durable;
    bool has_warned;
    Writer luggage, squeezed;
    size_t bytes_sent;
    double deadline; // For the target's answer, or for the next try.
    double frozen_at;
} Move;

struct Sender {
    Estate *estate;
    Transport *transport;
    OutcomeHook *hook;
    void *context;
    ARRAY(Move) moves; // Oldest first.
    ARRAY(Route *) routes;
};

Sender *sender_create(Estate *estate, Transport *transport, OutcomeHook *hook, void *context) {
    Sender *sender = malloc(sizeof *sender);
    if (sender) {
        *sender =
            (Sender){.estate = estate, .transport = transport, .hook = hook, .context = context};
    }
    return sender;
}

static void drop_luggage(Move *move) {
    free(move->luggage.bytes);
    free(move->squeezed.bytes);
    move->luggage = move->squeezed = (Writer){0};
}

void sender_destroy(Sender *sender) {
    if (!sender) {
        return;
    }
    for (uint32_t i = 0; i < sender->moves.count; i++) {
        Move *move = &sender->moves.items[i];
        if (move->step == STEP_SENDING) {
            sender->estate->methods->thaw(sender->estate, move->match_id);
        }
        drop_luggage(move);
    }
    for (uint32_t i = 0; i < sender->routes.count; i++) {
        route_close(sender->routes.items[i]);
        free(sender->routes.items[i]);
    }
    array_free(&sender->moves);
    array_free(&sender->routes);
    free(sender);
}

static Route *route_to(Sender *sender, Address address) {
    for (uint32_t i = 0; i < sender->routes.count; i++) {
        if (address_equal(sender->routes.items[i]->address, address)) {
            return sender->routes.items[i];
        }
    }
    Route *route = malloc(sizeof *route);
    if (!route || !array_push(&sender->routes, route)) {
        free(route);
        return NULL;
    }
    *route = (Route){.transport = sender->transport, .estate = sender->estate, .address = address};
    return route;
}

static Move *add_move(Sender *sender, uint32_t match_id, Address target) {
    const Move move = {.route = route_to(sender, target),
                       .match_id = match_id,
                       .luggage = writer_growing(LUGGAGE_BYTES_MAX)};
    const bool is_added = move.route && array_push(&sender->moves, move);
    return is_added ? &sender->moves.items[sender->moves.count - 1] : NULL;
}

static Move *find_move(Sender *sender, const MoveId *id) {
    for (uint32_t i = 0; i < sender->moves.count; i++) {
        if (move_id_equal(&sender->moves.items[i].id, id)) {
            return &sender->moves.items[i];
        }
    }
    return NULL;
}

static void hold_again(Sender *sender, Move *move) {
    Error error;
    move->is_here =
        sender->estate->methods->hold(sender->estate, move->luggage.bytes, move->luggage.size,
                                      &move->match_id, &error) == STATUS_OK;
}

Status sender_recall(Sender *sender, const Deed *deed, Error *error) {
    Move *move = add_move(sender, deed->match_id, deed->target);
    if (move) {
        writer_raw(&move->luggage, deed->luggage, deed->luggage_size);
    }
    if (!move || move->luggage.failed) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for an unfinished move");
    }
    move->id = deed->id;
    move->step = STEP_FORGETTING;
    if (deed->kind == DEED_GIVEN) {
        move->step = STEP_COMMITTING;
        move->is_target_durable = deed->is_target_durable;
        hold_again(sender, move); // So that its players have somewhere to wait for the redirect.
    }
    return STATUS_OK;
}

Status sender_begin(Sender *sender, uint32_t match_id, Address target, Error *error) {
    if (sender_is_moving(sender, match_id)) {
        return error_set(error, STATUS_INVALID, "match %" PRIu32 " is moving already", match_id);
    }
    if (sender->moves.count >= SENDER_MOVES_MAX) {
        return error_set(error, STATUS_FULL, "%d moves are unfinished; bring their targets back",
                         SENDER_MOVES_MAX);
    }
    Move *move = add_move(sender, match_id, target);
    if (!move) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a move");
    }
    randombytes_buf(move->id.bytes, sizeof move->id.bytes);
    return STATUS_OK;
}

static void enter(Move *move, Step step) {
    move->step = step;
    move->deadline = 0;
}

static void write_deed(Sender *sender, Move *move, DeedKind kind, CheckpointChange change) {
    const Deed deed = {.id = move->id,
                       .kind = kind,
                       .match_id = move->match_id,
                       .target = move->route->address,
                       .is_target_durable = move->is_target_durable,
                       .luggage = move->luggage.bytes,
                       .luggage_size = kind == DEED_GIVEN ? move->luggage.size : 0};
    move->is_writing = true;
    sender->estate->methods->write(sender->estate, &deed, change);
}

// The match plays on here. The target is not told to forget it while the disk might say "given".
static void give_up(Sender *sender, Move *move, Status status, const char *reason) {
    if (move->step >= STEP_SENDING && move->is_here) {
        sender->estate->methods->thaw(sender->estate, move->match_id);
    }
    Error error;
    error_format(&error, "match %" PRIu32 " did not move to %s: %s", move->match_id,
                 address_text(move->route->address).text, reason);
    const Outcome outcome = {
        .match_id = move->match_id, .status = status, .message = error.message};
    const bool may_say_given = move->step == STEP_GIVING || move->step == STEP_COMMITTING;
    enter(move, move->step == STEP_WAITING ? STEP_OVER
                : may_say_given            ? STEP_CLOSING
                                           : STEP_FORGETTING);
    drop_luggage(move);
    sender->hook(sender->context, &outcome);
}

void sender_cancel_waiting(Sender *sender) {
    for (uint32_t i = 0; i < sender->moves.count; i++) {
        if (sender->moves.items[i].step == STEP_WAITING) {
            give_up(sender, &sender->moves.items[i], STATUS_SYSTEM, "this server is stopping");
        }
    }
}

static void offer(Sender *sender, Move *move, double now) {
    Cargo cargo;
    Error error;
    const Status status =
        sender->estate->methods->describe(sender->estate, move->match_id, &cargo, &error);
    if (status != STATUS_OK) {
        give_up(sender, move, status, error.message);
        return;
    }
    move->step = STEP_OFFERING;
    move->deadline = now + SENDER_ANSWER_SECONDS;
    route_send(move->route, &(Parley){.kind = PARLEY_OFFER,
                                      .id = move->id,
                                      .first = cargo.rules,
                                      .data = cargo.game,
                                      .size = strlen(cargo.game)});
}

static void freeze(Sender *sender, Move *move, double now) {
    Error error;
    const Status status =
        sender->estate->methods->freeze(sender->estate, move->match_id, &move->luggage, &error);
    if (status != STATUS_OK) {
        give_up(sender, move, status, error.message);
        return;
    }
    move->step = STEP_SENDING;
    move->is_here = true;
    move->frozen_at = now;
    move->deadline = now + SENDER_ANSWER_SECONDS;
    if (!parley_squeeze(&move->luggage, &move->squeezed)) {
        give_up(sender, move, STATUS_NO_MEMORY, "there is no memory to pack it");
    }
}

static void send_pieces(Move *move, double now) {
    while (move->bytes_sent < move->squeezed.size && move->route->allowance >= 1) {
        const size_t left = move->squeezed.size - move->bytes_sent;
        const Parley piece = {.kind = PARLEY_PIECE,
                              .id = move->id,
                              .first = move->bytes_sent,
                              .second = move->squeezed.size,
                              .data = move->squeezed.bytes + move->bytes_sent,
                              .size = left < PARLEY_DATA_BYTES_MAX ? left : PARLEY_DATA_BYTES_MAX};
        route_send(move->route, &piece);
        move->bytes_sent += piece.size;
        move->deadline = now + SENDER_ANSWER_SECONDS;
    }
}

static void conclude(Sender *sender, Move *move, const Parley *running, double now) {
    Address address = move->route->address;
    address.port = (uint16_t)(address.port + running->second);
    if (move->is_here) {
        sender->estate->methods->release(sender->estate, move->match_id, address,
                                         &move->route->key);
    }
    enter(move, STEP_CLOSING);
    drop_luggage(move);
    sender->hook(sender->context,
                 &(Outcome){.match_id = move->match_id,
                            .new_match_id = (uint32_t)running->first,
                            .frozen_seconds = move->frozen_at > 0 ? now - move->frozen_at : 0});
}

// A target with a disk never forgets a move unasked, so this is some other folder, and the true one
// may come back with the match in it.
static void hear_unknown(Sender *sender, Move *move) {
    if (!move->is_target_durable) {
        enter(move, STEP_RECLAIMING);
    } else if (!move->has_warned) {
        move->has_warned = true;
        log_match(sender->estate->log, LOG_ERROR, move->match_id, NULL,
                  "match %" PRIu32 " was given to %s, which has no record of it; start that "
                  "server with the --data that it had, or end the match here",
                  move->match_id, address_text(move->route->address).text);
    }
}

static void hear(Sender *sender, Move *move, const Parley *message, double now) {
    const ParleyKind kind = message->kind;
    if (kind == PARLEY_WILLING && move->step == STEP_OFFERING) {
        move->step = STEP_ACCEPTED;
    } else if (kind == PARLEY_REFUSED && move->step >= STEP_OFFERING &&
               move->step <= STEP_SENDING) {
        Error reason;
        error_format(&reason, "%.*s", (int)message->size, (const char *)message->data);
        give_up(sender, move, STATUS_FULL, reason.message);
    } else if (kind == PARLEY_HELD && move->step == STEP_SENDING) {
        move->step = STEP_GIVING;
        move->is_target_durable = move->route->is_durable;
        write_deed(sender, move, DEED_GIVEN, CHECKPOINTS_GO);
    } else if (kind == PARLEY_RUNNING && move->step == STEP_COMMITTING) {
        conclude(sender, move, message, now);
    } else if (kind == PARLEY_UNKNOWN && move->step == STEP_COMMITTING) {
        hear_unknown(sender, move);
    } else if (kind == PARLEY_FORGOTTEN && move->step == STEP_FORGETTING) {
        sender->estate->methods->erase(sender->estate, &move->id);
        move->step = STEP_OVER;
    }
}

// One that is opening finds out when its offer goes unanswered.
static void lose_route(Sender *sender, const Route *route) {
    for (uint32_t i = 0; i < sender->moves.count; i++) {
        Move *move = &sender->moves.items[i];
        if (move->route == route && move->step <= STEP_SENDING && !move->is_writing) {
            give_up(sender, move, route->status, route->trouble);
        }
    }
}

// A target that still holds an abandoned copy of a match has given that copy the players' seats, so
// it must hear of old moves before it is offered new ones.
static void repeat_at_once(Sender *sender, const Route *route) {
    for (uint32_t i = 0; i < sender->moves.count; i++) {
        Move *move = &sender->moves.items[i];
        if (move->route == route && move->step >= STEP_COMMITTING) {
            move->deadline = 0;
        }
    }
}

void sender_handle(Sender *sender, const TransportEvent *event, double now) {
    Route *route = event->context;
    Parley message;
    const bool was_open = route->state == ROUTE_OPEN;
    const RouteNews news = route_handle(route, event, now, &message);
    if (!was_open && route->state == ROUTE_OPEN) {
        repeat_at_once(sender, route);
    }
    Move *move = news == ROUTE_HAS_MESSAGE ? find_move(sender, &message.id) : NULL;
    if (news == ROUTE_BROKE) {
        lose_route(sender, route);
    } else if (move && move->route == route) {
        hear(sender, move, &message, now);
    }
}

void sender_written(Sender *sender, const MoveId *id, bool stored, double now) {
    Move *move = find_move(sender, id);
    if (!move || !move->is_writing) {
        return;
    }
    move->is_writing = false;
    if (!stored && move->step <= STEP_GIVING) {
        give_up(sender, move, STATUS_SYSTEM, "this server cannot write to its data folder");
    } else if (!stored) {
        move->deadline = now + RETRY_SECONDS;
    } else if (move->step == STEP_OPENING) {
        offer(sender, move, now);
    } else if (move->step == STEP_GIVING) {
        enter(move, STEP_COMMITTING);
    } else if (move->step == STEP_RECLAIMING) {
        give_up(sender, move, STATUS_SYSTEM, "it was restarted, and has no data folder");
    } else {
        enter(move, STEP_FORGETTING);
    }
}

static void commit(Sender *sender, Move *move, double now) {
    if (now - move->frozen_at > SENDER_ANSWER_SECONDS && !move->is_in_doubt) {
        move->is_in_doubt = true;
        log_match(sender->estate->log, LOG_WARNING, move->match_id, NULL,
                  "match %" PRIu32 " stands still until %s says that it has it", move->match_id,
                  address_text(move->route->address).text);
    }
    Cargo cargo;
    Error error;
    if (move->is_in_doubt && move->is_here &&
        sender->estate->methods->describe(sender->estate, move->match_id, &cargo, &error) ==
            STATUS_NOT_FOUND) {
        give_up(sender, move, STATUS_NOT_FOUND, "it was ended while it waited");
        return;
    }
    route_send(move->route, &(Parley){.kind = PARLEY_COMMIT, .id = move->id});
}

// The steps that are repeated until they succeed.
static void persist(Sender *sender, Move *move, double now) {
    move->deadline = now + RETRY_SECONDS;
    if (move->step == STEP_COMMITTING) {
        commit(sender, move, now);
    } else if (move->step == STEP_RECLAIMING && !move->is_here) {
        hold_again(sender, move);
    } else if (move->step == STEP_RECLAIMING) {
        write_deed(sender, move, DEED_OPEN, CHECKPOINT_IS_MADE);
    } else if (move->step == STEP_CLOSING) {
        write_deed(sender, move, DEED_OPEN, CHECKPOINTS_STAY);
    } else if (move->step == STEP_FORGETTING) {
        route_send(move->route, &(Parley){.kind = PARLEY_FORGET, .id = move->id});
    }
}

static void advance_move(Sender *sender, Move *move, bool has_turn, double now) {
    if (move->step == STEP_WAITING && has_turn && move->route->state == ROUTE_OPEN) {
        move->step = STEP_OPENING;
        write_deed(sender, move, DEED_OPEN, CHECKPOINTS_STAY);
    }
    if (move->step == STEP_ACCEPTED && route_is_rested(move->route)) {
        freeze(sender, move, now);
    }
    if (move->step == STEP_SENDING) {
        send_pieces(move, now);
    }
    if (move->is_writing || now < move->deadline) {
        return;
    }
    if (move->step == STEP_OFFERING || move->step == STEP_SENDING) {
        give_up(sender, move, STATUS_SYSTEM, "it did not answer in time");
    } else if (move->step >= STEP_COMMITTING) {
        persist(sender, move, now);
    }
}

// False if no move needs it any longer.
static bool advance_route(Sender *sender, Route *route, double now) {
    if (route_advance(route, now) == ROUTE_BROKE) {
        lose_route(sender, route);
    }
    uint32_t active = 0;
    bool is_needed = false;
    for (uint32_t i = 0; i < sender->moves.count; i++) {
        Move *move = &sender->moves.items[i];
        if (move->route == route) {
            advance_move(sender, move, active < SENDER_ACTIVE_MAX, now);
            active += move->step < STEP_CLOSING && !move->is_in_doubt;
            is_needed |= move->step != STEP_OVER;
        }
    }
    return is_needed;
}

void sender_advance(Sender *sender, double now) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sender->routes.count; i++) {
        Route *route = sender->routes.items[i];
        if (advance_route(sender, route, now)) {
            sender->routes.items[kept++] = route;
        } else {
            route_close(route);
            free(route);
        }
    }
    sender->routes.count = kept;
    kept = 0;
    for (uint32_t i = 0; i < sender->moves.count; i++) {
        if (sender->moves.items[i].step != STEP_OVER) {
            sender->moves.items[kept++] = sender->moves.items[i];
        }
    }
    sender->moves.count = kept;
}

SenderCounts sender_counts(const Sender *sender) {
    SenderCounts counts = {.unsettled = sender->moves.count};
    for (uint32_t i = 0; i < sender->moves.count; i++) {
        const Move *move = &sender->moves.items[i];
        counts.moving += move->step < STEP_CLOSING;
        counts.in_doubt += move->step < STEP_CLOSING && move->is_in_doubt;
    }
    return counts;
}

bool sender_is_moving(const Sender *sender, uint32_t match_id) {
    for (uint32_t i = 0; i < sender->moves.count; i++) {
        const Move *move = &sender->moves.items[i];
        if (move->match_id == match_id && move->step < STEP_CLOSING) {
            return true;
        }
    }
    return false;
}
