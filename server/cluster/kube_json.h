// What is said to the API server, and what its replies mean. No network is involved.
#pragma once

#include "server/cluster/kube.h"
#include "server/cluster/web.h"

// A GameServerAllocation for a PLACE or FIND. The caller frees it. NULL if `value` is not UTF-8, or
// memory runs out.
char *kube_json_allocation(KubeQuestion question, const char *fleet, const char *value,
                           const KubeAvoided *avoided);

// Fills in the outcome of `answer`, whose question is set, and what goes with that outcome.
void kube_json_read_reply(const WebReply *reply, KubeAnswer *answer);

// Sets the outcome, and the failure as one line.
void kube_json_fail(KubeAnswer *answer, KubeOutcome outcome, const char *format, ...)
    PRINTF_LIKE(3, 4);
