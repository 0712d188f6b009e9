// Draws filtered subtrees, and keeps each result for as long as it is right.
//
// A subtree's quads are recorded in the space of its top node, so moving it as a whole changes
// nothing in them. They are filtered only when they differ from those of the kept result.
#pragma once

#include "client/draw/darkroom.h"
#include "client/draw/layout.h"
#include "shared/base/id_map.h"

// All zero is an empty one.
typedef struct {
    ARRAY(struct Filtered *) kept;
    IdMap by_node;
    Darkroom darkroom;
    Unpacker unpacker;
    uint32_t picture;  // Counts them.
    uint32_t filtered; // Subtrees, in this picture.
    uint32_t changes;  // Rises whenever a result does.
    bool is_full;
} Filters;

// Draws all that a subtree holds, through the canvas as it then is.
typedef struct {
    void (*draw)(const void *context);
    const void *context;
} FilterContent;

// Call it before each picture. It lets go of results that have long been out of sight.
void filters_begin(Filters *filters);

// `alpha` is that of the result, and must be left out of the content.
void filters_draw(Filters *filters, Canvas *canvas, const Placed *top, float alpha,
                  FilterContent content);

// For content that rounds to whole pixels, as text does, and so would magnify the noise that a
// subtree's motion leaves in its place. This is the same node without that noise, in an upright
// view that it sets for the node's space; the caller puts the old view back.
Placed filters_steady(Canvas *canvas, const Placed *placed);

void filters_free(Filters *filters); // It is then an empty one.
