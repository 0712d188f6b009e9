#include "shared/node/emitter_keys.h"

#include <stddef.h>
#include <string.h>

#define FIELD(member) offsetof(Emitter, member), sizeof((Emitter *)0)->member
#define ANY -EMITTER_NUMBER_MAX, EMITTER_NUMBER_MAX
#define NOT_NEGATIVE 0, EMITTER_NUMBER_MAX

const EmitterKey EMITTER_KEYS[EMITTER_KEY_COUNT] = {
    {"textures", KEY_FRAMES, FIELD(frames), 0, 0, 0},
    {"frame_time", KEY_NUMBERS, FIELD(frame_time), 1, NOT_NEGATIVE},
    {"size", KEY_NUMBERS, FIELD(size), 2, NOT_NEGATIVE},
    {"birth_rate", KEY_NUMBERS, FIELD(birth_rate), 1, NOT_NEGATIVE},
    {"total", KEY_WHOLE, FIELD(total), 0, 0, 0},
    {"lifetime", KEY_NUMBERS, FIELD(lifetime), 1, 0, 3600},
    {"lifetime_range", KEY_NUMBERS, FIELD(lifetime_range), 1, 0, 3600},
    {"position_range", KEY_NUMBERS, FIELD(position_range), 2, NOT_NEGATIVE},
    {"angle", KEY_NUMBERS, FIELD(angle), 1, ANY},
    {"angle_range", KEY_NUMBERS, FIELD(angle_range), 1, NOT_NEGATIVE},
    {"speed", KEY_NUMBERS, FIELD(speed), 1, ANY},
    {"speed_range", KEY_NUMBERS, FIELD(speed_range), 1, NOT_NEGATIVE},
    {"acceleration", KEY_NUMBERS, FIELD(acceleration), 2, ANY},
    {"acceleration_range", KEY_NUMBERS, FIELD(acceleration_range), 2, NOT_NEGATIVE},
    {"damping", KEY_NUMBERS, FIELD(damping), 1, 0, 1000},
    {"scale", KEY_NUMBERS, FIELD(scale.value), 1, NOT_NEGATIVE},
    {"scale_range", KEY_NUMBERS, FIELD(scale.range), 1, NOT_NEGATIVE},
    {"scale_speed", KEY_NUMBERS, FIELD(scale.speed), 1, ANY},
    {"scale_sequence", KEY_SEQUENCE, FIELD(scale_sequence), 1, NOT_NEGATIVE},
    {"rotation", KEY_NUMBERS, FIELD(rotation.value), 1, ANY},
    {"rotation_range", KEY_NUMBERS, FIELD(rotation.range), 1, NOT_NEGATIVE},
    {"rotation_speed", KEY_NUMBERS, FIELD(rotation.speed), 1, ANY},
    {"rotation_speed_range", KEY_NUMBERS, FIELD(rotation_speed_range), 1, NOT_NEGATIVE},
    {"alpha", KEY_NUMBERS, FIELD(alpha.value), 1, ANY},
    {"alpha_range", KEY_NUMBERS, FIELD(alpha.range), 1, NOT_NEGATIVE},
    {"alpha_speed", KEY_NUMBERS, FIELD(alpha.speed), 1, ANY},
    {"alpha_sequence", KEY_SEQUENCE, FIELD(alpha_sequence), 1, 0, 1},
    {"color", KEY_COLOR, FIELD(color), 3, 0, 1},
    {"color_range", KEY_NUMBERS, FIELD(color_range), 3, 0, 2},
    {"color_speed", KEY_NUMBERS, FIELD(color_speed), 3, ANY},
    {"color_sequence", KEY_SEQUENCE, FIELD(color_sequence), 3, 0, 1},
    {"color_blend", KEY_NUMBERS, FIELD(color_blend.value), 1, 0, 1},
    {"color_blend_range", KEY_NUMBERS, FIELD(color_blend.range), 1, 0, 2},
    {"color_blend_speed", KEY_NUMBERS, FIELD(color_blend.speed), 1, ANY},
    {"blend", KEY_BLEND, FIELD(blend), 0, 0, 0},
    {"z", KEY_NUMBERS, FIELD(z), 1, ANY},
    {"target", KEY_TARGET, FIELD(target), 0, 0, 0},
    {"radial_acceleration", KEY_NUMBERS, FIELD(radial.value), 1, ANY},
    {"radial_acceleration_range", KEY_NUMBERS, FIELD(radial.range), 1, NOT_NEGATIVE},
    {"tangential_acceleration", KEY_NUMBERS, FIELD(tangential.value), 1, ANY},
    {"tangential_acceleration_range", KEY_NUMBERS, FIELD(tangential.range), 1, NOT_NEGATIVE},
    {"radius", KEY_NUMBERS, FIELD(radius.value), 1, ANY},
    {"radius_range", KEY_NUMBERS, FIELD(radius.range), 1, NOT_NEGATIVE},
    {"orbit_speed", KEY_NUMBERS, FIELD(orbit_speed.value), 1, ANY},
    {"orbit_speed_range", KEY_NUMBERS, FIELD(orbit_speed.range), 1, NOT_NEGATIVE},
    {"end_radius", KEY_NUMBERS, FIELD(end_radius.value), 1, ANY},
    {"end_radius_range", KEY_NUMBERS, FIELD(end_radius.range), 1, NOT_NEGATIVE},
    {"end_scale", KEY_NUMBERS, FIELD(end_scale.value), 1, ANY},
    {"end_scale_range", KEY_NUMBERS, FIELD(end_scale.range), 1, NOT_NEGATIVE},
    {"end_rotation", KEY_NUMBERS, FIELD(end_rotation.value), 1, ANY},
    {"end_rotation_range", KEY_NUMBERS, FIELD(end_rotation.range), 1, NOT_NEGATIVE},
    {"end_alpha", KEY_NUMBERS, FIELD(end_alpha.value), 1, ANY},
    {"end_alpha_range", KEY_NUMBERS, FIELD(end_alpha.range), 1, NOT_NEGATIVE},
    {"end_color", KEY_COLOR, FIELD(end_color), 3, 0, 1},
    {"end_color_range", KEY_NUMBERS, FIELD(end_color_range), 3, 0, 2},
    {"facing", KEY_NUMBERS, FIELD(facing), 1, 0, 1},
};

Emitter emitter_keys_defaults(void) {
    return (Emitter){.lifetime = 1,
                     .scale.value = 1,
                     .alpha.value = 1,
                     .color = {1, 1, 1},
                     .color_blend.value = 1,
                     .blend = BLEND_COUNT,
                     .end_radius.value = EMITTER_NO_END,
                     .end_scale.value = EMITTER_NO_END,
                     .end_rotation.value = EMITTER_NO_END,
                     .end_alpha.value = EMITTER_NO_END,
                     .end_color = {EMITTER_NO_END, EMITTER_NO_END, EMITTER_NO_END}};
}

bool emitter_keys_drop_end(Emitter *emitter, const EmitterKey *key) {
    const Emitter defaults = emitter_keys_defaults();
    const void *unset = (const char *)&defaults + key->offset;
    if ((key->kind != KEY_NUMBERS && key->kind != KEY_COLOR) ||
        *(const float *)unset != EMITTER_NO_END) {
        return false;
    }
    memcpy((char *)emitter + key->offset, unset, key->size);
    return true;
}

static Status check_numbers(const EmitterKey *key, const float *numbers, Error *error) {
    for (uint32_t i = 0; i < key->width; i++) {
        if (!(numbers[i] >= key->lowest && numbers[i] <= key->highest)) {
            return error_set(error, STATUS_INVALID, "%s: %g is out of range; use %.0f to %.0f",
                             key->name, (double)numbers[i], (double)key->lowest,
                             (double)key->highest);
        }
    }
    return STATUS_OK;
}

static Status check_sequence(const EmitterKey *key, const EmitterSequence *sequence, Error *error) {
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < sequence->count; i++) {
        if (sequence->times[i] < (i ? sequence->times[i - 1] : 0) || sequence->times[i] > 1) {
            return error_set(error, STATUS_INVALID,
                             "%s: keyframe %u is at %g; each is { part of a life, value }, and "
                             "the parts rise from 0 to 1",
                             key->name, i + 1, (double)sequence->times[i]);
        }
        status = check_numbers(key, sequence->values[i], error);
    }
    return status;
}

Status emitter_keys_check(const Emitter *emitter, Error *error) {
    const Emitter defaults = emitter_keys_defaults();
    for (uint32_t i = 0; i < EMITTER_KEY_COUNT; i++) {
        const EmitterKey *key = &EMITTER_KEYS[i];
        const void *field = (const char *)emitter + key->offset;
        if (memcmp(field, (const char *)&defaults + key->offset, key->size) == 0) {
            continue; // Which an end value that is not given needs.
        }
        const Status status = key->kind == KEY_SEQUENCE ? check_sequence(key, field, error)
                                                        : check_numbers(key, field, error);
        if (status != STATUS_OK) {
            return status;
        }
    }
    if (emitter_most_alive(emitter) > EMITTER_ALIVE_MAX) {
        return error_set(error, STATUS_FULL,
                         "more than %d particles would be alive at once; lower birth_rate, "
                         "lifetime or total",
                         EMITTER_ALIVE_MAX);
    }
    return STATUS_OK;
}

float emitter_longest_life(const Emitter *emitter) {
    return emitter->lifetime + emitter->lifetime_range / 2;
}

uint32_t emitter_most_alive(const Emitter *emitter) {
    if (emitter->birth_rate == 0) {
        return emitter->total;
    }
    const double steady = ceil((double)emitter->birth_rate * (double)emitter_longest_life(emitter));
    return (uint32_t)fmin(steady, emitter->total ? emitter->total : UINT32_MAX);
}
