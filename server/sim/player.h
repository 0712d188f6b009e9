// Who is in the match, what their controls say, and the nodes that they drive. But for player_find,
// player_leave and player_queue_input, every id given here must be of a player who is present.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "server/sim/scene.h"
#include "shared/base/random.h"
#include "shared/content/game_info.h"
#include "shared/motion/drive.h"
#include "shared/motion/input.h"

typedef struct {
    PlayerId id;
    char name[PLAYER_NAME_BYTES];
    bool is_bot;
    bool connected;
    InputFrame input;  // This tick's.
    uint32_t pressed;  // The buttons that went down in this tick, even if they are up again.
    uint32_t released; // Likewise, those that came up.
    NodeId hud;        // Zero until player_hud makes it.
    NodeId driven;     // Zero, or a node that exists.
    Drive drive;
    DriveState drive_state; // A body has its own velocity and spin.

    InputFrame queued;
    uint32_t queued_pressed;
    uint32_t queued_released;
    Random random; // A bot's whims.
} Player;

// The caller chooses `id`, which is above that of everyone who joined before, so that a join can be
// promised before it happens. A long name is cut. STATUS_FULL at GAME_PLAYERS_MAX.
MUST_USE Status player_join(Scene *scene, PlayerId id, const char *name, bool is_bot, Error *error);
void player_leave(Scene *scene, PlayerId id); // Removes their hud, and lets go of what they drive.

// What these give lasts until someone joins or leaves.
const Player *player_find(const Scene *scene, PlayerId id);  // NULL if they are not here.
const Player *player_at(const Scene *scene, uint32_t index); // In joining order.
uint32_t player_count(const Scene *scene);

void player_set_connected(Scene *scene, PlayerId id, bool connected);

// Input from the next tick on, until more is queued. Of several frames for one tick the last
// counts, but a press in any of them is seen. Ignores a player who is not here.
void player_queue_input(Scene *scene, PlayerId id, const InputFrame *frame);
// Input from this tick on: for bots, and for someone who has just joined.
void player_set_input(Scene *scene, PlayerId id, const InputFrame *frame);
// Sets this tick's input from the player's own generator, as a restless person might.
void player_improvise(Scene *scene, PlayerId id);

// A root in screen space that this player alone is sent.
MUST_USE Status player_hud(Scene *scene, PlayerId id, NodeId *out, Error *error);

// From now on the player's input moves `node`, through its body if it has one. This replaces
// their last drive; a `node` of zero only ends it, and `drive` may then be NULL. A node that is let
// go stops.
MUST_USE Status player_drive(Scene *scene, PlayerId id, NodeId node, const Drive *drive,
                             Error *error);
