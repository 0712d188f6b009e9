// Keeps the bindings, the manual and the editor's annotations in step. It reads every page and
// every file of annotations, and finds the classes in the bindings, so a new one needs no change
// here.
#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/rules/object.h"
#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

enum { TEXT_BYTES = 1 << 20, NAME_BYTES = 64 };

static const char MANUAL[] = "docs/*.md";
static const char ANNOTATIONS[] = "docs/annotations/*.lua";

// All the files that match, one after another.
static char *read_text(const char *pattern) {
    char *text = calloc(TEXT_BYTES, 1);
    glob_t paths;
    assert_that(text && glob(pattern, 0, NULL, &paths) == 0);
    for (size_t index = 0, used = 0; index < paths.gl_pathc; index++) {
        FILE *file = fopen(paths.gl_pathv[index], "r");
        assert_that(file);
        used += fread(text + used, 1, TEXT_BYTES - 1 - used, file);
        fclose(file);
        assert_that(used < TEXT_BYTES - 1);
    }
    globfree(&paths);
    return text;
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = text; (at = strstr(at, part)); at++) {
        count++;
    }
    return count;
}

static bool has(const char *text, const char *before, const char *name, const char *after) {
    char part[128];
    snprintf(part, sizeof part, "%s%s%s", before, name, after);
    return strstr(text, part) != NULL;
}

// The comment lines under each "---@class TITLE": any file may add fields to a class.
static char *fields_of(const char *annotations, const char *title) {
    char *fields = calloc(strlen(annotations) + 1, 1);
    assert_that(fields);
    char heading[2 * NAME_BYTES];
    const int length = snprintf(heading, sizeof heading, "---@class %s", title);
    for (const char *at = annotations; (at = strstr(at, heading)); at++) {
        const char *end = at;
        while (!isalnum(at[length]) && strncmp(end, "---", 3) == 0) {
            end += strcspn(end, "\n");
            end += *end != '\0';
        }
        strncat(fields, at, (size_t)(end - at));
    }
    return fields;
}

static void check_class(const Class *class, const char *manual, const char *annotations) {
    char title[NAME_BYTES];
    snprintf(title, sizeof title, "%c%s", toupper(class->name[0]), class->name + 1);
    char *fields = fields_of(annotations, title);
    for (size_t index = 0; index < class->field_count; index++) {
        const char *name = class->fields[index].name;
        if (!(has(fields, "---@field ", name, " ") || has(fields, "---@field ", name, "? ")) ||
            !(has(manual, "`", name, "`") || has(manual, ".", name, "`"))) {
            fail_msg("the field %s.%s is missing from the manual or the annotations", title, name);
        }
    }
    if (count_of(fields, "---@field ") != class->field_count) {
        fail_msg("the annotations give %s a field that it lacks", title);
    }
    free(fields);

    char prefix[2 * NAME_BYTES];
    snprintf(prefix, sizeof prefix, "\nfunction %s:", class->kind == KIND_MATCH ? "match" : title);
    size_t method_count = 0;
    for (const luaL_Reg *method = class->methods; method && method->name; method++) {
        method_count++;
        if (!has(annotations, prefix, method->name, "(") ||
            !(has(manual, ":", method->name, "(") || has(manual, ":", method->name, " {"))) {
            fail_msg("%s:%s is missing from the manual or the annotations", title, method->name);
        }
    }
    if (count_of(annotations, prefix) != method_count) {
        fail_msg("the annotations give %s a method that it lacks", title);
    }
}

static void every_field_and_method_is_described(void **state) {
    (void)state;
    char *manual = read_text(MANUAL);
    char *annotations = read_text(ANNOTATIONS);
    for (ObjectKind kind = 0; kind < KIND_COUNT; kind++) {
        // To a maker, these are plain tables and pairs.
        if (kind != KIND_INPUT && kind != KIND_STICK && kind != KIND_COPY) {
            check_class(rules_class(kind), manual, annotations);
        }
    }
    free(annotations);
    free(manual);
}

static void every_action_is_described(void **state) {
    (void)state;
    char *manual = read_text(MANUAL);
    char *annotations = read_text(ANNOTATIONS);
    Playing *playing = playing_start("for name in pairs(action) do print(name) end");
    assert_int_equal(count_of(annotations, "\nfunction action."), count_of(playing->printed, "\n"));
    for (char *name = strtok(playing->printed, "\n"); name; name = strtok(NULL, "\n")) {
        if (!has(annotations, "function action.", name, "(") ||
            !(has(manual, "`", name, "(") || has(manual, "`", name, " {"))) {
            fail_msg("action.%s is missing from the manual or the annotations", name);
        }
    }
    playing_end(playing);
    free(annotations);
    free(manual);
}

static void every_example_in_the_manual_is_a_game_that_runs(void **state) {
    (void)state;
    char *manual = read_text(MANUAL);
    size_t count = 0;
    for (char *at = manual; (at = strstr(at, "```lua\n")); count++) {
        char *end = strstr(at, "\n```\n");
        assert_that(end);
        *end = '\0';
        if (!strstr(at, "game.") || strstr(at, "```lua\n-- In ")) {
            at = end + 1; // A fragment, or a step of the tutorial, which has a test of its own.
            continue;
        }
        Playing *playing = playing_start(at + strlen("```lua\n"));
        const uint32_t first = playing_join(playing, "Bot 1", true);
        playing_join(playing, "Bot 2", true);
        playing_advance(playing, 600);
        match_leave(playing->match, first);
        playing_advance(playing, 1);
        playing_hash(playing);
        playing_end(playing);
        at = end + 1;
    }
    assert_true(count > 0);
    free(manual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_and_method_is_described),
        cmocka_unit_test(every_action_is_described),
        cmocka_unit_test(every_example_in_the_manual_is_a_game_that_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
