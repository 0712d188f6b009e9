#include <stddef.h>

#include "protocol/link/state.h"

enum { PASS = 0, DROP = 1 }; // As ENet reads its intercept callback.

enum {
    // How far a reliable message may run ahead of one that is missing. ENet keeps them all.
    RELIABLE_LEAD_MAX = 512,
    ENET_OWN_CHANNEL = 0xFF,
    FALSE_GOODBYES_MAX = 256, // After so many guesses, the connection counts as lost.
};

static int drop(uint64_t *counter) {
    ++*counter;
    return DROP;
}

static void answer_cookie_query(Link *link, Address from, const CookieMessage *query) {
    if (!rations_allow_cookie(link, from)) {
        link->counters.over_rate++;
        return;
    }
    const CookieMessage reply = {true, query->nonce, link->options.version,
                                 cookie_issue(&link->key, from, link->now)};
    uint8_t bytes[COOKIE_MESSAGE_BYTES];
    cookie_encode(&reply, bytes);
    enet_socket_send(link->host->socket, &link->host->receivedAddress,
                     &(ENetBuffer){.data = bytes, .dataLength = sizeof bytes}, 1);
}

static int judge_connect(Link *link, Address from, uint8_t *bytes, size_t size) {
    ENetProtocolConnect *connect = (ENetProtocolConnect *)bytes;
    if (!link->options.listens || size != sizeof *connect ||
        (connect->header.command & ENET_PROTOCOL_COMMAND_MASK) != ENET_PROTOCOL_COMMAND_CONNECT ||
        ENET_NET_TO_HOST_32(connect->channelCount) < CHANNEL_COUNT ||
        !cookie_is_valid(&link->key, from, link->now, ENET_NET_TO_HOST_32(connect->data))) {
        return drop(&link->counters.malformed);
    }
    if (!rations_allow_connect(link, from)) {
        return drop(&link->counters.over_rate);
    }
    // ENet takes both ends' MTU from here, whatever the host's own is.
    connect->mtu = ENET_HOST_TO_NET_32(DATAGRAM_BYTES_MAX);
    connect->incomingBandwidth = connect->outgoingBandwidth = 0;
    ENetHost *host = link->host;
    host->duplicatePeers = peers_address_is_limited(link, from)
                               ? link->options.max_per_address + SPARE_PEERS_PER_ADDRESS
                               : link->capacity;
    host->peerCount += host->peerCount < link->capacity;
    return PASS;
}

// Half the circle is the past: a repeat, which has to be acknowledged again, and leads by nothing.
static uint32_t lead_of(const ENetPeer *enet, const ENetProtocolCommandHeader *header) {
    const uint16_t lead =
        (uint16_t)(ENET_NET_TO_HOST_16(header->reliableSequenceNumber) -
                   enet->channels[header->channelID].incomingReliableSequenceNumber);
    return lead > INT16_MAX ? 0 : lead;
}

static bool is_fair_message(const ENetPeer *enet, const ENetProtocol *command, bool reliable,
                            size_t size) {
    const uint8_t channel = command->header.channelID;
    if (size == 0 || size > CIPHER_SEALED_BYTES_MAX || channel >= enet->channelCount ||
        transport_is_reliable((Channel)channel) != reliable) {
        return false;
    }
    return reliable ? lead_of(enet, &command->header) <= RELIABLE_LEAD_MAX
                    : command->header.reliableSequenceNumber == 0;
}

// ENet would acknowledge even an acknowledgement, if asked to. And any at all puts off its giving
// up a half-open connection, which has only the answer to its connect to acknowledge.
static bool is_fair_acknowledgement(const ENetPeer *enet, const ENetProtocolAcknowledge *command) {
    return !(command->header.command & ENET_PROTOCOL_COMMAND_FLAG_ACKNOWLEDGE) &&
           (enet->state != ENET_PEER_STATE_ACKNOWLEDGING_CONNECT ||
            (command->header.channelID == ENET_OWN_CHANNEL &&
             ENET_NET_TO_HOST_16(command->receivedReliableSequenceNumber) == 1));
}

// The size of the command and its payload, or zero for one that a link never sends.
static size_t check_command(const ENetPeer *enet, ENetProtocol *command, size_t left) {
    const uint8_t kind = command->header.command & ENET_PROTOCOL_COMMAND_MASK;
    const size_t size = kind < ENET_PROTOCOL_COMMAND_COUNT ? enet_protocol_command_size(kind) : 0;
    if (size == 0 || size > left) {
        return 0;
    }
    size_t payload;
    switch (kind) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
        payload = ENET_NET_TO_HOST_16(command->sendReliable.dataLength);
        break;
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
        payload = ENET_NET_TO_HOST_16(command->sendUnsequenced.dataLength);
        break;
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
        payload = ENET_NET_TO_HOST_16(command->sendUnreliable.dataLength);
        break;
    case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT:
        command->verifyConnect.mtu = ENET_HOST_TO_NET_32(DATAGRAM_BYTES_MAX);
        return ENET_NET_TO_HOST_32(command->verifyConnect.channelCount) < CHANNEL_COUNT ? 0 : size;
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
        return is_fair_acknowledgement(enet, &command->acknowledge) ? size : 0;
    case ENET_PROTOCOL_COMMAND_DISCONNECT:
    case ENET_PROTOCOL_COMMAND_PING:
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT:
    case ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE:
        return size;
    default: // Fragments above all: ENet reserves whatever they claim.
        return 0;
    }
    const bool reliable = kind == ENET_PROTOCOL_COMMAND_SEND_RELIABLE;
    return payload <= left - size && is_fair_message(enet, command, reliable, payload)
               ? size + payload
               : 0;
}

// Where a datagram's unsequenced commands are, and what it counts as.
typedef struct {
    uint32_t commands, packets, unsequenced_count, acknowledgement_count;
    size_t early_bytes; // Of reliable messages that will have to wait for a missing one.
    const ENetProtocolVerifyConnect *answer; // To a connect. This and the next may be NULL.
    const ENetProtocolDisconnect *goodbye;
    ENetProtocolSendUnsequenced
        *unsequenced[DATAGRAM_BYTES_MAX / sizeof(ENetProtocolSendUnsequenced)];
    const ENetProtocolAcknowledge
        *acknowledgements[DATAGRAM_BYTES_MAX / sizeof(ENetProtocolAcknowledge)];
} Contents;

// False if any command is unfit.
static bool check_commands(const ENetPeer *enet, uint8_t *bytes, size_t left, Contents *out) {
    out->commands = out->packets = out->unsequenced_count = out->acknowledgement_count = 0;
    out->early_bytes = 0;
    uint32_t in_order[CHANNEL_COUNT] = {0};
    out->answer = NULL;
    out->goodbye = NULL;
    while (left > 0) {
        const size_t size = left < sizeof(ENetProtocolCommandHeader)
                                ? 0
                                : check_command(enet, (ENetProtocol *)bytes, left);
        if (size == 0) {
            return false;
        }
        const uint8_t kind = *bytes & ENET_PROTOCOL_COMMAND_MASK;
        out->commands++;
        out->packets += kind != ENET_PROTOCOL_COMMAND_ACKNOWLEDGE;
        if (kind == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) {
            out->unsequenced[out->unsequenced_count++] = (ENetProtocolSendUnsequenced *)bytes;
        } else if (kind == ENET_PROTOCOL_COMMAND_ACKNOWLEDGE) {
            out->acknowledgements[out->acknowledgement_count++] =
                (const ENetProtocolAcknowledge *)bytes;
        } else if (kind == ENET_PROTOCOL_COMMAND_SEND_RELIABLE) {
            const ENetProtocolCommandHeader *header = (const ENetProtocolCommandHeader *)bytes;
            const uint32_t lead = lead_of(enet, header);
            in_order[header->channelID] += lead == in_order[header->channelID] + 1;
            out->early_bytes += lead > in_order[header->channelID] ? size : 0;
        } else if (kind == ENET_PROTOCOL_COMMAND_VERIFY_CONNECT) {
            out->answer = (const ENetProtocolVerifyConnect *)bytes;
        } else if (kind == ENET_PROTOCOL_COMMAND_DISCONNECT && !out->goodbye) {
            out->goodbye = (const ENetProtocolDisconnect *)bytes;
        }
        bytes += size;
        left -= size;
    }
    out->packets += out->packets == 0;
    return true;
}

// ENet drops repeats by a number that it expects to rise slowly, and that anyone could forge. The
// cipher does that job, so ENet is shown numbers that simply count up.
static void renumber(Peer *peer, const Contents *contents) {
    for (uint32_t i = 0; i < contents->unsequenced_count; i++) {
        peer->last_group++;
        contents->unsequenced[i]->unsequencedGroup = ENET_HOST_TO_NET_16(peer->last_group);
    }
}

static bool is_within_rations(Link *link, Peer *peer, const Contents *contents) {
    if (!rations_allow_packets(link, peer, contents->packets)) {
        return false;
    }
    for (uint32_t i = 0; i < contents->acknowledgement_count; i++) {
        if (!rations_allow_acknowledgement(link, peer, contents->acknowledgements[i])) {
            return false;
        }
    }
    if (!link->options.listens || contents->early_bytes == 0) {
        return true;
    }
    if (link->early_bytes + contents->early_bytes > LINK_EARLY_BYTES_MAX) {
        return false;
    }
    link->early_bytes += contents->early_bytes;
    return true;
}

static void answer_query(Link *link, const uint8_t *request, size_t size) {
    if (!rations_allow_query(link)) {
        link->counters.over_rate++;
        return;
    }
    uint8_t reply[DATAGRAM_BYTES_MAX];
    const size_t reply_size =
        link->options.answer_query(link->options.query_context, request, size, reply);
    if (reply_size == 0 || reply_size > size) {
        link->counters.malformed++;
        return;
    }
    link->counters.queries++;
    enet_socket_send(link->host->socket, &link->host->receivedAddress,
                     &(ENetBuffer){.data = reply, .dataLength = reply_size}, 1);
}

// ENet tells the connections that have had a slot apart by two bits, and not at all until its
// connect is answered. So an earlier one's repeats, its goodbye above all, could end this one.
static bool is_for_earlier_connection(const ENetPeer *enet, const Contents *contents) {
    if (enet->state == ENET_PEER_STATE_CONNECTING) {
        return !contents->answer || contents->answer->connectID != enet->connectID;
    }
    const uint32_t goodbye = contents->goodbye ? ENET_NET_TO_HOST_32(contents->goodbye->data) : 0;
    if (goodbye < DISCONNECT_REASON_COUNT) {
        return false; // None, or one from an end that has no keys yet.
    }
    Peer *peer = enet->data;
    return !peer || !peer->has_cipher ||
           (!cipher_knows_goodbye(&peer->cipher, goodbye) &&
            peer->false_goodbyes++ < FALSE_GOODBYES_MAX);
}

static int judge_commands(Link *link, const ENetPeer *enet, uint8_t *bytes, size_t size) {
    Contents contents;
    if (!check_commands(enet, bytes, size, &contents)) {
        return drop(&link->counters.malformed);
    }
    if (is_for_earlier_connection(enet, &contents)) {
        return drop(&link->counters.unauthentic);
    }
    Peer *peer = enet->data;
    if (!peer) {
        return PASS;
    }
    peer->since = peer->state == PEER_OPEN ? link->now : peer->since;
    if (!is_within_rations(link, peer, &contents)) {
        return drop(&link->counters.over_rate);
    }
    // A client leaves it all to ENet, so that a match's last snapshot stays ahead of its ending.
    if (link->express.arrivals && peer->state == PEER_OPEN &&
        contents.unsequenced_count == contents.commands &&
        express_receive(link, peer, bytes, size)) {
        return DROP;
    }
    renumber(peer, &contents);
    return PASS;
}

static int judge_enet_datagram(Link *link, Address from, uint8_t *bytes, size_t size) {
    const unsigned head = (unsigned)bytes[0] << 8 | bytes[1];
    const unsigned slot = head & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    const size_t head_size = head & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME
                                 ? sizeof(ENetProtocolHeader)
                                 : offsetof(ENetProtocolHeader, sentTime);
    uint64_t *malformed = &link->counters.malformed;
    if (size <= head_size || head & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) {
        return drop(malformed);
    }
    if (slot == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        return judge_connect(link, from, bytes + head_size, size - head_size);
    }
    const ENetPeer *enet = slot < link->host->peerCount ? &link->host->peers[slot] : NULL;
    if (!enet || !address_equal(port_from_enet(enet->address), from)) {
        return drop(malformed);
    }
    return judge_commands(link, enet, bytes + head_size, size - head_size);
}

int ENET_CALLBACK guard_intercept(ENetHost *host, ENetEvent *event) {
    (void)event;
    Link *link = port_owner();
    express_look_ahead(link);
    const Address from = port_from_enet(host->receivedAddress);
    const size_t size = host->receivedDataLength;
    if (size < sizeof(ENetProtocolHeader) || size > DATAGRAM_BYTES_MAX) {
        return drop(&link->counters.malformed);
    }
    CookieMessage message;
    if (!cookie_decode(host->receivedData, size, &message)) {
        if (link->options.answer_query && host->receivedData[0] == 0xFF &&
            host->receivedData[1] == 0xFF) {
            answer_query(link, host->receivedData, size);
            return DROP;
        }
        return judge_enet_datagram(link, from, host->receivedData, size);
    }
    if (message.is_reply) {
        peers_on_cookie(link, from, &message);
    } else if (link->options.listens) {
        answer_cookie_query(link, from, &message);
    }
    return DROP;
}
