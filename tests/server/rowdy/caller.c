#include "tests/server/rowdy/caller.h"

#include <sodium.h>
#include <unistd.h>

#include "protocol/link/cookie.h"

enum { ACKNOWLEDGED = ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE, OWN_CHANNEL = 0xFF };

void caller_send_raw(const Caller *caller, const void *bytes, size_t size) {
    send(caller->socket, bytes, size, 0);
}

void caller_flush(Caller *caller) {
    if (caller->size == 0) {
        return;
    }
    const ENetProtocolHeader header = {
        .peerID = htons(caller->head | ENET_PROTOCOL_HEADER_FLAG_SENT_TIME)};
    uint8_t bytes[DATAGRAM_BYTES_MAX];
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + sizeof header, caller->commands, caller->size);
    caller_send_raw(caller, bytes, sizeof header + caller->size);
    caller->size = 0;
}

void caller_add(Caller *caller, const void *command, size_t size) {
    if (caller->size + size > sizeof caller->commands) {
        caller_flush(caller);
    }
    memcpy(caller->commands + caller->size, command, size);
    caller->size += size;
}

static void add_packet(Caller *caller, Channel channel, const void *bytes, size_t size) {
    ENetProtocol command = {.header.channelID = (uint8_t)channel};
    if (transport_is_reliable(channel)) {
        command.header.command = ENET_PROTOCOL_COMMAND_SEND_RELIABLE | ACKNOWLEDGED;
        command.header.reliableSequenceNumber = htons(++caller->numbers[channel]);
        command.sendReliable.dataLength = htons((uint16_t)size);
    } else {
        command.header.command = ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED;
        command.sendUnsequenced.dataLength = htons((uint16_t)size);
    }
    const size_t command_size = enet_protocol_command_size(command.header.command);
    uint8_t whole[DATAGRAM_BYTES_MAX];
    memcpy(whole, &command, command_size);
    memcpy(whole + command_size, bytes, size);
    caller_add(caller, whole, command_size + size);
}

static bool send_sealed(Transport *transport, PeerId peer, Channel channel, const void *bytes,
                        size_t size) {
    (void)peer;
    Caller *caller = (Caller *)transport;
    REQUIRE(caller->stage == CALLER_OPEN);
    uint8_t sealed[CIPHER_SEALED_BYTES_MAX];
    cipher_seal(&caller->cipher, channel, bytes, size, sealed);
    add_packet(caller, channel, sealed, size + cipher_overhead(channel));
    return true;
}

void caller_open(Caller *caller, uint8_t address, uint16_t port) {
    static const struct TransportMethods METHODS = {.send = send_sealed};
    REQUIRE(sodium_init() >= 0);
    *caller = (Caller){{&METHODS}, .socket = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0)};
    const struct sockaddr_in own = {AF_INET, 0, {htonl(0x7F000100U + address)}, {0}};
    const struct sockaddr_in server = {AF_INET, htons(port), {htonl(ADDRESS_LOOPBACK)}, {0}};
    REQUIRE(bind(caller->socket, (const struct sockaddr *)&own, sizeof own) == 0);
    REQUIRE(connect(caller->socket, (const struct sockaddr *)&server, sizeof server) == 0);
}

void caller_close(Caller *caller) {
    close(caller->socket);
}

void caller_ask(Caller *caller) {
    *caller = (Caller){caller->transport, caller->socket, CALLER_ASKING,
                       .connect_id = caller->connect_id};
    uint8_t bytes[COOKIE_MESSAGE_BYTES];
    cookie_encode(&(CookieMessage){0}, bytes);
    caller_send_raw(caller, bytes, sizeof bytes);
}

void caller_connect(Caller *caller) {
    const ENetProtocolConnect command = {
        {ENET_PROTOCOL_COMMAND_CONNECT | ACKNOWLEDGED, OWN_CHANNEL, htons(1)},
        .incomingSessionID = 0xFF,
        .outgoingSessionID = 0xFF,
        .windowSize = htonl(ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE),
        .channelCount = htonl(CHANNEL_COUNT),
        .connectID = ++caller->connect_id,
        .data = htonl(caller->cookie)};
    caller->head = ENET_PROTOCOL_MAXIMUM_PEER_ID;
    caller_add(caller, &command, sizeof command);
    caller_flush(caller);
}

void caller_leave(Caller *caller) {
    const ENetProtocolDisconnect command = {
        {ENET_PROTOCOL_COMMAND_DISCONNECT, OWN_CHANNEL, 0},
        htonl(cipher_seal_goodbye(&caller->cipher, DISCONNECT_LEFT))};
    caller_add(caller, &command, sizeof command);
    caller_flush(caller);
    caller->stage = CALLER_IDLE;
}

static void acknowledge(Caller *caller, const ENetProtocolCommandHeader *header, uint16_t time) {
    const uint16_t number = header->reliableSequenceNumber;
    const ENetProtocolAcknowledge command = {
        {ENET_PROTOCOL_COMMAND_ACKNOWLEDGE, header->channelID, number}, number, time};
    caller_add(caller, &command, sizeof command);
}

static void prove(Caller *caller, const uint8_t *answer, size_t size) {
    uint8_t proof[HANDSHAKE_PROOF_BYTES];
    crypto_sign_keypair(caller->identity.public_key.bytes, caller->identity.secret);
    if (handshake_prove(&caller->handshake, &caller->identity, answer, size, &caller->cipher,
                        proof)) {
        add_packet(caller, CHANNEL_CONTROL, proof, sizeof proof);
        caller->stage = CALLER_OPEN;
    }
}

static void read_offer(Caller *caller, const uint8_t *sealed, size_t sealed_size) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    const size_t size = cipher_open(&caller->cipher, CHANNEL_DOWNLOAD, sealed, sealed_size, bytes);
    Unpacker unpacker = {0};
    DownloadMessage message;
    if (size > 0 && download_decode(&unpacker, bytes, size, &message)) {
        caller->manifest = message.manifest;
    }
    reader_free_unpacker(&unpacker);
}

static void obey(Caller *caller, const ENetProtocol *command, const uint8_t *payload, size_t size,
                 uint16_t time) {
    const uint8_t kind = command->header.command & ENET_PROTOCOL_COMMAND_MASK;
    const bool is_answer = kind == ENET_PROTOCOL_COMMAND_VERIFY_CONNECT &&
                           caller->stage == CALLER_CONNECTING &&
                           command->verifyConnect.connectID == caller->connect_id;
    if (is_answer) {
        caller->head = (uint16_t)(ntohs(command->verifyConnect.outgoingPeerID) |
                                  command->verifyConnect.outgoingSessionID
                                      << ENET_PROTOCOL_HEADER_SESSION_SHIFT);
        caller->stage = CALLER_GREETING;
    }
    if (caller->stage < CALLER_GREETING) {
        return;
    }
    if (command->header.command & ACKNOWLEDGED &&
        !(caller->is_deaf && caller->stage == CALLER_OPEN)) {
        acknowledge(caller, &command->header, time);
    }
    const bool is_reliable = kind == ENET_PROTOCOL_COMMAND_SEND_RELIABLE;
    if (is_answer) {
        handshake_offer(&caller->handshake);
        add_packet(caller, CHANNEL_CONTROL, caller->handshake.offer, HANDSHAKE_OFFER_BYTES);
    } else if (kind == ENET_PROTOCOL_COMMAND_DISCONNECT) {
        caller->stage = CALLER_IDLE;
    } else if (is_reliable && caller->stage == CALLER_GREETING) {
        prove(caller, payload, size);
    } else if (is_reliable && command->header.channelID == CHANNEL_DOWNLOAD &&
               caller->manifest.size == 0) {
        read_offer(caller, payload, size);
    }
}

static void read_commands(Caller *caller, const uint8_t *bytes, size_t size) {
    ENetProtocolHeader header;
    memcpy(&header, bytes, sizeof header);
    size_t at = ntohs(header.peerID) & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME ? sizeof header
                                                                           : sizeof header.peerID;
    while (at < size) {
        ENetProtocol command = {0};
        const size_t command_size = enet_protocol_command_size(bytes[at]);
        REQUIRE(command_size > 0 && at + command_size <= size);
        memcpy(&command, bytes + at, command_size);
        const uint8_t kind = bytes[at] & ENET_PROTOCOL_COMMAND_MASK;
        const size_t payload = kind == ENET_PROTOCOL_COMMAND_SEND_RELIABLE
                                   ? ntohs(command.sendReliable.dataLength)
                               : kind == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED
                                   ? ntohs(command.sendUnsequenced.dataLength)
                                   : 0;
        obey(caller, &command, bytes + at + command_size, payload, header.sentTime);
        at += command_size + payload;
    }
}

void caller_listen(Caller *caller) {
    uint8_t bytes[DATAGRAM_BYTES_MAX];
    for (ssize_t size; (size = recv(caller->socket, bytes, sizeof bytes, 0)) > 0;) {
        CookieMessage reply;
        if (!cookie_decode(bytes, (size_t)size, &reply)) {
            read_commands(caller, bytes, (size_t)size);
        } else if (caller->stage == CALLER_ASKING) {
            caller->cookie = reply.cookie;
            caller->stage = CALLER_HAS_COOKIE;
        }
    }
}
