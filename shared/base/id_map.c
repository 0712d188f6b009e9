#include "shared/base/id_map.h"

#include <stdlib.h>
#include <string.h>

#include "shared/base/hash.h"

struct IdMapEntry {
    uint32_t id;
    uint32_t value;
};

static uint32_t home_of(const IdMap *map, uint32_t id) {
    return (uint32_t)hash_add(0, id) & (map->capacity - 1);
}

// Where `id` is, or the free place where it would go.
static uint32_t place_of(const IdMap *map, uint32_t id) {
    uint32_t place = home_of(map, id);
    while (map->entries[place].id != 0 && map->entries[place].id != id) {
        place = (place + 1) & (map->capacity - 1);
    }
    return place;
}

static bool grow(IdMap *map) {
    IdMap grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.entries = grown.capacity ? calloc(grown.capacity, sizeof *grown.entries) : NULL;
    if (!grown.entries) {
        return false;
    }
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].id != 0) {
            grown.entries[place_of(&grown, map->entries[i].id)] = map->entries[i];
        }
    }
    free(map->entries);
    *map = grown;
    return true;
}

bool id_map_put(IdMap *map, uint32_t id, uint32_t value) {
    REQUIRE(id != 0);
    if (map->count >= map->capacity / 2 && !grow(map)) {
        return false;
    }
    struct IdMapEntry *entry = &map->entries[place_of(map, id)];
    map->count += entry->id == 0;
    *entry = (struct IdMapEntry){id, value};
    return true;
}

bool id_map_get(const IdMap *map, uint32_t id, uint32_t *value) {
    if (map->count == 0) {
        return false;
    }
    const struct IdMapEntry *entry = &map->entries[place_of(map, id)];
    if (entry->id == 0) {
        return false;
    }
    *value = entry->value;
    return true;
}

void id_map_remove(IdMap *map, uint32_t id) {
    if (map->count == 0) {
        return;
    }
    const uint32_t mask = map->capacity - 1;
    uint32_t hole = place_of(map, id);
    if (map->entries[hole].id == 0) {
        return;
    }
    // Later entries move back into the hole, so that lookups need no tombstones.
    for (uint32_t next = (hole + 1) & mask; map->entries[next].id != 0; next = (next + 1) & mask) {
        const uint32_t displacement = (next - home_of(map, map->entries[next].id)) & mask;
        if (displacement >= ((next - hole) & mask)) {
            map->entries[hole] = map->entries[next];
            hole = next;
        }
    }
    map->entries[hole].id = 0;
    map->count--;
}

void id_map_clear(IdMap *map) {
    if (map->count > 0) {
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
        map->count = 0;
    }
}

void id_map_free(IdMap *map) {
    free(map->entries);
    *map = (IdMap){0};
}
