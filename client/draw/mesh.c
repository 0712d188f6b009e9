#include "client/draw/mesh.h"

#include <string.h>

// Each ring has one point on each rib.
typedef struct {
    Vec2 point;
    Vec2 outward;
    Vec2 inward; // For negative distances, so it points outwards too.
    Vec2 end;
    uint32_t corner;
} Rib;

typedef struct {
    float distance;
    float past_end;
    Ink ink;
} Ring;

typedef struct {
    const Contour *contour;
    Rib ribs[MESH_RIBS_MAX];
    uint32_t rib_count;
    Vec2 loop[MESH_RIBS_MAX]; // The ring that was last checked, with no point repeated.
    uint32_t loop_count;
    MeshQuad *quads;
    uint32_t quad_count;
} Builder;

static bool add_ribs(Builder *builder) {
    for (uint32_t i = 0; i < builder->contour->count; i++) {
        const Corner corner = contour_corner(builder->contour, i);
        const bool doubles_back = !corner.is_cap && vec2_dot(corner.before, corner.after) < -0.99F;
        if (doubles_back || builder->rib_count + corner.fan_count > MESH_RIBS_MAX) {
            return false;
        }
        for (uint32_t k = 0; k < corner.fan_count; k++) {
            builder->ribs[builder->rib_count++] =
                (Rib){corner.point, corner.turns_left ? corner.fan[k] : corner.miter,
                      corner.turns_left ? corner.miter : corner.fan[k], corner.end, i};
        }
    }
    return true;
}

static Vec2 point_on(const Rib *rib, Ring ring) {
    const Vec2 direction = ring.distance > 0 ? rib->outward : rib->inward;
    return vec2_add_scaled(vec2_add_scaled(rib->point, direction, ring.distance), rib->end,
                           ring.past_end);
}

static bool is_same(Vec2 a, Vec2 b) {
    return a.x == b.x && a.y == b.y;
}

static float turn_of(Vec2 a, Vec2 b, Vec2 c) {
    return vec2_cross(vec2_subtract(b, a), vec2_subtract(c, a));
}

static bool crosses_itself(const Vec2 *loop, uint32_t count) {
    for (uint32_t i = 0; i + 2 < count; i++) {
        const Vec2 a = loop[i], b = loop[i + 1];
        for (uint32_t k = i + 2; k < count - (i == 0); k++) {
            const Vec2 c = loop[k], d = loop[(k + 1) % count];
            if ((turn_of(a, b, c) > 0) != (turn_of(a, b, d) > 0) &&
                (turn_of(c, d, a) > 0) != (turn_of(c, d, b) > 0)) {
                return true;
            }
        }
    }
    return false;
}

// Whether each side of the ring still runs the way that it does in the contour, and crosses none.
static bool is_sound(Builder *builder, Ring ring) {
    builder->loop_count = 0;
    for (uint32_t i = 0; i < builder->rib_count; i++) {
        const Rib *rib = &builder->ribs[i], *next = &builder->ribs[(i + 1) % builder->rib_count];
        const Vec2 from = point_on(rib, ring), to = point_on(next, ring);
        if (rib->corner != next->corner &&
            !(vec2_dot(vec2_subtract(to, from), vec2_subtract(next->point, rib->point)) > 0)) {
            return false;
        }
        if (!is_same(from, to)) {
            builder->loop[builder->loop_count++] = from;
        }
    }
    return builder->contour->is_convex || ring.distance == 0 ||
           !crosses_itself(builder->loop, builder->loop_count);
}

static void add_band(Builder *builder, Ring outer, Ring inner) {
    for (uint32_t i = 0; outer.distance != inner.distance && i < builder->rib_count; i++) {
        const Rib *rib = &builder->ribs[i], *next = &builder->ribs[(i + 1) % builder->rib_count];
        builder->quads[builder->quad_count++] =
            (MeshQuad){{point_on(rib, outer), point_on(next, outer), point_on(next, inner),
                        point_on(rib, inner)},
                       {(uint8_t)outer.ink, (uint8_t)inner.ink}};
    }
}

static void add_fill(Builder *builder, Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
    builder->quads[builder->quad_count++] = (MeshQuad){{a, b, c, d}, {INK_FILL, INK_FILL}};
}

static bool is_ear(const Vec2 *loop, uint32_t count, uint32_t tip) {
    const Vec2 a = loop[(tip + count - 1) % count], b = loop[tip], c = loop[(tip + 1) % count];
    if (turn_of(a, b, c) < 0) {
        return false;
    }
    for (uint32_t i = 2; i + 1 < count; i++) {
        const Vec2 point = loop[(tip + i) % count];
        if (turn_of(a, b, point) >= 0 && turn_of(b, c, point) >= 0 && turn_of(c, a, point) >= 0) {
            return false;
        }
    }
    return true;
}

static bool fill_loop(Builder *builder) {
    Vec2 *loop = builder->loop;
    uint32_t count = builder->loop_count;
    if (builder->contour->is_convex) {
        for (uint32_t i = 0; 2 * i + 3 <= count; i++) {
            add_fill(builder, loop[i], loop[i + 1], loop[count - 2 - i], loop[count - 1 - i]);
        }
        return true;
    }
    for (uint32_t tip = 0, misses = 0; count >= 3; tip = (tip + 1) % count) {
        if (is_ear(loop, count, tip)) {
            const Vec2 last = loop[(tip + 1) % count];
            add_fill(builder, loop[(tip + count - 1) % count], loop[tip], last, last);
            memmove(&loop[tip], &loop[tip + 1], (--count - tip) * sizeof *loop);
            misses = 0;
        } else if (++misses > count) {
            return false;
        }
    }
    return true;
}

static uint32_t choose_rings(const Contour *contour, bool is_filled, Ring rings[4]) {
    const float half = contour->half_width, fade = contour->pixel / 2;
    if (half == 0) {
        rings[0] = (Ring){fade, 0, INK_CLEAR_FILL};
        rings[1] = (Ring){-fade, 0, INK_FILL};
        return 2;
    }
    rings[0] = (Ring){half + fade, fade, INK_CLEAR_STROKE};
    rings[1] = (Ring){half - fade, -fade, INK_STROKE};
    rings[2] = (Ring){contour->is_open ? 0 : fade - half, -fade, INK_STROKE};
    rings[3] = (Ring){-half - fade, 0, is_filled ? INK_FILL : INK_CLEAR_STROKE};
    return contour->is_open ? 3 : 4;
}

uint32_t mesh_build(const Contour *contour, bool is_filled, MeshQuad out[MESH_QUADS_MAX]) {
    Builder builder = {.contour = contour, .quads = out};
    Ring rings[4];
    const uint32_t count = choose_rings(contour, is_filled, rings);
    if (!add_ribs(&builder) || !is_sound(&builder, rings[0]) ||
        !is_sound(&builder, rings[count - 1]) ||
        (is_filled && !contour->is_open && !fill_loop(&builder))) {
        return 0;
    }
    for (uint32_t i = 1; i < count; i++) {
        add_band(&builder, rings[i - 1], rings[i]);
    }
    return builder.quad_count;
}
