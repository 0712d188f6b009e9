// A fleet's servers, as Kubernetes last listed them.
#pragma once

#include "server/cluster/occupancy.h"
#include "shared/base/address.h"

typedef struct {
    char name[MEMBERSHIP_SERVER_NAME_BYTES];
    Address address; // Where players reach it.
} GameServer;

typedef struct {
    GameServer server;
    bool is_allocated;  // Otherwise it is Ready.
    bool is_retiring;   // By either label, or because it is being deleted.
    uint32_t capacity;  // Of its list.
    MatchValue *values; // Its list, which has a match before the annotation does.
    size_t value_count;
    Occupancy *matches; // Its annotation; none if that is missing or unreadable.
    size_t match_count;
} CensusEntry;

// All zero is empty. Servers in other states, or with no IPv4 address, are left out.
typedef struct {
    CensusEntry *entries;
    size_t count;
} Census;

void census_free(Census *census); // Leaves it empty.
