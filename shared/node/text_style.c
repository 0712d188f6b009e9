#include "shared/node/text_style.h"

#include "shared/node/appearance.h"
#include "shared/node/described.h"

// On the wire: [font size, alignment, bold, vertical alignment, line spacing, outline, its colour,
// font], or only the first three if the rest are the defaults. A reader ignores whatever follows.

static const char *const ALIGN_NAMES[ALIGN_COUNT] = {"center", "left", "right"};

static bool is_font_size(float size) {
    return size >= FONT_SIZE_MIN && size <= FONT_SIZE_MAX;
}

TextStyle text_style_default(void) {
    return (TextStyle){.font_size = 24, .align = ALIGN_CENTER, .line_spacing = 1};
}

Status text_style_encode(const TextStyle *style, Blob **out, Error *error) {
    REQUIRE(style->align < ALIGN_COUNT);
    *out = NULL;
    if (!is_font_size(style->font_size)) {
        return error_set(error, STATUS_INVALID, "font_size is %g; use %d to %d",
                         (double)style->font_size, FONT_SIZE_MIN, FONT_SIZE_MAX);
    }
    if (!(style->line_spacing >= 0 && style->line_spacing <= LINE_SPACING_MAX)) {
        return error_set(error, STATUS_INVALID, "line_spacing is %g; use 0 to %d, where 1 is usual",
                         (double)style->line_spacing, LINE_SPACING_MAX);
    }
    if (!(style->outline >= 0 && style->outline <= OUTLINE_MAX)) {
        return error_set(error, STATUS_INVALID, "outline is %g; use 0 to %d",
                         (double)style->outline, OUTLINE_MAX);
    }
    const bool is_short = style->vertical_align == VERTICAL_CENTER && style->line_spacing == 1 &&
                          style->outline == 0 && style->outline_color == 0 && !style->font[0];
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, is_short ? 3 : 8);
    writer_float(&writer, style->font_size);
    writer_uint(&writer, style->align);
    writer_bool(&writer, style->bold);
    if (!is_short) {
        writer_uint(&writer, style->vertical_align);
        writer_number(&writer, style->line_spacing);
        writer_number(&writer, style->outline);
        writer_uint(&writer, style->outline_color);
        writer_string(&writer, style->font);
    }
    return described_seal(&writer, out, error);
}

bool text_style_decode(const Blob *blob, TextStyle *out) {
    *out = text_style_default();
    if (!blob) {
        return true;
    }
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open_array(&unpacker, blob->bytes, blob->size, &failed);
    TextStyle style = {.font_size = reader_float(&reader), .line_spacing = 1};
    style.align = (TextAlign)reader_int(&reader, 0, ALIGN_COUNT - 1);
    style.bold = reader_bool(&reader);
    if (reader.left > 0) {
        style.vertical_align = (VerticalAlign)reader_int(&reader, 0, VERTICAL_COUNT - 1);
        style.line_spacing = reader_within(&reader, 0, LINE_SPACING_MAX);
        style.outline = reader_within(&reader, 0, OUTLINE_MAX);
        style.outline_color = (uint32_t)reader_int(&reader, 0, 0xFFFFFF);
        reader_string(&reader, style.font, sizeof style.font);
    }
    reader_free_unpacker(&unpacker);
    if (failed || !is_font_size(style.font_size)) {
        return false;
    }
    *out = style;
    return true;
}

Status text_style_align_from_name(const char *name, TextAlign *out, Error *error) {
    const msgpack_object value = {.type = MSGPACK_OBJECT_STR,
                                  .via.str = {.size = (uint32_t)strlen(name), .ptr = name}};
    uint32_t choice = 0;
    const Status status =
        described_choice(&value, "alignment", ALIGN_NAMES, ALIGN_COUNT, &choice, error);
    *out = (TextAlign)choice;
    return status;
}

const char *text_style_align_name(TextAlign align) {
    REQUIRE(align < ALIGN_COUNT);
    return ALIGN_NAMES[align];
}
