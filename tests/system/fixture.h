// A scratch folder and the programs of one test, all of which go when it ends, pass or fail.
#pragma once

#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

typedef struct {
    ScratchPath folder;
    ScratchPath png;  // In that folder, for --screenshot.
    char server[32];  // ADDR:PORT, after fixture_serve.
    char display[32]; // After fixture_start_display.
    Process *processes[16];
    size_t process_count;
} Fixture;

// Hides the desktop that the tests are run from, so a client has no display unless it is given one.
int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_set_up, fixture_tear_down)

Process *fixture_keep(Fixture *fixture, Process *process);
#define FIXTURE_START(fixture, ...) fixture_keep(fixture, PROCESS_START(__VA_ARGS__))

Process *fixture_serve(Fixture *fixture, const char *game);
void fixture_start_display(Fixture *fixture); // An X server, for every program started afterwards.

// Makes the game "Mine" of a 200 × 100 view, with these further rules. Returns its folder.
ScratchPath fixture_write_game(const Fixture *fixture, const char *rules);

// Starts a client that saves `png` after that many seconds of play.
#define FIXTURE_SHOOT(fixture, seconds, ...)                                                       \
    FIXTURE_START(fixture, "juggler", __VA_ARGS__, "--screenshot", (fixture)->png.text, "--after", \
                  seconds)

// For a client that plays until the test has seen enough, through fixture_shoot_again.
#define FIXTURE_NEVER "86400"

// Has a playing client save its screenshot now. It fails once `since`, in the client's seconds, is
// too long ago, so a loop may call it until the picture is right.
void fixture_shoot_again(Process *client, double since);

int fixture_count_said(Process *process, const char *text); // On its standard error.
void fixture_await_said(Process *process, const char *text, int times);
void fixture_interrupt(Process *process); // It must end well.

void fixture_run_to_end(Process *process); // It must succeed, and is destroyed.
#define XDOTOOL(...) fixture_run_to_end(PROCESS_START("/usr/bin/env", "xdotool", __VA_ARGS__))

// A window has its name before it is shown, and cannot take the focus until then.
#define FIND_WINDOW(pattern) "search", "--sync", "--onlyvisible", "--name", pattern

// It exits with 1, its only error is its last entry, and `part` is first said there.
void fixture_assert_one_error(Process *client, const char *part);

typedef struct {
    int socket; // Negative if the port was taken.
    char port[8];
} HeldPort;

HeldPort fixture_hold_port(uint16_t port); // Of loopback, for UDP; 0 for any. The caller closes it.
