#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "server/dashboard/dashboard.h"
#include "tests/support/testing.h"

static void each_file_of_the_page_is_built_in_whole(void **state) {
    (void)state;
    glob_t sources;
    assert_int_equal(glob("server/dashboard/page/*", 0, NULL, &sources), 0);
    for (size_t i = 0; i < sources.gl_pathc; i++) {
        const char *name = strrchr(sources.gl_pathv[i], '/');
        char path[256];
        snprintf(path, sizeof path, "/dashboard%s", name);
        const DashboardFile *file = dashboard_find(strcmp(name, "/index.html") == 0 ? "/" : path);
        assert_non_null(file);
        assert_non_null(strchr(file->content_type, '/'));

        unsigned char bytes[65536];
        FILE *source = fopen(sources.gl_pathv[i], "rb");
        assert_non_null(source);
        assert_int_equal(fread(bytes, 1, sizeof bytes, source), file->size);
        fclose(source);
        assert_memory_equal(bytes, file->bytes, file->size);
    }
    globfree(&sources);
}

static void other_paths_find_nothing(void **state) {
    (void)state;
    const char *paths[] = {"", "/main.js", "/dashboard/", "/dashboard/../dashboard.c", "/metrics"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        assert_null(dashboard_find(paths[i]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_of_the_page_is_built_in_whole),
        cmocka_unit_test(other_paths_find_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
