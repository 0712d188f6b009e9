#include "shared/node/parallax.h"

#include "shared/node/appearance.h"
#include "shared/node/described.h"

// On the wire, a layer is [[textures], repeats, factor x, factor y] and a scroll is
// [tick, offset x, offset y, speed x, speed y]. A reader ignores whatever follows.

typedef enum { KEY_TILES, KEY_REPEATS, KEY_FACTOR, KEY_COUNT } Key;

static const char *const KEY_NAMES[KEY_COUNT] = {"tiles", "repeats", "factor"};
static const char *const REPEAT_NAMES[] = {"x", "y", "both"};

static bool is_in_range(Vec2 pair) {
    return fabsf(pair.x) <= NUMBER_LIMIT && fabsf(pair.y) <= NUMBER_LIMIT;
}

static Status read_tiles(const msgpack_object *value, TextureLookup textures, Parallax *out,
                         Error *error) {
    if (!described_is_list(value, &out->count) || out->count == 0 ||
        out->count > PARALLAX_TILES_MAX) {
        return error_set(error, STATUS_INVALID,
                         "give a list of 1 to %d texture names, such as { \"sky\" }",
                         PARALLAX_TILES_MAX);
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < out->count; i++) {
        const msgpack_object *tile = &value->via.array.ptr[i];
        if (tile->type != MSGPACK_OBJECT_STR || tile->via.str.size > 0) {
            status = described_texture(tile, textures, &out->textures[i], error);
        }
    }
    return status;
}

static Status read_factor(const msgpack_object *value, Vec2 *out, Error *error) {
    const uint32_t count = value->type == MSGPACK_OBJECT_ARRAY ? 2 : 1;
    float numbers[2] = {0};
    const Status status = described_numbers(value, count, numbers, error);
    *out = (Vec2){numbers[0], numbers[count - 1]};
    if (status == STATUS_OK && !is_in_range(*out)) {
        return error_set(error, STATUS_INVALID, "keep it within %g", (double)NUMBER_LIMIT);
    }
    return status;
}

static Status read_entry(const msgpack_object_kv *entry, TextureLookup textures, Parallax *out,
                         Error *error) {
    uint32_t key = 0, choice = 0;
    Status status = described_choice(&entry->key, "key", KEY_NAMES, KEY_COUNT, &key, error);
    if (status != STATUS_OK) {
        return status;
    }
    if (key == KEY_TILES) {
        status = read_tiles(&entry->val, textures, out, error);
    } else if (key == KEY_FACTOR) {
        status = read_factor(&entry->val, &out->factor, error);
    } else {
        status = described_choice(&entry->val, "direction", REPEAT_NAMES, COUNT_OF(REPEAT_NAMES),
                                  &choice, error);
        out->repeats = (ParallaxRepeats)(REPEATS_X + choice);
    }
    return status == STATUS_OK ? status : error_prefix(error, status, "%s: ", KEY_NAMES[key]);
}

static Status read_layer(const msgpack_object *value, TextureLookup textures, Parallax *out,
                         Error *error) {
    if (value->type != MSGPACK_OBJECT_MAP || value->via.map.size == 0) {
        return read_tiles(value, textures, out, error);
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < value->via.map.size; i++) {
        status = read_entry(&value->via.map.ptr[i], textures, out, error);
    }
    if (status == STATUS_OK && out->count == 0) {
        return error_set(error, STATUS_INVALID, "it has no tiles; add tiles = { \"sky\" }");
    }
    return status;
}

Status parallax_declare(const Description *description, Blob **out, Error *error) {
    *out = NULL;
    Unpacker unpacker = {0};
    const msgpack_object *value = NULL;
    Parallax layer = {.factor = {1, 1}};
    Status status = described_open(description, &unpacker, &value, error);
    if (status == STATUS_OK) {
        status = read_layer(value, description->textures, &layer, error);
    }
    reader_free_unpacker(&unpacker);
    if (status != STATUS_OK) {
        return error_prefix(error, status, "parallax: ");
    }
    return parallax_encode(&layer, out, error);
}

Status parallax_encode(const Parallax *layer, Blob **out, Error *error) {
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 4);
    writer_array(&writer, layer->count);
    for (uint32_t i = 0; i < layer->count; i++) {
        writer_uint(&writer, layer->textures[i]);
    }
    writer_uint(&writer, layer->repeats);
    writer_float(&writer, layer->factor.x);
    writer_float(&writer, layer->factor.y);
    return described_seal(&writer, out, error);
}

bool parallax_decode(const Blob *blob, Parallax *out) {
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open_array(&unpacker, blob->bytes, blob->size, &failed);
    Reader tiles = reader_array(&reader);
    *out = (Parallax){0};
    while (tiles.left > 0 && out->count < PARALLAX_TILES_MAX) {
        out->textures[out->count++] = reader_uint32(&tiles);
    }
    out->repeats = (ParallaxRepeats)reader_int(&reader, 0, REPEATS_BOTH);
    out->factor.x = reader_float(&reader);
    out->factor.y = reader_float(&reader);
    reader_free_unpacker(&unpacker);
    return !failed && out->count > 0 && tiles.left == 0 && is_in_range(out->factor);
}

Status parallax_declare_scroll(const Blob *previous, Vec2 speed, uint32_t tick, uint32_t tick_rate,
                               Blob **out, Error *error) {
    *out = NULL;
    if (!is_in_range(speed)) {
        return error_set(error, STATUS_INVALID, "scroll: keep each speed within %g",
                         (double)NUMBER_LIMIT);
    }
    Scroll scroll;
    parallax_decode_scroll(previous, &scroll);
    if (speed.x != scroll.speed.x || speed.y != scroll.speed.y) {
        scroll = (Scroll){tick, parallax_offset_at(&scroll, tick, tick_rate), speed};
    }
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 5);
    writer_uint(&writer, scroll.tick);
    writer_double(&writer, scroll.offset.x);
    writer_double(&writer, scroll.offset.y);
    writer_float(&writer, scroll.speed.x);
    writer_float(&writer, scroll.speed.y);
    return described_seal(&writer, out, error);
}

bool parallax_decode_scroll(const Blob *blob, Scroll *out) {
    *out = (Scroll){0};
    if (!blob) {
        return true;
    }
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open_array(&unpacker, blob->bytes, blob->size, &failed);
    Scroll scroll = {.tick = reader_uint32(&reader)};
    scroll.offset.x = reader_double(&reader);
    scroll.offset.y = reader_double(&reader);
    scroll.speed.x = reader_float(&reader);
    scroll.speed.y = reader_float(&reader);
    reader_free_unpacker(&unpacker);
    if (failed || !is_in_range(scroll.speed)) {
        return false;
    }
    *out = scroll;
    return true;
}

ScrollOffset parallax_offset_at(const Scroll *scroll, double tick, uint32_t tick_rate) {
    const double seconds = (tick - scroll->tick) / tick_rate;
    return (ScrollOffset){scroll->offset.x + (double)scroll->speed.x * seconds,
                          scroll->offset.y + (double)scroll->speed.y * seconds};
}
