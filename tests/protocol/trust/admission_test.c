#include "protocol/trust/admission.h"

#include <pthread.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/testing.h"

static const PublicKey SERVER = {{1}}, PLAYER = {{2}}, STRANGER = {{3}};

static KeyPair keys_from(uint8_t seed) {
    KeyPair keys;
    crypto_sign_seed_keypair(keys.public_key.bytes, keys.secret, (const uint8_t[32]){seed});
    return keys;
}

static Admission *create(const char *password, bool takes_pass) {
    const KeyPair issuer = keys_from(1);
    const AdmissionOptions options = {password, takes_pass ? &issuer.public_key : NULL, SERVER};
    Admission *admission;
    Error error;
    assert_ok(admission_create(&options, &admission, &error), &error);
    return admission;
}

static PassText sign(Pass pass, uint8_t seed) {
    const KeyPair issuer = keys_from(seed);
    PassText text;
    Error error;
    assert_ok(pass_sign(&pass, &issuer, &text, &error), &error);
    return text;
}

static AdmissionVerdict guess(Admission *admission, uint32_t host, const char *word, double now) {
    const AdmissionRequest request = {
        .address = {host, (uint16_t)now}, .password = word, .wall_seconds = now};
    return admission_check(admission, &request).verdict;
}

static AdmissionResult show(Admission *admission, PassText pass, double now) {
    const AdmissionRequest request = {
        .identity = PLAYER, .pass = pass.text, .pass_size = strlen(pass.text), .wall_seconds = now};
    return admission_check(admission, &request);
}

static void an_open_server_lets_everyone_in(void **state) {
    (void)state;
    Admission *open = create(NULL, false);
    assert_int_equal(guess(open, 1, "anything", 0), ADMISSION_GRANTED);
    assert_int_equal(guess(NULL, 1, NULL, 0), ADMISSION_GRANTED);
    assert_false(admission_takes_password(open) || admission_takes_pass(open));
    admission_destroy(open);
}

static void a_password_may_be_spelt_in_any_way_that_looks_the_same(void **state) {
    (void)state;
    Admission *door = create("\u00C9t\u00E9 ok", false);
    assert_int_equal(guess(door, 1, "E\u0301te\u0301\u00A0ok", 0), ADMISSION_GRANTED);
    const char *const wrong[] = {"Ete ok", "\u00E9t\u00E9 ok", "\u00C8t\u00E9 ok"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_int_equal(guess(door, 1, wrong[i], 0), ADMISSION_WRONG_PASSWORD);
    }
    admission_destroy(door);
    door = create("a\xFF", false);
    assert_int_equal(guess(door, 1, "a\xFE", 0), ADMISSION_WRONG_PASSWORD);
    admission_destroy(door);
}

static void guesses_are_limited_by_address_and_come_back(void **state) {
    (void)state;
    Admission *door = create("sesame", false);
    for (int i = 0; i < 50; i++) {
        assert_int_equal(guess(door, 1, "sesame", 1000), ADMISSION_GRANTED);
        assert_int_equal(guess(door, 1, "", 1000), ADMISSION_NEEDS_PASSWORD);
    }
    for (int i = 0; i < ADMISSION_GUESSES; i++) {
        assert_int_equal(guess(door, 1, i % 2 ? "sesam" : "Sesame", 1000),
                         ADMISSION_WRONG_PASSWORD);
    }
    assert_int_equal(guess(door, 1, "sesame", 1005), ADMISSION_TOO_MANY_GUESSES);
    // One address in 16,384 shares the bucket.
    assert_true(guess(door, 2, "sesame", 1005) == ADMISSION_GRANTED ||
                guess(door, 3, "sesame", 1005) == ADMISSION_GRANTED);
    assert_int_equal(guess(door, 1, "no", 1006), ADMISSION_WRONG_PASSWORD);
    assert_int_equal(guess(door, 1, "no", 1006), ADMISSION_TOO_MANY_GUESSES);
    assert_int_equal(guess(door, 1, "sesame", 10), ADMISSION_TOO_MANY_GUESSES); // Clock set back.
    assert_int_equal(guess(door, 1, "sesame", 16), ADMISSION_GRANTED);
    admission_destroy(door);
}

typedef struct {
    Admission *door;
    int answered;
} Guesser;

static void *guess_often(void *context) {
    Guesser *guesser = context;
    for (int i = 0; i < 200; i++) {
        guesser->answered += guess(guesser->door, 1, "no", 1000) == ADMISSION_WRONG_PASSWORD;
    }
    return NULL;
}

static void workers_share_one_allowance(void **state) {
    (void)state;
    Admission *door = create("sesame", false);
    Guesser ours = {door, 0}, theirs = {door, 0};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, guess_often, &theirs), 0);
    guess_often(&ours);
    pthread_join(thread, NULL);
    assert_int_equal(ours.answered + theirs.answered, ADMISSION_GUESSES);
    admission_destroy(door);
}

static void a_pass_holds_for_its_time_its_player_and_its_server(void **state) {
    (void)state;
    Admission *door = create(NULL, true);
    const Pass pass = {200, 100, true, true, PLAYER, SERVER, "Zoë \"Z\"", "arena", UINT32_MAX};
    const AdmissionResult result = show(door, sign(pass, 1), 199.9);
    assert_int_equal(result.verdict, ADMISSION_GRANTED);
    assert_string_equal(result.pass.name, pass.name);
    assert_string_equal(result.pass.game, "arena");
    assert_int_equal(result.pass.match_id, UINT32_MAX);
    assert_int_equal(show(door, sign(pass, 1), 200).verdict, ADMISSION_EXPIRED_PASS);
    assert_int_equal(show(door, sign(pass, 1), 99).verdict, ADMISSION_EXPIRED_PASS);
    assert_int_equal(show(door, sign(pass, 2), 150).verdict, ADMISSION_BAD_PASS);
    Pass other = pass;
    other.identity = STRANGER;
    assert_contains(show(door, sign(other, 1), 150).text, "another player");
    other = pass;
    other.server = STRANGER;
    assert_contains(show(door, sign(other, 1), 150).text, "another server");
    assert_int_equal(guess(door, 1, "a password", 150), ADMISSION_NEEDS_PASS);
    admission_destroy(door);
}

static void a_server_that_takes_both_asks_for_either(void **state) {
    (void)state;
    Admission *door = create("sesame", true);
    const PassText pass = sign((Pass){.expires = 200}, 1);
    assert_int_equal(show(door, pass, 100).verdict, ADMISSION_GRANTED);
    assert_int_equal(guess(door, 1, "sesame", 100), ADMISSION_GRANTED);
    assert_int_equal(guess(door, 1, NULL, 100), ADMISSION_NEEDS_PASSWORD);
    const AdmissionRequest both = {PLAYER, {1, 1}, "sesame", pass.text, strlen(pass.text), 300};
    assert_int_equal(admission_check(door, &both).verdict, ADMISSION_GRANTED);
    admission_destroy(door);
}

static void a_pass_that_is_changed_or_cut_anywhere_is_refused(void **state) {
    (void)state;
    const PublicKey issuer = keys_from(1).public_key;
    PassText pass = sign((Pass){.expires = 200, .name = "A"}, 1);
    const size_t size = strlen(pass.text);
    Pass read;
    for (size_t i = 0; i < size; i++) {
        assert_false(pass_open(pass.text, i, &issuer, &read));
        pass.text[i] ^= 1;
        assert_false(pass_open(pass.text, size, &issuer, &read));
        pass.text[i] ^= 1;
    }
    assert_true(pass_open(pass.text, size, &issuer, &read));
}

static void append(char *text, const void *bytes, size_t size, const char *after) {
    sodium_bin2base64(text + strlen(text), 200, bytes, size,
                      sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    memcpy(text + strlen(text), after, strlen(after) + 1);
}

static bool opens(const char *header, const char *claims) {
    const KeyPair issuer = keys_from(1);
    char text[1024] = "";
    uint8_t signature[crypto_sign_BYTES];
    append(text, header, strlen(header), ".");
    append(text, claims, strlen(claims), ".");
    crypto_sign_detached(signature, NULL, (const uint8_t *)text, strlen(text) - 1, issuer.secret);
    append(text, signature, sizeof signature, "");
    Pass read;
    return pass_open(text, strlen(text), &issuer.public_key, &read);
}

static void a_claim_of_the_wrong_form_is_refused_and_never_ignored(void **state) {
    (void)state;
    const char *header = "{\"typ\": \"JWT\", \"alg\": \"EdDSA\"}";
    assert_true(opens(header, "{\"exp\": 1.5, \"sub\": \"unknown claims are passed over\"}"));
    assert_false(opens("{\"alg\": \"none\"}", "{\"exp\": 1}"));
    assert_false(opens(header, "{}"));
    assert_false(opens(header, "[1]"));
    assert_false(opens(header, "{\"exp\": 1e300}"));
    const char *const wrong[] = {"\"v\": 2",         "\"identity\": \"ab\"",  "\"identity\": null",
                                 "\"aud\": []",      "\"name\": \" \"",       "\"game\": 3",
                                 "\"match\": \"1\"", "\"match\": 4294967297", "\"nbf\": \"0\"",
                                 "\"exp\": 2"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        char claims[128];
        snprintf(claims, sizeof claims, "{\"exp\": 1, %s}", wrong[i]);
        assert_false(opens(header, claims));
    }
}

static void a_pass_too_long_to_send_is_not_made(void **state) {
    (void)state;
    Pass pass = {.expires = 200, .has_identity = true, .has_server = true};
    memset(pass.name, '"', sizeof pass.name - 1);
    memset(pass.game, '"', sizeof pass.game - 1);
    const KeyPair issuer = keys_from(1);
    PassText text;
    Error error;
    assert_int_equal(pass_sign(&pass, &issuer, &text, &error), STATUS_FULL);
}

int main(void) {
    REQUIRE(sodium_init() >= 0);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_open_server_lets_everyone_in),
        cmocka_unit_test(a_password_may_be_spelt_in_any_way_that_looks_the_same),
        cmocka_unit_test(guesses_are_limited_by_address_and_come_back),
        cmocka_unit_test(workers_share_one_allowance),
        cmocka_unit_test(a_pass_holds_for_its_time_its_player_and_its_server),
        cmocka_unit_test(a_server_that_takes_both_asks_for_either),
        cmocka_unit_test(a_pass_that_is_changed_or_cut_anywhere_is_refused),
        cmocka_unit_test(a_claim_of_the_wrong_form_is_refused_and_never_ignored),
        cmocka_unit_test(a_pass_too_long_to_send_is_not_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
