#include "client/draw/groups.h"

#include "shared/node/filter.h"

static bool is_filtered(const Placed *placed) {
    return filter_is_present(placed->node->appearance.declared[DECLARED_FILTER]) &&
           !placed->hidden && placed->alpha > 0;
}

// The group that the node is drawn in: a new one, or at a limit the outer one.
static uint32_t open_group(Groups *groups, Canvas *canvas, const Placed *placed, uint32_t index,
                           uint32_t outer) {
    const Group group = {index, outer, groups->groups.items[outer].depth + 1, placed->alpha,
                         GROUPS_END};
    if (group.depth > GROUPS_DEPTH_MAX || groups->groups.count > GROUPS_MAX ||
        !array_push(&groups->groups, group)) {
        canvas_warn(canvas, "some nodes are drawn unfiltered: the limits are %d filters, %d deep",
                    GROUPS_MAX, GROUPS_DEPTH_MAX);
        return outer;
    }
    return groups->groups.count - 1;
}

void groups_find(Groups *groups, Canvas *canvas, Layout *layout, DrawList *list) {
    const uint32_t count = layout->placed.count;
    uint32_t first = 0;
    while (first < count && !is_filtered(&layout->placed.items[first])) {
        first++;
    }
    groups->groups.count = 0;
    if (first == count || !array_reserve(&groups->of_node, count) ||
        !array_push(&groups->groups, (Group){.alpha = 1, .first = GROUPS_END})) {
        return;
    }
    groups->of_node.count = count;
    for (uint32_t i = 0; i < count; i++) {
        Placed *placed = &layout->placed.items[i];
        const uint32_t parent = placed->node->parent;
        const uint32_t outer = parent < i ? groups->of_node.items[parent] : 0;
        const uint32_t group =
            is_filtered(placed) ? open_group(groups, canvas, placed, i, outer) : outer;
        if (group != outer) {
            draw_list_add(
                list, (DrawItem){draw_list_key(placed->space, placed->z, i), ITEM_GROUP, group});
        }
        groups->of_node.items[i] = group;
        placed->alpha = batch_unit(placed->alpha / groups->groups.items[group].alpha);
    }
}

void groups_link(Groups *groups, uint32_t position, DrawItem item, uint32_t node) {
    if (!array_reserve(&groups->next, (size_t)position + 1)) {
        return;
    }
    uint32_t index = node < groups->of_node.count ? groups->of_node.items[node] : 0;
    if (item.kind == ITEM_GROUP) {
        index = groups->groups.items[item.index].outer;
    }
    Group *group = &groups->groups.items[index];
    groups->next.items[position] = group->first;
    group->first = position;
}

void groups_free(Groups *groups) {
    array_free(&groups->groups);
    array_free(&groups->of_node);
    array_free(&groups->next);
}
