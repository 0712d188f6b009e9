#include "tests/support/ports.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/testing.h"

// Below those that the system hands out. tests/system/crash/rig.py has the blocks after these.
enum { FIRST_PORT = 21000, LAST_PORT = 22999 };

static int try_bind(int type, int port) {
    const struct sockaddr_in place = {.sin_family = AF_INET,
                                      .sin_port = htons((uint16_t)port),
                                      .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int handle = socket(AF_INET, type | SOCK_CLOEXEC, 0);
    assert_that(handle >= 0);
    if (bind(handle, (const struct sockaddr *)&place, sizeof place) != 0) {
        close(handle);
        return -1;
    }
    return handle;
}

static bool is_free(int first) {
    for (int port = first; port < first + PORTS_IN_BLOCK; port++) {
        const int handle = try_bind(SOCK_DGRAM, port);
        if (handle < 0) {
            return false;
        }
        close(handle);
    }
    return true;
}

uint16_t ports_reserve(void) {
    for (int first = FIRST_PORT; first < LAST_PORT; first += PORTS_IN_BLOCK) {
        // The TCP port of the same number is never let go, and so keeps other tests away.
        if (try_bind(SOCK_STREAM, first) >= 0 && is_free(first)) {
            return (uint16_t)first;
        }
    }
    fail_msg("no ports are free from %d to %d", FIRST_PORT, LAST_PORT);
    return 0;
}
