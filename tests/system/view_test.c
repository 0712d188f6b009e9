// `juggler view`, on files of our own and on other tools' samples.
#include <SDL_image.h>
#include <jansson.h>
#include <unistd.h>

#include "tests/support/samples.h"
#include "tests/system/fixture.h"
#include "tests/system/screenshot.h"

enum { RED = 0xFF0000, BLUE = 0x0000FF, SHAPE_GREEN = 0x40FF60 };

static const char TILESET[] =
    "<tileset name='t' tilewidth='16' tileheight='16' tilecount='2' columns='2'>"
    "<image source='..\\ART\\Two.png' width='32' height='16'/>"
    "<tile id='1'><objectgroup><object id='1' x='4' y='4' width='8' height='8'/></objectgroup>"
    "</tile></tileset>";

static const char MAP[] =
    "<map orientation='orthogonal' width='3' height='2' tilewidth='16' tileheight='16'>"
    "<tileset firstgid='1' source='../../sets/t.tsx'/>"
    "<layer id='1' name='a' width='3' height='2'><data encoding='csv'>1,0,0,0,0,2</data></layer>"
    "</map>";

static const char SHEET[] =
    "{\"frames\": [{\"filename\": \"a\", \"frame\": {\"x\": 0, \"y\": 0, \"w\": 16, \"h\": 16}, "
    "\"duration\": 500}, {\"filename\": \"b\", \"frame\": {\"x\": 16, \"y\": 0, \"w\": 16, \"h\": "
    "16}, \"duration\": 500}], \"meta\": {\"image\": \"art/two.png\", \"frameTags\": [{\"name\": "
    "\"blink\", \"from\": 0, \"to\": 1, \"direction\": \"forward\"}]}}";

// A red square and a blue one, side by side.
static ScratchPath write_image(const Fixture *fixture) {
    const ScratchPath path = scratch_write(&fixture->folder, "art/two.png", "");
    SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, 32, 16, 32, SDL_PIXELFORMAT_ARGB8888);
    SDL_FillRect(image, NULL, 0xFF000000 | RED);
    SDL_FillRect(image, &(SDL_Rect){16, 0, 16, 16}, 0xFF000000 | BLUE);
    assert_int_equal(IMG_SavePNG(image, path.text), 0);
    SDL_FreeSurface(image);
    return path;
}

static ScratchPath write_map(const Fixture *fixture) {
    write_image(fixture);
    scratch_write(&fixture->folder, "sets/t.tsx", TILESET);
    return scratch_write(&fixture->folder, "maps/world/é 1.TMX", MAP);
}

static void assert_quiet_success(Process *viewer) {
    const int status = process_wait(viewer);
    assert_string_equal(process_errors(viewer), "");
    assert_int_equal(status, 0);
}

static Patch find_anywhere(const Fixture *fixture, uint32_t color) {
    const Patch none = screenshot_find(fixture->png.text, (Region){0}, color);
    return screenshot_find(fixture->png.text, (Region){0, 0, none.image_width, none.image_height},
                           color);
}

static Patch shoot(Fixture *fixture, const char *path, const char *seconds, uint32_t color) {
    assert_quiet_success(FIXTURE_SHOOT(fixture, seconds, "view", path));
    return find_anywhere(fixture, color);
}

static void a_map_is_drawn_whole_from_among_other_peoples_litter(void **state) {
    Fixture *fixture = *state;
    const ScratchPath map = write_map(fixture);
    scratch_write(&fixture->folder, "maps/world/damaged.png", "not an image");
    scratch_write(&fixture->folder, "maps/world/damaged.tmx", "<map");
    assert_int_equal(symlink("nowhere", scratch_path(&fixture->folder, "maps/world/a").text), 0);
    assert_int_equal(symlink("..", scratch_path(&fixture->folder, "maps/world/b").text), 0);

    const Patch red = shoot(fixture, map.text, "0", RED);
    assert_true(red.image_width == 48 && red.image_height == 32 && red.pixels == 256);
    assert_true(red.x < 16 && red.y < 16);
    assert_int_equal(screenshot_find(fixture->png.text, (Region){32, 16, 48, 32}, BLUE).pixels,
                     256);
    SDL_Surface *shot = IMG_Load(fixture->png.text);
    assert_that(shot && shot->format->BytesPerPixel == 4);
    assert_int_equal(((const uint32_t *)shot->pixels)[20] & shot->format->Amask, 0);
    SDL_FreeSurface(shot);

    scratch_write(&fixture->folder, "maps/stray.tiled-project", "{ damaged");
    Process *viewer = FIXTURE_SHOOT(fixture, "0", "view", map.text, "--shapes", "--json");
    assert_int_equal(process_wait(viewer), 0);
    assert_contains(process_errors(viewer), "warning: the classes of a Tiled project are left out");
    assert_int_equal(process_json_number(viewer, "nonempty_tiles"), 2);
    const Patch outline = find_anywhere(fixture, SHAPE_GREEN);
    assert_near(outline.x, 40, 1);
    assert_near(outline.y, 24, 1);
}

static void tilesets_and_images_are_shown(void **state) {
    Fixture *fixture = *state;
    write_map(fixture);
    const ScratchPath tileset = scratch_path(&fixture->folder, "sets/t.tsx");
    assert_int_equal(shoot(fixture, tileset.text, "0", BLUE).pixels, 256);
    const Patch blue = shoot(fixture, write_image(fixture).text, "0", BLUE);
    assert_true(blue.image_width == 32 && blue.pixels == 256);
}

static void a_sheets_tag_plays_above_its_frames(void **state) {
    Fixture *fixture = *state;
    write_image(fixture);
    const ScratchPath sheet = scratch_write(&fixture->folder, "hero.json", SHEET);
    const int early = shoot(fixture, sheet.text, "0.2", RED).pixels;
    const int late = shoot(fixture, sheet.text, "0.7", RED).pixels;
    assert_true(late > 0);
    assert_int_equal(early, 2 * late);
}

static void an_emitter_finds_its_games_texture_and_starts_again(void **state) {
    Fixture *fixture = *state;
    write_image(fixture);
    scratch_write(&fixture->folder, "game.lua", "");
    const ScratchPath emitter = scratch_write(&fixture->folder, "effects/puff.json",
                                              "{\"texture\": \"two\", \"birth_rate\": 100, "
                                              "\"total\": 1, \"lifetime\": 0.5, \"speed\": 0}");
    assert_in_range(shoot(fixture, emitter.text, "0.25", BLUE).pixels, 200, 300);
    assert_int_equal(shoot(fixture, emitter.text, "0.65", BLUE).pixels, 0);
    assert_in_range(shoot(fixture, emitter.text, "1", BLUE).pixels, 200, 300);
}

static void wrong_files_get_one_message(void **state) {
    Fixture *fixture = *state;
    static const char *const cases[][3] = {
        {"notes.txt", "milk", "notes.txt is not a file that can be shown"},
        {"package.json", "{\"name\": 1}", "package.json is not a file that can be shown"},
        {"cut.json", "{\n\"na", "cut.json:2"},
        {"cut.tmx", "<map>\n<layer", "cut.tmx:2"},
        {"empty.pex", "", "empty.pex: the file is empty"},
        {"fake.png", "not an image", "fake.png"},
        {"lonely.tmx", MAP, "t.tsx"},
        {"vast.tmx",
         "<map orientation='orthogonal' width='9000' height='9000' tilewidth='64' "
         "tileheight='64'/>",
         "view it in a window instead"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const ScratchPath path = scratch_write(&fixture->folder, cases[i][0], cases[i][1]);
        fixture_assert_one_error(FIXTURE_SHOOT(fixture, "0", "view", path.text), cases[i][2]);
    }
    fixture_assert_one_error(FIXTURE_START(fixture, "juggler", "view", "absent.tmx"),
                             "absent.tmx: cannot open it");
    fixture_assert_one_error(FIXTURE_START(fixture, "juggler", "view", fixture->folder.text),
                             "is a folder");
    fixture_assert_one_error(FIXTURE_START(fixture, "juggler", "view", write_image(fixture).text),
                             "add --screenshot FILE or --json");
}

static ScratchPath sample_path(const char *name) {
    ScratchPath path;
    snprintf(path.text, sizeof path.text, "%s/%s", samples_folder(), name);
    return path;
}

static bool agree(const json_t *got, const json_t *wanted) {
    return json_is_number(got) && json_is_number(wanted)
               ? SDL_fabs(json_number_value(got) - json_number_value(wanted)) < 1e-5
               : json_equal(got, wanted);
}

// `keys` must be there, and whatever else both give must agree too.
static void check_sample(const char *name, json_t *wanted, const char *const *keys) {
    Process *viewer = PROCESS_START("juggler", "view", sample_path(name).text, "--json");
    if (process_wait(viewer) != 0) {
        fail_msg("%s: %s", name, process_errors(viewer));
    }
    json_t *got = json_loads(process_output(viewer), 0, NULL);
    for (; *keys; keys++) {
        assert_true(json_object_get(got, *keys) && json_object_get(wanted, *keys));
    }
    for (void *at = json_object_iter(wanted); at; at = json_object_iter_next(wanted, at)) {
        const json_t *value = json_object_get(got, json_object_iter_key(at));
        if (value && !agree(value, json_object_iter_value(at))) {
            fail_msg("%s: wrong %s in %s", name, json_object_iter_key(at), process_output(viewer));
        }
    }
    json_decref(got);
    process_destroy(viewer);
}

static void every_sample_gives_its_expected_values(void **state) {
    (void)state;
    static const struct {
        const char *group, *kind, *keys[7];
    } GROUPS[] = {
        {"maps", "map", {"kind", "width", "height", "layers", "nonempty_tiles", "objects"}},
        {"sheets", "sheet", {"kind", "frames", "first_name", "first_source_size"}},
        {"particles", "emitter", {"kind", "max_particles", "lifetime", "mode"}},
    };
    json_t *expected = samples_expected();
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++) {
        json_t *files = json_object_get(expected, GROUPS[i].group);
        assert_true(json_object_size(files) > 0);
        for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
            json_object_set_new(json_object_iter_value(at), "kind", json_string(GROUPS[i].kind));
            check_sample(json_object_iter_key(at), json_object_iter_value(at), GROUPS[i].keys);
        }
    }
    json_decref(expected);
}

static void samples_of_each_kind_can_be_pictured(void **state) {
    static const char *const names[] = {
        "maps/rs-tiled/folder/tiled_relative_paths.tmx", "sheets/peachy/man.json",
        "sheets/untp/v2.plist", "particles/starling/fire.pex", "particles/cocos2d/Comet.plist"};
    Fixture *fixture = *state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const ScratchPath path = sample_path(names[i]);
        assert_int_equal(process_wait(FIXTURE_SHOOT(fixture, "0.3", "view", path.text)), 0);
        SDL_Surface *shot = IMG_Load(fixture->png.text);
        assert_that(shot);
        const uint8_t *pixels = shot->pixels;
        const int step = shot->format->BytesPerPixel;
        int drawn = 0;
        for (int at = 0; at < shot->w * shot->h; at++) {
            const int offset = at / shot->w * shot->pitch + at % shot->w * step;
            drawn += memcmp(pixels + offset, pixels, (size_t)step) != 0;
        }
        assert_true(drawn > 1000);
        SDL_FreeSurface(shot);
    }
}

static void the_window_closes_on_escape(void **state) {
    Fixture *fixture = *state;
    fixture_start_display(fixture);
    Process *viewer =
        FIXTURE_START(fixture, "juggler", "view", write_image(fixture).text, "--shapes");
    Process *hands = FIXTURE_START(fixture, "/usr/bin/env", "xdotool", FIND_WINDOW("^two.png$"),
                                   "windowfocus", "--sync", "click", "4", "key", "Escape");
    process_wait(hands); // It fails if the window goes while the key is down.
    assert_int_equal(process_wait(viewer), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_map_is_drawn_whole_from_among_other_peoples_litter),
        FIXTURE_TEST(tilesets_and_images_are_shown),
        FIXTURE_TEST(a_sheets_tag_plays_above_its_frames),
        FIXTURE_TEST(an_emitter_finds_its_games_texture_and_starts_again),
        FIXTURE_TEST(wrong_files_get_one_message),
        FIXTURE_TEST(every_sample_gives_its_expected_values),
        FIXTURE_TEST(samples_of_each_kind_can_be_pictured),
        FIXTURE_TEST(the_window_closes_on_escape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
