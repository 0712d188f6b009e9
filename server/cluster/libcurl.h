// libcurl, loaded while the program runs. Linking it would bring some thirty libraries, and their
// memory, into every server. For web.c alone.
#pragma once

#if JUGGLER_AGONES

#include <curl/curl.h>

#include "shared/base/error.h"

#define LIBCURL_FUNCTIONS(X) \
    X(global_init)           \
    X(global_cleanup)        \
    X(easy_init)             \
    X(easy_cleanup)          \
    X(easy_setopt)           \
    X(easy_getinfo)          \
    X(easy_strerror)         \
    X(slist_append)          \
    X(slist_free_all)        \
    X(multi_init)            \
    X(multi_cleanup)         \
    X(multi_setopt)          \
    X(multi_add_handle)      \
    X(multi_remove_handle)   \
    X(multi_perform)         \
    X(multi_poll)            \
    X(multi_wakeup)          \
    X(multi_info_read)

typedef struct {
#define LIBCURL_MEMBER(name) __typeof__(curl_##name) *(name);
    LIBCURL_FUNCTIONS(LIBCURL_MEMBER)
#undef LIBCURL_MEMBER
} Libcurl;

// After success, call `global_cleanup` when done. The library stays loaded.
MUST_USE Status libcurl_load(Libcurl *out, Error *error);

#endif
