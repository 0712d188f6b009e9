#include "client/draw/canvas.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "client/draw/figures.h"
#include "shared/base/hash.h"
#include "shared/base/utf8.h"
#include "shared/node/stack.h"

enum { WARNINGS_MAX = 1024, WARNING_BYTES = 512, STACKS_REMEMBERED = 4096 };

Status canvas_prepare(Canvas *canvas, const StageOptions *options, Error *error) {
    canvas->options = *options;
    batch_prepare(&canvas->batch, options->renderer);
    canvas->figures = figures_create();
    if (!canvas->figures || !memo_reserve(&canvas->warned, WARNINGS_MAX, 1) ||
        !memo_reserve(&canvas->stacks, STACKS_REMEMBERED, sizeof(Stack))) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to draw");
    }
    Art *art = NULL;
    const Status status = art_load(NULL, 1, &art, error);
    return status == STATUS_OK ? canvas_set_art(canvas, art, error) : status;
}

void canvas_free(Canvas *canvas) {
    art_destroy(canvas->art);
    free(canvas->names);
    free(canvas->frames);
    memo_free(&canvas->warned);
    figures_destroy(canvas->figures);
    memo_free(&canvas->stacks);
}

static bool upload(Atlas *atlas, SDL_Renderer *renderer) {
    for (uint32_t i = 0; i < atlas->page_count; i++) {
        if (!page_texture(&atlas->pages[i], renderer, false)) {
            return false;
        }
    }
    return true;
}

Status canvas_set_art(Canvas *canvas, Art *art, Error *error) {
    SDL_Renderer *renderer = canvas->options.renderer;
    if (!upload(&art->atlas, renderer) || !upload(&art->maps.atlas, renderer)) {
        error_format(error, "the display cannot hold the game's images: %s", SDL_GetError());
        art_destroy(art);
        return STATUS_SYSTEM;
    }
    art_destroy(canvas->art);
    canvas->art = art;
    for (uint32_t i = 0; i < canvas->name_count; i++) {
        canvas->frames[i] = NULL;
    }
    return STATUS_OK;
}

Status canvas_set_names(Canvas *canvas, const char *const *names, uint32_t count, Error *error) {
    CanvasName *copies = calloc((size_t)count + 1, sizeof *copies);
    const Frame **frames = calloc((size_t)count + 1, sizeof *frames);
    if (!copies || !frames) {
        free(copies);
        free(frames);
        return error_set(error, STATUS_NO_MEMORY, "no memory for %u textures", count);
    }
    for (uint32_t i = 0; i < count; i++) {
        utf8_copy(copies[i].name, sizeof copies[i].name, names[i]);
    }
    free(canvas->names);
    free(canvas->frames);
    canvas->names = copies;
    canvas->frames = frames;
    canvas->name_count = count;
    return STATUS_OK;
}

void canvas_warn(Canvas *canvas, const char *format, ...) {
    if (!canvas->options.warn || canvas->expects_art || canvas->warned.count == WARNINGS_MAX) {
        return;
    }
    char message[WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const uint64_t key = hash_add_bytes(0, message, strlen(message));
    if (!memo_find(&canvas->warned, key)) {
        memo_add(&canvas->warned, key);
        canvas->options.warn(canvas->options.context, message);
    }
}

const Frame *canvas_find_frame(Canvas *canvas, uint32_t texture) {
    const Art *art = canvas->art;
    if (texture - 1 >= canvas->name_count) {
        canvas_warn(canvas, "the server uses a texture that it has not named");
        return art_marker(art);
    }
    const char *name = canvas->names[texture - 1].name;
    const Frame *frame = art_find(art, name);
    if (!frame) {
        canvas_warn(canvas, "there is no image for the texture \"%s\", so a marker is drawn", name);
        frame = art_marker(art);
    } else if (art->labels[frame - art->frames].undrawn) {
        canvas_warn(canvas,
                    "the texture \"%s\" has an SVG <%s>, which is not drawn; convert it to paths, "
                    "or export a PNG",
                    name, art->labels[frame - art->frames].undrawn);
    }
    canvas->frames[texture - 1] = frame;
    return frame;
}
