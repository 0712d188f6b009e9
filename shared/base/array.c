#include "shared/base/array.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// In so large an array, finding the pages costs about as much as reading them.
static void ask_for_huge_pages(char *items, size_t size) {
#ifdef MADV_HUGEPAGE
    enum { LARGE_BYTES = 4 << 20 };
    if (size >= LARGE_BYTES) {
        const size_t lead = (uintptr_t)items % (size_t)sysconf(_SC_PAGESIZE);
        madvise(items - lead, size + lead, MADV_HUGEPAGE);
    }
#else
    (void)items, (void)size;
#endif
}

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
    ask_for_huge_pages(items, grown * item_size);
    memset(items + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items_address, &items, sizeof items);
    *capacity = (uint32_t)grown;
    return true;
}
