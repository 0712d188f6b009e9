// node.body. The object stands for whichever body its node has.
#pragma once

#include "server/rules/object.h"

extern const Class BODY_CLASS;

// The `body` field of a node.
void body_object_get(const Access *access);
void body_object_set(const Access *access);
