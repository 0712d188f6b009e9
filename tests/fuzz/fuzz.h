// What a fuzz target defines, under libFuzzer's names. A target runs from the project's root, must
// do the same whenever it is given the same input, and aborts when a promise is broken.
#pragma once

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(readability-identifier-naming)
int LLVMFuzzerInitialize(int *argc, char ***argv);            // Optional. Returns 0.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // Returns 0.
// NOLINTEND(readability-identifier-naming)
