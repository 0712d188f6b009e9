// A service level: thresholds on figures, written as "late_ms_p99<=50, speed_percent>=97".
#pragma once

#include "client/load/figures.h"
#include "shared/base/error.h"

enum { LEVEL_THRESHOLDS_MAX = 32 };
#define LEVEL_FOR_CAPACITY "late_ms_p99<=50,speed_percent>=97"

typedef struct {
    int figure;
    char relation[3]; // <, <=, > or >=.
    double bound;
} Threshold;

typedef struct {
    uint32_t count;
    Threshold thresholds[LEVEL_THRESHOLDS_MAX];
} Level;

MUST_USE Status level_parse(const char *text, Level *out, Error *error);

// A figure that was not measured meets no threshold.
bool level_meets(const Threshold *threshold, const Figures *figures);

// If not, `why` names each threshold that was broken, with the value.
bool level_holds(const Level *level, const Figures *figures, Error *why);
