#include "server/trial/trial.h"

#include <stdio.h>
#include <string.h>

#include "server/trial/attempt.h"
#include "shared/content/disk.h"
#include "shared/content/name.h"

typedef struct {
    const Game *game;
    const TrialOptions *options;
    Folder *tests;
    uint32_t found;
    uint32_t reported;
} Trial;

// Drops the engine's frames, and then a traceback that would only repeat the message's place.
static void shorten_traceback(Error *error) {
    char *traceback = strstr(error->message, "\nstack traceback:");
    if (!traceback) {
        return;
    }
    char *kept = traceback + 1 + strcspn(traceback + 1, "\n");
    uint32_t frames = 0;
    for (const char *line = kept; *line;) {
        const size_t size = 1 + strcspn(line + 1, "\n");
        if (strncmp(line, "\n\t[C]", strlen("\n\t[C]")) != 0) {
            memmove(kept, line, size);
            kept += size;
            frames++;
        }
        line += size;
    }
    *(frames > 1 ? kept : traceback) = '\0';
}

static void report(Trial *trial, const char *file, const TestCase *test, const Attempt *attempt,
                   Error *failure) {
    if (failure) {
        shorten_traceback(failure);
    }
    trial->reported++;
    trial->options->report(trial->options->context,
                           &(TrialResult){.file = file,
                                          .line = test->line,
                                          .name = test->name,
                                          .ticks = attempt->ticks,
                                          .failure = failure ? failure->message : NULL,
                                          .output = attempt->output});
}

static bool is_chosen(const Trial *trial, const char *text) {
    const char *filter = trial->options->filter;
    for (; filter && *text; text++) {
        if (name_has_prefix(text, filter)) {
            return true;
        }
    }
    return !filter;
}

static void run_file(Trial *trial, const char *path) {
    char file[sizeof FOLDER_TESTS + FOLDER_PATH_BYTES];
    snprintf(file, sizeof file, FOLDER_TESTS "/%s", path);
    const Attempt fresh = {
        .game = trial->game, .tests = trial->tests, .path = path, .seed = trial->options->seed};
    Attempt listing = fresh;
    Error error;
    Status status = attempt_run(&listing, &error);
    if (status == STATUS_OK && listing.cases.count == 0) {
        status = error_set(&error, STATUS_INVALID,
                           "%s: this file has no tests; write test(\"what it shows\", function(t) "
                           "... end)",
                           file);
    }
    if (status != STATUS_OK) {
        report(trial, file, &(TestCase){0}, &listing, &error);
    }
    for (uint32_t index = 0; status == STATUS_OK && index < listing.cases.count; index++) {
        const TestCase *test = &listing.cases.items[index];
        trial->found++;
        if (is_chosen(trial, file) || is_chosen(trial, test->name)) {
            Attempt attempt = fresh;
            attempt.wanted = index + 1;
            const bool passed = attempt_run(&attempt, &error) == STATUS_OK;
            report(trial, file, test, &attempt, passed ? NULL : &error);
            array_free(&attempt.cases);
        }
    }
    array_free(&listing.cases);
}

static bool look_for_tests(void *context, const char *name) {
    DiskPath *found = context;
    if (name_compare(name, FOLDER_TESTS) == 0 && strcmp(found->text, FOLDER_TESTS) != 0) {
        snprintf(found->text, sizeof found->text, "%s", name);
    }
    return true;
}

// Leaves `*out` NULL if the game has no such folder.
static Status open_tests(const Game *game, Folder **out, Error *error) {
    const char *root = folder_path(game_folder(game));
    DiskPath name = {""}, path;
    disk_list(root, look_for_tests, &name);
    const bool exists =
        name.text[0] && disk_join(root, name.text, &path) == 0 && disk_is(path.text, DISK_FOLDER);
    return exists ? folder_open(path.text, out, error) : STATUS_OK;
}

Status trial_run(const Game *game, const TrialOptions *options, Error *error) {
    REQUIRE(game && options && options->report && error);
    Trial trial = {.game = game, .options = options};
    const Status status = open_tests(game, &trial.tests, error);
    for (uint32_t index = 0; trial.tests && index < folder_file_count(trial.tests); index++) {
        const char *path = folder_file(trial.tests, index)->path;
        if (name_has_suffix(path, "_test.lua")) {
            run_file(&trial, path);
        }
    }
    folder_close(trial.tests);
    if (status != STATUS_OK || trial.reported > 0) {
        return status;
    }
    if (trial.found > 0) {
        return error_set(error, STATUS_NOT_FOUND,
                         "none of the %u tests has \"%s\" in its name or its file's", trial.found,
                         options->filter);
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "%s has no tests; they go in files whose names end in _test.lua, such as "
                     "tests/game_test.lua",
                     folder_path(game_folder(game)));
}
