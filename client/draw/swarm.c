#include "client/draw/swarm.h"

#include "client/draw/course.h"
#include "shared/base/hash.h"
#include "shared/base/random.h"

static const Box NOWHERE = {INFINITY, INFINITY, -INFINITY, -INFINITY};

// Two are for rounding at either end of a life. One brood is always free, so that the newest
// particle never shares one with the oldest.
uint32_t swarm_room(const Emitter *emitter) {
    return (emitter_most_alive(emitter) + 2 + LANES - 1) / LANES * LANES + LANES;
}

size_t swarm_bytes(uint32_t room) {
    return room / LANES * (sizeof(Brood) + sizeof(Course));
}

static void note_birthplace(Swarm *swarm, const Transform *place) {
    Birthplaces *places = &swarm->birthplaces[0];
    const float *range = swarm->emitter.position_range;
    const Vec2 at = place->origin;
    const Vec2 half = {(fabsf(place->x_axis.x) * range[0] + fabsf(place->y_axis.x) * range[1]) / 2,
                       (fabsf(place->x_axis.y) * range[0] + fabsf(place->y_axis.y) * range[1]) / 2};
    const Box box = places->box;
    places->box =
        (Box){batch_least(box.left, at.x - half.x), batch_least(box.bottom, at.y - half.y),
              batch_most(box.right, at.x + half.x), batch_most(box.top, at.y + half.y)};
    // The most that any direction is stretched is the root of a value no larger than this.
    const float squared =
        batch_most(vec2_dot(place->x_axis, place->x_axis), vec2_dot(place->y_axis, place->y_axis)) +
        fabsf(vec2_dot(place->x_axis, place->y_axis));
    places->scale = batch_most(places->scale, sqrtf(squared));
}

void swarm_start(Swarm *swarm, uint64_t seed, double start, const Nozzle *nozzle) {
    swarm->has_courses = course_is_needed(&swarm->emitter);
    swarm->seed = seed;
    swarm->start = start;
    swarm->due = swarm->next = 0;
    swarm->last_birth = -(double)INFINITY;
    swarm->path[0] = *nozzle;
    swarm->path_count = 1;
    swarm->birthplaces[0] = swarm->birthplaces[1] = (Birthplaces){nozzle->time, NOWHERE, 0};
    swarm->oldest = swarm->count = 0;
}

// How many have been born by `time`.
static uint64_t born_by(const Swarm *swarm, double time) {
    const Emitter *emitter = &swarm->emitter;
    const double rate = (double)emitter->birth_rate, elapsed = time - swarm->start;
    if (elapsed < 0 || rate == 0) {
        return elapsed < 0 ? 0 : emitter->total;
    }
    const double limit = emitter->total ? emitter->total : 0x1p53;
    return (uint64_t)SDL_min(elapsed * rate + 1, limit);
}

// How many are surely dead by `time`.
static uint64_t dead_by(const Swarm *swarm, double time) {
    return born_by(swarm, time - (double)emitter_longest_life(&swarm->emitter));
}

static double birth_of(const Swarm *swarm, uint64_t number) {
    const double rate = (double)swarm->emitter.birth_rate;
    return swarm->start + (rate > 0 ? (double)number / rate : 0);
}

uint32_t swarm_most_alive(const Swarm *swarm, double time) {
    const uint64_t dead = dead_by(swarm, time);
    return swarm->due > dead ? (uint32_t)SDL_min(swarm->due - dead, swarm->capacity) : 0;
}

static void extend_path(Swarm *swarm, const Nozzle *nozzle) {
    const double forgotten = nozzle->time - (double)emitter_longest_life(&swarm->emitter);
    if (swarm->path_count == SWARM_PATH_MAX) {
        uint32_t first = 0;
        while (first + 1 < SWARM_PATH_MAX && swarm->path[first + 1].time < forgotten) {
            first++;
        }
        swarm->path_count -= first;
        memmove(swarm->path, &swarm->path[first], swarm->path_count * sizeof *swarm->path);
    }
    if (swarm->path_count == SWARM_PATH_MAX) { // Only many jumps in one lifetime can fill it.
        swarm_catch_up(swarm, nozzle->time);
    }
    swarm->path[swarm->path_count++] = *nozzle;
}

void swarm_move(Swarm *swarm, const Nozzle *nozzle, bool has_jumped) {
    const double life = (double)emitter_longest_life(&swarm->emitter);
    const uint32_t count = swarm->path_count;
    const Nozzle last = swarm->path[count - 1];
    if (nozzle->time - swarm->birthplaces[0].since > life) {
        swarm->birthplaces[1] = swarm->birthplaces[0];
        swarm->birthplaces[0] = (Birthplaces){nozzle->time, NOWHERE, 0};
    }
    note_birthplace(swarm, has_jumped ? &nozzle->place : &last.place);
    note_birthplace(swarm, &nozzle->place);
    if (has_jumped) {
        extend_path(swarm, &(Nozzle){last.time, nozzle->place, nozzle->alpha});
    } else if (count > 1 && last.time - swarm->path[count - 2].time < life / SWARM_PATH_PARTS) {
        swarm->path_count--;
    }
    extend_path(swarm, nozzle);
    const uint64_t due = born_by(swarm, nozzle->time);
    if (due > swarm->due) {
        swarm->due = due;
        swarm->last_birth = birth_of(swarm, due - 1);
    }
}

static float spread(Random *random, float middle, float range) {
    return range == 0 ? middle : middle + random_between(random, -range / 2, range / 2);
}

static Vec2 spread_pair(Random *random, const float middle[2], const float range[2]) {
    const float x = spread(random, middle[0], range[0]);
    return (Vec2){x, spread(random, middle[1], range[1])};
}

static void put_pair(Lanes pair[2], uint32_t lane, Vec2 value) {
    pair[0][lane] = value.x;
    pair[1][lane] = value.y;
}

static void conceive(const Emitter *emitter, Random random, const Transform *place, Brood *brood,
                     Course *course, uint32_t lane) {
    brood->life[lane] = spread(&random, emitter->lifetime, emitter->lifetime_range);
    put_pair(brood->position, lane,
             transform_point(*place, spread_pair(&random, (float[2]){0}, emitter->position_range)));
    const float angle = spread(&random, emitter->angle, emitter->angle_range);
    const Rotation heading = rotation_from_angle(angle);
    const float speed = spread(&random, emitter->speed, emitter->speed_range);
    put_pair(brood->velocity, lane,
             transform_vector(*place, (Vec2){heading.cosine * speed, heading.sine * speed}));
    put_pair(brood->acceleration, lane,
             spread_pair(&random, emitter->acceleration, emitter->acceleration_range));
    brood->scale[lane] = spread(&random, emitter->scale.value, emitter->scale.range);
    brood->rotation[lane] = spread(&random, emitter->rotation.value, emitter->rotation.range);
    brood->rotation_speed[lane] =
        spread(&random, emitter->rotation.speed, emitter->rotation_speed_range);
    brood->alpha[lane] = spread(&random, emitter->alpha.value, emitter->alpha.range);
    for (int i = 0; i < 3; i++) {
        const float middle = emitter->color_sequence.count ? 0 : emitter->color[i];
        brood->color[i][lane] = spread(&random, middle, emitter->color_range[i]);
    }
    brood->color_blend[lane] =
        spread(&random, emitter->color_blend.value, emitter->color_blend.range);
    if (course) {
        course_conceive(course, brood, lane, emitter, place, angle, random);
    }
    if (place->x_axis.y != 0 || place->x_axis.x < 0) {
        brood->rotation[lane] += atan2f(place->x_axis.y, place->x_axis.x);
    }
    brood->node_scale[lane] = sqrtf(fabsf(vec2_cross(place->x_axis, place->y_axis)));
}

static Vec2 mix(Vec2 from, Vec2 to, float part) {
    return vec2_add_scaled(from, vec2_subtract(to, from), part);
}

static void drop_oldest(Swarm *swarm) {
    swarm->oldest = swarm->oldest + 1 < swarm->capacity ? swarm->oldest + 1 : 0;
    swarm->count--;
}

static void give_birth(Swarm *swarm, const Nozzle *from, const Nozzle *to) {
    const double birth = birth_of(swarm, swarm->next);
    const float part = to->time > from->time
                           ? batch_unit((float)((birth - from->time) / (to->time - from->time)))
                           : 1;
    const Transform place = {mix(from->place.x_axis, to->place.x_axis, part),
                             mix(from->place.y_axis, to->place.y_axis, part),
                             mix(from->place.origin, to->place.origin, part)};
    if (swarm->count + LANES == swarm->capacity) {
        drop_oldest(swarm);
    }
    const uint32_t slot = (swarm->oldest + swarm->count++) % swarm->capacity, lane = slot % LANES;
    Brood *brood = &swarm->ring[slot / LANES];
    if (lane == 0) {
        *brood = (Brood){0}; // A lane with no life is never drawn.
    }
    conceive(&swarm->emitter, (Random){hash_add(swarm->seed, swarm->next)}, &place, brood,
             swarm->has_courses ? course_of(swarm, slot / LANES) : NULL, lane);
    brood->birth[lane] = birth;
    brood->node_alpha[lane] = from->alpha + (to->alpha - from->alpha) * part;
}

static void bury(Swarm *swarm, double time) {
    while (swarm->count > 0) {
        Brood *brood = &swarm->ring[swarm->oldest / LANES];
        const uint32_t lane = swarm->oldest % LANES;
        if ((float)(time - brood->birth[lane]) < brood->life[lane]) {
            return;
        }
        drop_oldest(swarm);
    }
}

uint32_t swarm_catch_up(Swarm *swarm, double time) {
    bury(swarm, time);
    // Those that would be dead by now are never made, so coming late costs one lifetime.
    const uint64_t dead = dead_by(swarm, time);
    const uint64_t first = swarm->next = SDL_max(swarm->next, dead);
    for (uint32_t i = 1; i < swarm->path_count; i++) {
        const Nozzle *to = &swarm->path[i];
        for (const uint64_t end = born_by(swarm, to->time); swarm->next < end; swarm->next++) {
            give_birth(swarm, to - 1, to);
        }
    }
    swarm->path[0] = swarm->path[swarm->path_count - 1];
    swarm->path_count = 1;
    return (uint32_t)(swarm->next - first);
}
