#include "tests/server/replicate/rig.h"
#include "tests/support/testing.h"

static void a_sleeping_heap_sends_nothing(void **state) {
    Rig *rig = *state;
    rig_play(rig, "function game.start()\n"
                  "  scene.gravity = { 0, -320 }\n"
                  "  scene:add { body = { edge = { -900, 0, 900, 0 } } }\n"
                  "  for i = 1, 8 do\n"
                  "    scene:add { texture = 'ship', x = 3 * i, y = 40 * i, rotation = i,\n"
                  "      body = { rect = { 20, 20 }, friction = 0.6 } }\n"
                  "  end\n"
                  "end");
    const RigClient *client = rig_join(rig, 1);
    rig_advance(rig, 480);
    const uint64_t sent = client->entry_values;
    assert_true(sent > 100);
    rig_advance(rig, 240);
    assert_int_equal(client->entry_values, sent);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_sleeping_heap_sends_nothing, rig_setup, rig_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
