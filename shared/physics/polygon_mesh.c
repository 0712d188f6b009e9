// Cuts a swept polygon into triangles, fattens them, and joins them into convex pieces.
#include <stdlib.h>

#include "shared/physics/polygon_parts.h"

// Fat triangles make better pieces, but any will do, so the search for them is cut short.
enum { FLIP_ROUNDS_MAX = 16 };

// One side of one face, which lies to its left. Side i of the outline is number i. A diagonal is
// two sides, whose numbers differ in the lowest bit.
typedef struct {
    uint32_t corner; // Where it begins.
    uint32_t next;
    uint32_t previous;
    uint32_t leader;       // Leads, in the end, to the one side that stands for its face.
    uint32_t corner_count; // Of the face, if this side stands for it.
    bool done;
} Side;

typedef struct {
    const Polygon *polygon;
    Side *sides;
    uint32_t first_diagonal;
    uint32_t side_count;
} Mesh;

static uint32_t next_of(const Mesh *mesh, uint32_t side) {
    return mesh->sides[side].next;
}

static uint32_t previous_of(const Mesh *mesh, uint32_t side) {
    return mesh->sides[side].previous;
}

// How the path turns through the beginnings of three sides.
static int turn(const Mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    const Side *sides = mesh->sides;
    return polygon_turn(mesh->polygon, sides[a].corner, sides[b].corner, sides[c].corner);
}

static bool precedes(const Mesh *mesh, uint32_t a, uint32_t b) {
    return polygon_precedes(mesh->polygon, mesh->sides[a].corner, mesh->sides[b].corner);
}

static void chain(Mesh *mesh, uint32_t first, uint32_t second) {
    mesh->sides[first].next = second;
    mesh->sides[second].previous = first;
}

// Lays `diagonal` from the beginning of side `from` to that of `to`, in the same face.
static void lay(Mesh *mesh, uint32_t diagonal, uint32_t from, uint32_t to) {
    mesh->sides[diagonal].corner = mesh->sides[from].corner;
    mesh->sides[diagonal ^ 1].corner = mesh->sides[to].corner;
    chain(mesh, previous_of(mesh, from), diagonal);
    chain(mesh, previous_of(mesh, to), diagonal ^ 1);
    chain(mesh, diagonal, to);
    chain(mesh, diagonal ^ 1, from);
}

static uint32_t cut(Mesh *mesh, uint32_t from, uint32_t to) {
    REQUIRE(mesh->side_count < 3 * mesh->polygon->count);
    lay(mesh, mesh->side_count, from, to);
    mesh->side_count += 2;
    return mesh->side_count - 2;
}

static void lift(Mesh *mesh, uint32_t diagonal) {
    chain(mesh, previous_of(mesh, diagonal), next_of(mesh, diagonal ^ 1));
    chain(mesh, previous_of(mesh, diagonal ^ 1), next_of(mesh, diagonal));
}

// Of the few sides that begin at `corner`, the one whose face opens towards `target`.
static uint32_t side_facing(const Mesh *mesh, uint32_t corner, uint32_t target) {
    for (uint32_t side = corner;; side = previous_of(mesh, side) ^ 1) {
        const uint32_t previous = previous_of(mesh, side);
        const uint32_t next = next_of(mesh, side);
        const bool left_of_own = turn(mesh, side, next, target) > 0;
        const bool left_of_previous = turn(mesh, previous, side, target) > 0;
        if (previous < mesh->first_diagonal ||
            (turn(mesh, previous, side, next) > 0 ? left_of_own && left_of_previous
                                                  : left_of_own || left_of_previous)) {
            return side;
        }
    }
}

static bool is_triangle(const Mesh *mesh, uint32_t side) {
    return next_of(mesh, next_of(mesh, side)) == previous_of(mesh, side);
}

static bool begins_at_extreme(const Mesh *mesh, uint32_t side) {
    return precedes(mesh, previous_of(mesh, side), side) !=
           precedes(mesh, side, next_of(mesh, side));
}

// In a face that the sweep left, any convex corner but the ends of the base can be cut off.
static void triangulate(Mesh *mesh, uint32_t base) {
    for (uint32_t side = next_of(mesh, next_of(mesh, base)); !is_triangle(mesh, base);) {
        REQUIRE(side != base);
        const uint32_t previous = previous_of(mesh, side);
        const uint32_t next = next_of(mesh, side);
        if (previous != base && turn(mesh, previous, side, next) > 0) {
            side = cut(mesh, previous, next);
        } else {
            side = next;
        }
    }
}

// Whether the face would be convex at the beginning of `diagonal` without it.
static bool is_spare_at_start(const Mesh *mesh, uint32_t diagonal) {
    const uint32_t beyond = next_of(mesh, next_of(mesh, diagonal ^ 1));
    return turn(mesh, previous_of(mesh, diagonal), diagonal, beyond) > 0;
}

static bool is_spare(const Mesh *mesh, uint32_t diagonal) {
    return is_spare_at_start(mesh, diagonal) && is_spare_at_start(mesh, diagonal ^ 1);
}

static Vec2 start_of(const Mesh *mesh, uint32_t side) {
    return mesh->polygon->points[mesh->sides[side].corner];
}

// Delaunay's test: the two angles that face the diagonal add up to more than half a turn.
static bool is_better_flipped(const Mesh *mesh, uint32_t diagonal) {
    double sine[2];
    double cosine[2];
    for (uint32_t i = 0; i < 2; i++) {
        const Vec2 apex = start_of(mesh, previous_of(mesh, diagonal ^ i));
        const Vec2 a = vec2_subtract(start_of(mesh, diagonal ^ i), apex);
        const Vec2 b = vec2_subtract(start_of(mesh, diagonal ^ i ^ 1), apex);
        sine[i] = (double)a.x * (double)b.y - (double)a.y * (double)b.x;
        cosine[i] = (double)a.x * (double)b.x + (double)a.y * (double)b.y;
    }
    return sine[0] * cosine[1] + cosine[0] * sine[1] < 0;
}

static bool flip_round(Mesh *mesh) {
    bool flipped = false;
    for (uint32_t diagonal = mesh->first_diagonal; diagonal < mesh->side_count; diagonal += 2) {
        if (is_better_flipped(mesh, diagonal) && is_spare(mesh, diagonal)) {
            const uint32_t from = previous_of(mesh, diagonal);
            const uint32_t to = previous_of(mesh, diagonal ^ 1);
            lift(mesh, diagonal);
            lay(mesh, diagonal, from, to);
            flipped = true;
        }
    }
    return flipped;
}

static Side *face_of(Mesh *mesh, uint32_t side) {
    Side *sides = mesh->sides;
    while (sides[side].leader != side) {
        sides[side].leader = sides[sides[side].leader].leader;
        side = sides[side].leader;
    }
    return &sides[side];
}

// Lifting every diagonal that no corner needs leaves at most four times the fewest pieces possible.
static void join_triangles(Mesh *mesh) {
    for (uint32_t side = 0; side < mesh->side_count; side++) {
        const uint32_t next = next_of(mesh, side);
        const uint32_t previous = previous_of(mesh, side);
        const uint32_t lower = next < previous ? next : previous;
        mesh->sides[side].leader = side < lower ? side : lower;
        mesh->sides[side].corner_count = 3;
    }
    for (uint32_t diagonal = mesh->first_diagonal; diagonal < mesh->side_count; diagonal += 2) {
        Side *a = face_of(mesh, diagonal);
        Side *b = face_of(mesh, diagonal ^ 1);
        const uint32_t corner_count = a->corner_count + b->corner_count - 2;
        if (corner_count <= SHAPE_PIECE_CORNERS_MAX && is_spare(mesh, diagonal)) {
            lift(mesh, diagonal);
            mesh->sides[diagonal].done = mesh->sides[diagonal ^ 1].done = true;
            a->corner_count = corner_count;
            b->leader = a->leader;
        }
    }
}

static bool give_pieces(Mesh *mesh, PolygonSink sink, void *context) {
    for (uint32_t first = 0; first < mesh->side_count; first++) {
        Vec2 corners[SHAPE_PIECE_CORNERS_MAX];
        uint32_t count = 0;
        for (uint32_t side = first; !mesh->sides[side].done; side = next_of(mesh, side)) {
            REQUIRE(count < SHAPE_PIECE_CORNERS_MAX);
            corners[count++] = start_of(mesh, side);
            mesh->sides[side].done = true;
        }
        if (count > 0 && !sink(context, corners, count)) {
            return false;
        }
    }
    return true;
}

bool polygon_mesh_cut(const Polygon *polygon, PolygonSink sink, void *context) {
    const uint32_t count = polygon->count;
    Mesh mesh = {.polygon = polygon,
                 .sides = calloc(3 * (size_t)count + 2, sizeof(Side)),
                 .first_diagonal = count + count % 2,
                 .side_count = count + count % 2};
    if (!mesh.sides) {
        return false;
    }
    for (uint32_t side = 0; side < count; side++) {
        mesh.sides[side].corner = side;
        chain(&mesh, side, (side + 1) % count);
    }
    mesh.sides[count].done = count % 2; // The number that is skipped to make diagonals even.
    for (uint32_t i = 0; i < polygon->diagonal_count; i++) {
        const Diagonal ends = polygon->diagonals[i];
        cut(&mesh, side_facing(&mesh, ends.from, ends.to), side_facing(&mesh, ends.to, ends.from));
    }
    for (uint32_t side = 0; side < count; side++) {
        if (begins_at_extreme(&mesh, side) && begins_at_extreme(&mesh, next_of(&mesh, side))) {
            triangulate(&mesh, side);
        }
    }
    for (uint32_t round = 0; round < FLIP_ROUNDS_MAX && flip_round(&mesh);) {
        round++;
    }
    join_triangles(&mesh);
    const bool given = give_pieces(&mesh, sink, context);
    free(mesh.sides);
    return given;
}
