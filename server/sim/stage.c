#include "server/sim/stage.h"

#include "server/sim/save_parts.h"
#include "server/sim/state.h"

static bool is_kept(const IdMap *kept, const Node *node) {
    return id_map_get(kept, node->id, &(uint32_t){0});
}

static Status lift_to_root(Scene *scene, const IdMap *kept, const Node *node, Error *error) {
    const Node *root = node;
    while (root->parent) {
        root = root->parent;
        if (is_kept(kept, root)) {
            return STATUS_OK;
        }
    }
    return node->depth > 1 ? node_set_parent(scene, node->id, root->id, error) : STATUS_OK;
}

static Status set_aside(Scene *scene, const StageKept *kept, IdMap *set, Error *error) {
    for (uint32_t i = 0; i < kept->node_count; i++) {
        REQUIRE(kept->nodes[i] != SCENE_ROOT);
        if (!id_map_put(set, kept->nodes[i], 0)) {
            return error_set(error, STATUS_NO_MEMORY, "no memory to present a scene");
        }
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < kept->node_count && status == STATUS_OK; i++) {
        const Node *node = state_find_node(scene, kept->nodes[i]);
        status = node ? lift_to_root(scene, set, node, error) : STATUS_OK;
    }
    return status;
}

static int compare_runs(const void *a, const void *b) {
    return (*(const RunId *)a > *(const RunId *)b) - (*(const RunId *)a < *(const RunId *)b);
}

// Those of other nodes go or stay with their node.
static void stop_loose_runs(Scene *scene, const StageKept *kept, const IdMap *nodes) {
    RunId sorted[STAGE_KEPT_MAX];
    for (uint32_t i = 0; i < kept->run_count; i++) {
        sorted[i] = kept->runs[i];
    }
    qsort(sorted, kept->run_count, sizeof *sorted, compare_runs);
    for (uint32_t i = 0; i < scene->runs.count; i++) {
        Run *run = scene->runs.items[i].run;
        if (run && (!run->node || (!run->node->parent && !is_kept(nodes, run->node))) &&
            !bsearch(&run->id, sorted, kept->run_count, sizeof *sorted, compare_runs)) {
            runner_stop(scene, run);
        }
    }
}

static void restore_defaults(Scene *scene, Node *root) {
    Appearance fresh = appearance_default();
    fresh.words[WORD_ID] = root->id;
    fresh.words[WORD_FLAGS] = root->appearance.words[WORD_FLAGS] & (FLAG_SCREEN | FLAG_SCENE_MASK);
    fresh.words[WORD_TELEPORTS] = root->appearance.words[WORD_TELEPORTS] + 1;
    // A hud's camera is left to cameras_clear.
    fresh.declared[DECLARED_VIEWING] = blob_retain(root->appearance.declared[DECLARED_VIEWING]);
    fresh.declared[DECLARED_MUSIC] = blob_retain(root->appearance.declared[DECLARED_MUSIC]);
    appearance_release(&root->appearance);
    root->appearance = fresh;
    state_mark(scene, root, FIELDS_ALL & ~FIELD_OF_WORD(WORD_ID));
    body_remove(scene, root);
    blob_release(root->name);
    root->name = NULL;
    root->on_tap = 0;
    root->time_scale = 1;
    root->paused = false;
    memset(root->carry, 0, sizeof root->carry);
    node_inherit(root);
}

static void clear_root(Scene *scene, NodeId id, const IdMap *kept) {
    Node *root = state_find_node(scene, id);
    if (!root || is_kept(kept, root)) {
        return;
    }
    for (Node *child = root->first_child, *next; child; child = next) {
        next = child->next;
        if (!is_kept(kept, child)) {
            node_remove_tree(scene, child);
        }
    }
    restore_defaults(scene, root);
}

static void clear(Scene *scene, const StageKept *kept, const IdMap *nodes) {
    stop_loose_runs(scene, kept, nodes);
    clear_root(scene, SCENE_ROOT, nodes);
    clear_root(scene, SCENE_HUD, nodes);
    for (uint32_t i = 0; i < scene->players.count; i++) {
        clear_root(scene, scene->players.items[i].hud, nodes);
    }
    for (uint32_t i = 0; i < scene->jugglers.count; i++) {
        scene->jugglers.items[i].speed = 1;
        scene->jugglers.items[i].paused = false;
    }
    cameras_clear(scene);
    scene->physics_speed = 1;
    const uint32_t flags = scene->root->appearance.words[WORD_FLAGS];
    state_store_word(scene, scene->root, WORD_FLAGS,
                     (flags + (1U << FLAG_SCENE_SHIFT)) & FLAG_SCENE_MASK);
}

Status stage_present(Scene *scene, Handler builder, Handler enter, const StageKept *kept,
                     Error *error) {
    REQUIRE(!scene->playing && kept->run_count <= STAGE_KEPT_MAX);
    IdMap nodes = {0};
    Status status = set_aside(scene, kept, &nodes, error);
    if (status == STATUS_OK) {
        clear(scene, kept, &nodes);
        scene->presented = (Presented){builder, enter, scene->tick};
        status = world_set_gravity(scene->world, (Vec2){0, 0}, error);
    }
    id_map_free(&nodes);
    return status;
}

Presented stage_presented(const Scene *scene) {
    return scene->presented;
}

void save_write_presented(SceneEncoder *encoder, const Scene *scene, Writer *writer) {
    writer_array(writer, 3);
    save_write_name(&encoder->hooks, NAME_HANDLER, scene->presented.builder, writer);
    save_write_name(&encoder->hooks, NAME_HANDLER, scene->presented.enter, writer);
    writer_uint(writer, scene->presented.tick);
}

void save_read_presented(SceneDecoder *decoder, Reader *reader) {
    Presented *presented = &decoder->scene->presented;
    Reader values = reader_array(reader);
    presented->builder = save_read_name(decoder, NAME_HANDLER, &values);
    presented->enter = save_read_name(decoder, NAME_HANDLER, &values);
    presented->tick = (uint32_t)reader_int(&values, 0, decoder->scene->tick);
}
