#include "shared/content/designer.h"

#include <stdio.h>
#include <string.h>

#include "shared/base/random.h"
#include "shared/content/catalog.h"
#include "shared/content/emitter_shelf.h"
#include "shared/content/packed.h"
#include "tests/support/embedded.h"
#include "tests/support/samples.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define PEX(settings)                                        \
    "<particleEmitterConfig>\n<maxParticles value='100'/>\n" \
    "<startParticleSize value='10'/>" settings "</particleEmitterConfig>"
#define REAL(key, value) "<key>" key "</key><real>" #value "</real>"
#define PLIST(settings) "<plist><dict>" REAL("maxParticles", 100) settings "</dict></plist>"

typedef struct {
    Status status;
    Error error;
    Emitter emitter;
    CatalogTexture texture;
    char warnings[1024];
} Loaded;

static void note(void *context, const char *message) {
    char *warnings = ((Loaded *)context)->warnings;
    snprintf(warnings + strlen(warnings), sizeof((Loaded *)0)->warnings - strlen(warnings), "%s\n",
             message);
}

// Loads a folder as a game does, and gives its emitter of that name.
static Loaded load_folder(const char *path, const char *name) {
    Loaded loaded = {0};
    Folder *folder = NULL;
    Catalog *catalog = NULL;
    EmitterShelf *shelf = NULL;
    assert_ok(folder_open(path, &folder, &loaded.error), &loaded.error);
    loaded.status = catalog_create(folder, &catalog, &loaded.error);
    if (loaded.status == STATUS_OK) {
        loaded.status =
            emitter_shelf_create(folder, catalog_lookup(catalog), &shelf, &loaded.error);
    }
    const EmitterFile *file = NULL;
    if (loaded.status == STATUS_OK) {
        emitter_shelf_warn(shelf, note, &loaded);
        loaded.status = emitter_shelf_lookup(shelf).find(shelf, name, &file, &loaded.error);
    }
    if (file) {
        loaded.emitter = file->emitter;
        const CatalogTexture *texture = catalog_texture(catalog, file->emitter.frames.textures[0]);
        loaded.texture = texture ? *texture : loaded.texture;
    }
    emitter_shelf_destroy(shelf);
    catalog_destroy(catalog);
    folder_close(folder);
    return loaded;
}

// The folder also has "Art/glow é.png".
static Loaded try_file(const char *path, const char *text) {
    const ScratchPath root = scratch_create();
    scratch_write(&root, path, text);
    Blob *image = NULL;
    Error error;
    assert_ok(packed_from_base64(EMBEDDED_PNG, strlen(EMBEDDED_PNG), &image, &error), &error);
    scratch_write_bytes(&root, "Art/glow \xC3\xA9.png", image->bytes, image->size);
    blob_release(image);
    const Loaded loaded = load_folder(root.text, "fire");
    scratch_destroy(&root);
    return loaded;
}

static Loaded load(const char *path, const char *text) {
    const Loaded loaded = try_file(path, text);
    assert_ok(loaded.status, &loaded.error);
    return loaded;
}

static void the_end_size_variance_has_either_case_or_is_absent(void **state) {
    (void)state;
    assert_near(
        load("fire.pex", PEX("<FinishParticleSizeVariance value='5'/>")).emitter.end_scale.range, 1,
        1e-6);
    assert_near(
        load("fire.PEX", PEX("<finishParticleSizeVariance value='5,0'/>")).emitter.end_scale.range,
        1, 1e-6);
    assert_near(load("fire.pex", PEX("")).emitter.end_scale.range, 0, 0);
    assert_near(
        load("fire.plist", PLIST("<key>FinishParticleSizeVariance</key><string>5</string>" REAL(
                               "startParticleSize", 10)))
            .emitter.end_scale.range,
        1, 1e-6);
    assert_true(load("fire.plist", PLIST(REAL("finishParticleSize", -1))).emitter.end_scale.value ==
                EMITTER_NO_END);
}

static void births_keep_to_the_most_particles_and_the_duration(void **state) {
    (void)state;
    Emitter emitter = load("fire.plist", PLIST(REAL("particleLifespan", 2))).emitter;
    assert_near(emitter.birth_rate, 50, 1e-4);
    assert_int_equal(emitter.total, 0);
    emitter = load("fire.plist", PLIST(REAL("particleLifespan", 2) REAL("duration", 3))).emitter;
    assert_near(emitter.birth_rate, 50, 1e-4);
    assert_int_equal(emitter.total, 150);
    // Half of these never live, and the others live half a second on average.
    emitter = load("fire.plist", PLIST(REAL("particleLifespanVariance", 1))).emitter;
    assert_near(emitter.birth_rate, 400, 1e-3);
    emitter =
        load("fire.plist", PLIST(REAL("particleLifespanVariance", 1) REAL("duration", 0))).emitter;
    assert_in_range(emitter.total, 100, 110);
}

static void textures_are_found_by_path_by_name_or_inside(void **state) {
    (void)state;
    const char *const named[] = {
        PEX("<texture name='..\\art\\GLOW \xC3\xA9.PNG' data='" EMBEDDED_TIFF "'/>"),
        PEX("<texture name='G:\\Projects\\glow \xC3\xA9.png'/>"),
    };
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        const Loaded loaded = load("effects/fire.pex", named[i]);
        assert_string_equal(loaded.texture.name, "glow \xC3\xA9");
        assert_near(loaded.emitter.size[1], 5, 0);
        assert_string_equal(loaded.warnings, "");
    }
    const Loaded inside =
        load("fire.pex", PEX("<texture name='a.png' data='" EMBEDDED_GZIPPED_TIFF "'/>"));
    assert_string_equal(inside.texture.name, "fire.pex");
    assert_near(inside.texture.width, 4, 0);
    assert_near(inside.texture.height, 2, 0);
}

static void what_is_not_supported_is_named(void **state) {
    (void)state;
    const Loaded loaded =
        load("fire.pex", PEX("<wobble value='1'/><blendFuncDestination value='769'/>"));
    assert_contains(loaded.warnings, "fire.pex:3: the setting \"wobble\"");
    assert_contains(loaded.warnings, "blendFuncDestination 769 is not supported");
    assert_contains(loaded.warnings, "it has no texture");
    assert_int_equal(loaded.emitter.blend, BLEND_ADD);
    assert_int_equal(load("fire.pex", PEX("<blendFuncSource value='772'/>")).emitter.blend,
                     BLEND_ALPHA);
    assert_int_equal(load("fire.pex", PEX("<blendFuncSource value='774'/>")).emitter.blend,
                     BLEND_MULTIPLY);
}

static void a_game_has_at_most_1024_emitters(void **state) {
    (void)state;
    const ScratchPath root = scratch_create();
    for (int i = 0; i < 1024; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d.pex", i);
        scratch_write(&root, name, PEX(""));
    }
    assert_int_equal(load_folder(root.text, "7").status, STATUS_OK);
    scratch_write(&root, "more.pex", PEX(""));
    const Loaded loaded = load_folder(root.text, "7");
    assert_contains(loaded.error.message, "more.pex: a game has at most 1024 emitters");
    scratch_destroy(&root);
}

static void faults_name_the_file_and_the_cause(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"fire.pex", PEX("<speed value='fast'/>"), "fire.pex:3: speed is not a number"},
        {"fire.pex", PEX("<emitterType value='2'/>"), "fire.pex: emitterType"},
        {"fire.pex", PEX("<texture name='gone.png'/>"), "fire.pex: texture: there is no texture"},
        {"fire.pex", PEX("<texture data='H4sIAAAA'/>"), "fire.pex: its embedded texture: the gzip"},
        {"fire.pex", PEX("<texture data='TU0AKgAA'/>"), "fire.pex: its embedded TIFF is damaged"},
        {"other.plist", "<plist><dict><key>maxParticles</key>", "other.plist:1: the file ends"},
        {"fire.plist", "<plist><dict/></plist>", "fire.plist: an emitter needs a maxParticles"},
        {"other.plist", "<plist><dict/></plist>", "there is no emitter \"fire\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Loaded loaded = try_file(cases[i][0], cases[i][1]);
        assert_int_not_equal(loaded.status, STATUS_OK);
        assert_contains(loaded.error.message, cases[i][2]);
    }
}

static void damaged_files_are_read_or_refused_by_name(void **state) {
    (void)state;
    static const char WHOLE[] = PEX("<duration value='1.5'/><particleLifeSpan value='0.125'/>"
                                    "<texture data='" EMBEDDED_TIFF "'/>");
    Random random = {7};
    for (int trial = 0; trial < 300; trial++) {
        char text[sizeof WHOLE];
        memcpy(text, WHOLE, sizeof WHOLE);
        text[random_below(&random, sizeof WHOLE - 1)] = "09e-/Az<"[random_below(&random, 8)];
        const Loaded loaded = try_file("fire.pex", text);
        assert_true(loaded.status == STATUS_OK ||
                    strncmp(loaded.error.message, "fire.pex", 8) == 0);
    }
}

static void check_sample(const Folder *folder, const char *path, const json_t *expected) {
    Loaded loaded = {0};
    EmitterSummary summary;
    bool is_meant = false;
    assert_ok(emitter_summarise(folder, path, (EmitterWarnings){note, &loaded}, &summary, &is_meant,
                                &loaded.error),
              &loaded.error);
    assert_string_equal(loaded.warnings, "");
    assert_int_equal(summary.max_particles,
                     json_integer_value(json_object_get(expected, "max_particles")));
    assert_near(summary.lifetime, json_number_value(json_object_get(expected, "lifetime")), 1e-9);
    assert_near(summary.emitter.lifetime_range / 2,
                json_number_value(json_object_get(expected, "lifetime_variance")), 1e-6);
    assert_string_equal(summary.mode, json_string_value(json_object_get(expected, "mode")));
    assert_int_equal(summary.emitter.total == 0,
                     json_number_value(json_object_get(expected, "duration")) < 0);

    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(emitter_last_part(path), "."),
             emitter_last_part(path));
    loaded = load_folder(folder_path(folder), name);
    assert_ok(loaded.status, &loaded.error);
    const json_t *size = json_object_get(expected, "texture_size");
    assert_near(loaded.texture.width, json_number_value(json_array_get(size, 0)), 0);
    assert_near(loaded.texture.height, json_number_value(json_array_get(size, 1)), 0);
    assert_int_equal(designer_holds_texture(folder, path),
                     json_string_value(json_object_get(expected, "texture"))[0] == 'e');
}

static void the_samples_give_their_expected_values(void **state) {
    (void)state;
    char path[FOLDER_PATH_BYTES];
    snprintf(path, sizeof path, "%s/particles", samples_folder());
    json_t *all = samples_expected(), *files = json_object_get(all, "particles");
    assert_true(json_object_size(files) > 0);
    Folder *folder = NULL;
    Error error;
    assert_ok(folder_open(path, &folder, &error), &error);
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at)) {
        check_sample(folder, json_object_iter_key(at) + strlen("particles/"),
                     json_object_iter_value(at));
    }
    folder_close(folder);
    json_decref(all);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_end_size_variance_has_either_case_or_is_absent),
        cmocka_unit_test(births_keep_to_the_most_particles_and_the_duration),
        cmocka_unit_test(textures_are_found_by_path_by_name_or_inside),
        cmocka_unit_test(what_is_not_supported_is_named),
        cmocka_unit_test(a_game_has_at_most_1024_emitters),
        cmocka_unit_test(faults_name_the_file_and_the_cause),
        cmocka_unit_test(damaged_files_are_read_or_refused_by_name),
        cmocka_unit_test(the_samples_give_their_expected_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
