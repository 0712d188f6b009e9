#include "shared/sheets/reading.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "shared/content/image_info.h"

static const double SCALE_MIN = 1.0 / 64, SCALE_MAX = 64, PIVOT_MAX = 1000;

void reading_warn(Reading *reading, const char *format, ...) {
    if (!reading->warnings.warn) {
        return;
    }
    Error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    error_format_prefix(&warning, "%s: ", reading->sheet->file->path);
    reading->warnings.warn(reading->warnings.context, warning.message);
}

void reading_note(Reading *reading, Quirk quirk) {
    static const char *const messages[] = {
        [QUIRK_POLYGONS] = "polygon outlines are not used, so a frame may show parts of its "
                           "neighbours; if so, pack it with rectangles",
        [QUIRK_BORDERS] = "nine-slice borders are not used; a frame stretches as a whole",
        [QUIRK_SLICES] = "slices are not used; only whole frames are textures",
        [QUIRK_PREMULTIPLIED] = "premultiplied alpha is not undone, so soft edges look dark; "
                                "export it with straight alpha",
        [QUIRK_NORMAL_MAP] = "its normal map is not used",
        [QUIRK_FLIPPED] = "flipX and flipY are not used; give the sprite a negative scale",
        [QUIRK_OVERHANG] = "a frame reaches past its source's size, which is enlarged around its "
                           "centre to hold it",
        [QUIRK_GENERIC_XML] = "generic XML with <sprite> is not read; export it as Sparrow or "
                              "Starling XML, or as JSON",
    };
    if (!(reading->quirks & 1U << quirk)) {
        reading->quirks |= 1U << quirk;
        reading_warn(reading, "%s", messages[quirk]);
    }
}

static Status no_memory(Reading *reading) {
    return error_set(reading->error, STATUS_NO_MEMORY, "no memory to read it");
}

static Status too_many(Reading *reading, const char *what, int most) {
    return error_set(reading->error, STATUS_FULL, "a sheet has at most %d %s; split it", most,
                     what);
}

static Status keep_name(Reading *reading, const char *name, char **out) {
    if (strlen(name) >= SHEET_NAME_BYTES) {
        return too_many(reading, "bytes in a name", SHEET_NAME_BYTES - 1);
    }
    *out = strdup(name);
    if (!*out || !array_push(&reading->sheet->texts, *out)) {
        free(*out);
        return no_memory(reading);
    }
    return STATUS_OK;
}

static const char *last_part(const char *path) {
    const char *part = path + strlen(path);
    while (part > path && part[-1] != '/' && part[-1] != '\\') {
        part--;
    }
    return part;
}

// The file whose path is the sheet's up to `cut`, and then `rest`.
static const FolderFile *find_joined(const Reading *reading, const char *cut, const char *rest) {
    const char *own = reading->sheet->file->path;
    char path[2 * FOLDER_PATH_BYTES];
    const int size = snprintf(path, sizeof path, "%.*s%s", (int)(cut - own), own, rest);
    return size > 0 && (size_t)size < sizeof path ? folder_find(reading->folder, path) : NULL;
}

const FolderFile *reading_find(const Reading *reading, const char *path, bool *is_exact) {
    const char *cut = last_part(reading->sheet->file->path);
    const FolderFile *file = find_joined(reading, cut, path);
    *is_exact = file != NULL;
    return file ? file : find_joined(reading, cut, last_part(path));
}

static const FolderFile *find_namesake(const Reading *reading) {
    static const char *const extensions[] = {".png", ".jpg", ".jpeg"};
    const char *dot = strrchr(reading->sheet->file->path, '.');
    const FolderFile *file = NULL;
    for (size_t i = 0; dot && !file && i < COUNT_OF(extensions); i++) {
        file = find_joined(reading, dot, extensions[i]);
    }
    return file;
}

static Status find_image(Reading *reading, const char *image, bool is_only,
                         const FolderFile **out) {
    bool is_exact = false;
    const FolderFile *named = image ? reading_find(reading, image, &is_exact) : NULL;
    const bool is_usable =
        named && image_info_is_image(named->path) && !image_info_is_vector(named->path);
    *out = is_usable ? named : is_only ? find_namesake(reading) : NULL;
    const char *fault = named && !is_usable ? "is no PNG or JPEG" : "is not there";
    if (!*out) {
        return image ? error_set(reading->error, STATUS_NOT_FOUND,
                                 "its image \"%.256s\" %s; put a PNG or JPEG beside the sheet, and "
                                 "name it there",
                                 image, fault)
                     : error_set(reading->error, STATUS_NOT_FOUND,
                                 "it names no image; put a PNG of the same name beside it");
    }
    if (image && !(is_usable && is_exact)) {
        reading_warn(reading, "its image \"%.256s\" %s, so %s is used", image, fault, (*out)->path);
    }
    return STATUS_OK;
}

Status reading_add_page(Reading *reading, const char *image, double scale, bool is_only) {
    if (reading->sheet->pages.count == SHEET_PAGES_MAX) {
        return too_many(reading, "pages", SHEET_PAGES_MAX);
    }
    if (!(scale >= SCALE_MIN && scale <= SCALE_MAX)) {
        return reading_fail(reading, "its \"scale\" must be a number from 1/64 to 64");
    }
    SheetPage page = {.scale = (float)scale};
    ImageInfo info;
    Status status = find_image(reading, image && image[0] ? image : NULL, is_only, &page.image);
    if (status == STATUS_OK) {
        status = image_info_read(reading->folder, page.image->path, TEXTURE_SIDE_MAX, &info,
                                 reading->error);
    }
    if (status != STATUS_OK) {
        return status;
    }
    page.width = (int32_t)info.width;
    page.height = (int32_t)info.height;
    return array_push(&reading->sheet->pages, page) ? STATUS_OK : no_memory(reading);
}

static bool to_pixels(double value, int32_t least, int32_t *out) {
    const bool fits = value >= least && value <= TEXTURE_SIDE_MAX;
    *out = fits ? (int32_t)floor(value + 0.5) : 0;
    return fits;
}

// Adobe's exporters, among others, let a frame overhang. Equal margins keep its centre in place.
static void hold_overhang(Reading *reading, int32_t size, int32_t *start, int32_t *full,
                          double *pivot) {
    const int32_t before = -*start, after = *start + size - *full;
    const int32_t margin = before > after ? before : after;
    if (margin > 0) {
        reading_note(reading, QUIRK_OVERHANG);
        *pivot = (*pivot * *full + margin) / (*full + 2 * margin);
        *start += margin;
        *full += 2 * margin;
    }
}

static bool make_region(Reading *reading, FrameDraft *draft, CatalogRegion *out) {
    *out = (CatalogRegion){.turns = draft->is_turned};
    if (!to_pixels(draft->x, 0, &out->x) || !to_pixels(draft->y, 0, &out->y) ||
        !to_pixels(draft->width, 0, &out->width) || !to_pixels(draft->height, 0, &out->height) ||
        !to_pixels(draft->left, -TEXTURE_SIDE_MAX, &out->left) ||
        !to_pixels(draft->top, -TEXTURE_SIDE_MAX, &out->top) ||
        !to_pixels(draft->full_width, 0, &out->full_width) ||
        !to_pixels(draft->full_height, 0, &out->full_height)) {
        return false;
    }
    // An empty frame is a pause in an animation, and still needs a size.
    out->full_width = out->full_width ? out->full_width : out->width ? out->width : 1;
    out->full_height = out->full_height ? out->full_height : out->height ? out->height : 1;
    hold_overhang(reading, out->width, &out->left, &out->full_width, &draft->pivot_x);
    hold_overhang(reading, out->height, &out->top, &out->full_height, &draft->pivot_y);
    return out->full_width <= TEXTURE_SIDE_MAX && out->full_height <= TEXTURE_SIDE_MAX;
}

static Status push_frame(Reading *reading, SheetFrame frame, const char *name) {
    if (reading->sheet->frames.count == SHEET_FRAMES_MAX) {
        return too_many(reading, "frames", SHEET_FRAMES_MAX);
    }
    const Status status = keep_name(reading, name, &frame.name);
    if (status != STATUS_OK) {
        return status;
    }
    reading->sheet->frame_count += !frame.is_alias;
    return array_push(&reading->sheet->frames, frame) ? STATUS_OK : no_memory(reading);
}

Status reading_add_frame(Reading *reading, FrameDraft draft) {
    SheetFrame frame = {.page = reading->sheet->pages.count - 1, .seconds = (float)draft.seconds};
    const SheetPage *page = &reading->sheet->pages.items[frame.page];
    if (!draft.has_pivot) {
        draft.pivot_x = draft.pivot_y = 0.5;
    }
    if (!(fabs(draft.pivot_x) <= PIVOT_MAX && fabs(draft.pivot_y) <= PIVOT_MAX)) {
        return reading_fail(reading, "its pivot is too far away; move it nearer");
    }
    if (!make_region(reading, &draft, &frame.region)) {
        return reading_fail(reading, "its places and sizes must be 0 to %d pixels; export it again",
                            TEXTURE_SIDE_MAX);
    }
    const CatalogRegion *region = &frame.region;
    const int32_t right = region->x + (region->turns ? region->height : region->width);
    const int32_t bottom = region->y + (region->turns ? region->width : region->height);
    if (right > page->width || bottom > page->height) {
        return reading_fail(reading,
                            "it reaches to (%d, %d), but %s is %d x %d pixels; export the sheet "
                            "and its image together",
                            right, bottom, page->image->path, page->width, page->height);
    }
    frame.pivot_x = (float)draft.pivot_x;
    frame.pivot_y = (float)draft.pivot_y;
    return push_frame(reading, frame, draft.name);
}

Status reading_add_alias(Reading *reading, uint32_t frame, const char *name) {
    SheetFrame alias = reading->sheet->frames.items[frame];
    alias.is_alias = true;
    return push_frame(reading, alias, name);
}

Status reading_add_tag(Reading *reading, const char *name, SheetTag tag) {
    if (reading->sheet->tags.count == SHEET_TAGS_MAX) {
        return too_many(reading, "tags", SHEET_TAGS_MAX);
    }
    tag.first_step = reading->sheet->steps.count;
    const Status status = keep_name(reading, name, &tag.name);
    if (status != STATUS_OK) {
        return status;
    }
    return array_push(&reading->sheet->tags, tag) ? STATUS_OK : no_memory(reading);
}

Status reading_add_step(Reading *reading, uint32_t frame, const char *name_elsewhere) {
    Sheet *sheet = reading->sheet;
    if (sheet->steps.count == SHEET_STEPS_MAX) {
        return too_many(reading, "steps in its tags, with their repeats", SHEET_STEPS_MAX);
    }
    char *name = frame == SHEET_ELSEWHERE ? NULL : sheet->frames.items[frame].name;
    const Status status = name ? STATUS_OK : keep_name(reading, name_elsewhere, &name);
    if (status != STATUS_OK) {
        return status;
    }
    sheet->tags.items[sheet->tags.count - 1].step_count++;
    return array_push(&sheet->steps, (SheetStep){name, frame}) ? STATUS_OK : no_memory(reading);
}
