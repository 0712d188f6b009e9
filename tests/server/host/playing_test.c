// Ticks, input and mirrors while a match runs, on good networks and bad.
#include <math.h>
#include <stdlib.h>

#include "server/sim/observe.h"
#include "shared/base/random.h"
#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

static const NetworkConditions POOR = {
    .round_trip_seconds = 0.15, .jitter_seconds = 0.03, .loss = 0.05, .duplication = 0.01};

// It never goes quiet, so every snapshot is sent.
static const char RESTLESS[] =
    "function game.join(player) player.data.node = scene:add { width = 9, height = 9 } end\n"
    "function game.update()\n"
    "  for _, player in ipairs(match:players()) do player.data.node.x = math.random(99) end\n"
    "end\n";

static uint32_t tick_of(const Venue *venue, uint32_t match_id) {
    return match_current_tick(lobby_find_match(venue->lobbies[0], match_id));
}

static void a_few_matches_share_one_wake_for_each_snapshot_without_drift(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.tally = RESTLESS});
    for (int i = 0; i < 6; i++) {
        venue_join(venue, (ConnectionOptions){.new_match = true});
        venue_run(venue, 0.005 * i);
    }
    Lobby *lobby = venue->lobbies[0];
    const LobbyCounters *counters = lobby_counters(lobby);
    const uint32_t first_tick = tick_of(venue, 1);
    const double start = lobby_next_deadline(lobby);
    for (int wake = 0; wake < 600; wake++) {
        const LobbyCounters before = *counters;
        const double due = lobby_next_deadline(lobby);
        assert_near(due, start + wake / 30.0, 1e-9);
        lobby_advance(lobby, due + (wake % 3) * 0.007); // Waking late does not move the next.
        assert_int_equal(counters->ticks - before.ticks, 12);
        assert_int_equal(counters->snapshots - before.snapshots, 6);
    }
    assert_int_equal(tick_of(venue, 1), first_tick + 1200);
    assert_int_equal(counters->ticks_late + counters->ticks_dropped, 0);
}

static void late_worker_catches_up_a_few_ticks_then_drops_time(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    venue_join(venue, (ConnectionOptions){0});
    Lobby *lobby = venue->lobbies[0];
    const uint32_t tick = tick_of(venue, 1);
    lobby_advance(lobby, lobby_next_deadline(lobby) + 3.5 / 60);
    assert_int_equal(tick_of(venue, 1), tick + 4);
    assert_int_equal(lobby_counters(lobby)->ticks_late, 3);
    assert_int_equal(lobby_counters(lobby)->ticks_dropped, 0);

    const double due = lobby_next_deadline(lobby);
    lobby_advance(lobby, due + 59.5 / 60);
    assert_int_equal(tick_of(venue, 1), tick + 4 + 6);
    assert_int_equal(lobby_counters(lobby)->ticks_dropped, 54);
    assert_near(lobby_next_deadline(lobby), due + 1, 1e-9);
}

static void clean_link_carries_thirty_small_messages_a_second_each_way(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Connection *connection = venue_join(venue, (ConnectionOptions){0})->connection;
    connection_set_input(connection, &(InputFrame){.sticks = {{127, 0}}});
    venue_run(venue, 2);
    const ConnectionStats before = connection_stats(connection);
    const uint64_t starved = lobby_counters(venue->lobbies[0])->input_ticks_starved;
    venue_run(venue, 10);
    const ConnectionStats after = connection_stats(connection);
    assert_int_equal(after.snapshots - before.snapshots, 300);
    assert_int_equal(after.messages_out - before.messages_out, 300);
    assert_in_range(after.bytes_out - before.bytes_out, 1, 300 * 18);
    assert_int_equal(after.frames_extrapolated, before.frames_extrapolated);
    assert_int_equal(lobby_counters(venue->lobbies[0])->input_ticks_starved, starved);
    assert_true(after.input_seconds < 0.07 && after.delay_seconds < 0.045);
}

static void no_press_is_lost_or_doubled_through_loss_and_freezes(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Visitor *visitor = venue_join(venue, (ConnectionOptions){.name = "Ann"});
    Random random = {3};
    const double losses[] = {0.05, 0.3, 0.05, 1, 0.05, 0.05, 0.05, 0.05};
    uint32_t taps = 0;
    for (int second = 0; second < 64; second++) {
        NetworkConditions conditions = POOR;
        conditions.loss = losses[second % 8];
        network_set_conditions(venue->network, conditions);
        venue->server_frozen = second % 8 == 5;
        visitor->frozen = second % 8 == 7;
        for (int step = 0; step < VENUE_STEPS_PER_SECOND; step++) {
            if (random_below(&random, 20) == 0) {
                venue_tap(visitor, TALLY_FIRE);
                taps++;
            }
            venue_step(venue);
        }
    }
    visitor->frozen = false;
    venue_run(venue, 2);
    assert_true(taps > 300 && lobby_counters(venue->lobbies[0])->input_frames_merged > 0);
    assert_int_equal(venue_count_in_log(venue, "fire <Ann>"), taps);
    assert_true(connection_stats(visitor->connection).input_seconds < 0.35);
}

static void picture_moves_on_every_frame_within_a_second_of_a_freeze(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.tally = RESTLESS});
    network_set_conditions(venue->network, POOR);
    Visitor *visitor = venue_join(venue, (ConnectionOptions){0});
    bool *const freezes[] = {&visitor->frozen, &venue->server_frozen};
    for (size_t i = 0; i < COUNT_OF(freezes); i++) {
        venue_run(venue, 3);
        *freezes[i] = true;
        venue_run(venue, 1);
        *freezes[i] = false;
        venue_run(venue, 1);
        for (int step = 0; step < 2 * VENUE_STEPS_PER_SECOND; step++) {
            const double before = connection_tick(visitor->connection);
            venue_step(venue);
            const double tick = connection_tick(visitor->connection);
            assert_near(tick - before, 0.5, 0.1);
            assert_near(tick_of(venue, 1) - tick, 12, 6);
        }
    }
}

enum { TRUTH_TICKS = 64, TRUTH_NODES = 512 };

// Where the server's nodes were at one tick.
typedef struct {
    uint32_t tick;
    uint32_t count;
    struct {
        uint32_t id;
        uint32_t audience;
        float x;
        float y;
    } nodes[TRUTH_NODES];
} Truth;

static void record(Truth *history, Match *match) {
    const Scene *scene = match_scene(match);
    Truth *truth = &history[match_current_tick(match) % TRUTH_TICKS];
    truth->tick = match_current_tick(match);
    truth->count = 0;
    for (uint32_t slot = 0; slot < observe_slot_count(scene); slot++) {
        const Appearance *node = observe_appearance(scene, slot);
        if (node) {
            assert_that(truth->count < TRUTH_NODES);
            truth->nodes[truth->count].id = node->words[WORD_ID];
            truth->nodes[truth->count].audience = observe_audience(scene, slot);
            truth->nodes[truth->count].x = node->numbers[NUMBER_X];
            truth->nodes[truth->count++].y = node->numbers[NUMBER_Y];
        }
    }
}

static void compare(const Truth *truth, Connection *connection) {
    const Picture picture = mirror_sample(connection_mirror(connection), truth->tick);
    uint32_t visible = 0;
    for (uint32_t i = 0; i < truth->count; i++) {
        const uint32_t audience = truth->nodes[i].audience;
        if (audience != 0 && audience != connection_player_id(connection)) {
            continue;
        }
        uint32_t index = 0;
        while (index < picture.count &&
               picture.nodes[index]->appearance.words[WORD_ID] != truth->nodes[i].id) {
            index++;
        }
        assert_that(index < picture.count);
        assert_near(picture.nodes[index]->appearance.numbers[NUMBER_X], truth->nodes[i].x, 0.125);
        assert_near(picture.nodes[index]->appearance.numbers[NUMBER_Y], truth->nodes[i].y, 0.125);
        visible++;
    }
    assert_int_equal(picture.count, visible);
}

// Three people steer at random, and the last two of them join late.
static void expect_faithful_mirrors(void **state, const char *game, int seconds) {
    Venue *venue = venue_open(state, (VenueOptions){.bots = 8});
    network_set_conditions(venue->network, POOR);
    venue_join(venue, (ConnectionOptions){.game = game});
    Truth *history = test_calloc(TRUTH_TICKS, sizeof *history);
    uint32_t compared_tick[3] = {0}, comparisons[3] = {0};
    Random random = {9};
    for (int step = 1; step <= seconds * VENUE_STEPS_PER_SECOND; step++) {
        if (step % (2 * VENUE_STEPS_PER_SECOND) == 0 && venue->visitor_count < 3) {
            venue_visit(venue, (ConnectionOptions){.game = game});
        }
        venue_step(venue);
        Match *match = lobby_find_match(venue->lobbies[0], 1);
        if (!match) {
            fflush(venue->log.file);
            fail_msg("the match has ended: %s", venue->log_text);
        }
        record(history, match);
        for (uint32_t i = 0; i < venue->visitor_count && i < 3; i++) {
            Connection *connection = venue->visitors[i].connection;
            if (random_below(&random, 30) == 0) {
                const InputFrame frame = {
                    .sticks = {{(int8_t)random_next(&random), (int8_t)random_next(&random)}}};
                connection_set_input(connection, &frame);
            }
            const uint32_t tick = connection_stats(connection).snapshot_tick;
            if (connection_state(connection) == CONNECTION_PLAYING && tick > compared_tick[i] &&
                history[tick % TRUTH_TICKS].tick == tick) {
                compare(&history[tick % TRUTH_TICKS], connection);
                compared_tick[i] = tick;
                comparisons[i]++;
            }
        }
    }
    test_free(history);
    for (int i = 0; i < 3; i++) {
        Connection *connection = venue->visitors[i].connection;
        const MirrorStats mirror = mirror_stats(connection_mirror(connection));
        assert_int_equal(mirror.mismatches, 0);
        assert_true(mirror.checksums > 0 && mirror.datagrams_lost > 0);
        assert_true(comparisons[i] > 24U * (seconds - 2 * i - 2));
        assert_int_equal(connection_stats(connection).bad_messages, 0);
    }
    assert_int_equal(lobby_counters(venue->lobbies[0])->repairs, 0);
}

static void arena_is_mirrored_to_an_eighth_of_a_point_on_a_poor_link(void **state) {
    expect_faithful_mirrors(state, "arena", 15);
}

static void spaceship_is_mirrored_to_an_eighth_of_a_point_on_a_poor_link(void **state) {
    expect_faithful_mirrors(state, "spaceship", 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(a_few_matches_share_one_wake_for_each_snapshot_without_drift),
        VENUE_TEST(late_worker_catches_up_a_few_ticks_then_drops_time),
        VENUE_TEST(clean_link_carries_thirty_small_messages_a_second_each_way),
        VENUE_TEST(no_press_is_lost_or_doubled_through_loss_and_freezes),
        VENUE_TEST(picture_moves_on_every_frame_within_a_second_of_a_freeze),
        VENUE_TEST(arena_is_mirrored_to_an_eighth_of_a_point_on_a_poor_link),
        VENUE_TEST(spaceship_is_mirrored_to_an_eighth_of_a_point_on_a_poor_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
