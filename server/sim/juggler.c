// The part of runner.h that keeps named clocks.
#include <string.h>

#include "server/sim/state.h"

static Juggler *juggler_of(const Scene *scene, JugglerId id) {
    REQUIRE(id >= 1 && id <= scene->jugglers.count);
    return &scene->jugglers.items[id - 1];
}

Status juggler_named(Scene *scene, const char *name, JugglerId *out, Error *error) {
    *out = 0;
    for (JugglerId id = 1; id <= scene->jugglers.count; id++) {
        if (strcmp(juggler_name(scene, id), name) == 0) {
            *out = id;
            return STATUS_OK;
        }
    }
    if (strlen(name) > NODE_NAME_BYTES_MAX) {
        return error_set(error, STATUS_INVALID, "a juggler's name may have %d bytes at most",
                         NODE_NAME_BYTES_MAX);
    }
    if (scene->jugglers.count == JUGGLERS_MAX) {
        return error_set(error, STATUS_FULL,
                         "a match may have %d jugglers; use their names again, or give a node a "
                         "time_scale of its own",
                         JUGGLERS_MAX);
    }
    Blob *copy = blob_create(name, strlen(name));
    if (!copy || !array_push(&scene->jugglers, (Juggler){.name = copy, .speed = 1})) {
        blob_release(copy);
        return error_set(error, STATUS_NO_MEMORY, "no memory for a juggler");
    }
    *out = scene->jugglers.count;
    return STATUS_OK;
}

uint32_t juggler_count(const Scene *scene) {
    return scene->jugglers.count;
}

const char *juggler_name(const Scene *scene, JugglerId id) {
    return (const char *)juggler_of(scene, id)->name->bytes;
}

Status juggler_set_speed(Scene *scene, JugglerId id, double speed, Error *error) {
    const Status status = node_check_range("a juggler's speed", speed, JUGGLER_SPEED_MAX, error);
    if (status == STATUS_OK) {
        juggler_of(scene, id)->speed = (float)speed;
    }
    return status;
}

float juggler_speed(const Scene *scene, JugglerId id) {
    return juggler_of(scene, id)->speed;
}

void juggler_set_paused(Scene *scene, JugglerId id, bool paused) {
    juggler_of(scene, id)->paused = paused;
}

bool juggler_paused(const Scene *scene, JugglerId id) {
    return juggler_of(scene, id)->paused;
}

void juggler_clear(Scene *scene, JugglerId id) {
    REQUIRE(id != 0);
    for (uint32_t i = 0; i < scene->runs.count; i++) {
        Run *run = scene->runs.items[i].run;
        if (run && run->juggler == id) {
            runner_stop(scene, run);
        }
    }
}
