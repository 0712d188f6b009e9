#include "tests/client/ui/desk.h"

static void keep(void *context, const Gesture *gesture) {
    Desk *desk = context;
    desk->count++;
    desk->before_last = desk->last;
    desk->last = *gesture;
}

static void open_ui(Desk *desk, uint32_t stick_count) {
    const GameInfo game = {.stick_count = stick_count,
                           .sticks = {{"move", STICK_LEFT}},
                           .button_count = 1,
                           .buttons = {{.binding_count = 1, .bindings = {SDL_SCANCODE_SPACE}}}};
    ui_destroy(desk->ui);
    desk->ui = ui_create(&(UiOptions){desk->rig->stage, &game, keep, desk});
    assert_that(desk->ui);
}

int desk_begin(void **state) {
    Desk *desk = calloc(1, sizeof *desk);
    assert_that(desk && rig_begin(state) == 0);
    desk->rig = *state;
    open_ui(desk, 0);
    *state = desk;
    return 0;
}

int desk_end(void **state) {
    Desk *desk = *state;
    ui_destroy(desk->ui);
    *state = desk->rig;
    free(desk);
    return rig_end(state);
}

void desk_give_stick(Desk *desk) {
    open_ui(desk, 1);
}

void desk_declare(PictureNode *node, Widget widget) {
    Error error;
    blob_release(node->appearance.declared[DECLARED_WIDGET]);
    assert_ok(widget_encode(&widget, &node->appearance.declared[DECLARED_WIDGET], &error), &error);
}

PictureNode *desk_add(Desk *desk, Widget widget, float x, float y) {
    PictureNode *node = rig_add_box(desk->rig, NULL, WHITE, x, y, 16);
    NUMBER(node, WIDTH) = 40;
    WORD(node, FLAGS) |= FLAG_TAPPABLE;
    rig_text(node, "", 10, "center");
    desk_declare(node, widget);
    return node;
}

void desk_frame(Desk *desk, double seconds) {
    desk->now += seconds;
    rig_draw(desk->rig, desk->now * RIG_TICK_RATE);
    ui_update(desk->ui, desk->now);
}

static Vec2 pixel_of(const Desk *desk, float x, float y) {
    const Viewport viewport = stage_viewport(desk->rig->stage);
    return viewport_pixel_of(&viewport, SPACE_SCREEN, (Vec2){x, y});
}

bool desk_mouse(Desk *desk, Uint32 type, float x, float y) {
    const Vec2 pixel = pixel_of(desk, x, y);
    const int left = (int)floorf(pixel.x), top = (int)floorf(pixel.y);
    const SDL_Event motion = {.motion = {.type = type, .x = left, .y = top}};
    const SDL_Event button = {
        .button = {.type = type, .button = SDL_BUTTON_LEFT, .x = left, .y = top}};
    return ui_handle(desk->ui, type == SDL_MOUSEMOTION ? &motion : &button);
}

bool desk_click(Desk *desk, float x, float y) {
    const bool is_taken = desk_mouse(desk, SDL_MOUSEBUTTONDOWN, x, y);
    assert_false(desk_mouse(desk, SDL_MOUSEBUTTONUP, x, y));
    return is_taken;
}

bool desk_finger(Desk *desk, Uint32 type, int finger, float x, float y) {
    const SDL_Event event = {.tfinger = {.type = type,
                                         .touchId = 7,
                                         .fingerId = finger,
                                         .x = x / RIG_WIDTH,
                                         .y = 1 - y / RIG_HEIGHT}};
    return ui_handle(desk->ui, &event);
}

bool desk_key(Desk *desk, SDL_Keycode key, Uint16 modifiers) {
    SDL_Event event = {
        .key = {.type = SDL_KEYDOWN, .keysym = {SDL_GetScancodeFromKey(key), key, modifiers, 0}}};
    const bool is_taken = ui_handle(desk->ui, &event);
    event.type = SDL_KEYUP;
    assert_false(ui_handle(desk->ui, &event));
    return is_taken;
}

bool desk_type(Desk *desk, const char *text) {
    SDL_Event event = {.type = SDL_TEXTINPUT};
    SDL_strlcpy(event.text.text, text, sizeof event.text.text);
    return ui_handle(desk->ui, &event);
}

bool desk_pad_button(Desk *desk, Uint32 type, int button) {
    return ui_handle(desk->ui, &(SDL_Event){.cbutton = {.type = type, .button = (Uint8)button}});
}

bool desk_pad(Desk *desk, int button) {
    const bool is_taken = desk_pad_button(desk, SDL_CONTROLLERBUTTONDOWN, button);
    assert_false(desk_pad_button(desk, SDL_CONTROLLERBUTTONUP, button));
    return is_taken;
}
