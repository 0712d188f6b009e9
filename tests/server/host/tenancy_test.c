// A server in a fleet. The tests play the gateway, by signing tickets.
#include "server/service/tenancy.h"

#include "server/cluster/referral.h"
#include "server/host/travel.h"
#include "server/service/control.h"
#include "tests/server/host/stranger.h"
#include "tests/support/testing.h"

enum { NUMBER = 2000000001 };
static const Referral MAKE = {.may_create = true, .game = "tally", .number = NUMBER};
static const Referral JOIN = {.game = "tally", .number = NUMBER};

static Venue *open_member(void **state, VenueOptions options) {
    options.is_in_fleet = true;
    options.grace_seconds = 30;
    Venue *venue = venue_open(state, options);
    directory_name_server(venue->directory, "here");
    return venue;
}

static Hello referred(const Venue *venue, uint32_t identity, Referral referral) {
    referral.expires = referral.expires ? referral.expires : (int64_t)venue->now + REFERRAL_SECONDS;
    if (!referral.server[0]) {
        snprintf(referral.server, sizeof referral.server, "here");
    }
    const KeyPair client = network_keys(identity);
    return (Hello){.ticket = referral_sign(&referral, &venue->keys, &client.public_key)};
}

static Stranger *sit(Venue *venue, uint32_t identity, Referral referral) {
    return stranger_sit(venue, identity, referred(venue, identity, referral));
}

static void expect_refusal(Venue *venue, Referral referral, RefusalReason reason,
                           const char *text) {
    stranger_expect_refusal(stranger_greet(venue, 9, referred(venue, 9, referral)), reason, text);
}

static void ticket_decides_the_match_and_the_name(void **state) {
    Venue *venue = open_member(state, (VenueOptions){0});
    assert_int_equal(sit(venue, 1, MAKE)->welcome.match_id, NUMBER);
    assert_int_equal(sit(venue, 2, MAKE)->members.count, 2);

    const Referral bound = {.game = "tally", .number = NUMBER, .name = "Cy"};
    const Hello hello = {.ticket = referred(venue, 3, bound).ticket,
                         .game = "arena",
                         .match_id = 7,
                         .is_private = true,
                         .code = "ABCDEF",
                         .name = "Other"};
    assert_int_equal(stranger_sit(venue, 3, hello)->welcome.match_id, NUMBER);
    assert_int_equal(venue_count_in_log(venue, "join <Cy>"), 1);
    expect_refusal(venue, MAKE, REFUSAL_MATCH_FULL, "is full");
    assert_int_equal(directory_fullness(venue->directory, venue->now).matches, 1);
}

static void newcomer_needs_a_good_ticket_of_its_own(void **state) {
    Venue *venue = open_member(state, (VenueOptions){0});
    stranger_expect_refusal(stranger_greet(venue, 1, (Hello){0}), REFUSAL_PASS, "its gateway");
    stranger_expect_refusal(stranger_greet(venue, 1, referred(venue, 2, MAKE)), REFUSAL_PASS,
                            "not valid here");
    Referral elsewhere = MAKE, late = MAKE;
    snprintf(elsewhere.server, sizeof elsewhere.server, "there");
    expect_refusal(venue, elsewhere, REFUSAL_PASS, "another server");
    late.expires = (int64_t)venue->now - REFERRAL_SKEW_SECONDS - 1;
    expect_refusal(venue, late, REFUSAL_PASS, "expired");
    expect_refusal(venue, JOIN, REFUSAL_NO_SUCH_MATCH, "ended or moved");
    assert_int_equal(directory_fullness(venue->directory, venue->now).matches, 0);
}

static void list_is_left_to_the_gateway(void **state) {
    Stranger *stranger = stranger_arrive(open_member(state, (VenueOptions){0}), 1);
    listing_send_request(stranger->transport, stranger->peer, &(Credentials){0});
    stranger_expect_refusal(stranger, REFUSAL_PASS, "its gateway");
}

static void private_match_has_the_gateways_code_and_no_other_way_in(void **state) {
    Venue *venue = open_member(state, (VenueOptions){0});
    const Stranger *ann =
        sit(venue, 1, (Referral){.may_create = true, .game = "tally", .code = "ABCDEF"});
    assert_string_equal(ann->welcome.code, "ABCDEF");
    Referral by_number = MAKE;
    by_number.number = ann->welcome.match_id;
    expect_refusal(venue, by_number, REFUSAL_NO_SUCH_MATCH, "ended or moved");
    for (int i = 0; i <= MATCH_CODE_GUESSES; i++) {
        expect_refusal(venue, (Referral){.code = "ZZZZZZ"}, REFUSAL_NO_SUCH_MATCH, "ended");
    }
    assert_int_equal(sit(venue, 9, (Referral){.code = "ABCDEF"})->members.count, 2);
}

static void ticket_goes_with_its_holder_to_another_worker(void **state) {
    Venue *venue = open_member(state, (VenueOptions){.workers = 2});
    sit(venue, 1, (Referral){.may_create = true, .game = "tally", .number = 5});
    sit(venue, 2, MAKE);
    assert_int_equal(sit(venue, 3, JOIN)->members.count, 2);
    assert_non_null(lobby_find_match(venue->lobbies[1], NUMBER));
}

static void match_keeps_its_number_and_seats_through_a_restart(void **state) {
    Venue *venue = open_member(state, (VenueOptions){.checkpoint_seconds = 5});
    sit(venue, 1, MAKE);
    venue_stop(venue);
    venue_start(venue);
    const Stranger *back = stranger_sit(venue, 1, (Hello){.resume_only = true});
    assert_true(back->welcome.resumed);
    assert_int_equal(back->welcome.match_id, NUMBER);
    expect_refusal(venue, JOIN, REFUSAL_PASS, "another server"); // It has yet to learn its name.
}

static Status adopt(Venue *venue, const Writer *packed, uint32_t *id) {
    Error error;
    return travel_adopt(venue->lobbies[0], packed->bytes, packed->size, &(Adoption){0}, venue->now,
                        id, &error);
}

static void retiring_server_fills_its_matches_but_takes_no_more(void **state) {
    Venue *venue = open_member(state, (VenueOptions){0});
    sit(venue, 1, MAKE);
    Writer packed = writer_growing(LUGGAGE_BYTES_MAX);
    Error error;
    assert_ok(travel_pack(venue->lobbies[0], NUMBER, &packed, &error), &error);
    assert_true(travel_discard(venue->lobbies[0], NUMBER));
    uint32_t id;
    assert_int_equal(adopt(venue, &packed, &id), STATUS_OK);
    assert_int_equal(id, NUMBER);

    directory_retire(venue->directory);
    assert_int_equal(adopt(venue, &packed, &id), STATUS_FULL);
    free(packed.bytes);
    expect_refusal(venue, (Referral){.may_create = true, .game = "tally", .number = 5},
                   REFUSAL_DRAINING, "closing");
    assert_int_equal(sit(venue, 2, JOIN)->welcome.match_id, NUMBER);
}

static void operators_matches_have_values_too(void **state) {
    const Venue *venue = open_member(state, (VenueOptions){0});
    ServiceOptions options = service_default_options();
    options.games = (const Game *const *)venue->games;
    options.game_count = 1;
    options.address = (Address){ADDRESS_LOOPBACK, 0};
    options.keys = &venue->keys;
    options.load_limit = 0;
    options.is_in_fleet = true;
    Service *service;
    Error error;
    assert_ok(service_start(&options, &service, &error), &error);
    MatchSummary open, closed, late;
    assert_ok(control_create_match(service, &(MatchOrder){0}, &open, &error), &error);
    assert_ok(control_create_match(service, &(MatchOrder){.is_private = true}, &closed, &error),
              &error);
    tenancy_close(service);
    assert_int_equal(control_create_match(service, &(MatchOrder){0}, &late, &error), STATUS_FULL);

    Tenants tenants = {0};
    assert_true(tenancy_list(service, &tenants) && tenancy_list(service, &tenants));
    assert_int_equal(tenants.count, 2);
    assert_int_not_equal(closed.id, open.id + 1);
    assert_string_equal(tenants.items[0].value, membership_public_value("tally", open.id).text);
    assert_int_equal(tenants.items[0].max_players, 3);
    assert_string_equal(tenants.items[1].value,
                        membership_private_value(&venue->keys, closed.code.text).text);
    array_free(&tenants);
    service_stop(service);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        VENUE_TEST(ticket_decides_the_match_and_the_name),
        VENUE_TEST(newcomer_needs_a_good_ticket_of_its_own),
        VENUE_TEST(list_is_left_to_the_gateway),
        VENUE_TEST(private_match_has_the_gateways_code_and_no_other_way_in),
        VENUE_TEST(ticket_goes_with_its_holder_to_another_worker),
        VENUE_TEST(match_keeps_its_number_and_seats_through_a_restart),
        VENUE_TEST(retiring_server_fills_its_matches_but_takes_no_more),
        VENUE_TEST(operators_matches_have_values_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
