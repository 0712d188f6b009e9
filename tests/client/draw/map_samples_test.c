// Every sample map against the picture that Tiled makes of it. docs/maps.md explains the
// tolerance and each difference. JUGGLER_MAP_SHOTS names a folder for pictures of what differs.
#include <SDL_image.h>

#include "client/draw/map_shot.h"
#include "shared/tiled/placement.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

enum { LEVELS_ALLOWED = 4, OUTLINE_PIXELS = 7, PIN_PIXELS = 34 };

typedef struct {
    const char *name;
    uint32_t pixels;        // That may differ.
    int shift;              // Tiled's picture has everything this much further right.
    uint32_t templated[10]; // Ids of objects. Tiled's picture has a grey mark in their place.
} Allowance;

// In any other map, no pixel may differ.
static const Allowance ALLOWANCES[] = {
    {.name = "finite_flat_top_even.tmx", .pixels = 10},
    {.name = "finite_parallax.tmx", .pixels = 10},
    {.name = "finite_diamond.tmx", .pixels = 3900},
    {.name = "infinite_diamond.tmx", .pixels = 50, .shift = 4640},
    {.name = "tiled_text_object.tmx", .pixels = 180},
    {.name = "title.json", .pixels = 8200},
    {.name = "example.tmx", .templated = {2, 3, 4, 5}},
    {.name = "tiled_object_template.tmx", .templated = {1, 3}},
    {.name = "tiled_object_template.tmj", .templated = {1, 3}},
    {.name = "sandbox.tmx",
     .pixels = 1500,
     .templated = {58, 111, 182, 190, 191, 192, 200, 201, 202}},
    {.name = "sandbox2.tmx", .pixels = 10, .templated = {58, 111, 231}},
};

// Of colours multiplied by their alpha, since a faint pixel's own colour hardly shows.
static bool differs(SDL_Color a, SDL_Color b) {
    const int limit = LEVELS_ALLOWED * 255;
    return abs(a.a - b.a) > LEVELS_ALLOWED || abs(a.r * a.a - b.r * b.a) > limit ||
           abs(a.g * a.a - b.g * b.a) > limit || abs(a.b * a.a - b.b * b.a) > limit;
}

static SDL_Rect marked_by(const Placement *placement, const MapLayer *layer,
                          const MapObject *object) {
    const Transform place = placement_object(placement, layer, object);
    const Vec2 corner = placement_picture_bounds(placement).low;
    Vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < placement_outline_count(object); i++) {
        const Vec2 point =
            vec2_subtract(transform_point(place, placement_outline_corner(object, i)), corner);
        low = (Vec2){fminf(low.x, point.x), fminf(low.y, point.y)};
        high = (Vec2){fmaxf(high.x, point.x), fmaxf(high.y, point.y)};
    }
    const int reach = vec2_length(vec2_subtract(high, low)) > 0 ? OUTLINE_PIXELS : PIN_PIXELS;
    return (SDL_Rect){(int)low.x - reach, (int)low.y - reach, (int)(high.x - low.x) + 2 * reach + 1,
                      (int)(high.y - low.y) + 2 * reach + 1};
}

static void clear(SDL_Surface *surface, SDL_Rect mark) {
    SDL_FillRect(surface, &mark, 0);
}

static bool is_templated(const Allowance *allowance, const MapObject *object) {
    for (const uint32_t *id = allowance->templated; *id; id++) {
        if (*id == object->id) {
            return true;
        }
    }
    return false;
}

// Tiled marks plain objects in grey, and a game does not, so their boxes are cleared in both.
static void clear_marks(const Map *map, const Allowance *allowance, SDL_Surface *surface) {
    const Placement placement = placement_of(map);
    for (const MapLayer *layer = map->layers; layer < map->layers + map->layer_count; layer++) {
        for (uint32_t i = 0; layer->visible && i < layer->object_count; i++) {
            MapObject object = layer->objects[i];
            if (object.kind == MAP_OBJECT_ELLIPSE) { // An isometric one's mark has its box too.
                object.kind = MAP_OBJECT_RECTANGLE;
            }
            if (is_templated(allowance, &object)) {
                clear(surface, marked_by(&placement, layer, &object));
                object.kind =
                    MAP_OBJECT_RECTANGLE; // Of its size, or else a square about its origin.
                clear(surface, marked_by(&placement, layer, &object));
                object.x -= 10, object.y -= 10, object.width = object.height = 20;
            }
            if (object.visible && object.kind != MAP_OBJECT_TILE &&
                object.kind != MAP_OBJECT_TEXT) {
                clear(surface, marked_by(&placement, layer, &object));
            }
        }
    }
}

static void shift_left(SDL_Surface *surface, int pixels) {
    for (int y = 0; pixels && y < surface->h; y++) {
        SDL_Color *row = (SDL_Color *)surface->pixels + (ptrdiff_t)y * surface->w;
        memmove(row, row + pixels, (size_t)(surface->w - pixels) * sizeof *row);
        memset(row + surface->w - pixels, 0, (size_t)pixels * sizeof *row);
    }
}

typedef struct {
    uint64_t drawn, different;
} Tally;

// Leaves red in `theirs` where the two differ.
static Tally compare(const Image *ours, SDL_Surface *theirs) {
    Tally tally = {0};
    const size_t bytes = (size_t)ours->width * sizeof(SDL_Color);
    for (int y = 0; y < ours->height; y++) {
        const SDL_Color *a = image_at(ours, 0, y);
        SDL_Color *b = (SDL_Color *)theirs->pixels + (ptrdiff_t)y * ours->width;
        if (a->a == 0 && memcmp(a, a + 1, bytes - sizeof *a) == 0 && memcmp(a, b, bytes) == 0) {
            continue;
        }
        for (int x = 0; x < ours->width; x++) {
            if (a[x].a || b[x].a) {
                const bool is_different = differs(a[x], b[x]);
                tally.drawn++;
                tally.different += is_different;
                b[x] = is_different ? (SDL_Color){255, 0, 0, 255} : b[x];
            }
        }
    }
    return tally;
}

static void keep(SDL_Surface *surface, const char *map_path) {
    const char *folder = getenv("JUGGLER_MAP_SHOTS");
    if (folder) {
        char path[2048];
        snprintf(path, sizeof path, "%s/%s.png", folder, strrchr(map_path, '/') + 1);
        assert_int_equal(IMG_SavePNG(surface, path), 0);
    }
}

static Allowance allowance_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(ALLOWANCES); i++) {
        if (strcmp(strrchr(path, '/') + 1, ALLOWANCES[i].name) == 0) {
            return ALLOWANCES[i];
        }
    }
    return (Allowance){0};
}

static bool matches(const Folder *folder, const char *path) {
    Error error;
    Map *map = NULL;
    Image image;
    assert_ok(map_load(folder, path, NULL, NULL, &map, &error), &error);
    const MapShotOptions options = {.folder = folder, .map = map, .omits_background = true};
    assert_ok(map_shot_take(&options, &image, &error), &error);
    char picture[2048];
    snprintf(picture, sizeof picture, "%s/pictures/%s.png", samples_folder(), path);
    SDL_Surface *theirs = IMG_Load(picture);
    assert_that(theirs && theirs->format->format == SDL_PIXELFORMAT_RGBA32);
    SDL_Surface *ours = SDL_CreateRGBSurfaceWithFormatFrom(
        image.pixels, image.width, image.height, 32, 4 * image.width, SDL_PIXELFORMAT_RGBA32);
    bool is_alike = theirs->w == image.width && theirs->h == image.height;
    if (is_alike) {
        const Allowance allowance = allowance_of(path);
        shift_left(theirs, allowance.shift);
        clear_marks(map, &allowance, ours);
        clear_marks(map, &allowance, theirs);
        const Tally tally = compare(&image, theirs);
        is_alike = tally.different <= allowance.pixels;
        if (tally.different) {
            print_message("%s: %.0f of %.0f pixels differ\n", path, (double)tally.different,
                          (double)tally.drawn);
            keep(theirs, path);
        }
    } else {
        print_error("%s is %d x %d, not %d x %d\n", path, image.width, image.height, theirs->w,
                    theirs->h);
    }
    SDL_FreeSurface(ours);
    SDL_FreeSurface(theirs);
    image_free(&image);
    map_destroy(map);
    return is_alike;
}

static void every_map_looks_as_it_does_in_tiled(void **state) {
    (void)state;
    Error error;
    Folder *folder = NULL;
    assert_ok(folder_open(samples_folder(), &folder, &error), &error);
    int count = 0, failures = 0;
    for (uint32_t i = 0; i < folder_file_count(folder); i++) {
        const char *path = folder_file(folder, i)->path;
        if (strncmp(path, "maps/", 5) == 0 && map_file_kind(folder, path) == MAP_FILE_MAP) {
            count++;
            if (!matches(folder, path)) {
                print_error("%s is outside its allowance\n", path);
                failures++;
            }
        }
    }
    folder_close(folder);
    print_message("%d maps were compared\n", count);
    assert_true(count > 0);
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_map_looks_as_it_does_in_tiled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
