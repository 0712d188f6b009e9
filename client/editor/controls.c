#include "client/editor/controls.h"

#include <string.h>

static const char SPREAD[] = "The whole width of its spread among particles";
static const char CHANGE[] = "Its change in a second";

const char *const CONTROLS_PAGE_NAMES[PAGE_COUNT] = {"Birth", "Look", "Motion", "Orbit",
                                                     "Scale", "Spin", "Alpha",  "Colour"};

const Control CONTROLS[EMITTER_KEY_COUNT] = {
    {"birth_rate", PAGE_BIRTH, 300, 1, "Particles a second. With 0, all of total are born at once"},
    {"total", PAGE_BIRTH, 300, 1, "How many are born in all. 0 is no end"},
    {"lifetime", PAGE_BIRTH, 5, 0.02, "Seconds that a particle lives"},
    {"lifetime_range", PAGE_BIRTH, 5, 0.02, SPREAD},
    {"position_range", PAGE_BIRTH, 400, 2,
     "The width and height of the box in which they are born"},
    {"target", PAGE_BIRTH, 0, 0,
     "Whose space they live in. In the scene, a moving emitter leaves a trail"},
    {"textures", PAGE_LOOK, 0, 0,
     "An image's name, without its extension. Several make a flip-book"},
    {"frame_time", PAGE_LOOK, 1, 0.005,
     "Seconds to a frame. With 0, the flip-book plays once over a life"},
    {"size", PAGE_LOOK, 128, 0.5, "Width and height. With 0, the texture's own"},
    {"blend", PAGE_LOOK, 0, 0, "How they mix with what is behind them. Add makes them glow"},
    {"z", PAGE_LOOK, 10, 0.1, "Adds to the node's z"},
    {"angle", PAGE_MOTION, 6.28F, 0.02,
     "The direction of travel, in radians: 0 is right, and 1.57 is up"},
    {"angle_range", PAGE_MOTION, 6.28F, 0.02, SPREAD},
    {"speed", PAGE_MOTION, 500, 2, "Points a second"},
    {"speed_range", PAGE_MOTION, 500, 2, SPREAD},
    {"acceleration", PAGE_MOTION, 800, 4, "Along x and y. Gravity is a negative y"},
    {"acceleration_range", PAGE_MOTION, 800, 4, SPREAD},
    {"damping", PAGE_MOTION, 10, 0.05, "How quickly they slow down"},
    {"radial_acceleration", PAGE_MOTION, 800, 4, "Away from where they were born"},
    {"radial_acceleration_range", PAGE_MOTION, 800, 4, SPREAD},
    {"tangential_acceleration", PAGE_MOTION, 800, 4, "Anticlockwise about where they were born"},
    {"tangential_acceleration_range", PAGE_MOTION, 800, 4, SPREAD},
    {"radius", PAGE_ORBIT, 300, 1, "Holds a particle this far from its path"},
    {"radius_range", PAGE_ORBIT, 300, 1, SPREAD},
    {"end_radius", PAGE_ORBIT, 300, 1, "The radius as it dies"},
    {"end_radius_range", PAGE_ORBIT, 300, 1, SPREAD},
    {"orbit_speed", PAGE_ORBIT, 12, 0.05, "Radians a second about its path"},
    {"orbit_speed_range", PAGE_ORBIT, 12, 0.05, SPREAD},
    {"scale", PAGE_SCALE, 4, 0.01, "Multiplies the size"},
    {"scale_range", PAGE_SCALE, 4, 0.01, SPREAD},
    {"scale_speed", PAGE_SCALE, 4, 0.02, CHANGE},
    {"end_scale", PAGE_SCALE, 4, 0.01, "The scale as it dies"},
    {"end_scale_range", PAGE_SCALE, 4, 0.01, SPREAD},
    {"scale_sequence", PAGE_SCALE, 2, 0.01,
     "Multiplies the scale over a life. Click to add a keyframe, and drag to move it"},
    {"rotation", PAGE_SPIN, 6.28F, 0.02, "Radians, anticlockwise"},
    {"rotation_range", PAGE_SPIN, 6.28F, 0.02, SPREAD},
    {"rotation_speed", PAGE_SPIN, 12, 0.05, "Radians a second"},
    {"rotation_speed_range", PAGE_SPIN, 12, 0.05, SPREAD},
    {"end_rotation", PAGE_SPIN, 6.28F, 0.02, "The rotation as it dies"},
    {"end_rotation_range", PAGE_SPIN, 6.28F, 0.02, SPREAD},
    {"facing", PAGE_SPIN, 1, 0.01, "With 1, a particle's angle is added to its rotation"},
    {"alpha", PAGE_ALPHA, 1, 0.01, "0 is unseen, and 1 is solid"},
    {"alpha_range", PAGE_ALPHA, 1, 0.01, SPREAD},
    {"alpha_speed", PAGE_ALPHA, 4, 0.02, CHANGE},
    {"end_alpha", PAGE_ALPHA, 1, 0.01, "The alpha as it dies"},
    {"end_alpha_range", PAGE_ALPHA, 1, 0.01, SPREAD},
    {"alpha_sequence", PAGE_ALPHA, 1, 0.01,
     "Multiplies the alpha over a life. Click to add a keyframe, and drag to move it"},
    {"color", PAGE_COLOR, 1, 0, "The colour at birth, unless there is a color_sequence"},
    {"color_range", PAGE_COLOR, 2, 0.01, "The spread of red, green and blue"},
    {"color_speed", PAGE_COLOR, 4, 0.02, "The change of red, green and blue in a second"},
    {"end_color", PAGE_COLOR, 1, 0, "The colour as it dies, unless there is a color_sequence"},
    {"end_color_range", PAGE_COLOR, 2, 0.01, "The spread of red, green and blue"},
    {"color_blend", PAGE_COLOR, 1, 0.01, "How strongly the colour tints the texture"},
    {"color_blend_range", PAGE_COLOR, 1, 0.01, SPREAD},
    {"color_blend_speed", PAGE_COLOR, 4, 0.02, CHANGE},
    {"color_sequence", PAGE_COLOR, 1, 0,
     "The colour over a life. Click to add a keyframe, and drag to move it"},
};

const EmitterKey *controls_key(const Control *control) {
    const EmitterKey *key = EMITTER_KEYS;
    while (strcmp(key->name, control->name) != 0) {
        key++;
        REQUIRE(key < EMITTER_KEYS + EMITTER_KEY_COUNT);
    }
    return key;
}
