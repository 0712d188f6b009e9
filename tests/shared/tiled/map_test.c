#include <stdio.h>
#include <string.h>

#include "tests/shared/tiled/reading.h"

#define MAP READING_MAP("")
#define OBJECTS(objects) "<objectgroup>" objects "</objectgroup></map>"
#define SHEET(inside) \
    "<tileset tilewidth='16' tileheight='16'><image source='tiles.svg'/>" inside "</tileset>"
#define INT(name, value) "<property name='" name "' type='int' value='" value "'/>"

static int number(MapProperties properties, const char *name) {
    return (int)reading_property(properties, name)->number;
}

static void a_tile_object_keeps_its_flip(void **state) {
    const Map *map =
        reading_accept(*state, MAP READING_TILES OBJECTS("<object gid='2147483987'/>"));
    const MapObject *object = map->layers->objects;
    assert_int_equal(map_tile(map, object->gid)->id, 338);
    assert_int_equal(object->gid & ~MAP_GID_NUMBER, MAP_GID_FLIP_X);
}

static void a_templates_gid_moves_to_where_the_map_has_its_tileset(void **state) {
    reading_write(*state, "a.tsx", SHEET(""));
    reading_write(
        *state, "t/a.tx",
        "<template><tileset firstgid='1' source='../a.tsx'/><object gid='47'/></template>");
    const Map *map = reading_accept(
        *state, MAP "<tileset firstgid='170' source='A.TSX'/>" OBJECTS(
                    "<object template='t/a.tx'/><object template='t/a.tx' gid='171'/>"));
    assert_int_equal(map->tileset_count, 1);
    assert_int_equal(map->layers->objects[0].gid, 216);
    assert_int_equal(map->layers->objects[1].gid, 171);

    map = reading_accept(
        *state, MAP READING_TILES OBJECTS("<object template='t/a.tx'/><object gid='513'/>"));
    assert_int_equal(map->tileset_count, 2);
    assert_int_equal(map->layers->objects[0].gid, 512 + 47);
    assert_int_equal(map->layers->objects[1].gid, 0); // The added tileset lends it no tile.
}

static void properties_come_from_class_then_tile_then_template_then_object(void **state) {
    reading_write(
        *state, "game.tiled-project",
        "{'propertyTypes':[{'name':'Foe','type':'class','members':[{'name':'a','type':'int','value'"
        ":1},"
        "{'name':'b','type':'int','value':1},{'name':'c','type':'int','value':1},"
        "{'name':'d','type':'int','value':1}]},{'name':'Mood','type':'enum','values':['calm']},"
        "{'name':'Boss','type':'class','members':[{'name':'e','type':'int','value':9}]}]}");
    reading_write(*state, "a.tsx",
                  SHEET("<tile id='0' type='Foe'><properties>" INT("b", "2") INT("c", "2")
                            INT("d", "2") "</properties></tile>"));
    reading_write(
        *state, "a.tx",
        "<template><tileset firstgid='1' source='a.tsx'/><object gid='1'><properties>" INT("c", "3")
            INT("d", "3") "</properties></object></template>");
    const Map *map =
        reading_accept(*state, READING_MAP("class='Boss'") OBJECTS(
                                   "<object template='a.tx'><properties>" INT("d", "0")
                                       INT("d", "4") "</properties></object>"
                                                     "<object template='a.tx' type='Boss'/>"));
    const MapProperties foe = map->layers->objects[0].properties,
                        boss = map->layers->objects[1].properties;
    assert_int_equal(foe.count, 4);
    for (int i = 0; i < 4; i++) {
        assert_int_equal(foe.items[i].number, i + 1);
    }
    assert_null(map_property(boss, "a"));
    assert_true(number(boss, "b") == 2 && number(boss, "d") == 3 && number(boss, "e") == 9);
    assert_int_equal(number(map->tiles->properties, "a"), 1);
    assert_int_equal(number(map->properties, "e"), 9);
}

static void nested_class_values_take_defaults_and_types_from_the_nearest_project(void **state) {
    reading_write(*state, "far.tiled-project", "{}");
    reading_write(
        *state, "w/near.tiled-project",
        "{'propertyTypes':[{'name':'Hero','members':[{'name':'gun','type':'class',"
        "'propertyType':'Gun','value':{'shots':6}}]},{'name':'Gun','members':["
        "{'name':'shots','type':'int','value':1},{'name':'range','type':'int','value':80},"
        "{'name':'glow','type':'color','value':''}]}]}");
    reading_write(
        *state, "w/m.json",
        "{'tilewidth':1,'tileheight':1,'layers':[],'properties':[{'name':'hero','type':'class',"
        "'propertytype':'Hero','value':{'gun':{'glow':'#ff0000ff'}}}]}");
    const MapProperty *hero =
        reading_property(reading_load(*state, "w/m.json")->properties, "hero");
    const MapProperty *gun = reading_property(hero->members, "gun");
    assert_string_equal(gun->type_name, "Gun");
    assert_true(number(gun->members, "shots") == 6 && number(gun->members, "range") == 80);
    assert_int_equal(reading_property(gun->members, "glow")->color, 0x0000FFFF);
}

static void json_from_before_tiled_1_2_reads(void **state) {
    const Map *map = reading_accept(
        *state,
        "{'version':1,'tilewidth':16,'tileheight':16,'properties':{'n':'7','s':'7'},"
        "'propertytypes':{'n':'int'},'layers':[{'type':'imagelayer','x':3,'y':4,'image':''}],"
        "'tilesets':[{'firstgid':1,'tilewidth':16,'tileheight':16,'image':'tiles.svg',"
        "'tiles':{'12':{'type':'lava'}},'tileproperties':{'12':{'heat':2.5}},"
        "'tilepropertytypes':{'12':{'heat':'float'}}}]}");
    assert_int_equal(number(map->properties, "n"), 7);
    assert_string_equal(reading_property(map->properties, "s")->text, "7");
    assert_string_equal(map_tile(map, 13)->class_name, "lava");
    assert_true(reading_property(map_tile(map, 13)->properties, "heat")->number == 2.5);
    assert_true(map->layers->offset.x == 3 && map->layers->offset.y == 4);
}

static void the_images_own_size_counts_and_takes_no_gids_from_the_next_tileset(void **state) {
    Reading *reading = *state;
    const Map *map = reading_accept(
        reading, MAP
        "<tileset firstgid='1' name='old' tilewidth='16' tileheight='16' columns='2' tilecount='4'>"
        "<image source='G:\\art\\tiles.svg' width='32' height='32'/></tileset>"
        "<tileset firstgid='5' tilewidth='16' tileheight='16'>"
        "<image source='../gone.png' width='48' height='16'/></tileset></map>");
    assert_true(map_tile(map, 3)->x == 32 && map_tile(map, 3)->y == 0);
    assert_true(map->tilesets[0].tile_count == 4 && map->tilesets[1].tile_count == 3);
    assert_string_equal(map_tile(map, 5)->image->path, "");
    assert_contains(reading->warnings, "saved with 2 columns, and its image now has 32");
    assert_contains(reading->warnings, "so \"tiles.svg\" is used");
    assert_contains(reading->warnings, "\"../gone.png\" is not in the folder");
}

static void what_is_not_supported_is_named_once(void **state) {
    Reading *reading = *state;
    reading_write(reading, "a.bmp", "BM");
    reading_accept(
        reading,
        READING_MAP("orientation='oblique' skewx='4'") "<imagelayer><image format='png'><data "
                                                       "encoding='base64'/></image></imagelayer>"
                                                       "<imagelayer><image "
                                                       "source='a.bmp'/></imagelayer>" OBJECTS(
                                                           "<object><star/></object><object><star/"
                                                           "></object>"));
    assert_contains(reading->warnings, "orientation \"oblique\" is not supported");
    assert_contains(reading->warnings, "\"skewx\" in a map");
    assert_contains(reading->warnings, "embedded images");
    assert_contains(reading->warnings, "the format of \"a.bmp\"");
    const char *first = strstr(reading->warnings, "\"star\" in an object");
    assert_that(first);
    assert_null(strstr(first + 1, "\"star\""));
}

static void damage_is_refused_with_the_file_the_place_and_the_cause(void **state) {
    reading_refuse(*state, "<map/>", STATUS_INVALID, "m.tmx:1: the map needs a tilewidth");
    reading_refuse(*state, "", STATUS_INVALID, "m.tmj: the file is empty");
    reading_refuse(*state, "<html/>", STATUS_INVALID, "not a map");
    reading_refuse(*state, MAP "\n<layer", STATUS_INVALID, "m.tmx:2: ");
    reading_refuse(*state, MAP OBJECTS("\n<object x='left'/>"), STATUS_INVALID,
                   "m.tmx:2: x is \"left\"; use a number");
    reading_refuse(*state, MAP OBJECTS("<object><polygon points='0,0 1'/></object>"),
                   STATUS_INVALID, "point 2 is not");
    reading_refuse(*state, READING_MAP("backgroundcolor='#12'") "</map>", STATUS_INVALID,
                   "#RRGGBB");
    reading_refuse(*state, MAP READING_TILES READING_TILES "</map>", STATUS_INVALID,
                   "firstgid 1 is used twice");
    reading_refuse(
        *state,
        "{'tilewidth':1,'tileheight':1,'layers':[{'type':'objectgroup','objects':[{},{'y':[]}]}]}",
        STATUS_INVALID, "m.tmj: layers[0].objects[1]: y is \"[]\"");
    reading_write(*state, "a.tsx", "\n\n<tileset margin='-1'/>");
    reading_refuse(*state, MAP "<tileset firstgid='1' source='a.tsx'/></map>", STATUS_INVALID,
                   "a.tsx:3: margin is \"-1\"; use a number from 0 to");
}

static void no_reference_leads_out_of_the_folder(void **state) {
    Reading *reading = *state;
    reading_write(reading, "outside.tsx", SHEET(""));
    reading_write(reading, "game/m.tmx",
                  MAP "<tileset firstgid='1' source='../outside.tsx'/></map>");
    assert_int_equal(reading_load(reading, "game/m.tmx")->tile_count, 512);
    Folder *game;
    Map *map;
    Error error;
    assert_ok(folder_open(scratch_path(&reading->folder, "game").text, &game, &error), &error);
    assert_int_equal(map_load(game, "m.tmx", NULL, NULL, &map, &error), STATUS_NOT_FOUND);
    assert_contains(error.message, "m.tmx:1: \"../outside.tsx\" is not in the folder");
    folder_close(game);
}

static void cycles_of_references_are_refused(void **state) {
    reading_write(*state, "self.tsx", "<tileset source='self.tsx'/>");
    reading_refuse(*state, MAP "<tileset firstgid='1' source='self.tsx'/></map>", STATUS_INVALID,
                   "does not hold a tileset");
    reading_write(*state, "self.tx", "<template><object template='self.tx'/></template>");
    reading_refuse(*state, MAP OBJECTS("<object template='self.tx'/>"), STATUS_INVALID,
                   "self.tx:1: a template cannot use a template");
    reading_write(
        *state, "a.tsx",
        SHEET("<tile id='0'><objectgroup><object template='a.tx'/></objectgroup></tile>"));
    reading_write(*state, "a.tx",
                  "<template><tileset source='a.tsx'/><object gid='1'/></template>");
    reading_refuse(*state, MAP OBJECTS("<object template='a.tx'/>"), STATUS_INVALID,
                   "a.tx:1: a tile cannot be");
    reading_write(*state, "p.tiled-project",
                  "{'propertyTypes':[{'name':'A','members':[{'name':'a','type':'class','"
                  "propertyType':'A','value':{}}]}]}");
    reading_refuse(*state, READING_MAP("class='A'") "</map>", STATUS_INVALID,
                   "p.tiled-project: propertyTypes[0]: class \"A\" contains itself");
}

static void deep_groups_and_vast_tilesets_are_refused(void **state) {
    char text[1024] = MAP, *end = text + strlen(text);
    for (int i = 0; i < 2 * (MAP_DEPTH_MAX + 1); i++) {
        end += sprintf(end, "%s", i <= MAP_DEPTH_MAX ? "<group>" : "</group>");
    }
    sprintf(end, "</map>");
    reading_refuse(*state, text, STATUS_FULL, "groups are nested over 16 deep");
    reading_write_image(*state, "tiles.svg", 16384, 16384);
    reading_refuse(*state, MAP READING_TILES "</map>", STATUS_FULL, "over 262144 tiles");
}

static void classes_that_multiply_are_refused(void **state) {
    char text[16384] = "{'propertyTypes':[", *end = text + strlen(text);
    for (int level = 0; level < 12; level++) {
        end += sprintf(end, "{'name':'C%d','members':[", level);
        for (int member = 0; member < 10; member++) {
            end += sprintf(end, "{'name':'m%d','type':'class','propertyType':'C%d'}%s", member,
                           level + 1, member < 9 ? "," : "]},");
        }
    }
    sprintf(end, "{}]}");
    reading_write(*state, "p.tiled-project", text);
    reading_refuse(*state, READING_MAP("class='C0'") "</map>", STATUS_FULL, "property values");
}

static void files_are_told_apart_by_what_they_hold(void **state) {
    Reading *reading = *state;
    static const struct {
        const char *name, *text;
        MapFileKind kind;
    } FILES[] = {
        {"a.TMJ", "", MAP_FILE_MAP},
        {"cut.JSON", "{'infinite':false,'layers':[{'da", MAP_FILE_MAP},
        {"b.json", "{'image':'a.png','tilewidth':8}", MAP_FILE_TILESET},
        {"c.json", "{'object':{},'type':'template'}", MAP_FILE_TEMPLATE},
        {"d.json", "{'frames':[],'meta':{'layers':[],'tilewidth':1}}", MAP_FILE_NONE},
        {"e.json", "{'layers':3,'note':'tilewidth'}", MAP_FILE_NONE},
        {"f.xml", "<?xml version='1.0'?><map/>", MAP_FILE_MAP},
        {"g.xml", "<TextureAtlas/>", MAP_FILE_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        reading_write(reading, FILES[i].name, FILES[i].text);
    }
    Folder *folder;
    assert_ok(folder_open(reading->folder.text, &folder, &reading->error), &reading->error);
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        assert_int_equal(map_file_kind(folder, FILES[i].name), FILES[i].kind);
    }
    folder_close(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(a_tile_object_keeps_its_flip),
        READING_TEST(a_templates_gid_moves_to_where_the_map_has_its_tileset),
        READING_TEST(properties_come_from_class_then_tile_then_template_then_object),
        READING_TEST(nested_class_values_take_defaults_and_types_from_the_nearest_project),
        READING_TEST(json_from_before_tiled_1_2_reads),
        READING_TEST(the_images_own_size_counts_and_takes_no_gids_from_the_next_tileset),
        READING_TEST(what_is_not_supported_is_named_once),
        READING_TEST(damage_is_refused_with_the_file_the_place_and_the_cause),
        READING_TEST(no_reference_leads_out_of_the_folder),
        READING_TEST(cycles_of_references_are_refused),
        READING_TEST(deep_groups_and_vast_tilesets_are_refused),
        READING_TEST(classes_that_multiply_are_refused),
        READING_TEST(files_are_told_apart_by_what_they_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
