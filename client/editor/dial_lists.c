// Keyframes and frames, added and removed.
#include "client/editor/dial.h"

static bool is_frames(Dial dial) {
    return controls_key(dial.control)->kind == KEY_FRAMES;
}

static EmitterSequence *sequence_of(Recipe *recipe, Dial dial) {
    return (void *)((char *)&recipe->emitter + controls_key(dial.control)->offset);
}

uint32_t dial_count(const Recipe *recipe, Dial dial) {
    return is_frames(dial) ? recipe->emitter.frames.count : dial_sequence(recipe, dial)->count;
}

bool dial_has_room(const Recipe *recipe, Dial dial) {
    return dial_count(recipe, dial) <
           (is_frames(dial) ? EMITTER_FRAMES_MAX : EMITTER_KEYFRAMES_MAX);
}

void dial_sample(const EmitterSequence *sequence, float time, float out[3]) {
    uint32_t after = 0;
    while (after + 1 < sequence->count && sequence->times[after] < time) {
        after++;
    }
    const uint32_t before = after - (after > 0);
    const float span = sequence->times[after] - sequence->times[before];
    const float part = span > 0 ? fminf((time - sequence->times[before]) / span, 1) : 1;
    for (int i = 0; i < 3; i++) {
        out[i] = sequence->values[before][i] * (1 - part) + sequence->values[after][i] * part;
    }
}

uint32_t dial_add_keyframe(Recipe *recipe, Dial dial, float time) {
    REQUIRE(dial_has_room(recipe, dial));
    EmitterSequence *sequence = sequence_of(recipe, dial);
    const uint32_t width = controls_key(dial.control)->width;
    float value[3] = {1, 1, 1};
    if (sequence->count > 0) {
        dial_sample(sequence, time, value);
    } else if (width == 3) {
        memcpy(value, recipe->emitter.color, sizeof value);
    }
    for (dial.index = sequence->count++; dial.index > 0 && sequence->times[dial.index - 1] > time;
         dial.index--) {
        sequence->times[dial.index] = sequence->times[dial.index - 1];
        memcpy(sequence->values[dial.index], sequence->values[dial.index - 1], sizeof value);
    }
    sequence->times[dial.index] = time;
    for (dial.part = 0; dial.part < (width == 1 ? 1 : 3); dial.part++) {
        dial_set_number(recipe, dial, (double)value[dial.part]);
    }
    return dial.index;
}

static float middle_of_widest_gap(const EmitterSequence *sequence) {
    if (sequence->count == 0 || sequence->times[0] > 0) {
        return 0;
    }
    if (sequence->times[sequence->count - 1] < 1) {
        return 1;
    }
    const float *times = sequence->times;
    uint32_t widest = 1;
    for (uint32_t i = 2; i < sequence->count; i++) {
        widest = times[i] - times[i - 1] > times[widest] - times[widest - 1] ? i : widest;
    }
    return (times[widest - 1] + times[widest]) / 2;
}

uint32_t dial_add(Recipe *recipe, Dial dial) {
    if (!is_frames(dial)) {
        return dial_add_keyframe(recipe, dial, middle_of_widest_gap(dial_sequence(recipe, dial)));
    }
    REQUIRE(dial_has_room(recipe, dial));
    EmitterFrames *frames = &recipe->emitter.frames;
    const uint32_t count = frames->count++;
    frames->textures[count] = count + 1;
    for (uint32_t i = count; i > dial.index; i--) {
        memcpy(recipe->textures[i], recipe->textures[i - 1], TEXTURE_NAME_BYTES);
    }
    return count ? dial.index + 1 : 0;
}

static void close_gap(void *items, size_t size, uint32_t index, uint32_t count) {
    char *gap = (char *)items + index * size;
    memmove(gap, gap + size, (count - index - 1) * size);
    memset((char *)items + (count - 1) * size, 0, size);
}

void dial_remove(Recipe *recipe, Dial dial) {
    const uint32_t count = dial_count(recipe, dial);
    if (dial.index >= count) {
        return;
    }
    if (is_frames(dial)) {
        close_gap(recipe->textures, TEXTURE_NAME_BYTES, dial.index, count);
        recipe->emitter.frames.textures[--recipe->emitter.frames.count] = 0;
    } else {
        EmitterSequence *sequence = sequence_of(recipe, dial);
        close_gap(sequence->times, sizeof *sequence->times, dial.index, count);
        close_gap(sequence->values, sizeof *sequence->values, dial.index, count);
        sequence->count--;
    }
}
