#include "client/draw/decoders.h"

#include <SDL_image.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SMALL_DRAWING_BYTES = 256 << 10, REHEARSAL_WAIT_SECONDS_MAX = 60 };
enum { PNG_SIGNATURE_BYTES = 8, PNG_CHUNK_OVERHEAD = 12 };

static SDL_Surface *rasterise(const Blob *svg, int width, int height) {
    SDL_RWops *source = SDL_RWFromConstMem(svg->bytes, (int)svg->size);
    SDL_Surface *surface = source ? IMG_LoadSizedSVG_RW(source, width, height) : NULL;
    if (source) {
        SDL_RWclose(source);
    }
    return surface;
}

// Editors write "stroke-dasharray:none" into every style.
static bool has_dashes(const Blob *svg) {
    static const char KEY[] = "dasharray";
    for (const char *at = (const char *)svg->bytes; (at = strstr(at, KEY));) {
        at += strlen(KEY);
        if (strncmp(at + strspn(at, ":=\"' "), "none", 4) != 0) {
            return true;
        }
    }
    return false;
}

static rlim_t mapped_bytes(void) { // Zero where the system does not say.
    char pages[32] = "";
    FILE *file = fopen("/proc/self/statm", "re");
    if (file) {
        pages[fread(pages, 1, sizeof pages - 1, file)] = '\0';
        fclose(file);
    }
    return strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

// In a copy of the process, which has only this thread.
static void rehearse(const Blob *svg, int width, int height, rlim_t mapped) {
    const rlim_t memory = mapped + ((rlim_t)DECODERS_DRAWING_MIB_MAX << 20) +
                          (rlim_t)width * (rlim_t)height * sizeof(SDL_Color);
    signal(SIGSEGV, SIG_DFL); // How it ends when memory runs out.
    close(STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU,
              &(struct rlimit){DECODERS_DRAWING_SECONDS_MAX, DECODERS_DRAWING_SECONDS_MAX});
    if (mapped > 0) {
        setrlimit(RLIMIT_AS, &(struct rlimit){memory, memory});
    }
    alarm(REHEARSAL_WAIT_SECONDS_MAX); // It may wait for a lock of a thread that it lacks.
    rasterise(svg, width, height);
}

// The rasteriser takes no limit and cannot be interrupted, so a copy of this process goes first. It
// answers through shared memory, as its exit status is lost to a program that ignores SIGCHLD. A
// system that will make no copy says nothing against the drawing.
static bool survives_rehearsal(const Blob *svg, int width, int height) {
    bool *has_finished =
        mmap(NULL, sizeof(bool), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (has_finished == MAP_FAILED) {
        return true;
    }
    const rlim_t mapped = mapped_bytes();
    const pid_t child = fork();
    if (child == 0) {
        rehearse(svg, width, height, mapped);
        *has_finished = true;
        _exit(0);
    }
    while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    const bool survives = child < 0 || *has_finished;
    munmap(has_finished, sizeof(bool));
    return survives;
}

// A rehearsal doubles the cost, so small drawings are spared it, unless they have dashes: nothing
// else makes work that the file's size does not bound.
SDL_Surface *decoders_rasterise(const Blob *svg, int width, int height) {
    if ((svg->size > SMALL_DRAWING_BYTES || has_dashes(svg)) &&
        !survives_rehearsal(svg, width, height)) {
        SDL_SetError("drawing it takes over %d seconds or %d MiB, so simplify its paths and dashes",
                     DECODERS_DRAWING_SECONDS_MAX, DECODERS_DRAWING_MIB_MAX);
        return NULL;
    }
    return rasterise(svg, width, height);
}

static SDL_Surface *load(const uint8_t *bytes, size_t size) {
    return IMG_Load_RW(SDL_RWFromConstMem(bytes, (int)size), true);
}

// libpng would inflate and keep up to a thousand comments of 8 MB each. A capital first letter
// marks the chunks that a picture needs.
static SDL_Surface *load_bare_png(const Blob *file) {
    uint8_t *bare = malloc(file->size);
    if (!bare) {
        SDL_OutOfMemory();
        return NULL;
    }
    size_t kept = PNG_SIGNATURE_BYTES;
    memcpy(bare, file->bytes, kept);
    for (size_t at = kept; at + PNG_CHUNK_OVERHEAD <= file->size;) {
        const uint8_t *chunk = file->bytes + at;
        uint32_t length;
        memcpy(&length, chunk, sizeof length);
        const size_t size =
            (size_t)SDL_min((uint64_t)SDL_SwapBE32(length) + PNG_CHUNK_OVERHEAD, file->size - at);
        if (chunk[4] < 'a' || memcmp(chunk + 4, "tRNS", 4) == 0) {
            memcpy(bare + kept, chunk, size);
            kept += size;
        }
        at += size;
    }
    SDL_Surface *surface = load(bare, kept);
    free(bare);
    return surface;
}

// Each scan goes over the whole picture, and takes only a dozen bytes to ask for.
static uint32_t count_jpeg_scans(const Blob *file) {
    uint32_t count = 0;
    for (uint32_t i = 1; i < file->size; i++) {
        count += file->bytes[i - 1] == 0xFF && file->bytes[i] == 0xDA;
    }
    return count;
}

SDL_Surface *decoders_load(const Blob *file) {
    if (file->size >= PNG_SIGNATURE_BYTES && memcmp(file->bytes, "\x89PNG", 4) == 0) {
        return load_bare_png(file);
    }
    if (file->bytes[0] == 0xFF && count_jpeg_scans(file) > DECODERS_JPEG_SCANS_MAX) {
        SDL_SetError("it has over %d progressive scans", DECODERS_JPEG_SCANS_MAX);
        return NULL;
    }
    return load(file->bytes, file->size);
}
