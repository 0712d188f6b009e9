// The fonts that a game brings: each .ttf and .otf file, named without its folders or extension.
#pragma once

#include "shared/content/folder.h"
#include "shared/node/text_style.h"

enum { FONTS_MAX = 32 };

typedef struct {
    uint32_t count;
    char names[FONTS_MAX][FONT_NAME_BYTES];
    const FolderFile *files[FONTS_MAX]; // They last as long as the folder.
} FontList;

// A file that is not a whole font, or two of one name, is an error that names the files.
MUST_USE Status font_list_read(const Folder *folder, FontList *out, Error *error);

// Case is ignored. An unknown name is STATUS_NOT_FOUND, with the nearest in the message.
MUST_USE Status font_list_find(const FontList *list, const char *name, uint32_t *index,
                               Error *error);
