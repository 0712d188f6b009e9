#include "server/directory/tenants.h"

#include <stdio.h>

#include "server/directory/directory_parts.h"

static Tenant describe(const Directory *directory, const Posting *posting, const KeyPair *fleet) {
    const char *game = game_info(directory->options.games[posting->game])->name;
    Tenant tenant = {.match_id = posting->id,
                     .game = game,
                     .players = posting->players,
                     .max_players = directory->infos[posting->game].max_players,
                     .spectators = posting->spectators,
                     .is_private = posting->code.text[0] != 0,
                     .is_frozen = posting->is_frozen};
    const MatchValue value = tenant.is_private ? membership_private_value(fleet, posting->code.text)
                                               : membership_public_value(game, posting->id);
    snprintf(tenant.value, sizeof tenant.value, "%s", value.text);
    return tenant;
}

bool tenants_list(Directory *directory, const KeyPair *fleet, double now, Tenants *out) {
    out->count = 0;
    uv_mutex_lock(&directory->lock);
    directory_expire_holds(directory, now);
    const bool has_memory = array_reserve(out, directory->postings.count);
    for (uint32_t i = 0; has_memory && i < directory->postings.count; i++) {
        out->items[out->count++] = describe(directory, &directory->postings.items[i], fleet);
    }
    uv_mutex_unlock(&directory->lock);
    return has_memory;
}
