// Keeps the bindings, the manual and the editor's annotations in step.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/rules/action_object.h"
#include "server/rules/body_object.h"
#include "server/rules/copy.h"
#include "server/rules/match_object.h"
#include "server/rules/node_object.h"
#include "server/rules/player_object.h"
#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

enum { TEXT_BYTES = 65536 };

static const char MANUAL[] = "docs/rules.md";
static const char ANNOTATIONS[] = "docs/annotations/juggler.lua";

static char *read_text(const char *path) {
    char *text = calloc(TEXT_BYTES, 1);
    FILE *file = fopen(path, "r");
    assert_that(text && file);
    assert_in_range(fread(text, 1, TEXT_BYTES - 1, file), 1, TEXT_BYTES - 2);
    fclose(file);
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

static void check_class(const char *title, const Class *class) {
    char *manual = read_text(MANUAL);
    char *annotations = read_text(ANNOTATIONS);
    char heading[64];
    snprintf(heading, sizeof heading, "---@class %s\n", title);
    char *section = strstr(annotations, heading);
    assert_that(section);
    char *next = strstr(section + 1, "---@class");
    assert_that(next);
    *next = '\0';

    for (size_t index = 0; index < class->field_count; index++) {
        const char *name = class->fields[index].name;
        if (!has(section, "---@field ", name, " ") ||
            !(has(manual, "`", name, "`") || has(manual, ".", name, "`"))) {
            fail_msg("the field %s.%s is missing from the manual or the annotations", title, name);
        }
    }
    size_t method_count = 0;
    for (const luaL_Reg *method = class->methods; method && method->name; method++) {
        method_count++;
        if (!has(section, ":", method->name, "(") || !has(manual, ":", method->name, "(")) {
            fail_msg("%s:%s is missing from the manual or the annotations", title, method->name);
        }
    }
    assert_int_equal(count_of(section, "---@field "), class->field_count);
    assert_int_equal(count_of(section, "\nfunction "), method_count);
    free(annotations);
    free(manual);
}

static void every_field_and_method_is_described(void **state) {
    (void)state;
    check_class("Node", &NODE_CLASS);
    check_class("Body", &BODY_CLASS);
    check_class("Player", &PLAYER_CLASS);
    check_class("Match", &MATCH_CLASS);
    check_class("Handle", &HANDLE_CLASS);
    check_class("Juggler", &JUGGLER_CLASS);
    check_class("Action", &ACTION_CLASS);
    check_class("Hit", &HIT_CLASS);
    check_class("Pair", &PAIR_CLASS);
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
