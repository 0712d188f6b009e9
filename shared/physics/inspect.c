#include "shared/physics/inspect.h"

#include <string.h>

#include "shared/physics/state.h"

bool inspect_piece(const World *world, BodyId id, uint32_t index, InspectedPiece *out) {
    const Body *body = body_at(world, id);
    if (index >= body->piece_count) {
        return false;
    }
    const Piece *piece = &world->geometry.pieces.items[body->first_piece + index];
    out->radius = piece->kind == PIECE_CIRCLE ? piece->half.x : 0;
    out->side_count = 1;
    if (piece->kind == PIECE_CIRCLE) {
        out->corners[0] = piece->center;
    } else if (piece->kind == PIECE_EDGE) {
        memcpy(out->corners, &world->geometry.points.items[piece->first_point + 1],
               2 * sizeof(Vec2));
        return true;
    } else if (piece->kind == PIECE_POLYGON) {
        out->side_count = piece->point_count / 2;
        memcpy(out->corners, &world->geometry.points.items[piece->first_point],
               out->side_count * sizeof(Vec2));
    } else {
        out->side_count = 4;
        for (int i = 0; i < 4; i++) {
            out->corners[i] =
                vec2_add(piece->center, (Vec2){i % 3 ? piece->half.x : -piece->half.x,
                                               i / 2 ? piece->half.y : -piece->half.y});
        }
    }
    out->corners[out->side_count] = out->corners[0];
    return true;
}
