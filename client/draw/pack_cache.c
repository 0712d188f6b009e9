// A file is a header, the frames, the cuts, each page's pixels, and a checksum of all that. Numbers
// are in this machine's byte order, so the version of another's file does not match.
#include "client/draw/pack_cache.h"

#include <sodium.h>
#include <stdio.h>
#include <time.h>
#include <uv.h>

#include "shared/base/array.h"
#include "shared/base/hash.h"

#define SUFFIX ".pack"

enum { KEY_LETTERS = 2 * sizeof(PackKey), NAME_BYTES = 96, DISK_BLOCK_BYTES = 4096 };

typedef struct {
    char magic[8];
    uint32_t version;
    PackKey key;
    uint32_t frame_count;
    uint32_t cut_count;
    Bins pages;
} Header;

typedef struct {
    SDL_RWops *file;
    bool writes;
    uint64_t checksum;
} Stream;

PackCache pack_cache_of_user(void) {
    static const struct {
        const char *variable, *below;
    } places[] = {
        {"JUGGLER_CACHE", "atlases"},
#if defined(_WIN32)
        {"LOCALAPPDATA", "juggler/cache/atlases"},
#elif defined(__APPLE__)
        {"HOME", "Library/Caches/juggler/atlases"},
#else
        {"XDG_CACHE_HOME", "juggler/atlases"},
        {"HOME", ".cache/juggler/atlases"},
#endif
    };
    PackCache cache = {.bytes_max = PACK_CACHE_BYTES_USUAL};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *top = SDL_getenv(places[i].variable);
        if (top && *top) {
            const bool is_on =
                strcmp(top, "off") != 0 && disk_join(top, places[i].below, &cache.folder) == 0;
            return is_on ? cache : (PackCache){0};
        }
    }
    return cache;
}

static bool find_path(const PackCache *cache, PackKey key, const char *ending, DiskPath *out) {
    char letters[KEY_LETTERS + 1], name[NAME_BYTES];
    sodium_bin2hex(letters, sizeof letters, key.bytes, sizeof key.bytes);
    snprintf(name, sizeof name, "%s" SUFFIX "%s", letters, ending);
    return cache->folder.text[0] && disk_join(cache->folder.text, name, out) == 0;
}

// Reads or writes. The checksum takes whole words, as pages are far too long to go by the byte.
static bool transfer(Stream *stream, void *bytes, size_t size) {
    const size_t moved = size == 0        ? 0
                         : stream->writes ? SDL_RWwrite(stream->file, bytes, 1, size)
                                          : SDL_RWread(stream->file, bytes, 1, size);
    uint64_t checksum = stream->checksum;
    size_t done = 0;
    for (uint64_t word; done + sizeof word <= moved; done += sizeof word) {
        memcpy(&word, (const char *)bytes + done, sizeof word);
        checksum = hash_add(checksum, word);
    }
    stream->checksum = hash_add_bytes(checksum, (const char *)bytes + done, moved - done);
    return moved == size;
}

static size_t page_bytes(SDL_Point size) {
    return (size_t)size.x * (size_t)size.y * sizeof(SDL_Color);
}

// All that follows the header.
static bool transfer_body(Stream *stream, const Header *header, const Pack *pack) {
    bool is_whole = transfer(stream, pack->frames, pack->frame_count * sizeof *pack->frames) &&
                    transfer(stream, pack->cuts, pack->cut_count * sizeof *pack->cuts);
    for (uint32_t i = 0; is_whole && i < pack->page_count; i++) {
        is_whole = transfer(stream, pack->pages[i].pixels, page_bytes(header->pages.sizes[i]));
    }
    const uint64_t expected = stream->checksum;
    uint64_t stored = expected;
    return is_whole && transfer(stream, &stored, sizeof stored) && stored == expected;
}

static Header begin_header(PackKey key, uint32_t frame_count) {
    return (Header){
        .magic = "JUGPACK", .version = PACK_CACHE_VERSION, .key = key, .frame_count = frame_count};
}

// Of the file that has this header; zero if no pack could have it.
static uint64_t file_bytes(const Header *header) {
    if (header->pages.count == 0 || header->pages.count > BINS_MAX) {
        return 0;
    }
    uint64_t bytes = sizeof *header + (uint64_t)header->frame_count * sizeof(PackFrame) +
                     (uint64_t)header->cut_count * sizeof(PackCut) + sizeof(uint64_t);
    for (uint32_t i = 0; i < header->pages.count; i++) {
        const SDL_Point size = header->pages.sizes[i];
        if (SDL_min(size.x, size.y) < PAGE_WHITE_SIDE || SDL_max(size.x, size.y) > PAGE_SIDE_MAX) {
            return 0;
        }
        bytes += page_bytes(size);
    }
    return bytes;
}

static bool make_room(const Header *header, Pack *pack) {
    pack->frame_count = header->frame_count;
    pack->cut_count = header->cut_count;
    pack->frames = calloc((size_t)pack->frame_count + 1, sizeof *pack->frames);
    pack->cuts = calloc((size_t)pack->cut_count + 1, sizeof *pack->cuts);
    bool has_room = pack->frames && pack->cuts;
    for (uint32_t i = 0; has_room && i < header->pages.count; i++) {
        const SDL_Point size = header->pages.sizes[i];
        has_room = image_create(size.x, size.y, &pack->pages[pack->page_count++]);
    }
    return has_room;
}

static bool refers_to_itself(const Pack *pack) {
    for (const PackFrame *frame = pack->frames; frame < pack->frames + pack->frame_count; frame++) {
        if ((uint64_t)frame->first_cut + frame->cut_count > pack->cut_count) {
            return false;
        }
    }
    for (uint32_t i = 0; i < pack->cut_count; i++) {
        if (pack->cuts[i].page >= pack->page_count) {
            return false;
        }
    }
    return true;
}

bool pack_cache_read(const PackCache *cache, PackKey key, uint32_t frame_count, Pack *out) {
    *out = (Pack){0};
    DiskPath path;
    const bool exists = find_path(cache, key, "", &path) && disk_is(path.text, DISK_FILE);
    Stream stream = {.file = exists ? SDL_RWFromFile(path.text, "rb") : NULL};
    if (!stream.file) {
        return false;
    }
    const Header expected = begin_header(key, frame_count);
    Header header;
    const bool is_sound = transfer(&stream, &header, sizeof header) &&
                          memcmp(&header, &expected, offsetof(Header, cut_count)) == 0 &&
                          file_bytes(&header) == (uint64_t)SDL_RWsize(stream.file) &&
                          make_room(&header, out) && transfer_body(&stream, &header, out) &&
                          refers_to_itself(out);
    SDL_RWclose(stream.file);
    if (!is_sound) {
        pack_free(out);
        return false;
    }
    uv_fs_t request;
    const double now = (double)time(NULL);
    uv_fs_utime(NULL, &request, path.text, now, now, NULL); // So that pruning spares it.
    uv_fs_req_cleanup(&request);
    return true;
}

static void remove_file(const char *path) {
    uv_fs_t request;
    uv_fs_unlink(NULL, &request, path, NULL);
    uv_fs_req_cleanup(&request);
}

void pack_cache_write(const PackCache *cache, PackKey key, const Pack *pack) {
    Header header = begin_header(key, pack->frame_count);
    header.cut_count = pack->cut_count;
    header.pages.count = pack->page_count;
    for (uint32_t i = 0; i < pack->page_count; i++) {
        header.pages.sizes[i] = (SDL_Point){pack->pages[i].width, pack->pages[i].height};
    }
    char writer[48];
    snprintf(writer, sizeof writer, ".%ld-%lu", (long)uv_os_getpid(), SDL_ThreadID());
    DiskPath path, draft;
    if (file_bytes(&header) > cache->bytes_max || !find_path(cache, key, "", &path) ||
        !find_path(cache, key, writer, &draft) || disk_make_folders(cache->folder.text) != 0) {
        return;
    }
    Stream stream = {.file = SDL_RWFromFile(draft.text, "wb"), .writes = true};
    if (!stream.file) {
        return;
    }
    const bool is_whole =
        transfer(&stream, &header, sizeof header) && transfer_body(&stream, &header, pack);
    if (SDL_RWclose(stream.file) != 0 || !is_whole || disk_rename(draft.text, path.text) != 0) {
        remove_file(draft.text);
    }
}

typedef struct {
    char name[NAME_BYTES];
    uint64_t bytes;
    double used_at;
} Kept;

typedef struct {
    const char *folder;
    ARRAY(Kept) files;
} Listing;

// Drafts count too, so that one left by a crash goes in its turn. Nobody else's file does.
static bool note_file(void *context, const char *name) {
    Listing *listing = context;
    DiskPath path;
    if (strspn(name, "0123456789abcdef") != KEY_LETTERS || strlen(name) >= NAME_BYTES ||
        strncmp(name + KEY_LETTERS, SUFFIX, strlen(SUFFIX)) != 0 ||
        disk_join(listing->folder, name, &path) != 0) {
        return true;
    }
    uv_fs_t request;
    const bool exists = uv_fs_lstat(NULL, &request, path.text, NULL) == 0;
    Kept kept = {0};
    if (exists) {
        const uv_stat_t *facts = &request.statbuf;
        kept.bytes = SDL_max(facts->st_size, DISK_BLOCK_BYTES);
        kept.used_at = (double)facts->st_mtim.tv_sec + (double)facts->st_mtim.tv_nsec / 1e9;
        memcpy(kept.name, name, strlen(name) + 1);
    }
    uv_fs_req_cleanup(&request);
    return !exists || array_push(&listing->files, kept);
}

static int newer_first(const void *a, const void *b) {
    const Kept *first = a, *second = b;
    return (first->used_at < second->used_at) - (first->used_at > second->used_at);
}

void pack_cache_prune(const PackCache *cache) {
    Listing listing = {.folder = cache->folder.text};
    if (cache->folder.text[0]) {
        disk_list(listing.folder, note_file, &listing);
    }
    if (listing.files.count > 0) {
        qsort(listing.files.items, listing.files.count, sizeof(Kept), newer_first);
    }
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < listing.files.count; i++) {
        const Kept *kept = &listing.files.items[i];
        DiskPath path;
        bytes += kept->bytes;
        if (bytes > cache->bytes_max && disk_join(listing.folder, kept->name, &path) == 0) {
            remove_file(path.text);
        }
    }
    array_free(&listing.files);
}
