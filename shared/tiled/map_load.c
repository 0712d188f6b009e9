#include "shared/tiled/readers.h"

static void read_header(Loader *loader, Element root) {
    element_expect(loader, root, "a map",
                   " version tiledversion type class orientation renderorder compressionlevel width"
                   " height tilewidth tileheight hexsidelength staggeraxis staggerindex"
                   " parallaxoriginx parallaxoriginy backgroundcolor nextlayerid nextobjectid"
                   " infinite editorsettings properties propertytypes tileset tilesets layers layer"
                   " objectgroup imagelayer group xmlns xmlns:xsi xsi:schemaLocation ");
    Map *map = loader->map;
    map->orientation = (MapOrientation)element_choice(loader, root, "orientation",
                                                      " orthogonal isometric staggered hexagonal ");
    map->render_order = (MapRenderOrder)element_choice(loader, root, "renderorder",
                                                       " right-down right-up left-down left-up ");
    map->infinite = element_flag(loader, root, "infinite", false);
    map->width = element_whole(loader, root, "width", 0, MAP_CELL_MAX);
    map->height = element_whole(loader, root, "height", 0, MAP_CELL_MAX);
    map->tile_width = element_whole(loader, root, "tilewidth", 0, MAP_TILE_SIDE_MAX);
    map->tile_height = element_whole(loader, root, "tileheight", 0, MAP_TILE_SIDE_MAX);
    if (map->tile_width == 0 || map->tile_height == 0) {
        element_fail(loader, root, STATUS_INVALID,
                     "the map needs a tilewidth and a tileheight of 1 or more");
    }
    if (map->orientation == MAP_HEXAGONAL) {
        map->hex_side = element_whole(loader, root, "hexsidelength", 0, MAP_TILE_SIDE_MAX);
    }
    map->staggers_x = element_choice(loader, root, "staggeraxis", " y x ") == 1;
    map->staggers_even = element_choice(loader, root, "staggerindex", " odd even ") == 1;
    map->parallax_origin.x = element_pixels(loader, root, "parallaxoriginx", 0);
    map->parallax_origin.y = element_pixels(loader, root, "parallaxoriginy", 0);
    map->background = element_color(loader, root, "backgroundcolor", 0);
    map->class_name = element_text(loader, root, "class", "");
    map->properties = properties_complete(loader, map->class_name, properties_read(loader, root));
}

static void read_file(Loader *loader, const FolderFile *file) {
    Source source;
    source_open(loader, file, &source);
    classes_open(loader);
    switch (source.kind) {
    case MAP_FILE_MAP:
        read_header(loader, source.root);
        tileset_read_all(loader, source.root);
        layers_read(loader, source.root);
        break;
    case MAP_FILE_TILESET:
        specimen_of_tileset(loader, source.root);
        break;
    case MAP_FILE_TEMPLATE:
        specimen_of_template(loader, source.root);
        break;
    case MAP_FILE_NONE:
        element_fail(loader, source.root, STATUS_INVALID,
                     "this is not a map, a tileset or a template; save it from Tiled");
        break;
    }
    classes_close(loader);
    source_close(&source);
}

// Moves the lists that grew while reading into the map's own memory.
static void settle(Loader *loader) {
    Map *map = loader->map;
    map->layer_count = loader->layers.count;
    map->layers = loader_copy(loader, loader->layers.items, map->layer_count, sizeof(MapLayer));
    map->tiles = loader_copy(loader, loader->tiles.items, map->tile_count, sizeof(MapTile));
    for (uint32_t i = 0, first = 0; loader_ok(loader) && i < loader->tilesets.count; i++) {
        MapTileset *tileset = &loader->tilesets.items[i];
        tileset->tiles = tileset->tile_count ? map->tiles + first : NULL;
        first += tileset->tile_count;
    }
    map->tileset_count = loader->tilesets.count;
    map->tilesets =
        loader_copy(loader, loader->tilesets.items, map->tileset_count, sizeof(MapTileset));
    map->bounds = (MapBounds){0, 0, -1, -1};
    for (uint32_t i = 0; i < loader->layers.count; i++) {
        map->bounds = map_bounds_join(map->bounds, loader->layers.items[i].bounds);
    }
}

// Maps share their tilesets and empty cells pack to nothing, so a thousand small files could each
// take seconds to read and leave little to show for it.
static size_t cost_in_bytes(const Loader *loader) {
    const size_t read = loader->file_bytes + loader->cell_count * sizeof(uint32_t) +
                        loader->use_bytes + loader->value_count * sizeof(MapProperty);
    return read > loader->byte_count ? read : loader->byte_count;
}

Status map_count_bytes(const Map *map, size_t *byte_count, Error *error) {
    *byte_count += map->byte_count;
    if (*byte_count <= MAP_GAME_BYTES_MAX) {
        return STATUS_OK;
    }
    return error_set(error, STATUS_FULL,
                     "%s: with this, the game's maps come to over %d MiB, counting a tileset for "
                     "each map that uses it; move some out",
                     map->path, MAP_GAME_BYTES_MAX >> 20);
}

Status map_load(const Folder *folder, const char *path, MapWarn warn, void *context, Map **out,
                Error *error) {
    REQUIRE(folder && path && out && error);
    *out = NULL;
    const FolderFile *file = folder_find(folder, path);
    if (!file) {
        return error_set(error, STATUS_NOT_FOUND, "there is no map \"%s\" inside %s", path,
                         folder_path(folder));
    }
    OwnedMap *owned = calloc(1, sizeof *owned);
    if (!owned) {
        return error_set(error, STATUS_NO_MEMORY, "%s: no memory to read it", path);
    }
    owned->map = (Map){.path = file->path, .class_name = ""};
    Loader loader = {.folder = folder,
                     .warn = warn,
                     .context = context,
                     .error = error,
                     .owned = owned,
                     .map = &owned->map,
                     .warnings = json_object(),
                     .template_indexes = json_object(),
                     .image_sizes = json_object()};
    owned->map.path = loader_keep(&loader, file->path);
    if (loader_got_memory(&loader,
                          loader.warnings && loader.template_indexes && loader.image_sizes)) {
        read_file(&loader, file);
        settle(&loader);
    }
    array_free(&loader.layers);
    array_free(&loader.tilesets);
    array_free(&loader.tiles);
    array_free(&loader.tile_properties);
    array_free(&loader.templates);
    json_decref(loader.warnings);
    json_decref(loader.template_indexes);
    json_decref(loader.image_sizes);
    if (loader_ok(&loader)) {
        owned->map.byte_count = cost_in_bytes(&loader);
        *out = &owned->map;
    } else {
        map_destroy(&owned->map);
    }
    return loader.status;
}
