#include "shared/content/image_info.h"

#include <expat.h>
#include <math.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

#include "shared/content/designer.h"
#include "shared/content/folder_memo.h"
#include "shared/content/name.h"
#include "shared/content/xml_guard.h"

enum { SVG_DEPTH_MAX = 100 }; // Inside the rasteriser's own limit of 128.

bool image_info_is_vector(const char *path) {
    return name_has_suffix(path, ".svg");
}

bool image_info_is_image(const char *path) {
    return name_has_suffix(path, ".png") || name_has_suffix(path, ".jpg") ||
           name_has_suffix(path, ".jpeg") || image_info_is_vector(path);
}

// A PNG file is a signature and then chunks, each with 12 bytes around its data, up to "IEND".
static bool png_is_whole(const Blob *file) {
    for (uint64_t offset = 8; offset + 12 <= file->size;) {
        const uint8_t *chunk = file->bytes + offset;
        if (memcmp(chunk + 4, "IEND", 4) == 0) {
            return true;
        }
        offset += 12 + ((uint64_t)chunk[0] << 24 | (uint64_t)chunk[1] << 16 |
                        (uint64_t)chunk[2] << 8 | chunk[3]);
    }
    return false;
}

static Status read_raster(const Blob *file, const char *path, ImageInfo *out, Error *error) {
    const bool is_png = file->size >= 8 && memcmp(file->bytes, "\x89PNG", 4) == 0;
    const bool is_jpeg = file->size >= 2 && file->bytes[0] == 0xFF && file->bytes[1] == 0xD8;
    if (!is_png && !is_jpeg) {
        return error_set(error, STATUS_INVALID,
                         "%s: this is not a PNG or JPEG image; export it again as one", path);
    }
    int width = 0, height = 0, channels = 0;
    if ((is_png && !png_is_whole(file)) ||
        !stbi_info_from_memory(file->bytes, (int)file->size, &width, &height, &channels)) {
        return error_set(error, STATUS_INVALID,
                         "%s: this image is damaged or cut short; export it again", path);
    }
    *out = (ImageInfo){.width = (float)width, .height = (float)height};
    return STATUS_OK;
}

// Zero past the end of the file.
static uint32_t tiff_number(const Blob *file, uint64_t offset, uint32_t size) {
    uint32_t value = 0;
    for (uint32_t i = 0; i < size && offset + size <= file->size; i++) {
        value = value << 8 | file->bytes[offset + (file->bytes[0] == 'M' ? i : size - 1 - i)];
    }
    return value;
}

// A TIFF file points to a counted list of 12-byte entries: a tag, a type, a count and a value.
static Status read_tiff(const Blob *file, const char *path, ImageInfo *out, Error *error) {
    enum { TAG_WIDTH = 256, TAG_HEIGHT = 257, TYPE_SHORT = 3 };
    *out = (ImageInfo){0};
    const uint64_t list = tiff_number(file, 4, 4);
    for (uint64_t i = 0; i < tiff_number(file, list, 2); i++) {
        const uint64_t entry = list + 2 + 12 * i;
        const uint32_t tag = tiff_number(file, entry, 2);
        const float value = (float)tiff_number(
            file, entry + 8, tiff_number(file, entry + 2, 2) == TYPE_SHORT ? 2 : 4);
        out->width = tag == TAG_WIDTH ? fmaxf(out->width, value) : out->width;
        out->height = tag == TAG_HEIGHT ? fmaxf(out->height, value) : out->height;
    }
    return out->width > 0 && out->height > 0
               ? STATUS_OK
               : error_set(error, STATUS_INVALID,
                           "%s: its embedded TIFF is damaged or cut short; export it again", path);
}

static Status read_embedded(const Blob *file, const char *path, ImageInfo *out, Error *error) {
    Blob *image = NULL;
    Status status = designer_unpack_image(file, path, &image, error);
    if (status == STATUS_OK && image->size >= 4 &&
        (memcmp(image->bytes, "MM\0*", 4) == 0 || memcmp(image->bytes, "II*\0", 4) == 0)) {
        status = read_tiff(image, path, out, error);
    } else if (status == STATUS_OK) {
        status = read_raster(image, "its embedded texture", out, error);
        status = status == STATUS_OK ? status : error_prefix(error, status, "%s: ", path);
    }
    if (status == STATUS_OK) {
        out->embedded_bytes = image->size;
    }
    blob_release(image);
    return status;
}

typedef struct {
    XmlGuard guard;
    ImageInfo info;
    uint32_t depth;
} Drawing;

// Zero for a length that depends on its surroundings, such as "100%".
static double svg_length(const char *text) {
    static const struct {
        const char *unit;
        double pixels;
    } units[] = {{"px", 1},  {"pt", 96.0 / 72}, {"pc", 16},
                 {"in", 96}, {"mm", 96 / 25.4}, {"cm", 96 / 2.54}};
    char *unit = NULL;
    const double number = strtod(text, &unit);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strncmp(unit, units[i].unit, 2) == 0) {
            return number * units[i].pixels;
        }
    }
    return unit[strspn(unit, " ")] == '\0' ? number : 0;
}

static float svg_side(double given, double of_view_box) {
    const double side = given > 0 ? given : of_view_box;
    return side > 0 ? (float)(side < 1e9 ? side : 1e9) : 0;
}

static void read_svg_size(const char **attributes, ImageInfo *out) {
    double width = 0, height = 0, box[4] = {0};
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], "width") == 0) {
            width = svg_length(attributes[1]);
        } else if (strcmp(attributes[0], "height") == 0) {
            height = svg_length(attributes[1]);
        } else if (strcmp(attributes[0], "viewBox") == 0) {
            char *next = (char *)attributes[1];
            for (size_t i = 0; i < COUNT_OF(box); i++) {
                box[i] = strtod(next + strspn(next, ", "), &next);
            }
        }
    }
    out->width = svg_side(width, box[2]);
    out->height = svg_side(height, box[3]);
}

static void begin_element(void *context, const char *name, const char **attributes) {
    static const char *const undrawn[] = {"text",   "use",  "image",  "clipPath",
                                          "filter", "mask", "pattern"};
    Drawing *drawing = context;
    if (drawing->depth++ == 0 && strcmp(name, "svg") == 0) {
        read_svg_size(attributes, &drawing->info);
    }
    if (drawing->depth > SVG_DEPTH_MAX) {
        XML_StopParser(drawing->guard.parser, XML_FALSE);
    }
    for (size_t i = 0; i < COUNT_OF(undrawn) && !drawing->info.undrawn; i++) {
        drawing->info.undrawn = strcmp(name, undrawn[i]) == 0 ? undrawn[i] : NULL;
    }
}

static void end_element(void *context, const char *name) {
    (void)name;
    ((Drawing *)context)->depth--;
}

// Expat fetches no entity from outside.
static Status read_svg(const Blob *text, const char *path, ImageInfo *out, Error *error) {
    XML_Parser parser = XML_ParserCreate("UTF-8");
    if (!parser) {
        return error_set(error, STATUS_NO_MEMORY, "%s: no memory to read it", path);
    }
    Drawing drawing = {0};
    xml_guard_begin(&drawing.guard, parser);
    XML_SetElementHandler(parser, begin_element, end_element);
    Status status = STATUS_OK;
    if (XML_Parse(parser, (const char *)text->bytes, (int)text->size, XML_TRUE) != XML_STATUS_OK) {
        const enum XML_Error code = XML_GetErrorCode(parser);
        status = error_set(error, STATUS_INVALID, "%s:%lu: %s; mend it or export it again", path,
                           (unsigned long)XML_GetCurrentLineNumber(parser),
                           drawing.guard.fault         ? drawing.guard.fault
                           : code == XML_ERROR_ABORTED ? "elements nest more than 100 deep"
                                                       : XML_ErrorString(code));
    } else if (drawing.info.width < 1 || drawing.info.height < 1) {
        status = error_set(error, STATUS_INVALID,
                           "%s: this drawing has no size; give its <svg> element a width and a "
                           "height of 1 or more, or a viewBox",
                           path);
    }
    XML_ParserFree(parser);
    *out = drawing.info;
    return status;
}

static Status measure(const Folder *folder, const char *path, ImageInfo *out, Error *error) {
    const bool is_vector = image_info_is_vector(path);
    Blob *file = NULL;
    Status status = (is_vector ? folder_read_text : folder_read)(folder, path, &file, error);
    if (status == STATUS_OK) {
        status = (is_vector                ? read_svg
                  : designer_is_file(path) ? read_embedded
                                           : read_raster)(file, path, out, error);
    }
    blob_release(file);
    return status;
}

static void remember(FolderMemo *memo, ImageInfo info) {
    ImageInfo *copy = malloc(sizeof *copy), *none = NULL;
    if (copy) {
        *copy = info;
    }
    if (!atomic_compare_exchange_strong(memo, &none, copy)) { // Another thread was first.
        free(copy);
    }
}

Status image_info_read(const Folder *folder, const char *path, int side_max, ImageInfo *out,
                       Error *error) {
    FolderMemo *memo = folder_memo(folder, path);
    const ImageInfo *known = memo ? atomic_load(memo) : NULL;
    const Status status = known ? STATUS_OK : measure(folder, path, out, error);
    if (known) {
        *out = *known;
    } else if (memo && status == STATUS_OK) {
        remember(memo, *out);
    }
    if (status == STATUS_OK && (out->width > (float)side_max || out->height > (float)side_max)) {
        return error_set(error, STATUS_FULL,
                         "%s: it is %.0f x %.0f pixels; make each side at most %d", path,
                         (double)out->width, (double)out->height, side_max);
    }
    return status;
}
