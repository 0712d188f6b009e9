#include "client/fetch/eviction.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sodium.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "client/fetch/cache.h"
#include "shared/content/folder.h"

enum { HEX_DIGITS = 2 * CONTENT_HASH_BYTES };

typedef struct {
    ContentHash hash;
    char name[HEX_DIGITS + sizeof ".part999"];
    uint64_t bytes;
    double used_at;
} Stored;

typedef struct {
    int folder;
    ARRAY(Content) claimed;
    ARRAY(Stored) stored;
    bool is_out_of_memory;
} Census;

static uint64_t room_for(uint64_t size) {
    return size ? (size + CACHE_BLOCK_BYTES - 1) / CACHE_BLOCK_BYTES * CACHE_BLOCK_BYTES
                : CACHE_BLOCK_BYTES;
}

// False if a running client has it locked.
static bool remove_if_free(int folder, const char *name) {
    const int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) {
        return true;
    }
    const bool is_removed = flock(file, LOCK_EX | LOCK_NB) == 0 && unlinkat(folder, name, 0) == 0;
    close(file);
    return is_removed;
}

static void read_claim(Census *census, const char *name) {
    const int file = openat(census->folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0) {
        return;
    }
    const uint32_t had = census->claimed.count;
    if (array_reserve(&census->claimed, (size_t)had + FOLDER_ENTRIES_MAX)) {
        const ssize_t size =
            read(file, census->claimed.items + had, FOLDER_ENTRIES_MAX * sizeof(Content));
        census->claimed.count += size > 0 ? (uint32_t)((size_t)size / sizeof(Content)) : 0;
    } else {
        census->is_out_of_memory = true;
    }
    close(file);
}

static void note_stored(Census *census, const char *name) {
    Stored stored = {0};
    struct stat facts;
    const size_t length = strlen(name);
    if (strspn(name, "0123456789abcdef") != HEX_DIGITS || length >= sizeof stored.name ||
        (length > HEX_DIGITS && strncmp(name + HEX_DIGITS, ".part", strlen(".part")) != 0) ||
        sodium_hex2bin(stored.hash.bytes, CONTENT_HASH_BYTES, name, HEX_DIGITS, NULL, NULL, NULL) ||
        fstatat(census->folder, name, &facts, AT_SYMLINK_NOFOLLOW) || !S_ISREG(facts.st_mode)) {
        return;
    }
    memcpy(stored.name, name, length + 1);
    stored.bytes = room_for((uint64_t)facts.st_size);
    stored.used_at = (double)facts.st_mtim.tv_sec + 1e-9 * (double)facts.st_mtim.tv_nsec;
    census->is_out_of_memory |= !array_push(&census->stored, stored);
}

static bool visit(void *context, const char *name) {
    Census *census = context;
    if (strncmp(name, CLAIM_PREFIX, strlen(CLAIM_PREFIX)) != 0) {
        note_stored(census, name);
    } else if (!remove_if_free(census->folder, name)) {
        read_claim(census, name);
    }
    return !census->is_out_of_memory;
}

// Sorts the claims, too.
static uint64_t count_claimed_bytes(Census *census) {
    Content *claimed = census->claimed.items;
    if (census->claimed.count > 0) {
        qsort(claimed, census->claimed.count, sizeof *claimed, content_hash_compare);
    }
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < census->claimed.count; i++) {
        if (i == 0 || content_hash_compare(&claimed[i - 1], &claimed[i]) != 0) {
            bytes += room_for(claimed[i].size);
        }
    }
    return bytes;
}

// A claim covers the file and its first part. Further parts are copies by other clients.
static bool is_claimed(const Census *census, const Stored *stored) {
    const char *suffix = stored->name + HEX_DIGITS;
    return (!*suffix || strcmp(suffix, ".part0") == 0) && census->claimed.count > 0 &&
           bsearch(&stored->hash, census->claimed.items, census->claimed.count, sizeof(Content),
                   content_hash_compare);
}

static int newest_first(const void *a, const void *b) {
    const double first = ((const Stored *)a)->used_at, second = ((const Stored *)b)->used_at;
    return (first < second) - (first > second);
}

static void evict(Census *census, uint64_t room) {
    if (census->stored.count > 0) {
        qsort(census->stored.items, census->stored.count, sizeof(Stored), newest_first);
    }
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < census->stored.count; i++) {
        const Stored *stored = &census->stored.items[i];
        if (!is_claimed(census, stored) && (bytes += stored->bytes) > room) {
            remove_if_free(census->folder, stored->name);
        }
    }
}

Status eviction_run(int folder, const char *path, uint64_t bytes_max, Error *error) {
    Census census = {.folder = folder};
    const int code = disk_list(path, visit, &census);
    const uint64_t claimed = count_claimed_bytes(&census);
    Status status = STATUS_OK;
    if (code != 0 || census.is_out_of_memory) {
        status = error_set(error, STATUS_SYSTEM, "%s: cannot list the cache: %s", path,
                           uv_strerror(code ? code : UV_ENOMEM));
    } else if (claimed > bytes_max) {
        status = error_set(error, STATUS_FULL,
                           "%s: this game and any others being played need %" PRIu64
                           " MiB of cache, and the cap is %" PRIu64 "; raise it, or close those",
                           path, (claimed + (1 << 20) - 1) >> 20, bytes_max >> 20);
    } else {
        evict(&census, bytes_max - claimed);
    }
    array_free(&census.claimed);
    array_free(&census.stored);
    return status;
}
