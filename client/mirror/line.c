#include "client/mirror/line.h"

#include <inttypes.h>
#include <sodium.h>

const char LINE_WRONG_KEY_TEXT[] =
    "the server's key is not the one that was expected; another machine may be posing as it";

void line_open(Line *line, const KeyPair *identity, const PublicKey *server_key) {
    line_settle(line);
    if (identity) {
        line->identity = *identity;
    } else {
        REQUIRE(sodium_init() >= 0);
        crypto_sign_keypair(line->identity.public_key.bytes, line->identity.secret);
    }
    if (server_key) {
        line->insists = true;
        line->wanted_key = *server_key;
    }
}

bool line_dial(Line *line) {
    if (!line->dialled) {
        line->dialled = transport_connect_as(line->transport, line->server, &line->identity,
                                             line->peer_context);
    }
    return line->dialled != 0;
}

static void drop(Transport *transport, PeerId *peer, DisconnectReason reason) {
    if (*peer) {
        transport_disconnect(transport, *peer, reason);
        *peer = 0;
    }
}

void line_cancel_dial(Line *line) {
    drop(line->transport, &line->dialled, DISCONNECT_TIMED_OUT);
}

void line_drop_peer(Line *line) {
    drop(line->transport, &line->peer, DISCONNECT_TIMED_OUT);
}

void line_hang_up(Line *line, DisconnectReason reason) {
    line_cancel_dial(line);
    drop(line->transport, &line->peer, reason);
}

void line_move(Line *line, Address target, const PublicKey *key) {
    line_hang_up(line, DISCONNECT_TIMED_OUT);
    line->server =
        (Address){target.host == ADDRESS_ANY ? line->server.host : target.host, target.port};
    const bool is_another = target.host != ADDRESS_ANY && target.host != line->entrance.host;
    if (is_another || (key && !public_key_equal(key, &line->wanted_key))) {
        line->entrance = line->server;
    }
    line->spare = line->entrance;
    if (key) {
        line->wanted_key = *key;
    }
}

void line_settle(Line *line) {
    line->spare = line->entrance = line->server;
}

void line_try_spare(Line *line) {
    const Address tried = line->server;
    line->server = line->spare;
    line->spare = tried;
}

static LineNews take_answer(Line *line) {
    line->key = transport_peer_info(line->transport, line->dialled).key;
    line->has_key = true;
    const bool is_trusted = line->insists
                                ? public_key_equal(&line->key, &line->wanted_key)
                                : !line->check || line->check(line->check_context, &line->key);
    if (!is_trusted) {
        line_cancel_dial(line);
        return LINE_WRONG_KEY;
    }
    line->insists = true;
    line->wanted_key = line->key;
    line_drop_peer(line);
    line->peer = line->dialled;
    line->dialled = 0;
    return LINE_OPENED;
}

LineNews line_handle(Line *line, const TransportEvent *event) {
    if (event->peer == line->dialled && event->kind == TRANSPORT_CONNECTED) {
        return take_answer(line);
    }
    if (event->peer == line->dialled && event->kind == TRANSPORT_DISCONNECTED) {
        line->dialled = 0;
        return LINE_UNANSWERED;
    }
    if (event->peer == line->peer && event->kind == TRANSPORT_DISCONNECTED) {
        line->peer = 0;
        return LINE_CLOSED;
    }
    return event->peer == line->peer && event->kind == TRANSPORT_MESSAGE ? LINE_MESSAGE
                                                                         : LINE_NOTHING;
}

static const char *describe(DisconnectReason reason) {
    switch (reason) {
    case DISCONNECT_NO_ANSWER:
        return "no answer; check the address and port, that the server is running, and that UDP "
               "gets through";
    case DISCONNECT_TIMED_OUT:
        return "the server stopped answering";
    case DISCONNECT_SHUTDOWN:
        return "the server was stopped";
    case DISCONNECT_SERVER_FULL:
        return "the server is full; try again later";
    case DISCONNECT_ADDRESS_LIMIT:
        return "the server allows no more players from this address";
    case DISCONNECT_TOO_SLOW:
        return "the connection is too slow for what the server has to send";
    case DISCONNECT_BAD_MESSAGE:
        return "a message broke the protocol";
    default:
        return "the server closed the connection";
    }
}

Error line_explain(DisconnectReason reason, uint32_t server_version) {
    Error text;
    if (reason == DISCONNECT_OTHER_VERSION) {
        error_format(&text,
                     "the server speaks protocol version %" PRIu32
                     " and this client version %d; update the %s",
                     server_version, PROTOCOL_VERSION,
                     server_version > PROTOCOL_VERSION ? "client" : "server");
    } else {
        error_format(&text, "%s", describe(reason));
    }
    return text;
}
