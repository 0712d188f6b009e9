// A source of particles. The server checks and sends the description once; clients do the rest.
// docs/particles.md says what each key means.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/blob.h"
#include "shared/base/reader.h"
#include "shared/math/vec2.h"
#include "shared/node/appearance.h"
#include "shared/node/declaration.h"

enum {
    EMITTER_FRAMES_MAX = 64,
    EMITTER_KEYFRAMES_MAX = 12,
    EMITTER_NAME_BYTES = 128, // Counts the terminating zero.
    EMITTER_NUMBER_MAX = 1000000,
    EMITTER_ALIVE_MAX = 65536, // Particles of one emitter at one time.
};

#define EMITTER_NO_END (-2e6F) // Out of every range: an end value that is not given.

typedef struct {
    float value;
    float range;
} EmitterSpread;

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
    EmitterSpread radial; // These two are accelerations.
    EmitterSpread tangential;
    EmitterSpread radius;
    EmitterSpread orbit_speed;
    EmitterSpread end_radius;
    EmitterSpread end_scale;
    EmitterSpread end_rotation;
    EmitterSpread end_alpha;
    float end_color[3];
    float end_color_range[3];
    float facing;
} Emitter;

struct EmitterFile {
    char name[EMITTER_NAME_BYTES];
    Emitter emitter;
};

// Checks a file's name, or a map of keys. `*file` is the file that it starts from, or NULL.
MUST_USE Status emitter_read(const Description *description, Emitter *out, const EmitterFile **file,
                             Error *error);

// Checks the same and makes the DECLARED_EMITTER of an emitter that starts at
// `tick`. `previous` is the node's present one, or NULL: an endless emitter that is declared again
// unchanged gives the same bytes, and so costs nothing. The caller releases `*out`.
MUST_USE Status emitter_declare(const Description *description, uint32_t tick, const Blob *previous,
                                Blob **out, Error *error);

// False for anything that emitter_declare would have refused.
bool emitter_decode(const Blob *blob, Emitter *out);
bool emitter_decode_with(Unpacker *unpacker, const Blob *blob, Emitter *out); // Keeps its memory.

float emitter_longest_life(const Emitter *emitter); // Seconds.
uint32_t emitter_most_alive(const Emitter *emitter);
