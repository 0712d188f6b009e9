// A precise body touches whatever it passes through on its way, however briefly. The touch begins
// in that step, where the two first met, and ends in the next that finds them apart.
#include "shared/physics/path.h"

#define GRAZE 0.004f // An overlap of less than this may be no more than rounding.

static int compare_to_touch(const void *owners, const void *touch) {
    const uint64_t wanted = *(const uint64_t *)owners;
    return (wanted > touch_owners(touch)) - (wanted < touch_owners(touch));
}

static bool were_touching(const World *world, const Body *a, const Body *b) {
    const uint64_t owners = (uint64_t)a->owner << 32 | b->owner;
    const Touch *touch = world->touches.count == 0
                             ? NULL
                             : bsearch(&owners, world->touches.items, world->touches.count,
                                       sizeof *touch, compare_to_touch);
    return touch && touch_is_alive(world, touch);
}

static bool find_crossing(const World *world, const Path *a, const Path *b, PathMeeting *meeting) {
    if (!path_begin(a, b, meeting)) {
        return false;
    }
    const float gap = meeting->manifold.gap;
    if (gap <= GRAZE && were_touching(world, a->body, b->body)) {
        return false;
    }
    if (gap < -GRAZE) {
        return true; // It was born or placed there.
    }
    const PathOutcome outcome = path_advance(a, b, lesser(gap, 0) - GRAZE, GRAZE * 0.75f, meeting);
    return outcome == PATHS_MEET ||
           (outcome == PATHS_UNDECIDED && meeting->manifold.gap < GRAZE && gap > MANIFOLD_SLOP);
}

static bool add_if_crossing(const Step *step, Proxy proxy_a, Proxy proxy_b) {
    const Path a = path_of(step, proxy_a);
    const Path b = path_of(step, proxy_b);
    PathMeeting meeting;
    if (!((a.body->flags | b.body->flags) & BODY_PRECISE) ||
        !(motion_moves(a.motion) || motion_moves(b.motion)) ||
        (a.piece.piece->kind == PIECE_EDGE && b.piece.piece->kind == PIECE_EDGE) ||
        !find_crossing(step->world, &a, &b, &meeting)) {
        return true;
    }
    const Vec2 point = vec2_add(a.body->position, manifold_focus(&meeting.manifold));
    const Touch touch = {a.body->owner, b.body->owner, proxy_a.slot,
                         proxy_b.slot,  point,         meeting.manifold.normal};
    return array_push(&step->scratch->piece_touches,
                      (PieceTouch){.touch = touch,
                                   .pieces = (uint64_t)proxy_a.piece << 32 | proxy_b.piece,
                                   .lead = 1 - meeting.time});
}

bool crossings_find(Step *step) {
    WorldScratch *scratch = step->scratch;
    scratch->piece_touches.count = 0;
    for (uint32_t i = 0; step->body_flags & BODY_PRECISE && i < scratch->sensor_pairs.count; i++) {
        const Pair *pair = &scratch->sensor_pairs.items[i];
        if (!add_if_crossing(step, scratch->proxies.items[pair->a],
                             scratch->proxies.items[pair->b])) {
            return false;
        }
    }
    return true;
}
