#include "server/replicate/news.h"

static FieldSet fields_since(const Folio *folio, uint32_t acknowledged) {
    FieldSet changed = 0;
    for (FieldSet fields = folio->changed; fields;) {
        const uint32_t field = replica_next_field(&fields);
        changed |= (FieldSet)(folio_get(folio, field).since > acknowledged) << field;
    }
    return changed;
}

static void write_fields(EntryWriter *entries, uint32_t slot, const Folio *folio, FieldSet fields) {
    FieldValue values[FIELD_LIMIT];
    uint32_t count = 0;
    while (fields) {
        values[count++] = folio_get(folio, replica_next_field(&fields));
    }
    entry_write_fields(entries, slot, values, count);
}

FieldSet news_fields(const Ledger *ledger, const Viewer *viewer, uint32_t slot) {
    return fields_since(&ledger->nodes.items[slot].folio,
                        viewer_slot(viewer, ledger, slot)->acknowledged);
}

void news_write_fields(EntryWriter *entries, const Ledger *ledger, const Viewer *viewer,
                       uint32_t slot, FieldSet fields) {
    entries->born_tick = viewer_slot(viewer, ledger, slot)->turned_tick;
    write_fields(entries, slot, &ledger->nodes.items[slot].folio, fields);
}

// Writes one short entry for each tick and form among the axes. False if some axis has no form.
static bool write_axes(EntryWriter *entries, uint32_t slot, const LedgerNode *node,
                       uint32_t acknowledged) {
    const struct ReplicaNumber *numbers = node->folio.axes;
    Nudge pairs[ENTRY_AXES] = {0};
    uint32_t left = 0;
    uint32_t nudged = 0;
    for (uint32_t axis = 0; axis < ENTRY_AXES; axis++) {
        const Track *track = &numbers[axis].track;
        if (numbers[axis].since <= acknowledged) {
            continue;
        }
        left |= 1U << axis;
        if (node->nudge_needs[axis] <= acknowledged) {
            nudged |= 1U << axis;
            pairs[axis] = node->nudges[axis];
        } else if (!track->is_tween && track->acceleration == 0) {
            pairs[axis] = (Nudge){track->value, track->speed};
        } else {
            return false;
        }
    }
    while (left) {
        const uint32_t first = (uint32_t)__builtin_ctz(left);
        const bool is_nudge = nudged >> first & 1;
        uint32_t group = 0;
        for (uint32_t axis = first; axis < ENTRY_AXES; axis++) {
            group |= (uint32_t)(numbers[axis].since == numbers[first].since) << axis;
        }
        group &= left & (is_nudge ? nudged : ~nudged);
        entry_write_axes(entries, slot, group, numbers[first].since, is_nudge, pairs);
        left &= ~group;
    }
    return true;
}

void news_write(EntryWriter *entries, const Ledger *ledger, const Viewer *viewer, uint32_t slot) {
    const LedgerNode *node = &ledger->nodes.items[slot];
    const ViewerSlot known = *viewer_slot(viewer, ledger, slot);
    if (!slot_set_has(&viewer->interest.present, slot)) {
        entry_write_removal(entries, slot, known.turned_tick);
    } else if (known.acknowledged >= node->latest_needs &&
               known.acknowledged < node->changed_tick) {
        entry_write_packed(entries, slot, node->changed_tick, &node->latest);
    } else if (node->rest_changed_tick > known.acknowledged ||
               !write_axes(entries, slot, node, known.acknowledged)) {
        news_write_fields(entries, ledger, viewer, slot, news_fields(ledger, viewer, slot));
    }
}

void news_write_since(EntryWriter *entries, const Ledger *ledger, uint32_t slot, uint32_t tick) {
    const LedgerNode *node = &ledger->nodes.items[slot];
    if (!node->is_live) {
        entry_write_removal(entries, slot, node->turned_tick);
    } else if (tick == 0 || node->rest_changed_tick > tick ||
               !write_axes(entries, slot, node, tick)) {
        write_fields(entries, slot, &node->folio, fields_since(&node->folio, tick));
    }
}
