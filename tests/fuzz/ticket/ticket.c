// The input is tried as a password, as a back end's ticket and as a gateway's: first as it is,
// which must fail, and then truly signed, so that what lies behind the signature is read too.
#include <stdlib.h>

#include "protocol/trust/admission.h"
#include "server/cluster/referral.h"
#include "shared/base/utf8.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/steady_random.h"
#include "tests/fuzz/tape.h"

enum { SEAL_BYTES = 32 };

static struct {
    KeyPair keys;
    Admission *admission;
    double now; // Moves on, so that guesses are forgiven.
} once;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    steady_random_restart();
    crypto_sign_keypair(once.keys.public_key.bytes, once.keys.secret);
    char password[65]; // It is not among the constants, which libFuzzer finds.
    sodium_bin2hex(password, sizeof password, once.keys.secret, 32);
    const AdmissionOptions options = {.password = password, .issuer = &once.keys.public_key};
    Error error;
    REQUIRE(admission_create(&options, &once.admission, &error) == STATUS_OK);
    return 0;
}

static void try_unsigned(Tape input) {
    char *password = strndup((const char *)input.bytes, input.size);
    once.now += ADMISSION_GUESS_SECONDS;
    const AdmissionRequest request = {.password = password,
                                      .pass = input.bytes,
                                      .pass_size = input.size,
                                      .wall_seconds = once.now};
    REQUIRE(admission_check(once.admission, &request).verdict != ADMISSION_GRANTED);
    free(password);
}

static char *append_part(char *end, const uint8_t *bytes, size_t size, const char *mark) {
    const int variant = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
    sodium_bin2base64(end, sodium_base64_encoded_len(size, variant), bytes, size, variant);
    return stpcpy(end + strlen(end), mark);
}

static void check_pass(const Pass *pass) {
    REQUIRE(utf8_is_valid(pass->name, strlen(pass->name)));
    PassText text;
    Pass again;
    Error error;
    if (pass_sign(pass, &once.keys, &text, &error) != STATUS_FULL) {
        REQUIRE(pass_open(text.text, strlen(text.text), &once.keys.public_key, &again));
        REQUIRE(again.expires == pass->expires && again.not_before == pass->not_before);
        REQUIRE(strcmp(again.name, pass->name) == 0 && strcmp(again.game, pass->game) == 0);
        REQUIRE(again.match_id == pass->match_id && again.has_identity == pass->has_identity);
    }
}

// The first line is the header, and the rest the claims.
static void try_as_pass(Tape input) {
    Tape claims = tape_span(&input, PASS_BYTES_MAX);
    const Tape header = tape_until(&claims, '\n');
    char text[2 * PASS_BYTES_MAX];
    char *end = append_part(text, header.bytes, header.size, ".");
    end = append_part(end, claims.bytes, claims.size, ".");
    uint8_t signature[crypto_sign_BYTES];
    crypto_sign_detached(signature, NULL, (const uint8_t *)text, (size_t)(end - 1 - text),
                         once.keys.secret);
    end = append_part(end, signature, sizeof signature, "");
    Pass pass;
    if (pass_open(text, (size_t)(end - text), &once.keys.public_key, &pass)) {
        check_pass(&pass);
    }
}

// As docs/fleet-formats.md lays it out.
static void seal(Ticket *ticket, const PublicKey *client) {
    static const uint8_t LABEL[] = "juggler fleet ticket";
    crypto_generichash_state state;
    crypto_generichash_init(&state, once.keys.secret, crypto_sign_SEEDBYTES, SEAL_BYTES);
    crypto_generichash_update(&state, LABEL, sizeof LABEL - 1);
    crypto_generichash_update(&state, client->bytes, sizeof client->bytes);
    crypto_generichash_update(&state, ticket->bytes, ticket->size);
    crypto_generichash_final(&state, ticket->bytes + ticket->size, SEAL_BYTES);
    ticket->size += SEAL_BYTES;
}

static void try_as_referral(Tape input) {
    const PublicKey client = {{1}}, other = {{2}};
    Ticket ticket = {0};
    const Tape body = tape_span(&input, sizeof ticket.bytes - SEAL_BYTES);
    memcpy(ticket.bytes, body.bytes, body.size);
    ticket.size = (uint32_t)body.size;
    Referral referral, again;
    REQUIRE(!referral_open(&ticket, &once.keys, &client, &referral));
    seal(&ticket, &client);
    REQUIRE(!referral_open(&ticket, &once.keys, &other, &referral));
    if (referral_open(&ticket, &once.keys, &client, &referral)) {
        ticket = referral_sign(&referral, &once.keys, &client);
        REQUIRE(referral_open(&ticket, &once.keys, &client, &again));
        REQUIRE(referral_has_expired(&again, 0) == referral_has_expired(&referral, 0));
        REQUIRE(strcmp(referral_value(&again, &once.keys).text,
                       referral_value(&referral, &once.keys).text) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Tape input = {data, size};
    if (size > 0 && data[0] == '{') {
        try_as_pass(input);
    } else {
        try_unsigned(input);
        try_as_referral(input);
    }
    return 0;
}
