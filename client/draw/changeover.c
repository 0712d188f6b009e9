#include "client/draw/changeover.h"

#include <math.h>

// A picture from longer than this before a transition, as when the window was minimised, is not
// what the scene looked like at its end.
static const double STALE_SECONDS = 2;

static const SDL_Color OPAQUE_BLACK = {0, 0, 0, 255};

static const Appearance *root_of(const Picture *picture) {
    static const Appearance none;
    return picture->count > 0 ? &picture->nodes[0]->appearance : &none;
}

static bool is_same_scene(const Picture *a, const Picture *b) {
    const Appearance *first = root_of(a), *second = root_of(b);
    return first->words[WORD_ID] == second->words[WORD_ID] &&
           ((first->words[WORD_FLAGS] ^ second->words[WORD_FLAGS]) & FLAG_SCENE_MASK) == 0;
}

static void keep_node(PictureNode *copy, const PictureNode *node) {
    Blob **held = copy->appearance.declared;
    if (memcmp(held, node->appearance.declared, sizeof node->appearance.declared) != 0) {
        for (int field = 0; field < DECLARED_COUNT; field++) {
            blob_retain(node->appearance.declared[field]);
            blob_release(held[field]);
        }
    }
    *copy = *node;
}

static void keep_picture(Changeover *changeover, const Picture *picture) {
    const bool has_room = array_reserve(&changeover->nodes, picture->count) &&
                          array_reserve(&changeover->order, picture->count);
    const uint32_t count = has_room ? picture->count : 0;
    for (uint32_t i = count; i < changeover->last.count; i++) {
        appearance_release(&changeover->nodes.items[i].appearance);
    }
    for (uint32_t i = 0; i < count; i++) {
        keep_node(&changeover->nodes.items[i], picture->nodes[i]);
        changeover->order.items[i] = &changeover->nodes.items[i];
    }
    changeover->last = (Picture){.nodes = changeover->order.items,
                                 .count = count,
                                 .tick = picture->tick,
                                 .tick_rate = picture->tick_rate};
}

// The share of its time that has passed, which is 1 if there is no transition.
static double time_share(const Transition *transition, const Picture *picture) {
    const double ticks = (double)transition->seconds * picture->tick_rate;
    return ticks > 0 ? fmin((picture->tick - transition->start_tick) / ticks, 1) : 1;
}

static Uint8 level_of(double share) {
    return (Uint8)lround(255 * fmin(fmax(share, 0), 1));
}

static void veil(SDL_Renderer *renderer, const SDL_Rect *area, uint32_t rgb, Uint8 alpha) {
    target_fill(renderer, area,
                (SDL_Color){(Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb, alpha},
                SDL_BLENDMODE_BLEND);
}

// A scene that there is no image of is the transition's colour.
static void show(SDL_Renderer *renderer, const Target *image, SDL_Rect place, uint32_t rgb,
                 Uint8 alpha) {
    if (!image->texture) {
        veil(renderer, &place, rgb, alpha);
        return;
    }
    SDL_SetTextureBlendMode(image->texture,
                            alpha == 255 ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    SDL_SetTextureAlphaMod(image->texture, alpha);
    SDL_RenderCopy(renderer, image->texture, NULL, &place);
}

// `whole`, moved by a whole number of pixels and then `back` screens the other way.
static SDL_Rect slid(SDL_Rect whole, Slide direction, double share, int back) {
    static const SDL_Point ways[SLIDE_COUNT] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    whole.x = ways[direction].x * ((int)lround(share * whole.w) - back * whole.w);
    whole.y = ways[direction].y * ((int)lround(share * whole.h) - back * whole.h);
    return whole;
}

static SDL_Rect whole_of(SDL_Renderer *renderer) {
    SDL_Rect viewport;
    SDL_RenderGetViewport(renderer, &viewport);
    return (SDL_Rect){0, 0, viewport.w, viewport.h};
}

static void push(Changeover *changeover, const ScenePainter *painter, const Picture *picture,
                 double share) {
    SDL_Renderer *renderer = painter->renderer;
    const Transition *transition = &changeover->transition;
    const SDL_Rect whole = whole_of(renderer);
    TargetReturn before;
    if (!target_enter(&changeover->incoming, renderer, whole.w, whole.h, &before)) {
        painter->draw(painter->context, picture);
        return;
    }
    target_fill(renderer, NULL, OPAQUE_BLACK, SDL_BLENDMODE_NONE);
    painter->draw(painter->context, picture);
    target_leave(renderer, &before);
    if (share < 0 || share > 1) { // An easing that overshoots shows what lies beyond.
        veil(renderer, &whole, transition->color, 255);
    }
    show(renderer, &changeover->incoming, slid(whole, transition->direction, share, 1), 0, 255);
    show(renderer, &changeover->outgoing, slid(whole, transition->direction, share, 0),
         transition->color, 255);
}

static void compose(Changeover *changeover, const ScenePainter *painter, const Picture *picture) {
    const Transition *transition = &changeover->transition;
    const double time = time_share(transition, picture);
    const double share = easing_apply(transition->easing, time);
    if (time < 1 && transition->kind == TRANSITION_PUSH) {
        push(changeover, painter, picture, share);
        return;
    }
    painter->draw(painter->context, picture);
    if (time >= 1) {
        return;
    }
    SDL_Renderer *renderer = painter->renderer;
    const SDL_Rect whole = whole_of(renderer);
    const Target *outgoing = &changeover->outgoing;
    if (transition->kind == TRANSITION_REVEAL) {
        show(renderer, outgoing, slid(whole, transition->direction, fmax(share, 0), 0),
             transition->color, 255);
    } else if (transition->kind == TRANSITION_CROSS_FADE) {
        show(renderer, outgoing, whole, transition->color, level_of(1 - share));
    } else {
        if (share < 0.5) {
            show(renderer, outgoing, whole, transition->color, 255);
        }
        veil(renderer, &whole, transition->color, level_of(1 - fabs(2 * share - 1)));
    }
}

// The last picture as it was shown, which may itself be part of the way through a transition.
static Target freeze(Changeover *changeover, const ScenePainter *painter) {
    SDL_Rect whole = whole_of(painter->renderer);
    // A client with no display draws at a token size until it takes its screenshot.
    if (4 * whole.w < painter->game_size.x && 4 * whole.h < painter->game_size.y) {
        whole = (SDL_Rect){0, 0, painter->game_size.x, painter->game_size.y};
    }
    Target still = {0};
    TargetReturn before;
    if (target_enter(&still, painter->renderer, whole.w, whole.h, &before)) {
        target_fill(painter->renderer, NULL, OPAQUE_BLACK, SDL_BLENDMODE_NONE);
        compose(changeover, painter, &changeover->last);
        target_leave(painter->renderer, &before);
    } else {
        target_free(&still);
    }
    return still;
}

static void begin_scene(Changeover *changeover, const ScenePainter *painter,
                        const Picture *picture) {
    Transition next;
    transition_decode(root_of(picture)->declared[DECLARED_FILTER], &changeover->unpacker, &next);
    const bool was_seen =
        changeover->last.count > 0 &&
        changeover->last.tick > next.start_tick - STALE_SECONDS * picture->tick_rate;
    Target still = {0};
    if (was_seen && time_share(&next, picture) < 1) {
        still = freeze(changeover, painter);
        painter->forget_scene(painter->context);
    }
    target_free(&changeover->outgoing);
    changeover->outgoing = still;
    changeover->transition = next;
}

void changeover_forget_textures(Changeover *changeover) {
    target_free(&changeover->outgoing);
    target_free(&changeover->incoming);
}

void changeover_draw(Changeover *changeover, const ScenePainter *painter, const Picture *picture) {
    if (!is_same_scene(&changeover->last, picture)) {
        begin_scene(changeover, painter, picture);
    }
    if (time_share(&changeover->transition, picture) >= 1) {
        changeover->transition = (Transition){0};
        changeover_forget_textures(changeover);
    }
    compose(changeover, painter, picture);
    keep_picture(changeover, picture);
}

void changeover_free(Changeover *changeover) {
    keep_picture(changeover, &(Picture){0});
    array_free(&changeover->nodes);
    array_free(&changeover->order);
    changeover_forget_textures(changeover);
    reader_free_unpacker(&changeover->unpacker);
}
