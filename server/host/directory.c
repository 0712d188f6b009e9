#include "server/host/directory.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

#include "shared/base/array.h"
#include "shared/base/random.h"

typedef struct {
    uint32_t id;
    uint32_t worker;
    uint32_t people; // Seated, loading or on their way.
    const Game *game;
} Posting;

typedef struct {
    uint64_t ticket;
    uint32_t match_id;
    double expires;
} Hold;

typedef struct {
    uint32_t matches;
    uint32_t people;
} Load;

struct Directory {
    DirectoryOptions options;
    uv_mutex_t lock; // Over all that follows.
    Random random;
    uint32_t last_id;
    ARRAY(Posting) listings; // Oldest first.
    ARRAY(Hold) holds;
    Load loads[DIRECTORY_WORKERS_MAX];
};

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
    Directory *directory = calloc(1, sizeof *directory);
    if (!directory || uv_mutex_init(&directory->lock) != 0) {
        free(directory);
        return error_set(error, STATUS_NO_MEMORY, "no memory for the list of matches");
    }
    directory->options = *options;
    directory->random.state = options->seed;
    *out = directory;
    return STATUS_OK;
}

void directory_destroy(Directory *directory) {
    if (directory) {
        uv_mutex_destroy(&directory->lock);
        array_free(&directory->listings);
        array_free(&directory->holds);
        free(directory);
    }
}

// Counting seats

static Posting *find_listing(Directory *directory, uint32_t id) {
    for (uint32_t i = 0; i < directory->listings.count; i++) {
        if (directory->listings.items[i].id == id) {
            return &directory->listings.items[i];
        }
    }
    return NULL;
}

static void free_seats(Directory *directory, Posting *listing, uint32_t count) {
    Load *load = &directory->loads[listing->worker];
    load->people -= count;
    listing->people -= count;
    if (listing->people == 0) {
        load->matches--;
        const Posting *last = &directory->listings.items[--directory->listings.count];
        memmove(listing, listing + 1, (size_t)(last - listing) * sizeof *listing);
    }
}

// Returns the match whose seat it held, unless that has closed.
static Posting *remove_hold(Directory *directory, uint32_t index) {
    const uint32_t match_id = directory->holds.items[index].match_id;
    directory->holds.items[index] = directory->holds.items[--directory->holds.count];
    return find_listing(directory, match_id);
}

static void expire_holds(Directory *directory, double now) {
    for (uint32_t i = directory->holds.count; i-- > 0;) {
        Posting *listing =
            directory->holds.items[i].expires <= now ? remove_hold(directory, i) : NULL;
        if (listing) {
            free_seats(directory, listing, 1);
        }
    }
}

static Posting *claim_hold(Directory *directory, const Ticket *ticket) {
    for (uint32_t i = 0; ticket->size == sizeof(uint64_t) && i < directory->holds.count; i++) {
        if (memcmp(&directory->holds.items[i].ticket, ticket->bytes, ticket->size) == 0) {
            return remove_hold(directory, i);
        }
    }
    return NULL;
}

// Choosing a match

// Gives NULL, for its caller to return.
PRINTF_LIKE(3, 4)
static Posting *refuse(Refusal *refusal, RefusalReason reason, const char *format, ...) {
    refusal->reason = reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->text, sizeof refusal->text, format, arguments);
    va_end(arguments);
    return NULL;
}

static const Game *find_game(const DirectoryOptions *options, const char *name) {
    const Game *other_case = NULL;
    for (uint32_t i = 0; i < options->game_count; i++) {
        const char *hosted = game_info(options->games[i])->name;
        if (strcmp(hosted, name) == 0) {
            return options->games[i];
        }
        other_case = strcasecmp(hosted, name) == 0 ? options->games[i] : other_case;
    }
    return other_case;
}

static Posting *refuse_game(const DirectoryOptions *options, const char *name, Refusal *refusal) {
    char list[MESSAGE_TEXT_BYTES - 2 * GAME_NAME_BYTES] = "";
    size_t used = 0;
    for (uint32_t i = 0; i < options->game_count; i++) {
        if (used + GAME_NAME_BYTES + sizeof ", and 4294967295 more" > sizeof list) {
            snprintf(list + used, sizeof list - used, " and %" PRIu32 " more",
                     options->game_count - i);
            break;
        }
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", i > 0 ? ", " : "",
                                 game_info(options->games[i])->name);
    }
    return refuse(refusal, REFUSAL_UNKNOWN_GAME, "this server has no game \"%s\"; it hosts %s",
                  name, list);
}

static bool worker_has_room(const Directory *directory, uint32_t worker) {
    return directory->loads[worker].people < directory->options.max_people_per_worker;
}

static bool match_has_room(const Posting *listing) {
    return listing->people < game_info(listing->game)->max_players;
}

static Posting *refuse_crowd(Refusal *refusal) {
    return refuse(refusal, REFUSAL_SERVER_FULL,
                  "the server is full: it has all the players that it allows; try again later");
}

// In these two, a NULL `game` stands for any.
static Posting *choose_by_id(Directory *directory, const Game *game, uint32_t id,
                             Refusal *refusal) {
    Posting *listing = find_listing(directory, id);
    if (!listing) {
        return refuse(refusal, REFUSAL_NO_SUCH_MATCH,
                      "this server has no match %" PRIu32 "; it may have ended", id);
    }
    const GameInfo *info = game_info(listing->game);
    if (game && game != listing->game) {
        return refuse(refusal, REFUSAL_NO_SUCH_MATCH, "match %" PRIu32 " is playing %s, not %s", id,
                      info->name, game_info(game)->name);
    }
    if (!match_has_room(listing)) {
        return refuse(refusal, REFUSAL_MATCH_FULL,
                      "match %" PRIu32 " is full (%" PRIu32 " of %" PRIu32 " seats); join another",
                      id, listing->people, info->max_players);
    }
    return worker_has_room(directory, listing->worker) ? listing : refuse_crowd(refusal);
}

// Filling one match at a time gives people company, and lets the others empty.
static Posting *choose_fullest(Directory *directory, const Game *game) {
    Posting *best = NULL;
    for (uint32_t i = 0; i < directory->listings.count; i++) {
        Posting *listing = &directory->listings.items[i];
        if ((!game || listing->game == game) && (!best || listing->people > best->people) &&
            match_has_room(listing) && worker_has_room(directory, listing->worker)) {
            best = listing;
        }
    }
    return best;
}

static Posting *open_match(Directory *directory, const Game *game, Refusal *refusal) {
    const DirectoryOptions *options = &directory->options;
    if (directory->listings.count >= options->max_matches) {
        return refuse(refusal, REFUSAL_SERVER_FULL,
                      "the server is full: its limit on matches is %" PRIu32 "; try again later",
                      options->max_matches);
    }
    Load *idlest = NULL;
    for (uint32_t worker = 0; worker < options->worker_count; worker++) {
        Load *load = &directory->loads[worker];
        if (worker_has_room(directory, worker) && (!idlest || load->matches < idlest->matches)) {
            idlest = load;
        }
    }
    if (!idlest) {
        return refuse_crowd(refusal);
    }
    idlest->matches++;
    do {
        directory->last_id++;
    } while (directory->last_id == 0 || find_listing(directory, directory->last_id));
    Posting *listing = &directory->listings.items[directory->listings.count++];
    *listing = (Posting){
        .id = directory->last_id, .worker = (uint32_t)(idlest - directory->loads), .game = game};
    return listing;
}

static Posting *choose(Directory *directory, const Hello *hello, Refusal *refusal) {
    const Game *game = hello->game[0] ? find_game(&directory->options, hello->game) : NULL;
    if (hello->game[0] && !game) {
        return refuse_game(&directory->options, hello->game, refusal);
    }
    if (hello->match_id) {
        return choose_by_id(directory, game, hello->match_id, refusal);
    }
    Posting *listing = hello->new_match ? NULL : choose_fullest(directory, game);
    return listing ? listing
                   : open_match(directory, game ? game : directory->options.games[0], refusal);
}

// Leaves room for one more hold.
static Posting *take_seat(Directory *directory, const Hello *hello, Refusal *refusal) {
    if (!array_reserve(&directory->listings, (size_t)directory->listings.count + 1) ||
        !array_reserve(&directory->holds, (size_t)directory->holds.count + 1)) {
        return refuse(refusal, REFUSAL_SERVER_FULL, "the server is out of memory; try again later");
    }
    Posting *held = claim_hold(directory, &hello->ticket);
    if (held) {
        return held;
    }
    Posting *listing = choose(directory, hello, refusal);
    if (listing) {
        listing->people++;
        directory->loads[listing->worker].people++;
    }
    return listing;
}

bool directory_admit(Directory *directory, uint32_t worker, const Hello *hello, double now,
                     Placement *out, Refusal *refusal) {
    uv_mutex_lock(&directory->lock);
    expire_holds(directory, now);
    const Posting *listing = take_seat(directory, hello, refusal);
    if (listing) {
        *out = (Placement){.match_id = listing->id,
                           .game = listing->game,
                           .worker = listing->worker,
                           .port = (uint16_t)(directory->options.first_port + listing->worker)};
    }
    if (listing && listing->worker != worker) {
        out->ticket = random_next(&directory->random);
        directory->holds.items[directory->holds.count++] =
            (Hold){out->ticket, listing->id, now + DIRECTORY_HOLD_SECONDS};
    }
    uv_mutex_unlock(&directory->lock);
    return listing != NULL;
}

void directory_release(Directory *directory, uint32_t match_id) {
    uv_mutex_lock(&directory->lock);
    Posting *listing = find_listing(directory, match_id);
    if (listing) {
        free_seats(directory, listing, 1);
    }
    uv_mutex_unlock(&directory->lock);
}

void directory_close(Directory *directory, uint32_t match_id) {
    uv_mutex_lock(&directory->lock);
    Posting *listing = find_listing(directory, match_id);
    if (listing) {
        free_seats(directory, listing, listing->people);
    }
    uv_mutex_unlock(&directory->lock);
}
