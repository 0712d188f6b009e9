#include "protocol/trust/key_file.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/clean_text.h"
#include "protocol/trust/key_text.h"
#include "protocol/trust/state_file.h"

enum { FILE_BYTES_MAX = 16384, KEY_BYTES = 32, PREFIX_BYTES_MAX = 16 };

// For Ed25519 the DER of either form is a fixed prefix and 32 bytes: the seed, or the public key.
typedef struct {
    const char *begin, *end;
    size_t prefix_size;
    uint8_t prefix[PREFIX_BYTES_MAX];
} Form;

static const Form SECRET_FORM = {
    "-----BEGIN PRIVATE KEY-----",
    "-----END PRIVATE KEY-----",
    16,
    {0x30, 0x2E, 2, 1, 0, 0x30, 5, 6, 3, 0x2B, 0x65, 0x70, 4, 0x22, 4, 0x20},
};
static const Form PUBLIC_FORM = {
    "-----BEGIN PUBLIC KEY-----",
    "-----END PUBLIC KEY-----",
    12,
    {0x30, 0x2A, 0x30, 5, 6, 3, 0x2B, 0x65, 0x70, 3, 0x21, 0},
};

static bool decode(const Form *form, const char *text, uint8_t out[KEY_BYTES]) {
    const char *begin = strstr(text, form->begin);
    const char *body = begin ? begin + strlen(form->begin) : NULL;
    const char *end = body ? strstr(body, form->end) : NULL;
    uint8_t der[PREFIX_BYTES_MAX + KEY_BYTES];
    size_t size;
    if (!end ||
        sodium_base642bin(der, sizeof der, body, (size_t)(end - body), " \t\n", &size, NULL,
                          sodium_base64_VARIANT_ORIGINAL) != 0 ||
        size != form->prefix_size + KEY_BYTES ||
        memcmp(der, form->prefix, form->prefix_size) != 0) {
        return false;
    }
    memcpy(out, der + form->prefix_size, KEY_BYTES);
    return true;
}

static bool decode_pair(const char *text, KeyPair *out) {
    uint8_t seed[KEY_BYTES];
    return decode(&SECRET_FORM, text, seed) &&
           crypto_sign_seed_keypair(out->public_key.bytes, out->secret, seed) == 0;
}

static bool decode_digits(const char *text, PublicKey *out) {
    char line[2 * sizeof(KeyText)];
    clean_text(line, sizeof line, text, strlen(text));
    return key_text_parse(line, out);
}

static Status write_new(const char *path, const Form *form, const uint8_t key[KEY_BYTES],
                        StateFileMode mode, Error *error) {
    uint8_t der[PREFIX_BYTES_MAX + KEY_BYTES];
    memcpy(der, form->prefix, form->prefix_size);
    memcpy(der + form->prefix_size, key, KEY_BYTES);
    char body[sodium_base64_ENCODED_LEN(sizeof der, sodium_base64_VARIANT_ORIGINAL)], text[256];
    sodium_bin2base64(body, sizeof body, der, form->prefix_size + KEY_BYTES,
                      sodium_base64_VARIANT_ORIGINAL);
    snprintf(text, sizeof text, "%s\n%s\n%s\n", form->begin, body, form->end);
    return state_file_write(path, text, mode, error);
}

static Status read_text(const char *path, char **out, Error *error) {
    *out = NULL;
    return sodium_init() < 0 ? error_set(error, STATUS_SYSTEM, "libsodium could not start")
                             : state_file_read(path, FILE_BYTES_MAX, out, error);
}

Status key_file_read(const char *path, KeyPair *out, Error *error) {
    char *text;
    Status status = read_text(path, &text, error);
    if (status == STATUS_OK && !decode_pair(text, out)) {
        status = error_set(error, STATUS_INVALID, "%s: %s", path,
                           strstr(text, PUBLIC_FORM.begin)
                               ? "this is a public key; give the secret key's file"
                               : "this is not an unencrypted Ed25519 secret key in PEM form; "
                                 "restore it from a copy, or move it away and make a new key");
    }
    free(text);
    return status;
}

Status key_file_read_public(const char *path, PublicKey *out, Error *error) {
    char *text;
    Status status = read_text(path, &text, error);
    KeyPair pair;
    if (status == STATUS_OK && decode_pair(text, &pair)) {
        *out = pair.public_key;
    } else if (status == STATUS_OK && !decode(&PUBLIC_FORM, text, out->bytes) &&
               !decode_digits(text, out)) {
        status = error_set(error, STATUS_INVALID,
                           "%s: this is not an Ed25519 key in PEM form or 64 digits; make one with "
                           "`juggler-server ticket --new-key FILE`",
                           path);
    }
    free(text);
    return status;
}

Status key_file_read_or_create(const char *path, KeyPair *out, Error *error) {
    Status status = key_file_read(path, out, error);
    if (status != STATUS_NOT_FOUND) {
        return status;
    }
    uint8_t seed[KEY_BYTES];
    randombytes_buf(seed, sizeof seed);
    status = write_new(path, &SECRET_FORM, seed, STATE_FILE_NEW_SECRET, error);
    // Another program may have been first, and then its key is the one.
    return status == STATUS_OK ? key_file_read(path, out, error) : status;
}

Status key_file_write_public(const char *path, const PublicKey *key, Error *error) {
    PublicKey written;
    Status status = write_new(path, &PUBLIC_FORM, key->bytes, STATE_FILE_NEW_PUBLIC, error);
    status = status == STATUS_OK ? key_file_read_public(path, &written, error) : status;
    if (status == STATUS_OK && !public_key_equal(key, &written)) {
        return error_set(error, STATUS_INVALID, "%s: it holds another key; move it away", path);
    }
    return status;
}
