// The fields of a node that say how it looks, other than plain numbers.
#pragma once

#include "server/rules/object.h"

enum { STYLE_FONT_SIZE, STYLE_ALIGN, STYLE_BOLD }; // The details of the style fields.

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
void node_looks_get_style(const Access *access);
void node_looks_set_style(const Access *access);
void node_looks_get_scroll(const Access *access);
void node_looks_set_scroll(const Access *access);

// The detail is DECLARED_EMITTER or DECLARED_PARALLAX.
void node_looks_get_described(const Access *access);
void node_looks_set_described(const Access *access);
void node_looks_keep_described(const Access *access); // Pops what the field is to read back as.

void node_looks_forget(Rules *rules, NodeId id); // As it is removed. This cannot raise.
