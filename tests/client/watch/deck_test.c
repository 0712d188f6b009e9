#include "client/watch/deck.h"

#include "tests/support/testing.h"

enum { WIDTH = 960, HEIGHT = 540 }; // A pixel to each point of the deck.

typedef struct {
    SDL_Surface *surface;
    SDL_Renderer *renderer;
    Stage *stage;
    MemberList members;
    Deck deck;
} Booth;

static void draw_over(void *deck, const StageParts *parts) {
    deck_draw(deck, parts);
}

static void pass(Booth *booth, double seconds) {
    const Viewport viewport = stage_viewport(booth->stage);
    deck_advance(&booth->deck, seconds, &viewport);
    stage_draw(booth->stage, &(Picture){.tick_rate = 60});
    SDL_RenderFlush(booth->renderer);
}

static int set_up(void **state) {
    Booth *booth = *state = calloc(1, sizeof *booth);
    assert_that(booth);
    booth->surface = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_ARGB8888);
    booth->renderer = SDL_CreateSoftwareRenderer(booth->surface);
    const StageOptions options = {.renderer = booth->renderer,
                                  .width = WIDTH,
                                  .height = HEIGHT,
                                  .overlay = draw_over,
                                  .overlay_context = &booth->deck};
    Error error;
    assert_ok(stage_create(&options, &booth->stage, &error), &error);
    company_update(&booth->members, &(Member){3, MEMBER_PLAYER, true, "Comet"});
    company_update(&booth->members, &(Member){7, MEMBER_BOT, true, "Bot"});
    booth->deck =
        (Deck){.playhead = playhead_make(200), .step_seconds = 0.25, .members = &booth->members};
    pass(booth, 0);
    return 0;
}

static int tear_down(void **state) {
    Booth *booth = *state;
    stage_destroy(booth->stage);
    SDL_DestroyRenderer(booth->renderer);
    SDL_FreeSurface(booth->surface);
    free(booth);
    return 0;
}

static void deliver(Booth *booth, SDL_Event event) {
    const Viewport viewport = stage_viewport(booth->stage);
    deck_handle(&booth->deck, &event, &viewport);
}

static double press_with(Booth *booth, SDL_Scancode key, Uint16 modifiers) {
    deliver(booth, (SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym = {key, 0, modifiers, 0}}});
    return booth->deck.playhead.seconds;
}

static double press(Booth *booth, SDL_Scancode key) {
    return press_with(booth, key, 0);
}

static void push(Booth *booth, DeckPart part) {
    const Vec2 at = sketch_middle(deck_area(&booth->deck, part));
    deliver(booth, (SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN,
                                          .button = SDL_BUTTON_LEFT,
                                          .x = (int)at.x,
                                          .y = (int)at.y}});
}

static void keys_seek_within_the_recording(void **state) {
    Booth *booth = *state;
    assert_near(press(booth, SDL_SCANCODE_LEFT), 0, 0);
    assert_near(press(booth, SDL_SCANCODE_RIGHT), 5, 0);
    assert_near(press_with(booth, SDL_SCANCODE_RIGHT, KMOD_LSHIFT), 65, 0);
    assert_near(press(booth, SDL_SCANCODE_9), 180, 0);
    assert_near(press_with(booth, SDL_SCANCODE_RIGHT, KMOD_RSHIFT), 200, 0);
    assert_near(press(booth, SDL_SCANCODE_COMMA), 199.75, 0);
    assert_false(deck_is_playing(&booth->deck));
    assert_near(press(booth, SDL_SCANCODE_HOME), 0, 0);
}

static void it_plays_at_its_speed_stops_at_the_end_and_starts_again(void **state) {
    Booth *booth = *state;
    const Playhead *playhead = &booth->deck.playhead;
    press(booth, SDL_SCANCODE_DOWN);
    pass(booth, 4);
    press(booth, SDL_SCANCODE_SPACE);
    pass(booth, 4);
    assert_near(playhead->seconds, 2, 0);
    deliver(booth, (SDL_Event){.cbutton = {.type = SDL_CONTROLLERBUTTONDOWN}});
    for (int i = 0; i < 9; i++) {
        press(booth, SDL_SCANCODE_UP);
    }
    pass(booth, 1);
    assert_near(playhead->seconds, 2 + PLAYHEAD_SPEED_MAX, 0);
    pass(booth, 100);
    assert_true(playhead->is_paused && playhead->seconds == 200);
    assert_near(press(booth, SDL_SCANCODE_SPACE), 0, 0);
    assert_true(deck_is_playing(&booth->deck));
}

static void views_go_round_and_wait_for_a_player_who_is_away(void **state) {
    Booth *booth = *state;
    const uint32_t ring[] = {3, 7, 0};
    for (size_t i = 0; i < COUNT_OF(ring); i++) {
        assert_int_equal(deck_player(&booth->deck), ring[i]);
        push(booth, DECK_VIEW);
    }
    press(booth, SDL_SCANCODE_Q);
    press(booth, SDL_SCANCODE_Q);
    booth->members.count = 1;
    assert_int_equal(deck_player(&booth->deck), 0);
    booth->members.count = 2;
    press(booth, SDL_SCANCODE_X);
    assert_true(booth->deck.camera.roams);
    assert_int_equal(deck_player(&booth->deck), 7);
    press(booth, SDL_SCANCODE_C);
    assert_false(booth->deck.camera.roams);
}

static void the_track_is_dragged_and_holds_the_picture_meanwhile(void **state) {
    Booth *booth = *state;
    push(booth, DECK_TRACK);
    pass(booth, 1);
    assert_near(booth->deck.playhead.seconds, 100, 0.3);
    deliver(booth, (SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = -50, .y = 10}});
    deliver(booth, (SDL_Event){.type = SDL_MOUSEBUTTONUP});
    push(booth, DECK_SPEED);
    pass(booth, 1);
    assert_near(booth->deck.playhead.seconds, 2, 0);
    assert_false(booth->deck.camera.roams);
}

static bool is_bar_shown(const Booth *booth) {
    const uint32_t *pixels = booth->surface->pixels;
    return (pixels[(HEIGHT - 16) * WIDTH + WIDTH / 2] & 0xFFFFFF) != 0;
}

static void the_bar_fades_only_while_it_plays(void **state) {
    Booth *booth = *state;
    assert_true(is_bar_shown(booth));
    pass(booth, 5);
    assert_false(is_bar_shown(booth));
    press(booth, SDL_SCANCODE_SPACE);
    pass(booth, 5);
    assert_true(is_bar_shown(booth));
    assert_string_equal(playhead_clock(125.9).text, "2:05");
    assert_string_equal(playhead_clock(3725).text, "1:02:05");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(keys_seek_within_the_recording),
        TEST(it_plays_at_its_speed_stops_at_the_end_and_starts_again),
        TEST(views_go_round_and_wait_for_a_player_who_is_away),
        TEST(the_track_is_dragged_and_holds_the_picture_meanwhile),
        TEST(the_bar_fades_only_while_it_plays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
