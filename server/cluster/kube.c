#include "server/cluster/kube.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "server/cluster/kube_access.h"
#include "server/cluster/kube_json.h"

enum { ALLOCATION_BYTES_MAX = 1 << 20, IDLE_MS = 60000 };

typedef struct Errand Errand;

// Whoever has taken it from a queue may touch it, without the lock.
struct Errand {
    Kube *kube;
    Errand *next;
    KubeAvoided avoided;
    KubeAnswer answer;
};

typedef struct {
    Errand *first, *last;
} Errands;

struct Kube {
    KubeAccess access;
    void (*on_answer)(void *context);
    void *context;
    Web *web;
    pthread_t thread;
    Errand errands[KUBE_QUESTIONS_MAX];

    pthread_mutex_t lock; // For what follows.
    Errands spare, asked, answered;
    bool is_stopping;
};

static void put(Kube *kube, Errands *queue, Errand *errand) {
    pthread_mutex_lock(&kube->lock);
    errand->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = errand;
    queue->last = errand;
    pthread_mutex_unlock(&kube->lock);
}

static Errand *take(Kube *kube, Errands *queue) {
    pthread_mutex_lock(&kube->lock);
    Errand *errand = queue->first;
    queue->first = errand ? errand->next : NULL;
    pthread_mutex_unlock(&kube->lock);
    return errand;
}

static void deliver(Errand *errand) {
    Kube *kube = errand->kube;
    put(kube, &kube->answered, errand);
    if (kube->on_answer) {
        kube->on_answer(kube->context);
    }
}

static void on_reply(void *context, const WebReply *reply) {
    Errand *errand = context;
    kube_json_read_reply(reply, &errand->answer);
    deliver(errand);
}

static Status send_request(Errand *errand, const char *body, const char *token, Error *error) {
    const KubeAccess *access = &errand->kube->access;
    char url[KUBE_URL_BYTES + 2 * KUBE_NAME_BYTES + 128];
    if (body) {
        snprintf(url, sizeof url,
                 "%s/apis/allocation.agones.dev/v1/namespaces/%s/gameserverallocations",
                 access->url, access->namespace_name);
    } else { // Version 0 is served from the API server's cache, and costs etcd nothing.
        snprintf(url, sizeof url,
                 "%s/apis/agones.dev/v1/namespaces/%s/gameservers"
                 "?labelSelector=agones.dev%%2Ffleet%%3D%s&resourceVersion=0",
                 access->url, access->namespace_name, access->fleet);
    }
    const WebRequest request = {
        .method = body ? "POST" : "GET",
        .url = url,
        .body = body,
        .token = token,
        .ca_file = access->ca_file.text[0] ? access->ca_file.text : NULL,
        .timeout_ms = KUBE_TIMEOUT_MS,
        .bytes_max = body ? ALLOCATION_BYTES_MAX : KUBE_LIST_BYTES_MAX,
        .on_reply = on_reply,
        .context = errand,
    };
    return web_start(errand->kube->web, &request, error);
}

static void begin(Errand *errand) {
    const KubeAccess *access = &errand->kube->access;
    KubeAnswer *answer = &errand->answer;
    Error error;
    char *token, *body = NULL;
    Status status = kube_access_read_token(access, &token, &error);
    if (status == STATUS_OK && answer->question != KUBE_LIST) {
        body = kube_json_allocation(answer->question, access->fleet, answer->value.text,
                                    &errand->avoided);
        status = body ? status : error_set(&error, STATUS_INVALID, "a game's name must be UTF-8");
    }
    status = status == STATUS_OK ? send_request(errand, body, token, &error) : status;
    free(body);
    free(token);
    if (status != STATUS_OK) {
        kube_json_fail(answer, KUBE_FAILED, "%s", error.message);
        deliver(errand);
    }
}

static bool is_stopping(Kube *kube) {
    pthread_mutex_lock(&kube->lock);
    const bool stops = kube->is_stopping;
    pthread_mutex_unlock(&kube->lock);
    return stops;
}

static void *run(void *context) {
    Kube *kube = context;
    while (!is_stopping(kube)) {
        for (Errand *errand; (errand = take(kube, &kube->asked));) {
            begin(errand);
        }
        web_run(kube->web, IDLE_MS);
    }
    return NULL;
}

// Signals are the owner's business, and a write to a closed connection must not end the program.
static Status start_thread(Kube *kube, Error *error) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    const int failure = pthread_create(&kube->thread, NULL, run, kube);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure ? error_set(error, STATUS_SYSTEM, "cannot start a thread: %s", strerror(failure))
                   : STATUS_OK;
}

static void free_kube(Kube *kube) {
    for (size_t i = 0; i < KUBE_QUESTIONS_MAX; i++) {
        census_free(&kube->errands[i].answer.census);
    }
    web_destroy(kube->web);
    pthread_mutex_destroy(&kube->lock);
    free(kube);
}

Status kube_create(const KubeOptions *options, Kube **out, Error *error) {
    REQUIRE(options && out && error);
    *out = NULL;
    Kube *kube = calloc(1, sizeof *kube);
    if (!kube) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a Kubernetes client");
    }
    pthread_mutex_init(&kube->lock, NULL);
    kube->on_answer = options->on_answer;
    kube->context = options->context;
    for (size_t i = 0; i < KUBE_QUESTIONS_MAX; i++) {
        kube->errands[i].kube = kube;
        put(kube, &kube->spare, &kube->errands[i]);
    }
    json_object_seed(0); // Before there are threads to race for it.
    Status status = web_create(&kube->web, error);
    status = status == STATUS_OK ? kube_access_find(options, &kube->access, error) : status;
    status = status == STATUS_OK ? start_thread(kube, error) : status;
    if (status != STATUS_OK) {
        free_kube(kube);
        return status;
    }
    *out = kube;
    return STATUS_OK;
}

void kube_destroy(Kube *kube) {
    if (!kube) {
        return;
    }
    pthread_mutex_lock(&kube->lock);
    kube->is_stopping = true;
    pthread_mutex_unlock(&kube->lock);
    web_wake(kube->web);
    pthread_join(kube->thread, NULL);
    free_kube(kube);
}

static bool ask(Kube *kube, KubeQuestion question, const char *value, const KubeAvoided *avoided,
                uint64_t tag) {
    // Agones takes an empty value to select any server.
    REQUIRE(question == KUBE_LIST || (value && value[0] && strlen(value) < MEMBERSHIP_VALUE_BYTES));
    Errand *errand = take(kube, &kube->spare);
    if (!errand) {
        return false;
    }
    KubeAnswer *answer = &errand->answer;
    errand->avoided = *avoided;
    *answer = (KubeAnswer){.tag = tag, .question = question};
    snprintf(answer->value.text, sizeof answer->value.text, "%s", value ? value : "");
    put(kube, &kube->asked, errand);
    web_wake(kube->web);
    return true;
}

bool kube_ask(Kube *kube, KubeQuestion question, const char *value, uint64_t tag) {
    return ask(kube, question, value, &(KubeAvoided){0}, tag);
}

bool kube_ask_avoiding(Kube *kube, const char *value, const KubeAvoided *avoided, uint64_t tag) {
    REQUIRE(avoided->count <= KUBE_AVOIDED_MAX);
    return ask(kube, KUBE_PLACE, value, avoided, tag);
}

bool kube_take(Kube *kube, KubeAnswer *out) {
    Errand *errand = take(kube, &kube->answered);
    if (!errand) {
        return false;
    }
    *out = errand->answer;
    errand->answer.census = (Census){0};
    put(kube, &kube->spare, errand);
    return true;
}
