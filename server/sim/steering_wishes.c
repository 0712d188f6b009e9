// The nine behaviours. Each wishes for a velocity, and the wishes are added up by weight.
#include "server/sim/steering_state.h"
#include "shared/base/hash.h"

#define ARRIVED 0.05f         // Points from the goal: near enough to stand still, and so to sleep.
#define LEAD_SECONDS_MAX 2.0f // A target's course says little about where it will be after this.

static const Vec2 NO_WISH = {0, 0};

typedef struct {
    const Scene *scene;
    const Node *node;
    Steerer *steerer;
    Bearing own;
    float speed;
    float seconds;
    CrowdSearch search; // The last that was made, and what it found.
    Neighbors neighbors;
    uint64_t work;
} Mind;

// A way for two things in one place to part: opposite for each, and different for each pair.
static Vec2 parting_way(NodeId id, NodeId other) {
    Random random = {id < other ? hash_add(id, other) : hash_add(other, id)};
    const Rotation way = rotation_from_angle(random_between(&random, 0, 2 * (float)ELEMENTARY_PI));
    return vec2_scale((Vec2){way.cosine, way.sine}, id < other ? 1 : -1);
}

static Vec2 away_from(const Mind *mind, Vec2 point, NodeId other) {
    const Vec2 way = vec2_unit(vec2_subtract(mind->own.position, point));
    return way.x != 0 || way.y != 0 ? way : parting_way(mind->node->id, other);
}

// It plans to brake at half of what it can, which leaves room for the length of a tick.
static Vec2 arrive(const Mind *mind, Vec2 offset, float stop) {
    const float left = vec2_length(offset) - stop;
    if (left < ARRIVED) {
        return NO_WISH;
    }
    const float braking = sqrtf(mind->steerer->options.acceleration * left);
    return vec2_scale(vec2_unit(offset),
                      lesser(mind->speed, lesser(braking, left / mind->seconds)));
}

// Where the target will be when the two could meet, at the rate that the gap can close.
static Vec2 foresee(const Mind *mind, Bearing target, bool fleeing) {
    const Vec2 offset = vec2_subtract(target.position, mind->own.position);
    const float distance = vec2_length(offset);
    const float receding = vec2_dot(target.velocity, vec2_unit(offset));
    const float across = vec2_cross(target.velocity, vec2_unit(offset));
    // Fleeing looks only halfway, or a threat foreseen to pass by would be run towards.
    const float closing =
        fleeing ? 2 * greater(mind->speed, vec2_length(target.velocity))
                : sqrtf(greater(mind->speed * mind->speed - across * across, 0)) - receding;
    const float lead =
        distance < closing * LEAD_SECONDS_MAX ? distance / closing : LEAD_SECONDS_MAX;
    return vec2_add_scaled(target.position, target.velocity, lead);
}

// A node that actions or the rules move has no velocity but what can be seen from tick to tick.
static void watch(const Mind *mind, Sighting *last, Bearing *target) {
    if (last->valid && target->velocity.x == 0 && target->velocity.y == 0) {
        target->velocity =
            vec2_scale(vec2_subtract(target->position, last->position), 1 / mind->seconds);
    }
    *last = (Sighting){target->position, true};
}

static Vec2 wish_for_target(const Mind *mind, const Behavior *behavior, BehaviorKind kind) {
    Bearing target = {.position = behavior->point};
    const bool fleeing = kind == BEHAVIOR_FLEE || kind == BEHAVIOR_EVADE;
    const bool leads = kind >= BEHAVIOR_PURSUE && behavior->node;
    if (behavior->node) {
        const Node *node = state_find_node(mind->scene, behavior->node);
        if (!node) {
            return NO_WISH;
        }
        target = steering_bearing(mind->scene, node);
    }
    if (leads) {
        watch(mind, &mind->steerer->sightings[kind - BEHAVIOR_PURSUE], &target);
    }
    const Vec2 offset = vec2_subtract(target.position, mind->own.position);
    if (vec2_length(offset) > behavior->within) {
        return NO_WISH;
    }
    if (kind == BEHAVIOR_ARRIVE) {
        return arrive(mind, offset, behavior->stop);
    }
    const Vec2 goal = leads ? foresee(mind, target, fleeing) : target.position;
    return vec2_scale(fleeing ? away_from(mind, goal, behavior->node)
                              : vec2_unit(vec2_subtract(goal, mind->own.position)),
                      mind->speed);
}

// The bend drifts at random, so the path is made of smooth curves. The course also gives way to
// the way that the node really goes, so that it does not fight walls or other wishes for long.
static Vec2 wander(const Mind *mind, const Behavior *behavior) {
    Steerer *steerer = mind->steerer;
    const float seconds = mind->seconds;
    const float nudge = random_between(&steerer->random, -1, 1) * sqrtf(3 * seconds);
    steerer->bend = within(steerer->bend * (1 - lesser(2 * seconds, 1)) + nudge, 1);
    const Vec2 course =
        vec2_add_scaled(steerer->course, vec2_unit(mind->own.velocity), lesser(2 * seconds, 0.5f));
    steerer->course = rotation_apply(rotation_from_angle(steerer->bend * behavior->turn * seconds),
                                     vec2_unit(course));
    return vec2_scale(steerer->course, mind->speed);
}

// One search serves each behaviour that has the same categories and no greater reach.
static uint32_t find_neighbors(Mind *mind, const Behavior *behavior) {
    if (mind->search.category != behavior->category || mind->search.radius < behavior->within) {
        mind->search = (CrowdSearch){mind->own.position, behavior->within, behavior->category,
                                     mind->node->id, mind->steerer->options.neighbors};
        crowd_find(&mind->scene->steering->crowd, &mind->search, &mind->neighbors);
        mind->work += mind->neighbors.work;
    }
    uint32_t count = mind->neighbors.count;
    while (count > 0 && mind->neighbors.items[count - 1].distance_squared >
                            behavior->within * behavior->within) {
        count--;
    }
    return count;
}

static Vec2 align(const Mind *mind, uint32_t count) {
    Vec2 sum = vec2_unit(mind->own.velocity);
    for (uint32_t i = 0; i < count; i++) {
        sum = vec2_add(sum, vec2_unit(mind->neighbors.items[i].member->velocity));
    }
    return vec2_unit(sum);
}

static Vec2 cohere(const Mind *mind, uint32_t count, float reach) {
    Vec2 sum = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        sum = vec2_add(
            sum, vec2_subtract(mind->neighbors.items[i].member->position, mind->own.position));
    }
    return count > 0 ? vec2_limit(vec2_scale(sum, 2 / (reach * (float)count)), 1) : NO_WISH;
}

static Vec2 separate(const Mind *mind, uint32_t count, float reach) {
    Vec2 sum = {0, 0};
    for (uint32_t i = 0; i < count; i++) {
        const Neighbor *neighbor = &mind->neighbors.items[i];
        sum = vec2_add_scaled(sum,
                              away_from(mind, neighbor->member->position, neighbor->member->owner),
                              2 * (1 - sqrtf(neighbor->distance_squared) / reach));
    }
    return vec2_limit(sum, 1);
}

static Vec2 wish_for_neighbors(Mind *mind, const Behavior *behavior, BehaviorKind kind) {
    const uint32_t count = behavior->within >= ARRIVED ? find_neighbors(mind, behavior) : 0;
    const Vec2 way = kind == BEHAVIOR_ALIGN    ? align(mind, count)
                     : kind == BEHAVIOR_COHERE ? cohere(mind, count, behavior->within)
                                               : separate(mind, count, behavior->within);
    return vec2_scale(way, mind->speed);
}

Vec2 steering_wish(const Scene *scene, const Node *node, Steerer *steerer, Bearing own,
                   float seconds, uint64_t *work) {
    Mind mind = {scene, node, steerer, own, steerer->options.speed, seconds, .work = 0};
    Vec2 sum = {0, 0};
    float fastest = 0;
    for (BehaviorKind kind = 0; kind < BEHAVIOR_COUNT; kind++) {
        const Behavior *behavior = &steerer->options.behaviors[kind];
        if (behavior->weight > 0) {
            const Vec2 wish = kind < BEHAVIOR_WANDER    ? wish_for_target(&mind, behavior, kind)
                              : kind == BEHAVIOR_WANDER ? wander(&mind, behavior)
                                                        : wish_for_neighbors(&mind, behavior, kind);
            sum = vec2_add_scaled(sum, wish, behavior->weight);
            fastest = greater(fastest, vec2_length(wish));
        }
    }
    *work += mind.work;
    // A weight wins arguments but adds no speed, so a heavy `arrive` still stops on its mark.
    return vec2_limit(sum, fastest);
}
