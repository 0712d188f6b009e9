// Ports for a server that is stopped and started again. One that the system chose for it could be
// given to another program in between.
#pragma once

#include <stdint.h>

enum { PORTS_IN_BLOCK = 8 };

// The first of a block of UDP ports on loopback, which is this test program's until it ends.
uint16_t ports_reserve(void);
