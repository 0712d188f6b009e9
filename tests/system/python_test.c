// The example client, which shares no code with ours, at the real server. It was written from the
// manual, so a failure here means that the protocol and docs/protocol.md have parted.
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/system/fixture.h"

#define START_PYTHON(fixture, ...)                                                           \
    FIXTURE_START(fixture, "/usr/bin/python3", "docs/examples/client.py", (fixture)->server, \
                  __VA_ARGS__)

static const double TOLERANCE = 0.125 + 0.001; // The protocol's, and the rounding of the text.

typedef struct {
    int scenes, positions, briefs, briefs_at_end;
    double ship_x, ship_y; // The last seen.
} Seen;

static double number_at(const json_t *object, const char *key) {
    const json_t *number = json_object_get(object, key);
    assert_true(json_is_number(number));
    return json_number_value(number);
}

// Its text is "NAME X Y", as the rules saw it at that tick.
static void check_node(const json_t *node, Seen *seen) {
    const char *text = json_string_value(json_object_get(node, "text"));
    if (!text || !strchr(text, ' ')) {
        return;
    }
    char *rest;
    const double true_x = strtod(strchr(text, ' '), &rest), true_y = strtod(rest, NULL);
    const double x = number_at(node, "x"), y = number_at(node, "y");
    if (fabs(x - true_x) > TOLERANCE || fabs(y - true_y) > TOLERANCE) {
        fail_msg("\"%s\" is tracked at %.3f %.3f", text, x, y);
    }
    seen->positions++;
    seen->briefs += strstr(text, "brief") != NULL;
    seen->briefs_at_end += strstr(text, "brief") != NULL;
    if (strstr(text, "ship")) {
        seen->ship_x = x;
        seen->ship_y = y;
    }
}

static Seen check_scenes(const char *output) {
    Seen seen = {0};
    for (const char *line = output; *line; line += strcspn(line, "\n") + 1) {
        json_t *event = json_loadb(line, strcspn(line, "\n"), 0, NULL);
        assert_non_null(event);
        const json_t *nodes = json_object_get(event, "nodes");
        if (nodes) {
            seen.scenes++;
            seen.briefs_at_end = 0;
        }
        for (size_t i = 0; i < json_array_size(nodes); i++) {
            check_node(json_array_get(nodes, i), &seen);
        }
        json_decref(event);
    }
    return seen;
}

static void it_joins_moves_tracks_and_chats(void **state) {
    Fixture *fixture = *state;
    fixture_serve(fixture, "tests/system/games/witness");
    Process *client =
        START_PYTHON(fixture, "--name=Ann", "--stick", "-0.8", "-0.4", "--say=olé", "--seconds=3");
    if (process_wait(client) != 0) {
        fail_msg("%s", process_errors(client));
    }
    assert_true(process_json_number(client, "passed") >= 2);
    assert_true(process_json_number(client, "failed") == 0);
    const char *output = process_output(client);
    assert_contains(output, "\"chat\", \"name\": \"Ann\", \"text\": \"ol\\u00e9\"");

    const Seen seen = check_scenes(output);
    assert_true(seen.scenes >= 15 && seen.positions >= 40 * seen.scenes);
    assert_true(seen.briefs > 0 && seen.briefs_at_end == 0);
    // Three seconds at 0.8 of 120 points a second is 288, less what a busy machine makes late.
    const double left = 600 - seen.ship_x, down = 560 - seen.ship_y;
    assert_in_range(left, 100, 320);
    assert_true(fabs(left - 2 * down) < 1);
}

static void it_passes_the_checksums_of_a_crowd_of_spinning_bodies(void **state) {
    Fixture *fixture = *state;
    fixture_serve(fixture, "games/arena");
    Process *client = START_PYTHON(fixture, "--seconds=2");
    if (process_wait(client) != 0) {
        fail_msg("%s", process_errors(client));
    }
    assert_true(process_json_number(client, "passed") >= 2);
}

static void it_gives_the_reason_for_a_refusal(void **state) {
    Fixture *fixture = *state;
    fixture_serve(fixture, "tests/system/games/witness");
    Process *client = START_PYTHON(fixture, "--game=chess");
    assert_int_equal(process_wait(client), 1);
    assert_contains(process_errors(client), "witness");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(it_joins_moves_tracks_and_chats),
        FIXTURE_TEST(it_passes_the_checksums_of_a_crowd_of_spinning_bodies),
        FIXTURE_TEST(it_gives_the_reason_for_a_refusal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
