#include <math.h>
#include <string.h>

#include "shared/content/numeral.h"
#include "shared/tiled/readers.h"

#define SPACES " \t\r\n"

static const MapObject BLANK = {.name = "", .class_name = "", .opacity = 1, .visible = true};

static bool parse_coordinate(const char *text, size_t length, double *out) {
    char number[64] = "";
    memcpy(number, text, length < sizeof number ? length : 0);
    return !strchr(number, ',') && numeral_parse(number, out) && fabs(*out) <= MAP_PIXELS_MAX;
}

static void read_xml_points(Loader *loader, Element shape, MapObject *object) {
    const char *text = element_peek(shape, "points");
    text = text ? text : "";
    size_t commas = 0;
    for (const char *next = text; *next; next++) {
        commas += *next == ',';
    }
    MapPoint *points = loader_allocate(loader, commas, sizeof *points);
    object->points = points;
    for (text += strspn(text, SPACES); *text && loader_ok(loader); text += strspn(text, SPACES)) {
        const size_t length = strcspn(text, SPACES), split = strcspn(text, "," SPACES);
        MapPoint point;
        if (!points || split == length || !parse_coordinate(text, split, &point.x) ||
            !parse_coordinate(text + split + 1, length - split - 1, &point.y)) {
            element_fail(loader, shape, STATUS_INVALID,
                         "point %u is not a position; write points like \"0,0 16,8.5\"",
                         object->point_count + 1);
            return;
        }
        points[object->point_count++] = point;
        text += length;
    }
}

static void read_points(Loader *loader, Element element, const char *name, MapObject *object) {
    object->point_count = 0;
    if (element.xml) {
        read_xml_points(loader, element_child(element, name), object);
        return;
    }
    ElementList list = element_list(element, NULL, name);
    MapPoint *points = loader_allocate(loader, element_count(loader, list), sizeof *points);
    object->points = points;
    for (Element point; points && element_next(loader, &list, &point); object->point_count++) {
        points[object->point_count].x = element_pixels(loader, point, "x", 0);
        points[object->point_count].y = element_pixels(loader, point, "y", 0);
    }
}

static const MapText *read_text(Loader *loader, Element element) {
    element_expect(loader, element, "a text",
                   " text fontfamily pixelsize wrap color bold italic underline strikeout kerning"
                   " halign valign ");
    MapText text;
    text.text = element.xml ? loader_keep(loader, element.xml->text)
                            : element_text(loader, element, "text", "");
    text.font = element_text(loader, element, "fontfamily", "sans-serif");
    text.pixel_size = element_whole(loader, element, "pixelsize", 16, MAP_TILE_SIDE_MAX);
    text.color = element_color(loader, element, "color", 0xFF);
    text.horizontal =
        (MapTextAlign)element_choice(loader, element, "halign", " left center right justify ");
    text.vertical = (MapTextAlign)element_choice(loader, element, "valign", " top center bottom ");
    text.wrap = element_flag(loader, element, "wrap", false);
    text.bold = element_flag(loader, element, "bold", false);
    text.italic = element_flag(loader, element, "italic", false);
    text.underline = element_flag(loader, element, "underline", false);
    text.strikeout = element_flag(loader, element, "strikeout", false);
    text.kerning = element_flag(loader, element, "kerning", true);
    return loader_copy(loader, &text, 1, sizeof text);
}

static void set_kind(MapObject *object, MapObjectKind kind) {
    object->kind = kind;
    object->points = NULL;
    object->point_count = 0;
    object->text = NULL;
    object->gid = 0;
}

static void read_shape(Loader *loader, Element element, MapObject *object) {
    static const char *const NAMES[] = {
        [MAP_OBJECT_ELLIPSE] = "ellipse",   [MAP_OBJECT_CAPSULE] = "capsule",
        [MAP_OBJECT_POINT] = "point",       [MAP_OBJECT_POLYGON] = "polygon",
        [MAP_OBJECT_POLYLINE] = "polyline", [MAP_OBJECT_TEXT] = "text"};
    for (MapObjectKind kind = MAP_OBJECT_ELLIPSE; kind <= MAP_OBJECT_TEXT; kind++) {
        const Element shape = element_child(element, NAMES[kind]);
        const bool is_flag = element.json && kind <= MAP_OBJECT_POINT;
        if (!element_exists(shape) ||
            (is_flag && !element_flag(loader, element, NAMES[kind], false))) {
            continue;
        }
        set_kind(object, kind);
        if (kind == MAP_OBJECT_TEXT) {
            object->text = read_text(loader, shape);
        } else if (kind == MAP_OBJECT_POLYGON || kind == MAP_OBJECT_POLYLINE) {
            read_points(loader, element, NAMES[kind], object);
        }
    }
}

// Lays what the element says, apart from its gid, over a template's object or a blank one.
static MapObject read_over(Loader *loader, Element element, MapObject object) {
    element_expect(loader, element, "an object",
                   " id x y width height name type class gid rotation opacity visible template"
                   " properties propertytypes ellipse capsule point polygon polyline text ");
    object.id = element_whole(loader, element, "id", 0, UINT32_MAX);
    object.name = element_text(loader, element, "name", object.name);
    object.class_name = element_class(loader, element, object.class_name);
    object.x = element_pixels(loader, element, "x", 0);
    object.y = element_pixels(loader, element, "y", 0);
    object.width = element_pixels(loader, element, "width", object.width);
    object.height = element_pixels(loader, element, "height", object.height);
    object.rotation = element_pixels(loader, element, "rotation", object.rotation);
    object.opacity = element_number(loader, element, "opacity", object.opacity, 0, 1);
    object.visible = element_flag(loader, element, "visible", object.visible);
    object.properties =
        properties_merge(loader, object.properties, properties_read(loader, element));
    read_shape(loader, element, &object);
    return object;
}

// An object whose tile is gone keeps its place and its properties, as a point.
static void set_tile(MapObject *object, uint32_t checked_gid) {
    set_kind(object, checked_gid ? MAP_OBJECT_TILE : MAP_OBJECT_POINT);
    object->gid = checked_gid;
}

// Refusing this also ends any cycle from a tileset through a template and back.
static uint32_t read_gid(Loader *loader, Element element, bool is_shape) {
    const uint32_t gid = element_whole(loader, element, "gid", 0, UINT32_MAX);
    if (gid && is_shape) {
        element_fail(loader, element, STATUS_INVALID,
                     "a tile cannot be another tile's collision shape; draw a shape instead");
        return 0;
    }
    return gid;
}

static MapObject read_template(Loader *loader, Element root, bool is_shape) {
    const Element element = element_child(root, "object"), tileset = element_child(root, "tileset");
    if (root.source->kind != MAP_FILE_TEMPLATE || !element_exists(element)) {
        element_fail(loader, root, STATUS_INVALID,
                     "this is not a template with an object in it; save it from Tiled");
    } else if (element_has(element, "template")) {
        element_fail(loader, element, STATUS_INVALID,
                     "a template cannot use a template; detach its object in Tiled");
    }
    MapObject object = read_over(loader, element, BLANK);
    const uint32_t gid = read_gid(loader, element, is_shape), number = gid & MAP_GID_NUMBER;
    if (number == 0) {
        return object;
    }
    const uint32_t first = element_whole(loader, tileset, "firstgid", 1, MAP_GID_NUMBER);
    if (!element_has(tileset, "source") || number < first) {
        element_fail(loader, element, STATUS_INVALID,
                     "the template names no tileset file for gid %u; save it from Tiled", number);
        return object;
    }
    const MapTileset *adopted = tileset_adopt(loader, tileset);
    if (adopted) {
        const uint32_t moved = adopted->first_gid + (number - first);
        const MapTile *tile = moved <= MAP_GID_NUMBER ? map_tile(loader->map, moved) : NULL;
        const bool is_there = tile && &loader->tilesets.items[tile->tileset] == adopted;
        set_tile(&object, tileset_check_gid(loader, root.source->path, gid - number + moved,
                                            is_there ? UINT32_MAX : 0));
    }
    return object;
}

static MapObject find_template(Loader *loader, Element instance, bool is_shape) {
    const FolderFile *file = element_file(loader, instance, "template");
    if (!file) {
        return BLANK;
    }
    const json_t *index = json_object_get(loader->template_indexes, file->path);
    const MapObject *known = index ? &loader->templates.items[json_integer_value(index)] : NULL;
    if (known && !(is_shape && known->gid)) {
        return *known;
    }
    if (loader->templates.count == MAP_TEMPLATES_MAX) {
        element_fail(loader, instance, STATUS_FULL, "there are over %d templates; use fewer",
                     MAP_TEMPLATES_MAX);
    }
    Source source;
    source_open(loader, file, &source);
    const MapObject object = read_template(loader, source.root, is_shape);
    source_close(&source);
    loader_got_memory(loader,
                      array_push(&loader->templates, object) &&
                          !json_object_set_new_nocheck(loader->template_indexes, file->path,
                                                       json_integer(loader->templates.count - 1)));
    return object;
}

// Adds what comes from its tile and from its class.
static MapObject inherit(Loader *loader, MapObject object) {
    const MapTile *tile = map_tile(loader->map, object.gid);
    if (tile) {
        const MapProperties under = loader->tile_properties.items[tile - loader->map->tiles];
        object.properties = properties_merge(loader, under, object.properties);
        object.class_name = *object.class_name ? object.class_name : tile->class_name;
        object.width = object.width != 0 ? object.width : tile->width;
        object.height = object.height != 0 ? object.height : tile->height;
    }
    object.properties = properties_complete(loader, object.class_name, object.properties);
    weight_add_object(loader, &object);
    return object;
}

const MapObject *objects_read(Loader *loader, Element group, bool are_shapes, uint32_t *count) {
    ElementList list = element_list(group, "object", "objects");
    const uint32_t total = element_count(loader, list);
    loader_count(loader, &loader->object_count, total, MAP_OBJECTS_MAX, "objects");
    MapObject *objects = loader_allocate(loader, total, sizeof *objects);
    *count = 0;
    for (Element element; objects && element_next(loader, &list, &element);) {
        const bool is_instance = element_has(element, "template");
        MapObject object = read_over(
            loader, element, is_instance ? find_template(loader, element, are_shapes) : BLANK);
        const uint32_t gid = read_gid(loader, element, are_shapes);
        if (gid & MAP_GID_NUMBER) {
            set_tile(&object,
                     tileset_check_gid(loader, group.source->path, gid, loader->listed_gid_end));
        }
        objects[(*count)++] = inherit(loader, object);
    }
    return objects;
}

MapObject objects_read_template(Loader *loader, Element template_root) {
    return inherit(loader, read_template(loader, template_root, false));
}
