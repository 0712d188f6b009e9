#include "client/sound/speaker.h"

#include <math.h>
#include <string.h>

#include "client/sound/mixdown.h"
#include "client/sound/shelf.h"
#include "shared/base/hash.h"

#define LATE_SECONDS_MAX 0.3 // Any later, and an effect would seem to belong to something else.
#define FRESH_SECONDS 1.0    // Music that began within this long is played from its start.

enum { BUFFER_FRAMES = 512, VOLUME_KEY_STEP = 10, MISSING_NAMES_MAX = 64 };

struct Speaker {
    SpeakerOptions options;
    SoundList sounds;
    void *alsa; // The library, where there is one.
    bool has_audio;
    bool is_open;
    Shelf *shelf;
    SDL_mutex *lock; // Guards the mixdown, which the device's thread renders.
    Mixdown mixdown;
    Unpacker unpacker;

    uint64_t declared_hash; // Of the music's declaration, or zero for none.
    Music music;            // The last that was not silence.
    const ListedSound *wanted;
    const ListedSound *playing;
    float fade_in_seconds;

    uint32_t missing_count;
    uint64_t missing[MISSING_NAMES_MAX]; // Hashes of the names that have been warned of.
};

// The device

static void SDLCALL render(void *context, Uint8 *stream, int size) {
    Speaker *speaker = context;
    SDL_LockMutex(speaker->lock);
    mixdown_render(&speaker->mixdown, (int16_t *)(void *)stream,
                   (uint32_t)((size_t)size / (2 * sizeof(int16_t))));
    SDL_UnlockMutex(speaker->lock);
}

// Squared, so that each step of the keys sounds about as large as the last.
static float master_gain(const SpeakerOptions *options) {
    const float share = options->is_muted ? 0 : (float)options->volume_percent / 100;
    return share * share;
}

typedef void AlsaComplaint(const char *file, int line, const char *function, int code,
                           const char *format, ...);

static void ignore_complaint(const char *file, int line, const char *function, int code,
                             const char *format, ...) {
    (void)file, (void)line, (void)function, (void)code, (void)format;
}

// ALSA prints a trace of its own for each failure that SDL then reports to us in one line.
static void *quieten_alsa(void) {
    void *alsa = SDL_LoadObject("libasound.so.2");
    void *symbol = alsa ? SDL_LoadFunction(alsa, "snd_lib_error_set_handler") : NULL;
    if (symbol) {
        int (*set_handler)(AlsaComplaint *) = NULL;
        memcpy((void *)&set_handler, (const void *)&symbol, sizeof set_handler);
        set_handler(ignore_complaint);
    }
    return alsa;
}

static bool open_device(Speaker *speaker) {
    speaker->alsa = quieten_alsa();
    speaker->lock = SDL_CreateMutex();
    speaker->has_audio = speaker->lock && SDL_InitSubSystem(SDL_INIT_AUDIO) == 0;
    speaker->is_open = speaker->has_audio && Mix_OpenAudioDevice(MIXDOWN_RATE, AUDIO_S16SYS, 2,
                                                                 BUFFER_FRAMES, NULL, 0) == 0;
    if (!speaker->is_open) {
        log_write(speaker->options.log, LOG_INFO, "playing without sound: %s", SDL_GetError());
        return false;
    }
    speaker->mixdown.master.level = speaker->mixdown.master.target = master_gain(&speaker->options);
    Mix_SetPostMix(render, speaker);
    return true;
}

// Destroys a speaker that has nothing to play.
static Speaker *stock(Speaker *speaker) {
    const SpeakerOptions *options = &speaker->options;
    Error error;
    if (sound_list_make(options->folder, &speaker->sounds, &error) != STATUS_OK) {
        log_write(options->log, LOG_WARNING, "playing without sound: %s", error.message);
    } else if (speaker->sounds.count > 0 && (speaker->is_open || open_device(speaker))) {
        speaker->shelf = shelf_create(options->folder, &speaker->sounds, options->log);
    }
    if (!speaker->shelf) {
        speaker_destroy(speaker);
        return NULL;
    }
    return speaker;
}

Speaker *speaker_create(const SpeakerOptions *options) {
    Speaker *speaker = calloc(1, sizeof *speaker);
    if (!speaker) {
        return NULL;
    }
    speaker->options = *options;
    return stock(speaker);
}

void speaker_stop_music(Speaker *speaker) {
    if (speaker) {
        Mix_HaltMusic();
        speaker->wanted = speaker->playing = NULL;
        speaker->declared_hash = 0;
    }
}

Speaker *speaker_renew(Speaker *speaker, const SpeakerOptions *options) {
    if (!speaker) {
        return speaker_create(options);
    }
    speaker_stop_music(speaker);
    SDL_LockMutex(speaker->lock); // Effects that are sounding point into the shelf.
    speaker->mixdown = (Mixdown){.master = speaker->mixdown.master};
    SDL_UnlockMutex(speaker->lock);
    shelf_destroy(speaker->shelf);
    array_free(&speaker->sounds);
    speaker->shelf = NULL;
    speaker->options.folder = options->folder;
    return stock(speaker);
}

void speaker_destroy(Speaker *speaker) {
    if (!speaker) {
        return;
    }
    if (speaker->is_open) {
        Mix_HaltMusic();
        Mix_SetPostMix(NULL, NULL);
        shelf_destroy(speaker->shelf);
        Mix_CloseAudio();
        Mix_Quit();
    }
    if (speaker->has_audio) {
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    }
    SDL_DestroyMutex(speaker->lock);
    reader_free_unpacker(&speaker->unpacker);
    array_free(&speaker->sounds);
    SDL_UnloadObject(speaker->alsa);
    free(speaker);
}

bool speaker_has_loaded(Speaker *speaker) {
    return !speaker || shelf_has_loaded(speaker->shelf);
}

static void aim(Speaker *speaker, Ramp *ramp, float target, float seconds) {
    SDL_LockMutex(speaker->lock);
    mixdown_aim(ramp, target, seconds);
    SDL_UnlockMutex(speaker->lock);
}

void speaker_handle(Speaker *speaker, const SDL_Event *event) {
    if (!speaker || event->type != SDL_KEYDOWN) {
        return;
    }
    SpeakerOptions *options = &speaker->options;
    const SDL_Keycode key = event->key.keysym.sym;
    if (key == SDLK_F6 && !event->key.repeat) {
        options->is_muted = !options->is_muted;
    } else if (key == SDLK_F7 || key == SDLK_F8) {
        const int step = key == SDLK_F7 ? -VOLUME_KEY_STEP : VOLUME_KEY_STEP;
        const int percent = (int)options->volume_percent + step;
        options->volume_percent = (uint32_t)SDL_clamp(percent, 0, 100);
        options->is_muted &= key == SDLK_F7;
    } else {
        return;
    }
    aim(speaker, &speaker->mixdown.master, master_gain(options), 0);
    log_write(options->log, LOG_INFO, "volume %u%%%s", options->volume_percent,
              options->is_muted ? ", muted" : "");
}

// Effects

static const ListedSound *find(Speaker *speaker, const char *name) {
    const ListedSound *sound = sound_list_find(&speaker->sounds, name);
    if (sound || speaker->missing_count == MISSING_NAMES_MAX) {
        return sound;
    }
    const uint64_t hash = hash_add_bytes(0, name, strlen(name));
    for (uint32_t i = 0; i < speaker->missing_count; i++) {
        if (speaker->missing[i] == hash) {
            return NULL;
        }
    }
    speaker->missing[speaker->missing_count++] = hash;
    log_write(speaker->options.log, LOG_WARNING,
              "this copy of the game has no sound \"%s\"; get the server's copy", name);
    return NULL;
}

static void play_effect(Speaker *speaker, const Event *event, const Listener *listener) {
    SoundEffect effect;
    const ListedSound *sound = sound_decode_effect(event->payload, &speaker->unpacker, &effect)
                                   ? find(speaker, effect.name)
                                   : NULL;
    const Mix_Chunk *chunk = sound ? shelf_effect(speaker->shelf, sound) : NULL;
    if (!chunk) {
        return;
    }
    const Balance balance = listener_hear(listener, event);
    SDL_LockMutex(speaker->lock);
    mixdown_start(&speaker->mixdown, (Effect){.samples = (const int16_t *)(const void *)chunk->abuf,
                                              .frames = chunk->alen / (2 * sizeof(int16_t)),
                                              .left = balance.left * effect.volume,
                                              .right = balance.right * effect.volume});
    SDL_UnlockMutex(speaker->lock);
}

// Music

// The huds come last, and the player's own last of all.
static const Blob *declared_music(const Picture *picture) {
    for (uint32_t i = picture->count; i-- > 0;) {
        const PictureNode *node = picture->nodes[i];
        if (node->parent != PICTURE_NO_PARENT) {
            i = node->parent + 1;
        } else if (node->appearance.declared[DECLARED_MUSIC]) {
            return node->appearance.declared[DECLARED_MUSIC];
        }
    }
    return NULL;
}

static void change_music(Speaker *speaker, const Blob *declared) {
    Music music;
    const bool is_named = declared && sound_decode_music(declared, &music) && music.name[0];
    speaker->wanted = is_named ? find(speaker, music.name) : NULL;
    speaker->music = is_named ? music : speaker->music;
    const bool replaces =
        speaker->wanted && speaker->playing && speaker->wanted != speaker->playing;
    speaker->fade_in_seconds = speaker->music.fade_seconds / (replaces ? 2 : 1);
    if (speaker->playing) {
        aim(speaker, &speaker->mixdown.music,
            speaker->wanted == speaker->playing ? speaker->music.volume : 0,
            speaker->fade_in_seconds);
    }
}

static bool has_faded_out(Speaker *speaker) {
    SDL_LockMutex(speaker->lock);
    const bool is_silent = speaker->mixdown.music.level == 0;
    SDL_UnlockMutex(speaker->lock);
    return is_silent;
}

static void start_music(Speaker *speaker, const Picture *picture) {
    double length;
    Mix_Music *stream = shelf_music(speaker->shelf, speaker->wanted, &length);
    if (!stream) {
        return;
    }
    const double age = (picture->tick - speaker->music.start_tick) / picture->tick_rate;
    const bool is_fresh = age < FRESH_SECONDS + (double)speaker->music.fade_seconds / 2;
    speaker->playing = speaker->wanted;
    aim(speaker, &speaker->mixdown.music, speaker->music.volume, speaker->fade_in_seconds);
    if (Mix_FadeInMusicPos(stream, -1, 0, is_fresh ? 0 : fmod(age, length)) != 0 &&
        Mix_PlayMusic(stream, -1) != 0) {
        log_write(speaker->options.log, LOG_WARNING, "%s: this sound cannot be played (%s)",
                  speaker->playing->file->path, Mix_GetError());
    }
}

static void follow_music(Speaker *speaker, const Picture *picture) {
    const Blob *declared = declared_music(picture);
    const uint64_t hash = declared ? declared->hash : 0;
    if (hash != speaker->declared_hash) {
        speaker->declared_hash = hash;
        change_music(speaker, declared);
    }
    if (speaker->playing && speaker->playing != speaker->wanted && has_faded_out(speaker)) {
        Mix_HaltMusic();
        speaker->playing = NULL;
    }
    if (speaker->wanted && !speaker->playing) {
        start_music(speaker, picture);
    }
}

void speaker_play(Speaker *speaker, const Picture *picture, const Listener *listener) {
    if (!speaker) {
        return;
    }
    for (uint32_t i = 0; i < picture->event_count; i++) {
        const Event *event = &picture->events[i];
        if (event->kind == EVENT_SOUND &&
            picture->tick - event->tick <= LATE_SECONDS_MAX * picture->tick_rate) {
            play_effect(speaker, event, listener);
        }
    }
    follow_music(speaker, picture);
}
