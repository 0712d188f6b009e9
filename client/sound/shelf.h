// A game's sounds, ready to play. Files are read and decoded on another thread: every effect at the
// start, and music when it is asked for. Each file that cannot be played is warned of once.
#pragma once

#include <SDL_mixer.h>
#include <stdbool.h>

#include "shared/base/log.h"
#include "shared/content/sound_list.h"

typedef struct Shelf Shelf;

// The mixer must be open. It and all three must outlive the shelf. NULL when memory runs out.
Shelf *shelf_create(const Folder *folder, const SoundList *sounds, const Log *log);
void shelf_destroy(Shelf *shelf); // Waits for the file that is being loaded. Accepts NULL.

bool shelf_has_loaded(Shelf *shelf); // The effects.

// NULL while they are loading, and for a sound that is damaged or too long.
const Mix_Chunk *shelf_effect(Shelf *shelf, const ListedSound *sound);

// Never waits: NULL until it is loaded, so ask again, and for ever if it is damaged. It lasts until
// another is asked for, by when it must have been halted.
Mix_Music *shelf_music(Shelf *shelf, const ListedSound *sound, double *seconds);
