#include <math.h>

#include "server/sim/player.h"
#include "tests/server/replicate/rig.h"
#include "tests/support/testing.h"

static const EventRequest PLAIN = {.kind = EVENT_SOUND};

static void an_event_waits_for_the_picture_and_is_given_once(void **state) {
    Rig *rig = *state;
    rig->is_unchecked = true;
    RigClient *client = rig_join(rig, 1);
    rig_advance(rig, 11);
    rig_emit(rig, PLAIN, 7, 4);
    rig_advance(rig, 9);
    assert_int_equal(rig_sample(client, 10.9).event_count, 0);
    assert_int_equal(rig_sample(client, 11).event_count, 1);
    assert_int_equal(rig_sample(client, 11).event_count, 0);
    assert_int_equal(rig_sample(client, 20).event_count, 0);
    assert_int_equal(client->events.items[0].serial, 7);
    assert_int_equal(client->events.items[0].event.place, EVENT_NOWHERE);
}

static void an_event_keeps_the_place_of_a_node_that_is_gone(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    const NodeId parent = rig_add(rig, SCENE_ROOT, 100, 50);
    rig_set(rig, parent, NUMBER_ROTATION, M_PI / 2);
    const NodeId nodes[] = {rig_add(rig, parent, 10, 0), rig_add(rig, SCENE_HUD, 5, 6)};
    for (uint32_t i = 0; i < 2; i++) {
        rig_emit(rig, (EventRequest){.node = nodes[i], .is_placed = true, .offset = {2, 0}}, i, 4);
        node_remove(rig->scene, nodes[i]);
    }
    rig_advance(rig, 2);
    assert_int_equal(client->events.count, 2);
    const Event *in_scene = &client->events.items[0].event;
    assert_int_equal(in_scene->place, EVENT_IN_SCENE);
    assert_near(in_scene->position.x, 100, 0.04);
    assert_near(in_scene->position.y, 62, 0.04);
    assert_int_equal(client->events.items[1].event.place, EVENT_ON_SCREEN);
    assert_near(client->events.items[1].event.position.x, 7, 0.04);
}

static void an_acknowledged_event_costs_nothing_more(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    rig_emit(rig, PLAIN, 0, 4);
    rig_advance(rig, 8);
    const uint64_t values = client->entry_values;
    rig_advance(rig, 20);
    assert_int_equal(client->entry_values, values);
    assert_int_equal(client->events.count, 1);
}

static void a_late_joiner_gets_no_old_events(void **state) {
    Rig *rig = *state;
    const RigClient *early = rig_join(rig, 1);
    rig_advance(rig, 4);
    rig_emit(rig, PLAIN, 0, 4);
    rig_advance(rig, 1); // It is still waiting for a snapshot.
    const RigClient *late = rig_join(rig, 2);
    rig_emit(rig, PLAIN, 1, 4);
    rig_advance(rig, 10);
    assert_int_equal(early->events.count, 2);
    assert_int_equal(late->events.count, 1);
    assert_int_equal(late->events.items[0].serial, 1);
}

static void after_an_outage_only_the_last_second_is_told(void **state) {
    Rig *rig = *state;
    const RigClient *client = rig_join(rig, 1);
    rig_advance(rig, 10);
    rig->loss_percent = 100;
    rig_emit(rig, PLAIN, 0, 4);
    rig_advance(rig, RIG_RATE / 2);
    rig_emit(rig, PLAIN, 1, 4);
    rig_advance(rig, RIG_RATE * 3 / 4);
    rig->loss_percent = 0;
    rig_advance(rig, 10);
    assert_int_equal(client->events.count, 1);
    assert_int_equal(client->events.items[0].serial, 1);
}

static void a_repair_repeats_no_event(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    rig_advance(rig, 2 * RIG_RATE);
    rig_emit(rig, PLAIN, 0, 4);
    rig_advance(rig, 2);
    assert_int_equal(client->events.count, 1);
    SnapshotAck ack = mirror_ack(client->mirror);
    ack.wants_repair = true;
    assert_true(replicator_acknowledge(rig->replicator, client->viewer, ack));
    rig_advance(rig, 10);
    assert_int_equal(client->events.count, 1);
}

static void a_flood_keeps_the_newest_and_leaves_room_for_nodes(void **state) {
    Rig *rig = *state;
    RigClient *client = rig_join(rig, 1);
    rig_advance(rig, 4);
    for (uint32_t i = 0; i < 5000; i++) {
        rig_emit(rig, PLAIN, i, 40);
    }
    const NodeId node = rig_add(rig, SCENE_ROOT, 0, 0);
    rig_advance(rig, 2);
    assert_non_null(rig_find(client, node, 6));
    rig_advance(rig, 20);
    assert_in_range(client->most_parts, 8, 9);
    assert_int_equal(client->events.count, EVENTS_WAITING_MAX);
    for (uint32_t i = 0; i < EVENTS_WAITING_MAX; i++) {
        assert_int_equal(client->events.items[i].serial, 5000 - EVENTS_WAITING_MAX + i);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, rig_setup, rig_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_event_waits_for_the_picture_and_is_given_once),
        TEST(an_event_keeps_the_place_of_a_node_that_is_gone),
        TEST(an_acknowledged_event_costs_nothing_more),
        TEST(a_late_joiner_gets_no_old_events),
        TEST(after_an_outage_only_the_last_second_is_told),
        TEST(a_repair_repeats_no_event),
        TEST(a_flood_keeps_the_newest_and_leaves_room_for_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
