// What a fuzz target defines, under libFuzzer's names. A target runs from the project's root, must
// do the same whenever it is given the same input, and aborts when a promise is broken.
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);            // Optional. Returns 0.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size); // Returns 0.

// Optional. Changes `data`, which has room for `max_size` bytes, and returns its new size.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed);
