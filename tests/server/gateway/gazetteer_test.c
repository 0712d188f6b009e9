#include "server/gateway/gazetteer.h"
#include "tests/support/testing.h"

enum { SERVERS = 250, MATCHES_EACH = 100, MATCHES = SERVERS * MATCHES_EACH, SEATS = 4 };
enum { OPEN_EVERY = 100 };

typedef struct {
    CensusEntry servers[SERVERS];
    MatchValue values[MATCHES];
    Occupancy matches[MATCHES];
} Crowd;

static void fill(Crowd *crowd) {
    for (uint32_t i = 0; i < MATCHES; i++) {
        crowd->values[i] = membership_public_value("party", i + 1);
        crowd->matches[i] = (Occupancy){.game = "party",
                                        .number = i + 1,
                                        .players = SEATS - (i % OPEN_EVERY == 0),
                                        .max_players = SEATS};
    }
    for (size_t i = 0; i < SERVERS; i++) {
        crowd->servers[i] = (CensusEntry){.server.address.port = (uint16_t)(i + 1),
                                          .values = &crowd->values[i * MATCHES_EACH],
                                          .value_count = MATCHES_EACH,
                                          .matches = &crowd->matches[i * MATCHES_EACH],
                                          .match_count = MATCHES_EACH};
    }
}

static void every_free_seat_among_100000_is_given_out_once(void **state) {
    (void)state;
    Crowd *crowd = calloc(1, sizeof *crowd);
    assert_that(crowd);
    fill(crowd);
    const GameInfo party = {.name = "party", .max_players = SEATS}, *games[] = {&party};
    Gazetteer gazetteer = {.games = games, .game_count = 1};
    const Census census = {crowd->servers, SERVERS};
    assert_true(gazetteer_update(&gazetteer, &census, 0));
    assert_int_equal(gazetteer.players, MATCHES * SEATS - MATCHES / OPEN_EVERY);
    assert_int_equal(gazetteer.listing.matches_left_out, MATCHES - LISTING_MATCHES_MAX);
    assert_int_equal(gazetteer.listing.matches[LISTING_MATCHES_MAX - 1].players, SEATS - 1);

    const VenueWish wish = {.failed_server = ""};
    for (uint32_t seat = 0; seat < MATCHES / OPEN_EVERY; seat++) {
        Venue *venue = gazetteer_choose(&gazetteer, &wish);
        assert_that(venue);
        assert_int_equal(venue->server.address.port, (venue->number - 1) / MATCHES_EACH + 1);
        venue->players++;
        venue->touched_at = 1;
    }
    assert_true(gazetteer_update(&gazetteer, &census, 2)); // Too soon to show them.
    assert_null(gazetteer_choose(&gazetteer, &wish));
    gazetteer_free(&gazetteer);
    free(crowd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_free_seat_among_100000_is_given_out_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
