// Numbers as other tools write them. Nothing here depends on the locale of the process.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// All of these accept NULL, and are false, leaving `*out` alone, for what is not such a number.

// A finite decimal, with any sign, exponent and surrounding space. A comma may stand for the point.
bool numeral_parse(const char *text, double *out);
// A whole one from `least` to `most`, which lie within 2^53 of zero. "3.0" is whole.
bool numeral_parse_whole(const char *text, int64_t least, int64_t most, int64_t *out);

// The same for a JSON number, in quotes or not.
bool numeral_from_json(const json_t *value, double *out);
bool numeral_whole_from_json(const json_t *value, int64_t least, int64_t most, int64_t *out);

// "true", "false", "yes" or "no" in any case, or a number, which is true unless it is zero.
bool numeral_parse_flag(const char *text, bool *out);
bool numeral_flag_from_json(const json_t *value, bool *out);
