// Effects and music in Lua.
#pragma once

#include "server/rules/object.h"

// Reads a name at `index` and, after it, perhaps a table with a volume.
SoundEffect sound_binding_read_effect(lua_State *lua, int index);

int sound_binding_play_on_node(lua_State *lua);
int sound_binding_play_for_player(lua_State *lua);

// For the match and for a player.
void sound_binding_get_music(const Access *access);
void sound_binding_set_music(const Access *access);

// The scene's hook for action.sound.
Status sound_binding_on_sound(void *rules, const char *name, float volume, NodeId node,
                              Error *error);
