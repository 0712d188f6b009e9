#include "shared/base/array.h"

#include <string.h>

bool array_grow(void *items_address, uint32_t *capacity, size_t wanted, size_t item_size) {
    const size_t stepped = (size_t)*capacity + *capacity / 2 + 4;
    const size_t grown = wanted > stepped ? wanted : stepped;
    if (grown > UINT32_MAX || grown > SIZE_MAX / item_size) {
        return false;
    }
    char *items;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, grown * item_size);
    if (!items) {
        return false;
    }
    memset(items + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items_address, &items, sizeof items);
    *capacity = (uint32_t)grown;
    return true;
}
