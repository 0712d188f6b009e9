// Both ends of a move on a virtual network, over a pretended server whose disk is slow, may fail,
// and is all that outlasts a kill.
#include "server/handover/receiver.h"
#include "server/handover/sender.h"
#include "tests/support/network.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { MATCH = 7, LUGGAGE_BYTES = 5000, WRITE_STEPS = 2, STEPS_OF_A_MOVE = 40 };
static const double STEP_SECONDS = 0.02;
static const Address TARGET = {ADDRESS_LOOPBACK, 7000};

typedef enum { ABSENT, FROZEN, RUNNING } Presence;

typedef struct {
    bool has_checkpoint, has_deed;
    Deed deed;
} Disk;

typedef struct {
    Estate estate;
    Transport *transport;
    Sender *sender;
    Receiver *receiver;
    const uint8_t *luggage;
    Presence presence;
    Disk disk, written; // The second is what a write under way will leave.
    uint32_t write_steps;
    bool is_disk_full, is_full;
    uint32_t outcomes;
    Status status;
    Error message;
} Server;

typedef struct {
    Network *network;
    double now;
    FleetSecret secret;
    uint8_t luggage[LUGGAGE_BYTES];
    Server source, target;
} Fleet;

static Status describe(Estate *estate, uint32_t id, Cargo *out, Error *error) {
    *out = (Cargo){"arena", id};
    return ((Server *)estate)->presence ? STATUS_OK : error_set(error, STATUS_NOT_FOUND, "gone");
}

static Status has_room(Estate *estate, const Cargo *cargo, Error *error) {
    assert_string_equal(cargo->game, "arena");
    return ((Server *)estate)->is_full ? error_set(error, STATUS_FULL, "it is full") : STATUS_OK;
}

static Status freeze(Estate *estate, uint32_t id, Writer *luggage, Error *error) {
    (void)id, (void)error;
    Server *server = (Server *)estate;
    assert_int_equal(server->presence, RUNNING);
    server->presence = FROZEN;
    writer_raw(luggage, server->luggage, LUGGAGE_BYTES);
    return STATUS_OK;
}

static Status hold(Estate *estate, const void *luggage, size_t size, uint32_t *id, Error *error) {
    (void)error;
    Server *server = (Server *)estate;
    assert_int_equal(server->presence, ABSENT);
    assert_int_equal(size, LUGGAGE_BYTES);
    assert_memory_equal(luggage, server->luggage, size);
    server->presence = FROZEN;
    *id = MATCH;
    return STATUS_OK;
}

static void thaw(Estate *estate, uint32_t id) {
    Server *server = (Server *)estate;
    assert_true(id == MATCH && server->presence == FROZEN);
    server->presence = RUNNING;
}

static void discard(Estate *estate, uint32_t id) {
    Server *server = (Server *)estate;
    assert_true(id == MATCH && server->presence == FROZEN);
    server->presence = ABSENT;
}

static void release(Estate *estate, uint32_t id, Address target, const PublicKey *key) {
    const KeyPair keys = network_keys(2);
    assert_true(address_equal(target, TARGET) && public_key_equal(key, &keys.public_key));
    discard(estate, id);
}

static uint32_t worker_of(Estate *estate, uint32_t id) {
    (void)estate, (void)id;
    return 0;
}

static void write_deed(Estate *estate, const Deed *deed, CheckpointChange change) {
    Server *server = (Server *)estate;
    assert_int_equal(server->write_steps, 0);
    server->write_steps = WRITE_STEPS;
    server->written =
        (Disk){.has_checkpoint = change == CHECKPOINTS_STAY ? server->disk.has_checkpoint
                                                            : change == CHECKPOINT_IS_MADE,
               .has_deed = true,
               .deed = *deed};
    server->written.deed.luggage = server->luggage;
}

static void erase(Estate *estate, const MoveId *id) {
    (void)id;
    ((Server *)estate)->disk.has_deed = false;
}

static void note_outcome(void *context, const Outcome *outcome) {
    Server *server = context;
    server->outcomes++;
    server->status = outcome->status;
    error_format(&server->message, "%s", outcome->message ? outcome->message : "");
}

static void boot(Fleet *fleet, Server *server) {
    server->presence = server->disk.has_checkpoint ? RUNNING : ABSENT;
    const Deed *deed = server->disk.has_deed ? &server->disk.deed : NULL;
    Error error;
    if (server == &fleet->source) {
        server->transport = network_client(fleet->network);
        server->sender = sender_create(&server->estate, server->transport, note_outcome, server);
        assert_ok(deed ? sender_recall(server->sender, deed, &error) : STATUS_OK, &error);
    } else {
        server->transport = network_listen(fleet->network, TARGET);
        network_set_keys(server->transport, &server->estate.keys);
        server->receiver = receiver_create(&server->estate, server->transport);
        assert_ok(deed ? receiver_recall(server->receiver, deed, &error) : STATUS_OK, &error);
    }
}

static void kill_server(Server *server, bool has_write_landed) {
    if (server->write_steps > 0 && has_write_landed) {
        server->disk = server->written;
    }
    server->disk = server->estate.is_durable ? server->disk : (Disk){0};
    sender_destroy(server->sender);
    receiver_destroy(server->receiver);
    network_unplug(server->transport);
    server->sender = NULL;
    server->receiver = NULL;
    server->transport = NULL;
    server->write_steps = 0;
    server->presence = ABSENT;
}

static Fleet *open_fleet(void) {
    static const struct EstateMethods methods = {describe, has_room, freeze,    hold,       thaw,
                                                 discard,  release,  worker_of, write_deed, erase};
    Fleet *fleet = calloc(1, sizeof *fleet);
    assert_that(fleet);
    fleet->now = 100;
    fleet->network = network_create(1);
    network_set_conditions(fleet->network, (NetworkConditions){.round_trip_seconds = 0.03});
    uint32_t noise = 1; // So that it takes several pieces.
    for (size_t i = 0; i < LUGGAGE_BYTES; i++) {
        noise = noise * 1664525 + 1013904223;
        fleet->luggage[i] = (uint8_t)(noise >> 24);
    }
    fleet->source.disk.has_checkpoint = true;
    for (uint32_t number = 1; number <= 2; number++) {
        Server *server = number == 1 ? &fleet->source : &fleet->target;
        server->luggage = fleet->luggage;
        server->estate = (Estate){.methods = &methods,
                                  .secret = &fleet->secret,
                                  .keys = network_keys(number),
                                  .instance = number,
                                  .is_durable = true};
        boot(fleet, server);
    }
    Error error;
    assert_ok(sender_begin(fleet->source.sender, MATCH, TARGET, &error), &error);
    return fleet;
}

static void close_fleet(Fleet *fleet) {
    kill_server(&fleet->source, false);
    kill_server(&fleet->target, false);
    network_destroy(fleet->network);
    free(fleet);
}

static void step_disk(Server *server, double now) {
    if (server->write_steps > 0 && --server->write_steps == 0) {
        const MoveId id = server->written.deed.id;
        server->disk = server->is_disk_full ? server->disk : server->written;
        if (server->sender) {
            sender_written(server->sender, &id, !server->is_disk_full, now);
        } else {
            receiver_written(server->receiver, &id, !server->is_disk_full);
        }
    } else if (server->presence == RUNNING && !server->write_steps && !server->is_disk_full) {
        server->disk.has_checkpoint = true;
    }
}

static void step_server(Server *server, double now) {
    if (!server->transport) {
        return;
    }
    step_disk(server, now);
    transport_receive(server->transport, now);
    for (TransportEvent event; transport_next(server->transport, &event);) {
        if (server->sender) {
            sender_handle(server->sender, &event, now);
        } else {
            receiver_handle(server->receiver, &event, now);
        }
    }
    if (server->sender) {
        sender_advance(server->sender, now);
    } else {
        receiver_advance(server->receiver, now);
    }
    transport_flush(server->transport, now);
}

// Or would, if it were started now.
static bool runs(const Server *server) {
    return server->presence == RUNNING || server->disk.has_checkpoint;
}

static void run(Fleet *fleet, int steps, double seconds_each) {
    for (int i = 0; i < steps; i++) {
        fleet->now += seconds_each;
        step_server(i % 2 ? &fleet->target : &fleet->source, fleet->now);
        assert_false(runs(&fleet->source) && runs(&fleet->target));
    }
}

static void settle(Fleet *fleet) {
    run(fleet, 400, 0.1);
    const Server *source = &fleet->source, *target = &fleet->target;
    assert_int_equal(source->presence + target->presence, RUNNING);
    assert_true(source->presence != FROZEN && target->presence != FROZEN);
    assert_false(source->disk.has_deed || target->disk.has_deed);
    assert_int_equal(sender_counts(source->sender).unsettled, 0);
    assert_int_equal(receiver_counts(target->receiver).unsettled, 0);
}

static void an_undisturbed_move_is_over_within_the_steps_that_are_tried(void **state) {
    (void)state;
    Fleet *fleet = open_fleet();
    Error error;
    assert_int_equal(sender_begin(fleet->source.sender, MATCH, TARGET, &error), STATUS_INVALID);
    run(fleet, STEPS_OF_A_MOVE, STEP_SECONDS);
    assert_int_equal(fleet->target.presence, RUNNING);
    assert_true(fleet->source.outcomes == 1 && fleet->source.status == STATUS_OK);
    assert_int_equal(sender_counts(fleet->source.sender).unsettled, 0);
    close_fleet(fleet);
}

typedef enum {
    KILL_SOURCE,
    KILL_TARGET,
    KILL_BOTH,
    KILL_TARGET_WITHOUT_DISK,
    CUT_LINK,
    FILL_SOURCE_DISK,
    FILL_TARGET_DISK,
    MISHAP_COUNT,
} Mishap;

static void suffer(Fleet *fleet, Mishap mishap, bool has_write_landed, int steps_down) {
    if (mishap == KILL_SOURCE || mishap == KILL_BOTH) {
        kill_server(&fleet->source, has_write_landed);
    }
    if (mishap >= KILL_TARGET && mishap <= KILL_TARGET_WITHOUT_DISK) {
        kill_server(&fleet->target, has_write_landed);
    }
    fleet->source.is_disk_full = mishap == FILL_SOURCE_DISK;
    fleet->target.is_disk_full = mishap == FILL_TARGET_DISK;
    network_set_conditions(fleet->network, (NetworkConditions){.loss = mishap == CUT_LINK});
    run(fleet, steps_down, 0.1);
    network_set_conditions(fleet->network, (NetworkConditions){0});
    fleet->source.is_disk_full = fleet->target.is_disk_full = false;
    if (!fleet->source.transport) {
        boot(fleet, &fleet->source);
    }
    if (!fleet->target.transport) {
        boot(fleet, &fleet->target);
    }
}

static void any_mishap_at_any_step_leaves_it_on_exactly_one_server(void **state) {
    (void)state;
    for (Mishap mishap = 0; mishap < MISHAP_COUNT; mishap++) {
        uint32_t stayed = 0, moved = 0;
        for (int trial = 0; trial < 4 * STEPS_OF_A_MOVE; trial++) {
            Fleet *fleet = open_fleet();
            fleet->target.estate.is_durable = mishap != KILL_TARGET_WITHOUT_DISK;
            run(fleet, trial / 4, STEP_SECONDS);
            // Once it is wholly the target's, it dies with that as any other match would.
            if (fleet->target.estate.is_durable || fleet->target.presence != RUNNING) {
                suffer(fleet, mishap, trial & 1, trial & 2 ? 200 : 2);
            }
            settle(fleet);
            stayed += fleet->source.presence == RUNNING;
            moved += fleet->target.presence == RUNNING;
            close_fleet(fleet);
        }
        assert_true(stayed > 0 && moved > 0);
    }
}

static void mishaps_during_recovery_change_nothing(void **state) {
    (void)state;
    uint32_t noise = 42;
    for (int trial = 0; trial < 200; trial++) {
        Fleet *fleet = open_fleet();
        for (int blow = 0; blow < 4; blow++) {
            noise = noise * 1664525 + 1013904223;
            const Mishap mishap = (noise >> 8) % MISHAP_COUNT;
            run(fleet, (int)(noise >> 16) % 30, STEP_SECONDS);
            suffer(fleet, mishap == KILL_TARGET_WITHOUT_DISK ? KILL_TARGET : mishap, noise >> 31,
                   noise >> 30 & 1 ? 40 : 0);
        }
        settle(fleet);
        close_fleet(fleet);
    }
}

static void a_second_try_never_meets_the_copy_that_the_first_left(void **state) {
    (void)state;
    Fleet *fleet = open_fleet();
    while (!fleet->target.disk.has_deed) {
        run(fleet, 2, STEP_SECONDS);
    }
    kill_server(&fleet->source, false);
    boot(fleet, &fleet->source);
    Error error;
    assert_ok(sender_begin(fleet->source.sender, MATCH, TARGET, &error), &error);
    run(fleet, STEPS_OF_A_MOVE, STEP_SECONDS); // hold() fails if there is a copy already.
    settle(fleet);
    assert_int_equal(fleet->target.presence, RUNNING);
    close_fleet(fleet);
}

static void a_restarted_target_is_found_before_the_old_link_times_out(void **state) {
    (void)state;
    Fleet *fleet = open_fleet();
    while (!fleet->source.disk.has_deed || fleet->source.disk.deed.kind != DEED_GIVEN) {
        run(fleet, 2, STEP_SECONDS);
    }
    kill_server(&fleet->target, false);
    boot(fleet, &fleet->target);
    run(fleet, 200, STEP_SECONDS);
    assert_int_equal(fleet->target.presence, RUNNING);
    close_fleet(fleet);
}

static void another_folder_at_the_targets_address_is_not_believed(void **state) {
    (void)state;
    Fleet *fleet = open_fleet();
    while (fleet->target.presence != RUNNING) {
        run(fleet, 2, STEP_SECONDS);
    }
    network_set_conditions(fleet->network, (NetworkConditions){0});
    kill_server(&fleet->source, false);
    kill_server(&fleet->target, false);
    const Disk true_disk = fleet->target.disk;
    fleet->target.disk = (Disk){0};
    boot(fleet, &fleet->source);
    boot(fleet, &fleet->target);
    run(fleet, 100, 0.1);
    assert_int_equal(fleet->source.presence, FROZEN);
    assert_int_equal(sender_counts(fleet->source.sender).in_doubt, 1);

    kill_server(&fleet->target, false);
    fleet->target.disk = true_disk;
    boot(fleet, &fleet->target);
    settle(fleet);
    assert_int_equal(fleet->target.presence, RUNNING);
    close_fleet(fleet);
}

static void expect_refusal(Fleet *fleet, const char *reason) {
    for (int i = 0; i < STEPS_OF_A_MOVE; i++) {
        run(fleet, 2, STEP_SECONDS);
        assert_int_equal(fleet->source.presence, RUNNING);
    }
    assert_int_equal(fleet->source.status, STATUS_FULL);
    assert_contains(fleet->source.message.message, reason);
    settle(fleet);
    close_fleet(fleet);
}

static void a_refused_match_is_never_frozen(void **state) {
    (void)state;
    Fleet *fleet = open_fleet();
    fleet->target.is_full = true;
    expect_refusal(fleet, "it is full");

    fleet = open_fleet();
    const FleetSecret other = {{1}};
    fleet->target.estate.secret = &other;
    expect_refusal(fleet, "another fleet secret");

    fleet = open_fleet();
    fleet->target.estate.secret = NULL;
    expect_refusal(fleet, "--fleet-secret-file");

    fleet = open_fleet();
    fleet->target.estate.instance = fleet->source.estate.instance;
    expect_refusal(fleet, "that is this server");

    // As when someone in the middle, with a key of their own, passes the hello on.
    fleet = open_fleet();
    const KeyPair middle = network_keys(3);
    network_set_keys(fleet->target.transport, &middle);
    expect_refusal(fleet, "another fleet secret");
}

static void a_secret_reads_the_same_however_it_was_saved(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    FleetSecret clean, messy;
    Error error;
    ScratchPath path = scratch_write(&folder, "a", "0123456789abcdef");
    assert_ok(handover_read_secret(path.text, &clean, &error), &error);
    path = scratch_write(&folder, "clé b", "\xEF\xBB\xBF 0123456789abcdef \r\n\r\n");
    assert_ok(handover_read_secret(path.text, &messy, &error), &error);
    assert_memory_equal(&clean, &messy, sizeof clean);
    const char *const bad[] = {"", "short", "0123456789abcdef\n0123456789abcdef"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        path = scratch_write(&folder, "bad.txt", bad[i]);
        assert_int_equal(handover_read_secret(path.text, &messy, &error), STATUS_INVALID);
        assert_contains(error.message, "bad.txt: a fleet secret is one line");
    }
    scratch_destroy(&folder);
}

static void a_kept_deed_of_version_1_opens(void **state) {
    (void)state;
    uint8_t bytes[256];
    FILE *file = fopen("tests/server/handover/version-1.deed", "rb");
    assert_that(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    Deed deed;
    Error error;
    assert_ok(deed_decode(bytes, size, &deed, &error), &error);
    assert_true(deed.kind == DEED_GIVEN && deed.match_id == MATCH && deed.is_target_durable);
    assert_true(address_equal(deed.target, TARGET));
    assert_int_equal(deed.luggage_size, 7);
    assert_memory_equal(deed.luggage, "luggage", 7);
    for (size_t cut = 0; cut < size; cut++) {
        assert_int_equal(deed_decode(bytes, cut, &deed, &error), STATUS_INVALID);
    }
    bytes[1] = DEED_VERSION + 1;
    assert_int_equal(deed_decode(bytes, size, &deed, &error), STATUS_INVALID);
    assert_contains(error.message, "use the release that wrote it");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_undisturbed_move_is_over_within_the_steps_that_are_tried),
        cmocka_unit_test(any_mishap_at_any_step_leaves_it_on_exactly_one_server),
        cmocka_unit_test(mishaps_during_recovery_change_nothing),
        cmocka_unit_test(a_second_try_never_meets_the_copy_that_the_first_left),
        cmocka_unit_test(a_restarted_target_is_found_before_the_old_link_times_out),
        cmocka_unit_test(another_folder_at_the_targets_address_is_not_believed),
        cmocka_unit_test(a_refused_match_is_never_frozen),
        cmocka_unit_test(a_secret_reads_the_same_however_it_was_saved),
        cmocka_unit_test(a_kept_deed_of_version_1_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
