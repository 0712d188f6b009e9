#include "client/draw/fonts.h"

#include <stdio.h>

void fonts_free(Fonts *fonts) {
    for (size_t i = 0; i < COUNT_OF(fonts->fonts); i++) {
        if (fonts->fonts[i].handle) {
            TTF_CloseFont(fonts->fonts[i].handle);
        }
        blob_release(fonts->fonts[i].file);
    }
}

// Looks beside the program, and then where Debian, Fedora, Arch and others install it.
static void open_default(Font *font, Canvas *canvas, bool bold) {
    const char *file = bold ? "DejaVuSans-Bold.ttf" : "DejaVuSans.ttf";
    char *program = SDL_GetBasePath();
    const char *const folders[] = {program,
                                   "/usr/share/fonts/truetype/dejavu/",
                                   "/usr/share/fonts/dejavu-sans-fonts/",
                                   "/usr/share/fonts/TTF/",
                                   "/usr/share/fonts/dejavu/",
                                   "/usr/share/fonts/truetype/"};
    for (size_t i = 0; !font->handle && i < COUNT_OF(folders); i++) {
        char path[FOLDER_PATH_BYTES];
        if (folders[i] &&
            snprintf(path, sizeof path, "%s%s", folders[i], file) < (int)sizeof path) {
            font->handle = TTF_OpenFont(path, FONT_MEASURED_SIZE);
        }
    }
    SDL_free(program);
    if (!font->handle) {
        canvas_warn(canvas,
                    "text is not drawn, as %s was not found; install fonts-dejavu-core, or put "
                    "that file beside the program",
                    file);
    }
}

static void open_own(Font *font, Canvas *canvas, const char *path, bool bold) {
    Error error;
    if (folder_read(canvas->options.folder, path, &font->file, &error) != STATUS_OK) {
        canvas_warn(canvas, "%s", error.message);
        return;
    }
    font->handle = TTF_OpenFontRW(SDL_RWFromConstMem(font->file->bytes, (int)font->file->size), 1,
                                  FONT_MEASURED_SIZE);
    if (!font->handle) {
        canvas_warn(canvas, "%s is damaged (%s), so the default font is used", path,
                    TTF_GetError());
    } else if (bold) {
        TTF_SetFontStyle(font->handle, TTF_STYLE_BOLD);
    }
}

// `family` is zero for the default, and otherwise one more than a place in the list.
static Font *open_family(Fonts *fonts, Canvas *canvas, uint32_t family, bool bold) {
    Font *font = &fonts->fonts[2 * family + bold];
    if (!font->tried) {
        *font = (Font){.number = 2 * family + bold, .size = FONT_MEASURED_SIZE, .tried = true};
        if (family == 0) {
            open_default(font, canvas, bold);
        } else {
            open_own(font, canvas, fonts->list.files[family - 1]->path, bold);
        }
        if (font->handle) {
            TTF_SetFontHinting(font->handle, TTF_HINTING_LIGHT);
            font->ascent = (float)TTF_FontAscent(font->handle) / FONT_MEASURED_SIZE;
            font->line_height = (float)TTF_FontHeight(font->handle) / FONT_MEASURED_SIZE;
        }
    }
    return font->handle ? font : NULL;
}

const Font *fonts_open(Fonts *fonts, Canvas *canvas, const char *name, bool bold) {
    const Font *usual = open_family(fonts, canvas, 0, bold);
    if (!name[0]) {
        return usual;
    }
    Error error;
    if (!fonts->is_listed && canvas->options.folder &&
        font_list_read(canvas->options.folder, &fonts->list, &error) != STATUS_OK) {
        canvas_warn(canvas, "%s", error.message);
    }
    fonts->is_listed = true;
    uint32_t index = 0;
    if (font_list_find(&fonts->list, name, &index, &error) != STATUS_OK) {
        canvas_warn(canvas, "there is no file for the font \"%s\", so the default is used", name);
        return usual;
    }
    Font *own = open_family(fonts, canvas, index + 1, bold);
    if (!own) {
        return usual;
    }
    own->stand_in = usual;
    return own;
}

TTF_Font *fonts_at_size(Fonts *fonts, const Font *font, uint32_t size) {
    Font *own = &fonts->fonts[font->number];
    if (own->size != size) {
        TTF_SetFontSize(own->handle, (int)size);
        own->size = size;
    }
    return own->handle;
}
