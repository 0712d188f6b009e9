// Who is sent which nodes. At each whole tick the rig checks that a mirror has all that its camera
// shows, nothing that is hidden from it, and the right checksums.
#include "server/sim/cameras.h"
#include "server/sim/player.h"
#include "server/sim/visibility.h"
#include "tests/server/replicate/rig.h"
#include "tests/support/testing.h"

static const ReplicatorOptions OPTIONS = {{960, 540}, REPLICATOR_BUDGET_USUAL, false};

static RigClient *seat(Rig *rig, uint32_t player) {
    assert_ok(player_join(rig->scene, player, "p", false, &rig->error), &rig->error);
    return rig_join(rig, player);
}

static void aim(Rig *rig, uint32_t player, Camera camera) {
    camera.given |= CAMERA_AIM;
    camera.is_own = true;
    assert_ok(cameras_set(rig->scene, player, &camera, &rig->error), &rig->error);
}

static bool holds(RigClient *client, NodeId id) {
    return rig_find(client, id, client->last_whole_tick) != NULL;
}

static NodeId named(Rig *rig, const char *name) {
    const NodeId id = node_find(rig->scene, SCENE_ROOT, name, 0);
    assert_that(id);
    return id;
}

static void far_nodes_are_sent_only_if_they_reach_the_view_or_are_needed(void **state) {
    Rig *rig = *state;
    rig_play(rig, "function game.join(player) "
                  "  local function far(name, fields) "
                  "    fields.name, fields.x = name, fields.x or 2500 return scene:add(fields) end "
                  "  far('plain', { texture = 'ship' }) "
                  "  far('label', { text = 'hi' }) "
                  "  far('wide', { width = 4000, height = 10 }) "
                  "  far('scaled', { texture = 'ship', scale = 80 }) "
                  "  far('long', { text = string.rep('word ', 60) }) "
                  "  far('layer', { parallax = { 'sky' } }) "
                  "  local group = far('group', {}) "
                  "  group:add { name = 'child', x = -2400, y = 100 } "
                  "  group:add { name = 'sibling' } "
                  "  far('stack', { stack = 4 }):add { name = 'storey' } "
                  "  far('jet', { emitter = { speed = 900, lifetime = 2, birth_rate = 5, "
                  "                           target = far('smoke', { x = 9000 }) } }) "
                  "  player:drive(far('own', {}), { kind = 'toward_pointer', speed = 1 }) "
                  "end");
    rig_configure(rig, OPTIONS);
    RigClient *client = rig_join(rig, playing_join(rig->playing, "Ada", false));
    rig_advance(rig, 6);
    const char *const sent[] = {"wide",  "scaled", "long", "layer", "group",
                                "child", "storey", "jet",  "smoke", "own"};
    for (size_t i = 0; i < COUNT_OF(sent); i++) {
        assert_string_equal(holds(client, named(rig, sent[i])) ? sent[i] : "missing", sent[i]);
    }
    assert_false(holds(client, named(rig, "plain")));
    assert_false(holds(client, named(rig, "label")));
    assert_false(holds(client, named(rig, "sibling")));
}

static void a_node_on_the_edge_does_not_flicker_and_comes_back_up_to_date(void **state) {
    Rig *rig = *state;
    rig_configure(rig, OPTIONS);
    RigClient *client = seat(rig, 1);
    const NodeId id = rig_add(rig, SCENE_ROOT, 1500, 100);
    double x = 1500;
    for (rig_advance(rig, 2); !holds(client, id); rig_advance(rig, 2)) {
        rig_set(rig, id, NUMBER_X, x -= 5);
    }
    assert_in_range(x, 960 + 40, 960 + 200);
    for (int i = 0; i < 10; i++) {
        rig_set(rig, id, NUMBER_X, x + i % 2 * 60);
        rig_advance(rig, 2);
        assert_true(holds(client, id));
    }
    rig_set(rig, id, NUMBER_X, 3000);
    rig_advance(rig, 6);
    assert_false(holds(client, id));

    const uint64_t values = client->entry_values;
    rig_set(rig, id, NUMBER_ALPHA, 0.5);
    rig_advance(rig, 6);
    assert_int_equal(client->entry_values, values);
    aim(rig, 1, (Camera){.position = {3000, 0}});
    rig_advance(rig, 2);
    assert_near(rig_find(client, id, scene_tick(rig->scene))->numbers[NUMBER_ALPHA], 0.5, 0.01);
}

static void a_moving_camera_is_sent_what_lies_ahead_and_what_it_trails_over(void **state) {
    Rig *rig = *state;
    rig_configure(rig, OPTIONS);
    RigClient *client = seat(rig, 1);
    const NodeId ship = rig_add(rig, SCENE_ROOT, 0, 0);
    const NodeId ahead = rig_add(rig, SCENE_ROOT, 2000 + 480 + 400, 0);
    const NodeId behind = rig_add(rig, SCENE_ROOT, 2000 - 480 - 400, 0);
    aim(rig, 1, (Camera){.target = ship, .given = CAMERA_SMOOTHING, .smoothing = 1});
    rig_run(rig, ship, rig_tween(rig, NUMBER_X, 4000, 4, 0));
    rig_advance(rig, 2 * RIG_RATE);
    assert_true(holds(client, ahead) && holds(client, behind));
}

static void a_larger_screen_and_a_moved_scene_are_allowed_for(void **state) {
    Rig *rig = *state;
    rig_configure(rig, OPTIONS);
    rig->is_unchecked = true;
    RigClient *client = seat(rig, 1);
    const NodeId near = rig_add(rig, SCENE_ROOT, 1400, 0), far = rig_add(rig, SCENE_ROOT, 5000, 0);
    rig_advance(rig, 3 * RIG_RATE);
    assert_false(holds(client, near));
    replicator_set_screen(client->viewer, (Vec2){1e9F, NAN});
    rig_advance(rig, 2);
    replicator_set_screen(client->viewer, (Vec2){1e9F, 540});
    rig_advance(rig, 3 * RIG_RATE);
    assert_true(holds(client, near) && !holds(client, far));
    rig_set(rig, SCENE_ROOT, NUMBER_X, -4800);
    rig_advance(rig, 2);
    assert_true(!holds(client, near) && holds(client, far));
}

static void a_spectator_follows_or_roams_and_learns_no_secret(void **state) {
    Rig *rig = *state;
    rig_configure(rig, OPTIONS);
    RigClient *player = seat(rig, 1), *spectator = rig_join(rig, 0);
    NodeId hud = 0;
    assert_ok(player_hud(rig->scene, 1, &hud, &rig->error), &rig->error);
    const NodeId card = rig_add(rig, hud, 0, 0), home = rig_add(rig, SCENE_ROOT, 9, 9);
    const NodeId ship = rig_add(rig, SCENE_ROOT, 5000, 0), mine = rig_add(rig, ship, 0, 0);
    visibility_limit(rig->scene, mine, true, (PlayerId[]){1}, 1);
    aim(rig, 1, (Camera){.target = ship});
    rig_advance(rig, 2);
    assert_true(holds(spectator, home) && !holds(spectator, ship) && !holds(spectator, hud));

    replicator_follow(spectator->viewer, 1);
    rig_advance(rig, 2);
    assert_true(holds(spectator, ship) && holds(spectator, hud) && !holds(spectator, home));
    assert_true(holds(player, card) && holds(player, mine));
    assert_false(holds(spectator, card) || holds(spectator, mine));

    replicator_roam(spectator->viewer, (Frame){0, 0, 1e9F, 500});
    rig_advance(rig, 2);
    assert_true(holds(spectator, home) && !holds(spectator, ship) && !holds(spectator, hud));

    replicator_follow(spectator->viewer, 1);
    player_leave(rig->scene, 1);
    rig_advance(rig, 40);
    assert_true(holds(spectator, home) && !holds(spectator, hud));
}

static void nothing_of_a_hidden_node_or_a_far_event_is_sent(void **state) {
    Rig *rig = *state;
    rig_configure(rig, OPTIONS);
    RigClient *friend = seat(rig, 1), *foe = seat(rig, 2);
    rig_advance(rig, 6);
    const uint64_t values = foe->entry_values;
    const NodeId spy = rig_add(rig, SCENE_ROOT, 100, 100), hat = rig_add(rig, spy, 0, 9);
    visibility_set(rig->scene, spy, 2, false);
    rig_run(rig, hat, rig_tween(rig, NUMBER_X, 50, 0.1, 0));
    rig_emit(rig, (EventRequest){.node = hat}, 1, 4);
    rig_emit(rig, (EventRequest){.is_placed = true, .offset = {9000, 0}}, 2, 4);
    rig_advance(rig, 40);
    assert_int_equal(foe->entry_values, values);
    assert_true(holds(friend, hat));
    assert_int_equal(friend->events.count, 1);

    visibility_set(rig->scene, spy, 2, true);
    rig_emit(rig, (EventRequest){.is_placed = true, .offset = {1800, 0}}, 3, 4);
    rig_advance(rig, 2);
    assert_true(holds(foe, hat));
    assert_int_equal(foe->events.count, 1);
}

enum { NODES = 150, WORLD = 3000 };

static uint32_t below(Rig *rig, uint32_t bound) {
    return (uint32_t)random_below(&rig->random, bound);
}

static void meddle(Rig *rig, NodeId nodes[NODES]) {
    NodeId *id = &nodes[below(rig, NODES)];
    const NodeId other = nodes[below(rig, NODES)];
    const NodeId parent = below(rig, 3) == 0 && node_exists(rig->scene, other) ? other : SCENE_ROOT;
    const double place = below(rig, WORLD) - WORLD / 2.0;
    const PlayerId player = 1 + below(rig, 2);
    if (!node_exists(rig->scene, *id)) {
        *id = rig_add(rig, parent, place, below(rig, WORLD / 2));
        return;
    }
    switch (below(rig, 14)) {
    case 0:
        node_remove(rig->scene, *id);
        break;
    case 1:
        assert_in_range(node_set_parent(rig->scene, *id, parent, &rig->error), STATUS_OK,
                        STATUS_INVALID);
        break;
    case 2:
        visibility_set(rig->scene, *id, player, below(rig, 3));
        break;
    case 3:
        visibility_limit(rig->scene, *id, below(rig, 4) == 0, &player, below(rig, 2));
        break;
    case 4:
        if (below(rig, 4) == 0) {
            const float zoom = 0.5F + (float)below(rig, 3);
            aim(rig, player,
                (Camera){.target = below(rig, 2) ? *id : 0,
                         .position = {(float)place, 0},
                         .given = CAMERA_ZOOM,
                         .zoom = zoom,
                         .zoomed_from = zoom});
        }
        break;
    case 5:
        rig_run(rig, *id, rig_tween(rig, NUMBER_ROTATION, below(rig, 6), 1, 0));
        break;
    case 6:
        rig_run(rig, *id, rig_tween(rig, NUMBER_SCALE_X, below(rig, 3), 1, 0));
        break;
    case 7:
        rig_set(rig, *id, NUMBER_WIDTH, below(rig, 900));
        break;
    case 8:
        rig_declare(rig, *id, DECLARED_MUSIC, (size_t)below(rig, 2) * below(rig, 1000));
        break;
    default:
        rig_run(rig, *id,
                rig_tween(rig, (NumberField)below(rig, 2), place, 0.1 + below(rig, 2), 0));
    }
}

static void mirrors_hold_what_they_should_whatever_the_path(void **state) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        print_message("seed %d\n", (int)seed);
        rig_teardown(state);
        rig_setup(state);
        Rig *rig = *state;
        rig_configure(rig, (ReplicatorOptions){{960, 540}, seed % 2 ? 0 : 40000, true});
        rig->random.state = seed;
        rig->loss_percent = below(rig, 31);
        rig->delay_ticks = below(rig, 6);
        rig->jitter_ticks = below(rig, 6);
        seat(rig, 1);
        seat(rig, 2);
        replicator_follow(rig_join(rig, 0)->viewer, 2);
        NodeId nodes[NODES] = {0};
        for (uint32_t tick = 0; tick < 500; tick++) {
            for (uint32_t count = tick ? 3 : NODES; count > 0; count--) {
                meddle(rig, nodes);
            }
            rig_advance(rig, 1);
        }
        rig->loss_percent = 0;
        rig_advance(rig, RIG_RATE);
        for (uint32_t i = 0; i < rig->client_count; i++) {
            assert_true(rig->clients[i].last_whole_tick > 520 && rig->clients[i].whole_ticks > 50);
            assert_true(mirror_stats(rig->clients[i].mirror).checksums > 3);
        }
    }
}

// The seen nodes are spread among the others' slots, which makes their entries the longest.
static uint64_t bytes_in_world_of(void **state, uint32_t count) {
    enum { SEEN = 150 };
    rig_teardown(state);
    rig_setup(state);
    Rig *rig = *state;
    rig_configure(rig, OPTIONS);
    rig->is_unchecked = true;
    rig->delay_ticks = 2;
    RigClient *client = seat(rig, 1);
    NodeId seen[SEEN], unseen = 0;
    for (uint32_t i = 0; i < SEEN; i++) {
        seen[i] = rig_add(rig, SCENE_ROOT, i * 6, i * 3);
        for (uint32_t j = count * i / SEEN + 1; j < count * (i + 1) / SEEN; j++) {
            unseen = rig_add(rig, SCENE_ROOT, 2000 + j % 100 * 60, i * 40);
        }
    }
    for (uint32_t step = 0; step < 60; step++) {
        for (uint32_t i = step % 5; i < SEEN; i += 5) {
            rig_run(rig, seen[i], rig_tween(rig, NUMBER_X, below(rig, 960), 2, 0));
        }
        for (uint32_t i = 0; unseen && i < 200; i++) {
            const NodeId id = unseen - (step * 200 + i) % (count - 1);
            rig_set(rig, id, NUMBER_ALPHA,
                    node_appearance(rig->scene, id)->numbers[NUMBER_X] > 1500 ? 0.5 : 1);
        }
        rig_advance(rig, 2);
    }
    assert_int_equal(replicator_viewer_stats(client->viewer).nodes, SEEN + 2);
    return client->bytes;
}

static void a_large_world_costs_a_client_little_more_than_what_it_sees(void **state) {
    const uint64_t small = bytes_in_world_of(state, 150), large = bytes_in_world_of(state, 10000);
    print_message("%d bytes among 10,000 nodes, and %d among 150\n", (int)large, (int)small);
    assert_in_range(large, small, small * 3 / 2);
}

#define RIG_TEST(name) cmocka_unit_test_setup_teardown(name, rig_setup, rig_teardown)

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(far_nodes_are_sent_only_if_they_reach_the_view_or_are_needed),
        RIG_TEST(a_node_on_the_edge_does_not_flicker_and_comes_back_up_to_date),
        RIG_TEST(a_moving_camera_is_sent_what_lies_ahead_and_what_it_trails_over),
        RIG_TEST(a_larger_screen_and_a_moved_scene_are_allowed_for),
        RIG_TEST(a_spectator_follows_or_roams_and_learns_no_secret),
        RIG_TEST(nothing_of_a_hidden_node_or_a_far_event_is_sent),
        RIG_TEST(mirrors_hold_what_they_should_whatever_the_path),
        RIG_TEST(a_large_world_costs_a_client_little_more_than_what_it_sees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
