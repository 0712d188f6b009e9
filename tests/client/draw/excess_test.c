// Small files and scenes that ask for a great deal, as an unfriendly server might send.
#include <signal.h>
#include <zlib.h>

#include "client/draw/decoders.h"
#include "shared/node/text_style.h"
#include "tests/client/draw/rig.h"

// Part of ASan's interface.
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const volatile void *, size_t),
                                              void (*on_free)(const volatile void *));

static _Thread_local size_t largest_block;

static void note_block(const volatile void *block, size_t size) {
    (void)block;
    largest_block = size > largest_block ? size : largest_block;
}

static void ignore_block(const volatile void *block) {
    (void)block;
}

static SDL_Surface *rasterise(const char *svg) {
    Blob *file = blob_create(svg, strlen(svg));
    SDL_Surface *surface = decoders_rasterise(file, 8, 8);
    blob_release(file);
    return surface;
}

static SDL_Surface *load(const void *bytes, size_t size) {
    Blob *file = blob_create(bytes, size);
    SDL_Surface *surface = decoders_load(file);
    blob_release(file);
    return surface;
}

static void dashes_are_drawn_unless_they_never_end(void **state) {
    (void)state;
    SDL_Surface *surface = rasterise("<svg width='8' height='8'><path d='M0 1H8' stroke='red' "
                                     "stroke-width='2' stroke-dasharray='2'/></svg>");
    assert_that(surface);
    const SDL_Color *row = surface->pixels;
    assert_true(row[0].a == 255 && row[2].a == 0 && row[4].a == 255);
    SDL_FreeSurface(surface);

    assert_null(rasterise("<svg width='8' height='8'><path d='M0 0L1e9 1e9' stroke='red' "
                          "stroke-dasharray='1'/></svg>"));
    assert_contains(SDL_GetError(), "simplify its paths and dashes");
}

static void dashes_are_drawn_in_a_program_that_ignores_its_children(void **state) {
    (void)state;
    signal(SIGCHLD, SIG_IGN);
    SDL_Surface *surface = rasterise("<svg width='8' height='8'><path d='M0 1H8' stroke='red' "
                                     "stroke-dasharray='2'/></svg>");
    signal(SIGCHLD, SIG_DFL);
    assert_that(surface);
    SDL_FreeSurface(surface);
}

static void comments_in_a_png_are_not_inflated(void **state) {
    (void)state;
    enum { HEAD = 33, COMMENT_AT = HEAD + 11, COMMENT_BYTES = 4 << 20 };
    size_t size;
    uint8_t *plain = SDL_LoadFile("tests/fuzz/script/game/tiles.png", &size);
    uint8_t *zeros = calloc(COMMENT_BYTES, 1), png[16384];
    assert_that(plain && zeros);
    uLongf packed = sizeof png / 2;
    assert_int_equal(compress(png + COMMENT_AT, &packed, zeros, COMMENT_BYTES), Z_OK);
    memcpy(png, plain, HEAD);
    memcpy(png + HEAD, &(uint32_t){SDL_SwapBE32(packed + 3)}, 4);
    memcpy(png + HEAD + 4, "zTXtk\0", 7);
    uint8_t *end = png + COMMENT_AT + packed;
    memcpy(end, &(uint32_t){SDL_SwapBE32(crc32(0, png + HEAD + 4, packed + 7))}, 4);
    memcpy(end + 4, plain + HEAD, size - HEAD);

    largest_block = 0;
    SDL_Surface *surface = load(png, (size_t)(end + 4 - png) + size - HEAD);

    assert_that(surface && surface->w == 16);
    assert_in_range(largest_block, 1, COMMENT_BYTES / 4);
    SDL_FreeSurface(surface);
    SDL_free(plain);
    free(zeros);
}

static void jpeg_of_endless_scans_is_refused(void **state) {
    (void)state;
    uint8_t jpeg[2 * (DECODERS_JPEG_SCANS_MAX + 2)];
    for (size_t i = 0; i < sizeof jpeg; i++) {
        jpeg[i] = i % 2 == 0 ? 0xFF : i == 1 ? 0xD8 : 0xDA;
    }
    assert_null(load(jpeg, sizeof jpeg));
    assert_contains(SDL_GetError(), "over 500 progressive scans");
}

// The usual font, with an em of 64 units in place of 2,048.
static void write_giant_font(const Rig *rig) {
    size_t size;
    uint8_t *font = SDL_LoadFile("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", &size);
    assert_that(font);
    const uint8_t *entry = memmem(font, size, "head", 4);
    assert_that(entry);
    uint32_t head;
    memcpy(&head, entry + 8, sizeof head);
    memcpy(font + SDL_SwapBE32(head) + 18, (uint8_t[]){0, 64}, 2);
    scratch_write_bytes(&rig->folder, "giant.ttf", font, size);
    SDL_free(font);
}

static void letter_larger_than_a_page_is_not_rasterised(void **state) {
    Rig *rig = *state;
    write_giant_font(rig);
    Folder *folder;
    Error error;
    assert_ok(folder_open(rig->folder.text, &folder, &error), &error);
    assert_ok(stage_set_folder(rig->stage, folder, &error), &error);
    PictureNode *node = rig_add(rig, NULL, 0, 10, 70);
    rig_text(node, "H", 200, "left");
    Blob **style = &node->appearance.declared[DECLARED_TEXT_STYLE];
    blob_release(*style);
    const TextStyle giant = {.font_size = 200, .line_spacing = 1, .font = "giant"};
    assert_ok(text_style_encode(&giant, style, &error), &error);
    NUMBER(node, ANCHOR_X) = 0;
    NUMBER(node, ANCHOR_Y) = (2384.0F - 1901) / 2384; // Its baseline.

    largest_block = 0;
    rig_draw(rig, 0);

    assert_int_equal(rig->warning_count, 0);
    assert_in_range(largest_block, 1, 32 << 20);
    assert_ok(stage_set_folder(rig->stage, NULL, &error), &error);
    folder_close(folder);
}

static void picture_of_endless_quads_is_cut_short(void **state) {
    Rig *rig = *state;
    SDL_RendererInfo info;
    if (SDL_GetRendererInfo(rig->renderer, &info) != 0 || !(info.flags & SDL_RENDERER_SOFTWARE)) {
        skip(); // Only the software path drops quads of under a pixel, which makes this quick.
    }
    for (int i = 0; i < 2000; i++) {
        PictureNode *layer = rig_add(rig, NULL, 0, 0, 0);
        rig_parallax(layer, "{'tiles': ['green'], 'repeats': 'both'}");
        NUMBER(layer, WIDTH) = NUMBER(layer, HEIGHT) = 0.4F;
    }
    const Picture picture = rig_picture(rig, 0);
    stage_draw(rig->stage, &picture);
    assert_contains(rig->warning, "some of the scene is not drawn");
    assert_in_range(stage_stats(rig->stage).quads, 1, 2200000);
}

int main(void) {
    __sanitizer_install_malloc_and_free_hooks(note_block, ignore_block);
    const struct CMUnitTest files[] = {
        cmocka_unit_test(dashes_are_drawn_unless_they_never_end),
        cmocka_unit_test(dashes_are_drawn_in_a_program_that_ignores_its_children),
        cmocka_unit_test(comments_in_a_png_are_not_inflated),
        cmocka_unit_test(jpeg_of_endless_scans_is_refused),
    };
    const struct CMUnitTest scenes[] = {
        rig_test(letter_larger_than_a_page_is_not_rasterised),
        rig_test(picture_of_endless_quads_is_cut_short),
    };
    const int failures = cmocka_run_group_tests(files, NULL, NULL);
    return failures + rig_run(scenes, COUNT_OF(scenes));
}
