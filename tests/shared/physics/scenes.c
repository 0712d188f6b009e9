#include "tests/shared/physics/scenes.h"

#include <stdlib.h>

#include "shared/base/random.h"
#include "shared/math/rotation.h"

static PhysicsScene *begin(const char *name, uint32_t most, Vec2 size, float gravity,
                           float friction) {
    PhysicsScene *scene = calloc(1, sizeof *scene + (most + 1) * sizeof *scene->bodies);
    REQUIRE(scene);
    scene->name = name;
    scene->gravity = (Vec2){0, gravity};
    scene->size = size;
    scene->corners[0] = (Vec2){0, size.y};
    scene->corners[2] = (Vec2){size.x, 0};
    scene->corners[3] = size;
    const ShapeKind kind = gravity == 0 ? SHAPE_LOOP : SHAPE_CHAIN;
    scene->bodies[scene->body_count++] = (SceneBody){
        .shape = {.kind = kind, .points = scene->corners, .point_count = 4}, .friction = friction};
    return scene;
}

static SceneBody *add(PhysicsScene *scene, bool round, float radius, Vec2 position) {
    SceneBody *body = &scene->bodies[scene->body_count++];
    *body = (SceneBody){.shape = {.kind = round ? SHAPE_CIRCLE : SHAPE_RECT,
                                  .radius = radius,
                                  .size = {2 * radius, 2 * radius}},
                        .position = position,
                        .friction = scene->bodies[0].friction,
                        .dynamic = true};
    return body;
}

static void launch(SceneBody *body, Random *random) {
    const Rotation heading = rotation_from_angle(random_between(random, 0, 6.2831853f));
    body->velocity = rotation_apply(heading, (Vec2){random_between(random, 50, 200), 0});
    body->restitution = 0.9f;
}

static Vec2 in_cell(uint32_t cell, uint32_t columns, Vec2 pitch, float jitter, Random *random) {
    const uint32_t row = cell / columns;
    const float x =
        ((float)(cell % columns) + 0.5f) * pitch.x + random_between(random, -jitter, jitter);
    const float y = ((float)row + 0.5f) * pitch.y + random_between(random, -jitter, jitter);
    return (Vec2){x, y};
}

static PhysicsScene *arena(Random *random, uint32_t times) {
    PhysicsScene *scene = begin("arena", 128 * times, (Vec2){1600, 900 * (float)times}, 0, 0);
    for (uint32_t i = 0; i < 128 * times; i++) {
        const Vec2 position = in_cell(i, 16, (Vec2){100, 112.5f}, 30, random);
        const bool round = random_below(random, 2);
        launch(add(scene, round, random_between(random, 8, 16), position), random);
    }
    return scene;
}

static PhysicsScene *dungeon(Random *random, uint32_t times) {
    PhysicsScene *scene = begin("dungeon", 1200 * times, (Vec2){3200, 2400 * (float)times}, 0, 0);
    for (uint32_t i = 0; i < 1200 * times; i++) {
        const Vec2 position = in_cell(i, 40, (Vec2){80, 80}, 20, random);
        if (i % 6 == 0) {
            launch(add(scene, true, random_between(random, 8, 16), position), random);
        } else {
            add(scene, false, 16, position)->dynamic = false;
        }
    }
    return scene;
}

static PhysicsScene *pile(Random *random, uint32_t times) {
    PhysicsScene *scene =
        begin("pile", 2000 * times, (Vec2){1800 * (float)times, 3000}, -320, 0.5f);
    for (uint32_t i = 0; i < 2000 * times; i++) {
        const Vec2 position = in_cell(i, 50 * times, (Vec2){36, 36}, 2, random);
        const bool round = random_below(random, 2);
        add(scene, round, random_between(random, 8, 16), position);
    }
    return scene;
}

static PhysicsScene *pyramid(void) {
    PhysicsScene *scene = begin("pyramid", 210, (Vec2){1280, 1000}, -320, 0.6f);
    for (int row = 0; row < 20; row++) {
        for (int i = 0; i < 20 - row; i++) {
            add(scene, false, 16, (Vec2){(float)(336 + 16 * row + 32 * i), (float)(16 + 32 * row)});
        }
    }
    return scene;
}

PhysicsScene *scenes_describe(SceneKind kind, uint64_t seed, uint32_t times) {
    Random random = {seed};
    switch (kind) {
    case SCENE_ARENA:
        return arena(&random, times);
    case SCENE_DUNGEON:
        return dungeon(&random, times);
    case SCENE_PILE:
        return pile(&random, times);
    default:
        return pyramid();
    }
}

World *scenes_build(const PhysicsScene *scene) {
    Error error;
    World *world = world_create();
    REQUIRE(world && world_set_gravity(world, scene->gravity, &error) == STATUS_OK);
    for (uint32_t i = 0; i < scene->body_count; i++) {
        const SceneBody *body = &scene->bodies[i];
        BodyOptions options = world_default_body();
        options.owner = i + 1;
        options.position = body->position;
        options.velocity = body->velocity;
        options.settings.friction = body->friction;
        options.settings.restitution = body->restitution;
        options.settings.dynamic = body->dynamic;
        options.shapes = &body->shape;
        options.shape_count = 1;
        BodyId id;
        REQUIRE(world_add_body(world, &options, &id, &error) == STATUS_OK && id == i + 1);
    }
    return world;
}
