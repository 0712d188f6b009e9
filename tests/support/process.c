#include "tests/support/process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { EXIT_NOT_STARTED = 127, EXIT_SIGNALLED = 128 };

// A file rather than a pipe, so that a program that nobody is reading never blocks.
typedef struct {
    FILE *file;
    char *text;
} Capture;

struct Process {
    pid_t id; // Zero once it has been reaped, since the number may then be another's.
    int status;
    double started, ended;
    Capture output, errors;
    ScratchPath home;
};

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static _Noreturn void become_program(const Process *process, const char *const *words) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(fileno(process->output.file), STDOUT_FILENO);
    dup2(fileno(process->errors.file), STDERR_FILENO);
    // No test touches the user's own files.
    setenv("JUGGLER_CACHE", "off", 1);
    setenv("XDG_STATE_HOME", process->home.text, 1);
    setenv("XDG_CACHE_HOME", process->home.text, 1);
    setenv("XDG_CONFIG_HOME", process->home.text, 1);
    setenv("JUGGLER_MAX_LOAD", "0", 1); // A busy machine is no reason to refuse a match.
    for (; words[1] && strchr(*words, '='); words++) {
        putenv((char *)*words);
    }
    char path[1024];
    snprintf(path, sizeof path, "%s%s", strchr(*words, '/') ? "" : PROGRAMS_FOLDER "/", *words);
    execv(path, (char *const *)words);
    perror(path);
    _exit(EXIT_NOT_STARTED);
}

Process *process_start(const char *const *words) {
    Process *process = calloc(1, sizeof *process);
    assert_that(process);
    process->output.file = tmpfile();
    process->errors.file = tmpfile();
    assert_that(process->output.file && process->errors.file);
    process->home = scratch_create();
    process->started = seconds_now();
    process->id = fork();
    assert_that(process->id >= 0);
    if (process->id == 0) {
        become_program(process, words);
    }
    return process;
}

void process_destroy(Process *process) {
    if (!process) {
        return;
    }
    if (process->id) {
        kill(process->id, SIGKILL);
        waitpid(process->id, NULL, 0);
    }
    scratch_destroy(&process->home);
    fclose(process->output.file);
    fclose(process->errors.file);
    free(process->output.text);
    free(process->errors.text);
    free(process);
}

static const char *read_capture(Capture *capture) {
    struct stat status;
    assert_that(fstat(fileno(capture->file), &status) == 0);
    free(capture->text);
    capture->text = calloc((size_t)status.st_size + 1, 1);
    assert_that(capture->text);
    assert_that(pread(fileno(capture->file), capture->text, (size_t)status.st_size, 0) >= 0);
    return capture->text;
}

const char *process_output(Process *process) {
    return read_capture(&process->output);
}

const char *process_errors(Process *process) {
    return read_capture(&process->errors);
}

bool process_is_running(Process *process) {
    int status;
    if (process->id && waitpid(process->id, &status, WNOHANG) == process->id) {
        process->id = 0;
        process->ended = seconds_now();
        process->status =
            WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_SIGNALLED + WTERMSIG(status);
    }
    return process->id != 0;
}

static void give_up(Process *process, const char *wanted) {
    fprintf(stderr, "Output:\n%s\nErrors:\n%s\n", process_output(process), process_errors(process));
    fail_msg("waited in vain for: %s", wanted);
}

static void pause_until(Process *process, double deadline, const char *wanted) {
    if (seconds_now() > deadline) {
        give_up(process, wanted);
    }
    nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
}

const char *process_await(Process *process, const char *text) {
    const double deadline = seconds_now() + PROCESS_PATIENCE_SECONDS;
    for (;;) {
        const bool running = process_is_running(process);
        const char *found = strstr(process_output(process), text);
        found = found ? found : strstr(process_errors(process), text);
        if (found && strchr(found, '\n')) {
            return found + strlen(text);
        }
        pause_until(process, running ? deadline : 0, text);
    }
}

uint16_t process_await_port(Process *server) {
    const char *colon = strchr(process_await(server, "listening on "), ':');
    assert_that(colon);
    return (uint16_t)strtoul(colon + 1, NULL, 10);
}

int process_wait(Process *process) {
    const double deadline = seconds_now() + PROCESS_PATIENCE_SECONDS;
    while (process_is_running(process)) {
        pause_until(process, deadline, "the program's end");
    }
    return process->status;
}

void process_signal(Process *process, int signal_number) {
    if (process_is_running(process)) {
        assert_that(kill(process->id, signal_number) == 0);
    }
}

double process_seconds(const Process *process) {
    return (process->id ? seconds_now() : process->ended) - process->started;
}

double process_json_number(Process *process, const char *key) {
    const char *line = process_output(process);
    for (const char *end; (end = strchr(line, '\n')) && end[1];) {
        line = end + 1;
    }
    char quoted[128];
    snprintf(quoted, sizeof quoted, "\"%s\":", key);
    const char *found = strstr(line, quoted);
    if (!found) {
        give_up(process, quoted);
        return 0;
    }
    return strtod(found + strlen(quoted), NULL);
}
