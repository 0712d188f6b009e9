#include "tests/client/panel/hands.h"

#include <SDL_image.h>

#include "tests/support/testing.h"

Hands hands_open(void) {
    const int shrink = getenv("JUGGLER_TEST_PICTURES") ? 1 : 2;
    Hands hands = {.surface = SDL_CreateRGBSurfaceWithFormat(0, 960 / shrink, 600 / shrink, 32,
                                                             SDL_PIXELFORMAT_ARGB8888)};
    assert_that(hands.surface);
    hands.renderer = SDL_CreateSoftwareRenderer(hands.surface);
    assert_that(hands.renderer);
    return hands;
}

void hands_close(Hands *hands) {
    SDL_DestroyRenderer(hands->renderer);
    SDL_FreeSurface(hands->surface);
}

const FormItem *hands_find(const Hands *hands, const char *label) {
    for (uint32_t i = 0; i < hands->form->count; i++) {
        if (strncmp(hands->form->items[i].label, label, strlen(label)) == 0) {
            return &hands->form->items[i];
        }
    }
    return NULL;
}

const char *hands_focus(const Hands *hands) {
    const FormItem *item = form_focused(hands->form);
    return item ? item->label : "";
}

bool hands_hold(Hands *hands, SDL_Keycode key, SDL_Scancode place, bool is_down) {
    const SDL_Event event = {.key = {.type = is_down ? SDL_KEYDOWN : SDL_KEYUP,
                                     .keysym = {.sym = key, .scancode = place}}};
    return hands->handle(hands->context, &event);
}

bool hands_key(Hands *hands, SDL_Keycode key, SDL_Scancode place) {
    const bool is_taken = hands_hold(hands, key, place, true);
    assert_false(hands_hold(hands, key, place, false));
    hands->draw(hands->context);
    return is_taken;
}

bool hands_button(Hands *hands, Uint8 button) {
    SDL_Event event = {.cbutton = {.type = SDL_CONTROLLERBUTTONDOWN, .button = button}};
    const bool is_taken = hands->handle(hands->context, &event);
    event.type = SDL_CONTROLLERBUTTONUP;
    assert_false(hands->handle(hands->context, &event));
    hands->draw(hands->context);
    return is_taken;
}

void hands_type(Hands *hands, const char *text) {
    for (size_t place = 0; text[place];) {
        const size_t next = editor_step(text, place, true);
        SDL_Event event = {.text = {.type = SDL_TEXTINPUT}};
        memcpy(event.text.text, text + place, next - place);
        hands->handle(hands->context, &event);
        place = next;
    }
    hands->draw(hands->context);
}

void hands_mouse(Hands *hands, Uint32 type, Vec2 point) {
    const Sketch *sketch = &hands->form->sketch;
    const SDL_Rect viewport = sketch->canvas->viewport.pixels;
    const SDL_Event event = {
        .button = {.type = type,
                   .button = SDL_BUTTON_LEFT,
                   .x = viewport.x + (int)lroundf((point.x - sketch->whole.x) * sketch->scale),
                   .y = viewport.y + (int)lroundf((point.y - sketch->whole.y) * sketch->scale)}};
    hands->handle(hands->context, &event);
}

void hands_click(Hands *hands, const char *label) {
    const FormItem *item = hands_find(hands, label);
    assert_that(item);
    const Vec2 point = sketch_middle(item->area);
    hands_mouse(hands, SDL_MOUSEBUTTONDOWN, point);
    hands_mouse(hands, SDL_MOUSEBUTTONUP, point);
    hands->draw(hands->context);
}

static void reach(const Form *form, const FormItem *from, bool reached[FORM_ITEMS_MAX]) {
    reached[from - form->items] = true;
    Form *trial = test_malloc(sizeof *trial);
    for (Way way = WAY_LEFT; way <= WAY_DOWN; way++) {
        *trial = *form;
        trial->keypad.is_open = false;
        form_focus(trial, from);
        form_steer(trial, way);
        const ptrdiff_t next = form_focused(trial) - trial->items;
        if (!reached[next]) {
            reach(form, &form->items[next], reached);
        }
    }
    test_free(trial);
}

static bool overlap(Area a, Area b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

void hands_look(Hands *hands, const char *name) {
    hands->draw(hands->context);
    const char *folder = getenv("JUGGLER_TEST_PICTURES");
    if (folder) {
        char path[512];
        snprintf(path, sizeof path, "%s/%s.png", folder, name);
        SDL_RenderFlush(hands->renderer);
        assert_int_equal(IMG_SavePNG(hands->surface, path), 0);
    }
    const Form *form = hands->form;
    bool reached[FORM_ITEMS_MAX] = {0};
    for (uint32_t i = 0; i < form->count; i++) {
        const Area area = form->items[i].area;
        if (i == 0) {
            reach(form, form_focused(form) ? form_focused(form) : form->items, reached);
        }
        assert_true(reached[i]);
        assert_true(sketch_holds(form->sketch.whole, (Vec2){area.x, area.y}));
        assert_true(
            sketch_holds(form->sketch.whole, (Vec2){area.x + area.width, area.y + area.height}));
        for (uint32_t j = 0; j < i; j++) {
            assert_false(overlap(area, form->items[j].area));
        }
    }
}

uint32_t hands_count_pixels(Hands *hands, uint32_t color) {
    hands->draw(hands->context);
    SDL_RenderFlush(hands->renderer);
    const uint32_t *pixels = hands->surface->pixels;
    uint32_t count = 0;
    for (int i = 0; i < hands->surface->w * hands->surface->h; i++) {
        count += (pixels[i] & 0xFFFFFF) == color >> 8;
    }
    return count;
}
