// The shape of the tree: births, moves and removals.
#include "server/sim/node.h"

#include <string.h>

#include "server/sim/level_changes.h"
#include "server/sim/state.h"

static bool add_page(Scene *scene) {
    const uint32_t first_slot = scene->pages.count * NODES_PER_PAGE;
    Node *page = aligned_alloc(_Alignof(Node), NODES_PER_PAGE * sizeof *page);
    if (!page || !array_reserve(&scene->changes, first_slot + NODES_PER_PAGE) ||
        !array_push(&scene->pages, page)) {
        free(page);
        return false;
    }
    for (uint32_t i = NODES_PER_PAGE; i-- > 0;) {
        page[i] = (Node){.slot = first_slot + i, .next = scene->empty};
        scene->empty = &page[i];
    }
    return true;
}

static Status check_ids_left(const Scene *scene, Error *error) {
    if (scene->last_id == UINT32_MAX) {
        return error_set(error, STATUS_FULL, "this match has used all of its %u node ids",
                         UINT32_MAX);
    }
    return STATUS_OK;
}

static Status take_slot(Scene *scene, Node **out, Error *error) {
    if (scene->node_count >= scene->options.node_limit) {
        return error_set(error, STATUS_FULL,
                         "the scene is at its limit of %u nodes; remove those that are done with",
                         scene->options.node_limit);
    }
    if (check_ids_left(scene, error) != STATUS_OK) {
        return STATUS_FULL;
    }
    if ((!scene->empty && !add_page(scene)) ||
        !id_map_put(&scene->slots, scene->last_id + 1, scene->empty->slot)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for another node");
    }
    Node *node = scene->empty;
    scene->empty = node->next;
    scene->node_count++;
    *node = (Node){.id = ++scene->last_id,
                   .slot = node->slot,
                   .change = node->change,
                   .appearance = appearance_default(),
                   .time_scale = 1,
                   .clock_speed = 1};
    node->appearance.words[WORD_ID] = node->id;
    state_mark(scene, node, FIELDS_ALL);
    *out = node;
    return STATUS_OK;
}

static void link_last(Node *node, Node *parent) {
    Node *first = parent->first_child;
    node->parent = parent;
    node->next = NULL;
    node->appearance.words[WORD_PARENT] = parent->id;
    if (first) {
        node->previous = first->previous;
        first->previous->next = node;
        first->previous = node;
    } else {
        parent->first_child = node->previous = node;
    }
}

static void unlink_node(Node *node) {
    Node *parent = node->parent;
    Node *follower = node->next ? node->next : parent->first_child;
    follower->previous = node->previous;
    if (parent->first_child == node) {
        parent->first_child = node->next;
    } else {
        node->previous->next = node->next;
    }
}

uint32_t node_inherit(Node *top) {
    uint32_t count = 0;
    for (Node *node = top; node; node = state_next_node(node, top), count++) {
        const Node *parent = node->parent;
        const float speed =
            node->paused ? 0 : node->time_scale * (parent ? parent->clock_speed : 1);
        node->clock_speed = speed < NODE_TIME_SCALE_MAX ? speed : NODE_TIME_SCALE_MAX;
        if (parent) {
            node->depth = (uint8_t)(parent->depth + 1);
            node->audience = parent->audience;
            node->in_screen_space = parent->in_screen_space;
            node->is_veiled = parent->is_veiled || node->is_private || node->exceptions;
        }
    }
    return count;
}

uint64_t node_work(const Scene *scene) {
    return scene->work;
}

static Status check_depth(int depth, Error *error) {
    if (depth > NODE_DEPTH_MAX) {
        return error_set(error, STATUS_FULL,
                         "nodes may be nested %d deep at most; choose a parent nearer the scene",
                         NODE_DEPTH_MAX);
    }
    return STATUS_OK;
}

Status node_create_root(Scene *scene, bool in_screen_space, PlayerId audience, Node **out,
                        Error *error) {
    const Status status = take_slot(scene, out, error);
    if (status == STATUS_OK) {
        (*out)->in_screen_space = in_screen_space;
        (*out)->audience = audience;
        (*out)->appearance.words[WORD_FLAGS] = in_screen_space ? FLAG_SCREEN : 0;
    }
    return status;
}

Status node_create(Scene *scene, NodeId parent, NodeId *out, Error *error) {
    *out = 0;
    Node *above = state_node(scene, parent);
    Node *node = NULL;
    Status status = check_depth(above->depth + 1, error);
    if (status == STATUS_OK) {
        status = take_slot(scene, &node, error);
    }
    if (status == STATUS_OK) {
        link_last(node, above);
        node_inherit(node);
        *out = node->id;
    }
    return status;
}

static void release_holdings(Node *node) {
    appearance_release(&node->appearance);
    blob_release(node->name);
    free(node->listeners);
}

void node_remove_tree(Scene *scene, Node *node) {
    while (node->first_child) {
        node_remove_tree(scene, node->first_child);
    }
    if (node->appearance.words[WORD_FLAGS] & FLAG_FOLLOWED) {
        cameras_forget_node(scene, node->id);
    }
    if (scene->options.hooks.removed) {
        scene->options.hooks.removed(scene->options.hooks.context, node->id);
    }
    if (node->appearance.declared[DECLARED_TILES]) {
        level_changes_forget(scene, node->id);
    }
    runner_cancel_node(scene, node->id, NULL);
    body_remove(scene, node);
    if (node->was_driven) {
        player_forget_node(scene, node->id);
    }
    if (node->parent) {
        unlink_node(node);
    }
    release_holdings(node);
    id_map_remove(&scene->slots, node->id);
    state_mark(scene, node, FIELD_OF_WORD(WORD_ID));
    *node = (Node){.slot = node->slot, .change = node->change, .next = scene->empty};
    scene->empty = node;
    scene->node_count--;
}

void node_remove(Scene *scene, NodeId id) {
    Node *node = state_find_node(scene, id);
    if (node && node->parent) {
        node_remove_tree(scene, node);
    }
}

void node_free_all(Scene *scene) {
    for (uint32_t page = 0; page < scene->pages.count; page++) {
        for (uint32_t i = 0; i < NODES_PER_PAGE; i++) {
            release_holdings(&scene->pages.items[page][i]);
        }
        free(scene->pages.items[page]);
    }
    array_free(&scene->pages);
    array_free(&scene->changes);
    id_map_free(&scene->slots);
}

bool node_exists(const Scene *scene, NodeId id) {
    return state_find_node(scene, id) != NULL;
}

static Status check_new_parent(const Node *node, const Node *parent, Error *error) {
    if (!node->parent) {
        return error_set(error, STATUS_INVALID, "the scene and the huds cannot have a parent");
    }
    for (const Node *above = parent; above; above = above->parent) {
        if (above == node) {
            return error_set(error, STATUS_INVALID,
                             "a node cannot be its own ancestor; move the new parent out first");
        }
    }
    if (parent->in_screen_space && (node->body || node->bodies_below)) {
        return error_set(error, STATUS_INVALID,
                         "a hud cannot hold bodies; take the body off the node first");
    }
    int deepest = 0;
    for (const Node *below = node; below; below = state_next_node(below, node)) {
        deepest = below->depth > deepest ? below->depth : deepest;
    }
    return check_depth(parent->depth + 1 + deepest - node->depth, error);
}

// Tries the bodies in their new places before the tree changes, since the world may refuse them.
static Status move_bodies_under(Scene *scene, Node *node, Node *parent, Error *error) {
    Node *old_parent = node->parent;
    node->parent = parent;
    const Status status = body_follow(scene, node, FIELDS_SPACE, FOLLOW_REPARENT, error);
    node->parent = old_parent;
    if (status != STATUS_OK) {
        Error ignored;
        return body_follow(scene, node, FIELDS_SPACE, FOLLOW_REPARENT, &ignored) == STATUS_OK
                   ? status
                   : STATUS_INVALID;
    }
    const int64_t bodies = (int64_t)node->bodies_below + (node->body != 0);
    body_count_below(old_parent, -bodies);
    body_count_below(parent, bodies);
    return STATUS_OK;
}

Status node_set_parent(Scene *scene, NodeId id, NodeId parent, Error *error) {
    Node *node = state_node(scene, id);
    Node *above = state_node(scene, parent);
    Status status = check_new_parent(node, above, error);
    if (status == STATUS_OK) {
        status = check_ids_left(scene, error);
    }
    if (status == STATUS_OK) {
        status = move_bodies_under(scene, node, above, error);
    }
    if (status != STATUS_OK) {
        return status;
    }
    const PlayerId old_audience = node->audience;
    const bool was_veiled = node->is_veiled;
    unlink_node(node);
    link_last(node, above);
    scene->work +=
        3 * (uint64_t)WORK_TO_VISIT * node_inherit(node); // With the checks and the marks.
    // Spending an id sorts it after every present sibling, and before every later one.
    state_store_word(scene, node, WORD_ORDER, ++scene->last_id);
    state_mark(scene, node, FIELD_OF_WORD(WORD_PARENT));
    if (node->audience != old_audience || was_veiled || node->is_veiled) {
        for (Node *below = node; below; below = state_next_node(below, node)) {
            state_mark(scene, below, FIELD_OF_WORD(WORD_PARENT));
        }
    }
    return STATUS_OK;
}

static NodeId id_of(const Node *node) {
    return node ? node->id : 0;
}

NodeId node_parent(const Scene *scene, NodeId id) {
    return id_of(state_node(scene, id)->parent);
}

NodeId node_first_child(const Scene *scene, NodeId id) {
    return id_of(state_node(scene, id)->first_child);
}

NodeId node_next_sibling(const Scene *scene, NodeId id) {
    return id_of(state_node(scene, id)->next);
}

NodeId node_find(const Scene *scene, NodeId top, const char *name, NodeId after) {
    const Node *root = state_node(scene, top);
    const Node *node = after ? state_node(scene, after) : root;
    do {
        node = state_next_node(node, root);
    } while (node && !(node->name && strcmp((const char *)node->name->bytes, name) == 0));
    return id_of(node);
}
