#include "client/program/visit.h"

#include <SDL.h>
#include <inttypes.h>
#include <math.h>

#include "client/draw/progress_bar.h"
#include "client/program/shutter.h"
#include "client/program/supplies.h"
#include "client/program/view.h"
#include "shared/base/seconds.h"

#define JOINING_STEP_SECONDS 0.002
// A goodbye that is lost leaves the player's seat taken until the server notices the silence.
#define GOODBYE_SECONDS 0.5

typedef struct {
    const VisitOptions *options;
    Report *report;
    Link *link;
    Connection *connection;
    Display *display; // NULL until the game is known, unless the options have one.
    Supplies supplies;
    View *view; // NULL until the game's files are there.
    Overlay overlay;
    Shutter *shutter; // NULL in a window.
    double playing_since;
    uint32_t notices; // Those that have been logged.
    bool over;
} Visit;

static void sleep_until(double time) {
    const double left = time - seconds_steady();
    if (left > 0) {
        SDL_Delay((Uint32)lround(1000 * left));
    }
}

static Status begin_loading(Visit *visit, Error *error) {
    const Settings *settings = visit->options->settings;
    const GameInfo *game = connection_game(visit->connection);
    if (visit->display) {
        display_rename(visit->display, game->title);
    } else {
        const Status status = display_create(game, !settings->screenshot, &visit->display, error);
        if (status != STATUS_OK) {
            return status;
        }
        display_set_full_screen(visit->display, settings->full_screen);
    }
    const FetchOptions fetch = {.local = visit->options->folder,
                                .cache_bytes_max = (uint64_t)settings->cache_megabytes << 20};
    supplies_begin(&visit->supplies, visit->connection, fetch);
    return STATUS_OK;
}

static Status open_view_once_supplied(Visit *visit, Error *error) {
    const Settings *settings = visit->options->settings;
    ViewOptions view = {.connection = visit->connection,
                        .log = visit->options->log,
                        .display = visit->display,
                        .overlay = &visit->overlay,
                        .volume_percent = settings->volume_percent,
                        .is_muted = settings->is_muted,
                        .windowed = !settings->screenshot};
    const Status status = supplies_take(&visit->supplies, &view.folder, error);
    const FetchProgress progress = supplies_progress(&visit->supplies);
    visit->report->downloaded_bytes = progress.bytes_received;
    if (view.folder) {
        return view_create(&view, &visit->view, error);
    }
    SDL_Renderer *renderer = display_renderer(visit->display);
    progress_bar_draw(renderer, (float)progress.bytes_done / fmaxf((float)progress.bytes_total, 1));
    SDL_RenderPresent(renderer);
    return status;
}

// Files that cannot be had are no reason to leave a match that is being played.
static Status refresh_view(Visit *visit, double now, Error *error) {
    const Folder *folder = NULL;
    if (supplies_take(&visit->supplies, &folder, error) != STATUS_OK) {
        log_write(visit->options->log, LOG_WARNING, "keeping the old art: %s", error->message);
    }
    visit->report->downloaded_bytes = supplies_progress(&visit->supplies).bytes_received;
    const Status status = folder ? view_set_folder(visit->view, folder, error) : STATUS_OK;
    return status == STATUS_OK
               ? view_update(visit->view, supplies_are_coming(&visit->supplies), now, error)
               : status;
}

static void take_events(Visit *visit) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if ((visit->display && display_handle(visit->display, &event)) ||
            (visit->view && view_offer_to_widgets(visit->view, &event))) {
            continue;
        }
        visit->report->closed_window |= event.type == SDL_QUIT;
        if (event.type == SDL_QUIT || overlay_confirms_quit(&visit->overlay, &event)) {
            visit->over = true;
        } else if (visit->view) {
            overlay_handle(&visit->overlay, &event);
            view_handle(visit->view, &event);
        }
    }
    visit->over |= visit->view && view_wants_to_leave(visit->view);
}

static Status exchange(Visit *visit, double now, Error *error) {
    Transport *transport = link_transport(visit->link);
    transport_receive(transport, now);
    for (TransportEvent event; transport_next(transport, &event);) {
        connection_handle(visit->connection, &event, now);
    }
    if (visit->view) {
        const InputFrame input = view_take_input(visit->view);
        connection_set_input(visit->connection, &input);
    }
    const Status status = supplies_send(&visit->supplies, error);
    connection_advance(visit->connection, now);
    transport_flush(transport, now);
    return status;
}

static void keep_report(Visit *visit, double now) {
    Report *report = visit->report;
    if (!report->has_played) {
        report->has_played = true;
        visit->playing_since = now;
        report->match_id = connection_match_id(visit->connection);
        report->player_id = connection_player_id(visit->connection);
        report->link_at_start = link_counters(visit->link);
        const char *code = connection_code(visit->connection);
        log_write(visit->options->log, LOG_INFO, "%s %s in match %" PRIu32 "%s%s",
                  connection_is_spectator(visit->connection) ? "watching" : "playing",
                  connection_game(visit->connection)->title, report->match_id,
                  *code ? ", whose code is " : "", code);
    }
    report->seconds = now - visit->playing_since;
    report->link = link_counters(visit->link);
    report->connection = connection_stats(visit->connection);
    report->mirror = mirror_stats(connection_mirror(visit->connection));
}

// A local server writes to the same terminal, and has said it already.
static void log_notice(Visit *visit) {
    const Notice *notice = connection_notice(visit->connection);
    const uint32_t count = connection_notices(visit->connection);
    if (count != visit->notices && notice->kind != NOTICE_NONE && !visit->options->local) {
        log_write(visit->options->log, notice->kind == NOTICE_REMARK ? LOG_INFO : LOG_WARNING, "%s",
                  notice->text);
    }
    visit->notices = count;
}

static Status play_frame(Visit *visit, double now, Error *error) {
    const Settings *settings = visit->options->settings;
    keep_report(visit, now);
    log_notice(visit);
    overlay_update(&visit->overlay, visit->connection, visit->report);
    const Picture picture = connection_sample(visit->connection);
    const bool is_due = visit->report->seconds >= settings->after_seconds;
    if (!settings->screenshot || !view_is_up_to_date(visit->view) ||
        !(is_due || shutter_take_press(visit->shutter))) {
        view_draw(visit->view, &picture);
        return STATUS_OK;
    }
    const Status status = view_save_png(visit->view, &picture, settings->screenshot, error);
    visit->report->saved_screenshot = status == STATUS_OK;
    visit->over = is_due;
    if (status == STATUS_OK && !is_due) {
        log_write(visit->options->log, LOG_INFO, "saved a screenshot, and playing on");
    }
    return status;
}

static Status show_game(Visit *visit, double now, Error *error) {
    Status status = visit->supplies.connection ? STATUS_OK : begin_loading(visit, error);
    if (status == STATUS_OK) {
        status =
            visit->view ? refresh_view(visit, now, error) : open_view_once_supplied(visit, error);
    }
    if (status != STATUS_OK || !visit->view) {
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

static const char *explain_failure(const Visit *visit) {
    const Error *objection = visit->options->objection;
    return connection_distrusts_server(visit->connection) && objection && *objection->message
               ? objection->message
               : connection_message(visit->connection);
}

static Status run_frame(Visit *visit, double now, Error *error) {
    take_events(visit);
    if (visit->over) {
        return STATUS_OK;
    }
    LocalServer *local = visit->options->local;
    Status status = local ? local_server_poll(local, error) : STATUS_OK;
    status = status == STATUS_OK ? exchange(visit, now, error) : status;
    if (status != STATUS_OK) {
        return status;
    }
    switch (connection_state(visit->connection)) {
    case CONNECTION_JOINING:
        return STATUS_OK;
    case CONNECTION_FAILED:
        return error_set(error, STATUS_SYSTEM, "%s", explain_failure(visit));
    case CONNECTION_ENDED:
        visit->over = true;
        return STATUS_OK;
    default:
        return show_game(visit, now, error);
    }
}

static Status run_frames(Visit *visit, Error *error) {
    while (!visit->over) {
        const double now = seconds_steady();
        const Status status = run_frame(visit, now, error);
        if (status != STATUS_OK) {
            return status;
        }
        sleep_until(now +
                    (visit->view ? display_frame_seconds(visit->display) : JOINING_STEP_SECONDS));
    }
    const bool ended = connection_state(visit->connection) == CONNECTION_ENDED;
    if (visit->options->settings->screenshot && !visit->report->saved_screenshot) {
        return error_set(error, STATUS_SYSTEM, "no screenshot was saved: %s",
                         ended ? connection_message(visit->connection) : "interrupted");
    }
    if (ended) {
        error_format(&visit->report->farewell, "%s", connection_message(visit->connection));
        log_write(visit->options->log, LOG_INFO, "%s", connection_message(visit->connection));
    }
    return STATUS_OK;
}

static void say_goodbye(Visit *visit) {
    Transport *transport = link_transport(visit->link);
    connection_destroy(visit->connection);
    const double deadline = seconds_steady() + GOODBYE_SECONDS;
    do {
        const double now = seconds_steady();
        transport_receive(transport, now);
        for (TransportEvent ignored; transport_next(transport, &ignored);) {
        }
        transport_flush(transport, now);
        sleep_until(now + JOINING_STEP_SECONDS);
    } while (link_is_closing(visit->link) && seconds_steady() < deadline);
}

Status visit_run(const VisitOptions *options, Report *report, Error *error) {
    *report = (Report){0};
    Visit visit = {.options = options, .report = report, .display = options->display};
    overlay_parse(options->settings->show, &visit.overlay.shown);
    LinkOptions link = link_default_options();
    link.impairment = options->settings->impairment;
    Status status = link_create(&link, &visit.link, error);
    if (status != STATUS_OK) {
        return status;
    }
    ConnectionOptions connection = options->wish;
    connection.transport = link_transport(visit.link);
    status = connection_create(&connection, seconds_steady(), &visit.connection, error);
    if (status == STATUS_OK) {
        visit.shutter = options->settings->screenshot ? shutter_create() : NULL;
        status = run_frames(&visit, error);
    }
    say_goodbye(&visit);
    view_destroy(visit.view);
    supplies_free(&visit.supplies);
    if (!options->display) {
        display_destroy(visit.display);
    }
    link_destroy(visit.link);
    shutter_destroy(visit.shutter);
    return status;
}
