#include "shared/node/described.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/suggest.h"
#include "shared/node/appearance.h"

enum { WORD_BYTES = 256 };

static bool read_word(const msgpack_object *value, char out[WORD_BYTES]) {
    bool failed = false;
    reader_string(&(Reader){value, 1, &failed}, out, WORD_BYTES);
    return !failed;
}

Status described_open(const Description *description, Unpacker *unpacker,
                      const msgpack_object **out, Error *error) {
    bool failed = false;
    Reader reader = reader_open(unpacker, description->bytes, description->size, &failed);
    *out = reader_any(&reader);
    return failed ? error_set(error, STATUS_INVALID, "it nests too deeply, or is not UTF-8")
                  : STATUS_OK;
}

bool described_is_list(const msgpack_object *value, uint32_t *count) {
    *count = value->type == MSGPACK_OBJECT_ARRAY ? value->via.array.size : 0;
    return value->type == MSGPACK_OBJECT_ARRAY ||
           (value->type == MSGPACK_OBJECT_MAP && value->via.map.size == 0);
}

Status described_numbers(const msgpack_object *value, uint32_t count, float *out, Error *error) {
    bool failed = false;
    Reader reader = {value, 1, &failed};
    if (count > 1) {
        reader = reader_array(&reader);
    }
    for (uint32_t i = 0; i < count; i++) {
        out[i] = reader_float(&reader);
    }
    if (!failed && reader.left == 0) {
        return STATUS_OK;
    }
    return count == 1 ? error_set(error, STATUS_INVALID, "give a finite number")
                      : error_set(error, STATUS_INVALID, "give a list of %u finite numbers", count);
}

Status described_color(const msgpack_object *value, float out[3], Error *error) {
    char text[WORD_BYTES];
    if (!read_word(value, text) || strlen(text) != 7 || text[0] != '#' ||
        strspn(text + 1, "0123456789abcdefABCDEF") != 6) {
        return error_set(error, STATUS_INVALID, "give a colour such as \"#ff8000\"");
    }
    const unsigned long bits = strtoul(text + 1, NULL, 16);
    for (int i = 0; i < 3; i++) {
        out[i] = (float)(bits >> (16 - 8 * i) & 0xFF) / 255;
    }
    return STATUS_OK;
}

Status described_choice(const msgpack_object *value, const char *kind, const char *const *names,
                        uint32_t count, uint32_t *out, Error *error) {
    char word[WORD_BYTES];
    const bool is_word = read_word(value, word);
    for (*out = 0; is_word && *out < count; ++*out) {
        if (strcmp(word, names[*out]) == 0) {
            return STATUS_OK;
        }
    }
    *out = 0;
    Suggestion suggestion = suggest_begin(word);
    char all[ERROR_MESSAGE_BYTES / 2] = "";
    for (uint32_t i = 0; i < count; i++) {
        suggest_offer(&suggestion, names[i]);
        const size_t size = strlen(all);
        snprintf(all + size, sizeof all - size, "%s\"%s\"", i ? ", " : "", names[i]);
    }
    if (!is_word) {
        return error_set(error, STATUS_INVALID, "give one of %s as the %s", all, kind);
    }
    if (suggestion.nearest) {
        return error_set(error, STATUS_INVALID, "there is no %s \"%s\"; did you mean \"%s\"?", kind,
                         word, suggestion.nearest);
    }
    return error_set(error, STATUS_INVALID, "there is no %s \"%s\"; use one of %s", kind, word,
                     all);
}

Status described_rgb(const msgpack_object *value, uint32_t *out, Error *error) {
    float color[3] = {0};
    const Status status = described_color(value, color, error);
    *out = 0;
    for (int i = 0; i < 3; i++) {
        *out = *out << 8 | (uint32_t)(color[i] * 255 + 0.5F);
    }
    return status;
}

Status described_kind(const msgpack_object *value, const char *const *names, uint32_t count,
                      uint32_t *out, Error *error) {
    const msgpack_object *kind = value;
    for (uint32_t i = 0; value->type == MSGPACK_OBJECT_MAP && i < value->via.map.size; i++) {
        char key[WORD_BYTES];
        if (read_word(&value->via.map.ptr[i].key, key) && strcmp(key, "kind") == 0) {
            kind = &value->via.map.ptr[i].val;
        }
    }
    return described_choice(kind, "kind", names, count, out, error);
}

Status described_texture(const msgpack_object *value, TextureLookup textures, uint32_t *out,
                         Error *error) {
    char name[WORD_BYTES];
    return read_word(value, name) ? textures.resolve(textures.context, name, out, error)
                                  : error_set(error, STATUS_INVALID, "give the name of a texture");
}

Status described_seal(const Writer *writer, Blob **out, Error *error) {
    *out = NULL;
    if (writer->failed) {
        return error_set(error, STATUS_FULL,
                         "this takes more than %d bytes to send; shorten its lists",
                         DECLARED_BYTES_MAX);
    }
    *out = blob_create(writer->bytes, writer->size);
    return *out ? STATUS_OK : error_set(error, STATUS_NO_MEMORY, "out of memory");
}
