#include "client/program/view.h"

#include <math.h>
#include <stdlib.h>

#include "client/draw/stage.h"
#include "client/input/controls.h"
#include "client/inspector/inspector.h"
#include "client/program/art_loader.h"
#include "client/program/bulletin.h"
#include "client/program/hearing.h"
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
    Inspector *inspector;
    Overlay *overlay;
    Speaker *speaker;
    SpeakerOptions sound;
    Bulletin bulletin;
    uint32_t edition; // Of the connection's game, as last followed.
    uint32_t reloads; // The connection's count, as last announced.
    bool is_up_to_date;
    bool has_begun; // From then on, whatever is loading, there is no progress bar.
};

static void warn(void *context, const char *message) {
    const View *view = context;
    log_write(view->log, LOG_WARNING, "%s", message);
}

static void send_gesture(void *connection, const Gesture *gesture) {
    connection_send_gesture(connection, gesture);
}

static bool send_control(void *connection, const void *bytes, size_t size) {
    return connection_send_control(connection, bytes, size);
}

static void draw_over(void *context, const StageParts *parts) {
    const View *view = context;
    social_draw(view->social, parts);
    inspector_draw(view->inspector, parts);
    bulletin_draw(&view->bulletin, parts);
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

// With no window, the output's size is not one that anybody sees.
static ScaleMode scale_mode_of(const View *view, const GameInfo *game) {
    return view->windowed ? game->scale_mode : SCALE_FIT;
}

static Status follow_game(View *view, Error *error) {
    const GameInfo *game = connection_game(view->connection);
    view->edition = connection_edition(view->connection);
    view->uses_pointer = game->uses_pointer;
    display_rename(view->display, game->title);
    stage_set_size(view->stage, game->width, game->height, scale_mode_of(view, game));
    controls_set_game(view->controls, game);
    ui_set_game(view->ui, game);
    social_set_game(view->social, game);
    return name_textures(view->stage, view->connection, error);
}

static Status build(View *view, const ViewOptions *options, Error *error) {
    const GameInfo *game = connection_game(options->connection);
    const StageOptions stage = {.renderer = display_renderer(view->display),
                                .width = game->width,
                                .height = game->height,
                                .scale_mode = scale_mode_of(view, game),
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
    view->inspector =
        inspector_create(&(InspectorOptions){.send = send_control,
                                             .context = view->connection,
                                             .is_open = view->overlay->shown & OVERLAY_INSPECTOR});
    if (!view->inspector || !view->loader || !view->controls || !view->ui || !view->social) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to show the game");
    }
    connection_set_control_handler(view->connection, inspector_receive, view->inspector);
    if (options->windowed) {
        view->sound = (SpeakerOptions){options->folder, options->log, options->volume_percent,
                                       options->is_muted};
        view->speaker = speaker_create(&view->sound);
    }
    view->reloads = connection_rebriefs(view->connection);
    return follow_game(view, error);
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
    inspector_destroy(view->inspector);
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
    const bool is_typing = ui_is_typing(view->ui) || social_is_typing(view->social) ||
                           inspector_is_typing(view->inspector);
    if (view->windowed && is_typing != (SDL_IsTextInputActive() == SDL_TRUE)) {
        (is_typing ? SDL_StartTextInput : SDL_StopTextInput)();
    }
}

bool view_offer_to_widgets(View *view, const SDL_Event *event) {
    const bool is_taken = inspector_handle(view->inspector, event) ||
                          bulletin_handle(&view->bulletin, event) ||
                          social_handle(view->social, event) || ui_handle(view->ui, event) ||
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

Status view_set_folder(View *view, const Folder *folder, Error *error) {
    art_loader_set_folder(view->loader, folder);
    if (view->windowed) {
        view->sound.folder = folder;
        view->speaker = speaker_renew(view->speaker, &view->sound);
    }
    return stage_set_folder(view->stage, folder, error);
}

static void announce_reload(View *view) {
    const uint32_t reloads = connection_rebriefs(view->connection);
    if (view->is_up_to_date && reloads != view->reloads) {
        view->reloads = reloads;
        log_write(view->log, LOG_INFO, "showing the new %s",
                  connection_game(view->connection)->title);
        if (view->windowed) {
            bulletin_toast(&view->bulletin, connection_rebrief_cause(view->connection));
        }
    }
}

Status view_update(View *view, bool awaits_files, double now, Error *error) {
    Status status = connection_edition(view->connection) == view->edition
                        ? STATUS_OK
                        : follow_game(view, error);
    if (status == STATUS_OK) {
        const float density = view->windowed ? stage_density(view->stage) : 1;
        status = art_loader_update(view->loader, density, now, error);
    }
    view->is_up_to_date = !awaits_files && !art_loader_is_busy(view->loader);
    stage_expect_art(view->stage, !view->is_up_to_date);
    announce_reload(view);
    if (connection_state(view->connection) == CONNECTION_PLAYING) {
        inspector_update(view->inspector, now);
    }
    bulletin_update(&view->bulletin, view->connection, now);
    return status;
}

bool view_is_up_to_date(const View *view) {
    return view->is_up_to_date;
}

bool view_has_art(const View *view) {
    return art_loader_has_loaded(view->loader) && speaker_has_loaded(view->speaker);
}

void view_draw(View *view, const Picture *picture) {
    if (display_is_minimised(view->display)) {
        ui_look_away(view->ui);
        hearing_play(view->speaker, view->stage, picture);
        return;
    }
    view->has_begun |= view_has_art(view);
    if (view->has_begun) {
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
    hearing_play(view->speaker, view->stage, picture); // After drawing, which moves the camera.
    SDL_RenderPresent(display_renderer(view->display));
}

bool view_wants_to_leave(const View *view) {
    return social_wants_to_leave(view->social);
}

Status view_save_png(View *view, const Picture *picture, const char *path, Error *error) {
    return stage_save_png(view->stage, picture, path, error);
}
