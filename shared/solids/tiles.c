// Builds the stamps of a map's tiles, and the parts of its tile layers.
#include "shared/solids/state.h"

static Status number_material(Builder *builder, Material material, uint32_t *out) {
    Solids *solids = builder->solids;
    const uint32_t hash = material_hash(material, 0);
    uint32_t latest = 0;
    for (*out = id_map_get(&builder->material_indexes, hash, &latest) ? latest + 1 : 0; *out > 0;) {
        --*out;
        if (material_equals(solids->materials.items[*out], material)) {
            return STATUS_OK;
        }
    }
    *out = solids->materials.count;
    if (*out == SOLIDS_MATERIALS_MAX) {
        return error_set(builder->error, STATUS_FULL,
                         "%s: its tiles have over %d different sets of category, friction and "
                         "restitution; use fewer",
                         builder->map->path, SOLIDS_MATERIALS_MAX);
    }
    return id_map_put(&builder->material_indexes, hash, *out) &&
                   array_push(&solids->materials, material)
               ? STATUS_OK
               : builder_no_memory(builder);
}

static Status add_shapes(Builder *builder, Subject subject, const MapTile *tile, uint32_t flags,
                         Material material) {
    const Placement *placement = &builder->solids->placement;
    const Transform image = transform_multiply((Transform){{1, 0}, {0, -1}, {0, 0}},
                                               placement_tile(placement, tile, flags));
    material.wanted = true;
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < tile->shape_count && status == STATUS_OK; i++) {
        const MapObject *shape = &tile->shapes[i];
        const Material own = material_read(builder, subject, shape->properties);
        uint32_t number = 0;
        status = number_material(builder, material_merge(material, own), &number);
        if (status == STATUS_OK) {
            const Transform place =
                transform_multiply(image, placement_tile_shape(placement, tile, shape));
            status = shapes_add_object(builder, subject, shape, place, number);
        }
    }
    return status;
}

static Status end_stamp(Builder *builder, uint32_t first) {
    Solids *solids = builder->solids;
    const Stamp stamp = {first, solids->facts.count - first};
    solids->largest_stamp =
        stamp.count > solids->largest_stamp ? stamp.count : solids->largest_stamp;
    return array_push(&solids->stamps, stamp) ? STATUS_OK : builder_no_memory(builder);
}

// Only the first of a tile's stamps has a subject, so that each fault is told once.
static Status stamp_shapes(Builder *builder, Subject subject, const MapTile *tile,
                           Material material) {
    const Solids *solids = builder->solids;
    Status status = STATUS_OK;
    for (uint32_t flip = 0; flip < solids->flips && status == STATUS_OK; flip++) {
        const uint32_t first = solids->facts.count;
        const uint32_t flags = flip << (solids->flips == 16 ? 28 : 29);
        status = add_shapes(builder, flip == 0 ? subject : (Subject){0}, tile, flags, material);
        status = status == STATUS_OK ? end_stamp(builder, first) : status;
    }
    return status;
}

// A tile with no shapes fills its cell, if it is solid at all. `cells` has the first stamp, plus
// one, of each material that has been needed so far.
static Status stamp_cell(Builder *builder, Material material, uint32_t *cells, uint32_t *out) {
    const Solids *solids = builder->solids;
    const uint32_t first = solids->facts.count;
    uint32_t number = 0;
    Status status = number_material(builder, material, &number);
    if (status == STATUS_OK && cells[number] == 0) {
        cells[number] = solids->stamps.count + 1;
        status = shapes_add_cell(builder, number);
        for (uint32_t flip = 0; flip < solids->flips && status == STATUS_OK; flip++) {
            status = end_stamp(builder, first);
        }
    }
    *out = status == STATUS_OK ? cells[number] - 1 : 0;
    return status;
}

static Status measure_reaches(Builder *builder) {
    const Solids *solids = builder->solids;
    builder->reaches = calloc((size_t)solids->materials.count + 1, sizeof *builder->reaches);
    if (!builder->reaches) {
        return builder_no_memory(builder);
    }
    for (uint32_t i = 0; i < solids->materials.count; i++) {
        builder->reaches[i] = BOUNDS_EMPTY;
    }
    for (uint32_t i = 0; i < solids->facts.count; i++) {
        Bounds *reach = &builder->reaches[solids->facts.items[i].material];
        *reach = bounds_join(*reach, solids->facts.items[i].bounds);
    }
    return STATUS_OK;
}

Status tiles_make_stamps(Builder *builder) {
    Solids *solids = builder->solids;
    const Map *map = builder->map;
    solids->flips = map->orientation == MAP_HEXAGONAL ? 16 : 8;
    solids->first_stamps = calloc((size_t)map->tile_count + 1, sizeof *solids->first_stamps);
    if (!solids->first_stamps) {
        return builder_no_memory(builder);
    }
    uint32_t cells[SOLIDS_MATERIALS_MAX] = {0};
    Status status = STATUS_OK;
    for (uint32_t i = 0; i < map->tile_count && status == STATUS_OK; i++) {
        const MapTile *tile = &map->tiles[i];
        const Subject subject = {"tile", tile->id, map->tilesets[tile->tileset].name};
        const Material material = material_read(builder, subject, tile->properties);
        solids->first_stamps[i] = solids->stamps.count;
        status = tile->shape_count > 0
                     ? stamp_shapes(builder, subject, tile, material)
                     : stamp_cell(builder, material, cells, &solids->first_stamps[i]);
    }
    return status == STATUS_OK ? measure_reaches(builder) : status;
}

// What a layer knows of each of the tiles' materials.
typedef struct {
    Part *part;   // NULL if it is not solid there.
    Bounds reach; // Of its pieces, in any stamp.
    Bounds cells; // Around the origins of the cells that have it.
} Usage;

static Status count_laid_pieces(Builder *builder, const MapLayer *layer) {
    Solids *solids = builder->solids;
    for (uint32_t i = 0; i < layer->chunk_count; i++) {
        for (uint32_t cell = 0; cell < MAP_CHUNK_CELLS; cell++) {
            solids->laid_piece_count += cells_stamp(solids, layer->chunks[i].gids[cell]).count;
        }
    }
    if (solids->laid_piece_count <= SOLIDS_LAID_PIECES_MAX) {
        return STATUS_OK;
    }
    return error_set(builder->error, STATUS_FULL,
                     "%s: with the layer '%s', its cells hold over %d convex pieces; simplify its "
                     "tiles' collision shapes",
                     builder->map->path, layer->name, SOLIDS_LAID_PIECES_MAX);
}

static void measure_chunk(Builder *builder, const MapLayer *layer, const MapChunk *chunk,
                          Usage *usages) {
    const Solids *solids = builder->solids;
    for (int32_t i = 0; i < MAP_CHUNK_CELLS; i++) {
        const MapCell cell = {chunk->x + i % MAP_CHUNK_SIDE, chunk->y + i / MAP_CHUNK_SIDE};
        const Stamp stamp = cells_stamp(solids, cells_are_in_range(cell) ? chunk->gids[i] : 0);
        if (stamp.count == 0) {
            continue;
        }
        const Vec2 origin = cells_origin(solids, layer, cell);
        const Usage *last = NULL;
        for (uint32_t piece = stamp.first; piece < stamp.first + stamp.count; piece++) {
            Usage *usage = &usages[solids->facts.items[piece].material];
            if (usage != last && usage->part) {
                last = usage;
                usage->cells = bounds_join(usage->cells, (Bounds){origin, origin});
            }
        }
    }
}

static Status measure_parts(Builder *builder, const MapLayer *layer, Usage *usages) {
    const Solids *solids = builder->solids;
    uint32_t bits = 0;
    while (1U << bits < solids->largest_stamp) {
        bits++;
    }
    const uint64_t cells = TERRAIN_CHANGES_MAX + (uint64_t)layer->chunk_count * MAP_CHUNK_CELLS;
    if (cells << bits > UINT32_MAX) {
        return error_set(builder->error, STATUS_FULL,
                         "%s: a tile has %u convex pieces, too many for a layer as large as '%s'; "
                         "simplify its collision shapes",
                         builder->map->path, solids->largest_stamp, layer->name);
    }
    if (!cells_are_in_range((MapCell){layer->bounds.min_x, layer->bounds.min_y}) ||
        !cells_are_in_range((MapCell){layer->bounds.max_x, layer->bounds.max_y})) {
        builder_warn(builder, (Subject){"layer", layer->id, layer->name},
                     "tiles over 32767 cells from the origin are not solid; move them nearer");
    }
    for (uint32_t i = 0; i < layer->chunk_count; i++) {
        measure_chunk(builder, layer, &layer->chunks[i], usages);
    }
    for (const Usage *usage = usages; usage < usages + solids->materials.count; usage++) {
        Part *part = usage->part;
        if (part) {
            const Bounds all = {vec2_add(usage->cells.low, usage->reach.low),
                                vec2_add(usage->cells.high, usage->reach.high)};
            part->reach = bounds_join(part->reach, usage->reach);
            part->piece_bits = bits;
            part->shown.terrain.methods = &CELLS_METHODS;
            part->shown.terrain.bounds = bounds_join(part->shown.terrain.bounds, all);
            part->shown.terrain.stride = 2 * vec2_length(solids->placement.cell_size);
        }
    }
    return STATUS_OK;
}

// A part is made even for a material that the layer lacks, since the rules may set any tile there.
Status tiles_make_parts(Builder *builder, const MapLayer *layer, Material material) {
    const Solids *solids = builder->solids;
    Usage *usages = calloc((size_t)solids->materials.count + 1, sizeof *usages);
    if (!usages) {
        return builder_no_memory(builder);
    }
    Status status = STATUS_OK;
    bool any = false;
    for (uint32_t i = 0; i < solids->materials.count && status == STATUS_OK; i++) {
        const Material merged = material_merge(material, solids->materials.items[i]);
        usages[i] = (Usage){NULL, builder->reaches[i], BOUNDS_EMPTY};
        if (material_is_solid(merged)) {
            status = builder_find_part(builder, layer, merged, NULL, &usages[i].part);
        }
        if (usages[i].part) {
            usages[i].part->takes[i / 8] |= (uint8_t)(1U << i % 8);
            any = true;
        }
    }
    if (any && status == STATUS_OK) {
        status = count_laid_pieces(builder, layer);
        status = status == STATUS_OK ? measure_parts(builder, layer, usages) : status;
    }
    free(usages);
    return status;
}
