// Machines on networks that a test makes, from Linux's network namespaces. Nothing leads out of
// them, and they have no names, so they go with the test however it ends.
#pragma once

#include <stdbool.h>

// Leaves the real network for good. False, having said why, if namespaces cannot be made here.
bool lan_isolate(void);

typedef struct {
    int handle;
} Machine;

Machine lan_add_machine(void); // With loopback alone. The test is then on it.
Machine lan_add_switch(void);  // A machine with a bridge.

// Gives `machine` the interface `name` with an address such as "10.1.0.2/24". The switch silently
// drops the IP packets over `path_bytes`, while the machine believes that 1,500 fit.
void lan_plug(Machine machine, Machine into, const char *name, const char *address, int path_bytes);

void lan_enter(Machine machine); // Sockets and programs made from now on are on it.
