#include "shared/node/text_style.h"

#include "shared/node/appearance.h"
#include "shared/node/described.h"

// On the wire: [font size, alignment, bold]. A reader ignores whatever follows.

static const char *const ALIGN_NAMES[ALIGN_COUNT] = {"center", "left", "right"};

static bool is_font_size(float size) {
    return size >= FONT_SIZE_MIN && size <= FONT_SIZE_MAX;
}

TextStyle text_style_default(void) {
    return (TextStyle){.font_size = 24, .align = ALIGN_CENTER};
}

Status text_style_encode(const TextStyle *style, Blob **out, Error *error) {
    REQUIRE(style->align < ALIGN_COUNT);
    *out = NULL;
    if (!is_font_size(style->font_size)) {
        return error_set(error, STATUS_INVALID, "font_size is %g; use %d to %d",
                         (double)style->font_size, FONT_SIZE_MIN, FONT_SIZE_MAX);
    }
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 3);
    writer_float(&writer, style->font_size);
    writer_uint(&writer, style->align);
    writer_bool(&writer, style->bold);
    return described_seal(&writer, out, error);
}

bool text_style_decode(const Blob *blob, TextStyle *out) {
    *out = text_style_default();
    if (!blob) {
        return true;
    }
    Unpacker unpacker = {0};
    bool failed = false;
    Reader whole = reader_open(&unpacker, blob->bytes, blob->size, &failed);
    Reader reader = reader_array(&whole);
    TextStyle style = {.font_size = reader_float(&reader)};
    style.align = (TextAlign)reader_int(&reader, 0, ALIGN_COUNT - 1);
    style.bold = reader_bool(&reader);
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
