// The foyer, on the real clock, network and devices.
#include "client/menu/menu.h"

#include "client/input/controls.h"
#include "client/menu/foyer.h"
#include "protocol/link/link.h"
#include "shared/base/seconds.h"

enum { FRAME_MS = 16, GOODBYE_MS = 300, GOODBYE_STEP_MS = 2 };

typedef struct {
    const MenuOptions *options;
    Link *link;
    Scanner *scanner;   // NULL if it could not start; an address can still be typed.
    Controls *controls; // Only to keep controllers open as they come and go.
    Foyer *foyer;
} Menu;

static void take_events(const Menu *menu) {
    const MenuOptions *options = menu->options;
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (!options->handle || !options->handle(options->context, &event)) {
            controls_handle(menu->controls, &event);
            foyer_handle(menu->foyer, &event);
        }
    }
}

static void scan(const Menu *menu, double now) {
    const FoundServer *servers[SCANNER_SERVERS_MAX];
    scanner_update(menu->scanner, now);
    const uint32_t count = scanner_count(menu->scanner);
    for (uint32_t i = 0; i < count; i++) {
        servers[i] = scanner_server(menu->scanner, i);
    }
    foyer_set_servers(menu->foyer, servers, count);
}

static void run_frame(const Menu *menu) {
    const Uint64 end = SDL_GetTicks64() + FRAME_MS;
    take_events(menu);
    if (menu->scanner) {
        scan(menu, seconds_steady());
    }
    foyer_update(menu->foyer, seconds_steady());
    foyer_draw(menu->foyer);
    SDL_RenderPresent(menu->options->renderer);
    const bool is_typing = form_is_typing(foyer_form(menu->foyer));
    if (is_typing != (SDL_IsTextInputActive() == SDL_TRUE)) {
        (is_typing ? SDL_StartTextInput : SDL_StopTextInput)();
    }
    const Uint64 now = SDL_GetTicks64();
    SDL_Delay(now < end ? (Uint32)(end - now) : 0);
}

// A connection that the server still holds would count against this address.
static void say_goodbye(Link *link) {
    Transport *transport = link_transport(link);
    const Uint64 end = SDL_GetTicks64() + GOODBYE_MS;
    while (link_is_closing(link) && SDL_GetTicks64() < end) {
        transport_receive(transport, seconds_steady());
        for (TransportEvent ignored; transport_next(transport, &ignored);) {
        }
        transport_flush(transport, seconds_steady());
        SDL_Delay(GOODBYE_STEP_MS);
    }
}

static Status open_menu(Menu *menu, Error *error) {
    const LinkOptions link = link_default_options();
    Status status = link_create(&link, &menu->link, error);
    if (status == STATUS_OK) {
        status = foyer_create(menu->options, link_transport(menu->link), NULL, &menu->foyer, error);
    }
    if (status != STATUS_OK) {
        return status;
    }
    const ScannerOptions scanner = scanner_default_options();
    Error problem;
    if (scanner_create(&scanner, &menu->scanner, &problem) != STATUS_OK) {
        foyer_notify(menu->foyer, problem.message);
    }
    menu->controls = controls_create(&(GameInfo){0});
    return menu->controls ? STATUS_OK
                          : error_set(error, STATUS_NO_MEMORY, "no memory for the menu");
}

Status menu_run(const MenuOptions *options, MenuChoice *out, Error *error) {
    Menu menu = {.options = options};
    const Status status = open_menu(&menu, error);
    while (status == STATUS_OK && !foyer_outcome(menu.foyer)) {
        run_frame(&menu);
    }
    *out = status == STATUS_OK ? *foyer_outcome(menu.foyer) : (MenuChoice){0};
    SDL_StopTextInput();
    foyer_destroy(menu.foyer);
    controls_destroy(menu.controls);
    scanner_destroy(menu.scanner);
    if (menu.link) {
        say_goodbye(menu.link);
    }
    link_destroy(menu.link);
    return status;
}
