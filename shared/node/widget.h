// Buttons, sliders and text fields, as a DECLARED_WIDGET. The server and the client confine a value
// with the same functions, so what a player sees while editing is what the rules will get.
#pragma once

#include "shared/base/blob.h"
#include "shared/base/error.h"
#include "shared/base/reader.h"

enum {
    WIDGET_LENGTH_MAX = 200,                       // In characters.
    WIDGET_TEXT_BYTES = 4 * WIDGET_LENGTH_MAX + 1, // These two count the terminating zero.
    WIDGET_PLACEHOLDER_BYTES = 101,
};

// The numbers of these lists are on the wire.
typedef enum { WIDGET_BUTTON, WIDGET_SLIDER, WIDGET_TEXT_FIELD, WIDGET_KIND_COUNT } WidgetKind;

typedef enum {
    WIDGET_HOVER,
    WIDGET_PRESSED,
    WIDGET_DISABLED,
    WIDGET_KNOB,
    WIDGET_TEXTURE_COUNT,
} WidgetTexture;

typedef enum { WIDGET_ON_CHANGE, WIDGET_ON_SUBMIT, WIDGET_HANDLER_COUNT } WidgetHandler;

typedef struct {
    WidgetKind kind;
    bool disabled;
    bool takes_focus; // When it appears.
    uint32_t color;   // 0xRRGGBB
    uint32_t textures[WIDGET_TEXTURE_COUNT];
    uint32_t handlers[WIDGET_HANDLER_COUNT];
    uint32_t stamp; // Of the last gesture that set the value, so its sender knows that it arrived.

    double min; // A slider's.
    double max;
    double step; // Zero for none.
    double number;

    uint32_t max_length; // A text field's.
    char placeholder[WIDGET_PLACEHOLDER_BYTES];
    char text[WIDGET_TEXT_BYTES];
} Widget;

Widget widget_default(WidgetKind kind);

// Checks the widget and makes its declaration, which the caller releases.
MUST_USE Status widget_encode(const Widget *widget, Blob **out, Error *error);
// False for NULL, and for a blob that is malformed. With a used unpacker it does not allocate.
bool widget_decode(const Blob *blob, Unpacker *unpacker, Widget *out);

// The nearest value that a slider can have.
double widget_snap(const Widget *widget, double number);

// Copies the first `length` characters that are fit for one line: tabs and line breaks become
// spaces, and other control characters are left out. `out` has room for four bytes to a character
// and a zero. Returns the bytes before that zero.
size_t widget_confine_text(char *out, uint32_t length, const char *text);
uint32_t widget_text_length(const char *text); // In characters.
