// A loose folder, which finds its files as they are asked for.
#include <string.h>
#include <unistd.h>

#include "shared/content/folder.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static void files_are_found_above_and_in_any_case_and_only_those_are_listed(void **state) {
    (void)state;
    const ScratchPath top = scratch_create();
    scratch_write(&top, "a/b/map.tmx", "map");
    scratch_write(&top, "a/b/other.tmx", "other");
    scratch_write(&top, "Art/Été.PNG", "art");
    assert_int_equal(symlink("nowhere", scratch_path(&top, "a/b/stray").text), 0);
    Folder *folder = NULL;
    Error error;
    assert_ok(folder_open_loose(scratch_path(&top, "a/b").text, &folder, &error), &error);
    assert_int_equal(folder_file_count(folder), 0);

    const FolderFile *art = folder_find(folder, "..\\x/../../art/./été.png");
    assert_that(art);
    assert_string_equal(art->path, "../../Art/Été.PNG");
    assert_ptr_equal(folder_find(folder, art->path), art);
    Blob *bytes = NULL;
    assert_ok(folder_read(folder, art->path, &bytes, &error), &error);
    assert_true(bytes->size == 3 && memcmp(bytes->bytes, "art", 3) == 0);
    blob_release(bytes);

    static const char *const absent[] = {"stray", "..", "", "map.tmx/x", "none.png"};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        assert_null(folder_find(folder, absent[i]));
    }
    assert_int_equal(folder_file_count(folder), 1);
    assert_ptr_equal(folder_file(folder, 0), art);
    folder_close(folder);
    scratch_destroy(&top);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_found_above_and_in_any_case_and_only_those_are_listed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
