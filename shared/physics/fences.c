// An edge pushes a piece towards the side that its centre is on, so a centre squeezed through
// would be pushed on out. Contacts are soft and cannot rule that out; this does.
#include "shared/physics/step.h"

static PlacedPiece piece_after_travel(const Step *step, const Proxy *proxy) {
    const Body *body = &step->world->bodies.items[proxy->slot];
    const Motion *motion = &step->scratch->motions.items[proxy->motion];
    PlacedPiece placed = body_piece(step->world, body, proxy->piece);
    placed.position = vec2_add(placed.position, motion->travel);
    const bool centered = placed.piece->kind != PIECE_EDGE && body->piece_count == 1 &&
                          body->local_center.x == 0 && body->local_center.y == 0;
    if (motion->turn != 0 && !centered) {
        placed.rotation = rotation_from_angle(body->angle + motion->turn);
        placed.position = vec2_add(
            placed.position, vec2_subtract(body_center_offset(body),
                                           rotation_apply(placed.rotation, body->local_center)));
    }
    return placed;
}

// Ending within a hair of the edge counts, so that rounding cannot finish the crossing.
static bool crosses(Vec2 from, Vec2 to, Vec2 start, Vec2 end, Vec2 *inward) {
    const float length = vec2_length(vec2_subtract(end, start));
    const Vec2 along = vec2_scale(vec2_subtract(end, start), 1 / length);
    const float side = vec2_cross(along, vec2_subtract(from, start));
    *inward = vec2_scale(vec2_left(along), side < 0 ? -1 : 1);
    const float after = vec2_dot(*inward, vec2_subtract(to, start));
    if (after >= lesser(fabsf(side), SHAPE_SIZE_MIN) || side == 0) {
        return false;
    }
    const float share = lesser(fabsf(side) / (fabsf(side) - after), 1);
    const Vec2 point = vec2_add_scaled(from, vec2_subtract(to, from), share);
    const float distance = vec2_dot(along, vec2_subtract(point, start));
    return distance >= -SHAPE_SIZE_MIN && distance <= length + SHAPE_SIZE_MIN;
}

void fences_enforce(Step *step) {
    const WorldScratch *scratch = step->scratch;
    for (uint32_t i = 0; i < scratch->fences.count; i++) {
        const Fence *fence = &scratch->fences.items[i];
        const Pair *pair = &scratch->solid_pairs.items[fence->pair];
        const Proxy *proxy = &scratch->proxies.items[pair->a];
        const Proxy *edge_proxy = &scratch->proxies.items[pair->b];
        const PlacedPiece piece = piece_after_travel(step, proxy);
        const PlacedPiece edge = piece_after_travel(step, edge_proxy);
        const Vec2 center = piece_from_world(&edge, piece_to_world(&piece, piece.piece->center));
        Vec2 inward;
        if (!crosses(fence->start, center, edge.points[1], edge.points[2], &inward)) {
            continue;
        }
        Motion *motion = &scratch->motions.items[proxy->motion];
        const Vec2 wall_velocity = scratch->motions.items[edge_proxy->motion].velocity;
        motion->travel = vec2_add(
            motion->travel, rotation_apply(edge.rotation, vec2_subtract(fence->start, center)));
        inward = rotation_apply(edge.rotation, inward);
        const float speed = vec2_dot(inward, vec2_subtract(motion->velocity, wall_velocity));
        motion->velocity = vec2_add_scaled(motion->velocity, inward, -lesser(speed, 0));
    }
}
