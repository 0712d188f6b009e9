// Random scenes over random paths. The rig compares every whole tick with the truth, and
// each event must reach its audience once and nobody else.
#include "server/sim/player.h"
#include "server/sim/runner.h"
#include "tests/server/replicate/rig.h"
#include "tests/support/testing.h"

enum { NODES = 40, SEEDS = 12, EVENTS = 1024 };

typedef struct {
    uint32_t tick;
    NodeId node;
    uint32_t size;
    uint32_t players; // Bit i is set if player i + 1 should get it.
} Emitted;

typedef struct {
    Rig *rig;
    NodeId roots[4];
    NodeId nodes[NODES];
    Emitted events[EVENTS];
    uint32_t event_count;
} Mischief;

static uint32_t below(Rig *rig, uint32_t bound) {
    return (uint32_t)random_below(&rig->random, bound);
}

static NodeId any_parent(Mischief *mischief) {
    Rig *rig = mischief->rig;
    const NodeId id = mischief->nodes[below(rig, NODES)];
    return node_exists(rig->scene, id) && below(rig, 2) ? id : mischief->roots[below(rig, 4)];
}

static void emit(Mischief *mischief, NodeId node) {
    Rig *rig = mischief->rig;
    NodeId root = node;
    while (root && node_appearance(rig->scene, root)->words[WORD_PARENT]) {
        root = node_appearance(rig->scene, root)->words[WORD_PARENT];
    }
    const EventRequest request = {
        .kind = EVENT_BURST, .node = node, .is_placed = below(rig, 2), .audience = below(rig, 3)};
    const uint32_t size = 4 + (below(rig, 6) ? 0 : below(rig, EVENT_PAYLOAD_BYTES_MAX - 3));
    const uint32_t present = (1U << rig->client_count) - 1;
    const uint32_t able = root == mischief->roots[3] ? 1 : present;
    assert_that(mischief->event_count < EVENTS);
    mischief->events[mischief->event_count] = (Emitted){
        scene_tick(rig->scene), node, size, able & (request.audience ? request.audience : 3)};
    rig_emit(rig, request, mischief->event_count++, size);
}

static void check_events(const Mischief *mischief, const RigClient *client) {
    uint32_t times[EVENTS] = {0};
    for (uint32_t i = 0; i < client->events.count; i++) {
        const RigEvent *seen = &client->events.items[i];
        assert_that(seen->serial < mischief->event_count);
        const Emitted *emitted = &mischief->events[seen->serial];
        assert_int_equal(seen->event.tick, emitted->tick);
        assert_int_equal(seen->event.node, emitted->node);
        assert_int_equal(seen->payload_size, emitted->size);
        times[seen->serial]++;
    }
    assert_true(client->events.count > 20);
    for (uint32_t i = 0; i < mischief->event_count; i++) {
        assert_int_equal(times[i], mischief->events[i].players >> (client->player - 1) & 1);
    }
}

static void meddle(Mischief *mischief) {
    Rig *rig = mischief->rig;
    NodeId *id = &mischief->nodes[below(rig, NODES)];
    const NumberField field = (NumberField)below(rig, below(rig, 2) ? 3 : NUMBER_COUNT);
    const double value = random_unit(&rig->random) * (field <= NUMBER_ROTATION ? 900 : 1);
    if (!node_exists(rig->scene, *id)) {
        *id = rig_add(rig, any_parent(mischief), value, 0);
        return;
    }
    const double seconds = 0.01 + random_unit(&rig->random);
    switch (below(rig, 15)) {
    case 12:
    case 13:
    case 14:
        emit(mischief, below(rig, 3) ? *id : 0);
        break;
    case 0:
        node_remove(rig->scene, *id);
        break;
    case 1:
        assert_in_range(node_set_parent(rig->scene, *id, any_parent(mischief), &rig->error),
                        STATUS_OK, STATUS_INVALID);
        break;
    case 2:
        assert_ok(node_teleport(rig->scene, *id, value, -value, &rig->error), &rig->error);
        break;
    case 3:
        rig_declare(rig, *id, below(rig, 2) ? DECLARED_TEXT : DECLARED_EMITTER,
                    below(rig, 3) * below(rig, DECLARED_BYTES_MAX / 2));
        break;
    case 4:
        rig_run(rig, *id, rig_spin(rig, 1 + below(rig, 5), seconds / 4, below(rig, 2)));
        break;
    case 5:
        runner_cancel_node(rig->scene, *id, NULL);
        node_set_texture(rig->scene, *id, below(rig, 4));
        break;
    case 6:
        assert_ok(node_set_time_scale(rig->scene, *id, seconds * 2, &rig->error), &rig->error);
        node_set_hidden(rig->scene, *id, below(rig, 2));
        break;
    case 7:
    case 8:
        rig_run(rig, *id, rig_tween(rig, field, value, seconds, (Easing)below(rig, EASING_COUNT)));
        break;
    default:
        rig_set(rig, *id, field, value);
    }
}

static void play(Rig *rig, uint64_t seed) {
    print_message("seed %d\n", (int)seed);
    rig->random.state = seed;
    rig->loss_percent = below(rig, 31);
    rig->delay_ticks = below(rig, 8);
    rig->jitter_ticks = below(rig, 8);
    Mischief mischief = {.rig = rig, .roots = {SCENE_ROOT, SCENE_ROOT, SCENE_HUD}};
    assert_ok(player_join(rig->scene, 1, "one", false, &rig->error), &rig->error);
    assert_ok(player_hud(rig->scene, 1, &mischief.roots[3], &rig->error), &rig->error);
    rig_join(rig, 1);
    for (uint32_t tick = 0; tick < 700; tick++) {
        if (tick == 301) {
            rig_join(rig, 2);
        }
        for (uint32_t count = below(rig, 5); count > 0; count--) {
            meddle(&mischief);
        }
        rig_advance(rig, 1);
    }
    rig->loss_percent = 0;
    rig_advance(rig, RIG_RATE);
    for (uint32_t i = 0; i < rig->client_count; i++) {
        assert_true(rig->clients[i].last_whole_tick > 740);
        assert_true(mirror_stats(rig->clients[i].mirror).checksums > 0);
        check_events(&mischief, &rig->clients[i]);
    }
}

static void mirrors_match_the_scene_at_every_whole_tick(void **state) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        rig_teardown(state);
        rig_setup(state);
        play(*state, seed);
    }
}

// Whatever a damaged datagram says, the mirror takes it or refuses it, and can still be drawn.
static void damaged_snapshots_do_no_harm(void **state) {
    Rig *rig = *state;
    Mischief mischief = {.rig = rig, .roots = {SCENE_ROOT, SCENE_ROOT, SCENE_HUD, SCENE_HUD}};
    RigClient *client = rig_join(rig, 1);
    Mirror *victim = mirror_create(RIG_RATE);
    uint32_t counts[2] = {0};
    rig->delay_ticks = 1;
    for (int round = 0; round < 300; round++) {
        for (int i = 0; i < 6; i++) {
            meddle(&mischief);
        }
        rig_advance(rig, 2);
        for (int i = 0; i < 20; i++) {
            Parcel parcel = client->parcels.items[0];
            parcel.bytes[below(rig, (uint32_t)parcel.size)] = (uint8_t)below(rig, 256);
            MirrorReceipt receipt;
            counts[mirror_receive(victim, parcel.bytes, parcel.size, &receipt) == STATUS_OK]++;
        }
        const Picture picture = mirror_sample(victim, round * 2 - 0.5);
        for (uint32_t i = 0; i < picture.count; i++) {
            assert_true(picture.nodes[i]->parent < i ||
                        picture.nodes[i]->parent == PICTURE_NO_PARENT);
        }
        if (round % 10 == 9) {
            mirror_destroy(victim);
            victim = mirror_create(RIG_RATE);
        }
    }
    mirror_destroy(victim);
    assert_true(counts[0] > 100 && counts[1] > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(mirrors_match_the_scene_at_every_whole_tick, rig_setup,
                                        rig_teardown),
        cmocka_unit_test_setup_teardown(damaged_snapshots_do_no_harm, rig_setup, rig_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
