#include "server/sim/clone.h"

#include "server/sim/action_parts.h"
#include "server/sim/state.h"

// Where the next entry of each list goes.
typedef struct {
    Scene *scene;
    ClonedNode *node;
    ClonedRun *run;
    Error *error;
} Cloner;

static size_t memory_bytes(const Run *run) {
    return run->action->memory * sizeof *run->memory;
}

CloneSize clone_measure(const Scene *scene, NodeId top) {
    CloneSize size = {0};
    const Node *root = state_node(scene, top);
    for (const Node *node = root; node; node = state_next_node(node, root)) {
        size.nodes++;
        size.bytes += node->body ? world_body_bytes(scene->world, node->body) : 0;
        uint32_t earlier = 0; // Starting a run walks past those before it.
        for (const Run *run = node->runs; run; run = run->next_on_node) {
            size.runs += run != scene->playing;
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
    *cloner->run++ = (ClonedRun){original->id, id};
    return STATUS_OK;
}

static Status copy_tree(Cloner *cloner, const Node *original, NodeId parent) {
    ClonedNode *entry = cloner->node++;
    entry->original = original->id;
    Status status = node_create(cloner->scene, parent, &entry->copy, cloner->error);
    if (status != STATUS_OK) {
        return status;
    }
    Node *copy = state_node(cloner->scene, entry->copy);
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

Status clone_tree(Scene *scene, NodeId top, ClonedNode *nodes, ClonedRun *runs, Error *error) {
    const Node *original = state_node(scene, top);
    if (!original->parent) {
        return error_set(error, STATUS_INVALID,
                         "the scene and the huds cannot be cloned; clone their :children()");
    }
    Cloner cloner = {scene, nodes, runs, error};
    const Status status = copy_tree(&cloner, original, original->parent->id);
    if (status != STATUS_OK) {
        node_remove(scene, nodes[0].copy);
    }
    return status;
}
