// Writes a scene out as a game, and sets a tick of it through the real `run` beside Chipmunk's
// step on the same bodies. Prints a line of JSON for each round, of which each has its own seed.
// Usage: bench-tick SERVER EMPTY_FOLDER arena|pile ROUNDS
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/bench/physics/course.h"

enum { STEPS = 600 };

static const char RULES[] = //
    "function game.start()\n"
    "  scene.gravity = { 0, gravity }\n"
    "  scene:add { body = walls }\n"
    "  for _, thing in ipairs(things) do\n"
    "    local x, y, vx, vy, radius, is_round = table.unpack(thing)\n"
    "    scene:add { x = x, y = y, width = 2 * radius, height = 2 * radius, body = {\n"
    "      circle = is_round and radius or nil,\n"
    "      rect = not is_round and { 2 * radius, 2 * radius } or nil,\n"
    "      vx = vx, vy = vy, friction = friction, restitution = restitution,\n"
    "      allows_sleep = false,\n"
    "    } }\n"
    "  end\n"
    "end\n";

static void write_game(const char *folder, const Layout *layout) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/game.lua", folder);
    FILE *file = fopen(path, "w");
    REQUIRE(file);
    fprintf(file, "local gravity, friction, restitution = %.9g, %.9g, %.9g\n", layout->gravity,
            layout->friction, layout->restitution);
    fprintf(file, "local walls = { friction = friction, restitution = restitution, %s = {",
            layout->wall_count == 4 ? "loop" : "chain");
    for (int i = 0; i < 4; i++) {
        fprintf(file, " %.9g, %.9g,", layout_corner_x(layout, i), layout_corner_y(layout, i));
    }
    fputs(" } }\nlocal things = {\n", file);
    for (const Thing *thing = layout->things; thing < layout->things + layout->count; thing++) {
        fprintf(file, "  { %.9g, %.9g, %.9g, %.9g, %.9g, %s },\n", thing->start.x, thing->start.y,
                thing->start.vx, thing->start.vy, thing->radius, thing->round ? "true" : "false");
    }
    fprintf(file, "}\n%s", RULES);
    REQUIRE(fclose(file) == 0);
}

// The CPU time of the whole process, in microseconds.
static double time_run(char *server, char *folder, int ticks) {
    char flag[32];
    snprintf(flag, sizeof flag, "--ticks=%d", ticks);
    char *arguments[] = {server, (char[]){"run"}, folder, flag, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    REQUIRE(posix_spawn(&child, server, &actions, NULL, arguments, environ) == 0);
    posix_spawn_file_actions_destroy(&actions);
    int status;
    struct rusage usage;
    REQUIRE(wait4(child, &status, 0, &usage) == child && status == 0);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e6 +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static double time_chipmunk(void *world, int steps) {
    const double start = course_cpu_microseconds();
    for (int step = 0; step < steps; step++) {
        ENGINE_CHIPMUNK.step(world);
    }
    return course_cpu_microseconds() - start;
}

// Half of Chipmunk's steps come before ours and half after, which cancels a steady drift.
static void play_round(char *server, char *folder, const Layout *layout) {
    write_game(folder, layout);
    void *world = ENGINE_CHIPMUNK.create(layout);
    double theirs = time_chipmunk(world, STEPS / 2);
    (void)time_run(server, folder, 0); // So that both of the timed runs start with warm caches.
    const double start_up = time_run(server, folder, 0);
    const double ours = time_run(server, folder, STEPS) - start_up;
    theirs += time_chipmunk(world, STEPS / 2);
    ENGINE_CHIPMUNK.destroy(world);
    printf("{\"ours\": %.1f, \"theirs\": %.1f, \"ratio\": %.4f}\n", ours / STEPS, theirs / STEPS,
           ours / theirs);
}

int main(int argc, char **argv) {
    REQUIRE(argc == 5);
    const SceneKind kind = strcmp(argv[3], "pile") == 0 ? SCENE_PILE : SCENE_ARENA;
    for (uint64_t seed = 1; seed <= strtoull(argv[4], NULL, 10); seed++) {
        const Layout layout = course_lay_out(kind, seed, 1);
        play_round(argv[1], argv[2], &layout);
        free(layout.things);
    }
    return 0;
}
