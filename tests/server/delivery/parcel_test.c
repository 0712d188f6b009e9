#include "server/delivery/parcel.h"

#include "shared/content/name.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

// Also checks that each file's bytes are on offer.
static Manifest manifest_of(const Folder *folder) {
    Parcel *parcel;
    Manifest manifest;
    Error error;
    uint32_t size;
    assert_ok(parcel_create(folder, &parcel, &error), &error);
    const Content content = parcel_manifest(parcel);
    const uint8_t *bytes = parcel_find(parcel, &content.hash, &size);
    assert_ok(manifest_decode(bytes, size, &manifest, &error), &error);
    for (uint32_t i = 0; i < manifest.count; i++) {
        Blob *file;
        assert_ok(folder_read(folder, manifest.items[i].path, &file, &error), &error);
        bytes = parcel_find(parcel, &manifest.items[i].content.hash, &size);
        assert_int_equal(size, file->size);
        assert_memory_equal(bytes, file->bytes, size);
        blob_release(file);
    }
    parcel_destroy(parcel);
    return manifest;
}

static bool lists(const Manifest *manifest, const char *path) {
    for (uint32_t i = 0; i < manifest->count; i++) {
        if (strcmp(manifest->items[i].path, path) == 0) {
            return true;
        }
    }
    return false;
}

static void only_what_a_client_loads_is_offered(void **state) {
    (void)state;
    static const struct {
        const char *path, *text;
        bool is_offered;
    } files[] = {
        {"game.lua", "return {}", false},
        {"rules/Secret.LUA", "return 1", false},
        {"notes.txt", "plans", false},
        {"server.key", "key", false},
        {"shop.json", "{\"token\": \"abc\"}", false},
        {"empty.json", "{}", false},
        {"list.json", "[1, 2]", false},
        {"broken.json", "{\"token\":", false},
        {"loot.xml", "<loot><item name='sword'/></loot>", false},
        {"Info.plist", "<plist><dict><key>a</key><string>b</string></dict></plist>", false},
        {"old/textures.json", "{\"token\": 1}", false},
        {".git/logo.png", "hidden", false},
        {"Textures.json", "{}", true},
        {"hero.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'/>", true},
        {"hero.xml",
         "<TextureAtlas imagePath='hero.png'>"
         "<SubTexture name='a' x='0' y='0' width='4' height='4'/></TextureAtlas>",
         true},
        {"Photo.JPG", "a", true},
        {"caf\xE9/zap.ogg", "b", true},
        {"title.otf", "c", true},
        {"maps/one.tmx", "d", true},
        {"maps/tiles.tsj", "e", true},
        {"maps/door.tx", "f", true},
        {"maps/two.xml", "<map version='1.10' orientation='orthogonal'/>", true},
        {"maps/all.tiled-project", "{}", true},
    };
    const ScratchPath scratch = scratch_create();
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        scratch_write(&scratch, files[i].path, files[i].text);
    }
    static const char png[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x08\0\0\0\x08\x08\x06\0\0\0"
                              "\xc4\x0f\xbe\x8b\0\0\0\0IEND\xae\x42\x60\x82";
    scratch_write_bytes(&scratch, "hero.png", png, sizeof png - 1);
    Folder *folder;
    Error error;
    assert_ok(folder_open(scratch.text, &folder, &error), &error);
    Manifest manifest = manifest_of(folder);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (lists(&manifest, files[i].path) != files[i].is_offered) {
            fail_msg("%s is on the wrong side", files[i].path);
        }
    }
    manifest_free(&manifest);
    folder_close(folder);
    scratch_destroy(&scratch);
}

static void the_bundled_games_offer_everything_but_their_rules(void **state) {
    (void)state;
    BundledGames games;
    folder_list_bundled(&games);
    assert_true(games.count > 0);
    for (uint32_t game = 0; game < games.count; game++) {
        Folder *folder;
        Error error;
        assert_ok(folder_open_game(games.names[game], &folder, &error), &error);
        Manifest manifest = manifest_of(folder);
        for (uint32_t i = 0; i < folder_file_count(folder); i++) {
            const char *path = folder_file(folder, i)->path;
            if (lists(&manifest, path) ==
                (name_has_suffix(path, ".lua") || name_has_suffix(path, ".md"))) {
                fail_msg("%s of %s is on the wrong side", path, games.names[game]);
            }
        }
        manifest_free(&manifest);
        folder_close(folder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_a_client_loads_is_offered),
        cmocka_unit_test(the_bundled_games_offer_everything_but_their_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
