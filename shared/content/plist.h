// Apple property lists, XML or binary, read into the JSON values that they stand for, so that one
// reader can serve both. Keys keep their order. <data> becomes a string of base64 (see packed.h).
// For numbers, which tools often write as strings, see numeral.h.
//
// These are read here because libplist 2.2 gives no place for a fault, and has no limit on nesting
// or on how far a binary list's shared references expand.
#pragma once

#include <jansson.h>
#include <stddef.h>

#include "shared/base/error.h"

enum {
    PLIST_DEPTH_MAX = 64,
    PLIST_VALUES_MAX = 2000000, // These two count a binary list's shared values at each use.
    PLIST_TEXT_BYTES_MAX = 64 << 20,
    // For each byte of a binary list, so that many small ones cost no more than one large one.
    PLIST_VALUES_PER_BYTE_MAX = 4,
    PLIST_TEXT_PER_BYTE_MAX = 256,
};

// Takes a file's bytes as folder_read gives them. Messages begin with `name` and the line or byte.
// The caller releases `*out` with json_decref; it is NULL on failure.
MUST_USE Status plist_parse(const void *bytes, size_t size, const char *name, json_t **out,
                            Error *error);

// The binary form alone: bytes that begin with "bplist".
MUST_USE Status plist_parse_binary(const void *bytes, size_t size, const char *name, json_t **out,
                                   Error *error);
