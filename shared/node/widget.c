#include "shared/node/widget.h"

#include <math.h>

#include "shared/base/printable.h"
#include "shared/node/appearance.h"
#include "shared/node/described.h"

// On the wire: [kind, disabled, takes focus, colour, stamp, four textures, two handlers], then for
// a slider min, max, step and value, or for a field max length, placeholder and text.
enum { COMMON_VALUES = 5 + WIDGET_TEXTURE_COUNT + WIDGET_HANDLER_COUNT };

Widget widget_default(WidgetKind kind) {
    return (Widget){.kind = kind, .color = 0x3B6FE0, .max = 1, .max_length = 64};
}

static Status check_range(const Widget *widget, Error *error) {
    if (!(widget->min < widget->max && widget->min >= -(double)NUMBER_LIMIT &&
          widget->max <= (double)NUMBER_LIMIT)) {
        return error_set(error, STATUS_INVALID,
                         "a slider's min is %g and its max is %g; put min below max, and both "
                         "within %g of zero",
                         widget->min, widget->max, (double)NUMBER_LIMIT);
    }
    const double span = widget->max - widget->min;
    if (widget->step != 0 && !(widget->step >= 1e-6 && widget->step <= span * (1 + 1e-9))) {
        return error_set(error, STATUS_INVALID,
                         "a slider's step is %g; use 0 for none, or from 0.000001 to %g",
                         widget->step, span);
    }
    return STATUS_OK;
}

static void write_own_values(const Widget *widget, Writer *writer) {
    if (widget->kind == WIDGET_SLIDER) {
        writer_wide_number(writer, widget->min);
        writer_wide_number(writer, widget->max);
        writer_wide_number(writer, widget->step);
        writer_wide_number(writer, widget_snap(widget, widget->number));
    } else if (widget->kind == WIDGET_TEXT_FIELD) {
        char text[WIDGET_TEXT_BYTES];
        widget_confine_text(text, widget->max_length, widget->text);
        writer_uint(writer, widget->max_length);
        writer_string(writer, widget->placeholder);
        writer_string(writer, text);
    }
}

Status widget_encode(const Widget *widget, Blob **out, Error *error) {
    static const size_t own_values[] = {[WIDGET_SLIDER] = 4, [WIDGET_TEXT_FIELD] = 3};
    REQUIRE(widget->kind < WIDGET_KIND_COUNT && widget->max_length <= WIDGET_LENGTH_MAX);
    *out = NULL;
    const Status status = check_range(widget, error);
    if (status != STATUS_OK) {
        return status;
    }
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, COMMON_VALUES + own_values[widget->kind]);
    writer_uint(&writer, widget->kind);
    writer_bool(&writer, widget->disabled);
    writer_bool(&writer, widget->takes_focus);
    writer_uint(&writer, widget->color);
    writer_uint(&writer, widget->stamp);
    for (int i = 0; i < WIDGET_TEXTURE_COUNT; i++) {
        writer_uint(&writer, widget->textures[i]);
    }
    for (int i = 0; i < WIDGET_HANDLER_COUNT; i++) {
        writer_uint(&writer, widget->handlers[i]);
    }
    write_own_values(widget, &writer);
    return described_seal(&writer, out, error);
}

static void read_own_values(Reader *reader, Widget *out) {
    if (out->kind == WIDGET_SLIDER) {
        out->min = reader_double(reader);
        out->max = reader_double(reader);
        out->step = reader_double(reader);
        out->number = reader_double(reader);
        Error ignored;
        *reader->failed |= check_range(out, &ignored) != STATUS_OK || out->number < out->min ||
                           out->number > out->max;
    } else if (out->kind == WIDGET_TEXT_FIELD) {
        char text[WIDGET_TEXT_BYTES] = "";
        out->max_length = (uint32_t)reader_int(reader, 1, WIDGET_LENGTH_MAX);
        reader_string(reader, out->placeholder, sizeof out->placeholder);
        reader_string(reader, text, sizeof text);
        widget_confine_text(out->text, out->max_length, text);
    }
}

bool widget_decode(const Blob *blob, Unpacker *unpacker, Widget *out) {
    if (!blob) {
        return false;
    }
    bool failed = false;
    Reader reader = reader_open_array(unpacker, blob->bytes, blob->size, &failed);
    *out = widget_default((WidgetKind)reader_int(&reader, 0, WIDGET_KIND_COUNT - 1));
    out->disabled = reader_bool(&reader);
    out->takes_focus = reader_bool(&reader);
    out->color = (uint32_t)reader_int(&reader, 0, 0xFFFFFF);
    out->stamp = reader_uint32(&reader);
    for (int i = 0; i < WIDGET_TEXTURE_COUNT; i++) {
        out->textures[i] = reader_uint32(&reader);
    }
    for (int i = 0; i < WIDGET_HANDLER_COUNT; i++) {
        out->handlers[i] = reader_uint32(&reader);
    }
    read_own_values(&reader, out);
    return !failed;
}

static double within(double number, double lowest, double highest) {
    return number > highest ? highest : number >= lowest ? number : lowest;
}

double widget_snap(const Widget *widget, double number) {
    number = within(number, widget->min, widget->max);
    if (widget->step > 0) {
        const double most = floor((widget->max - widget->min) / widget->step + 1e-9);
        const double steps = within(round((number - widget->min) / widget->step), 0, most);
        number = widget->min + steps * widget->step;
        if (fabs(number) < 1e5) { // Three steps of 0.1 must equal the 0.3 that a maker writes.
            number = round(number * 1e9) / 1e9;
        }
    }
    return within(number, widget->min, widget->max) + 0.0; // Never negative zero.
}

size_t widget_confine_text(char *out, uint32_t length, const char *text) {
    const size_t size = strlen(text);
    size_t used = 0;
    for (size_t offset = 0; offset < size && length > 0;) {
        const uint32_t character = utf8_next(text, size, &offset);
        const bool is_space = printable_is_space(character);
        if (is_space || !printable_is_unwanted(character)) {
            used += utf8_encode(is_space ? ' ' : character, out + used);
            length--;
        }
    }
    out[used] = '\0';
    return used;
}

uint32_t widget_text_length(const char *text) {
    uint32_t length = 0;
    for (; *text; text++) {
        length += (*text & 0xC0) != 0x80;
    }
    return length;
}
