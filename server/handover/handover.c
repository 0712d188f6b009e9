#include "server/handover/handover.h"

#include <inttypes.h>
#include <sodium.h>
#include <uv.h>

#include "server/handover/door.h"
#include "server/handover/holdings.h"
#include "server/handover/receiver.h"
#include "server/handover/sender.h"
#include "server/service/backstage.h"

enum { TARGETS_MAX = 64, WAIT_SECONDS = 10, STOP_SECONDS = 1 };

// Between rounds: while a match may be frozen, while a move is unsettled, and otherwise.
enum { BUSY_MS = 1, UNSETTLED_MS = 20, IDLE_MS = 5000 };

typedef struct Waiter {
    struct Waiter *next;
    uint32_t match_id;
    bool has_outcome;
    Status status;
    MoveResult *result;
    Error *error;
} Waiter;

typedef struct {
    uint32_t match_id, worker;
} Shift;

struct Handover {
    HandoverOptions options;
    FleetSecret secret;
    bool has_thread;
    uv_thread_t thread;

    uv_mutex_t lock; // Over what follows. It is held while workers are waited for.
    uv_cond_t has_outcomes;
    Holdings *holdings;
    Door *door;
    Link *link; // Made when it is first needed, so that most servers have no further socket.
    Sender *sender;
    Receiver *receiver;
    ARRAY(Shift) shifts;
    Waiter *waiters;
    HandoverCounters counters;
    double stop_time; // Zero until it is asked to stop.

    uv_mutex_t quick_lock; // Over what follows. Workers take it, so it is never held for long.
    uv_cond_t bell;
    bool has_rung;
    HandoverCounters published;
};

static void ring(void *context) {
    Handover *handover = context;
    uv_mutex_lock(&handover->quick_lock);
    handover->has_rung = true;
    uv_cond_signal(&handover->bell);
    uv_mutex_unlock(&handover->quick_lock);
}

static SenderCounts count_departures(const Handover *handover) {
    return handover->sender ? sender_counts(handover->sender) : (SenderCounts){0};
}

static void publish(Handover *handover) {
    const SenderCounts out = count_departures(handover);
    const ReceiverCounts in = receiver_counts(handover->receiver);
    handover->counters.moving = out.moving + handover->shifts.count;
    handover->counters.in_doubt = out.in_doubt;
    handover->counters.received = in.received;
    handover->counters.strangers = in.strangers;
    uv_mutex_lock(&handover->quick_lock);
    handover->published = handover->counters;
    uv_mutex_unlock(&handover->quick_lock);
}

static void note_failure(Handover *handover, uint32_t match_id, const char *message) {
    handover->counters.failed++;
    log_match(handover->options.log, LOG_WARNING, match_id, NULL, "%s", message);
}

static void note_outcome(void *context, const Outcome *outcome) {
    Handover *handover = context;
    if (outcome->status == STATUS_OK) {
        handover->counters.sent++;
        log_match(handover->options.log, LOG_INFO, outcome->match_id, NULL,
                  "match %" PRIu32 " has moved to another server, as its match %" PRIu32,
                  outcome->match_id, outcome->new_match_id);
    } else {
        note_failure(handover, outcome->match_id, outcome->message);
    }
    for (Waiter *waiter = handover->waiters; waiter; waiter = waiter->next) {
        if (waiter->match_id == outcome->match_id && !waiter->has_outcome) {
            waiter->has_outcome = true;
            waiter->status = outcome->status;
            *waiter->result = (MoveResult){outcome->new_match_id, outcome->frozen_seconds};
            error_format(waiter->error, "%s", outcome->message ? outcome->message : "");
        }
    }
    uv_cond_broadcast(&handover->has_outcomes);
}

static Status need_sender(Handover *handover, Error *error) {
    LinkOptions link = link_default_options();
    link.max_peers = TARGETS_MAX;
    const Status status = handover->link ? STATUS_OK : link_create(&link, &handover->link, error);
    if (status != STATUS_OK || handover->sender) {
        return status;
    }
    handover->sender = sender_create(holdings_estate(handover->holdings),
                                     link_transport(handover->link), note_outcome, handover);
    return handover->sender ? STATUS_OK : error_set(error, STATUS_NO_MEMORY, "no memory for moves");
}

static Status shift(Handover *handover, Shift order, Error *error) {
    if (handover->sender && sender_is_moving(handover->sender, order.match_id)) {
        return error_set(error, STATUS_INVALID, "match %" PRIu32 " is moving already",
                         order.match_id);
    }
    const Status status = holdings_shift(handover->holdings, order.match_id, order.worker, error);
    if (status == STATUS_OK) {
        handover->counters.shifted++;
        log_match(handover->options.log, LOG_INFO, order.match_id, NULL,
                  "match %" PRIu32 " is now on worker %" PRIu32, order.match_id, order.worker);
    } else if (status != STATUS_NOT_FOUND) {
        error_format_prefix(error, "match %" PRIu32 " did not move to worker %" PRIu32 ": ",
                            order.match_id, order.worker);
        note_failure(handover, order.match_id, error->message);
    }
    return status;
}

static void drive_sender(Handover *handover) {
    Transport *transport = link_transport(handover->link);
    const double now = worker_now();
    transport_receive(transport, now);
    for (TransportEvent event; transport_next(transport, &event);) {
        sender_handle(handover->sender, &event, now);
    }
    sender_advance(handover->sender, now);
    transport_flush(transport, now);
}

// Gives how long to rest, in milliseconds.
static uint64_t run_round(Handover *handover) {
    TransportEvent event;
    for (int i = 0; i < DOOR_EVENTS_MAX && transport_next(door_transport(handover->door), &event);
         i++) {
        receiver_handle(handover->receiver, &event, worker_now());
    }
    MoveId id;
    for (bool stored; holdings_next_written(handover->holdings, &id, &stored);) {
        receiver_written(handover->receiver, &id, stored);
        if (handover->sender) {
            sender_written(handover->sender, &id, stored, worker_now());
        }
    }
    receiver_advance(handover->receiver, worker_now());
    if (handover->sender) {
        drive_sender(handover);
    }
    if (handover->shifts.count > 0) {
        Error error;
        (void)shift(handover, handover->shifts.items[--handover->shifts.count], &error);
    }
    publish(handover);
    if (receiver_counts(handover->receiver).arriving > 0) {
        door_knock(handover->door);
        return BUSY_MS;
    }
    if (handover->counters.moving > handover->counters.in_doubt) {
        return BUSY_MS;
    }
    const bool is_closing = handover->link && link_is_closing(handover->link);
    return is_closing || count_departures(handover).unsettled ? UNSETTLED_MS : IDLE_MS;
}

static void rest(Handover *handover, uint64_t milliseconds) {
    uv_mutex_lock(&handover->quick_lock);
    if (!handover->has_rung) {
        (void)uv_cond_timedwait(&handover->bell, &handover->quick_lock, milliseconds * 1000000);
    }
    handover->has_rung = false;
    uv_mutex_unlock(&handover->quick_lock);
}

static void work(void *argument) {
    Handover *handover = argument;
    for (;;) {
        uv_mutex_lock(&handover->lock);
        const uint64_t rest_ms = run_round(handover);
        const double stop_time = handover->stop_time;
        uv_mutex_unlock(&handover->lock);
        if (stop_time > 0 && (rest_ms == IDLE_MS || worker_now() > stop_time)) {
            return;
        }
        rest(handover, rest_ms);
    }
}

typedef struct {
    ARRAY(StoreTransfer) transfers; // Each owns its bytes.
    bool failed;
} Backlog;

// Taking one up waits for a worker, which a visit must not.
static void copy_transfer(void *context, const StoreTransfer *transfer) {
    Backlog *backlog = context;
    StoreTransfer copy = *transfer;
    void *bytes = malloc(transfer->size + 1);
    copy.bytes = bytes ? memcpy(bytes, transfer->bytes, transfer->size) : NULL;
    if (!bytes || !array_push(&backlog->transfers, copy)) {
        free(bytes);
        backlog->failed = true;
    }
}

static Status recall(Handover *handover, const StoreTransfer *transfer, Error *error) {
    Deed deed;
    Status status = deed_decode(transfer->bytes, transfer->size, &deed, error);
    if (status != STATUS_OK) {
        return status;
    }
    memcpy(deed.id.bytes, transfer->id, sizeof deed.id.bytes);
    if (deed.kind == DEED_HELD || deed.kind == DEED_TAKEN) {
        return receiver_recall(handover->receiver, &deed, error);
    }
    status = need_sender(handover, error);
    return status == STATUS_OK ? sender_recall(handover->sender, &deed, error) : status;
}

static Status recall_all(Handover *handover, Error *error) {
    Backlog backlog = {0};
    Status status = store_list_transfers(handover->options.store, copy_transfer, &backlog, error);
    if (backlog.failed) {
        status = error_set(error, STATUS_NO_MEMORY, "no memory for the unfinished moves");
    }
    for (uint32_t i = 0; i < backlog.transfers.count; i++) {
        const StoreTransfer *transfer = &backlog.transfers.items[i];
        status = status == STATUS_OK ? recall(handover, transfer, error) : status;
        free((void *)transfer->bytes);
    }
    array_free(&backlog.transfers);
    return status;
}

static Status assemble(Handover *handover, Error *error) {
    const HandoverOptions *options = &handover->options;
    handover->holdings = holdings_create(options->service, options->store, ring, handover);
    handover->door = handover->holdings ? door_open(options->service, ring, handover) : NULL;
    if (handover->door) {
        Estate *estate = holdings_estate(handover->holdings);
        estate->log = options->log;
        estate->secret = options->secret;
        handover->receiver = receiver_create(estate, door_transport(handover->door));
    }
    if (!handover->receiver) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for moves");
    }
    const Status status =
        store_is_durable(options->store) ? recall_all(handover, error) : STATUS_OK;
    if (status != STATUS_OK) {
        return status;
    }
    publish(handover);
    handover->has_thread = uv_thread_create(&handover->thread, work, handover) == 0;
    return handover->has_thread
               ? STATUS_OK
               : error_set(error, STATUS_SYSTEM, "cannot start a thread for moves");
}

Status handover_start(const HandoverOptions *options, Handover **out, Error *error) {
    *out = NULL;
    Handover *handover = calloc(1, sizeof *handover);
    if (!handover || uv_mutex_init(&handover->lock) || uv_mutex_init(&handover->quick_lock) ||
        uv_cond_init(&handover->has_outcomes) || uv_cond_init(&handover->bell)) {
        free(handover);
        return error_set(error, STATUS_NO_MEMORY, "no memory for moves");
    }
    handover->options = *options;
    if (options->secret) {
        handover->secret = *options->secret;
        handover->options.secret = &handover->secret;
    }
    const Status status = assemble(handover, error);
    if (status != STATUS_OK) {
        handover_stop(handover);
        return status;
    }
    service_open(options->service);
    *out = handover;
    return STATUS_OK;
}

void handover_stop(Handover *handover) {
    if (!handover) {
        return;
    }
    if (handover->has_thread) {
        uv_mutex_lock(&handover->lock);
        handover->stop_time = worker_now() + STOP_SECONDS;
        handover->shifts.count = 0;
        if (handover->sender) {
            sender_cancel_waiting(handover->sender);
        }
        uv_mutex_unlock(&handover->lock);
        ring(handover);
        uv_thread_join(&handover->thread);
    }
    sender_destroy(handover->sender);
    link_destroy(handover->link);
    receiver_destroy(handover->receiver);
    door_close(handover->door);
    holdings_destroy(handover->holdings);
    array_free(&handover->shifts);
    uv_cond_destroy(&handover->bell);
    uv_cond_destroy(&handover->has_outcomes);
    uv_mutex_destroy(&handover->quick_lock);
    uv_mutex_destroy(&handover->lock);
    sodium_memzero(&handover->secret, sizeof handover->secret);
    free(handover);
}

static Status prepare(Handover *handover, MoveTarget target, Error *error) {
    const uint32_t workers = backstage_worker_count(handover->options.service);
    if (target.is_worker) {
        return target.worker < workers
                   ? STATUS_OK
                   : error_set(error, STATUS_INVALID,
                               "there is no worker %" PRIu32 "; use 0 to %" PRIu32, target.worker,
                               workers - 1);
    }
    return handover->options.secret
               ? need_sender(handover, error)
               : error_set(error, STATUS_INVALID,
                           "to move matches between servers, start both with the same "
                           "--fleet-secret-file");
}

static Status await(Handover *handover, uint32_t match_id, MoveResult *out, Error *error) {
    Waiter waiter = {
        .next = handover->waiters, .match_id = match_id, .result = out, .error = error};
    handover->waiters = &waiter;
    const double deadline = worker_now() + WAIT_SECONDS;
    while (!waiter.has_outcome && worker_now() < deadline) {
        (void)uv_cond_timedwait(&handover->has_outcomes, &handover->lock, 100000000);
    }
    Waiter **link = &handover->waiters;
    while (*link != &waiter) {
        link = &(*link)->next;
    }
    *link = waiter.next;
    return waiter.has_outcome
               ? waiter.status
               : error_set(error, STATUS_SYSTEM,
                           "match %" PRIu32 " is waiting for the target, and will move as soon as "
                           "that answers",
                           match_id);
}

static Status move_one(Handover *handover, uint32_t match_id, MoveTarget target, MoveResult *out,
                       Error *error) {
    uint32_t worker;
    if (!directory_find_worker(backstage_directory(handover->options.service), match_id, &worker)) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no match %" PRIu32 "; it may have ended", match_id);
    }
    if (target.is_worker) {
        const double start = worker_now();
        const Status status = shift(handover, (Shift){match_id, target.worker}, error);
        *out = (MoveResult){match_id, worker_now() - start};
        return status;
    }
    const Status status = sender_begin(handover->sender, match_id, target.address, error);
    ring(handover);
    return status == STATUS_OK ? await(handover, match_id, out, error) : status;
}

Status handover_move(Handover *handover, uint32_t match_id, MoveTarget target, MoveResult *out,
                     Error *error) {
    *out = (MoveResult){0};
    uv_mutex_lock(&handover->lock);
    Status status = prepare(handover, target, error);
    status = status == STATUS_OK ? move_one(handover, match_id, target, out, error) : status;
    publish(handover);
    uv_mutex_unlock(&handover->lock);
    return status;
}

Status handover_begin(Handover *handover, uint32_t match_id, Address target, Error *error) {
    uv_mutex_lock(&handover->lock);
    Status status = prepare(handover, (MoveTarget){.address = target}, error);
    status = status == STATUS_OK ? sender_begin(handover->sender, match_id, target, error) : status;
    publish(handover);
    uv_mutex_unlock(&handover->lock);
    ring(handover);
    return status;
}

bool handover_is_moving(Handover *handover, uint32_t match_id) {
    uv_mutex_lock(&handover->lock);
    const bool is_moving = handover->sender && sender_is_moving(handover->sender, match_id);
    uv_mutex_unlock(&handover->lock);
    return is_moving;
}

static bool queue(Handover *handover, uint32_t match_id, MoveTarget target) {
    Error error;
    if (!target.is_worker) {
        return sender_begin(handover->sender, match_id, target.address, &error) == STATUS_OK;
    }
    return handover->shifts.count < SENDER_MOVES_MAX &&
           array_push(&handover->shifts, (Shift){match_id, target.worker});
}

Status handover_move_all(Handover *handover, MoveTarget target, uint32_t *count, Error *error) {
    *count = 0;
    MatchIds ids = {0};
    uv_mutex_lock(&handover->lock);
    Status status = prepare(handover, target, error);
    for (uint32_t i = 0;
         status == STATUS_OK && i < backstage_worker_count(handover->options.service); i++) {
        if (!target.is_worker || target.worker != i) {
            status = holdings_list(handover->holdings, i, &ids, error);
        }
    }
    for (uint32_t i = 0; status == STATUS_OK && i < ids.count; i++) {
        *count += queue(handover, ids.items[i], target);
    }
    publish(handover);
    uv_mutex_unlock(&handover->lock);
    ring(handover);
    array_free(&ids);
    return status;
}

HandoverCounters handover_counters(Handover *handover) {
    uv_mutex_lock(&handover->quick_lock);
    const HandoverCounters counters = handover->published;
    uv_mutex_unlock(&handover->quick_lock);
    return counters;
}
