// Steps the four scenes in each engine, and prints a line of JSON for each scene and engine.
// docs/performance.md gives the method, and physics.sh makes the tables.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/array.h"
#include "tests/bench/physics/course.h"
#include "tests/bench/physics/overlap.h"

enum { REPEATS = 3, TURN_STEPS = 30, WORLDS_MAX = 200, ENTRANTS_MAX = 3, MINUTE_STEPS = 3600 };

typedef struct {
    const char *name;
    SceneKind kind;
    uint32_t steps;
    uint32_t worlds;
    uint32_t scaled_worlds; // When measuring ten times the bodies. Zero for a scene of one size.
} Course;

static const Course COURSES[] = {
    {"arena", SCENE_ARENA, 300, WORLDS_MAX, 20},
    {"dungeon", SCENE_DUNGEON, 3600, 1, 1},
    {"pile", SCENE_PILE, 600, 1, 1},
    {"pyramid", SCENE_PYRAMID, 1200, 1, 0},
};

typedef struct {
    const Engine *engine;
    uint32_t times; // As many bodies as the scene usually has.
    void *worlds[WORLDS_MAX];
    double microseconds[REPEATS]; // For one step of one world.
} Entrant;

static double take_turn(Entrant *entrant, uint32_t worlds) {
    const double start = course_cpu_microseconds();
    for (uint32_t step = 0; step < TURN_STEPS; step++) {
        for (uint32_t i = 0; i < worlds; i++) {
            entrant->engine->step(entrant->worlds[i]);
        }
    }
    return course_cpu_microseconds() - start;
}

// Entrants take short turns, so that a busy moment on the machine slows them all.
static void race(const Course *course, uint32_t worlds, Entrant *entrants, size_t count) {
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        for (Entrant *entrant = entrants; entrant < entrants + count; entrant++) {
            for (uint32_t i = 0; i < worlds; i++) {
                const Layout layout = course_lay_out(course->kind, i + 1, entrant->times);
                entrant->worlds[i] = entrant->engine->create(&layout);
                free(layout.things);
            }
        }
        for (uint32_t step = 0; step < course->steps; step += TURN_STEPS) {
            for (Entrant *entrant = entrants; entrant < entrants + count; entrant++) {
                entrant->microseconds[repeat] +=
                    take_turn(entrant, worlds) / course->steps / worlds;
            }
        }
        for (size_t i = 0; i < count * worlds; i++) {
            entrants[i / worlds].engine->destroy(entrants[i / worlds].worlds[i % worlds]);
        }
    }
}

// The repeat in which the ratio of two entrants' times is the median.
static int median_repeat(const Entrant *a, const Entrant *b) {
    for (int repeat = 0;; repeat++) {
        int lower = 0, higher = 0;
        for (int other = 0; other < REPEATS; other++) {
            const double mine = a->microseconds[repeat] * b->microseconds[other];
            const double theirs = a->microseconds[other] * b->microseconds[repeat];
            lower += theirs < mine;
            higher += theirs > mine;
        }
        if ((lower <= REPEATS / 2 && higher <= REPEATS / 2) || repeat == REPEATS - 1) {
            return repeat;
        }
    }
}

static void advance(const Engine *engine, void *world, uint32_t steps, Motion *out, size_t count) {
    for (uint32_t step = 0; step < steps; step++) {
        engine->step(world);
    }
    for (uint32_t i = 0; i < count; i++) {
        out[i] = engine->motion(world, i);
    }
}

static double energy_of(const Layout *layout, const Motion *motions) {
    double energy = 0;
    for (uint32_t i = 0; i < layout->count; i++) {
        const Thing *thing = &layout->things[i];
        const Motion *at = &motions[i];
        const double square = thing->radius * thing->radius;
        const double mass = square * (thing->round ? M_PI : 4);
        const double inertia = mass * square * (thing->round ? 0.5 : 2.0 / 3);
        energy += (mass * (at->vx * at->vx + at->vy * at->vy) + inertia * at->spin * at->spin) / 2;
    }
    return energy;
}

// Per cent, over a minute in which nothing should be lost.
static double energy_drift(const Engine *engine, Layout layout, Motion *motions) {
    layout.restitution = 1;
    void *world = engine->create(&layout);
    advance(engine, world, 0, motions, layout.count);
    const double before = energy_of(&layout, motions);
    advance(engine, world, MINUTE_STEPS, motions, layout.count);
    engine->destroy(world);
    return 100 * (energy_of(&layout, motions) / before - 1);
}

static double distance(const Motion *a, const Motion *b) {
    return hypot(a->x - b->x, a->y - b->y);
}

// Plays the first world again, untimed, and looks at it once a second.
static void print_quality(const Course *course, const Engine *engine) {
    const Layout layout = course_lay_out(course->kind, 1, 1);
    const uint32_t count = layout.count;
    REQUIRE(count > 0);
    Motion *now = calloc(2 * (size_t)count, sizeof *now), *earlier = now + count;
    REQUIRE(now);
    void *world = engine->create(&layout);
    Overlap last = {0};
    double deepest = 0;
    for (uint32_t step = 0; step < course->steps; step += 60) {
        memcpy(earlier, now, count * sizeof *now);
        advance(engine, world, 60, now, count);
        last = overlap_measure(&layout, now);
        deepest = fmax(deepest, last.deepest);
    }
    engine->destroy(world);
    double drift = 0;
    if (course->kind == SCENE_PYRAMID) {
        drift = distance(&now[count - 1], &layout.things[count - 1].start);
    } else if (course->kind == SCENE_PILE) {
        for (uint32_t i = 0; i < count; i++) {
            drift += now[i].y > 0 ? distance(&now[i], &earlier[i]) / (count - last.escaped) : 0;
        }
    } else {
        drift = energy_drift(engine, layout, now);
    }
    printf("\"deepest\": %.2f, \"last\": %.2f, \"escaped\": %u, \"drift\": %.2f", deepest,
           last.deepest, last.escaped, drift);
    free(now);
    free(layout.things);
}

static void run_course(const Course *course) {
    Entrant entrants[ENTRANTS_MAX] = {{.engine = &ENGINE_JUGGLER, .times = 1},
                                      {.engine = &ENGINE_CHIPMUNK, .times = 1},
                                      {.engine = &ENGINE_BOX2D, .times = 1}};
    race(course, course->worlds, entrants, ENTRANTS_MAX);
    const int repeat = median_repeat(&entrants[0], &entrants[1]);
    for (const Entrant *entrant = entrants; entrant < entrants + ENTRANTS_MAX; entrant++) {
        printf("{\"run\": \"%s %s\", \"microseconds\": %.1f, ", course->name, entrant->engine->name,
               entrant->microseconds[repeat]);
        print_quality(course, entrant->engine);
        puts("}");
    }
    if (course->scaled_worlds > 0) {
        Entrant sizes[] = {{.engine = &ENGINE_JUGGLER, .times = 1},
                           {.engine = &ENGINE_JUGGLER, .times = 10}};
        race(course, course->scaled_worlds, sizes, COUNT_OF(sizes));
        const int median = median_repeat(&sizes[0], &sizes[1]);
        printf("{\"run\": \"%s scaled\", \"once\": %.1f, \"tenfold\": %.1f}\n", course->name,
               sizes[0].microseconds[median], sizes[1].microseconds[median]);
    }
}

int main(void) {
    for (size_t i = 0; i < COUNT_OF(COURSES); i++) {
        fprintf(stderr, "bench: stepping the %s\n", COURSES[i].name);
        run_course(&COURSES[i]);
    }
    return 0;
}
