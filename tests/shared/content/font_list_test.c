#include "shared/content/font_list.h"

#include <stdio.h>
#include <string.h>

#include "tests/support/scratch.h"
#include "tests/support/testing.h"

// A header and one table, of four bytes at offset 28.
static const char FONT[32] = "OTTO\0\1......cmap....\0\0\0\x1c\0\0\0\4";

static Status list_with(const ScratchPath *root, const char *name, size_t size, FontList *list,
                        Error *error) {
    FILE *file = fopen(scratch_path(root, name).text, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(FONT, 1, size, file), size);
    fclose(file);
    Folder *folder = NULL;
    assert_ok(folder_open(root->text, &folder, error), error);
    const Status status = font_list_read(folder, list, error);
    folder_close(folder);
    return status;
}

static void fonts_are_found_by_name_and_bad_files_are_named(void **state) {
    (void)state;
    const ScratchPath root = scratch_create();
    FontList list;
    Error error;
    uint32_t index = 9;
    assert_ok(list_with(&root, "Été Sans.OTF", sizeof FONT, &list, &error), &error);
    assert_ok(font_list_find(&list, "été sans", &index, &error), &error);
    assert_int_equal(index, 0);
    assert_int_equal(font_list_find(&list, "Été Snas", &index, &error), STATUS_NOT_FOUND);
    assert_non_null(strstr(error.message, "did you mean"));
    for (size_t size = 0; size < sizeof FONT; size++) {
        assert_int_equal(list_with(&root, "cut.ttf", size, &list, &error), STATUS_INVALID);
        assert_non_null(strstr(error.message, "cut.ttf is not a whole"));
    }
    assert_ok(list_with(&root, "cut.ttf", sizeof FONT, &list, &error), &error);
    assert_int_equal(list_with(&root, "Cut.otf", sizeof FONT, &list, &error), STATUS_INVALID);
    assert_non_null(strstr(error.message, "are both the font"));
    scratch_destroy(&root);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fonts_are_found_by_name_and_bad_files_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
