// cmocka, the headers that it wants first, and the assertions that it lacks.
// Tests run in the repository's root; the programs are in PROGRAMS_FOLDER.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "shared/base/error.h"

// Unlike assert_true, this tells the static analyser that a failed check does not return.
#define assert_that(condition)        \
    do {                              \
        if (!(condition)) {           \
            assert_true(!#condition); \
            REQUIRE(false);           \
        }                             \
    } while (0)
#define assert_near(actual, expected, tolerance) \
    testing_near((double)(actual), (double)(expected), (double)(tolerance), __FILE__, __LINE__)
#define assert_contains(text, part) testing_contains(text, part, __FILE__, __LINE__)
#define assert_ok(status, error) testing_ok(status, error, __FILE__, __LINE__)

void testing_near(double actual, double expected, double tolerance, const char *file, int line);
void testing_contains(const char *text, const char *part, const char *file, int line);
void testing_ok(Status status, const Error *error, const char *file, int line);
