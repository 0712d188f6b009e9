#include "tests/client/draw/charting.h"

#include <SDL_image.h>

#include "shared/tiled/scenery.h"

enum { LAYERS_MAX = 16 };

static void save(const Rig *rig, const char *name, SDL_Point size, uint32_t ground, int margin) {
    SDL_Surface *image =
        SDL_CreateRGBSurfaceWithFormat(0, size.x, size.y, 32, SDL_PIXELFORMAT_ARGB8888);
    SDL_FillRect(image, NULL, 0xFF000000 | ground);
    if (ground != WHITE) {
        SDL_FillRect(image, &(SDL_Rect){margin, margin, 16, 16}, 0xFF000000 | GREEN);
        SDL_FillRect(image, &(SDL_Rect){16 + 3 * margin, margin, 16, 16}, 0xFF000000 | MAGENTA);
    }
    const ScratchPath path = scratch_path(&rig->folder, name);
    assert_int_equal(IMG_SavePNG(image, path.text), 0);
    SDL_FreeSurface(image);
}

static void write_files(const Rig *rig, Chart chart, const char *body) {
    save(rig, "sheet.png", (SDL_Point){36, 18}, CYAN, 1);
    save(rig, "tight.png", (SDL_Point){32, 16}, CYAN, 0);
    save(rig, "big.png", (SDL_Point){70, 70}, WHITE, 0);
    const size_t size = strlen(body) + 512;
    char *text = malloc(size);
    assert_that(text);
    const char *more = chart.more ? chart.more : "";
    snprintf(text, size,
             "<map width='%d' height='%d' tilewidth='%d' tileheight='%d' %s %s>%s</map>",
             chart.width, chart.height, chart.side, chart.side,
             strstr(more, "orientation") ? "" : "orientation='orthogonal'", more, body);
    scratch_write(&rig->folder, "level.tmx", text);
    free(text);
}

PictureNode *charting_show(Rig *rig, Chart chart, const char *body) {
    write_files(rig, chart, body);
    rig_load_art(rig);
    Error error;
    Folder *folder = NULL;
    Map *map = NULL;
    Appearance looks[LAYERS_MAX + 1];
    assert_ok(folder_open(rig->folder.text, &folder, &error), &error);
    assert_ok(map_load(folder, "level.tmx", NULL, NULL, &map, &error), &error);
    assert_that(map->layer_count <= LAYERS_MAX);
    while (rig->count > 1) {
        rig_remove_last(rig);
    }
    assert_ok(scenery_make(map, WORD(rig->nodes, ID), rig->last_id + 1, looks, &error), &error);
    PictureNode *top = &rig->nodes[1];
    for (uint32_t i = 0; i <= map->layer_count; i++) {
        rig_add(rig, i ? top + map->layers[i - 1].parent + 1 : NULL, 0, 0, 0)->appearance =
            looks[i];
    }
    map_destroy(map);
    folder_close(folder);
    return top;
}

void charting_change(Rig *rig, const PictureNode *layer, TileChange change) {
    const Tiles patch = {.kind = TILES_PATCH, .change_count = 1, .changes = {change}};
    Blob **declared = rig_add(rig, layer, 0, 0, 0)->appearance.declared;
    Error error;
    assert_ok(tiles_encode(&patch, &declared[DECLARED_TILES], &error), &error);
}
