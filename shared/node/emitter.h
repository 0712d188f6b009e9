// A source of particles. The server checks and sends the description once; clients do the rest.
//
// The keys, with their defaults. A `_range` is the whole width of an even spread around its value,
// drawn once for each particle. A `_speed` is a change per second. A `_sequence` is a list of
// { part of a life, value }, such as { { 0, 0.2 }, { 0.25, 0.7 }, { 0.75, 0.1 } }.
//
//   texture          none       a name; with none, particles are rectangles
//   textures                    a flip-book, instead of `texture`
//   frame_time       0          seconds a frame, looping; 0 plays the book once over a life
//   size             natural    { width, height }; with no texture, { 4, 4 }
//   birth_rate       0          a second; with 0, all of `total` are born at once
//   total            0          0 is no end
//   lifetime         1          also lifetime_range
//   position_range   { 0, 0 }   a box around the node
//   angle            0          of travel; also angle_range
//   speed            0          also speed_range
//   acceleration     { 0, 0 }   in the target's space; also acceleration_range = { x, y }
//   damping          0          per second
//   scale            1          also scale_range, scale_speed, scale_sequence (which multiplies)
//   rotation         0          also rotation_range, rotation_speed, rotation_speed_range
//   alpha            1          also alpha_range, alpha_speed, alpha_sequence (which multiplies)
//   color            "#ffffff"  also color_range and color_speed = { r, g, b }, and
//                               color_sequence (which replaces `color`)
//   color_blend      1          also color_blend_range, color_blend_speed
//   blend            the node's "alpha", "add", "multiply" or "replace"
//   z                0          added to the node's
//   target           "scene"    whose space particles live in once born: "scene" leaves a trail,
//                               "self" carries them along; also "parent", or a node
//
// Particles live out their lives when their node is removed or its emitter is changed.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/blob.h"
#include "shared/math/vec2.h"
#include "shared/node/appearance.h"
#include "shared/node/declaration.h"

enum {
    EMITTER_FRAMES_MAX = 64,
    EMITTER_KEYFRAMES_MAX = 12,
    EMITTER_ALIVE_MAX = 65536, // Particles of one emitter at one time.
};

typedef struct {
    float value;
    float range;
    float speed;
} EmitterQuantity;

typedef struct {
    uint32_t count;
    float times[EMITTER_KEYFRAMES_MAX];     // From 0 to 1, never falling.
    float values[EMITTER_KEYFRAMES_MAX][3]; // Only a colour uses more than the first.
} EmitterSequence;

typedef struct {
    uint32_t count;
    uint32_t textures[EMITTER_FRAMES_MAX];
} EmitterFrames;

typedef enum { TARGET_SCENE, TARGET_SELF, TARGET_PARENT, TARGET_NODE } EmitterTargetKind;

typedef struct {
    EmitterTargetKind kind;
    uint32_t node; // An id, for TARGET_NODE.
} EmitterTarget;

typedef struct {
    uint32_t start_tick;
    EmitterFrames frames;
    float frame_time;
    float size[2]; // Zero for the natural size.
    float birth_rate;
    uint32_t total;
    float lifetime;
    float lifetime_range;
    float position_range[2];
    float angle;
    float angle_range;
    float speed;
    float speed_range;
    float acceleration[2];
    float acceleration_range[2];
    float damping;
    EmitterQuantity scale;
    EmitterQuantity rotation;
    float rotation_speed_range;
    EmitterQuantity alpha;
    float color[3];
    float color_range[3];
    float color_speed[3];
    EmitterQuantity color_blend;
    EmitterSequence scale_sequence;
    EmitterSequence alpha_sequence;
    EmitterSequence color_sequence;
    uint32_t blend; // A Blend, or BLEND_COUNT for the node's.
    float z;
    EmitterTarget target;
} Emitter;

// Checks a map of the keys above and makes the DECLARED_EMITTER of an emitter that starts at
// `tick`. `previous` is the node's present one, or NULL: an endless emitter that is declared again
// unchanged gives the same bytes, and so costs nothing. The caller releases `*out`.
MUST_USE Status emitter_declare(const Description *description, uint32_t tick, const Blob *previous,
                                Blob **out, Error *error);

// False for anything that emitter_declare would have refused.
bool emitter_decode(const Blob *blob, Emitter *out);

float emitter_longest_life(const Emitter *emitter); // Seconds.
uint32_t emitter_most_alive(const Emitter *emitter);
