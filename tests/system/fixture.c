#include "tests/system/fixture.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int fixture_set_up(void **state) {
    Fixture *fixture = calloc(1, sizeof *fixture);
    assert_that(fixture);
    fixture->folder = scratch_create();
    fixture->png = scratch_path(&fixture->folder, "shot é.png");
    unsetenv("DISPLAY");
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("SDL_VIDEODRIVER");
    setenv("SDL_AUDIODRIVER", "dummy", true);
    setenv("JUGGLER_DRAIN_SECONDS", "0", true); // Or SIGTERM would wait for the seats it keeps.
    setenv("XDG_RUNTIME_DIR", fixture->folder.text, true);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", true);
    setenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:", true);
    *state = fixture;
    return 0;
}

int fixture_tear_down(void **state) {
    Fixture *fixture = *state;
    while (fixture->process_count > 0) {
        Process *process = fixture->processes[--fixture->process_count];
        // Asking first lets an X server remove its socket.
        if (process_is_running(process)) {
            process_signal(process, SIGTERM);
            process_wait(process);
        }
        process_destroy(process);
    }
    scratch_destroy(&fixture->folder);
    free(fixture);
    return 0;
}

Process *fixture_keep(Fixture *fixture, Process *process) {
    assert_that(fixture->process_count < COUNT_OF(fixture->processes));
    fixture->processes[fixture->process_count++] = process;
    return process;
}

Process *fixture_serve(Fixture *fixture, const char *game) {
    Process *server = FIXTURE_START(fixture, "juggler-server", "serve", game, "--bind", "127.0.0.1",
                                    "--port", "0");
    snprintf(fixture->server, sizeof fixture->server, "127.0.0.1:%d", process_await_port(server));
    return server;
}

void fixture_start_display(Fixture *fixture) {
    // Xvfb takes a free number, and writes it with no label once it is ready. Its only socket is
    // the abstract one, so that displays in different network namespaces can share a number.
    Process *server =
        FIXTURE_START(fixture, "/usr/bin/env", "Xvfb", "-displayfd", "1", "-screen", "0",
                      "800x600x24", "-nolisten", "tcp", "-nolisten", "unix", "-noreset");
    char *end;
    long number;
    do {
        assert_true(process_is_running(server) &&
                    process_seconds(server) < PROCESS_PATIENCE_SECONDS);
        usleep(10000);
        number = strtol(process_output(server), &end, 10);
    } while (*end != '\n');
    snprintf(fixture->display, sizeof fixture->display, ":%ld", number);
    setenv("DISPLAY", fixture->display, true);
    // OpenGL would be emulated, slowly, by a library that leaks.
    setenv("SDL_RENDER_DRIVER", "software", true);
    setenv("SDL_FRAMEBUFFER_ACCELERATION", "0", true);
}

ScratchPath fixture_write_game(const Fixture *fixture, const char *rules) {
    char text[4096];
    snprintf(text, sizeof text, "game.title = 'Mine'\ngame.size = { 200, 100 }\n%s", rules);
    scratch_write(&fixture->folder, "my game/game.lua", text);
    return scratch_path(&fixture->folder, "my game");
}

int fixture_count_said(Process *process, const char *text) {
    int count = 0;
    for (const char *rest = process_errors(process); (rest = strstr(rest, text)); rest++) {
        count++;
    }
    return count;
}

void fixture_await_said(Process *process, const char *text, int times) {
    const double deadline = process_seconds(process) + PROCESS_PATIENCE_SECONDS;
    for (; fixture_count_said(process, text) < times; usleep(5000)) {
        if (!process_is_running(process) || process_seconds(process) > deadline) {
            fail_msg("waited in vain for \"%s\" in:\n%s", text, process_errors(process));
        }
    }
}

void fixture_shoot_again(Process *client, double since) {
    if (process_seconds(client) > since + PROCESS_PATIENCE_SECONDS) {
        fail_msg("the picture never came right:\n%s", process_errors(client));
    }
    usleep(100000); // Drawing without a pause would starve what is awaited.
    const int before = fixture_count_said(client, "saved a screenshot");
    process_signal(client, SIGUSR1);
    fixture_await_said(client, "saved a screenshot", before + 1);
}

void fixture_interrupt(Process *process) {
    process_signal(process, SIGINT);
    assert_int_equal(process_wait(process), 0);
}

void fixture_run_to_end(Process *process) {
    if (process_wait(process) != 0) {
        fail_msg("%s", process_errors(process));
    }
    process_destroy(process);
}

void fixture_assert_one_error(Process *client, const char *part) {
    assert_int_equal(process_wait(client), 1);
    assert_string_equal(process_output(client), "");
    const char *errors = process_errors(client);
    assert_contains(errors, "juggler: error: ");
    const char *entry = strstr(errors, "error: ");
    assert_that(entry);
    assert_contains(entry, part);
    assert_true(strstr(errors, part) > entry);
    assert_null(strstr(entry, "\njuggler"));
}

HeldPort fixture_hold_port(uint16_t port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    HeldPort held = {.socket = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
    if (bind(held.socket, (struct sockaddr *)&address, size) != 0) {
        close(held.socket);
        return (HeldPort){.socket = -1};
    }
    assert_int_equal(getsockname(held.socket, (struct sockaddr *)&address, &size), 0);
    snprintf(held.port, sizeof held.port, "%d", ntohs(address.sin_port));
    return held;
}
