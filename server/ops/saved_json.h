// What rules saved for a player, which is msgpack, as JSON.
#pragma once

#include <jansson.h>

// Integer keys become text, and a number that JSON lacks becomes null. The caller owns the result,
// which is NULL if the bytes are not msgpack or memory runs out.
json_t *saved_json(const void *bytes, size_t size);
