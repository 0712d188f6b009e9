#include "server/host/errands.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

// On the stack of a caller that waits.
typedef struct {
    Error *error;
    Status status;
    bool has_begun;
    bool is_done;
} Reply;

typedef struct {
    Errand *errand;
    void *context;
    Reply *reply; // Or NULL.
} Request;

struct Errands {
    void (*ring)(void *context);
    void *ring_context;
    uv_mutex_t lock; // Over what follows, and the replies.
    uv_cond_t done;
    _Atomic uint32_t count;
    Request requests[ERRANDS_MAX];
};

Errands *errands_create(void (*ring)(void *context), void *context) {
    Errands *errands = calloc(1, sizeof *errands);
    if (!errands || uv_mutex_init(&errands->lock) != 0) {
        free(errands);
        return NULL;
    }
    if (uv_cond_init(&errands->done) != 0) {
        uv_mutex_destroy(&errands->lock);
        free(errands);
        return NULL;
    }
    errands->ring = ring;
    errands->ring_context = context;
    return errands;
}

void errands_destroy(Errands *errands) {
    if (errands) {
        uv_cond_destroy(&errands->done);
        uv_mutex_destroy(&errands->lock);
        free(errands);
    }
}

static bool add(Errands *errands, Request request) {
    uv_mutex_lock(&errands->lock);
    const bool has_room = errands->count < ERRANDS_MAX;
    if (has_room) {
        errands->requests[errands->count++] = request;
    }
    uv_mutex_unlock(&errands->lock);
    if (has_room) {
        errands->ring(errands->ring_context);
    }
    return has_room;
}

static Request take(Errands *errands, uint32_t index) {
    Request *place = &errands->requests[index];
    const Request request = *place;
    memmove(place, place + 1, (--errands->count - index) * sizeof *place);
    return request;
}

static void withdraw(Errands *errands, const Reply *reply) {
    uint32_t index = 0;
    while (errands->requests[index].reply != reply) {
        index++;
    }
    take(errands, index);
}

Status errands_call(Errands *errands, Errand *errand, void *context, uint32_t wait_ms,
                    Error *error) {
    Reply reply = {.error = error};
    if (!add(errands, (Request){errand, context, &reply})) {
        return error_set(error, STATUS_SYSTEM,
                         "a worker already has %d requests waiting; try again", ERRANDS_MAX);
    }
    const uint64_t deadline = uv_hrtime() + wait_ms * UINT64_C(1000000);
    uv_mutex_lock(&errands->lock);
    while (!reply.is_done) {
        const uint64_t now = uv_hrtime();
        if (reply.has_begun) {
            uv_cond_wait(&errands->done, &errands->lock);
        } else if (now < deadline) {
            uv_cond_timedwait(&errands->done, &errands->lock, deadline - now);
        } else {
            withdraw(errands, &reply);
            reply.status = error_set(error, STATUS_SYSTEM,
                                     "a worker did not answer within %u ms; try again", wait_ms);
            break;
        }
    }
    uv_mutex_unlock(&errands->lock);
    return reply.status;
}

bool errands_post(Errands *errands, Errand *errand, void *context) {
    return add(errands, (Request){errand, context, NULL});
}

bool errands_are_waiting(Errands *errands) {
    return errands->count > 0;
}

void errands_run_one(Errands *errands, Lobby *lobby, double now) {
    uv_mutex_lock(&errands->lock);
    const Request request = errands->count > 0 ? take(errands, 0) : (Request){0};
    Reply *reply = request.reply;
    if (reply) {
        reply->has_begun = true;
    }
    uv_mutex_unlock(&errands->lock);
    if (!request.errand) {
        return;
    }
    Error unread;
    const Status status =
        request.errand(lobby, now, request.context, reply ? reply->error : &unread);
    if (reply) {
        uv_mutex_lock(&errands->lock);
        reply->status = status;
        reply->is_done = true;
        uv_cond_broadcast(&errands->done);
        uv_mutex_unlock(&errands->lock);
    }
}
