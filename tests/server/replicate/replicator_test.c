#include "server/replicate/replicator.h"

#include <math.h>

#include "server/sim/player.h"
#include "tests/server/replicate/rig.h"
#include "tests/support/testing.h"

static double x_at(RigClient *client, NodeId id, double tick) {
    const Appearance *node = rig_find(client, id, tick);
    assert_that(node);
    return node->numbers[NUMBER_X];
}

static void flight_rest_and_scrolling_cost_nothing_once_acknowledged(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    rig_add(rig, SCENE_ROOT, 3.3, 4.4);
    const NodeId layer = rig_add(rig, SCENE_ROOT, 0, 0);
    assert_ok(node_set_scroll(rig->scene, layer, (Vec2){-20, 0}, &rig->error), &rig->error);
    const NodeId coin = rig_add(rig, SCENE_ROOT, 980, 200);
    rig_run(rig, coin, rig_spin(rig, 6, 0.2, true));
    rig_run(rig, coin, rig_tween(rig, NUMBER_X, -20, 5, EASING_LINEAR));
    rig_advance(rig, 4);
    const uint64_t at_first = client->entry_values;

    rig_advance(rig, 400);

    assert_true(at_first > 0);
    assert_int_equal(client->entry_values, at_first);
    assert_int_equal(client->whole_ticks, 202);
    assert_true(mirror_stats(client->mirror).checksums > 20);
}

static void every_easing_travels_as_one_track(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    const NodeId door = rig_add(rig, SCENE_ROOT, 0, 0);
    rig_advance(rig, 3);
    for (Easing easing = 0; easing < EASING_COUNT; easing++) {
        const uint64_t before = client->entry_values;
        rig_run(rig, door, rig_tween(rig, NUMBER_Y, easing % 2 ? 0 : -440, 1.01, easing));
        rig_advance(rig, 67);
        assert_int_equal(client->entry_values - before, 1);
    }
}

static void a_node_moved_steadily_by_hand_soon_costs_little(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    const NodeId id = rig_add(rig, SCENE_ROOT, 0, 0);
    for (uint32_t tick = 1; tick <= 600; tick++) {
        rig_set(rig, id, NUMBER_X, tick * 1.2345);
        rig_advance(rig, 1);
    }
    assert_in_range(client->entry_values, 3, 30); // Samples would take 900.
}

static void motion_is_smooth_between_snapshots(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    const NodeId id = rig_add(rig, SCENE_ROOT, 0, 0);
    for (uint32_t tick = 1; tick <= 50; tick++) {
        rig_set(rig, id, NUMBER_X, 100 * sin(tick / 10.0));
        rig->loss_percent = tick == 20 ? 100 : 0;
        rig_advance(rig, 1);
    }
    // The chord of this curve strays 0.5 over two ticks, and 2 over the four of the lost snapshot.
    for (int tenths = 20; tenths <= 500; tenths++) {
        const double tick = tenths / 10.0;
        assert_near(x_at(client, id, tick), 100 * sin(tick / 10), fabs(tick - 20) < 2 ? 2.2 : 0.7);
    }
}

static void a_teleport_is_never_drawn_in_between_even_if_its_snapshot_is_lost(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    const NodeId id = rig_add(rig, SCENE_ROOT, 0, 0);
    rig_advance(rig, 10);
    assert_ok(node_teleport(rig->scene, id, 1000, 0, &rig->error), &rig->error);
    rig->loss_percent = 100;
    rig_advance(rig, 2);
    rig->loss_percent = 0;
    rig_set(rig, id, NUMBER_X, 1001);
    rig_advance(rig, 10);
    for (int tenths = 20; tenths <= 220; tenths++) {
        assert_near(x_at(client, id, tenths / 10.0), tenths < 120 ? 0 : 1000.5, 1.5);
    }
}

static void births_and_removals_show_at_their_own_ticks(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    rig_advance(rig, 8);
    const NodeId id = rig_add(rig, SCENE_ROOT, 5, 5);
    rig->loss_percent = 100;
    rig_advance(rig, 2);
    rig->loss_percent = 0;
    rig_advance(rig, 8);
    node_remove(rig->scene, id);
    rig_advance(rig, 10);
    assert_null(rig_find(client, id, 9.9));
    assert_non_null(rig_find(client, id, 10));
    assert_non_null(rig_find(client, id, 19.9));
    assert_null(rig_find(client, id, 20));
}

static void a_huge_scene_reaches_a_late_joiner_through_loss(void **state) {
    Rig *rig = *state;
    for (int i = 0; i < 5000; i++) {
        rig_add(rig, SCENE_ROOT, i, -i);
    }
    rig_advance(rig, 10);
    rig->loss_percent = 5;
    rig->delay_ticks = 4;
    RigClient *client = rig_join(rig, 1);
    rig_advance(rig, 60);
    assert_in_range(client->most_parts, 20, 24);
    assert_true(client->whole_ticks > 0);
    assert_int_equal(mirror_stats(client->mirror).nodes, 5002);
}

static void a_node_larger_than_a_datagram_arrives_whole(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    rig->loss_percent = 40;
    for (int i = 0; i < 3; i++) {
        const NodeId id = rig_add(rig, SCENE_ROOT, 1, 2);
        rig_declare(rig, id, DECLARED_TEXT, DECLARED_BYTES_MAX);
        rig_declare(rig, id, DECLARED_EMITTER, DECLARED_BYTES_MAX);
        rig_add(rig, id, 3, 4);
    }
    rig_advance(rig, 200);
    assert_true(client->last_whole_tick > 180);
    assert_true(client->most_parts > 9);
}

static void a_players_hud_is_sent_to_nobody_else(void **state) {
    Rig *rig = *state;
    RigClient *owner = rig_join(rig, 1);
    RigClient *other = rig_join(rig, 2);
    rig_advance(rig, 4);
    const uint64_t before = other->entry_values;
    NodeId hud;
    assert_ok(player_join(rig->scene, 1, "one", false, &rig->error), &rig->error);
    assert_ok(player_hud(rig->scene, 1, &hud, &rig->error), &rig->error);
    const NodeId secret = rig_add(rig, hud, 7, 7);
    rig_advance(rig, 20);
    assert_non_null(rig_find(owner, secret, 24));
    node_remove(rig->scene, secret);
    rig_advance(rig, 20);
    assert_int_equal(other->entry_values, before);
}

static void a_wrong_mirror_is_noticed_counted_and_repaired(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    const NodeId id = rig_add(rig, SCENE_ROOT, 1000, 0);
    rig->is_unchecked = true;
    rig->delay_ticks = 1;
    rig_advance(rig, 2);
    Parcel *parcel = &client->parcels.items[0];
    uint8_t *x = memmem(parcel->bytes, parcel->size, "\xcd\x3e\x80", 3); // 16,000 steps.
    assert_that(x);
    x[2] += 16;
    rig->delay_ticks = 0;
    rig_advance(rig, 1);
    assert_near(x_at(client, id, 2), 1001, 0);

    rig_advance(rig, 120);

    assert_int_equal(mirror_stats(client->mirror).mismatches, 1);
    assert_int_equal(client->repairs, 1);
    assert_near(x_at(client, id, 120), 1000, 0);
}

static void a_silent_client_is_sent_one_datagram_at_a_time(void **state) {
    Rig *rig = *state;
    for (int i = 0; i < 500; i++) {
        rig_add(rig, SCENE_ROOT, i, i);
    }
    RigClient *client = rig_join(rig, 1);
    rig->loss_percent = 100;
    rig_advance(rig, 100);
    client->most_parts = 0;
    rig_advance(rig, 20);
    assert_int_equal(client->most_parts, 1);
    rig->loss_percent = 0;
    rig_advance(rig, 10);
    assert_int_equal(client->last_whole_tick, 130);
}

#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, rig_setup, rig_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(flight_rest_and_scrolling_cost_nothing_once_acknowledged),
        RIG_TEST(every_easing_travels_as_one_track),
        RIG_TEST(a_node_moved_steadily_by_hand_soon_costs_little),
        RIG_TEST(motion_is_smooth_between_snapshots),
        RIG_TEST(a_teleport_is_never_drawn_in_between_even_if_its_snapshot_is_lost),
        RIG_TEST(births_and_removals_show_at_their_own_ticks),
        RIG_TEST(a_huge_scene_reaches_a_late_joiner_through_loss),
        RIG_TEST(a_node_larger_than_a_datagram_arrives_whole),
        RIG_TEST(a_players_hud_is_sent_to_nobody_else),
        RIG_TEST(a_wrong_mirror_is_noticed_counted_and_repaired),
        RIG_TEST(a_silent_client_is_sent_one_datagram_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
