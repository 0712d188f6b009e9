// A thread that watches a service's games, loads each one that is saved, and hands it to every
// worker. The disk is read here, so that no match waits for it.
#pragma once

#include "server/service/service.h"

enum { RELOADER_POLL_MS = 50 }; // Longer for a folder so large that listing it takes over 5 ms.

typedef struct Reloader Reloader;

// The service's workers must outlast it. The caller owns `*out`, which is NULL on failure.
MUST_USE Status reloader_start(Service *service, Reloader **out, Error *error);
void reloader_stop(Reloader *reloader); // Accepts NULL.
