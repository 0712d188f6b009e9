#include "server/sim/map_bodies.h"

#include "server/sim/state.h"
#include "shared/base/utf8.h"

static Status read_categories(const SolidPart *part, const char *const *names, uint32_t count,
                              uint32_t *bits, Error *error) {
    static const char separators[] = ", \t\r\n";
    *bits = 0;
    for (const char *word = part->category; *(word += strspn(word, separators));) {
        const size_t size = strcspn(word, separators);
        uint32_t bit = 0;
        while (bit < count && (strlen(names[bit]) != size || memcmp(names[bit], word, size) != 0)) {
            bit++;
        }
        if (bit == count) {
            return error_set(error, STATUS_INVALID,
                             "in the map '%s', '%s' has the category '%.*s'; add it to "
                             "game.categories",
                             part->terrain.name, part->name, (int)size, word);
        }
        *bits |= 1U << bit;
        word += size;
    }
    return STATUS_OK;
}

Status map_bodies_name(Scene *scene, NodeId id, const SolidPart *part, Error *error) {
    char name[NODE_NAME_BYTES_MAX + 1];
    utf8_copy(name, sizeof name, part->name);
    return node_set_name(scene, id, *name ? name : NULL, error);
}

Status map_bodies_attach(Scene *scene, NodeId id, const SolidPart *part,
                         const char *const *categories, uint32_t category_count, Error *error) {
    BodyOptions options = world_default_body();
    options.owner = id;
    options.settings.friction = part->friction;
    options.settings.restitution = part->restitution;
    options.settings.one_way = (Vec2){0, part->one_way ? 1 : 0};
    Node *node = state_node(scene, id);
    Status status =
        read_categories(part, categories, category_count, &options.settings.category, error);
    if (status == STATUS_OK) {
        status = world_add_terrain(scene->world, &options, &part->terrain, &node->body, error);
    }
    if (status != STATUS_OK) {
        return status;
    }
    body_count_below(node->parent, 1);
    return body_follow(scene, node, FIELDS_POSE, FOLLOW_PLACE, error);
}

Status map_bodies_add_part(Scene *scene, NodeId parent, const SolidPart *part,
                           const char *const *categories, uint32_t category_count, Error *error) {
    NodeId id = 0;
    Status status = node_create(scene, parent, &id, error);
    if (status == STATUS_OK) {
        status = map_bodies_name(scene, id, part, error);
    }
    return status == STATUS_OK
               ? map_bodies_attach(scene, id, part, categories, category_count, error)
               : status;
}

Status map_bodies_add(Scene *scene, NodeId parent, const Solids *solids,
                      const char *const *categories, uint32_t category_count, Error *error) {
    REQUIRE(category_count <= BODY_CATEGORIES_MAX);
    if (state_node(scene, parent)->in_screen_space && solids_part_count(solids) > 0) {
        return error_set(error, STATUS_INVALID,
                         "a hud cannot hold bodies; add the map to the scene instead");
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < solids_part_count(solids) && status == STATUS_OK; i++) {
        status = map_bodies_add_part(scene, parent, solids_part(solids, i), categories,
                                     category_count, error);
    }
    return status;
}

Status map_bodies_set_tile(Scene *scene, NodeId parent, const Solids *solids, uint32_t layer,
                           MapCell cell, uint32_t gid, Error *error) {
    if (abs(cell.x) > TERRAIN_CELL_MAX || abs(cell.y) > TERRAIN_CELL_MAX) {
        return STATUS_OK;
    }
    Status status = STATUS_OK;
    for (const Node *node = state_node(scene, parent)->first_child; node && status == STATUS_OK;
         node = node->next) {
        const Terrain *terrain = node->body ? world_body_terrain(scene->world, node->body) : NULL;
        const SolidPart *part = terrain ? solids_part_of(solids, terrain) : NULL;
        if (part && part->layer == layer) {
            status =
                world_set_cell(scene->world, node->body, (TerrainCell){cell.x, cell.y, gid}, error);
        }
    }
    return status;
}
