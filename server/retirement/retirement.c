#include "server/retirement/retirement.h"

#include <inttypes.h>
#include <sodium.h>
#include <uv.h>

#include "server/retirement/evacuation.h"
#include "server/service/backstage.h"
#include "shared/base/arguments.h"

enum { BUSY_MS = 2, IDLE_MS = 50, GATEWAY_BYTES = HOST_NAME_BYTES + 8 };

struct Retirement {
    Evacuator evacuator;
    Service *service;
    Handover *handover;
    char gateway[GATEWAY_BYTES];
    uint64_t sent_before;
    Link *link;
    Evacuation *evacuation;
    uv_thread_t thread;

    uv_mutex_t lock; // Over what follows.
    bool is_stopping;
    RetirementProgress progress;
};

// A balancer leads all that comes from one port to one replica, so each call has a new socket.
static Status find_gateway(Evacuator *evacuator, Transport **transport, Address *address,
                           Error *error) {
    Retirement *retirement = (Retirement *)evacuator;
    link_destroy(retirement->link);
    retirement->link = NULL;
    MoveTarget gateway;
    const LinkOptions options = link_default_options();
    Status status = handover_parse_target(retirement->gateway, &gateway, error);
    status = status == STATUS_OK ? link_create(&options, &retirement->link, error) : status;
    if (status == STATUS_OK) {
        *transport = link_transport(retirement->link);
        *address = gateway.address;
    }
    return status;
}

static bool list(Evacuator *evacuator, Tenants *out) {
    return tenancy_list(((Retirement *)evacuator)->service, out);
}

static Status begin_move(Evacuator *evacuator, uint32_t match_id, Address target, Error *error) {
    return handover_begin(((Retirement *)evacuator)->handover, match_id, target, error);
}

static bool is_moving(Evacuator *evacuator, uint32_t match_id) {
    return handover_is_moving(((Retirement *)evacuator)->handover, match_id);
}

// False once it is to stop.
static bool publish(Retirement *retirement, EvacuationCounts counts) {
    const uint64_t moved = handover_counters(retirement->handover).sent - retirement->sent_before;
    if (counts.is_done && !retirement_progress(retirement).is_done) {
        log_write(retirement->evacuator.log, LOG_INFO, "no match is left here; moved %" PRIu64,
                  moved);
    }
    uv_mutex_lock(&retirement->lock);
    retirement->progress = (RetirementProgress){.stuck = counts.stuck,
                                                .moved = moved,
                                                .setbacks = counts.setbacks,
                                                .is_done = counts.is_done};
    const bool goes_on = !retirement->is_stopping;
    uv_mutex_unlock(&retirement->lock);
    return goes_on;
}

static void work(void *argument) {
    Retirement *retirement = argument;
    for (;;) {
        evacuation_advance(retirement->evacuation, worker_now());
        const EvacuationCounts counts = evacuation_counts(retirement->evacuation);
        if (!publish(retirement, counts)) {
            return;
        }
        uv_sleep(counts.is_busy ? BUSY_MS : IDLE_MS);
    }
}

Status retirement_check_gateway(const char *gateway, Error *error) {
    HostAndPort parts;
    return arguments_host_and_port(gateway, DEFAULT_PORT, &parts, error);
}

static void destroy(Retirement *retirement) {
    evacuation_destroy(retirement->evacuation);
    link_destroy(retirement->link);
    uv_mutex_destroy(&retirement->lock);
    sodium_memzero(&retirement->evacuator.keys, sizeof retirement->evacuator.keys);
    free(retirement);
}

Status retirement_start(const RetirementOptions *options, Retirement **out, Error *error) {
    static const struct EvacuatorMethods methods = {.find_gateway = find_gateway,
                                                    .list = list,
                                                    .begin_move = begin_move,
                                                    .is_moving = is_moving};
    REQUIRE(options->gateway && options->server);
    *out = NULL;
    Retirement *retirement = calloc(1, sizeof *retirement);
    if (!retirement || uv_mutex_init(&retirement->lock) != 0) {
        free(retirement);
        return error_set(error, STATUS_NO_MEMORY, "no memory to move the matches");
    }
    Evacuator *evacuator = &retirement->evacuator;
    *evacuator = (Evacuator){
        .methods = &methods, .log = options->log, .keys = *backstage_keys(options->service)};
    snprintf(evacuator->server, sizeof evacuator->server, "%s", options->server);
    snprintf(retirement->gateway, sizeof retirement->gateway, "%s", options->gateway);
    retirement->service = options->service;
    retirement->handover = options->handover;
    retirement->sent_before = handover_counters(options->handover).sent;
    retirement->evacuation = evacuation_create(evacuator);
    tenancy_close(options->service);
    if (!retirement->evacuation || uv_thread_create(&retirement->thread, work, retirement) != 0) {
        destroy(retirement);
        return error_set(error, STATUS_SYSTEM, "cannot start a thread to move the matches");
    }
    *out = retirement;
    return STATUS_OK;
}

void retirement_stop(Retirement *retirement) {
    if (!retirement) {
        return;
    }
    uv_mutex_lock(&retirement->lock);
    retirement->is_stopping = true;
    uv_mutex_unlock(&retirement->lock);
    uv_thread_join(&retirement->thread);
    destroy(retirement);
}

RetirementProgress retirement_progress(Retirement *retirement) {
    uv_mutex_lock(&retirement->lock);
    const RetirementProgress progress = retirement->progress;
    uv_mutex_unlock(&retirement->lock);
    return progress;
}
