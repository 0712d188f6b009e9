#include "client/watch/screening.h"

#include <math.h>
#include <string.h>

#include "client/mirror/mirror.h"
#include "client/watch/audience.h"

enum { READ_ON_SECONDS = 2 }; // Further ahead than this, a keyframe is the shorter way.

// A take that has frames.
typedef struct {
    uint32_t take;
    double start;
} Stretch;

struct Screening {
    Recording *recording;
    Reel *reel;
    ARRAY(Stretch) stretches;
    double length;

    uint32_t take;
    double tick;
    Mirror *mirror;
    // The mirror gets a frame ahead of its time, to move towards. The rest of it waits until then.
    ReelFrame ahead;
    bool has_ahead, is_ahead_mirrored;
    double retry_tick; // Zero unless reading has failed.

    Audience audience;
    MemberList members;
    uint32_t places[GAME_PLAYERS_MAX]; // Players' ids, by their bit of an audience.
    uint32_t event_count;
    bool are_events_given;
    ReelEvent events[EVENTS_WAITING_MAX];
    Event given[EVENTS_WAITING_MAX];
};

static Status lack_memory(const Recording *recording, Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "%s: no memory to play it",
                     recording_path(recording));
}

static uint32_t tick_rate_of(const Screening *screening) {
    return recording_take(screening->recording, screening->take)->game.tick_rate;
}

static void drop_events(Screening *screening) {
    while (screening->event_count > 0) {
        blob_release(screening->events[--screening->event_count].event.payload);
    }
    screening->are_events_given = false;
}

static void seat_players(Screening *screening, const ReelFrame *frame) {
    screening->members.count = 0;
    memset(screening->places, 0, sizeof screening->places);
    for (uint32_t i = 0; i < frame->player_count && i < GAME_PLAYERS_MAX; i++) {
        const ReelPlayer *player = &frame->players[i];
        Member member = {player->id, player->is_bot ? MEMBER_BOT : MEMBER_PLAYER, true, ""};
        memcpy(member.name, player->name, sizeof member.name);
        screening->places[i] = company_update(&screening->members, &member) ? player->id : 0;
    }
}

static Status reach_frame(Screening *screening, const ReelFrame *frame, Error *error) {
    seat_players(screening, frame);
    for (uint32_t i = 0; i < frame->audience_count; i++) {
        if (!audience_note(&screening->audience, &frame->audiences[i])) {
            return lack_memory(screening->recording, error);
        }
    }
    for (uint32_t i = 0; i < frame->event_count && screening->event_count < EVENTS_WAITING_MAX;
         i++) {
        screening->events[screening->event_count++] = frame->events[i];
        blob_retain(frame->events[i].event.payload);
    }
    return STATUS_OK;
}

static Status mirror_frame(Screening *screening, const ReelFrame *frame, Error *error) {
    MirrorReceipt receipt;
    const Status status =
        mirror_receive(screening->mirror, frame->snapshot, frame->snapshot_size, &receipt);
    return status == STATUS_OK
               ? STATUS_OK
               : error_set(error, status, "%s: the picture of tick %u is damaged or too large",
                           recording_path(screening->recording), frame->tick);
}

static Status read_ahead(Screening *screening, Error *error) {
    const Status status = reel_next(screening->reel, &screening->ahead, error);
    screening->has_ahead = status == STATUS_OK;
    screening->is_ahead_mirrored = false;
    return status == STATUS_NOT_FOUND ? STATUS_OK : status;
}

static Status read_on(Screening *screening, Error *error) {
    // A mirror forgets what is a second older than its newest frame.
    const double horizon = screening->tick + tick_rate_of(screening) / 2.0;
    Status status = STATUS_OK;
    while (status == STATUS_OK && screening->has_ahead && screening->ahead.tick <= horizon) {
        if (!screening->is_ahead_mirrored) {
            screening->is_ahead_mirrored = true;
            status = mirror_frame(screening, &screening->ahead, error);
        } else if (screening->ahead.tick <= screening->tick) {
            status = reach_frame(screening, &screening->ahead, error);
            status = status == STATUS_OK ? read_ahead(screening, error) : status;
        } else {
            break;
        }
    }
    return status;
}

static Status seek(Screening *screening, Error *error) {
    mirror_destroy(screening->mirror);
    screening->mirror = mirror_create(tick_rate_of(screening));
    screening->retry_tick = 0;
    audience_forget(&screening->audience);
    if (!screening->mirror) {
        return lack_memory(screening->recording, error);
    }
    reel_seek(screening->reel, screening->take, (uint32_t)screening->tick);
    Status status = read_ahead(screening, error);
    status = status == STATUS_OK ? read_on(screening, error) : status;
    drop_events(screening);
    return status;
}

static const Stretch *stretch_at(const Screening *screening, double seconds) {
    const Stretch *stretch = &screening->stretches.items[screening->stretches.count - 1];
    while (stretch > screening->stretches.items && stretch->start > seconds) {
        stretch--;
    }
    return stretch;
}

Status screening_move(Screening *screening, double seconds, Error *error) {
    const Stretch *stretch = stretch_at(screening, seconds);
    const RecordingTake *take = recording_take(screening->recording, stretch->take);
    const double rate = take->game.tick_rate;
    // Rounded, so that a sum of steps which should land on a tick does not fall just short of it.
    const double ticks = round(fmax(0, seconds - stretch->start) * rate * 4096) / 4096;
    const double tick = fmin(take->first_tick + ticks, take->last_tick);
    const bool must_seek = !screening->mirror || stretch->take != screening->take ||
                           tick < screening->tick ||
                           tick > screening->tick + READ_ON_SECONDS * rate ||
                           (screening->retry_tick > 0 && tick >= screening->retry_tick);
    screening->take = stretch->take;
    screening->tick = tick;
    drop_events(screening);
    const Status status = must_seek ? seek(screening, error) : read_on(screening, error);
    if (status != STATUS_OK) {
        screening->has_ahead = false;
        screening->retry_tick = tick + rate;
    }
    return status;
}

static Status lay_out_takes(Screening *screening, Error *error) {
    const Recording *recording = screening->recording;
    double start = 0;
    for (uint32_t i = 0; i < recording_take_count(recording); i++) {
        const RecordingTake *take = recording_take(recording, i);
        if (take->first_tick == 0 || take->last_tick < take->first_tick) {
            continue;
        }
        if (!array_push(&screening->stretches, (Stretch){i, start})) {
            return lack_memory(recording, error);
        }
        const double rate = take->game.tick_rate;
        screening->length = start + (take->last_tick - take->first_tick) / rate;
        start = screening->length + 1 / rate;
    }
    if (screening->stretches.count == 0) {
        return error_set(error, STATUS_INVALID,
                         "%s ends before its first picture, so there is nothing to watch; "
                         "`juggler-server verify` shows whether the rules failed",
                         recording_path(recording));
    }
    return STATUS_OK;
}

Status screening_create(Recording *recording, Screening **out, Error *error) {
    *out = NULL;
    Screening *screening = calloc(1, sizeof *screening);
    if (!screening) {
        return lack_memory(recording, error);
    }
    screening->recording = recording;
    screening->reel = reel_create(recording);
    Status status =
        screening->reel ? lay_out_takes(screening, error) : lack_memory(recording, error);
    status = status == STATUS_OK ? screening_move(screening, 0, error) : status;
    if (status != STATUS_OK) {
        screening_destroy(screening);
        return status;
    }
    *out = screening;
    return STATUS_OK;
}

void screening_destroy(Screening *screening) {
    if (screening) {
        drop_events(screening);
        audience_free(&screening->audience);
        mirror_destroy(screening->mirror);
        reel_destroy(screening->reel);
        array_free(&screening->stretches);
        free(screening);
    }
}

double screening_length(const Screening *screening) {
    return screening->length;
}

uint32_t screening_take(const Screening *screening) {
    return screening->take;
}

const MemberList *screening_members(const Screening *screening) {
    return &screening->members;
}

static uint64_t bit_of(const Screening *screening, uint32_t player) {
    for (uint32_t i = 0; player != 0 && i < GAME_PLAYERS_MAX; i++) {
        if (screening->places[i] == player) {
            return (uint64_t)1 << i;
        }
    }
    return 0;
}

Picture screening_sample(Screening *screening, uint32_t player) {
    if (!screening->mirror) {
        return (Picture){.tick_rate = tick_rate_of(screening)};
    }
    const double tick = screening->retry_tick > 0
                            ? fmin(screening->tick, mirror_stats(screening->mirror).newest_tick)
                            : screening->tick;
    const uint64_t viewer = bit_of(screening, player);
    Picture picture =
        audience_filter(&screening->audience, mirror_sample(screening->mirror, tick), viewer);
    picture.events = screening->given;
    picture.event_count = 0;
    for (uint32_t i = 0; !screening->are_events_given && i < screening->event_count; i++) {
        const ReelEvent *event = &screening->events[i];
        if ((event->player == 0 || event->player == player) &&
            audience_admits(&screening->audience, event->event.node, viewer)) {
            screening->given[picture.event_count++] = event->event;
        }
    }
    screening->are_events_given = true;
    return picture;
}
