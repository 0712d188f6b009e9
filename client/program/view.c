#include "client/program/view.h"

#include <math.h>
#include <stdlib.h>

#include "client/draw/stage.h"
#include "client/input/controls.h"
#include "client/program/art_loader.h"
#include "client/social/social.h"
#include "client/sound/speaker.h"
#include "client/ui/ui.h"

struct View {
    const Log *log;
    bool windowed;
    bool uses_pointer;
    Display *display;
    Stage *stage;
    ArtLoader *loader;
    Controls *controls;
    Connection *connection;
    Ui *ui;
    Social *social;
    Overlay *overlay;
    Speaker *speaker;
};

static void warn(void *context, const char *message) {
    const View *view = context;
    log_write(view->log, LOG_WARNING, "%s", message);
}

static void send_gesture(void *connection, const Gesture *gesture) {
    connection_send_gesture(connection, gesture);
}

static void draw_over(void *context, const StageParts *parts) {
    const View *view = context;
    social_draw(view->social, parts);
    overlay_draw(view->overlay, parts);
}

static Status name_textures(Stage *stage, const Connection *connection, Error *error) {
    const uint32_t count = connection_texture_count(connection);
    const char **names = calloc(count + 1, sizeof *names);
    if (!names) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the textures' names");
    }
    for (uint32_t i = 0; i < count; i++) {
        names[i] = connection_texture_name(connection, i + 1);
    }
    const Status status = stage_set_texture_names(stage, names, count, error);
    free(names);
    return status;
}

static Status build(View *view, const ViewOptions *options, Error *error) {
    const GameInfo *game = connection_game(options->connection);
    view->uses_pointer = game->uses_pointer;
    const StageOptions stage = {.renderer = display_renderer(view->display),
                                .width = game->width,
                                .height = game->height,
                                // With no window, the output's size is not one that anybody sees.
                                .scale_mode = options->windowed ? game->scale_mode : SCALE_FIT,
                                .folder = options->folder,
                                .overlay = draw_over,
                                .overlay_context = view,
                                .warn = warn,
                                .context = view};
    const Status status = stage_create(&stage, &view->stage, error);
    if (status != STATUS_OK) {
        return status;
    }
    view->loader = art_loader_create(options->folder, stage.renderer, view->stage, options->log);
    view->controls = controls_create(game);
    view->connection = options->connection;
    view->ui = ui_create(&(UiOptions){view->stage, game, send_gesture, view->connection});
    view->social = social_create(view->connection, view->stage);
    if (!view->loader || !view->controls || !view->ui || !view->social) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to show the game");
    }
    if (options->windowed) {
        view->speaker = speaker_create(&(SpeakerOptions){
            options->folder, options->log, options->volume_percent, options->is_muted});
    }
    return name_textures(view->stage, options->connection, error);
}

Status view_create(const ViewOptions *options, View **out, Error *error) {
    *out = NULL;
    View *view = malloc(sizeof *view);
    if (!view) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to show the game");
    }
    *view = (View){.log = options->log,
                   .windowed = options->windowed,
                   .display = options->display,
                   .overlay = options->overlay};
    const Status status = build(view, options, error);
    if (status != STATUS_OK) {
        view_destroy(view);
        return status;
    }
    *out = view;
    return STATUS_OK;
}

void view_destroy(View *view) {
    if (!view) {
        return;
    }
    social_destroy(view->social);
    ui_destroy(view->ui);
    speaker_destroy(view->speaker);
    controls_destroy(view->controls);
    art_loader_destroy(view->loader);
    stage_destroy(view->stage);
    free(view);
}

// Text input is off unless a field wants it, or an input method might take the game's letter keys.
static void follow_typing(const View *view) {
    const bool is_typing = ui_is_typing(view->ui) || social_is_typing(view->social);
    if (view->windowed && is_typing != (SDL_IsTextInputActive() == SDL_TRUE)) {
        (is_typing ? SDL_StartTextInput : SDL_StopTextInput)();
    }
}

bool view_offer_to_widgets(View *view, const SDL_Event *event) {
    const bool is_taken = social_handle(view->social, event) || ui_handle(view->ui, event) ||
                          social_handle_spare(view->social, event);
    follow_typing(view);
    return is_taken;
}

void view_handle(View *view, const SDL_Event *event) {
    if (event->type == SDL_RENDER_DEVICE_RESET || event->type == SDL_RENDER_TARGETS_RESET) {
        stage_forget_textures(view->stage);
    }
    speaker_handle(view->speaker, event);
    controls_handle(view->controls, event);
}

InputFrame view_take_input(View *view) {
    InputFrame frame = controls_take(view->controls);
    if (view->uses_pointer && view->windowed) {
        const Vec2 point = stage_point_at(view->stage, display_mouse_pixel(view->display));
        frame.pointer[0] = (int32_t)lroundf(point.x);
        frame.pointer[1] = (int32_t)lroundf(point.y);
    }
    return frame;
}

Status view_load_art(View *view, double now, Error *error) {
    const float density = view->windowed ? stage_density(view->stage) : 1;
    return art_loader_update(view->loader, density, now, error);
}

bool view_has_art(const View *view) {
    return art_loader_has_loaded(view->loader) && speaker_has_loaded(view->speaker);
}

static Sight sight_of(const Viewport *viewport, Space space) {
    const Box box = viewport_sight(viewport, space);
    return (Sight){{(box.left + box.right) / 2, (box.bottom + box.top) / 2},
                   {box.right - box.left, box.top - box.bottom}};
}

static void play_sounds(View *view, const Picture *picture) {
    const Viewport viewport = stage_viewport(view->stage);
    const Listener listener = {sight_of(&viewport, SPACE_SCENE), sight_of(&viewport, SPACE_SCREEN)};
    speaker_play(view->speaker, picture, &listener);
}

void view_draw(View *view, const Picture *picture) {
    if (display_is_minimised(view->display)) {
        ui_look_away(view->ui);
        play_sounds(view, picture);
        return;
    }
    if (view_has_art(view)) {
        const double now = (double)SDL_GetTicks64() / 1000;
        social_update(view->social, now);
        stage_draw(view->stage, picture);
        connection_set_view(view->connection, stage_viewport(view->stage).size);
        ui_set_player(view->ui, connection_player_id(view->connection));
        ui_update(view->ui, now);
        follow_typing(view);
    } else {
        ui_look_away(view->ui);
        art_loader_draw_progress(view->loader);
    }
    play_sounds(view, picture); // After drawing, which moves the camera.
    SDL_RenderPresent(display_renderer(view->display));
}

bool view_wants_to_leave(const View *view) {
    return social_wants_to_leave(view->social);
}

Status view_save_png(View *view, const Picture *picture, const char *path, Error *error) {
    return stage_save_png(view->stage, picture, path, error);
}
