// Templates, tiles and classes are shared by all that use them, so a small model can be vast to
// whoever walks it, to hash it, draw it or make it solid. Each use is counted as if written out.
#include <string.h>

#include "shared/tiled/readers.h"

static void add_bytes(Loader *loader, size_t bytes) {
    loader_count(
        loader, &loader->use_bytes, bytes, MAP_USES_BYTES_MAX,
        "bytes of text, points and shapes, counting each use of a template, tile or class");
}

static void add_properties(Loader *loader, MapProperties properties, int depth) {
    if (properties.count > 0 && depth > MAP_DEPTH_MAX && loader_ok(loader)) {
        loader->status =
            error_set(loader->error, STATUS_FULL,
                      "%s: property \"%s\" is nested over %d deep; flatten its classes",
                      loader->map->path, properties.items[0].name, MAP_DEPTH_MAX);
    }
    loader_count(loader, &loader->value_count, properties.count, MAP_VALUES_MAX,
                 "property values, counting inherited ones");
    for (uint32_t i = 0; i < properties.count && loader_ok(loader); i++) {
        const MapProperty *property = &properties.items[i];
        add_bytes(loader,
                  strlen(property->name) + strlen(property->type_name) + strlen(property->text));
        add_properties(loader, property->members, depth + 1);
    }
}

void weight_add_properties(Loader *loader, MapProperties properties) {
    add_properties(loader, properties, 0);
}

void weight_add_object(Loader *loader, const MapObject *object) {
    add_bytes(loader, sizeof *object + strlen(object->name) + strlen(object->class_name) +
                          object->point_count * sizeof(MapPoint));
    if (object->text) {
        add_bytes(loader, strlen(object->text->text) + strlen(object->text->font));
    }
    const MapTile *tile = map_tile(loader->map, object->gid);
    if (!tile) {
        return;
    }
    add_bytes(loader, tile->frame_count * sizeof(MapFrame));
    for (uint32_t i = 0; i < tile->shape_count && loader_ok(loader); i++) {
        weight_add_object(loader, &tile->shapes[i]); // A shape is never a tile.
        weight_add_properties(loader, tile->shapes[i].properties);
    }
}
