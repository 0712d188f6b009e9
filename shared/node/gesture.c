#include "shared/node/gesture.h"

#include "shared/node/appearance.h"

static void write_point(Writer *writer, Vec2 point) {
    writer_number(writer, point.x);
    writer_number(writer, point.y);
}

void gesture_write(const Gesture *gesture, Writer *writer) {
    writer_array(writer, gesture->kind == GESTURE_TAP ? 6 : 4);
    writer_uint(writer, gesture->kind);
    writer_uint(writer, gesture->node);
    if (gesture->kind == GESTURE_TAP) {
        write_point(writer, gesture->scene_point);
        write_point(writer, gesture->screen_point);
        return;
    }
    writer_uint(writer, gesture->stamp);
    if (gesture->kind == GESTURE_SLIDE) {
        writer_wide_number(writer, gesture->number);
    } else {
        writer_string(writer, gesture->text);
    }
}

static Vec2 read_point(Reader *reader) {
    const float x = reader_within(reader, -NUMBER_LIMIT, NUMBER_LIMIT);
    return (Vec2){x, reader_within(reader, -NUMBER_LIMIT, NUMBER_LIMIT)};
}

void gesture_read(Reader *reader, Gesture *out) {
    Reader values = reader_array(reader);
    *out = (Gesture){.kind = (GestureKind)reader_int(&values, 0, GESTURE_KIND_COUNT - 1)};
    out->node = reader_uint32(&values);
    if (out->kind == GESTURE_TAP) {
        out->scene_point = read_point(&values);
        out->screen_point = read_point(&values);
        return;
    }
    out->stamp = reader_uint32(&values);
    if (out->kind == GESTURE_SLIDE) {
        out->number = reader_double(&values);
    } else {
        reader_string(&values, out->text, sizeof out->text);
    }
}

Vec2 gesture_confine_point(Vec2 point) {
    return (Vec2){fminf(fmaxf(point.x, -NUMBER_LIMIT), NUMBER_LIMIT),
                  fminf(fmaxf(point.y, -NUMBER_LIMIT), NUMBER_LIMIT)};
}
