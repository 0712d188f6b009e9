// What a map and its changes cost on the wire, and that every client ends with all of them.
#include "shared/node/tiles.h"
#include "tests/server/replicate/rig.h"
#include "tests/support/testing.h"

enum { CHANGES = 6000 };

// The changes are scattered, so that none shares anything with its neighbours.
static const char RULES[] = "local function set(first, last, tile)\n"
                            "  for i = first, last do state.ground:set_tile(i * 5, -i, tile) end\n"
                            "end\n"
                            "function game.start()\n"
                            "  state.ground = scene:load_map('void'):layer('Ground')\n"
                            "end\n"
                            "function game.update()\n"
                            "  if match.tick == 20 then set(1, 1, 3) end\n"
                            "  if match.tick == 40 then set(1, 6000, 3) end\n"
                            "  if match.tick == 200 then set(77, 77, 4) end\n"
                            "  if match.tick == 220 then set(1, 6000, nil) end\n"
                            "end";

static uint32_t changes_seen(RigClient *client) {
    const Picture picture = rig_sample(client, scene_tick(client->rig->scene));
    uint32_t count = 0;
    for (uint32_t i = 0; i < picture.count; i++) {
        Tiles patch;
        if (tiles_decode(picture.nodes[i]->appearance.declared[DECLARED_TILES], &patch)) {
            for (uint32_t j = 0; j < patch.change_count; j++, count++) {
                assert_int_equal(patch.changes[j].x, -5 * patch.changes[j].y);
                assert_in_range(patch.changes[j].gid, 4, 5);
            }
        }
    }
    return count;
}

static uint64_t bytes_during(RigClient *client, uint32_t ticks) {
    const uint64_t before = client->bytes;
    rig_advance(client->rig, ticks);
    return client->bytes - before;
}

static void a_change_costs_bytes_in_proportion_to_itself(void **state) {
    Rig *rig = *state;
    rig_play(rig, RULES);
    RigClient *client = rig_join(rig, 1);
    const uint64_t joining = bytes_during(client, 10);
    assert_in_range(joining, 1, 300);
    assert_in_range(bytes_during(client, 20), 1, 300);
    assert_int_equal(changes_seen(client), 1);
    assert_in_range(bytes_during(client, 160), CHANGES, 12 * CHANGES);
    assert_int_equal(changes_seen(client), CHANGES);
    assert_in_range(bytes_during(client, 20), 1, 400);
    rig_advance(rig, 40);
    assert_int_equal(changes_seen(client), 0);
    assert_in_range(bytes_during(rig_join(rig, 2), 10), 1, joining + 30); // Ticks have grown.
}

static void late_and_lossy_clients_get_every_change(void **state) {
    Rig *rig = *state;
    rig_play(rig, RULES);
    rig->loss_percent = 25;
    rig->delay_ticks = rig->jitter_ticks = 3;
    RigClient *early = rig_join(rig, 1);
    rig_advance(rig, 80);
    RigClient *late = rig_join(rig, 2);
    rig_advance(rig, 110);
    assert_int_equal(changes_seen(early), CHANGES);
    assert_int_equal(changes_seen(late), CHANGES);
    rig_advance(rig, 120);
    assert_int_equal(changes_seen(early), 0);
    assert_int_equal(changes_seen(late), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_change_costs_bytes_in_proportion_to_itself, rig_setup,
                                        rig_teardown),
        cmocka_unit_test_setup_teardown(late_and_lossy_clients_get_every_change, rig_setup,
                                        rig_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
