#include "client/program/local_server.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "shared/base/utf8.h"

#define PROGRAM "juggler-server"

enum { LINE_BYTES = 8192, PATH_BYTES = 4096 }; // A longer line is cut.
enum { WORDS_MAX = 24 };

typedef struct {
    uv_pipe_t pipe; // First, so that libuv's pointer to it is a pointer to the whole.
    void (*take_line)(LocalServer *, const char *line);
    char chunk[LINE_BYTES];
    char line[LINE_BYTES];
    size_t line_size;
    bool ended;
} Stream;

struct LocalServer {
    uv_loop_t loop;
    uv_process_t process;
    uv_timer_t deadline;
    uv_pipe_t input;
    Stream output;
    Stream log;
    uint16_t port;
    bool reloads;
    bool running;
    bool late;
    int64_t exit_status;
    int exit_signal;
    Error logged;  // Empty until the server logs an error.
    bool in_error; // Indented lines belong to it.
};

static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static void take_output_line(LocalServer *server, const char *line) {
    const char *colon = strrchr(line, ':');
    if (after(line, "listening on ") && colon) {
        server->port = (uint16_t)strtoul(colon + 1, NULL, 10);
    }
}

// An entry is "[TIME ]juggler-server: [LEVEL: ]text", and its further lines are indented.
static void take_log_line(LocalServer *server, const char *line) {
    char *message = server->logged.message;
    const char *more = after(line, "    ");
    if (more && server->in_error) {
        const size_t used = strlen(message);
        if (used + 1 < ERROR_MESSAGE_BYTES) {
            message[used] = '\n';
            utf8_copy(message + used + 1, ERROR_MESSAGE_BYTES - used - 1, more);
        }
        return;
    }
    const char *entry = more ? NULL : strstr(line, PROGRAM ": ");
    const bool goes_on = server->reloads && server->port != 0;
    const char *problem = entry && !goes_on ? after(entry, PROGRAM ": error: ") : NULL;
    server->in_error = problem != NULL;
    if (problem) {
        utf8_copy(message, ERROR_MESSAGE_BYTES, problem);
    } else {
        fprintf(stderr, "%s\n", entry ? entry : line);
    }
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    Stream *stream = (Stream *)handle;
    *buffer = uv_buf_init(stream->chunk, sizeof stream->chunk);
}

static void on_read(uv_stream_t *handle, ssize_t size, const uv_buf_t *buffer) {
    Stream *stream = (Stream *)handle;
    if (size < 0) {
        stream->ended = true;
        uv_read_stop(handle);
    }
    for (ssize_t i = 0; i < size; i++) {
        if (buffer->base[i] == '\n') {
            stream->line[stream->line_size] = '\0';
            stream->line_size = 0;
            stream->take_line(handle->loop->data, stream->line);
        } else if (stream->line_size < LINE_BYTES - 1) {
            stream->line[stream->line_size++] = buffer->base[i];
        }
    }
}

static void on_process_exit(uv_process_t *process, int64_t exit_status, int exit_signal) {
    LocalServer *server = process->loop->data;
    server->running = false;
    server->exit_status = exit_status;
    server->exit_signal = exit_signal;
}

static void on_deadline(uv_timer_t *timer) {
    LocalServer *server = timer->loop->data;
    server->late = true;
    uv_stop(timer->loop);
}

static bool has_gone(const LocalServer *server) {
    return !server->running && server->log.ended;
}

static bool has_answered(const LocalServer *server) {
    return server->port != 0 || has_gone(server);
}

static void wait_until(LocalServer *server, bool (*done)(const LocalServer *), uint64_t seconds) {
    server->late = false;
    uv_update_time(&server->loop);
    uv_timer_start(&server->deadline, on_deadline, 1000 * seconds, 0);
    while (!done(server) && !server->late) {
        uv_run(&server->loop, UV_RUN_ONCE);
    }
    uv_timer_stop(&server->deadline);
}

static Status find_program(char path[PATH_BYTES], Error *error) {
    size_t size = PATH_BYTES - sizeof PROGRAM;
    const int result = uv_exepath(path, &size);
    if (result != 0) {
        return error_set(error, STATUS_SYSTEM, "cannot tell where this program is: %s",
                         uv_strerror(result));
    }
    while (size > 0 && path[size - 1] != '/' && path[size - 1] != '\\') {
        size--;
    }
    memcpy(path + size, PROGRAM, sizeof PROGRAM);
    return STATUS_OK;
}

static Status spawn(LocalServer *server, const LocalServerOptions *options, Error *error) {
    char program[PATH_BYTES], bots[16];
    const Status status = find_program(program, error);
    if (status != STATUS_OK) {
        return status;
    }
    AddressText address = address_text(options->address);
    char *port = strchr(address.text, ':');
    *port++ = '\0';
    snprintf(bots, sizeof bots, "%" PRIu32, options->bots);
    // clang-format off
    const char *words[WORDS_MAX] = {
        program, "serve", options->folder, "--bind", address.text, "--port", port,
        "--bots", bots, "--workers", "1", "--max-matches", "8", "--supervised",
        "--strict", "--show-bodies", "all", "--inspect",
    };
    // clang-format on
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    if (options->reloads) {
        words[count++] = "--reload";
    }
    words[count] = options->is_private ? "--temporary-key" : NULL;
    server->reloads = options->reloads;
    uv_stdio_container_t streams[] = {
        {UV_CREATE_PIPE | UV_READABLE_PIPE, {.stream = (uv_stream_t *)&server->input}},
        {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {.stream = (uv_stream_t *)&server->output}},
        {UV_CREATE_PIPE | UV_WRITABLE_PIPE, {.stream = (uv_stream_t *)&server->log}},
    };
    const uv_process_options_t process = {.exit_cb = on_process_exit,
                                          .file = program,
                                          .args = (char **)words,
                                          .stdio_count = COUNT_OF(streams),
                                          .stdio = streams};
    const int result = uv_spawn(&server->loop, &server->process, &process);
    if (result != 0) {
        return error_set(error, STATUS_SYSTEM,
                         "cannot start %s: %s; keep " PROGRAM " in the same folder as juggler",
                         program, uv_strerror(result));
    }
    server->running = true;
    uv_read_start((uv_stream_t *)&server->output, on_allocate, on_read);
    uv_read_start((uv_stream_t *)&server->log, on_allocate, on_read);
    return STATUS_OK;
}

static LocalServer *create(void) {
    LocalServer *server = calloc(1, sizeof *server);
    if (!server || uv_loop_init(&server->loop) != 0) {
        free(server);
        return NULL;
    }
    server->loop.data = server;
    server->output.take_line = take_output_line;
    server->log.take_line = take_log_line;
    uv_timer_init(&server->loop, &server->deadline);
    uv_pipe_init(&server->loop, &server->input, false);
    uv_pipe_init(&server->loop, &server->output.pipe, false);
    uv_pipe_init(&server->loop, &server->log.pipe, false);
    return server;
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    if (!uv_is_closing(handle)) {
        uv_close(handle, NULL);
    }
}

static void destroy(LocalServer *server) {
    uv_walk(&server->loop, close_handle, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
    free(server);
}

static Status describe_death(const LocalServer *server, Error *error) {
    if (server->exit_signal) {
        return error_set(error, STATUS_SYSTEM, PROGRAM " was ended by signal %d",
                         server->exit_signal);
    }
    return error_set(error, STATUS_SYSTEM, PROGRAM " ended with status %" PRId64,
                     server->exit_status);
}

Status local_server_start(const LocalServerOptions *options, LocalServer **out, Error *error) {
    *out = NULL;
    LocalServer *server = create();
    if (!server) {
        return error_set(error, STATUS_NO_MEMORY, "no resources left to start a server");
    }
    const Status status = spawn(server, options, error);
    if (status != STATUS_OK) {
        destroy(server);
        return status;
    }
    wait_until(server, has_answered, LOCAL_SERVER_START_SECONDS);
    if (server->port != 0) {
        *out = server;
        return STATUS_OK;
    }
    if (server->running) {
        error_format(error, PROGRAM " was still not listening after %d seconds",
                     LOCAL_SERVER_START_SECONDS);
    } else {
        describe_death(server, error);
    }
    local_server_stop(server, error);
    return STATUS_SYSTEM;
}

uint16_t local_server_port(const LocalServer *server) {
    return server->port;
}

Status local_server_poll(LocalServer *server, Error *error) {
    uv_run(&server->loop, UV_RUN_NOWAIT);
    // A server that stops in good order tells its clients so itself.
    const bool died = !server->running && (server->exit_status != 0 || server->exit_signal != 0);
    return died ? describe_death(server, error) : STATUS_OK;
}

bool local_server_stop(LocalServer *server, Error *error) {
    uv_close((uv_handle_t *)&server->input, NULL);
    wait_until(server, has_gone, LOCAL_SERVER_STOP_SECONDS);
    if (server->running) {
        uv_process_kill(&server->process, SIGKILL);
        wait_until(server, has_gone, LOCAL_SERVER_STOP_SECONDS);
    }
    const bool logged = server->logged.message[0] != '\0';
    if (logged) {
        *error = server->logged;
    }
    destroy(server);
    return logged;
}
