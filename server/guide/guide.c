#include "server/guide/guide.h"

#include "server/sim/observe.h"

enum {
    STATES_PER_SECOND = 10, // More cost time and bytes, and only hasten corrections.
    RESENDS_PER_SECOND = 8,
    REMINDER_SECONDS = 2, // Keeps the clock of an idle player in step with a busy match.
};

void guide_free(Guide *guide) {
    surroundings_free(&guide->surroundings);
    *guide = (Guide){0};
}

static void send_setting(Guide *guide, const Scene *scene, GuideSink *sink, void *context) {
    const Surroundings *surroundings = &guide->surroundings;
    const uint32_t tick = scene_tick(scene);
    if (guide->sent_serial == surroundings->serial && tick < guide->resend_tick) {
        return;
    }
    guide->sent_serial = surroundings->serial;
    guide->resend_tick = tick + observe_tick_rate(scene) / RESENDS_PER_SECOND;
    const uint32_t size = surroundings->setting.count;
    for (uint32_t part = 0; part * PREDICTION_PART_BYTES < size; part++) {
        const uint32_t left = size - part * PREDICTION_PART_BYTES;
        uint8_t bytes[MESSAGE_BYTES_MAX];
        Writer writer = writer_into(bytes, sizeof bytes);
        writer_array(&writer, 5);
        writer_uint(&writer, PREDICTION_MESSAGE_SETTING);
        writer_uint(&writer, surroundings->serial);
        writer_uint(&writer, size);
        writer_uint(&writer, part);
        writer_binary(&writer, surroundings->setting.items + (size - left),
                      left < PREDICTION_PART_BYTES ? left : PREDICTION_PART_BYTES);
        sink(context, bytes, writer.size);
    }
}

static bool has_stirred(const Guide *guide, const PredictionState *state) {
    const DriveState *drive = &state->drive;
    return state->node != guide->node || state->teleports != guide->teleports ||
           !prediction_same_pose(state->pose, guide->pose) || state->mover_count > 0 ||
           fabsf(drive->velocity.x) + fabsf(drive->velocity.y) + fabsf(drive->spin) > 0.01F;
}

SnapshotRider guide_tell(Guide *guide, const Scene *scene, uint32_t player, InputReport input,
                         uint8_t buffer[SNAPSHOT_RIDER_BYTES_MAX], GuideSink *sink, void *context) {
    const uint32_t tick = scene_tick(scene), rate = observe_tick_rate(scene);
    if (input.has_spare && (!guide->has_spare || input.spare < guide->spare)) {
        guide->has_spare = true;
        guide->spare = input.spare;
    }
    guide->has_input |= !input.is_neutral;
    const Player *found =
        input.is_paced && tick >= guide->due_tick ? player_find(scene, player) : NULL;
    if (!found) {
        return (SnapshotRider){0};
    }
    guide->due_tick = tick + rate / STATES_PER_SECOND;
    PredictionState state;
    surroundings_observe(&guide->surroundings, scene, found, input.setting, &state);
    if (state.node && input.setting != guide->surroundings.serial) {
        send_setting(guide, scene, sink, context);
    }
    state.is_still = !guide->has_input && !has_stirred(guide, &state);
    guide->has_input = false;
    if (!state.is_still || guide->told_tick == 0) {
        guide->stirred_tick = tick;
    }
    guide->node = state.node;
    guide->teleports = state.teleports;
    guide->pose = state.pose;

    // Riders are not acknowledged, so the state in which the node came to rest is repeated.
    const bool is_fresh = tick - guide->stirred_tick <= rate / 2;
    const bool needs_steering =
        input.has_spare && (guide->spare < 0 || tick - guide->told_tick >= REMINDER_SECONDS * rate);
    if (!is_fresh && !needs_steering) {
        return (SnapshotRider){0};
    }
    state.frame = input.frame;
    state.has_spare = guide->has_spare;
    state.spare = guide->spare;
    guide->has_spare = false;
    guide->told_tick = tick;
    Writer writer = writer_into(buffer, SNAPSHOT_RIDER_BYTES_MAX);
    prediction_write_state(&writer, &state);
    REQUIRE(!writer.failed);
    return (SnapshotRider){buffer, writer.size};
}
