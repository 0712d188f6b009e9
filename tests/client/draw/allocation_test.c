#include "tests/client/draw/charting.h"

// Both sanitizers have this.
__attribute__((weak)) int
__sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                          void (*on_free)(const volatile void *));

static _Thread_local size_t allocations; // The hook takes no context.

static void count_allocation(const volatile void *memory, size_t size) {
    (void)memory, (void)size;
    allocations++;
}

static void ignore_free(const volatile void *memory) {
    (void)memory;
}

// These two stand in for SDL's, whose rasteriser allocates as it likes.
int SDL_RenderCopyEx(SDL_Renderer *renderer, SDL_Texture *texture, const SDL_Rect *srcrect,
                     const SDL_Rect *dstrect, const double angle, const SDL_Point *center,
                     const SDL_RendererFlip flip) {
    (void)renderer, (void)texture, (void)srcrect, (void)dstrect, (void)angle, (void)center;
    (void)flip;
    return 0;
}

int SDL_RenderGeometryRaw(SDL_Renderer *renderer, SDL_Texture *texture, const float *xy,
                          int xy_stride, const SDL_Color *color, int color_stride, const float *uv,
                          int uv_stride, int num_vertices, const void *indices, int num_indices,
                          int size_indices) {
    (void)renderer, (void)texture, (void)xy, (void)xy_stride, (void)color, (void)color_stride;
    (void)uv, (void)uv_stride, (void)num_vertices, (void)indices, (void)num_indices;
    (void)size_indices;
    return 0;
}

static void busy_frames_allocate_nothing(void **state) {
    Rig *rig = *state;
    if (!__sanitizer_install_malloc_and_free_hooks) {
        skip();
    }
    const PictureNode *map = charting_show(
        rig, (Chart){2, 1, 10, NULL},
        CHARTING_COLORS
        "<imagelayer repeatx='1'><image source='green.png'/></imagelayer>"
        "<objectgroup><object gid='1' x='9' y='9'/><object><text>Exit</text></object></objectgroup>"
        "<layer width='2' height='1'><data encoding='csv'>1,2</data></layer>");
    charting_change(rig, map + 3, (TileChange){0, 0, 3});
    for (int i = 0; i < 1000; i++) {
        NUMBER(rig_add(rig, NULL, QUARTERS, 50, 40), Z) = (float)(i % 7);
    }
    rig_emitter(rig_add(rig, NULL, 0, 50, 40), 0,
                "{'texture': 'dot', 'birth_rate': 100000, 'lifetime': 0.2, 'speed': 10}");
    PictureNode *layer = rig_add(rig, NULL, 0, 0, 0);
    rig_parallax(layer, "['green', 'absent']");
    rig_scroll(layer, 0, -20, 0);
    rig_text(rig_add(rig, NULL, 0, 50, 40), "Score: 12", 14, "center");
    allocations = 0;
    rig_draw(rig, 60);
    assert_true(allocations > 0);

    for (int tick = 61; tick < 80; tick++) {
        NUMBER(&rig->nodes[tick], Z) = -1;
        const Picture picture = rig_picture(rig, tick + 0.01);
        allocations = 0;
        stage_draw(rig->stage, &picture);
        const size_t made = allocations;
        SDL_RenderFlush(rig->renderer);
        assert_int_equal(made, 0);
        assert_in_range(stage_stats(rig->stage).particles, 19999, 20001);
    }
}

int main(void) {
    if (__sanitizer_install_malloc_and_free_hooks) {
        __sanitizer_install_malloc_and_free_hooks(count_allocation, ignore_free);
    }
    const struct CMUnitTest tests[] = {rig_test(busy_frames_allocate_nothing)};
    return rig_run(tests, COUNT_OF(tests));
}
