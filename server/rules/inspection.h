// The rules' values as an inspector sees them: a flat list, each with the path that the rules would
// write to reach it. Use it between ticks. It runs none of their code, and spends no budget.
#pragma once

#include "server/rules/rules.h"

enum {
    INSPECTION_PATH_BYTES = 96, // A value with a longer path is shown, but cannot be set.
    INSPECTION_TEXT_BYTES = 64,
    INSPECTION_DEPTH_MAX = 4,    // Tables within tables that are opened.
    INSPECTION_ENTRIES_MAX = 50, // Listed of any one table.
    INSPECTION_VALUES_MAX = 1000,
};

typedef enum {
    INSPECTED_TEXT, // The only kind that cannot be set.
    INSPECTED_NUMBER,
    INSPECTED_INTEGER,
    INSPECTED_FLAG,
} InspectedKind;

typedef struct {
    const char *path; // "x", "body.vx", "data.items[2].cost"
    const char *text; // It may hold any bytes but zero.
    InspectedKind kind;
    double number; // Finite.
} Inspected;

typedef bool InspectionVisit(void *context, const Inspected *value); // False ends the list.

// Lists a node's fields, its body's and its `data` or, for node zero, `state`. STATUS_NOT_FOUND if
// there is no such node.
MUST_USE Status inspection_list(Rules *rules, NodeId node, InspectionVisit *visit, void *context,
                                Error *error);

// Sets one of those, with the checks that an assignment in the rules gets. An integer stays one if
// `value` is whole, and for a flag zero is false.
MUST_USE Status inspection_set(Rules *rules, NodeId node, const char *path, double value,
                               Error *error);

// Called as each handler begins, and with a NULL name as it returns, which one that fails never
// does. Calls may nest. The name lasts as long as the rules.
typedef void HandlerHook(void *context, const char *name);
void inspection_set_hook(Rules *rules, HandlerHook *hook, void *context); // NULL for none.
