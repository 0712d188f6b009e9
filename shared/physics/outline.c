#include "shared/physics/outline.h"

static bool coincide(Vec2 a, Vec2 b) {
    const Vec2 apart = vec2_subtract(a, b);
    return vec2_dot(apart, apart) < SHAPE_SIZE_MIN * SHAPE_SIZE_MIN;
}

uint32_t outline_distinct(const Shape *shape, Vec2 *out) {
    const bool closed = shape->kind == SHAPE_POLYGON || shape->kind == SHAPE_LOOP;
    uint32_t end = shape->point_count;
    while (closed && end > 1 && coincide(shape->points[end - 1], shape->points[0])) {
        end--;
    }
    uint32_t count = 0;
    Vec2 last = {0, 0};
    for (uint32_t i = 0; i < end; i++) {
        if (count == 0 || !coincide(last, shape->points[i])) {
            last = shape->points[i];
            if (out) {
                out[count] = last;
            }
            count++;
        }
    }
    return count;
}

float outline_area(const Vec2 *points, uint32_t count) {
    double twice = 0;
    for (uint32_t i = 2; i < count; i++) {
        const Vec2 a = vec2_subtract(points[i - 1], points[0]);
        const Vec2 b = vec2_subtract(points[i], points[0]);
        twice += (double)a.x * (double)b.y - (double)a.y * (double)b.x;
    }
    return (float)(twice / 2);
}
