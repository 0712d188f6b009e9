#include "client/draw/chores.h"

#include <SDL.h>
#include <stdatomic.h>
#include <uv.h>

// Each may hold a decoded file, so more would cost memory for little.
enum { WORKERS_MAX = 8 };

typedef struct {
    Chore *chore;
    void *context;
    uint32_t count;
    atomic_uint next;
} Queue;

typedef struct {
    Queue *queue;
    uv_thread_t thread;
    uint32_t index; // Of its last chore.
    Status status;
    Error error;
} Worker;

static void work(void *context) {
    Worker *worker = context;
    Queue *queue = worker->queue;
    while ((worker->index = atomic_fetch_add(&queue->next, 1)) < queue->count) {
        worker->status = queue->chore(queue->context, worker->index, &worker->error);
        if (worker->status != STATUS_OK) {
            atomic_store(&queue->next, queue->count);
            return;
        }
    }
}

// SDL keeps a message for each thread that has failed, and frees it only in threads of its own.
static void work_in_thread(void *context) {
    work(context);
    SDL_TLSCleanup();
}

Status chores_run(Chore *chore, void *context, uint32_t count, Error *error) {
    Queue queue = {.chore = chore, .context = context, .count = count};
    Worker workers[WORKERS_MAX] = {{.queue = &queue}};
    const uint32_t cores = uv_available_parallelism();
    uint32_t started = 1; // The first is this thread.
    for (; started < cores && started < count && started < WORKERS_MAX; started++) {
        workers[started].queue = &queue;
        if (uv_thread_create(&workers[started].thread, work_in_thread, &workers[started]) != 0) {
            break;
        }
    }
    work(&workers[0]);
    const Worker *first = &workers[0];
    for (Worker *worker = workers + 1; worker < workers + started; worker++) {
        uv_thread_join(&worker->thread);
        if (worker->status != STATUS_OK &&
            (first->status == STATUS_OK || worker->index < first->index)) {
            first = worker;
        }
    }
    if (first->status != STATUS_OK) {
        *error = first->error;
    }
    return first->status;
}
