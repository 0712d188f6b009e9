#include "shared/physics/ground.h"

#include "shared/base/hash.h"
#include "shared/physics/finder.h"
#include "shared/physics/roster.h"
#include "shared/physics/save_parts.h"
#include "shared/physics/sleep.h"
#include "shared/physics/step.h"

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for a map's bodies");
}

static bool overlap(Bounds a, Bounds b) {
    return a.low.x <= b.high.x && a.low.y <= b.high.y && a.high.x >= b.low.x && a.high.y >= b.low.y;
}

static bool is_unmoved(const Body *body) {
    return body->position.x == 0 && body->position.y == 0 && body->angle == 0;
}

static Bounds to_world(const Body *body, Bounds own) {
    return is_unmoved(body) || own.low.x > own.high.x
               ? own
               : finder_transform(own, body->rotation, body->position);
}

Bounds ground_bounds(const Ground *ground) {
    return ground->changes.cells.count > 0
               ? bounds_join(ground->terrain->bounds, ground->changes.bounds)
               : ground->terrain->bounds;
}

Bounds ground_extent(const World *world, const Body *body) {
    return to_world(body, ground_bounds(ground_of(world, body)));
}

PlacedPiece ground_piece(const World *world, const Body *body, uint32_t number) {
    const Ground *ground = ground_of(world, body);
    PlacedPiece placed = ground->terrain->methods->piece(ground->terrain, &ground->changes, number);
    placed.position = vec2_add(body->position, rotation_apply(body->rotation, placed.position));
    placed.rotation = body->rotation;
    return placed;
}

uint64_t ground_search(const World *world, const Body *body, Bounds region, TerrainVisit visit,
                       void *context) {
    const Ground *ground = ground_of(world, body);
    if (!is_unmoved(body)) {
        const Rotation back = rotation_inverse(body->rotation);
        region =
            finder_transform(region, back, vec2_scale(rotation_apply(back, body->position), -1));
    }
    const Bounds own = ground_bounds(ground);
    if (!overlap(own, region)) {
        return 1;
    }
    const Bounds both = {{greater(region.low.x, own.low.x), greater(region.low.y, own.low.y)},
                         {lesser(region.high.x, own.high.x), lesser(region.high.y, own.high.y)}};
    return 1 + ground->terrain->methods->search(ground->terrain, &ground->changes, both, visit,
                                                context);
}

void ground_begin_step(World *world) {
    uint32_t flags = 0;
    for (uint32_t i = 0; i < world->grounds.count; i++) {
        flags |= world->bodies.items[world->grounds.items[i].slot].flags;
    }
    for (uint32_t slot = 0; flags & (BODY_FRESH | BODY_CHANGED) && slot < world->bodies.count;
         slot++) {
        roster_activate(world, &world->bodies.items[slot]);
    }
}

// There is room in `grounds`. Like a body of edges, it has no area and is never dynamic.
static void adopt(World *world, Body *body, uint32_t slot, const Terrain *terrain) {
    const uint64_t name = hash_add_bytes(0, terrain->name, strlen(terrain->name));
    body->geometry_hash = (uint32_t)hash_add_bytes(name, terrain->key, strlen(terrain->key));
    body->flags &= ~(uint32_t)BODY_SIMPLE;
    body->flags |= BODY_TERRAIN | BODY_HAS_EDGE | (terrain->is_sensor ? BODY_SENSOR : 0U);
    body->first_piece = world->grounds.count;
    body->piece_count = 0;
    body->area = body->gyration = 0;
    body->reach = 1; // With none it would count as round, and never turn.
    body_set_angle(body, body->angle);
    world->grounds.items[world->grounds.count++] = (Ground){.terrain = terrain, .slot = slot};
}

// It is born a circle, so that it is checked and enrolled as any body is.
Status world_add_terrain(World *world, const BodyOptions *options, const Terrain *terrain,
                         BodyId *out, Error *error) {
    const Shape circle = {.kind = SHAPE_CIRCLE, .radius = 1};
    BodyOptions still = {options->owner,
                         options->position,
                         options->rotation,
                         {0, 0},
                         0,
                         options->settings,
                         &circle,
                         1};
    still.settings.dynamic = false;
    *out = 0;
    if (!array_reserve(&world->grounds, (size_t)world->grounds.count + 1)) {
        return no_memory(error);
    }
    const Status status = world_add_body(world, &still, out, error);
    if (status == STATUS_OK) {
        adopt(world, body_at(world, *out), *out - 1, terrain);
        body_drop_pieces(world, 1);
    }
    return status;
}

const Terrain *world_body_terrain(const World *world, BodyId id) {
    const Body *body = body_at(world, id);
    return body->flags & BODY_TERRAIN ? ground_of(world, body)->terrain : NULL;
}

void world_set_terrain_lookup(World *world, TerrainLookup lookup, const void *context) {
    world->find_terrain = lookup;
    world->find_terrain_context = context;
}

static uint32_t hash_change(uint32_t index, TerrainCell cell) {
    return (uint32_t)hash_add(hash_add(index, terrain_place(cell.x, cell.y)), cell.value);
}

static Status record(Ground *ground, Body *body, TerrainCell cell, Error *error) {
    TerrainChanges *changes = &ground->changes;
    uint32_t index = changes->cells.count;
    if (terrain_find_change(changes, cell.x, cell.y, &index)) {
        body->geometry_hash -= hash_change(index, changes->cells.items[index]);
    } else {
        index = changes->cells.count;
        if (index == TERRAIN_CHANGES_MAX) {
            return error_set(
                error, STATUS_FULL,
                "over %d solid tiles of one layer have been changed; load the map anew",
                TERRAIN_CHANGES_MAX);
        }
        if (!array_reserve(&changes->cells, (size_t)index + 1) ||
            !id_map_put(&changes->places, terrain_place(cell.x, cell.y), index)) {
            return no_memory(error);
        }
        const Bounds bounds = ground->terrain->methods->cell_bounds(ground->terrain, cell);
        changes->bounds = index == 0 ? bounds : bounds_join(changes->bounds, bounds);
        changes->cells.count++;
    }
    changes->cells.items[index] = cell;
    body->geometry_hash += hash_change(index, cell);
    return STATUS_OK;
}

static bool is_in_region(const World *world, const Body *body, Bounds region) {
    for (uint32_t number = 0; number < body->piece_count; number++) {
        const PlacedPiece placed = body_piece(world, body, number);
        if (overlap(piece_bounds(&placed), region)) {
            return true;
        }
    }
    return false;
}

// A settled body that does not sleep is visited again too, as its touches may begin or end.
static void rouse(World *world, Bounds region) {
    const Roster *roster = &world->roster;
    const uint32_t count = world->sleep.ring.count > 0 ? roster->active.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        Body *body = &world->bodies.items[(uint32_t)roster->active.items[i]];
        if (body->flags & BODY_ASLEEP && is_in_region(world, body, region)) {
            sleep_wake_island(world, body, BODY_CALM_FLAGS);
        }
    }
    TreeSearch search;
    tree_search(&search, &roster->tree, region);
    for (uint32_t leaf; tree_next(&search, &leaf);) {
        Body *body = &world->bodies.items[roster->leaves.items[leaf].slot];
        if ((body->flags & (BODY_SETTLED | BODY_ASLEEP)) == (BODY_SETTLED | BODY_ASLEEP)) {
            sleep_wake_island(world, body, BODY_CALM_FLAGS);
        }
        roster_activate(world, body);
    }
}

Status world_set_cell(World *world, BodyId id, TerrainCell cell, Error *error) {
    Body *body = body_at(world, id);
    REQUIRE(body->flags & BODY_TERRAIN && abs(cell.x) <= TERRAIN_CELL_MAX &&
            abs(cell.y) <= TERRAIN_CELL_MAX);
    Ground *ground = ground_of(world, body);
    const Terrain *terrain = ground->terrain;
    if (!terrain->methods->alters || !terrain->methods->alters(terrain, &ground->changes, cell)) {
        return STATUS_OK;
    }
    const Status status = record(ground, body, cell, error);
    if (status == STATUS_OK) {
        const Bounds near = to_world(body, terrain->methods->cell_bounds(terrain, cell));
        const Vec2 margin = {2 * CONTACT_MARGIN, 2 * CONTACT_MARGIN};
        finder_reshaped(world, body);
        rouse(world, (Bounds){vec2_subtract(near.low, margin), vec2_add(near.high, margin)});
    }
    return status;
}

Status ground_clone(World *world, BodyId id, const BodyOptions *options, BodyId *out,
                    Error *error) {
    const Ground source = *ground_of(world, body_at(world, id));
    Status status = world_add_terrain(world, options, source.terrain, out, error);
    for (uint32_t i = 0; i < source.changes.cells.count && status == STATUS_OK; i++) {
        Body *copy = body_at(world, *out);
        status = record(ground_of(world, copy), copy, source.changes.cells.items[i], error);
    }
    if (status != STATUS_OK && *out) {
        world_remove_body(world, *out);
        *out = 0;
    }
    return status;
}

static void free_changes(TerrainChanges *changes) {
    array_free(&changes->cells);
    id_map_free(&changes->places);
}

void ground_remove(World *world, const Body *body) {
    Ground *ground = ground_of(world, body);
    free_changes(&ground->changes);
    *ground = world->grounds.items[--world->grounds.count];
    world->bodies.items[ground->slot].first_piece = body->first_piece;
}

void ground_free_all(World *world) {
    for (uint32_t i = 0; i < world->grounds.count; i++) {
        free_changes(&world->grounds.items[i].changes);
    }
    array_free(&world->grounds);
}

size_t ground_bytes(const World *world) {
    size_t bytes = world->grounds.capacity * sizeof(Ground);
    for (uint32_t i = 0; i < world->grounds.count; i++) {
        const TerrainChanges *changes = &world->grounds.items[i].changes;
        bytes += changes->cells.capacity * sizeof(TerrainCell) +
                 (size_t)changes->places.capacity * 2 * sizeof(uint32_t);
    }
    return bytes;
}

void ground_write(const Ground *ground, Writer *writer) {
    writer_array(writer, 3);
    writer_text(writer, ground->terrain->name, strlen(ground->terrain->name));
    writer_text(writer, ground->terrain->key, strlen(ground->terrain->key));
    writer_array(writer, 3 * (size_t)ground->changes.cells.count);
    for (uint32_t i = 0; i < ground->changes.cells.count; i++) {
        const TerrainCell cell = ground->changes.cells.items[i];
        writer_int(writer, cell.x);
        writer_int(writer, cell.y);
        writer_uint(writer, cell.value);
    }
}

Status ground_read(World *world, Body *body, Reader *reader, Error *error) {
    Reader values = reader_array(reader);
    char name[TERRAIN_TEXT_MAX];
    char key[TERRAIN_TEXT_MAX];
    reader_string(&values, name, sizeof name);
    reader_string(&values, key, sizeof key);
    Reader cells = reader_array(&values);
    *reader->failed |= body->request || body->velocity.x != 0 || body->velocity.y != 0 ||
                       body->spin != 0 || body->flags & BODY_DYNAMIC;
    if (*reader->failed) {
        return STATUS_OK;
    }
    const Terrain *terrain =
        world->find_terrain ? world->find_terrain(world->find_terrain_context, name, key) : NULL;
    if (!terrain || (cells.left > 0 && !terrain->methods->cell_bounds)) {
        return error_set(error, STATUS_NOT_FOUND,
                         "the saved match uses the solids '%s' of the map '%s', which the game no "
                         "longer has; put the map back as it was",
                         key, name);
    }
    if (!array_reserve(&world->grounds, (size_t)world->grounds.count + 1)) {
        return no_memory(error);
    }
    adopt(world, body, world->bodies.count, terrain);
    Status status = STATUS_OK;
    while (cells.left > 0 && !*reader->failed && status == STATUS_OK) {
        TerrainCell cell = {.x = (int32_t)reader_int(&cells, -TERRAIN_CELL_MAX, TERRAIN_CELL_MAX)};
        cell.y = (int32_t)reader_int(&cells, -TERRAIN_CELL_MAX, TERRAIN_CELL_MAX);
        cell.value = reader_uint32(&cells);
        status = record(ground_of(world, body), body, cell, error);
    }
    return status;
}
