#include "shared/physics/roster.h"

#include "shared/physics/sleep.h"

// Putting a piece in the tree costs about as much as visiting it in this many steps.
enum { REBUILD_COST = 8 };

bool roster_reserve(Roster *roster) {
    return array_reserve(&roster->active,
                         (size_t)roster->active.count + roster->settled_bodies + 1);
}

void roster_enroll(World *world, const Body *body) {
    Roster *roster = &world->roster;
    const uint64_t entry = (uint64_t)body->owner << 32 | (uint32_t)(body - world->bodies.items);
    const uint32_t count = roster->active.count++;
    roster->active_is_untidy |= count > 0 && roster->active.items[count - 1] >= entry;
    roster->active.items[count] = entry;
}

static void unsettle(Roster *roster, Body *body) {
    body->flags &= ~(uint32_t)BODY_SETTLED;
    roster->settled_bodies--;
    roster->settled_pieces -= body->piece_count;
}

void roster_withdraw(World *world, Body *body) {
    sleep_disturb(world, body);
    if (body->flags & BODY_SETTLED) {
        unsettle(&world->roster, body);
    } else {
        world->roster.active_is_untidy = true;
    }
}

void roster_activate(World *world, Body *body) {
    if (body->flags & BODY_SETTLED) {
        unsettle(&world->roster, body);
        roster_enroll(world, body);
    }
}

void roster_wake(World *world, Body *body) {
    sleep_disturb(world, body);
    roster_activate(world, body);
}

static int compare_entries(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void roster_tidy(World *world) {
    Roster *roster = &world->roster;
    if (!roster->active_is_untidy) {
        return;
    }
    uint64_t *entries = roster->active.items;
    for (uint32_t i = 1; i < roster->active.count; i++) {
        if (entries[i] < entries[i - 1]) {
            qsort(entries, roster->active.count, sizeof *entries, compare_entries);
            break;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < roster->active.count; i++) {
        const Body *body = &world->bodies.items[(uint32_t)entries[i]];
        if (body->owner == entries[i] >> 32 && !(body->flags & BODY_SETTLED) &&
            (kept == 0 || entries[kept - 1] != entries[i])) {
            entries[kept++] = entries[i];
        }
    }
    roster->active.count = kept;
    roster->active_is_untidy = false;
}

static bool rebuild_tree(World *world) {
    Roster *roster = &world->roster;
    TreeItem *items = malloc(((size_t)roster->settled_pieces + 1) * sizeof *items);
    if (!items || !array_reserve(&roster->leaves, roster->settled_pieces)) {
        free(items);
        return false;
    }
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        const Body *body = &world->bodies.items[slot];
        for (uint32_t i = 0; body->flags & BODY_SETTLED && i < body->piece_count; i++) {
            const PlacedPiece placed = body_piece(world, body, i);
            items[count] = (TreeItem){piece_bounds(&placed), count};
            roster->leaves.items[count++] = (PieceRef){slot, i};
        }
    }
    roster->leaves.count = count;
    roster->vicinities.count = 0;
    const bool built = tree_build(&roster->tree, items, count);
    free(items);
    return built;
}

bool roster_settle(World *world, uint32_t idle_pieces) {
    Roster *roster = &world->roster;
    roster->waste += idle_pieces + (roster->leaves.count - roster->settled_pieces);
    if (roster->waste <= (uint64_t)REBUILD_COST * roster->settled_pieces) {
        return true;
    }
    roster->waste = 0;
    for (uint32_t i = 0; i < roster->active.count; i++) {
        Body *body = &world->bodies.items[(uint32_t)roster->active.items[i]];
        if (roster_can_settle(body)) {
            body->flags |= BODY_SETTLED;
            roster->settled_bodies++;
            roster->settled_pieces += body->piece_count;
            roster->active_is_untidy = true;
        }
    }
    roster_tidy(world); // Waking counts on the room that the settled bodies leave.
    return rebuild_tree(world);
}

void roster_free(Roster *roster) {
    array_free(&roster->active);
    array_free(&roster->tree);
    array_free(&roster->leaves);
    array_free(&roster->vicinities);
}
