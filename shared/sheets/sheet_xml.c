// The XML of Sparrow and Starling.
#include "shared/content/numeral.h"
#include "shared/sheets/reading.h"

static Status read_numbers(Reading *reading, const XmlElement *element, FrameDraft *draft) {
    enum { REQUIRED = 4 };
    static const char *const keys[] = {"x",      "y",          "width",       "height", "frameX",
                                       "frameY", "frameWidth", "frameHeight", "pivotX", "pivotY"};
    double *const values[] = {
        &draft->x,   &draft->y,          &draft->width,       &draft->height,  &draft->left,
        &draft->top, &draft->full_width, &draft->full_height, &draft->pivot_x, &draft->pivot_y};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *text = xml_attribute(element, keys[i]);
        if ((text || i < REQUIRED) && !numeral_parse(text, values[i])) {
            return reading_fail(reading, "\"%s\" must be a number", keys[i]);
        }
    }
    return STATUS_OK;
}

static bool is_set(const XmlElement *element, const char *key) {
    bool flag = false;
    return numeral_parse_flag(xml_attribute(element, key), &flag) && flag;
}

static double part_of(double pixels, double full_size, double size) {
    const double whole = full_size > 0 ? full_size : size;
    return whole > 0 ? pixels / whole : 0.5;
}

static Status read_frame(Reading *reading, const XmlElement *element, const char *name) {
    FrameDraft draft = {.name = name};
    const Status status = read_numbers(reading, element, &draft);
    if (status != STATUS_OK) {
        return status;
    }
    const char *turned = xml_attribute(element, "rotated");
    if (turned && !numeral_parse_flag(turned, &draft.is_turned)) {
        return reading_fail(reading, "\"rotated\" must be true or false");
    }
    if (is_set(element, "flipX") || is_set(element, "flipY")) {
        reading_note(reading, QUIRK_FLIPPED);
    }
    // Unlike the other formats, this gives a size as it lies in the image, and the source's place
    // as seen from the frame.
    if (draft.is_turned) {
        const double width = draft.height;
        draft.height = draft.width;
        draft.width = width;
    }
    draft.left = -draft.left;
    draft.top = -draft.top;
    draft.has_pivot = xml_attribute(element, "pivotX") || xml_attribute(element, "pivotY");
    draft.pivot_x = part_of(draft.pivot_x, draft.full_width, draft.width);
    draft.pivot_y = part_of(draft.pivot_y, draft.full_height, draft.height);
    return reading_add_frame(reading, draft);
}

Status sheet_read_xml(Reading *reading, const XmlElement *root) {
    if (xml_child(root, "sprite")) {
        reading_note(reading, QUIRK_GENERIC_XML);
        return STATUS_OK;
    }
    reading->sheet->format = "Sparrow or Starling XML";
    Status status = reading_add_page(reading, xml_attribute(root, "imagePath"), 1, true);
    for (const XmlElement *element = xml_child(root, "SubTexture"); status == STATUS_OK && element;
         element = xml_next(element, "SubTexture")) {
        const char *name = xml_attribute(element, "name");
        status = name ? read_frame(reading, element, name)
                      : reading_fail(reading, "it needs a \"name\"");
        if (status != STATUS_OK) {
            error_format_prefix(reading->error, "line %u, frame \"%.128s\": ", element->line,
                                name ? name : "");
        }
    }
    return status;
}
