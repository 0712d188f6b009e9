// A gateway's questions to the Kubernetes API server. They are asked, and the replies parsed, on a
// thread of its own, so no call here waits for the network. It needs the rights to create
// gameserverallocations and to list gameservers.
#pragma once

#include "server/cluster/census.h"

enum {
    KUBE_QUESTIONS_MAX = 128, // Asked, and their answers not yet taken.
    KUBE_TIMEOUT_MS = 8000,   // For one request.
    KUBE_LIST_BYTES_MAX = 64 << 20,
    KUBE_FAILURE_BYTES = 512,
    KUBE_AVOIDED_MAX = 16,
};

typedef struct Kube Kube;

// Whatever is NULL or empty, but for `fleet`, is as a Pod finds it: KUBERNETES_SERVICE_HOST and
// _PORT, and the service account's files. With a `url`, those files are not looked for: there is
// then no token, the system's authorities, and the namespace "default".
typedef struct {
    const char *fleet;
    const char *namespace_name;
    const char *url;
    const char *token_file; // Read for each request, since Kubernetes replaces it.
    const char *ca_file;
    void (*on_answer)(void *context); // May be NULL. Called on the thread, to wake the owner.
    void *context;
} KubeOptions;

typedef enum {
    KUBE_PLACE, // Adds the value to the fullest server that has room and is not retiring.
    KUBE_FIND,  // Finds the server that has the value. This too is a write, so cache it.
    KUBE_LIST,  // Takes a census.
} KubeQuestion;

typedef enum {
    KUBE_DONE,
    KUBE_NONE,   // No server has room, or has the value.
    KUBE_BUSY,   // Contention, or too many requests: ask again soon.
    KUBE_FAILED, // A value that was to be placed may have been, even so.
} KubeOutcome;

typedef struct {
    uint64_t tag;
    KubeQuestion question;
    MatchValue value;
    KubeOutcome outcome;
    GameServer server;                // When a PLACE or FIND is done.
    Census census;                    // When a LIST is done. The taker frees it.
    char failure[KUBE_FAILURE_BYTES]; // When busy or failed: one line, for the operator's log.
} KubeAnswer;

// Copies `options`, and checks them, but sends nothing. The caller owns `*out`, NULL on failure.
MUST_USE Status kube_create(const KubeOptions *options, Kube **out, Error *error);
void kube_destroy(Kube *kube); // Accepts NULL. Drops what is under way.

// Each question gets one answer, with its `tag`, in any order. `value` is NULL for a LIST. False,
// with no answer to come, past KUBE_QUESTIONS_MAX.
MUST_USE bool kube_ask(Kube *kube, KubeQuestion question, const char *value, uint64_t tag);

typedef struct {
    char names[KUBE_AVOIDED_MAX][MEMBERSHIP_SERVER_NAME_BYTES];
    size_t count;
} KubeAvoided;

// A PLACE that passes over these servers, if they have set their MEMBERSHIP_NAME_LABEL.
MUST_USE bool kube_ask_avoiding(Kube *kube, const char *value, const KubeAvoided *avoided,
                                uint64_t tag);

MUST_USE bool kube_take(Kube *kube, KubeAnswer *out); // False if no answer is waiting.
