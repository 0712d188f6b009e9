// A program that a test starts, reads and ends. Any failure fails the test, and on Linux a program
// never outlives the test that started it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PROCESS_PATIENCE_SECONDS = 60 }; // The longest that any call here waits.

typedef struct Process Process;

// `words` ends with NULL. Leading words of the form NAME=value set its environment. The next is the
// program: a path, or a name in PROGRAMS_FOLDER. Unless they are set so, its XDG folders are a new
// one of its own: it has a new identity, knows no server and has cached nothing.
Process *process_start(const char *const *words);
#define PROCESS_START(...) process_start((const char *const[]){__VA_ARGS__, NULL})

void process_destroy(Process *process); // Kills it if it is still running. Accepts NULL.

// Waits until `text` is in a whole line of its standard output or error. Returns what follows it.
const char *process_await(Process *process, const char *text);
uint16_t process_await_port(Process *server); // From its "listening on ADDR:PORT".

// Waits for its end. Returns its exit status, or 128 plus the signal that ended it.
int process_wait(Process *process);
void process_signal(Process *process, int signal_number);
bool process_is_running(Process *process);
double process_seconds(const Process *process); // Since its start, up to its end.

// All that it has written so far. The text lasts until the next call that names this process.
const char *process_output(Process *process);
const char *process_errors(Process *process);

// The number after "key": in the last line of its standard output.
double process_json_number(Process *process, const char *key);
