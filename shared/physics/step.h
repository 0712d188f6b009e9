// The phases of a step, and the scratch through which they speak. step.c runs them in order.
// Those that return bool are false when memory runs out.
#pragma once

#include "shared/physics/grid.h"
#include "shared/physics/manifold.h"
#include "shared/physics/prefetch.h"
#include "shared/physics/state.h"

// Pieces this close, in points, are in contact: the solver watches the gap between them.
#define CONTACT_MARGIN (4 * MANIFOLD_SLOP)

// How an active body moves in this step. Motion 0 stands for every settled body.
// plain_kernel.h reads it as groups of four fields.
typedef struct {
    Vec2 velocity; // Of the centre of mass, as the step begins; bounces change it.
    float spin;
    float max_speed;
    Vec2 gain; // What gravity and forces add to the velocity over the step.
    float spin_gain;
    uint32_t contact_count; // Of contacts that push it.
    Vec2 travel; // How far it goes: first a forecast, which bounces and the solver correct.
    float turn;
    uint32_t island; // Another motion that it is linked to, or zero.
    uint32_t slot;
    uint32_t solver_index; // Zero if it is not in the solver.
    bool may_stray;        // It is among the `strays`.
    bool movable;          // Dynamic, and not carried.
    bool needs_solver;
    uint32_t padding;
} Motion;

// Close to exp(-amount), and between 0 and 1 however large the amount. For floats, or lanes.
#define MOTION_DECAY(amount) (1 / (1 + (amount) * (1 + (amount) * (0.5f + (amount) * (1.0f / 6)))))
// An endless decay would keep a body moving, on ever slower denormal numbers.
#define MOTION_SPEED_SQUARED_MIN 1e-8f
#define MOTION_SPIN_MIN 1e-6f

// Consecutive motions of plain bodies: simple, dynamic, awake and with no request.
typedef struct {
    uint32_t first_motion;
    uint32_t count;
    uint32_t first_body; // In `plain_bodies`.
} PlainRun;

// A piece that takes part in this step. Those of active bodies come first, in order of key.
typedef struct {
    uint32_t slot;
    uint32_t piece;
    uint32_t motion;
} Proxy;

// Two proxies whose bounds meet. If either pushes the other, `a` is dynamic, and where both are
// it has the lower owner.
typedef struct {
    uint32_t a;
    uint32_t b;
    uint64_t key_b;
} Pair;

// The tangent is to the left of the normal.
typedef struct {
    float lever_a; // The cross product of the arm from a's centre of mass and the normal.
    float lever_b;
    float tangent_lever_a;
    float tangent_lever_b;
    float gap;            // As the step begins.
    float normal_impulse; // For one substep.
    float tangent_impulse;
} ContactPoint;

// rows_kernel.h reads its floats in groups of four.
typedef struct {
    PairKey key;
    uint32_t slot_a;
    uint32_t slot_b;
    uint32_t motion_a;
    uint32_t motion_b;
    Vec2 normal;
    float inverse_mass_a; // Each is zero for a side that is not pushed.
    float inverse_mass_b;
    float inverse_inertia_a;
    float inverse_inertia_b;
    float friction;
    float restitution;
    ContactPoint points[2]; // An unused one is zero.
    Vec2 where;
    float impulse; // All that it gave along the normal in this step.
    uint8_t point_count;
    bool was_touching;
    bool loaded; // It was bearing a load when the last step ended.
    bool needs_solver;
    bool reported;
} Contact;

// A piece near an edge that it must not cross.
typedef struct {
    uint32_t pair;
    Vec2 start; // Its centre as the step begins, in the edge's space.
} Fence;

// Two pieces that touch, of bodies that report it. `a` has the lower owner.
typedef struct {
    Touch touch;
    uint64_t pieces;
    float impulse;
    float lead; // For a crossing, the share of the step that was left when it began.
} PieceTouch;

// A motion's part in the review of who falls asleep.
typedef struct {
    uint32_t root;   // Another motion of its island.
    uint32_t last;   // Of a root: the latest to join its ring.
    uint8_t hold;    // How its own contacts hold it.
    uint8_t footing; // How walls hold it, or for a root, its whole island.
} Rest;

typedef struct Kernels Kernels;
typedef struct Solver Solver;
typedef struct JointRow JointRow;

struct WorldScratch {
    const Kernels *kernels;
    ARRAY(Motion) motions;
    // The motions that may leave their forecast, in no useful order: something solid is near their
    // path, or they have a joint.
    ARRAY(uint32_t) strays;
    ARRAY(PlainRun) plain_runs;
    ARRAY(Body *) plain_bodies; // Each run's, and then `spare_body` up to a multiple of LANES_MAX.
    Body spare_body;
    ARRAY(Proxy) proxies;
    ARRAY(Bounds) bounds; // Of the active proxies, over their whole travel.
    Grid grid;
    ARRAY(uint32_t) near_tree; // Proxies that may overlap something settled.
    ARRAY(Pair) found;
    ARRAY(uint32_t) pair_ends;
    ARRAY(Pair) solid_pairs;   // In order of key.
    ARRAY(Pair) sensor_pairs;  // Neither pushes the other, but their touching is reported.
    ARRAY(Pair) sleeper_pairs; // Solid, with one of the two asleep.
    ARRAY(Contact) contacts;   // In order of key.
    ARRAY(uint32_t) impacts;   // The contacts that may be impacts: bouncy, or not yet loaded.
    ARRAY(uint32_t) idlers;    // The contacts that do not press.
    ARRAY(Fence) fences;
    ARRAY(JointRow) joint_rows;      // In order of id.
    ARRAY(uint32_t) jointed_motions; // By slot.
    Solver *solver;
    ARRAY(PieceTouch) piece_touches;
    ARRAY(Touch) touches;
    ARRAY(TreeItem) wall_items;
    Tree active_walls; // Of proxies.
    ARRAY(Rest) rests;
    ARRAY(BodyMove) moves;
    ARRAY(TouchEvent) events;
};

typedef struct {
    World *world;
    WorldScratch *scratch;
    float seconds;
    uint32_t idle_pieces;  // Of active bodies that could settle.
    uint32_t body_flags;   // Those that any active body has.
    bool reports_contacts; // Some contact is reported.
    bool has_active_walls; // Some motion is not movable.
} Step;

// Damps and accelerates each active body, and gives it a motion and proxies.
MUST_USE bool travel_forecast(Step *step);
// Finds the pairs. STATUS_FULL when there are too many.
MUST_USE Status pairs_find(Step *step, Error *error);
// Wakes the sleepers that something is about to touch. True if there were any.
bool sleep_wake_touched(Step *step);
bool contacts_would_meet(const Step *step, const Pair *pair);
// Turns solid pairs into contacts and fences.
MUST_USE bool contacts_find(Step *step);
// Its two last parts. One disarms a contact that a one-way body lets pass; the other, those that
// seams hide, among the contacts from `first` on that have the same body as their a.
void sifting_one_way(const Step *step, Contact *contact);
void sifting_seams(const Step *step, uint32_t first);
// Lists the joints that can move something, and marks their bodies as needing the solver.
MUST_USE bool joints_find(Step *step);
// Gives each impact its impulse, in closed form.
void bounce_apply(Step *step);
// Marks the contacts that still need the solver. False if there are none.
bool islands_mark(Step *step);
// Replaces the forecast for the bodies of those contacts.
MUST_USE bool solver_run(Step *step);
// Takes back any travel that carries a piece's centre through an edge.
void fences_enforce(Step *step);
// Cut short the travel of bodies that would pass through something: first where one of the two is
// precise and both move, which may find the pairs anew, and then for any fast body at any wall.
MUST_USE Status sweeps_hold_precise(Step *step, Error *error);
MUST_USE bool sweeps_hold_at_walls(Step *step);
// Begins the list of pieces that touch with those that precise bodies pass through.
MUST_USE bool crossings_find(Step *step);
// Moves the bodies, and lists the moves.
MUST_USE bool travel_finish(Step *step);
// Keeps what the next step inherits.
MUST_USE bool contacts_remember(Step *step);
// Lists the touches that began or ended.
MUST_USE bool touches_report(Step *step);
// Puts the islands that have come to rest to sleep.
MUST_USE bool sleep_review(Step *step);

Solver *solver_create(void);
void solver_destroy(Solver *solver);

static inline void motion_may_stray(WorldScratch *scratch, uint32_t index) {
    Motion *motion = &scratch->motions.items[index];
    const uint32_t count = scratch->strays.count;
    scratch->strays.items[count] = index;
    scratch->strays.count = count + !motion->may_stray;
    motion->may_stray = true;
}

// Sets the travel from the velocity and the gain.
static inline void motion_forecast(Motion *motion, float seconds) {
    const Vec2 last = vec2_limit(vec2_add(motion->velocity, motion->gain), motion->max_speed);
    motion->travel = vec2_scale(vec2_add(motion->velocity, last), seconds / 2);
    motion->turn = (motion->spin + motion->spin_gain / 2) * seconds;
}

static inline bool motion_moves(const Motion *motion) {
    return motion->travel.x != 0 || motion->travel.y != 0 || motion->turn != 0;
}

// The furthest that turning moves any of the body's surface.
static inline float motion_swing(const Motion *motion, const Body *body) {
    return lesser(fabsf(motion->turn), 2) * body->reach;
}

// A piece that cannot move has the bounds that the tree would give it, so settling changes nothing.
static inline Bounds motion_bounds(const Motion *motion, const Body *body,
                                   const PlacedPiece *placed) {
    const Bounds now = piece_bounds(placed);
    const float margin = motion_swing(motion, body) + (motion->movable ? CONTACT_MARGIN / 2 : 0);
    const Vec2 ahead = {fabsf(motion->travel.x), fabsf(motion->travel.y)};
    const Vec2 back = vec2_scale(vec2_subtract(motion->travel, ahead), 0.5f);
    const Vec2 forth = vec2_scale(vec2_add(motion->travel, ahead), 0.5f);
    return (Bounds){{now.low.x + back.x - margin, now.low.y + back.y - margin},
                    {now.high.x + forth.x + margin, now.high.y + forth.y + margin}};
}

// How much a point's gap grows for these movements of the two bodies, or how fast for velocities.
static inline float contact_opening(const Contact *contact, const ContactPoint *point,
                                    Vec2 linear_a, float angular_a, Vec2 linear_b,
                                    float angular_b) {
    return vec2_dot(contact->normal, vec2_subtract(linear_b, linear_a)) +
           point->lever_b * angular_b - point->lever_a * angular_a;
}

// A touch begins with a push, or with no gap to speak of, and lasts while the gap is small.
static inline bool contact_is_touching(const Contact *contact) {
    const float gap = lesser(contact->points[0].gap, contact->points[contact->point_count - 1].gap);
    return contact->impulse > 0 || gap <= (contact->was_touching ? CONTACT_MARGIN : 0.01f);
}
