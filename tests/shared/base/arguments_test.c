#include "shared/base/arguments.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/testing.h"

typedef struct {
    bool proceeds, json, port_given;
    uint32_t port;
    uint64_t seed;
    double lag;
    const char *name;
    Arguments arguments;
    char printed[2048];
} Result;

static Result parse(char **words) {
    Result result = {.port = 7460};
    const Option options[] = {
        {"test-port", "N", "Where", .integer = &result.port, .highest = 65535,
         .given = &result.port_given},
        {"seed", "S", "Chance", .wide = &result.seed},
        {"lag", "MS", "Delay", .number = &result.lag, .highest = 2000},
        {"name", "N", "Who", .text = &result.name},
        {"json", NULL, "For scripts", .on = &result.json},
    };
    const Command command = {
        "toy play", "GAME", "Plays.", "toy play chess\n", options, COUNT_OF(options), 1, 1, true};
    int count = 0;
    while (words[count]) {
        count++;
    }
    FILE *capture = tmpfile();
    assert_that(capture);
    fflush(stdout);
    const int output = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO);
    dup2(fileno(capture), STDOUT_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
    result.proceeds = arguments_parse(&command, count, words, &result.arguments);
    fflush(stdout);
    dup2(output, STDOUT_FILENO);
    dup2(errors, STDERR_FILENO);
    close(output);
    close(errors);
    assert_that(pread(fileno(capture), result.printed, sizeof result.printed - 1, 0) >= 0);
    fclose(capture);
    return result;
}
#define PARSE(...) parse((char *[]){"play", __VA_ARGS__, NULL})

static void flags_take_either_form_anywhere(void **state) {
    (void)state;
    const Result result = PARSE("--test-port", "9", "--json", "chess", "--lag=1.5", "--name=a=b",
                                "--seed", "18446744073709551615");
    assert_true(result.proceeds && result.json && result.port_given);
    assert_int_equal(result.port, 9);
    assert_true(result.seed == UINT64_MAX);
    assert_near(result.lag, 1.5, 0);
    assert_string_equal(result.name, "a=b");
    assert_string_equal(result.arguments.operands[0], "chess");
    assert_string_equal(PARSE("--", "--help").arguments.operands[0], "--help");
}

static void wrong_usage_names_the_remedy(void **state) {
    (void)state;
    const struct {
        Result result;
        const char *message;
    } cases[] = {
        {PARSE("chess", "--nmae", "x"), "did you mean --name?"},
        {PARSE("chess", "-json"), "did you mean --json?"},
        {PARSE("chess", "--test-port", "65536"), "whole number from 0 to 65535"},
        {PARSE("chess", "--test-port=1.5"), "--test-port is '1.5'"},
        {PARSE("chess", "--lag", "nan"), "number from 0 to 2000"},
        {PARSE("chess", "--seed", "-1"), "whole number"},
        {PARSE("chess", "--name", "--json"), "--name needs a value"},
        {PARSE("chess", "go"), "'go' is one argument too many"},
        {PARSE("--json"), "give GAME"},
        {PARSE("chess", "--\x1B[2J"), "--\\x1B[2J"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(cases[i].result.proceeds);
        assert_int_equal(cases[i].result.arguments.exit_status, EXIT_USAGE);
        assert_contains(cases[i].result.printed, cases[i].message);
    }
}

static void help_and_version_succeed(void **state) {
    (void)state;
    const Result help = PARSE("--wrong", "--help");
    assert_false(help.proceeds);
    assert_int_equal(help.arguments.exit_status, EXIT_SUCCESS);
    assert_contains(help.printed, "--lag MS");
    assert_contains(help.printed, "  toy play chess\n");
    assert_string_equal(PARSE("--version").printed, "toy " JUGGLER_VERSION "\n");
}

static void a_flag_beats_the_environment(void **state) {
    (void)state;
    setenv("JUGGLER_TEST_PORT", "5", 1);
    assert_int_equal(PARSE("chess").port, 5);
    setenv("JUGGLER_TEST_PORT", "five", 1);
    assert_contains(PARSE("chess").printed, "JUGGLER_TEST_PORT is 'five'");
    assert_int_equal(PARSE("chess", "--test-port=6").port, 6);
    unsetenv("JUGGLER_TEST_PORT");
}

static void addresses_split_or_are_refused(void **state) {
    (void)state;
    HostAndPort out;
    Error error;
    assert_ok(arguments_host_and_port(" attic:81\r\n", 7, &out, &error), &error);
    assert_string_equal(out.host, "attic");
    assert_int_equal(out.port, 81);
    assert_ok(arguments_host_and_port("attic", 7, &out, &error), &error);
    assert_int_equal(out.port, 7);
    const char *wrong[] = {"", ":1", "a:", "a:0", "a:65536", "a:b", "::1", "[::1]:5", "udp://a"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_int_equal(arguments_host_and_port(wrong[i], 7, &out, &error), STATUS_INVALID);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_take_either_form_anywhere),
        cmocka_unit_test(wrong_usage_names_the_remedy),
        cmocka_unit_test(help_and_version_succeed),
        cmocka_unit_test(a_flag_beats_the_environment),
        cmocka_unit_test(addresses_split_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
