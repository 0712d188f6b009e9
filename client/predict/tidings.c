#include "client/predict/tidings.h"

bool tidings_take_part(Tidings *tidings, Pace *pace, const uint8_t *bytes, size_t size) {
    bool failed = false;
    Unpacker unpacker = {0};
    Reader values = reader_open_array(&unpacker, bytes, size, &failed);
    reader_int(&values, PREDICTION_MESSAGE_SETTING, PREDICTION_MESSAGE_SETTING);
    const uint32_t serial = (uint32_t)reader_int(&values, 1, UINT32_MAX);
    const uint32_t total = (uint32_t)reader_int(&values, 1, PREDICTION_SETTING_BYTES_MAX);
    const uint32_t last = (total - 1) / PREDICTION_PART_BYTES;
    const uint32_t part = (uint32_t)reader_int(&values, 0, last);
    const uint32_t start = part * PREDICTION_PART_BYTES;
    const msgpack_object_bin piece = reader_binary(&values); // It points into `bytes`.
    reader_free_unpacker(&unpacker);
    if (failed || piece.size != (part == last ? total - start : PREDICTION_PART_BYTES) ||
        (serial == tidings->coming_serial && total != tidings->coming_size)) {
        return false;
    }
    if (serial <= tidings->serial || serial < tidings->coming_serial) {
        return true;
    }
    if (serial > tidings->coming_serial) {
        tidings->coming_serial = serial;
        tidings->coming_size = total;
        tidings->coming_parts = 0;
    }
    memcpy(tidings->coming + start, piece.ptr, piece.size);
    tidings->coming_parts |= 1U << part;
    if (tidings->coming_parts == (2U << last) - 1) {
        memcpy(tidings->setting, tidings->coming, total);
        tidings->size = total;
        pace->setting = tidings->serial = serial;
    }
    return true;
}

bool tidings_take_state(Tidings *tidings, Unpacker *unpacker, Pace *pace, uint32_t tick,
                        const uint8_t *bytes, size_t size) {
    bool failed = false;
    Reader reader = reader_open(unpacker, bytes, size, &failed);
    PredictionState state;
    prediction_read_state(&reader, &state);
    if (failed) {
        return false;
    }
    // One that was overtaken still tells how late the frames were.
    if (state.has_spare && (tick > tidings->tick || state.frame - tick == pace->mapping)) {
        pace_note(pace, tick, state.frame, state.spare);
    }
    if (tick > tidings->tick) {
        tidings->tick = tick;
        tidings->state = state;
    }
    return true;
}
