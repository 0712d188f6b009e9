#include "server/program/credentials.h"

#include <sodium.h>
#include <unistd.h>

#include "protocol/trust/key_file.h"
#include "protocol/trust/key_text.h"
#include "protocol/trust/password_file.h"
#include "protocol/trust/state_file.h"

static Status make_up_keys(KeyPair *out, Error *error) {
    return sodium_init() >= 0 && crypto_sign_keypair(out->public_key.bytes, out->secret) == 0
               ? STATUS_OK
               : error_set(error, STATUS_SYSTEM, "libsodium could not start");
}

static Status load_keys(const CredentialFlags *flags, const Log *log, KeyPair *out, Error *error) {
    if (flags->keys) {
        *out = *flags->keys;
        return STATUS_OK;
    }
    if (flags->temporary_key) {
        return make_up_keys(out, error);
    }
    StatePath path = {0};
    Status status = state_file_path(flags->data_folder, "server.key", &path, error);
    status = status == STATUS_OK ? key_file_read_or_create(path.text, out, error) : status;
    // An account with no home can still host. A key that exists is never passed over, though.
    if (status == STATUS_OK || flags->data_folder || access(path.text, F_OK) == 0) {
        return status;
    }
    log_write(log, LOG_WARNING,
              "%s\nThis run has a temporary key, so players will be warned after a restart. "
              "Give --data DIR to keep one.",
              error->message);
    return make_up_keys(out, error);
}

Status credentials_load(const CredentialFlags *flags, const Log *log, ServerCredentials *out,
                        Error *error) {
    *out = (ServerCredentials){0};
    AdmissionOptions options = {0};
    Password password;
    PublicKey issuer;
    Status status = STATUS_OK;
    if (flags->password_file) {
        options.password = password.text;
        status = password_file_read(flags->password_file, &password, error);
    }
    if (status == STATUS_OK && flags->ticket_key) {
        options.issuer = &issuer;
        if (!key_text_parse(flags->ticket_key, &issuer)) {
            status = key_file_read_public(flags->ticket_key, &issuer, error);
        }
    }
    status = status == STATUS_OK ? load_keys(flags, log, &out->keys, error) : status;
    options.server = out->keys.public_key;
    return status == STATUS_OK ? admission_create(&options, &out->admission, error) : status;
}
