// What the server says of sound: an effect is the payload of an event, and music is declared on
// the hud of the match or of one player. Both go by name, so they need no table on the wire.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/blob.h"
#include "shared/base/reader.h"

enum {
    SOUND_NAME_BYTES = 128, // Counts the terminating zero.
    SOUND_EFFECT_SECONDS_MAX = 30,
    SOUND_FADE_SECONDS_MAX = 60,
};

// [name, volume in hundredths]
typedef struct {
    char name[SOUND_NAME_BYTES];
    float volume; // From 0 to 1.
} SoundEffect;

// [name, volume in hundredths, fade in milliseconds, start_tick]
typedef struct {
    char name[SOUND_NAME_BYTES]; // Empty for silence.
    float volume;
    float fade_seconds;
    uint32_t start_tick;
} Music;

// The caller releases these. NULL when memory runs out.
Blob *sound_encode_effect(const SoundEffect *effect);
Blob *sound_encode_music(const Music *music);

// These take any bytes.
bool sound_decode_effect(const Blob *blob, Unpacker *unpacker, SoundEffect *out);
bool sound_decode_music(const Blob *blob, Music *out);
