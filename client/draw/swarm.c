#include "client/draw/swarm.h"

#include "shared/base/hash.h"
#include "shared/base/random.h"

static const Box NOWHERE = {INFINITY, INFINITY, -INFINITY, -INFINITY};

uint32_t swarm_room(const Emitter *emitter) {
    return emitter_most_alive(emitter) + 2; // For rounding at either end of a life.
}

void swarm_start(Swarm *swarm, uint64_t seed, double start, const Nozzle *nozzle) {
    swarm->seed = seed;
    swarm->start = start;
    swarm->next = 0;
    swarm->last_birth = -(double)INFINITY;
    swarm->nozzle = *nozzle;
    swarm->birthplaces[0] = swarm->birthplaces[1] = (Birthplaces){nozzle->time, NOWHERE, 0};
    swarm->oldest = swarm->count = 0;
}

static float spread(Random *random, float middle, float range) {
    return range == 0 ? middle : middle + random_between(random, -range / 2, range / 2);
}

static Vec2 spread_pair(Random *random, const float middle[2], const float range[2]) {
    const float x = spread(random, middle[0], range[0]);
    return (Vec2){x, spread(random, middle[1], range[1])};
}

// Each draw is a statement of its own, as C leaves the order within an initialiser open.
static Particle conceive(const Emitter *emitter, Random random, const Transform *place) {
    Particle particle = {0};
    particle.life = spread(&random, emitter->lifetime, emitter->lifetime_range);
    particle.position =
        transform_point(*place, spread_pair(&random, (float[2]){0}, emitter->position_range));
    const Rotation heading =
        rotation_from_angle(spread(&random, emitter->angle, emitter->angle_range));
    const float speed = spread(&random, emitter->speed, emitter->speed_range);
    particle.velocity =
        transform_vector(*place, (Vec2){heading.cosine * speed, heading.sine * speed});
    particle.acceleration =
        spread_pair(&random, emitter->acceleration, emitter->acceleration_range);
    particle.scale = spread(&random, emitter->scale.value, emitter->scale.range);
    particle.rotation = spread(&random, emitter->rotation.value, emitter->rotation.range);
    particle.rotation_speed =
        spread(&random, emitter->rotation.speed, emitter->rotation_speed_range);
    particle.alpha = spread(&random, emitter->alpha.value, emitter->alpha.range);
    for (int i = 0; i < 3; i++) {
        const float middle = emitter->color_sequence.count ? 0 : emitter->color[i];
        particle.color[i] = spread(&random, middle, emitter->color_range[i]);
    }
    particle.color_blend = spread(&random, emitter->color_blend.value, emitter->color_blend.range);
    if (place->x_axis.y != 0 || place->x_axis.x < 0) {
        particle.rotation += atan2f(place->x_axis.y, place->x_axis.x);
    }
    particle.node_scale = sqrtf(fabsf(vec2_cross(place->x_axis, place->y_axis)));
    return particle;
}

static Vec2 mix(Vec2 from, Vec2 to, float part) {
    return vec2_add_scaled(from, vec2_subtract(to, from), part);
}

static void note_birthplace(Birthplaces *places, const Particle *particle, const Transform *place) {
    const Vec2 at = particle->position;
    const Box box = places->box;
    places->box = (Box){batch_least(box.left, at.x), batch_least(box.bottom, at.y),
                        batch_most(box.right, at.x), batch_most(box.top, at.y)};
    // No direction is stretched by more than this.
    const float scale =
        sqrtf(vec2_dot(place->x_axis, place->x_axis) + vec2_dot(place->y_axis, place->y_axis));
    places->scale = batch_most(places->scale, scale);
}

static void drop_oldest(Swarm *swarm) {
    swarm->oldest = swarm->oldest + 1 < swarm->capacity ? swarm->oldest + 1 : 0;
    swarm->count--;
}

static void give_birth(Swarm *swarm, double birth, const Nozzle *to) {
    const Nozzle *from = &swarm->nozzle;
    const float part = to->time > from->time
                           ? batch_unit((float)((birth - from->time) / (to->time - from->time)))
                           : 1;
    const Transform place = {mix(from->place.x_axis, to->place.x_axis, part),
                             mix(from->place.y_axis, to->place.y_axis, part),
                             mix(from->place.origin, to->place.origin, part)};
    if (swarm->count == swarm->capacity) {
        drop_oldest(swarm);
    }
    Particle *particle = &swarm->ring[(swarm->oldest + swarm->count++) % swarm->capacity];
    *particle = conceive(&swarm->emitter, (Random){hash_add(swarm->seed, swarm->next)}, &place);
    particle->birth = swarm->last_birth = birth;
    particle->node_alpha = from->alpha + (to->alpha - from->alpha) * part;
    note_birthplace(&swarm->birthplaces[0], particle, &place);
}

void swarm_emit(Swarm *swarm, const Nozzle *nozzle) {
    const Emitter *emitter = &swarm->emitter;
    const double rate = (double)emitter->birth_rate, life = (double)emitter_longest_life(emitter);
    const double elapsed = nozzle->time - swarm->start;
    if (nozzle->time - swarm->birthplaces[0].since > life) {
        swarm->birthplaces[1] = swarm->birthplaces[0];
        swarm->birthplaces[0] = (Birthplaces){nozzle->time, NOWHERE, 0};
    }
    if (elapsed >= 0) {
        // Those that would be dead by now are never born, so joining late costs one lifetime.
        const double due = rate > 0 ? floor(elapsed * rate) + 1 : emitter->total;
        const double dead = rate > 0 ? ceil((elapsed - life) * rate) : elapsed > life ? due : 0;
        const uint64_t end = (uint64_t)fmin(due, emitter->total ? emitter->total : 0x1p53);
        swarm->next = (uint64_t)fmin(fmax((double)swarm->next, dead), 0x1p53);
        for (; swarm->next < end; swarm->next++) {
            give_birth(swarm, swarm->start + (rate > 0 ? (double)swarm->next / rate : 0), nozzle);
        }
    }
    swarm->nozzle = *nozzle;
}

void swarm_bury(Swarm *swarm, double time) {
    while (swarm->count > 0 &&
           (float)(time - swarm->ring[swarm->oldest].birth) >= swarm->ring[swarm->oldest].life) {
        drop_oldest(swarm);
    }
}
