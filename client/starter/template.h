// The files of a new game, as embed.cmake writes them.
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; // Within the game's folder.
    const unsigned char *bytes;
    size_t size;
} TemplateFile;

extern const TemplateFile TEMPLATE_FILES[]; // Ends with a NULL path.
