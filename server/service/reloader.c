#include "server/service/reloader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "server/host/workshop.h"
#include "server/service/control.h"
#include "server/service/service_parts.h"
#include "server/watch/watch.h"

enum { REST_PER_LISTING = 10 }; // So that watching takes a tenth of a core at most.

typedef struct {
    const char *folder;
    FolderWatch *watch;
    Edition *edition; // The newest, or NULL.
} Subject;

struct Reloader {
    Service *service;
    uv_thread_t thread;
    bool has_thread;
    uv_mutex_t lock;
    uv_cond_t bell;
    bool is_stopping; // Under the lock.
    Subject subjects[];
};

typedef struct {
    uint32_t game;
    Edition *edition; // NULL for a failure.
    const Error *failure;
    bool is_stand_in;
} News;

static Status take_news(Lobby *lobby, double now, void *context, Error *error) {
    const News *news = context;
    return news->edition
               ? workshop_reload(lobby, news->game, news->edition, now, error)
               : workshop_report(lobby, news->game, news->failure, news->is_stand_in, error);
}

static bool spread(const Reloader *reloader, News news) {
    const Service *service = reloader->service;
    bool is_known_to_all = true;
    for (uint32_t i = 0; i < service->options.workers; i++) {
        Error error;
        if (errands_call(worker_errands(service->workers[i]), take_news, &news, CONTROL_WAIT_MS,
                         &error) != STATUS_OK) {
            log_write(service->options.log, LOG_WARNING, "will try to reload again: %s",
                      error.message);
            is_known_to_all = false;
        }
    }
    return is_known_to_all;
}

static bool has_warning(const Game *game, const char *text) {
    for (uint32_t i = 0; game_warning(game, i); i++) {
        if (strcmp(game_warning(game, i), text) == 0) {
            return true;
        }
    }
    return false;
}

static void log_reload(const Log *log, const Game *former, const Game *game) {
    const char *name = game_info(game)->name;
    log_write(log, LOG_INFO, "reloaded %s", name);
    for (uint32_t i = 0; game_warning(game, i); i++) {
        if (!has_warning(former, game_warning(game, i))) {
            log_write(log, LOG_WARNING, "%s: %s", name, game_warning(game, i));
        }
    }
}

static void load(Reloader *reloader, uint32_t game) {
    const ServiceOptions *options = &reloader->service->options;
    Subject *subject = &reloader->subjects[game];
    Edition *edition = NULL;
    Error failure;
    const bool has_loaded = edition_load(subject->folder, &edition, &failure) == STATUS_OK;
    // A file that makes no sense may be half written, so the error waits for the rest of it.
    const bool is_sure = has_loaded || 1000 * watch_stillness(subject->watch) >= WATCH_DOUBT_MS;
    if (!is_sure || !watch_is_unchanged(subject->watch) ||
        !spread(reloader, (News){game, edition, &failure, .is_stand_in = false})) {
        edition_release(edition);
        return;
    }
    watch_accept(subject->watch);
    if (has_loaded) {
        log_reload(options->log, subject->edition ? subject->edition->game : options->games[game],
                   edition->game);
        edition_release(subject->edition);
        subject->edition = edition;
    } else {
        log_write(options->log, LOG_ERROR, "cannot reload %s: %s",
                  game_info(options->games[game])->name, failure.message);
    }
}

// False once it is to stop.
static bool rest(Reloader *reloader, double seconds) {
    uv_mutex_lock(&reloader->lock);
    if (!reloader->is_stopping) {
        (void)uv_cond_timedwait(&reloader->bell, &reloader->lock, (uint64_t)(seconds * 1e9));
    }
    const bool goes_on = !reloader->is_stopping;
    uv_mutex_unlock(&reloader->lock);
    return goes_on;
}

static void run(void *context) {
    Reloader *reloader = context;
    // The quicker of two rounds counts, as one alone may have been held up by other programs.
    double listing_seconds = 0, former_seconds = 0;
    while (rest(reloader, fmax(RELOADER_POLL_MS / 1000.0,
                               REST_PER_LISTING * fmin(listing_seconds, former_seconds)))) {
        former_seconds = listing_seconds;
        listing_seconds = 0;
        for (uint32_t i = 0; i < reloader->service->options.game_count; i++) {
            const double start = worker_now();
            const bool is_saved = watch_poll(reloader->subjects[i].watch, start);
            listing_seconds += worker_now() - start;
            if (is_saved) {
                load(reloader, i);
            }
        }
    }
}

static bool add_subject(Reloader *reloader, uint32_t game) {
    const ServiceOptions *options = &reloader->service->options;
    const StandIn *stand_in = options->stand_ins ? options->stand_ins[game] : NULL;
    Subject *subject = &reloader->subjects[game];
    subject->folder = stand_in ? stand_in->folder : folder_path(game_folder(options->games[game]));
    subject->watch = watch_create(subject->folder);
    return subject->watch &&
           (!stand_in || spread(reloader, (News){game, NULL, &stand_in->failure, true}));
}

Status reloader_start(Service *service, Reloader **out, Error *error) {
    *out = NULL;
    const uint32_t count = service->options.game_count;
    Reloader *reloader = calloc(1, sizeof *reloader + count * sizeof(Subject));
    if (!reloader) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to watch the games' files");
    }
    reloader->service = service;
    REQUIRE(uv_mutex_init(&reloader->lock) == 0 && uv_cond_init(&reloader->bell) == 0);
    bool is_ready = true;
    for (uint32_t i = 0; is_ready && i < count; i++) {
        is_ready = add_subject(reloader, i);
    }
    reloader->has_thread = is_ready && uv_thread_create(&reloader->thread, run, reloader) == 0;
    if (!reloader->has_thread) {
        reloader_stop(reloader);
        return error_set(error, STATUS_SYSTEM, "no resources left to watch the games' files");
    }
    *out = reloader;
    return STATUS_OK;
}

void reloader_stop(Reloader *reloader) {
    if (!reloader) {
        return;
    }
    uv_mutex_lock(&reloader->lock);
    reloader->is_stopping = true;
    uv_cond_signal(&reloader->bell);
    uv_mutex_unlock(&reloader->lock);
    if (reloader->has_thread) {
        uv_thread_join(&reloader->thread);
    }
    for (uint32_t i = 0; i < reloader->service->options.game_count; i++) {
        watch_destroy(reloader->subjects[i].watch);
        edition_release(reloader->subjects[i].edition);
    }
    uv_cond_destroy(&reloader->bell);
    uv_mutex_destroy(&reloader->lock);
    free(reloader);
}
