// What a body is: its birth, shapes, settings and removal.
#include <inttypes.h>

#include "shared/physics/finder.h"
#include "shared/physics/ground.h"
#include "shared/physics/joint_set.h"
#include "shared/physics/one_way.h"
#include "shared/physics/range.h"
#include "shared/physics/roster.h"
#include "shared/physics/save_parts.h"

#define DENSITY_MIN 1e-9f
#define DENSITY_MAX 1e9f
#define COEFFICIENT_MAX 1e6f

enum { WORLD_PIECES_MAX = 1 << 22 };

BodyOptions world_default_body(void) {
    return (BodyOptions){.settings = {.density = 1,
                                      .friction = 0.2f,
                                      .max_speed = INFINITY,
                                      .collides = BODY_COLLIDES_ALL,
                                      .dynamic = true,
                                      .affected_by_gravity = true,
                                      .allows_rotation = true,
                                      .allows_sleep = true}};
}

typedef struct {
    const char *name;
    float value;
    float low;
    float high;
} Limit;

static Status check_limits(const Limit *limits, size_t count, Error *error) {
    Status status = STATUS_OK;
    for (size_t i = 0; i < count && status == STATUS_OK; i++) {
        status = range_check(limits[i].name, limits[i].value, limits[i].low, limits[i].high, error);
    }
    return status;
}

static Status check_settings(const BodySettings *settings, Error *error) {
    const Limit limits[] = {
        {"density", settings->density, DENSITY_MIN, DENSITY_MAX},
        {"friction", settings->friction, 0, COEFFICIENT_MAX},
        {"restitution", settings->restitution, 0, 10},
        {"linear_damping", settings->linear_damping, 0, COEFFICIENT_MAX},
        {"angular_damping", settings->angular_damping, 0, COEFFICIENT_MAX},
        {"one_way", settings->one_way.x, -COEFFICIENT_MAX, COEFFICIENT_MAX},
        {"one_way", settings->one_way.y, -COEFFICIENT_MAX, COEFFICIENT_MAX},
        {"max_speed", settings->max_speed, 0, INFINITY},
    };
    return check_limits(limits, COUNT_OF(limits), error);
}

static Status check_options(const BodyOptions *options, Error *error) {
    const Limit limits[] = {
        {"x", options->position.x, -WORLD_POSITION_MAX, WORLD_POSITION_MAX},
        {"y", options->position.y, -WORLD_POSITION_MAX, WORLD_POSITION_MAX},
        {"rotation", options->rotation, -WORLD_POSITION_MAX, WORLD_POSITION_MAX},
        {"vx", options->velocity.x, -WORLD_SPEED_MAX, WORLD_SPEED_MAX},
        {"vy", options->velocity.y, -WORLD_SPEED_MAX, WORLD_SPEED_MAX},
        {"spin", options->spin, -WORLD_SPIN_MAX, WORLD_SPIN_MAX},
    };
    const Status status = check_limits(limits, COUNT_OF(limits), error);
    return status != STATUS_OK ? status : check_settings(&options->settings, error);
}

static void apply_settings(Body *body, const BodySettings *settings) {
    const bool dynamic = settings->dynamic && !(body->flags & BODY_HAS_EDGE);
    if (body->flags & BODY_DYNAMIC && !dynamic) {
        body->velocity = (Vec2){0, 0};
        body->spin = 0;
    }
    if (body->flags & BODY_ROTATES && !settings->allows_rotation) {
        body->spin = 0;
    }
    body->flags &= ~(uint32_t)(BODY_DYNAMIC | BODY_FALLS | BODY_ROTATES | BODY_PRECISE);
    body->flags |=
        (dynamic ? BODY_DYNAMIC : 0U) | (settings->affected_by_gravity ? BODY_FALLS : 0U) |
        (settings->allows_rotation ? BODY_ROTATES : 0U) | (settings->precise ? BODY_PRECISE : 0U);
    one_way_set(body, settings->one_way);
    body->flags =
        (body->flags & ~(uint32_t)BODY_SLEEPLESS) | (settings->allows_sleep ? 0U : BODY_SLEEPLESS);
    body->density = settings->density;
    body->friction = settings->friction;
    body->restitution = settings->restitution;
    body->linear_damping = settings->linear_damping;
    body->angular_damping = settings->angular_damping;
    body->max_speed = settings->max_speed;
    body->category = settings->category;
    body->collides = settings->collides;
    body->contacts = settings->contacts;
}

static Status append_shape(World *world, const Shape *shape, Error *error) {
    const Status status = shape_check(shape, error);
    if (status != STATUS_OK) {
        return status;
    }
    if (!piece_append_shape(&world->geometry, shape)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a body's shapes");
    }
    if (world->geometry.pieces.count - world->unused_pieces > WORLD_PIECES_MAX) {
        return error_set(error, STATUS_FULL, "the world has over %d shapes and edges; remove some",
                         WORLD_PIECES_MAX);
    }
    return STATUS_OK;
}

// On failure, leaves the geometry as it was.
static Status append_shapes(World *world, const Shape *shapes, uint32_t count, Error *error) {
    if (count == 0 || count > BODY_SHAPES_MAX) {
        return error_set(error, STATUS_INVALID, "the body has %" PRIu32 " shapes; give it 1 to %d",
                         count, BODY_SHAPES_MAX);
    }
    const uint32_t piece_count = world->geometry.pieces.count;
    const uint32_t point_count = world->geometry.points.count;
    for (uint32_t i = 0; i < count; i++) {
        const Status status = append_shape(world, &shapes[i], error);
        if (status != STATUS_OK) {
            world->geometry.pieces.count = piece_count;
            world->geometry.points.count = point_count;
            return count == 1 ? status : error_prefix(error, status, "shape %" PRIu32 ": ", i + 1);
        }
    }
    return STATUS_OK;
}

// Gives the body every piece from `first` on.
void body_adopt_pieces(World *world, Body *body, uint32_t first) {
    const uint32_t count = world->geometry.pieces.count - first;
    const PieceSummary summary = piece_summarize(&world->geometry, first, count);
    body->first_piece = first;
    body->piece_count = count;
    body->area = summary.area;
    body->gyration = summary.gyration;
    body->local_center = summary.center;
    body->reach = summary.reach;
    body->geometry_hash = (uint32_t)piece_hash(&world->geometry, first, count);
    const Piece *piece = &world->geometry.pieces.items[first];
    const bool simple =
        count == 1 && piece->kind <= PIECE_BOX && piece->center.x == 0 && piece->center.y == 0;
    body->half = piece->half;
    body->flags = (body->flags & ~(uint32_t)(BODY_HAS_EDGE | BODY_SIMPLE)) |
                  (summary.has_edge ? BODY_HAS_EDGE : 0U) | (simple ? BODY_SIMPLE : 0U);
    body_set_angle(body, body->angle);
    finder_reshaped(world, body);
}

static void copy_pieces(const Geometry *from, Geometry *to, Body *body) {
    const Piece *pieces = from->pieces.items + body->first_piece;
    const Piece *last = &pieces[body->piece_count - 1];
    body->first_piece = to->pieces.count;
    for (const Piece *piece = pieces; piece <= last; piece++) {
        Piece *copy = &to->pieces.items[to->pieces.count++];
        *copy = *piece;
        copy->first_point = piece->first_point - pieces->first_point + to->points.count;
    }
    for (uint32_t i = pieces->first_point; i < last->first_point + last->point_count; i++) {
        to->points.items[to->points.count++] = from->points.items[i];
    }
}

// Waits until most pieces are unused, so that the cost is constant for each one dropped. Without
// memory for the copy, the unused ones just stay.
void body_drop_pieces(World *world, uint32_t count) {
    Geometry *old = &world->geometry;
    world->unused_pieces += count;
    if (world->unused_pieces <= (old->pieces.count + world->bodies.count) / 2) {
        return;
    }
    Geometry packed = {0};
    if (!array_reserve(&packed.pieces, old->pieces.count) ||
        !array_reserve(&packed.points, (size_t)old->points.count + 1)) {
        array_free(&packed.pieces);
        return;
    }
    for (uint32_t i = 0; i < world->bodies.count; i++) {
        if (world->bodies.items[i].piece_count > 0) {
            copy_pieces(old, &packed, &world->bodies.items[i]);
        }
    }
    array_free(&old->pieces);
    array_free(&old->points);
    *old = packed;
    world->unused_pieces = 0;
}

bool body_resize_slots(World *world, uint32_t count, uint32_t capacity) {
    Body *bodies = aligned_alloc(CACHE_LINE, capacity * sizeof *bodies);
    if (!bodies) {
        return false;
    }
    if (count > 0) {
        memcpy(bodies, world->bodies.items, count * sizeof *bodies);
    }
    free(world->bodies.items);
    world->bodies.items = bodies;
    world->bodies.count = count;
    world->bodies.capacity = capacity;
    return true;
}

// Bodies are most of a world's memory, so they grow by an eighth instead of the usual half.
bool body_reserve_slot(World *world) {
    const uint32_t count = world->bodies.count;
    return world->first_free != 0 || count < world->bodies.capacity ||
           body_resize_slots(world, count, count + count / 8 + 8);
}

Status world_add_body(World *world, const BodyOptions *options, BodyId *out, Error *error) {
    REQUIRE(options->owner != 0);
    *out = 0;
    if (world->body_count == WORLD_BODIES_MAX) {
        return error_set(error, STATUS_FULL, "the world already has %d bodies; remove some",
                         WORLD_BODIES_MAX);
    }
    if (!body_reserve_slot(world) || !roster_reserve(&world->roster)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for another body");
    }
    const uint32_t first_piece = world->geometry.pieces.count;
    Status status = check_options(options, error);
    if (status == STATUS_OK) {
        status = append_shapes(world, options->shapes, options->shape_count, error);
    }
    if (status != STATUS_OK) {
        return status;
    }

    *out = world->first_free ? world->first_free : ++world->bodies.count;
    Body *body = &world->bodies.items[*out - 1];
    world->first_free = world->first_free ? body->first_piece : 0;
    world->body_count++;
    *body = (Body){.owner = options->owner,
                   .flags = BODY_FRESH,
                   .position = options->position,
                   .velocity = options->velocity,
                   .angle = options->rotation,
                   .spin = options->spin};
    body_adopt_pieces(world, body, first_piece);
    apply_settings(body, &options->settings);
    roster_enroll(world, body);
    return STATUS_OK;
}

void world_remove_body(World *world, BodyId id) {
    Body *body = body_at(world, id);
    const uint32_t piece_count = body->piece_count;
    if (body->flags & BODY_JOINTED) {
        joint_set_remove_body(world, id);
    }
    if (body->flags & BODY_TERRAIN) {
        ground_remove(world, body);
    }
    roster_withdraw(world, body);
    finder_reshaped(world, body);
    *body = (Body){.first_piece = world->first_free};
    world->first_free = id;
    world->body_count--;
    body_drop_pieces(world, piece_count);
}

uint32_t world_body_owner(const World *world, BodyId id) {
    return body_at(world, id)->owner;
}

BodyMass world_body_mass(const World *world, BodyId id) {
    const Body *body = body_at(world, id);
    const float mass = body->density * body->area;
    return (BodyMass){body->area, mass, mass * body->gyration, body->local_center};
}

bool world_body_plain_shape(const World *world, BodyId id, Shape *out) {
    const Body *body = body_at(world, id);
    const Piece *piece = body->piece_count == 1 ? body_piece(world, body, 0).piece : NULL;
    if (!piece || piece->kind > PIECE_BOX) {
        return false;
    }
    *out = (Shape){.kind = piece->kind == PIECE_BOX ? SHAPE_RECT : SHAPE_CIRCLE,
                   .center = piece->center,
                   .radius = piece->half.x,
                   .size = vec2_scale(piece->half, 2)};
    return true;
}

BodySettings world_body_settings(const World *world, BodyId id) {
    const Body *body = body_at(world, id);
    return (BodySettings){.density = body->density,
                          .friction = body->friction,
                          .restitution = body->restitution,
                          .linear_damping = body->linear_damping,
                          .angular_damping = body->angular_damping,
                          .max_speed = body->max_speed,
                          .category = body->category,
                          .collides = body->collides,
                          .contacts = body->contacts,
                          .one_way = one_way_get(body),
                          .dynamic = body->flags & BODY_DYNAMIC,
                          .affected_by_gravity = body->flags & BODY_FALLS,
                          .allows_rotation = body->flags & BODY_ROTATES,
                          .precise = body->flags & BODY_PRECISE,
                          .allows_sleep = !(body->flags & BODY_SLEEPLESS)};
}

Status world_set_settings(World *world, BodyId id, const BodySettings *settings, Error *error) {
    Body *body = body_at(world, id);
    const Status status = check_settings(settings, error);
    if (status == STATUS_OK) {
        roster_wake(world, body);
        apply_settings(body, settings);
    }
    return status;
}

Status world_set_mass(World *world, BodyId id, float mass, Error *error) {
    Body *body = body_at(world, id);
    if (body->area == 0) {
        return error_set(error, STATUS_INVALID,
                         "edges have no area, so no mass; use a circle, a rect or a polygon");
    }
    const Status status =
        range_check("mass", mass, DENSITY_MIN * body->area, DENSITY_MAX * body->area, error);
    if (status == STATUS_OK) {
        roster_wake(world, body);
        body->density = lesser(greater(mass / body->area, DENSITY_MIN), DENSITY_MAX);
    }
    return status;
}

Status world_set_shapes(World *world, BodyId id, const Shape *shapes, uint32_t count,
                        Error *error) {
    Body *body = body_at(world, id);
    if (body->flags & BODY_TERRAIN) {
        return error_set(
            error, STATUS_INVALID,
            "this body takes its shapes from a map; set tiles, or give the node a new body");
    }
    const uint32_t first_piece = world->geometry.pieces.count;
    const Status status = append_shapes(world, shapes, count, error);
    if (status == STATUS_OK) {
        const BodySettings settings = world_body_settings(world, id);
        const uint32_t old_count = body->piece_count;
        roster_wake(world, body);
        body_adopt_pieces(world, body, first_piece);
        apply_settings(body, &settings);
        body_drop_pieces(world, old_count);
    }
    return status;
}

static uint32_t count_points(const Geometry *geometry, const Body *body) {
    const Piece *first = &geometry->pieces.items[body->first_piece];
    const Piece *last = &first[body->piece_count - 1];
    return last->first_point + last->point_count - first->first_point;
}

size_t world_body_bytes(const World *world, BodyId id) {
    const Body *body = body_at(world, id);
    if (body->flags & BODY_TERRAIN) {
        return sizeof *body + ground_of(world, body)->changes.cells.count * 2 * sizeof(TerrainCell);
    }
    return sizeof *body + body->piece_count * sizeof(Piece) +
           count_points(&world->geometry, body) * sizeof(Vec2);
}

// It is born a circle, and then given a copy of the pieces, since the shapes are long gone.
Status world_clone_body(World *world, BodyId id, uint32_t owner, BodyId *out, Error *error) {
    const BodyState state = world_body_state(world, id);
    const BodyOptions options = {.owner = owner,
                                 .position = state.position,
                                 .rotation = state.rotation,
                                 .velocity = state.velocity,
                                 .spin = state.spin,
                                 .settings = world_body_settings(world, id),
                                 .shapes = &(Shape){.kind = SHAPE_CIRCLE, .radius = 1},
                                 .shape_count = 1};
    if (body_at(world, id)->flags & BODY_TERRAIN) {
        return ground_clone(world, id, &options, out, error);
    }
    Geometry *geometry = &world->geometry;
    Body source = *body_at(world, id);
    const uint32_t piece_count = geometry->pieces.count + source.piece_count + 1;
    *out = 0;
    if (piece_count - world->unused_pieces > WORLD_PIECES_MAX) {
        return error_set(error, STATUS_FULL, "the world has over %d shapes and edges; remove some",
                         WORLD_PIECES_MAX);
    }
    if (!array_reserve(&geometry->pieces, piece_count) ||
        !array_reserve(&geometry->points,
                       (size_t)geometry->points.count + count_points(geometry, &source) + 1)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a body's shapes");
    }
    const Status status = world_add_body(world, &options, out, error);
    if (status == STATUS_OK) {
        copy_pieces(geometry, geometry, &source);
        body_adopt_pieces(world, body_at(world, *out), source.first_piece);
        body_drop_pieces(world, 1);
    }
    return status;
}
