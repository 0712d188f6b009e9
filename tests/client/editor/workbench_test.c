// The particle editor, worked by mouse and keys, and judged by its picture and its files.
#include "client/editor/workbench.h"

#include <sys/stat.h>
#include <unistd.h>

#include "client/editor/history.h"
#include "client/editor/recipe_file.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { WIDTH = 1100, HEIGHT = 720, SHRINK = 4 }; // A small picture is quick to draw.

static const char FIRE[] = "\xEF\xBB\xBF{ \"birth_rate\": 10,\r\n\"size\": [40, 40] }\r\n";

typedef struct {
    ScratchPath folder, path;
    SDL_Surface *surface;
    SDL_Renderer *renderer;
    Exhibit *exhibit;
    Showing *showing;
    Workbench *bench;
} Desk;

static int set_up(void **state) {
    Desk *desk = *state = calloc(1, sizeof *desk);
    assert_that(desk);
    desk->folder = scratch_create();
    desk->surface = SDL_CreateRGBSurfaceWithFormat(0, WIDTH / SHRINK, HEIGHT / SHRINK, 32,
                                                   SDL_PIXELFORMAT_ARGB8888);
    desk->renderer = SDL_CreateSoftwareRenderer(desk->surface);
    return 0;
}

static int tear_down(void **state) {
    Desk *desk = *state;
    workbench_destroy(desk->bench);
    showing_destroy(desk->showing);
    exhibit_close(desk->exhibit);
    SDL_DestroyRenderer(desk->renderer);
    SDL_FreeSurface(desk->surface);
    SDL_Quit();
    scratch_destroy(&desk->folder);
    free(desk);
    return 0;
}

static void draw(const Desk *desk) {
    workbench_advance(desk->bench, 0.3);
    showing_draw(desk->showing, 0.3);
    SDL_RenderFlush(desk->renderer);
}

static void open_file(Desk *desk, const char *name, const char *text) {
    Error error;
    desk->path =
        text ? scratch_write(&desk->folder, name, text) : scratch_path(&desk->folder, name);
    assert_ok(
        (text ? exhibit_open : exhibit_open_blank)(desk->path.text, NULL, &desk->exhibit, &error),
        &error);
    assert_ok(showing_create(desk->exhibit, desk->renderer, (SDL_Point){WIDTH, HEIGHT},
                             &desk->showing, &error),
              &error);
    assert_ok(workbench_create(desk->path.text, desk->exhibit, desk->showing, &desk->bench, &error),
              &error);
    draw(desk);
}

static void give(const Desk *desk, SDL_Event event) {
    workbench_handle(desk->bench, &event, (Vec2){0, 0});
}

static void press(const Desk *desk, SDL_Keycode key, Uint16 mod) {
    give(desk, (SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {.sym = key, .mod = mod}}});
}

static void drag(const Desk *desk, Uint8 button, Vec2 from, Vec2 by) {
    const int x = (int)(from.x / SHRINK), y = (int)(from.y / SHRINK);
    give(desk,
         (SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN, .button = button, .x = x, .y = y}});
    for (int half = 1; half <= 2; half++) {
        give(desk, (SDL_Event){.motion = {.type = SDL_MOUSEMOTION,
                                          .x = x + (int)by.x * half / 2 / SHRINK,
                                          .y = y + (int)by.y * half / 2 / SHRINK}});
    }
    give(desk, (SDL_Event){.button = {.type = SDL_MOUSEBUTTONUP, .button = button}});
}

static void click_at(const Desk *desk, Vec2 point) {
    drag(desk, SDL_BUTTON_LEFT, point, (Vec2){0, 0});
}

// Turns the pages until it is there. `skip` passes over that many of its kind.
static Vec2 find(const Desk *desk, SpotKind kind, const char *name, uint32_t skip) {
    for (int page = 0; page < PAGE_COUNT; page++) {
        draw(desk);
        uint32_t count = 0, seen = 0;
        const Spot *spots = workbench_spots(desk->bench, &count);
        for (const Spot *spot = spots; spot < spots + count; spot++) {
            const char *its_name = spot->dial.control ? spot->dial.control->name : "";
            if (spot->kind == kind && strcmp(its_name, name) == 0 && seen++ == skip) {
                return sketch_middle(spot->area);
            }
        }
        press(desk, SDLK_PAGEDOWN, 0);
    }
    fail_msg("\"%s\" has no control of the kind %d", name, kind);
    return (Vec2){0, 0};
}

static void click(const Desk *desk, SpotKind kind, const char *name) {
    click_at(desk, find(desk, kind, name, 0));
}

static void type(const Desk *desk, const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    SDL_strlcpy(event.text.text, text, sizeof event.text.text);
    give(desk, event);
    press(desk, SDLK_RETURN, 0);
}

static void enter(const Desk *desk, const char *name, const char *text) {
    click(desk, SPOT_VALUE, name);
    type(desk, text);
}

static const Emitter *emitter_of(const Desk *desk) {
    return &workbench_recipe(desk->bench)->emitter;
}

static void assert_file_is(const Desk *desk, const char *name, const char *text) {
    char found[2048] = {0};
    size_t size = sizeof found - 1;
    assert_int_equal(disk_read(scratch_path(&desk->folder, name).text, found, &size), 0);
    assert_string_equal(found, text);
}

static void assert_saved_as(const Desk *desk, const char *name) {
    Recipe saved;
    Error error;
    assert_ok(recipe_file_read(scratch_path(&desk->folder, name).text, &saved, &error), &error);
    assert_memory_equal(&saved, workbench_recipe(desk->bench), sizeof saved);
}

static void work_control(const Desk *desk, const EmitterKey *key) {
    if (key->kind == KEY_NUMBERS) {
        for (uint32_t part = 0; part < key->width; part++) {
            click_at(desk, find(desk, SPOT_VALUE, key->name, part));
            type(desk, "0.123456789");
            assert_near(((const float *)((const char *)emitter_of(desk) + key->offset))[part],
                        0.123456789, 1e-7);
        }
    } else if (key->kind == KEY_BLEND || key->kind == KEY_TARGET) {
        click(desk, SPOT_CHOICE, key->name);
    } else if (key->kind == KEY_SEQUENCE) {
        click(desk, SPOT_GRAPH, key->name);
    } else {
        enter(desk, key->name, key->kind == KEY_COLOR ? "12AB9f" : "7");
    }
}

static void every_key_has_a_control_and_is_saved_exactly(void **state) {
    Desk *desk = *state;
    open_file(desk, "fire.json", FIRE);
    bool is_worked[EMITTER_KEY_COUNT] = {0};
    for (const Control *control = CONTROLS; control < CONTROLS + EMITTER_KEY_COUNT; control++) {
        assert_that(control->name); // If not, a key has been added with no control.
        const EmitterKey *key = controls_key(control);
        assert_false(is_worked[key - EMITTER_KEYS]);
        is_worked[key - EMITTER_KEYS] = true;
        const Emitter before = *emitter_of(desk);
        work_control(desk, key);
        assert_memory_not_equal((const char *)&before + key->offset,
                                (const char *)emitter_of(desk) + key->offset, key->size);
    }
    press(desk, SDLK_s, KMOD_LCTRL);
    assert_saved_as(desk, "fire.json");
}

static uint32_t color_at_origin(const Desk *desk) {
    for (int frame = 0; frame < 6; frame++) {
        draw(desk);
    }
    const uint32_t *pixels = desk->surface->pixels;
    return pixels[HEIGHT / SHRINK / 2 * (WIDTH / SHRINK) + 340 / SHRINK] & 0xFFFFFF;
}

static void the_preview_follows_colours_textures_and_undo(void **state) {
    Desk *desk = *state;
    scratch_write(&desk->folder, "é blue.svg",
                  "<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'><rect width='8' "
                  "height='8' fill='#00f'/></svg>");
    open_file(desk, "fire.json", FIRE);
    assert_int_equal(color_at_origin(desk), 0xFFFFFF);
    enter(desk, "color", "#ff0000");
    assert_int_equal(color_at_origin(desk), 0xFF0000);
    press(desk, SDLK_z, KMOD_LCTRL);
    enter(desk, "textures", "é blue");
    assert_int_equal(color_at_origin(desk), 0x0000FF);
    click(desk, SPOT_ADD, "textures");
    enter(desk, "textures", "absent");
    draw(desk);
    assert_contains(workbench_notice(desk->bench), "\"absent\" was not found");
    press(desk, SDLK_s, KMOD_LCTRL);
    assert_file_is(desk, "fire.json",
                   "{\n  \"version\": 1,\n  \"birth_rate\": 10,\n  \"lifetime\": 1,\n"
                   "  \"textures\": [\"é blue\", \"absent\"],\n  \"size\": [40, 40]\n}\n");
}

static void a_drag_is_one_step_and_bad_values_are_refused(void **state) {
    Desk *desk = *state;
    open_file(desk, "fire.json", FIRE);
    drag(desk, SDL_BUTTON_LEFT, find(desk, SPOT_VALUE, "birth_rate", 0), (Vec2){40, 0});
    assert_near(emitter_of(desk)->birth_rate, 50, 0);
    click(desk, SPOT_UNDO, "");
    assert_near(emitter_of(desk)->birth_rate, 10, 0);
    click(desk, SPOT_REDO, "");
    const char *const refusals[][2] = {
        {"-1", "from 0"}, {"1,000", "commas"}, {"nan", "a number"}, {"900000", "alive at once"}};
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        enter(desk, "birth_rate", refusals[i][0]);
        assert_contains(workbench_notice(desk->bench), refusals[i][1]);
        press(desk, SDLK_ESCAPE, 0);
        assert_near(emitter_of(desk)->birth_rate, 50, 0);
    }
    drag(desk, SDL_BUTTON_RIGHT, find(desk, SPOT_VALUE, "birth_rate", 0), (Vec2){0, 0});
    assert_near(emitter_of(desk)->birth_rate, 0, 0);
}

static void history_forgets_only_its_oldest_steps(void **state) {
    (void)state;
    static History history;
    Recipe recipe = {.emitter = emitter_keys_defaults()};
    Error error;
    for (recipe.emitter.total = 1; recipe.emitter.total <= HISTORY_STEPS_MAX + 5;
         recipe.emitter.total++) {
        assert_ok(history_change(&history, &recipe, &error), &error);
        history_close(&history);
    }
    for (int i = 0; i < 2 * HISTORY_STEPS_MAX; i++) {
        history_undo(&history);
    }
    assert_int_equal(history_present(&history)->emitter.total, 5);
}

static void keyframes_are_added_moved_and_removed(void **state) {
    Desk *desk = *state;
    open_file(desk, "fire.json", "{\"lifetime\": 1, \"scale_sequence\": [[0, 0], [0.8, 2]]}");
    click(desk, SPOT_GRAPH, "scale_sequence");
    assert_near(emitter_of(desk)->scale_sequence.times[1], 0.5, 0.02);
    assert_near(emitter_of(desk)->scale_sequence.values[1][0], 1, 0.06);
    drag(desk, SDL_BUTTON_LEFT, find(desk, SPOT_KEYFRAME, "scale_sequence", 1), (Vec2){400, 400});
    assert_near(emitter_of(desk)->scale_sequence.times[1], 0.8, 1e-6);
    assert_near(emitter_of(desk)->scale_sequence.values[1][0], 0, 0);
    drag(desk, SDL_BUTTON_RIGHT, find(desk, SPOT_KEYFRAME, "scale_sequence", 0), (Vec2){0, 0});
    assert_int_equal(emitter_of(desk)->scale_sequence.count, 2);
    const Vec2 add = find(desk, SPOT_ADD, "color_sequence", 0);
    for (int i = 0; i <= EMITTER_KEYFRAMES_MAX; i++) {
        click_at(desk, add);
    }
    assert_int_equal(emitter_of(desk)->color_sequence.count, EMITTER_KEYFRAMES_MAX);
    click_at(desk, find(desk, SPOT_KEYFRAME, "color_sequence", 0));
    click_at(desk, find(desk, SPOT_SLIDER, "color_sequence", 1));
    assert_near(emitter_of(desk)->color_sequence.values[0][1], 0.5, 0.05);
    click(desk, SPOT_SAVE, "");
    assert_saved_as(desk, "fire.json");
}

static void a_save_keeps_the_old_file_and_a_failed_one_keeps_everything(void **state) {
    Desk *desk = *state;
    open_file(desk, "fire.json", FIRE);
    enter(desk, "total", "5");
    const ScratchPath obstacle = scratch_path(&desk->folder, ".fire.json.backup");
    assert_int_equal(mkdir(obstacle.text, 0700), 0);
    give(desk, (SDL_Event){.type = SDL_QUIT});
    click(desk, SPOT_SAVE, "");
    assert_contains(workbench_notice(desk->bench), "fire.json was not saved");
    assert_false(workbench_is_done(desk->bench));
    assert_file_is(desk, "fire.json", FIRE);
    assert_int_equal(rmdir(obstacle.text), 0);
    assert_int_equal(chmod(desk->path.text, 0640), 0);
    press(desk, SDLK_s, KMOD_LCTRL);
    press(desk, SDLK_s, KMOD_LCTRL);
    assert_saved_as(desk, "fire.json");
    assert_file_is(desk, ".fire.json.backup", FIRE);
    struct stat facts;
    assert_int_equal(stat(desk->path.text, &facts), 0);
    assert_int_equal(facts.st_mode & 0777, 0640);
}

static void a_change_on_disk_is_followed_or_asked_about(void **state) {
    static const char theirs[] = "{\"birth_rate\": 333}";
    Desk *desk = *state;
    open_file(desk, "fire.json", FIRE);
    scratch_write(&desk->folder, "fire.json", "{\"birth_rate\": 2");
    draw(desk);
    assert_contains(workbench_notice(desk->bench), "fire.json:1");
    scratch_write(&desk->folder, "fire.json", "{\"birth_rate\": 22}");
    draw(desk);
    assert_near(emitter_of(desk)->birth_rate, 22, 0);
    enter(desk, "total", "5");
    scratch_write(&desk->folder, "fire.json", theirs);
    click(desk, SPOT_SAVE, "");
    assert_file_is(desk, "fire.json", theirs);
    click(desk, SPOT_OVERWRITE, "");
    assert_int_equal(emitter_of(desk)->total, 5);
    assert_saved_as(desk, "fire.json");
    assert_file_is(desk, ".fire.json.backup", theirs);
}

static void another_format_is_saved_beside_it_under_a_free_name(void **state) {
    static const char pex[] = "<particleEmitterConfig><maxParticles value='20'/><particleLifeSpan "
                              "value='2'/><angle value='33'/></particleEmitterConfig>";
    Desk *desk = *state;
    scratch_write(&desk->folder, "fire-edited.json", FIRE);
    open_file(desk, "fire.pex", pex);
    enter(desk, "total", "5");
    press(desk, SDLK_s, KMOD_LCTRL);
    enter(desk, "total", "6");
    press(desk, SDLK_s, KMOD_LCTRL);
    assert_saved_as(desk, "fire-edited-2.json");
    assert_file_is(desk, "fire.pex", pex);
    assert_file_is(desk, "fire-edited.json", FIRE);
}

static void a_new_emitter_asks_before_quitting_and_is_made_by_saving(void **state) {
    Desk *desk = *state;
    open_file(desk, "new.json", NULL);
    enter(desk, "total", "5");
    press(desk, SDLK_ESCAPE, 0);
    click(desk, SPOT_CANCEL, "");
    assert_false(workbench_is_done(desk->bench));
    assert_false(disk_is(desk->path.text, DISK_FILE));
    press(desk, SDLK_ESCAPE, 0);
    press(desk, SDLK_RETURN, 0);
    assert_true(workbench_is_done(desk->bench));
    assert_saved_as(desk, "new.json");
}

#define DESK_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        DESK_TEST(every_key_has_a_control_and_is_saved_exactly),
        DESK_TEST(the_preview_follows_colours_textures_and_undo),
        DESK_TEST(a_drag_is_one_step_and_bad_values_are_refused),
        cmocka_unit_test(history_forgets_only_its_oldest_steps),
        DESK_TEST(keyframes_are_added_moved_and_removed),
        DESK_TEST(a_save_keeps_the_old_file_and_a_failed_one_keeps_everything),
        DESK_TEST(a_change_on_disk_is_followed_or_asked_about),
        DESK_TEST(another_format_is_saved_beside_it_under_a_free_name),
        DESK_TEST(a_new_emitter_asks_before_quitting_and_is_made_by_saving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
