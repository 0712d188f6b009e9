#include "client/fetch/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "client/fetch/eviction.h"
#include "shared/base/file_system.h"

enum { NAME_BYTES = 96, READ_BYTES = 32 << 10, WRITERS_MAX = 1000 };

typedef struct {
    char text[NAME_BYTES];
} Name;

struct Cache {
    DiskPath path;
    int folder, claim; // Or -1.
    Name claim_name;
};

struct CachePart {
    crypto_generichash_state hashing;
    const Cache *cache;
    Content content;
    Name name;
    int file;
    uint32_t size;
};

static Status refused(const Cache *cache, int code, Error *error) {
    return error_set(error, STATUS_SYSTEM,
                     "%s: cannot keep downloads there: %s; mend that, or set JUGGLER_CACHE to "
                     "another folder",
                     cache->path.text, uv_strerror(code));
}

static int last_code(void) {
    return uv_translate_sys_error(errno ? errno : EIO);
}

// Downloads cannot do without a folder, so "off", which stops atlases being kept, is passed over.
static bool find_user_folder(DiskPath *out) {
    static const struct {
        const char *variable, *below;
    } places[] = {
        {"JUGGLER_CACHE", "downloads"},
        {"XDG_CACHE_HOME", "juggler/downloads"},
        {"HOME", ".cache/juggler/downloads"},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *top = getenv(places[i].variable);
        if (top && *top && strcmp(top, "off") != 0) {
            return disk_join(top, places[i].below, out) == 0;
        }
    }
    return false;
}

static int write_all(int file, const void *bytes, size_t size) {
    return uv_translate_sys_error(file_system_write_all(file, bytes, size));
}

static int write_claim(Cache *cache, const Content *contents, uint32_t count) {
    snprintf(cache->claim_name.text, NAME_BYTES, CLAIM_PREFIX "%08x%08x", randombytes_random(),
             randombytes_random());
    cache->claim = openat(cache->folder, cache->claim_name.text,
                          O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (cache->claim < 0 || flock(cache->claim, LOCK_EX) != 0) {
        return last_code();
    }
    return write_all(cache->claim, contents, count * sizeof *contents);
}

// The folder is locked meanwhile, so that no client evicts by a list that lacks this claim.
static Status claim(Cache *cache, uint64_t bytes_max, const Content *contents, uint32_t count,
                    Error *error) {
    int code = disk_make_folders(cache->path.text);
    if (code != 0) {
        return refused(cache, code, error);
    }
    cache->folder = open(cache->path.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (cache->folder < 0 || flock(cache->folder, LOCK_EX) != 0) {
        return refused(cache, last_code(), error);
    }
    code = write_claim(cache, contents, count);
    const Status status = code ? refused(cache, code, error)
                               : eviction_run(cache->folder, cache->path.text, bytes_max, error);
    flock(cache->folder, LOCK_UN);
    return status;
}

Status cache_open(const char *folder, uint64_t bytes_max, const Content *contents, uint32_t count,
                  Cache **out, Error *error) {
    *out = NULL;
    DiskPath path = {0};
    if (folder) {
        snprintf(path.text, sizeof path.text, "%s", folder);
    }
    if ((!folder && !find_user_folder(&path)) ||
        strlen(path.text) + NAME_BYTES >= sizeof path.text) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no folder to keep downloads in; set JUGGLER_CACHE to one");
    }
    Cache *cache = malloc(sizeof *cache);
    if (!cache) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the cache");
    }
    *cache = (Cache){.path = path, .folder = -1, .claim = -1};
    const Status status = claim(cache, bytes_max, contents, count, error);
    if (status != STATUS_OK) {
        cache_close(cache);
        return status;
    }
    *out = cache;
    return STATUS_OK;
}

void cache_close(Cache *cache) {
    if (!cache) {
        return;
    }
    if (cache->claim >= 0) {
        unlinkat(cache->folder, cache->claim_name.text, 0);
        close(cache->claim);
    }
    if (cache->folder >= 0) {
        close(cache->folder);
    }
    free(cache);
}

static Name name_of(const ContentHash *hash) {
    Name name;
    sodium_bin2hex(name.text, sizeof name.text, hash->bytes, CONTENT_HASH_BYTES);
    return name;
}

DiskPath cache_place(const Cache *cache, const ContentHash *hash) {
    DiskPath place;
    const int code = disk_join(cache->path.text, name_of(hash).text, &place);
    REQUIRE(code == 0); // cache_open left room.
    return place;
}

// Starts a hash with the file's bytes, and gives their number. It stops soon after `most`.
static uint64_t hash_file(int file, uint32_t most, crypto_generichash_state *hashing) {
    crypto_generichash_init(hashing, NULL, 0, CONTENT_HASH_BYTES);
    uint8_t bytes[READ_BYTES];
    uint64_t total = 0;
    for (ssize_t size; total <= most && (size = read(file, bytes, sizeof bytes)) > 0;) {
        crypto_generichash_update(hashing, bytes, (size_t)size);
        total += (uint64_t)size;
    }
    return total;
}

static bool ends_as(crypto_generichash_state *hashing, const ContentHash *expected) {
    ContentHash hash;
    crypto_generichash_final(hashing, hash.bytes, CONTENT_HASH_BYTES);
    return content_hash_compare(&hash, expected) == 0;
}

bool cache_holds(const Cache *cache, const Content *content) {
    const int file = openat(cache->folder, name_of(&content->hash).text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    crypto_generichash_state hashing;
    const bool holds = hash_file(file, content->size, &hashing) == content->size &&
                       ends_as(&hashing, &content->hash);
    if (holds) {
        futimens(file, NULL);
    }
    close(file);
    return holds;
}

// Its last writer may have finished and renamed it between our opening and our locking.
static bool lock_part(const CachePart *part) {
    struct stat opened, named;
    return flock(part->file, LOCK_EX | LOCK_NB) == 0 && fstat(part->file, &opened) == 0 &&
           fstatat(part->cache->folder, part->name.text, &named, 0) == 0 &&
           opened.st_ino == named.st_ino;
}

static int open_free_part(CachePart *part) {
    for (int writer = 0; writer < WRITERS_MAX; writer++) {
        snprintf(part->name.text, NAME_BYTES, "%.64s.part%d", name_of(&part->content.hash).text,
                 writer);
        part->file = openat(part->cache->folder, part->name.text,
                            O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, 0600);
        if (part->file < 0) {
            return last_code();
        }
        if (lock_part(part)) {
            return 0;
        }
        close(part->file);
        part->file = -1;
    }
    return UV_EBUSY;
}

static int take_up(CachePart *part) {
    const uint64_t size = hash_file(part->file, part->content.size, &part->hashing);
    if (size <= part->content.size) {
        part->size = (uint32_t)size;
        return 0;
    }
    crypto_generichash_init(&part->hashing, NULL, 0, CONTENT_HASH_BYTES);
    return ftruncate(part->file, 0) == 0 ? 0 : last_code();
}

Status cache_part_open(const Cache *cache, const Content *content, CachePart **out, Error *error) {
    *out = NULL;
    CachePart *part = aligned_alloc(_Alignof(CachePart), sizeof *part);
    if (!part) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a download");
    }
    *part = (CachePart){.cache = cache, .content = *content, .file = -1};
    int code = open_free_part(part);
    code = code ? code : take_up(part);
    if (code != 0) {
        cache_part_close(part);
        return refused(cache, code, error);
    }
    *out = part;
    return STATUS_OK;
}

void cache_part_close(CachePart *part) {
    if (part && part->file >= 0) {
        close(part->file);
    }
    free(part);
}

uint32_t cache_part_size(const CachePart *part) {
    return part->size;
}

Status cache_part_append(CachePart *part, const void *bytes, uint32_t size, Error *error) {
    REQUIRE(size <= part->content.size - part->size);
    const int code = write_all(part->file, bytes, size);
    crypto_generichash_update(&part->hashing, bytes, size);
    part->size += size;
    return code ? refused(part->cache, code, error) : STATUS_OK;
}

// Nothing is synced: a file that a power cut spoils fails its hash, and is fetched again.
Status cache_part_finish(CachePart *part, Error *error) {
    const int folder = part->cache->folder;
    if (!ends_as(&part->hashing, &part->content.hash)) {
        unlinkat(folder, part->name.text, 0);
        return error_set(error, STATUS_INVALID, "its bytes do not have the hash that was promised");
    }
    if (renameat(folder, part->name.text, folder, name_of(&part->content.hash).text) != 0) {
        return refused(part->cache, last_code(), error);
    }
    return STATUS_OK;
}
