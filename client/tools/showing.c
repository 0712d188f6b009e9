#include "client/tools/showing.h"

#include "client/tools/marks.h"
#include "shared/node/camera.h"

enum { FIT_MARGIN = 32, PAN_POINTS_A_SECOND = 700, SHOT_FRAME_RATE = 30 };

static const float ZOOM_STEP = 1.25F;
static const uint32_t GROUNDS[] = {0x24262BFF, 0x808080FF, 0xFFFFFFFF, 0x000000FF};

struct Showing {
    Exhibit *exhibit;
    Stage *stage;
    const PictureNode **order;
    Shot shot;
    bool is_fitted; // It is then fitted again whenever the window changes.
    bool has_footer;
    bool is_paused;
    uint32_t ground; // How often the key for it has been pressed.
    Uint8 button;    // That is held, or zero.
    Vec2 pointer;
    ShowingPanel panel;
};

static void draw_overlay(void *context, const StageParts *parts) {
    const Showing *showing = context;
    const Exhibit *exhibit = showing->exhibit;
    if (exhibit->kind->annotate) {
        exhibit->kind->annotate(exhibit, parts);
    }
    if (showing->panel.draw) {
        showing->panel.draw(showing->panel.context, parts);
    } else if (showing->has_footer) {
        char text[256];
        snprintf(text, sizeof text,
                 "%.0f%%  ·  %s  ·  Wheel or + −: zoom  ·  F: fit  ·  1: full size"
                 "  ·  B: ground  ·  Space: %s  ·  Esc: quit",
                 100 * (double)showing->shot.zoom, exhibit->kind->help,
                 showing->is_paused ? "play" : "pause");
        marks_footer(parts, text);
    }
}

static Status add_first_nodes(Exhibit *exhibit, Error *error) {
    for (uint32_t i = 0; i < EXHIBIT_FIRST_NODE; i++) {
        PictureNode *node = exhibit_add_node(exhibit, (Vec2){0, 0});
        if (!node) {
            return exhibit_no_memory(exhibit, error);
        }
        if (i == EXHIBIT_GROUND) {
            node->appearance.numbers[NUMBER_Z] = -NUMBER_LIMIT;
        } else {
            node->parent = PICTURE_NO_PARENT;
            node->appearance.words[WORD_PARENT] = 0;
            node->appearance.words[WORD_FLAGS] = i == EXHIBIT_HUD ? FLAG_SCREEN : 0;
        }
    }
    return STATUS_OK;
}

static Status build(Showing *showing, StageOptions options, Error *error) {
    Exhibit *exhibit = showing->exhibit;
    options.warn = exhibit_warn;
    options.context = exhibit;
    options.overlay = draw_overlay;
    options.overlay_context = showing;
    Status status = stage_create(&options, &showing->stage, error);
    status = status == STATUS_OK ? add_first_nodes(exhibit, error) : status;
    status = status == STATUS_OK ? exhibit->kind->mount(exhibit, showing->stage, error) : status;
    if (status != STATUS_OK) {
        return status;
    }
    showing->order = calloc(exhibit->nodes.count + 1, sizeof(PictureNode *));
    for (uint32_t i = 0; showing->order && i < exhibit->nodes.count; i++) {
        showing->order[i] = &exhibit->nodes.items[i];
    }
    return showing->order ? STATUS_OK : exhibit_no_memory(exhibit, error);
}

Status showing_create(Exhibit *exhibit, SDL_Renderer *renderer, SDL_Point size, Showing **out,
                      Error *error) {
    *out = NULL;
    Showing *showing = malloc(sizeof *showing);
    if (!showing) {
        return exhibit_no_memory(exhibit, error);
    }
    *showing = (Showing){.exhibit = exhibit, .shot.zoom = 1, .is_fitted = true, .has_footer = true};
    const StageOptions options = {.renderer = renderer,
                                  .width = (uint32_t)size.x,
                                  .height = (uint32_t)size.y,
                                  .scale_mode = SCALE_RESIZE};
    const Status status = build(showing, options, error);
    if (status != STATUS_OK) {
        showing_destroy(showing);
        return status;
    }
    *out = showing;
    return STATUS_OK;
}

static void take_down(Showing *showing) {
    stage_destroy(showing->stage);
    free(showing->order);
}

void showing_destroy(Showing *showing) {
    if (showing) {
        take_down(showing);
        free(showing);
    }
}

void showing_set_panel(Showing *showing, ShowingPanel panel) {
    showing->panel = panel;
}

Stage *showing_stage(const Showing *showing) {
    return showing->stage;
}

static Vec2 size_of(Box box) {
    return (Vec2){fmaxf(1, box.right - box.left), fmaxf(1, box.top - box.bottom)};
}

static float within_zooms(float zoom) {
    return fminf(fmaxf(zoom, CAMERA_ZOOM_MIN), CAMERA_ZOOM_MAX);
}

// Enlarges only by whole numbers, which keep pixels square.
static Shot fit(Box box, Vec2 room) {
    const float zoom = fminf(room.x / size_of(box).x, room.y / size_of(box).y);
    return (Shot){{(box.left + box.right) / 2, (box.bottom + box.top) / 2},
                  within_zooms(zoom > 1 ? floorf(zoom) : zoom)};
}

// Several events may come between two pictures, so this does not ask where the last one looked.
static Vec2 point_at(const Showing *showing, Vec2 pixel) {
    Viewport viewport = stage_viewport(showing->stage);
    viewport_aim(&viewport, showing->shot);
    return viewport_point_at(&viewport, SPACE_SCENE, pixel);
}

static void bring_under(Showing *showing, Vec2 point, Vec2 pixel) {
    showing->shot.centre =
        vec2_add(showing->shot.centre, vec2_subtract(point, point_at(showing, pixel)));
    showing->is_fitted = false;
}

static void zoom_about(Showing *showing, Vec2 pixel, float zoom) {
    const Vec2 point = point_at(showing, pixel);
    showing->shot.zoom = within_zooms(zoom);
    bring_under(showing, point, pixel);
}

static void press_key(Showing *showing, SDL_Keycode key, bool repeats) {
    const SDL_Rect output = stage_viewport(showing->stage).pixels;
    const Vec2 middle = {(float)output.w / 2, (float)output.h / 2};
    if (key == SDLK_PLUS || key == SDLK_EQUALS || key == SDLK_KP_PLUS) {
        zoom_about(showing, middle, showing->shot.zoom * ZOOM_STEP);
    } else if (key == SDLK_MINUS || key == SDLK_KP_MINUS) {
        zoom_about(showing, middle, showing->shot.zoom / ZOOM_STEP);
    } else if (key == SDLK_1 || key == SDLK_KP_1) {
        zoom_about(showing, middle, 1);
    } else if (!repeats) {
        showing->is_fitted |= key == SDLK_f || key == SDLK_HOME;
        showing->exhibit->shows_shapes ^= key == SDLK_c || key == SDLK_F4;
        showing->is_paused ^= key == SDLK_SPACE;
        showing->ground += key == SDLK_b;
    }
}

// Where the left button places something, the others still pan.
static bool is_pointing(const Showing *showing) {
    return showing->button == SDL_BUTTON_LEFT && showing->exhibit->kind->point_at;
}

void showing_handle(Showing *showing, const SDL_Event *event, Vec2 pointer) {
    if (event->type == SDL_KEYDOWN) {
        press_key(showing, event->key.keysym.sym, event->key.repeat);
    } else if (event->type == SDL_MOUSEWHEEL) {
        zoom_about(showing, pointer, showing->shot.zoom * powf(ZOOM_STEP, event->wheel.preciseY));
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        showing->button = event->button.button;
    } else if (event->type == SDL_MOUSEBUTTONUP) {
        showing->button = 0;
    } else if (event->type == SDL_MOUSEMOTION && showing->button && !is_pointing(showing)) {
        bring_under(showing, point_at(showing, showing->pointer), pointer);
    } else if (event->type == SDL_RENDER_DEVICE_RESET) {
        stage_forget_textures(showing->stage);
    }
    if (event->type == SDL_MOUSEMOTION || event->type == SDL_MOUSEBUTTONDOWN) {
        showing->pointer = pointer;
        if (is_pointing(showing)) {
            showing->exhibit->kind->point_at(showing->exhibit, point_at(showing, pointer));
        }
    }
}

static void pan_by_keys(Showing *showing, double seconds) {
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    const int across = (held[SDL_SCANCODE_RIGHT] | held[SDL_SCANCODE_D]) -
                       (held[SDL_SCANCODE_LEFT] | held[SDL_SCANCODE_A]);
    const int up = (held[SDL_SCANCODE_UP] | held[SDL_SCANCODE_W]) -
                   (held[SDL_SCANCODE_DOWN] | held[SDL_SCANCODE_S]);
    showing->shot.centre =
        vec2_add_scaled(showing->shot.centre, (Vec2){(float)across, (float)up},
                        PAN_POINTS_A_SECOND * (float)seconds / showing->shot.zoom);
    showing->is_fitted &= !across && !up;
}

static void place_camera(const Showing *showing) {
    const Camera camera = {.given = CAMERA_AIM | CAMERA_ZOOM,
                           .position = showing->shot.centre,
                           .zoom = showing->shot.zoom,
                           .zoomed_from = showing->shot.zoom};
    Blob **declared =
        &showing->exhibit->nodes.items[EXHIBIT_HUD].appearance.declared[DECLARED_VIEWING];
    Blob *blob = NULL;
    Error error;
    // It is refused only very far from anything, and the view then stays where it was.
    if (camera_encode(&camera, &blob, &error) == STATUS_OK) {
        blob_release(*declared);
        *declared = blob;
    }
}

static void place_ground(const Showing *showing) {
    const Exhibit *exhibit = showing->exhibit;
    const uint32_t choice = showing->ground % COUNT_OF(GROUNDS);
    const uint32_t color = choice == 0 && exhibit->ground ? exhibit->ground : GROUNDS[choice];
    const Vec2 sight = vec2_scale(stage_viewport(showing->stage).size, 1 / showing->shot.zoom);
    float *numbers = exhibit->nodes.items[EXHIBIT_GROUND].appearance.numbers;
    numbers[NUMBER_X] = showing->shot.centre.x;
    numbers[NUMBER_Y] = showing->shot.centre.y;
    numbers[NUMBER_WIDTH] = 2 * sight.x;
    numbers[NUMBER_HEIGHT] = 2 * sight.y;
    for (int i = 0; i < 3; i++) {
        numbers[NUMBER_RED + i] = (float)(color >> (24 - 8 * i) & 0xFF) / 255;
    }
}

static Picture picture_at(const Showing *showing, double seconds) {
    Exhibit *exhibit = showing->exhibit;
    exhibit->seconds = seconds;
    if (exhibit->kind->advance) {
        exhibit->kind->advance(exhibit);
    }
    place_camera(showing);
    place_ground(showing);
    return (Picture){.nodes = showing->order,
                     .count = exhibit->nodes.count,
                     .tick = seconds * EXHIBIT_TICK_RATE,
                     .tick_rate = EXHIBIT_TICK_RATE};
}

void showing_draw(Showing *showing, double seconds) {
    if (!showing->panel.draw) {
        pan_by_keys(showing, seconds);
    }
    if (showing->is_fitted) {
        const float hidden = showing->panel.cover * stage_viewport(showing->stage).size.x;
        const Vec2 margins = {FIT_MARGIN + hidden, 2 * FIT_MARGIN};
        showing->shot = fit(showing->exhibit->bounds,
                            vec2_subtract(stage_viewport(showing->stage).size, margins));
        showing->shot.centre.x += hidden / 2 / showing->shot.zoom;
    }
    const Picture picture =
        picture_at(showing, showing->exhibit->seconds + (showing->is_paused ? 0 : seconds));
    stage_draw(showing->stage, &picture);
}

Status showing_save_png(Exhibit *exhibit, SDL_Renderer *renderer, double seconds, const char *path,
                        Error *error) {
    if (exhibit->kind->save_png) {
        exhibit->seconds = seconds;
        return exhibit->kind->save_png(exhibit, path, error);
    }
    const Vec2 whole = size_of(exhibit->bounds);
    const Vec2 size = vec2_scale(whole, fminf(1, SHOWING_SHOT_SIDE_MAX / fmaxf(whole.x, whole.y)));
    Showing showing = {.exhibit = exhibit, .shot = fit(exhibit->bounds, size)};
    const StageOptions options = {
        .renderer = renderer, .width = (uint32_t)ceilf(size.x), .height = (uint32_t)ceilf(size.y)};
    Status status = build(&showing, options, error);
    // Particles are born only as pictures are drawn.
    const int frames = exhibit->kind == &EXHIBIT_EMITTER ? (int)(seconds * SHOT_FRAME_RATE) : 0;
    for (int frame = 0; status == STATUS_OK && frame < frames; frame++) {
        const Picture picture = picture_at(&showing, (double)frame / SHOT_FRAME_RATE);
        stage_draw(showing.stage, &picture);
    }
    if (status == STATUS_OK) {
        const Picture picture = picture_at(&showing, seconds);
        status = stage_save_png(showing.stage, &picture, path, error);
    }
    take_down(&showing);
    return status;
}
