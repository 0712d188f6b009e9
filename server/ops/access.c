#include "server/ops/access.h"

#include <arpa/inet.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "protocol/trust/state_file.h"

enum { TOKEN_RANDOM_BYTES = 24, TOKEN_FILE_BYTES_MAX = 4096 };

Status access_make_token(Token *out, Error *error) {
    if (sodium_init() < 0) {
        return error_set(error, STATUS_SYSTEM, "libsodium could not start");
    }
    unsigned char bytes[TOKEN_RANDOM_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    sodium_bin2hex(out->text, sizeof out->text, bytes, sizeof bytes);
    return STATUS_OK;
}

static bool take_token(const char *text, Token *out) {
    const char *const spaces = " \t\n";
    text += strspn(text, spaces);
    size_t size = 0;
    while (text[size] > ' ' && text[size] <= '~') {
        size++;
    }
    if (size < TOKEN_BYTES_MIN || size > TOKEN_BYTES_MAX ||
        text[size + strspn(text + size, spaces)]) {
        return false;
    }
    *out = (Token){0};
    memcpy(out->text, text, size);
    return true;
}

Status access_read_token(const char *path, Token *out, Error *error) {
    char *text;
    const Status status = state_file_read(path, TOKEN_FILE_BYTES_MAX, &text, error);
    if (status != STATUS_OK) {
        return status;
    }
    const bool taken = take_token(text, out);
    free(text);
    return taken ? STATUS_OK
                 : error_set(error, STATUS_INVALID,
                             "%.1000s: put the token alone on one line: %d to %d ASCII letters, "
                             "digits or signs, with no spaces",
                             path, TOKEN_BYTES_MIN, TOKEN_BYTES_MAX);
}

// Compares hashes, so that the time taken tells neither the token's length nor any of its letters.
static bool bears_token(const char *authorization, const Token *token) {
    const char scheme[] = "Bearer ";
    if (strncasecmp(authorization, scheme, strlen(scheme)) != 0) {
        return false;
    }
    const char *given = authorization + strlen(scheme);
    given += strspn(given, " ");
    unsigned char ours[crypto_hash_sha256_BYTES], theirs[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(ours, (const unsigned char *)token->text, strlen(token->text));
    crypto_hash_sha256(theirs, (const unsigned char *)given, strlen(given));
    return sodium_memcmp(ours, theirs, sizeof ours) == 0;
}

// A web page can point its own name at 127.0.0.1, but the browser then still sends that name.
static bool names_this_machine(const char *host) {
    char name[INET_ADDRSTRLEN] = {0};
    const size_t size = strcspn(host, ":");
    if (size >= sizeof name) {
        return false;
    }
    memcpy(name, host, size);
    struct in_addr number;
    return strcasecmp(name, "localhost") == 0 || strncmp(host, "[::1]", strlen("[::1]")) == 0 ||
           (inet_pton(AF_INET, name, &number) == 1 &&
            address_is_loopback((Address){.host = ntohl(number.s_addr)}));
}

static bool comes_from_another_site(const HttpRequest *request) {
    if (!request->origin) {
        return false;
    }
    const char *slashes = strstr(request->origin, "://");
    return !slashes || !request->host || strcasecmp(slashes + strlen("://"), request->host) != 0;
}

const char *access_refusal(const Token *token, bool on_loopback, Access needed,
                           const HttpRequest *request) {
    if (needed == ACCESS_ANYONE) {
        return NULL;
    }
    if (request->authorization) {
        return bears_token(request->authorization, token)
                   ? NULL
                   : "the token is wrong; the server's log says which file holds it";
    }
    const bool local = on_loopback && (!request->host || names_this_machine(request->host)) &&
                       !comes_from_another_site(request);
    return needed == ACCESS_READ && local
               ? NULL
               : "this needs the server's token; send the header 'Authorization: Bearer TOKEN'";
}
