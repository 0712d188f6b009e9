// Adds effects to music. SDL2_mixer's own channels clip when they add up, click when one is taken
// for another sound, and change volume in steps, so the last stage of the mix is done here.
// It reads no clock and takes no lock. Samples are pairs of left and right.
#pragma once

#include <stdint.h>

enum {
    MIXDOWN_RATE = 48000,
    MIXDOWN_VOICES = 32,
    MIXDOWN_SLOTS = MIXDOWN_VOICES + 16, // A voice that is dropped takes a moment to die away.
};

// A gain on its way to a target.
typedef struct {
    float level;
    float target;
    float step; // For each frame.
} Ramp;

typedef struct {
    const int16_t *samples; // Borrowed.
    uint32_t frames;
    float left;
    float right;
} Effect;

typedef struct {
    Effect effect;
    uint32_t played;
    Ramp life; // Its target is zero once it has been dropped.
} Voice;

// All zero is silent.
typedef struct {
    Ramp music;
    Ramp master;
    float cut; // The share of the sum that is being held back, so that it does not clip.
    uint32_t voice_count;
    Voice voices[MIXDOWN_SLOTS];
} Mixdown;

void mixdown_aim(Ramp *ramp, float target, float seconds);

// With every voice in use, drops the least important, which may be this one.
void mixdown_start(Mixdown *mixdown, Effect effect);

// `samples` holds the music at full volume, and is left with the whole mix.
void mixdown_render(Mixdown *mixdown, int16_t *samples, uint32_t frames);
