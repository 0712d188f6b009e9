#include "tests/server/metrics/promtool.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/scratch.h"
#include "tests/support/testing.h"

void promtool_expect_success(Process *process) {
    if (process_wait(process) != EXIT_SUCCESS) {
        print_error("%s", process_output(process));
        fail_msg("%s", process_errors(process));
    }
    process_destroy(process);
}

bool promtool_accepts_metrics(const char *page) {
    const ScratchPath folder = scratch_create();
    const ScratchPath file = scratch_write(&folder, "page", page);
    Process *check =
        PROCESS_START("/bin/sh", "-c", "exec promtool check metrics <\"$0\"", file.text);
    const bool accepted = process_wait(check) == EXIT_SUCCESS;
    print_message("%s", process_errors(check));
    process_destroy(check);
    scratch_destroy(&folder);
    return accepted;
}

double promtool_sample(const char *page, const char *series) {
    char start[256];
    snprintf(start, sizeof start, "\n%s ", series);
    assert_contains(page, start);
    const char *line = strstr(page, start);
    assert_that(line);
    return strtod(line + strlen(start), NULL);
}

char *promtool_read_file(const char *path) {
    FILE *file = fopen(path, "r");
    assert_that(file);
    char *text = NULL;
    size_t capacity = 0;
    const ssize_t size = getdelim(&text, &capacity, '\0', file);
    fclose(file);
    assert_that(size > 0);
    return text;
}
