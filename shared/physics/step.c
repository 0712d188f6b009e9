#include "shared/physics/step.h"

#include "shared/physics/finder.h"
#include "shared/physics/ground.h"
#include "shared/physics/kernels.h"
#include "shared/physics/range.h"
#include "shared/physics/roster.h"
#include "shared/physics/sleep.h"
#include "shared/physics/trim.h"

WorldScratch *world_scratch_create(void) {
    WorldScratch *scratch = calloc(1, sizeof *scratch);
    Solver *solver = solver_create();
    if (!scratch || !solver) {
        solver_destroy(solver);
        free(scratch);
        return NULL;
    }
    scratch->solver = solver;
    scratch->kernels = kernels_widest();
    return scratch;
}

void world_scratch_use_narrow_vectors(WorldScratch *scratch) {
    scratch->kernels = kernels_narrow();
}

void world_scratch_destroy(WorldScratch *scratch) {
    if (!scratch) {
        return;
    }
    array_free(&scratch->motions);
    array_free(&scratch->strays);
    array_free(&scratch->idlers);
    array_free(&scratch->plain_runs);
    array_free(&scratch->plain_bodies);
    array_free(&scratch->near_tree);
    array_free(&scratch->proxies);
    array_free(&scratch->bounds);
    grid_free(&scratch->grid);
    array_free(&scratch->found);
    array_free(&scratch->pair_ends);
    array_free(&scratch->solid_pairs);
    array_free(&scratch->sensor_pairs);
    array_free(&scratch->sleeper_pairs);
    array_free(&scratch->wall_items);
    array_free(&scratch->active_walls);
    array_free(&scratch->rests);
    array_free(&scratch->contacts);
    array_free(&scratch->impacts);
    array_free(&scratch->fences);
    array_free(&scratch->joint_rows);
    array_free(&scratch->jointed_motions);
    solver_destroy(scratch->solver);
    array_free(&scratch->piece_touches);
    array_free(&scratch->touches);
    array_free(&scratch->moves);
    array_free(&scratch->events);
    free(scratch);
}

static bool resolve_contacts(Step *step) {
    if (step->seconds == 0) {
        return true;
    }
    if (!joints_find(step)) {
        return false;
    }
    bounce_apply(step);
    if (islands_mark(step) && !solver_run(step)) {
        return false;
    }
    fences_enforce(step);
    return true;
}

// An island that is struck takes part in this very step, so waking one means looking again.
static Status find_awake_pairs(Step *step, Error *error) {
    enum { ROUNDS_MAX = 4 };
    ground_begin_step(step->world);
    for (int round = 1;; round++) {
        if (!sleep_recall(step->world)) {
            return STATUS_NO_MEMORY;
        }
        roster_tidy(step->world);
        const Status status = travel_forecast(step) ? pairs_find(step, error) : STATUS_NO_MEMORY;
        if (status != STATUS_OK || !sleep_wake_touched(step)) {
            return status;
        }
        if (round == ROUNDS_MAX) {
            sleep_wake_all(step->world);
        }
    }
}

static Status run_phases(Step *step, Error *error) {
    Status status = find_awake_pairs(step, error);
    if (status == STATUS_OK) {
        status = contacts_find(step) && resolve_contacts(step) ? sweeps_hold_precise(step, error)
                                                               : STATUS_NO_MEMORY;
    }
    if (status != STATUS_OK) {
        return status;
    }
    const bool done = sweeps_hold_at_walls(step) && crossings_find(step) && travel_finish(step) &&
                      contacts_remember(step) && touches_report(step) &&
                      roster_settle(step->world, step->idle_pieces) && sleep_review(step);
    return done ? STATUS_OK : STATUS_NO_MEMORY;
}

Status world_step(World *world, WorldScratch *scratch, float seconds, StepReport *report,
                  Error *error) {
    *report = (StepReport){0};
    Status status = range_check("a physics step's length in seconds", seconds, 0, 1, error);
    if (status == STATUS_OK) {
        Step step = {.world = world,
                     .scratch = scratch,
                     .seconds = seconds < STEP_SECONDS_MIN ? 0 : seconds};
        status = run_phases(&step, error);
    }
    if (status == STATUS_NO_MEMORY) {
        return error_set(error, status, "no memory for a physics step");
    }
    if (status == STATUS_OK && world->finder) {
        finder_stepped(world, scratch);
    }
    if (status == STATUS_OK) {
        trim_stepped(world);
        *report = (StepReport){scratch->moves.items, scratch->moves.count, scratch->events.items,
                               scratch->events.count};
    }
    return status;
}
