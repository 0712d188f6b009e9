#include "client/sound/mixdown.h"

#include <math.h>
#include <stddef.h>

#define CLICKLESS_SECONDS 0.005F              // The quickest change of gain that makes no click.
#define CUT_RELEASE (1.0F / MIXDOWN_RATE * 2) // For each frame, so it is gone in half a second.

enum { BLOCK_FRAMES = 256 };

void mixdown_aim(Ramp *ramp, float target, float seconds) {
    ramp->target = target;
    ramp->step = fabsf(target - ramp->level) / (fmaxf(seconds, CLICKLESS_SECONDS) * MIXDOWN_RATE);
}

static float advance(Ramp *ramp) {
    const float gap = ramp->target - ramp->level;
    ramp->level =
        fabsf(gap) <= ramp->step ? ramp->target : ramp->level + copysignf(ramp->step, gap);
    return ramp->level;
}

static float importance(const Voice *voice) {
    const float share_left = 1 - (float)voice->played / (float)voice->effect.frames;
    return fmaxf(voice->effect.left, voice->effect.right) * share_left;
}

void mixdown_start(Mixdown *mixdown, Effect effect) {
    const Voice fresh = {.effect = effect, .life = {.level = 1, .target = 1}};
    if (effect.frames == 0 || importance(&fresh) <= 0) {
        return;
    }
    Voice *least = NULL;
    uint32_t living = 0;
    for (Voice *voice = mixdown->voices; voice < mixdown->voices + mixdown->voice_count; voice++) {
        if (voice->life.target > 0) {
            living++;
            least = least && importance(least) <= importance(voice) ? least : voice;
        }
    }
    if (living == MIXDOWN_VOICES && importance(least) >= importance(&fresh)) {
        return;
    }
    if (living == MIXDOWN_VOICES && (least->played == 0 || mixdown->voice_count == MIXDOWN_SLOTS)) {
        *least = fresh;
        return;
    }
    if (living == MIXDOWN_VOICES) {
        mixdown_aim(&least->life, 0, 0);
    }
    if (mixdown->voice_count < MIXDOWN_SLOTS) {
        mixdown->voices[mixdown->voice_count++] = fresh;
    }
}

static void add_voice(Voice *voice, float (*sums)[2], uint32_t frames) {
    const uint32_t left = voice->effect.frames - voice->played;
    const int16_t *samples = voice->effect.samples + (size_t)voice->played * 2;
    frames = frames < left ? frames : left;
    for (size_t i = 0; i < frames; i++) {
        const float life = advance(&voice->life);
        sums[i][0] += (float)samples[2 * i] * voice->effect.left * life;
        sums[i][1] += (float)samples[2 * i + 1] * voice->effect.right * life;
    }
    voice->played += frames;
}

static void render_block(Mixdown *mixdown, int16_t *samples, uint32_t frames) {
    float sums[BLOCK_FRAMES][2];
    for (size_t i = 0; i < frames; i++) {
        const float gain = advance(&mixdown->music);
        sums[i][0] = (float)samples[2 * i] * gain;
        sums[i][1] = (float)samples[2 * i + 1] * gain;
    }
    for (uint32_t i = mixdown->voice_count; i-- > 0;) {
        Voice *voice = &mixdown->voices[i];
        add_voice(voice, sums, frames);
        if (voice->played == voice->effect.frames || voice->life.level == 0) {
            *voice = mixdown->voices[--mixdown->voice_count];
        }
    }
    for (size_t i = 0; i < frames; i++) {
        const float master = advance(&mixdown->master);
        const float peak = fmaxf(fabsf(sums[i][0]), fabsf(sums[i][1])) * master;
        mixdown->cut =
            fmaxf(mixdown->cut - CUT_RELEASE, peak > INT16_MAX ? 1 - INT16_MAX / peak : 0);
        for (size_t side = 0; side < 2; side++) {
            const float sample = sums[i][side] * master * (1 - mixdown->cut);
            samples[2 * i + side] = (int16_t)lrintf(fmaxf(INT16_MIN, fminf(INT16_MAX, sample)));
        }
    }
}

void mixdown_render(Mixdown *mixdown, int16_t *samples, uint32_t frames) {
    for (uint32_t done = 0; done < frames; done += BLOCK_FRAMES) {
        const uint32_t left = frames - done;
        render_block(mixdown, samples + (size_t)done * 2,
                     left < BLOCK_FRAMES ? left : BLOCK_FRAMES);
    }
}
