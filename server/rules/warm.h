#pragma once

#include "server/rules/rules.h"

// What each tick reads before any rule has run. Which of Lua's objects they use is not known.
void rules_warm(const Rules *rules);
