// Turns JSON into the Description that the same table in Lua would give.
#pragma once

#include "shared/node/declaration.h"

typedef struct {
    uint8_t bytes[4096];
} DescriptionBuffer;

// Single quotes stand for double ones. A texture's number is its place, from 1, in `textures`,
// which ends with NULL. The result borrows `buffer` and `textures`.
Description description_from_json(const char *json, const char *const *textures,
                                  DescriptionBuffer *buffer);
