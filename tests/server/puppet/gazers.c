#include "tests/server/puppet/gazers.h"

#include <stdlib.h>

#include "client/mirror/mirror.h"
#include "server/guide/guide.h"

struct Gazers {
    Match *match;
    Replicator *replicator;
    Viewer *viewers[2]; // By player.
    Mirror *mirrors[2];
    Guide guide;
    uint32_t tick;
};

Gazers *gazers_create(Match *match) {
    const GameInfo *info = game_info(match_game(match));
    const ReplicatorOptions options = {.game_size = {(float)info->width, (float)info->height},
                                       .bytes_per_second = REPLICATOR_BUDGET_USUAL};
    Gazers *gazers = calloc(1, sizeof *gazers);
    REQUIRE(gazers);
    gazers->match = match;
    gazers->replicator = replicator_create_with(match_scene(match), options);
    for (uint32_t player = 0; player < COUNT_OF(gazers->viewers); player++) {
        gazers->viewers[player] = replicator_add_viewer(gazers->replicator, player);
        gazers->mirrors[player] = mirror_create(info->tick_rate);
    }
    return gazers;
}

void gazers_destroy(Gazers *gazers) {
    for (uint32_t player = 0; player < COUNT_OF(gazers->mirrors); player++) {
        mirror_destroy(gazers->mirrors[player]);
    }
    guide_free(&gazers->guide);
    replicator_destroy(gazers->replicator);
    free(gazers);
}

Replicator *gazers_replicator(const Gazers *gazers) {
    return gazers->replicator;
}

static void deliver(void *mirror, const uint8_t *bytes, size_t size) {
    MirrorReceipt receipt;
    REQUIRE(mirror_receive(mirror, bytes, size, &receipt) == STATUS_OK);
}

static void check_setting(void *context, const uint8_t *bytes, size_t size) {
    (void)context;
    REQUIRE(reader_is_well_formed(bytes, size));
}

void gazers_look(Gazers *gazers) {
    const uint32_t tick = match_current_tick(gazers->match);
    if (tick % 2 || tick == gazers->tick) {
        return;
    }
    gazers->tick = tick;
    REQUIRE(replicator_capture(gazers->replicator, tick) == STATUS_OK);
    uint8_t buffer[SNAPSHOT_RIDER_BYTES_MAX];
    const SnapshotRider rider =
        guide_tell(&gazers->guide, match_scene(gazers->match), 1, (InputReport){.is_paced = true},
                   buffer, check_setting, NULL);
    for (uint32_t player = 0; player < COUNT_OF(gazers->viewers); player++) {
        Mirror *mirror = gazers->mirrors[player];
        replicator_send_with(gazers->replicator, gazers->viewers[player], 0,
                             player ? rider : (SnapshotRider){0}, deliver, mirror);
        replicator_acknowledge(gazers->replicator, gazers->viewers[player], mirror_ack(mirror));
        mirror_sample(mirror, tick - 0.5);
        REQUIRE(mirror_stats(mirror).mismatches == 0);
    }
}
