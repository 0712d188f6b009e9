#include "tests/server/state/twins.h"
#include "tests/support/testing.h"

static const char RULES[] =
    "function game.join(player)\n"
    "  state.ship, state.camera = scene:add { x = 900 }, player.camera\n"
    "  state.ship:run(action.move_by(600, 0, 10))\n"
    "  state.tree = scene:add { stack = { offset = 5, fade_near = state.ship } }\n"
    "  state.label = player.hud:add { edge = 'top' }\n"
    "  player:follow(state.ship, { smoothing = 0.3 })\n"
    "  scene.camera:zoom_to(4, 2); player.camera:shake(9, 3)\n"
    "  match:after(1, 'report')\n"
    "end\n"
    "function game.report()\n"
    "  local near = state.tree.stack.fade_near[1] == state.ship\n"
    "  state.ship:remove()\n"
    "  print(('%.0f %.1f %s %s'):format(state.camera.x, state.camera.zoom, near, "
    "state.label.edge))\n"
    "end\n";

static void cameras_stacks_and_edges_go_on_after_a_restore(void **state) {
    (void)state;
    Playing *kept = playing_start(RULES), *swapped = playing_start(RULES);
    playing_join(kept, "Ada", false);
    playing_join(swapped, "Ada", false);
    for (int round = 0; round < 4; round++) {
        playing_advance(kept, 20);
        playing_advance(swapped, 20);
        twins_swap(swapped);
        assert_int_equal(playing_hash(swapped), playing_hash(kept));
    }
    assert_string_equal(swapped->printed, "960 2.0 true top\n");
    playing_end(kept);
    playing_end(swapped);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cameras_stacks_and_edges_go_on_after_a_restore)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
