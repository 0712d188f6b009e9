// The operator's page: the files of page/, built into the program. They hold no data and need no
// token; the page asks the JSON API for all that it shows.
#pragma once

#include <stddef.h>

// Send this as Content-Security-Policy with each file. It allows nothing from elsewhere, no inline
// script or style, no framing, and no way for a script to turn text into markup.
#define DASHBOARD_SECURITY_POLICY                                                       \
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "         \
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " \
    "require-trusted-types-for 'script'"

typedef struct {
    const char *path; // As in a request, such as "/dashboard/main.js".
    const char *content_type;
    const unsigned char *bytes;
    size_t size;
} DashboardFile;

// The file at a request's path, or NULL. The page is at "/" and the rest are under "/dashboard/".
// The result lasts as long as the program.
const DashboardFile *dashboard_find(const char *path);
