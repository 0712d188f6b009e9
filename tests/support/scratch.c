#include "tests/support/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/support/testing.h"

ScratchPath scratch_create(void) {
    ScratchPath folder = {"/tmp/juggler-test-XXXXXX"};
    assert_that(mkdtemp(folder.text));
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void scratch_destroy(const ScratchPath *folder) {
    assert_that(nftw(folder->text, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0);
}

ScratchPath scratch_path(const ScratchPath *folder, const char *name) {
    ScratchPath path;
    const int length = snprintf(path.text, sizeof path.text, "%s/%s", folder->text, name);
    assert_that(length < (int)sizeof path.text);
    return path;
}

ScratchPath scratch_write_bytes(const ScratchPath *folder, const char *name, const void *bytes,
                                size_t size) {
    ScratchPath path = scratch_path(folder, name);
    for (char *slash = strchr(path.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        assert_that(mkdir(path.text, 0700) == 0 || errno == EEXIST);
        *slash = '/';
    }
    FILE *file = fopen(path.text, "wb");
    assert_that(file);
    const size_t written = fwrite(bytes, 1, size, file);
    assert_that(fclose(file) == 0 && written == size);
    return path;
}

ScratchPath scratch_write(const ScratchPath *folder, const char *name, const char *text) {
    return scratch_write_bytes(folder, name, text, strlen(text));
}
