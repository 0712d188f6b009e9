// Keeps one node's folio true to the node.
#pragma once

#include "server/replicate/fit.h"
#include "server/replicate/ledger.h"

// True if follow_node would have nothing to do, in the commonest case: only the node's pose has
// changed, and its lines or parabolas foresaw that.
static inline bool follow_is_on_course(const LedgerNode *node, const Appearance *truth,
                                       FieldSet assigned, uint32_t tick) {
    bool is_off = ((assigned | node->moving) & ~(FieldSet)ENTRY_AXES_ALL) != 0;
#pragma GCC unroll 3
    for (uint32_t axis = 0; axis < ENTRY_AXES; axis++) {
        const NumberField field = (NumberField)axis;
        const struct ReplicaNumber *number = &node->folio.axes[axis];
        const double gap = (double)truth->numbers[axis] * replica_steps_per_unit(field) -
                           track_curve_value(&number->track, tick - number->since);
        is_off |= number->track.is_tween;
        is_off |= fabs(gap) > fit_tolerance(field); // Whole turns are left to follow_node.
    }
    return !is_off;
}

// Checks the fields that were `assigned` since the last capture and those that move by themselves,
// and stamps each that has to change with the ledger's tick.
void follow_node(const Ledger *ledger, LedgerNode *node, const Appearance *truth,
                 FieldSet assigned);

// Before follow_node: where an action has left one of these numbers at rest, has its track end on
// that very step, and not just within tolerance of it.
void follow_arrivals(const Ledger *ledger, LedgerNode *node, const Appearance *truth,
                     FieldSet arrived);

// After a capture has changed the node: encodes that once, for all the clients that keep up.
void follow_pack_nudges(LedgerNode *node);
