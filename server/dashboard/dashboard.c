#include "server/dashboard/dashboard.h"

#include <string.h>

#include "shared/base/error.h"

// Made from page/ by embed.cmake. A NULL path ends it.
extern const DashboardFile DASHBOARD_FILES[];

const DashboardFile *dashboard_find(const char *path) {
    REQUIRE(path);
    for (const DashboardFile *file = DASHBOARD_FILES; file->path; file++) {
        if (strcmp(file->path, path) == 0) {
            return file;
        }
    }
    return NULL;
}
