// A Particle Designer file as our own keys, so that it plays as Starling or cocos2d would play it.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "shared/base/utf8.h"
#include "shared/content/catalog.h"
#include "shared/content/designer.h"
#include "shared/content/image_info.h"
#include "shared/content/name.h"
#include "shared/math/elementary.h"

enum { KEYS_BYTES = 4096, ALPHA = 3 };

// OpenGL's numbers for the factors of a blend.
enum {
    FACTOR_ZERO = 0,
    FACTOR_ONE = 1,
    FACTOR_SOURCE = 768,
    FACTOR_LESS_SOURCE = 769,
    FACTOR_ALPHA = 770,
    FACTOR_LESS_ALPHA = 771,
    FACTOR_SCREEN_ALPHA = 772,
    FACTOR_LESS_SCREEN_ALPHA = 773,
    FACTOR_SCREEN = 774,
};

static const double DEGREE = ELEMENTARY_PI / 180;
static const double FRAME_SECONDS = 1.0 / 60;
static const double SAME_AS_START = -1; // What cocos2d makes of an end size or radius.

typedef struct {
    Writer writer;
    uint32_t count;
} Keys;

static Writer *begin(Keys *keys, const char *name, const char *suffix) {
    char whole[64];
    snprintf(whole, sizeof whole, "%s%s", name, suffix);
    writer_string(&keys->writer, whole);
    keys->count++;
    return &keys->writer;
}

static void put_number(Keys *keys, const char *name, double value) {
    writer_double(begin(keys, name, ""), value + 0.0); // Minus zero would be sent as a change.
}

static void put_pair(Keys *keys, const char *name, double x, double y) {
    writer_array(begin(keys, name, ""), 2);
    writer_double(&keys->writer, x + 0.0);
    writer_double(&keys->writer, y + 0.0);
}

static void put_varied(Keys *keys, const char *name, Varied varied, double unit) {
    put_number(keys, name, varied.value * unit);
    writer_double(begin(keys, name, "_range"), fabs(2 * varied.variance * unit));
}

static void put_color(Keys *keys, const char *name, const Varied color[4]) {
    unsigned bits = 0;
    writer_array(begin(keys, name, "_range"), 3);
    for (int i = 0; i < 3; i++) {
        writer_double(&keys->writer, fmin(2 * fabs(color[i].variance), 2));
        bits = bits << 8 | (unsigned)(fmin(fmax(color[i].value, 0), 1) * 255 + 0.5);
    }
    char text[16];
    snprintf(text, sizeof text, "#%06x", bits);
    writer_string(begin(keys, name, ""), text);
}

// Both engines bear maxParticles in a lifetime, but only while fewer than that are alive. A
// variance above the lifetime makes the mean life longer, as none is below zero, and then the rate
// is that at which places come free.
static void put_births(Keys *keys, const Design *design) {
    const double life = fmax(design->lifetime.value, 0), variance = fabs(design->lifetime.variance);
    const double living = variance > life ? (life + variance) / (2 * variance) : 1;
    const double mean = variance > life ? living * (life + variance) / 2 : life;
    const double most = floor(design->max_particles);
    const double eager =
        design->emission_rate > 0 ? design->emission_rate : most / fmax(life, 1e-6);
    double rate = fmin(eager, most / fmax(mean, FRAME_SECONDS));
    if (design->duration >= 0) {
        const double duration = fmax(design->duration, FRAME_SECONDS);
        const double filling = most * fmin(1 / living, duration / FRAME_SECONDS);
        const double total =
            fmax(floor(fmin(eager * duration, filling + rate * duration) + 0.5), 1);
        put_number(keys, "total", fmin(total, UINT32_MAX));
        rate = total / duration;
    }
    put_number(keys, "birth_rate", fmin(rate, EMITTER_NUMBER_MAX));
    put_varied(keys, "lifetime", (Varied){life, variance}, 1);
}

// Starling's y is down. With a yCoordFlipped of -1, cocos2d moves a particle against its velocity.
static void put_gravity_mode(Keys *keys, const Design *design) {
    const double up = design->is_pex ? -1 : 1;
    const double way = !design->is_pex && design->y_flipped < 0 ? -1 : 1;
    put_pair(keys, "position_range", 2 * fabs(design->position_variance[0]),
             2 * fabs(design->position_variance[1]));
    put_varied(keys, "angle", design->angle, up * DEGREE);
    put_varied(keys, "speed", design->speed, way);
    put_pair(keys, "acceleration", design->gravity[0] * way, design->gravity[1] * way * up);
    put_varied(keys, "radial_acceleration", design->radial, way);
    put_varied(keys, "tangential_acceleration", design->tangential, way * up);
}

// Both engines put a particle on the side opposite its angle.
static void put_radial_mode(Keys *keys, const Design *design) {
    const double up = design->is_pex || design->y_flipped < 0 ? -1 : 1;
    put_varied(keys, "angle", (Varied){design->angle.value + 180, design->angle.variance},
               up * DEGREE);
    put_varied(keys, "orbit_speed", design->orbit_speed, up * DEGREE);
    put_varied(keys, "radius", design->start_radius, 1);
    if (design->is_pex || design->end_radius.value != SAME_AS_START) {
        put_varied(keys, "end_radius", design->end_radius, 1);
    }
}

// A size is a width. Starling keeps the texture's shape, and cocos2d makes a square of it.
static void put_sizes(Keys *keys, const Design *design, double tallness) {
    const double width = fmax(design->start_size.value, 1);
    put_pair(keys, "size", width, design->is_pex ? width * tallness : width);
    put_varied(keys, "scale",
               (Varied){fmax(design->start_size.value, 0), design->start_size.variance}, 1 / width);
    if (design->is_pex || design->end_size.value != SAME_AS_START) {
        put_varied(keys, "end_scale", design->end_size, 1 / width);
    }
}

// Both engines turn clockwise.
static void put_rotations(Keys *keys, const Design *design) {
    Varied start = design->start_rotation, end = design->end_rotation;
    if (design->rotation_is_direction != 0 && design->emitter_type == 0) {
        put_number(keys, "facing", 1);
        end = (Varied){end.value - start.value, fmax(fabs(end.variance), fabs(start.variance))};
        start = (Varied){0, 0};
    }
    put_varied(keys, "rotation", start, -DEGREE);
    put_varied(keys, "end_rotation", end, -DEGREE);
}

static int on_opaque_screen(double factor) {
    return (int)factor == FACTOR_SCREEN_ALPHA        ? FACTOR_ONE
           : (int)factor == FACTOR_LESS_SCREEN_ALPHA ? FACTOR_ZERO
                                                     : (int)factor;
}

static void put_blend(Keys *keys, const Design *design, const char *path,
                      EmitterWarnings warnings) {
    static const struct {
        int source, destination;
        const char *name;
    } FITS[] = {
        {FACTOR_ALPHA, FACTOR_LESS_ALPHA, "alpha"},
        {FACTOR_ONE, FACTOR_LESS_ALPHA, "alpha"},
        {FACTOR_ALPHA, FACTOR_ONE, "add"},
        {FACTOR_ONE, FACTOR_ONE, "add"},
        {FACTOR_SCREEN, FACTOR_LESS_ALPHA, "multiply"},
        {FACTOR_SCREEN, FACTOR_ZERO, "multiply"},
        {FACTOR_ZERO, FACTOR_SOURCE, "multiply"},
        {FACTOR_ONE, FACTOR_ZERO, "replace"},
    };
    const int source = on_opaque_screen(design->blend_source);
    const int destination = on_opaque_screen(design->blend_destination);
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(FITS); i++) {
        name = FITS[i].source == source && FITS[i].destination == destination ? FITS[i].name : name;
    }
    if (!name) {
        name = destination == FACTOR_ONE || destination == FACTOR_LESS_SOURCE ? "add" : "alpha";
        emitter_warn(warnings,
                     "%s: blendFuncSource %d with blendFuncDestination %d is not supported; it is "
                     "drawn with the blend \"%s\"",
                     path, (int)design->blend_source, (int)design->blend_destination, name);
    }
    writer_string(begin(keys, "blend", ""), name);
    if (source != FACTOR_ONE || destination != FACTOR_ONE) { // There, alpha dims nothing.
        put_varied(keys, "alpha", design->start_color[ALPHA], 1);
        put_varied(keys, "end_alpha", design->end_color[ALPHA], 1);
    }
}

// The catalogue's name for an image file.
static void name_texture(const char *path, char name[FOLDER_PATH_BYTES]) {
    utf8_copy(name, FOLDER_PATH_BYTES, emitter_last_part(path));
    char *dot = strrchr(name, '.');
    if (dot) {
        *dot = 0;
    }
    if (name_has_suffix(name, "@1x") || name_has_suffix(name, "@2x") ||
        name_has_suffix(name, "@3x")) {
        *strrchr(name, '@') = 0;
    }
}

static const FolderFile *image_elsewhere(const Folder *folder, const char *name) {
    for (uint32_t i = 0; i < folder_file_count(folder); i++) {
        const FolderFile *file = folder_file(folder, i);
        char other[FOLDER_PATH_BYTES];
        if (!name_has_prefix(emitter_last_part(file->path), name)) { // Far quicker than the rest.
            continue;
        }
        name_texture(file->path, other);
        if (name_compare(name, other) == 0 && image_info_is_image(file->path)) {
            return file;
        }
    }
    return NULL;
}

static Status put_texture(Keys *keys, const Folder *folder, const char *path, const Design *design,
                          double *tallness, Error *error) {
    const FolderFile *file = designer_named_image(folder, path, design);
    char name[FOLDER_PATH_BYTES];
    name_texture(design->texture_path, name);
    if (!file && design->texture_data) {
        file = folder_find(folder, path);
        utf8_copy(name, sizeof name, emitter_last_part(path));
    } else if (!file) {
        file = image_elsewhere(folder, name); // Failing that, it may be a frame of a sheet.
    }
    ImageInfo info = {.width = 1, .height = 1};
    const Status status = file && design->is_pex
                              ? image_info_read(folder, file->path, TEXTURE_SIDE_MAX, &info, error)
                              : STATUS_OK;
    *tallness = (double)(info.height / info.width);
    writer_string(begin(keys, "texture", ""), name);
    return status;
}

static Status read_design(const Folder *folder, const char *path, EmitterWarnings warnings,
                          Writer *out, bool *is_meant, Error *error) {
    Design design;
    Status status = designer_read(folder, path, warnings, &design, is_meant, error);
    if (status != STATUS_OK) {
        return status;
    }
    uint8_t bytes[KEYS_BYTES];
    Keys keys = {.writer = writer_into(bytes, sizeof bytes)};
    double tallness = 1;
    if (design.texture_data || design.texture_path[0]) {
        status = put_texture(&keys, folder, path, &design, &tallness, error);
    } else {
        emitter_warn(warnings, "%s: it has no texture, so its particles are squares", path);
    }
    put_births(&keys, &design);
    (design.emitter_type == 0 ? put_gravity_mode : put_radial_mode)(&keys, &design);
    put_sizes(&keys, &design, tallness);
    put_rotations(&keys, &design);
    put_color(&keys, "color", design.start_color);
    put_color(&keys, "end_color", design.end_color);
    put_blend(&keys, &design, path, warnings);
    if (design.position_type != 0) {
        writer_string(begin(&keys, "target", ""), design.position_type == 1 ? "parent" : "self");
    }
    writer_map(out, keys.count);
    writer_raw(out, bytes, keys.writer.size);
    blob_release(design.texture_data);
    return status;
}

const EmitterFormat EMITTER_FORMAT_PEX = {".pex", DESIGNER_FILE_BYTES_MAX, read_design};
const EmitterFormat EMITTER_FORMAT_PLIST = {".plist", DESIGNER_FILE_BYTES_MAX, read_design};
