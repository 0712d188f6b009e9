// How things fail. Bad input gets a Status, with an Error when a person needs the detail; our own
// bugs stop the program through REQUIRE, in release builds too.
#pragma once

#include <stdbool.h>

#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define REQUIRE(condition) ((condition) ? (void)0 : error_abort(#condition, __FILE__, __LINE__))

typedef enum {
    STATUS_OK,
    STATUS_INVALID,   // The input is wrong.
    STATUS_NOT_FOUND, // It names something that is not there.
    STATUS_FULL,      // A stated limit was reached.
    STATUS_NO_MEMORY,
    STATUS_SYSTEM, // The operating system or a library refused.
} Status;

enum { ERROR_MESSAGE_BYTES = 2048 }; // Room for a Lua traceback; longer text is cut.

typedef struct {
    char message[ERROR_MESSAGE_BYTES];
} Error;

void error_format(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);
void error_format_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

// Both give back `status`. They are macros so that the static analyser sees that.
#define error_set(error, status, ...) (error_format(error, __VA_ARGS__), (Status)(status))
// Puts text, such as a file's name, before the message that is already there.
#define error_prefix(error, status, ...) (error_format_prefix(error, __VA_ARGS__), (Status)(status))

_Noreturn void error_abort(const char *condition, const char *file, int line);
