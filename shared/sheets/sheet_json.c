// TexturePacker's JSON, which Aseprite, PixiJS and Phaser each extend.
#include <string.h>

#include "shared/content/numeral.h"
#include "shared/sheets/reading.h"

enum { DURATION_MS_MAX = 3600000 };

static bool read_pair(const json_t *object, const char *first_key, const char *second_key,
                      double *first, double *second) {
    return numeral_from_json(json_object_get(object, first_key), first) &&
           numeral_from_json(json_object_get(object, second_key), second);
}

// NULL for null as well, which some exporters write for what they leave out.
static json_t *given(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

// What is wrong with the entry, or NULL.
static const char *draft_frame(const json_t *entry, FrameDraft *draft) {
    const json_t *place = given(entry, "frame"), *turned = given(entry, "rotated");
    const json_t *trim = given(entry, "spriteSourceSize"), *source = given(entry, "sourceSize");
    const json_t *pivot = given(entry, given(entry, "anchor") ? "anchor" : "pivot");
    const json_t *duration = given(entry, "duration");
    if (!read_pair(place, "x", "y", &draft->x, &draft->y) ||
        !read_pair(place, "w", "h", &draft->width, &draft->height)) {
        return "\"frame\" needs the numbers x, y, w and h";
    }
    if (turned && !numeral_flag_from_json(turned, &draft->is_turned)) {
        return "\"rotated\" must be true or false";
    }
    if (trim && !read_pair(trim, "x", "y", &draft->left, &draft->top)) {
        return "\"spriteSourceSize\" needs the numbers x and y";
    }
    if (source && !read_pair(source, "w", "h", &draft->full_width, &draft->full_height)) {
        return "\"sourceSize\" needs the numbers w and h";
    }
    draft->has_pivot = pivot != NULL;
    if (pivot && !read_pair(pivot, "x", "y", &draft->pivot_x, &draft->pivot_y)) {
        return "its pivot needs the numbers x and y";
    }
    double ms = 0;
    if (duration && (!numeral_from_json(duration, &ms) || ms < 0 || ms > DURATION_MS_MAX)) {
        return "\"duration\" must be a number of milliseconds, up to an hour";
    }
    draft->seconds = ms / 1000;
    return NULL;
}

static Status read_frame(Reading *reading, const char *name, const json_t *entry) {
    FrameDraft draft = {.name = name};
    const char *fault = draft_frame(entry, &draft);
    if (given(entry, "triangles")) {
        reading_note(reading, QUIRK_POLYGONS);
    }
    if (given(entry, "borders") || given(entry, "scale9Borders")) {
        reading_note(reading, QUIRK_BORDERS);
    }
    const Status status =
        fault ? reading_fail(reading, "%s", fault) : reading_add_frame(reading, draft);
    return status == STATUS_OK
               ? status
               : error_prefix(reading->error, status,
                              "frame %u, \"%.128s\": ", reading->sheet->frames.count, name);
}

static Status read_listed_frame(Reading *reading, const json_t *entry) {
    const json_t *name = given(entry, given(entry, "filename") ? "filename" : "name");
    if (json_is_integer(name)) {
        json_t *digits = json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(name));
        const Status status = read_frame(reading, digits ? json_string_value(digits) : "", entry);
        json_decref(digits);
        return status;
    }
    return read_frame(reading, json_is_string(name) ? json_string_value(name) : "", entry);
}

// `facts` is the object that names the image.
static Status read_page(Reading *reading, const json_t *facts, json_t *frames, bool is_only) {
    double scale = 1;
    if (given(facts, "scale") && !numeral_from_json(given(facts, "scale"), &scale)) {
        scale = 0;
    }
    if (given(facts, "normalMap") || given(facts, "normal_map")) {
        reading_note(reading, QUIRK_NORMAL_MAP);
    }
    Status status =
        reading_add_page(reading, json_string_value(given(facts, "image")), scale, is_only);
    if (status == STATUS_OK && !json_is_array(frames) && !json_is_object(frames)) {
        return reading_fail(reading, "\"frames\" must be a list or an object; export it again");
    }
    for (size_t i = 0; status == STATUS_OK && i < json_array_size(frames); i++) {
        status = read_listed_frame(reading, json_array_get(frames, i));
    }
    for (void *at = json_object_iter(frames); status == STATUS_OK && at;
         at = json_object_iter_next(frames, at)) {
        status = read_frame(reading, json_object_iter_key(at), json_object_iter_value(at));
    }
    return status;
}

static Status read_related(Reading *reading, const json_t *names) {
    if (json_array_size(names) >= SHEET_PAGES_MAX) {
        return error_set(reading->error, STATUS_FULL, "a multipack has at most %d files; split it",
                         SHEET_PAGES_MAX);
    }
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        bool is_exact;
        const FolderFile *file = name ? reading_find(reading, name, &is_exact) : NULL;
        if (!file) {
            reading_warn(reading,
                         "\"%.256s\" of its multipack is not there; put it beside this one",
                         name ? name : "");
        } else if (!array_push(&reading->sheet->related, file)) {
            return error_set(reading->error, STATUS_NO_MEMORY, "no memory to read it");
        }
    }
    return STATUS_OK;
}

static bool is_page(const json_t *facts, json_t *frames) {
    const json_t *first = json_is_array(frames) ? json_array_get(frames, 0)
                                                : json_object_iter_value(json_object_iter(frames));
    return json_is_object(given(first, "frame")) ||
           (frames && json_is_string(given(facts, "image")));
}

static Status read_multipack(Reading *reading, const json_t *pages) {
    reading->sheet->format = "TexturePacker JSON (multipack)";
    Status status = STATUS_OK;
    for (size_t i = 0; status == STATUS_OK && i < json_array_size(pages); i++) {
        const json_t *page = json_array_get(pages, i);
        status = read_page(reading, page, given(page, "frames"), json_array_size(pages) == 1);
    }
    return status;
}

static Status read_single(Reading *reading, const json_t *meta, json_t *frames) {
    const char *app = json_string_value(given(meta, "app"));
    const bool is_aseprite = given(meta, "frameTags") || (app && strstr(app, "aseprite"));
    reading->sheet->format = is_aseprite             ? "Aseprite JSON"
                             : json_is_array(frames) ? "TexturePacker JSON (array)"
                                                     : "TexturePacker JSON (hash)";
    return read_page(reading, meta, frames, true);
}

Status sheet_read_json(Reading *reading, json_t *root) {
    const json_t *meta = given(root, "meta"), *pages = given(root, "textures");
    const json_t *first_page = json_array_get(pages, 0);
    Status status;
    if (is_page(meta, given(root, "frames"))) {
        status = read_single(reading, meta, given(root, "frames"));
    } else if (is_page(first_page, given(first_page, "frames"))) {
        status = read_multipack(reading, pages);
    } else {
        return STATUS_OK;
    }
    if (json_array_size(given(meta, "slices")) > 0) {
        reading_note(reading, QUIRK_SLICES);
    }
    if (status != STATUS_OK || reading->sheet->frames.count == 0) {
        return status;
    }
    status = read_related(reading, given(meta, "related_multi_packs"));
    status = status == STATUS_OK ? sheet_read_tags(reading, given(meta, "frameTags")) : status;
    return status == STATUS_OK ? sheet_read_animations(reading, given(root, "animations")) : status;
}
