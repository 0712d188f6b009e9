// The real programs on separate machines: finding a server by broadcast, and playing on it.
#include <SDL_image.h>
#include <arpa/inet.h>
#include <jansson.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/base/random.h"
#include "tests/system/fixture.h"
#include "tests/system/lan.h"
#include "tests/system/screenshot.h"

enum { ORANGE = 0xFF8000, ETHERNET_BYTES = 1500, NARROW_BYTES = 1232, EXIT_SKIPPED = 77 };

typedef struct {
    char address[32];
    int players;
} Sighting;

// Each player gets a block.
static ScratchPath write_game(const Fixture *fixture) {
    scratch_write(
        &fixture->folder, "my game/block.svg",
        "<svg width='20' height='10'><rect width='20' height='10' fill='#ff8000'/></svg>");
    return fixture_write_game(fixture,
                              "function game.join(player)\n"
                              "  print(player.name)\n"
                              "  scene:add { texture = 'block', x = 30 * player.id, y = 20 }\n"
                              "end");
}

static Process *serve_on(Fixture *fixture, Machine machine, const char *game) {
    lan_enter(machine);
    Process *server = FIXTURE_START(fixture, "juggler-server", "serve", game, "--name", "Zoë's");
    assert_int_equal(process_await_port(server), 7460);
    return server;
}

// A listing waits only a moment for answers, so it is repeated until it has one. `flag` may be
// NULL.
static Process *list_from(Fixture *fixture, Machine machine, const char *flag) {
    lan_enter(machine);
    for (double spent = 0; spent < PROCESS_PATIENCE_SECONDS;) {
        Process *list = PROCESS_START("juggler", "join", flag);
        assert_int_equal(process_wait(list), 0);
        if (strstr(process_output(list), "my game")) {
            return fixture_keep(fixture, list);
        }
        spent += process_seconds(list);
        process_destroy(list);
    }
    fail_msg("no server was ever listed");
    return NULL;
}

static Sighting only_server_in(Process *list) {
    json_t *result = json_loads(process_output(list), 0, NULL);
    const char *address, *name, *game;
    Sighting sighting;
    double ping_ms;
    if (json_unpack(result, "{s:[{s:s, s:s, s:i, s:f, s:[{s:s}!]}!]}", "servers", "address",
                    &address, "name", &name, "players", &sighting.players, "ping_ms", &ping_ms,
                    "games", "name", &game) != 0) {
        fail_msg("expected one server with one game, not %s", process_output(list));
        return (Sighting){0};
    }
    assert_string_equal(name, "Zoë's");
    assert_string_equal(game, "my game");
    assert_true(ping_ms > 0);
    snprintf(sighting.address, sizeof sighting.address, "%s", address);
    json_decref(result);
    return sighting;
}

// The client has a home of its own, so its cache is empty, and it is not told where the game is.
static void assert_plays(Fixture *fixture, Machine machine, const char *address, int blocks) {
    lan_enter(machine);
    Process *client = FIXTURE_SHOOT(fixture, "0.5", "join", address, "--json");
    if (process_wait(client) != 0) {
        fail_msg("%s", process_errors(client));
    }
    assert_int_equal(process_json_number(client, "mismatches"), 0);
    const Patch seen = screenshot_find(fixture->png.text, (Region){0, 0, 200, 100}, ORANGE);
    assert_int_equal(seen.pixels, blocks * 20 * 10);
}

static void two_friends_find_a_server_by_broadcast_and_play_together(void **state) {
    Fixture *fixture = *state;
    const Machine bridge = lan_add_switch(), host = lan_add_machine();
    const Machine first = lan_add_machine(), second = lan_add_machine();
    lan_plug(host, bridge, "eth0", "10.1.0.1/24", ETHERNET_BYTES);
    lan_plug(first, bridge, "eth0", "10.1.0.2/24", ETHERNET_BYTES);
    lan_plug(second, bridge, "eth0", "10.1.0.3/24", ETHERNET_BYTES);
    Process *server = serve_on(fixture, host, write_game(fixture).text);
    process_await(server, "on eth0: juggler join 10.1.0.1\n");
    assert_string_equal(process_output(server), "listening on 0.0.0.0:7460\n");

    const Sighting empty = only_server_in(list_from(fixture, first, "--json"));
    assert_string_equal(empty.address, "10.1.0.1:7460");
    assert_int_equal(empty.players, 0);
    FIXTURE_SHOOT(fixture, FIXTURE_NEVER, "join", empty.address, "--name", "Comet");
    process_await(server, "Comet");

    const Sighting busy = only_server_in(list_from(fixture, second, "--json"));
    assert_int_equal(busy.players, 1);
    assert_plays(fixture, second, busy.address, 2);
}

static void a_server_on_the_second_interface_or_on_both_is_listed_once(void **state) {
    Fixture *fixture = *state;
    const Machine wired = lan_add_switch(), wireless = lan_add_switch();
    const Machine host = lan_add_machine(), player = lan_add_machine();
    lan_plug(player, wired, "eth0", "10.1.0.2/24", ETHERNET_BYTES);
    lan_plug(player, wireless, "eth1", "10.2.0.2/16", ETHERNET_BYTES);
    lan_plug(host, wireless, "eth0", "10.2.7.1/16", ETHERNET_BYTES);
    lan_enter(player);
    assert_int_equal(process_wait(FIXTURE_START(fixture, "/bin/ip", "route", "add", "default",
                                                "via", "10.1.0.254")),
                     0);
    serve_on(fixture, host, write_game(fixture).text);
    assert_string_equal(only_server_in(list_from(fixture, player, "--json")).address,
                        "10.2.7.1:7460");

    lan_plug(host, wired, "eth1", "10.1.0.1/24", ETHERNET_BYTES);
    only_server_in(list_from(fixture, player, "--json"));
    only_server_in(list_from(fixture, host, "--json"));
    assert_contains(process_output(list_from(fixture, host, NULL)), " 0  Zoë's: my game\n");
}

static void write_noise(const char *path) {
    SDL_Surface *image = SDL_CreateRGBSurfaceWithFormat(0, 740, 740, 32, SDL_PIXELFORMAT_RGBA32);
    assert_that(image);
    Random random = {6};
    for (int i = 0; i < image->h * image->pitch; i++) {
        ((uint8_t *)image->pixels)[i] = (uint8_t)random_next(&random);
    }
    assert_int_equal(IMG_SavePNG(image, path), 0);
    SDL_FreeSurface(image);
    struct stat status;
    assert_true(stat(path, &status) == 0 && status.st_size > 2 << 20);
}

// Sends a large datagram and then a small one, and sees which comes first.
static void assert_path_is_narrow(Machine from, Machine to, const char *to_address) {
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(9000), .sin_addr = {inet_addr(to_address)}};
    const struct sockaddr *place = (const struct sockaddr *)&address;
    lan_enter(to);
    const int receiver = socket(AF_INET, SOCK_DGRAM, 0);
    assert_that(receiver >= 0 && bind(receiver, place, sizeof address) == 0);
    lan_enter(from);
    const int sender = socket(AF_INET, SOCK_DGRAM, 0);
    assert_that(sender >= 0);
    char bytes[NARROW_BYTES + 1] = {0};
    assert_int_equal(sendto(sender, bytes, sizeof bytes, 0, place, sizeof address), sizeof bytes);
    assert_int_equal(sendto(sender, bytes, 1, 0, place, sizeof address), 1);
    assert_int_equal(
        poll(&(struct pollfd){receiver, POLLIN, 0}, 1, 1000 * PROCESS_PATIENCE_SECONDS), 1);
    assert_int_equal(recv(receiver, bytes, sizeof bytes, 0), 1);
    close(sender);
    close(receiver);
}

static void two_megabytes_of_art_cross_a_path_that_drops_large_datagrams(void **state) {
    Fixture *fixture = *state;
    const Machine bridge = lan_add_switch(), host = lan_add_machine(), player = lan_add_machine();
    lan_plug(host, bridge, "eth0", "10.1.0.1/24", NARROW_BYTES);
    lan_plug(player, bridge, "eth0", "10.1.0.2/24", NARROW_BYTES);
    assert_path_is_narrow(host, player, "10.1.0.2");
    const ScratchPath game = write_game(fixture);
    write_noise(scratch_path(&game, "noise.png").text);
    serve_on(fixture, host, game.text);

    assert_plays(fixture, player, only_server_in(list_from(fixture, player, "--json")).address, 1);

    Process *counters =
        FIXTURE_START(fixture, "/bin/ip", "-json", "-statistics", "link", "show", "eth0");
    assert_int_equal(process_wait(counters), 0);
    assert_true(process_json_number(counters, "bytes") > 2 << 20); // Those received come first.
}

int main(void) {
    if (!lan_isolate()) {
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(two_friends_find_a_server_by_broadcast_and_play_together),
        FIXTURE_TEST(a_server_on_the_second_interface_or_on_both_is_listed_once),
        FIXTURE_TEST(two_megabytes_of_art_cross_a_path_that_drops_large_datagrams),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
