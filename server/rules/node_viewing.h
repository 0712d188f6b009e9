// The fields of a node whose effect depends on each player's view: `stack` and `edge`.
#pragma once

#include "server/rules/object.h"

void node_viewing_get_stack(const Access *access);
void node_viewing_set_stack(const Access *access);
void node_viewing_get_edge(const Access *access);
void node_viewing_set_edge(const Access *access);
