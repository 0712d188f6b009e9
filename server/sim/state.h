// What a scene is made of, for this folder alone. Pointers and slots are only indexes into the
// state: no result depends on one, and a save has ids in their place.
#pragma once

#include "server/sim/body.h"
#include "server/sim/node.h"
#include "server/sim/observe.h"
#include "server/sim/player.h"
#include "server/sim/runner.h"
#include "server/sim/stage.h"
#include "shared/base/array.h"
#include "shared/base/id_map.h"
#include "shared/math/transform.h"

enum {
    NODES_PER_PAGE = 8,
    MICROSECONDS_PER_SECOND = 1000000,
    ADDITIVE_FIELDS = NUMBER_ROTATION + 1, // x, y and rotation, which `_by` actions move.
};

#define FIELDS_POSITION (FIELD_OF_NUMBER(NUMBER_X) | FIELD_OF_NUMBER(NUMBER_Y))
#define FIELDS_POSE (FIELDS_POSITION | FIELD_OF_NUMBER(NUMBER_ROTATION))
#define FIELDS_SPACE \
    (FIELDS_POSE | FIELD_OF_NUMBER(NUMBER_SCALE_X) | FIELD_OF_NUMBER(NUMBER_SCALE_Y))

typedef struct LevelChanges LevelChanges;
typedef struct Node Node;
typedef struct Run Run;
typedef struct Steering Steering;
typedef struct WaitingEvent WaitingEvent;

typedef struct {
    uint32_t categories[TOUCH_KIND_COUNT]; // Those with a handler.
    Handler handlers[];                    // One for each bit above, in the same order.
} Listeners;

// What a moving body touches on each tick comes first, to share a cache line with x and y.
struct Node {
    _Alignas(64) Node *parent;
    Run *runs; // In the order that they were started.
    NodeId id; // Zero in an empty slot.
    uint32_t slot;
    uint32_t change;       // Its place among the scene's changes, if the slot there is this one.
    uint32_t bodies_below; // Not counting its own.
    BodyId body;
    Appearance appearance;

    Node *first_child;
    Node *next;     // Its next sibling or, in an empty slot, the next empty one.
    Node *previous; // The first child's is the last.
    Blob *name;
    Listeners *listeners;
    uint64_t exceptions; // To `is_private`: a bit for each player, by their place in the list.
    PlayerId audience;
    Handler on_tap;
    float time_scale;
    float clock_speed;            // Of its actions, once its ancestors have had their say.
    float carry[ADDITIVE_FIELDS]; // What rounding took from `_by` actions, to be given back.
    uint8_t depth;
    bool paused;
    bool in_screen_space;
    bool was_driven;
    bool is_private; // Hidden from players, rather than shown to them.
    bool is_veiled;  // It or an ancestor is private, or has exceptions.
};

// One playing of an action. Every duration is known beforehand, so its clock says where it is.
struct Run {
    RunId id;
    Action *action;
    Node *node; // NULL for a timer.
    Run *next_on_node;
    Blob *key;
    JugglerId juggler;
    int64_t clock;                 // In millionths of a tick, so that no tick rate rounds.
    int64_t played;                // The microsecond that it has been played up to, or -1.
    int64_t wake;                  // The clock at which it next has anything to do.
    FieldSet lost;                 // Taken from its present tweens by later runs.
    double shift[ADDITIVE_FIELDS]; // What `_by` actions have added since those tweens began.
    bool cancelled;
    double memory[]; // What its present steps remember, such as where a tween began.
};

typedef struct {
    RunId id;
    Run *run; // NULL once it is over.
} RunEntry;

typedef struct {
    Blob *name;
    float speed;
    bool paused;
} Juggler;

enum { WORK_TO_VISIT = 2, WORK_TO_MOVE_BODY = 12 };

struct Scene {
    SceneOptions options;
    uint32_t tick;
    Presented presented;
    bool is_starved;           // A change that cannot fail was left undone for want of memory.
    uint64_t work;             // See node_work.
    uint64_t action_work_ends; // What `work` may reach while this tick's actions run.

    ARRAY(Node *) pages; // Nodes never move, so a handler cannot leave a pointer dangling.
    Node *root;
    Node *empty;
    IdMap slots;
    uint32_t node_count;
    NodeId last_id;
    ARRAY(NodeChange) changes; // With room for every slot.

    ARRAY(RunEntry) runs; // In order of id.
    Run *playing;
    RunId last_run;
    uint32_t run_count;
    size_t run_bytes; // The sum of their actions' action_bytes.
    ARRAY(Juggler) jugglers;

    World *world;
    WorldScratch *own_scratch;
    float physics_speed;
    ARRAY(Node *) movers; // The nodes of the last step's moves: a guess at those of the next.
    Steering *steering;   // NULL while nothing is steered.

    LevelChanges *level_changes; // NULL until a map is changed.

    ARRAY(Player) players;
    PlayerId last_player;

    ARRAY(WaitingEvent) events;
    uint32_t oldest_event;
    uint32_t events_taken;
};

static inline Node *state_node_at(const Scene *scene, uint32_t slot) {
    return &scene->pages.items[slot / NODES_PER_PAGE][slot % NODES_PER_PAGE];
}

static inline Node *state_find_node(const Scene *scene, NodeId id) {
    uint32_t slot;
    return id != 0 && id_map_get(&scene->slots, id, &slot) ? state_node_at(scene, slot) : NULL;
}

static inline Node *state_node(const Scene *scene, NodeId id) {
    Node *node = state_find_node(scene, id);
    REQUIRE(node);
    return node;
}

// The node after this one in tree order, or NULL at the end of what lies below `top`.
static inline Node *state_next_node(const Node *node, const Node *top) {
    if (node->first_child) {
        return node->first_child;
    }
    while (node != top && !node->next) {
        node = node->parent;
    }
    return node == top ? NULL : node->next;
}

// The same through all the trees, from `scene->root`: the scene, the hud, then each player's hud.
static inline Node *state_next_in_scene(const Scene *scene, const Node *node) {
    if (node->first_child) {
        return node->first_child;
    }
    while (node->parent && !node->next) {
        node = node->parent;
    }
    if (node->parent) {
        return node->next;
    }
    if (node == scene->root) {
        return state_node(scene, SCENE_HUD);
    }
    for (uint32_t i = 0; i < scene->players.count; i++) {
        const Player *player = &scene->players.items[i];
        if (player->hud && player->id > node->audience) {
            return state_node(scene, player->hud);
        }
    }
    return NULL;
}

static inline void state_mark(Scene *scene, Node *node, FieldSet fields) {
    NodeChange *changes = scene->changes.items;
    if (node->change < scene->changes.count && changes[node->change].slot == node->slot) {
        changes[node->change].fields |= fields;
    } else if (fields) {
        node->change = scene->changes.count++;
        changes[node->change] = (NodeChange){.slot = node->slot, .fields = fields};
    }
}

// Stores a number, within the limit. It leaves bodies to the caller.
static inline void state_store(Scene *scene, Node *node, NumberField field, double value) {
    const double limit = (double)NUMBER_LIMIT;
    const float stored = (float)(value > limit ? limit : value >= -limit ? value : -limit);
    if (field < (NumberField)ADDITIVE_FIELDS) {
        node->carry[field] = 0;
    }
    if (node->appearance.numbers[field] != stored) {
        node->appearance.numbers[field] = stored;
        state_mark(scene, node, FIELD_OF_NUMBER(field));
    }
}

static inline void state_store_word(Scene *scene, Node *node, WordField field, uint32_t value) {
    if (node->appearance.words[field] != value) {
        node->appearance.words[field] = value;
        state_mark(scene, node, FIELD_OF_WORD(field));
    }
}

// Clients do not draw the node between where it was and where this tick leaves it.
static inline void state_count_teleport(Scene *scene, Node *node) {
    state_store_word(scene, node, WORD_TELEPORTS, node->appearance.words[WORD_TELEPORTS] + 1);
}

static inline Vec2 state_pair(const Node *node, NumberField first) {
    return (Vec2){node->appearance.numbers[first], node->appearance.numbers[first + 1]};
}

// node.c
MUST_USE Status node_create_root(Scene *scene, bool in_screen_space, PlayerId audience, Node **out,
                                 Error *error);
void node_remove_tree(Scene *scene, Node *node); // Even a root.
// Works out again what it and all below it take from their parents. Gives their number.
uint32_t node_inherit(Node *top);
void node_free_all(Scene *scene);

// fields.c
MUST_USE Status node_check_number(NumberField field, double value, Error *error);
MUST_USE Status node_check_range(const char *name, double value, double most, Error *error);

// geometry.c
typedef struct {
    Transform transform; // To its root's space.
    float rotation;      // Of its x axis there, whole turns included.
    float handedness;    // -1 if it is mirrored, so that its angles turn the other way; else 1.
} Space;

Space geometry_space(const Node *node);

// body.c
typedef enum {
    FOLLOW_PLACE,    // At once, pushing nothing.
    FOLLOW_CARRY,    // In the next step, as a moving wall.
    FOLLOW_REPARENT, // As FOLLOW_PLACE, and dynamic bodies below come too.
} Follow;

// Brings the bodies on and below a node into line, after a change to these fields of it.
MUST_USE Status body_follow(Scene *scene, Node *node, FieldSet fields, Follow how, Error *error);
MUST_USE Status body_follow_below(Scene *scene, Node *node, Follow how, Error *error);
void body_pull_node(Scene *scene, Node *node); // The reverse: puts the node where its body is.
void body_count_below(Node *first_ancestor, int64_t change);
void body_remove(Scene *scene, Node *node);
Handler body_listener(const Node *node, TouchKind kind, uint32_t category);

// runner.c
// runner_start, or with no node a timer. The new run is the last of the scene's.
MUST_USE Status runner_add(Scene *scene, Node *node, Action *action, RunOptions options, RunId *out,
                           Error *error);
void runner_stop(Scene *scene, Run *run);
float runner_speed(const Scene *scene, const Run *run);
void runner_free_all(Scene *scene);

// steering.c and steering_step.c
MUST_USE Status steering_step(Scene *scene, float seconds, Error *error); // If it has `steering`.
size_t steering_bytes(const Scene *scene);
void steering_free(Scene *scene);

// playback.c
// Plays a run from where it was up to its clock. `*steps` counts the work of the whole tick.
MUST_USE Status playback_advance(Scene *scene, Run *run, uint32_t *steps, Error *error);

// events.c
void events_free(Scene *scene);

// cameras.c
void cameras_forget_node(Scene *scene, NodeId id); // While it can still be read.
void cameras_clear(Scene *scene); // For a new scene, once what is not kept has been removed.

// visibility.c
bool visibility_shows_node(const Scene *scene, const Node *node, PlayerId player);
void visibility_forget_player(Scene *scene, PlayerId player); // Just before they leave the list.

// player.c
void player_forget_node(Scene *scene, NodeId id);
