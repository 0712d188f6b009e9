// Four clients say what they like to a real lobby and its matches. Whatever that is, all that the
// server says must be well formed, no match may fail unless an inspector meddled with it, and
// nothing may be left once everyone has gone.
//
// With TRANSCRIPT=FILE, what the first client is told is saved as a seed for to_client or snapshot.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/mirror/mirror.h"
#include "protocol/prediction.h"
#include "server/host/lobby.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/script/script.h"
#include "tests/support/scratch.h"

enum { CLIENTS = 4, TICK_RATE = 60, WAKES_MAX = 96, GRACE_SECONDS = 2 };
enum { WAIT = CHANNEL_COUNT, SLEEP, HANG_UP, ACTION_COUNT };

typedef struct {
    Transport transport;
    Lobby *lobby;
    struct Client {
        PeerId peer; // Zero while it is not connected.
        void *context;
    } clients[CLIENTS];
    uint32_t calls, wakes;
    double now;
    FILE *transcript;
} Session;

static struct {
    const Game *game;
    const Parcel *parcel;
    ScratchPath saves;
} hosted;

static void transcribe(const Session *session, ScriptStep step) {
    if (session->transcript) {
        fprintf(session->transcript, "%c%c%c%c", step.action, step.argument, (int)step.size & 255,
                (int)step.size >> 8);
        fwrite(step.bytes, 1, step.size, session->transcript);
    }
}

static struct Client *client_of(const Transport *transport, PeerId peer) {
    struct Client *client = &((Session *)transport)->clients[peer % CLIENTS];
    return client->peer == peer ? client : NULL;
}

static void check_snapshot(const uint8_t *bytes, size_t size) {
    Mirror *mirror = mirror_create(TICK_RATE);
    MirrorReceipt receipt;
    REQUIRE(bytes[1] == PREDICTION_MESSAGE_SETTING ||
            mirror_receive(mirror, bytes, size, &receipt) == STATUS_OK);
    mirror_destroy(mirror);
}

static bool hear(Transport *transport, PeerId peer, Channel channel, const void *bytes,
                 size_t size) {
    REQUIRE(size <= MESSAGE_BYTES_MAX && reader_is_well_formed(bytes, size));
    if (channel == CHANNEL_SNAPSHOT) {
        check_snapshot(bytes, size);
    }
    if (peer % CLIENTS == 0) {
        transcribe((Session *)transport, (ScriptStep){channel, 0, bytes, size});
    }
    return client_of(transport, peer);
}

static void be_dropped(Transport *transport, PeerId peer, DisconnectReason reason) {
    (void)reason;
    struct Client *client = client_of(transport, peer);
    if (client) {
        *client = (struct Client){0};
    }
}

static void set_context(Transport *transport, PeerId peer, void *context) {
    struct Client *client = client_of(transport, peer);
    if (client) {
        client->context = context;
    }
}

// The last client has the first one's key, from afar.
static PeerInfo peer_info(const Transport *transport, PeerId peer) {
    const uint32_t index = peer % CLIENTS;
    const PeerInfo info = {.address = {index < 2 ? ADDRESS_LOOPBACK : 0xC0000200 + index, 2000},
                           .key = {{(uint8_t)(1 + index % (CLIENTS - 1))}}};
    return client_of(transport, peer) ? info : (PeerInfo){0};
}

static const struct TransportMethods METHODS = {
    .send = hear, .disconnect = be_dropped, .set_context = set_context, .peer_info = peer_info};

static void say(Session *session, const ScriptStep *step) {
    const uint32_t index = step->argument % CLIENTS;
    struct Client *client = &session->clients[index];
    if (!client->peer) {
        client->peer = ++session->calls * CLIENTS + index;
        lobby_handle(session->lobby, &(TransportEvent){TRANSPORT_CONNECTED, .peer = client->peer},
                     session->now);
    }
    TransportEvent event = script_message(step, client->peer);
    event.context = client->context;
    if (event.bytes && client->peer) {
        lobby_handle(session->lobby, &event, session->now);
    }
    free((void *)event.bytes);
}

static void hang_up(Session *session, uint32_t index, DisconnectReason reason) {
    const struct Client client = session->clients[index];
    session->clients[index] = (struct Client){0};
    if (client.peer) {
        const TransportEvent event = {TRANSPORT_DISCONNECTED, client.peer, client.context,
                                      .reason = reason};
        lobby_handle(session->lobby, &event, session->now);
    }
}

static void wake_after(Session *session, double seconds) {
    session->now += seconds;
    lobby_advance(session->lobby, session->now);
}

static void take_step(Session *session, ScriptStep step) {
    step.action %= ACTION_COUNT;
    if (step.action < CHANNEL_COUNT) {
        say(session, &step);
    } else if (step.action == HANG_UP) {
        hang_up(session, step.argument % CLIENTS,
                (DisconnectReason)(step.argument / CLIENTS % DISCONNECT_REASON_COUNT));
    } else if (session->wakes++ < WAKES_MAX) {
        wake_after(session, step.action == WAIT ? (step.argument % 8 + 1.0) / TICK_RATE
                                                : step.argument / 4.0);
        transcribe(session, step);
    }
}

static void remove_saves(void) {
    scratch_destroy(&hosted.saves);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    Game *game;
    Parcel *parcel;
    Error error;
    REQUIRE(game_load(SCRIPT_GAME, &game, &error) == STATUS_OK);
    REQUIRE(parcel_create(game_folder(game), &parcel, &error) == STATUS_OK);
    hosted.game = game;
    hosted.parcel = parcel;
    hosted.saves = scratch_create();
    return atexit(remove_saves);
}

// The first step's argument says whether this is a maker's server, and whether it has a bot.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Script script = {data, size};
    ScriptStep step = {0};
    const bool is_workshop = script_next(&script, &step) && step.argument & 1;
    const ScratchPath saves = scratch_path(&hosted.saves, "state");
    const char *transcript = getenv("TRANSCRIPT");
    Session session = {{&METHODS}, .now = 1000.004};
    session.transcript = transcript ? fopen(transcript, "wb") : NULL;
    const Log log = {.file = stderr, .program = "server", .lowest = LOG_WARNING};

    DirectoryOptions listing = directory_default_options();
    listing.games = &hosted.game;
    listing.game_count = listing.worker_count = 1;
    listing.max_matches = 2;
    listing.load_limit = 0;
    LobbyOptions options = {.transport = &session.transport,
                            .log = transcript ? &log : NULL,
                            .bots = step.argument >> 1 & 1,
                            .reloads = is_workshop,
                            .inspects = is_workshop,
                            .grace_seconds = GRACE_SECONDS,
                            .parcels = &hosted.parcel,
                            .save_folder = saves.text};
    Error error;
    REQUIRE(directory_create(&listing, &options.directory, &error) == STATUS_OK);
    REQUIRE(lobby_create(&options, &session.lobby, &error) == STATUS_OK);

    while (script_next(&script, &step)) {
        take_step(&session, step);
    }
    for (uint32_t i = 0; i < CLIENTS; i++) {
        hang_up(&session, i, DISCONNECT_LEFT);
    }
    wake_after(&session, LOBBY_READY_SECONDS);
    const LobbyCounters *left = lobby_counters(session.lobby);
    REQUIRE(is_workshop || left->matches_failed == 0);
    REQUIRE(left->matches == 0 && left->running_matches == 0 && left->clients == 0);
    REQUIRE(left->players == 0 && left->spectators == 0 && left->absent == 0);

    lobby_destroy(session.lobby);
    directory_destroy(options.directory);
    if (access(saves.text, F_OK) == 0) {
        scratch_destroy(&saves);
    }
    if (session.transcript) {
        fclose(session.transcript);
    }
    return 0;
}
