// The last step of a reload: what was made from the game's files follows them as they are now, and
// game.engine_migrate and game.engine_reloaded run.
#pragma once

#include "server/rules/rules.h"

// `rules` have just been restored from the state of `old`, by way of server/sim/level_reload.h.
MUST_USE Status refresh_rules(Rules *rules, const Rules *old, Error *error);

// Only game.engine_migrate, for rules restored from a state whose own rules are gone.
MUST_USE Status refresh_migrate(Rules *rules, Error *error);
