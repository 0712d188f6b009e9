#include <string.h>

#include "shared/tiled/readers.h"

// A file's rectangles of cells may have any size and place. Each is cut along our own chunks into
// pieces, and the pieces of one chunk are joined at the end.
typedef struct {
    MapChunk chunk;
    uint32_t order;
} Piece;

typedef ARRAY(Piece) Pieces;

typedef struct {
    int32_t x, y, width, height;
    uint32_t *gids;
} Block;

static void check_gids(Loader *loader, const char *file, Block block) {
    const size_t count = (size_t)block.width * (size_t)block.height;
    uint32_t written = 0, checked = 0;
    for (size_t i = 0; i < count; i++) {
        if (block.gids[i] != written) {
            written = block.gids[i];
            checked = tileset_check_gid(loader, file, written, loader->listed_gid_end);
        }
        block.gids[i] = checked;
    }
}

// False if no tile lies in the chunk.
static bool cut_piece(Block block, MapChunk *chunk) {
    const int32_t left = block.x > chunk->x ? block.x : chunk->x;
    const int32_t top = block.y > chunk->y ? block.y : chunk->y;
    uint32_t any = 0;
    for (int32_t y = top; y < chunk->y + MAP_CHUNK_SIDE && y < block.y + block.height; y++) {
        const uint32_t *row = block.gids + (size_t)(y - block.y) * (size_t)block.width;
        for (int32_t x = left; x < chunk->x + MAP_CHUNK_SIDE && x < block.x + block.width; x++) {
            any |= chunk->gids[(y - chunk->y) * MAP_CHUNK_SIDE + x - chunk->x] = row[x - block.x];
        }
    }
    return any != 0;
}

static void add_block(Loader *loader, const char *file, Block block, Pieces *pieces) {
    check_gids(loader, file, block);
    for (int32_t y = block.y & -MAP_CHUNK_SIDE; y < block.y + block.height; y += MAP_CHUNK_SIDE) {
        for (int32_t x = block.x & -MAP_CHUNK_SIDE; x < block.x + block.width && loader_ok(loader);
             x += MAP_CHUNK_SIDE) {
            Piece piece = {{.x = x, .y = y}, pieces->count};
            if (cut_piece(block, &piece.chunk) &&
                loader_count(loader, &loader->chunk_count, 1, MAP_CHUNKS_MAX, "chunks of cells")) {
                loader_got_memory(loader, array_push(pieces, piece));
            }
        }
    }
}

static int compare_pieces(const void *left, const void *right) {
    const Piece *a = left, *b = right;
    if (a->chunk.y != b->chunk.y) {
        return a->chunk.y < b->chunk.y ? -1 : 1;
    }
    if (a->chunk.x != b->chunk.x) {
        return a->chunk.x < b->chunk.x ? -1 : 1;
    }
    return (a->order > b->order) - (a->order < b->order);
}

static void join_pieces(Pieces *pieces) {
    qsort(pieces->items, pieces->count, sizeof *pieces->items, compare_pieces);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < pieces->count; i++) {
        MapChunk *last = &pieces->items[kept - 1].chunk;
        const MapChunk *next = &pieces->items[i].chunk;
        if (next->x != last->x || next->y != last->y) {
            memmove(&pieces->items[kept++].chunk, next, sizeof *next);
            continue;
        }
        for (uint32_t cell = 0; cell < MAP_CHUNK_CELLS; cell++) {
            last->gids[cell] = next->gids[cell] ? next->gids[cell] : last->gids[cell];
        }
    }
    pieces->count = kept;
}

// Of a chunk that holds a tile.
static MapBounds bounds_of(const MapChunk *chunk) {
    uint32_t columns = 0, rows = 0;
    for (uint32_t cell = 0; cell < MAP_CHUNK_CELLS; cell++) {
        const uint32_t is_used = chunk->gids[cell] != 0;
        columns |= is_used << cell % MAP_CHUNK_SIDE;
        rows |= is_used << cell / MAP_CHUNK_SIDE;
    }
    return (MapBounds){chunk->x + __builtin_ctz(columns), chunk->y + __builtin_ctz(rows),
                       chunk->x + 31 - __builtin_clz(columns), chunk->y + 31 - __builtin_clz(rows)};
}

static void finish(Loader *loader, Pieces *pieces, MapLayer *layer) {
    if (pieces->count > 0) {
        join_pieces(pieces);
    }
    uint32_t slot_count = pieces->count ? 2 : 0;
    while (slot_count < 2 * pieces->count) {
        slot_count *= 2;
    }
    MapChunk *chunks = loader_allocate(loader, pieces->count, sizeof *chunks);
    uint32_t *slots = loader_allocate(loader, slot_count, sizeof *slots);
    layer->chunks = chunks;
    layer->chunk_count = pieces->count;
    layer->chunk_slots = slots;
    layer->chunk_slot_count = slot_count;
    for (uint32_t i = 0; chunks && slots && i < pieces->count; i++) {
        chunks[i] = pieces->items[i].chunk;
        slots[map_chunk_slot(layer, chunks[i].x, chunks[i].y)] = i + 1;
        layer->bounds = map_bounds_join(layer->bounds, bounds_of(&chunks[i]));
    }
    array_free(pieces);
}

static int32_t read_cell(Loader *loader, Element element, const char *key) {
    return (int32_t)element_number(loader, element, key, 0, -MAP_CELL_MAX, MAP_CELL_MAX);
}

// `frame` gives the block's place and size, and `holder` its cells.
static void read_block(Loader *loader, Element format, Element frame, Element holder,
                       Pieces *pieces) {
    const uint32_t width = element_whole(loader, frame, "width", loader->map->width, MAP_CELL_MAX);
    const uint32_t height =
        element_whole(loader, frame, "height", loader->map->height, MAP_CELL_MAX);
    Block block = {read_cell(loader, frame, "x") + read_cell(loader, frame, "startx"),
                   read_cell(loader, frame, "y") + read_cell(loader, frame, "starty"),
                   (int32_t)width, (int32_t)height, NULL};
    const size_t count = (size_t)width * height;
    if (block.x < -MAP_CELL_MAX || block.y < -MAP_CELL_MAX ||
        block.x + block.width > MAP_CELL_MAX || block.y + block.height > MAP_CELL_MAX) {
        element_fail(loader, frame, STATUS_FULL,
                     "cells lie over %d from the origin; move them nearer", MAP_CELL_MAX);
    }
    if (!loader_count(loader, &loader->cell_count, count, MAP_CELLS_MAX, "cells in its layers")) {
        return;
    }
    block.gids = calloc(count + 1, sizeof *block.gids);
    if (!block.gids) {
        loader_got_memory(loader, false);
        return;
    }
    cell_data_decode(loader, format, holder, width, height, block.gids);
    if (loader_ok(loader) && count > 0) {
        add_block(loader, frame.source->path, block, pieces);
    }
    free(block.gids);
}

void cells_read(Loader *loader, Element element, MapLayer *layer) {
    const Element data = element.xml ? element_child(element, "data") : element;
    Pieces pieces = {0};
    ElementList list = element_list(data, "chunk", "chunks");
    bool has_chunks = false;
    for (Element chunk; element_next(loader, &list, &chunk); has_chunks = true) {
        read_block(loader, data, chunk, chunk, &pieces);
    }
    // An empty layer of an infinite map has a size and no cells.
    const bool has_cells =
        data.xml ? data.xml->first_child || data.xml->text[strspn(data.xml->text, " \t\n")]
                 : element_has(data, "data");
    if (!has_chunks && (has_cells || (!loader->map->infinite && element_exists(data)))) {
        read_block(loader, data, element, data, &pieces);
    }
    finish(loader, &pieces, layer);
}

void cells_fill(Loader *loader, uint32_t *gids, uint32_t width, uint32_t height, MapLayer *layer) {
    Pieces pieces = {0};
    add_block(loader, loader->map->path, (Block){0, 0, (int32_t)width, (int32_t)height, gids},
              &pieces);
    finish(loader, &pieces, layer);
}
