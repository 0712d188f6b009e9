// The panel over a picture made by hand. The test plays the server, through the real messages.
#include "client/inspector/inspector.h"
#include "protocol/inspect.h"
#include "tests/client/panel/hands.h"
#include "tests/support/testing.h"

// The game is as large as the panel's page, so their points differ only in the way that y runs.
enum { WIDTH = 800, HEIGHT = 660 };
enum { SCENE = 1, FLOOR, GROUP, CRATE, MARKER, NODES = MARKER };

typedef struct {
    Transport transport; // First, so that it leads back here.
    Unpacker unpacker;
    Hands hands;
    Stage *stage;
    Inspector *inspector;
    double now;
    PictureNode nodes[NODES];
    InspectStatus status;
    InspectFields fields;
    InspectRequest look, order; // The last of each; an order is any request but a look.
    uint32_t looks, orders;
} Fixture;

static bool to_server(void *context, const void *bytes, size_t size) {
    Fixture *fixture = context;
    uint32_t kind;
    bool failed = false;
    InspectRequest request;
    Reader reader = message_open(&fixture->unpacker, bytes, size, &kind, &failed);
    inspect_read_request(&reader, &request);
    assert_false(failed);
    assert_int_equal(kind, MESSAGE_INSPECT);
    *(request.verb == INSPECT_LOOK ? &fixture->look : &fixture->order) = request;
    ++*(request.verb == INSPECT_LOOK ? &fixture->looks : &fixture->orders);
    return true;
}

static bool to_client(Transport *transport, PeerId peer, Channel channel, const void *bytes,
                      size_t size) {
    (void)peer;
    (void)channel;
    Fixture *fixture = (Fixture *)transport;
    uint32_t kind;
    bool failed = false;
    Reader reader = message_open(&fixture->unpacker, bytes, size, &kind, &failed);
    inspector_receive(fixture->inspector, kind, &reader);
    assert_false(failed);
    return true;
}

static void draw_overlay(void *context, const StageParts *parts) {
    inspector_draw(((Fixture *)context)->inspector, parts);
}

static void draw(void *context) {
    Fixture *fixture = context;
    const uint32_t looks = fixture->looks;
    inspector_update(fixture->inspector, fixture->now += 0.25);
    inspect_send_status(&fixture->transport, 1, &fixture->status);
    if (fixture->looks != looks && fixture->status.allowed) {
        fixture->fields.node = fixture->look.node;
        inspect_send_fields(&fixture->transport, 1, &fixture->fields);
    }
    const PictureNode *order[NODES];
    for (int i = 0; i < NODES; i++) {
        order[i] = &fixture->nodes[i];
    }
    stage_draw(fixture->stage, &(Picture){.nodes = order, .count = NODES, .tick_rate = 60});
}

static bool handle(void *context, const SDL_Event *event) {
    return inspector_handle(((Fixture *)context)->inspector, event);
}

static float *add(Fixture *fixture, uint32_t id, uint32_t parent, Vec2 place, float side) {
    PictureNode *node = &fixture->nodes[id - 1];
    *node = (PictureNode){.appearance = appearance_default(), .parent = parent - 1};
    float *numbers = node->appearance.numbers;
    node->appearance.words[WORD_ID] = id;
    numbers[NUMBER_X] = place.x;
    numbers[NUMBER_Y] = place.y;
    numbers[NUMBER_WIDTH] = numbers[NUMBER_HEIGHT] = side;
    return numbers;
}

static int set_up(void **state) {
    static const struct TransportMethods methods = {.send = to_client};
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_that(fixture);
    fixture->transport.methods = &methods;
    fixture->status = (InspectStatus){.allowed = true, .speed = 1};
    fixture->fields = (InspectFields){.exists = true,
                                      .count = 4,
                                      .items = {{"name", "\"crate\"", INSPECT_FIELD_TEXT, 0},
                                                {"alpha", "0.5", INSPECT_FIELD_NUMBER, 0.5},
                                                {"hidden", "false", INSPECT_FIELD_FLAG, 0},
                                                {"data.lives", "3", INSPECT_FIELD_INTEGER, 3}}};
    add(fixture, SCENE, 0, (Vec2){0, 0}, 0);
    add(fixture, FLOOR, SCENE, (Vec2){200, 300}, 300);
    float *group = add(fixture, GROUP, SCENE, (Vec2){200, 360}, 0);
    group[NUMBER_ROTATION] = (float)M_PI / 2;
    group[NUMBER_SCALE_X] = group[NUMBER_SCALE_Y] = 2;
    add(fixture, CRATE, GROUP, (Vec2){20, 0}, 20); // At 200, 400, and 40 across.
    fixture->nodes[CRATE - 1].appearance.words[WORD_FLAGS] = FLAG_TAP_THROUGH;
    add(fixture, MARKER, SCENE, (Vec2){420, 560}, 0);

    fixture->inspector = inspector_create(&(InspectorOptions){to_server, fixture, true});
    Hands *hands = &fixture->hands;
    *hands = hands_open();
    hands->form = inspector_form(fixture->inspector);
    hands->handle = handle;
    hands->draw = draw;
    hands->context = fixture;
    const StageOptions stage = {.renderer = hands->renderer,
                                .width = WIDTH,
                                .height = HEIGHT,
                                .overlay = draw_overlay,
                                .overlay_context = fixture};
    Error error;
    assert_ok(stage_create(&stage, &fixture->stage, &error), &error);
    draw(fixture);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    inspector_destroy(fixture->inspector);
    stage_destroy(fixture->stage);
    hands_close(&fixture->hands);
    reader_free_unpacker(&fixture->unpacker);
    free(fixture);
    return 0;
}

static void sweep(Fixture *fixture, Vec2 from, Vec2 by) {
    hands_mouse(&fixture->hands, SDL_MOUSEBUTTONDOWN, from);
    draw(fixture);
    hands_mouse(&fixture->hands, SDL_MOUSEMOTION, vec2_add(from, by));
    hands_mouse(&fixture->hands, SDL_MOUSEBUTTONUP, vec2_add(from, by));
    draw(fixture);
    draw(fixture);
}

// Gives the node that the panel then asks about.
static uint32_t click_scene(Fixture *fixture, float x, float y) {
    sweep(fixture, (Vec2){x, HEIGHT - y}, (Vec2){0, 0});
    return fixture->look.node;
}

static bool takes_click(Fixture *fixture) {
    return handle(fixture, &(SDL_Event){.button = {.type = SDL_MOUSEBUTTONDOWN,
                                                   .button = SDL_BUTTON_LEFT,
                                                   .x = 150,
                                                   .y = 200}});
}

static void buttons_and_keys_drive_the_match(void **state) {
    Fixture *fixture = *state;
    Hands *hands = &fixture->hands;
    hands_click(hands, "Pause");
    assert_int_equal(fixture->order.verb, INSPECT_PAUSE);
    fixture->status.paused = true;
    hands_click(hands, "Step");
    assert_int_equal(fixture->order.verb, INSPECT_STEP);
    hands_click(hands, "Resume");
    assert_int_equal(fixture->order.verb, INSPECT_RESUME);
    hands_click(hands, "1/4");
    assert_int_equal(fixture->order.verb, INSPECT_SPEED);
    assert_near(fixture->order.value, 0.25, 0);
    assert_false(HANDS_KEY(hands, SPACE)); // It is the game's, and presses no button again.
    assert_int_equal(fixture->orders, 4);

    assert_true(HANDS_KEY(hands, ESCAPE));
    assert_null(hands_find(hands, "Step"));
    HANDS_KEY(hands, F5);
    assert_int_equal(fixture->order.verb, INSPECT_RESTART);
    HANDS_KEY(hands, F10);
    assert_int_equal(fixture->order.verb, INSPECT_STEP);
    HANDS_KEY(hands, F12);
    assert_int_equal(fixture->order.verb, INSPECT_RESUME);
}

static void only_a_filled_slot_can_be_loaded(void **state) {
    Fixture *fixture = *state;
    Hands *hands = &fixture->hands;
    fixture->status.slots = 1 << 2;
    hands_click(hands, "Save");
    assert_int_equal(fixture->order.verb, INSPECT_SAVE);
    assert_int_equal(fixture->order.slot, 1);
    assert_null(hands_find(hands, "Load"));
    hands_click(hands, "Slot 1");
    hands_click(hands, "Load");
    assert_int_equal(fixture->order.verb, INSPECT_LOAD);
    assert_int_equal(fixture->order.slot, 2);
}

static void clicks_go_down_through_nodes_and_up_to_parents(void **state) {
    Fixture *fixture = *state;
    const uint32_t plain = hands_count_pixels(&fixture->hands, INK_ACCENT);
    assert_int_equal(click_scene(fixture, 200, 400), CRATE);
    assert_int_equal(click_scene(fixture, 200, 400), FLOOR);
    assert_true(hands_count_pixels(&fixture->hands, INK_ACCENT) > plain + 100);
    assert_int_equal(click_scene(fixture, 200, 400), CRATE);
    hands_look(&fixture->hands, "inspector");
    hands_click(&fixture->hands, "Parent");
    assert_int_equal(fixture->look.node, GROUP);
    assert_int_equal(click_scene(fixture, 422, 558), MARKER);
    assert_int_equal(click_scene(fixture, 420, 60), 0);
    assert_int_equal(fixture->orders, 0);
}

static void a_drag_is_sent_in_the_space_of_the_parent(void **state) {
    Fixture *fixture = *state;
    sweep(fixture, (Vec2){210, HEIGHT - 410}, (Vec2){0, -100});
    assert_int_equal(fixture->order.verb, INSPECT_DRAG);
    assert_int_equal(fixture->order.node, CRATE);
    assert_near(fixture->order.x, 70, 2);
    assert_near(fixture->order.y, 0, 2);

    hands_click(&fixture->hands, "Parent"); // Which has no look, and is held by its child.
    sweep(fixture, (Vec2){190, HEIGHT - 390}, (Vec2){60, 0});
    assert_int_equal(fixture->order.node, GROUP);
    assert_near(fixture->order.x, 260, 3);
    assert_near(fixture->order.y, 360, 3);
}

static void a_part_on_its_parent_drags_the_whole_unless_it_was_selected(void **state) {
    Fixture *fixture = *state;
    add(fixture, CRATE, GROUP, (Vec2){0, 0}, 20);
    sweep(fixture, (Vec2){210, HEIGHT - 370}, (Vec2){60, 0});
    assert_int_equal(fixture->order.node, GROUP);
    assert_int_equal(click_scene(fixture, 210, 370), CRATE);
    sweep(fixture, (Vec2){190, HEIGHT - 350}, (Vec2){60, 0});
    assert_int_equal(fixture->order.node, CRATE);
}

static void numbers_are_typed_or_scrubbed_and_flags_are_clicked(void **state) {
    Fixture *fixture = *state;
    Hands *hands = &fixture->hands;
    click_scene(fixture, 200, 400);
    assert_null(hands_find(hands, "name"));
    hands_click(hands, "data.lives");
    hands_type(hands, "-12");
    assert_true(HANDS_KEY(hands, RETURN));
    assert_false(inspector_is_typing(fixture->inspector));
    assert_int_equal(fixture->order.verb, INSPECT_SET);
    assert_int_equal(fixture->order.node, CRATE);
    assert_string_equal(fixture->order.path, "data.lives");
    assert_near(fixture->order.value, -12, 0);

    sweep(fixture, sketch_middle(hands_find(hands, "alpha")->area), (Vec2){-30, 0});
    assert_string_equal(fixture->order.path, "alpha");
    assert_near(fixture->order.value, 0.2, 0.03);
    sweep(fixture, sketch_middle(hands_find(hands, "data.lives")->area), (Vec2){20, 0});
    assert_near(fixture->order.value, 8, 0);

    hands_click(hands, "hidden");
    assert_string_equal(fixture->order.path, "hidden");
    assert_near(fixture->order.value, 1, 0);
}

static void bad_untouched_and_abandoned_text_changes_nothing(void **state) {
    static const char *const texts[] = {"1,5", "nan", "1e999", "five", " "};
    Fixture *fixture = *state;
    Hands *hands = &fixture->hands;
    click_scene(fixture, 200, 400);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        hands_click(hands, "alpha");
        hands_type(hands, texts[i]);
        HANDS_KEY(hands, RETURN);
        assert_true(inspector_is_typing(fixture->inspector));
        HANDS_KEY(hands, ESCAPE);
    }
    hands_click(hands, "alpha");
    HANDS_KEY(hands, RETURN);

    hands_click(hands, "alpha");
    hands_type(hands, "1");
    fixture->fields = (InspectFields){0}; // The node is removed.
    draw(fixture);
    assert_false(inspector_is_typing(fixture->inspector));
    assert_int_equal(fixture->orders, 0);
}

static void the_longest_list_can_be_paged_to_its_end(void **state) {
    Fixture *fixture = *state;
    InspectFields *fields = &fixture->fields;
    for (fields->count = 0; fields->count < INSPECT_FIELDS_MAX; fields->count++) {
        InspectField *field = &fields->items[fields->count];
        *field = (InspectField){.text = "0", .kind = INSPECT_FIELD_INTEGER};
        snprintf(field->path, sizeof field->path, "state.cells[%u]", fields->count + 1);
    }
    hands_click(&fixture->hands, "State");
    for (int page = 0; !hands_find(&fixture->hands, "state.cells[200]"); page++) {
        assert_true(page < 20);
        hands_click(&fixture->hands, "›");
    }
    hands_look(&fixture->hands, "inspector_state");
}

static void the_game_keeps_the_mouse_unless_it_is_being_inspected(void **state) {
    Fixture *fixture = *state;
    assert_true(takes_click(fixture));
    SDL_SetModState(KMOD_LCTRL);
    const bool is_taken_with_control = takes_click(fixture);
    SDL_SetModState(KMOD_NONE);
    assert_false(is_taken_with_control);

    HANDS_KEY(&fixture->hands, F9);
    const uint32_t looks = fixture->looks;
    draw(fixture);
    assert_int_equal(fixture->looks, looks);
    assert_false(takes_click(fixture));

    fixture->status = (InspectStatus){0};
    HANDS_KEY(&fixture->hands, F9);
    hands_look(&fixture->hands, "inspector_refused");
    assert_null(hands_find(&fixture->hands, "Pause"));
    assert_false(takes_click(fixture));
}

#define PANEL_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        PANEL_TEST(buttons_and_keys_drive_the_match),
        PANEL_TEST(only_a_filled_slot_can_be_loaded),
        PANEL_TEST(clicks_go_down_through_nodes_and_up_to_parents),
        PANEL_TEST(a_drag_is_sent_in_the_space_of_the_parent),
        PANEL_TEST(a_part_on_its_parent_drags_the_whole_unless_it_was_selected),
        PANEL_TEST(numbers_are_typed_or_scrubbed_and_flags_are_clicked),
        PANEL_TEST(bad_untouched_and_abandoned_text_changes_nothing),
        PANEL_TEST(the_longest_list_can_be_paged_to_its_end),
        PANEL_TEST(the_game_keeps_the_mouse_unless_it_is_being_inspected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
