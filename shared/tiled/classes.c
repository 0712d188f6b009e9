#include <string.h>

#include "shared/tiled/readers.h"

typedef struct {
    Element definition;
    MapProperties defaults;
    enum { CLASS_UNREAD, CLASS_READING, CLASS_READ } state;
} Class;

struct Classes {
    Source project;
    ARRAY(Class) list;
    json_t *indexes; // By name.
    int depth;
};

// The nearest project above the map, or else the first anywhere in the folder.
static const FolderFile *find_project(const Loader *loader) {
    const FolderFile *best = NULL;
    size_t best_rank = 0;
    for (uint32_t i = 0; i < folder_file_count(loader->folder); i++) {
        const FolderFile *file = folder_file(loader->folder, i);
        if (!loader_has_extension(file->path, ".tiled-project")) {
            continue;
        }
        const char *slash = strrchr(file->path, '/');
        const size_t length = slash ? (size_t)(slash - file->path) + 1 : 0;
        const size_t rank = strncmp(file->path, loader->map->path, length) == 0 ? length + 2 : 1;
        if (rank > best_rank) {
            best = file;
            best_rank = rank;
        }
    }
    return best;
}

void classes_open(Loader *loader) {
    const FolderFile *file = find_project(loader);
    if (!file) {
        return;
    }
    Classes *classes = calloc(1, sizeof *classes);
    if (!classes) {
        loader_got_memory(loader, false);
        return;
    }
    loader->classes = classes;
    classes->indexes = json_object();
    source_open(loader, file, &classes->project);
    const char *older = element_peek(classes->project.root, "objectTypesFile");
    if (older && *older) {
        loader_warn(loader, file->path,
                    "an object types file (\"%s\") is not supported; save the project from Tiled "
                    "1.9 or later, which turns its types into classes",
                    older);
    }
    ElementList list = element_list(classes->project.root, "propertyTypes", "propertyTypes");
    for (Element type; element_next(loader, &list, &type);) {
        const char *name = element_peek(type, "name");
        if (name && element_has(type, "members")) {
            loader_got_memory(loader,
                              array_push(&classes->list, (Class){.definition = type}) &&
                                  !json_object_set_new(classes->indexes, name,
                                                       json_integer(classes->list.count - 1)));
        }
    }
}

void classes_close(Loader *loader) {
    Classes *classes = loader->classes;
    if (classes) {
        source_close(&classes->project);
        array_free(&classes->list);
        json_decref(classes->indexes);
        free(classes);
    }
    loader->classes = NULL;
}

MapProperties classes_defaults(Loader *loader, const char *name) {
    Classes *classes = loader->classes;
    const json_t *index = classes && *name ? json_object_get(classes->indexes, name) : NULL;
    if (!index) {
        return (MapProperties){0};
    }
    Class *class = &classes->list.items[json_integer_value(index)];
    if (class->state == CLASS_READING) {
        element_fail(loader, class->definition, STATUS_INVALID,
                     "class \"%s\" contains itself; remove the member that leads back to it", name);
    } else if (class->state == CLASS_UNREAD && classes->depth > MAP_DEPTH_MAX) {
        element_fail(loader, class->definition, STATUS_FULL,
                     "classes are nested over %d deep; flatten them", MAP_DEPTH_MAX);
    } else if (class->state == CLASS_UNREAD) {
        class->state = CLASS_READING;
        classes->depth++;
        class->defaults = properties_read_members(loader, class->definition);
        classes->depth--;
        class->state = CLASS_READ;
    }
    return class->defaults;
}
