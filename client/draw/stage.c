#include "client/draw/stage.h"

#include <SDL_image.h>

#include "client/draw/changeover.h"
#include "client/draw/draw_list.h"
#include "client/draw/figures.h"
#include "client/draw/filters.h"
#include "client/draw/framing.h"
#include "client/draw/groups.h"
#include "client/draw/layers.h"
#include "client/draw/maps.h"
#include "client/draw/particles.h"
#include "client/draw/quad_list.h"
#include "client/draw/sprite.h"
#include "client/draw/stage_overlay.h"
#include "client/draw/text.h"
#include "shared/base/seconds.h"

// Each thing that is drawn has limits of its own, but a server may send any number of them. The
// renderer keeps every quad until the frame ends, and the window is deaf until then.
enum { PICTURE_QUADS_MAX = 2 * PARTICLES_MAX, PICTURE_SECONDS_MAX = 5 };
enum { ITEMS_PER_LOOK_AT_CLOCK = 256, QUADS_PER_LOOK_AT_CLOCK = 4096 };

// What the picture that is being drawn has cost.
typedef struct {
    uint32_t items;
    uint32_t quads;
    uint32_t next_look; // In quads.
    double first_look;  // The thread's own seconds, or zero: being held up is no cost.
    bool is_spent;
} Effort;

struct Stage {
    Effort effort;
    Layout layout;
    DrawList list;
    Layers layers;
    Maps maps;
    Particles particles;
    Typesetter typesetter;
    Groups groups;
    Filters filters;
    Changeover changeover;
    StagePainter painter;
    Canvas canvas;
};

Status stage_create(const StageOptions *options, Stage **out, Error *error) {
    REQUIRE(options && options->renderer && out && error);
    *out = NULL;
    if (options->width == 0 || options->height == 0) {
        return error_set(error, STATUS_INVALID, "a game's size cannot be %u x %u", options->width,
                         options->height);
    }
    Stage *stage = calloc(1, sizeof *stage);
    const Status status = stage && layers_prepare(&stage->layers) && maps_prepare(&stage->maps) &&
                                  text_prepare(&stage->typesetter)
                              ? canvas_prepare(&stage->canvas, options, error)
                              : error_set(error, STATUS_NO_MEMORY, "no memory to draw");
    if (status != STATUS_OK) {
        stage_destroy(stage);
        return status;
    }
    *out = stage;
    return STATUS_OK;
}

void stage_destroy(Stage *stage) {
    if (stage) {
        layout_free(&stage->layout);
        draw_list_free(&stage->list);
        maps_free(&stage->maps);
        layers_free(&stage->layers);
        particles_free(&stage->particles);
        text_free(&stage->typesetter);
        groups_free(&stage->groups);
        filters_free(&stage->filters);
        changeover_free(&stage->changeover);
        canvas_free(&stage->canvas);
        free(stage);
    }
}

Status stage_set_art(Stage *stage, Art *art, Error *error) {
    filters_free(&stage->filters); // They were made from the old art.
    maps_forget_art(&stage->maps);
    return canvas_set_art(&stage->canvas, art, error);
}

void stage_forget_textures(Stage *stage) {
    atlas_forget_textures(&stage->canvas.art->atlas);
    atlas_forget_textures(&stage->canvas.art->maps.atlas);
    glyphs_forget_textures(stage->typesetter.glyphs);
    filters_free(&stage->filters);
    changeover_forget_textures(&stage->changeover);
}

Status stage_set_folder(Stage *stage, const Folder *folder, Error *error) {
    Typesetter fresh = {0};
    if (!text_prepare(&fresh)) {
        text_free(&fresh);
        return error_set(error, STATUS_NO_MEMORY, "no memory for the fonts");
    }
    text_free(&stage->typesetter);
    stage->typesetter = fresh;
    stage->canvas.options.folder = folder;
    return STATUS_OK;
}

void stage_set_size(Stage *stage, uint32_t width, uint32_t height, ScaleMode scale_mode) {
    REQUIRE(width > 0 && height > 0);
    stage->canvas.options.width = width;
    stage->canvas.options.height = height;
    stage->canvas.options.scale_mode = scale_mode;
}

void stage_expect_art(Stage *stage, bool is_expected) {
    stage->canvas.expects_art = is_expected;
}

static bool renumbers(const Canvas *canvas, const char *const *names, uint32_t count) {
    for (uint32_t i = 0; i < canvas->name_count; i++) {
        if (i == count || strcmp(canvas->names[i].name, names[i]) != 0) {
            return true;
        }
    }
    return false;
}

Status stage_set_texture_names(Stage *stage, const char *const *names, uint32_t count,
                               Error *error) {
    if (renumbers(&stage->canvas, names, count)) { // These hold on to the old numbers.
        particles_free(&stage->particles);
        filters_free(&stage->filters);
    }
    return canvas_set_names(&stage->canvas, names, count, error);
}

StageParts stage_parts(Stage *stage) {
    return (StageParts){&stage->canvas, &stage->layout, &stage->typesetter, &stage->painter,
                        stage_stats(stage)};
}

void stage_set_shot(Stage *stage, const Shot *shot) {
    stage->canvas.fixed_shot = shot ? *shot : (Shot){0};
}

Viewport stage_viewport(const Stage *stage) {
    return framing_of_output(&stage->canvas);
}

float stage_density(const Stage *stage) {
    const Transform view = stage_viewport(stage).views[SPACE_SCREEN];
    return fmaxf(view.x_axis.x, -view.y_axis.y);
}

Vec2 stage_point_at(const Stage *stage, Vec2 pixel) {
    const Viewport viewport = stage_viewport(stage);
    return viewport_point_at(&viewport, SPACE_SCENE, pixel);
}

static void list_nodes(Stage *stage) {
    for (uint32_t i = 0; i < stage->layout.placed.count; i++) {
        const Placed *placed = &stage->layout.placed.items[i];
        if (i + LAYOUT_LOOK_AHEAD < stage->layout.placed.count) {
            layout_prefetch(placed[LAYOUT_LOOK_AHEAD].node);
        }
        Blob *const *declared = placed->node->appearance.declared;
        if (declared[DECLARED_TILES] && !placed->hidden && placed->alpha > 0) {
            maps_list(&stage->list, placed, i);
        }
        if (!placed->hidden && placed->alpha > 0 &&
            (sprite_is_present(placed->node) || declared[DECLARED_PARALLAX] ||
             declared[DECLARED_SHAPE] || declared[DECLARED_WIDGET] || declared[DECLARED_TEXT])) {
            draw_list_add(&stage->list,
                          (DrawItem){draw_list_key(placed->space, placed->z, i), ITEM_NODE, i});
        }
    }
}

static void draw_text(Stage *stage, const Placed *placed) {
    Canvas *canvas = &stage->canvas;
    const Transform view = canvas->views[placed->space];
    const Placed steady = canvas->batch.recording ? filters_steady(canvas, placed) : *placed;
    text_draw(&stage->typesetter, canvas, &steady);
    canvas->views[placed->space] = view;
}

static void draw_node(Stage *stage, const Placed *placed, const Picture *picture) {
    Blob *const *declared = placed->node->appearance.declared;
    if (declared[DECLARED_WIDGET] && stage->painter.draw_widget) {
        stage->painter.draw_widget(stage->painter.context, placed);
        return;
    }
    if (declared[DECLARED_PARALLAX]) {
        layers_draw(&stage->layers, &stage->canvas, placed, picture);
    }
    if (declared[DECLARED_SHAPE]) {
        figures_draw_node(&stage->canvas, placed);
    }
    if (sprite_is_present(placed->node)) {
        sprite_draw(&stage->canvas, placed);
    }
    if (declared[DECLARED_TEXT]) {
        draw_text(stage, placed);
    }
}

// What is being drawn: a picture, or one of its groups.
typedef struct {
    Stage *stage;
    const Picture *picture;
    uint32_t group;
} Drawing;

static void draw_group(const void *context);

static uint32_t quads_so_far(const Batch *batch) {
    return batch->quads + batch->count + (batch->recording ? batch->recording->quads.count : 0);
}

static void add_effort(Stage *stage, uint32_t quads, bool was_slow) {
    Effort *effort = &stage->effort;
    effort->quads += quads;
    if (!was_slow && ++effort->items % ITEMS_PER_LOOK_AT_CLOCK != 0 &&
        effort->quads < effort->next_look) {
        return;
    }
    const double seconds = seconds_of_thread();
    effort->first_look = effort->first_look > 0 ? effort->first_look : seconds;
    effort->next_look = effort->quads + QUADS_PER_LOOK_AT_CLOCK;
    if (effort->quads > PICTURE_QUADS_MAX || seconds - effort->first_look > PICTURE_SECONDS_MAX) {
        effort->is_spent = true;
        canvas_warn(&stage->canvas,
                    "some of the scene is not drawn: a picture may take %d quads and %d seconds",
                    PICTURE_QUADS_MAX, PICTURE_SECONDS_MAX);
    }
}

static void draw_item(const Drawing *drawing, DrawItem item) {
    Stage *stage = drawing->stage;
    if (stage->effort.is_spent) {
        return;
    }
    const uint32_t filtered_before = stage->filters.filtered;
    const uint32_t quads_before = quads_so_far(&stage->canvas.batch);
    if (item.kind == ITEM_NODE) {
        draw_node(stage, &stage->layout.placed.items[item.index], drawing->picture);
    } else if (item.kind == ITEM_MAP) {
        const StageParts parts = stage_parts(stage);
        maps_draw(&stage->maps, &parts, item.index, drawing->picture);
    } else if (item.kind == ITEM_SWARM) {
        particles_draw(&stage->particles, &stage->canvas, item.index);
    } else {
        const Group *groups = stage->groups.groups.items, *group = &groups[item.index];
        const Drawing inner = {.stage = stage, .picture = drawing->picture, .group = item.index};
        filters_draw(&stage->filters, &stage->canvas, &stage->layout.placed.items[group->top],
                     group->alpha / groups[group->outer].alpha,
                     (FilterContent){draw_group, &inner});
    }
    add_effort(stage,
               item.kind == ITEM_GROUP ? 0 : quads_so_far(&stage->canvas.batch) - quads_before,
               stage->filters.filtered != filtered_before);
}

static void draw_group(const void *context) {
    const Drawing *drawing = context;
    const Groups *groups = &drawing->stage->groups;
    for (uint32_t i = groups->groups.items[drawing->group].first; i != GROUPS_END;
         i = groups->next.items[i]) {
        draw_item(drawing, drawing->stage->list.items.items[i]);
    }
}

// In order of z, nodes are met at random: their places are asked for first, and then the nodes.
__attribute__((always_inline)) static inline void look_ahead(const Stage *stage, uint32_t index) {
    if (index + 2 * LAYOUT_LOOK_AHEAD < stage->list.items.count) {
        const DrawItem near = stage->list.items.items[index + LAYOUT_LOOK_AHEAD];
        const DrawItem far = stage->list.items.items[index + 2 * LAYOUT_LOOK_AHEAD];
        if (far.kind == ITEM_NODE) {
            __builtin_prefetch(&stage->layout.placed.items[far.index]);
            __builtin_prefetch(&stage->layout.placed.items[far.index].hidden);
        }
        if (near.kind == ITEM_NODE) {
            layout_prefetch(stage->layout.placed.items[near.index].node);
        }
    }
}

static void draw_items(Stage *stage, const Picture *picture) {
    const Drawing drawing = {.stage = stage, .picture = picture};
    const DrawItem *items = stage->list.items.items;
    if (stage->groups.groups.count == 0) {
        for (uint32_t i = 0; i < stage->list.items.count; i++) {
            look_ahead(stage, i);
            draw_item(&drawing, items[i]);
        }
        return;
    }
    for (uint32_t i = stage->list.items.count; i-- > 0;) {
        groups_link(&stage->groups, i, items[i],
                    items[i].kind == ITEM_SWARM ? particles_owner(&stage->particles, items[i].index)
                                                : items[i].index);
    }
    draw_group(&drawing);
}

static void draw_picture(Stage *stage, const Picture *picture, Viewport viewport) {
    Canvas *canvas = &stage->canvas;
    if (!framing_place(canvas, &stage->layout, picture, viewport)) {
        canvas_warn(canvas, "there is not enough memory to draw the scene");
        return;
    }
    stage->effort = (Effort){0};
    stage->list.items.count = 0;
    maps_begin(&stage->maps);
    list_nodes(stage);
    groups_find(&stage->groups, canvas, &stage->layout, &stage->list);
    if (picture->tick_rate > 0) { // An empty picture may have none.
        particles_advance(&stage->particles, canvas, &stage->layout, picture, &stage->list);
    }
    draw_list_sort(&stage->list);
    draw_items(stage, picture);
}

typedef struct {
    Stage *stage;
    Viewport viewport;
} Painting;

static void paint_scene(void *context, const Picture *picture) {
    const Painting *painting = context;
    Canvas *canvas = &painting->stage->canvas;
    SDL_Rect area;
    SDL_RenderGetViewport(canvas->options.renderer, &area);
    canvas->batch.size = (Vec2){(float)area.w, (float)area.h};
    draw_picture(painting->stage, picture,
                 area.w == painting->viewport.pixels.w ? painting->viewport
                                                       : framing_of_game(canvas));
    batch_flush(&canvas->batch);
}

static void forget_scene(void *context) {
    const Painting *painting = context;
    particles_free(&painting->stage->particles);
}

static void draw_into(Stage *stage, const Picture *picture, Viewport viewport) {
    Canvas *canvas = &stage->canvas;
    SDL_Renderer *renderer = canvas->options.renderer;
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_RenderClear(renderer);
    SDL_RenderSetViewport(renderer, &viewport.pixels);
    batch_begin(&canvas->batch, (Vec2){(float)viewport.pixels.w, (float)viewport.pixels.h},
                &canvas->art->atlas.pages[0]);
    filters_begin(&stage->filters);
    changeover_draw(&stage->changeover,
                    &(ScenePainter){renderer,
                                    paint_scene,
                                    forget_scene,
                                    &(Painting){stage, viewport},
                                    {(int)canvas->options.width, (int)canvas->options.height}},
                    picture);
    if (stage->painter.draw_overlay) {
        stage->painter.draw_overlay(stage->painter.context);
    }
    batch_flush(&canvas->batch);
    if (canvas->options.overlay) {
        const StageParts parts = stage_parts(stage);
        canvas->options.overlay(canvas->options.overlay_context, &parts);
        batch_flush(&canvas->batch);
    }
    SDL_RenderSetViewport(renderer, NULL);
}

void stage_draw(Stage *stage, const Picture *picture) {
    draw_into(stage, picture, stage_viewport(stage));
}

Status stage_save_png(Stage *stage, const Picture *picture, const char *path, Error *error) {
    const StageOptions *options = &stage->canvas.options;
    SDL_Renderer *renderer = options->renderer;
    const SDL_Rect whole = {0, 0, (int)options->width, (int)options->height};
    SDL_Texture *before = SDL_GetRenderTarget(renderer);
    SDL_Surface *shot =
        SDL_CreateRGBSurfaceWithFormat(0, whole.w, whole.h, 24, SDL_PIXELFORMAT_RGB24);
    SDL_Texture *target = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888,
                                            SDL_TEXTUREACCESS_TARGET, whole.w, whole.h);
    bool saved = shot && target && SDL_SetRenderTarget(renderer, target) == 0;
    if (saved) {
        draw_into(stage, picture, framing_of_game(&stage->canvas));
        saved = SDL_RenderReadPixels(renderer, &whole, SDL_PIXELFORMAT_RGB24, shot->pixels,
                                     shot->pitch) == 0 &&
                IMG_SavePNG(shot, path) == 0;
    }
    const Status status = saved ? STATUS_OK
                                : error_set(error, STATUS_SYSTEM,
                                            "%s: cannot save the screenshot (%s); check that its "
                                            "folder exists and can be written to",
                                            path, SDL_GetError());
    SDL_SetRenderTarget(renderer, before);
    if (target) {
        SDL_DestroyTexture(target);
    }
    SDL_FreeSurface(shot);
    return status;
}

StageStats stage_stats(const Stage *stage) {
    return (StageStats){.nodes = stage->layout.placed.count,
                        .particles = stage->particles.work.alive,
                        .particle_steps = stage->particles.work.steps,
                        .map_visits = stage->maps.visits,
                        .quads = stage->canvas.batch.quads,
                        .draw_calls = stage->canvas.batch.draw_calls,
                        .filtered = stage->filters.filtered};
}
