// The camera over an exhibit, worked by events and judged by where a red square lands.
#include "client/tools/showing.h"

#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { WIDTH = 400, HEIGHT = 300 };

static const char DRAWING[] = "<svg xmlns='http://www.w3.org/2000/svg' width='100' height='100'>"
                              "<rect x='20' y='20' width='10' height='10' fill='#f00'/></svg>";

typedef struct {
    ScratchPath folder;
    SDL_Surface *surface;
    SDL_Renderer *renderer;
    Exhibit *exhibit;
    Showing *showing;
} Desk;

static int set_up(void **state) {
    Desk *desk = *state = calloc(1, sizeof *desk);
    assert_that(desk);
    desk->folder = scratch_create();
    desk->surface = SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_ARGB8888);
    desk->renderer = SDL_CreateSoftwareRenderer(desk->surface);
    const ScratchPath path = scratch_write(&desk->folder, "square.svg", DRAWING);
    Error error;
    assert_ok(exhibit_open(path.text, NULL, &desk->exhibit, &error), &error);
    assert_ok(showing_create(desk->exhibit, desk->renderer, (SDL_Point){WIDTH, HEIGHT},
                             &desk->showing, &error),
              &error);
    return 0;
}

static int tear_down(void **state) {
    Desk *desk = *state;
    showing_destroy(desk->showing);
    exhibit_close(desk->exhibit);
    SDL_DestroyRenderer(desk->renderer);
    SDL_FreeSurface(desk->surface);
    SDL_Quit();
    scratch_destroy(&desk->folder);
    free(desk);
    return 0;
}

static void assert_square(const Desk *desk, Vec2 middle, double side) {
    showing_draw(desk->showing, 0);
    SDL_RenderFlush(desk->renderer);
    const uint32_t *pixels = desk->surface->pixels;
    double count = 0, x = 0, y = 0;
    for (int row = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++) {
            const uint32_t pixel = pixels[row * WIDTH + column];
            const bool is_red = (pixel & 0x808080) == 0x800000;
            count += is_red;
            x += is_red * (column + 0.5);
            y += is_red * (row + 0.5);
        }
    }
    assert_near(sqrt(count), side, 2);
    assert_near(x / count, middle.x, 2);
    assert_near(y / count, middle.y, 2);
}

static void press(const Desk *desk, SDL_Keycode key) {
    showing_handle(desk->showing, &(SDL_Event){.key = {.type = SDL_KEYDOWN, .keysym.sym = key}},
                   (Vec2){0, 0});
}

static void zoom_keeps_what_is_under_the_pointer_and_a_drag_carries_it(void **state) {
    const Desk *desk = *state;
    const Vec2 fitted = {150, 100}, dragged = {250, 120};
    assert_square(desk, fitted, 20);

    const SDL_Event wheel = {.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = 1}};
    showing_handle(desk->showing, &wheel, fitted);
    showing_handle(desk->showing, &wheel, fitted);
    assert_square(desk, fitted, 31.25);

    const SDL_Event down = {.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT}};
    showing_handle(desk->showing, &down, fitted);
    showing_handle(desk->showing, &(SDL_Event){.type = SDL_MOUSEMOTION}, dragged);
    showing_handle(desk->showing, &(SDL_Event){.type = SDL_MOUSEBUTTONUP}, dragged);
    showing_handle(desk->showing, &(SDL_Event){.type = SDL_MOUSEMOTION}, fitted);
    assert_square(desk, dragged, 31.25);

    press(desk, SDLK_f);
    assert_square(desk, fitted, 20);
    press(desk, SDLK_1);
    assert_square(desk, (Vec2){175, 125}, 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_setup_teardown(
        zoom_keeps_what_is_under_the_pointer_and_a_drag_carries_it, set_up, tear_down)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
