// Something that a player does to a node: a tap, or a new value for a widget. It has the same form
// on the wire and in a save.
#pragma once

#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/math/vec2.h"
#include "shared/node/widget.h"

typedef enum {
    GESTURE_TAP,
    GESTURE_SLIDE,
    GESTURE_EDIT,
    GESTURE_SUBMIT,
    GESTURE_KIND_COUNT,
} GestureKind;

typedef struct {
    GestureKind kind;
    uint32_t node;
    Vec2 scene_point; // A tap's, in both spaces, since only the client knows its camera.
    Vec2 screen_point;
    uint32_t stamp; // The rest are a widget's. The sender chooses this; see Widget.
    double number;
    char text[WIDGET_TEXT_BYTES];
} Gesture;

void gesture_write(const Gesture *gesture, Writer *writer); // As one value.
void gesture_read(Reader *reader, Gesture *out);            // From anyone.

Vec2 gesture_confine_point(Vec2 point); // To what gesture_read accepts.
