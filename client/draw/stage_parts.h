// What a stage lends to its overlay, for the length of the call.
#pragma once

#include "client/draw/text.h"

struct StageParts {
    Canvas *canvas;
    Layout *layout;
    Typesetter *typesetter;
    StageStats stats; // Of the picture alone.
};
