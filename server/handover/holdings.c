#include "server/handover/holdings.h"

#include <inttypes.h>
#include <sodium.h>
#include <uv.h>

#include "server/host/travel.h"
#include "server/match/game_source.h"
#include "server/service/backstage.h"
#include "server/service/control.h"

// How long an arrival waits for its players, so that the rules never see them go.
static const double PLAYERS_WAIT_SECONDS = 1;

typedef struct Write {
    Holdings *holdings;
    MoveId id;
    bool stored;
    struct Write *next;
} Write;

struct Holdings {
    Estate estate;
    Service *service;
    Store *store;
    void (*ring)(void *);
    void *context;
    uint32_t writes; // Begun, and not yet taken from `written`.
    uv_mutex_t lock; // Over what follows.
    Write *written;
};

// The arguments and results of an errand.
typedef struct {
    uint32_t match_id;
    Writer *writer;
    Cargo *cargo;
    const void *luggage;
    size_t size;
    Adoption adoption;
    Departure departure;
    MatchIds *ids;
} Job;

static Status run_describe(Lobby *lobby, double now, void *context, Error *error) {
    (void)now;
    const Job *job = context;
    Writer writer = writer_growing(LUGGAGE_BYTES_MAX);
    Luggage luggage;
    Status status = travel_pack(lobby, job->match_id, &writer, error);
    if (status == STATUS_OK) {
        status = luggage_decode(writer.bytes, writer.size, &luggage, error);
    }
    if (status == STATUS_OK) {
        job->cargo->rules = luggage.rules;
        memcpy(job->cargo->game, luggage.game, sizeof luggage.game);
    }
    free(writer.bytes);
    return status;
}

static Status run_pack(Lobby *lobby, double now, void *context, Error *error) {
    (void)now;
    const Job *job = context;
    return travel_pack(lobby, job->match_id, job->writer, error);
}

static Status run_freeze(Lobby *lobby, double now, void *context, Error *error) {
    (void)now;
    const Job *job = context;
    return travel_freeze(lobby, job->match_id, job->writer, error);
}

static Status run_adopt(Lobby *lobby, double now, void *context, Error *error) {
    Job *job = context;
    return travel_adopt(lobby, job->luggage, job->size, &job->adoption, now, &job->match_id, error);
}

static Status run_thaw(Lobby *lobby, double now, void *context, Error *error) {
    (void)error;
    travel_thaw(lobby, ((Job *)context)->match_id, now);
    return STATUS_OK;
}

static Status run_discard(Lobby *lobby, double now, void *context, Error *error) {
    (void)now, (void)error;
    travel_discard(lobby, ((Job *)context)->match_id);
    return STATUS_OK;
}

static Status run_release(Lobby *lobby, double now, void *context, Error *error) {
    (void)error;
    const Job *job = context;
    travel_release(lobby, job->match_id, &job->departure, now);
    return STATUS_OK;
}

static Status run_list(Lobby *lobby, double now, void *context, Error *error) {
    (void)now;
    MatchIds *ids = ((Job *)context)->ids;
    const uint32_t count = travel_list(lobby, NULL, 0);
    if (!array_reserve(ids, (size_t)ids->count + count + 1)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a list of matches");
    }
    ids->count += travel_list(lobby, ids->items + ids->count, count);
    return STATUS_OK;
}

static Status call(Holdings *holdings, uint32_t worker, Errand *errand, Job *job, Error *error) {
    return errands_call(backstage_errands(holdings->service, worker), errand, job, CONTROL_WAIT_MS,
                        error);
}

// A busy worker must not leave a match frozen for ever.
static void insist(Holdings *holdings, uint32_t worker, Errand *errand, Job *job) {
    Error error;
    while (call(holdings, worker, errand, job, &error) != STATUS_OK) {
        uv_sleep(1);
    }
}

static Status find(Holdings *holdings, uint32_t match_id, uint32_t *worker, Error *error) {
    return directory_find_worker(backstage_directory(holdings->service), match_id, worker)
               ? STATUS_OK
               : error_set(error, STATUS_NOT_FOUND,
                           "there is no match %" PRIu32 "; it may have ended", match_id);
}

static Status call_match(Estate *estate, Errand *errand, Job job, Error *error) {
    uint32_t worker;
    const Status status = find((Holdings *)estate, job.match_id, &worker, error);
    return status == STATUS_OK ? call((Holdings *)estate, worker, errand, &job, error) : status;
}

static void insist_on_match(Estate *estate, Errand *errand, Job job) {
    Holdings *holdings = (Holdings *)estate;
    uint32_t worker;
    if (directory_find_worker(backstage_directory(holdings->service), job.match_id, &worker)) {
        insist(holdings, worker, errand, &job);
    }
}

static Status describe(Estate *estate, uint32_t match_id, Cargo *out, Error *error) {
    return call_match(estate, run_describe, (Job){.match_id = match_id, .cargo = out}, error);
}

static Status has_room(Estate *estate, const Cargo *cargo, Error *error) {
    ControlStatus status;
    control_status(((Holdings *)estate)->service, &status);
    if (status.is_draining || status.is_full) {
        return error_set(error, STATUS_FULL, "it is %s", status.is_draining ? "draining" : "full");
    }
    for (uint32_t i = 0; i < status.game_count; i++) {
        if (strcmp(game_info(status.games[i])->name, cargo->game) != 0) {
            continue;
        }
        if (game_rules_hash(status.games[i]) != cargo->rules) {
            log_write(estate->log, LOG_INFO,
                      "a match of %s is offered from other rules, and is to be migrated",
                      cargo->game);
        }
        return STATUS_OK;
    }
    return error_set(error, STATUS_INVALID, "it does not host %s", cargo->game);
}

static Status freeze(Estate *estate, uint32_t match_id, Writer *luggage, Error *error) {
    return call_match(estate, run_freeze, (Job){.match_id = match_id, .writer = luggage}, error);
}

static Status hold(Estate *estate, const void *luggage, size_t size, uint32_t *match_id,
                   Error *error) {
    Holdings *holdings = (Holdings *)estate;
    Job job = {.luggage = luggage,
               .size = size,
               .adoption = {.kind = *match_id ? ARRIVAL_FROM_STORE : ARRIVAL_FROM_SERVER,
                            .is_frozen = true,
                            .match_id = *match_id,
                            .wait_seconds = PLAYERS_WAIT_SECONDS}};
    const uint32_t worker = directory_idlest_worker(backstage_directory(holdings->service));
    const Status status = call(holdings, worker, run_adopt, &job, error);
    if (status == STATUS_OK) {
        *match_id = job.match_id;
    }
    return status;
}

static void thaw(Estate *estate, uint32_t match_id) {
    insist_on_match(estate, run_thaw, (Job){.match_id = match_id});
}

static void discard(Estate *estate, uint32_t match_id) {
    insist_on_match(estate, run_discard, (Job){.match_id = match_id});
}

static Redirect redirect_to(Address address, const PublicKey *key) {
    Redirect redirect = {.address = address, .has_key = true};
    memcpy(redirect.key, key->bytes, sizeof redirect.key);
    return redirect;
}

static void release(Estate *estate, uint32_t match_id, Address target, const PublicKey *key) {
    insist_on_match(estate, run_release,
                    (Job){.match_id = match_id, .departure.redirect = redirect_to(target, key)});
}

static uint32_t worker_of(Estate *estate, uint32_t match_id) {
    uint32_t worker;
    const Service *service = ((Holdings *)estate)->service;
    return directory_find_worker(backstage_directory(service), match_id, &worker) ? worker : 0;
}

// It rings under the lock, since its owner may go as soon as the last write has been taken.
static void note_written(void *context, bool stored) {
    Write *write = context;
    Holdings *holdings = write->holdings;
    uv_mutex_lock(&holdings->lock);
    write->stored = stored;
    write->next = holdings->written;
    holdings->written = write;
    holdings->ring(holdings->context);
    uv_mutex_unlock(&holdings->lock);
}

// The match is packed afresh, since its id and code may not be those that it came with.
static bool put_with_checkpoint(StoreTransfer transfer, uint32_t match_id, Write *write) {
    Writer packed = writer_growing(LUGGAGE_BYTES_MAX);
    Luggage luggage;
    Error error;
    StoreCheckpoint checkpoint;
    Status status = call_match(&write->holdings->estate, run_pack,
                               (Job){.match_id = match_id, .writer = &packed}, &error);
    if (status == STATUS_OK) {
        status = luggage_decode(packed.bytes, packed.size, &luggage, &error);
    }
    if (status == STATUS_OK) {
        checkpoint =
            (StoreCheckpoint){match_id, luggage.game, luggage.tick, packed.bytes, packed.size};
        transfer.checkpoint = &checkpoint;
    }
    const bool is_queued =
        (status == STATUS_OK || status == STATUS_NOT_FOUND) &&
        store_put_transfer(write->holdings->store, &transfer, note_written, write);
    free(packed.bytes);
    return is_queued;
}

static bool put(const Deed *deed, CheckpointChange change, Write *write) {
    Writer bytes = writer_growing(STORE_CHECKPOINT_BYTES_MAX);
    deed_encode(deed, &bytes);
    StoreTransfer transfer = {.bytes = bytes.bytes,
                              .size = bytes.size,
                              .end_match_id = change == CHECKPOINTS_GO ? deed->match_id : 0};
    memcpy(transfer.id, deed->id.bytes, sizeof transfer.id);
    Store *store = write->holdings->store;
    store_note_match_id(store, deed->match_id);
    const bool is_queued =
        !bytes.failed &&
        (change == CHECKPOINT_IS_MADE ? put_with_checkpoint(transfer, deed->match_id, write)
                                      : store_put_transfer(store, &transfer, note_written, write));
    free(bytes.bytes);
    return is_queued;
}

static void write_deed(Estate *estate, const Deed *deed, CheckpointChange change) {
    Write *write = malloc(sizeof *write);
    REQUIRE(write); // Without it, not even the failure could be told.
    *write = (Write){.holdings = (Holdings *)estate, .id = deed->id};
    write->holdings->writes++;
    if (!estate->is_durable || !put(deed, change, write)) {
        note_written(write, !estate->is_durable);
    }
}

static void erase(Estate *estate, const MoveId *id) {
    StoreTransfer transfer = {0};
    memcpy(transfer.id, id->bytes, sizeof transfer.id);
    if (estate->is_durable) {
        store_put_transfer(((Holdings *)estate)->store, &transfer, NULL, NULL);
    }
}

Holdings *holdings_create(Service *service, Store *store, void (*ring)(void *), void *context) {
    static const struct EstateMethods methods = {.describe = describe,
                                                 .has_room = has_room,
                                                 .freeze = freeze,
                                                 .hold = hold,
                                                 .thaw = thaw,
                                                 .discard = discard,
                                                 .release = release,
                                                 .worker_of = worker_of,
                                                 .write = write_deed,
                                                 .erase = erase};
    Holdings *holdings = calloc(1, sizeof *holdings);
    if (!holdings || uv_mutex_init(&holdings->lock) != 0) {
        free(holdings);
        return NULL;
    }
    holdings->estate = (Estate){.methods = &methods,
                                .keys = *backstage_keys(service),
                                .is_durable = store_is_durable(store)};
    randombytes_buf(&holdings->estate.instance, sizeof holdings->estate.instance);
    holdings->service = service;
    holdings->store = store;
    holdings->ring = ring;
    holdings->context = context;
    return holdings;
}

void holdings_destroy(Holdings *holdings) {
    if (!holdings) {
        return;
    }
    while (holdings->writes > 0) {
        MoveId id;
        bool stored;
        if (!holdings_next_written(holdings, &id, &stored)) {
            uv_sleep(1);
        }
    }
    uv_mutex_destroy(&holdings->lock);
    sodium_memzero(&holdings->estate.keys, sizeof holdings->estate.keys);
    free(holdings);
}

Estate *holdings_estate(Holdings *holdings) {
    return &holdings->estate;
}

bool holdings_next_written(Holdings *holdings, MoveId *id, bool *stored) {
    uv_mutex_lock(&holdings->lock);
    Write *write = holdings->written;
    holdings->written = write ? write->next : NULL;
    uv_mutex_unlock(&holdings->lock);
    if (!write) {
        return false;
    }
    *id = write->id;
    *stored = write->stored;
    holdings->writes--;
    free(write);
    return true;
}

Status holdings_list(Holdings *holdings, uint32_t worker, MatchIds *ids, Error *error) {
    return call(holdings, worker, run_list, &(Job){.ids = ids}, error);
}

Status holdings_shift(Holdings *holdings, uint32_t match_id, uint32_t worker, Error *error) {
    uint32_t from;
    Status status = find(holdings, match_id, &from, error);
    if (status != STATUS_OK || from == worker) {
        return status;
    }
    const Service *service = holdings->service;
    const Address address = {ADDRESS_ANY, (uint16_t)(service_address(service).port + worker)};
    Writer luggage = writer_growing(LUGGAGE_BYTES_MAX);
    Job job = {.match_id = match_id,
               .writer = &luggage,
               .adoption = {.kind = ARRIVAL_FROM_WORKER, .wait_seconds = PLAYERS_WAIT_SECONDS},
               .departure = {redirect_to(address, &backstage_keys(service)->public_key),
                             .is_local = true}};
    status = call(holdings, from, run_freeze, &job, error);
    if (status == STATUS_OK) {
        job.luggage = luggage.bytes;
        job.size = luggage.size;
        status = call(holdings, worker, run_adopt, &job, error);
        job.match_id = match_id;
        insist(holdings, from, status == STATUS_OK ? run_release : run_thaw, &job);
    }
    free(luggage.bytes);
    return status;
}
