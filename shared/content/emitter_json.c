// Our own emitter files: a JSON object with the keys of docs/particles.md.
#include <jansson.h>

#include "shared/content/emitter_format.h"
#include "shared/content/numeral.h"

enum { JSON_VERSION = 1, JSON_BYTES_MAX = 64 << 10, LIST_DEPTH_MAX = 2 };

// No sheet or map has these at its top.
static const char *const TELLING_KEYS[] = {"birth_rate", "lifetime"};

// For text that cannot be parsed: whether it has `"key":` anywhere.
static bool mentions(const Blob *text, const char *key) {
    const size_t length = strlen(key);
    for (size_t at = 0; at + length + 2 < text->size; at++) {
        if (text->bytes[at] == '"' && memcmp(&text->bytes[at + 1], key, length) == 0 &&
            text->bytes[at + 1 + length] == '"' && text->bytes[at + 2 + length] == ':') {
            return true;
        }
    }
    return false;
}

// In quotes or not. People type these files, and their "1,000" could mean either of two numbers.
static bool as_number(const json_t *value, double *out) {
    const char *text = json_string_value(value);
    return !(text && strchr(text, ',')) && numeral_from_json(value, out);
}

// What no key could take is written as nil, so that the key's own check says what it wants.
static void write_value(const json_t *value, bool is_name, int depth, Writer *writer) {
    double number = 0;
    if (json_is_array(value) && depth < LIST_DEPTH_MAX) {
        writer_array(writer, json_array_size(value));
        for (size_t i = 0; i < json_array_size(value); i++) {
            write_value(json_array_get(value, i), is_name, depth + 1, writer);
        }
    } else if (!is_name && as_number(value, &number)) {
        writer_double(writer, number); // Never an integer, which as a target would be a node.
    } else if (json_is_string(value)) {
        writer_string(writer, json_string_value(value));
    } else if (json_is_boolean(value)) {
        writer_bool(writer, json_is_true(value));
    } else {
        writer_nil(writer);
    }
}

static Status write_keys(json_t *root, const char *path, Writer *keys, Error *error) {
    const json_t *version = json_object_get(root, "version");
    double number = JSON_VERSION;
    const bool is_known = !version || (as_number(version, &number) && number == JSON_VERSION);
    json_object_del(root, "version");
    if (json_object_size(root) == 0) {
        return error_set(error, STATUS_INVALID,
                         "%s: this is not an emitter; write an object such as "
                         "{ \"birth_rate\": 60, \"lifetime\": 1 }",
                         path);
    }
    if (!is_known) {
        return error_set(error, STATUS_INVALID,
                         "%s: version: this Juggler reads emitters of version %d; correct the "
                         "number, or use a newer Juggler",
                         path, JSON_VERSION);
    }
    writer_map(keys, json_object_size(root));
    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at)) {
        const char *key = json_object_iter_key(at);
        writer_string(keys, key);
        write_value(json_object_iter_value(at), strncmp(key, "texture", strlen("texture")) == 0, 0,
                    keys);
    }
    return STATUS_OK;
}

static Status misspelt(const char *path, const json_error_t *fault, Error *error) {
    const char *remedy = json_error_code(fault) == json_error_duplicate_key
                             ? "give each key once"
                             : "JSON needs double quotes round keys and words, and commas between "
                               "entries but not after the last, and has no comments";
    return error_set(error, STATUS_INVALID, "%s:%d: %s; %s", path, fault->line, fault->text,
                     remedy);
}

static Status read_json(const Folder *folder, const char *path, EmitterWarnings warnings,
                        Writer *keys, bool *is_meant, Error *error) {
    (void)warnings; // What it does not know is an error.
    *is_meant = false;
    Blob *text = NULL;
    Status status = folder_read_text(folder, path, &text, error);
    if (status != STATUS_OK) {
        return status;
    }
    json_error_t fault;
    json_t *root = json_loadb((const char *)text->bytes, text->size,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    for (size_t i = 0; i < sizeof TELLING_KEYS / sizeof *TELLING_KEYS; i++) {
        *is_meant |=
            root ? json_object_get(root, TELLING_KEYS[i]) != NULL : mentions(text, TELLING_KEYS[i]);
    }
    status = root ? write_keys(root, path, keys, error) : misspelt(path, &fault, error);
    json_decref(root);
    blob_release(text);
    return status;
}

const EmitterFormat EMITTER_FORMAT_JSON = {".json", JSON_BYTES_MAX, read_json};
