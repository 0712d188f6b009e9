#include "server/program/check.h"
#include "server/program/gateway.h"
#include "server/program/health.h"
#include "server/program/run.h"
#include "server/program/serve.h"
#include "server/program/test.h"
#include "server/program/ticket.h"
#include "server/program/verify.h"
#include "shared/base/arguments.h"

int main(int argc, char **argv) {
    static const Verb verbs[] = {
        {"serve", "Host games for clients to join", serve_main},
        {"gateway", "Be the one address of a fleet on Kubernetes", gateway_main},
        {"run", "Run one match with no network, as fast as it can", run_main},
        {"check", "Play a game with bots, and list every problem in it", check_main},
        {"test", "Run a game's own tests", test_main},
        {"verify", "Play a recording's inputs again, and compare hashes", verify_main},
        {"health", "Ask a running server whether it is healthy", health_main},
        {"ticket", "Make a signed ticket that lets a player in, or its key", ticket_main},
    };
    static const Program program = {
        .name = "juggler-server",
        .summary = "Hosts multiplayer 2D games. A game is a folder of Lua rules and art.",
        .examples = "juggler-server serve\n"
                    "juggler-server run spaceship --ticks 3600 --bots 4\n"
                    "juggler-server check ./my-game\n",
        .verbs = verbs,
        .verb_count = COUNT_OF(verbs),
    };
    return arguments_run_verb(&program, argc, argv);
}
