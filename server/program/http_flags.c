#include "server/program/http_flags.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/trust/state_file.h"
#include "server/ops/ops.h"

static bool is_number(const char *text) {
    return text[0] && !text[strspn(text, "0123456789")];
}

Status http_flags_address(const char *text, HostAndPort *out, Error *error) {
    *out = (HostAndPort){"127.0.0.1", OPS_DEFAULT_PORT};
    const char *colon = strchr(text, ':');
    const char *port = colon ? colon + 1 : is_number(text) ? text : NULL;
    const size_t host_size = colon ? (size_t)(colon - text) : port ? 0 : strlen(text);
    if (!text[0] || host_size >= sizeof out->host ||
        (port && (!is_number(port) || strtoull(port, NULL, 10) > UINT16_MAX))) {
        return error_set(error, STATUS_INVALID,
                         "'%.100s' is no place for HTTP; give a port, such as 7480, or an IPv4 "
                         "address and a port, such as 0.0.0.0:7480",
                         text);
    }
    if (host_size > 0) {
        snprintf(out->host, sizeof out->host, "%.*s", (int)host_size, text);
    }
    if (port) {
        out->port = (uint16_t)strtoul(port, NULL, 10);
    }
    return STATUS_OK;
}

static Status keep_token(const char *path, Token *out, Error *error) {
    Status status = STATUS_OK;
    if (access(path, F_OK) != 0) {
        char line[sizeof out->text + 1];
        snprintf(line, sizeof line, "%s\n", out->text);
        status = state_file_write(path, line, STATE_FILE_NEW_SECRET, error);
    }
    return status == STATUS_OK ? access_read_token(path, out, error) : status;
}

Status http_flags_token(const char *token_file, const CredentialFlags *flags, const Log *log,
                        Token *out, Error *error) {
    StatePath path;
    Status status;
    if (token_file) {
        status = access_read_token(token_file, out, error);
    } else {
        status = access_make_token(out, error);
        if (status == STATUS_OK) {
            status = state_file_path(flags->data_folder, "admin-token", &path, error);
        }
        status = status == STATUS_OK ? keep_token(path.text, out, error) : status;
    }
    if (status != STATUS_OK) {
        return error_prefix(error, status, "--http needs a token, from --token-file or --data: ");
    }
    log_write(log, LOG_INFO, "the token for the dashboard and the API is in %s",
              token_file ? token_file : path.text);
    return STATUS_OK;
}
