#include "client/sound/shelf.h"

#include <stdatomic.h>

#include "client/sound/mixdown.h"
#include "shared/content/sound_info.h"

enum { EFFECT_MIB_MAX = 256, FRAME_BYTES = 2 * sizeof(int16_t) };
enum { SPARE_BYTES = MIXDOWN_RATE * FRAME_BYTES }; // Decoders pad the end, by far less than this.

typedef struct {
    Mix_Chunk *effect;
    bool is_damaged;
} Item;

// While there is a thread, `items` is its own if it is loading the effects, and `music` otherwise.
struct Shelf {
    const Folder *folder;
    const SoundList *sounds;
    const Log *log;
    SDL_Thread *thread;
    atomic_bool is_done;
    atomic_bool is_abandoned;
    bool has_loaded;
    struct {
        const ListedSound *sound;
        Blob *file; // It is decoded from here as it plays.
        Mix_Music *stream;
        double seconds;
    } music;
    Item items[];
};

static Item *item_of(Shelf *shelf, const ListedSound *sound) {
    return &shelf->items[sound - shelf->sounds->items];
}

static Blob *read_file(Shelf *shelf, const ListedSound *sound, double *seconds) {
    Blob *file = NULL;
    Error error;
    if (sound_info_read(shelf->folder, sound->file->path, seconds, &file, &error) != STATUS_OK) {
        item_of(shelf, sound)->is_damaged = true;
        log_write(shelf->log, LOG_WARNING, "%s", error.message);
    }
    return file;
}

static void refuse(Shelf *shelf, const ListedSound *sound) {
    item_of(shelf, sound)->is_damaged = true;
    log_write(shelf->log, LOG_WARNING, "%s: this sound cannot be played (%s); export it again",
              sound->file->path, Mix_GetError());
}

// Gives the bytes that it decoded, which a file can understate.
static double decode_effect(Shelf *shelf, const ListedSound *sound, const Blob *file,
                            double promised) {
    Item *item = item_of(shelf, sound);
    item->effect = Mix_LoadWAV_RW(SDL_RWFromConstMem(file->bytes, (int)file->size), true);
    if (!item->effect) {
        refuse(shelf, sound);
        return promised;
    }
    const double bytes = item->effect->alen;
    if (bytes > promised + SPARE_BYTES) {
        Mix_FreeChunk(item->effect);
        item->effect = NULL;
        Mix_SetError("it is longer than it says");
        refuse(shelf, sound);
    }
    return bytes;
}

// The mixer is locked while it decodes an Ogg file, so all of this comes before anything plays.
static int load_effects(void *context) {
    Shelf *shelf = context;
    double bytes_left = (double)EFFECT_MIB_MAX * (1 << 20);
    for (uint32_t i = 0; i < shelf->sounds->count && !shelf->is_abandoned; i++) {
        const ListedSound *sound = &shelf->sounds->items[i];
        double seconds;
        Blob *file = read_file(shelf, sound, &seconds);
        if (file && seconds <= SOUND_EFFECT_SECONDS_MAX) {
            const double promised = seconds * MIXDOWN_RATE * FRAME_BYTES;
            bytes_left -=
                promised <= bytes_left ? decode_effect(shelf, sound, file, promised) : promised;
        }
        blob_release(file);
    }
    if (bytes_left < 0) {
        log_write(shelf->log, LOG_WARNING,
                  "the game's effects take more than %d MiB, so some are silent; shorten them",
                  EFFECT_MIB_MAX);
    }
    shelf->is_done = true;
    return 0;
}

static int load_music(void *context) {
    Shelf *shelf = context;
    Blob *file = shelf->music.file = read_file(shelf, shelf->music.sound, &shelf->music.seconds);
    if (file) {
        shelf->music.stream =
            Mix_LoadMUS_RW(SDL_RWFromConstMem(file->bytes, (int)file->size), true);
        if (!shelf->music.stream) {
            refuse(shelf, shelf->music.sound);
        }
    }
    shelf->is_done = true;
    return 0;
}

static void begin(Shelf *shelf, SDL_ThreadFunction work) {
    shelf->is_done = false;
    shelf->thread = SDL_CreateThread(work, "sounds", shelf);
    if (!shelf->thread) {
        work(shelf);
    }
}

static bool is_idle(Shelf *shelf) {
    if (shelf->thread && shelf->is_done) {
        SDL_WaitThread(shelf->thread, NULL);
        shelf->thread = NULL;
    }
    return !shelf->thread;
}

Shelf *shelf_create(const Folder *folder, const SoundList *sounds, const Log *log) {
    Shelf *shelf = calloc(1, sizeof *shelf + sounds->count * sizeof *shelf->items);
    if (shelf) {
        shelf->folder = folder;
        shelf->sounds = sounds;
        shelf->log = log;
        begin(shelf, load_effects);
    }
    return shelf;
}

static void drop_music(Shelf *shelf) {
    Mix_FreeMusic(shelf->music.stream);
    blob_release(shelf->music.file);
    shelf->music.stream = NULL;
    shelf->music.file = NULL;
}

void shelf_destroy(Shelf *shelf) {
    if (!shelf) {
        return;
    }
    shelf->is_abandoned = true;
    SDL_WaitThread(shelf->thread, NULL);
    drop_music(shelf);
    for (uint32_t i = 0; i < shelf->sounds->count; i++) {
        Mix_FreeChunk(shelf->items[i].effect);
    }
    free(shelf);
}

bool shelf_has_loaded(Shelf *shelf) {
    shelf->has_loaded = shelf->has_loaded || is_idle(shelf);
    return shelf->has_loaded;
}

const Mix_Chunk *shelf_effect(Shelf *shelf, const ListedSound *sound) {
    return shelf_has_loaded(shelf) ? item_of(shelf, sound)->effect : NULL;
}

Mix_Music *shelf_music(Shelf *shelf, const ListedSound *sound, double *seconds) {
    if (!shelf_has_loaded(shelf) || !is_idle(shelf) || item_of(shelf, sound)->is_damaged) {
        return NULL;
    }
    if (shelf->music.sound != sound) {
        drop_music(shelf);
        shelf->music.sound = sound;
        begin(shelf, load_music);
        return NULL;
    }
    *seconds = shelf->music.seconds;
    return shelf->music.stream;
}
