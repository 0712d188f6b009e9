#include "server/agones/agones.h"

#include <stdatomic.h>
#include <uv.h>

#include "server/service/control.h"
#include "shared/base/seconds.h"

enum { REVIEW_MS = 100, RETRY_SECONDS = 5 };

struct Agones {
    AgonesOptions options;
    uv_thread_t thread;
    atomic_bool is_told_to_retire, is_stopping;

    // The thread's own.
    Conduct *conduct;
    Sidecar *sidecar;
    Retirement *retirement;
    double retirement_due;
    Tenants tenants;

    uv_mutex_t lock; // Over what follows.
    AgonesFigures published;
};

static RetirementProgress retire(Agones *agones, double now) {
    if (!agones->retirement && conduct_stage(agones->conduct) == STAGE_EMPTYING &&
        now >= agones->retirement_due) {
        const RetirementOptions options = {.service = agones->options.service,
                                           .handover = agones->options.handover,
                                           .log = agones->options.log,
                                           .gateway = agones->options.gateway,
                                           .server = conduct_server_name(agones->conduct)};
        Error error;
        if (retirement_start(&options, &agones->retirement, &error) != STATUS_OK) {
            log_write(options.log, LOG_ERROR, "cannot move matches yet: %s", error.message);
            agones->retirement_due = now + RETRY_SECONDS;
        }
    }
    return agones->retirement ? retirement_progress(agones->retirement) : (RetirementProgress){0};
}

static void review(Agones *agones, double now) {
    if (!tenancy_list(agones->options.service, &agones->tenants)) {
        return;
    }
    ControlStatus status;
    control_status(agones->options.service, &status);
    const RetirementProgress progress = retire(agones, now);
    const Vitals vitals = {.tenants = &agones->tenants,
                           .is_healthy = status.is_healthy,
                           .is_busy = status.is_overloaded || status.is_draining,
                           .is_told_to_stop = atomic_load(&agones->is_told_to_retire),
                           .is_emptied = progress.is_done};
    conduct_review(agones->conduct, &vitals, now);

    AgonesFigures figures = {true, conduct_stage(agones->conduct), sidecar_figures(agones->sidecar),
                             progress};
    if (figures.stage == STAGE_GONE && figures.sidecar.is_writing) {
        figures.stage = STAGE_LEAVING; // Ending now would cut that request short.
    }
    uv_mutex_lock(&agones->lock);
    agones->published = figures;
    uv_mutex_unlock(&agones->lock);
}

static void run(void *context) {
    Agones *agones = context;
    double review_due = 0;
    while (!atomic_load(&agones->is_stopping)) {
        const double now = seconds_steady();
        if (now >= review_due) {
            review_due = now + REVIEW_MS / 1000.0;
            review(agones, now);
        }
        sidecar_run(agones->sidecar, now, 1 + (uint32_t)((review_due - now) * 1000));
    }
}

static void destroy(Agones *agones) {
    retirement_stop(agones->retirement);
    sidecar_destroy(agones->sidecar);
    conduct_destroy(agones->conduct);
    array_free(&agones->tenants);
    uv_mutex_destroy(&agones->lock);
    free(agones);
}

Status agones_start(const AgonesOptions *options, Agones **out, Error *error) {
    REQUIRE(options && out && error);
    *out = NULL;
    Agones *agones = malloc(sizeof *agones);
    if (!agones) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to speak to Agones");
    }
    *agones = (Agones){.options = *options, .published.is_in_fleet = true};
    REQUIRE(uv_mutex_init(&agones->lock) == 0);
    const ConductOptions conduct = {options->idle_seconds, options->log};
    Status status = conduct_create(&conduct, &agones->conduct, error);
    if (status == STATUS_OK) {
        const SidecarOptions line = {options->port, agones->conduct, options->service,
                                     options->log};
        status = sidecar_create(&line, &agones->sidecar, error);
    }
    if (status == STATUS_OK && uv_thread_create(&agones->thread, run, agones) != 0) {
        status = error_set(error, STATUS_SYSTEM, "cannot start a thread to speak to Agones");
    }
    if (status != STATUS_OK) {
        destroy(agones);
        return status;
    }
    *out = agones;
    return STATUS_OK;
}

void agones_stop(Agones *agones) {
    if (agones) {
        atomic_store(&agones->is_stopping, true);
        sidecar_wake(agones->sidecar);
        uv_thread_join(&agones->thread);
        destroy(agones);
    }
}

void agones_retire(Agones *agones) {
    atomic_store(&agones->is_told_to_retire, true);
}

AgonesFigures agones_figures(Agones *agones) {
    AgonesFigures figures = {0};
    if (agones) {
        uv_mutex_lock(&agones->lock);
        figures = agones->published;
        uv_mutex_unlock(&agones->lock);
    }
    return figures;
}
