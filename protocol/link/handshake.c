#include "protocol/link/handshake.h"

#include <sodium.h>
#include <string.h>

#define TRANSCRIPT_LABEL "juggler link 1"
#define SERVER_LABEL "juggler server"
#define CLIENT_LABEL "juggler client"
enum { LABEL_BYTES = sizeof TRANSCRIPT_LABEL - 1 };

typedef struct {
    uint8_t ephemeral[crypto_scalarmult_BYTES];
    PublicKey key;
    uint8_t signature[crypto_sign_BYTES];
} Answer;

typedef struct {
    PublicKey key;
    uint8_t signature[crypto_sign_BYTES];
} Proof;

// What an end signs. The label keeps a signature from serving in the other role, or as a ticket.
typedef struct {
    uint8_t label[LABEL_BYTES];
    uint8_t transcript[crypto_generichash_BYTES];
    PublicKey key;
} Claim;

_Static_assert(sizeof(Answer) == HANDSHAKE_ANSWER_BYTES &&
                   sizeof(Proof) + CIPHER_TAG_BYTES == HANDSHAKE_PROOF_BYTES && sizeof(Claim) == 78,
               "these are the bytes on the wire");
_Static_assert(SECRET_KEY_BYTES == crypto_sign_SECRETKEYBYTES, "lasting keys are Ed25519");

static Claim make_claim(const char *label, const Handshake *handshake, const PublicKey *key) {
    Claim claim = {.key = *key};
    memcpy(claim.label, label, sizeof claim.label);
    memcpy(claim.transcript, handshake->transcript, sizeof claim.transcript);
    return claim;
}

static void sign(const char *label, const Handshake *handshake, const KeyPair *keys,
                 uint8_t *signature) {
    const Claim claim = make_claim(label, handshake, &keys->public_key);
    crypto_sign_detached(signature, NULL, (const uint8_t *)&claim, sizeof claim, keys->secret);
}

static bool verify(const char *label, Handshake *handshake, const PublicKey *key,
                   const uint8_t *signature) {
    const Claim claim = make_claim(label, handshake, key);
    if (crypto_sign_verify_detached(signature, (const uint8_t *)&claim, sizeof claim, key->bytes)) {
        return false;
    }
    handshake->proven = *key;
    return true;
}

static void make_ephemeral(Handshake *handshake, uint8_t *public_half) {
    randombytes_buf(handshake->secret, sizeof handshake->secret);
    crypto_scalarmult_base(public_half, handshake->secret);
}

static void hash_transcript(Handshake *handshake, const Answer *answer) {
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof handshake->transcript);
    crypto_generichash_update(&state, (const uint8_t *)TRANSCRIPT_LABEL, LABEL_BYTES);
    crypto_generichash_update(&state, handshake->offer, sizeof handshake->offer);
    crypto_generichash_update(&state, (const uint8_t *)answer, offsetof(Answer, signature));
    crypto_generichash_final(&state, handshake->transcript, sizeof handshake->transcript);
}

// Forgets the ephemeral secret, so that a key stolen later opens no recording.
static bool derive_keys(Handshake *handshake, const uint8_t *their_ephemeral, bool is_server,
                        Cipher *cipher) {
    uint8_t shared[crypto_scalarmult_BYTES], keys[2][CIPHER_KEY_BYTES];
    const bool agreed = crypto_scalarmult(shared, handshake->secret, their_ephemeral) == 0;
    if (agreed) {
        crypto_generichash((uint8_t *)keys, sizeof keys, handshake->transcript,
                           sizeof handshake->transcript, shared, sizeof shared);
        *cipher = (Cipher){0};
        memcpy(cipher->send_key, keys[is_server], CIPHER_KEY_BYTES);
        memcpy(cipher->receive_key, keys[!is_server], CIPHER_KEY_BYTES);
    }
    sodium_memzero(handshake->secret, sizeof handshake->secret);
    sodium_memzero(shared, sizeof shared);
    sodium_memzero(keys, sizeof keys);
    return agreed;
}

void handshake_offer(Handshake *client) {
    make_ephemeral(client, client->offer);
}

bool handshake_answer(Handshake *server, const KeyPair *keys, Cipher *cipher,
                      uint8_t answer[HANDSHAKE_ANSWER_BYTES]) {
    Answer fields = {.key = keys->public_key};
    make_ephemeral(server, fields.ephemeral);
    hash_transcript(server, &fields);
    if (!derive_keys(server, server->offer, true, cipher)) {
        return false;
    }
    sign(SERVER_LABEL, server, keys, fields.signature);
    memcpy(answer, &fields, sizeof fields);
    return true;
}

bool handshake_prove(Handshake *client, const KeyPair *keys, const uint8_t *answer, size_t size,
                     Cipher *cipher, uint8_t proof[HANDSHAKE_PROOF_BYTES]) {
    Answer theirs;
    if (size != sizeof theirs) {
        return false;
    }
    memcpy(&theirs, answer, sizeof theirs);
    hash_transcript(client, &theirs);
    if (!verify(SERVER_LABEL, client, &theirs.key, theirs.signature) ||
        !derive_keys(client, theirs.ephemeral, false, cipher)) {
        return false;
    }
    Proof ours = {.key = keys->public_key};
    sign(CLIENT_LABEL, client, keys, ours.signature);
    cipher_seal(cipher, CHANNEL_CONTROL, &ours, sizeof ours, proof);
    return true;
}

bool handshake_accept(Handshake *server, const uint8_t *proof, size_t size, Cipher *cipher) {
    uint8_t opened[MESSAGE_BYTES_MAX];
    Proof theirs;
    if (cipher_open(cipher, CHANNEL_CONTROL, proof, size, opened) != sizeof theirs) {
        return false;
    }
    memcpy(&theirs, opened, sizeof theirs);
    return verify(CLIENT_LABEL, server, &theirs.key, theirs.signature);
}
