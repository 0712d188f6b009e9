// Plays the effects and the music of a game's pictures. With no audio device, or a game that has
// no sounds, it does nothing. SDL2_mixer has one device, so there is one speaker at a time.
#pragma once

#include <SDL.h>
#include <stdbool.h>
#include <stdint.h>

#include "client/sound/listener.h"
#include "shared/base/log.h"
#include "shared/content/folder.h"
#include "shared/node/picture.h"

typedef struct Speaker Speaker;

typedef struct {
    const Folder *folder; // It outlives the speaker, as does the log.
    const Log *log;
    uint32_t volume_percent;
    bool is_muted;
} SpeakerOptions;

// Begins to load the sounds, on another thread. NULL if nothing can be played, which is no error:
// every function here accepts that.
Speaker *speaker_create(const SpeakerOptions *options);
void speaker_destroy(Speaker *speaker);

// Plays the sounds of another folder, at the same volume, so that the former may be closed. Music
// takes up again where the match has come to. Use what it returns in place of `speaker`; the rest
// of `options` matters only if that was NULL.
MUST_USE Speaker *speaker_renew(Speaker *speaker, const SpeakerOptions *options);

bool speaker_has_loaded(Speaker *speaker); // Until then, effects are passed over.

void speaker_handle(Speaker *speaker, const SDL_Event *event); // The keys for volume and mute.

// Stops the music at once. The next picture that declares any starts it where that picture is.
void speaker_stop_music(Speaker *speaker);

// Give it every picture, once, even one that is not drawn.
void speaker_play(Speaker *speaker, const Picture *picture, const Listener *listener);
