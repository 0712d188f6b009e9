// `juggler new`, and the tutorial that begins with it.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/system/fixture.h"

typedef struct {
    char text[32768];
} Text;

static Text read_text(const char *path) {
    Text out = {0};
    FILE *file = fopen(path, "rb");
    assert_that(file);
    const size_t size = fread(out.text, 1, sizeof out.text - 1, file);
    fclose(file);
    assert_true(size < sizeof out.text - 1);
    return out;
}

// Returns what it printed.
static const char *succeed(Process *process) {
    if (process_wait(process) != 0) {
        print_error("%s\n", process_output(process));
        fail_msg("%s", process_errors(process));
    }
    return process_output(process);
}

static ScratchPath make_game(Fixture *fixture, const char *name) {
    const ScratchPath game = scratch_path(&fixture->folder, name);
    succeed(FIXTURE_START(fixture, "juggler", "new", game.text));
    return game;
}

static void assert_sound(Fixture *fixture, const ScratchPath *game, const char *summary) {
    Process *check = FIXTURE_START(fixture, "juggler-server", "check", game->text);
    assert_null(strstr(succeed(check), "warning:"));
    assert_string_equal(process_errors(check), "");
    assert_contains(succeed(FIXTURE_START(fixture, "juggler-server", "test", game->text)), summary);
}

static void a_new_game_passes_its_tests_and_plays_under_any_name(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = scratch_path(&fixture->folder, "new parent/Zoë's café");
    assert_contains(succeed(FIXTURE_START(fixture, "juggler", "new", game.text)),
                    "/new parent/Zoë'\\''s café'\n");
    assert_sound(fixture, &game, "2 passed, 0 failed");
    succeed(FIXTURE_SHOOT(fixture, "0.2", "play", game.text, "--bots", "1"));

    assert_string_equal(read_text(scratch_path(&game, "annotations/juggler.lua").text).text,
                        read_text("docs/annotations/juggler.lua").text);
    assert_contains(read_text(scratch_path(&game, ".luarc.json").text).text, "\"annotations\"");
    assert_contains(read_text(scratch_path(&game, "game.tiled-project").text).text, "folders");
}

static void only_a_folder_with_no_work_in_it_is_used(void **state) {
    Fixture *fixture = *state;
    const ScratchPath rules = scratch_write(&fixture->folder, "used/game.lua", "mine");
    const ScratchPath used = scratch_path(&fixture->folder, "used");
    fixture_assert_one_error(FIXTURE_START(fixture, "juggler", "new", used.text),
                             "is not empty (it holds game.lua)");
    fixture_assert_one_error(FIXTURE_START(fixture, "juggler", "new", rules.text),
                             "cannot be a folder");
    assert_string_equal(read_text(rules.text).text, "mine");
    struct stat details;
    assert_int_not_equal(stat(scratch_path(&used, "README.md").text, &details), 0);
    assert_int_equal(process_wait(FIXTURE_START(fixture, "juggler", "new", "")), 2);

    scratch_write(&fixture->folder, "cloned/.git/HEAD", "");
    const ScratchPath cloned = make_game(fixture, "cloned");
    assert_contains(read_text(scratch_path(&cloned, "game.lua").text).text, "game.start");
}

// A step's first line is "-- In FILE, add at the end:" or "-- In FILE, replace `TEXT` with:".
static void apply_step(const ScratchPath *game, const char *step) {
    char name[64], old[256] = "";
    const int parts = sscanf(step, "-- In %63[^,], replace `%255[^`]", name, old);
    assert_true(parts == 2 || (parts == 1 && strstr(step, ", add at the end:\n")));
    const char *code = strchr(step, '\n');
    assert_that(code);

    const Text before = read_text(scratch_path(game, name).text);
    const char *place = parts == 2 ? strstr(before.text, old) : strchr(before.text, '\0');
    assert_that(place);
    assert_true(parts == 1 || !strstr(place + 1, old));
    Text after;
    assert_true(snprintf(after.text, sizeof after.text, "%.*s%s%s", (int)(place - before.text),
                         before.text, code + 1,
                         parts == 2 ? place + strlen(old) : "\n") < (int)sizeof after.text);
    scratch_write(game, name, after.text);
}

static void the_tutorial_works_after_every_step(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = make_game(fixture, "gems");
    Text tutorial = read_text("docs/tutorial.md");
    for (char *at = tutorial.text; (at = strstr(at, "```lua\n"));) {
        char *end = strstr(at, "\n```\n");
        assert_that(end);
        *end = '\0';
        apply_step(&game, at + strlen("```lua\n"));
        succeed(FIXTURE_START(fixture, "juggler-server", "run", game.text, "--ticks", "120",
                              "--bots", "2"));
        at = end + 1;
    }
    assert_sound(fixture, &game, "4 passed, 0 failed");

    // A friend has no copy of the game.
    fixture_serve(fixture, game.text);
    Process *friend = FIXTURE_SHOOT(fixture, "0.2", "join", fixture->server, "--json");
    succeed(friend);
    assert_true(process_json_number(friend, "downloaded_bytes") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_new_game_passes_its_tests_and_plays_under_any_name),
        FIXTURE_TEST(only_a_folder_with_no_work_in_it_is_used),
        FIXTURE_TEST(the_tutorial_works_after_every_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
