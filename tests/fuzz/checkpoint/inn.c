#include "tests/fuzz/checkpoint/inn.h"

#include <stdlib.h>

#include "client/mirror/connection.h"
#include "server/host/travel.h"
#include "tests/support/network.h"

enum { STEPS = 14, STEPS_PER_SECOND = 60 };

typedef struct {
    Network *network;
    Directory *directory;
    Transport *listener;
    Lobby *lobby;
    KeyPair keys;
    Log log;
} Inn;

static const Address ADDRESS = {ADDRESS_LOOPBACK, DEFAULT_PORT};

static void open_inn(Inn *inn, const Game *const *game, const Parcel *const *parcel) {
    DirectoryOptions directory = directory_default_options();
    directory.games = game;
    directory.game_count = directory.worker_count = 1;
    directory.max_matches = 4;
    Error error;
    REQUIRE(directory_create(&directory, &inn->directory, &error) == STATUS_OK);
    inn->network = network_create(1);
    inn->listener = network_listen(inn->network, ADDRESS);
    inn->keys = network_keys(1000);
    inn->log = (Log){.file = fopen("/dev/null", "w"), .program = "server"};
    network_set_keys(inn->listener, &inn->keys);
    const LobbyOptions options = {.transport = inn->listener,
                                  .directory = inn->directory,
                                  .log = &inn->log,
                                  .grace_seconds = 1,
                                  .name = "The Inn",
                                  .key = &inn->keys.public_key,
                                  .parcels = parcel};
    REQUIRE(lobby_create(&options, &inn->lobby, &error) == STATUS_OK);
}

static void step_lobby(const Inn *inn, double now) {
    transport_receive(inn->listener, now);
    for (TransportEvent event; transport_next(inn->listener, &event);) {
        lobby_handle(inn->lobby, &event, now);
    }
    lobby_advance(inn->lobby, now);
    transport_flush(inn->listener, now);
}

static void step_guest(Transport *transport, Connection *connection, double now) {
    transport_receive(transport, now);
    for (TransportEvent event; transport_next(transport, &event);) {
        connection_handle(connection, &event, now);
    }
    connection_ready(connection, now);
    connection_advance(connection, now);
    transport_flush(transport, now);
}

static void receive_guests(const Inn *inn, uint32_t match_id) {
    Transport *transports[INN_GUESTS];
    Connection *connections[INN_GUESTS];
    for (uint32_t i = 0; i < INN_GUESTS; i++) {
        const KeyPair identity = network_keys(i + 1);
        const ConnectionOptions options = {.transport = transports[i] =
                                               network_client(inn->network),
                                           .server = ADDRESS,
                                           .match_id = match_id,
                                           .spectate = i == INN_GUESTS - 1,
                                           .identity = &identity};
        Error error;
        REQUIRE(connection_create(&options, 1, &connections[i], &error) == STATUS_OK);
    }
    for (int step = 0; step < STEPS; step++) {
        const double now = 1 + (double)step / STEPS_PER_SECOND;
        step_lobby(inn, now);
        for (uint32_t i = 0; i < INN_GUESTS; i++) {
            step_guest(transports[i], connections[i], now);
        }
    }
    for (uint32_t i = 0; i < INN_GUESTS; i++) {
        connection_destroy(connections[i]);
    }
}

// What a lobby packs, another must be able to read.
static void pack_again(const Inn *inn, uint32_t match_id) {
    Writer packed = writer_growing(LUGGAGE_BYTES_MAX);
    Luggage luggage;
    Error error;
    REQUIRE(travel_pack(inn->lobby, match_id, &packed, &error) != STATUS_OK ||
            luggage_decode(packed.bytes, packed.size, &luggage, &error) == STATUS_OK);
    free(packed.bytes);
}

bool inn_lodge(const Game *game, const Parcel *parcel, const uint8_t *luggage, size_t size) {
    Inn inn;
    open_inn(&inn, &game, &parcel);
    const Adoption adoption = {.kind = size % 2 ? ARRIVAL_FROM_STORE : ARRIVAL_FROM_SERVER,
                               .wait_seconds = 0.1};
    uint32_t match_id = 0;
    Error error;
    const bool is_adopted =
        travel_adopt(inn.lobby, luggage, size, &adoption, 1, &match_id, &error) == STATUS_OK;
    if (is_adopted) {
        receive_guests(&inn, match_id);
        pack_again(&inn, match_id);
        step_lobby(&inn, 1000); // Whoever is absent has lost their seat by now.
    }
    lobby_destroy(inn.lobby);
    directory_destroy(inn.directory);
    network_destroy(inn.network);
    fclose(inn.log.file);
    return is_adopted;
}
