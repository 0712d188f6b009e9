#include "client/program/cinema.h"

#include <math.h>

#include "client/input/controls.h"
#include "client/program/art_loader.h"
#include "client/program/display.h"
#include "client/program/hearing.h"
#include "client/ui/ui.h"
#include "client/watch/deck.h"
#include "client/watch/props.h"
#include "shared/base/seconds.h"

#define LONGEST_STEP_SECONDS 0.25
#define EFFECTS_SPEED_MAX 2.0 // Any faster and they are only noise.
// Particles, transitions and a smoothed camera depend on the frames before a screenshot.
enum { RUN_UP_FRAMES = 60, RUN_UP_FRAMES_PER_SECOND = 30 };

typedef struct {
    const CinemaOptions *options;
    bool windowed;
    Display *display;
    Stage *stage;
    ArtLoader *loader;
    Ui *ui;             // Only draws the widgets.
    Controls *controls; // Only opens the controllers.
    Speaker *speaker;
    Props *props;
    const RecordingTake *take; // The one that the stage is set for.
    bool awaits_art;
    Deck deck;
    uint32_t jumps; // The playhead's, as last heard.
    bool has_warned;
} Cinema;

static void warn(void *context, const char *message) {
    const Cinema *cinema = context;
    log_write(cinema->options->log, LOG_WARNING, "%s", message);
}

static void draw_over(void *context, const StageParts *parts) {
    Cinema *cinema = context;
    if (cinema->windowed) {
        deck_draw(&cinema->deck, parts);
    }
}

static void ignore_gesture(void *context, const Gesture *gesture) {
    (void)context;
    (void)gesture;
}

static Status name_textures(Cinema *cinema, uint32_t take, Error *error) {
    Reader reader;
    Status status = recording_read_textures(cinema->options->recording, take, &reader, error);
    ARRAY(char *) names = {0};
    while (status == STATUS_OK && reader.left > 0) {
        const msgpack_object_str text = reader_text(&reader);
        char *name = strndup(text.size ? text.ptr : "", text.size);
        if (!name || !array_push(&names, name)) {
            free(name);
            status = error_set(error, STATUS_NO_MEMORY, "no memory for the textures' names");
        }
    }
    if (status == STATUS_OK) {
        status = stage_set_texture_names(cinema->stage, (const char *const *)names.items,
                                         names.count, error);
    }
    for (uint32_t i = 0; i < names.count; i++) {
        free(names.items[i]);
    }
    array_free(&names);
    return status;
}

static Status change_art(Cinema *cinema, uint32_t take, Error *error) {
    const CinemaOptions *options = cinema->options;
    Props *props;
    Status status = props_unpack(options->recording, take, &props, error);
    if (status != STATUS_OK) {
        return status;
    }
    const Folder *folder = props_folder(props);
    art_loader_set_folder(cinema->loader, folder);
    if (cinema->windowed) {
        const SpeakerOptions sound = {folder, options->log, options->settings->volume_percent,
                                      options->settings->is_muted};
        cinema->speaker = speaker_renew(cinema->speaker, &sound);
    }
    status = stage_set_folder(cinema->stage, folder, error);
    props_destroy(cinema->props);
    cinema->props = props;
    cinema->awaits_art = true;
    return status;
}

static Status follow_take(Cinema *cinema, Error *error) {
    const uint32_t index = screening_take(cinema->options->screening);
    const RecordingTake *former = cinema->take;
    const RecordingTake *take = recording_take(cinema->options->recording, index);
    if (take == former) {
        return STATUS_OK;
    }
    cinema->take = take;
    const GameInfo *game = &take->game;
    cinema->deck.step_seconds = 1.0 / game->tick_rate;
    display_rename(cinema->display, game->title);
    stage_set_size(cinema->stage, game->width, game->height,
                   cinema->windowed ? game->scale_mode : SCALE_FIT);
    const Status status =
        former && former->art == take->art ? STATUS_OK : change_art(cinema, index, error);
    return status == STATUS_OK ? name_textures(cinema, index, error) : status;
}

static Status load_art(Cinema *cinema, Error *error) {
    const float density = cinema->windowed ? stage_density(cinema->stage) : 1;
    const Status status = art_loader_update(cinema->loader, density, seconds_steady(), error);
    cinema->awaits_art &=
        art_loader_is_busy(cinema->loader) || !speaker_has_loaded(cinema->speaker);
    return status;
}

static Status build(Cinema *cinema, Error *error) {
    const CinemaOptions *options = cinema->options;
    const GameInfo *game =
        &recording_take(options->recording, screening_take(options->screening))->game;
    Status status = display_create(game, cinema->windowed, &cinema->display, error);
    if (status != STATUS_OK) {
        return status;
    }
    display_set_full_screen(cinema->display, options->settings->full_screen);
    const StageOptions stage = {.renderer = display_renderer(cinema->display),
                                .width = game->width,
                                .height = game->height,
                                .overlay = draw_over,
                                .overlay_context = cinema,
                                .warn = warn,
                                .context = cinema};
    status = stage_create(&stage, &cinema->stage, error);
    if (status != STATUS_OK) {
        return status;
    }
    cinema->loader = art_loader_create(NULL, stage.renderer, cinema->stage, options->log);
    cinema->ui = ui_create(&(UiOptions){cinema->stage, game, ignore_gesture, NULL});
    cinema->controls = controls_create(game);
    return cinema->loader && cinema->ui && cinema->controls
               ? STATUS_OK
               : error_set(error, STATUS_NO_MEMORY, "no memory to show the recording");
}

static void take_events(Cinema *cinema, const Viewport *viewport) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_RENDER_DEVICE_RESET || event.type == SDL_RENDER_TARGETS_RESET) {
            stage_forget_textures(cinema->stage);
        }
        if (!display_handle(cinema->display, &event)) {
            speaker_handle(cinema->speaker, &event);
            controls_handle(cinema->controls, &event);
            deck_handle(&cinema->deck, &event, viewport);
        }
    }
}

// Music cannot be slowed or hurried, so it plays at the true speed alone.
static void play_sounds(Cinema *cinema, Picture picture) {
    const Playhead *playhead = &cinema->deck.playhead;
    const bool is_playing = deck_is_playing(&cinema->deck);
    if (!is_playing || playhead->speed != 1 || playhead->jumps != cinema->jumps) {
        speaker_stop_music(cinema->speaker);
        picture.count = 0;
    }
    if (!is_playing || playhead->speed > EFFECTS_SPEED_MAX) {
        picture.event_count = 0;
    }
    cinema->jumps = playhead->jumps;
    hearing_play(cinema->speaker, cinema->stage, &picture);
}

static void draw_frame(Cinema *cinema) {
    const Deck *deck = &cinema->deck;
    if (cinema->awaits_art) {
        art_loader_draw_progress(cinema->loader);
        SDL_RenderPresent(display_renderer(cinema->display));
        return;
    }
    const Picture picture = screening_sample(cinema->options->screening, deck_player(deck));
    if (!display_is_minimised(cinema->display)) {
        stage_set_shot(cinema->stage, deck->camera.roams ? &deck->camera.shot : NULL);
        stage_draw(cinema->stage, &picture);
        SDL_RenderPresent(display_renderer(cinema->display));
    }
    play_sounds(cinema, picture);
}

static Status run_frame(Cinema *cinema, double seconds, Error *error) {
    const Viewport viewport = stage_viewport(cinema->stage);
    take_events(cinema, &viewport);
    deck_advance(&cinema->deck, cinema->awaits_art ? 0 : seconds, &viewport);
    if (screening_move(cinema->options->screening, cinema->deck.playhead.seconds, error) !=
            STATUS_OK &&
        !cinema->has_warned) {
        cinema->has_warned = true;
        warn(cinema, error->message);
    }
    Status status = follow_take(cinema, error);
    status = status == STATUS_OK ? load_art(cinema, error) : status;
    if (status == STATUS_OK) {
        draw_frame(cinema);
    }
    return status;
}

static Status show_in_window(Cinema *cinema, Error *error) {
    double before = seconds_steady();
    Status status = run_frame(cinema, 0, error);
    if (status == STATUS_OK) {
        log_write(cinema->options->log, LOG_INFO, "watching %s, %s long", cinema->take->game.title,
                  playhead_clock(cinema->deck.playhead.length).text);
    }
    while (status == STATUS_OK && !cinema->deck.wants_to_leave) {
        const double now = seconds_steady();
        status = run_frame(cinema, fmin(now - before, LONGEST_STEP_SECONDS), error);
        before = now;
        const double left = now + display_frame_seconds(cinema->display) - seconds_steady();
        SDL_Delay((Uint32)(1000 * fmax(0, left)));
    }
    if (status == STATUS_OK) {
        log_write(cinema->options->log, LOG_INFO, "stopped at %s",
                  playhead_clock(cinema->deck.playhead.seconds).text);
    }
    return status;
}

static Status await_art(Cinema *cinema, Error *error) {
    Status status = follow_take(cinema, error);
    while (status == STATUS_OK && cinema->awaits_art) {
        SDL_Delay(1);
        status = SDL_QuitRequested()
                     ? error_set(error, STATUS_SYSTEM, "no screenshot was saved: interrupted")
                     : load_art(cinema, error);
    }
    return status;
}

static Status save_screenshot(Cinema *cinema, Error *error) {
    const CinemaOptions *options = cinema->options;
    const double length = cinema->deck.playhead.length;
    const double wanted = options->from_seconds + options->settings->after_seconds * options->speed;
    if (wanted > length) {
        log_write(options->log, LOG_WARNING,
                  "the recording ends after %.2f seconds; saving its end", length);
    }
    for (int left = RUN_UP_FRAMES;; left--) {
        const double seconds = fmin(wanted, length) - (double)left / RUN_UP_FRAMES_PER_SECOND;
        Status status = screening_move(options->screening, seconds, error);
        status = status == STATUS_OK ? await_art(cinema, error) : status;
        if (status != STATUS_OK) {
            return status;
        }
        const uint32_t player = deck_player(&cinema->deck);
        const Picture picture = screening_sample(options->screening, player);
        if (left > 0) {
            stage_draw(cinema->stage, &picture);
            continue;
        }
        if (options->has_player && player != options->player) {
            warn(cinema, "that player is not in the match then; saving a spectator's view");
        }
        return stage_save_png(cinema->stage, &picture, options->settings->screenshot, error);
    }
}

Status cinema_run(const CinemaOptions *options, Error *error) {
    Cinema cinema = {.options = options,
                     .windowed = !options->settings->screenshot,
                     .deck = {.playhead = playhead_make(screening_length(options->screening)),
                              .is_cut = recording_is_cut(options->recording),
                              .members = screening_members(options->screening),
                              .has_choice = options->has_player,
                              .choice = options->player}};
    playhead_seek(&cinema.deck.playhead, options->from_seconds);
    cinema.deck.playhead.speed = options->speed;
    cinema.deck.playhead.is_paused = options->is_paused;
    Status status = build(&cinema, error);
    if (status == STATUS_OK) {
        status = (cinema.windowed ? show_in_window : save_screenshot)(&cinema, error);
    }
    controls_destroy(cinema.controls);
    ui_destroy(cinema.ui);
    speaker_destroy(cinema.speaker);
    art_loader_destroy(cinema.loader);
    stage_destroy(cinema.stage);
    props_destroy(cinema.props);
    display_destroy(cinema.display);
    return status;
}
