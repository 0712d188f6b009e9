#include "protocol/trust/pass.h"

#include <jansson.h>
#include <math.h>
#include <sodium.h>
#include <string.h>

#include "protocol/clean_text.h"
#include "protocol/trust/key_text.h"
#include "shared/base/utf8.h"

enum { PASS_VERSION = 1, BASE64 = sodium_base64_VARIANT_URLSAFE_NO_PADDING };

static const char HEADER[] = "{\"alg\":\"EdDSA\"}";

static json_t *make_claims(const Pass *pass) {
    const KeyText identity = key_text(&pass->identity), server = key_text(&pass->server);
    return json_pack("{s:i, s:I, s:o*, s:s*, s:s*, s:s*, s:s*, s:o*}", "v", PASS_VERSION, "exp",
                     (json_int_t)pass->expires, "nbf",
                     pass->not_before ? json_integer(pass->not_before) : NULL, "identity",
                     pass->has_identity ? identity.text : NULL, "aud",
                     pass->has_server ? server.text : NULL, "name",
                     pass->name[0] ? pass->name : NULL, "game", pass->game[0] ? pass->game : NULL,
                     "match", pass->match_id ? json_integer(pass->match_id) : NULL);
}

static bool append_part(PassText *out, const void *bytes, size_t size) {
    size_t used = strlen(out->text);
    if (used + (used > 0) + sodium_base64_encoded_len(size, BASE64) > sizeof out->text) {
        return false;
    }
    if (used > 0) {
        out->text[used++] = '.';
    }
    sodium_bin2base64(out->text + used, sizeof out->text - used, bytes, size, BASE64);
    return true;
}

static bool append_signature(PassText *out, const KeyPair *issuer) {
    uint8_t signature[crypto_sign_BYTES];
    crypto_sign_detached(signature, NULL, (const uint8_t *)out->text, strlen(out->text),
                         issuer->secret);
    return append_part(out, signature, sizeof signature);
}

Status pass_sign(const Pass *pass, const KeyPair *issuer, PassText *out, Error *error) {
    *out = (PassText){0};
    // A claim that jansson cannot make would be left out, and would then bind nobody.
    if (!utf8_is_valid(pass->name, strlen(pass->name)) ||
        !utf8_is_valid(pass->game, strlen(pass->game))) {
        return error_set(error, STATUS_INVALID, "the ticket's name and game must be UTF-8");
    }
    json_t *claims = make_claims(pass);
    if (!claims) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a ticket");
    }
    char payload[PASS_BYTES_MAX];
    const size_t size = json_dumpb(claims, payload, sizeof payload, JSON_COMPACT);
    json_decref(claims);
    if (size == 0 || size > sizeof payload || !append_part(out, HEADER, strlen(HEADER)) ||
        !append_part(out, payload, size) || !append_signature(out, issuer)) {
        return error_set(error, STATUS_FULL,
                         "the ticket would be over %d bytes; shorten or leave out a claim",
                         PASS_BYTES_MAX);
    }
    return STATUS_OK;
}

static json_t *decode_part(const char *start, const char *end) {
    uint8_t bytes[PASS_BYTES_MAX];
    size_t size;
    if (sodium_base642bin(bytes, sizeof bytes, start, (size_t)(end - start), NULL, &size, NULL,
                          BASE64) != 0) {
        return NULL;
    }
    return json_loadb((const char *)bytes, size, JSON_REJECT_DUPLICATES, NULL);
}

// Each of these accepts a claim that is absent, and refuses one of the wrong form.
static bool read_time(const json_t *claim, int64_t *out) {
    const double seconds = json_number_value(claim);
    if (claim && (!json_is_number(claim) || fabs(seconds) > 0x1p53)) {
        return false;
    }
    *out = (int64_t)seconds;
    return true;
}

static bool read_key(const json_t *claim, bool *has, PublicKey *out) {
    *has = claim != NULL;
    return !claim || (json_is_string(claim) && key_text_parse(json_string_value(claim), out));
}

static bool read_name(const json_t *claim, char out[PLAYER_NAME_BYTES]) {
    if (json_is_string(claim)) {
        clean_text(out, PLAYER_NAME_BYTES, json_string_value(claim), json_string_length(claim));
    }
    return !claim || out[0];
}

static bool read_game(const json_t *claim, char out[GAME_NAME_BYTES]) {
    return !claim || (json_is_string(claim) &&
                      utf8_copy(out, GAME_NAME_BYTES, json_string_value(claim)) && out[0]);
}

static bool read_count(const json_t *claim, uint32_t highest, uint32_t *out) {
    const json_int_t count = json_integer_value(claim);
    *out = (uint32_t)count;
    return !claim || (count >= 1 && count <= highest);
}

static bool read_claims(const json_t *claims, Pass *out) {
    const json_t *expires = json_object_get(claims, "exp");
    const json_t *audience = json_object_get(claims, "aud");
    // Some libraries write even one audience as a list.
    audience = json_array_size(audience) == 1 ? json_array_get(audience, 0) : audience;
    uint32_t version;
    return read_count(json_object_get(claims, "v"), PASS_VERSION, &version) && expires &&
           read_time(expires, &out->expires) &&
           read_time(json_object_get(claims, "nbf"), &out->not_before) &&
           read_key(json_object_get(claims, "identity"), &out->has_identity, &out->identity) &&
           read_key(audience, &out->has_server, &out->server) &&
           read_name(json_object_get(claims, "name"), out->name) &&
           read_game(json_object_get(claims, "game"), out->game) &&
           read_count(json_object_get(claims, "match"), UINT32_MAX, &out->match_id);
}

static bool is_our_header(const json_t *header) {
    const char *algorithm = json_string_value(json_object_get(header, "alg"));
    return algorithm && (strcmp(algorithm, "EdDSA") == 0 || strcmp(algorithm, "Ed25519") == 0) &&
           !json_object_get(header, "crit");
}

static bool is_signed(const char *start, const char *dot, const char *end,
                      const PublicKey *issuer) {
    uint8_t signature[crypto_sign_BYTES];
    size_t size;
    return sodium_base642bin(signature, sizeof signature, dot + 1, (size_t)(end - dot - 1), NULL,
                             &size, NULL, BASE64) == 0 &&
           size == sizeof signature &&
           crypto_sign_verify_detached(signature, (const uint8_t *)start, (size_t)(dot - start),
                                       issuer->bytes) == 0;
}

bool pass_open(const void *text, size_t size, const PublicKey *issuer, Pass *out) {
    *out = (Pass){0};
    if (size == 0 || size > PASS_BYTES_MAX) {
        return false;
    }
    const char *start = text, *end = start + size;
    const char *first = memchr(start, '.', size);
    const char *second = first ? memchr(first + 1, '.', (size_t)(end - first - 1)) : NULL;
    // The signature comes first, so that a stranger's bytes never reach the JSON parser.
    if (!second || !is_signed(start, second, end, issuer)) {
        return false;
    }
    json_t *header = decode_part(start, first), *claims = decode_part(first + 1, second);
    const bool is_valid = is_our_header(header) && read_claims(claims, out);
    json_decref(header);
    json_decref(claims);
    return is_valid;
}
