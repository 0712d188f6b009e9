// How much is sent: the budget, congestion, quiet matches and riders.
#include "server/sim/cameras.h"
#include "server/sim/player.h"
#include "tests/server/replicate/rig.h"
#include "tests/support/testing.h"

enum { CROWD = 300 };

typedef struct {
    Rig *rig;
    RigClient *client;
    NodeId nodes[CROWD]; // The camera follows the last.
} Crowd;

static Crowd gather(Rig *rig, uint32_t bytes_per_second) {
    rig_configure(rig, (ReplicatorOptions){{960, 540}, bytes_per_second, true});
    rig->is_unchecked = true;
    assert_ok(player_join(rig->scene, 1, "one", false, &rig->error), &rig->error);
    Crowd crowd = {.rig = rig, .client = rig_join(rig, 1)};
    for (uint32_t i = 0; i < CROWD; i++) {
        crowd.nodes[i] = rig_add(rig, SCENE_ROOT, 540 * (1 - i / (CROWD - 1.0)), 0);
    }
    const Camera camera = {.given = CAMERA_AIM, .target = crowd.nodes[CROWD - 1]};
    assert_ok(cameras_set(rig->scene, 1, &camera, &rig->error), &rig->error);
    return crowd;
}

// Each node's z is the tick, so a mirror shows how old its news of that node is.
static void churn(Crowd *crowd, uint32_t ticks) {
    Rig *rig = crowd->rig;
    for (; ticks > 0; ticks -= 2) {
        for (uint32_t i = 0; i < CROWD; i++) {
            const uint32_t tick = scene_tick(rig->scene) + 2;
            assert_ok(node_teleport(rig->scene, crowd->nodes[i], 540 * (1 - i / (CROWD - 1.0)), 0,
                                    &rig->error),
                      &rig->error);
            rig_set(rig, crowd->nodes[i], NUMBER_Z, tick);
        }
        rig_advance(rig, 2);
    }
}

static double age_of(Crowd *crowd, uint32_t index) {
    const uint32_t now = scene_tick(crowd->rig->scene);
    const Appearance *seen = rig_find(crowd->client, crowd->nodes[index], now);
    assert_that(seen);
    return now - (double)seen->numbers[NUMBER_Z];
}

static uint32_t rate_of(const Crowd *crowd) {
    return replicator_viewer_stats(crowd->client->viewer).bytes_per_second;
}

static void a_budget_is_kept_and_filled_by_priority_and_starves_nothing(void **state) {
    Crowd crowd = gather(*state, 16000);
    rig_declare(crowd.rig, crowd.nodes[0], DECLARED_MUSIC, DECLARED_BYTES_MAX);
    rig_declare(crowd.rig, crowd.nodes[0], DECLARED_WIDGET, DECLARED_BYTES_MAX);
    churn(&crowd, 4 * RIG_RATE);
    const uint64_t before = crowd.client->bytes;
    double central = 0, marginal = 0;
    for (int i = 0; i < 90; i++) {
        churn(&crowd, 2);
        assert_near(age_of(&crowd, CROWD - 1), 0, 0.01);
        assert_true(age_of(&crowd, 0) < 3 * RIG_RATE && age_of(&crowd, 1) < 3 * RIG_RATE);
        central += age_of(&crowd, CROWD - 2);
        marginal += age_of(&crowd, 1);
    }
    assert_in_range(crowd.client->bytes - before, 3 * 14000, 3 * 16500);
    assert_true(central * 3 < marginal);
    assert_true(crowd.client->receipt.is_cut);

    rig_advance(crowd.rig, RIG_RATE);
    crowd.rig->is_unchecked = false;
    rig_advance(crowd.rig, 2 * RIG_RATE);
    assert_true(crowd.client->last_whole_tick + RIG_RATE > scene_tick(crowd.rig->scene));
}

static void the_budget_shrinks_to_a_narrow_path_and_grows_again(void **state) {
    Crowd crowd = gather(*state, REPLICATOR_BUDGET_USUAL);
    crowd.rig->delay_ticks = 3;
    churn(&crowd, RIG_RATE);
    crowd.rig->path_bytes_per_second = 30000;
    churn(&crowd, 6 * RIG_RATE);
    const uint64_t before = crowd.client->bytes;
    for (int i = 0; i < 20; i++) {
        churn(&crowd, 12);
        assert_true(age_of(&crowd, CROWD - 1) < RIG_RATE / 3.0);
    }
    assert_in_range((crowd.client->bytes - before) / 4, 22000, 33000);
    crowd.rig->path_bytes_per_second = 0;
    churn(&crowd, 8 * RIG_RATE);
    assert_int_equal(rate_of(&crowd), REPLICATOR_BUDGET_USUAL);
}

static void random_loss_and_jitter_are_not_congestion(void **state) {
    Crowd crowd = gather(*state, REPLICATOR_BUDGET_USUAL);
    crowd.rig->delay_ticks = 4;
    crowd.rig->jitter_ticks = 2;
    crowd.rig->loss_percent = 30;
    for (int i = 0; i < 20; i++) {
        churn(&crowd, 16);
        assert_int_equal(rate_of(&crowd), REPLICATOR_BUDGET_USUAL);
    }
    crowd.rig->loss_percent = 75;
    churn(&crowd, 4 * RIG_RATE);
    assert_true(rate_of(&crowd) < REPLICATOR_BUDGET_USUAL / 2);
}

static void a_longer_route_does_not_starve_a_light_scene(void **state) {
    Crowd crowd = gather(*state, REPLICATOR_BUDGET_USUAL);
    Rig *rig = crowd.rig;
    for (uint32_t tick = 0; tick < 5 * RIG_RATE; tick += 2) {
        rig->delay_ticks = tick < RIG_RATE ? 1 : 6;
        rig_set(rig, crowd.nodes[0], NUMBER_Z, tick % 4);
        rig_advance(rig, 2);
        assert_true(rate_of(&crowd) >= 2 * REPLICATOR_BUDGET_LEAST);
    }
    assert_true(rate_of(&crowd) > REPLICATOR_BUDGET_USUAL / 2);
}

static void an_idle_match_sends_heartbeats_and_wakes_at_once(void **state) {
    Rig *rig = *state;
    rig_configure(rig, (ReplicatorOptions){.goes_quiet = true});
    RigClient *client = rig_join(rig, 1);
    const NodeId id = rig_add(rig, SCENE_ROOT, 0, 0);
    rig_run(rig, id, rig_tween(rig, NUMBER_Y, 100, 60, 0));
    rig_advance(rig, RIG_RATE);
    const uint32_t datagrams = client->datagrams;
    const uint64_t checksums = mirror_stats(client->mirror).checksums;
    rig_advance(rig, 5 * RIG_RATE + 20);
    assert_in_range(client->datagrams - datagrams, 10, 11);
    assert_in_range(mirror_stats(client->mirror).checksums - checksums, 10, 11);
    assert_true(client->receipt.is_quiet);

    rig_set(rig, id, NUMBER_X, 100);
    rig_advance(rig, 2);
    const uint32_t now = scene_tick(rig->scene);
    assert_true(client->last_whole_tick == now && !client->receipt.is_quiet);
    assert_near(rig_find(client, id, now - 2)->numbers[NUMBER_X], 0, 0.01);
}

static void quiet_is_repeated_until_it_is_heard(void **state) {
    Rig *rig = *state;
    rig_configure(rig, (ReplicatorOptions){.goes_quiet = true});
    RigClient *client = rig_join(rig, 1);
    rig_advance(rig, 20);
    rig->loss_percent = 100;
    rig_advance(rig, 40);
    assert_false(client->receipt.is_quiet);
    rig->loss_percent = 0;
    rig_advance(rig, 2);
    assert_true(client->receipt.is_quiet);
}

typedef struct {
    Mirror *mirror;
    size_t rider_bytes;
    bool is_whole;
} Arrival;

static void receive(void *context, const uint8_t *bytes, size_t size) {
    Arrival *arrival = context;
    MirrorReceipt receipt;
    assert_true(size <= MESSAGE_BYTES_MAX);
    assert_int_equal(mirror_receive(arrival->mirror, bytes, size, &receipt), STATUS_OK);
    assert_true(receipt.rider.size == 0 || receipt.rider.bytes[0] == 42);
    assert_false(receipt.is_quiet);
    arrival->rider_bytes += receipt.rider.size;
    arrival->is_whole = receipt.completes_tick;
}

static void a_rider_arrives_once_beside_any_node_and_prevents_quiet(void **state) {
    Rig *rig = *state;
    rig_configure(rig, (ReplicatorOptions){.goes_quiet = true});
    RigClient *client = rig_join(rig, 1);
    rig_declare(rig, SCENE_ROOT, DECLARED_MUSIC, DECLARED_BYTES_MAX);
    rig_declare(rig, SCENE_ROOT, DECLARED_TEXT, DECLARED_BYTES_MAX);
    const uint8_t bytes[SNAPSHOT_RIDER_BYTES_MAX] = {42};
    for (uint32_t tick = 2; tick < 100; tick += 2) {
        Arrival arrival = {.mirror = client->mirror};
        assert_int_equal(replicator_capture(rig->replicator, tick), STATUS_OK);
        replicator_send_with(rig->replicator, client->viewer, 0,
                             (SnapshotRider){bytes, sizeof bytes}, receive, &arrival);
        assert_true(arrival.is_whole && arrival.rider_bytes == sizeof bytes);
        replicator_acknowledge(rig->replicator, client->viewer, mirror_ack(client->mirror));
    }
}

static void a_newcomer_to_a_paused_match_gets_more_than_one_burst(void **state) {
    Crowd crowd = gather(*state, REPLICATOR_BUDGET_LEAST);
    Replicator *replicator = crowd.rig->replicator;
    Arrival arrival = {.mirror = crowd.client->mirror};
    assert_int_equal(replicator_capture(replicator, 2), STATUS_OK);
    for (int repeats = 0; !arrival.is_whole; repeats++) {
        assert_true(repeats < 200);
        assert_int_equal(replicator_repeat(replicator), STATUS_OK);
        replicator_send(replicator, crowd.client->viewer, 0, receive, &arrival);
        replicator_acknowledge(replicator, crowd.client->viewer, mirror_ack(arrival.mirror));
    }
    assert_true(mirror_stats(arrival.mirror).nodes > CROWD / 2);
}

static void parts_of_two_snapshots_of_one_tick_do_not_make_it_whole(void **state) {
    Mirror *mirror = rig_join(*state, 1)->mirror;
    const SnapshotHeader headers[] = {
        {.number = 1, .tick = 2, .part = 0, .end = SNAPSHOT_END_MORE},
        {.number = 5, .tick = 2, .part = 1, .end = SNAPSHOT_END_WHOLE},
        {.number = 2, .tick = 2, .part = 1, .end = SNAPSHOT_END_MORE},
        {.number = 4, .tick = 2, .part = 0, .end = SNAPSHOT_END_MORE},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        uint8_t bytes[MESSAGE_BYTES_MAX];
        Writer writer = writer_into(bytes, sizeof bytes);
        snapshot_encode(&writer, &headers[i], &(Writer){.bytes = bytes}, 0);
        Arrival arrival = {.mirror = mirror};
        receive(&arrival, bytes, writer.size);
        assert_int_equal(arrival.is_whole, headers[i].number == 4);
    }
}

#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, rig_setup, rig_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_budget_is_kept_and_filled_by_priority_and_starves_nothing),
        RIG_TEST(the_budget_shrinks_to_a_narrow_path_and_grows_again),
        RIG_TEST(random_loss_and_jitter_are_not_congestion),
        RIG_TEST(a_longer_route_does_not_starve_a_light_scene),
        RIG_TEST(a_newcomer_to_a_paused_match_gets_more_than_one_burst),
        RIG_TEST(parts_of_two_snapshots_of_one_tick_do_not_make_it_whole),
        RIG_TEST(an_idle_match_sends_heartbeats_and_wakes_at_once),
        RIG_TEST(quiet_is_repeated_until_it_is_heard),
        RIG_TEST(a_rider_arrives_once_beside_any_node_and_prevents_quiet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
