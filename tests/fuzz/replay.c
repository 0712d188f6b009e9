// Stands in for libFuzzer in the test suite: gives a target its seeds, its kept faults, and then
// mutations of them. These are the same on every run and every machine, which libFuzzer's are not,
// and they need no second build of the project.
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

#pragma weak LLVMFuzzerInitialize
#pragma weak LLVMFuzzerCustomMutator

enum { INPUT_BYTES_MAX = 1 << 20, GROWTH_BYTES_MAX = 64, CHANGES_MAX = 4 };
enum { CUSTOM_BYTES_MAX = 64 << 10 };

typedef struct {
    uint8_t bytes[INPUT_BYTES_MAX + CHANGES_MAX * GROWTH_BYTES_MAX];
    size_t size;
} Input;

static size_t draw_below(uint64_t *state, size_t bound) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % bound;
}

static void read_input(const char *path, Input *input) {
    FILE *file = fopen(path, "rb");
    input->size = file ? fread(input->bytes, 1, INPUT_BYTES_MAX + 1, file) : 0;
    if (!file || ferror(file) || input->size > INPUT_BYTES_MAX) {
        fprintf(stderr, "%s: cannot be read, or is over %d bytes\n", path, INPUT_BYTES_MAX);
        abort();
    }
    fclose(file);
}

static void mutate(Input *input, uint64_t *random) {
    static const uint8_t EDGES[] = {0, 1, 0x7f, 0x80, 0xff, '0', '9', '-', '"', '\n'};
    if (LLVMFuzzerCustomMutator) {
        const size_t room = input->size > CUSTOM_BYTES_MAX ? input->size : CUSTOM_BYTES_MAX;
        input->size = LLVMFuzzerCustomMutator(input->bytes, input->size, room,
                                              (unsigned)draw_below(random, INT32_MAX));
        return;
    }
    if (input->size == 0) {
        return;
    }
    uint8_t *at = input->bytes + draw_below(random, input->size);
    const size_t rest = (size_t)(input->bytes + input->size - at);
    const size_t span = 1 + draw_below(random, rest < GROWTH_BYTES_MAX ? rest : GROWTH_BYTES_MAX);
    switch (draw_below(random, 8)) {
    case 0: // Cut short.
        input->size -= rest;
        break;
    case 1: // Drop a span.
        memmove(at, at + span, rest - span);
        input->size -= span;
        break;
    case 2: // Repeat a span.
        memmove(at + span, at, rest);
        input->size += span;
        break;
    case 3:
    case 4:
        *at = EDGES[draw_below(random, sizeof EDGES)];
        break;
    default:
        *at ^= (uint8_t)(1U << draw_below(random, 8));
    }
}

// The copy ends where its memory does, so that ASan sees a read past it.
static void run(const Input *input) {
    uint8_t *copy = malloc(input->size + 1);
    if (!copy) {
        abort();
    }
    memcpy(copy + 1, input->bytes, input->size);
    LLVMFuzzerTestOneInput(copy + 1, input->size);
    free(copy);
}

static void find_inputs(const char *folder, const char *kind, int flags, glob_t *found) {
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/%s/*", folder, kind);
    glob(pattern, flags, NULL, found);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "Usage: %s TARGET_FOLDER MUTATIONS\n", argv[0]);
        return 2;
    }
    const unsigned long mutations = strtoul(argv[2], NULL, 10);
    glob_t found = {0};
    find_inputs(argv[1], "seeds", 0, &found);
    const size_t seeds = found.gl_pathc;
    if (seeds == 0) {
        fprintf(stderr, "%s/seeds: holds no input; add one\n", argv[1]);
        return 1;
    }
    find_inputs(argv[1], "faults", GLOB_APPEND, &found);
    if (LLVMFuzzerInitialize) {
        LLVMFuzzerInitialize(&argc, &argv);
    }

    Input *input = calloc(1, sizeof *input);
    if (!input) {
        abort();
    }
    run(input);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        fprintf(stderr, "%s\n", found.gl_pathv[i]);
        read_input(found.gl_pathv[i], input);
        run(input);
    }
    for (unsigned long i = 0; i < mutations; i++) {
        uint64_t random = i * 0x9e3779b97f4a7c15U;
        read_input(found.gl_pathv[i % seeds], input);
        for (size_t left = 1 + draw_below(&random, CHANGES_MAX); left > 0; left--) {
            mutate(input, &random);
        }
        run(input);
    }
    fprintf(stderr, "%zu inputs and %lu mutations passed\n", found.gl_pathc, mutations);
    free(input);
    globfree(&found);
    return 0;
}
