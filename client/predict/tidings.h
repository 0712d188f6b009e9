// The newest state and setting that the server has sent, put together from messages in any order.
#pragma once

#include "client/predict/pace.h"
#include "protocol/prediction.h"

// All zero is ready.
typedef struct {
    uint32_t tick; // Of the state, or zero.
    PredictionState state;
    uint32_t serial; // Of the whole setting, or zero.
    uint32_t size;
    uint8_t setting[PREDICTION_SETTING_BYTES_MAX];

    uint32_t coming_serial;
    uint32_t coming_size;
    uint32_t coming_parts; // A bit for each that is here.
    uint8_t coming[PREDICTION_SETTING_BYTES_MAX];
} Tidings;

// Both are false, changing nothing, for malformed bytes.
bool tidings_take_part(Tidings *tidings, Pace *pace, const uint8_t *bytes, size_t size);
bool tidings_take_state(Tidings *tidings, Unpacker *unpacker, Pace *pace, uint32_t tick,
                        const uint8_t *bytes, size_t size);
