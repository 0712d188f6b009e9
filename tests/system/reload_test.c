// Files saved under a real server, as two real clients draw them.
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "tests/system/fixture.h"
#include "tests/system/screenshot.h"

// A picture, a map and an emitter side by side, under a bar whose width is the score.
#define RULES(update)                                                       \
    "game.title = 'Mine' game.size = { 200, 100 }\n"                        \
    "function game.start()\n"                                               \
    "  state.score = 0\n"                                                   \
    "  state.bar = scene:add { x = 100, y = 60, width = 1, height = 10 }\n" \
    "  scene:add { texture = 'hero', x = 100, y = 30 }\n"                   \
    "  scene:load_map('level', { x = 10, y = 20 })\n"                       \
    "  scene:add { x = 170, y = 30, emitter = 'smoke' }\n"                  \
    "end\n"                                                                 \
    "function game.update() " update " end\n"

#define SQUARE(color)                                                 \
    "<svg xmlns='http://www.w3.org/2000/svg' width='20' height='20'>" \
    "<rect width='20' height='20' fill='" color "'/></svg>"

#define MAP(cells)                                                                             \
    "<map orientation='orthogonal' width='3' height='1' tilewidth='20' tileheight='20'>"       \
    "<tileset firstgid='1' name='t' tilewidth='20' tileheight='20' tilecount='1' columns='1'>" \
    "<image source='tile.svg' width='20' height='20'/></tileset>"                              \
    "<layer id='1' name='Ground' width='3' height='1'><data encoding='csv'>" cells             \
    "</data></layer></map>"

#define EMITTER(color)                                                              \
    "{\"texture\": \"puff\", \"birth_rate\": 30, \"lifetime\": 0.5, \"speed\": 0, " \
    "\"color_sequence\": [[0, \"" color "\"], [1, \"" color "\"]]}"

// By renaming, as most editors do.
static void save(const Fixture *fixture, const char *name, const char *text) {
    const ScratchPath game = scratch_path(&fixture->folder, "my game");
    const ScratchPath draft = scratch_write(&game, "draft.tmp", text);
    assert_int_equal(rename(draft.text, scratch_path(&game, name).text), 0);
}

static Process *serve(Fixture *fixture, const char *rules) {
    save(fixture, "game.lua", rules);
    save(fixture, "hero.svg", SQUARE("#808080"));
    save(fixture, "tile.svg", SQUARE("#0000ff"));
    save(fixture, "puff.svg", SQUARE("#ffffff"));
    save(fixture, "level.tmx", MAP("1,0,0"));
    save(fixture, "smoke.json", EMITTER("#808080"));
    Process *server = FIXTURE_START(
        fixture, "juggler-server", "serve", scratch_path(&fixture->folder, "my game").text,
        "--bind", "127.0.0.1", "--port", "0", "--reload", "--strict", "--workers", "2");
    snprintf(fixture->server, sizeof fixture->server, "127.0.0.1:%d", process_await_port(server));
    return server;
}

// In squares of 20 × 20 points.
static double area(const char *png, uint32_t color) {
    const Patch whole = screenshot_find(png, (Region){0, 0, 1, 1}, color);
    const double scale = whole.image_width / 200.0;
    const Region all = {0, 0, whole.image_width, whole.image_height};
    return screenshot_find(png, all, color).pixels / (400 * scale * scale);
}

static bool shows_every_edit(const char *png) {
    return fabs(area(png, 0xFF0000) - 3) <= 0.4 && fabs(area(png, 0x00FF00) - 1) <= 0.3 &&
           fabs(area(png, 0x0000FF) - 3) <= 0.4 && fabs(area(png, 0xFFFF00) - 1) <= 0.3;
}

static void each_kind_of_file_shows_in_both_clients_with_the_score_kept(void **state) {
    Fixture *fixture = *state;
    Process *server = serve(fixture, RULES("state.score = 12"));
    const ScratchPath shots[] = {fixture->png, scratch_path(&fixture->folder, "other.png")};
    Process *clients[2];
    for (int i = 0; i < 2; i++) {
        clients[i] = FIXTURE_START(fixture, "juggler", "join", fixture->server, "--screenshot",
                                   shots[i].text, "--after", FIXTURE_NEVER);
    }
    process_await(clients[0], "playing Mine");
    process_await(clients[1], "playing Mine");
    const char *edits[][2] = {
        {"game.lua", RULES("state.bar.width = 10 * state.score state.bar.color = '#ff0000'")},
        {"hero.svg", SQUARE("#00ff00")},
        {"level.tmx", MAP("1,1,1")},
        {"smoke.json", EMITTER("#ffff00")},
    };
    for (int i = 0; i < (int)COUNT_OF(edits); i++) {
        const double start = process_seconds(server);
        save(fixture, edits[i][0], edits[i][1]);
        fixture_await_said(clients[0], "showing the new", i + 1);
        fixture_await_said(clients[1], "showing the new", i + 1);
        print_message("%s showed in %.2f s\n", edits[i][0], process_seconds(server) - start);
    }
    for (int i = 0; i < 2; i++) {
        const double since = process_seconds(clients[i]);
        do {
            fixture_shoot_again(clients[i], since);
        } while (!shows_every_edit(shots[i].text));
        fixture_interrupt(clients[i]);
    }
    fixture_interrupt(server); // So it leaked no edition.
}

static void a_game_that_is_broken_from_the_start_waits_for_its_fix(void **state) {
    Fixture *fixture = *state;
    fixture_start_display(fixture);
    Process *server = serve(fixture, RULES("state.score += 1"));
    process_await(server, "waits for a fix: game.lua:9:");
    Process *client = FIXTURE_START(fixture, "juggler", "join", fixture->server);
    process_await(client, "playing ");
    save(fixture, "game.lua",
         RULES("if state.score == 0 then print('mended') end state.score = 1"));
    process_await(server, "mended");
    process_await(client, "showing the new Mine");

    save(fixture, "level.tmx", "<map orientation=");
    assert_contains(process_await(server, "cannot reload my game: "), "level.tmx");
    fixture_interrupt(server); // So it leaked no edition.
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_kind_of_file_shows_in_both_clients_with_the_score_kept),
        FIXTURE_TEST(a_game_that_is_broken_from_the_start_waits_for_its_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
