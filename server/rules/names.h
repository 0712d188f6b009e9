// The names of a game's textures, handlers, categories and inputs, for SaveHooks. `context` is the
// Rules. Neither can raise.
#pragma once

#include "server/sim/save.h"

const char *names_name_of(void *context, NameKind kind, uint32_t number);
bool names_number_of(void *context, NameKind kind, const char *name, uint32_t *number);
