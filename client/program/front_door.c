// `juggler menu`: the menu and the matches that it leads to, in one window.
#include <stdlib.h>

#include "client/menu/menu.h"
#include "client/program/display.h"
#include "client/program/passport.h"
#include "client/program/verbs.h"
#include "client/program/visit.h"

typedef struct {
    Settings settings;
    Log log;
    Passport passport;
    Display *display;
} FrontDoor;

static bool offer_to_display(void *display, const SDL_Event *event) {
    return display_handle(display, event);
}

static const char *unless_empty(const char *text) {
    return *text ? text : NULL;
}

static Status visit_choice(FrontDoor *door, const MenuChoice *choice, Report *report,
                           Error *error) {
    VisitOptions visit = {.settings = &door->settings,
                          .log = &door->log,
                          .display = door->display,
                          .wish = {.server = choice->server,
                                   .server_key = &choice->server_key,
                                   .game = unless_empty(choice->game),
                                   .name = unless_empty(choice->name),
                                   .code = unless_empty(choice->code),
                                   .match_id = choice->match_id,
                                   .new_match = choice->new_match,
                                   .is_private = choice->is_private,
                                   .spectate = choice->spectates}};
    passport_present(&door->passport, NULL, &visit.wish);
    if (*choice->password) {
        visit.wish.password = choice->password;
    }
    return visit_run(&visit, report, error);
}

static Status come_and_go(FrontDoor *door, Error *error) {
    ConnectionOptions shown = {0};
    passport_present(&door->passport, NULL, &shown);
    MenuOptions menu = {.renderer = display_renderer(door->display),
                        .identity = shown.identity,
                        .name = door->settings.name,
                        .pass = shown.pass,
                        .handle = offer_to_display,
                        .context = door->display};
    MenuChoice choice;
    for (Report report = {0}; !report.closed_window;) {
        const Status status = menu_run(&menu, &choice, error);
        if (status != STATUS_OK || !choice.is_made) {
            return status;
        }
        if (visit_choice(door, &choice, &report, error) != STATUS_OK) {
            report.farewell = *error;
        }
        display_rename(door->display, "Juggler");
        menu.name = NULL;
        menu.notice = unless_empty(report.farewell.message);
        menu.previous = &choice;
    }
    return STATUS_OK;
}

static Status open_and_run(FrontDoor *door, Error *error) {
    if (display_start_system(true, error) != STATUS_OK) {
        return error_set(error, STATUS_SYSTEM,
                         "there is no display to open the menu on; run this on a desktop, or see "
                         "juggler --help for what works without one");
    }
    const GameInfo window = {
        .title = "Juggler", .width = MENU_WIDTH, .height = MENU_HEIGHT, .scale_mode = SCALE_RESIZE};
    Status status = passport_load(&door->passport, &door->settings, &door->log, error);
    if (status == STATUS_OK) {
        status = display_create(&window, true, &door->display, error);
    }
    if (status == STATUS_OK) {
        display_set_full_screen(door->display, door->settings.full_screen);
        status = come_and_go(door, error);
    }
    display_destroy(door->display);
    passport_free(&door->passport);
    return status;
}

int verbs_menu(int argc, char **argv) {
    FrontDoor door = {.settings = settings_default(), .log = log_to_stderr("juggler")};
    const Option options[] = {SETTINGS_WINDOW_OPTIONS(&door.settings),
                              SETTINGS_GUEST_OPTIONS(&door.settings)};
    const Command command = {
        .name = "juggler menu",
        .summary = "Finds servers and their matches. `juggler` alone does the same.",
        .examples = "juggler\njuggler menu --fullscreen --name Comet\n",
        .options = options,
        .option_count = COUNT_OF(options),
    };
    Arguments arguments;
    if (!settings_parse(&door.settings, &command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    Error error;
    const Status status = open_and_run(&door, &error);
    SDL_Quit();
    if (status != STATUS_OK) {
        log_write(&door.log, LOG_ERROR, "%s", error.message);
    }
    return status == STATUS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
