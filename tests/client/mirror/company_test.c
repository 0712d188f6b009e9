// Chat, the list of people and inquiries, as a client has them from the real lobby.
#include "client/mirror/inquiry.h"
#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

static void chat_log_keeps_the_newest_lines_under_lasting_numbers(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Connection *ann = venue_join(venue, (ConnectionOptions){.name = "Ann"})->connection;
    Connection *bob =
        venue_join(venue, (ConnectionOptions){.name = "Bob", .spectate = true, .match_id = 1})
            ->connection;
    assert_false(connection_say(ann, " \n"));
    for (int number = 0; number <= CONNECTION_CHAT_LINES; number++) {
        char text[32];
        snprintf(text, sizeof text, "line\n%d", number);
        assert_true(connection_say(number % 2 ? bob : ann, text));
        venue_run(venue, LOBBY_CHAT_SECONDS / 2.0);
    }
    assert_int_equal(connection_chat_count(bob), CONNECTION_CHAT_LINES + 1);
    assert_null(connection_chat_line(bob, 0));
    assert_string_equal(connection_chat_line(ann, 1)->text, "line 1");
    assert_string_equal(connection_chat_line(ann, 1)->name, "Bob");
    assert_string_equal(connection_chat_line(bob, CONNECTION_CHAT_LINES)->name, "Ann");
    assert_null(connection_chat_line(bob, CONNECTION_CHAT_LINES + 1));
    assert_int_equal(connection_members(ann)->count, 2);
    assert_int_equal(connection_members(ann)->members[1].role, MEMBER_SPECTATOR);
}

static uint64_t look_around(Venue *venue, Visitor *visitor, float speed) {
    const uint64_t before = network_sent(visitor->transport).messages[CHANNEL_CONTROL];
    for (int step = 0; step < VENUE_STEPS_PER_SECOND; step++) {
        connection_watch(visitor->connection,
                         &(Watch){.center = {speed * step, 0}, .size = {640, 480}});
        connection_set_view(visitor->connection, (Vec2){640, 480});
        venue_step(venue);
    }
    return network_sent(visitor->transport).messages[CHANNEL_CONTROL] - before;
}

static void only_changes_of_outlook_are_sent_and_again_after_a_reconnect(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.grace_seconds = 30});
    venue_join(venue, (ConnectionOptions){0});
    Visitor *visitor = venue_join(venue, (ConnectionOptions){.spectate = true, .match_id = 1});
    assert_in_range(look_around(venue, visitor, 1), 10, 11);
    assert_int_equal(look_around(venue, visitor, 0), 1);
    assert_int_equal(look_around(venue, visitor, 0), 0);

    network_change_address(visitor->transport, (Address){0x0A000001, 5000});
    uint64_t sent = 0;
    for (int second = 0; second < 3; second++) {
        sent += look_around(venue, visitor, 0);
    }
    assert_int_equal(connection_stats(visitor->connection).reconnects, 1);
    assert_int_equal(sent, 4); // Hello, ready, watch and view.
}

static Inquiry *ask(Venue *venue, InquiryOptions options) {
    Transport *transport = options.transport = network_client(venue->network);
    options.server = options.server.port ? options.server : VENUE_ADDRESS;
    Inquiry *inquiry;
    Error error;
    assert_ok(inquiry_create(&options, venue->now, &inquiry, &error), &error);
    for (const double end = venue->now + 5; inquiry_state(inquiry) == INQUIRY_ASKING;) {
        assert_true(venue->now < end);
        venue_step(venue);
        transport_receive(transport, venue->now);
        for (TransportEvent event; transport_next(transport, &event);) {
            inquiry_handle(inquiry, &event, venue->now);
        }
        inquiry_advance(inquiry, venue->now);
        transport_flush(transport, venue->now);
    }
    return inquiry;
}

static void inquiry_lists_games_and_public_matches_and_takes_no_seat(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    venue_join(venue, (ConnectionOptions){0});
    Connection *host = venue_join(venue, (ConnectionOptions){.is_private = true})->connection;
    Connection *guest =
        venue_join(venue, (ConnectionOptions){.code = connection_code(host)})->connection;
    assert_int_equal(connection_match_id(guest), connection_match_id(host));

    Inquiry *inquiry = ask(venue, (InquiryOptions){0});
    const Listing *listing = inquiry_listing(inquiry);
    assert_that(listing && inquiry_server_key(inquiry));
    assert_int_equal(listing->game_count, COUNT_OF(venue->games));
    assert_int_equal(listing->match_count, 1);
    assert_int_equal(listing->matches[0].players, 1);
    assert_string_equal(listing->games[listing->matches[0].game].name, "tally");
    inquiry_destroy(inquiry);
}

static void inquiry_says_why_it_failed(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Inquiry *inquiry = ask(venue, (InquiryOptions){.server = {ADDRESS_LOOPBACK, 9}});
    assert_contains(inquiry_message(inquiry), "cannot ask 127.0.0.1:9: no answer");
    assert_null(inquiry_listing(inquiry));
    inquiry_destroy(inquiry);

    const KeyPair other = network_keys(99);
    inquiry = ask(venue, (InquiryOptions){.server_key = &other.public_key});
    assert_true(inquiry_distrusts_server(inquiry));
    inquiry_destroy(inquiry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(chat_log_keeps_the_newest_lines_under_lasting_numbers),
        VENUE_TEST(only_changes_of_outlook_are_sent_and_again_after_a_reconnect),
        VENUE_TEST(inquiry_lists_games_and_public_matches_and_takes_no_seat),
        VENUE_TEST(inquiry_says_why_it_failed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
