// What the rules say of who sees a node, and that it is the same after a restore.
#include "server/sim/node.h"
#include "server/sim/visibility.h"
#include "tests/server/state/twins.h"
#include "tests/support/testing.h"

// The players from 0, a spectator, to 4 who may be told of the node.
static void assert_shown_to(Playing *playing, const char *name, const char *expected) {
    const Scene *scene = match_scene(playing->match);
    char found[8] = "";
    for (uint32_t player = 0, count = 0; player <= 4; player++) {
        if (visibility_shows(scene, node_find(scene, SCENE_ROOT, name, 0), player)) {
            found[count++] = (char)('0' + player);
        }
    }
    assert_string_equal(found, expected);
}

static void visibility_is_inherited_cloned_saved_and_outlasts_comings_and_goings(void **state) {
    (void)state;
    Playing *playing =
        playing_start("function game.join(third) if third.id ~= 3 then return end "
                      "  local first, second = table.unpack(match:players()) "
                      "  local team = scene:add { name = 'team', visible_to = { first, third } } "
                      "  team:add { name = 'member' }:hide_from(first) "
                      "  team:clone().name = 'copy' "
                      "  scene:add { name = 'spy' }:hide_from(second) "
                      "  scene:add { name = 'shy' }:hide_from(first) "
                      "  scene:add { name = 'nobody', visible_to = {} } "
                      "  scene:add { name = 'pair', visible_to = second }:show_to(third) "
                      "  local open = scene:add { name = 'open', visible_to = team.visible_to } "
                      "  print(#open.visible_to, open.visible_to[2] == third) "
                      "  open.visible_to = nil "
                      "  print(open.visible_to == nil) "
                      "end");
    for (int i = 0; i < 3; i++) {
        playing_join(playing, "Ada", false);
    }
    playing_advance(playing, 1);
    assert_string_equal(playing->printed, "2\ttrue\ntrue\n");
    twins_swap(playing);
    assert_shown_to(playing, "team", "13");
    assert_shown_to(playing, "copy", "13");
    assert_shown_to(playing, "member", "3");
    assert_shown_to(playing, "spy", "13");
    assert_shown_to(playing, "nobody", "");
    assert_shown_to(playing, "pair", "23");
    assert_shown_to(playing, "open", "01234");

    match_leave(playing->match, 1);
    playing_join(playing, "Bo", false);
    playing_advance(playing, 1);
    twins_swap(playing);
    assert_shown_to(playing, "team", "3");
    assert_shown_to(playing, "spy", "34");
    assert_shown_to(playing, "shy", "01234");
    assert_shown_to(playing, "pair", "23");
    playing_end(playing);
}

static void a_hidden_node_cannot_be_tapped(void **state) {
    (void)state;
    Playing *playing = playing_start(
        "function game.tapped(node) print(node.name) end "
        "function game.join(player) "
        "  player:tap(scene:add { name = 'hidden', on_tap = 'tapped', visible_to = {} }) "
        "  player:tap(scene:add { name = 'shown', on_tap = 'tapped', visible_to = player }) "
        "end");
    playing_join(playing, "Ada", false);
    playing_advance(playing, 3);
    assert_string_equal(playing->printed, "shown\n");
    playing_end(playing);
}

static void mistakes_say_what_to_write(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"function game.join(p) scene:hide_from(p) end", "add a node, and hide that"},
        {"function game.join(p) scene:add { visible_to = true } end", "a list of players"},
        {"function game.join(p) scene:add { visible_to = { p.id } } end", "each of visible_to"},
        {"function game.join(p) scene:add {}:show_to() end", "a player"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Error error = playing_failure(cases[i][0], 2);
        assert_non_null(strstr(error.message, cases[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(visibility_is_inherited_cloned_saved_and_outlasts_comings_and_goings),
        cmocka_unit_test(a_hidden_node_cannot_be_tapped),
        cmocka_unit_test(mistakes_say_what_to_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
