// One face for each physics engine that is measured. Everything is in points, and plain enough for
// both C and C++.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double x, y, angle;
    double vx, vy, spin;
} Motion;

// A disc or a square, of density 1.
typedef struct {
    Motion start;
    double radius; // Half of a square's side.
    bool round;
    bool dynamic;
} Thing;

// Walls run down the left, along the bottom, up the right and, with a fourth, along the top.
typedef struct {
    double width, height;
    int wall_count;
    double gravity;
    double friction; // These two hold between any two things, walls included.
    double restitution;
    uint32_t count;
    Thing *things;
} Layout;

typedef struct {
    const char *name;
    void *(*create)(const Layout *layout); // With sleeping off.
    void (*step)(void *world);             // A sixtieth of a second.
    Motion (*motion)(const void *world, uint32_t thing);
    void (*destroy)(void *world);
} Engine;

static inline double layout_corner_x(const Layout *layout, int corner) {
    return corner % 4 >= 2 ? layout->width : 0;
}

static inline double layout_corner_y(const Layout *layout, int corner) {
    return (corner + 1) % 4 < 2 ? layout->height : 0;
}

#ifdef __cplusplus
extern "C" {
#endif

extern const Engine ENGINE_JUGGLER;
extern const Engine ENGINE_CHIPMUNK;
extern const Engine ENGINE_BOX2D;

#ifdef __cplusplus
}
#endif
