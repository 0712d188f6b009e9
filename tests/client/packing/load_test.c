// Loading on many threads, through a cache in a scratch folder.
#include <glob.h>
#include <stdio.h>
#include <unistd.h>
#include <utime.h>

#include "shared/base/hash.h"
#include "tests/client/packing/pictures.h"
#include "tests/support/testing.h"

enum { FRAMES = 24 };

// SDL shares its pixel formats between threads under a spin lock that TSan cannot see, as SDL is
// not built with it. This hides only the calls that SDL itself makes to the C library.
const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void) {
    return "called_from_lib:libSDL2-2.0.so\n";
}

typedef struct {
    ScratchPath art, store;
    PackCache cache;
    PackingProgress progress;
    float density;
} Fixture;

typedef struct {
    Status status;
    Error error;
    int cached;    // A bit for each group: the loose files, "a" and "b".
    uint64_t hash; // Of all the packs.
} Outcome;

static int set_up(void **state) {
    Fixture *f = *state = calloc(1, sizeof *f);
    assert_that(f);
    f->art = scratch_create();
    f->store = scratch_create();
    f->density = 1;
    f->cache.bytes_max = 1 << 20;
    assert_int_equal(disk_join(f->store.text, "not/yet made é", &f->cache.folder), 0);
    for (int i = 0; i < FRAMES; i++) {
        char name[32];
        snprintf(name, sizeof name, "%c.atlas/f%02d.png", 'a' + i % 2, i);
        pictures_save(&f->art, name, (SDL_Point){40, 30}, (SDL_Rect){i / 4, 2, 5 + i, 26 - i}, i);
    }
    scratch_write(&f->art, "disc.svg", "<svg width='20' height='20'><circle r='15'/></svg>");
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    scratch_destroy(&f->art);
    scratch_destroy(&f->store);
    free(f);
    return 0;
}

static uint64_t hash_pack(uint64_t hash, const Pack *pack) {
    hash = hash_add_bytes(hash, pack->frames, pack->frame_count * sizeof *pack->frames);
    hash = hash_add_bytes(hash, pack->cuts, pack->cut_count * sizeof *pack->cuts);
    for (const Image *page = pack->pages; page < pack->pages + pack->page_count; page++) {
        hash = hash_add_bytes(hash, page->pixels, (size_t)page->width * page->height * 4);
    }
    return hash;
}

static Outcome load(Fixture *f) {
    Outcome outcome = {0};
    Folder *folder = NULL;
    Catalog *catalog = NULL;
    assert_ok(folder_open(f->art.text, &folder, &outcome.error), &outcome.error);
    assert_ok(catalog_create(folder, &catalog, &outcome.error), &outcome.error);
    const PackingOptions options = {folder, f->density, true, false, &f->cache, &f->progress};
    atomic_store(&f->progress.done, 0);
    atomic_store(&f->progress.total, 0);
    Packing packing;
    outcome.status = packing_run(&options, catalog_texture(catalog, 1), catalog_count(catalog),
                                 &packing, &outcome.error);
    for (uint32_t i = 0; outcome.status == STATUS_OK && i < packing.group_count; i++) {
        outcome.cached |= packing.groups[i].was_cached << i;
        outcome.hash = hash_pack(outcome.hash, &packing.groups[i].pack);
    }
    packing_free(&packing);
    catalog_destroy(catalog);
    folder_close(folder);
    return outcome;
}

static uint64_t assert_loads(Fixture *f, int cached) {
    const Outcome outcome = load(f);
    assert_ok(outcome.status, &outcome.error);
    assert_int_equal(outcome.cached, cached);
    assert_true(f->progress.total > 0 && f->progress.done == f->progress.total);
    return outcome.hash;
}

static glob_t list_cache(const Fixture *f) {
    DiskPath pattern;
    glob_t found = {0};
    assert_int_equal(disk_join(f->cache.folder.text, "*", &pattern), 0);
    glob(pattern.text, 0, NULL, &found);
    return found;
}

static void only_what_has_changed_is_packed_again(void **state) {
    Fixture *f = *state;
    const uint64_t first = assert_loads(f, 0);
    assert_int_equal(assert_loads(f, 7), first);
    pictures_save(&f->art, "b.atlas/f01.png", (SDL_Point){40, 30}, (SDL_Rect){0, 2, 6, 25}, 99);
    assert_int_not_equal(assert_loads(f, 3), first);
    pictures_save(&f->art, "f00.png", (SDL_Point){9, 9}, (SDL_Rect){0, 0, 9, 9}, 5);
    assert_loads(f, 5); // The loose file has taken its frame's place in "a".
    pictures_save(&f->art, "b.atlas/f01@2x.png", (SDL_Point){80, 60}, (SDL_Rect){0, 0, 9, 9}, 5);
    assert_loads(f, 7);
    f->density = 2;
    assert_loads(f, 2); // "a" has neither a drawing nor a finer file.
}

static void flip_byte(const char *path, long offset) {
    FILE *file = fopen(path, "r+b");
    assert_that(file);
    fseek(file, offset, offset < 0 ? SEEK_END : SEEK_SET);
    const int byte = fgetc(file);
    fseek(file, -1, SEEK_CUR);
    fputc(byte ^ 0x81, file);
    fclose(file);
}

static void damaged_cache_is_rebuilt(void **state) {
    Fixture *f = *state;
    const uint64_t first = assert_loads(f, 0);
    glob_t files = list_cache(f);
    assert_int_equal(files.gl_pathc, 3);
    // In the name, version, key, counts, a page's size, a frame, the pixels and the checksum.
    static const long offsets[] = {0, 8, 12, 28, 35, 39, 39 + 4, 560, -100, -1};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        for (size_t file = 0; file < 3; file++) {
            flip_byte(files.gl_pathv[file], offsets[i]);
        }
        assert_int_equal(assert_loads(f, 0), first);
    }
    assert_int_equal(rename(files.gl_pathv[0], files.gl_pathv[1]), 0);
    assert_int_equal(truncate(files.gl_pathv[2], 700), 0);
    assert_int_equal(assert_loads(f, 0), first);
    assert_int_equal(assert_loads(f, 7), first);
    globfree(&files);
}

static void cache_that_cannot_be_written_is_no_error(void **state) {
    Fixture *f = *state;
    scratch_write(&f->store, "not", "a folder");
    assert_int_equal(assert_loads(f, 0), assert_loads(f, 0));
}

static void cache_drops_what_has_gone_unused_and_nothing_else(void **state) {
    Fixture *f = *state;
    assert_loads(f, 0);
    glob_t files = list_cache(f);
    f->cache.bytes_max = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        DiskEntry entry;
        assert_int_equal(disk_examine(files.gl_pathv[i], &entry), 0);
        f->cache.bytes_max += SDL_max(entry.size, 4096);
        utime(files.gl_pathv[i], &(struct utimbuf){1000, 1000});
    }
    globfree(&files);
    const ScratchPath other = scratch_write(&f->store, "not/yet made é/notes.pack", "mine");
    const ScratchPath stale =
        scratch_write(&f->store, "not/yet made é/0123456789abcdef0123456789abcdef.pack.1-1", "x");
    utime(other.text, &(struct utimbuf){2000, 2000});
    utime(stale.text, &(struct utimbuf){2000, 2000});
    assert_loads(f, 7);
    assert_true(disk_is(other.text, DISK_FILE) && !disk_is(stale.text, DISK_FILE));
    assert_loads(f, 7);
    f->cache.bytes_max = 100;
    assert_loads(f, 7);
    assert_loads(f, 0);
    assert_loads(f, 0);
}

static void environment_chooses_the_folder(void **state) {
    (void)state;
    setenv("JUGGLER_CACHE", "/some/where", 1);
    assert_string_equal(pack_cache_of_user().folder.text, "/some/where/atlases");
    setenv("JUGGLER_CACHE", "off", 1);
    assert_string_equal(pack_cache_of_user().folder.text, "");
}

static void first_damaged_image_is_named(void **state) {
    Fixture *f = *state;
    flip_byte(scratch_path(&f->art, "a.atlas/f10.png").text, -60);
    flip_byte(scratch_path(&f->art, "a.atlas/f12.png").text, -60);
    const Outcome outcome = load(f);
    assert_int_equal(outcome.status, STATUS_INVALID);
    assert_contains(outcome.error.message, "a.atlas/f10.png: cannot decode it");
}

static void cancelled_load_stops_early(void **state) {
    Fixture *f = *state;
    atomic_store(&f->progress.is_cancelled, true);
    assert_int_not_equal(load(f).status, STATUS_OK);
    assert_true(f->progress.done < FRAMES);
}

// As a tile of a tileset, or a trimmed and turned frame of a maker's sheet.
static void region_of_a_file_is_packed_without_its_neighbours(void **state) {
    Fixture *f = *state;
    pictures_save(&f->art, "sheet.png", (SDL_Point){32, 32}, (SDL_Rect){0, 0, 32, 32}, 3);
    Error error;
    Folder *folder = NULL;
    assert_ok(folder_open(f->art.text, &folder, &error), &error);
    const FolderFile *file = folder_find(folder, "sheet.png");
    CatalogTexture textures[] = {
        {.name = "a", .files = {file}, .regions = {{8, 8, 8, 8, 0, 0, 8, 8, 0}}},
        {.name = "b", .files = {file}, .regions = {{20, 4, 6, 10, 3, 5, 12, 20, 1}}}};
    const PackingOptions options = {.folder = folder, .density = 1};
    Packing packing;
    assert_ok(packing_run(&options, textures, 2, &packing, &error), &error);
    const Pack *pack = &packing.groups->pack;
    for (int i = 0; i < 100; i++) {
        const int x = i % 10 - 1, y = i / 10 - 1;
        const SDL_Color wanted = pictures_color(3, 8 + SDL_clamp(x, 0, 7), 8 + SDL_clamp(y, 0, 7));
        assert_memory_equal(
            image_at(pack->pages, pack->cuts->corner.x + x, pack->cuts->corner.y + y), &wanted, 4);
    }
    assert_memory_equal(&pack->frames[1].visible, (&(SDL_Rect){3, 5, 6, 10}), sizeof(SDL_Rect));
    const SDL_Rect top_left = pack_locate(&pack->cuts[1], (SDL_Rect){3, 5, 1, 1});
    const SDL_Color top_right_in_file = pictures_color(3, 29, 4);
    assert_memory_equal(image_at(pack->pages, top_left.x, top_left.y), &top_right_in_file, 4);
    packing_free(&packing);
    textures[1].regions[0].x = 23;
    assert_int_equal(packing_run(&options, textures, 2, &packing, &error), STATUS_INVALID);
    assert_contains(error.message, "sheet.png: the texture \"b\": its rectangle does not fit");
    packing_free(&packing);
    folder_close(folder);
}

#define LOAD_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        LOAD_TEST(only_what_has_changed_is_packed_again),
        LOAD_TEST(damaged_cache_is_rebuilt),
        LOAD_TEST(cache_that_cannot_be_written_is_no_error),
        LOAD_TEST(cache_drops_what_has_gone_unused_and_nothing_else),
        cmocka_unit_test(environment_chooses_the_folder),
        LOAD_TEST(first_damaged_image_is_named),
        LOAD_TEST(cancelled_load_stops_early),
        LOAD_TEST(region_of_a_file_is_packed_without_its_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
