// Reads the values of a Description. Each failure is a message that says what was wanted; the
// caller puts the key's name before it.
#pragma once

#include <stdint.h>

#include "shared/base/blob.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/node/declaration.h"

// The description's one value, which lasts as long as the unpacker.
MUST_USE Status described_open(const Description *description, Unpacker *unpacker,
                               const msgpack_object **out, Error *error);

// Whether it is a list, and how long; an empty map counts as an empty list.
bool described_is_list(const msgpack_object *value, uint32_t *count);

// One number if `count` is 1, and otherwise a list of exactly that many.
MUST_USE Status described_numbers(const msgpack_object *value, uint32_t count, float *out,
                                  Error *error);

MUST_USE Status described_color(const msgpack_object *value, float out[3], Error *error);
MUST_USE Status described_rgb(const msgpack_object *value, uint32_t *out, Error *error); // 0xRRGGBB

// The value's place in `names`. `kind` is what to call it, such as "key".
MUST_USE Status described_choice(const msgpack_object *value, const char *kind,
                                 const char *const *names, uint32_t count, uint32_t *out,
                                 Error *error);

// The place in `names` of a name that stands alone, or of a table's `kind`.
MUST_USE Status described_kind(const msgpack_object *value, const char *const *names,
                               uint32_t count, uint32_t *out, Error *error);

MUST_USE Status described_texture(const msgpack_object *value, TextureLookup textures,
                                  uint32_t *out, Error *error);

// Makes a declaration of what was written into a buffer of DECLARED_BYTES_MAX.
MUST_USE Status described_seal(const Writer *writer, Blob **out, Error *error);
