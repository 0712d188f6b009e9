// One match's Lua rules, bound to its scene. docs/rules.md describes what they can do.
//
// A failure's message is "file:line: what happened; the remedy", then a traceback if Lua was
// running. After one, the rules are fit only to be destroyed.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "server/rules/passbook.h"
#include "server/sandbox/sandbox.h"
#include "server/sim/scene.h"
#include "shared/base/error.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/content/catalog.h"
#include "shared/content/font_list.h"
#include "shared/content/game_info.h"
#include "shared/content/sound_list.h"

typedef struct Rules Rules;

// All of it is borrowed for as long as the rules last.
typedef struct {
    const char *name;
    const char *main_path; // game.lua, as it is spelt among the files.
    const SandboxFile *files;
    size_t file_count;
    const Catalog *catalog;
    const SoundList *sounds;
    EmitterLookup emitters;
    const struct LevelSet *levels; // NULL for none.
    const FontList *fonts;         // NULL for none.
} RulesSource;

// For those who look for mistakes. It must outlive the rules, and changes nothing that they can
// see.
typedef struct RulesObserver {
    Rules *rules; // Set as they are made, for rules_audit.
    void *context;
    // If set, an error in a handler is passed here, and the match goes on as if it had returned.
    void (*on_error)(void *context, const Error *error);
    SandboxWatcher *on_line; // If set, it follows the rules through this one tick.
    uint32_t tick;
} RulesObserver;

typedef struct {
    const RulesSource *source;
    RulesObserver *observer; // May be NULL.
    uint64_t seed;
    void (*print)(void *context, const char *text, size_t size); // May be NULL.
    bool (*is_overdue)(void *context, bool is_loading);          // Likewise.
    void *print_context;                                         // For both.
} RulesOptions;

// The handlers that the engine calls by itself.
typedef enum {
    STAGE_START,
    STAGE_JOIN,
    STAGE_LEAVE,
    STAGE_BOT,
    STAGE_UPDATE,
    STAGE_AFTER_ACTIONS,
    STAGE_AFTER_PHYSICS,
    STAGE_RELOADED,
    STAGE_MIGRATE,
    STAGE_SCORES,
    STAGE_COUNT,
} RulesStage;

// Runs game.lua and checks what it declares. The caller owns `*out`, which is NULL on failure.
MUST_USE Status rules_create(const RulesOptions *options, Rules **out, Error *error);
void rules_destroy(Rules *rules); // Accepts NULL. Destroy the scene first.

const GameInfo *rules_info(const Rules *rules);
struct Rewind *rules_rewind(const Rules *rules); // NULL unless the game declares game.rewind.
Passbook *rules_passbook(const Rules *rules);    // NULL unless it declares progress or scores.
SceneHooks rules_hooks(Rules *rules);

// Gives the rules a scene that was made with their hooks, and runs game.start.
MUST_USE Status rules_start(Rules *rules, Scene *scene, Error *error);

void rules_begin_tick(Rules *rules);                        // Renews the budget of work.
MUST_USE Status rules_end_tick(Rules *rules, Error *error); // Holds them to their memory.
bool rules_handles(const Rules *rules, RulesStage stage);

// Runs a stage's handler; where the game has none, Lua is not entered. `player` is for STAGE_JOIN,
// STAGE_LEAVE and STAGE_BOT, and must be in the scene. Otherwise it is zero.
MUST_USE Status rules_run(Rules *rules, RulesStage stage, PlayerId player, Error *error);
void rules_forget_player(Rules *rules, PlayerId player); // Once they have left the scene.

// Runs game.engine_scores if a table of scores has changed since it last ran.
MUST_USE Status rules_show_scores(Rules *rules, Error *error);

// After game.start and at the end of each tick: changes the scene, if they have asked for that.
MUST_USE Status rules_present(Rules *rules, Error *error);
// After STAGE_JOIN: brings a newcomer into the present scene.
MUST_USE Status rules_enter(Rules *rules, PlayerId player, Error *error);

bool rules_finished(const Rules *rules); // Whether they have called match:finish().
size_t rules_memory_bytes(const Rules *rules);

// Writes the scene and all that the rules keep as one msgpack value, whose format is in encoding.h.
// Call it between ticks. Fails if they have stored what cannot be saved, or changed what was
// loaded.
MUST_USE Status rules_encode(Rules *rules, Writer *writer, Error *error);

// Instead of rules_start: takes the value that rules_encode wrote, which may come from anyone.
// `scene` is fresh from scene_create, and the rules were made with the seed of the saved ones.
MUST_USE Status rules_restore(Rules *rules, Scene *scene, Reader *reader, Error *error);

// Reports each thing that would make rules_encode fail and, if `with_holes`, each list with holes.
// It may be called between ticks, or from `on_line`.
MUST_USE Status rules_audit(Rules *rules, bool with_holes, SandboxReport *report, void *context,
                            Error *error);
