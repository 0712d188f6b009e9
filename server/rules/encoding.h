// All that the rules keep, as msgpack that depends on no address, table layout or collector.
//
// The whole is [version, random state, finished, roots, scene, entries]. The roots are the values
// of `state` and of the engine's own tables: nodes with data, players and descriptions. The scene
// is scene_encode's, in which the arguments of each call are a value.
//
// A value is nil, a boolean, an integer, a 64-bit float, a string (binary unless it is UTF-8), or
// [n] for entry n. Entries are numbered from 1 as they are first met, breadth first and in the
// order of `pairs`, so shared references and cycles survive. An entry is one of:
//
//   ["table", metatable, {key: value}]
//   ["loaded", path]                     made at load time; see sandbox_push_paths
//   ["node" or "player", id, name, data] also once it is gone
//   ["action", action]                   see action_encode
//   ["copy", table]
//   [class, id, numbers...]              a body, input, handle, juggler, match, pair, stick or hit
#pragma once

#include "server/rules/context.h"

void encoding_write(lua_State *lua, void *writer); // A SandboxFunction.
void encoding_write_arguments(void *context, Reference arguments, Writer *writer); // A hook.
