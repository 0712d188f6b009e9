#include "server/sim/scene.h"

#include "server/sim/level_changes.h"
#include "server/sim/state.h"
#include "shared/physics/terrain.h"

SceneOptions scene_default_options(void) {
    return (SceneOptions){.tick_rate = 60, .node_limit = 65536, .run_limit = 131072};
}

static Status furnish(Scene *scene, Error *error) {
    scene->world = world_create();
    if (!scene->options.scratch) {
        scene->options.scratch = scene->own_scratch = world_scratch_create();
    }
    if (!scene->world || !scene->options.scratch) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a scene's physics");
    }
    world_set_terrain_lookup(scene->world, scene->options.find_terrain, scene->options.terrains);
    Node *hud;
    const Status status = node_create_root(scene, false, 0, &scene->root, error);
    return status == STATUS_OK ? node_create_root(scene, true, 0, &hud, error) : status;
}

Status scene_create(const SceneOptions *options, Scene **out, Error *error) {
    REQUIRE(options && out && error);
    REQUIRE(options->stick_count <= INPUT_STICKS_MAX && options->button_count <= INPUT_BUTTONS_MAX);
    *out = NULL;
    if (options->tick_rate == 0 || options->tick_rate > GAME_TICK_RATE_MAX) {
        return error_set(error, STATUS_INVALID, "the tick rate is %u; use 1 to %d",
                         options->tick_rate, GAME_TICK_RATE_MAX);
    }
    Scene *scene = malloc(sizeof *scene);
    if (!scene) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a scene");
    }
    *scene = (Scene){.options = *options, .physics_speed = 1};
    const Status status = furnish(scene, error);
    if (status != STATUS_OK) {
        scene_destroy(scene);
        return status;
    }
    *out = scene;
    return STATUS_OK;
}

void scene_destroy(Scene *scene) {
    if (!scene) {
        return;
    }
    events_free(scene);
    steering_free(scene);
    level_changes_free(scene);
    runner_free_all(scene);
    node_free_all(scene);
    world_destroy(scene->world);
    world_scratch_destroy(scene->own_scratch);
    array_free(&scene->movers);
    array_free(&scene->players);
    free(scene);
}

uint32_t scene_tick(const Scene *scene) {
    return scene->tick;
}

PlayerId scene_last_player(const Scene *scene) {
    return scene->last_player;
}

uint32_t scene_node_count(const Scene *scene) {
    return scene->node_count;
}

static size_t tree_text_bytes(const Node *root) {
    size_t bytes = 0;
    for (const Node *node = root; node; node = state_next_node(node, root)) {
        bytes += node->name ? node->name->size : 0;
        for (int field = 0; field < DECLARED_COUNT; field++) {
            const Blob *blob = node->appearance.declared[field];
            bytes += blob ? blob->size : 0;
        }
    }
    return bytes;
}

size_t scene_text_bytes(const Scene *scene) {
    size_t bytes = tree_text_bytes(scene->root) + tree_text_bytes(state_node(scene, SCENE_HUD));
    for (uint32_t i = 0; i < scene->players.count; i++) {
        bytes += tree_text_bytes(state_find_node(scene, scene->players.items[i].hud));
    }
    return bytes;
}

size_t scene_bytes(const Scene *scene) {
    return sizeof *scene + steering_bytes(scene) +
           (size_t)scene->pages.count * NODES_PER_PAGE * sizeof(Node) +
           scene->slots.capacity * 2 * sizeof(uint32_t) +
           scene->changes.capacity * sizeof(NodeChange) + scene->movers.capacity * sizeof(Node *) +
           scene->runs.capacity * sizeof(RunEntry) + scene->run_count * sizeof(Run) +
           scene->players.capacity * sizeof(Player) + world_bytes(scene->world);
}

void scene_begin_tick(Scene *scene) {
    scene->tick++;
    for (uint32_t i = 0; i < scene->players.count; i++) {
        Player *player = &scene->players.items[i];
        player->input = player->queued;
        player->pressed = player->queued_pressed;
        player->released = player->queued_released;
        player->queued_pressed = player->queued_released = 0;
    }
}
