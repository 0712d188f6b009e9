// The narrow phase: which pairs meet during this step, and what they inherit from the last.
#include "shared/physics/kernels.h"

enum { ADVANCES_MAX = 5 };
// Fewer pairs than this are mostly passing by, and are quicker one at a time.
enum { CROWD_PAIRS_MIN = 4 * LANES_MAX };
enum { CACHED_PAIRS_MAX = 2048 };

// A meeting, seen from a's origin, after b has been advanced to it.
typedef struct {
    Manifold manifold;
    Vec2 advance;
} Meeting;

// A manifold taken from afar would stop a body that is only passing by. So b is moved along its
// path relative to a, as far as the gap allows, until the two meet or are seen to miss.
static bool find_meeting(const PlacedPiece *a, PlacedPiece *b, Vec2 travel, float swing,
                         Meeting *meeting) {
    Manifold *manifold = &meeting->manifold;
    const Vec2 start = b->position;
    const float length = fabsf(travel.x) + fabsf(travel.y);
    float done = 0;
    meeting->advance = (Vec2){0, 0};
    for (int round = 0;; round++) {
        if (!manifold_between(a, b, CONTACT_MARGIN + swing + length * (1 - done), manifold)) {
            return false;
        }
        const float closing = -vec2_dot(travel, manifold->normal);
        const float gap = manifold->gap - swing;
        if (round > 0 && closing <= 0) {
            return false;
        }
        if (gap <= MANIFOLD_SLOP / 8 || closing * (1 - done) <= gap) {
            return manifold->count > 0 && gap <= CONTACT_MARGIN;
        }
        if (round == ADVANCES_MAX) {
            return manifold->count > 0;
        }
        done += gap / closing;
        meeting->advance = vec2_scale(travel, done);
        b->position = vec2_add(start, meeting->advance);
    }
}

bool contacts_would_meet(const Step *step, const Pair *pair) {
    const Proxy proxy_a = step->scratch->proxies.items[pair->a];
    const Proxy proxy_b = step->scratch->proxies.items[pair->b];
    const Body *a = &step->world->bodies.items[proxy_a.slot];
    const Body *b = &step->world->bodies.items[proxy_b.slot];
    const Motion *motion_a = &step->scratch->motions.items[proxy_a.motion];
    const Motion *motion_b = &step->scratch->motions.items[proxy_b.motion];
    PlacedPiece piece_a = body_piece(step->world, a, proxy_a.piece);
    PlacedPiece piece_b = body_piece(step->world, b, proxy_b.piece);
    piece_a.position = (Vec2){0, 0};
    piece_b.position = vec2_subtract(piece_b.position, a->position);
    Meeting meeting;
    return find_meeting(&piece_a, &piece_b, vec2_subtract(motion_b->travel, motion_a->travel),
                        motion_swing(motion_a, a) + motion_swing(motion_b, b), &meeting);
}

static void set_points(Contact *contact, const Meeting *meeting, Vec2 center_a, Vec2 center_b) {
    const Manifold *manifold = &meeting->manifold;
    const Vec2 normal = manifold->normal;
    contact->normal = normal;
    contact->point_count = (uint8_t)manifold->count;
    contact->points[1] = (ContactPoint){0};
    for (uint32_t i = 0; i < manifold->count; i++) {
        const Vec2 arm_a = vec2_subtract(manifold->points[i], center_a);
        const Vec2 arm_b = vec2_subtract(manifold->points[i], center_b);
        const float gap = manifold->gaps[i];
        contact->points[i] = (ContactPoint){.lever_a = vec2_cross(arm_a, normal),
                                            .lever_b = vec2_cross(arm_b, normal),
                                            .tangent_lever_a = vec2_dot(arm_a, normal) - gap / 2,
                                            .tangent_lever_b = vec2_dot(arm_b, normal) + gap / 2,
                                            .gap = gap - vec2_dot(meeting->advance, normal)};
    }
}

static inline void set_side(const Body *body, const Body *other, float *inverse_mass,
                            float *inverse_inertia) {
    const bool pushed = body_is_pushed_by(body, other);
    *inverse_mass = pushed ? body_inverse_mass(body) : 0;
    *inverse_inertia = pushed && !(body->flags & BODY_TURNED) ? body_inverse_inertia(body) : 0;
}

// A simple body says all about its piece, which spares a cache miss. It is rebuilt in `own`.
static inline PlacedPiece piece_of(const World *world, const Body *body, uint32_t number,
                                   Piece *own) {
    if (!(body->flags & BODY_SIMPLE)) {
        return body_piece(world, body, number);
    }
    *own = (Piece){.kind = body->reach > 0 ? PIECE_BOX : PIECE_CIRCLE, .half = body->half};
    return (PlacedPiece){own, world->geometry.points.items, body->position, body->rotation};
}

// Fills in from `normal` to `where`, the count of points, and whether it is reported.
static bool make_contact(const Step *step, const Pair *pair, Contact *contact) {
    WorldScratch *scratch = step->scratch;
    const Proxy proxy_a = scratch->proxies.items[pair->a];
    const Proxy proxy_b = scratch->proxies.items[pair->b];
    const Body *a = &step->world->bodies.items[proxy_a.slot];
    const Body *b = &step->world->bodies.items[proxy_b.slot];
    const Motion *motion_a = &scratch->motions.items[proxy_a.motion];
    const Motion *motion_b = &scratch->motions.items[proxy_b.motion];
    Piece own[2];
    PlacedPiece piece_a = piece_of(step->world, a, proxy_a.piece, &own[0]);
    PlacedPiece piece_b = piece_of(step->world, b, proxy_b.piece, &own[1]);
    if (piece_b.piece->kind == PIECE_EDGE && !((a->flags | b->flags) & BODY_ONE_WAY)) {
        scratch->fences.items[scratch->fences.count++] =
            (Fence){(uint32_t)(pair - scratch->solid_pairs.items),
                    piece_from_world(&piece_b, piece_to_world(&piece_a, piece_a.piece->center))};
    }
    piece_a.position = (Vec2){0, 0};
    piece_b.position = vec2_subtract(piece_b.position, a->position);
    Meeting meeting;
    if (!find_meeting(&piece_a, &piece_b, vec2_subtract(motion_b->travel, motion_a->travel),
                      motion_swing(motion_a, a) + motion_swing(motion_b, b), &meeting)) {
        return false;
    }
    set_points(contact, &meeting, body_center_offset(a),
               vec2_add(piece_b.position, body_center_offset(b)));
    set_side(a, b, &contact->inverse_mass_a, &contact->inverse_inertia_a);
    set_side(b, a, &contact->inverse_mass_b, &contact->inverse_inertia_b);
    contact->friction = sqrtf(a->friction * b->friction);
    contact->restitution = greater(a->restitution, b->restitution);
    contact->reported = body_pair_is_reported(a, b);
    if (contact->reported) {
        // The meeting was seen from a, which has itself gone the same share of its way.
        const Vec2 travel = vec2_subtract(motion_b->travel, motion_a->travel);
        const float squared = vec2_dot(travel, travel);
        const float share = squared > 1e-12f ? vec2_dot(meeting.advance, travel) / squared : 0;
        contact->where = vec2_add(vec2_add_scaled(a->position, motion_a->travel, share),
                                  manifold_focus(&meeting.manifold));
    }
    return true;
}

// What lasts through the search.
typedef struct {
    const ContactMemory *memory; // The first that has not been passed.
    const ContactMemory *memories_end;
    float memory_scale;
    // The contacts so far that have the latest body as their a.
    uint32_t run_first;
    uint32_t run_slot;
    uint32_t run_joinable; // Those with a wall or a body of several pieces. A seam takes two.
} Search;

static inline void inherit(const ContactMemory *memory, float scale, const Body *a,
                           Contact *contact) {
    ContactPoint *points = contact->points;
    if (memory->point_count == contact->point_count) {
        for (int i = 0; i < 2; i++) {
            points[i].normal_impulse = memory->normal_impulse[i] * scale;
            points[i].tangent_impulse = memory->tangent_impulse[i] * scale;
        }
    } else {
        ContactPoint *deeper = &points[contact->point_count == 2 && points[1].gap < points[0].gap];
        deeper->normal_impulse = (memory->normal_impulse[0] + memory->normal_impulse[1]) * scale;
        deeper->tangent_impulse = (memory->tangent_impulse[0] + memory->tangent_impulse[1]) * scale;
    }
    contact->was_touching = memory->touching;
    contact->loaded = points[0].normal_impulse + points[1].normal_impulse > 0;

    // A body that is steered into a wall on every tick should lean on it, not rattle.
    if (memory->touching && a->flags & BODY_DRIVEN && contact->inverse_mass_b == 0) {
        contact->restitution = 0;
    }
}

static inline bool comes_before(PairKey a, PairKey b) {
    return (a.a < b.a) | ((a.a == b.a) & (a.b < b.b));
}

static inline const ContactMemory *recall(Search *search, PairKey key) {
    for (; search->memory != search->memories_end; search->memory++) {
        if (search->memory->key.a == key.a && search->memory->key.b == key.b) {
            return search->memory++;
        }
        if (comes_before(key, search->memory->key)) {
            break;
        }
    }
    return NULL;
}

// Where a run ends is a toss of a coin, and few have seams, so only that is a branch.
static inline void follow_run(const Step *step, Search *search, uint32_t slot) {
    const uint32_t goes_on = 0U - (search->run_slot == slot);
    if ((search->run_joinable & ~goes_on) > 1) {
        sifting_seams(step, search->run_first);
    }
    search->run_first = (search->run_first & goes_on) | (step->scratch->contacts.count & ~goes_on);
    search->run_joinable &= goes_on;
    search->run_slot = slot;
}

// Completes the contact that follows the last, and counts it in.
__attribute__((always_inline)) static inline void admit(Step *step, Search *search,
                                                        const Pair *pair, Contact *contact) {
    WorldScratch *scratch = step->scratch;
    const Proxy proxy_a = scratch->proxies.items[pair->a];
    const Proxy proxy_b = scratch->proxies.items[pair->b];
    const Body *a = &step->world->bodies.items[proxy_a.slot];
    const Body *b = &step->world->bodies.items[proxy_b.slot];
    const uint32_t flags = a->flags | b->flags;
    const PairKey key = {(uint64_t)a->owner << 32 | proxy_a.piece, pair->key_b};
    contact->key = key;
    contact->slot_a = proxy_a.slot;
    contact->slot_b = proxy_b.slot;
    contact->motion_a = proxy_a.motion;
    contact->motion_b = proxy_b.motion;
    contact->impulse = 0;
    contact->was_touching = contact->loaded = contact->needs_solver = false;
    scratch->motions.items[proxy_a.motion].contact_count += contact->inverse_mass_a > 0;
    scratch->motions.items[proxy_b.motion].contact_count += contact->inverse_mass_b > 0;
    const ContactMemory *memory = recall(search, key);
    if (memory && !(flags & BODY_FRESH)) {
        inherit(memory, search->memory_scale, a, contact);
    }
    follow_run(step, search, proxy_a.slot);
    search->run_joinable +=
        (contact->inverse_mass_b <= 0) | ((a->piece_count | b->piece_count) > 1);
    if (flags & BODY_ONE_WAY) {
        sifting_one_way(step, contact);
    }
    step->reports_contacts |= contact->reported;
    scratch->impacts.items[scratch->impacts.count] = scratch->contacts.count++;
    scratch->impacts.count += (contact->restitution > 0) | !contact->loaded;
}

static inline void take_draft(Contact *contact, const Contact *draft, const Verdicts *verdicts,
                              uint32_t lane) {
    memcpy(&contact->normal, &draft->normal,
           offsetof(Contact, impulse) - offsetof(Contact, normal));
    contact->point_count = (uint8_t)(1 + (verdicts->two_points >> lane & 1));
    contact->reported = verdicts->reported >> lane & 1;
}

static void prefetch_pairs(const Step *step, const Search *search, uint32_t first, uint32_t count) {
    const WorldScratch *scratch = step->scratch;
    const World *world = step->world;
    for (uint32_t i = first + PREFETCH_AHEAD; i < first + PREFETCH_AHEAD + count; i++) {
        const Proxy *proxy = &scratch->proxies.items[scratch->solid_pairs.items[i].b];
        prefetch_record(&world->bodies.items[proxy->slot]);
        prefetch_record(&scratch->motions.items[proxy->motion]);
    }
    prefetch_bytes(&scratch->contacts.items[scratch->contacts.count + PREFETCH_AHEAD],
                   count * sizeof(Contact));
    if (search->memory && search->memories_end - search->memory > PREFETCH_AHEAD) {
        prefetch_bytes(search->memory + PREFETCH_AHEAD, count * sizeof(ContactMemory));
    }
}

static void find_each(Step *step, Search *search) {
    WorldScratch *scratch = step->scratch;
    const ContactKernel *kernel = scratch->kernels->contacts;
    const uint32_t count = scratch->solid_pairs.count;
    const uint32_t drafted = count < CROWD_PAIRS_MIN ? 0 : count / LANES_MAX * LANES_MAX;
    Contact drafts[LANES_MAX];
    for (uint32_t first = 0, size; first < count; first += size) {
        const Pair *pairs = scratch->solid_pairs.items + first;
        size = first < drafted ? kernel->lanes : count - first;
        if (count > CACHED_PAIRS_MAX && first + PREFETCH_AHEAD + size <= count) {
            prefetch_pairs(step, search, first, size);
        }
        const Verdicts verdicts = first < drafted ? kernel->draft(step, pairs, drafts)
                                                  : (Verdicts){.undecided = (1U << size) - 1};
        for (uint32_t left = verdicts.met | verdicts.undecided; left; left &= left - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(left);
            Contact *contact = &scratch->contacts.items[scratch->contacts.count];
            if (verdicts.met >> lane & 1) {
                take_draft(contact, &drafts[lane], &verdicts, lane);
            } else if (!make_contact(step, &pairs[lane], contact)) {
                continue;
            }
            admit(step, search, &pairs[lane], contact);
        }
    }
    follow_run(step, search, UINT32_MAX);
}

bool contacts_find(Step *step) {
    WorldScratch *scratch = step->scratch;
    const uint32_t pair_count = scratch->solid_pairs.count;
    if (!array_reserve(&scratch->contacts, pair_count) ||
        !array_reserve(&scratch->idlers, pair_count) ||
        !array_reserve(&scratch->fences, pair_count) ||
        !array_reserve(&scratch->impacts, pair_count)) {
        return false;
    }
    scratch->contacts.count = scratch->fences.count = scratch->impacts.count = 0;
    const World *world = step->world;
    const float last = world->last_seconds;
    Search search = {.memory_scale = step->seconds > 0 && last > 0 ? step->seconds / last : 1};
    if (world->contacts.count > 0) {
        search.memory = world->contacts.items;
        search.memories_end = search.memory + world->contacts.count;
    }
    find_each(step, &search);
    return true;
}

bool contacts_remember(Step *step) {
    World *world = step->world;
    const WorldScratch *scratch = step->scratch;
    if (!array_reserve(&world->contacts, scratch->contacts.count)) {
        return false;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < scratch->contacts.count; i++) {
        prefetch_ahead(&scratch->contacts, i);
        const Contact *contact = &scratch->contacts.items[i];
        const ContactPoint *points = contact->points;
        const bool touching = contact_is_touching(contact);
        world->contacts.items[count] =
            (ContactMemory){contact->key,
                            {points[0].normal_impulse, points[1].normal_impulse},
                            {points[0].tangent_impulse, points[1].tangent_impulse},
                            contact->point_count,
                            touching};
        count += touching;
    }
    world->contacts.count = count;
    world->last_seconds = step->seconds > 0 ? step->seconds : world->last_seconds;
    return true;
}
