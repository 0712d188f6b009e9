// Work that waits for the store's thread, in order. A newer checkpoint of a match, or progress of
// a player, takes the place of the older. All zero is an empty queue. It has no lock of its own.
#pragma once

#include "server/store/store.h"
#include "shared/base/array.h"
#include "shared/base/id_map.h"

typedef enum {
    JOB_CHECKPOINT,
    JOB_END,
    JOB_SET_ASIDE, // `number` is the checkpoint's row, and `name` the reason.
    JOB_TRANSFER,  // `key` starts with its id, and `match_id` is the match that it ends.
    JOB_PROGRESS,
    JOB_SCORE,
    JOB_GET_PROGRESS,
    JOB_GET_SCORES, // `number` is the limit.
} JobKind;

typedef struct Job {
    JobKind kind;
    uint32_t match_id;
    uint64_t number; // A checkpoint's tick.
    const char *game, *table, *name;
    uint8_t key[STORE_KEY_BYTES];
    const void *bytes;
    size_t size;
    double value;
    bool lowest_wins;
    int64_t saved_at;
    struct Job *checkpoint; // A transfer's.
    StoreDone *done;
    StoreProgressVisit *got_progress;
    StoreScoresVisit *got_scores;
    void *context;
    size_t weight; // Of a copy, in bytes.
} Job;

typedef ARRAY(Job *) Jobs;

Job *job_copy(const Job *job); // With all that it points to. NULL when memory runs out.
void job_free(Job *job);       // Accepts NULL.

typedef struct {
    Jobs jobs;
    IdMap checkpoints, players; // To places in `jobs`.
    size_t bytes;
} Queue;

// The job whose place `job` would take, or NULL. A JOB_GET_PROGRESS finds what it asks for.
const Job *queue_find(const Queue *queue, const Job *job);
// Takes `job`, unless memory runs out.
MUST_USE bool queue_push(Queue *queue, Job *job);
void queue_free(Queue *queue); // With its jobs, of which any may have been set to NULL.
