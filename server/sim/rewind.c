#include "server/sim/rewind.h"

#include <string.h>

#include "server/sim/body.h"
#include "server/sim/node.h"
#include "server/sim/observe.h"
#include "server/sim/player.h"
#include "shared/base/array.h"
#include "shared/physics/save.h"

typedef struct {
    Vec2 position;
    float rotation;
} Pose;

// Both counts stop at the number of ticks that are kept.
typedef struct {
    NodeId node;
    uint32_t known_ticks;
    uint32_t still_ticks;
    Pose pose;
    Pose *ring; // NULL while every kept pose is `pose`, so that a wall costs no history.
} Trail;

typedef struct {
    PlayerId player;
    uint32_t ticks;
} Delay;

struct Rewind {
    uint32_t ticks;
    uint32_t newest; // The place in every ring of the last tick's pose.
    uint32_t ring_count;
    ARRAY(Trail) trails; // In order of node.
    ARRAY(QueryGhost) ghosts;
    uint32_t delay_count;
    Delay delays[GAME_PLAYERS_MAX];
};

Rewind *rewind_create(uint32_t ticks) {
    REQUIRE(ticks > 0);
    Rewind *rewind = calloc(1, sizeof *rewind);
    if (rewind) {
        rewind->ticks = ticks;
    }
    return rewind;
}

void rewind_destroy(Rewind *rewind) {
    if (!rewind) {
        return;
    }
    for (uint32_t i = 0; i < rewind->trails.count; i++) {
        free(rewind->trails.items[i].ring);
    }
    array_free(&rewind->trails);
    array_free(&rewind->ghosts);
    free(rewind);
}

static size_t ring_bytes(const Rewind *rewind) {
    return (size_t)rewind->ring_count * rewind->ticks * sizeof(Pose);
}

size_t rewind_bytes(const Rewind *rewind) {
    return rewind ? sizeof *rewind + ring_bytes(rewind) + rewind->trails.capacity * sizeof(Trail) +
                        rewind->ghosts.capacity * sizeof(QueryGhost)
                  : 0;
}

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for game.rewind");
}

// Age 0 is the end of the last tick.
static Pose *pose_in_ring(const Rewind *rewind, const Trail *trail, uint32_t age) {
    return &trail->ring[(rewind->newest + rewind->ticks - age) % rewind->ticks];
}

static Pose pose_at(const Rewind *rewind, const Trail *trail, uint32_t age) {
    return trail->ring ? *pose_in_ring(rewind, trail, age) : trail->pose;
}

static Pose pose_of(const Scene *scene, BodyId body) {
    const BodyState state = world_body_state(body_world(scene), body);
    return (Pose){state.position, state.rotation};
}

static bool same_pose(Pose a, Pose b) {
    return a.position.x == b.position.x && a.position.y == b.position.y && a.rotation == b.rotation;
}

static BodyId living_body(const Scene *scene, NodeId node) {
    return node_exists(scene, node) ? body_of(scene, node) : 0;
}

static Status open_ring(Rewind *rewind, Trail *trail, Error *error) {
    if (ring_bytes(rewind) > (size_t)REWIND_MEBIBYTES_MAX << 20) {
        return error_set(error, STATUS_FULL,
                         "the past of the moving bodies takes more than %d MiB; shorten "
                         "game.rewind, or use fewer bodies",
                         REWIND_MEBIBYTES_MAX);
    }
    trail->ring = malloc(rewind->ticks * sizeof *trail->ring);
    if (!trail->ring) {
        return no_memory(error);
    }
    rewind->ring_count++;
    for (uint32_t i = 0; i < rewind->ticks; i++) {
        trail->ring[i] = trail->pose;
    }
    return STATUS_OK;
}

static void close_ring(Rewind *rewind, Trail *trail) {
    rewind->ring_count -= trail->ring != NULL;
    free(trail->ring);
    trail->ring = NULL;
}

static Status extend(Rewind *rewind, Trail *trail, Pose pose, Error *error) {
    trail->known_ticks += trail->known_ticks < rewind->ticks;
    trail->still_ticks += trail->still_ticks < rewind->ticks;
    if (!same_pose(pose, trail->pose)) {
        const Status status = trail->ring ? STATUS_OK : open_ring(rewind, trail, error);
        if (status != STATUS_OK) {
            return status;
        }
        trail->pose = pose;
        trail->still_ticks = 0;
    }
    if (trail->still_ticks == rewind->ticks) {
        close_ring(rewind, trail);
    } else if (trail->ring) {
        trail->ring[rewind->newest] = trail->pose;
    }
    return STATUS_OK;
}

static int compare_trails(const void *left, const void *right) {
    const Trail *a = left;
    const Trail *b = right;
    return (a->node > b->node) - (a->node < b->node);
}

static Status add_new_bodies(Rewind *rewind, const Scene *scene, Error *error) {
    const uint32_t old_count = rewind->trails.count;
    for (uint32_t slot = 0; slot < observe_slot_count(scene); slot++) {
        const Appearance *appearance = observe_appearance(scene, slot);
        Trail trail = {appearance ? appearance->words[WORD_ID] : 0, 1, rewind->ticks, .ring = NULL};
        const BodyId body = trail.node ? body_of(scene, trail.node) : 0;
        if (!body || (old_count > 0 && bsearch(&trail, rewind->trails.items, old_count,
                                               sizeof trail, compare_trails))) {
            continue;
        }
        trail.pose = pose_of(scene, body);
        if (!array_push(&rewind->trails, trail)) {
            return no_memory(error);
        }
    }
    if (rewind->trails.count > old_count) {
        qsort(rewind->trails.items, rewind->trails.count, sizeof(Trail), compare_trails);
    }
    return STATUS_OK;
}

static void forget_those_who_left(Rewind *rewind, const Scene *scene) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rewind->delay_count; i++) {
        if (player_find(scene, rewind->delays[i].player)) {
            rewind->delays[kept++] = rewind->delays[i];
        }
    }
    rewind->delay_count = kept;
}

Status rewind_record(Rewind *rewind, const Scene *scene, Error *error) {
    forget_those_who_left(rewind, scene);
    rewind->newest = (rewind->newest + 1) % rewind->ticks;
    Status status = STATUS_OK;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < rewind->trails.count; i++) {
        Trail trail = rewind->trails.items[i];
        const BodyId body = living_body(scene, trail.node);
        if (!body || status != STATUS_OK) {
            close_ring(rewind, &trail);
            continue;
        }
        status = extend(rewind, &trail, pose_of(scene, body), error);
        rewind->trails.items[kept++] = trail;
    }
    rewind->trails.count = kept;
    const bool knows_all = kept == world_body_count(body_world(scene));
    return status != STATUS_OK || knows_all ? status : add_new_bodies(rewind, scene, error);
}

// Its place among the delays, which are in order of player, or where it would go.
static uint32_t find_delay(const Rewind *rewind, PlayerId player) {
    uint32_t index = 0;
    while (index < rewind->delay_count && rewind->delays[index].player < player) {
        index++;
    }
    return index;
}

static void put_delay(Rewind *rewind, PlayerId player, uint32_t ticks) {
    const uint32_t index = find_delay(rewind, player);
    Delay *delay = &rewind->delays[index];
    if (index == rewind->delay_count || delay->player != player) {
        if (rewind->delay_count == GAME_PLAYERS_MAX) {
            return;
        }
        memmove(delay + 1, delay, (rewind->delay_count++ - index) * sizeof *delay);
    }
    *delay = (Delay){player, ticks < rewind->ticks ? ticks : rewind->ticks};
}

void rewind_set_delay(Rewind *rewind, const Scene *scene, PlayerId player, uint32_t ticks) {
    if (player_find(scene, player)) {
        put_delay(rewind, player, ticks);
    }
}

Status rewind_look(Rewind *rewind, const Scene *scene, PlayerId player, QueryFilter *filter,
                   Error *error) {
    const Player *viewer = player_find(scene, player);
    const uint32_t index = find_delay(rewind, player);
    if (!viewer || index == rewind->delay_count || rewind->delays[index].player != player ||
        rewind->delays[index].ticks == 0) {
        return STATUS_OK;
    }
    if (!array_reserve(&rewind->ghosts, rewind->trails.count)) {
        return no_memory(error);
    }
    const uint32_t age = rewind->delays[index].ticks - 1;
    rewind->ghosts.count = 0;
    filter->last_owner = SCENE_ROOT;
    for (uint32_t i = 0; i < rewind->trails.count; i++) {
        const Trail *trail = &rewind->trails.items[i];
        const BodyId body = trail->node == viewer->driven ? 0 : living_body(scene, trail->node);
        const bool was_there = age < trail->known_ticks;
        const Pose pose = pose_at(rewind, trail, age);
        // Even a wall may have been moved since this tick began.
        if (body && (!was_there || !same_pose(pose, pose_of(scene, body)))) {
            rewind->ghosts.items[rewind->ghosts.count++] =
                (QueryGhost){trail->node, was_there ? body : 0, pose.position, pose.rotation};
        }
        filter->last_owner = trail->node;
    }
    filter->ghosts = rewind->ghosts.items;
    filter->ghost_count = rewind->ghosts.count;
    return STATUS_OK;
}

void rewind_encode(const Rewind *rewind, Writer *writer) {
    writer_array(writer, 2);
    writer_array(writer, 2 * (size_t)rewind->delay_count);
    for (uint32_t i = 0; i < rewind->delay_count; i++) {
        writer_uint(writer, rewind->delays[i].player);
        writer_uint(writer, rewind->delays[i].ticks);
    }
    writer_array(writer, rewind->trails.count);
    for (uint32_t i = 0; i < rewind->trails.count; i++) {
        const Trail *trail = &rewind->trails.items[i];
        const uint32_t pose_count = trail->ring ? rewind->ticks : 1;
        writer_array(writer, 3 + 3 * (size_t)pose_count);
        writer_uint(writer, trail->node);
        writer_uint(writer, trail->known_ticks);
        writer_uint(writer, trail->still_ticks);
        for (uint32_t age = 0; age < pose_count; age++) {
            const Pose pose = pose_at(rewind, trail, age);
            writer_number(writer, pose.position.x);
            writer_number(writer, pose.position.y);
            writer_number(writer, pose.rotation);
        }
    }
}

static Pose read_pose(Reader *reader) {
    Pose pose;
    pose.position.x = reader_within(reader, -SAVE_POSE_MAX, SAVE_POSE_MAX);
    pose.position.y = reader_within(reader, -SAVE_POSE_MAX, SAVE_POSE_MAX);
    pose.rotation = reader_within(reader, -SAVE_POSE_MAX, SAVE_POSE_MAX);
    return pose;
}

static uint32_t read_ticks(const Rewind *rewind, Reader *reader) {
    const uint32_t ticks = reader_uint32(reader);
    return ticks < rewind->ticks ? ticks : rewind->ticks;
}

static Status restore_trail(Rewind *rewind, Reader values, Error *error) {
    const uint32_t count = rewind->trails.count;
    const int64_t lowest = count ? (int64_t)rewind->trails.items[count - 1].node + 1 : 1;
    if (!array_push(&rewind->trails, (Trail){0})) {
        return no_memory(error);
    }
    Trail *trail = &rewind->trails.items[count];
    trail->node = (NodeId)reader_int(&values, lowest, UINT32_MAX);
    trail->known_ticks = read_ticks(rewind, &values);
    trail->still_ticks = read_ticks(rewind, &values);
    Pose pose = trail->pose = read_pose(&values);
    const Status status =
        trail->still_ticks < rewind->ticks ? open_ring(rewind, trail, error) : STATUS_OK;
    for (uint32_t age = 1; trail->ring && age < rewind->ticks; age++) {
        pose = values.left > 0 ? read_pose(&values) : pose;
        *pose_in_ring(rewind, trail, age) = pose;
    }
    return status;
}

Status rewind_restore(Rewind *rewind, Reader *reader, Error *error) {
    Reader parts = reader_array(reader);
    for (Reader delays = reader_array(&parts); delays.left > 0 && !*reader->failed;) {
        const PlayerId player = reader_uint32(&delays);
        put_delay(rewind, player, reader_uint32(&delays));
    }
    Status status = STATUS_OK;
    for (Reader trails = reader_array(&parts);
         status == STATUS_OK && trails.left > 0 && !*reader->failed;) {
        status = restore_trail(rewind, reader_array(&trails), error);
    }
    return status;
}
