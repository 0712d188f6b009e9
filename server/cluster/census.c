#include "server/cluster/census.h"

#include <stdlib.h>

void census_free(Census *census) {
    for (size_t i = 0; i < census->count; i++) {
        free(census->entries[i].values);
        free(census->entries[i].matches);
    }
    free(census->entries);
    *census = (Census){0};
}
