#include "tests/server/replicate/rig.h"

#include <math.h>

#include "server/sim/cameras.h"
#include "server/sim/player.h"
#include "server/sim/runner.h"
#include "shared/base/id_map.h"
#include "tests/support/testing.h"

int rig_setup(void **state) {
    Rig *rig = calloc(1, sizeof *rig);
    assert_that(rig);
    *state = rig;
    SceneOptions options = scene_default_options();
    options.tick_rate = RIG_RATE;
    assert_ok(scene_create(&options, &rig->scene, &rig->error), &rig->error);
    rig->replicator = replicator_create(rig->scene);
    assert_that(rig->replicator);
    return 0;
}

static void forget_truth(Rig *rig, uint32_t index) {
    for (uint32_t i = 0; i < rig->truths[index].count; i++) {
        appearance_release(&rig->truths[index].items[i].appearance);
    }
    array_free(&rig->truths[index]);
}

int rig_teardown(void **state) {
    Rig *rig = *state;
    for (uint32_t i = 0; i < rig->client_count; i++) {
        mirror_destroy(rig->clients[i].mirror);
        array_free(&rig->clients[i].parcels);
        array_free(&rig->clients[i].events);
    }
    for (uint32_t i = 0; i < RIG_SNAPSHOTS_KEPT; i++) {
        forget_truth(rig, i);
    }
    replicator_destroy(rig->replicator);
    if (rig->playing) {
        playing_end(rig->playing);
    } else {
        scene_destroy(rig->scene);
    }
    free(rig);
    return 0;
}

void rig_play(Rig *rig, const char *rules) {
    replicator_destroy(rig->replicator);
    scene_destroy(rig->scene);
    rig->playing = playing_start(rules);
    rig->scene = match_scene(rig->playing->match);
    rig->replicator = replicator_create(rig->scene);
    assert_that(rig->replicator);
}

void rig_configure(Rig *rig, ReplicatorOptions options) {
    replicator_destroy(rig->replicator);
    rig->replicator = replicator_create_with(rig->scene, options);
    rig->game_size = options.game_size;
    assert_that(rig->replicator);
}

RigClient *rig_join(Rig *rig, uint32_t player) {
    RigClient *client = &rig->clients[rig->client_count++];
    *client = (RigClient){.rig = rig,
                          .player = player,
                          .viewer = replicator_add_viewer(rig->replicator, player),
                          .mirror = mirror_create(RIG_RATE)};
    assert_that(client->viewer && client->mirror);
    return client;
}

static void post(RigClient *client, Parcel *parcel) {
    Rig *rig = client->rig;
    uint32_t queued_ticks = 0;
    if (rig->path_bytes_per_second && !parcel->is_ack) {
        const double now = scene_tick(rig->scene);
        if (client->path_free_tick > now + RIG_RATE) {
            return;
        }
        client->path_free_tick = fmax(client->path_free_tick, now) +
                                 (double)parcel->size * RIG_RATE / rig->path_bytes_per_second;
        queued_ticks = (uint32_t)(client->path_free_tick - now);
    }
    const int copies = (random_below(&rig->random, 100) >= rig->loss_percent) +
                       (random_below(&rig->random, 100) < rig->loss_percent % 100 / 4);
    for (int i = 0; i < copies; i++) {
        parcel->due_tick = scene_tick(rig->scene) + queued_ticks + rig->delay_ticks +
                           (uint32_t)random_below(&rig->random, rig->jitter_ticks + 1);
        assert_that(array_push(&client->parcels, *parcel));
    }
}

static void take_datagram(void *context, const uint8_t *bytes, size_t size) {
    RigClient *client = context;
    assert_that(size <= MESSAGE_BYTES_MAX);
    Unpacker unpacker = {0};
    bool failed = false;
    SnapshotHeader header;
    Reader message = reader_open(&unpacker, bytes, size, &failed);
    client->entry_values += snapshot_decode(&message, &header).left;
    reader_free_unpacker(&unpacker);
    assert_false(failed);
    client->bytes += size;
    client->datagrams++;
    client->most_parts = header.part < client->most_parts ? client->most_parts : header.part + 1;
    Parcel parcel = {.size = size};
    memcpy(parcel.bytes, bytes, size);
    post(client, &parcel);
}

static bool must_be_sent(const Rig *rig, NodeId id, uint32_t player) {
    NodeId root = id;
    while (node_parent(rig->scene, root)) {
        root = node_parent(rig->scene, root);
    }
    if (rig->game_size.x == 0 || root != SCENE_ROOT || id == root) {
        return true;
    }
    if (!player_find(rig->scene, player)) {
        return false;
    }
    const Frame view = cameras_view(rig->scene, player, rig->game_size, rig->game_size);
    const Frame box = geometry_bounds_in(rig->scene, id, SCENE_ROOT);
    return box.x <= view.x + view.width && view.x <= box.x + box.width &&
           box.y <= view.y + view.height && view.y <= box.y + box.height;
}

static void keep_truth(Rig *rig, NodeId id, uint32_t index, const IdMap *slots) {
    uint32_t slot = 0;
    assert_true(id_map_get(slots, id, &slot));
    TrueNode node = {*node_appearance(rig->scene, id), 0, 0};
    for (uint32_t i = 0; i < rig->client_count; i++) {
        const uint32_t player = rig->clients[i].player;
        const bool is_allowed = observe_shows(rig->scene, slot, player);
        const bool may_be_followed = player == 0 && !node_parent(rig->scene, id);
        node.allowed |= (uint32_t)(is_allowed || may_be_followed) << i;
        node.needed |= (uint32_t)(is_allowed && must_be_sent(rig, id, player)) << i;
    }
    for (int field = 0; field < DECLARED_COUNT; field++) {
        blob_retain(node.appearance.declared[field]);
    }
    assert_that(array_push(&rig->truths[index], node));
    for (NodeId child = node_first_child(rig->scene, id); child;
         child = node_next_sibling(rig->scene, child)) {
        keep_truth(rig, child, index, slots);
    }
}

static int compare_ids(const void *a, const void *b) {
    return (int)*(const NodeId *)a - (int)*(const NodeId *)b;
}

// In tree order, as the scene itself gives it.
static void keep_truths(Rig *rig, uint32_t tick) {
    const uint32_t index = tick / 2 % RIG_SNAPSHOTS_KEPT;
    IdMap slots = {0};
    NodeId roots[2 + RIG_CLIENTS_MAX];
    size_t root_count = 0;
    for (uint32_t slot = 0; slot < observe_slot_count(rig->scene); slot++) {
        const Appearance *node = observe_appearance(rig->scene, slot);
        assert_that(!node || id_map_put(&slots, node->words[WORD_ID], slot));
        if (node && node->words[WORD_PARENT] == 0) {
            roots[root_count++] = node->words[WORD_ID];
        }
    }
    qsort(roots, root_count, sizeof *roots, compare_ids);
    forget_truth(rig, index);
    for (size_t i = 0; i < root_count; i++) {
        keep_truth(rig, roots[i], index, &slots);
    }
    id_map_free(&slots);
}

// A flip-book may turn a few hundredths of a millisecond before or after the scene does.
static bool is_on_the_edge_of(const Appearance *seen, uint32_t texture, uint32_t tick) {
    FlipbookPlayer *book = flipbook_open(seen->declared[DECLARED_FLIPBOOK]);
    const bool is_near = book && (flipbook_texture_at(book, tick - 0.002) == texture ||
                                  flipbook_texture_at(book, tick + 0.002) == texture);
    free(book);
    return is_near;
}

static void compare_node(const PictureNode *node, const Appearance *truth, uint32_t tick) {
    const Appearance *seen = &node->appearance;
    for (int field = 0; field < WORD_COUNT; field++) {
        if (field != WORD_TEXTURE || !is_on_the_edge_of(seen, truth->words[field], tick)) {
            assert_int_equal(seen->words[field], truth->words[field]);
        }
    }
    for (int field = 0; field < DECLARED_COUNT; field++) {
        assert_true(field == DECLARED_FLIPBOOK ||
                    blob_equal(seen->declared[field], truth->declared[field]));
    }
    for (int field = 0; field < NUMBER_COUNT; field++) {
        const bool is_size = field == NUMBER_WIDTH || field == NUMBER_HEIGHT;
        const double error = (double)seen->numbers[field] - (double)truth->numbers[field];
        if (field == NUMBER_ROTATION) {
            assert_near(remainder(error, 2 * M_PI), 0, 2 * M_PI / 1024);
        } else if (!is_size || !node->natural_size) {
            assert_near(error, 0, field <= NUMBER_Y || is_size ? 0.125 : 1.0 / 255);
        }
    }
}

Picture rig_sample(RigClient *client, double tick) {
    const Picture picture = mirror_sample(client->mirror, tick);
    for (uint32_t i = 0; i < picture.event_count; i++) {
        const Event *event = &picture.events[i];
        RigEvent seen = {*event, 0, event->payload->size, picture.tick};
        memcpy(&seen.serial, event->payload->bytes, sizeof seen.serial);
        assert_true(event->tick <= picture.tick && (i == 0 || event[-1].tick <= event->tick));
        assert_that(array_push(&client->events, seen));
    }
    return picture;
}

static void compare_scene(RigClient *client, uint32_t tick) {
    const Picture picture = rig_sample(client, tick);
    const uint32_t index = tick / 2 % RIG_SNAPSHOTS_KEPT;
    uint32_t shown = 0;
    for (uint32_t i = 0; i < client->rig->truths[index].count; i++) {
        const TrueNode *truth = &client->rig->truths[index].items[i];
        const uint32_t bit = 1U << (client - client->rig->clients);
        const bool is_shown =
            shown < picture.count &&
            picture.nodes[shown]->appearance.words[WORD_ID] == truth->appearance.words[WORD_ID];
        assert_true(is_shown ? truth->allowed & bit : ~truth->needed & bit);
        if (is_shown) {
            const PictureNode *node = picture.nodes[shown++];
            compare_node(node, &truth->appearance, tick);
            assert_int_equal(node->parent == PICTURE_NO_PARENT
                                 ? 0
                                 : picture.nodes[node->parent]->appearance.words[WORD_ID],
                             truth->appearance.words[WORD_PARENT]);
        }
    }
    assert_int_equal(shown, picture.count);
}

static void deliver(RigClient *client, const Parcel *parcel) {
    if (parcel->is_ack) {
        client->repairs +=
            replicator_acknowledge(client->rig->replicator, client->viewer, parcel->ack);
        return;
    }
    MirrorReceipt receipt;
    assert_int_equal(mirror_receive(client->mirror, parcel->bytes, parcel->size, &receipt),
                     STATUS_OK);
    client->receipt = receipt;
    if (receipt.completes_tick) {
        client->whole_ticks++;
        client->last_whole_tick = receipt.tick;
        if (!client->rig->is_unchecked) {
            compare_scene(client, receipt.tick);
            assert_int_equal(mirror_stats(client->mirror).mismatches, 0);
        }
    }
}

static void exchange(RigClient *client, uint32_t tick) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < client->parcels.count; i++) {
        if (client->parcels.items[i].due_tick <= tick) {
            deliver(client, &client->parcels.items[i]);
        } else {
            client->parcels.items[kept++] = client->parcels.items[i];
        }
    }
    client->parcels.count = kept;
    if (tick % 2 == 0) {
        post(client, &(Parcel){.is_ack = true, .ack = mirror_ack(client->mirror)});
    }
}

static void run_tick(Rig *rig) {
    if (rig->playing) {
        playing_advance(rig->playing, 1);
        return;
    }
    scene_begin_tick(rig->scene);
    assert_ok(scene_run_actions(rig->scene, &rig->error), &rig->error);
    assert_ok(scene_run_physics(rig->scene, &rig->error), &rig->error);
}

void rig_advance(Rig *rig, uint32_t ticks) {
    while (ticks-- > 0) {
        run_tick(rig);
        const uint32_t tick = scene_tick(rig->scene);
        if (tick % 2 == 0) {
            assert_int_equal(replicator_capture(rig->replicator, tick), STATUS_OK);
        }
        if (tick % 2 == 0 && !rig->is_unchecked) {
            keep_truths(rig, tick);
        }
        for (uint32_t i = 0; i < rig->client_count; i++) {
            RigClient *client = &rig->clients[i];
            if (tick % 2 == 0) {
                replicator_send(rig->replicator, client->viewer, 0, take_datagram, client);
            }
            exchange(client, tick);
        }
    }
}

NodeId rig_add(Rig *rig, NodeId parent, double x, double y) {
    NodeId id;
    assert_ok(node_create(rig->scene, parent, &id, &rig->error), &rig->error);
    rig_set(rig, id, NUMBER_X, x);
    rig_set(rig, id, NUMBER_Y, y);
    return id;
}

void rig_set(Rig *rig, NodeId id, NumberField field, double value) {
    assert_ok(node_set_number(rig->scene, id, field, value, &rig->error), &rig->error);
}

void rig_declare(Rig *rig, NodeId id, DeclaredField field, size_t size) {
    uint8_t bytes[DECLARED_BYTES_MAX];
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)random_next(&rig->random);
    }
    Blob *blob = size ? blob_create(bytes, size) : NULL;
    node_declare(rig->scene, id, field, blob);
    blob_release(blob);
}

void rig_emit(Rig *rig, EventRequest request, uint32_t serial, size_t size) {
    uint8_t bytes[EVENT_PAYLOAD_BYTES_MAX] = {0};
    memcpy(bytes, &serial, sizeof serial);
    request.payload = blob_create(bytes, size);
    events_emit(rig->scene, &request);
    blob_release(request.payload);
}

void rig_run(Rig *rig, NodeId id, Action *action) {
    RunId run;
    const Status status = runner_start(rig->scene, id, action, (RunOptions){0}, &run, &rig->error);
    action_release(action);
    assert_ok(status, &rig->error);
}

Action *rig_tween(Rig *rig, NumberField field, double value, double seconds, Easing easing) {
    Action *action;
    assert_ok(action_tween(&(ActionTarget){field, value}, 1, seconds,
                           (ActionOptions){.easing = easing}, &action, &rig->error),
              &rig->error);
    return action;
}

Action *rig_spin(Rig *rig, uint32_t frames, double seconds_per_frame, bool resize) {
    ActionFrame list[FLIPBOOK_FRAMES_MAX];
    for (uint32_t i = 0; i < frames; i++) {
        list[i] = (ActionFrame){i + 1, (float)(10 + i), 20, seconds_per_frame};
    }
    Action *once;
    Action *always;
    assert_ok(action_animate(list, frames, (AnimateOptions){.resize = resize}, &once, &rig->error),
              &rig->error);
    assert_ok(action_forever(once, &always, &rig->error), &rig->error);
    action_release(once);
    return always;
}

const Appearance *rig_find(RigClient *client, NodeId id, double tick) {
    const Picture picture = rig_sample(client, tick);
    for (uint32_t i = 0; i < picture.count; i++) {
        if (picture.nodes[i]->appearance.words[WORD_ID] == id) {
            return &picture.nodes[i]->appearance;
        }
    }
    return NULL;
}
