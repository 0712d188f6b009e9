#include "server/sim/runner.h"

#include <string.h>

#include "server/sim/action_parts.h"
#include "server/sim/state.h"

enum { CLOCK_PER_TICK = MICROSECONDS_PER_SECOND, RUN_MEBIBYTES_MAX = 128 };

static RunEntry *find_entry(const Scene *scene, RunId id) {
    uint32_t low = 0;
    for (uint32_t high = scene->runs.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (scene->runs.items[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    RunEntry *entry = low < scene->runs.count ? &scene->runs.items[low] : NULL;
    return entry && entry->id == id && entry->run ? entry : NULL;
}

static void free_run(Run *run) {
    action_release(run->action);
    blob_release(run->key);
    free(run);
}

void runner_stop(Scene *scene, Run *run) {
    RunEntry *entry = find_entry(scene, run->id);
    REQUIRE(entry);
    entry->run = NULL;
    scene->run_count--;
    scene->run_bytes -= action_bytes(run->action);
    if (run->node) {
        Run **link = &run->node->runs;
        while (*link != run) {
            link = &(*link)->next_on_node;
        }
        *link = run->next_on_node;
    }
    run->cancelled = true;
    if (run != scene->playing) {
        free_run(run);
    }
}

static Run *find_keyed(const Node *node, const char *key) {
    Run *run = node->runs;
    while (run && !(run->key && strcmp((const char *)run->key->bytes, key) == 0)) {
        run = run->next_on_node;
    }
    return run;
}

static uint32_t count_runs(const Node *node) {
    uint32_t count = 0;
    for (const Run *run = node->runs; run; run = run->next_on_node) {
        count++;
    }
    return count;
}

uint32_t runner_count(const Scene *scene) {
    return scene->run_count;
}

uint32_t runner_count_on_node(const Scene *scene, NodeId node) {
    return count_runs(state_node(scene, node));
}

static Status check_room(const Scene *scene, const Node *node, Error *error) {
    if (scene->run_count >= scene->options.run_limit) {
        return error_set(error, STATUS_FULL,
                         "the scene is at its limit of %u running actions and timers; cancel "
                         "those that are done with",
                         scene->options.run_limit);
    }
    if (node && count_runs(node) >= RUNNER_RUNS_PER_NODE_MAX) {
        return error_set(error, STATUS_FULL,
                         "a node may run %d actions at once; give this one a key, so that it "
                         "replaces the last",
                         RUNNER_RUNS_PER_NODE_MAX);
    }
    return STATUS_OK;
}

Status runner_add(Scene *scene, Node *node, Action *action, RunOptions options, RunId *out,
                  Error *error) {
    REQUIRE(options.juggler <= scene->jugglers.count);
    *out = 0;
    if (options.key && strlen(options.key) > NODE_NAME_BYTES_MAX) {
        return error_set(error, STATUS_INVALID, "an action's key may have %d bytes at most",
                         NODE_NAME_BYTES_MAX);
    }
    Run *replaced = options.key ? find_keyed(node, options.key) : NULL;
    if (!replaced && check_room(scene, node, error) != STATUS_OK) {
        return STATUS_FULL;
    }
    if (scene->run_bytes + action_bytes(action) > (size_t)RUN_MEBIBYTES_MAX << 20) {
        return error_set(error, STATUS_FULL,
                         "the running actions would take more than %d MiB; cancel those that are "
                         "done with, or use shorter paths and sequences",
                         RUN_MEBIBYTES_MAX);
    }
    Run *run = calloc(1, sizeof *run + action->memory * sizeof *run->memory);
    Blob *key = options.key ? blob_create(options.key, strlen(options.key)) : NULL;
    if (!run || (options.key && !key) ||
        !array_push(&scene->runs, (RunEntry){scene->last_run + 1, run})) {
        blob_release(key);
        free(run);
        return error_set(error, STATUS_NO_MEMORY, "no memory to run an action");
    }
    *run = (Run){.id = ++scene->last_run,
                 .action = action_retain(action),
                 .node = node,
                 .key = key,
                 .juggler = options.juggler,
                 .played = -1};
    scene->run_count++;
    scene->run_bytes += action_bytes(action);
    if (replaced) {
        runner_stop(scene, replaced);
    }
    if (node) {
        Run **link = &node->runs;
        while (*link) {
            link = &(*link)->next_on_node;
        }
        *link = run;
    }
    *out = run->id;
    return STATUS_OK;
}

Status runner_start(Scene *scene, NodeId node, Action *action, RunOptions options, RunId *out,
                    Error *error) {
    return runner_add(scene, state_node(scene, node), action, options, out, error);
}

static Status start_timer(Scene *scene, double seconds, bool repeats, ActionCall call, RunId *out,
                          Error *error) {
    *out = 0;
    Action *steps[2] = {0};
    Action *once = NULL;
    Action *again = NULL;
    Status status = action_call(call, &steps[1], error);
    if (status == STATUS_OK) {
        status = action_wait(seconds, &steps[0], error);
    }
    if (status == STATUS_OK) {
        status = action_sequence(steps, 2, &once, error);
    }
    if (status == STATUS_OK && repeats) {
        status = once->duration > 0
                     ? action_forever(once, &again, error)
                     : error_set(error, STATUS_INVALID,
                                 "a repeating timer needs a time above zero; for every tick, use "
                                 "game.update");
    }
    if (status == STATUS_OK) {
        status = runner_add(scene, NULL, repeats ? again : once, (RunOptions){0}, out, error);
    }
    action_release(steps[0]);
    action_release(steps[1]);
    action_release(once);
    action_release(again);
    return status;
}

Status runner_after(Scene *scene, double seconds, ActionCall call, RunId *out, Error *error) {
    return start_timer(scene, seconds, false, call, out, error);
}

Status runner_every(Scene *scene, double seconds, ActionCall call, RunId *out, Error *error) {
    return start_timer(scene, seconds, true, call, out, error);
}

bool runner_is_running(const Scene *scene, RunId id) {
    return find_entry(scene, id) != NULL;
}

void runner_cancel(Scene *scene, RunId id) {
    const RunEntry *entry = find_entry(scene, id);
    if (entry) {
        runner_stop(scene, entry->run);
    }
}

void runner_cancel_node(Scene *scene, NodeId node, const char *key) {
    const Node *owner = state_node(scene, node);
    for (Run *run = key ? find_keyed(owner, key) : owner->runs; run;) {
        Run *next = key ? NULL : run->next_on_node;
        runner_stop(scene, run);
        run = next;
    }
}

float runner_speed(const Scene *scene, const Run *run) {
    const float speed = run->node ? run->node->clock_speed : 1;
    if (!run->juggler) {
        return speed;
    }
    const Juggler *juggler = &scene->jugglers.items[run->juggler - 1];
    const float both = juggler->paused ? 0 : speed * juggler->speed;
    return both < JUGGLER_SPEED_MAX ? both : JUGGLER_SPEED_MAX;
}

static Status advance(Scene *scene, Run *run, uint32_t *steps, Error *error) {
    const float speed = runner_speed(scene, run);
    run->clock += llrint((double)speed * CLOCK_PER_TICK);
    if (speed == 0 || run->clock < run->wake) {
        return STATUS_OK;
    }
    scene->playing = run;
    const Status status = playback_advance(scene, run, steps, error);
    scene->playing = NULL;
    if (run->cancelled) {
        free_run(run);
    } else if (run->played >= run->action->duration) {
        runner_stop(scene, run);
    }
    return status;
}

static void close_gaps(Scene *scene) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < scene->runs.count; i++) {
        if (scene->runs.items[i].run) {
            scene->runs.items[kept++] = scene->runs.items[i];
        }
    }
    scene->runs.count = kept;
}

Status scene_run_actions(Scene *scene, Error *error) {
    REQUIRE(!scene->playing);
    if (scene->is_starved) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to change a camera");
    }
    const uint32_t due = scene->runs.count;
    uint32_t steps = 0;
    scene->action_work_ends = scene->work + RUNNER_WORK_PER_TICK_MAX;
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < due && status == STATUS_OK; i++) {
        Run *run = scene->runs.items[i].run;
        status = run ? advance(scene, run, &steps, error) : STATUS_OK;
    }
    if (scene->runs.count != scene->run_count) {
        close_gaps(scene);
    }
    return status;
}

void runner_free_all(Scene *scene) {
    for (uint32_t i = 0; i < scene->runs.count; i++) {
        if (scene->runs.items[i].run) {
            free_run(scene->runs.items[i].run);
        }
    }
    for (uint32_t i = 0; i < scene->jugglers.count; i++) {
        blob_release(scene->jugglers.items[i].name);
    }
    array_free(&scene->runs);
    array_free(&scene->jugglers);
}
