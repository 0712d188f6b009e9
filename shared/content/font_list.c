#include "shared/content/font_list.h"

#include <string.h>

#include "shared/base/suggest.h"
#include "shared/content/name.h"

enum { HEADER_BYTES = 12, TABLE_ENTRY_BYTES = 16, EXTENSION_BYTES = 4 };

static uint64_t big_endian(const uint8_t *bytes, int size) {
    uint64_t value = 0;
    for (int i = 0; i < size; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

// A font starts with a list of its tables, which must lie within it and map characters to glyphs.
static bool is_whole(const Blob *font) {
    if (font->size < HEADER_BYTES ||
        (big_endian(font->bytes, 4) != 0x10000 && memcmp(font->bytes, "OTTO", 4) != 0 &&
         memcmp(font->bytes, "true", 4) != 0)) {
        return false;
    }
    const uint64_t end = HEADER_BYTES + TABLE_ENTRY_BYTES * big_endian(font->bytes + 4, 2);
    bool has_map = false;
    for (uint64_t at = HEADER_BYTES; end <= font->size && at < end; at += TABLE_ENTRY_BYTES) {
        const uint8_t *entry = font->bytes + at;
        if (big_endian(entry + 8, 4) + big_endian(entry + 12, 4) > font->size) {
            return false;
        }
        has_map |= memcmp(entry, "cmap", 4) == 0;
    }
    return has_map;
}

static uint32_t index_of(const FontList *list, const char *name) {
    uint32_t index = 0;
    while (index < list->count && name_compare(list->names[index], name) != 0) {
        index++;
    }
    return index;
}

static Status add(FontList *list, const Folder *folder, const FolderFile *file, Error *error) {
    const char *slash = strrchr(file->path, '/'), *start = slash ? slash + 1 : file->path;
    const size_t size = strlen(start) - EXTENSION_BYTES;
    if (list->count == FONTS_MAX || size >= FONT_NAME_BYTES) {
        return error_set(error, STATUS_FULL,
                         "%s: a game has up to %d fonts, with names of up to %d bytes; remove or "
                         "rename this one",
                         file->path, FONTS_MAX, FONT_NAME_BYTES - 1);
    }
    char *name = memcpy(list->names[list->count], start, size);
    const uint32_t twin = index_of(list, name);
    if (twin < list->count) {
        return error_set(error, STATUS_INVALID, "%s and %s are both the font \"%s\"; rename one",
                         list->files[twin]->path, file->path, name);
    }
    Blob *font = NULL;
    Status status = folder_read(folder, file->path, &font, error);
    if (status == STATUS_OK && !is_whole(font)) {
        status = error_set(
            error, STATUS_INVALID,
            "%s is not a whole TrueType or OpenType font; copy it again, or remove it", file->path);
    }
    blob_release(font);
    list->files[list->count] = file;
    list->count += status == STATUS_OK;
    return status;
}

Status font_list_read(const Folder *folder, FontList *out, Error *error) {
    *out = (FontList){0};
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < folder_file_count(folder); i++) {
        const FolderFile *file = folder_file(folder, i);
        if (name_has_suffix(file->path, ".ttf") || name_has_suffix(file->path, ".otf")) {
            status = add(out, folder, file, error);
        }
    }
    return status;
}

Status font_list_find(const FontList *list, const char *name, uint32_t *index, Error *error) {
    *index = index_of(list, name);
    if (*index < list->count) {
        return STATUS_OK;
    }
    Suggestion suggestion = suggest_begin(name);
    for (uint32_t i = 0; i < list->count; i++) {
        suggest_offer(&suggestion, list->names[i]);
    }
    return error_set(error, STATUS_NOT_FOUND, "there is no font '%s'%s", name,
                     suggestion.nearest ? suggest_hint(suggestion.nearest).text
                                        : "; put a .ttf or .otf file of that name in the game's "
                                          "folder, and name it without the extension");
}
