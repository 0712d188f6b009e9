// An emitter, playing at the origin or wherever it was last put, and starting again when it ends.
#include "client/tools/exhibit_emitter.h"

#include "client/tools/marks.h"
#include "client/tools/neighbours.h"
#include "shared/base/utf8.h"
#include "shared/content/emitter_shelf.h"
#include "shared/node/emitter_keys.h"

static const Box SIGHT = {-400, -300, 400, 300};
static const double REST_SECONDS = 0.25; // Between two playings.
// Each change leaves a swarm to live out its life, so a drag must not make one in every frame.
static const double CHANGE_SECONDS = 0.1;

typedef struct {
    Exhibit *exhibit;
    Catalog *catalog; // Of the images that the file itself leads to.
    Folder *images;   // Of the textures that have been chosen since, or NULL.
    Emitter emitter;
    bool has_changed; // Since it was started.
    double started;
    uint32_t name_count;
    char names[EMITTER_FRAMES_MAX][TEXTURE_NAME_BYTES];
} Fountain;

static void destroy(void *self) {
    catalog_destroy(((Fountain *)self)->catalog);
    folder_close(((Fountain *)self)->images);
    free(self);
}

static Status number_texture(const void *context, const char *name, uint32_t *number,
                             Error *error) {
    Fountain *fountain = *(Fountain *const *)context;
    Exhibit *exhibit = fountain->exhibit;
    if (fountain->name_count == EMITTER_FRAMES_MAX) {
        return error_set(error, STATUS_FULL, "give at most %d textures", EMITTER_FRAMES_MAX);
    }
    if (!catalog_find(fountain->catalog, name) && !neighbours_find_texture(exhibit->folder, name)) {
        Error warning;
        error_format(&warning,
                     "%s: the texture \"%s\" was not found; put a PNG, JPEG or SVG file of that "
                     "name beside it",
                     exhibit->path, name);
        exhibit_warn(exhibit, warning.message);
    }
    utf8_copy(fountain->names[fountain->name_count], TEXTURE_NAME_BYTES, name);
    *number = ++fountain->name_count;
    return STATUS_OK;
}

// Reads it as a game would, now with textures.
static Status read_with_textures(Fountain *fountain, Error *error) {
    const Exhibit *exhibit = fountain->exhibit;
    char name[FOLDER_PATH_BYTES];
    snprintf(name, sizeof name, "%.*s", (int)(strrchr(exhibit->path, '.') - exhibit->path),
             exhibit->path);
    EmitterShelf *shelf = NULL;
    const EmitterFile *file = NULL;
    Status status = catalog_create(exhibit->folder, &fountain->catalog, error);
    if (status == STATUS_OK) {
        const TextureLookup textures = {&fountain, number_texture};
        status = emitter_shelf_create(exhibit->folder, textures, &shelf, error);
    }
    if (status == STATUS_OK) {
        status = emitter_shelf_lookup(shelf).find(shelf, name, &file, error);
    }
    if (status == STATUS_OK) {
        fountain->emitter = file->emitter;
    }
    emitter_shelf_destroy(shelf);
    return status;
}

Status exhibit_emitter_begin(Exhibit *exhibit, Error *error) {
    Fountain *fountain = calloc(1, sizeof *fountain);
    if (!fountain) {
        return exhibit_no_memory(exhibit, error);
    }
    fountain->exhibit = exhibit;
    fountain->emitter = emitter_keys_defaults();
    exhibit->kind = &EXHIBIT_EMITTER;
    exhibit->self = fountain;
    exhibit->bounds = SIGHT;
    exhibit->ground = 0x000000FF; // What particle editors show, and so what most were tuned on.
    return STATUS_OK;
}

static Status read_emitter(Exhibit *exhibit, Error *error) {
    EmitterSummary summary;
    bool is_meant = false;
    const Status status =
        emitter_summarise(exhibit->folder, exhibit->path, (EmitterWarnings){exhibit_warn, exhibit},
                          &summary, &is_meant, error);
    if (status != STATUS_OK) {
        return is_meant ? status : STATUS_OK;
    }
    if (exhibit_emitter_begin(exhibit, error) != STATUS_OK) {
        return STATUS_NO_MEMORY;
    }
    exhibit->facts = json_pack("{ss sI sf ss}", "kind", "emitter", "max_particles",
                               (json_int_t)summary.max_particles, "lifetime", summary.lifetime,
                               "mode", summary.mode);
    return read_with_textures(exhibit->self, error);
}

static Status start(Exhibit *exhibit, Error *error) {
    Fountain *fountain = exhibit->self;
    fountain->emitter.start_tick = (uint32_t)(exhibit->seconds * EXHIBIT_TICK_RATE);
    fountain->started = exhibit->seconds;
    fountain->has_changed = false;
    Blob **declared =
        &exhibit->nodes.items[EXHIBIT_FIRST_NODE].appearance.declared[DECLARED_EMITTER];
    blob_release(*declared);
    *declared = NULL;
    return emitter_keys_encode(&fountain->emitter, declared, error);
}

static Status load_art(const Fountain *fountain, const Folder *folder, Stage *stage, Error *error) {
    const char *names[EMITTER_FRAMES_MAX] = {0};
    for (uint32_t i = 0; i < fountain->name_count; i++) {
        names[i] = fountain->names[i];
    }
    Art *art = NULL;
    Status status = art_load(folder, fmaxf(1, stage_density(stage)), &art, error);
    status = status == STATUS_OK ? stage_set_art(stage, art, error) : status;
    return status == STATUS_OK ? stage_set_texture_names(stage, names, fountain->name_count, error)
                               : status;
}

static Status mount(Exhibit *exhibit, Stage *stage, Error *error) {
    const Status status = exhibit_add_node(exhibit, (Vec2){0, 0})
                              ? start(exhibit, error)
                              : exhibit_no_memory(exhibit, error);
    return status == STATUS_OK ? load_art(exhibit->self, exhibit->folder, stage, error) : status;
}

void exhibit_emitter_recipe(const Exhibit *exhibit, Recipe *out) {
    const Fountain *fountain = exhibit->self;
    *out = (Recipe){.emitter = fountain->emitter};
    out->emitter.start_tick = 0;
    for (uint32_t i = 0; i < out->emitter.frames.count; i++) {
        uint32_t *number = &out->emitter.frames.textures[i];
        utf8_copy(out->textures[i], TEXTURE_NAME_BYTES, fountain->names[*number - 1]);
        *number = i + 1;
    }
}

// From a folder that is opened afresh, as the exhibit's own knows the file as it was at first.
static Status change_textures(Fountain *fountain, Stage *stage, Error *error) {
    const Exhibit *exhibit = fountain->exhibit;
    Folder *images = NULL;
    Status status = folder_open_loose(folder_path(exhibit->folder), &images, error);
    if (status != STATUS_OK) {
        return status;
    }
    for (uint32_t i = 0; i < fountain->name_count; i++) {
        const char *name = fountain->names[i];
        const CatalogTexture *known =
            fountain->catalog
                ? catalog_texture(fountain->catalog, catalog_find(fountain->catalog, name))
                : NULL;
        if (!(known && known->files[0] && folder_find(images, known->files[0]->path)) &&
            !neighbours_find_texture(images, name)) {
            status = error_set(error, STATUS_NOT_FOUND,
                               "the texture \"%s\" was not found; give the name of an image in "
                               "the game or beside this file, without its extension",
                               name);
        }
    }
    const Status loaded = load_art(fountain, images, stage, error);
    folder_close(loaded == STATUS_OK ? fountain->images : images);
    fountain->images = loaded == STATUS_OK ? images : fountain->images;
    return loaded == STATUS_OK ? status : loaded;
}

Status exhibit_emitter_play(Exhibit *exhibit, Stage *stage, const Recipe *recipe, Error *error) {
    Fountain *fountain = exhibit->self;
    fountain->emitter = recipe->emitter;
    fountain->has_changed = true;
    bool is_same = fountain->name_count == recipe->emitter.frames.count;
    fountain->name_count = recipe->emitter.frames.count;
    for (uint32_t i = 0; i < fountain->name_count; i++) {
        is_same &= strcmp(fountain->names[i], recipe->textures[i]) == 0;
        utf8_copy(fountain->names[i], TEXTURE_NAME_BYTES, recipe->textures[i]);
    }
    return is_same ? STATUS_OK : change_textures(fountain, stage, error);
}

static void advance(Exhibit *exhibit) {
    const Fountain *fountain = exhibit->self;
    const Emitter *emitter = &fountain->emitter;
    const double births =
        emitter->birth_rate > 0 ? emitter->total / (double)emitter->birth_rate : 0;
    const double end = (double)emitter->start_tick / EXHIBIT_TICK_RATE + births +
                       (double)emitter_longest_life(emitter);
    const double age = exhibit->seconds - fountain->started;
    const bool is_due = fountain->has_changed
                            ? age >= CHANGE_SECONDS || exhibit->seconds == 0
                            : emitter->total > 0 && exhibit->seconds > end + REST_SECONDS;
    Error error;
    if ((is_due || age < 0) && start(exhibit, &error) != STATUS_OK) {
        exhibit_warn(exhibit, error.message);
    }
}

static void point_at(Exhibit *exhibit, Vec2 point) {
    float *numbers = exhibit->nodes.items[EXHIBIT_FIRST_NODE].appearance.numbers;
    numbers[NUMBER_X] = point.x;
    numbers[NUMBER_Y] = point.y;
}

static void annotate(const Exhibit *exhibit, const StageParts *parts) {
    if (exhibit->shows_shapes) {
        const float *numbers = exhibit->nodes.items[EXHIBIT_FIRST_NODE].appearance.numbers;
        const Vec2 place = {numbers[NUMBER_X], numbers[NUMBER_Y]};
        marks_cross(parts, transform_point(parts->canvas->views[SPACE_SCENE], place), MARKS_GREEN);
    }
}

const ExhibitKind EXHIBIT_EMITTER = {
    .help = "Click: move it  ·  Right drag or arrows: pan  ·  C: origin",
    .read = read_emitter,
    .destroy = destroy,
    .mount = mount,
    .advance = advance,
    .point_at = point_at,
    .annotate = annotate};
