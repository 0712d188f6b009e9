// What a stage lends to its overlay, and to client/ui, which draws the widgets and asks what is
// under a pixel. The pointers last as long as the stage; the layout is that of the last picture.
#pragma once

#include "client/draw/text.h"

// With all zero, a widget is drawn as any other node.
typedef struct {
    void *context;
    void (*draw_widget)(void *context, const Placed *placed); // In its turn.
    void (*draw_overlay)(void *context);                      // Over the whole picture.
} StagePainter;

struct StageParts {
    Canvas *canvas;
    Layout *layout;
    Typesetter *typesetter;
    StagePainter *painter;
    StageStats stats; // Of the picture alone.
};

StageParts stage_parts(Stage *stage);
