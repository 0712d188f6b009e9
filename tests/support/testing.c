#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

void testing_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.9g is not within %.3g of %.9g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

void testing_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part)) {
        print_error("\"%s\" is missing from:\n%s\n", part, text ? text : "(null)");
        _fail(file, line);
    }
}

void testing_ok(Status status, const Error *error, const char *file, int line) {
    if (status != STATUS_OK) {
        print_error("status %d: %s\n", (int)status, error ? error->message : "");
        _fail(file, line);
    }
}
