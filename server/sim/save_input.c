// Saved input. A control that the game has lost is dropped, since nothing could read it.
#include "server/sim/save_parts.h"

static bool read_control(const SaveHooks *hooks, NameKind kind, uint32_t count, Reader *reader,
                         uint32_t *number) {
    if (reader_peek(reader) != MSGPACK_OBJECT_STR) {
        *number = (uint32_t)reader_int(reader, 0, count - 1);
        return true;
    }
    char name[INPUT_NAME_BYTES];
    reader_string(reader, name, sizeof name);
    return hooks->number_of && hooks->number_of(hooks->context, kind, name, number);
}

void save_write_buttons(const SaveHooks *hooks, uint32_t buttons, Writer *writer) {
    writer_array(writer, (size_t)__builtin_popcount(buttons));
    for (; buttons; buttons &= buttons - 1) {
        save_write_name(hooks, NAME_BUTTON, (uint32_t)__builtin_ctz(buttons), writer);
    }
}

uint32_t save_read_buttons(const SaveHooks *hooks, Reader *reader) {
    uint32_t buttons = 0;
    for (Reader names = reader_array(reader); save_has_more(&names);) {
        uint32_t button = 0;
        if (read_control(hooks, NAME_BUTTON, INPUT_BUTTONS_MAX, &names, &button)) {
            buttons |= 1U << button;
        }
    }
    return buttons;
}

static bool is_pushed(const InputFrame *frame, uint32_t stick) {
    return frame->sticks[stick][0] != 0 || frame->sticks[stick][1] != 0;
}

void save_write_input(const SaveHooks *hooks, const InputFrame *frame, Writer *writer) {
    size_t pushed = 0;
    for (uint32_t stick = 0; stick < INPUT_STICKS_MAX; stick++) {
        pushed += is_pushed(frame, stick);
    }
    writer_array(writer, 4);
    writer_int(writer, frame->pointer[0]);
    writer_int(writer, frame->pointer[1]);
    save_write_buttons(hooks, frame->buttons, writer);
    writer_array(writer, 3 * pushed);
    for (uint32_t stick = 0; stick < INPUT_STICKS_MAX; stick++) {
        if (is_pushed(frame, stick)) {
            save_write_name(hooks, NAME_STICK, stick, writer);
            writer_int(writer, frame->sticks[stick][0]);
            writer_int(writer, frame->sticks[stick][1]);
        }
    }
}

InputFrame save_read_input(const SaveHooks *hooks, Reader *reader) {
    Reader values = reader_array(reader);
    InputFrame frame = {0};
    frame.pointer[0] = (int32_t)reader_int(&values, INT32_MIN, INT32_MAX);
    frame.pointer[1] = (int32_t)reader_int(&values, INT32_MIN, INT32_MAX);
    frame.buttons = save_read_buttons(hooks, &values);
    for (Reader sticks = reader_array(&values); save_has_more(&sticks);) {
        uint32_t stick = 0;
        const bool known = read_control(hooks, NAME_STICK, INPUT_STICKS_MAX, &sticks, &stick);
        for (int axis = 0; axis < 2; axis++) {
            const int8_t value = (int8_t)reader_int(&sticks, INT8_MIN, INT8_MAX);
            if (known) {
                frame.sticks[stick][axis] = value;
            }
        }
    }
    return frame;
}
