#include <string.h>

#include "shared/tiled/map.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

static void count_warning(void *count, const char *message) {
    assert_contains(message, strstr(message, "tiled_image_layers.tmx")
                                 ? "tintcolor \"123456\" is ignored"
                                 : "columns, and its image now has 14");
    ++*(int *)count;
}

static Folder *open_samples(void) {
    Folder *folder;
    Error error;
    assert_ok(folder_open(samples_folder(), &folder, &error), &error);
    return folder;
}

static json_t *summarise(const Map *map) {
    const MapCounts counts = map_count(map);
    const uint32_t *kinds = counts.layers_by_kind;
    json_t *summary = json_pack(
        "{si si ss sb si s{si si si si} si si si}", "width", map->width, "height", map->height,
        "orientation", map_orientation_name(map->orientation), "infinite", map->infinite, "layers",
        counts.layers, "layers_by_kind", "tile", kinds[MAP_LAYER_TILES], "object",
        kinds[MAP_LAYER_OBJECTS], "image", kinds[MAP_LAYER_IMAGE], "group", kinds[MAP_LAYER_GROUP],
        "nonempty_tiles", counts.nonempty_tiles, "flipped_tiles", counts.flipped_tiles, "objects",
        counts.objects);
    if (map->infinite) {
        json_object_set_new(summary, "tile_bounds",
                            json_pack("[iiii]", map->bounds.min_x, map->bounds.min_y,
                                      map->bounds.max_x, map->bounds.max_y));
    }
    return summary;
}

static void every_map_gives_all_its_expected_values(void **state) {
    (void)state;
    Folder *folder = open_samples();
    json_t *all = samples_expected(), *maps = json_object_get(all, "maps"), *expected;
    assert_true(json_object_size(maps) > 0);
    const char *path;
    int warnings = 0;
    json_object_foreach(maps, path, expected) {
        Map *map;
        Error error;
        assert_int_equal(map_file_kind(folder, path), MAP_FILE_MAP);
        assert_ok(map_load(folder, path, count_warning, &warnings, &map, &error), &error);
        json_t *actual = summarise(map);
        if (!json_equal(actual, expected)) {
            fail_msg("%s gives %s", path, json_dumps(actual, 0));
        }
        json_decref(actual);
        map_destroy(map);
    }
    // Two tilesets were saved with another image, and one tint lacks its #.
    assert_int_equal(warnings, 3);
    json_decref(all);
    folder_close(folder);
}

static void tilesets_and_templates_load_alone_and_other_files_are_not_ours(void **state) {
    (void)state;
    Folder *folder = open_samples();
    int loaded = 0;
    for (uint32_t i = 0; i < folder_file_count(folder); i++) {
        const char *path = folder_file(folder, i)->path;
        const MapFileKind kind = map_file_kind(folder, path);
        assert_true(kind == MAP_FILE_NONE || strncmp(path, "maps/", 5) == 0);
        if (kind == MAP_FILE_TILESET || kind == MAP_FILE_TEMPLATE) {
            Map *map;
            Error error;
            assert_ok(map_load(folder, path, NULL, NULL, &map, &error), &error);
            const MapCounts counts = map_count(map);
            assert_int_equal(counts.objects, kind == MAP_FILE_TEMPLATE);
            assert_int_equal(counts.nonempty_tiles, kind == MAP_FILE_TILESET ? map->tile_count : 0);
            map_destroy(map);
            loaded++;
        }
    }
    assert_true(loaded > 0);
    folder_close(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_map_gives_all_its_expected_values),
        cmocka_unit_test(tilesets_and_templates_load_alone_and_other_files_are_not_ours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
