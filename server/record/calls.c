#include "server/record/calls.h"

#include "server/match/game_source.h"

static void write_input(const InputFrame *input, Writer *out) {
    writer_binary(out, input->sticks, sizeof input->sticks);
    writer_uint(out, input->buttons);
    writer_int(out, input->pointer[0]);
    writer_int(out, input->pointer[1]);
}

void calls_write(const KeptCall *call, Writer *out) {
    static const uint8_t value_counts[] = {
        [KEPT_TICK] = 2,  [KEPT_JOIN] = 4,       [KEPT_LEAVE] = 2,   [KEPT_CONNECTED] = 3,
        [KEPT_INPUT] = 6, [KEPT_VIEW_DELAY] = 3, [KEPT_GESTURE] = 3, [KEPT_TELL] = 3};
    writer_array(out, value_counts[call->kind]);
    writer_uint(out, call->kind);
    writer_uint(out, call->player);
    switch (call->kind) {
    case KEPT_TICK:
    case KEPT_LEAVE:
        break;
    case KEPT_JOIN:
        writer_binary(out, call->join.name, strlen(call->join.name));
        writer_bool(out, call->join.is_bot);
        break;
    case KEPT_CONNECTED:
        writer_bool(out, call->connected);
        break;
    case KEPT_INPUT:
        write_input(&call->input, out);
        break;
    case KEPT_VIEW_DELAY:
        writer_uint(out, call->view_delay);
        break;
    case KEPT_GESTURE:
        gesture_write(&call->gesture, out);
        break;
    case KEPT_TELL:
        writer_binary(out, call->told.bytes, call->told.size);
        break;
    }
}

static void read_bytes(Reader *values, void *out, size_t most) {
    const msgpack_object_bin bytes = reader_binary(values);
    *values->failed |= bytes.size > most;
    if (!*values->failed && bytes.size > 0) {
        memcpy(out, bytes.ptr, bytes.size);
    }
}

static void read_input(Reader *values, InputFrame *input) {
    read_bytes(values, input->sticks, sizeof input->sticks);
    input->buttons = reader_uint32(values);
    input->pointer[0] = (int32_t)reader_int(values, INT32_MIN, INT32_MAX);
    input->pointer[1] = (int32_t)reader_int(values, INT32_MIN, INT32_MAX);
}

void calls_read(uint32_t kind, Reader *values, KeptCall *out) {
    memset(out, 0, sizeof *out);
    out->kind = (KeptKind)kind;
    out->player = reader_uint32(values);
    switch (kind) {
    case KEPT_TICK:
    case KEPT_LEAVE:
        break;
    case KEPT_JOIN:
        read_bytes(values, out->join.name, sizeof out->join.name - 1);
        out->join.is_bot = reader_bool(values);
        break;
    case KEPT_CONNECTED:
        out->connected = reader_bool(values);
        break;
    case KEPT_INPUT:
        read_input(values, &out->input);
        break;
    case KEPT_VIEW_DELAY:
        out->view_delay = reader_uint32(values);
        break;
    case KEPT_GESTURE:
        gesture_read(values, &out->gesture);
        break;
    case KEPT_TELL: {
        const msgpack_object_bin bytes = reader_binary(values);
        out->told.bytes = bytes.ptr;
        out->told.size = bytes.size;
        break;
    }
    default:
        *values->failed = true;
    }
}
