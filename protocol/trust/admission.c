#include "protocol/trust/admission.h"

#include <jansson.h>
#include <math.h>
#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/utf8.h"
#include "shared/content/name.h"

// Addresses share buckets by a secret hash. Nothing is evicted, so using many addresses cannot make
// the server forget one.
enum { BUCKET_COUNT = 16384, DIGEST_BYTES = 32, NO_BREAK_SPACE = 0xA0 };

struct Admission {
    bool takes_password, takes_pass;
    uint8_t password_digest[DIGEST_BYTES];
    uint8_t bucket_key[crypto_shorthash_KEYBYTES];
    PublicKey issuer, server;
    pthread_mutex_t lock;             // Of what follows.
    double forgiven_at[BUCKET_COUNT]; // When a bucket has all its guesses back.
};

// Digests have one size, so comparing them tells nothing of the password's length. Spellings that
// look alike, and that depend on the keyboard or on pasting, get the same one.
static void digest(const char *password, uint8_t out[DIGEST_BYTES]) {
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, DIGEST_BYTES);
    for (size_t size = strlen(password), offset = 0; offset < size;) {
        const uint8_t lead = (uint8_t)password[offset];
        uint32_t letter = utf8_next(password, size, &offset);
        letter = letter == NO_BREAK_SPACE ? ' ' : letter == UTF8_INVALID ? letter + lead : letter;
        uint32_t parts[2];
        parts[0] = name_split_accent(letter, &parts[1]);
        crypto_generichash_update(&state, (const uint8_t *)parts,
                                  parts[1] ? sizeof parts : sizeof parts[0]);
    }
    crypto_generichash_final(&state, out, DIGEST_BYTES);
}

Status admission_create(const AdmissionOptions *options, Admission **out, Error *error) {
    *out = NULL;
    const char *password = options->password;
    if (password && (!password[0] || strlen(password) > ADMISSION_PASSWORD_BYTES_MAX)) {
        return error_set(error, STATUS_INVALID, "the password has %zu bytes; use 1 to %d",
                         strlen(password), ADMISSION_PASSWORD_BYTES_MAX);
    }
    Admission *admission = calloc(1, sizeof *admission);
    if (!admission || sodium_init() < 0 || pthread_mutex_init(&admission->lock, NULL) != 0) {
        free(admission);
        return error_set(error, STATUS_NO_MEMORY, "no resources left to check who comes in");
    }
    if (password) {
        admission->takes_password = true;
        digest(password, admission->password_digest);
    }
    if (options->issuer) {
        admission->takes_pass = true;
        admission->issuer = *options->issuer;
    }
    admission->server = options->server;
    crypto_shorthash_keygen(admission->bucket_key);
    json_object_seed(0); // Before there are threads to race for it.
    *out = admission;
    return STATUS_OK;
}

void admission_destroy(Admission *admission) {
    if (admission) {
        pthread_mutex_destroy(&admission->lock);
        free(admission);
    }
}

bool admission_takes_password(const Admission *admission) {
    return admission && admission->takes_password;
}

bool admission_takes_pass(const Admission *admission) {
    return admission && admission->takes_pass;
}

static AdmissionResult judged(AdmissionVerdict verdict, const char *text) {
    return (AdmissionResult){.verdict = verdict, .text = text};
}

static AdmissionResult check_pass(const Admission *admission, const AdmissionRequest *request) {
    Pass pass;
    if (!pass_open(request->pass, request->pass_size, &admission->issuer, &pass)) {
        return judged(ADMISSION_BAD_PASS, "the ticket is not valid here; get a new one");
    }
    if (pass.has_server && !public_key_equal(&pass.server, &admission->server)) {
        return judged(ADMISSION_BAD_PASS, "the ticket is for another server; get one for this");
    }
    if (pass.has_identity && !public_key_equal(&pass.identity, &request->identity)) {
        return judged(ADMISSION_BAD_PASS, "the ticket is for another player; get your own");
    }
    if (request->wall_seconds >= (double)pass.expires) {
        return judged(ADMISSION_EXPIRED_PASS, "the ticket has expired; get a new one");
    }
    if (request->wall_seconds < (double)pass.not_before) {
        return judged(ADMISSION_EXPIRED_PASS, "the ticket is not valid yet; try again later");
    }
    return (AdmissionResult){ADMISSION_GRANTED, "", pass};
}

static double *bucket_of(Admission *admission, uint32_t host) {
    uint8_t hash[crypto_shorthash_BYTES];
    crypto_shorthash(hash, (const uint8_t *)&host, sizeof host, admission->bucket_key);
    return &admission->forgiven_at[(hash[0] << 8 | hash[1]) % BUCKET_COUNT];
}

static AdmissionResult check_password(Admission *admission, const AdmissionRequest *request) {
    uint8_t given[DIGEST_BYTES];
    digest(request->password, given);
    const bool is_right = sodium_memcmp(given, admission->password_digest, sizeof given) == 0;
    const double now = request->wall_seconds;
    const double debt_max = ADMISSION_GUESSES * ADMISSION_GUESS_SECONDS;
    double *forgiven_at = bucket_of(admission, request->address.host);

    pthread_mutex_lock(&admission->lock);
    // The upper bound keeps a clock that is set back from locking anyone out for long.
    const double debt = fmin(fmax(*forgiven_at - now, 0), debt_max);
    const bool may_guess = debt + ADMISSION_GUESS_SECONDS <= debt_max;
    *forgiven_at = now + debt + (may_guess && !is_right ? ADMISSION_GUESS_SECONDS : 0);
    pthread_mutex_unlock(&admission->lock);

    // Even the right password has to wait, or the answer would still tell right from wrong.
    if (!may_guess) {
        return judged(ADMISSION_TOO_MANY_GUESSES,
                      "too many wrong passwords came from your address; wait ten seconds");
    }
    return is_right ? judged(ADMISSION_GRANTED, "")
                    : judged(ADMISSION_WRONG_PASSWORD, "the password is wrong");
}

AdmissionResult admission_check(Admission *admission, const AdmissionRequest *request) {
    if (!admission || (!admission->takes_password && !admission->takes_pass)) {
        return judged(ADMISSION_GRANTED, "");
    }
    const bool tries_password =
        admission->takes_password && request->password && request->password[0];
    if (admission->takes_pass && request->pass_size > 0) {
        const AdmissionResult result = check_pass(admission, request);
        if (result.verdict == ADMISSION_GRANTED || !tries_password) {
            return result;
        }
    }
    if (tries_password) {
        return check_password(admission, request);
    }
    return admission->takes_password
               ? judged(ADMISSION_NEEDS_PASSWORD, "this server asks for a password")
               : judged(ADMISSION_NEEDS_PASS, "this server asks for a ticket");
}
