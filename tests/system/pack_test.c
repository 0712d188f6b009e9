// `juggler pack`, read back as any reader of TexturePacker's format would.
#include <SDL_image.h>
#include <jansson.h>

#include "tests/system/fixture.h"

static int number(const json_t *frame, const char *rectangle, const char *key) {
    return (int)json_integer_value(json_object_get(json_object_get(frame, rectangle), key));
}

static uint32_t *pixel_at(const SDL_Surface *surface, int x, int y) {
    return (uint32_t *)surface->pixels + (ptrdiff_t)y * surface->w + x;
}

static void save_bar(const Fixture *fixture, const char *name, int width, int height) {
    SDL_Surface *file = SDL_CreateRGBSurfaceWithFormat(0, 70, 70, 32, SDL_PIXELFORMAT_ABGR8888);
    for (int i = 0; i < width * height; i++) {
        *pixel_at(file, 3 + i % width, 5 + i / width) = 0xFF000000 | (uint32_t)i;
    }
    assert_int_equal(IMG_SavePNG(file, scratch_write(&fixture->folder, name, "").text), 0);
    SDL_FreeSurface(file);
}

static void assert_bar(const json_t *frame, const SDL_Surface *page, int width, int height) {
    assert_true(number(frame, "frame", "w") == width && number(frame, "frame", "h") == height);
    assert_true(number(frame, "spriteSourceSize", "x") == 3);
    assert_true(number(frame, "spriteSourceSize", "y") == 5);
    assert_int_equal(number(frame, "sourceSize", "w"), 70);
    const bool rotated = json_is_true(json_object_get(frame, "rotated"));
    const int left = number(frame, "frame", "x"), top = number(frame, "frame", "y");
    for (int i = 0; i < width * height; i++) {
        const int x = i % width, y = i / width;
        assert_int_equal(
            *pixel_at(page, left + (rotated ? height - 1 - y : x), top + (rotated ? x : y)),
            0xFF000000 | (uint32_t)i);
    }
}

static void frames_can_be_cut_from_the_page_again(void **state) {
    Fixture *fixture = *state;
    save_bar(fixture, "hero.atlas/wide.png", 60, 10);
    save_bar(fixture, "hero.atlas/très tall.PNG", 10, 60);
    const ScratchPath input = scratch_path(&fixture->folder, "hero.atlas");
    const ScratchPath output = scratch_path(&fixture->folder, "out/new");
    Process *pack =
        FIXTURE_START(fixture, "juggler", "pack", input.text, "-o", output.text, "--json");
    assert_int_equal(process_wait(pack), 0);
    assert_near(process_json_number(pack, "rotated"), 1, 0);
    json_t *root = json_load_file(scratch_path(&output, "hero.json").text, 0, NULL);
    SDL_Surface *page = IMG_Load(scratch_path(&output, "hero.png").text);
    assert_that(root && page);
    assert_near(process_json_number(pack, "saved_bytes"), 4 * (2 * 70 * 70 - page->w * page->h), 0);
    assert_bar(json_object_get(json_object_get(root, "frames"), "wide.png"), page, 60, 10);
    assert_bar(json_object_get(json_object_get(root, "frames"), "très tall.PNG"), page, 10, 60);
    SDL_FreeSurface(page);
    json_decref(root);
    Process *inside = FIXTURE_START(fixture, "juggler", "pack", input.text, "-o", input.text);
    assert_int_equal(process_wait(inside), 1);
    assert_contains(process_errors(inside), "choose a folder outside it");
}

int main(void) {
    const struct CMUnitTest tests[] = {FIXTURE_TEST(frames_can_be_cut_from_the_page_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
