#include "server/directory/bans.h"

#include <inttypes.h>
#include <string.h>
#include <uv.h>

#include "protocol/clean_text.h"
#include "server/directory/ban_file.h"

// A change is made to a copy, which is written out and then swapped in.
struct Bans {
    char *path;
    uv_mutex_t changing; // Over `last_id`, and a whole change. Its holder may read the list.
    uv_mutex_t lock;     // Over the list.
    uint32_t last_id;
    BanList list;
};

static Status out_of_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for bans");
}

Status bans_open(const char *path, Bans **out, Error *error) {
    *out = NULL;
    Bans *bans = calloc(1, sizeof *bans);
    if (!bans) {
        return out_of_memory(error);
    }
    REQUIRE(uv_mutex_init(&bans->changing) == 0 && uv_mutex_init(&bans->lock) == 0);
    if (path) {
        bans->path = strdup(path);
        const Status status =
            bans->path ? ban_file_read(path, &bans->list, error) : out_of_memory(error);
        if (status != STATUS_OK) {
            bans_close(bans);
            return status;
        }
    }
    bans->last_id = bans->list.count ? bans->list.items[bans->list.count - 1].id : 0;
    *out = bans;
    return STATUS_OK;
}

void bans_close(Bans *bans) {
    if (bans) {
        uv_mutex_destroy(&bans->lock);
        uv_mutex_destroy(&bans->changing);
        array_free(&bans->list);
        free(bans->path);
        free(bans);
    }
}

// Leaves room for one more.
static Status copy_except(const BanList *list, uint32_t id, BanList *out, Error *error) {
    *out = (BanList){0};
    if (!array_grow(&out->items, &out->capacity, (size_t)list->count + 1, sizeof(Ban))) {
        return out_of_memory(error);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i].id != id) {
            out->items[out->count++] = list->items[i];
        }
    }
    return STATUS_OK;
}

// On success, `next` is left with the former list.
static Status commit(Bans *bans, BanList *next, Error *error) {
    const Status status = bans->path ? ban_file_write(bans->path, next, error) : STATUS_OK;
    if (status == STATUS_OK) {
        const BanList former = bans->list;
        uv_mutex_lock(&bans->lock);
        bans->list = *next;
        uv_mutex_unlock(&bans->lock);
        *next = former;
    }
    return status;
}

Status bans_add(Bans *bans, Ban *ban, Error *error) {
    const Ban given = *ban;
    clean_text(ban->name, sizeof ban->name, given.name, strnlen(given.name, sizeof given.name));
    clean_text(ban->reason, sizeof ban->reason, given.reason,
               strnlen(given.reason, sizeof given.reason));
    BanList next = {0};
    uv_mutex_lock(&bans->changing);
    Status status =
        bans->list.count < BANS_MAX && bans->last_id < INT32_MAX
            ? copy_except(&bans->list, 0, &next, error)
            : error_set(error, STATUS_FULL, "a server keeps at most %d bans; lift some", BANS_MAX);
    if (status == STATUS_OK) {
        ban->id = ++bans->last_id;
        next.items[next.count++] = *ban;
        status = commit(bans, &next, error);
    }
    uv_mutex_unlock(&bans->changing);
    array_free(&next);
    return status;
}

Status bans_remove(Bans *bans, uint32_t id, Error *error) {
    BanList next;
    uv_mutex_lock(&bans->changing);
    Status status = copy_except(&bans->list, id, &next, error);
    if (status == STATUS_OK) {
        status = next.count < bans->list.count
                     ? commit(bans, &next, error)
                     : error_set(error, STATUS_NOT_FOUND, "there is no ban %" PRIu32, id);
    }
    uv_mutex_unlock(&bans->changing);
    array_free(&next);
    return status;
}

Status bans_list(Bans *bans, BanList *out, Error *error) {
    uv_mutex_lock(&bans->changing);
    const Status status = copy_except(&bans->list, 0, out, error);
    uv_mutex_unlock(&bans->changing);
    return status;
}

uint32_t bans_count(Bans *bans) {
    uv_mutex_lock(&bans->lock);
    const uint32_t count = bans->list.count;
    uv_mutex_unlock(&bans->lock);
    return count;
}

bool bans_forbid(Bans *bans, const PublicKey *key, uint32_t host, Ban *out) {
    if (!bans) {
        return false;
    }
    bool is_banned = false;
    uv_mutex_lock(&bans->lock);
    for (uint32_t i = 0; !is_banned && i < bans->list.count; i++) {
        is_banned = ban_covers(&bans->list.items[i], key, host);
        if (is_banned) {
            *out = bans->list.items[i];
        }
    }
    uv_mutex_unlock(&bans->lock);
    return is_banned;
}
