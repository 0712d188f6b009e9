#include "server/directory/directory.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

#include "server/directory/directory_parts.h"

DirectoryOptions directory_default_options(void) {
    return (DirectoryOptions){.worker_count = 1,
                              .first_port = DEFAULT_PORT,
                              .max_matches = 1000,
                              .max_people_per_worker = 4000};
}

Status directory_create(const DirectoryOptions *options, Directory **out, Error *error) {
    REQUIRE(options && out && error);
    *out = NULL;
    if (options->game_count == 0) {
        return error_set(error, STATUS_INVALID, "there is no game to host; name a game's folder");
    }
    if (options->worker_count == 0 || options->worker_count > DIRECTORY_WORKERS_MAX) {
        return error_set(error, STATUS_INVALID, "%" PRIu32 " workers were asked for; use 1 to %d",
                         options->worker_count, DIRECTORY_WORKERS_MAX);
    }
    if (sodium_init() < 0) {
        return error_set(error, STATUS_SYSTEM, "the system gives no random numbers");
    }
    Directory *directory = calloc(1, sizeof *directory + options->game_count * sizeof(GameInfo));
    if (!directory || uv_mutex_init(&directory->lock) != 0) {
        free(directory);
        return error_set(error, STATUS_NO_MEMORY, "no memory for the list of matches");
    }
    directory->options = *options;
    for (uint32_t i = 0; i < options->game_count; i++) {
        directory->infos[i] = *game_info(options->games[i]);
    }
    turnstile_reset(&directory->guessers, MATCH_CODE_GUESSES, MATCH_CODE_GUESS_SECONDS);
    const uint32_t creates = options->max_per_address > DIRECTORY_CREATES_PER_MINUTE_MIN
                                 ? options->max_per_address
                                 : DIRECTORY_CREATES_PER_MINUTE_MIN;
    turnstile_reset(&directory->creators, creates, 60.0 / creates);
    *out = directory;
    return STATUS_OK;
}

void directory_destroy(Directory *directory) {
    if (directory) {
        uv_mutex_destroy(&directory->lock);
        array_free(&directory->postings);
        array_free(&directory->bookings);
        array_free(&directory->forwardings);
        free(directory);
    }
}

void directory_revise(Directory *directory, uint32_t game, const GameInfo *info) {
    uv_mutex_lock(&directory->lock);
    directory->infos[game] = *info;
    uv_mutex_unlock(&directory->lock);
}

// Counting seats

Booking *directory_find_booking(Directory *directory, const PublicKey *key) {
    for (uint32_t i = 0; i < directory->bookings.count; i++) {
        if (memcmp(&directory->bookings.items[i].key, key, sizeof *key) == 0) {
            return &directory->bookings.items[i];
        }
    }
    return NULL;
}

static void forget_if_unused(Directory *directory, Posting *posting) {
    if (posting->players + posting->spectators == 0 && !posting->is_kept) {
        directory->loads[posting->worker].matches--;
        const Posting *last = &directory->postings.items[--directory->postings.count];
        memmove(posting, posting + 1, (size_t)(last - posting) * sizeof *posting);
    }
}

// The last booking takes its place, and postings may move.
static void cancel(Directory *directory, Booking *booking) {
    Posting *posting = matchmaking_find(directory, booking->match_id);
    directory->loads[posting->worker].people--;
    *(booking->spectates ? &posting->spectators : &posting->players) -= 1;
    *booking = directory->bookings.items[--directory->bookings.count];
    forget_if_unused(directory, posting);
}

void directory_expire_holds(Directory *directory, double now) {
    for (uint32_t i = directory->bookings.count; i-- > 0;) {
        Booking *booking = &directory->bookings.items[i];
        if (!booking->is_claimed && booking->expires <= now) {
            cancel(directory, booking);
        }
    }
}

void directory_book(Directory *directory, Posting *posting, const Applicant *applicant) {
    directory_drop_forwarding(directory, &applicant->key);
    const bool spectates = applicant->hello.spectate;
    *(spectates ? &posting->spectators : &posting->players) += 1;
    directory->loads[posting->worker].people++;
    directory->bookings.items[directory->bookings.count++] =
        (Booking){.number = ++directory->last_booking,
                  .key = applicant->key,
                  .host = applicant->host,
                  .match_id = posting->id,
                  .spectates = spectates,
                  .is_claimed = posting->worker == applicant->worker,
                  .expires = applicant->now + DIRECTORY_HOLD_SECONDS};
}

// Placing people

static bool is_wanted(Directory *directory, const Booking *booking, const Hello *hello) {
    if (hello->resume_only) {
        return booking->is_claimed;
    }
    return booking->spectates == hello->spectate &&
           matchmaking_suits(directory, matchmaking_find(directory, booking->match_id), hello);
}

static Berth placement_at(const Directory *directory, const Posting *posting) {
    return (Berth){.match_id = posting->id,
                   .game = directory->options.games[posting->game],
                   .game_index = posting->game,
                   .code = posting->code,
                   .worker = posting->worker,
                   .port = (uint16_t)(directory->options.first_port + posting->worker)};
}

// False if the booking is to be exchanged for another, which only its own worker may do.
static bool follow_booking(Directory *directory, Booking *booking, const Applicant *applicant,
                           Berth *out) {
    *out = placement_at(directory, matchmaking_find(directory, booking->match_id));
    const bool is_here = out->worker == applicant->worker;
    if (!is_wanted(directory, booking, &applicant->hello)) {
        return booking->is_claimed && !is_here;
    }
    out->booking = booking->number;
    out->is_resumed = booking->is_claimed;
    booking->is_claimed |= is_here;
    return true;
}

// A seat that waits for a redirected client has no connection, so no link's limit counts it.
static bool holds_too_many(const Directory *directory, uint32_t host) {
    if (!directory_limits_host(directory, host)) {
        return false;
    }
    uint32_t held = 0;
    for (uint32_t i = 0; i < directory->bookings.count; i++) {
        held +=
            !directory->bookings.items[i].is_claimed && directory->bookings.items[i].host == host;
    }
    return held >= directory->options.max_per_address * directory->options.worker_count;
}

static bool admit(Directory *directory, const Applicant *applicant, Berth *out, Refusal *refusal) {
    if (!array_reserve(&directory->postings, (size_t)directory->postings.count + 1) ||
        !array_reserve(&directory->bookings, (size_t)directory->bookings.count + 1)) {
        matchmaking_refuse(refusal, REFUSAL_SERVER_FULL,
                           "the server is out of memory; try again later");
        return false;
    }
    Booking *former = directory_find_booking(directory, &applicant->key);
    if (former && follow_booking(directory, former, applicant, out)) {
        return true;
    }
    if (applicant->hello.resume_only) {
        matchmaking_refuse(refusal, REFUSAL_SEAT_GONE,
                           "the seat is no longer kept, or the match has ended; join again");
        return false;
    }
    if (holds_too_many(directory, applicant->host)) {
        matchmaking_refuse(refusal, REFUSAL_TOO_MANY_TRIES,
                           "too many seats are waiting for players from this address; wait %d "
                           "seconds",
                           DIRECTORY_HOLD_SECONDS);
        return false;
    }
    Posting *posting = matchmaking_choose(directory, applicant, refusal);
    if (!posting) {
        return false;
    }
    directory_book(directory, posting, applicant);
    *out = placement_at(directory, posting);
    out->booking = directory->last_booking;
    if (former) {
        out->given_up = former->is_claimed ? former->number : 0;
        cancel(directory, former);
    }
    return true;
}

bool directory_admit(Directory *directory, const Applicant *applicant, Berth *out,
                     Refusal *refusal) {
    uv_mutex_lock(&directory->lock);
    directory_expire_holds(directory, applicant->now);
    const bool admitted = admit(directory, applicant, out, refusal);
    uv_mutex_unlock(&directory->lock);
    return admitted;
}

bool directory_open(Directory *directory, uint32_t worker, const char *game, bool is_private,
                    Berth *out, Refusal *refusal) {
    uv_mutex_lock(&directory->lock);
    Posting *posting = array_reserve(&directory->postings, (size_t)directory->postings.count + 1)
                           ? matchmaking_open(directory, worker, game, is_private, refusal)
                           : matchmaking_refuse(refusal, REFUSAL_SERVER_FULL,
                                                "the server is out of memory; try again later");
    if (posting) {
        posting->is_kept = true;
        *out = placement_at(directory, posting);
    }
    uv_mutex_unlock(&directory->lock);
    return posting != NULL;
}

bool directory_has_seat(Directory *directory, const Applicant *applicant) {
    uv_mutex_lock(&directory->lock);
    const Booking *booking = directory_find_booking(directory, &applicant->key);
    const bool has_seat =
        booking && booking->is_claimed && is_wanted(directory, booking, &applicant->hello);
    uv_mutex_unlock(&directory->lock);
    return has_seat;
}

void directory_release(Directory *directory, uint64_t booking) {
    uv_mutex_lock(&directory->lock);
    for (uint32_t i = 0; i < directory->bookings.count; i++) {
        if (directory->bookings.items[i].number == booking) {
            cancel(directory, &directory->bookings.items[i]);
            break;
        }
    }
    uv_mutex_unlock(&directory->lock);
}

void directory_unpost(Directory *directory, uint32_t match_id) {
    for (uint32_t i = directory->bookings.count; i-- > 0;) {
        if (directory->bookings.items[i].match_id == match_id) {
            cancel(directory, &directory->bookings.items[i]);
        }
    }
    Posting *kept = matchmaking_find(directory, match_id);
    if (kept) {
        kept->is_kept = false;
        forget_if_unused(directory, kept);
    }
}

void directory_close(Directory *directory, uint32_t match_id) {
    uv_mutex_lock(&directory->lock);
    directory_unpost(directory, match_id);
    uv_mutex_unlock(&directory->lock);
}

void directory_mark(Directory *directory, uint32_t match_id, bool is_kept, bool is_frozen) {
    uv_mutex_lock(&directory->lock);
    Posting *posting = matchmaking_find(directory, match_id);
    if (posting) {
        posting->is_kept = is_kept;
        posting->is_frozen = is_frozen;
        forget_if_unused(directory, posting);
    }
    uv_mutex_unlock(&directory->lock);
}

// In a fleet

void directory_name_server(Directory *directory, const char *name) {
    uv_mutex_lock(&directory->lock);
    snprintf(directory->server_name, sizeof directory->server_name, "%s", name);
    uv_mutex_unlock(&directory->lock);
}

bool directory_is_server(Directory *directory, const char *name) {
    uv_mutex_lock(&directory->lock);
    const bool is_same = name[0] && strcmp(directory->server_name, name) == 0;
    uv_mutex_unlock(&directory->lock);
    return is_same;
}

void directory_retire(Directory *directory) {
    uv_mutex_lock(&directory->lock);
    directory->is_retiring = true;
    uv_mutex_unlock(&directory->lock);
}

// Load

Fullness directory_fullness(Directory *directory, double now) {
    uv_mutex_lock(&directory->lock);
    directory_expire_holds(directory, now);
    uint32_t worker;
    Refusal refusal;
    const bool is_full = !matchmaking_choose_worker(directory, &worker, &refusal);
    const Fullness fullness = {.matches = directory->postings.count,
                               .people = directory->bookings.count,
                               .is_full = is_full,
                               .is_overloaded = is_full && refusal.reason == REFUSAL_OVERLOADED,
                               .is_draining = directory->is_draining};
    uv_mutex_unlock(&directory->lock);
    return fullness;
}

bool directory_set_draining(Directory *directory, bool drains) {
    uv_mutex_lock(&directory->lock);
    const bool changes = directory->is_draining != drains;
    directory->is_draining = drains;
    uv_mutex_unlock(&directory->lock);
    return changes;
}

void directory_report_load(Directory *directory, uint32_t worker, double busy,
                           uint32_t running_matches) {
    uv_mutex_lock(&directory->lock);
    directory->loads[worker].busy = busy;
    directory->loads[worker].running_matches = running_matches;
    uv_mutex_unlock(&directory->lock);
}

bool directory_is_overloaded(Directory *directory, uint32_t worker) {
    uv_mutex_lock(&directory->lock);
    const bool is_overloaded = matchmaking_is_overloaded(directory, worker);
    uv_mutex_unlock(&directory->lock);
    return is_overloaded;
}

uint32_t directory_idlest_worker(Directory *directory) {
    uint32_t worker;
    Refusal refusal;
    uv_mutex_lock(&directory->lock);
    const bool is_found = matchmaking_choose_worker(directory, &worker, &refusal);
    uv_mutex_unlock(&directory->lock);
    return is_found ? worker : 0;
}

bool directory_find_worker(Directory *directory, uint32_t match_id, uint32_t *out) {
    uv_mutex_lock(&directory->lock);
    const Posting *posting = matchmaking_find(directory, match_id);
    *out = posting ? posting->worker : 0;
    uv_mutex_unlock(&directory->lock);
    return posting != NULL;
}
