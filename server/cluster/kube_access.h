// Where the API server is and how to be let in: KubeOptions with their defaults filled in, checked.
#pragma once

#include "protocol/trust/state_file.h"
#include "server/cluster/kube.h"

enum { KUBE_URL_BYTES = 1024, KUBE_NAME_BYTES = 64, KUBE_TOKEN_BYTES_MAX = 16384 };

typedef struct {
    char url[KUBE_URL_BYTES]; // With no slash at its end.
    char fleet[KUBE_NAME_BYTES], namespace_name[KUBE_NAME_BYTES];
    StatePath token_file, ca_file; // Empty for none.
} KubeAccess;

MUST_USE Status kube_access_find(const KubeOptions *options, KubeAccess *out, Error *error);

// The caller frees `*out`, which is NULL on failure, or if there is no token file.
MUST_USE Status kube_access_read_token(const KubeAccess *access, char **out, Error *error);
