#include <stddef.h>

#include "client/mirror/connection_private.h"

enum {
    CACHE_LINE = 64,
    USUAL_FRAMES = 8, // Of input, that wait to be confirmed.
    HEAD_BYTES = 3 * CACHE_LINE,
};

// The compiler would drop a call to a function that only prefetches.
__attribute__((always_inline)) static inline void prefetch(const void *start, const void *end) {
    for (const char *at = start; at < (const char *)end; at += CACHE_LINE) {
        __builtin_prefetch(at);
    }
    __builtin_prefetch((const char *)end - 1);
}

void connection_prefetch(const Connection *connection, bool will_receive) {
    prefetch(connection, &connection->line.key);
    const GameInfo *game = &connection->briefing.welcome.game;
    prefetch(&game->width, game->sticks);
    __builtin_prefetch(&connection->hello.spectate);
    const Feed *feed = connection->feed;
    if (!feed) {
        return;
    }
    const Playout *playout = &feed->playout;
    const Pace *pace = &feed->input.pace;
    prefetch(feed, playout->needs);
    prefetch(&feed->input, &feed->input.message.frames[USUAL_FRAMES]);
    prefetch(pace, will_receive ? pace->shifts : pace->needs);
    prefetch(feed->mirror, (const char *)feed->mirror + HEAD_BYTES);
    __builtin_prefetch(&pace->shifts[pace->newest % PACE_FRAMES]);
    if (will_receive) {
        prefetch(feed->predictor, (const char *)feed->predictor + 2 * (size_t)HEAD_BYTES);
        __builtin_prefetch(&playout->needs[playout->need_count % PLAYOUT_HISTORY]);
    } else {
        __builtin_prefetch(&pace->frames[(pace->newest + 1) % PACE_FRAMES]);
    }
}
