#include "server/cluster/kube_access.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define ACCOUNT "/var/run/secrets/kubernetes.io/serviceaccount/"
#define SPACES " \t\r\n"

static const char *given_or(const char *given, const char *otherwise) {
    return given && given[0] ? given : otherwise;
}

// A file of one word. The error does not quote it, since it may be a secret.
static Status read_word(const char *path, char **out, Error *error) {
    const Status status = state_file_read(path, KUBE_TOKEN_BYTES_MAX, out, error);
    if (status != STATUS_OK) {
        return status;
    }
    const char *word = *out + strspn(*out, SPACES);
    const size_t size = strcspn(word, SPACES);
    if (size == 0 || word[size + strspn(word + size, SPACES)]) {
        free(*out);
        *out = NULL;
        return error_set(error, STATUS_INVALID, "%s: it must hold one word, and nothing else",
                         path);
    }
    memmove(*out, word, size);
    (*out)[size] = '\0';
    return STATUS_OK;
}

Status kube_access_read_token(const KubeAccess *access, char **out, Error *error) {
    *out = NULL;
    const char *path = access->token_file.text;
    const Status status = path[0] ? read_word(path, out, error) : STATUS_OK;
    return status == STATUS_OK ? status : error_prefix(error, status, "--api-token-file: ");
}

// Names go into URLs as they are, so nothing that Kubernetes would refuse gets past here.
static Status copy_name(const char *flag, const char *name, char out[KUBE_NAME_BYTES],
                        Error *error) {
    const size_t size = strlen(name);
    if (size == 0 || size >= KUBE_NAME_BYTES || strchr("-.", name[0]) ||
        strchr("-.", name[size - 1]) ||
        strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-.") != size) {
        return error_set(error, STATUS_INVALID,
                         "%s is \"%.80s\"; give its name in Kubernetes: up to %d small letters and "
                         "digits, with dashes or dots between them",
                         flag, name, KUBE_NAME_BYTES - 1);
    }
    memcpy(out, name, size + 1);
    return STATUS_OK;
}

static Status find_namespace(const char *given, bool is_in_pod, KubeAccess *out, Error *error) {
    char *read = NULL;
    if (!given && is_in_pod && read_word(ACCOUNT "namespace", &read, error) != STATUS_OK) {
        return error_prefix(error, STATUS_INVALID,
                            "give --namespace, or mount the Pod's service account: ");
    }
    const Status status = copy_name("--namespace", given_or(given, given_or(read, "default")),
                                    out->namespace_name, error);
    free(read);
    return status;
}

static Status find_own_url(KubeAccess *out, Error *error) {
    const char *host = given_or(getenv("KUBERNETES_SERVICE_HOST"), NULL);
    if (!host) {
        return error_set(error, STATUS_INVALID,
                         "KUBERNETES_SERVICE_HOST is not set, so this is not a Pod; give "
                         "--api-url, and --api-token-file and --api-ca-file if it needs them");
    }
    const bool is_ipv6 = strchr(host, ':') != NULL;
    snprintf(out->url, sizeof out->url, "https://%s%.255s%s:%.5s", is_ipv6 ? "[" : "", host,
             is_ipv6 ? "]" : "", given_or(getenv("KUBERNETES_SERVICE_PORT"), "443"));
    return STATUS_OK;
}

static Status copy_url(const char *url, KubeAccess *out, Error *error) {
    size_t size = strlen(url);
    while (size > 0 && url[size - 1] == '/') {
        size--;
    }
    const size_t scheme = strncasecmp(url, "https://", 8) == 0  ? 8
                          : strncasecmp(url, "http://", 7) == 0 ? 7
                                                                : size;
    if (size <= scheme || size >= sizeof out->url || strpbrk(url, "?#@" SPACES)) {
        return error_set(error, STATUS_INVALID,
                         "--api-url must be like https://HOST:PORT, and under %d bytes",
                         KUBE_URL_BYTES);
    }
    snprintf(out->url, sizeof out->url, "%.*s", (int)size, url);
    return STATUS_OK;
}

static Status copy_path(const char *flag, const char *path, StatePath *out, Error *error) {
    if (path[0] && access(path, R_OK) != 0) {
        return error_set(error, STATUS_INVALID, "%s: %s; give %s a file that can be read", path,
                         strerror(errno), flag);
    }
    snprintf(out->text, sizeof out->text, "%s", path);
    return STATUS_OK;
}

static Status find_files(const KubeOptions *options, bool is_in_pod, KubeAccess *out,
                         Error *error) {
    const char *token_file = given_or(options->token_file, is_in_pod ? ACCOUNT "token" : "");
    const char *ca_file = given_or(options->ca_file, is_in_pod ? ACCOUNT "ca.crt" : "");
    char *token = NULL;
    Status status = copy_path("--api-token-file", token_file, &out->token_file, error);
    status = status == STATUS_OK ? kube_access_read_token(out, &token, error) : status;
    free(token);
    return status == STATUS_OK ? copy_path("--api-ca-file", ca_file, &out->ca_file, error) : status;
}

Status kube_access_find(const KubeOptions *options, KubeAccess *out, Error *error) {
    const char *url = given_or(options->url, NULL);
    Status status = copy_name("--fleet", given_or(options->fleet, ""), out->fleet, error);
    if (status == STATUS_OK) {
        status = url ? copy_url(url, out, error) : find_own_url(out, error);
    }
    if (status == STATUS_OK) {
        status = find_namespace(given_or(options->namespace_name, NULL), !url, out, error);
    }
    return status == STATUS_OK ? find_files(options, !url, out, error) : status;
}
