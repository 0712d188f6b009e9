#include "shared/node/tiles.h"

#include "shared/node/appearance.h"
#include "shared/node/described.h"

// On the wire: [0, path], [1, path, layer] or [2, [x, y, gid, ...]]. A reader ignores whatever
// follows.

Status tiles_encode(const Tiles *tiles, Blob **out, Error *error) {
    REQUIRE(tiles->kind < TILES_KIND_COUNT && tiles->change_count <= TILES_PATCH_MAX);
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, tiles->kind == TILES_LAYER ? 3 : 2);
    writer_uint(&writer, tiles->kind);
    if (tiles->kind == TILES_PATCH) {
        writer_array(&writer, 3 * (size_t)tiles->change_count);
        for (uint32_t i = 0; i < tiles->change_count; i++) {
            writer_int(&writer, tiles->changes[i].x);
            writer_int(&writer, tiles->changes[i].y);
            writer_uint(&writer, tiles->changes[i].gid);
        }
    } else {
        writer_string(&writer, tiles->path);
    }
    if (tiles->kind == TILES_LAYER) {
        writer_uint(&writer, tiles->layer);
    }
    return described_seal(&writer, out, error);
}

static void read_changes(Reader list, Tiles *out) {
    do {
        TileChange *change = &out->changes[out->change_count++];
        change->x = (int32_t)reader_int(&list, -TILES_CELL_MAX, TILES_CELL_MAX);
        change->y = (int32_t)reader_int(&list, -TILES_CELL_MAX, TILES_CELL_MAX);
        change->gid = reader_uint32(&list);
    } while (list.left > 0 && out->change_count < TILES_PATCH_MAX);
    *list.failed = *list.failed || list.left > 0;
}

bool tiles_decode(const Blob *blob, Tiles *out) {
    *out = (Tiles){0};
    if (!blob) {
        return false;
    }
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open_array(&unpacker, blob->bytes, blob->size, &failed);
    out->kind = (TilesKind)reader_int(&reader, 0, TILES_KIND_COUNT - 1);
    if (out->kind == TILES_PATCH) {
        read_changes(reader_array(&reader), out);
    } else {
        reader_string(&reader, out->path, sizeof out->path);
    }
    if (out->kind == TILES_LAYER) {
        out->layer = reader_uint32(&reader);
    }
    reader_free_unpacker(&unpacker);
    return !failed && tiles_is(blob, out->kind);
}

bool tiles_is(const Blob *blob, TilesKind kind) {
    return blob && blob->size > 2 && blob->bytes[1] == kind;
}
