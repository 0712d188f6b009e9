#include "client/mirror/feed.h"

#include <stdlib.h>

Feed *feed_create(const GameInfo *game) {
    Feed *feed = calloc(1, sizeof *feed);
    if (!feed) {
        return NULL;
    }
    feed->playout = playout_make(game->tick_rate, game->ticks_per_snapshot);
    feed->mirror = mirror_create(game->tick_rate);
    if (!feed->mirror) {
        feed_destroy(feed);
        return NULL;
    }
    return feed;
}

void feed_destroy(Feed *feed) {
    if (feed) {
        mirror_destroy(feed->mirror);
        free(feed);
    }
}

bool feed_receive(Feed *feed, const uint8_t *bytes, size_t size, double now, MirrorReceipt *out) {
    if (mirror_receive(feed->mirror, bytes, size, out) != STATUS_OK) {
        return false;
    }
    playout_note(&feed->playout, out->tick, now);
    playout_set_quiet(&feed->playout, out->is_quiet);
    if (feed->is_started) {
        input_sender_confirm(&feed->input, out->tick, out->input_applied);
    }
    return true;
}

void feed_start(Feed *feed, const GameInfo *game, uint32_t send_rate, double now) {
    feed->input = input_sender_make(game->tick_rate, send_rate, now);
    feed->is_started = true;
}

size_t feed_make_input(Feed *feed, double now, uint8_t out[MESSAGE_BYTES_MAX]) {
    if (!input_sender_advance(&feed->input, now)) {
        return 0;
    }
    feed->input.message.ack = mirror_ack(feed->mirror);
    return input_message_encode(&feed->input.message, out);
}

Picture feed_sample(Feed *feed) {
    return mirror_sample(feed->mirror, playout_tick(&feed->playout));
}
