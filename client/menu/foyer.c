#include "client/menu/screens.h"
#include "protocol/clean_text.h"
#include "shared/base/log.h"

static void draw_screen(void *context, const StageParts *parts) {
    static void (*const painters[])(Foyer *) = {[SCREEN_HOME] = home_screen_draw,
                                                [SCREEN_WAITING] = dialogs_draw_waiting,
                                                [SCREEN_KEY] = dialogs_draw_key,
                                                [SCREEN_PASSWORD] = dialogs_draw_password,
                                                [SCREEN_SERVER] = server_screen_draw};
    Foyer *foyer = context;
    form_begin(&foyer->form, sketch_begin(parts, (Vec2){MENU_WIDTH, MENU_HEIGHT}), foyer->now);
    decor_backdrop(&foyer->form.sketch);
    painters[foyer->screen](foyer);
    decor_footer(foyer);
    form_end(&foyer->form);
}

void foyer_notify(Foyer *foyer, const char *problem) {
    char *text = foyer->notice.message;
    clean_text(text, sizeof foyer->notice.message, problem, strlen(problem));
    // Errors are written to follow a program's name. One that starts with a path keeps its case.
    if (text[strcspn(text, " ./:")] == ' ') {
        text[0] = (char)SDL_toupper((unsigned char)text[0]);
    }
}

static void show(Foyer *foyer, Screen screen) {
    if (foyer->screen != screen) {
        foyer->screen = screen;
        form_reset(&foyer->form);
        memset(foyer->password, 0, sizeof foyer->password);
    }
}

static void call_server(Foyer *foyer, const char *host, const char *password) {
    foyer->choice = (MenuChoice){0};
    clean_text(foyer->choice.host, sizeof foyer->choice.host, host, strlen(host));
    foyer->notice.message[0] = foyer->code[0] = '\0';
    foyer->plays_at_once = false;
    foyer->match_pager.page = 0;
    call_start(&foyer->call, host, password);
}

static void recall(Foyer *foyer, const MenuOptions *options) {
    const MenuChoice *previous = options->previous;
    if (previous && previous->is_made) {
        call_server(foyer, previous->host, previous->password);
        // The password is for this key alone, even if the list of known servers could not be saved.
        foyer->call.has_key = true;
        foyer->call.key = previous->server_key;
        memcpy(foyer->choice.game, previous->game, sizeof previous->game);
        memcpy(foyer->code, previous->code, sizeof previous->code);
        foyer->screen = SCREEN_WAITING;
    }
    Error error;
    foyer->keeps_habits = habits_load(foyer->call.folder, &foyer->habits, &error) == STATUS_OK;
    const char *name = previous && previous->is_made ? previous->name : options->name;
    if (name) {
        clean_text(foyer->habits.name, sizeof foyer->habits.name, name, strlen(name));
    }
    if (options->notice || !foyer->keeps_habits) {
        foyer_notify(foyer, options->notice ? options->notice : error.message);
    }
}

Status foyer_create(const MenuOptions *options, Transport *transport, const char *folder,
                    Foyer **out, Error *error) {
    *out = NULL;
    Foyer *foyer = calloc(1, sizeof *foyer);
    if (!foyer) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the menu");
    }
    const StageOptions stage = {.renderer = options->renderer,
                                .width = MENU_WIDTH,
                                .height = MENU_HEIGHT,
                                .scale_mode = SCALE_RESIZE,
                                .overlay = draw_screen,
                                .overlay_context = foyer};
    const Status status = stage_create(&stage, &foyer->stage, error);
    if (status != STATUS_OK) {
        free(foyer);
        return status;
    }
    foyer->call.transport = transport;
    foyer->call.identity = options->identity;
    foyer->call.pass = options->pass;
    foyer->call.folder = folder;
    foyer->game_pager.subject = 1;
    recall(foyer, options);
    *out = foyer;
    return STATUS_OK;
}

void foyer_destroy(Foyer *foyer) {
    if (foyer) {
        call_end(&foyer->call);
        stage_destroy(foyer->stage);
        free(foyer);
    }
}

void foyer_set_servers(Foyer *foyer, const FoundServer *const *servers, uint32_t count) {
    foyer->server_count = SDL_min(count, SCANNER_SERVERS_MAX);
    for (uint32_t i = 0; i < foyer->server_count; i++) {
        foyer->servers[i] = *servers[i];
    }
}

static void finish(Foyer *foyer) {
    foyer->is_over = true;
    Error error;
    if (foyer->keeps_habits &&
        habits_save(foyer->call.folder, &foyer->habits, &error) != STATUS_OK) {
        const Log log = log_to_stderr("juggler");
        log_write(&log, LOG_WARNING, "your name will not be remembered: %s", error.message);
    }
}

static void quit(Foyer *foyer) {
    foyer->choice = (MenuChoice){0};
    finish(foyer);
}

static void choose(Foyer *foyer, FormKey key) {
    const Call *call = &foyer->call;
    MenuChoice *choice = &foyer->choice;
    const uint32_t action = key.action;
    if (action == DO_CODE || action == DO_JOIN_CODE || action == DO_WATCH_CODE) {
        clean_text(choice->code, sizeof choice->code, foyer->code, strlen(foyer->code));
        if (!choice->code[0]) {
            foyer_notify(foyer, "Type the code of a private match. Its players see it under F2.");
            return;
        }
        choice->game[0] = '\0'; // The code says which.
    }
    choice->is_made = true;
    choice->server = call->address;
    choice->server_key = call->key;
    memcpy(choice->password, call->password, sizeof choice->password);
    clean_text(choice->name, sizeof choice->name, foyer->habits.name, strlen(foyer->habits.name));
    choice->match_id = (uint32_t)key.subject;
    choice->is_private = action == DO_CREATE_PRIVATE;
    choice->new_match = action == DO_CREATE || choice->is_private;
    choice->spectates = action == DO_WATCH || action == DO_WATCH_CODE;
    finish(foyer);
}

static void pick_game(Foyer *foyer, uint64_t place) {
    if (place < foyer->call.listing.game_count) {
        foyer->game = (uint32_t)place;
        memcpy(foyer->choice.game, foyer->call.listing.games[place].name, GAME_NAME_BYTES);
    }
}

// The one that was picked, or else where the people are.
static uint32_t likeliest_game(const Foyer *foyer) {
    const Listing *listing = &foyer->call.listing;
    uint32_t best = 0;
    for (uint32_t i = 0; i < listing->game_count; i++) {
        if (strcmp(listing->games[i].name, foyer->choice.game) == 0) {
            return i;
        }
        best = listing->games[i].players > listing->games[best].players ? i : best;
    }
    return best;
}

static void go_home(Foyer *foyer) {
    call_end(&foyer->call);
    show(foyer, SCREEN_HOME);
}

static void call_found(Foyer *foyer, FormKey key) {
    const Address address = {(uint32_t)(key.subject >> 16), (uint16_t)key.subject};
    call_server(foyer, address_text(address).text, "");
    foyer->plays_at_once = key.action == DO_PLAY;
}

static void follow_call(Foyer *foyer) {
    static const Screen screens[] = {[CALL_IDLE] = SCREEN_HOME,
                                     [CALL_ASKING] = SCREEN_WAITING,
                                     [CALL_KEY_CHANGED] = SCREEN_KEY,
                                     [CALL_NEEDS_PASSWORD] = SCREEN_PASSWORD,
                                     [CALL_ANSWERED] = SCREEN_SERVER};
    Call *call = &foyer->call;
    if (call->state == CALL_FAILED) {
        // A server that has gone is no news beside the reason that its match ended.
        if (!foyer->notice.message[0] || foyer->screen == SCREEN_SERVER) {
            foyer_notify(foyer, call->problem.message);
        }
        call_end(call);
    }
    if (call->warning.message[0]) {
        foyer_notify(foyer, call->warning.message);
        call->warning.message[0] = '\0';
    }
    if (call->state == CALL_ANSWERED) {
        pick_game(foyer, likeliest_game(foyer));
        if (foyer->plays_at_once) {
            choose(foyer, (FormKey){DO_QUICK_JOIN, 0});
            return;
        }
    }
    show(foyer, screens[call->state]);
}

static void act(Foyer *foyer, FormKey key) {
    switch (key.action) {
    case FORM_NOTHING:
        return;
    case FORM_PAGE_BEFORE:
    case FORM_PAGE_AFTER:
        form_turn_page(foyer->screen == SCREEN_HOME ? &foyer->server_pager : &foyer->match_pager,
                       key);
        form_turn_page(&foyer->game_pager, key);
        return;
    case DO_NAME:
        foyer->form.has_steered = false; // On to whatever the screen suggests.
        return;
    case DO_QUIT:
        quit(foyer);
        return;
    case DO_PICK_GAME:
        pick_game(foyer, key.subject);
        foyer->match_pager.page = 0;
        return;
    case FORM_BACK:
        foyer->notice.message[0] = '\0';
        go_home(foyer);
        return;
    case DO_BROWSE:
    case DO_PLAY:
        call_found(foyer, key);
        break;
    case DO_ADDRESS:
    case DO_CONNECT:
        if (!foyer->habits.address[0]) {
            foyer_notify(foyer, "Type the address that the server printed when it started.");
            return;
        }
        call_server(foyer, foyer->habits.address, "");
        break;
    case DO_TRUST:
        call_trust_new_key(&foyer->call);
        break;
    case DO_PASSWORD:
    case DO_UNLOCK:
        call_give_password(&foyer->call, foyer->password);
        break;
    default:
        choose(foyer, key);
        return;
    }
    follow_call(foyer);
}

void foyer_handle(Foyer *foyer, const SDL_Event *event) {
    if (event->type == SDL_QUIT) {
        quit(foyer);
    } else if (event->type == SDL_RENDER_DEVICE_RESET || event->type == SDL_RENDER_TARGETS_RESET) {
        stage_forget_textures(foyer->stage);
    } else if (!foyer->is_over) {
        act(foyer, form_handle(&foyer->form, event));
    }
}

void foyer_update(Foyer *foyer, double now) {
    foyer->now = now;
    if (!foyer->is_over) {
        call_update(&foyer->call, now);
        follow_call(foyer);
    }
}

void foyer_draw(Foyer *foyer) {
    stage_draw(foyer->stage, &(Picture){0});
}

const MenuChoice *foyer_outcome(const Foyer *foyer) {
    return foyer->is_over ? &foyer->choice : NULL;
}

const Form *foyer_form(const Foyer *foyer) {
    return &foyer->form;
}

const char *foyer_notice(const Foyer *foyer) {
    return foyer->notice.message;
}
