#include "tests/fuzz/script/screen.h"

#include "tests/fuzz/script/script.h"

enum { WIDTH = 64, HEIGHT = 48 };

static void draw_over(void *context, const StageParts *parts) {
    const Screen *screen = context;
    if (screen->overlay) {
        screen->overlay(screen->overlay_context, parts);
    }
}

static void check_warning(void *context, const char *message) {
    (void)context;
    REQUIRE(message[0]);
}

void screen_open(Screen *screen) {
    Error error;
    REQUIRE(folder_open_game(SCRIPT_GAME, &screen->folder, &error) == STATUS_OK);
    screen->surface =
        SDL_CreateRGBSurfaceWithFormat(0, WIDTH, HEIGHT, 32, SDL_PIXELFORMAT_ARGB8888);
    screen->renderer = SDL_CreateSoftwareRenderer(screen->surface);
    const StageOptions options = {.renderer = screen->renderer,
                                  .width = WIDTH,
                                  .height = HEIGHT,
                                  .folder = screen->folder,
                                  .warn = check_warning,
                                  .overlay = draw_over,
                                  .overlay_context = screen};
    Art *art;
    REQUIRE(stage_create(&options, &screen->stage, &error) == STATUS_OK);
    REQUIRE(art_load(screen->folder, 1, &art, &error) == STATUS_OK);
    REQUIRE(stage_set_art(screen->stage, art, &error) == STATUS_OK);
}

void screen_clear(Screen *screen) {
    Error error;
    screen->overlay = NULL;
    stage_set_shot(screen->stage, NULL);
    stage_set_size(screen->stage, WIDTH, HEIGHT, SCALE_FIT);
    REQUIRE(stage_set_texture_names(screen->stage, NULL, 0, &error) == STATUS_OK);
    stage_draw(screen->stage, &(Picture){0});
}

void screen_make_events(uint8_t choice, SDL_Event out[SCREEN_EVENTS]) {
    static const SDL_Keycode KEYS[] = {SDLK_TAB,  SDLK_RETURN, SDLK_ESCAPE, SDLK_BACKSPACE,
                                       SDLK_LEFT, SDLK_RIGHT,  SDLK_UP,     SDLK_DOWN,
                                       SDLK_HOME, SDLK_END,    SDLK_DELETE, SDLK_SPACE,
                                       SDLK_F1,   SDLK_F2,     SDLK_F9,     SDLK_F10};
    memset(out, 0, SCREEN_EVENTS * sizeof *out);
    if (choice < 128) {
        const int x = choice % 16 * WIDTH / 16, y = choice / 16 * HEIGHT / 8;
        out[0].button = (SDL_MouseButtonEvent){
            .type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = x, .y = y};
        out[1].motion = (SDL_MouseMotionEvent){.type = SDL_MOUSEMOTION, .x = x + 1, .y = y};
        out[2] = out[0];
        out[2].type = SDL_MOUSEBUTTONUP;
    } else if (choice < 192) {
        out[0].key = (SDL_KeyboardEvent){.type = SDL_KEYDOWN, .keysym.sym = KEYS[choice % 16]};
        out[1] = out[0];
        out[1].type = SDL_KEYUP;
    } else if (choice < 224) {
        out[0].cbutton =
            (SDL_ControllerButtonEvent){.type = SDL_CONTROLLERBUTTONDOWN, .button = choice % 16};
        out[1] = out[0];
        out[1].type = SDL_CONTROLLERBUTTONUP;
    } else {
        out[0].text = (SDL_TextInputEvent){.type = SDL_TEXTINPUT, .text = "a é"};
    }
}
