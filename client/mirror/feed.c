#include "client/mirror/feed.h"

#include <stdlib.h>

Feed *feed_create(const GameInfo *game) {
    Feed *feed = calloc(1, sizeof *feed);
    if (!feed) {
        return NULL;
    }
    feed->playout = playout_make(game->tick_rate, game->ticks_per_snapshot);

    feed->mirror = mirror_create(game->tick_rate);
    feed->predictor = predictor_create();
    if (!feed->mirror || !feed->predictor) {
        feed_destroy(feed);
        return NULL;
    }
    return feed;
}

void feed_destroy(Feed *feed) {
    if (feed) {
        mirror_destroy(feed->mirror);
        predictor_destroy(feed->predictor);
        free(feed);
    }
}

bool feed_receive(Feed *feed, Unpacker *unpacker, const uint8_t *bytes, size_t size, double now,
                  MirrorReceipt *out) {
    *out = (MirrorReceipt){0};
    if (predictor_receive(feed->predictor, &feed->input.pace, bytes, size)) {
        return true;
    }
    if (mirror_receive_with(feed->mirror, unpacker, bytes, size, out) != STATUS_OK) {
        return false;
    }
    playout_note(&feed->playout, out->tick, now);
    playout_set_quiet(&feed->playout, out->is_quiet);
    if (feed->is_started) {
        input_sender_confirm(&feed->input, out->tick, out->input_applied);
        predictor_receive_rider(feed->predictor, unpacker, &feed->input.pace, out->tick,
                                out->rider);
    }
    return true;
}

void feed_start(Feed *feed, const GameInfo *game, uint32_t send_rate, double now) {
    const uint32_t setting = feed->input.pace.setting; // One may have come before the seat did.
    feed->input = input_sender_make(game->tick_rate, send_rate, now);
    feed->input.pace.setting = setting;
    feed->is_started = true;
}

size_t feed_make_input(Feed *feed, double now, uint8_t out[MESSAGE_BYTES_MAX]) {
    input_sender_set_view(&feed->input, playout_tick(&feed->playout), feed->playout.is_quiet);
    if (!input_sender_advance(&feed->input, now)) {
        return 0;
    }
    feed->input.message.ack = mirror_ack(feed->mirror);
    return input_message_encode(&feed->input.message, out);
}

Picture feed_sample(Feed *feed) {
    const Picture picture = mirror_sample(feed->mirror, playout_tick(&feed->playout));
    // Input is made at the full rate, so a prediction would run away from a slowed match.
    const bool is_real_time = !feed->playout.is_paused && feed->playout.speed == 1;
    return feed->is_started && is_real_time
               ? predictor_apply(feed->predictor, &feed->input.pace, picture)
               : picture;
}
