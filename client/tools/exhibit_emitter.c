// An emitter, playing at the origin or wherever it was last put, and starting again when it ends.
#include "client/tools/exhibit.h"
#include "client/tools/marks.h"
#include "client/tools/neighbours.h"
#include "shared/base/utf8.h"
#include "shared/content/emitter_shelf.h"
#include "shared/node/emitter_keys.h"

static const Box SIGHT = {-400, -300, 400, 300};
static const double REST_SECONDS = 0.25; // Between two playings.

typedef struct {
    Exhibit *exhibit;
    Catalog *catalog; // Of the images that the file itself leads to.
    Emitter emitter;
    uint32_t name_count;
    char names[EMITTER_FRAMES_MAX][TEXTURE_NAME_BYTES];
} Fountain;

static void destroy(void *self) {
    catalog_destroy(((Fountain *)self)->catalog);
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

static Status read_emitter(Exhibit *exhibit, Error *error) {
    EmitterSummary summary;
    bool is_meant = false;
    const Status status =
        emitter_summarise(exhibit->folder, exhibit->path, (EmitterWarnings){exhibit_warn, exhibit},
                          &summary, &is_meant, error);
    if (status != STATUS_OK) {
        return is_meant ? status : STATUS_OK;
    }
    Fountain *fountain = calloc(1, sizeof *fountain);
    if (!fountain) {
        return exhibit_no_memory(exhibit, error);
    }
    fountain->exhibit = exhibit;
    exhibit->self = fountain;
    exhibit->bounds = SIGHT;
    exhibit->ground = 0x000000FF; // What particle editors show, and so what most were tuned on.
    exhibit->facts = json_pack("{ss sI sf ss}", "kind", "emitter", "max_particles",
                               (json_int_t)summary.max_particles, "lifetime", summary.lifetime,
                               "mode", summary.mode);
    return read_with_textures(fountain, error);
}

static Status start(Exhibit *exhibit, Error *error) {
    Fountain *fountain = exhibit->self;
    fountain->emitter.start_tick = (uint32_t)(exhibit->seconds * EXHIBIT_TICK_RATE);
    Blob **declared =
        &exhibit->nodes.items[EXHIBIT_FIRST_NODE].appearance.declared[DECLARED_EMITTER];
    blob_release(*declared);
    *declared = NULL;
    return emitter_keys_encode(&fountain->emitter, declared, error);
}

static Status mount(Exhibit *exhibit, Stage *stage, Error *error) {
    const Fountain *fountain = exhibit->self;
    const char *names[EMITTER_FRAMES_MAX] = {0};
    for (uint32_t i = 0; i < fountain->name_count; i++) {
        names[i] = fountain->names[i];
    }
    Art *art = NULL;
    Status status = exhibit_add_node(exhibit, (Vec2){0, 0}) ? start(exhibit, error)
                                                            : exhibit_no_memory(exhibit, error);
    if (status == STATUS_OK) {
        status = art_load(exhibit->folder, fmaxf(1, stage_density(stage)), &art, error);
    }
    status = status == STATUS_OK ? stage_set_art(stage, art, error) : status;
    return status == STATUS_OK ? stage_set_texture_names(stage, names, fountain->name_count, error)
                               : status;
}

static void advance(Exhibit *exhibit) {
    const Emitter *emitter = &((const Fountain *)exhibit->self)->emitter;
    const double births =
        emitter->birth_rate > 0 ? emitter->total / (double)emitter->birth_rate : 0;
    const double end = (double)emitter->start_tick / EXHIBIT_TICK_RATE + births +
                       (double)emitter_longest_life(emitter);
    Error error;
    if (emitter->total > 0 && exhibit->seconds > end + REST_SECONDS &&
        start(exhibit, &error) != STATUS_OK) {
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
