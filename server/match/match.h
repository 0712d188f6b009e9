// One playing of a game. A match is a pure function of its game, its seed and the calls made here:
// it reads no clock, socket or file. It belongs to one thread.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "server/match/game.h"
#include "shared/base/error.h"
#include "shared/base/writer.h"
#include "shared/motion/input.h"
#include "shared/node/gesture.h"

enum { MATCH_ENCODING_BYTES_MAX = 256 << 20 };

typedef struct Match Match;
typedef struct Scene Scene;

// Scratch memory that holds nothing between ticks, so that all the matches of one thread can share
// it. It must outlive them.
typedef struct MatchWorkspace MatchWorkspace;

MatchWorkspace *match_workspace_create(void);            // NULL when memory runs out.
void match_workspace_destroy(MatchWorkspace *workspace); // Accepts NULL.

// Called as each part of a tick begins, and with MATCH_PHASE_NONE as it ends, so that a caller with
// a clock can time them. It holds for all the workspace's matches. NULL turns it off.
typedef enum {
    MATCH_PHASE_RULES,
    MATCH_PHASE_ACTIONS,
    MATCH_PHASE_PHYSICS,
    MATCH_PHASE_NONE
} MatchPhase;
typedef void MatchPhaseHook(void *context, MatchPhase phase);
void match_workspace_set_hook(MatchWorkspace *workspace, MatchPhaseHook *hook, void *context);

// One line that the rules printed, without its newline. It may hold any bytes.
typedef void MatchPrint(void *context, const char *text, size_t size);

typedef struct {
    uint64_t seed;             // Any value, zero included.
    MatchWorkspace *workspace; // NULL gives the match one of its own.
    MatchPrint *print;         // NULL drops what is printed.
    void *print_context;
    // Asked often while the rules run, with `print_context`, unless it is NULL. True fails the
    // match.
    bool (*is_overdue)(void *context, bool is_loading);
    struct RulesObserver *observer; // For server/check. Usually NULL.
    // Keeps what match_reload needs to go on after an error in the rules. An error in game.start()
    // then does not fail match_create: it gives a match that has failed, and still takes joins.
    bool recoverable;
} MatchOptions;

MatchOptions match_default_options(void);

// Loads the rules and runs game.start(), which is tick 0. `game` must outlive the match. The caller
// owns `*out`, which is NULL on failure.
MUST_USE Status match_create(const Game *game, const MatchOptions *options, Match **out,
                             Error *error);
void match_destroy(Match *match); // Accepts NULL.

// Joins and departures wait for the start of the next tick, and then happen in the order asked.
// Player ids rise from 1 and are never used twice. A name is cut to fit PLAYER_NAME_BYTES. Returns
// STATUS_FULL, changing nothing, when match_player_count() is already the game's max_players.
MUST_USE Status match_join(Match *match, const char *name, bool is_bot, uint32_t *player,
                           Error *error);
// These do nothing for a player who has left, or was never there. A player whose join is still
// waiting counts as there.
void match_leave(Match *match, uint32_t player);
void match_set_connected(Match *match, uint32_t player, bool connected); // True at first.
// It holds from the next tick until it is set again. Bots make their own, and ignore this.
void match_set_input(Match *match, uint32_t player, const InputFrame *frame);
// How many ticks behind the next one this player's picture was when they gave its input, for
// queries with `seen_by`. It holds until it is set again.
void match_set_view_delay(Match *match, uint32_t player, uint32_t ticks);
// A tap or a change to a widget, which may be of any node: the next tick drops it unless the player
// could have made it. False if it is dropped now, as they are not in the match or have made too
// many.
bool match_add_gesture(Match *match, uint32_t player, const Gesture *gesture);

// Runs one tick. A failure is an error in the rules, with file, line and traceback: the match is
// then finished, and every later call gives the same error. A match that its rules have finished
// stays as it is.
MUST_USE Status match_tick(Match *match, Error *error);

bool match_finished(const Match *match);         // By match:finish(), or by an error.
uint32_t match_current_tick(const Match *match); // How many have run.
uint32_t match_player_count(const Match *match); // With bots, once all that waits has happened.
uint32_t match_bot_count(const Match *match);    // Likewise.
uint32_t match_node_count(const Match *match);   // Those that the rules added and have not removed.
size_t match_memory_bytes(const Match *match);   // Lua and the scene, without the workspace.
const Game *match_game(const Match *match);
Scene *match_scene(Match *match); // For server/sim/observe.h. It lasts as long as the match.

// Writes the whole state, between ticks, as one msgpack value: [version, seed, last player's id,
// the arrivals, the rules with their scene, the gestures if any wait, where bodies have been]. It
// fails, naming the place, if the rules have stored what cannot be saved, such as a function, or
// have changed what they made at load time.
MUST_USE Status match_encode(Match *match, Writer *writer, Error *error);
MUST_USE Status match_hash(Match *match, uint64_t *hash, Error *error); // Of that value.

// As match_create, but goes on from that value, which may come from anyone, instead of running
// game.start(). The seed is the saved one. The game's files may have changed since: a texture,
// handler or the like that the match uses and the game has lost is an error that names it.
MUST_USE Status match_restore(const Game *game, const MatchOptions *options, const void *bytes,
                              size_t size, Match **out, Error *error);

void match_warm(const Match *match); // What each tick reads.
