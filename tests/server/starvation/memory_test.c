// Allocations fail, at one place after another. A match must then end with an error that says so,
// or go on exactly as it would have. STARVE_EVERY=1 tries every allocation, not just a sample.
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "server/replicate/replicator.h"
#include "tests/server/host/venue.h"
#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

// The linker sends allocations here, so there is no other way to pass this.
static struct {
    bool is_on;
    uint32_t asked;
    uint32_t first; // Of those that are refused.
    uint32_t count;
} famine;

static bool is_refused(void) {
    const bool refuses = famine.is_on && famine.asked++ >= famine.first &&
                         famine.asked - famine.first <= famine.count;
    errno = refuses ? ENOMEM : errno;
    return refuses;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define WRAP(name, parameters, arguments)                     \
    void *__real_##name parameters;                           \
    void *__wrap_##name parameters;                           \
    void *__wrap_##name parameters {                          \
        return is_refused() ? NULL : __real_##name arguments; \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
// NOLINTEND(bugprone-macro-parentheses)

// The pcall would hide a failure that it could catch, and the hash would then show it.
static const char RULES[] =
    "game.categories, game.rewind = { 'ball' }, 0.1\n"
    "game.inputs = { move = { stick = 'left' } }\n"
    "function game.note(node) state.notes = (state.notes or 0) + 1 end\n"
    "function game.join(player)\n"
    "  player.data.ship = scene:add { texture = 'ship', y = 99, body = { rect = { 9, 9 } } }\n"
    "  player:drive(player.data.ship, { kind = 'top_down', speed = 9 })\n"
    "  player:follow(player.data.ship)\n"
    "  player.hud:add { text = player.name, button = {}, on_tap = 'note' }\n"
    "end\n"
    "local function build()\n"
    "  scene.gravity = { 0, -900 }\n"
    "  scene:add { y = -9, body = { chain = { -99, 0, 0, 1, 99, 0 } }, shape = { circle = 4 } }\n"
    "  local a = scene:add { name = 'a', data = { list = { 1, 'x' } }, parallax = { 'sky' },\n"
    "    body = { circle = 9, category = 'ball', precise = true, contacts = { ball = 'note' } } }\n"
    "  a:run(action.forever(action.sequence { action.animate({ 'coin1', 'coin2' }, 0.02),\n"
    "    action.call('note', {}), action.reversed(action.rotate_by(1, 0.1)) }), { key = 'k' })\n"
    "  local b = a:clone { x = 12, visible_to = match:players() }\n"
    "  b.body.polygon = { 0, 0, 9, 0, 4, 4, 9, 9, 0, 9 }\n"
    "  scene:joint { kind = 'spring', a = a, b = b }\n"
    "  a:clone { x = 5 }:steer { speed = 9, separate = true }\n"
    "  scene:add { emitter = { birth_rate = 5 } }:run(action.follow({ 9, 9 }, 1),\n"
    "    { juggler = match:juggler('j') })\n"
    "  a:burst { total = 3 }\n"
    "  match:every(0.02, 'note')\n"
    "  state.text = ('a'):rep(2000):gsub('a', 'bc') .. table.concat({ 1, 2 }, ',')\n"
    "  state.near = #scene:near(0, 0, 50, { seen_by = match:players()[1] })\n"
    "end\n"
    "function game.level() build() end\n"
    "function game.update()\n"
    "  if match.tick == 2 then state.built = pcall(build) end\n"
    "  if match.tick == 6 then print(state.built) match:present('level') end\n"
    "end\n";

static void discard(void *context, const uint8_t *bytes, size_t size) {
    (void)context, (void)bytes, (void)size;
}

static Status play(Match *match, Error *error) {
    Replicator *replicator = replicator_create(match_scene(match));
    Viewer *viewer = replicator ? replicator_add_viewer(replicator, 1) : NULL;
    Status status = viewer ? STATUS_OK : error_set(error, STATUS_NO_MEMORY, "no memory to view");
    for (int tick = 0; tick < 4 && status == STATUS_OK; tick++) {
        status = match_tick(match, error);
        if (status == STATUS_OK &&
            replicator_capture(replicator, match_current_tick(match)) != STATUS_OK) {
            status = error_set(error, STATUS_NO_MEMORY, "no memory to capture");
        }
        if (status == STATUS_OK) {
            replicator_send_with(replicator, viewer, 0, (SnapshotRider){0}, discard, NULL);
        }
    }
    replicator_destroy(replicator);
    return status;
}

static Status live_a_life(const Game *game, uint64_t *hash, Error *error) {
    const MatchOptions options = match_default_options();
    Match *first = NULL, *second = NULL;
    Writer saved = writer_growing(1 << 20);
    Status status = match_create(game, &options, &first, error);
    status = status ? status : match_join(first, "Ada", false, &(uint32_t){0}, error);
    status = status ? status : play(first, error);
    status = status ? status : match_encode(first, &saved, error);
    status =
        status ? status : match_restore(game, &options, saved.bytes, saved.size, &second, error);
    status = status ? status : play(second, error);
    status = status ? status : match_hash(second, hash, error);
    match_destroy(second);
    match_destroy(first);
    free(saved.bytes);
    return status;
}

static uint32_t stride(uint32_t total, uint32_t trials) {
    const char *every = getenv("STARVE_EVERY");
    return every ? (uint32_t)strtoul(every, NULL, 10) : total / trials + 1;
}

// Lua asks again after a refusal, so one alone would never reach its callers.
static void begin_famine(uint32_t first, uint32_t trial) {
    famine.asked = 0;
    famine.first = first;
    famine.count = trial % 4 == 3 ? UINT32_MAX : 2;
}

static void a_match_ends_clearly_or_goes_on_unharmed(void **state) {
    (void)state;
    Playing *playing = playing_start(RULES);
    playing_join(playing, "Ada", false);
    playing_advance(playing, 6);
    assert_string_equal(playing->printed, "true\n");

    Error error;
    uint64_t expected = 0;
    begin_famine(UINT32_MAX, 0);
    famine.is_on = true;
    assert_ok(live_a_life(playing->game, &expected, &error), &error);
    const uint32_t total = famine.asked;
    uint32_t trials = 0, ended = 0, wrong = 0;
    for (uint32_t first = 0; first < total; first += stride(total, 200)) {
        uint64_t hash = 0;
        begin_famine(first, trials++);
        const Status status = live_a_life(playing->game, &hash, &error);
        ended += status != STATUS_OK;
        if (status == STATUS_OK ? hash != expected
                                : status != STATUS_NO_MEMORY || !strstr(error.message, "memory")) {
            print_error("allocation %u: %s\n", first, status ? error.message : "another hash");
            wrong++;
        }
    }
    famine.is_on = false;
    print_message("%u trials among %u allocations ended %u matches\n", trials, total, ended);
    playing_end(playing);
    assert_int_equal(wrong, 0);
    assert_true(ended > trials / 2);
}

// The test's network is not on trial.
static const struct TransportMethods *network_methods;

static bool send_fed(Transport *transport, PeerId peer, Channel channel, const void *bytes,
                     size_t size) {
    const bool was_on = famine.is_on;
    famine.is_on = false;
    const bool is_sent = network_methods->send(transport, peer, channel, bytes, size);
    famine.is_on = was_on;
    return is_sent;
}

static void disconnect_fed(Transport *transport, PeerId peer, DisconnectReason reason) {
    const bool was_on = famine.is_on;
    famine.is_on = false;
    network_methods->disconnect(transport, peer, reason);
    famine.is_on = was_on;
}

static void run_hungry(Venue *venue, int steps) {
    Transport *transport = venue->transports[0];
    for (int step = 0; step < steps; step++) {
        venue_step(venue);
        transport_receive(transport, venue->now);
        for (TransportEvent event; transport_next(transport, &event); famine.is_on = false) {
            famine.is_on = true;
            lobby_handle(venue->lobbies[0], &event, venue->now);
        }
        famine.is_on = true;
        lobby_advance(venue->lobbies[0], venue->now);
        famine.is_on = false;
        transport_flush(transport, venue->now);
    }
}

// Gives how many of two visitors came to play.
static uint32_t host_a_visit(Venue *venue) {
    const ConnectionOptions options = {.game = "tally", .never_reconnects = true};
    Visitor *visitors[] = {venue_visit(venue, options), venue_visit(venue, options)};
    run_hungry(venue, 24);
    uint32_t playing = 0;
    for (size_t i = 0; i < COUNT_OF(visitors); i++) {
        playing += connection_state(visitors[i]->connection) == CONNECTION_PLAYING;
        venue_leave(venue, visitors[i]);
    }
    run_hungry(venue, 4);
    venue->visitor_count = 0;
    return playing;
}

static void a_lobby_keeps_nothing_of_those_whom_it_could_not_serve(void **state) {
    Venue *venue = venue_open(state, (VenueOptions){.bots = 1, .max_matches = 1});
    venue->server_frozen = true; // run_hungry drives it instead.
    network_methods = venue->transports[0]->methods;
    struct TransportMethods fed = *network_methods;
    fed.send = send_fed;
    fed.disconnect = disconnect_fed;
    venue->transports[0]->methods = &fed;

    begin_famine(UINT32_MAX, 0);
    assert_int_equal(host_a_visit(venue), 2);
    const uint32_t total = famine.asked;
    const LobbyCounters *counters = lobby_counters(venue->lobbies[0]);
    uint32_t trials = 0, spoilt = 0;
    for (uint32_t first = 0; first < total; first += stride(total, 100)) {
        begin_famine(first, trials++);
        spoilt += host_a_visit(venue) < 2;
        if (counters->matches + counters->running_matches + counters->clients + counters->players) {
            fail_msg("allocation %u left something behind", first);
        }
    }
    print_message("%u trials among %u allocations spoilt %u visits\n", trials, total, spoilt);
    assert_true(spoilt > trials / 2);
    begin_famine(UINT32_MAX, 0);
    assert_int_equal(host_a_visit(venue), 2);
    venue->transports[0]->methods = network_methods;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_match_ends_clearly_or_goes_on_unharmed),
        VENUE_TEST(a_lobby_keeps_nothing_of_those_whom_it_could_not_serve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
