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
static const char SCENE_FIELDS[] = " camera gravity hud physics_speed ";
static const char SHAPE_FIELDS[] = " center chain circle edge loop polygon rect shapes ";
static const char LUA_GLOBALS[] =
    " _G _VERSION assert error getmetatable ipairs math next pairs pcall print rawequal rawget "
    "rawlen rawset require select setmetatable string table tonumber tostring type utf8 xpcall ";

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

static bool has_field(const char *fields, const char *name) {
    return has(fields, "---@field ", name, " ") || has(fields, "---@field ", name, "? ");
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
        if (!has_field(fields, name) ||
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

// An editor completes the table of `scene:add { ... }` from a class of its own.
static void check_constructor(const char *annotations, const char *class_name, const char *title) {
    const Class *class = object_class_named(class_name);
    assert_that(class);
    char *fields = fields_of(annotations, title);
    size_t count = 0;
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        const bool is_inherited =
            has(SHAPE_FIELDS, " ", field->name, " ") && class->kind != KIND_NODE;
        if (field->set && !is_inherited && !has(SCENE_FIELDS, " ", field->name, " ")) {
            count++;
            if (!has_field(fields, field->name)) {
                fail_msg("%s.%s is missing from the annotations", title, field->name);
            }
        }
    }
    assert_int_equal(count_of(fields, "---@field "), count);
    free(fields);
}

static void every_field_that_can_be_assigned_can_be_given_at_first(void **state) {
    (void)state;
    char *annotations = read_text(ANNOTATIONS);
    check_constructor(annotations, "node", "NodeFields");
    check_constructor(annotations, "body", "BodyFields");
    free(annotations);
}

static bool has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++) {
        const char before = at == text ? ' ' : at[-1], after = at[strlen(word)];
        if (!isalnum(before) && before != '_' && !isalnum(after) && after != '_') {
            return true;
        }
    }
    return false;
}

// Checks each name in the C tables that follow `opening`. Returns how many there were.
static size_t check_tables(const char *files, const char *opening, const char *annotations) {
    char *source = read_text(files);
    char *manual = read_text(MANUAL);
    size_t count = 0;
    for (const char *at = source; (at = strstr(at, opening)); at++) {
        const char *start = at + strcspn(at, "=;)");
        const char *end = strncmp(start, "= {", 3) == 0 ? strstr(start, "};") : start;
        for (const char *quote = start; (quote = strchr(quote, '"')) && quote < end; quote++) {
            char name[NAME_BYTES] = "";
            int length = 0;
            if (sscanf(quote, "\"%63[a-z_0-9]\"%n", name, &length) == 1 && length > 0) {
                count++;
                if (!has_word(annotations, name) || !has_word(manual, name)) {
                    fail_msg("\"%s\" is missing from the manual or the annotations", name);
                }
            }
            quote = strchr(quote + 1, '"');
            assert_that(quote);
        }
    }
    free(manual);
    free(source);
    return count;
}

// Lua cannot list these, so they are read from the tables of names in the bindings' source.
static void every_setting_handler_option_and_choice_is_described(void **state) {
    (void)state;
    char *annotations = read_text(ANNOTATIONS);
    char *game = fields_of(annotations, "Game");
    const size_t settings = check_tables("server/rules/declarations.c", "} DECLARATIONS[", game);
    const size_t stages = check_tables("server/rules/handler.c", "const STAGE_NAMES[", game);
    assert_int_equal(count_of(game, "---@field ") - count_of(game, "---@field ["),
                     settings + stages);
    static const char *const bindings[] = {"server/rules/*_object.c",    "server/rules/*_binding.c",
                                           "server/rules/*_method*.c",   "server/rules/*_fields.c",
                                           "server/rules/node_*.c",      "server/rules/map_*.c",
                                           "server/rules/presentation.c"};
    for (size_t index = 0; index < COUNT_OF(bindings); index++) {
        assert_true(check_tables(bindings[index], "const char *const ", annotations) > 0);
    }
    free(game);
    free(annotations);
}

static void every_global_is_described(void **state) {
    (void)state;
    char *annotations = read_text(ANNOTATIONS);
    Playing *playing = playing_start("for name in pairs(_G) do print(name) end\n"
                                     "for name in pairs(atlas) do print('atlas.' .. name) end");
    assert_int_equal(count_of(annotations, "\nfunction atlas."),
                     count_of(playing->printed, "atlas."));
    for (char *name = strtok(playing->printed, "\n"); name; name = strtok(NULL, "\n")) {
        if (!has(LUA_GLOBALS, " ", name, " ") && !has(annotations, "\n", name, " = ") &&
            !has(annotations, "\nfunction ", name, "(")) {
            fail_msg("%s is missing from the annotations", name);
        }
    }
    playing_end(playing);
    free(annotations);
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
        cmocka_unit_test(every_field_that_can_be_assigned_can_be_given_at_first),
        cmocka_unit_test(every_setting_handler_option_and_choice_is_described),
        cmocka_unit_test(every_global_is_described),
        cmocka_unit_test(every_action_is_described),
        cmocka_unit_test(every_example_in_the_manual_is_a_game_that_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
