#include "shared/content/designer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "shared/base/utf8.h"
#include "shared/content/image_info.h"
#include "shared/content/name.h"
#include "shared/content/numeral.h"
#include "shared/content/packed.h"
#include "shared/content/plist.h"
#include "shared/content/xml.h"

enum { GL_ONE = 1, GL_ONE_MINUS_SOURCE_ALPHA = 771, SETTING_BYTES = 96 };

#define AT(member) offsetof(Design, member)

// By their names in a property list. Those of a ".pex" are an element's name and an attribute's,
// joined. Versions of the tools differ in case, so case is ignored.
// NOLINTBEGIN(bugprone-macro-parentheses): offsetof takes no parentheses round a member.
// clang-format off
#define VARIED(name, member) {name, AT(member.value)}, {name "Variance", AT(member.variance)}
#define CHANNEL(name, channel, member) \
    {name channel, AT(member.value)}, {name "Variance" channel, AT(member.variance)}
#define COLOR(name, member) \
    CHANNEL(name, "Red", member[0]), CHANNEL(name, "Green", member[1]), \
    CHANNEL(name, "Blue", member[2]), CHANNEL(name, "Alpha", member[3])
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
static const struct {
    const char *name;
    size_t offset;
} SETTINGS[] = {
    {"maxParticles", AT(max_particles)},
    {"emissionRate", AT(emission_rate)},
    {"duration", AT(duration)},
    {"emitterType", AT(emitter_type)},
    {"positionType", AT(position_type)},
    {"yCoordFlipped", AT(y_flipped)},
    {"rotationIsDir", AT(rotation_is_direction)},
    {"blendFuncSource", AT(blend_source)},
    {"blendFuncDestination", AT(blend_destination)},
    {"sourcePositionVariancex", AT(position_variance[0])},
    {"sourcePositionVariancey", AT(position_variance[1])},
    {"gravityx", AT(gravity[0])},
    {"gravityy", AT(gravity[1])},
    {"radialAcceleration", AT(radial.value)},
    {"radialAccelVariance", AT(radial.variance)},
    {"tangentialAcceleration", AT(tangential.value)},
    {"tangentialAccelVariance", AT(tangential.variance)},
    VARIED("particleLifespan", lifetime),
    VARIED("angle", angle),
    VARIED("speed", speed),
    VARIED("maxRadius", start_radius),
    VARIED("minRadius", end_radius),
    VARIED("rotatePerSecond", orbit_speed),
    VARIED("startParticleSize", start_size),
    VARIED("finishParticleSize", end_size),
    VARIED("rotationStart", start_rotation),
    VARIED("rotationEnd", end_rotation),
    COLOR("startColor", start_color),
    COLOR("finishColor", end_color),
};

// These say where the emitter stood in its editor, and what it was called there.
static const char *const EDITOR_SETTINGS[] = {"sourcePositionx", "sourcePositiony", "configName",
                                              "absolutePosition"};

typedef struct {
    Design *design;
    EmitterWarnings warnings;
    char place[FOLDER_PATH_BYTES + 16]; // The file, and the line if it is known.
    Error *error;
} Reading;

bool designer_is_file(const char *path) {
    return name_has_suffix(path, ".pex") || name_has_suffix(path, ".plist");
}

static Status read_number(Reading *reading, const char *name, const json_t *value, double *out) {
    bool flag = false;
    if (json_is_string(value) && json_string_length(value) == 0) {
        *out = 0;
    } else if (!numeral_from_json(value, out)) {
        if (!numeral_flag_from_json(value, &flag)) {
            return error_set(reading->error, STATUS_INVALID, "%s: %s is not a number; write one",
                             reading->place, name);
        }
        *out = flag;
    }
    return fabs(*out) <= EMITTER_NUMBER_MAX
               ? STATUS_OK
               : error_set(reading->error, STATUS_INVALID, "%s: %s is too large; use at most %d",
                           reading->place, name, EMITTER_NUMBER_MAX);
}

static Status read_setting(Reading *reading, const char *name, const json_t *value) {
    Design *design = reading->design;
    for (size_t i = 0; i < COUNT_OF(SETTINGS); i++) {
        if (strcasecmp(name, SETTINGS[i].name) == 0) {
            return read_number(reading, name, value,
                               (double *)((char *)design + SETTINGS[i].offset));
        }
    }
    for (size_t i = 0; i < COUNT_OF(EDITOR_SETTINGS); i++) {
        if (strcasecmp(name, EDITOR_SETTINGS[i]) == 0) {
            return STATUS_OK;
        }
    }
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    if (strcasecmp(name, design->is_pex ? "textureName" : "textureFileName") == 0) {
        utf8_copy(design->texture_path, sizeof design->texture_path, text);
    } else if (strcasecmp(name, design->is_pex ? "textureData" : "textureImageData") != 0) {
        emitter_warn(reading->warnings,
                     "%s: the setting \"%.60s\" is not supported, and is left out", reading->place,
                     name);
    } else if (text[strspn(text, " \t\r\n")] && !design->texture_data) {
        design->texture_data = blob_create(text, strlen(text));
        if (!design->texture_data) {
            return error_set(reading->error, STATUS_NO_MEMORY, "%s: no memory", reading->place);
        }
    }
    return STATUS_OK;
}

static Status read_element(Reading *reading, const XmlElement *element) {
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < element->attribute_count; i++) {
        const XmlAttribute *attribute = &element->attributes[i];
        char name[SETTING_BYTES];
        snprintf(name, sizeof name, "%.60s%.30s", element->name,
                 strcasecmp(attribute->name, "value") == 0 ? "" : attribute->name);
        json_t *value = json_string(attribute->value);
        status = read_setting(reading, name, value);
        json_decref(value);
    }
    return status;
}

static Status read_pex(Reading *reading, const Blob *bytes, const char *path) {
    XmlDocument *document = NULL;
    Status status = xml_parse(bytes->bytes, bytes->size, path, &document, reading->error);
    for (const XmlElement *element = document ? xml_root(document)->first_child : NULL;
         element && status == STATUS_OK; element = element->next) {
        snprintf(reading->place, sizeof reading->place, "%s:%u", path, element->line);
        status = read_element(reading, element);
    }
    xml_destroy(document);
    return status;
}

static Status read_plist(Reading *reading, const Blob *bytes, const char *path, bool *is_meant) {
    json_t *root = NULL;
    Status status = plist_parse(bytes->bytes, bytes->size, path, &root, reading->error);
    *is_meant = !root || json_object_get(root, "maxParticles");
    utf8_copy(reading->place, sizeof reading->place, path);
    for (void *at = json_object_iter(root); at && *is_meant && status == STATUS_OK;
         at = json_object_iter_next(root, at)) {
        status = read_setting(reading, json_object_iter_key(at), json_object_iter_value(at));
    }
    json_decref(root);
    return status;
}

// Spares a large sheet from being parsed, and tells a damaged emitter from other damaged lists.
static bool mentions_particles(const Blob *bytes) {
    static const char NARROW[] = "maxParticles", WIDE[] = "m\0a\0x\0P\0a\0r\0t\0i\0c\0l\0e\0s";
    return memmem(bytes->bytes, bytes->size, NARROW, sizeof NARROW - 1) ||
           memmem(bytes->bytes, bytes->size, WIDE, sizeof WIDE - 1);
}

static Status check_design(const Design *design, const char *path, Error *error) {
    if (design->max_particles < 1) {
        return error_set(error, STATUS_INVALID,
                         "%s: an emitter needs a maxParticles of 1 or more; export one from a "
                         "particle editor",
                         path);
    }
    if (design->emitter_type != 0 && design->emitter_type != 1) {
        return error_set(error, STATUS_INVALID,
                         "%s: emitterType is unknown; use 0 for gravity or 1 for radial", path);
    }
    return STATUS_OK;
}

static Status parse_design(const Blob *bytes, const char *path, EmitterWarnings warnings,
                           Design *out, bool *is_meant, Error *error) {
    *out = (Design){.is_pex = name_has_suffix(path, ".pex"),
                    .duration = -1,
                    .blend_source = GL_ONE,
                    .blend_destination = GL_ONE_MINUS_SOURCE_ALPHA};
    Reading reading = {.design = out, .warnings = warnings, .error = error};
    *is_meant = out->is_pex;
    Status status = out->is_pex                 ? read_pex(&reading, bytes, path)
                    : mentions_particles(bytes) ? read_plist(&reading, bytes, path, is_meant)
                                                : STATUS_OK;
    status = status == STATUS_OK ? check_design(out, path, error) : status;
    if (status != STATUS_OK) {
        blob_release(out->texture_data);
        out->texture_data = NULL;
    }
    return status;
}

Status designer_read(const Folder *folder, const char *path, EmitterWarnings warnings, Design *out,
                     bool *is_meant, Error *error) {
    Blob *bytes = NULL;
    Status status = folder_read(folder, path, &bytes, error);
    *is_meant = false;
    if (status == STATUS_OK && bytes->size > DESIGNER_FILE_BYTES_MAX) {
        status = error_set(error, STATUS_FULL,
                           "%s: an emitter has at most %d MB; keep its texture "
                           "in a file of its own",
                           path, DESIGNER_FILE_BYTES_MAX >> 20);
    } else if (status == STATUS_OK) {
        status = parse_design(bytes, path, warnings, out, is_meant, error);
    }
    blob_release(bytes);
    return status;
}

const FolderFile *designer_named_image(const Folder *folder, const char *path,
                                       const Design *design) {
    const char *slash = strrchr(path, '/');
    const int folder_length = slash ? (int)(slash + 1 - path) : 0;
    const FolderFile *found = NULL;
    const char *const names[] = {design->texture_path, emitter_last_part(design->texture_path)};
    for (size_t i = 0; !found && i < COUNT_OF(names); i++) {
        char joined[2 * FOLDER_PATH_BYTES];
        snprintf(joined, sizeof joined, "%.*s%s", folder_length, path, names[i]);
        found = image_info_is_image(names[i]) ? folder_find(folder, joined) : NULL;
    }
    return found;
}

bool designer_holds_texture(const Folder *folder, const char *path) {
    Design design;
    bool is_meant = false;
    Error ignored; // The emitter's own reading reports it.
    if (!designer_is_file(path) || designer_read(folder, path, (EmitterWarnings){0}, &design,
                                                 &is_meant, &ignored) != STATUS_OK) {
        return false;
    }
    const bool holds = design.texture_data && !designer_named_image(folder, path, &design);
    blob_release(design.texture_data);
    return holds;
}

Status designer_unpack_image(const Blob *bytes, const char *path, Blob **out, Error *error) {
    *out = NULL;
    Design design;
    bool is_meant = false;
    Status status = parse_design(bytes, path, (EmitterWarnings){0}, &design, &is_meant, error);
    if (status != STATUS_OK) {
        return status;
    }
    Blob *text = design.texture_data, *packed = NULL;
    status = text ? packed_from_base64((const char *)text->bytes, text->size, &packed, error)
                  : error_set(error, STATUS_NOT_FOUND, "there is none; export the file again");
    if (status == STATUS_OK) {
        status = packed_expand(packed_detect(packed->bytes, packed->size), packed->bytes,
                               packed->size, DESIGNER_IMAGE_BYTES_MAX, out, error);
    }
    blob_release(packed);
    blob_release(text);
    return status == STATUS_OK ? status
                               : error_prefix(error, status, "%s: its embedded texture: ", path);
}
