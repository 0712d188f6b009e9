// What becomes of clients that do not keep to the protocol.
#include "tests/server/host/stranger.h"
#include "tests/support/testing.h"

static void another_version_is_told_both_numbers(void **state) {
    Stranger *stranger = stranger_arrive(venue_open(state, (VenueOptions){0}), 1);
    stranger_send(stranger, CHANNEL_CONTROL, (uint8_t[]){0x92, MESSAGE_HELLO, 77}, 3);
    stranger_expect_refusal(stranger, REFUSAL_OTHER_VERSION,
                            "protocol version 1 and this client version 77; update the server");
}

static void silence_instead_of_a_hello_is_dropped(void **state) {
    Stranger *stranger = stranger_arrive(venue_open(state, (VenueOptions){0}), 1);
    stranger_wait(stranger, LOBBY_HELLO_SECONDS - 0.2);
    assert_false(stranger->is_gone);
    stranger_expect_refusal(stranger, REFUSAL_TOO_SLOW, "no hello within 5 seconds");
}

static void asking_for_lists_does_not_put_off_the_hello(void **state) {
    Stranger *stranger = stranger_arrive(venue_open(state, (VenueOptions){0}), 1);
    for (int second = 0; second <= LOBBY_HELLO_SECONDS; second++) {
        listing_send_request(stranger->transport, stranger->peer, &(Credentials){0});
        stranger_wait(stranger, 0.96);
    }
    stranger_expect_refusal(stranger, REFUSAL_TOO_SLOW, "no hello within 5 seconds");
}

static void garbage_instead_of_a_hello_is_dropped_at_once(void **state) {
    Stranger *stranger = stranger_arrive(venue_open(state, (VenueOptions){0}), 1);
    stranger_send(stranger, CHANNEL_CONTROL, (uint8_t[]){0xDD, 0x7F, 0xFF, 0xFF, 0xFF}, 5);
    stranger_expect_refusal(stranger, REFUSAL_BAD_MESSAGES, "expected a hello");
}

static void bad_messages_cost_a_seat_at_the_limit_and_disturb_nobody(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    const Visitor *neighbour = venue_join(venue, (ConnectionOptions){0});
    Stranger *stranger = stranger_sit(venue, 1, (Hello){0});
    for (int i = 0; i < 20; i++) {
        stranger_send(stranger, CHANNEL_CONTROL, (uint8_t[]){0x91, 99}, 2); // Unknown is not bad.
    }
    message_send_hello(stranger->transport, stranger->peer, &(Hello){.version = PROTOCOL_VERSION});
    message_send_ready(stranger->transport, stranger->peer);
    for (int i = 3; i < LOBBY_BAD_MESSAGES_MAX; i++) {
        stranger_send(stranger, CHANNEL_INPUT, (uint8_t[]){0x92, MESSAGE_INPUT, 0xC0}, 3);
    }
    stranger_wait(stranger, 0.3);
    assert_int_equal(lobby_counters(venue->lobbies[0])->players, 2);

    stranger_send(stranger, CHANNEL_DOWNLOAD, "junk", 4);
    stranger_expect_refusal(stranger, REFUSAL_BAD_MESSAGES, "could not use 8 messages");
    assert_int_equal(lobby_counters(venue->lobbies[0])->players, 1);
    assert_int_equal(connection_state(neighbour->connection), CONNECTION_PLAYING);
}

static void messages_over_the_rate_are_not_read(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Stranger *stranger = stranger_sit(venue, 1, (Hello){0});
    stranger_wait(stranger, 1);
    for (int i = 0; i < 300; i++) {
        stranger_send(stranger, CHANNEL_INPUT, (uint8_t[]){0x96, MESSAGE_INPUT, 0, 0, 0, 1, 0x90},
                      7);
    }
    stranger_wait(stranger, 0.1);
    const LobbyCounters *counters = lobby_counters(venue->lobbies[0]);
    assert_int_equal(counters->input_messages, LOBBY_MESSAGES_PER_SECOND_MAX);
    assert_int_equal(counters->ignored_messages, 300 - LOBBY_MESSAGES_PER_SECOND_MAX);
}

static void gestures_over_the_rate_are_dropped_and_malformed_ones_counted(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){0});
    Stranger *stranger = stranger_sit(venue, 1, (Hello){0});
    stranger_wait(stranger, 1);
    for (int i = 0; i < 80; i++) {
        message_send_gesture(stranger->transport, stranger->peer, &(Gesture){.node = 1});
        stranger_wait(stranger, 0.005);
    }
    message_send_gesture(stranger->transport, stranger->peer,
                         &(Gesture){.kind = GESTURE_SLIDE, .number = (double)NAN});
    stranger_wait(stranger, 0.1);
    const LobbyCounters *counters = lobby_counters(venue->lobbies[0]);
    assert_int_equal(counters->ignored_messages, 80 - LOBBY_GESTURES_PER_SECOND_MAX);
    assert_int_equal(counters->bad_messages, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(another_version_is_told_both_numbers),
        VENUE_TEST(silence_instead_of_a_hello_is_dropped),
        VENUE_TEST(asking_for_lists_does_not_put_off_the_hello),
        VENUE_TEST(garbage_instead_of_a_hello_is_dropped_at_once),
        VENUE_TEST(bad_messages_cost_a_seat_at_the_limit_and_disturb_nobody),
        VENUE_TEST(messages_over_the_rate_are_not_read),
        VENUE_TEST(gestures_over_the_rate_are_dropped_and_malformed_ones_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
