// What a world holds, for the files of this folder. Records refer to one another by index or by
// owner, never by address.
#pragma once

#include "shared/physics/piece.h"
#include "shared/physics/terrain.h"
#include "shared/physics/tree.h"
#include "shared/physics/world.h"

// A shorter step counts as none, since the solver divides by its length.
#define STEP_SECONDS_MIN 1e-6f

// These keep every product in the engine finite.
#define WORLD_POSITION_MAX 1e9f
#define WORLD_SPEED_MAX 1e6f
#define WORLD_SPIN_MAX 1e4f
#define WORLD_ACCELERATION_MAX 1e9f
#define WORLD_FORCE_MAX 1e24f

enum {
    BODY_DYNAMIC = 1 << 0,
    BODY_FALLS = 1 << 1,
    BODY_ROTATES = 1 << 2,
    BODY_PRECISE = 1 << 3,
    BODY_HAS_EDGE = 1 << 4,
    BODY_FRESH = 1 << 5,   // Added since the last step: older records of its owner are not its own.
    BODY_DRIVEN = 1 << 6,  // Its velocity was assigned since the last step.
    BODY_CARRIED = 1 << 7, // Its request has a position to reach.
    BODY_TURNED = 1 << 8,  // Its request has an angle to reach.
    BODY_STATE_FLAGS = (1 << 9) - 1,
    // The rest change how fast a step is, never its result.
    BODY_SETTLED = 1 << 9,    // It is in the tree, and steps do not visit it.
    BODY_PLACED = 1 << 10,    // Placed since the last step, so not worth settling.
    BODY_STIRRED = 1 << 11,   // Placed or carried for the last step, and likely to be again.
    BODY_TERRAIN = 1 << 12,   // It has no pieces of its own, and `first_piece` indexes `grounds`.
    BODY_SENSOR = 1 << 13,    // Follows from its terrain.
    BODY_SIMPLE = 1 << 14,    // It is one circle or box, centred on its origin.
    BODY_REQUESTED = 1 << 15, // It has a request.
    BODY_ONE_WAY = 1 << 20,   // Follows from `one_way`.
    BODY_JOINTED = 1 << 24,   // It has a joint.
    // These are state too, which sleep.c hashes.
    BODY_ASLEEP = 1 << 26,
    BODY_SLEEPLESS = 1 << 27,
    BODY_CALM = 1 << 28,    // Slow ever since the last review.
    BODY_DROWSY = 1 << 29,  // And since the one before.
    BODY_CHANGED = 1 << 30, // Since the last step, so sleepers near it may have to wake.
    BODY_CALM_FLAGS = BODY_CALM | BODY_DROWSY,
    BODY_SLEEP_FLAGS = BODY_ASLEEP | BODY_SLEEPLESS | BODY_CALM_FLAGS | BODY_CHANGED,
    BODY_BEARS = 1 << 25, // A sleeper may rest on it. This is not state.
    BODY_HANDLED_FLAGS = BODY_CARRIED | BODY_TURNED | BODY_PLACED,
    BODY_ONE_STEP_FLAGS = BODY_FRESH | BODY_DRIVEN | BODY_HANDLED_FLAGS | BODY_STIRRED |
                          BODY_CHANGED | BODY_REQUESTED,
};

enum { CACHE_LINE = 64 };

// The first cache line is all that a step needs of a plain body that is near nothing.
// plain_kernel.h reads it as four groups of four fields, the first of which is a BodyMove.
typedef struct {
    uint32_t owner; // Zero in a free slot.
    Vec2 position;
    float angle;
    Vec2 velocity;
    float spin;
    uint32_t flags;
    Rotation rotation; // Of `angle`; none for a body whose outline turning does not change.
    float reach;
    float max_speed;
    Vec2 half; // Of a simple body's piece.
    float linear_damping;
    float angular_damping;

    Vec2 local_center;
    uint32_t first_piece; // In a free slot, the id of the next free one.
    uint32_t piece_count;
    uint32_t request; // Its index in `requests` plus one, or zero.
    uint32_t category;
    uint32_t collides;
    uint32_t contacts;
    float friction;
    float restitution;
    float density;
    float area;
    float gyration;
    uint32_t geometry_hash;
    int16_t one_way[2]; // Small, as few bodies use it. See one_way.h.
    uint32_t padding;
} Body;

_Static_assert(sizeof(Body) == 2 * CACHE_LINE, "a body fills two cache lines");

// What was asked of a body for the next step. Few have one, so it is kept apart.
typedef struct {
    Vec2 force;
    float torque;
    Vec2 position;
    float angle;
} Request;

// Two pieces, each as its body's owner in the high half and its number within the body.
typedef struct {
    uint64_t a;
    uint64_t b;
} PairKey;

// What the next step inherits from a contact.
typedef struct {
    PairKey key;
    float normal_impulse[2]; // For one substep.
    float tangent_impulse[2];
    uint32_t point_count;
    bool touching;
} ContactMemory;

// Two bodies whose touching was reported and has not ended.
typedef struct {
    uint32_t owner_a;
    uint32_t owner_b;
    uint32_t slot_a;
    uint32_t slot_b;
    Vec2 point;
    Vec2 normal;
} Touch;

typedef ARRAY(Touch) Touches; // In order of owners.

typedef struct {
    uint32_t slot;
    uint32_t piece; // Its number within the body.
} PieceRef;

enum { VICINITY_LEAVES_MAX = 4 };

// What the tree has in some region. A piece that stays within it needs no new search.
typedef struct {
    Bounds region;
    uint32_t count; // Over the most: there were too many, and the tree has to be searched.
    TreeItem leaves[VICINITY_LEAVES_MAX];
} Vicinity;

// Where to find the bodies. All of it follows from them, and none of it is hashed.
typedef struct {
    ARRAY(uint64_t) active; // Owner in the high half, and slot: the bodies that are not settled.
    bool active_is_untidy;  // It may be out of order, or name removed bodies.
    Tree tree;              // Of `leaves`; some may be of bodies that are no longer settled.
    ARRAY(PieceRef) leaves;
    ARRAY(Vicinity) vicinities; // For each active piece, once the tree is large.
    uint32_t settled_bodies;
    uint32_t settled_pieces;
    uint64_t waste; // Work since the tree was built that a new one would have saved.
} Roster;

typedef struct JointSet JointSet;
typedef struct FinderIndex FinderIndex;

// A sleeper's contact. Its impulses are for a step of one second, as steps may change in length.
typedef struct {
    ContactMemory memory;
    uint32_t slot_a; // Either body may have been removed since.
    uint32_t slot_b;
} DormantContact;

typedef struct {
    ARRAY(uint32_t) ring;           // For a sleeper's slot, that of the next in its island.
    ARRAY(DormantContact) contacts; // In order of key.
    Touches touches;
    float clock;       // Seconds since the last review.
    bool needs_recall; // Some of the above may belong to bodies that have to wake, or just have.
} Sleep;

// A terrain as one world has it.
typedef struct {
    const Terrain *terrain;
    TerrainChanges changes;
    uint32_t slot; // Of its body.
} Ground;

struct World {
    ARRAY(Body) bodies; // A body's slot is its id less one. See body_resize_slots.
    Geometry geometry;  // Its points always have memory, so any piece can point into them.
    ARRAY(Request) requests;
    ARRAY(ContactMemory) contacts; // In order of key.
    Touches touches;
    Vec2 gravity;
    float last_seconds; // The length of the step that `contacts` come from.
    bool sleepless;     // No body may fall asleep.
    uint32_t body_count;
    BodyId first_free;
    uint32_t unused_pieces; // Those in `geometry` that no body has.
    uint32_t untrimmed_steps;
    Roster roster;
    JointSet *joints;    // NULL until there has been one.
    FinderIndex *finder; // NULL unless it has been queried lately.
    Sleep sleep;
    ARRAY(Ground) grounds;
    TerrainLookup find_terrain;
    const void *find_terrain_context;
};

static inline Body *body_at(const World *world, BodyId id) {
    REQUIRE(id - 1 < world->bodies.count && world->bodies.items[id - 1].owner != 0);
    return &world->bodies.items[id - 1];
}

// From the body's origin to its centre of mass, in the world.
static inline Vec2 body_center_offset(const Body *body) {
    return rotation_apply(body->rotation, body->local_center);
}

static inline Vec2 body_center(const Body *body) {
    return vec2_add(body->position, body_center_offset(body));
}

static inline float body_inverse_mass(const Body *body) {
    return body->flags & BODY_DYNAMIC ? 1 / (body->density * body->area) : 0;
}

static inline float body_inverse_inertia(const Body *body) {
    const uint32_t needed = BODY_DYNAMIC | BODY_ROTATES;
    return (body->flags & needed) == needed ? body_inverse_mass(body) / body->gyration : 0;
}

static inline void body_set_angle(Body *body, float angle) {
    const bool round = body->reach == 0 && body->local_center.x == 0 && body->local_center.y == 0;
    body->angle = angle;
    body->rotation = round ? ROTATION_NONE : rotation_from_angle(angle);
}

PlacedPiece ground_piece(const World *world, const Body *body, uint32_t number);

// A terrain's piece has an origin of its own, which is not the body's.
static inline PlacedPiece body_piece(const World *world, const Body *body, uint32_t number) {
    if (__builtin_expect(body->flags & BODY_TERRAIN, 0)) {
        return ground_piece(world, body, number);
    }
    const Piece *piece = &world->geometry.pieces.items[body->first_piece + number];
    return (PlacedPiece){piece, world->geometry.points.items + piece->first_point, body->position,
                         body->rotation};
}

static inline bool body_is_pushed_by(const Body *body, const Body *other) {
    return (body->flags & (BODY_DYNAMIC | BODY_CARRIED)) == BODY_DYNAMIC &&
           (body->collides & (other->category ? other->category : UINT32_MAX)) &&
           !(other->flags & BODY_SENSOR);
}

static inline bool body_pair_is_reported(const Body *a, const Body *b) {
    return (a->contacts & b->category) | (b->contacts & a->category);
}

static inline bool pair_key_precedes(PairKey a, PairKey b) {
    return a.a != b.a ? a.a < b.a : a.b < b.b;
}

static inline void contact_memory_scale(ContactMemory *memory, float scale) {
    for (int i = 0; i < 2; i++) {
        memory->normal_impulse[i] *= scale;
        memory->tangent_impulse[i] *= scale;
    }
}

static inline uint64_t touch_owners(const Touch *touch) {
    return (uint64_t)touch->owner_a << 32 | touch->owner_b;
}

// False if either body was removed since the touch was recorded.
static inline bool touch_is_alive(const World *world, const Touch *touch) {
    const Body *a = &world->bodies.items[touch->slot_a];
    const Body *b = &world->bodies.items[touch->slot_b];
    return a->owner == touch->owner_a && b->owner == touch->owner_b &&
           !((a->flags | b->flags) & BODY_FRESH);
}
