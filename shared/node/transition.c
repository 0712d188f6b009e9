#include "shared/node/transition.h"

#include "shared/node/appearance.h"
#include "shared/node/described.h"

typedef enum { KEY_KIND, KEY_DURATION, KEY_EASE, KEY_DIRECTION, KEY_COLOR, KEY_COUNT } Key;

static const char *const KEY_NAMES[KEY_COUNT] = {"kind", "duration", "ease", "direction", "color"};
static const char *const KIND_NAMES[TRANSITION_KIND_COUNT] = {"fade", "cross_fade", "push",
                                                              "reveal"};
static const char *const SLIDE_NAMES[SLIDE_COUNT] = {"left", "right", "up", "down"};

static Status read_seconds(const msgpack_object *value, float *out, Error *error) {
    return described_numbers(value, 1, out, error) == STATUS_OK && *out > 0 &&
                   *out <= TRANSITION_SECONDS_MAX
               ? STATUS_OK
               : error_set(error, STATUS_INVALID, "give seconds above 0, and at most %d",
                           TRANSITION_SECONDS_MAX);
}

static Status read_entry(const msgpack_object_kv *entry, Transition *out, Error *error) {
    uint32_t key = 0, choice = 0;
    Status status = described_choice(&entry->key, "key", KEY_NAMES, KEY_COUNT, &key, error);
    if (status != STATUS_OK || key == KEY_KIND) {
        return status;
    }
    if (key == KEY_DURATION) {
        status = read_seconds(&entry->val, &out->seconds, error);
    } else if (key == KEY_COLOR) {
        status = described_rgb(&entry->val, &out->color, error);
    } else if (key == KEY_EASE) {
        status =
            described_choice(&entry->val, "easing", EASING_NAMES, EASING_COUNT, &choice, error);
        out->easing = (Easing)choice;
    } else if (out->kind == TRANSITION_PUSH || out->kind == TRANSITION_REVEAL) {
        status =
            described_choice(&entry->val, "direction", SLIDE_NAMES, SLIDE_COUNT, &choice, error);
        out->direction = (Slide)choice;
    } else {
        status = error_set(error, STATUS_INVALID, "only a push or a reveal has one; leave it out");
    }
    return status == STATUS_OK ? status : error_prefix(error, status, "%s: ", KEY_NAMES[key]);
}

static Status read_value(const msgpack_object *value, Transition *out, Error *error) {
    uint32_t kind = 0;
    Status status = described_kind(value, KIND_NAMES, TRANSITION_KIND_COUNT, &kind, error);
    *out = (Transition){.kind = (TransitionKind)kind, .seconds = 0.5F};
    const uint32_t count = value->type == MSGPACK_OBJECT_MAP ? value->via.map.size : 0;
    for (uint32_t i = 0; status == STATUS_OK && i < count; i++) {
        status = read_entry(&value->via.map.ptr[i], out, error);
    }
    return status;
}

Status transition_read(const Description *description, Transition *out, Error *error) {
    Unpacker unpacker = {0};
    const msgpack_object *value = NULL;
    Status status = described_open(description, &unpacker, &value, error);
    if (status == STATUS_OK) {
        status = read_value(value, out, error);
    }
    reader_free_unpacker(&unpacker);
    return status == STATUS_OK ? status : error_prefix(error, status, "transition: ");
}

Status transition_encode(const Transition *transition, Blob **out, Error *error) {
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 2);
    writer_array(&writer, 0);
    writer_array(&writer, 6);
    writer_uint(&writer, transition->kind);
    writer_uint(&writer, transition->start_tick);
    writer_number(&writer, transition->seconds);
    writer_uint(&writer, transition->easing);
    writer_uint(&writer, transition->direction);
    writer_uint(&writer, transition->color);
    return described_seal(&writer, out, error);
}

bool transition_decode(const Blob *blob, Unpacker *unpacker, Transition *out) {
    bool failed = !blob;
    if (blob) {
        Reader parts = reader_open_array(unpacker, blob->bytes, blob->size, &failed);
        reader_any(&parts);
        Reader values = reader_array(&parts);
        out->kind = (TransitionKind)reader_int(&values, 0, TRANSITION_KIND_COUNT - 1);
        out->start_tick = reader_uint32(&values);
        out->seconds = reader_within(&values, 0, TRANSITION_SECONDS_MAX);
        out->easing = (Easing)reader_int(&values, 0, EASING_COUNT - 1);
        out->direction = (Slide)reader_int(&values, 0, SLIDE_COUNT - 1);
        out->color = (uint32_t)reader_int(&values, 0, 0xFFFFFF);
    }
    if (failed) {
        *out = (Transition){0};
    }
    return !failed;
}
