#include "client/draw/target.h"

bool target_enter(Target *target, SDL_Renderer *renderer, int width, int height,
                  TargetReturn *before) {
    before->texture = SDL_GetRenderTarget(renderer);
    SDL_RenderGetViewport(renderer, &before->viewport);
    if (!target->texture || target->width != width || target->height != height) {
        target_free(target);
        *target = (Target){SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32,
                                             SDL_TEXTUREACCESS_TARGET, width, height),
                           width, height};
        if (!target->texture) {
            return false;
        }
        SDL_SetTextureScaleMode(target->texture, SDL_ScaleModeLinear);
    }
    if (SDL_SetRenderTarget(renderer, target->texture) != 0) {
        target_leave(renderer, before);
        return false;
    }
    return true;
}

void target_leave(SDL_Renderer *renderer, const TargetReturn *before) {
    SDL_SetRenderTarget(renderer, before->texture);
    SDL_RenderSetViewport(renderer, &before->viewport);
}

void target_free(Target *target) {
    if (target->texture) {
        SDL_DestroyTexture(target->texture);
    }
    *target = (Target){0};
}

void target_fill(SDL_Renderer *renderer, const SDL_Rect *area, SDL_Color color,
                 SDL_BlendMode mode) {
    SDL_SetRenderDrawBlendMode(renderer, mode);
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRect(renderer, area);
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_NONE);
}
