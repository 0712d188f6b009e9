// An emitter on the wire: [start tick, { key's number: value }], with only the values that differ
// from their defaults. A reader skips numbers that it does not know.
#include "shared/node/described.h"
#include "shared/node/emitter_keys.h"

static void write_floats(Writer *writer, const float *numbers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        writer_number(writer, numbers[i]);
    }
}

static void write_value(Writer *writer, const EmitterKey *key, const void *field) {
    const EmitterFrames *frames = field;
    const EmitterSequence *sequence = field;
    const EmitterTarget *target = field;
    switch (key->kind) {
    case KEY_NUMBERS:
    case KEY_COLOR:
        if (key->width > 1) {
            writer_array(writer, key->width);
        }
        write_floats(writer, field, key->width);
        break;
    case KEY_WHOLE:
    case KEY_BLEND:
        writer_uint(writer, *(const uint32_t *)field);
        break;
    case KEY_FRAMES:
        writer_array(writer, frames->count);
        for (uint32_t i = 0; i < frames->count; i++) {
            writer_uint(writer, frames->textures[i]);
        }
        break;
    case KEY_SEQUENCE:
        writer_array(writer, sequence->count * (1 + key->width));
        for (uint32_t i = 0; i < sequence->count; i++) {
            writer_number(writer, sequence->times[i]);
            write_floats(writer, sequence->values[i], key->width);
        }
        break;
    case KEY_TARGET:
        writer_array(writer, 2);
        writer_uint(writer, target->kind);
        writer_uint(writer, target->node);
        break;
    }
}

void emitter_keys_write_changes(const Emitter *emitter, const Emitter *base, Writer *writer) {
    uint32_t changed[EMITTER_KEY_COUNT], count = 0;
    for (uint32_t i = 0; i < EMITTER_KEY_COUNT; i++) {
        const EmitterKey *key = &EMITTER_KEYS[i];
        if (memcmp((const char *)emitter + key->offset, (const char *)base + key->offset,
                   key->size) != 0) {
            changed[count++] = i;
        }
    }
    writer_map(writer, count);
    for (uint32_t i = 0; i < count; i++) {
        const EmitterKey *key = &EMITTER_KEYS[changed[i]];
        writer_uint(writer, changed[i]);
        write_value(writer, key, (const char *)emitter + key->offset);
    }
}

Status emitter_keys_encode(const Emitter *emitter, Blob **out, Error *error) {
    const Emitter defaults = emitter_keys_defaults();
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 2);
    writer_uint(&writer, emitter->start_tick);
    emitter_keys_write_changes(emitter, &defaults, &writer);
    return described_seal(&writer, out, error);
}

static void read_floats(Reader *reader, float *numbers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = reader_float(reader);
    }
}

static void read_list(Reader list, const EmitterKey *key, void *field) {
    memset(field, 0, key->size);
    if (key->kind == KEY_FRAMES) {
        EmitterFrames *frames = field;
        while (list.left > 0 && frames->count < EMITTER_FRAMES_MAX) {
            frames->textures[frames->count++] = reader_uint32(&list);
        }
    } else if (key->kind == KEY_SEQUENCE) {
        EmitterSequence *sequence = field;
        while (list.left > 0 && sequence->count < EMITTER_KEYFRAMES_MAX) {
            sequence->times[sequence->count] = reader_float(&list);
            read_floats(&list, sequence->values[sequence->count++], key->width);
        }
    } else if (key->kind == KEY_TARGET) {
        EmitterTarget *target = field;
        target->kind = (EmitterTargetKind)reader_int(&list, 0, TARGET_NODE);
        target->node = reader_uint32(&list);
    } else {
        read_floats(&list, field, key->width);
    }
    *list.failed |= list.left > 0;
}

static void read_value(Reader *reader, const EmitterKey *key, void *field) {
    if (key->kind == KEY_WHOLE || key->kind == KEY_BLEND) {
        *(uint32_t *)field =
            (uint32_t)reader_int(reader, 0, key->kind == KEY_BLEND ? BLEND_COUNT : UINT32_MAX);
    } else if (key->kind == KEY_NUMBERS && key->width == 1) {
        read_floats(reader, field, 1);
    } else {
        read_list(reader_array(reader), key, field);
    }
}

void emitter_keys_read_changes(Reader *reader, Emitter *emitter) {
    for (Reader values = reader_map(reader); values.left > 0 && !*reader->failed;) {
        const uint32_t number = reader_uint32(&values);
        if (number < EMITTER_KEY_COUNT) {
            const EmitterKey *key = &EMITTER_KEYS[number];
            read_value(&values, key, (char *)emitter + key->offset);
        } else {
            reader_any(&values);
        }
    }
    Error ignored;
    *reader->failed = *reader->failed || emitter_keys_check(emitter, &ignored) != STATUS_OK;
}

bool emitter_decode_with(Unpacker *unpacker, const Blob *blob, Emitter *out) {
    *out = emitter_keys_defaults();
    bool failed = false;
    Reader parts = reader_open_array(unpacker, blob->bytes, blob->size, &failed);
    out->start_tick = reader_uint32(&parts);
    emitter_keys_read_changes(&parts, out);
    return !failed;
}

bool emitter_decode(const Blob *blob, Emitter *out) {
    Unpacker unpacker = {0};
    const bool is_sound = emitter_decode_with(&unpacker, blob, out);
    reader_free_unpacker(&unpacker);
    return is_sound;
}
