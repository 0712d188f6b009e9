// Applies the players' drives to their nodes. Most act in scene_apply_drives. A platformer acts on
// either side of the physics step, when it is known where actions are taking the platforms.
#pragma once

#include "server/sim/scene.h"
#include "shared/content/game_info.h"

// The settings that platformers' bodies have outside the step.
typedef struct {
    uint32_t count;
    struct {
        uint32_t player; // Their place in the scene.
        float friction;
        bool allows_rotation;
    } items[GAME_PLAYERS_MAX];
} Walkers;

// No rule may run between these two.
void driving_before_physics(Scene *scene, float seconds, Walkers *walkers);
void driving_after_physics(Scene *scene, float seconds, const Walkers *walkers);

// Lets a node's body through the one-way bodies that it rests on. False if it rests on none.
bool driving_drop_through(Scene *scene, NodeId id);
