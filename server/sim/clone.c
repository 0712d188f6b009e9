#include "server/sim/clone.h"

#include "server/sim/action_parts.h"
#include "server/sim/state.h"
#include "server/sim/steering_state.h"
#include "shared/node/stack.h"
#include "shared/physics/joint.h"

// Where the next entry of each list goes.
typedef struct {
    Scene *scene;
    Cloned *node;
    Cloned *run;
    Error *error;
} Cloner;

static size_t memory_bytes(const Run *run) {
    return run->action->memory * sizeof *run->memory;
}

Clone clone_measure(const Scene *scene, NodeId top) {
    Clone size = {0};
    const Node *root = state_node(scene, top);
    for (const Node *node = root; node; node = state_next_node(node, root)) {
        size.counts[CLONED_NODES]++;
        if (node->body) {
            size.bytes += world_body_bytes(scene->world, node->body);
            size.counts[CLONED_JOINTS] += world_body_joints(scene->world, node->body, NULL);
        }
        uint32_t earlier = 0; // Starting a run walks past those before it.
        for (const Run *run = node->runs; run; run = run->next_on_node) {
            size.counts[CLONED_RUNS] += run != scene->playing;
            size.bytes += memory_bytes(run) + earlier++ * sizeof(Run *);
        }
    }
    return size;
}

static void copy_fields(const Node *original, Node *copy) {
    const Appearance *source = &original->appearance;
    memcpy(copy->appearance.numbers, source->numbers, sizeof source->numbers);
    copy->appearance.words[WORD_TEXTURE] = source->words[WORD_TEXTURE];
    copy->appearance.words[WORD_FLAGS] = source->words[WORD_FLAGS];
    for (int field = 0; field < DECLARED_COUNT; field++) {
        copy->appearance.declared[field] = blob_retain(source->declared[field]);
    }
    memcpy(copy->carry, original->carry, sizeof copy->carry);
    copy->name = blob_retain(original->name);
    copy->on_tap = original->on_tap;
    copy->time_scale = original->time_scale;
    copy->paused = original->paused;
    copy->is_private = original->is_private;
    copy->exceptions = original->exceptions;
    node_inherit(copy);
}

static Status copy_body(const Cloner *cloner, const Node *original, Node *copy) {
    if (original->listeners) {
        const uint32_t *categories = original->listeners->categories;
        const int count = __builtin_popcount(categories[TOUCH_CONTACT]) +
                          __builtin_popcount(categories[TOUCH_SEPARATION]);
        const size_t bytes = sizeof(Listeners) + (size_t)count * sizeof(Handler);
        copy->listeners = malloc(bytes);
        if (!copy->listeners) {
            return error_set(cloner->error, STATUS_NO_MEMORY, "no memory for a contact handler");
        }
        memcpy(copy->listeners, original->listeners, bytes);
    }
    const Status status = world_clone_body(cloner->scene->world, original->body, copy->id,
                                           &copy->body, cloner->error);
    if (status == STATUS_OK) {
        body_count_below(copy->parent, 1);
    }
    return status;
}

static Status copy_run(Cloner *cloner, const Run *original, const Node *owner) {
    Scene *scene = cloner->scene;
    const RunOptions options = {.key = original->key ? (const char *)original->key->bytes : NULL,
                                .juggler = original->juggler};
    RunId id = 0;
    const Status status =
        runner_start(scene, owner->id, original->action, options, &id, cloner->error);
    if (status != STATUS_OK) {
        return status;
    }
    Run *copy = scene->runs.items[scene->runs.count - 1].run;
    copy->clock = original->clock;
    copy->played = original->played;
    copy->wake = original->wake;
    copy->lost = original->lost;
    memcpy(copy->shift, original->shift, sizeof copy->shift);
    memcpy(copy->memory, original->memory, memory_bytes(original));
    *cloner->run++ = (Cloned){original->id, id};
    return STATUS_OK;
}

static Status copy_tree(Cloner *cloner, const Node *original, NodeId parent) {
    NodeId id = 0;
    Status status = node_create(cloner->scene, parent, &id, cloner->error);
    *cloner->node++ = (Cloned){original->id, id};
    if (status != STATUS_OK) {
        return status;
    }
    Node *copy = state_node(cloner->scene, id);
    copy_fields(original, copy);
    if (original->body) {
        status = copy_body(cloner, original, copy);
    }
    // Half-way through its step, the playing run has no place that a copy could go on from.
    for (const Run *run = original->runs; run && status == STATUS_OK; run = run->next_on_node) {
        status = run == cloner->scene->playing ? STATUS_OK : copy_run(cloner, run, copy);
    }
    for (const Node *child = original->first_child; child && status == STATUS_OK;
         child = child->next) {
        status = copy_tree(cloner, child, copy->id);
    }
    return status;
}

static int compare_originals(const void *a, const void *b) {
    const uint64_t one = ((const Cloned *)a)->original;
    const uint64_t other = ((const Cloned *)b)->original;
    return (one > other) - (one < other);
}

// Oldest first, so that the copies are solved in the order of their originals.
static void list_joints(const Scene *scene, const Clone *clone) {
    Cloned *entry = clone->lists[CLONED_JOINTS];
    for (uint32_t i = 0; i < clone->counts[CLONED_NODES]; i++) {
        const BodyId body = body_of(scene, (NodeId)clone->lists[CLONED_NODES][i].original);
        JointId ids[BODY_JOINTS_MAX];
        for (uint32_t left = body ? world_body_joints(scene->world, body, ids) : 0; left-- > 0;) {
            *entry++ = (Cloned){ids[left], 0};
        }
    }
    qsort(clone->lists[CLONED_JOINTS], clone->counts[CLONED_JOINTS], sizeof *entry,
          compare_originals);
}

static Status copy_joint(Scene *scene, const IdMap *copies, Cloned *entry, Error *error) {
    const JointState state = world_joint_state(scene->world, (JointId)entry->original);
    BodyId bodies[JOINT_ENDS];
    for (int end = 0; end < JOINT_ENDS; end++) {
        NodeId owner = 0;
        if (!state.owners[end] || !id_map_get(copies, state.owners[end], &owner)) {
            return STATUS_OK;
        }
        bodies[end] = body_of(scene, owner);
    }
    JointId id = 0;
    const Status status =
        world_clone_joint(scene->world, (JointId)entry->original, bodies, &id, error);
    entry->copy = id;
    return status;
}

static NodeId copy_or_same(const IdMap *copies, NodeId original) {
    NodeId copy = 0;
    return original && id_map_get(copies, original, &copy) ? copy : original;
}

// The copy wanders by its own whims, or a cloned flock would move as one.
static Status copy_steering(Scene *scene, const IdMap *copies, Cloned node, Error *error) {
    const Steerer *original = steering_find(scene, (NodeId)node.original);
    if (!original) {
        return STATUS_OK;
    }
    SteeringOptions options = original->options;
    for (BehaviorKind kind = 0; kind < BEHAVIOR_COUNT; kind++) {
        options.behaviors[kind].node = copy_or_same(copies, options.behaviors[kind].node);
    }
    const Vec2 velocity = original->velocity;
    const Status status = steering_start(scene, (NodeId)node.copy, &options, error);
    if (status == STATUS_OK) {
        steering_find(scene, (NodeId)node.copy)->velocity = velocity;
    }
    return status;
}

static Status copy_stack(Scene *scene, const IdMap *copies, NodeId copy, Error *error) {
    const Blob *declared = node_appearance(scene, copy)->declared[DECLARED_VIEWING];
    Stack stack;
    if (!declared || !stack_decode(declared, &stack)) {
        return STATUS_OK;
    }
    for (uint32_t i = 0; i < stack.near_count; i++) {
        stack.near[i] = copy_or_same(copies, stack.near[i]);
    }
    Blob *blob = NULL;
    const Status status = stack_encode(&stack, &blob, error);
    if (status == STATUS_OK) {
        node_declare(scene, copy, DECLARED_VIEWING, blob);
    }
    blob_release(blob);
    return status;
}

// What leads from one node to another, once they all have their copies.
static Status copy_links(Scene *scene, const Clone *clone, Error *error) {
    IdMap copies = {0};
    Status status = STATUS_OK;
    const Cloned *nodes = clone->lists[CLONED_NODES];
    for (uint32_t i = 0; i < clone->counts[CLONED_NODES] && status == STATUS_OK; i++) {
        if (!id_map_put(&copies, (NodeId)nodes[i].original, (NodeId)nodes[i].copy)) {
            status = error_set(error, STATUS_NO_MEMORY, "no memory to clone a node");
        }
    }
    for (uint32_t i = 0; i < clone->counts[CLONED_NODES] && status == STATUS_OK; i++) {
        status = copy_steering(scene, &copies, nodes[i], error);
        if (status == STATUS_OK) {
            status = copy_stack(scene, &copies, (NodeId)nodes[i].copy, error);
        }
    }
    list_joints(scene, clone);
    for (uint32_t i = 0; i < clone->counts[CLONED_JOINTS] && status == STATUS_OK; i++) {
        status = copy_joint(scene, &copies, &clone->lists[CLONED_JOINTS][i], error);
    }
    id_map_free(&copies);
    return status;
}

Status clone_tree(Scene *scene, NodeId top, const Clone *clone, Error *error) {
    const Node *original = state_node(scene, top);
    if (!original->parent) {
        return error_set(error, STATUS_INVALID,
                         "the scene and the huds cannot be cloned; clone their :children()");
    }
    Cloner cloner = {scene, clone->lists[CLONED_NODES], clone->lists[CLONED_RUNS], error};
    Status status = copy_tree(&cloner, original, original->parent->id);
    if (status == STATUS_OK) {
        status = copy_links(scene, clone, error);
    }
    if (status != STATUS_OK) {
        node_remove(scene, (NodeId)clone->lists[CLONED_NODES][0].copy);
    }
    return status;
}

Status clone_gather(Scene *scene, const Clone *clone, Error *error) {
    const Cloned *nodes = clone->lists[CLONED_NODES];
    Node *top = state_node(scene, (NodeId)nodes[0].copy);
    for (uint32_t i = 1; top->bodies_below && i < clone->counts[CLONED_NODES]; i++) {
        const float *numbers = node_appearance(scene, (NodeId)nodes[i].original)->numbers;
        Node *copy = state_node(scene, (NodeId)nodes[i].copy);
        for (NumberField field = NUMBER_X; copy->body && field <= NUMBER_ROTATION; field++) {
            state_store(scene, copy, field, (double)numbers[field]);
        }
    }
    return top->bodies_below ? body_follow_below(scene, top, FOLLOW_REPARENT, error) : STATUS_OK;
}
