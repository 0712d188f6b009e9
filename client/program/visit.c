#include "client/program/visit.h"

#include <SDL.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <uv.h>

#include "client/program/view.h"

#define JOINING_STEP_SECONDS 0.002
// A goodbye that is lost leaves the player's seat taken until the server notices the silence.
#define GOODBYE_SECONDS 0.5

typedef struct {
    const VisitOptions *options;
    Report *report;
    Link *link;
    Connection *connection;
    Folder *bundled; // The art, when the options name none.
    View *view;      // NULL until the game is known.
    Overlay overlay;
    double playing_since;
    bool over;
} Visit;

static double seconds_now(void) {
    return (double)uv_hrtime() / 1e9;
}

static void sleep_until(double time) {
    const double left = time - seconds_now();
    if (left > 0) {
        SDL_Delay((Uint32)lround(1000 * left));
    }
}

// The name comes from the server, so it is looked up in a list and never taken as a path.
static Status open_bundled_art(Visit *visit, const char *name, Error *error) {
    BundledGames games;
    folder_list_bundled(&games);
    for (uint32_t i = 0; i < games.count; i++) {
        if (strcmp(games.names[i], name) == 0) {
            char path[FOLDER_PATH_BYTES + FOLDER_NAME_BYTES];
            snprintf(path, sizeof path, "%s/%s", games.path, games.names[i]);
            return folder_open(path, &visit->bundled, error);
        }
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "the server is playing \"%s\", which did not come with this client; get a "
                     "copy of that game's folder, and add --game FOLDER",
                     name);
}

static Status open_view(Visit *visit, Error *error) {
    const VisitOptions *options = visit->options;
    if (!options->folder) {
        const char *name = connection_game(visit->connection)->name;
        const Status status = open_bundled_art(visit, name, error);
        if (status != STATUS_OK) {
            return status;
        }
    }
    const ViewOptions view = {.connection = visit->connection,
                              .folder = options->folder ? options->folder : visit->bundled,
                              .log = options->log,
                              .overlay = &visit->overlay,
                              .volume_percent = options->settings->volume_percent,
                              .is_muted = options->settings->is_muted,
                              .full_screen = options->settings->full_screen,
                              .windowed = !options->settings->screenshot};
    return view_create(&view, &visit->view, error);
}

static void take_events(Visit *visit) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (visit->view && view_offer_to_widgets(visit->view, &event)) {
            continue;
        }
        if (event.type == SDL_QUIT || overlay_confirms_quit(&visit->overlay, &event)) {
            visit->over = true;
        } else if (visit->view) {
            overlay_handle(&visit->overlay, &event);
            view_handle(visit->view, &event);
        }
    }
}

static void exchange(Visit *visit, double now) {
    Transport *transport = link_transport(visit->link);
    transport_receive(transport, now);
    for (TransportEvent event; transport_next(transport, &event);) {
        connection_handle(visit->connection, &event, now);
    }
    if (visit->view) {
        const InputFrame input = view_take_input(visit->view);
        connection_set_input(visit->connection, &input);
    }
    connection_advance(visit->connection, now);
    transport_flush(transport, now);
}

static void keep_report(Visit *visit, double now) {
    Report *report = visit->report;
    if (!report->player_id) {
        visit->playing_since = now;
        report->match_id = connection_match_id(visit->connection);
        report->player_id = connection_player_id(visit->connection);
        report->link_at_start = link_counters(visit->link);
        log_write(visit->options->log, LOG_INFO, "playing %s in match %" PRIu32,
                  connection_game(visit->connection)->title, report->match_id);
    }
    report->seconds = now - visit->playing_since;
    report->link = link_counters(visit->link);
    report->connection = connection_stats(visit->connection);
    report->mirror = mirror_stats(connection_mirror(visit->connection));
}

static Status play_frame(Visit *visit, double now, Error *error) {
    const Settings *settings = visit->options->settings;
    keep_report(visit, now);
    overlay_update(&visit->overlay, visit->connection, visit->report);
    const Picture picture =
        mirror_sample(connection_mirror(visit->connection), connection_tick(visit->connection));
    if (!settings->screenshot || visit->report->seconds < settings->after_seconds) {
        view_draw(visit->view, &picture);
        return STATUS_OK;
    }
    const Status status = view_save_png(visit->view, &picture, settings->screenshot, error);
    visit->report->saved_screenshot = status == STATUS_OK;
    visit->over = true;
    return status;
}

static Status show_game(Visit *visit, double now, Error *error) {
    Status status = visit->view ? STATUS_OK : open_view(visit, error);
    if (status == STATUS_OK) {
        status = view_load_art(visit->view, now, error);
    }
    if (status != STATUS_OK) {
        return status;
    }
    if (connection_state(visit->connection) == CONNECTION_PLAYING) {
        return play_frame(visit, now, error);
    }
    if (view_has_art(visit->view)) {
        connection_ready(visit->connection, now);
    }
    const Picture nothing = {.tick_rate = connection_game(visit->connection)->tick_rate};
    view_draw(visit->view, &nothing);
    return STATUS_OK;
}

static Status run_frame(Visit *visit, double now, Error *error) {
    take_events(visit);
    if (visit->over) {
        return STATUS_OK;
    }
    if (visit->options->local) {
        const Status status = local_server_poll(visit->options->local, error);
        if (status != STATUS_OK) {
            return status;
        }
    }
    exchange(visit, now);
    switch (connection_state(visit->connection)) {
    case CONNECTION_JOINING:
        return STATUS_OK;
    case CONNECTION_FAILED:
        return error_set(error, STATUS_SYSTEM, "%s", connection_message(visit->connection));
    case CONNECTION_ENDED:
        visit->over = true;
        return STATUS_OK;
    default:
        return show_game(visit, now, error);
    }
}

static Status run_frames(Visit *visit, Error *error) {
    while (!visit->over) {
        const double now = seconds_now();
        const Status status = run_frame(visit, now, error);
        if (status != STATUS_OK) {
            return status;
        }
        sleep_until(now + (visit->view ? view_frame_seconds(visit->view) : JOINING_STEP_SECONDS));
    }
    const bool ended = connection_state(visit->connection) == CONNECTION_ENDED;
    if (visit->options->settings->screenshot && !visit->report->saved_screenshot) {
        return error_set(error, STATUS_SYSTEM, "no screenshot was saved: %s",
                         ended ? connection_message(visit->connection) : "interrupted");
    }
    if (ended) {
        log_write(visit->options->log, LOG_INFO, "%s", connection_message(visit->connection));
    }
    return STATUS_OK;
}

static void say_goodbye(Visit *visit) {
    Transport *transport = link_transport(visit->link);
    connection_destroy(visit->connection);
    const double deadline = seconds_now() + GOODBYE_SECONDS;
    do {
        const double now = seconds_now();
        transport_receive(transport, now);
        for (TransportEvent ignored; transport_next(transport, &ignored);) {
        }
        transport_flush(transport, now);
        sleep_until(now + JOINING_STEP_SECONDS);
    } while (link_is_closing(visit->link) && seconds_now() < deadline);
}

Status visit_run(const VisitOptions *options, Report *report, Error *error) {
    *report = (Report){0};
    Visit visit = {.options = options, .report = report};
    overlay_parse(options->settings->show, &visit.overlay.shown);
    LinkOptions link = link_default_options();
    link.impairment = options->settings->impairment;
    Status status = link_create(&link, &visit.link, error);
    if (status != STATUS_OK) {
        return status;
    }
    const ConnectionOptions connection = {.transport = link_transport(visit.link),
                                          .server = options->server,
                                          .game = options->game,
                                          .name = options->settings->name,
                                          .match_id = options->match_id};
    status = connection_create(&connection, seconds_now(), &visit.connection, error);
    if (status == STATUS_OK) {
        status = run_frames(&visit, error);
    }
    say_goodbye(&visit);
    view_destroy(visit.view);
    folder_close(visit.bundled);
    link_destroy(visit.link);
    return status;
}
