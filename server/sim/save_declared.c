// A node's saved declarations. Each is kept as clients get it, followed by the names of the
// textures that it numbers, and is checked and declared afresh when it is read.
#include "server/sim/save_parts.h"
#include "shared/node/camera.h"
#include "shared/node/described.h"
#include "shared/node/emitter_keys.h"
#include "shared/node/figure.h"
#include "shared/node/filter.h"
#include "shared/node/parallax.h"
#include "shared/node/sound.h"
#include "shared/node/stack.h"
#include "shared/node/text_style.h"

static void write_one(const SaveHooks *hooks, DeclaredField field, const Blob *blob,
                      Writer *writer) {
    Emitter emitter;
    Parallax layer;
    const uint32_t *textures = NULL;
    uint32_t count = 0;
    if (field == DECLARED_EMITTER && emitter_decode(blob, &emitter)) {
        textures = emitter.frames.textures;
        count = emitter.frames.count;
    } else if (field == DECLARED_PARALLAX && parallax_decode(blob, &layer)) {
        textures = layer.textures;
        count = layer.count;
    }
    writer_array(writer, 2 + (size_t)count);
    writer_uint(writer, field);
    writer_binary(writer, blob->bytes, blob->size);
    for (uint32_t i = 0; i < count; i++) {
        save_write_name(hooks, NAME_TEXTURE, textures[i], writer);
    }
}

void save_write_declared(const SaveHooks *hooks, const Scene *scene, const Node *node,
                         Writer *writer) {
    Blob *const *declared = node->appearance.declared;
    size_t count = 0;
    for (DeclaredField field = 0; field < DECLARED_COUNT; field++) {
        count += declared[field] != NULL;
    }
    writer_array(writer, count);
    for (DeclaredField field = 0; field < DECLARED_COUNT; field++) {
        if (declared[field] && field == DECLARED_WIDGET) {
            save_write_widget(hooks, declared[field], writer);
        } else if (declared[field] && field == DECLARED_TILES) {
            save_write_tiles(scene, node, writer);
        } else if (declared[field]) {
            write_one(hooks, field, declared[field], writer);
        }
    }
}

static void read_textures(SceneDecoder *decoder, Reader *names, uint32_t *textures,
                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        textures[i] = save_read_name(decoder, NAME_TEXTURE, names);
    }
}

// The rules read a text's size from its header, so that must be the shortest.
static Status redeclare_text(const Blob *saved, Blob **out, Error *error) {
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open(&unpacker, saved->bytes, saved->size, &failed);
    const msgpack_object_str text = reader_text(&reader);
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_text(&writer, text.ptr, text.size);
    reader_free_unpacker(&unpacker);
    return failed ? STATUS_INVALID : described_seal(&writer, out, error);
}

// A transition that follows the steps is checked by whoever reads it.
static bool is_filter(const Blob *saved) {
    Unpacker unpacker = {0};
    const bool sound = filter_decode(saved, &unpacker, &(Filter){0});
    reader_free_unpacker(&unpacker);
    return sound;
}

static Status redeclare(SceneDecoder *decoder, DeclaredField field, Blob *saved, Reader *names,
                        Blob **out) {
    Emitter emitter;
    Parallax layer;
    if (field == DECLARED_WIDGET) {
        return save_read_widget(decoder, saved, names, out);
    }
    if (field == DECLARED_TEXT) {
        return redeclare_text(saved, out, &decoder->attempt);
    }
    if (field == DECLARED_EMITTER && emitter_decode(saved, &emitter)) {
        read_textures(decoder, names, emitter.frames.textures, emitter.frames.count);
        return emitter_keys_encode(&emitter, out, &decoder->attempt);
    }
    if (field == DECLARED_PARALLAX && parallax_decode(saved, &layer)) {
        read_textures(decoder, names, layer.textures, layer.count);
        return parallax_encode(&layer, out, &decoder->attempt);
    }
    if ((field == DECLARED_TEXT_STYLE && text_style_decode(saved, &(TextStyle){0})) ||
        (field == DECLARED_SHAPE &&
         figure_decode(saved, (Vec2[FIGURE_POINTS_MAX]){0}, &(Figure){0})) ||
        (field == DECLARED_VIEWING &&
         (camera_decode(saved, &(Camera){0}) || stack_decode(saved, &(Stack){0}))) ||
        (field == DECLARED_FILTER && is_filter(saved)) ||
        (field == DECLARED_MUSIC && sound_decode_music(saved, &(Music){0})) ||
        (field == DECLARED_SCROLL && parallax_decode_scroll(saved, &(Scroll){0}))) {
        *out = blob_retain(saved);
        return STATUS_OK;
    }
    return STATUS_INVALID;
}

void save_read_declared(SceneDecoder *decoder, Node *node, Reader *reader) {
    for (Reader list = reader_array(reader); save_has_more(&list);) {
        Reader values = reader_array(&list);
        const DeclaredField field = (DeclaredField)reader_int(&values, 0, DECLARED_COUNT - 1);
        const msgpack_object_bin bytes = reader_binary(&values);
        Blob **declared = &node->appearance.declared[field];
        if (*declared || bytes.size > DECLARED_BYTES_MAX) {
            *reader->failed = true;
            return;
        }
        Blob *saved = blob_create(bytes.ptr, bytes.size);
        if (!saved) {
            save_refuse_memory(decoder, reader);
            return;
        }
        save_check(decoder, reader,
                   field == DECLARED_TILES
                       ? save_read_tiles(decoder, node, saved, &values, declared)
                       : redeclare(decoder, field, saved, &values, declared));
        blob_release(saved);
    }
}
