// The directory's part in matches that come from elsewhere, or go there.
#include <inttypes.h>
#include <string.h>

#include "server/directory/directory_parts.h"

bool directory_find_game(const Directory *directory, const char *name, Berth *out) {
    for (uint32_t i = 0; i < directory->options.game_count; i++) {
        if (strcmp(game_info(directory->options.games[i])->name, name) == 0) {
            out->game = directory->options.games[i];
            out->game_index = i;
            return true;
        }
    }
    return false;
}

void directory_skip_ids(Directory *directory, uint32_t highest) {
    uv_mutex_lock(&directory->lock);
    directory->last_id = highest > directory->last_id ? highest : directory->last_id;
    uv_mutex_unlock(&directory->lock);
}

// Arriving

static Status check_room(Directory *directory, const Luggage *luggage, const Lodging *lodging,
                         Error *error) {
    const DirectoryOptions *options = &directory->options;
    if (lodging->changes_worker) {
        const Posting *posting = matchmaking_find(directory, lodging->match_id);
        if (!posting || posting->worker == lodging->worker) {
            return error_set(error, STATUS_INVALID, "match %" PRIu32 " is not on another worker",
                             lodging->match_id);
        }
    } else if (directory->is_draining || directory->is_retiring) {
        return error_set(error, STATUS_FULL, "the target is draining; choose another");
    } else if (directory->postings.count >= options->max_matches) {
        return error_set(error, STATUS_FULL,
                         "the target is full: its limit on matches is %" PRIu32 "; choose another",
                         options->max_matches);
    }
    if (directory->loads[lodging->worker].people + luggage->seat_count >
        options->max_people_per_worker) {
        return error_set(error, STATUS_FULL,
                         "the target has no room for %" PRIu32 " more people; choose another",
                         luggage->seat_count);
    }
    return STATUS_OK;
}

static Posting *post(Directory *directory, const Luggage *luggage, Lodging *lodging) {
    if (matchmaking_find(directory, lodging->match_id)) {
        lodging->match_id = matchmaking_unused_id(directory);
    } else if (lodging->match_id > directory->last_id) {
        directory->last_id = lodging->match_id;
    }
    lodging->code = matchmaking_find_code(directory, &luggage->code)
                        ? matchmaking_unused_code(directory)
                        : luggage->code;
    directory->loads[lodging->worker].matches++;
    Posting *posting = &directory->postings.items[directory->postings.count++];
    *posting = (Posting){.id = lodging->match_id,
                         .worker = lodging->worker,
                         .game = lodging->game,
                         .code = lodging->code,
                         .is_kept = true,
                         .is_frozen = true};
    return posting;
}

static Status lodge(Directory *directory, const Luggage *luggage, Lodging *lodging, Error *error) {
    if (!array_reserve(&directory->postings, (size_t)directory->postings.count + 1) ||
        !array_reserve(&directory->bookings,
                       (size_t)directory->bookings.count + luggage->seat_count)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the list of matches");
    }
    const Status status =
        lodging->ignores_limits ? STATUS_OK : check_room(directory, luggage, lodging, error);
    if (status != STATUS_OK) {
        return status;
    }
    if (lodging->changes_worker) {
        directory_unpost(directory, lodging->match_id);
    }
    Posting *posting = post(directory, luggage, lodging);
    for (uint32_t i = 0; i < luggage->seat_count; i++) {
        const LuggageSeat *seat = &luggage->seats[i];
        if (!directory_find_booking(directory, &seat->key)) {
            const Applicant applicant = {
                .worker = lodging->worker, .key = seat->key, .hello.spectate = seat->spectates};
            directory_book(directory, posting, &applicant);
            lodging->bookings[i] = directory->last_booking;
        }
    }
    return STATUS_OK;
}

Status directory_lodge(Directory *directory, const Luggage *luggage, Lodging *lodging,
                       Error *error) {
    uv_mutex_lock(&directory->lock);
    const Status status = lodge(directory, luggage, lodging, error);
    uv_mutex_unlock(&directory->lock);
    return status;
}

// Leaving

void directory_forward(Directory *directory, uint32_t match_id, const Redirect *redirect,
                       double until) {
    uv_mutex_lock(&directory->lock);
    for (uint32_t i = 0; i < directory->bookings.count; i++) {
        const Booking *booking = &directory->bookings.items[i];
        if (booking->match_id != match_id) {
            continue;
        }
        const Forwarding note = {booking->key, until, *redirect};
        if (directory->forwardings.count == DIRECTORY_FORWARDINGS_MAX) {
            directory->forwardings
                .items[directory->replaced_forwardings++ % DIRECTORY_FORWARDINGS_MAX] = note;
        } else if (!array_push(&directory->forwardings, note)) {
            break;
        }
    }
    uv_mutex_unlock(&directory->lock);
}

void directory_drop_forwarding(Directory *directory, const PublicKey *key) {
    for (uint32_t i = directory->forwardings.count; i-- > 0;) {
        Forwarding *note = &directory->forwardings.items[i];
        if (public_key_equal(&note->key, key)) {
            *note = directory->forwardings.items[--directory->forwardings.count];
        }
    }
}

bool directory_find_forwarding(Directory *directory, const PublicKey *key, double now,
                               Redirect *out) {
    bool is_found = false;
    uv_mutex_lock(&directory->lock);
    for (uint32_t i = directory->forwardings.count; i-- > 0;) {
        Forwarding *note = &directory->forwardings.items[i];
        if (note->expires <= now) {
            *note = directory->forwardings.items[--directory->forwardings.count];
        } else if (public_key_equal(&note->key, key)) {
            *out = note->redirect;
            is_found = true;
        }
    }
    uv_mutex_unlock(&directory->lock);
    return is_found;
}
