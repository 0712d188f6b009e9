// What is drawn from packed pages, against the files that went into them.
#include <SDL_image.h>

#include "client/draw/art_frames.h"
#include "client/draw/packing.h"
#include "client/draw/progress_bar.h"
#include "tests/client/draw/rig.h"

enum { FRAMES = 12, SIDE = 36 };

static const char *const NAMES[FRAMES] = {"a", "b", "c", "d", "e", "f",
                                          "g", "h", "i", "j", "k", "l"};

// Wide and tall by turns, with margins on none, some or all of their sides.
static SDL_Rect visible_part(int frame) {
    const int along = SIDE - frame / 2 * 2, across = 5 + frame / 2, start = frame / 4;
    return frame % 2 ? (SDL_Rect){frame - 1, start, across, along}
                     : (SDL_Rect){start, frame, along, across};
}

// From the top left of the file.
static uint32_t color_at(int frame, int x, int y) {
    const SDL_Rect visible = visible_part(frame);
    return SDL_PointInRect(&(SDL_Point){x, y}, &visible)
               ? (uint32_t)((x * 7) << 16 | (y * 7) << 8 | ((x + y) % 2 * 120 + frame * 10))
               : BLACK;
}

static void save_frame(const ScratchPath *folder, int frame) {
    SDL_Surface *file = SDL_CreateRGBSurfaceWithFormat(0, SIDE, SIDE, 32, SDL_PIXELFORMAT_ARGB8888);
    for (int i = 0; i < SIDE * SIDE; i++) {
        const SDL_Rect visible = visible_part(frame);
        if (SDL_PointInRect(&(SDL_Point){i % SIDE, i / SIDE}, &visible)) {
            ((uint32_t *)file->pixels)[i] = 0xFF000000 | color_at(frame, i % SIDE, i / SIDE);
        }
    }
    char name[32];
    snprintf(name, sizeof name, "%s.atlas/%s.png", frame < 8 ? "one" : "two", NAMES[frame]);
    assert_int_equal(IMG_SavePNG(file, scratch_write(folder, name, "").text), 0);
    SDL_FreeSurface(file);
}

static void load_frames(Rig *rig, bool may_turn, const char *settings) {
    const ScratchPath path = scratch_create();
    for (int frame = 0; frame < FRAMES; frame++) {
        save_frame(&path, frame);
    }
    scratch_write(&path, "textures.json", settings);
    Error error;
    Folder *folder = NULL;
    Art *art = NULL;
    assert_ok(folder_open(path.text, &folder, &error), &error);
    const PackingOptions options = {.folder = folder, .density = 1, .may_turn = may_turn};
    assert_ok(art_load_with(&options, &art, &error), &error);
    folder_close(folder);
    scratch_destroy(&path);
    int turned = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        turned += art_find(art, NAMES[frame])->pieces->is_turned;
    }
    assert_in_range(turned, may_turn ? 2 : 0, may_turn ? FRAMES - 2 : 0);
    assert_ok(stage_set_art(rig->stage, art, &error), &error);
    assert_ok(stage_set_texture_names(rig->stage, NAMES, FRAMES, &error), &error);
}

// Draws a frame in the middle, and counts the pixels that are not exactly its file's.
static int count_wrong(Rig *rig, int frame, int scale_x, int scale_y) {
    PictureNode *node = rig_add(rig, NULL, (uint32_t)frame + 1, 50, 40);
    NUMBER(node, SCALE_X) = (float)scale_x;
    NUMBER(node, SCALE_Y) = (float)scale_y;
    rig_draw(rig, 0);
    rig_remove_last(rig);
    int wrong = 0;
    for (int y = 0; y < RIG_HEIGHT; y++) {
        for (int x = 0; x < RIG_WIDTH; x++) {
            const int column = (int)floor((x + 0.5 - 50) / scale_x + SIDE / 2.0);
            const int row = (int)floor(SIDE / 2.0 - (y + 0.5 - 40) / scale_y);
            wrong += rig_pixel(rig, x, y) != color_at(frame, column, row);
        }
    }
    return wrong;
}

static void each_frame_draws_the_pixels_of_its_file(void **state) {
    for (int may_turn = 0; may_turn < 2; may_turn++) {
        load_frames(*state, may_turn, "{}");
        for (int i = 0; i < 4 * FRAMES; i++) {
            assert_int_equal(count_wrong(*state, i / 4, i & 1 ? -1 : 1, i & 2 ? -1 : 1), 0);
        }
    }
}

static void pixel_art_stays_square_and_the_rest_is_smoothed(void **state) {
    for (int may_turn = 0; may_turn < 2; may_turn++) {
        load_frames(*state, may_turn, "{\"nearest\": [\"one.atlas\"]}");
        for (int frame = 0; frame < 8; frame++) {
            assert_int_equal(count_wrong(*state, frame, frame & 2 ? -2 : 2, 2), 0);
        }
        assert_true(count_wrong(*state, 8, 2, 2) > 100);
    }
}

static void five_thousand_sprites_of_two_small_atlases_take_one_call(void **state) {
    Rig *rig = *state;
    load_frames(rig, true, "{}");
    for (uint32_t i = 0; i < 5000; i++) {
        rig_add(rig, NULL, i % FRAMES + 1, (float)(30 + i % 40), (float)(30 + i % 20));
    }
    rig_draw(rig, 0);
    assert_int_equal(stage_stats(rig->stage).quads, 5000);
    assert_int_equal(stage_stats(rig->stage).draw_calls, 1);
}

static void art_comes_back_after_its_textures_are_lost(void **state) {
    Rig *rig = *state;
    Error error;
    Folder *folder = NULL;
    Art *art = NULL;
    assert_ok(folder_open(rig->folder.text, &folder, &error), &error);
    assert_ok(art_load(folder, 1, &art, &error), &error);
    folder_close(folder);
    assert_ok(stage_set_art(rig->stage, art, &error), &error);
    const Page *page = art_find(art, "green")->pieces->page;
    void *blank = calloc((size_t)page->image.width * page->image.height, 4);
    SDL_UpdateTexture(page->textures[0], NULL, blank, page->image.width * 4);
    free(blank);
    rig_add(rig, NULL, GREEN_TILE, 50, 40);
    rig_draw(rig, 0);
    assert_int_equal(rig_count(rig, GREEN), 0);
    stage_forget_textures(rig->stage);
    rig_draw(rig, 0);
    assert_int_equal(rig_count(rig, GREEN), 16 * 16);
}

static void progress_bar_fills_from_the_left(void **state) {
    Rig *rig = *state;
    for (int quarters = 0; quarters <= 4; quarters++) {
        progress_bar_draw(rig->renderer, (float)quarters / 4);
        SDL_RenderReadPixels(rig->renderer, NULL, SDL_PIXELFORMAT_ARGB8888, rig->shot->pixels,
                             rig->shot->pitch);
        assert_int_equal(rig_lit_bounds(rig).w, 40);
        assert_int_equal(rig_count(rig, 0xE8ECF4), 2 * 10 * quarters);
        assert_pixel(rig, 30, 40, quarters ? 0xE8ECF4 : 0x303440);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(each_frame_draws_the_pixels_of_its_file),
        rig_test(pixel_art_stays_square_and_the_rest_is_smoothed),
        rig_test(five_thousand_sprites_of_two_small_atlases_take_one_call),
        rig_test(art_comes_back_after_its_textures_are_lost),
        rig_test(progress_bar_fills_from_the_left),
    };
    return rig_run(tests, COUNT_OF(tests));
}
