#include "client/draw/progress_bar.h"

void progress_bar_draw(SDL_Renderer *renderer, float part) {
    SDL_Rect output;
    SDL_RenderSetViewport(renderer, NULL);
    SDL_RenderGetViewport(renderer, &output);
    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    SDL_RenderClear(renderer);
    const int width = output.w * 2 / 5, height = SDL_max(output.h / 70, 2);
    SDL_Rect bar = {(output.w - width) / 2, (output.h - height) / 2, width, height};
    SDL_SetRenderDrawColor(renderer, 48, 52, 64, 255);
    SDL_RenderFillRect(renderer, &bar);
    bar.w = (int)((float)width * SDL_clamp(part, 0, 1));
    if (bar.w > 0) { // SDL would draw an empty rectangle as a line.
        SDL_SetRenderDrawColor(renderer, 232, 236, 244, 255);
        SDL_RenderFillRect(renderer, &bar);
    }
}
