#include "tests/client/draw/rig.h"

#include <SDL_image.h>

#include "shared/base/writer.h"
#include "shared/node/emitter.h"
#include "shared/node/parallax.h"
#include "shared/node/text_style.h"
#include "tests/support/description.h"

static const char *const NAMES[] = {"quarters", "dot",   "green",  "magenta", "shape",
                                    "wide",     "photo", "absent", NULL};

// Mesa keeps memory until the process ends. The tests run in software first, where leaks do count.
__attribute__((weak)) void __lsan_do_leak_check(void);

typedef struct {
    SDL_Rect area;
    uint32_t color;
} Patch;

static void save(const Rig *rig, const char *name, int width, int height, const Patch *patches,
                 int count) {
    SDL_Surface *image =
        SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_ARGB8888);
    for (int i = 0; i < count; i++) {
        SDL_FillRect(image, &patches[i].area, 0xFF000000 | patches[i].color);
    }
    const ScratchPath path = scratch_write(&rig->folder, name, "");
    assert_int_equal(strstr(name, ".JPG") ? IMG_SaveJPG(image, path.text, 100)
                                          : IMG_SavePNG(image, path.text),
                     0);
    SDL_FreeSurface(image);
}

static void make_art(Rig *rig) {
    rig->folder = scratch_create();
    save(rig, "quarters.png", 20, 20,
         (Patch[]){{{0, 0, 10, 10}, RED},
                   {{10, 0, 10, 10}, GREEN},
                   {{0, 10, 10, 10}, BLUE},
                   {{10, 10, 10, 10}, YELLOW}},
         4);
    save(rig, "things.atlas/dot.png", 20, 20, &(Patch){{12, 14, 4, 4}, WHITE}, 1);
    save(rig, "green.png", 16, 16, &(Patch){{0, 0, 16, 16}, GREEN}, 1);
    save(rig, "magenta.png", 16, 16, &(Patch){{0, 0, 16, 16}, MAGENTA}, 1);
    save(rig, "wide.png", 3000, 4, (Patch[]){{{0, 0, 3000, 4}, WHITE}, {{2030, 0, 20, 4}, RED}}, 2);
    save(rig, "photo.JPG", 10, 10, &(Patch){{0, 0, 10, 10}, RED}, 1);
    save(rig, "photo@2x.png", 20, 20, &(Patch){{0, 0, 20, 20}, BLUE}, 1);
    scratch_write(&rig->folder, "shape.svg",
                  "<svg width='30' height='20'><rect width='30' height='20' fill='#0ff'/>"
                  "<rect width='10' height='20' fill='#f00'/></svg>");
}

static int open_renderer(void **state) {
    Rig *rig = calloc(1, sizeof *rig);
    assert_that(rig);
    *state = rig;
    assert_int_equal(SDL_Init(SDL_INIT_VIDEO), 0);
    rig->window = SDL_CreateWindow("", 0, 0, RIG_WIDTH, RIG_HEIGHT, 0);
    rig->renderer = SDL_CreateRenderer(rig->window, -1, 0);
    SDL_RendererInfo info;
    if (!rig->renderer || SDL_GetRendererInfo(rig->renderer, &info) != 0 ||
        strcmp(info.name, SDL_GetHint(SDL_HINT_RENDER_DRIVER)) != 0) {
        fail_msg("there is no %s renderer: %s", SDL_GetHint(SDL_HINT_RENDER_DRIVER),
                 SDL_GetError());
    }
    make_art(rig);
    return 0;
}

static int close_renderer(void **state) {
    Rig *rig = *state;
    scratch_destroy(&rig->folder);
    SDL_SetRenderTarget(rig->renderer, NULL);
    SDL_RenderFlush(rig->renderer);
    SDL_DestroyRenderer(rig->renderer);
    free(rig);
    SDL_Quit();
    return 0;
}

int rig_run(const struct CMUnitTest *tests, size_t count) {
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    SDL_SetHintWithPriority(SDL_HINT_RENDER_DRIVER, "software", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    const int failures =
        _cmocka_run_group_tests("software", tests, count, open_renderer, close_renderer);
    if (__lsan_do_leak_check) {
        __lsan_do_leak_check();
    }
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    SDL_SetHintWithPriority(SDL_HINT_RENDER_DRIVER, "opengl", SDL_HINT_OVERRIDE);
    return failures +
           _cmocka_run_group_tests("opengl", tests, count, open_renderer, close_renderer);
}

static void note_warning(void *context, const char *message) {
    Rig *rig = context;
    rig->warning_count++;
    snprintf(rig->warning, sizeof rig->warning, "%s", message);
}

void rig_resize(Rig *rig, int width, int height) {
    SDL_Texture *before = rig->output;
    rig->output = SDL_CreateTexture(rig->renderer, SDL_PIXELFORMAT_ARGB8888,
                                    SDL_TEXTUREACCESS_TARGET, width, height);
    assert_int_equal(SDL_SetRenderTarget(rig->renderer, rig->output), 0);
    if (before) {
        SDL_DestroyTexture(before);
    }
    SDL_FreeSurface(rig->shot);
    rig->shot = SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_ARGB8888);
}

void rig_load_art(Rig *rig) {
    Error error;
    Folder *folder = NULL;
    Art *art = NULL;
    assert_ok(folder_open(rig->folder.text, &folder, &error), &error);
    assert_ok(art_load(folder, stage_density(rig->stage), &art, &error), &error);
    folder_close(folder);
    assert_ok(stage_set_art(rig->stage, art, &error), &error);
}

int rig_begin(void **state) {
    Rig *rig = *state;
    Error error;
    const StageOptions options = {.renderer = rig->renderer,
                                  .width = RIG_WIDTH,
                                  .height = RIG_HEIGHT,
                                  .warn = note_warning,
                                  .context = rig};
    rig_resize(rig, RIG_WIDTH, RIG_HEIGHT);
    assert_ok(stage_create(&options, &rig->stage, &error), &error);
    assert_ok(stage_set_texture_names(rig->stage, NAMES, ABSENT, &error), &error);
    rig_load_art(rig);
    rig->warning_count = 0;
    rig->last_id = 0;
    rig_add(rig, NULL, 0, 0, 0)->parent = PICTURE_NO_PARENT;
    return 0;
}

int rig_end(void **state) {
    Rig *rig = *state;
    while (rig->count > 0) {
        rig_remove_last(rig);
    }
    stage_destroy(rig->stage);
    SDL_FreeSurface(rig->shot);
    rig->shot = NULL;
    return 0;
}

PictureNode *rig_add(Rig *rig, const PictureNode *parent, uint32_t texture, float x, float y) {
    assert_that(rig->count < RIG_NODES_MAX);
    PictureNode *node = &rig->nodes[rig->count];
    rig->order[rig->count++] = node;
    *node = (PictureNode){.appearance = appearance_default(),
                          .parent = parent ? (uint32_t)(parent - rig->nodes) : 0,
                          .natural_size = texture != 0};
    WORD(node, ID) = ++rig->last_id;
    WORD(node, TEXTURE) = texture;
    NUMBER(node, X) = x;
    NUMBER(node, Y) = y;
    return node;
}

PictureNode *rig_add_box(Rig *rig, const PictureNode *parent, uint32_t color, float x, float y,
                         float side) {
    PictureNode *node = rig_add(rig, parent, 0, x, y);
    NUMBER(node, WIDTH) = NUMBER(node, HEIGHT) = side;
    rig_color(node, color);
    return node;
}

void rig_remove_last(Rig *rig) {
    appearance_release(&rig->nodes[--rig->count].appearance);
}

void rig_color(PictureNode *node, uint32_t color) {
    NUMBER(node, RED) = (float)(color >> 16 & 0xFF) / 255;
    NUMBER(node, GREEN) = (float)(color >> 8 & 0xFF) / 255;
    NUMBER(node, BLUE) = (float)(color & 0xFF) / 255;
}

static void declare(PictureNode *node, DeclaredField field, Blob *blob) {
    blob_release(node->appearance.declared[field]);
    node->appearance.declared[field] = blob;
}

void rig_emitter(PictureNode *node, uint32_t tick, const char *json) {
    DescriptionBuffer buffer;
    const Description description = description_from_json(json, NAMES, &buffer);
    Blob *blob = NULL;
    Error error;
    assert_ok(emitter_declare(&description, tick, NULL, &blob, &error), &error);
    declare(node, DECLARED_EMITTER, blob);
}

void rig_parallax(PictureNode *node, const char *json) {
    DescriptionBuffer buffer;
    const Description description = description_from_json(json, NAMES, &buffer);
    Blob *blob = NULL;
    Error error;
    assert_ok(parallax_declare(&description, &blob, &error), &error);
    declare(node, DECLARED_PARALLAX, blob);
}

void rig_scroll(PictureNode *node, uint32_t tick, float x, float y) {
    Blob *blob = NULL;
    Error error;
    assert_ok(parallax_declare_scroll(node->appearance.declared[DECLARED_SCROLL], (Vec2){x, y},
                                      tick, RIG_TICK_RATE, &blob, &error),
              &error);
    declare(node, DECLARED_SCROLL, blob);
}

void rig_text(PictureNode *node, const char *text, float font_size, const char *align) {
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_string(&writer, text);
    declare(node, DECLARED_TEXT, blob_create(bytes, writer.size));
    TextStyle style = {.font_size = font_size, .line_spacing = 1};
    Blob *blob = NULL;
    Error error;
    assert_ok(text_style_align_from_name(align, &style.align, &error), &error);
    assert_ok(text_style_encode(&style, &blob, &error), &error);
    declare(node, DECLARED_TEXT_STYLE, blob);
}

Picture rig_picture(Rig *rig, double tick) {
    return (Picture){
        .nodes = rig->order, .count = rig->count, .tick = tick, .tick_rate = RIG_TICK_RATE};
}

void rig_draw(Rig *rig, double tick) {
    const Picture picture = rig_picture(rig, tick);
    stage_draw(rig->stage, &picture);
    assert_int_equal(SDL_RenderReadPixels(rig->renderer, NULL, SDL_PIXELFORMAT_ARGB8888,
                                          rig->shot->pixels, rig->shot->pitch),
                     0);
}

uint32_t rig_pixel(const Rig *rig, int x, int y) {
    const uint32_t *pixels = rig->shot->pixels;
    return pixels[(rig->shot->h - 1 - y) * rig->shot->w + x] & 0xFFFFFF;
}

static bool is_near(uint32_t a, uint32_t b) {
    for (int shift = 0; shift < 24; shift += 8) {
        if (abs((int)(a >> shift & 0xFF) - (int)(b >> shift & 0xFF)) > 3) {
            return false;
        }
    }
    return true;
}

int rig_count(const Rig *rig, uint32_t color) {
    int count = 0;
    for (int i = 0; i < rig->shot->w * rig->shot->h; i++) {
        count += is_near(((const uint32_t *)rig->shot->pixels)[i], color);
    }
    return count;
}

SDL_Rect rig_lit_bounds(const Rig *rig) {
    SDL_Rect bounds = {0};
    for (int y = 0; y < rig->shot->h; y++) {
        for (int x = 0; x < rig->shot->w; x++) {
            if (!is_near(rig_pixel(rig, x, y), BLACK)) {
                const SDL_Rect before = bounds;
                SDL_UnionRect(&before, &(SDL_Rect){x, y, 1, 1}, &bounds);
            }
        }
    }
    return bounds;
}

void rig_check_pixel(const Rig *rig, int x, int y, uint32_t color, const char *file, int line) {
    if (!is_near(rig_pixel(rig, x, y), color)) {
        print_error("pixel (%d, %d) is %06x, not %06x\n", x, y, rig_pixel(rig, x, y), color);
        _fail(file, line);
    }
}
