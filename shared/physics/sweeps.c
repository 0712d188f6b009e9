// Contacts are found along forecast paths, and take turning to be slight. So a body that was
// kicked within the step, or that whirls, can still be on its way through something. This follows
// the final paths of fast bodies and holds each back where it strikes. Its velocity is kept, for
// the next step's contact to deal with.
#include "shared/physics/ground.h"
#include "shared/physics/joint_set.h"
#include "shared/physics/one_way.h"
#include "shared/physics/path.h"

#define STRIKE_DEPTH (2 * MANIFOLD_SLOP)
#define CLEARANCE_MIN 0.02f // Between a centre and a wall: enough that rounding cannot cross it.
#define NEVER 2.0f

// Whether it goes over 0.4 of its thickness, which area / sqrt(12 gyration) estimates from below.
static inline bool is_fast(const Body *body, Vec2 travel, float turn) {
    const float swing = turn * body->reach;
    return (vec2_dot(travel, travel) + swing * swing) * 75 * body->gyration >
           body->area * body->area;
}

static float inner_radius(const PlacedPiece *placed) {
    const Piece *piece = placed->piece;
    if (piece->kind != PIECE_POLYGON) {
        return lesser(piece->half.x, piece->half.y);
    }
    const int count = piece->point_count / 2;
    float radius = INFINITY;
    for (int i = 0; i < count; i++) {
        const Vec2 arm = vec2_subtract(placed->points[i], piece->center);
        radius = lesser(radius, vec2_dot(placed->points[count + i], arm));
    }
    return radius;
}

static bool catches(const World *world, const Path *platform, const Path *visitor, Vec2 outward) {
    const Arrival arrival = {.visitor = visitor->body,
                             .platform = platform->body,
                             .platform_piece = platform->number,
                             .outward = outward,
                             .travel =
                                 vec2_subtract(visitor->motion->travel, platform->motion->travel)};
    return !(platform->body->flags & BODY_ONE_WAY) ||
           (one_way_pushes(platform->body, outward) && one_way_catches(world, &arrival));
}

// Soft contacts allow some overlap, so only a path that goes deep counts. It is then followed
// again, to where it has only just gone in.
static float time_of_outline(const World *world, const Path *mover, const Path *obstacle,
                             PathMeeting start, float radius) {
    const float sunk = lesser(start.manifold.gap, 0);
    const float depth = greater(radius / 2, STRIKE_DEPTH);
    PathMeeting deep = start;
    if (path_advance(mover, obstacle, sunk - depth, depth / 4, &deep) != PATHS_MEET) {
        return NEVER;
    }
    PathMeeting first = start;
    if (path_advance(mover, obstacle, sunk - STRIKE_DEPTH, STRIKE_DEPTH / 2, &first) !=
        PATHS_MEET) {
        first = deep;
    }
    const Vec2 normal = first.manifold.normal;
    const bool passes = (mover->body->flags | obstacle->body->flags) & BODY_ONE_WAY &&
                        (sunk < -ONE_WAY_DEPTH || !catches(world, mover, obstacle, normal) ||
                         !catches(world, obstacle, mover, vec2_scale(normal, -1)));
    return passes ? NEVER : first.time;
}

// An outline that is already deep in, or whirling, proves nothing. Its centre still has an exact
// distance and a plain path, and a piece whose centre stays out is pushed back the way it came.
static float time_of_center(const Path *mover, const Path *obstacle, float radius) {
    const Piece point = {.kind = PIECE_CIRCLE, .center = mover->piece.piece->center};
    Path center = *mover;
    center.piece.piece = &point;
    center.reach = mover->body->piece_count == 1
                       ? 0
                       : vec2_length(vec2_subtract(point.center, mover->body->local_center));
    PathMeeting meeting;
    if (!path_begin(&center, obstacle, &meeting) || meeting.manifold.gap <= 0) {
        return NEVER;
    }
    const float clearance = greater(lesser(radius / 4, meeting.manifold.gap / 2), CLEARANCE_MIN);
    const PathOutcome outcome = path_advance(&center, obstacle, clearance, clearance / 2, &meeting);
    return outcome == PATHS_MEET || (outcome == PATHS_UNDECIDED && !motion_moves(obstacle->motion))
               ? meeting.time
               : NEVER;
}

static float time_of_strike(const World *world, const Path *mover, const Path *obstacle) {
    PathMeeting start;
    if (!path_begin(mover, obstacle, &start)) {
        return NEVER;
    }
    const float radius = inner_radius(&mover->piece);
    const float time = time_of_outline(world, mover, obstacle, start, radius);
    return (mover->body->flags | obstacle->body->flags) & BODY_ONE_WAY
               ? time
               : lesser(time, time_of_center(mover, obstacle, radius));
}

// From `time` on, the body goes along with what it struck.
static void hold_back(const Body *body, Motion *motion, const Path *obstacle, float time) {
    motion->travel = vec2_scale(motion->travel, time);
    motion->turn *= time;
    if (motion_moves(obstacle->motion)) {
        const PlacedPiece then = path_at(obstacle, time, body_center(body));
        const PlacedPiece last = path_at(obstacle, 1, body_center(body));
        motion->travel = piece_to_world(&last, piece_from_world(&then, motion->travel));
    }
}

// Of two that push each other, the precise one gives way, or else the lighter.
static bool gives_way(const Body *body, const Body *other) {
    if (!body_is_pushed_by(body, other) || !body_is_pushed_by(other, body)) {
        return body_is_pushed_by(body, other);
    }
    return (body->flags ^ other->flags) & BODY_PRECISE
               ? body->flags & BODY_PRECISE
               : body->density * body->area <= other->density * other->area;
}

static void sweep_precise_pair(const Step *step, Proxy a, Proxy b) {
    const Body *bodies = step->world->bodies.items;
    Motion *motions = step->scratch->motions.items;
    const bool by_a = gives_way(&bodies[a.slot], &bodies[b.slot]);
    const Path mover = path_of(step, by_a ? a : b);
    const Path obstacle = path_of(step, by_a ? b : a);
    const Vec2 travel = vec2_subtract(mover.motion->travel, obstacle.motion->travel);
    const bool fast = is_fast(mover.body, travel, mover.motion->turn) ||
                      (obstacle.body->flags & BODY_PRECISE &&
                       is_fast(obstacle.body, travel, obstacle.motion->turn));
    const float time = fast ? time_of_strike(step->world, &mover, &obstacle) : NEVER;
    if (time < 1) {
        hold_back(mover.body, &motions[by_a ? a.motion : b.motion], &obstacle, time);
    }
}

// Widens the bounds of the pieces that have left their forecast. True if any has.
static bool widen_bounds(const Step *step) {
    const WorldScratch *scratch = step->scratch;
    bool strayed = false;
    for (uint32_t i = 0; i < scratch->bounds.count; i++) {
        const Path path = path_of(step, scratch->proxies.items[i]);
        const Bounds old = scratch->bounds.items[i];
        const Bounds now = bounds_join(old, motion_bounds(path.motion, path.body, &path.piece));
        const Vec2 growth =
            vec2_add(vec2_subtract(old.low, now.low), vec2_subtract(now.high, old.high));
        if (growth.x + growth.y > CONTACT_MARGIN / 2) {
            scratch->bounds.items[i] = now;
            strayed = true;
        }
    }
    return strayed;
}

Status sweeps_hold_precise(Step *step, Error *error) {
    WorldScratch *scratch = step->scratch;
    if (!(step->body_flags & BODY_PRECISE)) {
        return STATUS_OK;
    }
    if (widen_bounds(step)) {
        scratch->proxies.count = scratch->bounds.count;
        const Status status = pairs_find(step, error);
        if (status != STATUS_OK) {
            return status;
        }
    }
    const Body *bodies = step->world->bodies.items;
    for (uint32_t i = 0; i < scratch->solid_pairs.count; i++) {
        const Proxy a = scratch->proxies.items[scratch->solid_pairs.items[i].a];
        const Proxy b = scratch->proxies.items[scratch->solid_pairs.items[i].b];
        if ((bodies[a.slot].flags | bodies[b.slot].flags) & BODY_PRECISE &&
            (bodies[b.slot].flags & BODY_DYNAMIC ||
             motion_moves(&scratch->motions.items[b.motion]))) {
            sweep_precise_pair(step, a, b);
        }
    }
    return STATUS_OK;
}

// The search for the first wall on a body's path.
typedef struct {
    const Step *step;
    bool moving; // Which walls count.
    float time;
    uint64_t key;
    Proxy wall;
} WallSearch;

static void try_wall(WallSearch *search, const Path *mover, Proxy proxy) {
    const Path wall = path_of(search->step, proxy);
    if (!body_is_pushed_by(mover->body, wall.body) ||
        (wall.body->flags & BODY_ASLEEP &&
         !((mover->body->flags | wall.body->flags) & BODY_PRECISE)) ||
        motion_moves(wall.motion) != search->moving) {
        return;
    }
    if (mover->body->flags & wall.body->flags & BODY_JOINTED &&
        joint_set_forbids_contact(search->step->world, mover->body, wall.body)) {
        return;
    }
    const float time = time_of_strike(search->step->world, mover, &wall);
    const uint64_t key = (uint64_t)wall.body->owner << 32 | proxy.piece;
    if (time < search->time || (time == search->time && key < search->key)) {
        *search = (WallSearch){search->step, search->moving, time, key, proxy};
    }
}

typedef struct {
    WallSearch *search;
    const Path *mover;
    uint32_t slot;
} GroundSweep;

static bool try_ground(void *context, uint32_t number) {
    const GroundSweep *sweep = context;
    try_wall(sweep->search, sweep->mover, (Proxy){sweep->slot, number, 0});
    return true;
}

static void search_walls(WallSearch *search, const Path *mover) {
    const World *world = search->step->world;
    const WorldScratch *scratch = search->step->scratch;
    const Bounds bounds = motion_bounds(mover->motion, mover->body, &mover->piece);
    TreeSearch walk;
    tree_search(&walk, &scratch->active_walls, bounds);
    for (uint32_t index; tree_next(&walk, &index);) {
        try_wall(search, mover, scratch->proxies.items[index]);
    }
    tree_search(&walk, &world->roster.tree, bounds);
    for (uint32_t leaf; !search->moving && tree_next(&walk, &leaf);) {
        const PieceRef found = world->roster.leaves.items[leaf];
        if (world->bodies.items[found.slot].flags & BODY_SETTLED) {
            try_wall(search, mover, (Proxy){found.slot, found.piece, 0});
        }
    }
    for (uint32_t i = 0; !search->moving && i < world->grounds.count; i++) {
        GroundSweep sweep = {search, mover, world->grounds.items[i].slot};
        const Body *ground = &world->bodies.items[sweep.slot];
        if (body_is_pushed_by(mover->body, ground)) {
            ground_search(world, ground, bounds, try_ground, &sweep);
        }
    }
}

static void sweep_walls(const Step *step, uint32_t index, bool moving) {
    Motion *motion = &step->scratch->motions.items[index];
    const Body *body = &step->world->bodies.items[motion->slot];
    WallSearch search = {.step = step, .moving = moving, .time = 1};
    for (uint32_t piece = 0; piece < body->piece_count; piece++) {
        const Path mover = path_of(step, (Proxy){motion->slot, piece, index});
        search_walls(&search, &mover);
    }
    if (search.time < 1) {
        const Path wall = path_of(step, search.wall);
        hold_back(body, motion, &wall, search.time);
    }
}

// The walls that the world's own tree lacks: those that move, or have yet to settle.
static bool index_active_walls(const Step *step) {
    WorldScratch *scratch = step->scratch;
    scratch->wall_items.count = 0;
    for (uint32_t i = 0; step->has_active_walls && i < scratch->bounds.count; i++) {
        if (!scratch->motions.items[scratch->proxies.items[i].motion].movable &&
            !array_push(&scratch->wall_items, (TreeItem){scratch->bounds.items[i], i})) {
            return false;
        }
    }
    return tree_build(&scratch->active_walls, scratch->wall_items.items, scratch->wall_items.count);
}

bool sweeps_hold_at_walls(Step *step) {
    const WorldScratch *scratch = step->scratch;
    const Body *bodies = step->world->bodies.items;
    const Motion *motions = scratch->motions.items;
    bool indexed = false;
    // Any other body keeps to its forecast, along which there is nothing.
    for (uint32_t at = 0; at < scratch->strays.count; at++) {
        prefetch_record(&motions[*item_ahead(&scratch->strays, at, 2 * PREFETCH_AHEAD)]);
        prefetch_record(&bodies[motions[*item_ahead(&scratch->strays, at, PREFETCH_AHEAD)].slot]);
        const uint32_t i = scratch->strays.items[at];
        const Motion *motion = &motions[i];
        if (!motion->movable || !is_fast(&bodies[motion->slot], motion->travel, motion->turn)) {
            continue;
        }
        if (!indexed && !index_active_walls(step)) {
            return false;
        }
        indexed = true;
        // Going along with a moving wall changes the path, so still walls have the last word.
        if (step->has_active_walls) {
            sweep_walls(step, i, true);
        }
        sweep_walls(step, i, false);
    }
    return true;
}
