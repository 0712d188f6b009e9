#include "shared/node/filter.h"

#include "shared/node/appearance.h"
#include "shared/node/described.h"

typedef enum {
    KEY_KIND,
    KEY_RADIUS,
    KEY_STRENGTH,
    KEY_AMOUNT,
    KEY_COLOR,
    KEY_OFFSET,
    KEY_COUNT,
} Key;

enum { SOFT_KEYS = 1 << KEY_RADIUS | 1 << KEY_STRENGTH };

static const char *const KEY_NAMES[KEY_COUNT] = {"kind",   "radius", "strength",
                                                 "amount", "color",  "offset"};
static const char *const KIND_NAMES[FILTER_KIND_COUNT] = {"blur", "glow",  "shadow", "bloom",
                                                          "grey", "sepia", "invert"};

static const struct {
    unsigned keys;
    FilterStep defaults;
} KINDS[FILTER_KIND_COUNT] = {
    [FILTER_BLUR] = {1 << KEY_RADIUS, {.radius = 4, .strength = 1}},
    [FILTER_GLOW] = {SOFT_KEYS | 1 << KEY_COLOR, {.radius = 4, .strength = 2}},
    [FILTER_SHADOW] = {SOFT_KEYS | 1 << KEY_COLOR | 1 << KEY_OFFSET,
                       {.radius = 4, .strength = 0.5F, .offset = {4, -4}, .has_color = true}},
    [FILTER_BLOOM] = {SOFT_KEYS, {.radius = 4, .strength = 1}},
    [FILTER_GREY] = {1 << KEY_AMOUNT, {.strength = 1}},
    [FILTER_SEPIA] = {1 << KEY_AMOUNT, {.strength = 1}},
    [FILTER_INVERT] = {1 << KEY_AMOUNT, {.strength = 1}},
};

static Status read_up_to(const msgpack_object *value, int most, float *out, Error *error) {
    return described_numbers(value, 1, out, error) == STATUS_OK && *out >= 0 && *out <= (float)most
               ? STATUS_OK
               : error_set(error, STATUS_INVALID, "give a number from 0 to %d", most);
}

static Status read_offset(const msgpack_object *value, Vec2 *out, Error *error) {
    float pair[2] = {0};
    const Status status = described_numbers(value, 2, pair, error);
    *out = (Vec2){pair[0], pair[1]};
    if (status == STATUS_OK && fmaxf(fabsf(out->x), fabsf(out->y)) > FILTER_RADIUS_MAX) {
        return error_set(error, STATUS_INVALID, "keep each part within %d", FILTER_RADIUS_MAX);
    }
    return status;
}

static Status read_entry(const msgpack_object_kv *entry, FilterStep *out, Error *error) {
    uint32_t key = 0;
    Status status = described_choice(&entry->key, "key", KEY_NAMES, KEY_COUNT, &key, error);
    if (status != STATUS_OK || key == KEY_KIND) {
        return status;
    }
    if (!(KINDS[out->kind].keys >> key & 1)) {
        return error_set(error, STATUS_INVALID, "\"%s\" takes no %s; leave it out",
                         KIND_NAMES[out->kind], KEY_NAMES[key]);
    }
    if (key == KEY_RADIUS) {
        status = read_up_to(&entry->val, FILTER_RADIUS_MAX, &out->radius, error);
    } else if (key == KEY_COLOR) {
        out->has_color = true;
        status = described_rgb(&entry->val, &out->color, error);
    } else if (key == KEY_OFFSET) {
        status = read_offset(&entry->val, &out->offset, error);
    } else {
        const int most = key == KEY_AMOUNT ? 1 : FILTER_STRENGTH_MAX;
        status = read_up_to(&entry->val, most, &out->strength, error);
    }
    return status == STATUS_OK ? status : error_prefix(error, status, "%s: ", KEY_NAMES[key]);
}

static Status read_step(const msgpack_object *value, FilterStep *out, Error *error) {
    uint32_t kind = 0;
    Status status = described_kind(value, KIND_NAMES, FILTER_KIND_COUNT, &kind, error);
    *out = KINDS[kind].defaults;
    out->kind = (FilterKind)kind;
    const uint32_t count = value->type == MSGPACK_OBJECT_MAP ? value->via.map.size : 0;
    for (uint32_t i = 0; status == STATUS_OK && i < count; i++) {
        status = read_entry(&value->via.map.ptr[i], out, error);
    }
    return status;
}

static Status read_steps(const msgpack_object *value, Filter *out, Error *error) {
    if (!described_is_list(value, &out->count)) {
        out->count = 1;
        return read_step(value, &out->steps[0], error);
    }
    if (out->count > FILTER_STEPS_MAX) {
        return error_set(error, STATUS_INVALID, "the list has %u entries; give at most %d",
                         out->count, FILTER_STEPS_MAX);
    }
    for (uint32_t i = 0; i < out->count; i++) {
        const Status status = read_step(&value->via.array.ptr[i], &out->steps[i], error);
        if (status != STATUS_OK) {
            return error_prefix(error, status, "entry %u: ", i + 1);
        }
    }
    return STATUS_OK;
}

static void write_step(Writer *writer, const FilterStep *step) {
    writer_array(writer, 6);
    writer_uint(writer, step->kind);
    writer_number(writer, step->radius);
    writer_number(writer, step->strength);
    writer_number(writer, step->offset.x);
    writer_number(writer, step->offset.y);
    if (step->has_color) {
        writer_uint(writer, step->color);
    } else {
        writer_nil(writer);
    }
}

static Status encode(const Filter *filter, const Blob *previous, Unpacker *unpacker, Blob **out,
                     Error *error) {
    bool failed = false;
    Reader kept = {.failed = &failed};
    if (previous) {
        kept = reader_open_array(unpacker, previous->bytes, previous->size, &failed);
        reader_any(&kept);
    }
    if (filter->count == 0 && kept.left == 0) {
        return STATUS_OK;
    }
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, kept.left ? 2 : 1);
    writer_array(&writer, filter->count);
    for (uint32_t i = 0; i < filter->count; i++) {
        write_step(&writer, &filter->steps[i]);
    }
    if (kept.left) {
        writer_object(&writer, reader_any(&kept));
    }
    return described_seal(&writer, out, error);
}

Status filter_declare(const Description *description, const Blob *previous, Blob **out,
                      Error *error) {
    *out = NULL;
    Unpacker unpacker = {0};
    Filter filter = {0};
    const msgpack_object *value = NULL;
    Status status = description ? described_open(description, &unpacker, &value, error) : STATUS_OK;
    if (description && status == STATUS_OK) {
        status = read_steps(value, &filter, error);
    }
    if (status == STATUS_OK) {
        status = encode(&filter, previous, &unpacker, out, error);
    }
    reader_free_unpacker(&unpacker);
    return status == STATUS_OK ? status : error_prefix(error, status, "filter: ");
}

static FilterStep decode_step(Reader values) {
    FilterStep step = {.kind = (FilterKind)reader_int(&values, 0, FILTER_KIND_COUNT - 1)};
    const bool is_amount = KINDS[step.kind].keys >> KEY_AMOUNT & 1;
    step.radius = reader_within(&values, 0, FILTER_RADIUS_MAX);
    step.strength = reader_within(&values, 0, is_amount ? 1 : FILTER_STRENGTH_MAX);
    step.offset.x = reader_within(&values, -FILTER_RADIUS_MAX, FILTER_RADIUS_MAX);
    step.offset.y = reader_within(&values, -FILTER_RADIUS_MAX, FILTER_RADIUS_MAX);
    step.has_color = !reader_skip_nil(&values);
    step.color = step.has_color ? (uint32_t)reader_int(&values, 0, 0xFFFFFF) : 0;
    return step;
}

bool filter_decode(const Blob *blob, Unpacker *unpacker, Filter *out) {
    bool failed = false;
    Reader values = reader_open_array(unpacker, blob->bytes, blob->size, &failed);
    Reader steps = reader_array(&values);
    failed |= steps.left > FILTER_STEPS_MAX;
    for (out->count = 0; !failed && steps.left > 0; out->count++) {
        out->steps[out->count] = decode_step(reader_array(&steps));
    }
    if (failed) {
        out->count = 0;
    }
    return !failed;
}
