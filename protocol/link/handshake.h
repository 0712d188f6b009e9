// The three messages by which two ends agree on a Cipher and prove their lasting keys: the client's
// offer, the server's answer and the client's proof. docs/link.md has their form. It reads no clock
// or socket, and needs sodium_init to have been called.
#pragma once

#include "protocol/link/cipher.h"
#include "protocol/transport.h"

enum {
    HANDSHAKE_OFFER_BYTES = 32,
    HANDSHAKE_ANSWER_BYTES = 128,
    HANDSHAKE_PROOF_BYTES = 96 + CIPHER_TAG_BYTES,
};

// What one end keeps between its steps. Start from zero.
typedef struct {
    uint8_t offer[HANDSHAKE_OFFER_BYTES]; // The client sends this, and the server puts it here.
    uint8_t secret[32];
    uint8_t transcript[32];
    PublicKey proven; // The other end's, after this end's last step.
} Handshake;

// The steps, in order. Each is false if the other end's message is unfit.
void handshake_offer(Handshake *client);
bool handshake_answer(Handshake *server, const KeyPair *keys, Cipher *cipher,
                      uint8_t answer[HANDSHAKE_ANSWER_BYTES]);
bool handshake_prove(Handshake *client, const KeyPair *keys, const uint8_t *answer, size_t size,
                     Cipher *cipher, uint8_t proof[HANDSHAKE_PROOF_BYTES]);
bool handshake_accept(Handshake *server, const uint8_t *proof, size_t size, Cipher *cipher);
