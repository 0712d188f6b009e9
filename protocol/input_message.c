#include "protocol/input_message.h"

#include <string.h>

#include "shared/base/writer.h"

// A run is some equal frames. Its header has a bit for each part that differs from the run before
// (the sticks take the lowest), and above those its length less one.
enum {
    CHANGED_BUTTONS = 1 << INPUT_STICKS_MAX,
    CHANGED_POINTER = CHANGED_BUTTONS << 1,
    LENGTH_SHIFT = INPUT_STICKS_MAX + 2,
    CHANGED_ANY = (1 << LENGTH_SHIFT) - 1,
    FRAMING_BYTES_MAX = 48, // All but the runs.
};

static uint32_t declared_buttons(const GameInfo *game) {
    return (uint32_t)((1ULL << game->button_count) - 1);
}

static int32_t limit(int32_t value, int32_t most) {
    return value < -most ? -most : value > most ? most : value;
}

InputFrame input_message_confine(const InputFrame *frame, const GameInfo *game) {
    InputFrame out = {.buttons = frame->buttons & declared_buttons(game)};
    for (int axis = 0; axis < 2; axis++) {
        for (uint32_t stick = 0; stick < game->stick_count; stick++) {
            out.sticks[stick][axis] = (int8_t)limit(frame->sticks[stick][axis], INPUT_STICK_FULL);
        }
        out.pointer[axis] = game->uses_pointer ? limit(frame->pointer[axis], INPUT_POINTER_MAX) : 0;
    }
    return out;
}

static uint32_t pack_stick(const int8_t stick[2]) {
    return (uint32_t)(uint8_t)stick[1] << 8 | (uint8_t)stick[0];
}

static uint32_t changes_between(const InputFrame *before, const InputFrame *after) {
    uint32_t changed = before->buttons != after->buttons ? CHANGED_BUTTONS : 0;
    for (uint32_t stick = 0; stick < INPUT_STICKS_MAX; stick++) {
        if (pack_stick(before->sticks[stick]) != pack_stick(after->sticks[stick])) {
            changed |= 1U << stick;
        }
    }
    if (before->pointer[0] != after->pointer[0] || before->pointer[1] != after->pointer[1]) {
        changed |= CHANGED_POINTER;
    }
    return changed;
}

// These two return how many values they wrote.
static uint32_t write_run(Writer *writer, const InputFrame *frame, uint32_t changed,
                          uint32_t length) {
    uint32_t values = 1;
    writer_uint(writer, (length - 1) << LENGTH_SHIFT | changed);
    for (uint32_t stick = 0; stick < INPUT_STICKS_MAX; stick++) {
        if (changed & 1U << stick) {
            writer_uint(writer, pack_stick(frame->sticks[stick]));
            values++;
        }
    }
    if (changed & CHANGED_BUTTONS) {
        writer_uint(writer, frame->buttons);
        values++;
    }
    if (changed & CHANGED_POINTER) {
        writer_int(writer, frame->pointer[0]);
        writer_int(writer, frame->pointer[1]);
        values += 2;
    }
    return values;
}

static uint32_t write_runs(Writer *writer, const InputFrame *frames, uint32_t count) {
    static const InputFrame neutral = {0};
    uint32_t values = 0;
    for (uint32_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && changes_between(&frames[start], &frames[end]) == 0) {
            end++;
        }
        const InputFrame *before = start > 0 ? &frames[start - 1] : &neutral;
        const uint32_t changed = changes_between(before, &frames[start]);
        values += write_run(writer, &frames[start], changed, end - start);
    }
    return values;
}

size_t input_message_encode(const InputMessage *message, uint8_t out[MESSAGE_BYTES_MAX]) {
    uint8_t run_bytes[MESSAGE_BYTES_MAX - FRAMING_BYTES_MAX];
    Writer runs = writer_into(run_bytes, sizeof run_bytes);
    uint32_t left_out = 0;
    uint32_t values = write_runs(&runs, message->frames, message->count);
    while (runs.failed) {
        writer_rewind(&runs, 0);
        left_out += (message->count - left_out) / 4;
        values = write_runs(&runs, message->frames + left_out, message->count - left_out);
    }

    Writer writer = writer_into(out, MESSAGE_BYTES_MAX);
    const uint32_t extras = message->is_paced ? 2 : message->drawn_tick > 0;
    writer_array(&writer, 3 + SNAPSHOT_ACK_VALUES + extras);
    writer_uint(&writer, MESSAGE_INPUT);
    snapshot_ack_encode(&writer, message->ack);
    writer_uint(&writer, message->first + left_out);
    writer_array(&writer, values);
    writer_raw(&writer, runs.bytes, runs.size);
    if (extras > 0) {
        writer_uint(&writer, message->drawn_tick);
    }
    if (message->is_paced) {
        writer_uint(&writer, (uint64_t)message->setting * 2 + message->is_resting);
    }
    REQUIRE(!writer.failed);
    return writer.size;
}

static void read_changes(Reader *runs, const GameInfo *game, uint32_t changed, InputFrame *frame) {
    for (uint32_t stick = 0; stick < game->stick_count; stick++) {
        if (changed & 1U << stick) {
            const int64_t packed = reader_int(runs, 0, UINT16_MAX);
            int8_t *axes = frame->sticks[stick];
            axes[0] = (int8_t)(packed & 255);
            axes[1] = (int8_t)(packed >> 8);
            *runs->failed |= axes[0] < -INPUT_STICK_FULL || axes[1] < -INPUT_STICK_FULL;
        }
    }
    if (changed & CHANGED_BUTTONS) {
        frame->buttons = (uint32_t)reader_int(runs, 0, declared_buttons(game));
    }
    if (changed & CHANGED_POINTER) {
        frame->pointer[0] = (int32_t)reader_int(runs, -INPUT_POINTER_MAX, INPUT_POINTER_MAX);
        frame->pointer[1] = (int32_t)reader_int(runs, -INPUT_POINTER_MAX, INPUT_POINTER_MAX);
    }
}

void input_message_decode(Reader *reader, const GameInfo *game, InputMessage *out) {
    out->ack = snapshot_ack_decode(reader);
    out->first = (uint32_t)reader_int(reader, 1, UINT32_MAX - INPUT_FRAMES_MAX);
    out->count = 0;
    const uint32_t declared = ((1U << game->stick_count) - 1) | CHANGED_BUTTONS |
                              (game->uses_pointer ? CHANGED_POINTER : 0);
    Reader runs = reader_array(reader);
    out->drawn_tick = reader->left > 0 ? reader_uint32(reader) : 0;
    out->is_paced = reader->left > 0;
    const int64_t pacing = out->is_paced ? reader_int(reader, 0, 2LL * UINT32_MAX + 1) : 0;
    out->setting = (uint32_t)(pacing / 2);
    out->is_resting = pacing % 2;
    InputFrame frame = {0};
    while (runs.left > 0 && !*reader->failed) {
        const uint32_t header = reader_uint32(&runs);
        const uint32_t end = out->count + (header >> LENGTH_SHIFT) + 1;
        if (end > INPUT_FRAMES_MAX || (header & CHANGED_ANY & ~declared)) {
            *reader->failed = true;
            return;
        }
        read_changes(&runs, game, header, &frame);
        while (out->count < end) {
            out->frames[out->count++] = frame;
        }
    }
}
