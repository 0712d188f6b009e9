// Plays matches with bots, audits every tick, and keeps a restored twin in step.
#include <stdio.h>
#include <stdlib.h>

#include "server/check/check.h"
#include "server/check/trace.h"
#include "server/match/game_source.h"
#include "server/match/match.h"
#include "shared/base/hash.h"

enum {
    ACTS = 12, // The bots come and go at the start of each.
    MATCHES_MAX = 8,
    TICKS_PER_RESTORE = 47, // A prime, so that saves fall on every phase of a game's rhythms.
    TRACES_MAX = 32,
};

// What the bots do depends on nothing else, so a match can be played again.
typedef struct {
    const Game *game;
    uint64_t seed;
    uint32_t bots;
    uint32_t ticks_per_act;
} Script;

// A match, and the bots who are in it: ids rise, and the longest there leaves first.
typedef struct {
    Match *match;
    uint32_t left;
    uint32_t joined;
} Cast;

typedef struct {
    uint64_t key;
    char place[TRACE_PLACE_BYTES];
    Error text;
    uint64_t remedy; // Its hash.
} Suspect;

typedef struct {
    Script script;
    CheckResult *result;
    RulesObserver observer;
    RulesObserver twin_observer;
    Cast cast;
    Cast twin;
    uint32_t tick;
    uint32_t restored_at;
    ARRAY(Suspect) suspects; // Every problem that an audit has reported.
    bool is_sound;           // No audit of this match has, so a restore must be exact.
} Rehearsal;

// One alone, two, a full house, turnover, nobody, and back again.
static uint32_t bots_in_act(const Script *script, uint32_t act) {
    const uint32_t all = script->bots;
    const uint32_t counts[ACTS] = {1, 2, all, all, all, all - 1, all, all, all / 2, 0, 2, all};
    return counts[act % ACTS] < all ? counts[act % ACTS] : all;
}

static Status advance(const Script *script, Cast *cast, Error *error) {
    const uint32_t wanted =
        bots_in_act(script, match_current_tick(cast->match) / script->ticks_per_act);
    while (cast->joined - cast->left > wanted) {
        match_leave(cast->match, ++cast->left);
    }
    Status status = STATUS_OK;
    while (status == STATUS_OK && cast->joined - cast->left < wanted) {
        char name[PLAYER_NAME_BYTES];
        snprintf(name, sizeof name, "Bot %u", cast->joined + 1);
        status = match_join(cast->match, name, true, &cast->joined, error);
    }
    return status == STATUS_OK ? match_tick(cast->match, error) : status;
}

static void replay(void *context, RulesObserver *observer) {
    const Script *script = context;
    const MatchOptions options = {.seed = script->seed, .observer = observer};
    Cast cast = {0};
    Error error;
    Status status = match_create(script->game, &options, &cast.match, &error);
    for (uint32_t tick = 0; status == STATUS_OK && tick < observer->tick; tick++) {
        status = advance(script, &cast, &error);
    }
    match_destroy(cast.match);
}

static void note_error(void *context, const Error *error) {
    const Rehearsal *rehearsal = context;
    findings_add(&rehearsal->result->findings, 0, rehearsal->tick, error);
}

static void ignore_error(void *context, const Error *error) {
    (void)context;
    (void)error;
}

static void note_suspect(void *context, const SandboxProblem *problem) {
    Rehearsal *rehearsal = context;
    rehearsal->is_sound = false;
    for (uint32_t index = 0; index < rehearsal->suspects.count; index++) {
        if (rehearsal->suspects.items[index].key == problem->key) {
            return;
        }
    }
    Suspect suspect = {.key = problem->key, .remedy = sandbox_problem_key(problem->remedy, "")};
    snprintf(suspect.place, sizeof suspect.place, "%s", problem->place);
    error_format(&suspect.text, "%s; %s", problem->what, problem->remedy);
    if (rehearsal->suspects.count == FINDINGS_MAX || !array_push(&rehearsal->suspects, suspect)) {
        rehearsal->result->findings.overflowed = true;
    }
}

// One line may spoil many tables, and is still one problem.
static Status audit(Rehearsal *rehearsal, Error *error) {
    uint32_t index = rehearsal->suspects.count;
    const Status status =
        rules_audit(rehearsal->observer.rules, true, note_suspect, rehearsal, error);
    for (; index < rehearsal->suspects.count; index++) {
        Suspect *suspect = &rehearsal->suspects.items[index];
        if (index < TRACES_MAX) {
            trace_problem(suspect->key, rehearsal->tick, replay, &rehearsal->script,
                          suspect->place);
        }
        error_format_prefix(&suspect->text, "%s: ", suspect->place);
        const uint64_t key =
            findings_split(&suspect->text).line
                ? hash_add_bytes(suspect->remedy, suspect->place, strlen(suspect->place))
                : suspect->key;
        findings_add(&rehearsal->result->findings, key, rehearsal->tick, &suspect->text);
    }
    return status;
}

static Status compare_with_twin(const Rehearsal *rehearsal, const Writer *saved, Error *error) {
    uint64_t hash = 0;
    if (match_hash(rehearsal->twin.match, &hash, error) == STATUS_OK &&
        hash == hash_add_bytes(0, saved->bytes, saved->size)) {
        return STATUS_OK;
    }
    return error_set(error, STATUS_INVALID,
                     "%s: a match that was restored at tick %u differs from the original by tick "
                     "%u; look for `#` on a table with gaps, or for state that is kept outside "
                     "state, node.data and player.data",
                     game_source(rehearsal->script.game)->main_path, rehearsal->restored_at,
                     rehearsal->tick);
}

static void dismiss_twin(Rehearsal *rehearsal) {
    match_destroy(rehearsal->twin.match);
    rehearsal->twin.match = NULL;
}

static Status renew_twin(Rehearsal *rehearsal, Error *error) {
    Writer saved = writer_growing(MATCH_ENCODING_BYTES_MAX);
    Status status = match_encode(rehearsal->cast.match, &saved, error);
    if (status == STATUS_OK && rehearsal->twin.match) {
        status = compare_with_twin(rehearsal, &saved, error);
    }
    dismiss_twin(rehearsal);
    if (status == STATUS_OK) {
        rehearsal->twin = rehearsal->cast;
        rehearsal->restored_at = rehearsal->tick;
        rehearsal->result->restores++;
        const MatchOptions options = {.observer = &rehearsal->twin_observer};
        status = match_restore(rehearsal->script.game, &options, saved.bytes, saved.size,
                               &rehearsal->twin.match, error);
    }
    status = status == STATUS_OK ? compare_with_twin(rehearsal, &saved, error) : status;
    free(saved.bytes);
    return status;
}

// Its failures are noted here, since the match itself can go on.
static void tend_twin(Rehearsal *rehearsal, bool is_last) {
    Error error;
    Status status = STATUS_OK;
    if (rehearsal->is_sound && rehearsal->twin.match) {
        // If it alone fails, the next comparison shows that.
        status = advance(&rehearsal->script, &rehearsal->twin, &error);
    }
    if (rehearsal->is_sound &&
        (status != STATUS_OK || is_last || rehearsal->tick % TICKS_PER_RESTORE == 0) &&
        renew_twin(rehearsal, &error) != STATUS_OK) {
        note_error(rehearsal, &error);
        rehearsal->is_sound = false;
    }
}

static Status play_match(Rehearsal *rehearsal, uint32_t ticks, Error *error) {
    const MatchOptions options = {.seed = rehearsal->script.seed, .observer = &rehearsal->observer};
    Status status = match_create(rehearsal->script.game, &options, &rehearsal->cast.match, error);
    while (status == STATUS_OK && (status = audit(rehearsal, error)) == STATUS_OK) {
        const bool is_last = rehearsal->tick == ticks || match_finished(rehearsal->cast.match);
        tend_twin(rehearsal, is_last);
        if (is_last) {
            break;
        }
        rehearsal->tick++;
        status = advance(&rehearsal->script, &rehearsal->cast, error);
    }
    return status;
}

void check_play(const Game *game, const CheckOptions *options, CheckResult *result) {
    const GameInfo *info = game_info(game);
    const uint32_t ticks = options->ticks ? options->ticks : CHECK_SECONDS * info->tick_rate;
    const bool takes_every_seat = options->bots == 0 || options->bots > info->max_players;
    Rehearsal rehearsal = {
        .script = {.game = game,
                   .seed = options->seed,
                   .bots = takes_every_seat ? info->max_players : options->bots,
                   .ticks_per_act = ticks / ACTS + 1},
        .result = result,
        .observer = {.context = &rehearsal, .on_error = note_error},
        .twin_observer = {.on_error = ignore_error},
    };
    Status status = STATUS_OK;
    for (int count = 0; status == STATUS_OK && count < MATCHES_MAX && result->ticks < ticks;
         count++, rehearsal.script.seed++) {
        rehearsal.cast = (Cast){0};
        rehearsal.tick = 0;
        rehearsal.is_sound = true;
        Error error;
        status = play_match(&rehearsal, ticks - result->ticks, &error);
        if (status != STATUS_OK) {
            note_error(&rehearsal, &error);
        }
        result->ticks += rehearsal.tick;
        // The rules ended that match, so the next gets through all the acts in the same time.
        rehearsal.script.ticks_per_act = rehearsal.tick / ACTS + 1;
        dismiss_twin(&rehearsal);
        match_destroy(rehearsal.cast.match);
    }
    array_free(&rehearsal.suspects);
}
