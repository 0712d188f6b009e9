// A stage with a small set of art, a scene built by hand, and the pixels that come out.
//
// The game is 100 x 80 points. Its textures:
//   quarters  20 x 20: red and green above blue and yellow
//   dot       20 x 20, transparent but for a white 4 x 4 square whose bottom left is at (12, 2)
//   green     16 x 16, and magenta, its neighbour on the page
//   shape     SVG, 30 x 20: cyan, with its left third red
//   wide      3000 x 4: white, with a red column from 2030 to 2050
//   photo     10 x 10: a red JPEG, whose @2x is blue
//   absent    has no image
#pragma once

#include "client/draw/stage.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { QUARTERS = 1, DOT, GREEN_TILE, MAGENTA_TILE, SHAPE, WIDE, PHOTO, ABSENT };
enum { RIG_WIDTH = 100, RIG_HEIGHT = 80, RIG_TICK_RATE = 60, RIG_NODES_MAX = 10100 };

enum {
    BLACK = 0x000000,
    WHITE = 0xFFFFFF,
    RED = 0xFF0000,
    GREEN = 0x00FF00,
    BLUE = 0x0000FF,
    YELLOW = 0xFFFF00,
    CYAN = 0x00FFFF,
    MAGENTA = 0xFF00FF,
};

typedef struct {
    ScratchPath folder;
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *output;
    Stage *stage;
    PictureNode nodes[RIG_NODES_MAX]; // The first is the scene.
    const PictureNode *order[RIG_NODES_MAX];
    uint32_t count;
    uint32_t last_id;
    SDL_Surface *shot;
    int warning_count;
    char warning[512];
} Rig;

// Runs the tests in the software renderer and then in OpenGL, each with a fresh Rig as its state.
int rig_run(const struct CMUnitTest *tests, size_t count);
#define rig_test(test) cmocka_unit_test_setup_teardown(test, rig_begin, rig_end)
int rig_begin(void **state);
int rig_end(void **state);

void rig_resize(Rig *rig, int width, int height); // The output, which starts at the game's size.
void rig_load_art(Rig *rig);                      // At the output's density.

// `parent` is NULL for a child of the scene. A node with a texture has its natural size.
PictureNode *rig_add(Rig *rig, const PictureNode *parent, uint32_t texture, float x, float y);
PictureNode *rig_add_box(Rig *rig, const PictureNode *parent, uint32_t color, float x, float y,
                         float side);
void rig_remove_last(Rig *rig);

void rig_color(PictureNode *node, uint32_t color);
void rig_emitter(PictureNode *node, uint32_t tick, const char *json);
void rig_parallax(PictureNode *node, const char *json);
void rig_scroll(PictureNode *node, uint32_t tick, float x, float y);
void rig_text(PictureNode *node, const char *text, float font_size, const char *align);

Picture rig_picture(Rig *rig, double tick);
void rig_draw(Rig *rig, double tick); // And reads the pixels back.

// Pixels are counted from the bottom left, like points.
uint32_t rig_pixel(const Rig *rig, int x, int y);
int rig_count(const Rig *rig, uint32_t color);
SDL_Rect rig_lit_bounds(const Rig *rig); // Of all that is not black; y is its bottom.

// Each channel may be 3 out, for rounding.
#define assert_pixel(rig, x, y, color) rig_check_pixel(rig, x, y, color, __FILE__, __LINE__)
void rig_check_pixel(const Rig *rig, int x, int y, uint32_t color, const char *file, int line);

#define NUMBER(node, field) ((node)->appearance.numbers[NUMBER_##field])
#define WORD(node, field) ((node)->appearance.words[WORD_##field])
