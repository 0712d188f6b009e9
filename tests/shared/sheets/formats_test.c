#include <stdio.h>
#include <string.h>

#include "shared/base/random.h"
#include "tests/shared/sheets/shelf.h"

#define PLACE "'frame':{'x':1,'y':2,'w':32,'h':46}"
#define TRIMMED                                                             \
    PLACE ",'rotated':true,'spriteSourceSize':{'x':3,'y':9,'w':32,'h':46}," \
          "'sourceSize':{'w':43,'h':56}"
#define KEY(name, value) "<key>" name "</key><string>" value "</string>"
#define PLIST(format, frame)                                                                   \
    "<plist>\n<dict><key>frames</key><dict><key>é 1</key><dict>" frame "</dict></dict>\n<key>" \
    "metadata</key><dict><key>format</key><integer>" format "</integer></dict></dict></plist>"

// One frame, as each format says it.
static const struct {
    const char *file, *text;
    int turns;
} FORMS[] = {
    {"a.json", "{'frames':\n{'é 1':{" TRIMMED "}},\n'meta':{'image':'a.png'}}", 1},
    {"a.JSON", "{'frames':[{'filename':'é 1'," TRIMMED "}]}", 1},
    {"a.json", "{'textures':[{'image':'.\\\\A.PNG','frames':[{'filename':'é 1'," TRIMMED "}]}]}",
     1},
    {"a.json",
     "{'frames':{'é 1':{'frame':{'x':'1','y':'2.0','w':'32','h':'46'},'rotated':'false',"
     "'spriteSourceSize':{'x':'3','y':'9'},'sourceSize':{'w':'43','h':'56'}}}}",
     0},
    {"a.Xml",
     "<TextureAtlas imagePath='a.png'>\n<SubTexture name='é 1' x='1' y='2' width='46' height='32' "
     "rotated='true' frameX='-3' frameY='-9' frameWidth='43' frameHeight='56'/></TextureAtlas>",
     1},
    {"a.plist",
     PLIST("0",
           KEY("x", "1") KEY("y", "2") KEY("width", "32") KEY("height", "46") KEY("offsetX", "-2.5")
               KEY("offsetY", "-4") KEY("originalWidth", "-43") KEY("originalHeight", "56")),
     0},
    {"a.plist",
     PLIST("1", KEY("frame", "{{1, 2}, {32, 46}}") KEY("offset", "{-2.5, -4}")
                    KEY("sourceSize", "{43, 56}")),
     0},
    {"a.PLIST",
     PLIST("2", KEY("frame", "{{1,2},{32,46}}") KEY("offset", "{-2,-4}") KEY("rotated", "YES")
                    KEY("sourceColorRect", "{{3,9},{32,46}}") KEY("sourceSize", "{43,56}")),
     1},
    {"a.plist",
     PLIST("3", KEY("textureRect", "{{1,2},{32,46}}") KEY("spriteOffset", "{-2.5,-4}")
                    KEY("spriteSize", "{32,46}")
                        KEY("spriteSourceSize",
                            "{43,56}") "<key>textureRotated</key><true/>"
                                       "<key>aliases</key><array><string>twin</string></array>"),
     1},
};

static void assert_form(Shelf *shelf, size_t form) {
    const CatalogRegion expected = {1, 2, 32, 46, 3, 9, 43, 56, FORMS[form].turns};
    assert_ok(shelf_read(shelf, FORMS[form].file), &shelf->error);
    assert_that(shelf->sheet);
    assert_int_equal(shelf->sheet->frame_count, 1);
    assert_string_equal(shelf->sheet->frames.items[0].name, "é 1");
    for (uint32_t i = 0; i < shelf->sheet->frames.count; i++) {
        assert_memory_equal(&shelf->sheet->frames.items[i].region, &expected, sizeof expected);
    }
    assert_string_equal(shelf->warnings, "");
}

static void every_format_gives_the_same_frame(void **state) {
    Shelf *shelf = *state;
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        shelf_write(shelf, FORMS[i].file, FORMS[i].text);
        assert_form(shelf, i);
    }
    assert_int_equal(shelf->sheet->frames.count, 2);
    assert_string_equal(shelf->sheet->frames.items[1].name, "twin");
}

// With a byte order mark and CRLF. The text's only letter beyond ASCII is "é".
static size_t encode(const char *text, bool is_wide, uint8_t *out) {
    size_t size = is_wide ? 2 : 3;
    memcpy(out, is_wide ? "\xFF\xFE" : "\xEF\xBB\xBF", size);
    for (const uint8_t *at = (const uint8_t *)text; *at; at++) {
        if (*at == '\n') {
            out[size++] = '\r';
            size += is_wide;
        }
        out[size++] = *at == '\'' ? '"' : is_wide && *at == 0xC3 ? *++at + 0x40 : *at;
        size += is_wide;
    }
    return size;
}

static void any_encoding_reads_like_a_clean_file(void **state) {
    Shelf *shelf = *state;
    for (size_t i = 0; i < 2 * COUNT_OF(FORMS); i++) {
        uint8_t bytes[2048] = {0};
        scratch_write_bytes(&shelf->path, FORMS[i / 2].file, bytes,
                            encode(FORMS[i / 2].text, i % 2, bytes));
        assert_form(shelf, i / 2);
    }
}

static void assert_tag(Shelf *shelf, const char *keys, const char *expected) {
    char text[2048] = "{'frames':[";
    for (int i = 0; i < 9; i++) {
        snprintf(text + strlen(text), 128, "%s{" PLACE ",'duration':%d}", i ? "," : "", 10 + i);
    }
    snprintf(text + strlen(text), 256, "],'meta':{'frameTags':[{'name':'t',%s}]}}", keys);
    const Sheet *sheet = shelf_sheet(shelf, "a.json", text);
    char played[64] = "";
    for (uint32_t i = 0; i < sheet->tags.items[0].step_count; i++) {
        const uint32_t frame = sheet->steps.items[i].frame;
        played[i] = (char)('0' + frame);
        assert_near(sheet->frames.items[frame].seconds, (10 + frame) / 1000.0, 1e-7);
    }
    assert_string_equal(played, expected);
}

static void tags_play_in_every_direction_and_repeat(void **state) {
    assert_tag(*state, "'from':3,'to':7,'direction':'pingpong'", "34567654");
    assert_tag(*state, "'from':3,'to':7,'direction':'reverse'", "76543");
    assert_tag(*state, "'from':3,'to':7,'direction':'pingpong_reverse'", "76543456");
    assert_tag(*state, "'from':3,'to':5,'direction':'forward','repeat':'2'", "345345");
    assert_tag(*state, "'from':3,'to':5,'direction':'pingpong','repeat':'1'", "345");
    assert_tag(*state, "'from':3,'to':5,'direction':'pingpong','repeat':'2'", "34543");
    assert_tag(*state, "'from':3,'to':5,'direction':'pingpong_reverse','repeat':3", "5434543");
    assert_tag(*state, "'from':8,'to':8,'direction':'pingpong'", "8");
}

static void assert_image(Shelf *shelf, const char *written, const char *found, bool warns) {
    char text[256];
    snprintf(text, sizeof text, "{'frames':{'f':{" PLACE "}},'meta':{'image':'%s'}}", written);
    assert_string_equal(shelf_sheet(shelf, "art/own.json", text)->pages.items[0].image->path,
                        found);
    assert_int_equal(shelf->warnings[0] != '\0', warns);
    assert_contains(shelf->warnings, warns ? found : "");
}

static void image_is_sought_by_path_then_base_name_then_the_sheets_name(void **state) {
    shelf_add_image(*state, "art/a.png");
    shelf_add_image(*state, "art/Own.PNG");
    assert_image(*state, "../a.png", "a.png", false);
    assert_image(*state, "G:\\\\Projects\\\\a.png", "art/a.png", true);
    assert_image(*state, "../../../a.png", "art/a.png", true);
    assert_image(*state, "stale.png", "art/Own.PNG", true);
}

static void assert_refused(Shelf *shelf, const char *name, const char *text, const char *part) {
    shelf_write(shelf, name, text);
    assert_int_not_equal(shelf_read(shelf, name), STATUS_OK);
    assert_null(shelf->sheet);
    assert_memory_equal(shelf->error.message, name, strlen(name));
    assert_contains(shelf->error.message, part);
}

static void damage_is_explained(void **state) {
    assert_refused(*state, "a.json", "{'frames':{'f':\n{" PLACE, "a.json:2: ");
    assert_refused(*state, "a.json", "{'frames':{'f':{" PLACE "},'f':{}}}", "duplicate");
    assert_refused(*state, "a.json", "{'frames':{'f':{" PLACE "},'g':{}}}", "frame 1, \"g\": ");
    assert_refused(*state, "a.json", "{'frames':[],'meta':{'image':'a.png'}}", "no frames");
    assert_refused(*state, "b.json", "{'frames':[{" PLACE "}],'meta':{'image':'c.png'}}", "c.png");
    assert_refused(*state, "a.json", "{'frames':[{" PLACE "}],'meta':{'scale':0}}", "\"scale\"");
    assert_refused(*state, "a.json",
                   "{'frames':[{" PLACE "}],'meta':{'frameTags':[{'name':'t','from':0,'to':1}]}}",
                   "tag 0, \"t\": \"from\" and \"to\" must be frames from 0 to 0");
    assert_refused(*state, "a.xml",
                   "<TextureAtlas>\n<SubTexture name='f' x='90' y='0' width='11' height='1'/>"
                   "</TextureAtlas>",
                   "line 2, frame \"f\": it reaches to (101, 1), but a.png is 100 x 100");
    assert_refused(*state, "a.plist", PLIST("2", KEY("frame", "{{1,2},{3}}")), "{{1,2},{3,4}}");
    assert_refused(*state, "a.plist", PLIST("2", KEY("frame", "{{1,2},{3,1e30}}")), "0 to 8192");
    assert_refused(*state, "a.plist", PLIST("4", ""), "must be 0 to 3");
}

static void repeats_cannot_expand_without_limit(void **state) {
    char text[4096] = "{'frames':[{" PLACE "}],'meta':{'frameTags':[";
    for (int i = 0; i < 16; i++) {
        snprintf(text + strlen(text), 128, "{'name':'t','from':0,'to':0,'repeat':65535}%s",
                 i < 15 ? "," : "]}}");
    }
    assert_refused(*state, "a.json", text, "at most 1000000 steps");
}

static void other_files_are_not_sheets(void **state) {
    static const char *const files[][2] = {{"a.json", "{'frames':[{'frame':1}]}"},
                                           {"a.json", "{'layers':"},
                                           {"a.xml", "<map"},
                                           {"a.plist", "<plist><dict/></plist>"},
                                           {"a.txt", "{'frames':[{" PLACE "}]}"}};
    Shelf *shelf = *state;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        shelf_write(shelf, files[i][0], files[i][1]);
        assert_ok(shelf_read(shelf, files[i][0]), &shelf->error);
        assert_null(shelf->sheet);
    }
}

static void what_is_not_used_is_named(void **state) {
    Shelf *shelf = *state;
    const Sheet *sheet = shelf_sheet(shelf, "a.json",
                                     "{'frames':[{" PLACE
                                     ",'triangles':[],'borders':{},'sourceSize':{'w':30,'h':46}}],"
                                     "'meta':{'slices':[{}],'related_multi_packs':['b.json']}}");
    static const char *const words[] = {"a.json: polygon", "nine-slice", "slices are", "b.json",
                                        "enlarged"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        assert_contains(shelf->warnings, words[i]);
    }
    assert_int_equal(sheet->frames.items[0].region.left, 2);
    assert_int_equal(sheet->frames.items[0].region.full_width, 34);
}

static void assert_sound(const Sheet *sheet) {
    for (uint32_t i = 0; sheet && i < sheet->frames.count; i++) {
        const CatalogRegion r = sheet->frames.items[i].region;
        assert_true(r.x >= 0 && r.x + (r.turns ? r.height : r.width) <= 100);
        assert_true(r.y >= 0 && r.y + (r.turns ? r.width : r.height) <= 100);
        assert_true(r.left >= 0 && r.left + r.width <= r.full_width);
        assert_true(r.top >= 0 && r.top + r.height <= r.full_height);
    }
}

static void mutated_files_are_refused_or_sound(void **state) {
    Shelf *shelf = *state;
    Random random = {5};
    for (size_t round = 0; round < 900; round++) {
        const size_t form = round % COUNT_OF(FORMS);
        char text[1024];
        const size_t size = (size_t)snprintf(text, sizeof text, "%s", FORMS[form].text);
        const size_t at = random_below(&random, size);
        const size_t digit = at + strcspn(text + at, "0123456789");
        text[round % 2 && digit < size ? digit : at] = "0189-e.{},'<"[random_below(&random, 12)];
        shelf_write(shelf, FORMS[form].file, text);
        if (shelf_read(shelf, FORMS[form].file) != STATUS_OK) {
            assert_contains(shelf->error.message, FORMS[form].file);
        }
        assert_sound(shelf->sheet);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shelf_test(every_format_gives_the_same_frame),
        shelf_test(any_encoding_reads_like_a_clean_file),
        shelf_test(tags_play_in_every_direction_and_repeat),
        shelf_test(image_is_sought_by_path_then_base_name_then_the_sheets_name),
        shelf_test(damage_is_explained),
        shelf_test(repeats_cannot_expand_without_limit),
        shelf_test(other_files_are_not_sheets),
        shelf_test(what_is_not_used_is_named),
        shelf_test(mutated_files_are_refused_or_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
