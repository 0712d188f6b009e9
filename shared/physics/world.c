#include "shared/physics/world.h"

#include "shared/base/hash.h"
#include "shared/physics/finder.h"
#include "shared/physics/ground.h"
#include "shared/physics/joint_encoding.h"
#include "shared/physics/joint_set.h"
#include "shared/physics/range.h"
#include "shared/physics/roster.h"
#include "shared/physics/sleep.h"

World *world_create(void) {
    World *world = calloc(1, sizeof *world);
    if (world && !array_reserve(&world->geometry.points, 1)) {
        free(world);
        return NULL;
    }
    return world;
}

void world_destroy(World *world) {
    if (!world) {
        return;
    }
    array_free(&world->bodies);
    array_free(&world->geometry.pieces);
    array_free(&world->geometry.points);
    array_free(&world->requests);
    array_free(&world->contacts);
    array_free(&world->touches);
    joint_set_destroy(world->joints);
    sleep_free(&world->sleep);
    roster_free(&world->roster);
    finder_free(world);
    ground_free_all(world);
    free(world);
}

Vec2 world_gravity(const World *world) {
    return world->gravity;
}

Status world_set_gravity(World *world, Vec2 gravity, Error *error) {
    const Status status = range_check_vector("gravity", gravity, WORLD_ACCELERATION_MAX, error);
    if (status == STATUS_OK && (gravity.x != world->gravity.x || gravity.y != world->gravity.y)) {
        sleep_wake_all(world);
        world->gravity = gravity;
    }
    return status;
}

uint32_t world_body_count(const World *world) {
    return world->body_count;
}

#define BYTES_OF(array) ((array).capacity * sizeof *(array).items)

size_t world_bytes(const World *world) {
    return sizeof *world + finder_bytes(world) + joint_set_bytes(world->joints) +
           BYTES_OF(world->bodies) + BYTES_OF(world->geometry.pieces) +
           BYTES_OF(world->geometry.points) + BYTES_OF(world->requests) +
           BYTES_OF(world->contacts) + BYTES_OF(world->touches) + BYTES_OF(world->roster.active) +
           BYTES_OF(world->roster.tree) + BYTES_OF(world->roster.leaves) +
           BYTES_OF(world->roster.vicinities) + sleep_bytes(&world->sleep) + ground_bytes(world);
}

// Adding zero makes both zeros one, as no later result can tell them apart.
static uint64_t add_floats(uint64_t hash, float a, float b) {
    const float values[] = {a + 0.0f, b + 0.0f};
    uint32_t bits[2];
    memcpy(bits, values, sizeof bits);
    return hash_add(hash, (uint64_t)bits[0] << 32 | bits[1]);
}

static uint64_t add_vector(uint64_t hash, Vec2 vector) {
    return add_floats(hash, vector.x, vector.y);
}

static uint64_t hash_body(const World *world, const Body *body) {
    uint64_t hash = hash_add(body->owner, (uint64_t)(body->flags & BODY_STATE_FLAGS) << 32);
    hash = hash_add(hash, (uint64_t)body->geometry_hash << 32 | body->category);
    hash = hash_add(hash, (uint64_t)body->collides << 32 | body->contacts);
    hash = add_vector(add_vector(hash, body->position), body->velocity);
    hash = add_floats(hash, body->angle, body->spin);
    hash = add_floats(hash, body->density, body->max_speed);
    hash = add_floats(hash, body->friction, body->restitution);
    hash = add_floats(hash, body->linear_damping, body->angular_damping);
    if (body->flags & BODY_ONE_WAY) {
        hash = add_floats(hash, body->one_way[0], body->one_way[1]);
    }
    if (body->request) {
        const Request *request = &world->requests.items[body->request - 1];
        hash = add_vector(add_vector(hash, request->force), request->position);
        hash = add_floats(hash, request->torque, request->angle);
    }
    return hash;
}

uint64_t world_hash(const World *world) {
    uint64_t bodies = 0; // A sum, so that slots do not matter.
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        if (world->bodies.items[i].owner != 0) {
            bodies += hash_body(world, &world->bodies.items[i]);
        }
    }
    uint64_t hash = add_floats(add_vector(bodies, world->gravity), world->last_seconds, 0);
    hash = joint_encoding_hash(world, hash);
    hash = sleep_hash(world, hash);
    for (uint32_t i = 0; i < world->contacts.count; i++) {
        const ContactMemory *contact = &world->contacts.items[i];
        hash = hash_add(hash_add(hash, contact->key.a), contact->key.b);
        hash = hash_add(hash, contact->point_count * 2 + contact->touching);
        hash = add_floats(hash, contact->normal_impulse[0], contact->normal_impulse[1]);
        hash = add_floats(hash, contact->tangent_impulse[0], contact->tangent_impulse[1]);
    }
    for (uint32_t i = 0; i < world->touches.count; i++) {
        const Touch *touch = &world->touches.items[i];
        if (touch_is_alive(world, touch)) {
            hash = hash_add(hash, (uint64_t)touch->owner_a << 32 | touch->owner_b);
            hash = add_vector(add_vector(hash, touch->point), touch->normal);
        }
    }
    return hash;
}
