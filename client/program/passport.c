#include "client/program/passport.h"

#include <sodium.h>

#include "protocol/trust/key_text.h"
#include "protocol/trust/known_servers.h"

Status passport_load(Passport *passport, const Settings *settings, const Log *log, Error *error) {
    *passport = (Passport){
        .ticket = settings->ticket, .log = log, .accepts_new_key = settings->accepts_new_key};
    if (sodium_init() < 0) {
        return error_set(error, STATUS_SYSTEM, "cannot start libsodium");
    }
    if (identity_claim(NULL, &passport->identity, error) != STATUS_OK) {
        log_write(log, LOG_WARNING, "%s; a restart will not get your seat back", error->message);
    }
    return settings->password_file
               ? password_file_read(settings->password_file, &passport->password, error)
               : STATUS_OK;
}

void passport_free(Passport *passport) {
    identity_release(&passport->identity);
}

static bool judge_server(void *context, const PublicKey *key) {
    Passport *passport = context;
    const char *host = passport->host;
    KnownServer known;
    if (known_servers_check(NULL, host, passport->port, key, &known, &passport->objection) !=
        STATUS_OK) {
        return false;
    }
    if (known.verdict == SERVER_KEY_CHANGED && !passport->accepts_new_key) {
        error_format(&passport->objection,
                     "the key of %s:%u has changed from %s to %s, so someone may be posing as that "
                     "server; if its operator confirms the new key, add --accept-key",
                     host, passport->port, key_text_short(&known.remembered).text,
                     key_text_short(key).text);
        return false;
    }
    Error error;
    if (known.verdict != SERVER_KEY_SAME &&
        known_servers_accept(NULL, host, passport->port, key, &error) != STATUS_OK) {
        log_write(passport->log, LOG_WARNING, "%s; this server's key will not be remembered",
                  error.message);
    }
    return true;
}

void passport_present(Passport *passport, const HostAndPort *host, ConnectionOptions *wish) {
    wish->identity = passport->identity.is_claimed ? &passport->identity.keys : NULL;
    wish->password = passport->password.text;
    wish->pass = passport->ticket;
    if (host) {
        passport->host = host->host;
        passport->port = host->port;
        wish->check_server = judge_server;
        wish->check_context = passport;
    }
}
