#include <string.h>

#include "shared/content/numeral.h"
#include "shared/tiled/readers.h"

enum { STRAY_GIDS_NAMED = 8 };

// A tileset that is being read. Its tiles are the last of the loader's.
typedef struct {
    MapTileset set;
    const MapImage *image;
    uint32_t first_tile;
    uint32_t id_end; // An image that has grown must not take the next tileset's gids.
} Growing;

// Something to be read in the order of its number.
typedef struct {
    uint32_t number;
    Element element;
} Numbered;

static int compare_numbered(const void *left, const void *right) {
    const Numbered *a = left, *b = right;
    return (a->number > b->number) - (a->number < b->number);
}

// Older JSON gives a tile's id as the key of its entry.
static uint32_t read_number(Loader *loader, Element element, const char *key) {
    int64_t number = 0;
    if (element_has(element, key)) {
        return element_whole(loader, element, key, 0, MAP_GID_NUMBER);
    }
    if (!numeral_parse_whole(element.key, 0, MAP_GID_NUMBER, &number)) {
        element_fail(loader, element, STATUS_INVALID, "\"%s\" is missing; save the file from Tiled",
                     key);
        return 0;
    }
    return (uint32_t)number;
}

// The caller frees the result.
static Numbered *sort_list(Loader *loader, ElementList list, const char *key, uint32_t *count) {
    Numbered *items = malloc((element_count(loader, list) + 1) * sizeof *items);
    *count = 0;
    if (!items) {
        loader_got_memory(loader, false);
        return NULL;
    }
    for (Element element; element_next(loader, &list, &element);) {
        items[(*count)++] = (Numbered){read_number(loader, element, key), element};
    }
    qsort(items, *count, sizeof *items, compare_numbered);
    for (uint32_t i = 1; i < *count; i++) {
        if (items[i].number == items[i - 1].number) {
            element_fail(loader, items[i].element, STATUS_INVALID,
                         "%s %u is used twice; keep one of them", key, items[i].number);
        }
    }
    return items;
}

static void add_tile(Loader *loader, Element element, Growing *growing, MapTile tile) {
    if (tile.id >= growing->id_end) {
        return;
    }
    if (loader->tiles.count == MAP_TILES_MAX) {
        element_fail(loader, element, STATUS_FULL,
                     "the tilesets hold over %d tiles; use fewer or larger ones", MAP_TILES_MAX);
        return;
    }
    tile.gid = growing->set.first_gid + tile.id;
    tile.tileset = loader->tilesets.count;
    tile.class_name = "";
    loader_got_memory(loader, array_push(&loader->tile_properties, (MapProperties){0}) &&
                                  array_push(&loader->tiles, tile));
    loader->map->tiles = loader->tiles.items;
    loader->map->tile_count = loader->tiles.count;
}

// As in Tiled, the far edge needs no margin.
static uint32_t tiles_along(uint32_t pixels, uint32_t tile, const MapTileset *set) {
    return pixels < set->margin + tile ? 0
                                       : (pixels - set->margin - tile) / (tile + set->spacing) + 1;
}

static void cut_image(Loader *loader, Element element, Growing *growing) {
    MapTileset *set = &growing->set;
    if (set->tile_width == 0 || set->tile_height == 0) {
        element_fail(loader, element, STATUS_INVALID,
                     "the tileset needs a tilewidth and a tileheight of 1 or more");
        return;
    }
    const uint32_t stated = set->columns;
    uint32_t columns = tiles_along(set->image.width, set->tile_width, set);
    uint32_t count = columns * tiles_along(set->image.height, set->tile_height, set);
    if (!*set->image.path && count == 0) { // With no image, its tiles still have shapes.
        columns = stated ? stated : 1;
        count = element_whole(loader, element, "tilecount", 0, MAP_TILES_MAX);
    } else if (stated && stated != columns) {
        loader_warn(loader, element.source->path,
                    "tileset \"%s\" was saved with %u columns, and its image now has %u; if tiles "
                    "look wrong, open the map in Tiled and let it adjust them",
                    set->name, stated, columns);
    }
    set->columns = columns;
    for (uint32_t id = 0; id < count && id < growing->id_end && loader_ok(loader); id++) {
        add_tile(loader, element, growing,
                 (MapTile){.id = id,
                           .image = growing->image,
                           .x = set->margin + id % columns * (set->tile_width + set->spacing),
                           .y = set->margin + id / columns * (set->tile_height + set->spacing),
                           .width = set->tile_width,
                           .height = set->tile_height});
    }
}

static uint32_t at_most(uint32_t value, uint32_t limit) {
    return value < limit ? value : limit;
}

static void collect_tile(Loader *loader, Numbered entry, Growing *growing) {
    const Element element = entry.element;
    const MapImage image = tileset_read_image(loader, element);
    MapTile tile = {.id = entry.number, .image = loader_copy(loader, &image, 1, sizeof image)};
    tile.x = at_most(element_whole(loader, element, "x", 0, INT32_MAX), image.width);
    tile.y = at_most(element_whole(loader, element, "y", 0, INT32_MAX), image.height);
    const uint32_t width = element_whole(loader, element, "width", 0, INT32_MAX);
    const uint32_t height = element_whole(loader, element, "height", 0, INT32_MAX);
    tile.width = at_most(width ? width : UINT32_MAX, image.width - tile.x);
    tile.height = at_most(height ? height : UINT32_MAX, image.height - tile.y);
    if (*image.path && (tile.width < width || tile.height < height)) {
        loader_warn(loader, element.source->path,
                    "tile %u of \"%s\" reaches past the edge of its image, and is cut", tile.id,
                    growing->set.name);
    }
    add_tile(loader, element, growing, tile);
}

static MapTile *find_tile(Loader *loader, Element element, const Growing *growing, uint32_t id) {
    const MapTile *tile =
        id < growing->id_end ? map_tile(loader->map, growing->set.first_gid + id) : NULL;
    if (!tile) {
        loader_warn(loader, element.source->path,
                    "tileset \"%s\" has no tile %u, so what is said of it is left out",
                    growing->set.name, id);
    }
    return tile ? &loader->tiles.items[tile - loader->map->tiles] : NULL;
}

static void read_animation(Loader *loader, Element element, const Growing *growing, MapTile *tile) {
    ElementList list = element_list(element.xml ? element_child(element, "animation") : element,
                                    "frame", "animation");
    MapFrame *frames = loader_allocate(loader, element_count(loader, list), sizeof *frames);
    tile->frames = frames;
    for (Element frame; frames && element_next(loader, &list, &frame);) {
        const MapTile *shown =
            find_tile(loader, frame, growing, read_number(loader, frame, "tileid"));
        if (shown) {
            frames[tile->frame_count++] =
                (MapFrame){shown->gid, element_whole(loader, frame, "duration", 0, INT32_MAX)};
        }
    }
}

static void set_properties(Loader *loader, MapTile *tile, MapProperties own) {
    loader->tile_properties.items[tile - loader->tiles.items] = own;
    tile->properties = properties_complete(loader, tile->class_name, own);
}

static void describe_tile(Loader *loader, Numbered entry, const Growing *growing) {
    const Element element = entry.element;
    element_expect(loader, element, "a tile",
                   " id type class terrain probability x y width height properties propertytypes"
                   " image imagewidth imageheight objectgroup animation ");
    MapTile *tile = find_tile(loader, element, growing, entry.number);
    if (!tile) {
        return;
    }
    tile->class_name = element_class(loader, element, "");
    set_properties(loader, tile, properties_read(loader, element));
    read_animation(loader, element, growing, tile);
    const Element group = element_child(element, "objectgroup");
    if (properties_read(loader, group).count > 0) {
        loader_warn(loader, element.source->path,
                    "properties of a tile's collision layer are not supported; set them on the "
                    "tile or on its shapes");
    }
    tile->shapes = objects_read(loader, group, true, &tile->shape_count);
}

static void read_tiles(Loader *loader, Element element, Growing *growing) {
    if (!growing->set.is_collection) {
        cut_image(loader, element, growing);
    }
    uint32_t count;
    Numbered *entries = sort_list(loader, element_list(element, "tile", "tiles"), "id", &count);
    for (uint32_t i = 0; i < count && loader_ok(loader) && growing->set.is_collection; i++) {
        collect_tile(loader, entries[i], growing);
    }
    for (uint32_t i = 0; i < count && loader_ok(loader); i++) {
        describe_tile(loader, entries[i], growing);
    }
    free(entries);

    // Before Tiled 1.2, JSON kept the properties of tiles apart from them.
    const Element types = element_child(element, "tilepropertytypes");
    ElementList list = element_list(element, "tileproperties", "tileproperties");
    for (Element values; element_next(loader, &list, &values) && values.key;) {
        Element numbered = {.source = values.source, .key = values.key};
        MapTile *tile = find_tile(loader, values, growing, read_number(loader, numbered, "id"));
        if (tile) {
            set_properties(loader, tile,
                           properties_read_table(loader, values, element_child(types, values.key)));
        }
    }
}

static void read_drawing(Loader *loader, Element element, MapTileset *set) {
    const Element offset = element_child(element, "tileoffset");
    set->offset.x = element_pixels(loader, offset, "x", 0);
    set->offset.y = element_pixels(loader, offset, "y", 0);
    const uint32_t place = element_choice(loader, element, "objectalignment",
                                          " unspecified topleft top topright left center right"
                                          " bottomleft bottom bottomright ");
    const uint32_t column = (place - 1) % 3, row = (place - 1) / 3;
    set->alignment = place ? (MapPoint){column / 2.0, row / 2.0}
                           : (MapPoint){loader->map->orientation == MAP_ISOMETRIC ? 0.5 : 0, 1};
    set->draws_at_grid_size = element_choice(loader, element, "tilerendersize", " tile grid ") == 1;
    set->keeps_aspect =
        element_choice(loader, element, "fillmode", " stretch preserve-aspect-fit ") == 1;
    const Element grid = element_child(element, "grid");
    set->has_isometric_grid =
        element_choice(loader, grid, "orientation", " orthogonal isometric ") == 1;
    set->grid_width = element_whole(loader, grid, "width", set->tile_width, MAP_TILE_SIDE_MAX);
    set->grid_height = element_whole(loader, grid, "height", set->tile_height, MAP_TILE_SIDE_MAX);
}

static void read_embedded(Loader *loader, Element element, uint32_t first_gid, uint32_t gid_end) {
    element_expect(loader, element, "a tileset",
                   " version tiledversion type firstgid name class tilewidth tileheight spacing"
                   " margin tilecount columns objectalignment tilerendersize fillmode"
                   " backgroundcolor image imagewidth imageheight transparentcolor tileoffset grid"
                   " properties propertytypes terraintypes terrains wangsets transformations"
                   " editorsettings tile tiles tileproperties tilepropertytypes ");
    if (loader->tilesets.count == MAP_TILESETS_MAX) {
        element_fail(loader, element, STATUS_FULL, "there are over %d tilesets; use fewer",
                     MAP_TILESETS_MAX);
    }
    Growing growing = {.first_tile = loader->tiles.count, .id_end = gid_end - first_gid};
    MapTileset *set = &growing.set;
    set->first_gid = first_gid;
    set->path = loader_keep(loader, element.source->path);
    set->name = element_text(loader, element, "name", "");
    set->class_name = element_text(loader, element, "class", "");
    set->properties =
        properties_complete(loader, set->class_name, properties_read(loader, element));
    set->tile_width = element_whole(loader, element, "tilewidth", 0, MAP_TILE_SIDE_MAX);
    set->tile_height = element_whole(loader, element, "tileheight", 0, MAP_TILE_SIDE_MAX);
    set->margin = element_whole(loader, element, "margin", 0, MAP_TILE_SIDE_MAX);
    set->spacing = element_whole(loader, element, "spacing", 0, MAP_TILE_SIDE_MAX);
    set->columns = element_whole(loader, element, "columns", 0, MAP_TILES_MAX);
    const char *image_name = element_peek(element, "image");
    set->is_collection =
        !element_exists(element_child(element, "image")) || (image_name && !*image_name);
    set->image = tileset_read_image(loader, element);
    growing.image = loader_copy(loader, &set->image, 1, sizeof set->image);
    read_drawing(loader, element, set);
    read_tiles(loader, element, &growing);
    set->tile_count = loader->tiles.count - growing.first_tile;
    loader_got_memory(loader, array_push(&loader->tilesets, *set));
}

void tileset_read(Loader *loader, Element element, uint32_t first_gid, uint32_t gid_end) {
    if (!element_has(element, "source")) {
        read_embedded(loader, element, first_gid, gid_end);
        return;
    }
    const FolderFile *file = element_file(loader, element, "source");
    if (!file) {
        return;
    }
    Source source;
    source_open(loader, file, &source);
    if (source.kind != MAP_FILE_TILESET || element_has(source.root, "source")) {
        element_fail(loader, element, STATUS_INVALID,
                     "\"%s\" does not hold a tileset; name a .tsx or .tsj file that does",
                     file->path);
    }
    read_embedded(loader, source.root, first_gid, gid_end);
    source_close(&source);
}

static uint32_t next_free_gid(const Loader *loader) {
    if (loader->tilesets.count == 0) {
        return 1;
    }
    const MapTileset *last = &loader->tilesets.items[loader->tilesets.count - 1];
    return last->tile_count ? loader->tiles.items[loader->tiles.count - 1].gid + 1
                            : last->first_gid;
}

void tileset_read_all(Loader *loader, Element map) {
    uint32_t count;
    Numbered *entries =
        sort_list(loader, element_list(map, "tileset", "tilesets"), "firstgid", &count);
    for (uint32_t i = 0; i < count && loader_ok(loader); i++) {
        if (entries[i].number == 0) {
            element_fail(loader, entries[i].element, STATUS_INVALID,
                         "firstgid is 0; use 1 or more");
        }
        tileset_read(loader, entries[i].element, entries[i].number,
                     i + 1 < count ? entries[i + 1].number : MAP_GID_NUMBER + 1);
    }
    free(entries);
    loader->listed_gid_end = next_free_gid(loader);
}

const MapTileset *tileset_adopt(Loader *loader, Element reference) {
    const FolderFile *file = element_file(loader, reference, "source");
    if (!file) {
        return NULL;
    }
    for (uint32_t i = 0; i < loader->tilesets.count; i++) {
        if (strcmp(loader->tilesets.items[i].path, file->path) == 0) {
            return &loader->tilesets.items[i];
        }
    }
    tileset_read(loader, reference, next_free_gid(loader), MAP_GID_NUMBER + 1);
    return loader_ok(loader) ? &loader->tilesets.items[loader->tilesets.count - 1] : NULL;
}

uint32_t tileset_check_gid(Loader *loader, const char *file, uint32_t gid, uint32_t gid_end) {
    const uint32_t number = gid & MAP_GID_NUMBER;
    if (number < gid_end && map_tile(loader->map, number)) {
        return loader->map->orientation == MAP_HEXAGONAL ? gid : gid & ~MAP_GID_TURN_120;
    }
    if (number != 0 && loader->stray_gid_count++ < STRAY_GIDS_NAMED) {
        loader_warn(loader, file,
                    "no tileset has a tile with gid %u, so it and any like it are left out; "
                    "replace it in Tiled",
                    number);
    }
    return 0;
}
