#include "client/mirror/interpolate.h"

#define TELEPORTS (FIELD_FIRST_WORD + WORD_TELEPORTS)
#define PARENT (FIELD_FIRST_WORD + WORD_PARENT)

// A number's track at `tick`, and its first change after that, which is NULL if there is none.
typedef struct {
    const Track *track;
    uint32_t since;
    const FieldValue *next;
} Stretch;

static Stretch stretch_at(const Life *life, uint32_t field, uint32_t tick) {
    const FieldValue *next = NULL;
    for (uint32_t i = life->log.count; i-- > 0;) {
        const FieldValue *value = &life->log.items[i];
        if (value->field == field) {
            if (value->since <= tick) {
                return (Stretch){&value->track, value->since, next};
            }
            next = value;
        }
    }
    return (Stretch){&life->base.numbers[field].track, life->base.numbers[field].since, next};
}

// The tick of the last teleport or change of parent up to `tick`. A node is never drawn between
// where it was before one and where it is after.
static uint32_t last_jump(const Life *life, uint32_t tick) {
    const uint32_t teleported = life_value_at(life, TELEPORTS, tick).since;
    const uint32_t adopted = life_value_at(life, PARENT, tick).since;
    return teleported > adopted ? teleported : adopted;
}

static double steps_at(const FieldValue *value, double tick) {
    return track_value(&value->track, tick - value->since);
}

static uint32_t later(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static double blended_steps(const Life *life, uint32_t field, const Moment *moment) {
    const uint32_t tick = (uint32_t)moment->tick;
    const Stretch present = stretch_at(life, field, tick);
    const FieldValue *next = present.next;
    const double steps = track_value(present.track, moment->tick - present.since);
    if (!next || next->since > moment->whole_after) {
        return steps;
    }
    uint32_t from = later(present.since, moment->whole_before);
    const uint32_t jump = last_jump(life, next->since);
    if (jump > from) {
        return jump <= tick ? steps_at(next, moment->tick) : steps;
    }
    from =
        next->since - from > moment->blend_ticks_max ? next->since - moment->blend_ticks_max : from;
    // Blending z would draw a node between others that it never was between.
    if (moment->tick <= from || field == NUMBER_Z) {
        return steps;
    }
    const double step = replica_difference(
        (NumberField)field, steps_at(next, next->since) -
                                track_value(present.track, (double)next->since - present.since));
    return steps + step * (moment->tick - from) / (next->since - from);
}

static void sample_number(Life *life, NumberField field, const Moment *moment) {
    double steps;
    if (life->logged & FIELD_OF_NUMBER(field)) {
        steps = blended_steps(life, field, moment);
    } else {
        const struct ReplicaNumber *number = &life->base.numbers[field];
        steps = track_value(&number->track, moment->tick - number->since);
        if (track_is_still(&number->track, (double)moment->oldest_tick - number->since)) {
            life->stale &= ~FIELD_OF_NUMBER(field);
        }
    }
    // A float of many turns would be too coarse to turn smoothly.
    if (field == NUMBER_ROTATION &&
        (steps > 16 * REPLICA_TURN_STEPS || steps < -16 * REPLICA_TURN_STEPS)) {
        steps = replica_difference(field, track_clamp(steps));
    }
    life->sample.appearance.numbers[field] =
        (float)(track_clamp(steps) / replica_steps_per_unit(field));
}

static void sample_declared(Life *life, uint32_t declared, Blob *blob) {
    Blob **shown = &life->sample.appearance.declared[declared];
    if (*shown == blob) {
        return;
    }
    blob_release(*shown);
    *shown = blob_retain(blob);
    if (declared == DECLARED_FLIPBOOK) {
        free(life->flipbook);
        life->flipbook = flipbook_open(blob);
        life->sample.natural_size = life->flipbook && life->flipbook->resizes;
    }
}

static bool sample_sudden_fields(Life *life, FieldSet fields, uint32_t tick) {
    uint32_t *words = life->sample.appearance.words;
    const uint32_t parent = words[WORD_PARENT];
    const uint32_t order = words[WORD_ORDER];
    for (FieldSet declarations = fields & FIELDS_DECLARED; declarations;) {
        const uint32_t field = replica_next_field(&declarations);
        sample_declared(life, field - FIELD_FIRST_DECLARED, life_value_at(life, field, tick).blob);
    }
    for (FieldSet rest = (fields & FIELDS_WORDS) | FIELD_OF_WORD(WORD_TEXTURE); rest;) {
        const uint32_t field = replica_next_field(&rest);
        words[field - FIELD_FIRST_WORD] = life_value_at(life, field, tick).word;
    }
    life->stale &= FIELDS_NUMBERS;
    return words[WORD_PARENT] != parent || words[WORD_ORDER] != order;
}

bool interpolate_life(Life *life, const Moment *moment) {
    const FieldSet fields = life->stale | life->logged;
    const bool has_moved =
        (fields & ~FIELDS_NUMBERS) && sample_sudden_fields(life, fields, (uint32_t)moment->tick);
    for (FieldSet numbers = fields & FIELDS_NUMBERS; numbers;) {
        sample_number(life, (NumberField)replica_next_field(&numbers), moment);
    }
    if (life->flipbook) {
        life->sample.appearance.words[WORD_TEXTURE] =
            flipbook_texture_at(life->flipbook, moment->tick);
    }
    return has_moved;
}
