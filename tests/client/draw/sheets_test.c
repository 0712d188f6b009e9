// Frames of sheets, on pixels.
#include <SDL_image.h>

#include "client/draw/pack_export.h"
#include "tests/client/draw/rig.h"

typedef struct {
    SDL_Rect area;
    uint32_t color;
} Patch;

static void save(const ScratchPath *folder, const char *name, const Patch *patches, int count) {
    SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, 64, 64, 32, SDL_PIXELFORMAT_ARGB8888);
    for (int i = 0; i < count; i++) {
        SDL_FillRect(image, &patches[i].area, 0xFF000000 | patches[i].color);
    }
    assert_int_equal(IMG_SavePNG(image, scratch_write(folder, name, "").text), 0);
    SDL_FreeSurface(image);
}

// Makes these the stage's textures, from 1.
static void load(Rig *rig, const ScratchPath *path, const char *const *names, uint32_t count) {
    Error error;
    Folder *folder = NULL;
    Art *art = NULL;
    assert_ok(folder_open(path->text, &folder, &error), &error);
    assert_ok(art_load(folder, 1, &art, &error), &error);
    folder_close(folder);
    assert_ok(stage_set_art(rig->stage, art, &error), &error);
    assert_ok(stage_set_texture_names(rig->stage, names, count, &error), &error);
}

static void assert_lit(const Rig *rig, SDL_Rect expected) {
    const SDL_Rect lit = rig_lit_bounds(rig);
    assert_memory_equal(&lit, &expected, sizeof lit);
}

static void rotated_frame_is_upright_in_json_and_in_xml(void **state) {
    Rig *rig = *state;
    const ScratchPath folder = scratch_create();
    // Turned clockwise, the frame's top left is at the top right.
    save(&folder, "a.png",
         (Patch[]){{{0, 0, 64, 64}, MAGENTA}, {{2, 3, 46, 32}, GREEN}, {{44, 3, 4, 4}, RED}}, 3);
    scratch_write(&folder, "a.json",
                  "{\"frames\":{\"json\":{\"frame\":{\"x\":2,\"y\":3,\"w\":32,\"h\":46},"
                  "\"rotated\":true}}}");
    scratch_write(&folder, "a.xml",
                  "<TextureAtlas><SubTexture name='xml' x='2' y='3' width='46' height='32' "
                  "rotated='true'/><SubTexture name='empty' x='0' y='0' width='0' height='0'/>"
                  "</TextureAtlas>");
    load(rig, &folder, (const char *[]){"json", "xml", "empty"}, 3);
    rig_add(rig, NULL, 3, 10, 10);
    PictureNode *node = rig_add(rig, NULL, 1, 50, 40);
    for (uint32_t texture = 1; texture <= 2; texture++) {
        WORD(node, TEXTURE) = texture;
        rig_draw(rig, 0);
        assert_lit(rig, (SDL_Rect){34, 17, 32, 46});
        assert_pixel(rig, 35, 61, RED);
        assert_int_equal(rig_count(rig, GREEN), 32 * 46 - 16);
    }
    scratch_destroy(&folder);
}

static void marker_stays_still_however_a_frame_is_trimmed(void **state) {
    Rig *rig = *state;
    const ScratchPath folder = scratch_create();
    // The marker is at (10, 6) of a source of 40 x 30.
    save(&folder, "a.png", &(Patch){{20, 20, 2, 2}, WHITE}, 1);
    scratch_write(&folder, "a.json",
                  "{\"frames\":{\"json\":{\"frame\":{\"x\":17,\"y\":19,\"w\":20,\"h\":9},"
                  "\"spriteSourceSize\":{\"x\":7,\"y\":5},\"sourceSize\":{\"w\":40,\"h\":30}}}}");
    scratch_write(&folder, "a.xml",
                  "<TextureAtlas><SubTexture name='xml' x='11' y='15' width='12' height='21' "
                  "frameX='-1' frameY='-1' frameWidth='40' frameHeight='30'/></TextureAtlas>");
    scratch_write(&folder, "a.plist",
                  "<plist><dict><key>frames</key><dict><key>plist</key><dict><key>frame</key>"
                  "<string>{{20,20},{3,2}}</string><key>offset</key><string>{-8.5,8}</string>"
                  "<key>sourceSize</key><string>{40,30}</string></dict></dict></dict></plist>");
    load(rig, &folder, (const char *[]){"json", "xml", "plist"}, 3);
    PictureNode *node = rig_add(rig, NULL, 1, 50, 40);
    for (uint32_t texture = 1; texture <= 3; texture++) {
        WORD(node, TEXTURE) = texture;
        rig_draw(rig, 0);
        assert_lit(rig, (SDL_Rect){40, 47, 2, 2});
        WORD(node, FLAGS) ^= FLAG_FLIP_X | FLAG_FLIP_Y;
        rig_draw(rig, 0);
        assert_lit(rig, (SDL_Rect){58, 31, 2, 2});
        WORD(node, FLAGS) ^= FLAG_FLIP_X | FLAG_FLIP_Y;
    }
    scratch_destroy(&folder);
}

// As `juggler pack` does. Gives the number of frames that it turned.
static int pack(const ScratchPath *from, const ScratchPath *to) {
    Error error;
    Folder *folder = NULL;
    Catalog *catalog = NULL;
    assert_ok(folder_open(from->text, &folder, &error), &error);
    assert_ok(catalog_create(folder, &catalog, &error), &error);
    const PackingOptions options = {folder, 1, .may_turn = true, .is_one_pack = true};
    Packing packing;
    assert_ok(packing_run(&options, catalog_texture(catalog, 1), catalog_count(catalog), &packing,
                          &error),
              &error);
    assert_ok(pack_export(packing.groups, 1, scratch_path(to, "all").text, &error), &error);
    int turned = 0;
    for (uint32_t i = 0; i < packing.groups->pack.cut_count; i++) {
        turned += packing.groups->pack.cuts[i].turns != 0;
    }
    packing_free(&packing);
    catalog_destroy(catalog);
    folder_close(folder);
    return turned;
}

static void packed_sheet_draws_the_same_pixels_as_its_images(void **state) {
    Rig *rig = *state;
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    const ScratchPath loose = scratch_create(), packed = scratch_create();
    for (int i = 0; i < (int)COUNT_OF(names); i++) {
        const SDL_Rect area = i % 2 ? (SDL_Rect){i, 3, 58, 5 + i} : (SDL_Rect){7, i, 5 + i, 58};
        char name[] = {names[i][0], '.', 'p', 'n', 'g', '\0'};
        save(&loose, name,
             (Patch[]){{area, 0x204080 + 0x201008 * i}, {{area.x, area.y, 3, 2}, RED}}, 2);
        rig_add(rig, NULL, i + 1, 33 + 7 * i, 46 - 2 * i);
    }
    assert_true(pack(&loose, &packed) > 0);
    load(rig, &loose, names, COUNT_OF(names));
    rig_draw(rig, 0);
    assert_true(rig_count(rig, RED) > 12);
    SDL_Surface *before = SDL_DuplicateSurface(rig->shot);
    load(rig, &packed, names, COUNT_OF(names));
    rig_draw(rig, 0);
    assert_memory_equal(rig->shot->pixels, before->pixels, (size_t)before->pitch * before->h);
    SDL_FreeSurface(before);
    scratch_destroy(&loose);
    scratch_destroy(&packed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(rotated_frame_is_upright_in_json_and_in_xml),
        rig_test(marker_stays_still_however_a_frame_is_trimmed),
        rig_test(packed_sheet_draws_the_same_pixels_as_its_images),
    };
    return rig_run(tests, COUNT_OF(tests));
}
