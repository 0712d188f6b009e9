// Chat, the list and a spectator's camera, in real matches on the virtual network.
#include "client/social/social.h"

#include "tests/client/panel/hands.h"
#include "tests/server/host/venue.h"
#include "tests/support/testing.h"

// Each player's camera follows a block of their own, far from the others'.
static const char RULES[] =
    "game.title = 'Blocks'\n"
    "game.max_players = 24\n"
    "game.inputs = { move = { stick = 'left' }, map = { button = { 'tab' } } }\n"
    "function game.join(player)\n"
    "  player:follow(scene:add { x = 3000 * player.id, width = 300, height = 200,\n"
    "    color = '#406080' })\n"
    "end\n"
    "function game.bot() end\n";

typedef struct {
    void *venue_state;
    Venue *venue;
    Hands hands;
    Connection *friend, *own;
    Stage *stage;
    Social *social;
} Fixture;

static void draw_overlay(void *context, const StageParts *parts) {
    social_draw(((Fixture *)context)->social, parts);
}

static void draw(void *context) {
    Fixture *fixture = context;
    social_update(fixture->social, fixture->venue->now);
    const Picture picture = connection_sample(fixture->own);
    stage_draw(fixture->stage, &picture);
}

static bool handle(void *context, const SDL_Event *event) {
    Social *social = ((Fixture *)context)->social;
    return social_handle(social, event) || social_handle_spare(social, event);
}

static void run(Fixture *fixture, double seconds) {
    for (const double end = fixture->venue->now + seconds; fixture->venue->now < end;) {
        venue_step(fixture->venue);
        social_update(fixture->social, fixture->venue->now);
    }
    draw(fixture);
}

static Fixture *start(void **state, const char *rules, bool spectates) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_that(fixture);
    Venue *venue = fixture->venue =
        venue_open(&fixture->venue_state, (VenueOptions){.tally = rules, .grace_seconds = 30});
    fixture->friend =
        venue_join(venue, (ConnectionOptions){.game = "tally", .name = "Comet", .is_private = true})
            ->connection;
    assert_string_equal(connection_message(fixture->friend), "");
    fixture->own = venue_join(venue, (ConnectionOptions){.code = connection_code(fixture->friend),
                                                         .name = "Zoë",
                                                         .spectate = spectates})
                       ->connection;
    Hands *hands = &fixture->hands;
    *hands = hands_open();
    const GameInfo *game = connection_game(fixture->own);
    const StageOptions stage = {.renderer = hands->renderer,
                                .width = game->width,
                                .height = game->height,
                                .overlay = draw_overlay,
                                .overlay_context = fixture};
    Error error;
    assert_ok(stage_create(&stage, &fixture->stage, &error), &error);
    fixture->social = social_create(fixture->own, fixture->stage);
    hands->form = social_form(fixture->social);
    hands->handle = handle;
    hands->draw = draw;
    hands->context = fixture;
    run(fixture, 0.5);
    return fixture;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    social_destroy(fixture->social);
    stage_destroy(fixture->stage);
    hands_close(&fixture->hands);
    venue_tear_down(&fixture->venue_state);
    free(fixture);
    return 0;
}

static Connection *add_player(Fixture *fixture, const char *name) {
    const ConnectionOptions options = {.code = connection_code(fixture->friend), .name = name};
    return venue_join(fixture->venue, options)->connection;
}

static const char *last_heard(const Connection *connection) {
    const ChatLine *line = connection_chat_line(connection, connection_chat_count(connection) - 1);
    return line ? line->text : "";
}

static void typing_reaches_the_others_and_not_the_game(void **state) {
    Fixture *fixture = start(state, NULL, false);
    Hands *hands = &fixture->hands;
    assert_false(hands_key(hands, SDLK_w, SDL_SCANCODE_W));
    assert_true(HANDS_KEY(hands, RETURN));
    assert_true(social_is_typing(fixture->social));
    assert_true(hands_key(hands, SDLK_w, SDL_SCANCODE_W));
    assert_false(HANDS_KEY(hands, F11));
    hands_type(hands, "good luck, 100% %s");
    assert_true(HANDS_KEY(hands, RETURN));
    assert_false(social_is_typing(fixture->social));
    run(fixture, 0.2);
    assert_string_equal(last_heard(fixture->friend), "good luck, 100% %s");
    assert_false(HANDS_KEY(hands, ESCAPE));
}

static void lines_and_the_code_fade_and_lines_return_with_the_field(void **state) {
    Fixture *fixture = start(state, NULL, false);
    Hands *hands = &fixture->hands;
    const uint32_t at_first = hands_count_pixels(hands, 0);
    hands_look(hands, "greeting");
    run(fixture, 11);
    const uint32_t clear = hands_count_pixels(hands, 0);
    assert_true(at_first < clear);
    connection_say(fixture->friend, "Ready?");
    connection_say(
        fixture->own,
        "One moment: the cat has settled on the other controller, and will not be moved");
    run(fixture, 0.2);
    const uint32_t with_lines = hands_count_pixels(hands, 0);
    assert_true(with_lines < clear);
    run(fixture, 11);
    assert_int_equal(hands_count_pixels(hands, 0), clear);
    HANDS_KEY(hands, F1);
    hands_type(hands, "All right, go");
    hands_look(hands, "chat");
    assert_true(hands_count_pixels(hands, 0) < with_lines);
}

static void tab_shows_the_list_while_it_is_held(void **state) {
    Fixture *fixture = start(state, NULL, false);
    Hands *hands = &fixture->hands;
    const uint32_t without = hands_count_pixels(hands, INK_RAISED);
    assert_true(hands_hold(hands, SDLK_TAB, SDL_SCANCODE_TAB, true));
    hands_look(hands, "peek");
    assert_true(hands_count_pixels(hands, INK_RAISED) > without + 1000);
    assert_false(hands_key(hands, SDLK_w, SDL_SCANCODE_W));
    hands_hold(hands, SDLK_TAB, SDL_SCANCODE_TAB, false);
    assert_int_equal(hands_count_pixels(hands, INK_RAISED), without);
}

static void a_key_that_the_game_uses_stays_the_games(void **state) {
    Fixture *fixture = start(state, RULES, false);
    assert_false(HANDS_KEY(&fixture->hands, TAB));
    assert_true(HANDS_KEY(&fixture->hands, F2));
    assert_non_null(hands_find(&fixture->hands, "Copy code"));
}

static void a_controller_chats_and_leaves(void **state) {
    Fixture *fixture = start(state, NULL, false);
    Hands *hands = &fixture->hands;
    connection_say(fixture->friend, "Are you there?");
    run(fixture, 0.2);
    HANDS_BUTTON(hands, BACK);
    HANDS_BUTTON(hands, DPAD_RIGHT);
    HANDS_BUTTON(hands, A);
    HANDS_BUTTON(hands, A);
    hands_look(hands, "chat-keypad");
    HANDS_BUTTON(hands, START);
    run(fixture, 0.2);
    assert_string_equal(last_heard(fixture->friend), "q");
    assert_false(HANDS_BUTTON(hands, A));
    HANDS_BUTTON(hands, BACK);
    for (int i = 0; i < 3; i++) {
        HANDS_BUTTON(hands, DPAD_RIGHT);
    }
    assert_false(social_wants_to_leave(fixture->social));
    HANDS_BUTTON(hands, A);
    assert_true(social_wants_to_leave(fixture->social));
}

static void a_line_typed_while_reconnecting_is_kept(void **state) {
    Fixture *fixture = start(state, RULES, false);
    Hands *hands = &fixture->hands;
    run(fixture, 9);
    assert_int_equal(hands_count_pixels(hands, INK_CARD), 0);
    network_set_conditions(fixture->venue->network, (NetworkConditions){.loss = 1});
    run(fixture, 4);
    hands_look(hands, "reconnecting");
    assert_true(hands_count_pixels(hands, INK_CARD) > 1000);
    HANDS_KEY(hands, RETURN);
    hands_type(hands, "back soon");
    HANDS_KEY(hands, RETURN);
    network_set_conditions(fixture->venue->network, (NetworkConditions){0});
    run(fixture, 6);
    assert_int_equal(hands_count_pixels(hands, INK_CARD), 0);
    HANDS_KEY(hands, RETURN);
    run(fixture, 0.2);
    assert_string_equal(last_heard(fixture->friend), "back soon");
}

static void a_brief_reconnection_leaves_the_picture_alone(void **state) {
    Fixture *fixture = start(state, RULES, false);
    run(fixture, 9);
    network_set_conditions(fixture->venue->network, (NetworkConditions){.loss = 1});
    for (int step = 0; step < 40 && !connection_is_reconnecting(fixture->own); step++) {
        run(fixture, 0.1);
    }
    run(fixture, 0.25);
    assert_true(connection_is_reconnecting(fixture->own));
    assert_int_equal(hands_count_pixels(&fixture->hands, INK_CARD), 0);
    run(fixture, 0.3);
    assert_true(hands_count_pixels(&fixture->hands, INK_CARD) > 1000);
}

static float looks_at(Fixture *fixture) {
    run(fixture, 0.6);
    return stage_viewport(fixture->stage).shot.centre.x;
}

static void a_spectator_follows_each_player_in_turn_or_roams(void **state) {
    Fixture *fixture = start(state, RULES, true);
    Hands *hands = &fixture->hands;
    add_player(fixture, "Pebble");
    assert_near(looks_at(fixture), 3000, 1);
    hands_look(hands, "spectator");
    hands_key(hands, SDLK_e, SDL_SCANCODE_E);
    assert_near(looks_at(fixture), 6000, 1);
    hands_click(hands, "›");
    assert_near(looks_at(fixture), 3000, 1);

    hands_hold(hands, SDLK_RIGHT, SDL_SCANCODE_RIGHT, true);
    while (looks_at(fixture) < 5700) {
        assert_true(fixture->venue->now < 86400 + 30);
    }
    hands_hold(hands, SDLK_RIGHT, SDL_SCANCODE_RIGHT, false);
    const float stopped = looks_at(fixture);
    assert_near(looks_at(fixture), stopped, 0);
    assert_true(hands_count_pixels(hands, 0x406080FF) > 1000); // The server sent what is there.
    HANDS_BUTTON(hands, Y);
    assert_true(stage_viewport(fixture->stage).shot.zoom > 1);

    HANDS_BUTTON(hands, RIGHTSHOULDER);
    assert_near(looks_at(fixture), 3000, 1);
    venue_leave(fixture->venue, &fixture->venue->visitors[0]);
    assert_near(looks_at(fixture), 6000, 1);
}

static void a_spectator_picks_a_player_from_a_long_list(void **state) {
    Fixture *fixture = start(state, RULES, true);
    Hands *hands = &fixture->hands;
    for (int i = 2; i <= 18; i++) {
        char name[PLAYER_NAME_BYTES];
        snprintf(name, sizeof name, i == 3 ? "A name that goes on for far too long %d" : "Pilot %d",
                 i);
        add_player(fixture, name);
    }
    run(fixture, 0.2);
    HANDS_KEY(hands, F2);
    hands_look(hands, "list");
    assert_null(hands_find(hands, "Pilot 18"));
    HANDS_KEY(hands, PAGEDOWN);
    hands_click(hands, "Pilot 18");
    assert_near(looks_at(fixture), 18 * 3000, 1);
}

int main(void) {
#define TEST(name) cmocka_unit_test_teardown(name, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(typing_reaches_the_others_and_not_the_game),
        TEST(lines_and_the_code_fade_and_lines_return_with_the_field),
        TEST(tab_shows_the_list_while_it_is_held),
        TEST(a_key_that_the_game_uses_stays_the_games),
        TEST(a_controller_chats_and_leaves),
        TEST(a_line_typed_while_reconnecting_is_kept),
        TEST(a_brief_reconnection_leaves_the_picture_alone),
        TEST(a_spectator_follows_each_player_in_turn_or_roams),
        TEST(a_spectator_picks_a_player_from_a_long_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
