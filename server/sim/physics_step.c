// Steps the world, moves the nodes after their bodies, and calls the contact handlers.
#include "server/sim/driving.h"
#include "server/sim/state.h"

enum { PREFETCH_AHEAD = 12 }; // For a scene too large to have been warmed.

// The same bodies tend to move on every tick, which saves looking each one up.
static Node *find_mover(const Scene *scene, Node **guess, NodeId id) {
    if (!*guess || (*guess)->id != id) {
        *guess = state_node(scene, id);
    }
    return *guess;
}

static void copy_move(Scene *scene, Node *node, const BodyMove *move) {
    float *numbers = node->appearance.numbers;
    const bool turned = numbers[NUMBER_ROTATION] != move->rotation;
    numbers[NUMBER_X] = move->position.x;
    numbers[NUMBER_Y] = move->position.y;
    numbers[NUMBER_ROTATION] = move->rotation;
    state_mark(scene, node, turned ? FIELDS_POSE : FIELDS_POSITION);
}

static Status apply_moves(Scene *scene, const StepReport *report, Error *error) {
    if (!array_reserve(&scene->movers, report->move_count)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to move the nodes");
    }
    scene->movers.count = report->move_count;
    uint32_t carried = 0;
    const Node *root = scene->root;
    Node **guess = scene->movers.items;
    const BodyMove *move = report->moves;
    for (uint32_t left = report->move_count; left > 0; left--, move++, guess++) {
        if (left > PREFETCH_AHEAD) {
            __builtin_prefetch(guess[PREFETCH_AHEAD], 1);
        }
        Node *node = find_mover(scene, guess, move->owner);
        if (node->parent == root) {
            copy_move(scene, node, move);
        } else {
            body_pull_node(scene, node);
        }
        carried |= node->bodies_below;
    }
    // A parent may come after its child above, so what lies below a mover is put right afterwards.
    Status status = STATUS_OK;
    for (uint32_t i = 0; carried && i < report->move_count && status == STATUS_OK; i++) {
        Node *node = scene->movers.items[i];
        if (node->bodies_below) {
            status = body_follow_below(scene, node, FOLLOW_CARRY, error);
        }
    }
    return status;
}

static bool is_among(Handler handler, const Handler *handlers, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (handlers[i] == handler) {
            return true;
        }
    }
    return false;
}

// Any handler may remove either node or its body, so both are looked up afresh for each.
static Status tell(Scene *scene, NodeId id, NodeId other_id, TouchKind kind, const Hit *hit,
                   Error *error) {
    const SceneHooks *hooks = &scene->options.hooks;
    Handler called[BODY_CATEGORIES_MAX];
    uint32_t call_count = 0;
    for (uint32_t unseen = UINT32_MAX;;) {
        const Node *node = state_find_node(scene, id);
        const Node *other = state_find_node(scene, other_id);
        if (!node || !node->listeners || !other || !other->body) {
            return STATUS_OK;
        }
        const uint32_t matching = unseen & node->listeners->categories[kind] &
                                  world_body_settings(scene->world, other->body).category;
        if (!matching) {
            return STATUS_OK;
        }
        const uint32_t category = (uint32_t)__builtin_ctz(matching);
        const Handler handler = body_listener(node, kind, category);
        unseen &= ~(1U << category);
        if (!is_among(handler, called, call_count)) {
            called[call_count++] = handler;
            const Status status = hooks->contact(hooks->context, handler, id, other_id, hit, error);
            if (status != STATUS_OK) {
                return status;
            }
        }
    }
}

static Status tell_both(Scene *scene, const TouchEvent *event, Error *error) {
    const TouchKind kind = event->began ? TOUCH_CONTACT : TOUCH_SEPARATION;
    const Hit for_a = {event->point, vec2_subtract((Vec2){0, 0}, event->normal), event->impulse};
    const Hit for_b = {event->point, event->normal, event->impulse};
    const Status status = tell(scene, event->owner_a, event->owner_b, kind, &for_a, error);
    return status == STATUS_OK ? tell(scene, event->owner_b, event->owner_a, kind, &for_b, error)
                               : status;
}

Status scene_run_physics(Scene *scene, Error *error) {
    const float wanted = scene->physics_speed / (float)scene->options.tick_rate;
    const float seconds = wanted < 1 ? wanted : 1;
    StepReport report = {0};
    Status status = scene->steering ? steering_step(scene, seconds, error) : STATUS_OK;
    if (status != STATUS_OK) {
        return status;
    }
    Walkers walkers;
    driving_before_physics(scene, seconds, &walkers);
    status = world_step(scene->world, scene->options.scratch, seconds, &report, error);
    if (status == STATUS_OK) {
        status = apply_moves(scene, &report, error);
        driving_after_physics(scene, seconds, &walkers);
    }
    const uint32_t event_count = scene->options.hooks.contact ? report.event_count : 0;
    for (uint32_t i = 0; i < event_count && status == STATUS_OK; i++) {
        status = tell_both(scene, &report.events[i], error);
    }
    return status;
}
