#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "shared/tiled/readers.h"

#define KIND_WORDS " string int float bool color file object class list "
#define WHOLE_MAX 9007199254740992.0 // Past this a double skips whole numbers.

// A property, and where its value is: under `key`, or the JSON value itself if that is NULL.
typedef struct {
    Element element;
    const char *key;
    MapProperty property;
} Written;

static MapProperties read_list(Loader *loader, ElementList list, MapProperties defaults,
                               Element types, int depth, bool is_named);

MapProperties properties_merge(Loader *loader, MapProperties under, MapProperties over) {
    if (under.count == 0 || over.count == 0) {
        return under.count ? under : over;
    }
    MapProperty *items = loader_allocate(loader, under.count + over.count, sizeof *items);
    uint32_t count = 0;
    for (uint32_t low = 0, high = 0; items && (low < under.count || high < over.count);) {
        int order = low < under.count ? -1 : 1;
        if (low < under.count && high < over.count) {
            order = strcmp(under.items[low].name, over.items[high].name);
        }
        items[count++] = order < 0 ? under.items[low] : over.items[high];
        low += order <= 0;
        high += order >= 0;
    }
    return (MapProperties){items, count};
}

static MapValueKind guess_kind(const json_t *value) {
    if (json_is_object(value) || json_is_array(value)) {
        return json_is_object(value) ? MAP_VALUE_CLASS : MAP_VALUE_LIST;
    }
    if (json_is_number(value)) {
        return json_is_integer(value) ? MAP_VALUE_INT : MAP_VALUE_FLOAT;
    }
    return json_is_boolean(value) ? MAP_VALUE_BOOL : MAP_VALUE_STRING;
}

// `defaults` are those that the enclosing class gives this member, if it does.
static MapProperties read_members(Loader *loader, const Written *written, MapProperties defaults,
                                  int depth) {
    const Element element = written->element, none = {.source = element.source};
    const Element value = written->key && element.json ? element_child(element, "value") : element;
    if (written->property.kind == MAP_VALUE_LIST) {
        return read_list(loader, element_list(value, "item", NULL), (MapProperties){0}, none, depth,
                         false);
    }
    if (defaults.count == 0) {
        defaults = classes_defaults(loader, written->property.type_name);
    }
    const Element holder = element.xml ? element_child(element, "properties") : value;
    const ElementList list = element_list(holder, "property", NULL);
    return properties_merge(loader, defaults, read_list(loader, list, defaults, none, depth, true));
}

static const char *read_path(Loader *loader, Element element, const char *key) {
    const char *written = element_peek(element, key);
    if (!written || !*written || strstr(written, "://")) {
        return loader_keep(loader, written);
    }
    const LoaderPath path = loader_join(element.source->path, written);
    const FolderFile *file = folder_find(loader->folder, path.text);
    return loader_keep(loader, file ? file->path : path.text);
}

static void read_scalar(Loader *loader, Element element, const char *key, MapProperty *out) {
    const char *text = element_peek(element, key);
    char color[sizeof "#rrggbbaa"];
    switch (out->kind) {
    case MAP_VALUE_INT:
    case MAP_VALUE_OBJECT:
        out->number = trunc(element_number(loader, element, key, 0, -WHOLE_MAX, WHOLE_MAX));
        break;
    case MAP_VALUE_FLOAT:
        out->number = element_number(loader, element, key, 0, -DBL_MAX, DBL_MAX);
        break;
    case MAP_VALUE_BOOL:
        out->number = element_flag(loader, element, key, false);
        break;
    case MAP_VALUE_COLOR:
        out->color = element_color(loader, element, key, 0);
        snprintf(color, sizeof color, "#%08x", out->color);
        out->text = text && *text ? loader_keep(loader, color) : "";
        break;
    case MAP_VALUE_FILE:
        out->text = read_path(loader, element, key);
        break;
    default: // Text of several lines is the XML element's content.
        out->text = element.xml && !text ? loader_keep(loader, element.xml->text)
                                         : element_text(loader, element, key, "");
    }
}

// An entry says its own name and type, unless it is a bare JSON value under its name. Then the type
// comes from `types`, from the class that it is a member of, or from how it is written.
static MapProperty read_entry(Loader *loader, Element element, MapProperties defaults,
                              Element types, int depth) {
    const bool is_bare = element.key || (element.json && !json_is_object(element.json));
    Written written = {element, is_bare ? NULL : "value", {.type_name = "", .text = ""}};
    MapProperty *property = &written.property;
    property->name =
        is_bare ? loader_keep(loader, element.key) : element_text(loader, element, "name", "");
    const MapProperty *member = map_property(defaults, property->name);
    if (is_bare && element_has(types, property->name)) {
        property->kind = (MapValueKind)element_choice(loader, types, property->name, KIND_WORDS);
    } else if (is_bare) {
        property->kind = member ? member->kind : guess_kind(element.json);
        property->type_name = member ? member->type_name : "";
    } else {
        property->kind = element_has(element, "type")
                             ? (MapValueKind)element_choice(loader, element, "type", KIND_WORDS)
                             : guess_kind(element_child(element, "value").json);
        const char *key = element_has(element, "propertyType") ? "propertyType" : "propertytype";
        property->type_name = element_text(loader, element, key, "");
    }
    if (property->kind == MAP_VALUE_CLASS || property->kind == MAP_VALUE_LIST) {
        const bool is_same_class = member && member->kind == MAP_VALUE_CLASS &&
                                   strcmp(member->type_name, property->type_name) == 0;
        property->members = read_members(
            loader, &written, is_same_class ? member->members : (MapProperties){0}, depth + 1);
    } else {
        read_scalar(loader, element, written.key, property);
    }
    return *property;
}

typedef struct {
    MapProperty property;
    uint32_t place;
} Placed;

static int compare_placed(const void *left, const void *right) {
    const Placed *a = left, *b = right;
    const int order = strcmp(a->property.name, b->property.name);
    return order ? order : (a->place > b->place) - (a->place < b->place);
}

// Of two with one name the later stands, as in Tiled.
static uint32_t sort_by_name(Loader *loader, MapProperty *items, uint32_t count) {
    Placed *placed = malloc(count * sizeof *placed);
    if (!placed) {
        loader_got_memory(loader, false);
        return 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        placed[i] = (Placed){items[i], i};
    }
    qsort(placed, count, sizeof *placed, compare_placed);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        kept -= kept > 0 && strcmp(items[kept - 1].name, placed[i].property.name) == 0;
        items[kept++] = placed[i].property;
    }
    free(placed);
    return kept;
}

static MapProperties read_list(Loader *loader, ElementList list, MapProperties defaults,
                               Element types, int depth, bool is_named) {
    const uint32_t total = element_count(loader, list);
    if (total > 0 && depth > MAP_DEPTH_MAX) {
        element_fail(loader, list.parent, STATUS_FULL,
                     "properties are nested over %d deep; flatten them", MAP_DEPTH_MAX);
    }
    MapProperty *items = loader_allocate(loader, total, sizeof *items);
    uint32_t count = 0;
    for (Element element; items && element_next(loader, &list, &element);) {
        items[count++] = read_entry(loader, element, defaults, types, depth);
    }
    return (MapProperties){items,
                           is_named && count > 1 ? sort_by_name(loader, items, count) : count};
}

MapProperties properties_read_table(Loader *loader, Element values, Element types) {
    return read_list(loader, element_list(values, "property", NULL), (MapProperties){0}, types, 0,
                     true);
}

MapProperties properties_read(Loader *loader, Element element) {
    return properties_read_table(loader, element_child(element, "properties"),
                                 element_child(element, "propertytypes"));
}

MapProperties properties_read_members(Loader *loader, Element class_definition) {
    return properties_read_table(loader, element_child(class_definition, "members"),
                                 (Element){.source = class_definition.source});
}

MapProperties properties_complete(Loader *loader, const char *class_name, MapProperties own) {
    const MapProperties all = properties_merge(loader, classes_defaults(loader, class_name), own);
    weight_add_properties(loader, all);
    return all;
}
