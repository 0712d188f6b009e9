// The fields of a node that say how it looks, other than plain numbers.
#pragma once

#include "server/rules/object.h"

void node_looks_get_texture(const Access *access);
void node_looks_set_texture(const Access *access);
void node_looks_get_color(const Access *access);
void node_looks_set_color(const Access *access);
void node_looks_get_blend(const Access *access);
void node_looks_set_blend(const Access *access);
void node_looks_get_hidden(const Access *access);
void node_looks_set_hidden(const Access *access);
void node_looks_get_text(const Access *access);
void node_looks_set_text(const Access *access);
void node_looks_get_flip(const Access *access); // The detail is FLAG_FLIP_X or FLAG_FLIP_Y.
void node_looks_set_flip(const Access *access);
void node_looks_get_scroll(const Access *access);
void node_looks_set_scroll(const Access *access);

// The detail is DECLARED_EMITTER or DECLARED_PARALLAX.
void node_looks_get_described(const Access *access);
void node_looks_set_described(const Access *access);
void node_looks_keep_described(const Access *access); // Pops what the field is to read back as.

// A shape is read as those are. A clone has the declaration already, and needs only its
// description.
void node_looks_set_shape(const Access *access);
void node_looks_copy_shape(lua_State *lua, NodeId original, NodeId copy);

void node_looks_forget(Rules *rules, NodeId id); // As it is removed. This cannot raise.
