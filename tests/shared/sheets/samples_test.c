// Sheets that other people's tools wrote.
#include <stdio.h>
#include <string.h>

#include "shared/sheets/sheet.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

static json_t *describe(const Sheet *sheet) {
    static const char *const directions[] = {"forward", "reverse", "pingpong", "pingpong_reverse"};
    const SheetFrame *first = sheet->frames.items;
    const SheetPage *page = sheet->pages.items;
    int rotated = 0;
    for (uint32_t i = 0; i < sheet->frame_count; i++) {
        rotated += first[i].region.turns;
    }
    json_t *facts =
        json_pack("{si ss s[ii] si ss s[ii]}", "frames", (int)sheet->frame_count, "first_name",
                  first->name, "first_source_size", first->region.full_width,
                  first->region.full_height, "rotated_frames", rotated, "image",
                  strrchr(page->image->path, '/') + 1, "image_size", page->width, page->height);
    if (sheet->tags.count > 0 && strstr(sheet->format, "Aseprite")) {
        json_t *tags = json_array();
        for (uint32_t i = 0; i < sheet->tags.count; i++) {
            const SheetTag *tag = &sheet->tags.items[i];
            json_array_append_new(tags, json_pack("[siis]", tag->name, (int)tag->from, (int)tag->to,
                                                  directions[tag->direction]));
        }
        json_object_set_new(facts, "tags", tags);
    }
    return facts;
}

static void every_sample_gives_all_its_expected_values(void **state) {
    (void)state;
    json_t *expected = samples_expected();
    json_t *sheets = json_object_get(expected, "sheets");
    assert_true(json_object_size(sheets) > 0);
    Folder *folder = NULL;
    Error error;
    assert_ok(folder_open(samples_folder(), &folder, &error), &error);
    for (void *at = json_object_iter(sheets); at; at = json_object_iter_next(sheets, at)) {
        const char *path = json_object_iter_key(at);
        Sheet *sheet = NULL;
        assert_ok(sheet_read(folder, path, (SheetWarnings){0}, &sheet, &error), &error);
        assert_that(sheet);
        json_t *facts = describe(sheet);
        if (!json_equal(facts, json_object_iter_value(at))) {
            fail_msg("%s gives %s", path, json_dumps(facts, 0));
        }
        json_decref(facts);
        sheet_destroy(sheet);
    }
    folder_close(folder);
    json_decref(expected);
}

static void all_the_samples_can_be_in_one_game(void **state) {
    (void)state;
    char path[FOLDER_PATH_BYTES];
    snprintf(path, sizeof path, "%s/sheets", samples_folder());
    Folder *folder = NULL;
    Catalog *catalog = NULL;
    Error error;
    assert_ok(folder_open(path, &folder, &error), &error);
    assert_ok(catalog_create(folder, &catalog, &error), &error);
    CatalogTag tag;
    assert_ok(catalog_tag(catalog, "PingPong", &tag, &error), &error);
    assert_int_equal(tag.count, 6);
    CatalogAtlas atlas;
    assert_ok(catalog_atlas(catalog, "multi-pack", &atlas, &error), &error);
    assert_int_equal(atlas.count, 5);
    catalog_destroy(catalog);
    folder_close(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_gives_all_its_expected_values),
        cmocka_unit_test(all_the_samples_can_be_in_one_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
