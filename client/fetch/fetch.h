// Gets a game's art, maps and sounds: from folders at hand where their bytes are the server's, then
// from the cache, and the rest from the server. The disk is used only on a thread of its own, so no
// call but fetch_destroy waits. All calls belong to one thread. Once the welcome has come:
//
//     for each message of CHANNEL_DOWNLOAD: fetch_handle(fetch, bytes, size);
//     if the connection is a new one:       fetch_resume(fetch);
//     while ((size = fetch_next_message(fetch, bytes))) send it on CHANNEL_DOWNLOAD;
//     until fetch_progress(fetch).state is not FETCH_WORKING; then fetch_result.
//
// To get a game's files again while playing, make another fetch and give the messages to that.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "protocol/wire.h"
#include "shared/base/error.h"
#include "shared/content/folder.h"

enum { FETCH_CACHE_MEGABYTES = 2048 };

typedef struct Fetch Fetch;

typedef struct {
    const char *game;         // Its name. A bundled game of that name is at hand.
    const Folder *local;      // Also at hand, or NULL. It outlives the fetch.
    const char *cache_folder; // NULL for "juggler/downloads" in the user's cache folder.
    uint64_t cache_bytes_max; // Zero for FETCH_CACHE_MEGABYTES.
} FetchOptions;

typedef enum { FETCH_WORKING, FETCH_DONE, FETCH_FAILED } FetchState;

typedef struct {
    FetchState state;
    uint64_t bytes_done;     // Of the files that have to be downloaded...
    uint64_t bytes_total;    // ...which is zero until they are known.
    uint64_t bytes_received; // Of files, by this fetch. What an earlier one left is not counted.
    uint64_t stamp;          // Once it is done: the same for the same files, and only for those.
} FetchProgress;

// Copies the options' texts. The caller owns `*out`, which is NULL on failure.
MUST_USE Status fetch_create(const FetchOptions *options, Fetch **out, Error *error);
void fetch_destroy(Fetch *fetch); // Accepts NULL. What has arrived stays in the cache.

void fetch_handle(Fetch *fetch, const void *bytes, size_t size);

// After a reconnection, once the server has welcomed the client again: carries on where it was.
void fetch_resume(Fetch *fetch);

// The size of the next message for the server, or zero. Leave them here while not connected.
size_t fetch_next_message(Fetch *fetch, uint8_t out[MESSAGE_BYTES_MAX]);

FetchProgress fetch_progress(Fetch *fetch);

// Once it is no longer working: the game's files, or why not. The folder lasts as long as the
// fetch, which meanwhile keeps other clients from evicting its files.
MUST_USE Status fetch_result(Fetch *fetch, const Folder **out, Error *error);
