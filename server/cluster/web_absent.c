// web.h in a build without libcurl. No Web can be made, so nothing else is ever reached.
#include "server/cluster/web.h"

#if !JUGGLER_AGONES

static Status refuse(Error *error) {
    return error_set(error, STATUS_INVALID,
                     "this build cannot be part of an Agones fleet; install libcurl's headers, "
                     "and build it again with -DJUGGLER_AGONES=ON");
}

Status web_create(Web **out, Error *error) {
    *out = NULL;
    return refuse(error);
}

void web_destroy(Web *web) {
    REQUIRE(!web);
}

Status web_start(Web *web, const WebRequest *request, Error *error) {
    (void)web, (void)request;
    return refuse(error);
}

void web_run(Web *web, uint32_t wait_ms) {
    (void)web, (void)wait_ms;
}

void web_wake(Web *web) {
    (void)web;
}

#endif
