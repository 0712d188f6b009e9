#include <string.h>

#include "shared/tiled/readers.h"

enum { PARALLAX_MAX = 10000 };

MapLayer layers_blank(MapLayerKind kind) {
    return (MapLayer){.kind = kind,
                      .name = "",
                      .class_name = "",
                      .parent = -1,
                      .visible = true,
                      .opacity = 1,
                      .tint = UINT32_MAX,
                      .parallax = {1, 1},
                      .blend_mode = "normal",
                      .bounds = {0, 0, -1, -1},
                      .image.path = ""};
}

static bool find_kind(Loader *loader, Element element, MapLayerKind *out) {
    static const char *const TAGS[] = {"layer", "objectgroup", "imagelayer", "group"};
    static const char *const TYPES[] = {"tilelayer", "objectgroup", "imagelayer", "group"};
    const char *word = element.xml ? element.xml->name : element_peek(element, "type");
    if (!word) {
        element_fail(loader, element, STATUS_INVALID,
                     "the layer needs a type, such as \"tilelayer\"");
        return false;
    }
    for (size_t kind = 0; kind < COUNT_OF(TAGS); kind++) {
        if (strcmp(word, element.xml ? TAGS[kind] : TYPES[kind]) == 0) {
            *out = (MapLayerKind)kind;
            return true;
        }
    }
    if (!element.xml) { // In XML, the parent has already named the children that it does not know.
        loader_warn(loader, element.source->path,
                    "layers of type \"%s\" are not supported, and are left out", word);
    }
    return false;
}

static uint32_t multiply_colors(uint32_t a, uint32_t b) {
    uint32_t product = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        product |= ((a >> shift & 0xFF) * (b >> shift & 0xFF) + 127) / 255 << shift;
    }
    return product;
}

static uint32_t read_tint(Loader *loader, Element element) {
    const char *text = element_peek(element, "tintcolor");
    const uint32_t tint = element_color(loader, element, "tintcolor", UINT32_MAX);
    if (text && *text != '#' && tint != UINT32_MAX) {
        loader_warn(loader, element.source->path,
                    "tintcolor \"%s\" is ignored, as it is in Tiled; begin it with #", text);
        return UINT32_MAX;
    }
    return tint;
}

static void read_look(Loader *loader, Element element, const MapLayer *group, MapLayer *layer) {
    // Before Tiled 0.15, x and y placed an image layer.
    const bool is_old = layer->kind == MAP_LAYER_IMAGE && !element_has(element, "offsetx") &&
                        !element_has(element, "offsety");
    layer->offset.x =
        group->offset.x + element_pixels(loader, element, is_old ? "x" : "offsetx", 0);
    layer->offset.y =
        group->offset.y + element_pixels(loader, element, is_old ? "y" : "offsety", 0);
    layer->parallax.x = group->parallax.x * element_number(loader, element, "parallaxx", 1,
                                                           -PARALLAX_MAX, PARALLAX_MAX);
    layer->parallax.y = group->parallax.y * element_number(loader, element, "parallaxy", 1,
                                                           -PARALLAX_MAX, PARALLAX_MAX);
    layer->visible = element_flag(loader, element, "visible", true) && group->visible;
    layer->opacity = group->opacity * element_number(loader, element, "opacity", 1, 0, 1);
    layer->tint = multiply_colors(group->tint, read_tint(loader, element));
    const char *mode = element_text(loader, element, "mode", "normal");
    layer->blend_mode = strcmp(mode, "normal") == 0 ? group->blend_mode : mode;
}

static void read_content(Loader *loader, Element element, MapLayer *layer) {
    switch (layer->kind) {
    case MAP_LAYER_TILES:
        cells_read(loader, element, layer);
        break;
    case MAP_LAYER_OBJECTS:
        layer->draws_top_down =
            element_choice(loader, element, "draworder", " topdown index ") == 0;
        layer->color = element_color(loader, element, "color", 0);
        layer->objects = objects_read(loader, element, false, &layer->object_count);
        break;
    case MAP_LAYER_IMAGE:
        layer->image = tileset_read_image(loader, element);
        layer->repeats_x = element_flag(loader, element, "repeatx", false);
        layer->repeats_y = element_flag(loader, element, "repeaty", false);
        break;
    case MAP_LAYER_GROUP:
        break;
    }
}

static void read_group(Loader *loader, Element parent, const MapLayer *group, int32_t group_index,
                       int depth) {
    if (depth > MAP_DEPTH_MAX) {
        element_fail(loader, parent, STATUS_FULL, "groups are nested over %d deep; flatten them",
                     MAP_DEPTH_MAX);
    }
    ElementList list = element_list(parent, NULL, "layers");
    for (Element element; element_next(loader, &list, &element);) {
        MapLayerKind kind;
        if (!find_kind(loader, element, &kind)) {
            continue;
        }
        if (loader->layers.count == MAP_LAYERS_MAX) {
            element_fail(loader, element, STATUS_FULL, "there are over %d layers; merge some",
                         MAP_LAYERS_MAX);
        }
        element_expect(loader, element, "a layer",
                       " id name class type x y width height startx starty opacity visible locked"
                       " tintcolor offsetx offsety parallaxx parallaxy mode properties"
                       " propertytypes data chunks encoding compression color draworder object"
                       " objects image imagewidth imageheight transparentcolor repeatx repeaty"
                       " layers layer objectgroup imagelayer group ");
        MapLayer layer = layers_blank(kind);
        layer.parent = group_index;
        layer.id = element_whole(loader, element, "id", 0, UINT32_MAX);
        layer.name = element_text(loader, element, "name", "");
        layer.class_name = element_text(loader, element, "class", "");
        layer.properties =
            properties_complete(loader, layer.class_name, properties_read(loader, element));
        read_look(loader, element, group, &layer);
        read_content(loader, element, &layer);
        if (loader_got_memory(loader, array_push(&loader->layers, layer)) &&
            kind == MAP_LAYER_GROUP) {
            read_group(loader, element, &layer, (int32_t)loader->layers.count - 1, depth + 1);
        }
    }
}

void layers_read(Loader *loader, Element map) {
    const MapLayer top = layers_blank(MAP_LAYER_GROUP);
    read_group(loader, map, &top, -1, 0);
}
