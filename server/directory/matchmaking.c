// Which match a hello leads to.
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "protocol/company.h"
#include "server/directory/directory_parts.h"

enum { LOAD_STEPS = 5 };

Posting *matchmaking_find(Directory *directory, uint32_t id) {
    for (uint32_t i = 0; i < directory->postings.count; i++) {
        if (directory->postings.items[i].id == id) {
            return &directory->postings.items[i];
        }
    }
    return NULL;
}

Posting *matchmaking_refuse(Refusal *refusal, RefusalReason reason, const char *format, ...) {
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
    return matchmaking_refuse(refusal, REFUSAL_UNKNOWN_GAME,
                              "this server has no game \"%s\"; it hosts %s", name, list);
}

static bool worker_has_room(const Directory *directory, uint32_t worker) {
    return directory->loads[worker].people < directory->options.max_people_per_worker;
}

static const Game *game_of(const Directory *directory, const Posting *posting) {
    return directory->options.games[posting->game];
}

static bool match_has_room(const Directory *directory, const Posting *posting, bool spectates) {
    return spectates ? posting->spectators < ROSTER_SPECTATORS_MAX
                     : posting->players < directory->infos[posting->game].max_players;
}

Posting *matchmaking_find_code(Directory *directory, const MatchCode *code) {
    for (uint32_t i = 0; code->text[0] && i < directory->postings.count; i++) {
        if (strcmp(directory->postings.items[i].code.text, code->text) == 0) {
            return &directory->postings.items[i];
        }
    }
    return NULL;
}

bool matchmaking_suits(const Directory *directory, const Posting *posting, const Hello *hello) {
    return (!hello->game[0] ||
            find_game(&directory->options, hello->game) == game_of(directory, posting)) &&
           (!hello->match_id || hello->match_id == posting->id) &&
           (!hello->code[0] || strcmp(match_code_tidy(hello->code).text, posting->code.text) == 0);
}

static Posting *refuse_crowd(Refusal *refusal) {
    return matchmaking_refuse(
        refusal, REFUSAL_SERVER_FULL,
        "the server is full: it has all the players that it allows; try again later");
}

static Posting *choose_by_id(Directory *directory, const Applicant *applicant, Refusal *refusal) {
    const uint32_t id = applicant->hello.match_id;
    Posting *posting = matchmaking_find(directory, id);
    if (!posting || (posting->code.text[0] && !applicant->is_invited)) {
        return matchmaking_refuse(refusal, REFUSAL_NO_SUCH_MATCH,
                                  "this server has no match %" PRIu32 "; it may have ended", id);
    }
    return posting;
}

static Posting *choose_by_code(Directory *directory, const Applicant *applicant, Refusal *refusal) {
    if (!turnstile_allows(&directory->guessers, applicant->host, applicant->now)) {
        return matchmaking_refuse(
            refusal, REFUSAL_TOO_MANY_TRIES,
            "too many wrong codes have come from this address; wait %d seconds",
            MATCH_CODE_GUESS_SECONDS);
    }
    const MatchCode code = match_code_tidy(applicant->hello.code);
    Posting *posting = matchmaking_find_code(directory, &code);
    if (!posting) {
        turnstile_count(&directory->guessers, applicant->host, applicant->now);
        return matchmaking_refuse(
            refusal, REFUSAL_NO_SUCH_MATCH,
            "no match has the code \"%s\"; check it, or the match may have ended", code.text);
    }
    return posting;
}

// In these two, a NULL `game` stands for any.
static Posting *check_choice(Directory *directory, Posting *posting, const Game *game,
                             bool spectates, Refusal *refusal) {
    const GameInfo *info = &directory->infos[posting->game];
    if (game && game != game_of(directory, posting)) {
        return matchmaking_refuse(refusal, REFUSAL_NO_SUCH_MATCH,
                                  "match %" PRIu32 " is playing %s, not %s", posting->id,
                                  info->name, game_info(game)->name);
    }
    if (posting->is_frozen) {
        return matchmaking_refuse(refusal, REFUSAL_MATCH_FULL,
                                  "match %" PRIu32 " is being moved; try again in a moment",
                                  posting->id);
    }
    if (match_has_room(directory, posting, spectates)) {
        return worker_has_room(directory, posting->worker) ? posting : refuse_crowd(refusal);
    }
    if (spectates) {
        return matchmaking_refuse(refusal, REFUSAL_MATCH_FULL,
                                  "match %" PRIu32
                                  " has all the %d spectators that it allows; watch another",
                                  posting->id, ROSTER_SPECTATORS_MAX);
    }
    return matchmaking_refuse(refusal, REFUSAL_MATCH_FULL,
                              "match %" PRIu32 " is full (%" PRIu32 " of %" PRIu32
                              " seats); join another",
                              posting->id, posting->players, info->max_players);
}

// Filling one match at a time gives people company, and lets the others empty.
static Posting *choose_fullest(Directory *directory, const Game *game, bool spectates) {
    Posting *best = NULL;
    for (uint32_t i = 0; i < directory->postings.count; i++) {
        Posting *posting = &directory->postings.items[i];
        if (!posting->code.text[0] && !posting->is_frozen &&
            (!game || game_of(directory, posting) == game) &&
            (!best || posting->players > best->players) &&
            match_has_room(directory, posting, spectates) &&
            worker_has_room(directory, posting->worker)) {
            best = posting;
        }
    }
    return best;
}

MatchCode matchmaking_unused_code(Directory *directory) {
    MatchCode code = match_code_make();
    while (matchmaking_find_code(directory, &code)) {
        code = match_code_make();
    }
    return code;
}

// With one more match, and those that have yet to start, if each costs what the others do.
static double expected_load(const Load *load) {
    return load->running_matches ? load->busy * (load->matches + 1) / load->running_matches : 0;
}

// A light load is mostly overhead and noise, so it says little about what a match costs.
bool matchmaking_is_overloaded(const Directory *directory, uint32_t worker) {
    const Load *load = &directory->loads[worker];
    const double limit = directory->options.load_limit;
    return limit > 0 && load->busy > limit / 2 && expected_load(load) > limit;
}

// Loads are compared in coarse steps, so that noise does not decide.
static bool is_idler(const Load *a, const Load *b) {
    const int step_a = (int)(a->busy * LOAD_STEPS), step_b = (int)(b->busy * LOAD_STEPS);
    return step_a != step_b ? step_a < step_b : a->matches < b->matches;
}

bool matchmaking_choose_worker(const Directory *directory, uint32_t *out, Refusal *refusal) {
    const DirectoryOptions *options = &directory->options;
    if (directory->postings.count >= options->max_matches) {
        matchmaking_refuse(refusal, REFUSAL_SERVER_FULL,
                           "the server is full: its limit on matches is %" PRIu32
                           "; try again later",
                           options->max_matches);
        return false;
    }
    bool has_room = false, is_found = false;
    for (uint32_t worker = 0; worker < options->worker_count; worker++) {
        has_room |= worker_has_room(directory, worker);
        if (worker_has_room(directory, worker) && !matchmaking_is_overloaded(directory, worker) &&
            (!is_found || is_idler(&directory->loads[worker], &directory->loads[*out]))) {
            *out = worker;
            is_found = true;
        }
    }
    if (!has_room) {
        refuse_crowd(refusal);
    } else if (!is_found) {
        matchmaking_refuse(refusal, REFUSAL_OVERLOADED,
                           "the server is too busy for another match; join one that is running, or "
                           "try again later");
    }
    return is_found;
}

uint32_t matchmaking_unused_id(Directory *directory) {
    do {
        directory->last_id =
            directory->options.is_in_fleet ? membership_random_number() : directory->last_id + 1;
    } while (directory->last_id == 0 || matchmaking_find(directory, directory->last_id));
    return directory->last_id;
}

static Posting *post_match(Directory *directory, uint32_t worker, const Game *game,
                           bool is_private) {
    const DirectoryOptions *options = &directory->options;
    directory->loads[worker].matches++;
    Posting posting = {.id = matchmaking_unused_id(directory), .worker = worker};
    if (is_private) {
        posting.code = matchmaking_unused_code(directory);
    }
    while (game && options->games[posting.game] != game) {
        posting.game++;
    }
    directory->postings.items[directory->postings.count] = posting;
    return &directory->postings.items[directory->postings.count++];
}

static Posting *open_match(Directory *directory, const Game *game, bool is_private,
                           Refusal *refusal) {
    uint32_t worker;
    return matchmaking_choose_worker(directory, &worker, refusal)
               ? post_match(directory, worker, game, is_private)
               : NULL;
}

// Starting a match runs its rules and may write to the disk and the log, so it has a pace.
static Posting *open_on_request(Directory *directory, const Applicant *applicant, const Game *game,
                                Refusal *refusal) {
    const bool is_limited = directory_limits_host(directory, applicant->host);
    if (is_limited && !turnstile_allows(&directory->creators, applicant->host, applicant->now)) {
        return matchmaking_refuse(refusal, REFUSAL_TOO_MANY_TRIES,
                                  "this address may start %" PRIu32 " matches a minute; join one "
                                  "that is running, or try again in a moment",
                                  directory->creators.burst);
    }
    Posting *posting = open_match(directory, game, applicant->hello.is_private, refusal);
    if (posting && is_limited) {
        turnstile_count(&directory->creators, applicant->host, applicant->now);
    }
    return posting;
}

static Posting *refuse_draining(Refusal *refusal) {
    return matchmaking_refuse(
        refusal, REFUSAL_DRAINING,
        "the server is closing, and takes no new players or matches; try again later");
}

Posting *matchmaking_open(Directory *directory, uint32_t worker, const char *game, bool is_private,
                          Refusal *refusal) {
    const DirectoryOptions *options = &directory->options;
    const Game *found = game && game[0] ? find_game(options, game) : options->games[0];
    if (!found) {
        return refuse_game(options, game, refusal);
    }
    if (directory->is_draining || directory->is_retiring) {
        return refuse_draining(refusal);
    }
    uint32_t best;
    return matchmaking_choose_worker(directory, &best, refusal)
               ? post_match(directory, worker, found, is_private)
               : NULL;
}

// The gateway has limited the guessing of codes, so a miss here is not held against anyone.
static Posting *choose_referred(Directory *directory, const Applicant *applicant, const Game *game,
                                Refusal *refusal) {
    const Hello *hello = &applicant->hello;
    const MatchCode code = match_code_tidy(hello->code);
    Posting *posting = code.text[0] ? matchmaking_find_code(directory, &code)
                                    : matchmaking_find(directory, hello->match_id);
    if (posting && strcmp(posting->code.text, code.text) == 0) {
        return check_choice(directory, posting, game, hello->spectate, refusal);
    }
    if (posting || !applicant->may_create) {
        return matchmaking_refuse(refusal, REFUSAL_NO_SUCH_MATCH,
                                  "the match has ended or moved; join again");
    }
    if (directory->is_retiring) {
        return refuse_draining(refusal);
    }
    posting = open_match(directory, game, false, refusal);
    if (posting) {
        posting->id = hello->match_id ? hello->match_id : posting->id;
        posting->code = code;
    }
    return posting;
}

Posting *matchmaking_choose(Directory *directory, const Applicant *applicant, Refusal *refusal) {
    if (directory->is_draining) {
        return refuse_draining(refusal);
    }
    const Hello *hello = &applicant->hello;
    const Game *game = hello->game[0] ? find_game(&directory->options, hello->game) : NULL;
    if (hello->game[0] && !game) {
        return refuse_game(&directory->options, hello->game, refusal);
    }
    if (applicant->is_referred) {
        return choose_referred(directory, applicant, game, refusal);
    }
    if (hello->code[0] || hello->match_id) {
        Posting *named = hello->code[0] ? choose_by_code(directory, applicant, refusal)
                                        : choose_by_id(directory, applicant, refusal);
        return named ? check_choice(directory, named, game, hello->spectate, refusal) : NULL;
    }
    if (hello->new_match || hello->is_private) {
        return open_on_request(directory, applicant, game, refusal);
    }
    Posting *fullest = choose_fullest(directory, game, hello->spectate);
    if (!fullest && hello->spectate) {
        return matchmaking_refuse(refusal, REFUSAL_NO_SUCH_MATCH,
                                  "there is no match to watch; join as a player to start one");
    }
    return fullest ? fullest : open_on_request(directory, applicant, game, refusal);
}
