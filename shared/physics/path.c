// Conservative advancement: each round goes as far as the gap is certain to last.
#include "shared/physics/path.h"

enum { ROUNDS_MAX = 64 };

Path path_of(const Step *step, Proxy proxy) {
    const Body *body = &step->world->bodies.items[proxy.slot];
    return (Path){body, &step->scratch->motions.items[proxy.motion],
                  body_piece(step->world, body, proxy.piece), body->reach, proxy.piece};
}

PlacedPiece path_at(const Path *path, float time, Vec2 origin) {
    const Body *body = path->body;
    PlacedPiece placed = path->piece;
    placed.position =
        vec2_add_scaled(vec2_subtract(placed.position, origin), path->motion->travel, time);
    if (path->motion->turn * time != 0 && body->reach > 0) {
        placed.rotation = rotation_from_angle(body->angle + path->motion->turn * time);
        placed.position = vec2_add(
            placed.position, vec2_subtract(body_center_offset(body),
                                           rotation_apply(placed.rotation, body->local_center)));
    }
    return placed;
}

static float swing_of(const Path *a, const Path *b) {
    return fabsf(a->motion->turn) * a->reach + fabsf(b->motion->turn) * b->reach;
}

static bool measure(const Path *a, const Path *b, PathMeeting *meeting) {
    const PlacedPiece piece_a = path_at(a, meeting->time, a->body->position);
    const PlacedPiece piece_b = path_at(b, meeting->time, a->body->position);
    const Vec2 travel = vec2_subtract(a->motion->travel, b->motion->travel);
    const float most = fabsf(travel.x) + fabsf(travel.y) + swing_of(a, b);
    return manifold_between(&piece_a, &piece_b, most + CONTACT_MARGIN, &meeting->manifold);
}

bool path_begin(const Path *a, const Path *b, PathMeeting *meeting) {
    meeting->time = 0;
    return measure(a, b, meeting);
}

PathOutcome path_advance(const Path *a, const Path *b, float gap, float tolerance,
                         PathMeeting *meeting) {
    const Vec2 travel = vec2_subtract(a->motion->travel, b->motion->travel);
    const float swing = swing_of(a, b);
    for (int round = 0; round < ROUNDS_MAX; round++) {
        const float room = meeting->manifold.gap - gap;
        const float closing = vec2_dot(travel, meeting->manifold.normal) + swing;
        if (closing * (1 - meeting->time) <= greater(room, 0)) {
            return PATHS_MISS;
        }
        if (room <= tolerance) {
            return PATHS_MEET;
        }
        // Aiming short leaves room for rounding.
        meeting->time += (room - tolerance / 2) / closing;
        if (!measure(a, b, meeting)) {
            return PATHS_MISS;
        }
    }
    return PATHS_UNDECIDED;
}
