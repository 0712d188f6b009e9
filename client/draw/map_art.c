#include "client/draw/map_art.h"

#include <stdio.h>

#include "shared/content/name.h"
#include "shared/tiled/map_shelf.h"

// A map may fail after seconds of work, which is then counted against nothing else.
enum { UNREADABLE_MAPS_MAX = 8 };

// A rectangle of a file, and the frame that is to show it.
typedef struct {
    struct {
        const FolderFile *file;
        CatalogRegion region;
        uint32_t key;
    } source;
    const MapImage *image;
    Frame *frame;
    uint32_t texture;
} Want;

typedef struct {
    const Folder *folder;
    ARRAY(Want) wants;
    ARRAY(CatalogTexture) textures;
} Order;

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for the game's maps");
}

static Status add(MapArt *art, ArtMap map, const char *path, Error *error) {
    map.path = strdup(path);
    const bool is_kept = array_push(&art->maps, map);
    if (!is_kept) {
        map_destroy(map.owned);
        free(map.fault);
        free((char *)map.path);
    }
    return is_kept && map.path && (map.map || map.fault) ? STATUS_OK : no_memory(error);
}

Status map_art_add(MapArt *art, const Map *map, Error *error) {
    return add(art, (ArtMap){.map = map}, map->path, error);
}

static Status check_counts(const MapArt *art, const char *path, Error *error) {
    uint32_t unreadable = 0;
    for (uint32_t i = 0; i < art->maps.count; i++) {
        const char *fault = art->maps.items[i].fault;
        if (fault && ++unreadable > UNREADABLE_MAPS_MAX) {
            return error_set(error, STATUS_INVALID, "over %d of the game's maps cannot be read: %s",
                             UNREADABLE_MAPS_MAX, fault);
        }
    }
    return art->maps.count <= MAP_SHELF_MAX
               ? STATUS_OK
               : error_set(error, STATUS_FULL, "%s: a game has at most %d maps; move some out",
                           path, MAP_SHELF_MAX);
}

Status map_art_add_all(MapArt *art, const Folder *folder, Error *error) {
    Status status = STATUS_OK;
    size_t byte_count = 0;
    for (uint32_t i = 0; status == STATUS_OK && i < folder_file_count(folder); i++) {
        const char *path = folder_file(folder, i)->path;
        if (map_file_kind(folder, path) == MAP_FILE_MAP) {
            ArtMap map = {0};
            Error fault;
            if (map_load(folder, path, NULL, NULL, &map.owned, &fault) != STATUS_OK) {
                map.fault = strdup(fault.message);
            }
            map.map = map.owned;
            status = add(art, map, path, error);
            status = status == STATUS_OK ? check_counts(art, path, error) : status;
            if (status == STATUS_OK && map.map) {
                status = map_count_bytes(map.map, &byte_count, error);
            }
        }
    }
    return status;
}

// What a rectangle has outside its image is transparent.
static bool want(Order *order, const MapImage *image, SDL_Rect part, Frame *frame) {
    const FolderFile *file = image->path[0] ? folder_find(order->folder, image->path) : NULL;
    SDL_Rect inside;
    *frame = (Frame){.width = (float)part.w, .height = (float)part.h};
    if (!file || !SDL_IntersectRect(&part, &(SDL_Rect){0, 0, (int)image->width, (int)image->height},
                                    &inside)) {
        return true;
    }
    const CatalogRegion region = {.x = inside.x,
                                  .y = inside.y,
                                  .width = inside.w,
                                  .height = inside.h,
                                  .full_width = part.w,
                                  .full_height = part.h};
    return array_push(&order->wants,
                      (Want){{file, region, image->has_key ? image->key : 0}, image, frame, 0});
}

static bool list_wants(Order *order, ArtMap *art) {
    const Map *map = art->map;
    art->frames = calloc((size_t)map->tile_count + map->layer_count + 1, sizeof *art->frames);
    bool fits = art->frames != NULL;
    for (uint32_t i = 0; fits && i < map->tile_count; i++) {
        const MapTile *tile = &map->tiles[i];
        fits = want(order, tile->image,
                    (SDL_Rect){(int)tile->x, (int)tile->y, (int)tile->width, (int)tile->height},
                    &art->frames[i]);
    }
    for (uint32_t i = 0; fits && i < map->layer_count; i++) {
        const MapImage *image = &map->layers[i].image;
        fits = map->layers[i].kind != MAP_LAYER_IMAGE ||
               want(order, image, (SDL_Rect){0, 0, (int)image->width, (int)image->height},
                    &art->frames[map->tile_count + i]);
    }
    return fits;
}

static int compare_wants(const void *a, const void *b) {
    const Want *first = a, *second = b;
    int order = strcmp(first->source.file->path, second->source.file->path);
    order = order ? order
                  : memcmp(&first->source.region, &second->source.region, sizeof(CatalogRegion));
    return order ? order
                 : (first->source.key > second->source.key) -
                       (first->source.key < second->source.key);
}

static bool is_pixel_art(const Catalog *catalog, const FolderFile *file, bool usually) {
    for (uint32_t i = 1; catalog && i <= catalog_count(catalog); i++) {
        const CatalogTexture *texture = catalog_texture(catalog, i);
        for (int density = 0; density < TEXTURE_DENSITY_MAX; density++) {
            if (texture->files[density] == file) {
                return texture->is_nearest;
            }
        }
    }
    return usually;
}

static bool list_textures(Order *order, const Catalog *catalog, bool usually_nearest) {
    Want *wants = order->wants.items;
    qsort(wants, order->wants.count, sizeof *wants, compare_wants);
    bool is_nearest = false;
    for (uint32_t i = 0; i < order->wants.count; i++) {
        const Want *next = &wants[i];
        if (i == 0 || next->source.file != next[-1].source.file) {
            is_nearest = is_pixel_art(catalog, next->source.file, usually_nearest);
        }
        if (i == 0 || compare_wants(next, next - 1) != 0) {
            CatalogTexture texture = {.width = (float)next->image->width,
                                      .height = (float)next->image->height,
                                      .files = {next->source.file},
                                      .regions = {next->source.region},
                                      .color_key = next->source.key,
                                      .is_nearest = is_nearest};
            snprintf(texture.name, sizeof texture.name, "tile %u", order->textures.count);
            if (!array_push(&order->textures, texture)) {
                return false;
            }
        }
        wants[i].texture = order->textures.count - 1;
    }
    return true;
}

static Status give_pieces(const Order *order, const Packing *packing, const Piece *pieces,
                          Error *error) {
    Frame *found = calloc(order->textures.count, sizeof *found);
    if (!found) {
        return no_memory(error);
    }
    for (uint32_t g = 0; g < packing->group_count; g++) {
        const PackingGroup *group = &packing->groups[g];
        for (uint32_t i = 0; i < group->count; i++) {
            const PackFrame *frame = &group->pack.frames[i];
            found[group->textures[i] - order->textures.items] =
                (Frame){&pieces[frame->first_cut], frame->cut_count, (float)frame->size.x,
                        (float)frame->size.y};
        }
        pieces += group->pack.cut_count;
    }
    for (uint32_t i = 0; i < order->wants.count; i++) {
        *order->wants.items[i].frame = found[order->wants.items[i].texture];
    }
    free(found);
    return STATUS_OK;
}

static Status pack_order(MapArt *art, const Order *order, PackingOptions options, Error *error) {
    options.density = 1; // Tilesets are measured in the pixels of their images.
    Packing packing;
    Status status =
        packing_run(&options, order->textures.items, order->textures.count, &packing, error);
    if (status == STATUS_OK) {
        status = atlas_mount(&art->atlas, packing.groups, packing.group_count, error);
    }
    if (status == STATUS_OK) {
        status = give_pieces(order, &packing, art->atlas.pieces, error);
    }
    packing_free(&packing);
    return status;
}

Status map_art_pack(MapArt *art, const PackingOptions *options, const Catalog *catalog,
                    bool is_nearest, Error *error) {
    Order order = {.folder = options->folder};
    bool fits = true;
    for (uint32_t i = 0; fits && i < art->maps.count; i++) {
        ArtMap *map = &art->maps.items[i];
        if (map->map) {
            map->placement = placement_of(map->map);
            fits = list_wants(&order, map) && map_plans_create(&map->placement, &map->plans);
        }
    }
    Status status = fits ? STATUS_OK : no_memory(error);
    if (fits && order.wants.count > 0) {
        status = list_textures(&order, catalog, is_nearest)
                     ? pack_order(art, &order, *options, error)
                     : no_memory(error);
    }
    array_free(&order.wants);
    array_free(&order.textures);
    return status;
}

void map_art_free(MapArt *art) {
    for (uint32_t i = 0; i < art->maps.count; i++) {
        ArtMap *map = &art->maps.items[i];
        map_plans_destroy(map->plans, map->map ? map->map->layer_count : 0);
        map_destroy(map->owned);
        free(map->fault);
        free((char *)map->path);
        free(map->frames);
    }
    array_free(&art->maps);
    atlas_free(&art->atlas);
}

const ArtMap *map_art_find(const MapArt *art, const char *path) {
    const ArtMap *alike = NULL;
    for (uint32_t i = 0; i < art->maps.count; i++) {
        const ArtMap *map = &art->maps.items[i];
        if (strcmp(map->path, path) == 0) {
            return map;
        }
        alike = !alike && name_compare(map->path, path) == 0 ? map : alike;
    }
    return alike;
}
