// A server says what it likes to a real connection, with all that the client hangs on one: its
// prediction, a download, the inspector, chat, notices and overlays. The player keeps moving.
#include <sodium.h>
#include <stdlib.h>
#include <unistd.h>

#include "client/fetch/intake.h"
#include "client/input/controls.h"
#include "client/inspector/inspector.h"
#include "client/program/bulletin.h"
#include "client/program/overlay.h"
#include "client/social/social.h"
#include "protocol/download.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/script/screen.h"
#include "tests/fuzz/script/script.h"
#include "tests/support/scratch.h"

enum { WAKES_MAX = 48 };
enum { WAIT = CHANNEL_COUNT, SLEEP, HANG_UP, TOUCH, DRAW, OFFER, ACTION_COUNT };

typedef struct {
    Transport transport;
    PeerId dialled, peer;
    uint32_t calls, wakes, edition;
    double now;
    Connection *connection;
    Intake *intake;
    uint32_t download_serial;
    Controls *controls;
    Social *social;
    Inspector *inspector;
    Bulletin bulletin;
    Overlay overlay;
} Session;

static Screen screen;
static ScratchPath scratch;

static PeerId be_dialled(Transport *transport, Address address, const KeyPair *keys,
                         void *context) {
    (void)address, (void)keys, (void)context;
    Session *session = (Session *)transport;
    return session->dialled = ++session->calls;
}

static bool hear(Transport *transport, PeerId peer, Channel channel, const void *bytes,
                 size_t size) {
    (void)channel;
    REQUIRE(size <= MESSAGE_BYTES_MAX && reader_is_well_formed(bytes, size));
    return peer == ((Session *)transport)->peer;
}

static void be_dropped(Transport *transport, PeerId peer, DisconnectReason reason) {
    (void)reason;
    Session *session = (Session *)transport;
    session->peer = session->peer == peer ? 0 : session->peer;
    session->dialled = session->dialled == peer ? 0 : session->dialled;
}

static void set_context(Transport *transport, PeerId peer, void *context) {
    (void)transport, (void)peer, (void)context;
}

static PeerInfo peer_info(const Transport *transport, PeerId peer) {
    (void)transport, (void)peer;
    return (PeerInfo){{ADDRESS_LOOPBACK, DEFAULT_PORT}, 0.05, {{1}}};
}

static const struct TransportMethods METHODS = {.connect = be_dialled,
                                                .send = hear,
                                                .disconnect = be_dropped,
                                                .set_context = set_context,
                                                .peer_info = peer_info};

static void pump_download(Session *session) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    Unpacker unpacker = {0};
    while (intake_work(session->intake)) {
    }
    for (size_t size; (size = intake_next_message(session->intake, bytes));) {
        DownloadMessage message;
        REQUIRE(download_decode(&unpacker, bytes, size, &message));
        session->download_serial =
            message.kind == DOWNLOAD_ASK ? message.serial : session->download_serial;
    }
    reader_free_unpacker(&unpacker);
}

static void take_download(void *context, const void *bytes, size_t size) {
    Session *session = context;
    intake_handle(session->intake, bytes, size);
    pump_download(session);
}

// No mutation would find a manifest's hash, or the client's random serial.
static void offer(Session *session, const ScriptStep *manifest) {
    if (manifest->size == 0 || manifest->size > DOWNLOAD_CHUNK_BYTES_MAX) {
        return;
    }
    DownloadMessage message = {.kind = DOWNLOAD_OFFER,
                               .serial = session->download_serial,
                               .manifest.size = (uint32_t)manifest->size,
                               .chunk = manifest->bytes,
                               .chunk_size = (uint32_t)manifest->size};
    crypto_generichash(message.manifest.hash.bytes, CONTENT_HASH_BYTES, manifest->bytes,
                       manifest->size, NULL, 0);
    uint8_t bytes[MESSAGE_BYTES_MAX];
    take_download(session, bytes, download_encode(&message, bytes));
    message.kind = DOWNLOAD_CHUNK;
    take_download(session, bytes, download_encode(&message, bytes));
}

static bool send_control(void *connection, const void *bytes, size_t size) {
    return connection_send_control(connection, bytes, size);
}

static void draw_over(void *context, const StageParts *parts) {
    Session *session = context;
    social_draw(session->social, parts);
    inspector_draw(session->inspector, parts);
    bulletin_draw(&session->bulletin, parts);
    overlay_draw(&session->overlay, parts);
}

static void follow_game(Session *session) {
    Connection *connection = session->connection;
    const GameInfo *game = connection_game(connection);
    if (!session->social) {
        session->social = social_create(connection, screen.stage);
        session->controls = controls_create(game);
    }
    session->edition = connection_edition(connection);
    stage_set_size(screen.stage, game->width, game->height, game->scale_mode);
    controls_set_game(session->controls, game);
    social_set_game(session->social, game);
    const char *first = connection_texture_name(connection, 1);
    Error error;
    REQUIRE(stage_set_texture_names(screen.stage, &first, connection_texture_count(connection) > 0,
                                    &error) == STATUS_OK);
    connection_ready(connection, session->now);
}

static void run_frame(Session *session, double seconds, bool draws) {
    Connection *connection = session->connection;
    const int8_t lean = session->wakes % 16 < 8 ? 100 : 0;
    session->now += seconds;
    connection_set_input(connection,
                         &(InputFrame){.sticks = {{lean, 0}}, .buttons = session->wakes / 3 % 4});
    connection_advance(connection, session->now);
    if (connection_state(connection) != CONNECTION_PLAYING) {
        return;
    }
    inspector_update(session->inspector, session->now);
    bulletin_update(&session->bulletin, connection, session->now);
    overlay_update(&session->overlay, connection, &(Report){0});
    social_update(session->social, session->now);
    const Picture picture = connection_sample(connection);
    if (draws) {
        screen.overlay = draw_over;
        screen.overlay_context = session;
        stage_draw(screen.stage, &picture);
        SDL_RenderFlush(screen.renderer);
        connection_set_view(connection, stage_viewport(screen.stage).size);
    }
}

static void say(Session *session, const ScriptStep *step) {
    if (session->dialled) {
        session->peer = session->dialled;
        session->dialled = 0;
        connection_handle(session->connection,
                          &(TransportEvent){TRANSPORT_CONNECTED, .peer = session->peer},
                          session->now);
    }
    const TransportEvent event = script_message(step, session->peer);
    if (event.bytes && event.peer) {
        connection_handle(session->connection, &event, session->now);
    }
    free((void *)event.bytes);
    if (connection_edition(session->connection) != session->edition) {
        follow_game(session);
    }
}

static void hang_up(Session *session, DisconnectReason reason) {
    const TransportEvent event = {TRANSPORT_DISCONNECTED, .reason = reason,
                                  .peer = session->dialled ? session->dialled : session->peer};
    if (event.peer) {
        be_dropped(&session->transport, event.peer, reason);
        connection_handle(session->connection, &event, session->now);
    }
}

static void touch(Session *session, uint8_t choice) {
    SDL_Event events[SCREEN_EVENTS];
    screen_make_events(choice, events);
    for (const SDL_Event *event = events; event < events + SCREEN_EVENTS; event++) {
        if (!inspector_handle(session->inspector, event) &&
            !bulletin_handle(&session->bulletin, event) && !social_handle(session->social, event) &&
            !social_handle_spare(session->social, event)) {
            controls_handle(session->controls, event);
        }
    }
    controls_take(session->controls);
}

static void take_step(Session *session, ScriptStep step) {
    step.action %= ACTION_COUNT;
    if (step.action < CHANNEL_COUNT) {
        say(session, &step);
    } else if (step.action == HANG_UP) {
        hang_up(session, (DisconnectReason)(step.argument % DISCONNECT_REASON_COUNT));
    } else if (step.action == OFFER) {
        offer(session, &step);
    } else if (step.action == TOUCH && session->social) {
        touch(session, step.argument);
    } else if (session->wakes++ < WAKES_MAX) {
        run_frame(session,
                  step.action == SLEEP ? step.argument / 4.0 : (step.argument % 8 + 1) / 60.0,
                  step.action == DRAW);
    }
}

static void remove_scratch(void) {
    scratch_destroy(&scratch);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    screen_open(&screen);
    scratch = scratch_create();
    return atexit(remove_scratch);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Session session = {{&METHODS}, .now = 1000, .overlay.shown = OVERLAY_BODIES};
    const ScratchPath cache = scratch_path(&scratch, "cache");
    const FetchOptions fetch = {.game = "game", .local = screen.folder, .cache_folder = cache.text};
    const ConnectionOptions options = {.transport = &session.transport,
                                       .server = {ADDRESS_LOOPBACK, DEFAULT_PORT},
                                       .identity = &(KeyPair){.secret = {1}}};
    Error error;
    REQUIRE(connection_create(&options, session.now, &session.connection, &error) == STATUS_OK);
    REQUIRE(intake_create(&fetch, &session.intake, &error) == STATUS_OK);
    session.inspector =
        inspector_create(&(InspectorOptions){send_control, session.connection, false});
    connection_set_control_handler(session.connection, inspector_receive, session.inspector);
    connection_set_download_handler(session.connection, take_download, &session);
    pump_download(&session);

    Script script = {data, size};
    for (ScriptStep step; script_next(&script, &step);) {
        take_step(&session, step);
    }

    screen_clear(&screen);
    social_destroy(session.social);
    controls_destroy(session.controls);
    inspector_destroy(session.inspector);
    intake_destroy(session.intake);
    connection_destroy(session.connection);
    if (access(cache.text, F_OK) == 0) {
        scratch_destroy(&cache);
    }
    return 0;
}
