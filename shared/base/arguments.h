// Command lines, from a table that also gives the help. A flag is `--name value` or `--name=value`,
// anywhere among the operands; after `--` everything is an operand.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"

enum { EXIT_USAGE = 2 }; // Beside EXIT_SUCCESS and EXIT_FAILURE.
enum { OPERANDS_MAX = 256, HOST_NAME_BYTES = 256 };

// Set exactly one of the pointers. What it points to holds the default, and stays as it is unless
// the flag is given. A number must be from `lowest` to `highest`.
typedef struct {
    const char *name;  // "port", for --port.
    const char *value; // "N", in the help. NULL for a switch.
    const char *help;
    bool *on;          // A switch.
    const char **text; // Borrows from argv or the environment.
    uint32_t *integer; // A whole number.
    uint64_t *wide;    // Any whole number that fits; it has no range.
    double *number;    // May have a fraction.
    double lowest, highest;
    bool *given; // Optional: set when the flag was given.
    char letter; // Optional: 'o' makes -o stand for it.
} Option;

typedef struct {
    const char *name;     // "juggler-server serve"
    const char *operands; // "[GAME...]", in the help.
    const char *summary;
    const char *examples; // Lines, each ending in a newline.
    const Option *options;
    size_t option_count;
    uint32_t operands_min, operands_max;
    bool environment; // JUGGLER_MAX_MATCHES stands for --max-matches, unless that is given.
} Command;

typedef struct {
    const char *operands[OPERANDS_MAX];
    uint32_t operand_count;
    int exit_status; // When arguments_parse was false.
} Arguments;

// `argv[0]` is the program or the verb, and is skipped. False means that the program should end
// with `out->exit_status`: this has answered --help or --version, or has reported wrong usage.
MUST_USE bool arguments_parse(const Command *command, int argc, char **argv, Arguments *out);

// Reports wrong usage that the table cannot express, in the same form. Returns EXIT_USAGE.
int arguments_refuse(const Command *command, const char *format, ...) PRINTF_LIKE(2, 3);

typedef struct {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv); // `argv[0]` is the verb.
} Verb;

typedef struct {
    const char *name;
    const char *summary;
    const char *examples;
    const Verb *verbs;
    size_t verb_count;
} Program;

// The whole of a main() that has verbs: runs the one that `argv[1]` names, or answers --help or
// --version, or reports wrong usage. Returns the exit status.
int arguments_run_verb(const Program *program, int argc, char **argv);

typedef struct {
    char host[HOST_NAME_BYTES];
    uint16_t port;
} HostAndPort;

// Splits HOST or HOST:PORT. It looks no name up.
MUST_USE Status arguments_host_and_port(const char *text, uint16_t default_port, HostAndPort *out,
                                        Error *error);
