#include "client/social/parts.h"

#define FRAME_SECONDS_MAX 0.1

void social_set_game(Social *social, const GameInfo *game) {
    memset(social->game_uses, 0, sizeof social->game_uses);
    for (uint32_t i = 0; i < game->button_count; i++) {
        for (uint32_t j = 0; j < game->buttons[i].binding_count; j++) {
            const uint16_t control = game->buttons[i].bindings[j];
            social->game_uses[control < CONTROL_LIMIT ? control : CONTROL_NONE] = true;
        }
    }
}

Social *social_create(Connection *connection, Stage *stage) {
    Social *social = calloc(1, sizeof *social);
    if (!social) {
        return NULL;
    }
    social->connection = connection;
    social->stage = stage;
    social->playing_since = (double)NAN;
    social_set_game(social, connection_game(connection));
    return social;
}

void social_destroy(Social *social) {
    free(social);
}

static bool is_playing(const Social *social) {
    return connection_state(social->connection) == CONNECTION_PLAYING;
}

static bool is_spare(const Social *social, int control) {
    return connection_is_spectator(social->connection) || !social->game_uses[control];
}

static void open_panel(Social *social, Opened opened) {
    social->wants_keypad = opened == OPEN_CHAT && social->form.uses_pad;
    social->opened = opened;
    social->peeks = social->has_copied = false;
    social->chat_pager.page = social->list_pager.page = 0;
    form_reset(&social->form);
}

static void say(Social *social) {
    const bool is_blank = social->draft[strspn(social->draft, " ")] == '\0';
    // A line that cannot be sent yet stays in its field.
    if (is_blank || connection_say(social->connection, social->draft)) {
        social->draft[0] = '\0';
        open_panel(social, OPEN_NOTHING);
    }
}

static void act(Social *social, FormKey key) {
    switch (key.action) {
    case FORM_PAGE_BEFORE:
    case FORM_PAGE_AFTER:
        form_turn_page(&social->list_pager, key);
        key.action = key.action == FORM_PAGE_BEFORE ? FORM_PAGE_AFTER : FORM_PAGE_BEFORE;
        form_turn_page(&social->chat_pager, key);
        break;
    case FORM_BACK:
        open_panel(social, OPEN_NOTHING);
        break;
    case DO_SAY:
        say(social);
        break;
    case DO_CHAT:
        open_panel(social, OPEN_CHAT);
        break;
    case DO_LEAVE:
        social->wants_to_leave = true;
        break;
    case DO_COPY_CODE:
        social->has_copied = SDL_SetClipboardText(connection_code(social->connection)) == 0;
        break;
    case DO_FOLLOW:
        spectator_follow(&social->spectator, (uint32_t)key.subject);
        open_panel(social, OPEN_NOTHING);
        break;
    case DO_FOLLOW_NEXT:
        spectator_follow_next(&social->spectator, connection_members(social->connection),
                              key.subject != 0);
        form_reset(&social->form);
        break;
    default:
        break;
    }
}

static SDL_Keycode fresh_key(const SDL_Event *event) {
    const bool is_fresh =
        event->type == SDL_KEYDOWN && !event->key.repeat && !(event->key.keysym.mod & KMOD_ALT);
    return is_fresh ? event->key.keysym.sym : SDLK_UNKNOWN;
}

static bool toggle(Social *social, const SDL_Event *event) {
    const SDL_Keycode key = fresh_key(event);
    const bool is_back = event->type == SDL_CONTROLLERBUTTONDOWN &&
                         event->cbutton.button == SDL_CONTROLLER_BUTTON_BACK &&
                         is_spare(social, CONTROL_PAD_BACK);
    const bool chats = key == SDLK_F1 && is_spare(social, SDL_SCANCODE_F1);
    if (!is_back && !chats && !(key == SDLK_F2 && is_spare(social, SDL_SCANCODE_F2))) {
        return false;
    }
    const Opened wanted = chats ? OPEN_CHAT : OPEN_LIST;
    social->form.uses_pad = is_back;
    open_panel(social, social->opened == wanted ? OPEN_NOTHING : wanted);
    return true;
}

// Function keys and Alt+Enter belong to the window.
static bool is_for_window(const SDL_Event *event) {
    const SDL_Keysym *key = &event->key.keysym;
    return event->type == SDL_KEYDOWN && ((key->sym >= SDLK_F1 && key->sym <= SDLK_F12) ||
                                          (key->sym == SDLK_RETURN && (key->mod & KMOD_ALT)));
}

static bool is_press(const SDL_Event *event) {
    return event->type == SDL_KEYDOWN || event->type == SDL_TEXTINPUT ||
           event->type == SDL_MOUSEBUTTONDOWN || event->type == SDL_MOUSEWHEEL ||
           event->type == SDL_FINGERDOWN || event->type == SDL_CONTROLLERBUTTONDOWN ||
           way_is_tilt(event);
}

bool social_handle(Social *social, const SDL_Event *event) {
    if (!is_playing(social)) {
        return false;
    }
    if (event->type == SDL_KEYUP && event->key.keysym.sym == SDLK_TAB) {
        social->peeks = false;
    }
    if (toggle(social, event)) {
        return true;
    }
    if (social->opened && !is_for_window(event)) {
        act(social, form_handle(&social->form, event));
        return is_press(event);
    }
    // With nothing open, the only buttons are a spectator's, and they are for the mouse.
    if (event->type >= SDL_MOUSEMOTION && event->type <= SDL_MOUSEBUTTONUP) {
        act(social, form_handle(&social->form, event));
        return is_press(event) && social->form.pressed.action != FORM_NOTHING;
    }
    return false;
}

bool social_handle_spare(Social *social, const SDL_Event *event) {
    if (!is_playing(social)) {
        return false;
    }
    const SDL_Keycode key = fresh_key(event);
    if (key == SDLK_RETURN && is_spare(social, SDL_SCANCODE_RETURN)) {
        social->form.uses_pad = false;
        open_panel(social, OPEN_CHAT);
        return true;
    }
    if (key == SDLK_TAB && is_spare(social, SDL_SCANCODE_TAB)) {
        social->peeks = true;
        return true;
    }
    if (!connection_is_spectator(social->connection) || !social->form.sketch.canvas) {
        return false;
    }
    if (is_press(event)) {
        social->form.uses_pad = event->type == SDL_CONTROLLERBUTTONDOWN || way_is_tilt(event);
    }
    const Viewport viewport = stage_viewport(social->stage);
    return spectator_handle(&social->spectator, event, connection_members(social->connection),
                            &viewport, sketch_density(&social->form.sketch));
}

static void aim(Social *social, double seconds) {
    const Viewport viewport = stage_viewport(social->stage);
    Spectator *spectator = &social->spectator;
    const Watch watch = spectator_advance(spectator, connection_members(social->connection),
                                          &viewport, (float)fmin(seconds, FRAME_SECONDS_MAX));
    connection_watch(social->connection, &watch);
    stage_set_shot(social->stage, spectator->roams ? &spectator->shot : NULL);
}

void social_update(Social *social, double now) {
    const double seconds = now - social->now;
    social->now = now;
    if (!connection_is_reconnecting(social->connection)) {
        social->connected_at = now;
    }
    if (!is_playing(social)) {
        return;
    }
    if (isnan(social->playing_since)) {
        social->playing_since = now;
    }
    for (; social->lines_seen < connection_chat_count(social->connection); social->lines_seen++) {
        social->arrivals[social->lines_seen % LINES_SHOWN_MAX] = now;
    }
    if (connection_is_spectator(social->connection)) {
        aim(social, seconds);
    }
}

void social_draw(Social *social, const StageParts *parts) {
    if (is_playing(social)) {
        form_begin(&social->form, sketch_begin(parts, (Vec2){SOCIAL_WIDTH, SOCIAL_HEIGHT}),
                   social->now);
        panels_draw(social);
        form_end(&social->form);
    }
}

bool social_is_typing(const Social *social) {
    return social->opened == OPEN_CHAT;
}

bool social_wants_to_leave(const Social *social) {
    return social->wants_to_leave;
}

const Form *social_form(const Social *social) {
    return &social->form;
}
