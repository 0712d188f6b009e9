// The parts of an object layer. Each is a tree of pieces, numbered as they are in the geometry.
#include "shared/solids/state.h"

static uint64_t search_region(const Terrain *terrain, const TerrainChanges *changes, Bounds region,
                              TerrainVisit visit, void *context) {
    (void)changes;
    const Part *part = terrain->source;
    TreeSearch search;
    tree_search(&search, &part->tree, region);
    uint64_t work = 4;
    for (uint32_t number; tree_next(&search, &number) && visit(context, number);) {
        work++;
    }
    return work;
}

static PlacedPiece find_piece(const Terrain *terrain, const TerrainChanges *changes,
                              uint32_t number) {
    (void)changes;
    const Part *part = terrain->source;
    return shapes_piece(part->solids, number, (Vec2){0, 0});
}

static const TerrainMethods METHODS = {.search = search_region, .piece = find_piece};

// `shape` is the object itself, or one of its tile's. `place` leads to the map's pixels.
static Status add_shape(Builder *builder, const MapLayer *layer, const MapObject *object,
                        const MapObject *shape, Transform place, Material material) {
    const Solids *solids = builder->solids;
    const uint32_t first = solids->facts.count;
    if (!material_is_solid(material)) {
        return STATUS_OK;
    }
    Status status = shapes_add_object(builder, (Subject){"object", object->id, object->name}, shape,
                                      transform_multiply(solids->placement.to_scene, place), 0);
    Part *part = NULL;
    if (status == STATUS_OK && solids->facts.count > first) {
        status = builder_find_part(builder, layer, material, *object->name ? object : NULL, &part);
    }
    for (uint32_t i = first; part && i < solids->facts.count; i++) {
        const Bounds bounds = solids->facts.items[i].bounds;
        part->shown.terrain.bounds = bounds_join(part->shown.terrain.bounds, bounds);
        if (!array_push(&part->items, (TreeItem){bounds, i})) {
            return builder_no_memory(builder);
        }
    }
    return status;
}

static Status add_object(Builder *builder, const MapLayer *layer, const MapObject *object,
                         Material material) {
    const Placement *placement = &builder->solids->placement;
    const MapTile *tile =
        object->kind == MAP_OBJECT_TILE ? map_tile(builder->map, object->gid) : NULL;
    const Subject subject = {"object", object->id, object->name};
    material = material_merge(material, material_read(builder, subject, object->properties));
    if (!tile || tile->shape_count == 0) {
        material.wanted |= object->kind != MAP_OBJECT_TILE && !*object->class_name;
        material.forbidden |= object->kind == MAP_OBJECT_TEXT;
        return add_shape(builder, layer, object, object, placement_object(placement, layer, object),
                         material);
    }
    const Transform image = placement_tile_object(placement, layer, object, tile);
    material.wanted = true;
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < tile->shape_count && status == STATUS_OK; i++) {
        const MapObject *shape = &tile->shapes[i];
        const Material own = material_read(builder, (Subject){0}, shape->properties);
        status = add_shape(builder, layer, object, shape,
                           transform_multiply(image, placement_tile_shape(placement, tile, shape)),
                           material_merge(material, own));
    }
    return status;
}

static bool finish_part(Part *part) {
    Terrain *terrain = &part->shown.terrain;
    const float across = vec2_length(vec2_subtract(terrain->bounds.high, terrain->bounds.low));
    terrain->methods = &METHODS;
    terrain->stride = 16 + 2 * across / sqrtf((float)part->items.count);
    const bool built = tree_build(&part->tree, part->items.items, part->items.count);
    array_free(&part->items);
    return built;
}

Status objects_make_parts(Builder *builder, const MapLayer *layer, Material material) {
    const Solids *solids = builder->solids;
    const uint32_t first = solids->parts.count;
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < layer->object_count && status == STATUS_OK; i++) {
        status = add_object(builder, layer, &layer->objects[i], material);
    }
    for (uint32_t i = first; i < solids->parts.count && status == STATUS_OK; i++) {
        status = finish_part(solids->parts.items[i]) ? STATUS_OK : builder_no_memory(builder);
    }
    return status;
}
