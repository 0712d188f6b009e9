#include "shared/physics/nearby.h"

#include "shared/physics/ground.h"
#include "shared/physics/roster.h"

typedef struct {
    const World *world;
    const Body *middle;
    const NearbySearch *search;
    NearbyPiece *found;
    uint32_t count;
    const Body *other; // Whose pieces are being looked at.
} Hunt;

static BodyId id_of(const Hunt *hunt) {
    return (BodyId)(hunt->other - hunt->world->bodies.items) + 1;
}

static bool matters(const Hunt *hunt) {
    const Body *other = hunt->other;
    return (hunt->search->with_dynamic || !(other->flags & BODY_DYNAMIC)) &&
           other != hunt->middle && body_is_pushed_by(hunt->middle, other);
}

static bool keep(void *context, uint32_t number) {
    Hunt *hunt = context;
    const NearbySearch *search = hunt->search;
    if (hunt->count <= search->capacity && search->filter(search->context, id_of(hunt))) {
        if (hunt->count < search->capacity) {
            hunt->found[hunt->count] = (NearbyPiece){hunt->other->owner, id_of(hunt), number};
        }
        hunt->count++;
    }
    return hunt->count <= search->capacity;
}

static void try_active(Hunt *hunt) {
    const Bounds region = hunt->search->region;
    for (uint32_t number = 0; number < hunt->other->piece_count; number++) {
        const PlacedPiece piece = body_piece(hunt->world, hunt->other, number);
        const Bounds bounds = piece_bounds(&piece);
        if (bounds.low.x <= region.high.x && bounds.high.x >= region.low.x &&
            bounds.low.y <= region.high.y && bounds.high.y >= region.low.y) {
            keep(hunt, number);
        }
    }
}

// Rules out most bodies from their first cache line.
static inline bool is_far(const Body *body, Bounds region) {
    const float extent = body->half.x + body->half.y;
    const Vec2 at = body->position;
    return body->flags & BODY_SIMPLE &&
           (at.x - extent > region.high.x) | (at.x + extent < region.low.x) |
               (at.y - extent > region.high.y) | (at.y + extent < region.low.y);
}

static int compare_pieces(const void *left, const void *right) {
    const NearbyPiece *a = left, *b = right;
    return a->owner != b->owner ? (a->owner > b->owner) - (a->owner < b->owner)
                                : (a->number > b->number) - (a->number < b->number);
}

uint32_t nearby_find(World *world, BodyId id, const NearbySearch *search, NearbyPiece *out) {
    roster_tidy(world);
    const Roster *roster = &world->roster;
    const Body *bodies = world->bodies.items;
    Hunt hunt = {world, body_at(world, id), search, out, 0, NULL};
    const uint32_t unwanted = search->with_dynamic ? 0 : BODY_DYNAMIC;
    for (uint32_t i = 0; i < roster->active.count; i++) {
        hunt.other = &bodies[(uint32_t)roster->active.items[i]];
        if (!(hunt.other->flags & unwanted) && !is_far(hunt.other, search->region) &&
            matters(&hunt)) {
            try_active(&hunt);
        }
    }
    for (uint32_t i = 0; i < world->grounds.count; i++) {
        hunt.other = &bodies[world->grounds.items[i].slot];
        if (matters(&hunt)) {
            ground_search(world, hunt.other, search->region, keep, &hunt);
        }
    }
    TreeSearch walk;
    tree_search(&walk, &roster->tree, search->region);
    for (uint32_t leaf; hunt.count <= search->capacity && tree_next(&walk, &leaf);) {
        const PieceRef piece = roster->leaves.items[leaf];
        hunt.other = &bodies[piece.slot];
        if (hunt.other->flags & BODY_SETTLED && matters(&hunt)) {
            keep(&hunt, piece.piece);
        }
    }
    if (hunt.count <= search->capacity) {
        qsort(out, hunt.count, sizeof *out, compare_pieces);
    }
    return hunt.count;
}

bool nearby_is_jointed(const World *world, BodyId id) {
    return body_at(world, id)->flags & BODY_JOINTED;
}

uint32_t nearby_piece_count(const World *world, BodyId id) {
    return body_at(world, id)->piece_count;
}

float nearby_radius(const World *world, BodyId id) {
    const Body *body = body_at(world, id);
    float radius = 0;
    for (uint32_t number = 0; number < body->piece_count; number++) {
        PlacedPiece piece = body_piece(world, body, number);
        piece.position = (Vec2){0, 0};
        piece.rotation = ROTATION_NONE;
        const Bounds bounds = piece_bounds(&piece);
        radius = greater(radius, vec2_length((Vec2){greater(-bounds.low.x, bounds.high.x),
                                                    greater(-bounds.low.y, bounds.high.y)}));
    }
    return radius;
}

Shape nearby_shape(const World *world, BodyId id, uint32_t number,
                   Vec2 points[SHAPE_PIECE_CORNERS_MAX]) {
    const Body *body = body_at(world, id);
    PlacedPiece placed;
    if (body->flags & BODY_TERRAIN) {
        const Ground *ground = ground_of(world, body);
        placed = ground->terrain->methods->piece(ground->terrain, &ground->changes, number);
    } else {
        placed = body_piece(world, body, number);
        placed.position = (Vec2){0, 0};
    }
    const Piece *piece = placed.piece;
    if (piece->kind <= PIECE_BOX) {
        return (Shape){.kind = piece->kind == PIECE_BOX ? SHAPE_RECT : SHAPE_CIRCLE,
                       .center = vec2_add(placed.position, piece->center),
                       .radius = piece->half.x,
                       .size = vec2_scale(piece->half, 2)};
    }
    const bool is_edge = piece->kind == PIECE_EDGE;
    const uint32_t count = piece->point_count / 2;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = vec2_add(placed.position, placed.points[i + is_edge]);
    }
    return (Shape){
        .kind = is_edge ? SHAPE_CHAIN : SHAPE_POLYGON, .points = points, .point_count = count};
}
