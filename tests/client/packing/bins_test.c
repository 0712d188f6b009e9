#include "client/draw/pack.h"
#include "shared/base/random.h"
#include "tests/support/testing.h"

static SDL_Rect place_of(const BinItem *item) {
    return (SDL_Rect){item->x, item->y, item->is_turned ? item->height : item->width,
                      item->is_turned ? item->width : item->height};
}

static void assert_apart(const BinItem *items, uint32_t count, const Bins *bins) {
    for (uint32_t i = 0; i < count; i++) {
        const SDL_Rect place = place_of(&items[i]);
        assert_that(items[i].page < bins->count);
        const SDL_Point size = bins->sizes[items[i].page];
        assert_true(size.x <= 2048 && size.y <= 2048 && (place.x >= 4 || place.y >= 4));
        assert_true(place.x >= 0 && place.y >= 0);
        assert_true(place.x + place.w <= size.x && place.y + place.h <= size.y);
        for (uint32_t j = 0; j < i; j++) {
            const SDL_Rect other = place_of(&items[j]);
            assert_that(items[j].page != items[i].page || !SDL_HasIntersection(&place, &other));
        }
    }
}

static int side(Random *random, int least, int most) {
    return least + (int)random_below(random, (uint64_t)most - (uint64_t)least + 1);
}

// Borders count as waste, and each page as the largest that there can be.
static void mixed_images_fill_all_pages_but_the_last_to_85_percent(void **state) {
    (void)state;
    enum { COUNT = 1600 };
    static const int kinds[][4] = {{16, 48, 16, 48},
                                   {32, 128, 32, 128},
                                   {100, 320, 8, 40},
                                   {8, 40, 100, 320},
                                   {90, 300, 90, 300}};
    for (uint64_t seed = 1; seed <= 2; seed++) {
        Random random = {.state = seed};
        static BinItem items[COUNT];
        for (int i = 0; i < COUNT; i++) {
            const int *kind = kinds[i % 5];
            items[i].width = side(&random, kind[0], kind[1]) + 2 * PACK_BORDER;
            items[i].height = side(&random, kind[2], kind[3]) + 2 * PACK_BORDER;
        }
        Bins bins;
        Error error;
        assert_ok(bins_fill(items, COUNT, (BinRules){4, seed == 1}, &bins, &error), &error);
        assert_apart(items, COUNT, &bins);
        assert_in_range(bins.count, 4, 6);
        int areas[BINS_MAX] = {0};
        for (const BinItem *item = items; item < items + COUNT; item++) {
            areas[item->page] += (item->width - 2 * PACK_BORDER) * (item->height - 2 * PACK_BORDER);
        }
        for (uint32_t page = 0; page + 1 < bins.count; page++) {
            const double fill = areas[page] / (2048.0 * 2048);
            print_message("seed %d, page %u: %.1f%%\n", (int)seed, page, 100 * fill);
            assert_true(fill >= 0.85);
        }
    }
}

static void any_items_are_placed_apart(void **state) {
    (void)state;
    Random random = {.state = 7};
    for (int round = 0; round < 200; round++) {
        BinItem items[40];
        const uint32_t count = (uint32_t)side(&random, 1, COUNT_OF(items));
        const int most = (int[]){3, 40, 700, 2044}[round % 4];
        for (uint32_t i = 0; i < count; i++) {
            items[i] = (BinItem){.width = side(&random, 1, most), .height = side(&random, 1, most)};
        }
        Bins bins;
        Error error;
        assert_ok(bins_fill(items, count, (BinRules){4, round % 3}, &bins, &error), &error);
        assert_apart(items, count, &bins);
    }
}

static void items_turn_only_to_save_room_and_pages_have_a_limit(void **state) {
    (void)state;
    Bins bins;
    Error error;
    BinItem items[BINS_MAX + 1] = {{.width = 2040, .height = 1000},
                                   {.width = 1000, .height = 2040}};
    assert_ok(bins_fill(items, 2, (BinRules){4, true}, &bins, &error), &error);
    assert_true(bins.count == 1 && items[0].is_turned != items[1].is_turned);
    assert_ok(bins_fill(items, 2, (BinRules){4, false}, &bins, &error), &error);
    assert_true(bins.count == 2 && !items[0].is_turned && !items[1].is_turned);
    assert_ok(bins_fill(&items[1], 1, (BinRules){0, true}, &bins, &error), &error);
    assert_false(items[1].is_turned);
    for (size_t i = 0; i < COUNT_OF(items); i++) {
        items[i] = (BinItem){.width = 2000, .height = 2000};
    }
    assert_int_equal(bins_fill(items, COUNT_OF(items), (BinRules){0}, &bins, &error), STATUS_FULL);
    assert_contains(error.message, "more than 64 pages");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mixed_images_fill_all_pages_but_the_last_to_85_percent),
        cmocka_unit_test(any_items_are_placed_apart),
        cmocka_unit_test(items_turn_only_to_save_room_and_pages_have_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
