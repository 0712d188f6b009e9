#include "server/check/scrutiny.h"

#include <stdio.h>
#include <stdlib.h>

#include "server/check/trace.h"

typedef struct {
    const Scrutiny *scrutiny;
    const Writer *before; // The match as it was before the tick; NULL for tick 0.
    bool found;
    uint64_t key;
    char place[TRACE_PLACE_BYTES];
    Error *error;
} Inquiry;

static void keep_first(void *context, const SandboxProblem *problem) {
    Inquiry *inquiry = context;
    if (!inquiry->found) {
        inquiry->found = true;
        inquiry->key = problem->key;
        snprintf(inquiry->place, sizeof inquiry->place, "%s", problem->place);
        error_format(inquiry->error, "%s; %s", problem->what, problem->remedy);
    }
}

static void replay(void *context, RulesObserver *observer) {
    const Inquiry *inquiry = context;
    const Writer *before = inquiry->before;
    const Game *game = inquiry->scrutiny->game;
    const MatchOptions options = {.seed = inquiry->scrutiny->seed, .observer = observer};
    Match *match = NULL;
    Error error;
    Status status = before
                        ? match_restore(game, &options, before->bytes, before->size, &match, &error)
                        : match_create(game, &options, &match, &error);
    if (status == STATUS_OK && before) {
        status = match_tick(match, &error);
    }
    (void)status; // A replay that fails leaves the first guess standing.
    match_destroy(match);
}

static Status audit(const Scrutiny *scrutiny, const Writer *before, uint32_t tick, Error *error) {
    Inquiry inquiry = {.scrutiny = scrutiny, .before = before, .error = error};
    const Status status = rules_audit(scrutiny->observer.rules, false, keep_first, &inquiry, error);
    if (status != STATUS_OK || !inquiry.found) {
        return status;
    }
    trace_problem(inquiry.key, tick, replay, &inquiry, inquiry.place);
    return error_prefix(error, STATUS_INVALID, "%s: ", inquiry.place);
}

Status scrutiny_start(Scrutiny *scrutiny, const Game *game, const MatchOptions *options,
                      Match **out, Error *error) {
    *scrutiny = (Scrutiny){.game = game, .seed = options->seed};
    MatchOptions observed = *options;
    observed.observer = &scrutiny->observer;
    Status status = match_create(game, &observed, out, error);
    status = status == STATUS_OK ? audit(scrutiny, NULL, 0, error) : status;
    if (status != STATUS_OK) {
        match_destroy(*out);
        *out = NULL;
    }
    return status;
}

Status scrutiny_tick(Scrutiny *scrutiny, Match *match, Error *error) {
    Writer before = writer_growing(MATCH_ENCODING_BYTES_MAX);
    Status status = match_encode(match, &before, error);
    if (status == STATUS_OK) {
        status = match_tick(match, error);
    }
    if (status == STATUS_OK) {
        status = audit(scrutiny, &before, match_current_tick(match), error);
    }
    free(before.bytes);
    return status;
}
