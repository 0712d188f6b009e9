#include <stdio.h>
#include <string.h>

#include "tests/server/match/reloading.h"
#include "tests/support/testing.h"

#define CAVE "maps/cave.tmx"
#define EMPTY_ROW "0,0,0,0,0,0,0,0,\n"
#define FLOOR "1,1,1,1,1,1,1,1"

// `report` is the body of game.engine_reloaded.
static Playing *start(const char *setup, const char *report) {
    char rules[4096];
    snprintf(rules, sizeof rules,
             "game.categories = { 'ball', 'lava' }\n"
             "local function list(items)\n"
             "  local names = {}\n"
             "  for _, item in ipairs(items) do names[#names + 1] = item.name end\n"
             "  return table.concat(names, ' ')\n"
             "end\n"
             "local function class(tile) return tile and tile.class end\n"
             "function game.hit() state.hits = (state.hits or 0) + 1 end\n"
             "function game.start() local map = scene:load_map('cave') state.map = map %s end\n"
             "function game.engine_reloaded() local map = state.map %s end",
             setup, report);
    Playing *playing = reloading_start(rules, NULL);
    playing_advance(playing, 1);
    return playing;
}

// The second reload shows that the first left a scene that can be saved.
static void expect_report(Playing *playing, const char *report) {
    for (int time = 0; time < 2; time++) {
        reloading_reload(playing);
        assert_string_equal(playing->printed, report);
    }
}

static void a_sleeping_ball_falls_when_its_floor_is_erased(void **state) {
    (void)state;
    Playing *playing =
        start("scene.gravity = { 0, -500 }"
              "state.ball = scene:add { x = 40, y = 30, body = { circle = 4, restitution = 0 } }",
              "print(state.ball.y > 18, state.ball.y < 0)");
    playing_advance(playing, 200);
    reloading_edit(playing, CAVE, "2,0,0", "0,2,0");
    expect_report(playing, "true\tfalse\n");
    playing_advance(playing, 200);
    reloading_edit(playing, CAVE, FLOOR, "1,0,0,0,1,1,1,1");
    expect_report(playing, "true\tfalse\n");
    playing_advance(playing, 60);
    expect_report(playing, "false\ttrue\n");
    playing_end(playing);
}

static void a_solid_keeps_its_node_its_handlers_and_what_the_rules_set(void **state) {
    (void)state;
    Playing *playing =
        start("state.floor = map:children()[#map:children() - 1] state.floor.body.friction = 0.75 "
              "state.floor.body.contacts = { ball = 'hit' }"
              "scene:add { x = 40, y = 100, body = { circle = 4, category = 'ball', vy = -60 } }",
              "print(state.floor.alive, state.floor.body.friction, state.hits)");
    reloading_edit(playing, CAVE, EMPTY_ROW, FLOOR ",\n");
    reloading_edit(playing, "game.lua", "'ball', 'lava'", "'lava', 'ball'");
    expect_report(playing, "true\t0.75\tnil\n");
    playing_advance(playing, 56); // Not far enough for the old floor.
    expect_report(playing, "true\t0.75\t1\n");
    playing_end(playing);
}

static void changes_by_the_rules_outlast_new_gids_and_objects(void **state) {
    (void)state;
    Playing *playing = start(
        "local ground = map:layer('Ground') ground:set_tile(1, 1, 'gem') ground:set_tile(2, 3, nil)"
        "map:remove_object(5)",
        "local ground = map:layer('Ground')"
        "print(class(ground:tile(1, 1)), class(ground:tile(2, 3)), class(ground:tile(1, 0)),"
        "      list(map:objects('spawn')))");
    reloading_edit(playing, CAVE, "firstgid=\"9\"", "firstgid=\"20\"");
    reloading_edit(playing, CAVE, "gid=\"10\"", "gid=\"21\"");
    reloading_edit(playing, CAVE, "2,0,0", "2,1,0");
    reloading_edit(
        playing, CAVE, "<object id=\"5\"",
        "<object id=\"9\" name=\"new\" type=\"spawn\" x=\"1\" y=\"1\"/><object id=\"5\"");
    expect_report(playing, "gem\tnil\twall\tnew turned\n");
    playing_end(playing);
}

static void layers_come_go_and_are_renamed_beneath_what_the_rules_added(void **state) {
    (void)state;
    Playing *playing =
        start("map:add { name = 'hero' } state.things = map:layer('Things')"
              "state.things:add { name = 'pet' } map:layer('Paths'):remove()",
              "print(list(map:children()), state.things.alive, #map:layer('Above'):children())");
    reloading_edit(playing, CAVE, " <objectgroup id=\"2\" name=\"Things\"",
                   "<objectgroup id=\"8\" name=\"Mist\"/><objectgroup id=\"2\" name=\"Loot\"");
    expect_report(playing, "Ground Mist Loot Above Ground Roof hero\ttrue\t1\n");
    reloading_edit(playing, CAVE, "id=\"2\" name=\"Loot\"", "id=\"9\" name=\"Other\"");
    expect_report(playing, "Ground Mist Other Above Ground Roof hero pet\tfalse\t1\n");
    playing_end(playing);
}

static void a_layer_takes_only_the_looks_that_its_file_changed(void **state) {
    (void)state;
    Playing *playing = start("map:layer('Ground').hidden = true",
                             "print(map:layer('Ground').alpha, map:layer('Ground').hidden,"
                             "      map:layer('Roof').hidden)");
    reloading_edit(playing, CAVE, "name=\"Ground\"", "name=\"Ground\" opacity=\"0.25\"");
    reloading_edit(playing, CAVE, " visible=\"0\"", "");
    expect_report(playing, "0.25\ttrue\tfalse\n");
    playing_end(playing);
}

static void a_map_that_shrinks_drops_the_changes_outside_it(void **state) {
    (void)state;
    Playing *playing =
        start("map:layer('Ground'):set_tile(0, 3, 'moss')"
              "map:layer('Ground'):set_tile(0, 1, 'moss')"
              "state.picture = scene:load_map('cave', { solid = false })",
              "print(map.height, class(map:layer('Ground'):tile(0, 1)),"
              "      class(map:layer('Ground'):tile(0, 3)), list(state.picture:children()))");
    for (int place = 0; place < 3; place++) {
        reloading_edit(playing, CAVE, "height=\"4\"", "height=\"3\"");
    }
    reloading_edit(playing, CAVE, EMPTY_ROW FLOOR, FLOOR);
    reloading_edit(playing, CAVE, EMPTY_ROW "0,3", "0,3");
    expect_report(playing, "48.0\tmoss\tnil\tGround Things Above\n");
    playing_end(playing);
}

static void a_new_solid_needs_a_known_category(void **state) {
    (void)state;
    Playing *playing = start("", "print(list(map:children()))");
    reloading_edit(
        playing, CAVE, "<object id=\"5\"",
        "<object id=\"9\" name=\"pit\" x=\"1\" y=\"1\" width=\"9\" height=\"9\"><properties>"
        "<property name=\"solid\" type=\"bool\" value=\"true\"/>"
        "<property name=\"category\" value=\"acid\"/></properties></object><object id=\"5\"");
    Error error;
    bool must_restart = true;
    assert_int_not_equal(reloading_try(playing, &must_restart, &error), STATUS_OK);
    assert_contains(error.message, "'acid'; add it to game.categories");
    assert_false(must_restart);
    reloading_edit(playing, "game.lua", "'lava'", "'acid'");
    expect_report(playing, "Ground Things Above Ground Roof pit\n");
    playing_end(playing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sleeping_ball_falls_when_its_floor_is_erased),
        cmocka_unit_test(a_solid_keeps_its_node_its_handlers_and_what_the_rules_set),
        cmocka_unit_test(changes_by_the_rules_outlast_new_gids_and_objects),
        cmocka_unit_test(layers_come_go_and_are_renamed_beneath_what_the_rules_added),
        cmocka_unit_test(a_layer_takes_only_the_looks_that_its_file_changed),
        cmocka_unit_test(a_map_that_shrinks_drops_the_changes_outside_it),
        cmocka_unit_test(a_new_solid_needs_a_known_category),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
