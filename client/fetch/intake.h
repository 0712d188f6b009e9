// The client's end of a download. It is what a Fetch runs on its thread, with the same calls, but
// here they use the disk at once. It reads no clock, and belongs to one thread.
#pragma once

#include <stdbool.h>

#include "client/fetch/fetch.h"

// A download starts over when the server's files change, or one arrives spoilt. Then it fails.
enum { INTAKE_RESTARTS_MAX = 8 };

typedef struct Intake Intake;

// What `options` points to outlives it. The caller owns `*out`, which is NULL on failure.
MUST_USE Status intake_create(const FetchOptions *options, Intake **out, Error *error);
void intake_destroy(Intake *intake); // Accepts NULL.

void intake_handle(Intake *intake, const void *bytes, size_t size);
void intake_resume(Intake *intake);

// Does a little of the work that needs no message, such as checking one file. False if there is
// none until a message comes.
bool intake_work(Intake *intake);

size_t intake_next_message(Intake *intake, uint8_t out[MESSAGE_BYTES_MAX]);
FetchProgress intake_progress(const Intake *intake);
MUST_USE Status intake_result(const Intake *intake, const Folder **out, Error *error);
