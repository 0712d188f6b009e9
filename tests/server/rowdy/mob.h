// Clients from one loopback address that all misbehave in one way, towards a server of the arena on
// 127.0.0.1. Each calls again when it is hung up on. It reads no clock.
#pragma once

#include <stdint.h>

enum { MOB_STEPS_PER_SECOND = 60, MOB_CALLERS_MAX = 64 };

typedef struct Mob Mob;

typedef struct {
    const char *vice; // One that mob_vice names.
    uint16_t port;
    uint8_t address; // They call from 127.0.1.`address`.
    uint32_t callers;
    uint32_t flood;       // Datagrams in a step, from all of them, for the vices that are floods.
    const char *password; // The server's.
    const char *ticket;   // One that has expired.
} MobOptions;

const char *mob_vice(uint32_t index); // NULL after the last.

Mob *mob_create(const MobOptions *options); // It borrows the texts. NULL for an unknown vice.
void mob_destroy(Mob *mob);                 // Without a goodbye. Accepts NULL.
void mob_step(Mob *mob);
