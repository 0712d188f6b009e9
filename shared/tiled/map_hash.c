#include "shared/tiled/map_hash.h"

#include <string.h>

#include "shared/base/hash.h"

static uint64_t add_text(uint64_t hash, const char *text) {
    return hash_add_bytes(hash, text, strlen(text));
}

static uint64_t add_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double number = numbers[i] == 0 ? 0 : numbers[i]; // Zero has two spellings.
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        hash = hash_add(hash, bits);
    }
    return hash;
}

static uint64_t add_properties(uint64_t hash, MapProperties properties) {
    for (uint32_t i = 0; i < properties.count; i++) {
        const MapProperty *property = &properties.items[i];
        hash = add_text(add_text(hash, property->name), property->text);
        hash = add_numbers(hash_add(hash, property->kind), &property->number, 1);
        hash = add_properties(hash, property->members);
    }
    return hash_add(hash, properties.count);
}

static uint64_t add_objects(uint64_t hash, const MapObject *objects, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const MapObject *object = &objects[i];
        const double numbers[] = {object->id,    object->kind,   object->x,        object->y,
                                  object->width, object->height, object->rotation, object->gid};
        hash = add_numbers(hash, numbers, COUNT_OF(numbers));
        for (uint32_t point = 0; point < object->point_count; point++) {
            const MapPoint at = object->points[point];
            hash = add_numbers(hash, (const double[]){at.x, at.y}, 2);
        }
        hash = add_text(add_text(hash, object->name), object->class_name);
        hash = add_properties(hash, object->properties);
    }
    return hash_add(hash, count);
}

static uint64_t add_layer(uint64_t hash, const MapLayer *layer) {
    const double numbers[] = {layer->kind, layer->parent, layer->offset.x, layer->offset.y};
    hash = add_numbers(hash, numbers, COUNT_OF(numbers));
    hash = add_text(add_text(hash, layer->name), layer->class_name);
    for (uint32_t i = 0; i < layer->chunk_count; i++) {
        const MapChunk *chunk = &layer->chunks[i];
        hash = hash_add(hash_add(hash, (uint32_t)chunk->x), (uint32_t)chunk->y);
        for (size_t cell = 0; cell < MAP_CHUNK_CELLS; cell++) {
            hash = hash_add(hash, chunk->gids[cell]);
        }
    }
    return add_objects(add_properties(hash, layer->properties), layer->objects,
                       layer->object_count);
}

static uint64_t add_tile(uint64_t hash, const Map *map, const MapTile *tile) {
    const MapTileset *set = &map->tilesets[tile->tileset];
    const double numbers[] = {tile->gid,
                              tile->width,
                              tile->height,
                              set->offset.x,
                              set->offset.y,
                              set->alignment.x,
                              set->alignment.y,
                              set->keeps_aspect,
                              set->draws_at_grid_size,
                              set->has_isometric_grid};
    hash = add_text(add_numbers(hash, numbers, COUNT_OF(numbers)), tile->class_name);
    return add_objects(add_properties(hash, tile->properties), tile->shapes, tile->shape_count);
}

uint64_t map_hash(const Map *map) {
    const double numbers[] = {map->orientation, map->infinite,   map->width,
                              map->height,      map->tile_width, map->tile_height,
                              map->hex_side,    map->staggers_x, map->staggers_even};
    uint64_t hash = add_text(add_numbers(0, numbers, COUNT_OF(numbers)), map->class_name);
    for (uint32_t i = 0; i < map->layer_count; i++) {
        hash = add_layer(hash, &map->layers[i]);
    }
    for (uint32_t i = 0; i < map->tile_count; i++) {
        hash = add_tile(hash, map, &map->tiles[i]);
    }
    return add_properties(hash, map->properties);
}
