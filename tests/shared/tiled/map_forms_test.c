// One map that uses nearly everything, in each mixture of syntaxes and as editors save it.
#include <stdlib.h>
#include <string.h>

#include "shared/base/random.h"
#include "shared/base/utf8.h"
#include "tests/shared/tiled/reading.h"

enum { FILE_COUNT = 3, TEXT_BYTES = 8192 };

// The last two extensions say nothing, so the syntax has to come from what the files hold.
static const char *const NAMES[FILE_COUNT] = {"maps/Level 1.TMX", "Jeux de tuiles/été.set",
                                              "maps/coin.form"};

static const char XML_MAP[] =
    "<map orientation='hexagonal' renderorder='left-up' width='2' height='1' tilewidth='16' "
    "tileheight='12' hexsidelength='6' staggeraxis='x' staggerindex='even'\n"
    " parallaxoriginx='1.5' parallaxoriginy='-2' backgroundcolor='#80102030'>\n"
    "<tileset firstgid='1' source='..\\Jeux de tuiles\\été.set'/>\n"
    "<tileset firstgid='50' name='things'><tile id='7' x='4' y='6' width='10' height='20'>\n"
    " <image source='../tiles.svg'/></tile><tile id='2'><image "
    "source='../sheet.svg'/></tile></tileset>\n"
    "<group name='g' offsetx='10' opacity='0.5' tintcolor='#ff8000' parallaxx='0.5' visible='0'>\n"
    " <layer id='3' name='sol é' offsetx='1' offsety='2' opacity='0.5' tintcolor='#80808080' "
    "parallaxx='0.5' mode='add'><data encoding='csv'>2,57</data></layer>\n"
    "</group>\n"
    "<imagelayer repeatx='1'><image source='../sheet.svg' trans='00ff00'/></imagelayer>\n"
    "<objectgroup draworder='index' color='#010203'>\n"
    " <object id='9' name='box' type='wall' x='1.25' y='2' width='3' height='4' rotation='-30'>\n"
    "  <properties><property name='lines'>a\nb</property>\n"
    "  <property name='int' type='int' value='-7'/><property name='float' type='float' "
    "value='0.1'/>\n"
    "  <property name='bool' type='bool' value='true'/><property name='door' type='object' "
    "value='9'/>\n"
    "  <property name='color' type='color' value='#40112233'/>\n"
    "  <property name='file' type='file' value='../TILES.svg'/>\n"
    "  <property name='list' type='list'><item type='int' value='2'/><item value='x'/></property>\n"
    "  <property name='class' type='class' propertytype='Stats'>\n"
    "   <properties><property name='life' type='int' value='3'/></properties></property>\n"
    " </properties></object>\n"
    " <object><ellipse/></object><object><capsule/></object><object><point/></object>\n"
    " <object><polygon points='0,0 8,-1.5 3,4'/></object><object><polyline points='0,0 "
    "1e1,2'/></object>\n"
    " <object><text pixelsize='9' wrap='1' bold='1' kerning='0' halign='right' valign='center' "
    "color='#ff0000'>Hé</text></object>\n"
    " <object template='coin.form' x='5' height='40'/>\n"
    "</objectgroup></map>\n";

static const char XML_TILESET[] =
    "<tileset name='sheet' tilewidth='16' tileheight='8' margin='1' spacing='2' "
    "objectalignment='right' tilerendersize='grid' fillmode='preserve-aspect-fit'>\n"
    "<tileoffset x='3' y='-4'/><grid orientation='isometric' width='32' height='16'/>\n"
    "<image source='../sheet.svg' trans='ff00ff'/>\n"
    "<tile id='4' class='coin'><properties><property name='worth' type='int' "
    "value='5'/></properties>\n"
    " <objectgroup><object x='1' width='2' height='3'/></objectgroup>\n"
    " <animation><frame tileid='4' duration='100'/><frame tileid='5' duration='50'/></animation>\n"
    "</tile></tileset>\n";

static const char XML_TEMPLATE[] =
    "<template><tileset firstgid='3' source='../Jeux de tuiles/été.set'/>\n"
    "<object name='penny' gid='1073741831' rotation='15' opacity='0.25'/></template>\n";

static const char JSON_MAP[] =
    "{'orientation':'hexagonal','renderorder':'left-up','width':2,'height':'1', "
    "'tilewidth':16,'tileheight':12,'hexsidelength':6,'staggeraxis':'x','staggerindex':'even',\n"
    "'parallaxoriginx':'1.5','parallaxoriginy':-2,'backgroundcolor':'#80102030','tilesets':[\n"
    "{'firstgid':50,'name':'things','tiles':[{'id':7,'x':4,'y':6,'width':10,'height':20,\n"
    " 'image':'../tiles.svg'},{'id':'2','image':'../sheet.svg'}]},\n"
    "{'firstgid':'1','source':'..\\\\Jeux de tuiles\\\\été.set'}],'layers':[\n"
    "{'type':'group','name':'g','offsetx':10,'opacity':0.5,'tintcolor':'#ff8000','parallaxx':0.5,\n"
    " 'visible':false,'layers':[{'type':'tilelayer','id':3,'name':'sol "
    "é','offsetx':1,'offsety':2,\n"
    " 'opacity':'0.5','tintcolor':'#80808080','parallaxx':0.5,'mode':'add','data':[2,57]}]},\n"
    "{'type':'imagelayer','repeatx':'true','image':'../sheet.svg','transparentcolor':'#00ff00'},\n"
    "{'type':'objectgroup','draworder':'index','color':'#010203','objects':[\n"
    " {'id':9,'name':'box','type':'wall','x':1.25,'y':2,'width':3,'height':4,'rotation':-30,\n"
    "  'ellipse':false,'properties':[{'name':'lines','type':'string','value':'a\\nb'},\n"
    "  {'name':'int','type':'int','value':'-7'},{'name':'float','type':'float','value':0.1},\n"
    "  {'name':'bool','type':'bool','value':true},{'name':'door','type':'object','value':9},\n"
    "  {'name':'color','type':'color','value':'#40112233'},\n"
    "  {'name':'file','type':'file','value':'../TILES.svg'},\n"
    "  {'name':'list','type':'list','value':[{'type':'int','value':2},{'value':'x'}]},\n"
    "  {'name':'class','type':'class','propertytype':'Stats','value':{'life':3}}]},\n"
    " {'ellipse':true},{'capsule':true},{'point':true},\n"
    " {'polygon':[{'x':0,'y':0},{'x':8,'y':-1.5},{'x':3,'y':4}]},\n"
    " {'polyline':[{'x':0,'y':0},{'x':10,'y':2}]},\n"
    " {'text':{'text':'Hé','pixelsize':9,'wrap':true,'bold':true,'kerning':false,\n"
    "  'halign':'right','valign':'center','color':'#ff0000'}},\n"
    " {'template':'coin.form','x':5,'height':40}]}]}\n";

static const char JSON_TILESET[] =
    "{'name':'sheet','tilewidth':16,'tileheight':8,'margin':1,'spacing':2,\n"
    "'objectalignment':'right','tilerendersize':'grid','fillmode':'preserve-aspect-fit',\n"
    "'tileoffset':{'x':3,'y':-4},'grid':{'orientation':'isometric','width':32,'height':16},\n"
    "'image':'../sheet.svg','transparentcolor':'#ff00ff','tiles':[{'id':4,'type':'coin',\n"
    " 'properties':[{'name':'worth','type':'int','value':5}],\n"
    " 'objectgroup':{'objects':[{'x':1,'width':2,'height':3}]},\n"
    " 'animation':[{'tileid':4,'duration':100},{'tileid':5,'duration':50}]}]}\n";

static const char JSON_TEMPLATE[] =
    "{'type':'template','tileset':{'firstgid':3,'source':'../Jeux de tuiles/été.set'},\n"
    "'object':{'name':'penny','gid':1073741831,'rotation':15,'opacity':0.25}}\n";

static const char *const TEXTS[FILE_COUNT][2] = {
    {XML_MAP, JSON_MAP}, {XML_TILESET, JSON_TILESET}, {XML_TEMPLATE, JSON_TEMPLATE}};

static void check_tilesets(const Map *map) {
    assert_int_equal(map->tileset_count, 2);
    const MapTileset *sheet = &map->tilesets[0], *things = &map->tilesets[1];
    assert_string_equal(sheet->path, NAMES[1]);
    assert_true(sheet->columns == 3 && sheet->tile_count == 6 && !sheet->is_collection);
    assert_true(sheet->offset.x == 3 && sheet->offset.y == -4);
    assert_true(sheet->alignment.x == 1 && sheet->alignment.y == 0.5);
    assert_true(sheet->draws_at_grid_size && sheet->keeps_aspect && sheet->has_isometric_grid);
    assert_true(sheet->image.has_key && sheet->image.key == 0xFF00FFFF);
    const MapTile *coin = map_tile(map, 5);
    assert_ptr_equal(coin, &sheet->tiles[4]);
    assert_true(coin->x == 19 && coin->y == 11 && coin->width == 16 && coin->height == 8);
    assert_string_equal(coin->image->path, "sheet.svg");
    assert_true(coin->frame_count == 2 && coin->frames[1].gid == 6 &&
                coin->frames[1].duration_ms == 50);
    assert_true(coin->shape_count == 1 && coin->shapes->x == 1 && coin->shapes->height == 3);

    assert_true(things->is_collection && things->tile_count == 2);
    assert_true(things->alignment.x == 0 && things->alignment.y == 1);
    const MapTile *whole = map_tile(map, 52), *part = map_tile(map, 57 | MAP_GID_FLIP_X);
    assert_true(whole->width == 53 && whole->height == 19 && !whole->image->has_key);
    assert_true(part->tileset == 1 && part->id == 7 && part->x == 4 && part->y == 6);
    assert_true(part->width == 10 && part->height == 20 && part->image->width == 512);
    assert_null(map_tile(map, 51));
}

static void check_layers(const Map *map) {
    assert_int_equal(map->layer_count, 4);
    const MapLayer *tiles = &map->layers[1], *image = &map->layers[2];
    assert_int_equal(map->layers[0].kind, MAP_LAYER_GROUP);
    assert_string_equal(tiles->name, "sol é");
    assert_string_equal(tiles->blend_mode, "add");
    assert_true(tiles->id == 3 && tiles->parent == 0 && !tiles->visible && tiles->opacity == 0.25);
    assert_true(tiles->offset.x == 11 && tiles->offset.y == 2);
    assert_true(tiles->parallax.x == 0.25 && tiles->parallax.y == 1);
    assert_int_equal(tiles->tint, 0x80400080);
    assert_int_equal(map_gid_at(tiles, 1, 0), 57);
    assert_true(image->parent == -1 && image->visible && image->repeats_x && !image->repeats_y);
    assert_true(image->image.width == 53 && image->image.key == 0x00FF00FF);
    assert_true(!map->layers[3].draws_top_down && map->layers[3].color == 0x010203FF);
}

static void check_properties(MapProperties all) {
    assert_int_equal(all.count, 9);
    assert_string_equal(reading_property(all, "lines")->text, "a\nb");
    assert_true(reading_property(all, "int")->number == -7);
    assert_true(reading_property(all, "float")->number == 0.1);
    assert_true(reading_property(all, "bool")->number == 1);
    assert_int_equal(reading_property(all, "door")->kind, MAP_VALUE_OBJECT);
    assert_int_equal(reading_property(all, "color")->color, 0x11223340);
    assert_string_equal(reading_property(all, "color")->text, "#11223340");
    assert_string_equal(reading_property(all, "file")->text, "tiles.svg");
    const MapProperties list = reading_property(all, "list")->members;
    assert_true(list.count == 2 && list.items[0].number == 2);
    assert_string_equal(list.items[1].text, "x");
    const MapProperty *stats = reading_property(all, "class");
    assert_string_equal(stats->type_name, "Stats");
    assert_true(reading_property(stats->members, "life")->number == 3);
}

static void check_objects(const MapLayer *layer) {
    const MapObject *objects = layer->objects;
    assert_int_equal(layer->object_count, MAP_OBJECT_TILE + 1);
    for (uint32_t i = 0; i < layer->object_count; i++) {
        assert_int_equal(objects[i].kind, i);
    }
    assert_true(objects->id == 9 && objects->x == 1.25 && objects->rotation == -30);
    assert_string_equal(objects->class_name, "wall");
    check_properties(objects->properties);
    assert_true(objects[4].point_count == 3 && objects[4].points[1].y == -1.5);
    assert_true(objects[5].point_count == 2 && objects[5].points[1].x == 10);
    const MapText *text = objects[6].text;
    assert_string_equal(text->text, "Hé");
    assert_true(text->pixel_size == 9 && text->color == 0xFF0000FF);
    assert_true(text->wrap && text->bold && !text->italic && !text->kerning);
    assert_true(text->horizontal == MAP_TEXT_END && text->vertical == MAP_TEXT_CENTER);
    const MapObject *coin = &objects[7];
    assert_int_equal(coin->gid, 5 | MAP_GID_FLIP_Y);
    assert_string_equal(coin->name, "penny");
    assert_string_equal(coin->class_name, "coin");
    assert_true(coin->x == 5 && coin->width == 16 && coin->height == 40);
    assert_true(coin->rotation == 15 && coin->opacity == 0.25);
    assert_true(reading_property(coin->properties, "worth")->number == 5);
}

static void check_map(Reading *reading) {
    const Map *map = reading_load(reading, NAMES[0]);
    assert_string_equal(reading->warnings, "");
    assert_true(map->orientation == MAP_HEXAGONAL && map->render_order == MAP_LEFT_UP);
    assert_true(map->hex_side == 6 && map->staggers_x && map->staggers_even);
    assert_true(map->parallax_origin.x == 1.5 && map->parallax_origin.y == -2);
    assert_int_equal(map->background, 0x10203080);
    check_tilesets(map);
    check_layers(map);
    check_objects(&map->layers[3]);
}

// Each bit of `syntaxes` makes one file JSON.
static void write_files(Reading *reading, unsigned syntaxes) {
    reading_write_image(reading, "sheet.svg", 53, 19);
    for (unsigned file = 0; file < FILE_COUNT; file++) {
        reading_write(reading, NAMES[file], TEXTS[file][syntaxes >> file & 1]);
    }
}

static void every_mixture_of_xml_and_json_reads_the_same(void **state) {
    for (unsigned syntaxes = 0; syntaxes < 1 << FILE_COUNT; syntaxes++) {
        write_files(*state, syntaxes);
        check_map(*state);
    }
}

typedef enum { SAVED_UTF8, SAVED_UTF16_LITTLE, SAVED_UTF16_BIG } Saved;

static size_t put(char *out, uint32_t character, Saved saved) {
    if (saved == SAVED_UTF8) {
        return utf8_encode(character, out);
    }
    out[saved == SAVED_UTF16_BIG] = (char)character;
    out[saved != SAVED_UTF16_BIG] = (char)(character >> 8);
    return 2;
}

static void write_as_windows_does(Reading *reading, const char *name, const char *text,
                                  Saved saved) {
    char bytes[TEXT_BYTES];
    size_t size = put(bytes, 0xFEFF, saved);
    for (size_t offset = 0, length = strlen(text); offset < length;) {
        const uint32_t character = utf8_next(text, length, &offset);
        size += character == '\n' ? put(bytes + size, '\r', saved) : 0;
        size += put(bytes + size, character == '\'' ? '"' : character, saved);
    }
    scratch_write_bytes(&reading->folder, name, bytes, size);
}

static void byte_order_marks_crlf_and_utf16_read_the_same(void **state) {
    write_files(*state, 0);
    for (unsigned way = 0; way < 6; way++) {
        for (unsigned file = 0; file < FILE_COUNT; file++) {
            write_as_windows_does(*state, NAMES[file], TEXTS[file][way % 2], (Saved)(way / 2));
        }
        check_map(*state);
    }
}

// Most changes fall on digits, which leaves the syntax whole and so reaches the reader.
static void mutate(char *text, Random *random) {
    static const char MARKS[] = "-,.e9 '<>/[]{}:x";
    const size_t length = strlen(text), at = random_below(random, length);
    const size_t digit = at + strcspn(text + at, "0123456789");
    const uint64_t way = random_below(random, 8);
    if (way == 0) {
        text[at + 1] = '\0';
    } else if (way <= 2 || digit == length) {
        text[at] = MARKS[random_below(random, sizeof MARKS - 1)];
    } else {
        const size_t added = way <= 4 ? random_below(random, 10) : 0;
        memmove(text + digit + added, text + digit, length - digit + 1);
        memset(text + digit, '0' + (int)random_below(random, 10), added + 1);
    }
}

static void check_promises(const Map *map) {
    for (uint32_t i = 0; i < map->tile_count; i++) {
        const MapTile *tile = &map->tiles[i];
        assert_ptr_equal(map_tile(map, tile->gid), tile);
        assert_true(!*tile->image->path || tile->x + tile->width <= tile->image->width);
        for (uint32_t frame = 0; frame < tile->frame_count; frame++) {
            assert_non_null(map_tile(map, tile->frames[frame].gid));
        }
    }
    for (const MapLayer *layer = map->layers; layer && layer < map->layers + map->layer_count;
         layer++) {
        for (uint32_t cell = 0; cell < layer->chunk_count * MAP_CHUNK_CELLS; cell++) {
            const uint32_t gid = layer->chunks[cell / MAP_CHUNK_CELLS].gids[cell % MAP_CHUNK_CELLS];
            assert_true(gid == 0 || map_tile(map, gid));
        }
        for (uint32_t i = 0; i < layer->object_count; i++) {
            assert_int_equal(layer->objects[i].kind == MAP_OBJECT_TILE,
                             map_tile(map, layer->objects[i].gid) != NULL);
        }
    }
}

static void mutated_files_give_a_sound_map_or_an_error(void **state) {
    Reading *reading = *state;
    Random random = {20261};
    int loaded = 0, refused = 0;
    for (int round = 0; round < 600; round++) {
        write_files(reading, (unsigned)random_below(&random, 1 << FILE_COUNT));
        const uint64_t file = random_below(&random, FILE_COUNT);
        char text[TEXT_BYTES];
        utf8_copy(text, sizeof text, TEXTS[file][random_below(&random, 2)]);
        mutate(text, &random);
        mutate(text, &random);
        reading_write(reading, NAMES[file], text);
        if (reading_try(reading, NAMES[0]) == STATUS_OK) {
            check_promises(reading->map);
            loaded++;
        } else {
            const char *message = reading->error.message;
            assert_true(strncmp(message, "maps/", 5) == 0 || strncmp(message, "Jeux ", 5) == 0);
            refused++;
        }
    }
    assert_true(loaded > 50 && refused > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        READING_TEST(every_mixture_of_xml_and_json_reads_the_same),
        READING_TEST(byte_order_marks_crlf_and_utf16_read_the_same),
        READING_TEST(mutated_files_give_a_sound_map_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
