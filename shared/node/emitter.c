#include "shared/node/emitter.h"

#include "shared/node/described.h"
#include "shared/node/emitter_keys.h"

static const char *const BLEND_NAMES[BLEND_COUNT] = {"alpha", "add", "multiply", "replace"};
static const char *const TARGET_NAMES[] = {"scene", "self", "parent"};

static Status read_whole(const msgpack_object *value, uint32_t *out, Error *error) {
    bool failed = false;
    const double number = reader_double(&(Reader){value, 1, &failed});
    if (failed || number < 0 || number > UINT32_MAX || number != floor(number)) {
        return error_set(error, STATUS_INVALID, "give a whole number, 0 or more");
    }
    *out = (uint32_t)number;
    return STATUS_OK;
}

static Status read_frames(const msgpack_object *value, TextureLookup textures, EmitterFrames *out,
                          Error *error) {
    if (out->count > 0) {
        return error_set(error, STATUS_INVALID, "give either texture or textures, not both");
    }
    if (!described_is_list(value, &out->count)) {
        out->count = 1;
        return described_texture(value, textures, out->textures, error);
    }
    if (out->count == 0 || out->count > EMITTER_FRAMES_MAX) {
        return error_set(error, STATUS_INVALID, "give 1 to %d texture names", EMITTER_FRAMES_MAX);
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < out->count; i++) {
        status = described_texture(&value->via.array.ptr[i], textures, &out->textures[i], error);
    }
    return status;
}

static Status misshapen_sequence(uint32_t width, Error *error) {
    return error_set(
        error, STATUS_INVALID, "give 1 to %d keyframes, each { part of a life, value }, such as %s",
        EMITTER_KEYFRAMES_MAX,
        width == 1 ? "{ { 0, 1 }, { 1, 0 } }" : "{ { 0, \"#ffff00\" }, { 1, \"#ff0000\" } }");
}

static Status read_sequence(const msgpack_object *value, uint32_t width, EmitterSequence *out,
                            Error *error) {
    *out = (EmitterSequence){0};
    if (value->type == MSGPACK_OBJECT_BOOLEAN && !value->via.boolean) {
        return STATUS_OK;
    }
    if (!described_is_list(value, &out->count) || out->count == 0 ||
        out->count > EMITTER_KEYFRAMES_MAX) {
        return misshapen_sequence(width, error);
    }
    for (uint32_t i = 0; i < out->count; i++) {
        const msgpack_object *keyframe = &value->via.array.ptr[i];
        uint32_t count = 0;
        if (!described_is_list(keyframe, &count) || count != 2) {
            return misshapen_sequence(width, error);
        }
        const msgpack_object *pair = keyframe->via.array.ptr;
        Status status = described_numbers(&pair[0], 1, &out->times[i], error);
        if (status == STATUS_OK) {
            status = width == 1 ? described_numbers(&pair[1], 1, out->values[i], error)
                                : described_color(&pair[1], out->values[i], error);
        }
        if (status != STATUS_OK) {
            return error_prefix(error, status, "keyframe %u: ", i + 1);
        }
    }
    return STATUS_OK;
}

static Status read_target(const msgpack_object *value, EmitterTarget *out, Error *error) {
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        out->kind = TARGET_NODE;
        return read_whole(value, &out->node, error);
    }
    uint32_t choice = 0;
    const Status status =
        described_choice(value, "target", TARGET_NAMES, COUNT_OF(TARGET_NAMES), &choice, error);
    out->kind = (EmitterTargetKind)choice;
    return status;
}

static Status read_value(const msgpack_object *value, const EmitterKey *key, TextureLookup textures,
                         Emitter *emitter, Error *error) {
    void *field = (char *)emitter + key->offset;
    if (value->type == MSGPACK_OBJECT_BOOLEAN && !value->via.boolean &&
        emitter_keys_drop_end(emitter, key)) {
        return STATUS_OK;
    }
    switch (key->kind) {
    case KEY_NUMBERS:
        return described_numbers(value, key->width, field, error);
    case KEY_COLOR:
        return described_color(value, field, error);
    case KEY_WHOLE:
        return read_whole(value, field, error);
    case KEY_BLEND:
        return described_choice(value, "blend", BLEND_NAMES, BLEND_COUNT, field, error);
    case KEY_FRAMES:
        return read_frames(value, textures, field, error);
    case KEY_SEQUENCE:
        return read_sequence(value, key->width, field, error);
    case KEY_TARGET:
        break;
    }
    return read_target(value, field, error);
}

static bool is_named(const msgpack_object *key, const char *name) {
    return key->type == MSGPACK_OBJECT_STR && key->via.str.size == strlen(name) &&
           memcmp(key->via.str.ptr, name, key->via.str.size) == 0;
}

static const msgpack_object *find_value(const msgpack_object_map *map, const char *name) {
    for (uint32_t i = 0; i < map->size; i++) {
        if (is_named(&map->ptr[i].key, name)) {
            return &map->ptr[i].val;
        }
    }
    return NULL;
}

static Status read_file(const msgpack_object *value, EmitterLookup files, Emitter *out,
                        const EmitterFile **file, Error *error) {
    char name[2 * EMITTER_NAME_BYTES];
    bool failed = false;
    reader_string(&(Reader){value, 1, &failed}, name, sizeof name);
    if (failed) {
        return error_set(error, STATUS_INVALID,
                         "file: give a name, such as \"fire\" for fire.json");
    }
    if (!files.find) {
        return error_set(error, STATUS_INVALID,
                         "file: no file can be named here; give a table of the keys themselves");
    }
    const Status status = files.find(files.context, name, file, error);
    if (status == STATUS_OK) {
        *out = (*file)->emitter;
    }
    return status;
}

// Clears what a file gave that would otherwise clash with an override, or hide it.
static void make_way(const msgpack_object_map *map, Emitter *emitter) {
    if (find_value(map, "texture") || find_value(map, "textures")) {
        emitter->frames = (EmitterFrames){0};
    }
    if (find_value(map, "color")) {
        emitter->color_sequence = (EmitterSequence){0};
        emitter->end_color[0] = emitter->end_color[1] = emitter->end_color[2] = EMITTER_NO_END;
    }
}

static Status read_keys(const msgpack_object_map *map, TextureLookup textures, Emitter *out,
                        Error *error) {
    // "texture" wraps round to the first key: it is a flip-book of one frame.
    enum { TEXTURE = EMITTER_KEY_COUNT, FILE_NAME, NAME_COUNT };
    const char *names[NAME_COUNT] = {[TEXTURE] = "texture", [FILE_NAME] = "file"};
    for (uint32_t i = 0; i < EMITTER_KEY_COUNT; i++) {
        names[i] = EMITTER_KEYS[i].name;
    }
    make_way(map, out);
    for (uint32_t i = 0; i < map->size; i++) {
        uint32_t key = 0;
        Status status = described_choice(&map->ptr[i].key, "key", names, NAME_COUNT, &key, error);
        if (status != STATUS_OK) {
            return status;
        }
        if (key != FILE_NAME) {
            status = read_value(&map->ptr[i].val, &EMITTER_KEYS[key % EMITTER_KEY_COUNT], textures,
                                out, error);
        }
        if (status != STATUS_OK) {
            return error_prefix(error, status, "%s: ", names[key]);
        }
    }
    return emitter_keys_check(out, error);
}

static Status read_emitter(const msgpack_object *value, const Description *description,
                           Emitter *out, const EmitterFile **file, Error *error) {
    if (value->type == MSGPACK_OBJECT_STR) {
        return read_file(value, description->emitters, out, file, error);
    }
    if (value->type != MSGPACK_OBJECT_MAP) {
        return error_set(error, STATUS_INVALID,
                         "give a table such as { texture = \"spark\", birth_rate = 60 }, or the "
                         "name of a file");
    }
    const msgpack_object *name = find_value(&value->via.map, "file");
    const Status status =
        name ? read_file(name, description->emitters, out, file, error) : STATUS_OK;
    return status == STATUS_OK ? read_keys(&value->via.map, description->textures, out, error)
                               : status;
}

Status emitter_read(const Description *description, Emitter *out, const EmitterFile **file,
                    Error *error) {
    *out = emitter_keys_defaults();
    *file = NULL;
    Unpacker unpacker = {0};
    const msgpack_object *value = NULL;
    Status status = described_open(description, &unpacker, &value, error);
    if (status == STATUS_OK) {
        status = read_emitter(value, description, out, file, error);
    }
    reader_free_unpacker(&unpacker);
    return status;
}

// Encodes it as though it had begun when `previous` did, and keeps that if nothing else differs.
static Blob *unchanged(Emitter emitter, const Blob *previous, Error *error) {
    Emitter before;
    Blob *blob = NULL;
    if (!previous || emitter.total > 0 || !emitter_decode(previous, &before)) {
        return NULL;
    }
    emitter.start_tick = before.start_tick;
    if (emitter_keys_encode(&emitter, &blob, error) == STATUS_OK && blob_equal(blob, previous)) {
        return blob;
    }
    blob_release(blob);
    return NULL;
}

Status emitter_declare(const Description *description, uint32_t tick, const Blob *previous,
                       Blob **out, Error *error) {
    *out = NULL;
    Emitter emitter;
    const EmitterFile *file = NULL;
    Status status = emitter_read(description, &emitter, &file, error);
    emitter.start_tick = tick;
    if (status == STATUS_OK) {
        *out = unchanged(emitter, previous, error);
        status = *out ? STATUS_OK : emitter_keys_encode(&emitter, out, error);
    }
    return status == STATUS_OK ? status : error_prefix(error, status, "emitter: ");
}
