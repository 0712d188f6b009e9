#include "client/program/display.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    WINDOW_SIDE_MIN = 160,
    COMFORTABLE_WIDTH = 1280, // A small game opens at the largest whole multiple within this size.
    COMFORTABLE_HEIGHT = 800,
    USUAL_REFRESH_RATE = 60,
    // Particles move only as frames are drawn, so a run with no window still draws, but very small.
    UNSEEN_SIDE = 32,
};

struct Display {
    SDL_Window *window; // One of these two is NULL.
    SDL_Surface *surface;
    SDL_Renderer *renderer;
};

// With no screen, SDL falls back to a driver whose windows nobody can see or close.
static bool has_fallen_back(void) {
    const char *driver = SDL_GetCurrentVideoDriver(), *asked = SDL_GetHint(SDL_HINT_VIDEODRIVER);
    return (!asked || !*asked) && (!strcmp(driver, "offscreen") || !strcmp(driver, "dummy"));
}

// Wayland's library prints an error of its own if it is tried where there can be no compositor.
static void skip_absent_wayland(void) {
#ifdef __linux__
    if (!SDL_getenv("XDG_RUNTIME_DIR") && !SDL_getenv("WAYLAND_DISPLAY") &&
        !SDL_getenv("WAYLAND_SOCKET")) {
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "x11,kmsdrm", SDL_HINT_DEFAULT);
    }
#endif
}

Status display_start_system(bool windowed, Error *error) {
    if (SDL_Init(SDL_INIT_EVENTS) != 0) {
        return error_set(error, STATUS_SYSTEM, "cannot start SDL: %s", SDL_GetError());
    }
    if (!windowed) {
        return STATUS_OK;
    }
    skip_absent_wayland();
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0 || has_fallen_back()) {
        return error_set(error, STATUS_SYSTEM,
                         "there is no display to open a window on; run this on a desktop, or play "
                         "without one by adding --screenshot FILE --after SECONDS");
    }
    // If this fails, the keyboard still works.
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
    // Otherwise an input method may take letter keys for itself.
    SDL_StopTextInput();
    return STATUS_OK;
}

static double opening_scale(const GameInfo *game) {
    const double width = game->width, height = game->height;
    const double scale =
        game->scale_mode == SCALE_RESIZE
            ? 1
            : fmax(1, floor(fmin(COMFORTABLE_WIDTH / width, COMFORTABLE_HEIGHT / height)));
    SDL_Rect screen;
    if (SDL_GetDisplayUsableBounds(0, &screen) != 0) {
        return scale;
    }
    return fmin(scale, 0.9 * fmin(screen.w / width, screen.h / height));
}

static void open_window(Display *display, const GameInfo *game) {
    const double scale = opening_scale(game);
    display->window =
        SDL_CreateWindow(game->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                         (int)lround(game->width * scale), (int)lround(game->height * scale),
                         SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!display->window) {
        return;
    }
    SDL_SetWindowMinimumSize(display->window, WINDOW_SIDE_MIN, WINDOW_SIDE_MIN);
    // Choosing a renderer with SDL_RENDER_DRIVER would turn batching off.
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    display->renderer = SDL_CreateRenderer(display->window, -1, SDL_RENDERER_PRESENTVSYNC);
}

static void open_surface(Display *display) {
    display->surface =
        SDL_CreateRGBSurfaceWithFormat(0, UNSEEN_SIDE, UNSEEN_SIDE, 32, SDL_PIXELFORMAT_ARGB8888);
    if (display->surface) {
        display->renderer = SDL_CreateSoftwareRenderer(display->surface);
    }
}

Status display_create(const GameInfo *game, bool windowed, Display **out, Error *error) {
    *out = NULL;
    Display *display = calloc(1, sizeof *display);
    if (!display) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a window");
    }
    if (windowed) {
        open_window(display, game);
    } else {
        open_surface(display);
    }
    if (!display->renderer) {
        error_format(error, "cannot open a window to draw in: %s", SDL_GetError());
        display_destroy(display);
        return STATUS_SYSTEM;
    }
    *out = display;
    return STATUS_OK;
}

void display_destroy(Display *display) {
    if (!display) {
        return;
    }
    if (display->renderer) {
        SDL_DestroyRenderer(display->renderer);
    }
    if (display->window) {
        SDL_DestroyWindow(display->window);
    }
    SDL_FreeSurface(display->surface);
    free(display);
}

SDL_Renderer *display_renderer(const Display *display) {
    return display->renderer;
}

bool display_is_minimised(const Display *display) {
    return display->window && (SDL_GetWindowFlags(display->window) & SDL_WINDOW_MINIMIZED);
}

void display_rename(Display *display, const char *title) {
    if (display->window) {
        SDL_SetWindowTitle(display->window, title);
    }
}

void display_set_full_screen(Display *display, bool full) {
    if (display->window) {
        // The desktop's own mode: switching is instant, and other windows stay where they are.
        SDL_SetWindowFullscreen(display->window, full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    }
}

bool display_handle(Display *display, const SDL_Event *event) {
    if (!display->window || event->type != SDL_KEYDOWN) {
        return false;
    }
    const SDL_Keysym key = event->key.keysym;
    const bool is_enter = key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER;
    if (key.sym != SDLK_F11 && !(is_enter && (key.mod & KMOD_ALT))) {
        return false;
    }
    if (!event->key.repeat) {
        display_set_full_screen(display,
                                !(SDL_GetWindowFlags(display->window) & SDL_WINDOW_FULLSCREEN));
    }
    return true;
}

Vec2 display_pixel_of(const Display *display, Vec2 window_point) {
    int width, height, pixels_across, pixels_down;
    if (!display->window ||
        SDL_GetRendererOutputSize(display->renderer, &pixels_across, &pixels_down) != 0) {
        return (Vec2){0, 0};
    }
    SDL_GetWindowSize(display->window, &width, &height);
    return (Vec2){window_point.x * (float)pixels_across / (float)SDL_max(1, width),
                  window_point.y * (float)pixels_down / (float)SDL_max(1, height)};
}

Vec2 display_mouse_pixel(const Display *display) {
    int x, y;
    SDL_GetMouseState(&x, &y);
    return display_pixel_of(display, (Vec2){(float)x, (float)y});
}

double display_frame_seconds(const Display *display) {
    SDL_DisplayMode mode;
    if (!display->window ||
        SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(display->window), &mode) != 0 ||
        mode.refresh_rate <= 0) {
        return 1.0 / USUAL_REFRESH_RATE;
    }
    // A little short, so that where presenting does wait, it alone sets the pace.
    return 0.9 / mode.refresh_rate;
}
