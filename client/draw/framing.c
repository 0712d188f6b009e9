#include "client/draw/framing.h"

#include "client/draw/leaning.h"

static Viewport viewport_for(const Canvas *canvas, int width, int height, float density) {
    const StageOptions *options = &canvas->options;
    Viewport viewport = viewport_make(
        &(ViewportOptions){.game_size = {(float)options->width, (float)options->height},
                           .mode = options->scale_mode,
                           .width = width,
                           .height = height,
                           .density = density});
    if (canvas->viewport.shot.zoom > 0) {
        viewport_aim(&viewport, canvas->viewport.shot);
    }
    return viewport;
}

Viewport framing_of_output(const Canvas *canvas) {
    SDL_Renderer *renderer = canvas->options.renderer;
    int width = 1, height = 1, window_width = 0;
    SDL_GetRendererOutputSize(renderer, &width, &height);
    SDL_Window *window = SDL_RenderGetWindow(renderer);
    if (window && !SDL_GetRenderTarget(renderer)) {
        SDL_GetWindowSize(window, &window_width, NULL);
    }
    return viewport_for(canvas, width, height,
                        window_width > 0 ? (float)width / (float)window_width : 1);
}

Viewport framing_of_game(const Canvas *canvas) {
    return viewport_for(canvas, (int)canvas->options.width, (int)canvas->options.height, 1);
}

bool framing_place(Canvas *canvas, Layout *layout, const Picture *picture, Viewport viewport) {
    if (!layout_place(layout, picture)) {
        return false;
    }
    const Shot tracked = tracking_advance(&canvas->tracking, layout, picture, &viewport);
    viewport_aim(&viewport, canvas->fixed_shot.zoom > 0 ? canvas->fixed_shot : tracked);
    canvas->viewport = viewport;
    memcpy(canvas->views, viewport.views, sizeof canvas->views);
    leaning_apply(canvas, layout);
    return true;
}
