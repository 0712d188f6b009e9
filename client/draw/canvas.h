// What every kind of drawing needs: the batch, the view, the art and somewhere to complain.
#pragma once

#include "client/draw/art_frames.h"
#include "client/draw/batch.h"
#include "client/draw/memo.h"
#include "client/draw/stage.h"
#include "client/draw/tracking.h"

// One of the server's textures.
typedef struct {
    char name[TEXTURE_NAME_BYTES];
} CanvasName;

typedef struct {
    StageOptions options;
    Viewport viewport;            // Of the picture being drawn, or else the last.
    Transform views[SPACE_COUNT]; // From points to the viewport's pixels.
    Art *art;
    CanvasName *names;
    const Frame **frames; // For each name; NULL until it is first drawn.
    uint32_t name_count;
    Tracking tracking;
    Shot fixed_shot; // Overrules the tracking, unless its zoom is zero.
    Memo stacks;     // What declarations decode to, by their hashes.
    Memo warned;
    bool expects_art; // Warnings wait for it.
    struct Figures *figures;
    Batch batch;
} Canvas;

// `canvas` is all zero at first, and must be freed also on failure.
MUST_USE Status canvas_prepare(Canvas *canvas, const StageOptions *options, Error *error);
void canvas_free(Canvas *canvas);

// As their namesakes in stage.h.
MUST_USE Status canvas_set_art(Canvas *canvas, Art *art, Error *error);
MUST_USE Status canvas_set_names(Canvas *canvas, const char *const *names, uint32_t count,
                                 Error *error);

// Says each different thing once, up to a thousand things.
void canvas_warn(Canvas *canvas, const char *format, ...) PRINTF_LIKE(2, 3);

const Frame *canvas_find_frame(Canvas *canvas, uint32_t texture);

// The art for one of the server's texture numbers, or else the marker. Never NULL.
static inline const Frame *canvas_frame(Canvas *canvas, uint32_t texture) {
    const Frame *frame = texture - 1 < canvas->name_count ? canvas->frames[texture - 1] : NULL;
    return frame ? frame : canvas_find_frame(canvas, texture);
}
