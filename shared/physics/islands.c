// Most contacts of a lively world need no solving: the bodies miss, or have already bounced. The
// solver gets the contacts that press, and every contact linked to those through dynamic bodies.
#include "shared/physics/step.h"

// An overlap that the bodies will leave by themselves within this many steps is left to them.
#define PATIENCE_STEPS 8.0f

static bool presses(const Contact *contact, const Motion *a, const Motion *b) {
    for (int i = 0; i < contact->point_count; i++) {
        const ContactPoint *point = &contact->points[i];
        const float opening =
            contact_opening(contact, point, a->travel, a->turn, b->travel, b->turn);
        if (point->gap + opening < 0 &&
            (opening < -1e-4f || point->gap + PATIENCE_STEPS * opening < -MANIFOLD_SLOP)) {
            return true;
        }
    }
    return false;
}

static uint32_t root_of(Motion *motions, uint32_t index) {
    uint32_t root = index;
    while (motions[root].island) {
        root = motions[root].island;
    }
    while (index != root) {
        const uint32_t next = motions[index].island;
        motions[index].island = root;
        index = next;
    }
    return root;
}

static void join(Motion *motions, uint32_t a, uint32_t b) {
    a = root_of(motions, a);
    b = root_of(motions, b);
    if (a != b) {
        motions[b].island = a;
        motions[a].needs_solver |= motions[b].needs_solver;
    }
}

bool islands_mark(Step *step) {
    Motion *motions = step->scratch->motions.items;
    Contact *contacts = step->scratch->contacts.items;
    const uint32_t count = step->scratch->contacts.count;
    uint32_t *idlers = step->scratch->idlers.items;
    uint32_t idler_count = 0;
    bool any = step->scratch->joint_rows.count > 0;
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(&step->scratch->contacts, i);
        prefetch_ahead(&step->scratch->motions, contacts[i].motion_b);
        Motion *a = &motions[contacts[i].motion_a];
        Motion *b = &motions[contacts[i].motion_b];
        if (contacts[i].loaded || presses(&contacts[i], a, b)) {
            contacts[i].needs_solver = a->needs_solver = b->needs_solver = any = true;
        } else {
            idlers[idler_count++] = i;
        }
    }
    for (uint32_t i = 0; any && i < idler_count; i++) {
        const Contact *contact = &contacts[idlers[i]];
        if (motions[contact->motion_a].movable && motions[contact->motion_b].movable) {
            join(motions, contact->motion_a, contact->motion_b);
        }
    }
    for (uint32_t i = 0; any && i < idler_count; i++) {
        Contact *contact = &contacts[idlers[i]];
        const bool by_a = motions[contact->motion_a].movable;
        const uint32_t root = root_of(motions, by_a ? contact->motion_a : contact->motion_b);
        contact->needs_solver = motions[root].needs_solver;
    }
    return any;
}
