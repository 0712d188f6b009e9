#include "tests/fuzz/viewing.h"

#include "client/tools/showing.h"

static void skip_footer(void *context, const StageParts *parts) {
    (void)context, (void)parts;
}

void viewing_draw(const Bundle *bundle) {
    enum { SIDE = 96 };
    const Log silent = {0};
    Error error;
    Exhibit *exhibit = NULL;
    Showing *showing = NULL;
    SDL_Surface *surface =
        SDL_CreateRGBSurfaceWithFormat(0, SIDE, SIDE, 32, SDL_PIXELFORMAT_RGBA32);
    SDL_Renderer *renderer = SDL_CreateSoftwareRenderer(surface);
    REQUIRE(renderer);
    const ScratchPath path = scratch_path(bundle->folder, bundle->names[0]);
    if (exhibit_open(path.text, &silent, &exhibit, &error) == STATUS_OK &&
        showing_create(exhibit, renderer, (SDL_Point){SIDE, SIDE}, &showing, &error) == STATUS_OK) {
        showing_set_panel(showing, (ShowingPanel){.draw = skip_footer});
        showing_draw(showing, 0);
        exhibit->shows_shapes = true;
        showing_draw(showing, 0.25);
    }
    showing_destroy(showing);
    exhibit_close(exhibit);
    SDL_DestroyRenderer(renderer);
    SDL_FreeSurface(surface);
}
