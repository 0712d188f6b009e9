// The saved DECLARED_TILES. That of a map or a layer is followed by the map's hash, since its
// layers, objects and solids are known only by their places in the file.
#include "server/sim/level.h"
#include "server/sim/save_parts.h"
#include "shared/node/tiles.h"

void save_write_tiles(const Scene *scene, const Node *node, Writer *writer) {
    const Blob *blob = node->appearance.declared[DECLARED_TILES];
    const Level *level = level_part(scene, node->id).level;
    writer_array(writer, level ? 3 : 2);
    writer_uint(writer, DECLARED_TILES);
    writer_binary(writer, blob->bytes, blob->size);
    if (level) {
        writer_uint(writer, level->hash);
    }
}

static bool suits(LevelPart part, TileChange change) {
    const Map *map = part.level->map;
    if (part.layer->kind == MAP_LAYER_OBJECTS) {
        return (uint32_t)change.x < part.layer->object_count && change.y == 0 && change.gid == 0;
    }
    return part.layer->kind == MAP_LAYER_TILES &&
           level_holds_cell(map, (MapCell){change.x, change.y}) &&
           (change.gid == 0 || map_tile(map, change.gid));
}

static Status check_patch(const Scene *scene, const Node *node, const Tiles *patch) {
    const LevelPart part = level_part(scene, node->parent->id);
    for (uint32_t i = 0; i < patch->change_count; i++) {
        if (!part.layer || !suits(part, patch->changes[i])) {
            return STATUS_INVALID;
        }
    }
    return STATUS_OK;
}

// The file may have moved to another folder, or been saved in another format.
static Status find_again(const Scene *scene, Tiles *tiles, uint64_t hash, Error *error) {
    const Level *level = level_set_find_file(scene->options.levels, tiles->path);
    if (!level) {
        return error_set(error, STATUS_NOT_FOUND,
                         "the saved match uses the map %s, which the game no longer has; put it "
                         "back",
                         tiles->path);
    }
    const size_t size = strlen(level->map->path) + 1;
    if (level->hash != hash) {
        return error_set(error, STATUS_NOT_FOUND,
                         "%s has changed since the match was saved; put the old map and its "
                         "tilesets back, and give the new one another name",
                         level->map->path);
    }
    if (size > sizeof tiles->path ||
        (tiles->kind == TILES_LAYER && tiles->layer >= level->map->layer_count)) {
        return STATUS_INVALID;
    }
    memcpy(tiles->path, level->map->path, size);
    return STATUS_OK;
}

Status save_read_tiles(SceneDecoder *decoder, const Node *node, const Blob *saved, Reader *rest,
                       Blob **out) {
    Tiles tiles;
    if (!node->parent || !tiles_decode(saved, &tiles)) {
        return STATUS_INVALID;
    }
    const Status status =
        tiles.kind == TILES_PATCH
            ? check_patch(decoder->scene, node, &tiles)
            : find_again(decoder->scene, &tiles, reader_uint64(rest), &decoder->attempt);
    return status == STATUS_OK ? tiles_encode(&tiles, out, &decoder->attempt) : status;
}
