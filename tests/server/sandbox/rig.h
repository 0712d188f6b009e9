// A sandbox around a game given as text. `object(kind, id)` makes a stand-in for a node or player.
#pragma once

#include "server/sandbox/sandbox.h"
#include "tests/support/testing.h"

enum { RIG_TICK_BUDGET = 200 * 1000, RIG_MEMORY_BYTES = 1024 * 1024 };

typedef struct {
    SandboxOptions options;
    SandboxFile files[8];
    Random random;
    Sandbox *sandbox;
    Error error;
    char printed[4096]; // By the last rig_load and since; each line ends in a newline.
} Rig;

int rig_setup(void **state);
int rig_teardown(void **state);
#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_setup, rig_teardown)

void rig_add_file(Rig *rig, const char *path, const char *text);
Status rig_load(Rig *rig, const char *game); // As game.lua, in a new sandbox, and seals it.
Status rig_tick(Rig *rig);                   // Refills, and calls the global `tick`.
Status rig_run(Rig *rig, const char *body);  // Loads `body` as `tick`, from line 1, and calls it.

// Each runs `body`. The first expects it to print `line`, and the second to fail with `message`.
void rig_expect(Rig *rig, const char *body, const char *line);
void rig_expect_failure(Rig *rig, const char *body, Status status, const char *message);
