#include "shared/content/sound_list.h"

#include <string.h>

#include "shared/base/suggest.h"
#include "shared/base/utf8.h"
#include "shared/content/name.h"
#include "shared/content/sound_info.h"

static Status add(SoundList *list, const FolderFile *file, Error *error) {
    const char *slash = strrchr(file->path, '/');
    const char *name = slash ? slash + 1 : file->path;
    const size_t size = strlen(name) - strlen(".wav");
    if (size >= SOUND_NAME_BYTES || !utf8_is_valid(name, size)) {
        return error_set(error, STATUS_INVALID,
                         "%s: the name of a sound is at most %d bytes of UTF-8; rename it",
                         file->path, SOUND_NAME_BYTES - 1);
    }
    ListedSound sound = {.file = file};
    memcpy(sound.name, name, size);
    return array_push(list, sound)
               ? STATUS_OK
               : error_set(error, STATUS_NO_MEMORY, "no memory to list the sounds");
}

static int compare_sounds(const void *a, const void *b) {
    const ListedSound *first = a, *second = b;
    const int order = name_compare(first->name, second->name);
    return order ? order : strcmp(first->file->path, second->file->path);
}

Status sound_list_make(const Folder *folder, SoundList *out, Error *error) {
    *out = (SoundList){0};
    for (uint32_t i = 0; i < folder_file_count(folder); i++) {
        const FolderFile *file = folder_file(folder, i);
        const Status status = sound_info_is_sound(file->path) ? add(out, file, error) : STATUS_OK;
        if (status != STATUS_OK) {
            return status;
        }
    }
    if (out->count > 1) {
        qsort(out->items, out->count, sizeof *out->items, compare_sounds);
    }
    for (uint32_t i = 1; i < out->count; i++) {
        const ListedSound *sound = &out->items[i];
        if (name_compare(sound[-1].name, sound->name) == 0) {
            return error_set(error, STATUS_INVALID,
                             "%s and %s are both the sound \"%s\"; rename or remove one",
                             sound[-1].file->path, sound->file->path, sound->name);
        }
    }
    return STATUS_OK;
}

void sound_list_measure(SoundList *list, const Folder *folder) {
    for (uint32_t i = 0; i < list->count; i++) {
        ListedSound *sound = &list->items[i];
        Error
            damage; // A game can do without one sound, so this is for `check` and clients to tell.
        if (sound_info_read(folder, sound->file->path, &sound->seconds, NULL, &damage) !=
            STATUS_OK) {
            sound->seconds = 0;
        }
    }
}

static int compare_with_sound(const void *name, const void *sound) {
    return name_compare(name, ((const ListedSound *)sound)->name);
}

const ListedSound *sound_list_find(const SoundList *list, const char *name) {
    return list->count
               ? bsearch(name, list->items, list->count, sizeof *list->items, compare_with_sound)
               : NULL;
}

Status sound_list_resolve(const SoundList *list, const char *name, const ListedSound **out,
                          Error *error) {
    *out = sound_list_find(list, name);
    if (*out) {
        return STATUS_OK;
    }
    if (sound_info_is_sound(name) || strpbrk(name, "/\\")) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no sound \"%s\"; a sound's name is its file's name with no "
                         "folder and no extension",
                         name);
    }
    Suggestion suggestion = suggest_begin(name);
    for (uint32_t i = 0; i < list->count; i++) {
        suggest_offer(&suggestion, list->items[i].name);
    }
    if (suggestion.nearest) {
        return error_set(error, STATUS_NOT_FOUND, "there is no sound \"%s\"; did you mean \"%s\"?",
                         name, suggestion.nearest);
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "there is no sound \"%s\"; put a WAV or Ogg Vorbis file of that name in the "
                     "game's folder",
                     name);
}
