// `juggler view`: its flags and its window.
#include <uv.h>

#include "client/editor/workbench.h"
#include "client/program/display.h"
#include "client/program/verbs.h"
#include "client/tools/showing.h"
#include "shared/base/arguments.h"
#include "shared/base/seconds.h"
#include "shared/base/utf8.h"
#include "shared/content/disk.h"
#include "shared/content/name.h"

enum { WINDOW_WIDTH = 1100, WINDOW_HEIGHT = 720, AFTER_SECONDS_MAX = 600 };

static const double LONGEST_STEP_SECONDS = 0.25;

typedef struct {
    const char *path;
    const char *screenshot;
    double after_seconds;
    bool after_given;
    bool shapes;
    bool json;
} Request;

static Vec2 pointer_of(const Display *display, const SDL_Event *event) {
    if (event->type == SDL_MOUSEMOTION) {
        return display_pixel_of(display, (Vec2){(float)event->motion.x, (float)event->motion.y});
    }
    if (event->type == SDL_MOUSEBUTTONDOWN) {
        return display_pixel_of(display, (Vec2){(float)event->button.x, (float)event->button.y});
    }
    return display_mouse_pixel(display);
}

// False when it is time to quit. `workbench` is NULL for all but an emitter.
static bool handle_events(Display *display, Showing *showing, Workbench *workbench) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (display_handle(display, &event)) {
            continue;
        }
        if (workbench) {
            workbench_handle(workbench, &event, pointer_of(display, &event));
        } else if (event.type == SDL_QUIT ||
                   (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) {
            return false;
        } else {
            showing_handle(showing, &event, pointer_of(display, &event));
        }
    }
    return !workbench || !workbench_is_done(workbench);
}

static Status show_in_window(const char *path, Exhibit *exhibit, Display *display, Error *error) {
    Showing *showing = NULL;
    Workbench *workbench = NULL;
    Status status = showing_create(exhibit, display_renderer(display),
                                   (SDL_Point){WINDOW_WIDTH, WINDOW_HEIGHT}, &showing, error);
    if (status == STATUS_OK && exhibit->kind == &EXHIBIT_EMITTER) {
        status = workbench_create(path, exhibit, showing, &workbench, error);
        SDL_StartTextInput();
    }
    double before = seconds_steady();
    while (status == STATUS_OK && handle_events(display, showing, workbench)) {
        const double now = seconds_steady();
        if (workbench) {
            workbench_advance(workbench, now - before);
        }
        if (!display_is_minimised(display)) {
            showing_draw(showing, fmin(now - before, LONGEST_STEP_SECONDS));
            SDL_RenderPresent(display_renderer(display));
        }
        before = now;
        SDL_Delay(
            (Uint32)(1000 * fmax(0, now + display_frame_seconds(display) - seconds_steady())));
    }
    workbench_destroy(workbench);
    showing_destroy(showing);
    return status;
}

static Status show(const Request *request, Exhibit *exhibit, Error *error) {
    const bool windowed = !request->screenshot;
    GameInfo window = {.width = WINDOW_WIDTH, .height = WINDOW_HEIGHT, .scale_mode = SCALE_RESIZE};
    utf8_copy(window.title, sizeof window.title, exhibit->path);
    exhibit->shows_shapes = request->shapes;
    Display *display = NULL;
    Status status = windowed ? display_start_system(true, error) : STATUS_OK;
    if (status != STATUS_OK) {
        error_format(error, "there is no display to open a window on; run this on a desktop, or "
                            "add --screenshot FILE or --json");
    }
    status = status == STATUS_OK ? display_create(&window, windowed, &display, error) : status;
    if (status == STATUS_OK) {
        status = windowed ? show_in_window(request->path, exhibit, display, error)
                          : showing_save_png(exhibit, display_renderer(display),
                                             request->after_seconds, request->screenshot, error);
    }
    display_destroy(display);
    SDL_Quit();
    return status;
}

static bool starts_an_emitter(const Request *request) {
    DiskEntry entry;
    return !request->screenshot && !request->json && name_has_suffix(request->path, ".json") &&
           disk_examine(request->path, &entry) == UV_ENOENT;
}

static int view(Request *request) {
    const Log log = log_to_stderr("juggler");
    Exhibit *exhibit = NULL;
    Error error;
    Status status = (starts_an_emitter(request) ? exhibit_open_blank : exhibit_open)(
        request->path, &log, &exhibit, &error);
    if (status == STATUS_OK && (request->screenshot || !request->json)) {
        if (!request->after_given && exhibit->kind == &EXHIBIT_EMITTER) {
            request->after_seconds = 1; // At its start there is nothing to see.
        }
        status = show(request, exhibit, &error);
    }
    if (status != STATUS_OK) {
        log_write(&log, LOG_ERROR, "%s", error.message);
    } else if (request->json) {
        exhibit_print_json(exhibit, stdout);
    }
    exhibit_close(exhibit);
    return status == STATUS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int verbs_view(int argc, char **argv) {
    Request request = {0};
    const Option options[] = {
        {"shapes", NULL, "Outline collision shapes and objects, or frames; C switches",
         .on = &request.shapes},
        {"json", NULL, "Print what the file holds as one JSON object, and open no window",
         .on = &request.json},
        {"screenshot", "FILE", "Save a PNG of all of it, and open no window",
         .text = &request.screenshot},
        {"after", "SECONDS", "The moment of the screenshot (default 0, or 1 for an emitter)",
         .number = &request.after_seconds, .highest = AFTER_SECONDS_MAX,
         .given = &request.after_given},
    };
    const Command command = {
        .name = "juggler view",
        .operands = "FILE",
        .summary = "Shows a map, tileset, sprite sheet or image, or edits an emitter, with no game "
                   "around it.",
        .examples = "juggler view level1.tmx --shapes\n"
                    "juggler view hero.json --json\n"
                    "juggler view sparks.json\n"
                    "juggler view fire.pex --screenshot fire.png --after 2\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .operands_min = 1,
        .operands_max = 1,
    };
    Arguments arguments;
    if (!arguments_parse(&command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    if (request.after_given && !request.screenshot) {
        return arguments_refuse(&command, "--after needs --screenshot FILE");
    }
    request.path = arguments.operands[0];
    return view(&request);
}
