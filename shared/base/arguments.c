#include "shared/base/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/log.h"
#include "shared/base/suggest.h"

enum { OPTIONS_MAX = 64, NAME_BYTES = 80, HELP_COLUMN = 24 };

static int refuse(const char *name, const char *text) {
    const Log log = log_to_stderr(name);
    log_write(&log, LOG_INFO, "%s\nTry '%s --help'.", text, name);
    return EXIT_USAGE;
}

int arguments_refuse(const Command *command, const char *format, ...) {
    char text[ERROR_MESSAGE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return refuse(command->name, text);
}

static void print_row(const char *left, const char *right) {
    printf("  %-*s %s\n", HELP_COLUMN, left, right);
}

static void print_examples(const char *examples) {
    if (!examples) {
        return;
    }
    printf("\nExamples:\n");
    while (*examples) {
        const size_t length = strcspn(examples, "\n");
        const size_t indent = strspn(examples, " ");
        printf("  %.*s\n", (int)(length - indent), examples + indent);
        examples += length + (examples[length] != '\0');
    }
}

static void print_help(const Command *command) {
    printf("Usage: %s%s%s [FLAGS]\n\n%s\n\nFlags:\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "", command->summary);
    for (size_t i = 0; i < command->option_count; i++) {
        const Option *option = &command->options[i];
        char left[NAME_BYTES];
        const char brief[] = {'-', option->letter, ',', ' ', '\0'};
        snprintf(left, sizeof left, "%s--%s %s", option->letter ? brief : "", option->name,
                 option->value ? option->value : "");
        print_row(left, option->help);
    }
    print_row("--help", "Print this");
    print_row("--version", "Print the version");
    if (command->environment) {
        printf("\nThe environment can set a flag too: JUGGLER_FLAG_NAME for --flag-name.\n");
    }
    print_examples(command->examples);
}

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static void print_version(const char *name) {
    printf("%.*s %s\n", (int)strcspn(name, " "), name, JUGGLER_VERSION);
}

static bool parse_whole(const char *text, uint64_t *out) {
    char *end;
    errno = 0;
    *out = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == '\0' && errno == 0;
}

static Status set_switch(const Option *option, const char *text, Error *error) {
    static const char *const words[] = {"false", "true", "0", "1", "no", "yes", "off", "on"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *option->on = i % 2 == 1;
            return STATUS_OK;
        }
    }
    return error_set(error, STATUS_INVALID, "use true or false");
}

static Status set_number(const Option *option, const char *text, Error *error) {
    char *end;
    const double number = strtod(text, &end);
    uint64_t whole = 0;
    const bool readable = option->integer ? parse_whole(text, &whole) : end != text && !*end;
    if (!readable || !(number >= option->lowest && number <= option->highest)) {
        return error_set(error, STATUS_INVALID, "use a %snumber from %.15g to %.15g",
                         option->integer ? "whole " : "", option->lowest, option->highest);
    }
    if (option->integer) {
        *option->integer = (uint32_t)whole;
    } else {
        *option->number = number;
    }
    return STATUS_OK;
}

// `source` is the flag or the variable, as the user wrote it.
static Status set_option(const Option *option, const char *source, const char *text, Error *error) {
    Status status = STATUS_OK;
    if (option->text) {
        *option->text = text;
    } else if (option->on) {
        status = set_switch(option, text, error);
    } else if (!option->wide) {
        status = set_number(option, text, error);
    } else if (!parse_whole(text, option->wide)) {
        status = error_set(error, STATUS_INVALID, "use a whole number from 0 to 2^64 - 1");
    }
    if (status != STATUS_OK) {
        return error_prefix(error, status, "%s is '%.100s'; ", source, text);
    }
    if (option->given) {
        *option->given = true;
    }
    return STATUS_OK;
}

static Status read_variable(const Option *option, Error *error) {
    char name[NAME_BYTES];
    snprintf(name, sizeof name, "JUGGLER_%s", option->name);
    for (char *letter = name; *letter; letter++) {
        *letter = *letter == '-' ? '_' : (char)toupper((unsigned char)*letter);
    }
    const char *text = getenv(name);
    return text && *text ? set_option(option, name, text, error) : STATUS_OK;
}

static Status refuse_flag(const Command *command, const char *flag, Error *error) {
    const char *names[OPTIONS_MAX + 2] = {"help", "version"};
    for (size_t i = 0; i < command->option_count; i++) {
        names[i + 2] = command->options[i].name;
    }
    const char *nearest =
        suggest_nearest(flag + strspn(flag, "-"), names, command->option_count + 2);
    if (nearest) {
        return error_set(error, STATUS_INVALID, "there is no flag %s; did you mean --%s?", flag,
                         nearest);
    }
    return error_set(error, STATUS_INVALID, "there is no flag %s", flag);
}

// Takes the flag at `*index`, and moves on to its value if that is the next word.
static Status read_flag(const Command *command, int argc, char **argv, int *index, bool *seen,
                        Error *error) {
    const char *word = argv[*index];
    const char *equals = strchr(word, '=');
    char flag[NAME_BYTES];
    snprintf(flag, sizeof flag, "%.*s", (int)strcspn(word, "="), word);
    for (size_t i = 0; i < command->option_count; i++) {
        const Option *option = &command->options[i];
        const bool is_short = option->letter && flag[1] == option->letter && flag[2] == '\0';
        if (!is_short && (flag[1] != '-' || strcmp(flag + 2, option->name) != 0)) {
            continue;
        }
        seen[i] = true;
        if (equals || option->on) {
            return set_option(option, flag, equals ? equals + 1 : "true", error);
        }
        if (*index + 1 == argc || strncmp(argv[*index + 1], "--", 2) == 0) {
            return error_set(error, STATUS_INVALID, "%s needs a value: %s %s", flag, flag,
                             option->value);
        }
        return set_option(option, flag, argv[++*index], error);
    }
    return refuse_flag(command, flag, error);
}

static Status read_all(const Command *command, int argc, char **argv, Arguments *out,
                       Error *error) {
    bool seen[OPTIONS_MAX] = {false};
    bool flags_ended = false;
    Status status = STATUS_OK;
    for (int i = 1; i < argc && status == STATUS_OK; i++) {
        if (!flags_ended && strcmp(argv[i], "--") == 0) {
            flags_ended = true;
        } else if (!flags_ended && argv[i][0] == '-' && argv[i][1] != '\0') {
            status = read_flag(command, argc, argv, &i, seen, error);
        } else if (out->operand_count < command->operands_max) {
            out->operands[out->operand_count++] = argv[i];
        } else {
            status = error_set(error, STATUS_INVALID, "'%.100s' is one argument too many", argv[i]);
        }
    }
    for (size_t i = 0; i < command->option_count && status == STATUS_OK; i++) {
        if (command->environment && !seen[i]) {
            status = read_variable(&command->options[i], error);
        }
    }
    if (status == STATUS_OK && out->operand_count < command->operands_min) {
        return error_set(error, STATUS_INVALID, "give %s", command->operands);
    }
    return status;
}

bool arguments_parse(const Command *command, int argc, char **argv, Arguments *out) {
    REQUIRE(command->option_count <= OPTIONS_MAX && command->operands_max <= OPERANDS_MAX);
    *out = (Arguments){.exit_status = EXIT_SUCCESS};
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (is_help(argv[i])) {
            print_help(command);
            return false;
        }
        if (strcmp(argv[i], "--version") == 0) {
            print_version(command->name);
            return false;
        }
    }
    Error error;
    if (read_all(command, argc, argv, out, &error) != STATUS_OK) {
        out->exit_status = refuse(command->name, error.message);
        return false;
    }
    return true;
}

static void print_verbs(const Program *program) {
    printf("Usage: %s COMMAND [FLAGS]\n\n%s\n\nCommands:\n", program->name, program->summary);
    for (size_t i = 0; i < program->verb_count; i++) {
        print_row(program->verbs[i].name, program->verbs[i].summary);
    }
    printf("\n'%s COMMAND --help' lists a command's flags.\n", program->name);
    print_examples(program->examples);
}

int arguments_run_verb(const Program *program, int argc, char **argv) {
    REQUIRE(program->verb_count <= OPTIONS_MAX);
    const char *word = argc > 1 ? argv[1] : "";
    if (is_help(word) || strcmp(word, "help") == 0) {
        print_verbs(program);
        return EXIT_SUCCESS;
    }
    if (strcmp(word, "--version") == 0) {
        print_version(program->name);
        return EXIT_SUCCESS;
    }
    const char *names[OPTIONS_MAX] = {NULL};
    Error error = {""};
    for (size_t i = program->verb_count; i-- > 0;) {
        names[i] = program->verbs[i].name;
        if (strcmp(word, names[i]) == 0) {
            return program->verbs[i].run(argc - 1, argv + 1);
        }
        error_format_prefix(&error, "%s%s", i ? ", " : "start with one of these: ", names[i]);
    }
    const char *nearest = *word ? suggest_nearest(word, names, program->verb_count) : NULL;
    if (nearest) {
        error_format(&error, "did you mean %s?", nearest);
    }
    if (*word) {
        error_format_prefix(&error, "there is no command '%.100s'; ", word);
    }
    return refuse(program->name, error.message);
}

Status arguments_host_and_port(const char *text, uint16_t default_port, HostAndPort *out,
                               Error *error) {
    // An address is often pasted, with the space around it.
    static const char spaces[] = " \t\r\n";
    text += strspn(text, spaces);
    size_t size = strlen(text);
    while (size > 0 && strchr(spaces, text[size - 1])) {
        size--;
    }
    if (size >= sizeof out->host) {
        return error_set(error, STATUS_INVALID, "the address '%.40s...' is too long", text);
    }
    snprintf(out->host, sizeof out->host, "%.*s", (int)size, text);
    char *colon = strchr(out->host, ':');
    if (size == 0 || colon == out->host || strpbrk(out->host, "/[ ") ||
        colon != strrchr(out->host, ':')) {
        return error_set(error, STATUS_INVALID,
                         "'%s' is not an address; use HOST or HOST:PORT, where HOST is a name or "
                         "an IPv4 address",
                         out->host);
    }
    uint64_t port = default_port;
    if (colon && (!parse_whole(colon + 1, &port) || port == 0 || port > UINT16_MAX)) {
        return error_set(error, STATUS_INVALID, "the port in '%s' must be from 1 to 65535",
                         out->host);
    }
    if (colon) {
        *colon = '\0';
    }
    out->port = (uint16_t)port;
    return STATUS_OK;
}
