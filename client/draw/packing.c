#include "client/draw/packing.h"

#include <SDL_image.h>
#include <sodium.h>
#include <stdlib.h>

#include "client/draw/chores.h"
#include "shared/content/image_info.h"
#include "shared/content/name.h"

enum { DIGEST_STEPS = 1, DECODE_STEPS = 6, PACK_STEPS = 2 }; // For each texture, roughly by time.

static const float DENSITY_MIN = 0.125F, DENSITY_MAX = 4;
static const uint64_t PIXELS_MAX = (uint64_t)BINS_MAX * PAGE_SIDE_MAX * PAGE_SIDE_MAX;

// What a texture is made from. Those of one group, and within it those of one file, are adjacent.
typedef struct {
    const CatalogTexture *texture;
    const FolderFile *file;
    CatalogRegion region;
    const char *atlas; // With `is_nearest`, this decides the group.
    bool is_nearest;
    uint32_t group;
    uint32_t sharers; // In the first of a file: how many it has. Zero in the others.
    PackKey digest;   // In the first of a file: of its bytes.
} Source;

typedef struct {
    PackingOptions options;
    Packing *packing;
    uint32_t count;
    Source *sources;
    Cutout *cutouts; // For each source.
    atomic_uint_least64_t pixels;
} Job;

static int compare_groups(const Source *first, const Source *second) {
    const int order = name_compare(first->atlas, second->atlas);
    return order ? order : first->is_nearest - second->is_nearest;
}

static int compare_sources(const void *a, const void *b) {
    const Source *first = a, *second = b;
    int order = compare_groups(first, second);
    order = order ? order : strcmp(first->file->path, second->file->path);
    return order ? order : name_compare(first->texture->name, second->texture->name);
}

static void sort_sources(Job *job, const CatalogTexture *textures) {
    const bool apart = !job->options.is_one_pack;
    for (uint32_t i = 0; i < job->count; i++) {
        const CatalogTexture *texture = &textures[i];
        const int variant = image_choose_variant(texture, job->options.density);
        job->sources[i] = (Source){.texture = texture,
                                   .file = texture->files[variant],
                                   .region = texture->regions[variant],
                                   .atlas = apart ? texture->atlas : "",
                                   .is_nearest = apart && texture->is_nearest};
    }
    qsort(job->sources, job->count, sizeof(Source), compare_sources);
    Source *leader = NULL;
    for (Source *source = job->sources; source < job->sources + job->count; source++) {
        const bool opens_group = !leader || compare_groups(leader, source) != 0;
        job->packing->group_count += opens_group;
        source->group = job->packing->group_count - 1;
        leader = opens_group || leader->file != source->file ? source : leader;
        leader->sharers++;
    }
}

static bool form_groups(Job *job) {
    Packing *packing = job->packing;
    packing->groups = calloc(packing->group_count + 1, sizeof *packing->groups);
    for (uint32_t i = 0; packing->groups && i < job->count; i++) {
        PackingGroup *group = &packing->groups[job->sources[i].group];
        packing->textures[i] = job->sources[i].texture;
        if (group->count++ == 0) {
            group->textures = &packing->textures[i];
            group->is_nearest = job->sources[i].is_nearest;
        }
    }
    return packing->groups != NULL;
}

static Status advance(Job *job, uint32_t steps, Error *error) {
    atomic_fetch_add(&job->options.progress->done, steps);
    return atomic_load(&job->options.progress->is_cancelled)
               ? error_set(error, STATUS_SYSTEM, "loading was cancelled")
               : STATUS_OK;
}

// Every reading renews the digest, so that a file that is saved during a load is cached as what it
// has become. The digest resists collisions, as the games of strangers share the cache.
static Status read_file(const Job *job, Source *source, Blob **out, Error *error) {
    const char *path = source->file->path;
    const Status status = (image_info_is_vector(path) ? folder_read_text : folder_read)(
        job->options.folder, path, out, error);
    if (status == STATUS_OK && job->options.cache) {
        crypto_generichash(source->digest.bytes, sizeof source->digest.bytes, (*out)->bytes,
                           (*out)->size, NULL, 0);
    }
    return status;
}

static Status digest_file(void *context, uint32_t index, Error *error) {
    Job *job = context;
    Source *source = &job->sources[index];
    Blob *file = NULL;
    const Status status =
        source->sharers && job->options.cache ? read_file(job, source, &file, error) : STATUS_OK;
    blob_release(file);
    return status == STATUS_OK ? advance(job, DIGEST_STEPS, error) : status;
}

static uint32_t first_of(const Job *job, const PackingGroup *group) {
    return (uint32_t)(group->textures - job->packing->textures);
}

// The density counts only through the files that it chooses and the size of drawings, so that
// resizing a window finds the same pack wherever it would make the same one.
static PackKey key_of(const Job *job, const PackingGroup *group) {
    crypto_generichash_state state;
    PackKey key;
    crypto_generichash_init(&state, NULL, 0, sizeof key.bytes);
    const SDL_version *decoder = IMG_Linked_Version();
    const uint8_t method[] = {PACK_CACHE_VERSION, job->options.may_turn, decoder->major,
                              decoder->minor, decoder->patch};
    crypto_generichash_update(&state, method, sizeof method);
    const Source *sources = &job->sources[first_of(job, group)];
    for (const Source *source = sources; source < sources + group->count; source++) {
        const float density = image_info_is_vector(source->file->path) ? job->options.density : 0;
        const struct {
            PackKey digest;
            CatalogRegion region;
            uint32_t color_key;
            float scale[2];
        } facts = {source->digest,
                   source->region,
                   source->texture->color_key,
                   {density * source->texture->width, density * source->texture->height}};
        crypto_generichash_update(&state, (const uint8_t *)&facts, sizeof facts);
    }
    crypto_generichash_final(&state, key.bytes, sizeof key.bytes);
    return key;
}

static Status count_pixels(Job *job, const Image *image, const Source *source, Error *error) {
    const uint64_t pixels = (uint64_t)image->width * (uint64_t)image->height;
    if (atomic_fetch_add(&job->pixels, pixels) + pixels <= PIXELS_MAX) {
        return STATUS_OK;
    }
    return error_set(error, STATUS_FULL,
                     "with \"%s\", the images pass %d million pixels; use fewer or smaller ones",
                     source->texture->name, (int)(PIXELS_MAX / 1000000));
}

static Status recall_group(void *context, uint32_t index, Error *error) {
    Job *job = context;
    PackingGroup *group = &job->packing->groups[index];
    group->was_cached =
        job->options.cache &&
        pack_cache_read(job->options.cache, key_of(job, group), group->count, &group->pack);
    return advance(job, group->was_cached ? group->count * (DECODE_STEPS + PACK_STEPS) : 0, error);
}

static Status cut_out(Job *job, uint32_t index, const Image *image, Error *error) {
    const Source *source = &job->sources[index];
    Status status =
        cutout_make(image, source->region, source->texture->color_key, &job->cutouts[index], error);
    if (status != STATUS_OK) {
        return error_prefix(error, status, "%s: the texture \"%s\": ", source->file->path,
                            source->texture->name);
    }
    status = count_pixels(job, &job->cutouts[index].image, source, error);
    return status == STATUS_OK ? advance(job, DECODE_STEPS, error) : status;
}

static Status decode_file(void *context, uint32_t index, Error *error) {
    Job *job = context;
    Source *source = &job->sources[index];
    if (source->sharers == 0 || job->packing->groups[source->group].was_cached) {
        return STATUS_OK;
    }
    Blob *file = NULL;
    Image image = {0};
    Status status = read_file(job, source, &file, error);
    if (status == STATUS_OK) {
        status = image_decode(file, source->file->path, source->texture, job->options.density,
                              &image, error);
    }
    blob_release(file);
    for (uint32_t i = 0; status == STATUS_OK && i < source->sharers; i++) {
        status = cut_out(job, index + i, &image, error);
    }
    image_free(&image);
    return status;
}

static Status pack_group(void *context, uint32_t index, Error *error) {
    Job *job = context;
    PackingGroup *group = &job->packing->groups[index];
    if (group->was_cached) {
        return STATUS_OK;
    }
    Cutout *cutouts = &job->cutouts[first_of(job, group)];
    const Status status =
        pack_create(cutouts, group->count, job->options.may_turn, &group->pack, error);
    for (uint32_t i = 0; i < group->count; i++) {
        image_free(&cutouts[i].image);
    }
    if (status == STATUS_OK && job->options.cache) {
        pack_cache_write(job->options.cache, key_of(job, group), &group->pack);
    }
    return status == STATUS_OK ? advance(job, group->count * PACK_STEPS, error) : status;
}

static Status run_stages(Job *job, Error *error) {
    // Both libraries would otherwise set themselves up in whichever threads came first.
    IMG_Init(IMG_INIT_PNG | IMG_INIT_JPG | IMG_INIT_TIF);
    if (sodium_init() < 0) {
        job->options.cache = NULL;
    }
    atomic_fetch_add(&job->options.progress->total,
                     job->count * (DIGEST_STEPS + DECODE_STEPS + PACK_STEPS));
    const uint32_t groups = job->packing->group_count;
    Status status = chores_run(digest_file, job, job->count, error);
    status = status == STATUS_OK ? chores_run(recall_group, job, groups, error) : status;
    status = status == STATUS_OK ? chores_run(decode_file, job, job->count, error) : status;
    status = status == STATUS_OK ? chores_run(pack_group, job, groups, error) : status;
    if (job->options.cache) {
        pack_cache_prune(job->options.cache);
    }
    return status;
}

Status packing_run(const PackingOptions *options, const CatalogTexture *textures, uint32_t count,
                   Packing *out, Error *error) {
    *out = (Packing){0};
    if (count == 0) {
        return STATUS_OK;
    }
    PackingProgress unwatched = {0};
    Job job = {.options = *options, .packing = out, .count = count};
    job.options.density = SDL_clamp(options->density, DENSITY_MIN, DENSITY_MAX);
    job.options.progress = options->progress ? options->progress : &unwatched;
    job.sources = calloc(count, sizeof *job.sources);
    job.cutouts = calloc(count, sizeof *job.cutouts);
    out->textures = calloc(count, sizeof *out->textures);
    const bool has_memory = job.sources && job.cutouts && out->textures;
    if (has_memory) {
        sort_sources(&job, textures);
    }
    const Status status =
        has_memory && form_groups(&job)
            ? run_stages(&job, error)
            : error_set(error, STATUS_NO_MEMORY, "no memory for the game's images");
    for (uint32_t i = 0; job.cutouts && i < count; i++) {
        image_free(&job.cutouts[i].image);
    }
    free(job.cutouts);
    free(job.sources);
    return status;
}

void packing_free(Packing *packing) {
    for (uint32_t i = 0; packing->groups && i < packing->group_count; i++) {
        pack_free(&packing->groups[i].pack);
    }
    free(packing->groups);
    free(packing->textures);
    *packing = (Packing){0};
}
