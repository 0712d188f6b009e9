#include "client/draw/course.h"

// A pull that turns with the particle has no closed form, so it is stepped: from the particle's
// birth, and at the rate for which such effects are designed, whatever the frame rate. Very long
// lives take longer steps, which bounds the work of catching up.
static const float STEP_SECONDS = 1.0F / 60;
static const float STEPS_MAX = 1024;

static bool is_pulled(const Emitter *emitter) {
    return emitter->radial.value != 0 || emitter->radial.range != 0 ||
           emitter->tangential.value != 0 || emitter->tangential.range != 0;
}

static bool ends(EmitterSpread end) {
    return end.value != EMITTER_NO_END;
}

bool course_is_needed(const Emitter *emitter) {
    return is_pulled(emitter) || emitter->radius.value != 0 || emitter->radius.range != 0 ||
           ends(emitter->end_radius) || ends(emitter->end_scale) || ends(emitter->end_rotation) ||
           ends(emitter->end_alpha) || emitter->end_color[0] != EMITTER_NO_END ||
           emitter->facing != 0;
}

static float step_seconds(const Emitter *emitter) {
    return batch_most(STEP_SECONDS, emitter_longest_life(emitter) / STEPS_MAX);
}

static float farthest(EmitterSpread spread) {
    return ends(spread) ? fabsf(spread.value) + spread.range / 2 : 0;
}

float course_reach(const Emitter *emitter) {
    const float life = emitter_longest_life(emitter) + step_seconds(emitter);
    return batch_most(farthest(emitter->radius), farthest(emitter->end_radius)) +
           (farthest(emitter->radial) + farthest(emitter->tangential)) * life * life / 2;
}

static float pick(Random *random, EmitterSpread spread) {
    return spread.value + random_between(random, -spread.range / 2, spread.range / 2);
}

// The whole change over a life, between a start and an end that are each held within bounds first.
static float change(Random *random, Lanes *start, uint32_t lane, EmitterSpread end, float lowest,
                    float highest) {
    if (!ends(end)) {
        return 0;
    }
    (*start)[lane] = batch_least(batch_most((*start)[lane], lowest), highest);
    return batch_least(batch_most(pick(random, end), lowest), highest) - (*start)[lane];
}

static void conceive_ends(Course *course, Brood *brood, uint32_t lane, const Emitter *emitter,
                          Random *random) {
    const float rate = 1 / batch_most(brood->life[lane], 1e-6F);
    course->scale_speed[lane] =
        rate * change(random, &brood->scale, lane, emitter->end_scale, 0, INFINITY);
    course->alpha_speed[lane] =
        rate * change(random, &brood->alpha, lane, emitter->end_alpha, 0, 1);
    course->radius_speed[lane] =
        rate * change(random, &course->radius, lane, emitter->end_radius, -INFINITY, INFINITY);
    brood->rotation_speed[lane] +=
        rate * change(random, &brood->rotation, lane, emitter->end_rotation, -INFINITY, INFINITY);
    for (int i = 0; i < 3 && emitter->color_sequence.count == 0; i++) {
        const EmitterSpread end = {emitter->end_color[i], emitter->end_color_range[i]};
        course->color_speed[i][lane] = rate * change(random, &brood->color[i], lane, end, 0, 1);
    }
}

void course_conceive(Course *course, Brood *brood, uint32_t lane, const Emitter *emitter,
                     const Transform *place, float angle, Random random) {
    if (lane == 0) {
        *course = (Course){0};
    }
    course->radius[lane] = pick(&random, emitter->radius);
    course->orbit_speed[lane] = pick(&random, emitter->orbit_speed);
    conceive_ends(course, brood, lane, emitter, &random);
    brood->rotation[lane] += emitter->facing * angle;

    const Rotation heading = rotation_from_angle(angle);
    const Vec2 outward = transform_vector(*place, (Vec2){heading.cosine, heading.sine});
    const Vec2 onward = transform_vector(*place, (Vec2){-heading.sine, heading.cosine});
    course->outward[0][lane] = outward.x;
    course->outward[1][lane] = outward.y;
    course->onward[0][lane] = onward.x;
    course->onward[1][lane] = onward.y;

    const float area = vec2_cross(place->x_axis, place->y_axis), scale = sqrtf(fabsf(area));
    course->centre[0][lane] = place->origin.x;
    course->centre[1][lane] = place->origin.y;
    course->radial[lane] = pick(&random, emitter->radial) * scale;
    course->tangential[lane] = pick(&random, emitter->tangential) * copysignf(scale, area);
    for (int i = 0; i < 2 && is_pulled(emitter); i++) {
        brood->position[i][lane] -= course->centre[i][lane]; // Zero is then exactly the centre.
    }
}

static void take_step(Course *course, Brood *brood, LaneMask is_due, float seconds, float kept) {
    const Lanes x = brood->position[0], y = brood->position[1];
    const Lanes distance = lanes_most(lanes_root(x * x + y * y), lanes_of(0.01F));
    const Lanes pull[2] = {(x * course->radial - y * course->tangential) / distance,
                           (y * course->radial + x * course->tangential) / distance};
    const Lanes step = lanes_choose(is_due, lanes_of(seconds), lanes_of(0));
    for (int i = 0; i < 2; i++) {
        brood->velocity[i] =
            brood->velocity[i] * lanes_choose(is_due, lanes_of(kept), lanes_of(1)) +
            (pull[i] + brood->acceleration[i]) * step;
        brood->position[i] += brood->velocity[i] * step;
    }
    course->steps += lanes_choose(is_due, lanes_of(1), lanes_of(0));
}

static void pull_along(Course *course, Brood *brood, const Emitter *emitter, Lanes age,
                       Brood *out) {
    const float seconds = step_seconds(emitter);
    const float kept = emitter->damping > 0 ? expf(-emitter->damping * seconds) : 1;
    while (lanes_any(course->steps * seconds < age)) {
        take_step(course, brood, course->steps * seconds < age, seconds, kept);
    }
    const Lanes ahead = course->steps * seconds - age;
    for (int i = 0; i < 2; i++) {
        out->position[i] = course->centre[i] + brood->position[i] - brood->velocity[i] * ahead;
        out->velocity[i] = out->acceleration[i] = lanes_of(0);
    }
}

void course_follow(Course *course, Brood *brood, const Emitter *emitter, double time, Brood *out) {
    const Lanes since = swarm_ages(brood, time);
    const Lanes age = lanes_choose(since < brood->life, since, lanes_of(0));
    *out = *brood;
    out->scale += course->scale_speed * age;
    out->alpha += course->alpha_speed * age;
    for (int i = 0; i < 3; i++) {
        out->color[i] += course->color_speed[i] * age;
    }
    if (is_pulled(emitter)) {
        pull_along(course, brood, emitter, age, out);
    }
    Lanes cosine, sine;
    lanes_rough_rotation(course->orbit_speed * age, &cosine, &sine);
    const Lanes radius = course->radius + course->radius_speed * age;
    for (int i = 0; i < 2; i++) {
        out->position[i] += (course->outward[i] * cosine + course->onward[i] * sine) * radius;
    }
}
