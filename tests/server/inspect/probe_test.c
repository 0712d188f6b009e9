#include "server/inspect/probe.h"

#include <stdlib.h>

#include "server/inspect/profile.h"
#include "tests/server/match/playing.h"
#include "tests/support/network.h"
#include "tests/support/testing.h"

static const char RULES[] =
    "local LIMITS = { most = 3 }\n"
    "function game.start()\n"
    "  state.ticks, state.limits, state.self = 0, LIMITS, state\n"
    "  state.ball = scene:add { name = 'ball', x = 10, texture = 'ship',\n"
    "    body = { circle = 4, vx = 60, affected_by_gravity = false },\n"
    "    data = { hp = 3, items = { { cost = 1.5 } }, ['two words'] = true, ['a\\nb'] = 1 } }\n"
    "  state.label = scene:add { text = 'Score' }\n"
    "  state.proud = setmetatable({ nan = 0 / 0 }, LIMITS)\n"
    "end\n"
    "function game.join(player) print('join', player.id, player.name) end\n"
    "function game.leave(player) print('leave', player.id) end\n"
    "function game.update()\n"
    "  state.ticks = state.ticks + 1\n"
    "  if state.ticks == 1000 then state.kept = print end\n"
    "  if state.ticks == 2000 then\n"
    "    state.big = {}\n"
    "    for row = 1, 60 do state.big[row] = { ('é'):rep(500), 2, 3, 4, 5 } end\n"
    "  end\n"
    "end\n";

// A room, and a client that inspects it.
typedef struct {
    Playing *playing;
    ScratchPath saves;
    Network *network;
    Transport *client;
    PeerId server;
    Probe probe;
    ProbeRoom room;
    MatchSitter sitters[3];
    bool is_paused;
    bool was_edited;
    InspectView view;
    Unpacker unpacker;
} Bench;

static Status replace(void *context, Match *fresh, const MatchSitter *sitters, Error *error) {
    (void)sitters;
    (void)error;
    Bench *bench = context;
    match_destroy(bench->playing->match);
    bench->room.match = bench->playing->match = fresh;
    bench->playing->printed[0] = '\0';
    return STATUS_OK;
}

static void print(void *context, const char *text, size_t size) {
    Playing *playing = context;
    const size_t used = strlen(playing->printed);
    snprintf(playing->printed + used, sizeof playing->printed - used, "%.*s\n", (int)size, text);
}

static void carry(Transport *from, Transport *to) {
    transport_flush(from, 0);
    transport_receive(to, 0);
}

static void connect_from(Bench *bench, uint32_t host) {
    bench->client = network_client(bench->network);
    network_change_address(bench->client, (Address){host, 5000});
    bench->server =
        transport_connect(bench->client, (Address){ADDRESS_LOOPBACK, DEFAULT_PORT}, NULL);
    TransportEvent event;
    for (int round = 0; round < 3; round++) {
        carry(bench->room.transport, bench->client);
        while (transport_next(bench->client, &event)) {
            assert_int_equal(event.kind, TRANSPORT_CONNECTED);
        }
        carry(bench->client, bench->room.transport);
        while (transport_next(bench->room.transport, &event)) {
            bench->room.peer = event.peer;
        }
    }
}

static int set_up(void **state) {
    Bench *bench = *state = calloc(1, sizeof *bench);
    assert_that(bench);
    bench->playing = playing_start(RULES);
    bench->saves = scratch_create();
    bench->network = network_create(1);
    bench->room = (ProbeRoom){
        .is_enabled = true,
        .save_folder = bench->saves.text,
        .transport = network_listen(bench->network, (Address){ADDRESS_LOOPBACK, DEFAULT_PORT}),
        .is_paused = &bench->is_paused,
        .match = bench->playing->match,
        .options = {.seed = 1, .print = print, .print_context = bench->playing},
        .sitters = bench->sitters,
        .replace = replace,
        .context = bench};
    connect_from(bench, ADDRESS_LOOPBACK);
    return 0;
}

static int tear_down(void **state) {
    Bench *bench = *state;
    playing_end(bench->playing);
    probe_free(&bench->probe);
    network_destroy(bench->network);
    scratch_destroy(&bench->saves);
    reader_free_unpacker(&bench->unpacker);
    free(bench);
    return 0;
}

static void ask(Bench *bench, InspectRequest request) {
    const uint32_t statuses = bench->view.status_count;
    bench->view.result = (InspectResult){.succeeded = true};
    uint8_t bytes[MESSAGE_BYTES_MAX];
    const size_t size = inspect_encode_request(&request, bytes);
    transport_send(bench->client, bench->server, CHANNEL_CONTROL, bytes, size);
    carry(bench->client, bench->room.transport);
    TransportEvent event;
    bool failed = false;
    uint32_t kind;
    assert_that(transport_next(bench->room.transport, &event));
    Reader reader = message_open(&bench->unpacker, event.bytes, event.size, &kind, &failed);
    assert_int_equal(kind, MESSAGE_INSPECT);
    bench->was_edited = probe_receive(&bench->probe, &bench->room, &reader);
    carry(bench->room.transport, bench->client);
    while (transport_next(bench->client, &event)) {
        reader = message_open(&bench->unpacker, event.bytes, event.size, &kind, &failed);
        assert_true(inspect_read_answer(&reader, kind, &bench->view));
    }
    assert_false(failed);
    assert_int_equal(bench->view.status_count, statuses + 1);
}

static void expect_failure(const Bench *bench, const char *text) {
    assert_false(bench->view.result.succeeded);
    assert_false(bench->was_edited);
    assert_contains(bench->view.result.text, text);
}

static const InspectField *field(Bench *bench, uint32_t node, const char *path) {
    ask(bench, (InspectRequest){.verb = INSPECT_LOOK, .node = node});
    assert_string_equal(bench->view.result.text, "");
    const InspectFields *fields = &bench->view.fields;
    uint32_t index = 0;
    while (index < fields->count && strcmp(fields->items[index].path, path) != 0) {
        index++;
    }
    assert_string_equal(index < fields->count ? path : "no such field", path);
    return &fields->items[index];
}

static uint32_t node_in(Bench *bench, const char *path) {
    return (uint32_t)strtoul(field(bench, INSPECT_STATE, path)->text + strlen("node "), NULL, 10);
}

static void set(Bench *bench, uint32_t node, const char *path, double value) {
    InspectRequest request = {.verb = INSPECT_SET, .node = node, .value = value};
    snprintf(request.path, sizeof request.path, "%s", path);
    ask(bench, request);
}

static uint32_t pass_slots(Bench *bench, uint32_t slots) {
    uint32_t ticks = 0;
    for (uint32_t slot = 0; slot < slots; slot++) {
        if (probe_take_slot(&bench->probe, bench->room.match, bench->is_paused)) {
            playing_advance(bench->playing, 1);
            ticks++;
        }
    }
    return ticks;
}

static void expect_every_verb_refused(Bench *bench, const char *reason) {
    const uint64_t hash = playing_hash(bench->playing);
    for (InspectVerb verb = 0; verb < INSPECT_VERB_COUNT; verb++) {
        ask(bench, (InspectRequest){.verb = verb, .path = "state.ticks", .value = 0.5, .slot = 1});
        expect_failure(bench, reason);
        assert_false(bench->view.status.allowed || bench->is_paused);
    }
    assert_int_equal(bench->view.fields_count, 0);
    assert_int_equal(playing_hash(bench->playing), hash);
    assert_int_equal(pass_slots(bench, 10), 10);
}

static void only_the_host_inspects_and_only_if_allowed(void **state) {
    Bench *bench = *state;
    bench->room.is_enabled = false;
    expect_every_verb_refused(bench, "--inspect");
    bench->room.is_enabled = true;
    connect_from(bench, 0xC0000207); // On the virtual network.
    expect_every_verb_refused(bench, "only the host");
}

static void pausing_stepping_and_slow_motion_set_the_pace(void **state) {
    Bench *bench = *state;
    ask(bench, (InspectRequest){.verb = INSPECT_PAUSE});
    assert_true(bench->view.status.paused);
    assert_int_equal(pass_slots(bench, 10), 0);
    ask(bench, (InspectRequest){.verb = INSPECT_STEP});
    ask(bench, (InspectRequest){.verb = INSPECT_STEP});
    assert_int_equal(pass_slots(bench, 10), 2);
    ask(bench, (InspectRequest){.verb = INSPECT_RESUME});
    ask(bench, (InspectRequest){.verb = INSPECT_SPEED, .value = 0.25});
    assert_int_equal(pass_slots(bench, 40), 10);
    ask(bench, (InspectRequest){.verb = INSPECT_SPEED, .value = 0});
    expect_failure(bench, "use 1/64 to 1");
    assert_near(bench->view.status.speed, 0.25, 0);
    assert_int_equal(bench->view.status.tick, 12);
    ask(bench, (InspectRequest){.verb = INSPECT_VERB_COUNT});
    expect_failure(bench, "update it");
}

static void looking_shows_values_and_changes_nothing(void **state) {
    Bench *bench = *state;
    const uint64_t hash = playing_hash(bench->playing);
    const uint32_t ball = node_in(bench, "state.ball"), label = node_in(bench, "state.label");
    assert_string_equal(field(bench, ball, "name")->text, "\"ball\"");
    assert_string_equal(field(bench, ball, "anchor")->text, "{ 0.5, 0.5 }");
    assert_near(field(bench, ball, "body.vx")->number, 60, 0);
    assert_near(field(bench, ball, "data.items[1].cost")->number, 1.5, 0);
    assert_int_equal(field(bench, ball, "body.sleeping")->kind, INSPECT_FIELD_TEXT);
    assert_int_equal(field(bench, ball, "data[\"a b\"]")->kind, INSPECT_FIELD_TEXT);
    assert_int_equal(field(bench, label, "font_size")->kind, INSPECT_FIELD_NUMBER);
    assert_string_equal(field(bench, INSPECT_STATE, "state.self")->text, "a table");
    assert_int_equal(field(bench, INSPECT_STATE, "state.proud.nan")->kind, INSPECT_FIELD_TEXT);
    assert_contains(field(bench, SCENE_ROOT, "gravity")->text, "{ 0, ");
    assert_int_equal(playing_hash(bench->playing), hash);

    ask(bench, (InspectRequest){.verb = INSPECT_LOOK, .node = 999});
    assert_false(bench->view.fields.exists);
    assert_int_equal(bench->view.fields.count, 0);
}

static void a_long_list_is_cut(void **state) {
    Bench *bench = *state;
    set(bench, INSPECT_STATE, "state.ticks", 1999);
    pass_slots(bench, 1);
    assert_contains(field(bench, INSPECT_STATE, "state.big[30][1]")->text, "éé...\"");
    assert_true(bench->view.fields.is_cut);
    assert_int_equal(bench->view.fields.count, INSPECT_FIELDS_MAX);
}

static void numbers_and_flags_can_be_set(void **state) {
    Bench *bench = *state;
    const uint32_t ball = node_in(bench, "state.ball");
    static const char *const PATHS[] = {
        "x", "hidden", "body.vy", "data.hp", "data.items[1].cost", "data[\"two words\"]"};
    for (size_t index = 0; index < COUNT_OF(PATHS); index++) {
        const InspectField before = *field(bench, ball, PATHS[index]);
        const double value = before.number == 1 ? 0 : 1;
        set(bench, ball, PATHS[index], value);
        assert_true(bench->was_edited);
        assert_near(field(bench, ball, PATHS[index])->number, value, 0);
        assert_int_equal(field(bench, ball, PATHS[index])->kind, before.kind);
    }
}

static void a_bad_edit_is_refused_and_the_match_goes_on(void **state) {
    Bench *bench = *state;
    const uint32_t ball = node_in(bench, "state.ball");
    const uint64_t hash = playing_hash(bench->playing);
    set(bench, ball, "body.mass", -1);
    expect_failure(bench, "mass");
    assert_null(strstr(bench->view.result.text, "game.lua"));
    set(bench, ball, "x", 1e300);
    expect_failure(bench, "x");
    set(bench, ball, "name", 1);
    expect_failure(bench, "name is not a number");
    set(bench, INSPECT_STATE, "state.limits.most", 4);
    expect_failure(bench, "change it in the rules");
    set(bench, 999, "x", 1);
    expect_failure(bench, "has been removed");
    ask(bench, (InspectRequest){.verb = INSPECT_DRAG, .node = SCENE_ROOT});
    expect_failure(bench, "root");
    assert_int_equal(playing_hash(bench->playing), hash);
    assert_int_equal(pass_slots(bench, 5), 5);
}

static void a_dragged_body_stays_where_it_is_put(void **state) {
    Bench *bench = *state;
    const uint32_t ball = node_in(bench, "state.ball");
    ask(bench, (InspectRequest){.verb = INSPECT_DRAG, .node = ball, .x = -40, .y = 25});
    assert_true(bench->was_edited);
    pass_slots(bench, 5);
    assert_near(field(bench, ball, "x")->number, -40, 1e-3);
    assert_near(field(bench, ball, "y")->number, 25, 1e-3);
}

static void a_restart_keeps_the_players(void **state) {
    Bench *bench = *state;
    playing_join(bench->playing, "first", false);
    pass_slots(bench, 9);
    ask(bench, (InspectRequest){.verb = INSPECT_RESTART});
    assert_int_equal(bench->view.status.tick, 0);
    pass_slots(bench, 1);
    assert_string_equal(bench->playing->printed, "join\t1\tfirst\n");
    assert_near(field(bench, INSPECT_STATE, "state.ticks")->number, 1, 0);
}

static void a_load_goes_back_and_reseats_those_who_are_here(void **state) {
    Bench *bench = *state;
    playing_join(bench->playing, "first", false);
    playing_join(bench->playing, "bot", true);
    pass_slots(bench, 7);
    playing_join(bench->playing, "second", false);
    ask(bench, (InspectRequest){.verb = INSPECT_SAVE, .slot = 2});
    assert_int_equal(bench->view.status.slots, 1 << 2);
    pass_slots(bench, 7);

    bench->sitters[0] = (MatchSitter){7, "third", false, true};
    bench->sitters[1] = (MatchSitter){8, "fourth", false, true};
    bench->sitters[2] = (MatchSitter){9, "first", false, true};
    bench->room.sitter_count = 3;
    ask(bench, (InspectRequest){.verb = INSPECT_LOAD, .slot = 2});
    assert_string_equal(bench->view.result.text, "Loaded slot 2");
    assert_near(field(bench, INSPECT_STATE, "state.ticks")->number, 7, 0);
    assert_int_equal(bench->sitters[0].player, 3);
    assert_int_equal(bench->sitters[1].player, 4);
    assert_int_equal(bench->sitters[2].player, 1);
    pass_slots(bench, 1);
    assert_string_equal(bench->playing->printed, "join\t3\tsecond\nleave\t2\njoin\t4\tfourth\n");
}

static void a_failed_save_or_load_loses_nothing(void **state) {
    Bench *bench = *state;
    ask(bench, (InspectRequest){.verb = INSPECT_SAVE, .slot = INSPECT_SLOTS + 1});
    expect_failure(bench, "use 1 to 9");
    ask(bench, (InspectRequest){.verb = INSPECT_LOAD, .slot = 1});
    expect_failure(bench, "slot 1 is empty");
    char name[256];
    snprintf(name, sizeof name, "saves/%s/slot-3.save", game_info(bench->playing->game)->name);
    scratch_write(&bench->saves, name, "not a save");
    ask(bench, (InspectRequest){.verb = INSPECT_LOAD, .slot = 3});
    expect_failure(bench, "slot-3.save");

    set(bench, INSPECT_STATE, "state.ticks", 999);
    ask(bench, (InspectRequest){.verb = INSPECT_SAVE, .slot = 1});
    pass_slots(bench, 1);
    ask(bench, (InspectRequest){.verb = INSPECT_SAVE, .slot = 1});
    expect_failure(bench, "state.kept");
    ask(bench, (InspectRequest){.verb = INSPECT_LOAD, .slot = 1});
    assert_near(field(bench, INSPECT_STATE, "state.ticks")->number, 999, 0);
}

static void handlers_are_counted_until_they_fall_idle(void **state) {
    Bench *bench = *state;
    ask(bench, (InspectRequest){.verb = INSPECT_LOOK});
    playing_join(bench->playing, "first", false);
    pass_slots(bench, 10);
    ask(bench, (InspectRequest){.verb = INSPECT_LOOK});
    assert_int_equal(bench->view.times.count, 2);
    pass_slots(bench, 70);
    ask(bench, (InspectRequest){.verb = INSPECT_LOOK});
    assert_int_equal(bench->view.times.count, 1);
    assert_string_equal(bench->view.times.items[0].name, "update");
    assert_near(bench->view.times.items[0].calls, 1, 0);
    assert_true(bench->view.times.items[0].mean_ms > 0);
}

static void a_handlers_time_leaves_out_those_inside_it(void **state) {
    (void)state;
    Profile *profile = profile_create();
    profile_begin_tick(profile, 60);
    profile_mark(profile, "outer", 0);
    profile_mark(profile, "inner", 0.001);
    profile_mark(profile, NULL, 0.007);
    profile_mark(profile, NULL, 0.008);
    profile_begin_tick(profile, 60);
    InspectTimes times;
    profile_report(profile, &times);
    free(profile);
    assert_string_equal(times.items[0].name, "inner");
    assert_near(times.items[0].mean_ms, 3, 1e-4);
    assert_near(times.items[1].worst_ms, 2, 1e-4);
    assert_near(times.items[1].calls, 0.5, 0);
}

static void malformed_messages_fail_the_reader(void **state) {
    Bench *bench = *state;
    static const char *const MESSAGES[] = {
        "\x92\x24\x01",                         // A request cut short.
        "\x97\x26\x01\xc3\xc2\xcc\xff\x01\x90", // More fields than the limit.
        "\x97\x26\x01\xc3\xc2\x05\x03\x90",     // A page out of turn.
        "\x92\x27\x91\x01",                     // A time that is no list.
    };
    for (size_t index = 0; index < COUNT_OF(MESSAGES); index++) {
        bool failed = false;
        uint32_t kind;
        Reader reader = message_open(&bench->unpacker, MESSAGES[index], strlen(MESSAGES[index]),
                                     &kind, &failed);
        assert_false(failed);
        if (!inspect_read_answer(&reader, kind, &bench->view)) {
            probe_receive(&bench->probe, &bench->room, &reader);
        }
        assert_true(failed);
    }
    assert_false(bench->is_paused);
    assert_int_equal(bench->view.fields_count, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(only_the_host_inspects_and_only_if_allowed),
        TEST(pausing_stepping_and_slow_motion_set_the_pace),
        TEST(looking_shows_values_and_changes_nothing),
        TEST(a_long_list_is_cut),
        TEST(numbers_and_flags_can_be_set),
        TEST(a_bad_edit_is_refused_and_the_match_goes_on),
        TEST(a_dragged_body_stays_where_it_is_put),
        TEST(a_restart_keeps_the_players),
        TEST(a_load_goes_back_and_reseats_those_who_are_here),
        TEST(a_failed_save_or_load_loses_nothing),
        TEST(handlers_are_counted_until_they_fall_idle),
        cmocka_unit_test(a_handlers_time_leaves_out_those_inside_it),
        TEST(malformed_messages_fail_the_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
