#include "server/handover/receiver.h"

#include <inttypes.h>

#include "server/directory/luggage.h"
#include "server/handover/parley.h"
#include "shared/base/array.h"

typedef enum {
    STAGE_FILLING,
    STAGE_HOLDING, // Writing a held deed.
    STAGE_HELD,
    STAGE_TAKING, // Writing a taken deed and a checkpoint. It runs only once they are stored.
    STAGE_TAKEN,
} Stage;

typedef struct {
    MoveId id;
    Stage stage;
    PeerId peer;     // Who last spoke of it...
    double heard_at; // ...and when.
    uint32_t match_id;
    bool is_here;   // As a frozen match.
    bool is_unsure; // A write of its checkpoint failed, but may yet be found, so it keeps its id.
    bool has_warned;
    Writer luggage; // Compressed while it fills.
} Arrival;

typedef struct {
    PeerId peer;
    double heard_at;
} Source; // One that has shown the secret.

struct Receiver {
    Estate *estate;
    Transport *transport;
    ARRAY(Arrival) arrivals;
    Source sources[RECEIVER_SOURCES_MAX];
    uint32_t source_count;
    uint64_t received, strangers;
};

Receiver *receiver_create(Estate *estate, Transport *transport) {
    Receiver *receiver = calloc(1, sizeof *receiver);
    if (receiver) {
        receiver->estate = estate;
        receiver->transport = transport;
    }
    return receiver;
}

void receiver_destroy(Receiver *receiver) {
    if (!receiver) {
        return;
    }
    for (uint32_t i = 0; i < receiver->arrivals.count; i++) {
        free(receiver->arrivals.items[i].luggage.bytes);
    }
    array_free(&receiver->arrivals);
    free(receiver);
}

Status receiver_recall(Receiver *receiver, const Deed *deed, Error *error) {
    Arrival arrival = {.id = deed->id,
                       .stage = deed->kind == DEED_HELD ? STAGE_HELD : STAGE_TAKEN,
                       .match_id = deed->match_id,
                       .luggage = writer_growing(LUGGAGE_BYTES_MAX)};
    writer_raw(&arrival.luggage, deed->luggage, deed->luggage_size);
    if (arrival.luggage.failed || !array_push(&receiver->arrivals, arrival)) {
        free(arrival.luggage.bytes);
        return error_set(error, STATUS_NO_MEMORY, "no memory for an unfinished move");
    }
    return STATUS_OK;
}

static Arrival *find_arrival(Receiver *receiver, const MoveId *id) {
    for (uint32_t i = 0; i < receiver->arrivals.count; i++) {
        if (move_id_equal(&receiver->arrivals.items[i].id, id)) {
            return &receiver->arrivals.items[i];
        }
    }
    return NULL;
}

static void vacate(Receiver *receiver, Arrival *arrival) {
    if (arrival->is_here) {
        receiver->estate->methods->discard(receiver->estate, arrival->match_id);
    }
    arrival->is_here = false;
}

// The last arrival takes its place.
static void forget(Receiver *receiver, Arrival *arrival) {
    vacate(receiver, arrival);
    if (arrival->stage != STAGE_FILLING) {
        receiver->estate->methods->erase(receiver->estate, &arrival->id);
    }
    free(arrival->luggage.bytes);
    *arrival = receiver->arrivals.items[--receiver->arrivals.count];
}

static void answer(Receiver *receiver, PeerId peer, ParleyKind kind, const MoveId *id) {
    parley_send(receiver->transport, peer, &(Parley){.kind = kind, .id = *id});
}

static void refuse(Receiver *receiver, PeerId peer, const MoveId *id, const char *reason) {
    const size_t size = strlen(reason);
    parley_send(receiver->transport, peer,
                &(Parley){.kind = PARLEY_REFUSED,
                          .id = *id,
                          .data = reason,
                          .size = size < PARLEY_DATA_BYTES_MAX ? size : PARLEY_DATA_BYTES_MAX});
}

static void write_deed(Receiver *receiver, const Arrival *arrival, DeedKind kind) {
    const Deed deed = {.id = arrival->id,
                       .kind = kind,
                       .match_id = arrival->match_id,
                       .luggage = arrival->luggage.bytes,
                       .luggage_size = kind == DEED_HELD ? arrival->luggage.size : 0};
    receiver->estate->methods->write(receiver->estate, &deed,
                                     kind == DEED_HELD ? CHECKPOINTS_STAY : CHECKPOINT_IS_MADE);
}

static Status hold(Receiver *receiver, Arrival *arrival, Error *error) {
    const Status status = receiver->estate->methods->hold(
        receiver->estate, arrival->luggage.bytes, arrival->luggage.size, &arrival->match_id, error);
    arrival->is_here = status == STATUS_OK;
    return status;
}

static Status hear_offer(Receiver *receiver, PeerId peer, const Parley *offer, double now,
                         Error *error) {
    Cargo cargo = {.rules = offer->first};
    snprintf(cargo.game, sizeof cargo.game, "%.*s", (int)offer->size, (const char *)offer->data);
    const Status status = receiver->estate->methods->has_room(receiver->estate, &cargo, error);
    if (status != STATUS_OK) {
        return status;
    }
    const Arrival arrival = {.id = offer->id,
                             .peer = peer,
                             .heard_at = now,
                             .luggage = writer_growing(LUGGAGE_BYTES_MAX)};
    if (receiver->arrivals.count >= RECEIVER_MOVES_MAX ||
        !array_push(&receiver->arrivals, arrival)) {
        return error_set(error, STATUS_FULL, "it has too many unfinished moves");
    }
    answer(receiver, peer, PARLEY_WILLING, &offer->id);
    return STATUS_OK;
}

static Status hear_piece(Receiver *receiver, Arrival *arrival, const Parley *piece, Error *error) {
    const bool is_next = piece->first == arrival->luggage.size;
    writer_raw(&arrival->luggage, piece->data, piece->size);
    if (!is_next || arrival->luggage.failed || piece->second > LUGGAGE_BYTES_MAX) {
        return error_set(error, STATUS_INVALID, "the match came incomplete, or is too large");
    }
    if (arrival->luggage.size < piece->second) {
        return STATUS_OK;
    }
    const Writer squeezed = arrival->luggage;
    const bool is_whole = parley_expand(&squeezed, &arrival->luggage);
    free(squeezed.bytes);
    const Status status = is_whole ? hold(receiver, arrival, error)
                                   : error_set(error, STATUS_INVALID, "the match came damaged");
    if (status == STATUS_OK) {
        arrival->stage = STAGE_HOLDING;
        write_deed(receiver, arrival, DEED_HELD);
    }
    return status;
}

static void say_running(Receiver *receiver, const Arrival *arrival) {
    const uint32_t worker =
        receiver->estate->methods->worker_of(receiver->estate, arrival->match_id);
    parley_send(receiver->transport, arrival->peer,
                &(Parley){.kind = PARLEY_RUNNING,
                          .id = arrival->id,
                          .first = arrival->match_id,
                          .second = worker});
}

// It is too late to refuse. What cannot be done now is tried again when the source repeats itself.
static void hear_commit(Receiver *receiver, Arrival *arrival) {
    Error error;
    if (arrival->stage == STAGE_TAKEN) {
        say_running(receiver, arrival);
    } else if (arrival->stage != STAGE_HELD) {
        return;
    } else if (arrival->is_here || hold(receiver, arrival, &error) == STATUS_OK) {
        arrival->stage = STAGE_TAKING;
        write_deed(receiver, arrival, DEED_TAKEN);
    } else if (!arrival->has_warned) {
        arrival->has_warned = true;
        log_match(receiver->estate->log, LOG_ERROR, arrival->match_id, NULL,
                  "match %" PRIu32 " was given to this server, and cannot start: %s",
                  arrival->match_id, error.message);
    }
}

static bool is_writing(const Arrival *arrival) {
    return arrival->stage == STAGE_HOLDING || arrival->stage == STAGE_TAKING;
}

static void hear(Receiver *receiver, PeerId peer, const Parley *message, double now) {
    Arrival *arrival = find_arrival(receiver, &message->id);
    if (arrival) {
        arrival->peer = peer;
        arrival->heard_at = now;
    }
    Error error;
    if (message->kind == PARLEY_OFFER && !arrival) {
        if (hear_offer(receiver, peer, message, now, &error) != STATUS_OK) {
            refuse(receiver, peer, &message->id, error.message);
        }
    } else if (message->kind == PARLEY_PIECE && arrival && arrival->stage == STAGE_FILLING) {
        if (hear_piece(receiver, arrival, message, &error) != STATUS_OK) {
            refuse(receiver, peer, &message->id, error.message);
            forget(receiver, arrival);
        }
    } else if (message->kind == PARLEY_COMMIT && arrival) {
        hear_commit(receiver, arrival);
    } else if (message->kind == PARLEY_COMMIT) {
        answer(receiver, peer, PARLEY_UNKNOWN, &message->id);
    } else if (message->kind == PARLEY_FORGET && !(arrival && is_writing(arrival))) {
        if (arrival) {
            forget(receiver, arrival);
        }
        answer(receiver, peer, PARLEY_FORGOTTEN, &message->id);
    }
}

// NULL if there is none.
static const char *objection(Receiver *receiver, const Parley *hello, const PublicKey *key) {
    const Estate *estate = receiver->estate;
    if (!estate->secret) {
        receiver->strangers++;
        return "it takes no matches; start it with --fleet-secret-file";
    }
    const FleetProof proof =
        fleet_proof(estate->secret, FLEET_SOURCE, key, &estate->keys.public_key);
    if (hello->kind != PARLEY_HELLO || !fleet_proof_is(&proof, hello->data, hello->size)) {
        receiver->strangers++;
        return "it has another fleet secret; give both servers the same --fleet-secret-file";
    }
    return hello->first != PARLEY_VERSION      ? "it speaks another version of hand-over"
           : hello->second == estate->instance ? "that is this server; name another, or a worker"
           : receiver->source_count == RECEIVER_SOURCES_MAX ? "too many servers are sending to it"
                                                            : NULL;
}

static void hear_hello(Receiver *receiver, PeerId peer, const Parley *hello, double now) {
    const Estate *estate = receiver->estate;
    const PublicKey key = transport_peer_info(receiver->transport, peer).key;
    const char *reason = objection(receiver, hello, &key);
    if (reason) {
        refuse(receiver, peer, &hello->id, reason);
        transport_disconnect(receiver->transport, peer, DISCONNECT_REFUSED);
        return;
    }
    receiver->sources[receiver->source_count++] = (Source){peer, now};
    const FleetProof proof =
        fleet_proof(estate->secret, FLEET_TARGET, &key, &estate->keys.public_key);
    parley_send(receiver->transport, peer,
                &(Parley){.kind = PARLEY_WELCOME,
                          .first = estate->is_durable,
                          .data = proof.bytes,
                          .size = sizeof proof.bytes});
}

static void drop_source(Receiver *receiver, Source *source) {
    *source = receiver->sources[--receiver->source_count];
}

void receiver_handle(Receiver *receiver, const TransportEvent *event, double now) {
    Source *source = NULL;
    for (uint32_t i = 0; i < receiver->source_count; i++) {
        source = receiver->sources[i].peer == event->peer ? &receiver->sources[i] : source;
    }
    Parley message;
    if (event->kind != TRANSPORT_MESSAGE) {
        if (source) {
            drop_source(receiver, source);
        }
    } else if (!parley_read(event, &message)) {
        transport_disconnect(receiver->transport, event->peer, DISCONNECT_BAD_MESSAGE);
    } else if (source) {
        source->heard_at = now;
        hear(receiver, event->peer, &message, now);
    } else {
        hear_hello(receiver, event->peer, &message, now);
    }
}

void receiver_written(Receiver *receiver, const MoveId *id, bool stored) {
    Arrival *arrival = find_arrival(receiver, id);
    if (!arrival || !is_writing(arrival)) {
        return;
    }
    if (arrival->stage == STAGE_HOLDING && stored) {
        arrival->stage = STAGE_HELD;
        answer(receiver, arrival->peer, PARLEY_HELD, id);
    } else if (arrival->stage == STAGE_HOLDING) {
        refuse(receiver, arrival->peer, id, "it cannot write to its data folder");
        forget(receiver, arrival);
    } else if (!stored) {
        arrival->stage = STAGE_HELD;
        arrival->is_unsure = true;
    } else {
        arrival->stage = STAGE_TAKEN;
        arrival->is_here = false;
        free(arrival->luggage.bytes);
        arrival->luggage = (Writer){0};
        receiver->received++;
        receiver->estate->methods->thaw(receiver->estate, arrival->match_id);
        say_running(receiver, arrival);
        log_match(receiver->estate->log, LOG_INFO, arrival->match_id, NULL,
                  "match %" PRIu32 " has come from another server", arrival->match_id);
    }
}

void receiver_advance(Receiver *receiver, double now) {
    for (uint32_t i = receiver->arrivals.count; i-- > 0;) {
        Arrival *arrival = &receiver->arrivals.items[i];
        const double silence = now - arrival->heard_at;
        if (arrival->stage == STAGE_FILLING && silence > RECEIVER_SILENCE_SECONDS) {
            forget(receiver, arrival);
        } else if (arrival->stage == STAGE_HELD && silence > RECEIVER_HOLD_SECONDS &&
                   !arrival->is_unsure) {
            vacate(receiver, arrival);
        }
    }
    for (uint32_t i = receiver->source_count; i-- > 0;) {
        Source *source = &receiver->sources[i];
        if (now - source->heard_at > RECEIVER_SILENCE_SECONDS) {
            transport_disconnect(receiver->transport, source->peer, DISCONNECT_LEFT);
            drop_source(receiver, source);
        }
    }
}

ReceiverCounts receiver_counts(const Receiver *receiver) {
    ReceiverCounts counts = {.unsettled = receiver->arrivals.count,
                             .received = receiver->received,
                             .strangers = receiver->strangers};
    for (uint32_t i = 0; i < receiver->arrivals.count; i++) {
        const Arrival *arrival = &receiver->arrivals.items[i];
        counts.arriving += arrival->stage == STAGE_FILLING || arrival->is_here;
    }
    return counts;
}
