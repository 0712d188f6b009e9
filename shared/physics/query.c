#include "shared/physics/query.h"

#include "shared/physics/finder.h"
#include "shared/physics/ground.h"
#include "shared/physics/hull.h"

// A body as queries see it.
typedef struct {
    const World *world;
    const Body *body;
    const FinderEntry *entry;
} Target;

// One ray or hull against the pieces of one body.
typedef struct {
    Target target;
    HedgeProbe probe; // In the body's space.
    const HullRay *ray;
    const Hull *hull;
    bool found;
    HullHit hit;
    uint32_t piece; // The one that was hit.
    uint64_t work;
} Trial;

typedef struct {
    World *world;
    FinderIndex *finder;
    QueryFilter filter;
    HedgeProbe probe;
    const HullRay *ray; // Or else `hull`.
    const Hull *hull;
    bool nearest_only;
    bool failed;
} Inquiry;

QueryArea query_circle(Vec2 center, float radius) {
    return (QueryArea){{center}, 1, radius};
}

QueryArea query_box(Vec2 low, Vec2 high) {
    return (QueryArea){{low, {high.x, low.y}, high, {low.x, high.y}}, 4, 0};
}

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for a query");
}

static void hull_of(const Target *target, uint32_t number, Hull *hull) {
    PlacedPiece placed = body_piece(target->world, target->body, number);
    if (!(target->body->flags & BODY_TERRAIN)) {
        placed.position = target->entry->position;
        placed.rotation = target->entry->rotation;
    }
    hull_from_piece(hull, &placed);
}

static void try_piece(void *context, uint32_t number) {
    Trial *trial = context;
    Hull piece;
    hull_of(&trial->target, number, &piece);
    if (trial->hull) {
        trial->work += (uint64_t)piece.count *
                           (trial->hull->count > 1 ? piece.count + trial->hull->count : 1) +
                       (uint64_t)trial->hull->count * trial->hull->count;
        trial->found = hull_touches(&piece, trial->hull);
        trial->probe.reach = trial->found ? -1 : 0;
        return;
    }
    HullHit hit;
    trial->work += 2 * (uint64_t)piece.count;
    if (hull_cast(&piece, trial->ray, &hit) &&
        (!trial->found || hit.distance < trial->hit.distance ||
         (hit.distance == trial->hit.distance && number < trial->piece))) {
        trial->found = true;
        trial->hit = hit;
        trial->piece = number;
        trial->probe.reach = hit.distance;
    }
}

static bool try_ground_piece(void *context, uint32_t number) {
    Trial *trial = context;
    try_piece(trial, number);
    return trial->ray || !trial->found;
}

static void search_ground(Trial *trial, Bounds region) {
    const uint64_t work =
        ground_search(trial->target.world, trial->target.body, region, try_ground_piece, trial);
    trial->work += work;
}

static Bounds ray_point(const HullRay *ray, double distance) {
    const Vec2 point = {(float)(ray->from.x + ray->direction.x * distance),
                        (float)(ray->from.y + ray->direction.y * distance)};
    return (Bounds){point, point};
}

// The box around a long ray holds far more than the ray meets, so it goes a stretch at a time.
static void cast_at_ground(Trial *trial, const HedgeProbe *probe) {
    const HullRay *ray = trial->ray;
    const Bounds extent = trial->target.entry->bounds;
    const double stride =
        (double)ground_of(trial->target.world, trial->target.body)->terrain->stride;
    const double start = hedge_entry(probe, extent);
    for (uint32_t step = 0;; step++) {
        const double from = start + stride * step;
        const double to = fmin(from + stride, ray->length);
        const Bounds stretch = finder_pad(bounds_join(ray_point(ray, from), ray_point(ray, to)), 0);
        search_ground(trial, stretch);
        // With the probe's own padding, lest a grazing ray seem to leave before it has come in.
        const HedgeProbe here = {.bounds = finder_pad(finder_pad(stretch, 0), (float)ray->length)};
        const bool has_left = step > 0 && hedge_entry(&here, extent) > 0;
        if (to >= ray->length || has_left || (trial->found && trial->hit.distance <= to)) {
            return;
        }
    }
}

static void run_trial(Trial *trial, const HedgeProbe *probe) {
    const FinderEntry *entry = trial->target.entry;
    if (trial->target.body->flags & BODY_TERRAIN) {
        if (trial->ray) {
            cast_at_ground(trial, probe);
        } else {
            search_ground(trial, probe->bounds);
        }
        return;
    }
    if (!entry->pieces) {
        for (uint32_t i = 0; i < trial->target.body->piece_count && trial->probe.reach >= 0; i++) {
            try_piece(trial, i);
        }
        return;
    }
    const Rotation back = rotation_inverse(entry->rotation);
    const Vec2 shift = vec2_scale(rotation_apply(back, entry->position), -1);
    trial->probe =
        (HedgeProbe){finder_transform(probe->bounds, back, shift), probe->is_ray,
                     rotation_apply(back, probe->direction), trial->ray ? trial->ray->length : 0};
    hedge_search(entry->pieces, &trial->probe, try_piece, trial);
}

static bool passes(QueryFilter filter, const Body *body) {
    return body->owner != filter.ignore && !(body->category & filter.except) &&
           (!filter.last_owner || body->owner <= filter.last_owner) &&
           (!filter.by_category || body->category & filter.category);
}

// Adding zero turns a negative zero, which Lua would print, into a plain one.
static Vec2 narrow_point(double x, double y) {
    return (Vec2){(float)x + 0.0f, (float)y + 0.0f};
}

static int compare_hits(const void *left, const void *right) {
    const QueryHit *a = left;
    const QueryHit *b = right;
    if (a->distance != b->distance) {
        return a->distance < b->distance ? -1 : 1;
    }
    return (a->owner > b->owner) - (a->owner < b->owner);
}

static void record(Inquiry *inquiry, const Trial *trial) {
    FinderIndex *finder = inquiry->finder;
    const HullRay *ray = inquiry->ray;
    QueryHit hit = {.owner = trial->target.body->owner};
    if (ray) {
        const double distance = trial->hit.distance;
        hit.point = narrow_point(ray->from.x + ray->direction.x * distance,
                                 ray->from.y + ray->direction.y * distance);
        hit.normal = narrow_point(trial->hit.normal.x, trial->hit.normal.y);
        hit.distance = (float)distance;
    }
    if (inquiry->nearest_only) {
        if (finder->hits.count > 0 && compare_hits(&hit, finder->hits.items) > 0) {
            return;
        }
        finder->hits.count = 0;
        inquiry->probe.reach = (double)hit.distance;
    }
    inquiry->failed |= !array_push(&finder->hits, hit);
}

static void try_target(Inquiry *inquiry, Target target) {
    FinderIndex *finder = inquiry->finder;
    const double entry = hedge_entry(&inquiry->probe, target.entry->bounds);
    if (entry > inquiry->probe.reach) {
        return;
    }
    Trial trial = {.target = target, .ray = inquiry->ray, .hull = inquiry->hull, .work = 2};
    if (passes(inquiry->filter, target.body)) {
        run_trial(&trial, &inquiry->probe);
    }
    inquiry->failed |= !array_push(&finder->tolls, (FinderToll){entry, trial.work});
    if (trial.found) {
        record(inquiry, &trial);
    }
}

static int compare_ghost(const void *key, const void *item) {
    const uint32_t owner = *(const uint32_t *)key;
    const QueryGhost *ghost = item;
    return (owner > ghost->owner) - (owner < ghost->owner);
}

static void try_body(void *context, uint32_t slot) {
    Inquiry *inquiry = context;
    const QueryFilter *filter = &inquiry->filter;
    const Body *body = &inquiry->world->bodies.items[slot];
    if (filter->ghost_count == 0 || !bsearch(&body->owner, filter->ghosts, filter->ghost_count,
                                             sizeof(QueryGhost), compare_ghost)) {
        try_target(inquiry, (Target){inquiry->world, body, &inquiry->finder->entries.items[slot]});
    }
}

static void try_ghost(Inquiry *inquiry, const QueryGhost *ghost) {
    if (!ghost->body) {
        return;
    }
    const Body *body = body_at(inquiry->world, ghost->body);
    FinderEntry entry = inquiry->finder->entries.items[ghost->body - 1];
    if (!(body->flags & BODY_TERRAIN)) { // A map's pieces know only where it is now.
        entry.position = ghost->position;
        entry.rotation = rotation_from_angle(ghost->rotation);
        entry.bounds = finder_transform(entry.local, entry.rotation, entry.position);
    }
    try_target(inquiry, (Target){inquiry->world, body, &entry});
}

static Status inquire(Inquiry *inquiry, QueryResult *out, Error *error) {
    *out = (QueryResult){0};
    FinderIndex *finder = inquiry->finder = finder_index(inquiry->world);
    if (!finder) {
        return no_memory(error);
    }
    finder->hits.count = finder->tolls.count = 0;
    hedge_search(&finder->bodies, &inquiry->probe, try_body, inquiry);
    for (uint32_t i = 0; i < inquiry->filter.ghost_count; i++) {
        try_ghost(inquiry, &inquiry->filter.ghosts[i]);
    }
    if (inquiry->failed) {
        return no_memory(error);
    }
    if (finder->hits.count > 1) {
        qsort(finder->hits.items, finder->hits.count, sizeof(QueryHit), compare_hits);
    }
    *out = (QueryResult){finder->hits.items, finder->hits.count,
                         4 * (uint64_t)inquiry->filter.ghost_count};
    // Which bodies beyond the hit were tried depends on the hedge's history, so they are free.
    for (uint32_t i = 0; i < finder->tolls.count; i++) {
        const FinderToll *toll = &finder->tolls.items[i];
        out->work += toll->entry <= inquiry->probe.reach ? toll->work : 0;
    }
    return STATUS_OK;
}

Status query_ray(World *world, Vec2 from, Vec2 to, bool all, QueryFilter filter, QueryResult *out,
                 Error *error) {
    const HullRay ray = hull_ray(from, to);
    const HedgeProbe probe = {finder_pad((Bounds){from, from}, (float)ray.length), true,
                              narrow_point(ray.direction.x, ray.direction.y), ray.length};
    Inquiry inquiry = {
        .world = world, .filter = filter, .probe = probe, .ray = &ray, .nearest_only = !all};
    return inquire(&inquiry, out, error);
}

static HedgeProbe probe_around(const Hull *hull) {
    return (HedgeProbe){.bounds = finder_pad(hull_bounds(hull), 0)};
}

Status query_area(World *world, const QueryArea *area, QueryFilter filter, QueryResult *out,
                  Error *error) {
    Hull hull;
    hull_from_area(&hull, area);
    Inquiry inquiry = {
        .world = world, .filter = filter, .probe = probe_around(&hull), .hull = &hull};
    return inquire(&inquiry, out, error);
}

// One side of a meeting.
typedef struct {
    Target target; // With no body for an area.
    const QueryArea *area;
    uint32_t piece_count;
    Bounds box;
    Vec2 center;
    float radius;
} Party;

static bool introduce(World *world, const QuerySubject *subject, Party *party) {
    *party = (Party){.area = &subject->area, .piece_count = 1};
    Bounds own;
    if (subject->body) {
        party->target =
            (Target){world, body_at(world, subject->body), finder_entry(world, subject->body)};
        if (!party->target.entry) {
            return false;
        }
        party->piece_count =
            party->target.body->flags & BODY_TERRAIN ? UINT32_MAX : party->target.body->piece_count;
        party->box = party->target.entry->bounds;
        own = party->target.entry->local;
    } else {
        Hull hull;
        hull_from_area(&hull, party->area);
        own = party->box = probe_around(&hull).bounds;
    }
    party->center = vec2_scale(vec2_add(party->box.low, party->box.high), 0.5f);
    party->radius = vec2_length(vec2_subtract(own.high, own.low)) / 2;
    return true;
}

static bool may_meet(const Party *a, const Party *b) {
    const float slack = 1e-6f * (vec2_length(a->center) + vec2_length(b->center));
    const float reach = (a->radius + b->radius) * 1.00001f + slack;
    return vec2_length(vec2_subtract(a->center, b->center)) <= reach &&
           hedge_entry(&(HedgeProbe){.bounds = a->box}, b->box) == 0;
}

static void meet_piece(const Party *few, uint32_t number, const Party *many, QueryMeeting *out) {
    Hull hull;
    if (few->target.body) {
        hull_of(&few->target, number, &hull);
    } else {
        hull_from_area(&hull, few->area);
    }
    const HedgeProbe probe = probe_around(&hull);
    Trial trial = {.target = many->target, .hull = &hull, .work = 8 + hull.count};
    if (!many->target.body) {
        Hull other;
        hull_from_area(&other, many->area);
        trial.found = hull_touches(&hull, &other);
    } else if (hedge_entry(&probe, many->box) == 0) {
        run_trial(&trial, &probe);
    }
    out->touching = trial.found;
    out->work += trial.work;
}

Status query_meeting(World *world, const QuerySubject *a, const QuerySubject *b,
                     uint64_t work_limit, QueryMeeting *out, Error *error) {
    *out = (QueryMeeting){0};
    Party first;
    Party second;
    if (!introduce(world, a, &first) || !introduce(world, b, &second)) {
        return no_memory(error);
    }
    if (!may_meet(&first, &second) || (first.piece_count & second.piece_count) == UINT32_MAX) {
        return STATUS_OK;
    }
    const bool swap = !b->body || (a->body && first.piece_count > second.piece_count);
    const Party *few = swap ? &second : &first;
    for (uint32_t i = 0; i < few->piece_count && !out->touching && out->work <= work_limit; i++) {
        meet_piece(few, i, swap ? &first : &second, out);
    }
    return STATUS_OK;
}
