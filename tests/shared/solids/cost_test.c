// Small files that would take minutes or gigabytes, by using one thing many times.
#include <stdio.h>
#include <string.h>

#include "shared/content/image_info.h"
#include "shared/solids/solids.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define MAP "<map tilewidth='16' tileheight='16'>"
#define TILE                                                                               \
    "<tileset firstgid='1' tilewidth='16' tileheight='16'><image width='16' height='16'/>" \
    "<tile id='0'>"
#define SHAPES MAP TILE "<objectgroup>"
#define OBJECTS "</objectgroup></tile></tileset><objectgroup>"
#define END "</objectgroup></map>"

typedef struct {
    const char *text;
    uint32_t times;
} Run;

#define RUNS(...) ((const Run[]){__VA_ARGS__, {0}})

typedef struct {
    ScratchPath folder;
    Map *map;
    Solids *solids;
    Error error;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_that(fixture);
    fixture->folder = scratch_create();
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    solids_destroy(fixture->solids);
    map_destroy(fixture->map);
    scratch_destroy(&fixture->folder);
    free(fixture);
    return 0;
}

static void write_runs(const Fixture *fixture, const char *name, const Run *runs) {
    FILE *file = fopen(scratch_path(&fixture->folder, name).text, "w");
    assert_that(file);
    for (; runs->text; runs++) {
        for (uint32_t i = 0; i < runs->times; i++) {
            (void)fputs(runs->text, file);
        }
    }
    assert_int_equal(fclose(file), 0);
}

static Status load(Fixture *fixture, const Run *runs) {
    write_runs(fixture, "m.tmx", runs);
    Folder *folder = NULL;
    assert_ok(folder_open(fixture->folder.text, &folder, &fixture->error), &fixture->error);
    map_destroy(fixture->map);
    const Status status = map_load(folder, "m.tmx", NULL, NULL, &fixture->map, &fixture->error);
    folder_close(folder);
    return status;
}

static Status load_instances(Fixture *fixture, uint32_t count) {
    return load(fixture,
                RUNS({MAP "<objectgroup>", 1}, {"<object template='o.tx'/>", count}, {END, 1}));
}

static Status make_solid(Fixture *fixture, const Run *runs) {
    assert_ok(load(fixture, runs), &fixture->error);
    return solids_create(fixture->map, "m", NULL, NULL, &fixture->solids, &fixture->error);
}

static void check_too_many_uses(const Fixture *fixture, Status status) {
    assert_int_equal(status, STATUS_FULL);
    assert_contains(fixture->error.message, "m.tmx: it has over 268435456 bytes of text, points");
}

static void a_template_counts_at_each_use(void **state) {
    Fixture *fixture = *state;
    static const char *const AROUND[][3] = {
        {"<object name='", "0123456789abcdef", "'/>"},
        {"<object><text>", "0123456789abcdef", "</text></object>"},
        {"<object><properties><property value='", "0123456789abcdef", "'/></properties></object>"},
        {"<object><polygon points='", "1,1 ", "'/></object>"},
    };
    for (size_t i = 0; i < COUNT_OF(AROUND); i++) {
        write_runs(fixture, "o.tx",
                   RUNS({"<template>", 1}, {AROUND[i][0], 1}, {AROUND[i][1], 16384},
                        {AROUND[i][2], 1}, {"</template>", 1}));
        assert_ok(load_instances(fixture, 1020), &fixture->error);
        check_too_many_uses(fixture, load_instances(fixture, 1025));
    }
}

static void a_tile_counts_for_each_object_that_shows_it(void **state) {
    Fixture *fixture = *state;
    check_too_many_uses(fixture, load(fixture, RUNS({SHAPES "<object><polygon points='", 1},
                                                    {"1,1 ", 16384}, {"'/></object>" OBJECTS, 1},
                                                    {"<object gid='1'/>", 1025}, {END, 1})));
    check_too_many_uses(
        fixture, load(fixture, RUNS({MAP TILE "<animation>", 1}, {"<frame tileid='0'/>", 8192},
                                    {"</animation></tile></tileset><objectgroup>", 1},
                                    {"<object gid='1'/>", 4097}, {END, 1})));
}

static void a_game_pays_for_what_its_maps_read_and_do_not_keep(void **state) {
    Fixture *fixture = *state;
    assert_ok(load(fixture, RUNS({MAP, 1}, {"                ", 1 << 17}, {"</map>", 1})),
              &fixture->error);
    size_t bytes = 0;
    uint32_t count = 0;
    while (count < 1024 && map_count_bytes(fixture->map, &bytes, &fixture->error) == STATUS_OK) {
        count++;
    }
    assert_int_equal(count, 511);
    assert_contains(fixture->error.message, "m.tmx: with this, the game's maps come to over");
}

static void a_game_pays_for_its_maps_solids(void **state) {
    Fixture *fixture = *state;
    assert_ok(make_solid(fixture, RUNS({SHAPES, 1}, {"<object width='4' height='4'/>", 1000},
                                       {OBJECTS END, 1})),
              &fixture->error);
    size_t bytes = 0;
    uint32_t count = 0;
    while (count < 1024 &&
           solids_count_bytes(fixture->solids, &bytes, &fixture->error) == STATUS_OK) {
        count++;
    }
    assert_in_range(count, 500, 1000);
    assert_contains(fixture->error.message, "m.tmx: with this, what is solid");
}

static void shapes_that_make_no_piece_still_count(void **state) {
    Fixture *fixture = *state;
    assert_int_equal(make_solid(fixture, RUNS({SHAPES, 1}, {"<object><ellipse/></object>", 512},
                                              {OBJECTS, 1}, {"<object gid='1'/>", 512}, {END, 1})),
                     STATUS_FULL);
    assert_contains(fixture->error.message, "over 8388608 corners");
}

static void a_tile_counts_in_each_cell(void **state) {
    Fixture *fixture = *state;
    assert_int_equal(
        make_solid(fixture, RUNS({SHAPES, 1}, {"<object width='4' height='4'/>", 1025},
                                 {OBJECTS "</objectgroup><layer name='walls' width='512' "
                                          "height='512'><data encoding='csv'>",
                                  1},
                                 {"1,", 512 * 512}, {"</data></layer></map>", 1})),
        STATUS_FULL);
    assert_contains(fixture->error.message, "with the layer 'walls', its cells hold over");
}

static void an_image_is_read_once_for_all_that_name_it(void **state) {
    Fixture *fixture = *state;
    const ScratchPath path =
        scratch_write(&fixture->folder, "a.svg", "<svg width='9' height='7'/>");
    Folder *folder = NULL;
    ImageInfo first, second;
    Error *error = &fixture->error;
    assert_ok(folder_open(fixture->folder.text, &folder, error), error);
    assert_ok(image_info_read(folder, "a.svg", 9, &first, error), error);
    assert_int_equal(remove(path.text), 0);
    assert_ok(image_info_read(folder, "A.svg", 9, &second, error), error);
    assert_true(second.width == 9 && second.height == 7);
    assert_int_equal(image_info_read(folder, "a.svg", 8, &second, error), STATUS_FULL);
    folder_close(folder);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_template_counts_at_each_use),
        TEST(a_tile_counts_for_each_object_that_shows_it),
        TEST(a_game_pays_for_what_its_maps_read_and_do_not_keep),
        TEST(a_game_pays_for_its_maps_solids),
        TEST(shapes_that_make_no_piece_still_count),
        TEST(a_tile_counts_in_each_cell),
        TEST(an_image_is_read_once_for_all_that_name_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
