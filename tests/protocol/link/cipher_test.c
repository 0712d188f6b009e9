#include <sodium.h>
#include <string.h>

#include "protocol/link/handshake.h"
#include "shared/base/random.h"
#include "tests/protocol/link/rig.h"

typedef struct {
    KeyPair keys;
    Handshake handshake;
    Cipher cipher;
} End;

typedef struct {
    End client, server;
    uint8_t answer[HANDSHAKE_ANSWER_BYTES], proof[HANDSHAKE_PROOF_BYTES];
} Pair;

typedef struct {
    uint8_t bytes[CIPHER_SEALED_BYTES_MAX];
    size_t size;
} Sealed;

static Pair answered(void) {
    Pair pair = {.client.keys = rig_keys(1), .server.keys = rig_keys(2)};
    End *server = &pair.server;
    handshake_offer(&pair.client.handshake);
    memcpy(server->handshake.offer, pair.client.handshake.offer, HANDSHAKE_OFFER_BYTES);
    assert_true(handshake_answer(&server->handshake, &server->keys, &server->cipher, pair.answer));
    return pair;
}

static bool prove(Pair *pair, size_t size) {
    return handshake_prove(&pair->client.handshake, &pair->client.keys, pair->answer, size,
                           &pair->client.cipher, pair->proof);
}

static bool accept_proof(Pair *pair) {
    return handshake_accept(&pair->server.handshake, pair->proof, sizeof pair->proof,
                            &pair->server.cipher);
}

static Pair agreed(void) {
    Pair pair = answered();
    assert_true(prove(&pair, sizeof pair.answer) && accept_proof(&pair));
    return pair;
}

static Sealed seal(End *end, Channel channel) {
    Sealed sealed = {.size = 5 + cipher_overhead(channel)};
    cipher_seal(&end->cipher, channel, "hello", 5, sealed.bytes);
    return sealed;
}

static bool opens(End *end, Channel channel, const Sealed *sealed) {
    uint8_t message[MESSAGE_BYTES_MAX];
    const size_t size = cipher_open(&end->cipher, channel, sealed->bytes, sealed->size, message);
    assert_true(size == 0 || (size == 5 && memcmp(message, "hello", 5) == 0));
    return size > 0;
}

static void each_end_learns_the_others_key_and_forgets_its_secret(void **state) {
    (void)state;
    const Pair pair = agreed(), again = agreed();
    assert_true(public_key_equal(&pair.client.handshake.proven, &pair.server.keys.public_key));
    assert_true(public_key_equal(&pair.server.handshake.proven, &pair.client.keys.public_key));
    assert_true(sodium_is_zero(pair.client.handshake.secret, 32));
    assert_true(sodium_is_zero(pair.server.handshake.secret, 32));
    assert_memory_not_equal(pair.client.cipher.send_key, again.client.cipher.send_key, 32);
}

static void a_changed_or_borrowed_step_is_refused(void **state) {
    (void)state;
    const Pair start = answered();
    for (size_t i = 0; i < HANDSHAKE_ANSWER_BYTES; i++) {
        Pair pair = start;
        assert_false(prove(&pair, i));
        pair.answer[i] ^= 4;
        assert_false(prove(&pair, sizeof pair.answer));
    }
    Pair other = answered();
    memcpy(other.answer, start.answer, sizeof other.answer);
    assert_false(prove(&other, sizeof other.answer));
    memcpy(other.proof, agreed().proof, sizeof other.proof);
    assert_false(accept_proof(&other));

    Pair impostor = start;
    impostor.client.keys.public_key = rig_keys(3).public_key;
    assert_true(prove(&impostor, sizeof impostor.answer));
    assert_false(accept_proof(&impostor));

    Handshake weak = {0}; // This offer would make the shared secret zero.
    assert_false(handshake_answer(&weak, &other.server.keys, &other.server.cipher, other.answer));
}

static void a_message_opens_once_whole_and_only_where_it_was_sent(void **state) {
    (void)state;
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++) {
        Pair pair = agreed(), other = agreed();
        const Sealed sealed = seal(&pair.server, channel);
        for (size_t i = 0; i < sealed.size; i++) {
            Sealed changed = sealed, cut = sealed;
            changed.bytes[i] ^= 1;
            cut.size = i;
            assert_false(opens(&pair.client, channel, &changed));
            assert_false(opens(&pair.client, channel, &cut));
        }
        assert_false(opens(&pair.client, CHANNEL_COUNT - 1 - channel, &sealed));
        assert_false(opens(&pair.server, channel, &sealed));
        assert_false(opens(&other.client, channel, &sealed));
        assert_true(opens(&pair.client, channel, &sealed));
        assert_false(opens(&pair.client, channel, &sealed));
    }
}

static void the_window_admits_late_messages_once_across_the_numbers_wrap(void **state) {
    (void)state;
    enum { COUNT = 2000, FIRST = 65000 };
    Pair pair = agreed();
    pair.client.cipher.channels[CHANNEL_INPUT].sent = FIRST;
    Sealed *sealed = test_malloc(COUNT * sizeof *sealed);
    bool seen[COUNT] = {0};
    for (int i = 0; i < COUNT; i++) {
        sealed[i] = seal(&pair.client, CHANNEL_INPUT);
    }
    Random random = {1};
    for (uint32_t turn = 0, highest = 0; turn < 2 * (COUNT - 100); turn++) {
        const uint32_t i = turn / 2 + random_below(&random, 100);
        const bool fresh = !seen[i] && i + CIPHER_WINDOW > highest;
        assert_int_equal(opens(&pair.server, CHANNEL_INPUT, &sealed[i]), fresh);
        seen[i] = true;
        highest = i > highest ? i : highest;
    }
    test_free(sealed);
}

// Against libsodium's own construction, with the nonce as docs/link.md gives it.
static void messages_of_every_size_are_standard_chacha20_poly1305(void **state) {
    (void)state;
    Pair pair = agreed();
    uint8_t message[MESSAGE_BYTES_MAX], opened[MESSAGE_BYTES_MAX];
    uint8_t ours[CIPHER_SEALED_BYTES_MAX], theirs[CIPHER_SEALED_BYTES_MAX];
    randombytes_buf_deterministic(message, sizeof message, (uint8_t[32]){1});
    for (size_t size = 1; size <= MESSAGE_BYTES_MAX; size++) {
        const uint8_t nonce[12] = {[3] = CHANNEL_SNAPSHOT, [10] = (size - 1) >> 8, [11] = size - 1};
        memcpy(theirs, nonce + 10, 2);
        crypto_aead_chacha20poly1305_ietf_encrypt(theirs + 2, NULL, message, size, NULL, 0, NULL,
                                                  nonce, pair.server.cipher.send_key);
        cipher_seal(&pair.server.cipher, CHANNEL_SNAPSHOT, message, size, ours);
        assert_memory_equal(ours, theirs, size + 18);
        assert_int_equal(
            cipher_open(&pair.client.cipher, CHANNEL_SNAPSHOT, theirs, size + 18, opened), size);
        assert_memory_equal(opened, message, size);
    }
}

static void only_the_other_ends_goodbye_gives_a_reason(void **state) {
    (void)state;
    const Pair pair = agreed();
    for (DisconnectReason reason = DISCONNECT_LEFT; reason < DISCONNECT_NO_ANSWER; reason++) {
        const uint32_t goodbye = cipher_seal_goodbye(&pair.client.cipher, reason);
        assert_int_equal(cipher_open_goodbye(&pair.server.cipher, goodbye), reason);
        assert_int_equal(cipher_open_goodbye(&pair.client.cipher, goodbye), DISCONNECT_TIMED_OUT);
        for (int bit = 0; bit < 32; bit++) {
            assert_int_equal(cipher_open_goodbye(&pair.server.cipher, goodbye ^ 1U << bit),
                             DISCONNECT_TIMED_OUT);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_end_learns_the_others_key_and_forgets_its_secret),
        cmocka_unit_test(a_changed_or_borrowed_step_is_refused),
        cmocka_unit_test(a_message_opens_once_whole_and_only_where_it_was_sent),
        cmocka_unit_test(the_window_admits_late_messages_once_across_the_numbers_wrap),
        cmocka_unit_test(messages_of_every_size_are_standard_chacha20_poly1305),
        cmocka_unit_test(only_the_other_ends_goodbye_gives_a_reason),
    };
    return sodium_init() < 0 ? 1 : cmocka_run_group_tests(tests, NULL, NULL);
}
