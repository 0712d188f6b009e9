#include "tests/bench/physics/course.h"

#include <stdlib.h>
#include <time.h>

Layout course_lay_out(SceneKind kind, uint64_t seed, uint32_t times) {
    PhysicsScene *scene = scenes_describe(kind, seed, times);
    Layout layout = {.width = scene->size.x,
                     .height = scene->size.y,
                     .wall_count = scene->bodies[0].shape.kind == SHAPE_LOOP ? 4 : 3,
                     .gravity = scene->gravity.y,
                     .friction = scene->bodies[1].friction,
                     .restitution = scene->bodies[1].restitution,
                     .count = scene->body_count - 1,
                     .things = calloc(scene->body_count, sizeof(Thing))};
    REQUIRE(layout.things);
    for (uint32_t i = 0; i < layout.count; i++) {
        const SceneBody *body = &scene->bodies[i + 1];
        layout.things[i] = (Thing){
            .start = {body->position.x, body->position.y, 0, body->velocity.x, body->velocity.y, 0},
            .radius = body->shape.radius,
            .round = body->shape.kind == SHAPE_CIRCLE,
            .dynamic = body->dynamic};
    }
    free(scene);
    return layout;
}

double course_cpu_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}
