// The parts of map_load, each of which reads one kind of element.
#pragma once

#include "shared/tiled/element.h"

// properties.c

// What the element itself sets, with its class values filled in from their classes.
MapProperties properties_read(Loader *loader, Element element);
// The same from the older JSON form: values by name, and their types by name.
MapProperties properties_read_table(Loader *loader, Element values, Element types);
MapProperties properties_read_members(Loader *loader, Element class_definition);
MapProperties properties_merge(Loader *loader, MapProperties under, MapProperties over);
// Lays `own` over the class's defaults, and counts the result against the limits.
MapProperties properties_complete(Loader *loader, const char *class_name, MapProperties own);

// weight.c. These count against the limits what a thing has, its own or shared.
void weight_add_properties(Loader *loader, MapProperties properties);
void weight_add_object(Loader *loader, const MapObject *object); // Apart from its properties.

// classes.c

void classes_open(Loader *loader); // From the project that the map belongs to, if there is one.
void classes_close(Loader *loader);
MapProperties classes_defaults(Loader *loader, const char *name);

// tilesets.c and tileset_image.c

MapImage tileset_read_image(Loader *loader, Element owner); // Of a tileset, a tile or a layer.
// Adds the tileset that the element holds or names. Its gids stop short of `gid_end`.
void tileset_read(Loader *loader, Element element, uint32_t first_gid, uint32_t gid_end);
void tileset_read_all(Loader *loader, Element map);
// The tileset that a template names, added if the map lacks it. It moves when another is added.
const MapTileset *tileset_adopt(Loader *loader, Element reference);
// `gid` if it is a tile's and its number is below `gid_end`; otherwise 0, with a warning.
uint32_t tileset_check_gid(Loader *loader, const char *file, uint32_t gid, uint32_t gid_end);

// objects.c

// The objects of a layer or, with `are_shapes`, the collision shapes of a tile.
const MapObject *objects_read(Loader *loader, Element group, bool are_shapes, uint32_t *count);
MapObject objects_read_template(Loader *loader, Element template_root);

// layers.c, cells.c and cell_data.c

void layers_read(Loader *loader, Element map);
MapLayer layers_blank(MapLayerKind kind);
void cells_read(Loader *loader, Element element, MapLayer *layer);
void cells_fill(Loader *loader, uint32_t *gids, uint32_t width, uint32_t height, MapLayer *layer);
// Fills `gids` from a layer or a chunk, in the encoding that `format` states.
void cell_data_decode(Loader *loader, Element format, Element holder, uint32_t width,
                      uint32_t height, uint32_t *gids);

// specimen.c: a tileset or a template as a small map.

void specimen_of_tileset(Loader *loader, Element root);
void specimen_of_template(Loader *loader, Element root);

// map.c

uint32_t map_chunk_slot(const MapLayer *layer, int32_t x, int32_t y); // Its own, or an empty one.
MapBounds map_bounds_join(MapBounds a, MapBounds b);
