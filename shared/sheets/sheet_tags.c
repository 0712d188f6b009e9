// Aseprite's tags and PixiJS' animations, unrolled into the frames that they show.
#include "shared/content/name.h"
#include "shared/content/numeral.h"
#include "shared/sheets/reading.h"

enum { REPEAT_MAX = 65535 }; // Aseprite's own.

static bool read_direction(const json_t *value, SheetDirection *out) {
    static const char *const names[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    for (size_t i = 0; json_is_string(value) && i < COUNT_OF(names); i++) {
        if (name_compare(json_string_value(value), names[i]) == 0) {
            *out = (SheetDirection)i;
            return true;
        }
    }
    return !value;
}

// As in Aseprite, each way of a ping-pong counts as one repeat, and a turning frame is shown once.
// With no count it stops short of its first frame, so that it loops.
static Status unroll(Reading *reading, SheetTag tag, uint32_t repeat) {
    const uint32_t span = tag.to - tag.from;
    const bool bounces = tag.direction >= SHEET_PINGPONG && span > 0;
    const bool is_reversed =
        tag.direction == SHEET_REVERSE || tag.direction == SHEET_PINGPONG_REVERSE;
    const uint64_t passes = repeat ? repeat : 1;
    const uint64_t count = !bounces ? passes * (span + 1)
                           : repeat ? passes * span + 1
                                    : (uint64_t)2 * span;
    Status status = STATUS_OK;
    for (uint64_t step = 0; status == STATUS_OK && step < count; step++) {
        const uint32_t phase = (uint32_t)(step % (bounces ? 2 * span : span + 1));
        const uint32_t along = phase <= span ? phase : 2 * span - phase;
        status = reading_add_step(reading, is_reversed ? tag.to - along : tag.from + along, NULL);
    }
    return status;
}

static Status read_tag(Reading *reading, const char *name, const json_t *entry) {
    const int64_t last = reading->sheet->frame_count - 1;
    const json_t *count = json_object_get(entry, "repeat");
    int64_t from = 0, to = 0, repeat = 0;
    if (!numeral_whole_from_json(json_object_get(entry, "from"), 0, last, &from) ||
        !numeral_whole_from_json(json_object_get(entry, "to"), from, last, &to)) {
        return reading_fail(reading,
                            "\"from\" and \"to\" must be frames from 0 to %d, in order; export "
                            "all frames, empty ones too",
                            (int)last);
    }
    SheetTag tag = {.from = (uint32_t)from, .to = (uint32_t)to};
    if (!read_direction(json_object_get(entry, "direction"), &tag.direction)) {
        return reading_fail(reading,
                            "\"direction\" must be forward, reverse, pingpong or pingpong_reverse");
    }
    if (count && !numeral_whole_from_json(count, 0, REPEAT_MAX, &repeat)) {
        return reading_fail(reading, "\"repeat\" must be a whole number from 0 to %d", REPEAT_MAX);
    }
    const Status status = reading_add_tag(reading, name, tag);
    return status == STATUS_OK ? unroll(reading, tag, (uint32_t)repeat) : status;
}

Status sheet_read_tags(Reading *reading, const json_t *tags) {
    if (tags && !json_is_array(tags)) {
        return reading_fail(reading, "\"frameTags\" must be a list; export it again");
    }
    for (size_t i = 0; i < json_array_size(tags); i++) {
        const json_t *entry = json_array_get(tags, i);
        const char *name = json_string_value(json_object_get(entry, "name"));
        const Status status =
            name ? read_tag(reading, name, entry) : reading_fail(reading, "it needs a \"name\"");
        if (status != STATUS_OK) {
            return error_prefix(reading->error, status, "tag %zu, \"%.128s\": ", i,
                                name ? name : "");
        }
    }
    return STATUS_OK;
}

static Status read_animation(Reading *reading, const char *name, const json_t *list,
                             const json_t *indices) {
    bool has_names = json_is_array(list);
    Status status =
        json_array_size(list) ? reading_add_tag(reading, name, (SheetTag){0}) : STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && has_names && i < json_array_size(list); i++) {
        const char *frame = json_string_value(json_array_get(list, i));
        has_names = frame != NULL;
        if (frame) {
            const json_t *index = json_object_get(indices, frame);
            status = reading_add_step(
                reading, index ? (uint32_t)json_integer_value(index) : SHEET_ELSEWHERE, frame);
        }
    }
    status = has_names ? status : reading_fail(reading, "it must be a list of frames' names");
    return status == STATUS_OK
               ? status
               : error_prefix(reading->error, status, "animation \"%.128s\": ", name);
}

Status sheet_read_animations(Reading *reading, json_t *animations) {
    if (!json_is_object(animations)) {
        if (animations) {
            reading_warn(reading, "\"animations\" is not used, as it is not in PixiJS' form");
        }
        return STATUS_OK;
    }
    const Sheet *sheet = reading->sheet;
    json_t *indices = json_object();
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < sheet->frames.count; i++) {
        if (json_object_set_new(indices, sheet->frames.items[i].name, json_integer(i)) != 0) {
            status = error_set(reading->error, STATUS_NO_MEMORY, "no memory to read it");
        }
    }
    for (void *at = json_object_iter(animations); status == STATUS_OK && at;
         at = json_object_iter_next(animations, at)) {
        status =
            read_animation(reading, json_object_iter_key(at), json_object_iter_value(at), indices);
    }
    json_decref(indices);
    return status;
}
