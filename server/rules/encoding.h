// All that the rules keep, as msgpack that depends on no address, table layout or collector.
//
// The whole is [version, random state, finished, roots, scene, entries, actions]. The roots are the
// values of `state` and of the engine's own tables: nodes with data, players and descriptions. The
// scene and the actions are those of server/sim/save.h, in which a call's arguments are a list of
// values.
//
// A value is nil, a boolean, an integer, a 64-bit float, a string (binary unless it is UTF-8), or
// [n] for entry n. Entries are numbered from 1 as they are first met, breadth first and in the
// order of `pairs`, so shared references and cycles survive. The first is `state`. An entry is:
//
//   ["table", metatable, {key: value}]
//   ["loaded", path]                     made at load time; see sandbox_push_paths
//   ["node" or "player", id, name, data] also once it is gone
//   ["action", action]                   see scene_encoder_write_action
//   ["copy", table]
//   [class, id, numbers..., values...]   any other object; see Class in object.h
#pragma once

#include "server/rules/context.h"

enum { ENCODING_VERSION = 1 };

// In encoding.c and decoding.c: what rules_encode and rules_restore do.
MUST_USE Status encoding_write(Rules *rules, Writer *writer, Error *error);
MUST_USE Status decoding_read(Rules *rules, Reader *reader, Error *error);
