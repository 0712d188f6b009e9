#include "shared/physics/surfaces.h"

#include "shared/physics/ground.h"
#include "shared/physics/one_way.h"
#include "shared/physics/roster.h"
#include "shared/physics/seams.h"
#include "shared/physics/sleep.h"

typedef struct {
    Surface surface;
    Push push;
    PairKey key; // The visitor's piece, then the surface's.
    ContactMemory *memory;
} Found;

typedef struct {
    const World *world;
    const Body *body;
    float reach;
    float seconds;
    uint32_t piece; // The body's piece that is being tried.
    uint32_t count;
    Found found[SURFACES_MAX];
} Survey;

static ContactMemory *find_memory(const World *world, uint64_t a, uint64_t b) {
    ContactMemory *items = world->contacts.items;
    uint32_t low = 0;
    for (uint32_t high = world->contacts.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        const PairKey key = items[middle].key;
        if (key.a < a || (key.a == a && key.b < b)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const bool there =
        low < world->contacts.count && items[low].key.a == a && items[low].key.b == b;
    return there ? &items[low] : sleep_find_memory(world, (PairKey){a, b});
}

static Vec2 velocity_at(const Survey *survey, const Body *body, Vec2 point) {
    if (!(body->flags & BODY_TURNED) || survey->seconds == 0) {
        return vec2_add_scaled(vec2_limit(body->velocity, body->max_speed),
                               vec2_left(vec2_subtract(point, body_center(body))), body->spin);
    }
    const Request *request = &survey->world->requests.items[body->request - 1];
    const Vec2 arm = vec2_subtract(point, body->position);
    const Vec2 swing =
        vec2_subtract(rotation_apply(rotation_from_angle(request->angle - body->angle), arm), arm);
    const Vec2 moved = body->flags & BODY_CARRIED ? vec2_subtract(request->position, body->position)
                                                  : vec2_scale(body->velocity, survey->seconds);
    return vec2_limit(vec2_scale(vec2_add(moved, swing), 1 / survey->seconds), WORLD_SPEED_MAX);
}

static bool is_nearer(const Found *one, const Found *other) {
    if (one->surface.gap != other->surface.gap) {
        return one->surface.gap < other->surface.gap;
    }
    return one->key.b != other->key.b ? one->key.b < other->key.b : one->key.a < other->key.a;
}

static void keep(Survey *survey, const Found *found) {
    if (survey->count == SURFACES_MAX && !is_nearer(found, &survey->found[SURFACES_MAX - 1])) {
        return;
    }
    uint32_t at = survey->count < SURFACES_MAX ? survey->count++ : SURFACES_MAX - 1;
    for (; at > 0 && is_nearer(found, &survey->found[at - 1]); at--) {
        survey->found[at] = survey->found[at - 1];
    }
    survey->found[at] = *found;
}

// From afar the toe of a ramp looks like a wall, so the normal is taken where the two would meet.
static bool measure(PlacedPiece own, const PlacedPiece *other, float reach, Manifold *out) {
    if (!manifold_between(&own, other, reach, out) || out->count == 0) {
        return false;
    }
    const Vec2 shift = vec2_scale(out->normal, out->gap);
    own.position = vec2_add(own.position, shift);
    Manifold met;
    if (out->gap > 0 && manifold_between(&own, other, MANIFOLD_SLOP, &met) && met.count > 0 &&
        vec2_dot(met.normal, out->normal) > 0) {
        out->gap = met.gap + vec2_dot(shift, met.normal);
        out->normal = met.normal;
    }
    return true;
}

static bool is_solid(const Survey *survey, const Body *other, const Found *found) {
    const Vec2 outward = found->surface.normal;
    if (!one_way_allows(other, survey->body, outward)) {
        return false;
    }
    if (!found->surface.one_way || (found->memory && found->memory->touching)) {
        return true;
    }
    const Arrival arrival = {survey->body,           other,
                             (uint32_t)found->key.b, outward,
                             found->surface.gap,     vec2_scale(one_way_direction(other), -1)};
    return one_way_catches(survey->world, &arrival);
}

static void try_piece(Survey *survey, const Body *other, uint32_t number) {
    const Body *body = survey->body;
    const PlacedPiece piece = body_piece(survey->world, other, number);
    Manifold manifold;
    if (other == body || !body_is_pushed_by(body, other) ||
        !measure(body_piece(survey->world, body, survey->piece), &piece, survey->reach,
                 &manifold)) {
        return;
    }
    const Vec2 outward = vec2_scale(manifold.normal, -1);
    const Vec2 point =
        vec2_scale(vec2_add(manifold.points[0], manifold.points[manifold.count - 1]), 0.5f);
    const PairKey key = {(uint64_t)body->owner << 32 | survey->piece,
                         (uint64_t)other->owner << 32 | number};
    ContactMemory *memory = find_memory(survey->world, key.a, key.b);
    memory = memory ? memory : find_memory(survey->world, key.b, key.a);
    memory = (body->flags | other->flags) & BODY_FRESH ? NULL : memory;
    const Surface surface = {.owner = other->owner,
                             .normal = outward,
                             .gap = manifold.gap,
                             .velocity = velocity_at(survey, other, point),
                             .pressed = memory &&
                                        memory->normal_impulse[0] + memory->normal_impulse[1] > 0,
                             .yields = body_is_pushed_by(other, body),
                             .one_way = other->flags & BODY_ONE_WAY};
    const Found found = {surface, {piece, outward}, key, memory};
    if (is_solid(survey, other, &found)) {
        keep(survey, &found);
    }
}

static void try_active(Survey *survey, const Body *other, Bounds near) {
    for (uint32_t number = 0; number < other->piece_count; number++) {
        const PlacedPiece piece = body_piece(survey->world, other, number);
        const Bounds bounds = piece_bounds(&piece);
        if (bounds.low.x <= near.high.x && bounds.high.x >= near.low.x &&
            bounds.low.y <= near.high.y && bounds.high.y >= near.low.y) {
            try_piece(survey, other, number);
        }
    }
}

typedef struct {
    Survey *survey;
    const Body *terrain;
} GroundSurvey;

static bool try_ground(void *context, uint32_t number) {
    const GroundSurvey *visit = context;
    try_piece(visit->survey, visit->terrain, number);
    return true;
}

static void try_neighbours(Survey *survey) {
    const World *world = survey->world;
    const Roster *roster = &world->roster;
    const PlacedPiece own = body_piece(world, survey->body, survey->piece);
    const Bounds tight = piece_bounds(&own);
    const Vec2 reach = {survey->reach, survey->reach};
    const Bounds near = {vec2_subtract(tight.low, reach), vec2_add(tight.high, reach)};
    for (uint32_t i = 0; i < roster->active.count; i++) {
        const Body *other = &world->bodies.items[(uint32_t)roster->active.items[i]];
        if (other != survey->body) {
            try_active(survey, other, near);
        }
    }
    for (uint32_t i = 0; i < world->grounds.count; i++) {
        GroundSurvey visit = {survey, &world->bodies.items[world->grounds.items[i].slot]};
        if (body_is_pushed_by(survey->body, visit.terrain)) {
            ground_search(world, visit.terrain, near, try_ground, &visit);
        }
    }
    TreeSearch search;
    tree_search(&search, &roster->tree, near);
    for (uint32_t leaf; tree_next(&search, &leaf);) {
        const PieceRef found = roster->leaves.items[leaf];
        if (world->bodies.items[found.slot].flags & BODY_SETTLED) {
            try_piece(survey, &world->bodies.items[found.slot], found.piece);
        }
    }
}

static void run_survey(Survey *survey, World *world, BodyId id, float reach, float seconds) {
    roster_tidy(world);
    survey->world = world;
    survey->body = body_at(world, id);
    survey->reach = reach;
    survey->seconds = seconds;
    survey->count = 0;
    const uint32_t count = survey->body->flags & BODY_DYNAMIC ? survey->body->piece_count : 0;
    for (survey->piece = 0; survey->piece < count && survey->piece < SURFACES_PIECES_MAX;
         survey->piece++) {
        try_neighbours(survey);
    }
}

static bool is_hidden(const Survey *survey, const Found *found, const bool *hidden) {
    const PlacedPiece own = body_piece(survey->world, survey->body, (uint32_t)found->key.a);
    for (uint32_t i = 0; i < survey->count && survey->found[i].surface.gap <= SURFACE_TOUCH; i++) {
        const Found *cover = &survey->found[i];
        if (cover != found && !hidden[i] && cover->key.a == found->key.a &&
            seams_covers(&cover->push, &found->push, own.piece->kind == PIECE_CIRCLE)) {
            return true;
        }
    }
    return false;
}

void surfaces_find(World *world, BodyId id, float reach, float seconds, Surfaces *out) {
    Survey survey;
    run_survey(&survey, world, id, reach, seconds);
    bool hidden[SURFACES_MAX] = {false};
    out->count = 0;
    for (uint32_t i = 0; i < survey.count; i++) {
        hidden[i] = is_hidden(&survey, &survey.found[i], hidden);
        if (!hidden[i]) {
            out->items[out->count++] = survey.found[i].surface;
        }
    }
}

bool surfaces_drop_through(World *world, BodyId id) {
    Survey survey;
    run_survey(&survey, world, id, SURFACE_TOUCH, 0);
    Vec2 sinking = {0, 0};
    for (uint32_t i = 0; i < survey.count; i++) {
        const Found *found = &survey.found[i];
        if (!found->surface.one_way) {
            continue;
        }
        const float gap = greater(found->surface.gap, 0);
        const float short_by = gap + 1.5f * ONE_WAY_DEPTH + vec2_dot(sinking, found->push.outward);
        sinking = vec2_add_scaled(sinking, found->push.outward, -greater(short_by, 0));
        if (found->memory) {
            found->memory->touching = false;
        }
    }
    const BodyState state = world_body_state(world, id);
    Error error;
    return (sinking.x != 0 || sinking.y != 0) &&
           world_place_body(world, id, vec2_add(state.position, sinking), state.rotation, &error) ==
               STATUS_OK;
}
