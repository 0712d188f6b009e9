#include "server/store/queue.h"

#include <string.h>

#include "shared/base/hash.h"

static size_t text_size(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

static const void *append(uint8_t **end, const void *bytes, size_t size) {
    if (!bytes) {
        return NULL;
    }
    const void *start = memcpy(*end, bytes, size);
    *end += size;
    return start;
}

static Job *copy_one(const Job *job) {
    const size_t weight = sizeof *job + job->size + text_size(job->game) + text_size(job->table) +
                          text_size(job->name);
    Job *copy = malloc(weight);
    if (copy) {
        uint8_t *end = (uint8_t *)(copy + 1);
        *copy = *job;
        copy->weight = weight;
        copy->checkpoint = NULL;
        copy->bytes = append(&end, job->bytes, job->size);
        copy->game = append(&end, job->game, text_size(job->game));
        copy->table = append(&end, job->table, text_size(job->table));
        copy->name = append(&end, job->name, text_size(job->name));
    }
    return copy;
}

Job *job_copy(const Job *job) {
    Job *copy = copy_one(job);
    if (copy && job->checkpoint) {
        copy->checkpoint = copy_one(job->checkpoint);
        if (!copy->checkpoint) {
            free(copy);
            return NULL;
        }
        copy->weight += copy->checkpoint->weight;
    }
    return copy;
}

void job_free(Job *job) {
    if (job) {
        free(job->checkpoint);
        free(job);
    }
}

static uint32_t player_hash(const Job *job) {
    const uint64_t hash = hash_add_bytes(0, job->game, strlen(job->game));
    return (uint32_t)hash_add_bytes(hash, job->key, sizeof job->key) | 1;
}

static bool find_player(const Queue *queue, const Job *job, uint32_t *place) {
    if (!id_map_get(&queue->players, player_hash(job), place)) {
        return false;
    }
    // The map has the last job with this hash, which is nearly always the one.
    do {
        const Job *other = queue->jobs.items[*place];
        if (other->kind == JOB_PROGRESS && memcmp(other->key, job->key, sizeof job->key) == 0 &&
            strcmp(other->game, job->game) == 0) {
            return true;
        }
    } while ((*place)-- > 0);
    return false;
}

static bool find(const Queue *queue, const Job *job, uint32_t *place) {
    if (job->kind == JOB_CHECKPOINT) {
        return id_map_get(&queue->checkpoints, job->match_id, place);
    }
    return (job->kind == JOB_PROGRESS || job->kind == JOB_GET_PROGRESS) &&
           find_player(queue, job, place);
}

const Job *queue_find(const Queue *queue, const Job *job) {
    uint32_t place;
    return find(queue, job, &place) ? queue->jobs.items[place] : NULL;
}

static bool index_job(Queue *queue, const Job *job, uint32_t place) {
    if (job->kind == JOB_CHECKPOINT) {
        return id_map_put(&queue->checkpoints, job->match_id, place);
    }
    if (job->kind == JOB_PROGRESS) {
        return id_map_put(&queue->players, player_hash(job), place);
    }
    // A later checkpoint must not jump ahead of what ends its match or stores another.
    if (job->match_id) {
        id_map_remove(&queue->checkpoints, job->match_id);
    }
    if (job->checkpoint) {
        id_map_remove(&queue->checkpoints, job->checkpoint->match_id);
    }
    return true;
}

bool queue_push(Queue *queue, Job *job) {
    uint32_t place = queue->jobs.count;
    uint32_t older;
    // An end takes a checkpoint's place too, so ended matches do not pile up behind a full disk.
    if (job->kind == JOB_END ? id_map_get(&queue->checkpoints, job->match_id, &older)
                             : find(queue, job, &older)) {
        place = older;
        queue->bytes -= queue->jobs.items[place]->weight;
        job_free(queue->jobs.items[place]);
        if (job->kind == JOB_END) {
            id_map_remove(&queue->checkpoints, job->match_id);
        }
    } else if (array_reserve(&queue->jobs, (size_t)place + 1) && index_job(queue, job, place)) {
        queue->jobs.count++;
    } else {
        return false;
    }
    queue->jobs.items[place] = job;
    queue->bytes += job->weight;
    return true;
}

void queue_free(Queue *queue) {
    for (uint32_t i = 0; i < queue->jobs.count; i++) {
        job_free(queue->jobs.items[i]);
    }
    array_free(&queue->jobs);
    id_map_free(&queue->checkpoints);
    id_map_free(&queue->players);
    queue->bytes = 0;
}
