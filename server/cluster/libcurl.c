#include "server/cluster/libcurl.h"

#if JUGGLER_AGONES

#include <dlfcn.h>

#ifdef __APPLE__
#define LIBRARY "libcurl.4.dylib"
#else
#define LIBRARY "libcurl.so.4"
#endif

static void *find(void *library, const char *name, const char **missing) {
    void *function = dlsym(library, name);
    if (!function) {
        *missing = name;
    }
    return function;
}

Status libcurl_load(Libcurl *out, Error *error) {
    void *library = dlopen(LIBRARY, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library) {
        return error_set(error, STATUS_SYSTEM,
                         "a fleet needs libcurl (%s); on Debian, run: apt-get install libcurl4",
                         dlerror());
    }
    const char *missing = NULL;
#define FIND(name) out->name = (__typeof__(out->name))find(library, "curl_" #name, &missing);
    LIBCURL_FUNCTIONS(FIND)
#undef FIND
    dlclose(library);
    if (missing) {
        return error_set(error, STATUS_SYSTEM, LIBRARY " has no %s; install libcurl 7.68 or later",
                         missing);
    }
    const CURLcode code = out->global_init(CURL_GLOBAL_DEFAULT);
    return code == CURLE_OK ? STATUS_OK
                            : error_set(error, STATUS_SYSTEM, "libcurl cannot start: %s",
                                        out->easy_strerror(code));
}

#endif
