#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

#include "shared/base/random.h"
#include "shared/content/packed.h"
#include "tests/shared/tiled/reading.h"

#define JSON_MAP                                                                                \
    "{'tilewidth':16,'tileheight':16,'tilesets':[{'firstgid':1,'tilewidth':16,'tileheight':16," \
    "'image':'tiles.svg'}],"

enum { WIDTH = 37, HEIGHT = 21, CELLS = WIDTH * HEIGHT };

static Blob *pack(const uint32_t *gids, const char *compression) {
    uint8_t plain[CELLS * 4], packed[CELLS * 8];
    for (size_t i = 0; i < sizeof plain; i++) {
        plain[i] = (uint8_t)(gids[i / 4] >> i % 4 * 8);
    }
    if (!*compression) {
        return packed_to_base64(plain, sizeof plain);
    }
    if (strcmp(compression, "zstd") == 0) {
        return packed_to_base64(packed,
                                ZSTD_compress(packed, sizeof packed, plain, sizeof plain, 1));
    }
    z_stream stream = {
        .next_in = plain, .avail_in = sizeof plain, .next_out = packed, .avail_out = sizeof packed};
    const int window = strcmp(compression, "gzip") == 0 ? 31 : 15;
    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, window, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return packed_to_base64(packed, stream.total_out);
}

static void check_layer(Reading *reading, bool is_xml, const char *format, const char *cells,
                        const uint32_t *gids) {
    char text[CELLS * 32];
    if (is_xml) {
        snprintf(text, sizeof text,
                 READING_MAP("width='%d' height='%d'") READING_TILES
                 "<layer><data %s>\n%s\n</data></layer></map>",
                 WIDTH, HEIGHT, format, cells);
    } else {
        snprintf(text, sizeof text,
                 JSON_MAP "'layers':[{'type':'tilelayer','width':%d,'height':%d,%s'data':%s}]}",
                 WIDTH, HEIGHT, format, cells);
    }
    const MapLayer *layer = reading_accept(reading, text)->layers;
    for (int y = -1; y <= HEIGHT; y++) {
        for (int x = -1; x <= WIDTH; x++) {
            const bool is_inside = x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT;
            assert_int_equal(map_gid_at(layer, x, y), is_inside ? gids[y * WIDTH + x] : 0);
        }
    }
    assert_string_equal(reading->warnings, "");
}

static void list(char *out, const char *open, const char *before, const char *after,
                 const char *between, const char *close, const uint32_t *gids) {
    out += sprintf(out, "%s", open);
    for (int i = 0; i < CELLS; i++) {
        out += sprintf(out, "%s%u%s%s", before, gids[i], after, i + 1 < CELLS ? between : close);
    }
}

static void every_encoding_gives_the_same_cells(void **state) {
    Random random = {5};
    uint32_t gids[CELLS];
    for (int i = 0; i < CELLS; i++) {
        const uint32_t number = (uint32_t)random_below(&random, 513);
        gids[i] = number ? number | (uint32_t)random_below(&random, 8) << 29 : 0;
    }
    char cells[CELLS * 26], format[64];
    list(cells, "", "", "", ",\n", "", gids);
    check_layer(*state, true, "encoding='csv'", cells, gids);
    list(cells, "", "<tile gid='", "'/>", "", "", gids);
    check_layer(*state, true, "", cells, gids);
    list(cells, "[\n ", "", "", " ,\n", "\n]", gids);
    check_layer(*state, false, "", cells, gids);
    list(cells, "[", "'", "'", ",", "]", gids);
    check_layer(*state, false, "'encoding':'csv',", cells, gids);
    const char *const compressions[] = {"", "zlib", "gzip", "zstd"};
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        Blob *packed = pack(gids, compressions[i]);
        snprintf(format, sizeof format, "encoding='base64' compression='%s'", compressions[i]);
        check_layer(*state, true, format, (const char *)packed->bytes, gids);
        snprintf(format, sizeof format, "'encoding':'base64','compression':'%s',", compressions[i]);
        snprintf(cells, sizeof cells, "'%s'", (const char *)packed->bytes);
        check_layer(*state, false, format, cells, gids);
        blob_release(packed);
    }
}

static void chunks_lie_anywhere_and_cost_only_themselves(void **state) {
    const Map *map =
        reading_accept(*state, READING_MAP("width='2' height='2' infinite='1'") READING_TILES
                       "<layer><data encoding='csv'>"
                       "<chunk x='1000000' y='1000000' width='1' height='1'>9</chunk>"
                       "<chunk x='0' y='-16' width='2' height='1'>1,0</chunk>"
                       "<chunk x='-1' y='-15' width='3' height='1'>2,3,4</chunk>"
                       "<chunk x='64' y='64' width='1' height='1'>0</chunk></data></layer>"
                       "<layer width='2' height='2'><data encoding='csv'/></layer></map>");
    const MapLayer *layer = map->layers;
    assert_int_equal(layer->chunk_count, 3);
    assert_true(layer->chunks[0].x == -16 && layer->chunks[1].x == 0 && layer->chunks[1].y == -16);
    assert_int_equal(map_gid_at(layer, 0, -16), 1);
    assert_int_equal(map_gid_at(layer, -1, -15), 2);
    assert_int_equal(map_gid_at(layer, 1, -15), 4);
    assert_int_equal(map_gid_at(layer, 1000000, 1000000), 9);
    assert_int_equal(map_gid_at(layer, INT32_MIN, INT32_MAX), 0);
    assert_null(map_chunk_at(layer, 64, 64));
    const MapBounds bounds = {-1, -16, 1000000, 1000000};
    assert_memory_equal(&map->bounds, &bounds, sizeof bounds);
    assert_int_equal(map_gid_at(&map->layers[1], 0, 0), 0);
}

static void flags_are_kept_and_only_hexagons_turn_by_120_degrees(void **state) {
#define CELLS_WITH_FLAGS "<layer><data encoding='csv'>268435457,-1610612735,2147483648</data>"
#define FLAGGED READING_TILES CELLS_WITH_FLAGS "</layer></map>"
    const Map *map = reading_accept(*state, READING_MAP("width='3' height='1'") FLAGGED);
    assert_int_equal(map_gid_at(map->layers, 0, 0), 1);
    assert_int_equal(map_gid_at(map->layers, 1, 0), 0xA0000001);
    assert_int_equal(map_gid_at(map->layers, 2, 0), 0);
    map =
        reading_accept(*state, READING_MAP("width='3' height='1' orientation='hexagonal'") FLAGGED);
    assert_int_equal(map_gid_at(map->layers, 0, 0), 1 | MAP_GID_TURN_120);
}

static void a_gid_with_no_tile_is_left_out_with_a_warning(void **state) {
    Reading *reading = *state;
    const Map *map =
        reading_accept(reading, READING_MAP("width='2' height='1'") READING_TILES
                       "<layer><data encoding='csv'>512,513</data></layer>"
                       "<objectgroup><object gid='600' name='kept'/></objectgroup></map>");
    assert_int_equal(map_count(map).nonempty_tiles, 1);
    assert_int_equal(map->layers[1].objects->kind, MAP_OBJECT_POINT);
    assert_contains(reading->warnings, "m.tmx: no tileset has a tile with gid 513");
    assert_contains(reading->warnings, "gid 600");
}

static void damaged_cells_are_refused_with_the_place_and_the_cause(void **state) {
#define DATA(attributes, cells)         \
    READING_MAP("width='2' height='1'") \
    READING_TILES "<layer>\n<data " attributes ">" cells "</data></layer></map>"
    reading_refuse(*state, DATA("encoding='csv'", "1"), STATUS_INVALID,
                   "m.tmx:2: there are 1 cells where 2 x 1 needs 2");
    reading_refuse(*state, DATA("encoding='csv'", "1,2,3"), STATUS_INVALID, "are 3 cells");
    reading_refuse(*state, DATA("encoding='csv'", "1,x"), STATUS_INVALID, "cell 2 is not a gid");
    reading_refuse(*state, DATA("encoding='csv'", "4294967296,1"), STATUS_INVALID, "cell 1 is");
    reading_refuse(*state, DATA("encoding='hex'", "00"), STATUS_INVALID, "encoding \"hex\"");
    reading_refuse(*state, DATA("encoding='base64'", "A*"), STATUS_INVALID, "m.tmx:2: its 2 cells");
    reading_refuse(*state, DATA("encoding='base64' compression='lz4'", "AA"), STATUS_INVALID,
                   "compression \"lz4\"");
    reading_refuse(*state, DATA("encoding='base64' compression='zlib'", "AAAA"), STATUS_INVALID,
                   "m.tmx:2: its 2 cells");
    reading_refuse(*state,
                   JSON_MAP "'layers':[{'type':'group','layers':[{'type':'tilelayer','width':2,'"
                            "height':1,'data':[1]}]}]}",
                   STATUS_INVALID, "m.tmj: layers[0].layers[0]: there are 1 cells");
    reading_refuse(*state,
                   JSON_MAP "'layers':[{'data':[1000000,1000000,\n1000000,1000000,1000000,"
                            "\n1000000,1000000,1000000,1000000]\n oops",
                   STATUS_INVALID, "m.tmj:4: ");
}

static void cells_past_the_limits_are_refused_before_they_are_unpacked(void **state) {
    reading_refuse(*state,
                   READING_MAP("width='100000' height='100000'") "<layer><data/></layer></map>",
                   STATUS_FULL, "over 33554432 cells");
    reading_refuse(
        *state,
        READING_MAP(
            "") "<layer><data><chunk x='1048570' width='16' height='1'/></data></layer></map>",
        STATUS_FULL, "from the origin");
    const uint32_t gids[CELLS] = {0};
    Blob *packed = pack(gids, "zlib");
    char text[1024];
    snprintf(text, sizeof text, DATA("encoding='base64' compression='zlib'", "%s"),
             (const char *)packed->bytes);
    blob_release(packed);
    reading_refuse(*state, text, STATUS_FULL, "m.tmx:2: its 2 cells cannot be read");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(every_encoding_gives_the_same_cells),
        READING_TEST(chunks_lie_anywhere_and_cost_only_themselves),
        READING_TEST(flags_are_kept_and_only_hexagons_turn_by_120_degrees),
        READING_TEST(a_gid_with_no_tile_is_left_out_with_a_warning),
        READING_TEST(damaged_cells_are_refused_with_the_place_and_the_cause),
        READING_TEST(cells_past_the_limits_are_refused_before_they_are_unpacked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
