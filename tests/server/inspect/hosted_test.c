// The inspector's requests through a whole server, judged by what each client then sees.
#include "protocol/inspect.h"
#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

static const char RULES[] = "game.max_players = 3\n"
                            "function game.start()\n"
                            "  state.box = scene:add { width = 77, height = 10 }\n"
                            "  state.speed = 0\n"
                            "end\n"
                            "function game.update() state.box.x = state.box.x + state.speed end\n";

// As venue_open, but its one lobby allows an inspector.
static Venue *open_for_inspection(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.tally = RULES});
    lobby_destroy(venue->lobbies[0]);
    const LobbyOptions options = {.transport = venue->transports[0],
                                  .directory = venue->directory,
                                  .log = &venue->log,
                                  .key = &venue->keys.public_key,
                                  .inspects = true,
                                  .save_folder = venue->folder.text};
    Error error;
    assert_ok(lobby_create(&options, &venue->lobbies[0], &error), &error);
    return venue;
}

static Visitor *join_from(Venue *venue, uint32_t host, const char *name) {
    Visitor *visitor = &venue->visitors[venue->visitor_count++];
    visitor->transport = network_client(venue->network);
    network_change_address(visitor->transport, (Address){host, 5000 + venue->visitor_count});
    const ConnectionOptions options = {
        .transport = visitor->transport, .server = VENUE_ADDRESS, .game = "tally", .name = name};
    Error error;
    assert_ok(connection_create(&options, venue->now, &visitor->connection, &error), &error);
    venue_run(venue, 0.5);
    assert_int_equal(connection_state(visitor->connection), CONNECTION_PLAYING);
    return visitor;
}

static void ask(Venue *venue, Visitor *visitor, InspectRequest request) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    const size_t size = inspect_encode_request(&request, buffer);
    assert_true(connection_send_control(visitor->connection, buffer, size));
    venue_run(venue, 1);
}

static const Appearance *box_seen_by(Visitor *visitor) {
    const Picture picture = connection_sample(visitor->connection);
    uint32_t index = 0;
    while (index < picture.count && picture.nodes[index]->appearance.numbers[NUMBER_WIDTH] != 77) {
        index++;
    }
    assert_that(index < picture.count);
    return &picture.nodes[index]->appearance;
}

static void expect_box_at(Venue *venue, double x) {
    for (uint32_t index = 0; index < venue->visitor_count; index++) {
        Visitor *visitor = &venue->visitors[index];
        if (visitor->connection) {
            assert_near(box_seen_by(visitor)->numbers[NUMBER_X], x, 0.1);
        }
    }
}

static void everyone_sees_a_paused_match_edited_and_stepped(void **state) {
    Venue *venue = open_for_inspection(state);
    Visitor *host = join_from(venue, ADDRESS_LOOPBACK, "host");
    Visitor *guest = join_from(venue, 0xC0000207, "guest");
    const uint32_t box = box_seen_by(host)->words[WORD_ID];
    ask(venue, guest, (InspectRequest){.verb = INSPECT_DRAG, .node = box, .x = 5});
    expect_box_at(venue, 0);
    ask(venue, host, (InspectRequest){.verb = INSPECT_PAUSE});
    ask(venue, host, (InspectRequest){.verb = INSPECT_DRAG, .node = box, .x = 40});
    expect_box_at(venue, 40);
    ask(venue, host, (InspectRequest){.verb = INSPECT_SET, .path = "state.speed", .value = 3});
    expect_box_at(venue, 40);
    ask(venue, host, (InspectRequest){.verb = INSPECT_STEP});
    expect_box_at(venue, 43);
}

static void everyone_follows_a_restart_and_a_load(void **state) {
    Venue *venue = open_for_inspection(state);
    Visitor *host = join_from(venue, ADDRESS_LOOPBACK, "host");
    Visitor *early = join_from(venue, 0xC0000207, "early");
    const uint32_t box = box_seen_by(host)->words[WORD_ID];
    ask(venue, host, (InspectRequest){.verb = INSPECT_DRAG, .node = box, .x = 40});
    ask(venue, host, (InspectRequest){.verb = INSPECT_SAVE, .slot = 1});
    venue_leave(venue, early);
    Visitor *late = join_from(venue, 0xC0000208, "late");
    ask(venue, host, (InspectRequest){.verb = INSPECT_RESTART});
    expect_box_at(venue, 0);
    assert_int_equal(connection_player_id(late->connection), 3);
    ask(venue, host, (InspectRequest){.verb = INSPECT_LOAD, .slot = 1});
    expect_box_at(venue, 40);
    assert_int_equal(connection_player_id(late->connection), 2);
    assert_int_equal(connection_members(host->connection)->count, 2);
}

static void an_ordinary_server_obeys_no_inspector(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.tally = RULES});
    Visitor *host = join_from(venue, ADDRESS_LOOPBACK, "host");
    ask(venue, host, (InspectRequest){.verb = INSPECT_SET, .path = "state.speed", .value = 3});
    expect_box_at(venue, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(everyone_sees_a_paused_match_edited_and_stepped),
        VENUE_TEST(everyone_follows_a_restart_and_a_load),
        VENUE_TEST(an_ordinary_server_obeys_no_inspector),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
