#include <sodium.h>

#include "protocol/link/state.h"

enum { EARLY_MESSAGES_MAX = 64 };

static bool send_step(Link *link, Peer *peer, const uint8_t *bytes, size_t size) {
    ENetPacket *packet = enet_packet_create(bytes, size, ENET_PACKET_FLAG_RELIABLE);
    if (packet && enet_peer_send(peer->enet, CHANNEL_CONTROL, packet) < 0) {
        enet_packet_destroy(packet);
        return false;
    }
    link->has_output = true;
    return packet != NULL;
}

void greeting_start(Link *link, Peer *peer) {
    if (!link->options.listens) {
        handshake_offer(&peer->handshake);
        if (!send_step(link, peer, peer->handshake.offer, HANDSHAKE_OFFER_BYTES)) {
            peers_fail(link, peer, DISCONNECT_NO_ANSWER);
        }
    }
}

static bool take_step(Link *link, Peer *peer, const uint8_t *bytes, size_t size) {
    if (!link->options.listens) {
        uint8_t proof[HANDSHAKE_PROOF_BYTES];
        peer->has_cipher =
            handshake_prove(&peer->handshake, &peer->identity, bytes, size, &peer->cipher, proof);
        return peer->has_cipher && send_step(link, peer, proof, sizeof proof);
    }
    if (peer->has_cipher) {
        return handshake_accept(&peer->handshake, bytes, size, &peer->cipher);
    }
    if (peer->state != PEER_GREETING || size != HANDSHAKE_OFFER_BYTES) {
        return false;
    }
    memcpy(peer->handshake.offer, bytes, size);
    peers_change_state(link, peer, PEER_OFFERED);
    return true;
}

// A client may use any channel once it has sent its proof, and the proof may be overtaken.
static bool keep_early_message(Link *link, Peer *peer, Channel channel) {
    if (!transport_is_reliable(channel)) {
        return true;
    }
    if (!peer->has_cipher || peer->early.count == EARLY_MESSAGES_MAX ||
        !array_push(&peer->early, link->lent)) {
        return false;
    }
    link->lent = NULL;
    return true;
}

bool greeting_on_packet(Link *link, Peer *peer, Channel channel) {
    const bool fit = channel == CHANNEL_CONTROL
                         ? take_step(link, peer, link->lent->data, link->lent->dataLength)
                         : keep_early_message(link, peer, channel);
    if (!fit) {
        link->counters.unauthentic++;
        peers_fail(link, peer, DISCONNECT_BAD_MESSAGE);
    }
    if (!fit || channel != CHANNEL_CONTROL || !peer->has_cipher) {
        return false;
    }
    sodium_memzero(&peer->identity, sizeof peer->identity);
    peers_change_state(link, peer, PEER_OPEN);
    link->counters.handshakes++;
    return true;
}

ENetPacket *greeting_take_early(Peer *peer) {
    if (peer->early_taken < peer->early.count) {
        return peer->early.items[peer->early_taken++];
    }
    array_free(&peer->early);
    peer->early_taken = 0;
    return NULL;
}

// Takes up where it left off, so that a crowd starves nobody.
void greeting_answer_offers(Link *link) {
    for (uint32_t left = link->span; left > 0 && link->offered_count && link->answers_left;
         left--) {
        link->last_answered = (link->last_answered + 1) % link->span;
        Peer *peer = &link->peers[link->last_answered];
        if (peer->state != PEER_OFFERED) {
            continue;
        }
        link->answers_left--;
        uint8_t answer[HANDSHAKE_ANSWER_BYTES];
        peer->has_cipher = handshake_answer(&peer->handshake, &link->keys, &peer->cipher, answer);
        if (peer->has_cipher && send_step(link, peer, answer, sizeof answer)) {
            peers_change_state(link, peer, PEER_GREETING);
        } else {
            link->counters.unauthentic++;
            peers_fail(link, peer, DISCONNECT_BAD_MESSAGE);
        }
    }
}
