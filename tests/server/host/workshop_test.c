#include "server/host/workshop.h"

#include <string.h>

#include "protocol/inspect.h"
#include "shared/node/appearance.h"
#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

// Each player has a node of the width that the rules want, whose x is the score.
#define RULES(width, more)                                                           \
    "game.inputs = { fire = { button = { 'space' } } }\n"                            \
    "function game.join(p) p.data.node = scene:add { width = 1, height = 77 } end\n" \
    "function game.update() for _, p in ipairs(match:players()) do\n"                \
    "  p.data.node.width = " width "\n"                                              \
    "  if p:pressed('fire') then p.data.node.x = p.data.node.x + 1 end\n"            \
    "end end\n" more

static const char FIRST[] = RULES("10", "");
static const char SECOND[] = RULES("20", "game.title = 'Second'\n");
static const char FAULTY[] = RULES("p.data.missing.field", "");

static Venue *open_workshop(void **state, const char *rules) {
    return venue_open(state,
                      (VenueOptions){.is_workshop = true, .tally = rules, .grace_seconds = 30});
}

static void save(Venue *venue, const char *rules) {
    scratch_write(&venue->folder, "tally/game.lua", rules);
    Edition *edition = NULL;
    Error failure, error;
    const Status status =
        edition_load(scratch_path(&venue->folder, "tally").text, &edition, &failure);
    for (uint32_t i = 0; i < venue->worker_count; i++) {
        Lobby *lobby = venue->lobbies[i];
        assert_ok(status == STATUS_OK ? workshop_reload(lobby, 0, edition, venue->now, &error)
                                      : workshop_report(lobby, 0, &failure, false, &error),
                  &error);
    }
    edition_release(edition);
}

static Visitor *join(Venue *venue) {
    return venue_join(venue, (ConnectionOptions){0});
}

static void score(Venue *venue, Visitor *visitor) {
    venue_tap(visitor, 1);
    venue_run(venue, 0.6);
}

static const Appearance *first_node(Visitor *visitor) {
    assert_int_equal(connection_state(visitor->connection), CONNECTION_PLAYING);
    const Picture picture = connection_sample(visitor->connection);
    for (uint32_t i = 0; i < picture.count; i++) {
        if (picture.nodes[i]->appearance.numbers[NUMBER_HEIGHT] > 76) {
            return &picture.nodes[i]->appearance;
        }
    }
    assert_that(false);
    return NULL;
}

static void assert_sees(Visitor *visitor, double width, double points) {
    const Appearance *node = first_node(visitor);
    assert_near(node->numbers[NUMBER_WIDTH], width, 0.2);
    assert_near(node->numbers[NUMBER_X], points, 0.2);
}

static void assert_notice(const Visitor *visitor, NoticeKind kind, uint32_t line) {
    const Notice *notice = connection_notice(visitor->connection);
    assert_int_equal(notice->kind, kind);
    if (kind != NOTICE_NONE) {
        assert_int_equal(notice->line, line);
        assert_string_equal(notice->file, line ? "game.lua" : "");
    }
}

static void ask(Venue *venue, Visitor *visitor, InspectRequest request) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    assert_true(connection_send_control(visitor->connection, bytes,
                                        inspect_encode_request(&request, bytes)));
    venue_run(venue, 0.6);
}

static void new_rules_reach_every_match_of_every_worker_with_scores_kept(void **state) {
    Venue *venue =
        venue_open(state, (VenueOptions){.is_workshop = true, .tally = FIRST, .workers = 2});
    Visitor *ann = join(venue), *bob = join(venue);
    Visitor *apart = venue_join(venue, (ConnectionOptions){.new_match = true});
    score(venue, ann);
    save(venue, SECOND);
    venue_run(venue, 0.6);
    assert_sees(ann, 20, 1);
    assert_sees(bob, 20, 1);
    assert_sees(apart, 20, 0);
    assert_int_equal(connection_player_id(bob->connection), 2);
    assert_int_equal(connection_members(bob->connection)->count, 2);
    assert_string_equal(connection_game(bob->connection)->title, "Second");
    score(venue, ann);
    assert_sees(bob, 20, 2);

    Visitor *late = venue_join(venue, (ConnectionOptions){.new_match = true});
    venue_run(venue, 0.3);
    assert_sees(late, 20, 0);
}

static void a_flurry_of_saves_on_a_bad_network_loses_nobody(void **state) {
    Venue *venue = open_workshop(state, FIRST);
    Visitor *ann = join(venue);
    score(venue, ann);
    network_set_conditions(venue->network, (NetworkConditions){0.04, 0.08, 0.05, 0.05});
    Visitor *arriving = venue_visit(venue, (ConnectionOptions){0});
    for (int i = 0; i < 16; i++) {
        save(venue, i % 2 ? SECOND : FIRST);
        venue_run(venue, 0.04 * i);
    }
    venue_run(venue, 2);
    score(venue, ann);
    venue_run(venue, 1);
    assert_sees(ann, 20, 2);
    assert_sees(arriving, 20, 2);
    assert_int_equal(lobby_counters(venue->lobbies[0])->bad_messages, 0);
    assert_int_equal(connection_stats(ann->connection).mismatches, 0);
}

static void a_syntax_error_keeps_the_old_rules(void **state) {
    Venue *venue = open_workshop(state, FIRST);
    Visitor *ann = join(venue);
    save(venue, RULES("20 +* 2", ""));
    score(venue, ann);
    assert_sees(ann, 10, 1);
    assert_notice(ann, NOTICE_LOAD_ERROR, 4);
    save(venue, SECOND);
    venue_run(venue, 0.6);
    assert_notice(ann, NOTICE_NONE, 0);
}

static void a_run_time_error_pauses_until_its_fix_and_is_shown_only_locally(void **state) {
    Venue *venue = open_workshop(state, FIRST);
    Visitor *ann = join(venue);
    score(venue, ann);
    save(venue, FAULTY);
    venue_run(venue, 8);
    assert_notice(ann, NOTICE_RUN_ERROR, 4);
    assert_contains(connection_notice(ann->connection)->text, "missing");
    assert_true(connection_tempo(ann->connection).is_paused);

    Visitor *friend = &venue->visitors[venue->visitor_count++];
    friend->transport = network_client(venue->network);
    network_change_address(friend->transport, (Address){0xC0000201, 5000});
    Error error;
    const ConnectionOptions options = {.transport = friend->transport, .server = VENUE_ADDRESS};
    assert_ok(connection_create(&options, venue->now, &friend->connection, &error), &error);
    venue_run(venue, 1);
    assert_notice(friend, NOTICE_RUN_ERROR, 0);
    assert_string_equal(connection_notice(friend->connection)->text, WORKSHOP_PAUSED_TEXT);

    save(venue, SECOND);
    venue_run(venue, 0.6);
    assert_notice(ann, NOTICE_NONE, 0);
    assert_false(connection_tempo(ann->connection).is_paused);
    assert_sees(friend, 20, 1);
    assert_int_equal(match_node_count(lobby_find_match(venue->lobbies[0], 1)), 2);
}

static void mistakes_at_the_start_and_in_strict_checks_wait_for_their_fix(void **state) {
    Venue *venue = open_workshop(state, RULES("10", "function game.start() error('no') end\n"));
    Visitor *ann = join(venue);
    venue_run(venue, 0.6);
    assert_notice(ann, NOTICE_RUN_ERROR, 7);
    save(venue, FIRST);
    venue_run(venue, 0.6);
    assert_sees(ann, 10, 0);

    save(venue, RULES("10 state.call = function() end", ""));
    venue_run(venue, 0.6);
    assert_notice(ann, NOTICE_RUN_ERROR, 4);
    save(venue, SECOND);
    venue_run(venue, 0.6);
    assert_sees(ann, 20, 0);
    assert_int_not_equal(connection_notice(ann->connection)->kind, NOTICE_RUN_ERROR);
}

static void a_new_tick_rate_starts_again_and_says_so_and_seats_follow_the_game(void **state) {
    Venue *venue = open_workshop(state, RULES("10", "game.max_players = 1\n"));
    Visitor *ann = join(venue);
    score(venue, ann);
    save(venue, RULES("20", "game.max_players = 2 game.tick_rate = 30\n"));
    venue_run(venue, 0.6);
    assert_sees(ann, 20, 0);
    assert_notice(ann, NOTICE_REMARK, 0);
    assert_int_equal(connection_match_id(join(venue)->connection), 1);

    save(venue, RULES("30", "game.max_players = 1 game.tick_rate = 30\n"));
    venue_run(venue, 0.6);
    assert_int_equal(connection_state(ann->connection), CONNECTION_PLAYING);
    assert_int_equal(connection_match_id(join(venue)->connection), 2);
}

static void an_inspector_pauses_edits_slows_loads_and_restarts(void **state) {
    Venue *venue = open_workshop(state, FIRST);
    Visitor *ann = join(venue), *bob = join(venue);
    score(venue, ann);
    ask(venue, ann, (InspectRequest){.verb = INSPECT_SAVE, .slot = 1});
    ask(venue, ann, (InspectRequest){.verb = INSPECT_PAUSE});
    const uint32_t tick = match_current_tick(lobby_find_match(venue->lobbies[0], 1));
    ask(venue, ann,
        (InspectRequest){.verb = INSPECT_DRAG, .node = first_node(ann)->words[WORD_ID], .x = 50});
    assert_sees(bob, 10, 50);
    ask(venue, ann, (InspectRequest){.verb = INSPECT_STEP});
    assert_int_equal(match_current_tick(lobby_find_match(venue->lobbies[0], 1)), tick + 1);

    ask(venue, ann, (InspectRequest){.verb = INSPECT_RESUME});
    ask(venue, ann, (InspectRequest){.verb = INSPECT_SPEED, .value = 0.25});
    assert_int_equal(connection_tempo(bob->connection).slowdown, 4);
    score(venue, ann);
    venue_run(venue, 1.5);
    assert_sees(bob, 10, 51);
    ask(venue, ann, (InspectRequest){.verb = INSPECT_SPEED, .value = 1});

    ask(venue, ann, (InspectRequest){.verb = INSPECT_LOAD, .slot = 1});
    assert_sees(bob, 10, 1);
    ask(venue, ann, (InspectRequest){.verb = INSPECT_RESTART});
    assert_sees(bob, 10, 0);
    assert_int_equal(connection_rebrief_cause(bob->connection), REBRIEF_RESTARTED);
}

static void a_long_notice_arrives_whole_and_clean(void **state) {
    Venue *venue = open_workshop(state, FIRST);
    Visitor *ann = join(venue);
    Error failure = {"game.lua:3: \x1b\n"}, error;
    const size_t start = strlen(failure.message);
    for (size_t i = start; i + 2 < sizeof failure.message; i += 2) {
        memcpy(failure.message + i, "é", 2);
    }
    assert_ok(workshop_report(venue->lobbies[0], 0, &failure, false, &error), &error);
    venue_run(venue, 0.2);
    assert_notice(ann, NOTICE_LOAD_ERROR, 3);
    const char *text = connection_notice(ann->connection)->text;
    assert_null(strchr(text, '\x1b'));
    assert_string_equal(text + strcspn(text, "\n") + 1, failure.message + start);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(new_rules_reach_every_match_of_every_worker_with_scores_kept),
        VENUE_TEST(a_flurry_of_saves_on_a_bad_network_loses_nobody),
        VENUE_TEST(a_syntax_error_keeps_the_old_rules),
        VENUE_TEST(a_run_time_error_pauses_until_its_fix_and_is_shown_only_locally),
        VENUE_TEST(mistakes_at_the_start_and_in_strict_checks_wait_for_their_fix),
        VENUE_TEST(a_new_tick_rate_starts_again_and_says_so_and_seats_follow_the_game),
        VENUE_TEST(an_inspector_pauses_edits_slows_loads_and_restarts),
        VENUE_TEST(a_long_notice_arrives_whole_and_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
