#include "client/draw/draw_list.h"

static void sort_by_byte(const DrawItem *from, DrawItem *to, uint32_t count, int shift) {
    uint32_t starts[257] = {0};
    for (uint32_t i = 0; i < count; i++) {
        starts[(from[i].key >> shift & 0xFF) + 1]++;
    }
    for (int i = 1; i < 256; i++) {
        starts[i] += starts[i - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        to[starts[from[i].key >> shift & 0xFF]++] = from[i];
    }
}

void draw_list_sort(DrawList *list) {
    const uint32_t count = list->items.count;
    DrawItem *from = list->items.items;
    uint64_t varying = 0;
    bool is_sorted = true;
    for (uint32_t i = 1; i < count; i++) {
        varying |= from[i].key ^ from[0].key;
        is_sorted &= from[i - 1].key <= from[i].key;
    }
    if (!array_reserve(&list->spare, count) || is_sorted) {
        return;
    }
    DrawItem *to = list->spare.items;
    for (int shift = 0; shift < 64; shift += 8) {
        if (varying >> shift & 0xFF) {
            sort_by_byte(from, to, count, shift);
            DrawItem *sorted = to;
            to = from;
            from = sorted;
        }
    }
    if (from != list->items.items) {
        memcpy(list->items.items, from, count * sizeof *from);
    }
}

void draw_list_free(DrawList *list) {
    array_free(&list->items);
    array_free(&list->spare);
}
