// Frames and tags in the catalogue.
#include <stdio.h>
#include <string.h>

#include "tests/shared/sheets/shelf.h"

#define FRAME(name, side) "'" name "':{'frame':{'x':0,'y':0,'w':" #side ",'h':" #side "}}"
#define SHEET(frames, rest) "{'frames':{" frames "},'meta':{'image':'a.png'" rest "}}"
#define TAG(name) ",'frameTags':[{'name':'" name "','from':0,'to':0}]"

static void assert_atlas(Shelf *shelf, const char *name, const char *expected) {
    CatalogAtlas atlas;
    assert_ok(catalog_atlas(shelf->catalog, name, &atlas, &shelf->error), &shelf->error);
    char names[512] = "";
    for (uint32_t i = 0; i < atlas.count; i++) {
        snprintf(names + strlen(names), 130, "%s%s", i ? "," : "",
                 catalog_texture(shelf->catalog, atlas.numbers[i])->name);
    }
    assert_string_equal(names, expected);
}

static const CatalogTexture *texture(Shelf *shelf, const char *name) {
    uint32_t number;
    assert_ok(catalog_resolve(shelf->catalog, name, &number, &shelf->error), &shelf->error);
    return catalog_texture(shelf->catalog, number);
}

static void frames_lose_extensions_keep_folders_and_yield_to_files(void **state) {
    Shelf *shelf = *state;
    shelf_write(shelf, "art/Hero.json",
                "{'frames':{" FRAME("run\\\\10.PNG", 1) "," FRAME("run/9.png", 2) "," FRAME(
                    "v1.2", 3) "," FRAME("hat.aseprite", 4) "},'meta':{'image':'../a.png'}}");
    shelf_add_image(shelf, "hat.png");
    assert_ok(shelf_list(shelf), &shelf->error);
    assert_atlas(shelf, "hero", "hat,run/9,run/10,v1.2");
    assert_int_equal(catalog_count(shelf->catalog), 4); // Not the sheet's image.
    assert_near(texture(shelf, "hat")->width, 100, 0);
    assert_int_equal(texture(shelf, "hat")->regions[0].full_width, 0);
    assert_near(texture(shelf, "RUN/9")->width, 2, 0);
}

static void names_that_sheets_share_take_the_sheets_name(void **state) {
    Shelf *shelf = *state;
    shelf_write(shelf, "hero.json", SHEET(FRAME("idle", 1) "," FRAME("hat", 2), TAG("rest")));
    shelf_write(shelf, "foe.json", SHEET(FRAME("Idle", 3), TAG("rest")));
    assert_ok(shelf_list(shelf), &shelf->error);
    assert_atlas(shelf, "hero", "hat,hero/idle");
    uint32_t number;
    assert_int_not_equal(catalog_resolve(shelf->catalog, "idle", &number, &shelf->error),
                         STATUS_OK);
    assert_contains(shelf->error.message, "such as \"foe/Idle\"");
    CatalogTag tag;
    assert_int_not_equal(catalog_tag(shelf->catalog, "rest", &tag, &shelf->error), STATUS_OK);
    assert_contains(shelf->error.message, "\"foe/rest\" or \"hero/rest\"");
    assert_ok(catalog_tag(shelf->catalog, "Hero/rest", &tag, &shelf->error), &shelf->error);
    assert_int_equal(tag.steps[0].texture, catalog_find(shelf->catalog, "hero/idle"));
}

static void one_atlas_cannot_have_a_name_twice(void **state) {
    Shelf *shelf = *state;
    shelf_write(shelf, "a.json", SHEET(FRAME("f.png", 1), ""));
    shelf_write(shelf, "a.xml",
                "<TextureAtlas><SubTexture name='f' x='0' y='0' width='1' height='1'/>"
                "</TextureAtlas>");
    assert_ok(shelf_list(shelf), &shelf->error); // The same frame in two formats.
    shelf_write(shelf, "a.json", SHEET(FRAME("f.png", 2), ""));
    assert_int_equal(shelf_list(shelf), STATUS_INVALID);
    assert_contains(shelf->error.message, "a.json and a.xml both have the texture \"f\"");
    shelf_write(shelf, "a.json", SHEET(FRAME("f.png", 2) "," FRAME("f.jpg", 3), ""));
    assert_int_equal(shelf_list(shelf), STATUS_INVALID);
    assert_contains(shelf->error.message, "a.json: the frames \"f.png\" and \"f.jpg\"");
}

static void scale_and_density_give_the_size_in_points(void **state) {
    Shelf *shelf = *state;
    shelf_write(shelf, "a.json", SHEET(FRAME("f", 10), ",'scale':'0.5'" TAG("t")));
    assert_ok(shelf_list(shelf), &shelf->error);
    assert_near(texture(shelf, "f")->width, 20, 0);
    shelf_add_image(shelf, "a@2x.png");
    shelf_write(shelf, "a@2x.json",
                "{'frames':{" FRAME("f", 20) "},'meta':{'scale':1" TAG("t") "}}");
    assert_ok(shelf_list(shelf), &shelf->error);
    assert_near(texture(shelf, "f")->width, 10, 0);
    assert_int_equal(texture(shelf, "f")->regions[1].width, 20);
    CatalogTag tag;
    assert_ok(catalog_tag(shelf->catalog, "t", &tag, &shelf->error), &shelf->error);
    assert_string_equal(shelf->warnings, "");
}

static void multipacks_of_both_styles_are_one_atlas(void **state) {
    Shelf *shelf = *state;
    shelf_add_image(shelf, "b.png");
    shelf_write(shelf, "pixi-0.json",
                "{'frames':{" FRAME(
                    "p", 1) "},'animations':{'go':['q','p']},"
                            "'meta':{'image':'a.png','related_multi_packs':['pixi-1.json']}}");
    assert_int_equal(shelf_list(shelf), STATUS_NOT_FOUND);
    assert_contains(shelf->error.message, "pixi-0.json: animation \"go\": there is no frame \"q\"");
    shelf_write(shelf, "pixi-1.json",
                SHEET(FRAME("q", 1), ",'related_multi_packs':['pixi-0.json']"));
    shelf_write(shelf, "phaser.json",
                "{'textures':[{'image':'a.png','frames':{" FRAME(
                    "r", 1) "}},{'image':'b.png','frames':{" FRAME("s", 1) "}}]}");
    assert_ok(shelf_list(shelf), &shelf->error);
    assert_atlas(shelf, "pixi", "p,q");
    assert_atlas(shelf, "phaser", "r,s");
    assert_string_equal(texture(shelf, "s")->files[0]->path, "b.png");
    CatalogTag tag;
    assert_ok(catalog_tag(shelf->catalog, "go", &tag, &shelf->error), &shelf->error);
    assert_int_equal(tag.steps[0].texture, catalog_find(shelf->catalog, "q"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        shelf_test(frames_lose_extensions_keep_folders_and_yield_to_files),
        shelf_test(names_that_sheets_share_take_the_sheets_name),
        shelf_test(one_atlas_cannot_have_a_name_twice),
        shelf_test(scale_and_density_give_the_size_in_points),
        shelf_test(multipacks_of_both_styles_are_one_atlas),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
