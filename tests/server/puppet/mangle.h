// Damages msgpack so that it is still msgpack, and gets as far as the checks behind the reader.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "shared/base/random.h"

// Changes, drops or repeats a few values, also inside binaries that hold msgpack themselves. Gives
// the new size, which is at most `capacity`. Other bytes are left as they are.
size_t mangle(Random *random, uint8_t *bytes, size_t size, size_t capacity);
