// The property lists of cocos2d, in formats 0 to 3.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "shared/content/numeral.h"
#include "shared/sheets/reading.h"

enum { FORMAT_MAX = 3, NUMBER_BYTES = 64 };

// Reads "{1,2}" or "{{1,2},{3,4}}". An absent key leaves `out` alone, unless it `is_needed`.
static Status read_braces(Reading *reading, const json_t *entry, const char *key, bool is_needed,
                          double *out, int count) {
    static const char separators[] = "{}, \t\n";
    const json_t *value = json_object_get(entry, key);
    const char *at = json_string_value(value);
    for (int i = 0; at && i < count; i++) {
        at += strspn(at, separators);
        const size_t size = strcspn(at, separators);
        char number[NUMBER_BYTES] = "";
        memcpy(number, at, size < sizeof number ? size : 0);
        at = numeral_parse(number, &out[i]) ? at + size : NULL;
    }
    if ((at && at[strspn(at, separators)] == '\0') || (!value && !is_needed)) {
        return STATUS_OK;
    }
    return reading_fail(reading, "\"%s\" must be like %s", key,
                        count == 2 ? "{1,2}" : "{{1,2},{3,4}}");
}

// What every format gives. The offset is from the source's centre to the frame's, with y up.
typedef struct {
    double place[4];
    double offset[2];
    double source[2];
} Measures;

static Status measure_format_0(Reading *reading, const json_t *entry, Measures *out) {
    enum { REQUIRED = 4 };
    static const char *const keys[] = {"x",       "y",       "width",         "height",
                                       "offsetX", "offsetY", "originalWidth", "originalHeight"};
    double values[COUNT_OF(keys)] = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const json_t *value = json_object_get(entry, keys[i]);
        if ((value || i < REQUIRED) && !numeral_from_json(value, &values[i])) {
            return reading_fail(reading, "\"%s\" must be a number", keys[i]);
        }
    }
    // Old exporters wrote negative source sizes, whose sign cocos2d drops.
    *out = (Measures){{values[0], values[1], values[2], values[3]},
                      {values[4], values[5]},
                      {fabs(values[6]), fabs(values[7])}};
    return STATUS_OK;
}

static Status measure(Reading *reading, const json_t *entry, int64_t format, Measures *out) {
    if (format == 0) {
        return measure_format_0(reading, entry, out);
    }
    static const char *const keys[2][3] = {{"frame", "offset", "sourceSize"},
                                           {"textureRect", "spriteOffset", "spriteSourceSize"}};
    const char *const *key = keys[format == 3];
    Status status = read_braces(reading, entry, key[0], true, out->place, 4);
    if (status == STATUS_OK) {
        status = read_braces(reading, entry, key[1], false, out->offset, 2);
    }
    if (status == STATUS_OK) {
        status = read_braces(reading, entry, key[2], false, out->source, 2);
    }
    return status == STATUS_OK ? read_braces(reading, entry, "spriteSize", false, &out->place[2], 2)
                               : status;
}

// Some exporters round the offset to whole pixels. The trimmed rectangle then has the lost half.
static Status place_in_source(Reading *reading, const json_t *entry, const Measures *measures,
                              FrameDraft *draft) {
    draft->full_width = measures->source[0] != 0 ? measures->source[0] : draft->width;
    draft->full_height = measures->source[1] != 0 ? measures->source[1] : draft->height;
    const double left = (draft->full_width - draft->width) / 2 + measures->offset[0];
    const double top = (draft->full_height - draft->height) / 2 - measures->offset[1];
    double trim[4] = {left, top};
    const Status status = read_braces(reading, entry, "sourceColorRect", false, trim, 4);
    draft->left = fabs(trim[0] - left) < 1 ? trim[0] : left;
    draft->top = fabs(trim[1] - top) < 1 ? trim[1] : top;
    return status;
}

static Status read_frame(Reading *reading, const char *name, const json_t *entry, int64_t format) {
    Measures measures = {0};
    double anchor[2] = {0.5, 0.5};
    Status status = measure(reading, entry, format, &measures);
    if (status == STATUS_OK) {
        status = read_braces(reading, entry, "anchor", false, anchor, 2);
    }
    FrameDraft draft = {name,
                        measures.place[0],
                        measures.place[1],
                        measures.place[2],
                        measures.place[3],
                        .has_pivot = true,
                        .pivot_x = anchor[0],
                        .pivot_y = 1 - anchor[1]};
    const char *turned_key = format == 3 ? "textureRotated" : "rotated";
    const json_t *turned = json_object_get(entry, turned_key);
    if (status == STATUS_OK && turned && !numeral_flag_from_json(turned, &draft.is_turned)) {
        status = reading_fail(reading, "\"%s\" must be true or false", turned_key);
    }
    if (json_object_get(entry, "triangles")) {
        reading_note(reading, QUIRK_POLYGONS);
    }
    if (json_object_get(entry, "centerRect")) {
        reading_note(reading, QUIRK_BORDERS);
    }
    status = status == STATUS_OK ? place_in_source(reading, entry, &measures, &draft) : status;
    return status == STATUS_OK ? reading_add_frame(reading, draft) : status;
}

static Status read_aliases(Reading *reading, uint32_t frame, const json_t *entry) {
    const json_t *aliases = json_object_get(entry, "aliases");
    Status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < json_array_size(aliases); i++) {
        const char *alias = json_string_value(json_array_get(aliases, i));
        status = alias ? reading_add_alias(reading, frame, alias)
                       : reading_fail(reading, "\"aliases\" must be a list of names");
    }
    return status;
}

// The frames come first, and then the aliases of each.
static Status read_frames(Reading *reading, json_t *frames, int64_t format, bool wants_aliases) {
    uint32_t index = 0;
    for (void *at = json_object_iter(frames); at; at = json_object_iter_next(frames, at), index++) {
        const char *name = json_object_iter_key(at);
        const json_t *entry = json_object_iter_value(at);
        const Status status = wants_aliases ? read_aliases(reading, index, entry)
                                            : read_frame(reading, name, entry, format);
        if (status != STATUS_OK) {
            return error_prefix(reading->error, status, "frame %u, \"%.128s\": ", index, name);
        }
    }
    return STATUS_OK;
}

static const char *text_at(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static Status read_page(Reading *reading, const json_t *metadata) {
    bool is_premultiplied = false;
    if (numeral_flag_from_json(json_object_get(metadata, "premultiplyAlpha"), &is_premultiplied) &&
        is_premultiplied) {
        reading_note(reading, QUIRK_PREMULTIPLIED);
    }
    // "textureFileName" may lack a suffix such as "-hd", which cocos2d would add.
    const char *image = text_at(metadata, "realTextureFileName");
    bool is_exact;
    if (!image ||
        (text_at(metadata, "textureFileName") && !reading_find(reading, image, &is_exact))) {
        image = text_at(metadata, "textureFileName");
    }
    const json_t *target = json_object_get(metadata, "target"); // Zwoptex's.
    const char *stem = text_at(target, "textureFileName");
    const char *extension = text_at(target, "textureFileExtension");
    char joined[FOLDER_PATH_BYTES];
    if (!image && stem && extension) {
        snprintf(joined, sizeof joined, "%s%s", stem, extension);
        image = joined;
    }
    return reading_add_page(reading, image, 1, true);
}

Status sheet_read_plist(Reading *reading, json_t *root) {
    static const char *const formats[] = {
        "cocos2d property list (format 0)", "cocos2d property list (format 1)",
        "cocos2d property list (format 2)", "cocos2d property list (format 3)"};
    json_t *frames = json_object_get(root, "frames");
    const json_t *metadata = json_object_get(root, "metadata");
    const json_t *stated = json_object_get(metadata, "format");
    const json_t *first = json_object_iter_value(json_object_iter(frames));
    int64_t format = json_object_get(first, "textureRect") ? 3
                     : json_object_get(first, "frame")     ? 2
                                                           : 0;
    if (!json_is_object(frames) || !(stated || format || json_object_get(first, "width"))) {
        return STATUS_OK;
    }
    if (stated && !numeral_whole_from_json(stated, 0, FORMAT_MAX, &format)) {
        return reading_fail(reading, "\"format\" must be 0 to %d; export it for cocos2d",
                            FORMAT_MAX);
    }
    reading->sheet->format = formats[format];
    Status status = read_page(reading, metadata);
    status = status == STATUS_OK ? read_frames(reading, frames, format, false) : status;
    return status == STATUS_OK ? read_frames(reading, frames, format, true) : status;
}
