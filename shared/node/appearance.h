// All that a client may know of a node. The simulation holds one for each node, replication
// carries it field by field, and the mirror gives it back to be drawn.
#pragma once

#include <stdint.h>

#include "shared/base/blob.h"

// The numbers of fields are on the wire: add to the end of a list, and never reorder one.

// Quantities that change smoothly, and travel as tracks.
typedef enum {
    NUMBER_X,
    NUMBER_Y,
    NUMBER_ROTATION,
    NUMBER_SCALE_X,
    NUMBER_SCALE_Y,
    NUMBER_ALPHA,
    NUMBER_WIDTH,
    NUMBER_HEIGHT,
    NUMBER_Z,
    NUMBER_ANCHOR_X,
    NUMBER_ANCHOR_Y,
    NUMBER_RED, // Colours run from 0 to 1.
    NUMBER_GREEN,
    NUMBER_BLUE,
    NUMBER_COLOR_BLEND,
    NUMBER_COUNT,
} NumberField;

// Whole numbers that change at a stroke. Each starts as zero.
typedef enum {
    WORD_ID,        // Never zero for a node, and never used twice in a match.
    WORD_PARENT,    // An id, or zero for a root.
    WORD_ORDER,     // Siblings sort by this or, where it is zero, by their id.
    WORD_TEXTURE,   // A number of the game's catalogue, or zero for none.
    WORD_FLAGS,     // FLAG_ bits and a Blend.
    WORD_TELEPORTS, // Rises with each jump that must not be interpolated.
    WORD_COUNT,
} WordField;

// Descriptions that are sent once and then acted out by the client. Each is one msgpack value,
// written and read by the module that is named here.
typedef enum {
    DECLARED_FLIPBOOK,   // flipbook.h. Made by replication; the mirror turns it into a texture.
    DECLARED_TEXT,       // A string.
    DECLARED_TEXT_STYLE, // text_style.h
    DECLARED_EMITTER,    // emitter.h
    DECLARED_PARALLAX,   // parallax.h
    DECLARED_SCROLL,     // parallax.h
    DECLARED_VIEWING,    // camera.h on a hud, and stack.h on any other node.
    DECLARED_WIDGET,     // widget.h
    DECLARED_FILTER,     // filter.h; on the scene's root, also transition.h
    DECLARED_SHAPE,      // figure.h
    DECLARED_TILES,      // tiles.h
    DECLARED_MUSIC,      // sound.h. On a hud.
    DECLARED_COUNT,
} DeclaredField;

enum { DECLARED_BYTES_MAX = 1024 }; // So that each fits in one datagram.

enum {
    FLAG_HIDDEN = 1 << 0,
    FLAG_SCREEN = 1 << 1,   // On a root: it and all below it are in screen space.
    FLAG_TAPPABLE = 1 << 2, // It has an on_tap handler.
    FLAG_BLEND_SHIFT = 3,
    FLAG_BLEND_MASK = 7 << FLAG_BLEND_SHIFT,
    FLAG_FLIP_X = 1 << 13, // Its own texture or shape is mirrored where it stands.
    FLAG_FLIP_Y = 1 << 14,
    FLAG_TAP_THROUGH = 1 << 15, // Taps pass through it and all below it.
    FLAG_SCENE_SHIFT = 16, // On the scene's root: how many scenes have been presented, modulo 256.
    FLAG_SCENE_MASK = 255 << FLAG_SCENE_SHIFT,
    FLAG_EDGE_SHIFT = 24, // The EDGE_ bits of edges.h.
    FLAG_EDGE_MASK = 15 << FLAG_EDGE_SHIFT,
    FLAG_FOLLOWED = 1 << 28, // A camera may be following it.
};

typedef enum { BLEND_ALPHA, BLEND_ADD, BLEND_MULTIPLY, BLEND_REPLACE, BLEND_COUNT } Blend;

typedef struct {
    float numbers[NUMBER_COUNT];
    uint32_t words[WORD_COUNT];
    Blob *declared[DECLARED_COUNT]; // NULL where absent.
} Appearance;

// A set of fields, with one bit for each. Each list has room to grow.
typedef uint64_t FieldSet;

enum { FIELD_FIRST_WORD = 24, FIELD_FIRST_DECLARED = 40, FIELD_LIMIT = 64 };

#define FIELD_OF_NUMBER(field) ((FieldSet)1 << (field))
#define FIELD_OF_WORD(field) ((FieldSet)1 << (FIELD_FIRST_WORD + (field)))
#define FIELD_OF_DECLARED(field) ((FieldSet)1 << (FIELD_FIRST_DECLARED + (field)))
#define FIELDS_NUMBERS (FIELD_OF_NUMBER(NUMBER_COUNT) - 1)
#define FIELDS_WORDS (FIELD_OF_WORD(WORD_COUNT) - FIELD_OF_WORD(0))
#define FIELDS_DECLARED (FIELD_OF_DECLARED(DECLARED_COUNT) - FIELD_OF_DECLARED(0))
#define FIELDS_ALL (FIELDS_NUMBERS | FIELDS_WORDS | FIELDS_DECLARED)

// The largest magnitude of any number. The rules refuse more, and the wire clamps to it.
#define NUMBER_LIMIT 1e8F

// White, opaque, of no size, at scale 1 and anchored at its centre.
Appearance appearance_default(void);
void appearance_release(Appearance *appearance); // Lets go of what it declares.
