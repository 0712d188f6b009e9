// The menu against a real lobby, on the virtual network.
#include "client/menu/foyer.h"

#include "client/menu/habits.h"
#include "protocol/trust/known_servers.h"
#include "tests/client/panel/hands.h"
#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

typedef struct {
    void *venue_state;
    Venue *venue;
    Hands hands;
    Transport *transport;
    Foyer *foyer;
} Fixture;

static void draw(void *context) {
    foyer_draw(((Fixture *)context)->foyer);
}

static bool handle(void *context, const SDL_Event *event) {
    foyer_handle(((Fixture *)context)->foyer, event);
    return false;
}

static void run(Fixture *fixture, double seconds) {
    for (const double end = fixture->venue->now + seconds; fixture->venue->now < end;) {
        venue_step(fixture->venue);
        foyer_update(fixture->foyer, fixture->venue->now);
    }
    draw(fixture);
}

static void open_menu(Fixture *fixture, MenuOptions options) {
    foyer_destroy(fixture->foyer);
    options.renderer = fixture->hands.renderer;
    Error error;
    assert_ok(foyer_create(&options, fixture->transport, fixture->venue->folder.text,
                           &fixture->foyer, &error),
              &error);
    fixture->hands.form = foyer_form(fixture->foyer);
    const FoundServer found = {
        VENUE_ADDRESS, 0.001, {.version = PROTOCOL_VERSION, .name = "The Venue"}};
    foyer_set_servers(fixture->foyer, (const FoundServer *[]){&found}, 1);
    run(fixture, 0.2);
}

static Fixture *start(void **state, const char *password) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_that(fixture);
    VenueOptions venue = {0};
    Error error;
    if (password) {
        assert_ok(
            admission_create(&(AdmissionOptions){.password = password}, &venue.admission, &error),
            &error);
    }
    fixture->venue = venue_open(&fixture->venue_state, venue);
    fixture->transport = network_client(fixture->venue->network);
    fixture->hands = hands_open();
    fixture->hands.handle = handle;
    fixture->hands.draw = draw;
    fixture->hands.context = fixture;
    open_menu(fixture, (MenuOptions){0});
    return fixture;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    foyer_destroy(fixture->foyer);
    hands_close(&fixture->hands);
    venue_tear_down(&fixture->venue_state);
    free(fixture);
    return 0;
}

static void click(Fixture *fixture, const char *label) {
    hands_click(&fixture->hands, label);
    run(fixture, 0.2);
}

static void enter(Fixture *fixture, const char *text) {
    hands_type(&fixture->hands, text);
    HANDS_KEY(&fixture->hands, RETURN);
    run(fixture, 0.2);
}

// Joins as the program would.
static Connection *follow_choice(Fixture *fixture) {
    const MenuChoice *choice = foyer_outcome(fixture->foyer);
    assert_that(choice && choice->is_made);
    const ConnectionOptions options = {.server = choice->server,
                                       .server_key = &choice->server_key,
                                       .password = choice->password,
                                       .name = choice->name,
                                       .game = choice->game,
                                       .code = choice->code,
                                       .match_id = choice->match_id,
                                       .new_match = choice->new_match,
                                       .is_private = choice->is_private,
                                       .spectate = choice->spectates};
    Connection *connection = venue_join(fixture->venue, options)->connection;
    assert_int_equal(connection_state(connection), CONNECTION_PLAYING);
    return connection;
}

static uint32_t start_match(Fixture *fixture, const char *game) {
    const ConnectionOptions options = {.game = game, .new_match = true};
    return connection_match_id(venue_join(fixture->venue, options)->connection);
}

static void one_click_plays_where_the_people_are(void **state) {
    Fixture *fixture = start(state, NULL);
    const uint32_t match = start_match(fixture, "spaceship");
    click(fixture, "Play");
    assert_int_equal(connection_match_id(follow_choice(fixture)), match);
}

static void a_controller_names_the_player_and_makes_a_private_match(void **state) {
    Fixture *fixture = start(state, NULL);
    Hands *hands = &fixture->hands;
    HANDS_BUTTON(hands, DPAD_UP);
    HANDS_BUTTON(hands, A);
    HANDS_BUTTON(hands, A);
    hands_look(hands, "keypad");
    HANDS_BUTTON(hands, START);
    assert_string_equal(hands_focus(hands), "Play");
    HANDS_BUTTON(hands, DPAD_LEFT);
    HANDS_BUTTON(hands, A);
    run(fixture, 0.2);
    HANDS_BUTTON(hands, DPAD_RIGHT);
    HANDS_BUTTON(hands, DPAD_RIGHT);
    HANDS_BUTTON(hands, A);
    assert_string_not_equal(connection_code(follow_choice(fixture)), "");
    assert_int_equal(venue_count_in_log(fixture->venue, "join <q>"), 1);
}

static void a_code_leads_to_its_match_whatever_game_is_picked(void **state) {
    Fixture *fixture = start(state, NULL);
    const Connection *friend =
        venue_join(fixture->venue, (ConnectionOptions){.game = "tally", .is_private = true})
            ->connection;
    click(fixture, "The Venue");
    assert_null(hands_find(&fixture->hands, "Join"));
    click(fixture, "arena");
    click(fixture, "Enter");
    assert_contains(foyer_notice(fixture->foyer), "Type the code");
    click(fixture, "Its code");
    enter(fixture, connection_code(friend));
    assert_int_equal(connection_match_id(follow_choice(fixture)), connection_match_id(friend));
}

static void matches_stay_fresh_and_a_full_one_can_only_be_watched(void **state) {
    Fixture *fixture = start(state, NULL);
    const uint32_t match = start_match(fixture, "tally");
    click(fixture, "The Venue");
    assert_non_null(hands_find(&fixture->hands, "Join"));
    for (int i = 0; i < 2; i++) {
        venue_join(fixture->venue, (ConnectionOptions){.match_id = match});
    }
    run(fixture, 4.5);
    assert_null(hands_find(&fixture->hands, "Join"));
    click(fixture, "Watch");
    const Connection *connection = follow_choice(fixture);
    assert_true(connection_is_spectator(connection));
    assert_int_equal(connection_match_id(connection), match);
}

static void a_match_on_a_later_page_can_be_joined(void **state) {
    Fixture *fixture = start(state, NULL);
    for (int i = 0; i < 5; i++) {
        const uint32_t match = start_match(fixture, "spaceship");
        venue_join(fixture->venue, (ConnectionOptions){.match_id = match, .spectate = i == 1});
    }
    click(fixture, "The Venue");
    hands_look(&fixture->hands, "server");
    assert_string_equal(foyer_notice(fixture->foyer), "");
    const uint64_t first = hands_find(&fixture->hands, "Join")->key.subject;
    click(fixture, "›");
    const uint64_t later = hands_find(&fixture->hands, "Join")->key.subject;
    assert_int_not_equal(first, later);
    click(fixture, "Join");
    assert_int_equal(connection_match_id(follow_choice(fixture)), later);
}

static void a_wrong_password_is_asked_for_again(void **state) {
    Fixture *fixture = start(state, "sésame");
    click(fixture, "Play");
    enter(fixture, "guess");
    assert_null(foyer_outcome(fixture->foyer));
    hands_type(&fixture->hands, "sésame");
    hands_look(&fixture->hands, "password");
    enter(fixture, "");
    follow_choice(fixture);
}

static void a_changed_key_gets_no_password_until_it_is_trusted(void **state) {
    Fixture *fixture = start(state, "secret");
    click(fixture, "Play");
    enter(fixture, "secret");
    assert_that(foyer_outcome(fixture->foyer));
    const MenuChoice previous = *foyer_outcome(fixture->foyer);
    const KeyPair other = network_keys(77);
    network_set_keys(fixture->venue->transports[0], &other);

    const uint64_t sent = network_sent(fixture->transport).messages[CHANNEL_CONTROL];
    open_menu(fixture, (MenuOptions){.previous = &previous});
    hands_look(&fixture->hands, "key");
    assert_string_equal(hands_focus(&fixture->hands), "Go back");
    open_menu(fixture, (MenuOptions){0});
    click(fixture, "Play");
    assert_int_equal(network_sent(fixture->transport).messages[CHANNEL_CONTROL], sent);

    click(fixture, "Trust the new key");
    assert_string_equal(hands_focus(&fixture->hands), "Password");
    KnownServer known;
    Error error;
    assert_ok(known_servers_check(fixture->venue->folder.text, "127.0.0.1", DEFAULT_PORT,
                                  &other.public_key, &known, &error),
              &error);
    assert_int_equal(known.verdict, SERVER_KEY_SAME);
}

static void a_failed_visit_returns_to_its_server_with_the_reason(void **state) {
    Fixture *fixture = start(state, "secret");
    click(fixture, "The Venue");
    enter(fixture, "secret");
    click(fixture, "arena");
    click(fixture, "New match");
    assert_that(foyer_outcome(fixture->foyer));
    const MenuChoice previous = *foyer_outcome(fixture->foyer);
    assert_true(previous.new_match);
    open_menu(fixture, (MenuOptions){.previous = &previous, .notice = "the match is full"});
    hands_look(&fixture->hands, "notice");
    assert_string_equal(foyer_notice(fixture->foyer), "The match is full");
    enter(fixture, "");
    assert_string_equal(connection_game(follow_choice(fixture))->name, "arena");
}

static void a_bad_or_silent_address_is_explained_and_kept(void **state) {
    Fixture *fixture = start(state, NULL);
    foyer_set_servers(fixture->foyer, NULL, 0);
    hands_look(&fixture->hands, "empty");
    enter(fixture, "127.0.0.1:");
    assert_contains(foyer_notice(fixture->foyer), "port");
    enter(fixture, "9");
    hands_look(&fixture->hands, "waiting");
    assert_string_equal(hands_focus(&fixture->hands), "Cancel");
    run(fixture, 6);
    assert_contains(foyer_notice(fixture->foyer), "127.0.0.1:9");
    hands_look(&fixture->hands, "silent");
    assert_string_equal(hands_find(&fixture->hands, "Address")->field.text, "127.0.0.1:9");
}

static void a_typed_host_and_a_name_are_remembered(void **state) {
    Fixture *fixture = start(state, NULL);
    Hands *hands = &fixture->hands;
    click(fixture, "Type a name");
    enter(fixture, "Zoë");
    click(fixture, "Address");
    enter(fixture, "localhost");
    for (int tries = 0; tries < 12000 && !hands_find(hands, "Quick join"); tries++) {
        SDL_Delay(5); // The name is looked up on a real thread.
        run(fixture, 0.1);
    }
    assert_non_null(hands_find(hands, "Quick join"));
    handle(fixture, &(SDL_Event){.type = SDL_QUIT});
    assert_false(foyer_outcome(fixture->foyer)->is_made);
    open_menu(fixture, (MenuOptions){0});
    assert_string_equal(hands_find(hands, "Type a name")->field.text, "Zoë");
    assert_string_equal(hands_find(hands, "Address")->field.text, "localhost");

    scratch_write(&fixture->venue->folder, "menu",
                  "\xEF\xBB\xBF Name=Ann Lee \r\n\r\nADDRESS = a.test\r\n");
    Habits habits;
    Error error;
    assert_ok(habits_load(fixture->venue->folder.text, &habits, &error), &error);
    assert_string_equal(habits.name, "Ann Lee");
    assert_string_equal(habits.address, "a.test");
}

static void the_focus_stays_on_a_server_while_others_come_and_go(void **state) {
    static const FoundServer found[] = {
        {{0xC0A80114, 7460},
         0.002,
         {.version = PROTOCOL_VERSION,
          .name = "Living room",
          .players = 5,
          .game_total = 3,
          .game_count = 3,
          .games = {{"arena", "Arena", 0, 0},
                    {"gallery", "Gallery", 0, 0},
                    {"spaceship", "Spaceship", 5, 1}}}},
        {{0xC0A80121, 7460},
         0.014,
         {.version = PROTOCOL_VERSION,
          .name = "Friday night",
          .key = {{1}},
          .players = 1,
          .takes_password = true,
          .game_total = 1,
          .game_count = 1,
          .games = {{"spaceship", "Spaceship", 1, 1}}}},
        {{0x0A080002, 7500},
         0.13,
         {.version = PROTOCOL_VERSION,
          .name = "The workshop's old tower, under the stairs by the boiler",
          .key = {{2}},
          .game_total = 20,
          .game_count = 1,
          .games = {{"arena", "Arena", 0, 0}}}},
        {{0xC0A80163, 7460},
         0.003,
         {.version = PROTOCOL_VERSION + 1, .name = "Attic", .key = {{4}}}},
        {{0xC0A80164, 7460}, 0.003, {.version = PROTOCOL_VERSION}},
    };
    const FoundServer *servers[] = {&found[0], &found[1], &found[2], &found[3], &found[4]};
    Fixture *fixture = start(state, NULL);
    Hands *hands = &fixture->hands;
    foyer_set_servers(fixture->foyer, servers, 5);
    draw(fixture);
    hands_look(hands, "home");
    HANDS_KEY(hands, LEFT);
    HANDS_KEY(hands, DOWN);
    foyer_set_servers(fixture->foyer, servers + 1, 4);
    draw(fixture);
    assert_string_equal(hands_focus(hands), "Friday night");
    foyer_set_servers(fixture->foyer, servers, 5);
    HANDS_KEY(hands, PAGEDOWN);
    assert_non_null(hands_find(hands, "192.168.1.100"));
}

int main(void) {
#define TEST(name) cmocka_unit_test_teardown(name, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(one_click_plays_where_the_people_are),
        TEST(a_controller_names_the_player_and_makes_a_private_match),
        TEST(a_code_leads_to_its_match_whatever_game_is_picked),
        TEST(matches_stay_fresh_and_a_full_one_can_only_be_watched),
        TEST(a_match_on_a_later_page_can_be_joined),
        TEST(a_wrong_password_is_asked_for_again),
        TEST(a_changed_key_gets_no_password_until_it_is_trusted),
        TEST(a_failed_visit_returns_to_its_server_with_the_reason),
        TEST(a_bad_or_silent_address_is_explained_and_kept),
        TEST(a_typed_host_and_a_name_are_remembered),
        TEST(the_focus_stays_on_a_server_while_others_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
