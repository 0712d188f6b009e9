// A map's solids across a reload. One that is still in the file keeps its node and its handlers.
#include "server/sim/level_reload_parts.h"
#include "server/sim/map_bodies.h"

static const SolidPart *part_on(const Scene *scene, const Node *node, const Solids *solids) {
    const Terrain *terrain = node->body ? world_body_terrain(scene->world, node->body) : NULL;
    return terrain ? solids_part_of(solids, terrain) : NULL;
}

static Listeners *take_listeners(Node *node) {
    Listeners *listeners = node->listeners;
    node->listeners = NULL;
    return listeners;
}

Status level_reload_strip_solids(Scene *scene, LevelPart map, Error *error) {
    const Shape dot = {.kind = SHAPE_CIRCLE, .radius = 1};
    Status status = STATUS_OK;
    for (Node *node = state_node(scene, map.node)->first_child; node && status == STATUS_OK;
         node = node->next) {
        if (part_on(scene, node, map.level->solids)) {
            const BodyOptions options = {.settings = world_body_settings(scene->world, node->body),
                                         .shapes = &dot,
                                         .shape_count = 1};
            Listeners *listeners = take_listeners(node);
            status = body_attach(scene, node->id, &options, error);
            node->listeners = listeners;
            if (status == STATUS_OK) {
                status = world_set_settings(scene->world, node->body, &options.settings, error);
            }
        }
    }
    return status;
}

// What the file has not changed stays as the rules left it.
static BodySettings merge(BodySettings kept, BodySettings fresh, const SolidPart *before,
                          const SolidPart *after) {
    kept.category = strcmp(before->category, after->category) ? fresh.category : kept.category;
    kept.friction = before->friction != after->friction ? fresh.friction : kept.friction;
    kept.restitution =
        before->restitution != after->restitution ? fresh.restitution : kept.restitution;
    kept.one_way = before->one_way != after->one_way ? fresh.one_way : kept.one_way;
    return kept;
}

static Status renew(const LevelReload *reload, Node *node, const SolidPart *before,
                    const SolidPart *after, Error *error) {
    Scene *scene = reload->scene;
    const BodySettings kept = world_body_settings(scene->world, node->body);
    Listeners *listeners = take_listeners(node);
    body_remove(scene, node);
    Status status = map_bodies_attach(scene, node->id, after, reload->categories,
                                      reload->category_count, error);
    node->listeners = listeners;
    if (status == STATUS_OK && strcmp(before->name, after->name) != 0) {
        status = map_bodies_name(scene, node->id, after, error);
    }
    if (status != STATUS_OK) {
        return status;
    }
    const BodySettings merged =
        merge(kept, world_body_settings(scene->world, node->body), before, after);
    return world_set_settings(scene->world, node->body, &merged, error);
}

static bool is_same_stuff(const SolidPart *a, const SolidPart *b) {
    return a->friction == b->friction && a->restitution == b->restitution &&
           a->one_way == b->one_way && a->terrain.is_sensor == b->terrain.is_sensor &&
           strcmp(a->category, b->category) == 0;
}

typedef struct {
    NodeId nodes[SOLIDS_PARTS_MAX];                // Of each old part, or zero.
    const SolidPart *successors[SOLIDS_PARTS_MAX]; // Of each old part, or NULL.
    bool has_forerunner[SOLIDS_PARTS_MAX];         // Of each new part.
} Pairs;

static void pair_parts(const LevelReload *reload, bool needs_same_stuff, Pairs *pairs) {
    const Solids *before = reload->before->solids, *after = reload->after->solids;
    for (uint32_t i = 0; i < solids_part_count(before); i++) {
        const SolidPart *old = solids_part(before, i);
        for (uint32_t j = 0; !pairs->successors[i] && j < solids_part_count(after); j++) {
            const SolidPart *part = solids_part(after, j);
            if (!pairs->has_forerunner[j] && part->object == old->object &&
                (part->object || part->layer == reload->successors[old->layer]) &&
                (!needs_same_stuff || is_same_stuff(old, part))) {
                pairs->successors[i] = part;
                pairs->has_forerunner[j] = true;
            }
        }
    }
}

// False if the map was loaded without its solids.
static bool find_nodes(const LevelReload *reload, NodeId map, Pairs *pairs) {
    const Solids *solids = reload->before->solids;
    bool is_solid = solids_part_count(solids) == 0;
    for (const Node *node = state_node(reload->original, map)->first_child; node;
         node = node->next) {
        const SolidPart *part = part_on(reload->original, node, solids);
        if (part) {
            pairs->nodes[part - solids_part(solids, 0)] = node->id;
            is_solid = true;
        }
    }
    return is_solid && level_can_be_solid(reload->scene, map);
}

static Status replace_parts(const LevelReload *reload, NodeId map, const Pairs *pairs,
                            Error *error) {
    const Solids *before = reload->before->solids, *after = reload->after->solids;
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < solids_part_count(before) && status == STATUS_OK; i++) {
        Node *node = state_find_node(reload->scene, pairs->nodes[i]);
        if (node && pairs->successors[i]) {
            status = renew(reload, node, solids_part(before, i), pairs->successors[i], error);
        } else {
            node_remove(reload->scene, pairs->nodes[i]);
        }
    }
    for (uint32_t j = 0; j < solids_part_count(after) && status == STATUS_OK; j++) {
        if (!pairs->has_forerunner[j]) {
            status = map_bodies_add_part(reload->scene, map, solids_part(after, j),
                                         reload->categories, reload->category_count, error);
        }
    }
    return status;
}

Status level_reload_solids(const LevelReload *reload, NodeId map, Error *error) {
    Pairs *pairs = calloc(1, sizeof *pairs);
    if (!pairs) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to reload a map's solids");
    }
    Status status = STATUS_OK;
    if (find_nodes(reload, map, pairs)) {
        pair_parts(reload, true, pairs);
        pair_parts(reload, false, pairs);
        status = replace_parts(reload, map, pairs, error);
    }
    free(pairs);
    return status;
}
