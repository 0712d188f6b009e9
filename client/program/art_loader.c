#include "client/program/art_loader.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "client/draw/packing.h"
#include "client/draw/progress_bar.h"

#define DENSITY_TOLERANCE 0.08F
#define SETTLE_SECONDS 0.25 // So that dragging a window's corner loads once, at the end.

typedef struct {
    PackingOptions options;
    PackCache cache;
    PackingProgress progress;
    // The thread's, until it sets `done`.
    Art *art;
    Status status;
    Error error;
    atomic_bool done;
} Job;

struct ArtLoader {
    SDL_Renderer *renderer;
    Stage *stage;
    const Log *log;
    Job job;            // The present one, or the last.
    SDL_Thread *thread; // NULL between jobs.
    bool has_loaded;
    bool must_load;
    float wanted_density;
    double wanted_since;
};

static int run_job(void *context) {
    Job *job = context;
    job->status = art_load_with(&job->options, &job->art, &job->error);
    atomic_store(&job->done, true);
    return 0;
}

static Status start_job(ArtLoader *loader, Error *error) {
    loader->must_load = false;
    loader->job.art = NULL;
    loader->job.options.density = loader->wanted_density;
    atomic_store(&loader->job.progress.done, 0);
    atomic_store(&loader->job.progress.total, 0);
    atomic_store(&loader->job.done, false);
    loader->thread = SDL_CreateThread(run_job, "art", &loader->job);
    if (!loader->thread) {
        return error_set(error, STATUS_SYSTEM, "cannot start to load the art: %s", SDL_GetError());
    }
    return STATUS_OK;
}

static Status finish_job(ArtLoader *loader, Error *error) {
    SDL_WaitThread(loader->thread, NULL);
    loader->thread = NULL;
    if (loader->job.status != STATUS_OK) {
        *error = loader->job.error;
        return loader->job.status;
    }
    const Status status = stage_set_art(loader->stage, loader->job.art, error);
    loader->has_loaded |= status == STATUS_OK;
    return status;
}

static bool is_outdated(const ArtLoader *loader, double now) {
    const float difference = fabsf(loader->wanted_density - loader->job.options.density);
    return difference > DENSITY_TOLERANCE * loader->job.options.density &&
           now - loader->wanted_since >= SETTLE_SECONDS;
}

// SDL's software renderer would have to turn each such frame back, every time that it is drawn.
static bool draws_turned_frames_well(SDL_Renderer *renderer) {
    SDL_RendererInfo info;
    return SDL_GetRendererInfo(renderer, &info) == 0 && !(info.flags & SDL_RENDERER_SOFTWARE);
}

ArtLoader *art_loader_create(const Folder *folder, SDL_Renderer *renderer, Stage *stage,
                             const Log *log) {
    ArtLoader *loader = calloc(1, sizeof *loader);
    if (loader) {
        loader->stage = stage;
        loader->log = log;
        loader->renderer = renderer;
        Job *job = &loader->job;
        job->cache = pack_cache_of_user();
        job->options = (PackingOptions){.folder = folder,
                                        .may_turn = draws_turned_frames_well(renderer),
                                        .cache = job->cache.folder.text[0] ? &job->cache : NULL,
                                        .progress = &job->progress};
        loader->must_load = true;
    }
    return loader;
}

static void cancel_job(ArtLoader *loader) {
    if (loader->thread) {
        atomic_store(&loader->job.progress.is_cancelled, true);
        SDL_WaitThread(loader->thread, NULL);
        art_destroy(loader->job.art);
        loader->thread = NULL;
        atomic_store(&loader->job.progress.is_cancelled, false);
    }
}

void art_loader_destroy(ArtLoader *loader) {
    if (loader) {
        cancel_job(loader);
        free(loader);
    }
}

void art_loader_set_folder(ArtLoader *loader, const Folder *folder) {
    cancel_job(loader);
    loader->job.options.folder = folder;
    loader->must_load = true;
}

bool art_loader_is_busy(const ArtLoader *loader) {
    return loader->must_load || loader->thread;
}

Status art_loader_update(ArtLoader *loader, float density, double now, Error *error) {
    if (density != loader->wanted_density) {
        loader->wanted_density = density;
        loader->wanted_since = now;
    }
    Status status = STATUS_OK;
    if (loader->thread) {
        if (atomic_load(&loader->job.done)) {
            status = finish_job(loader, error);
        }
    } else if (loader->must_load || is_outdated(loader, now)) {
        status = start_job(loader, error);
    }
    if (status != STATUS_OK && loader->has_loaded) {
        log_write(loader->log, LOG_WARNING, "%s", error->message);
        return STATUS_OK;
    }
    return status;
}

void art_loader_draw_progress(ArtLoader *loader) {
    const unsigned total = atomic_load(&loader->job.progress.total);
    const unsigned done = atomic_load(&loader->job.progress.done);
    progress_bar_draw(loader->renderer, total ? (float)done / (float)total : 0);
}

bool art_loader_has_loaded(const ArtLoader *loader) {
    return loader->has_loaded;
}
