#include <SDL.h> // On some systems, SDL has to wrap main().

#include "client/program/verbs.h"
#include "client/starter/starter.h"
#include "shared/base/arguments.h"

int main(int argc, char **argv) {
    static const Verb verbs[] = {
        {"menu", "Find a server and a match; the default", verbs_menu},
        {"new", "Make a working game in a new folder", starter_command},
        {"play", "Start a server for a game, and join it", verbs_play},
        {"join", "Join a match on a server", verbs_join},
        {"watch", "Play a recording of a match", verbs_watch},
        {"identity", "Print the key that servers know you by", verbs_identity},
        {"view", "Show a map, tileset, sheet, emitter or image", verbs_view},
        {"pack", "Pack a folder of images into atlas pages", verbs_pack},
    };
    static const Program program = {
        .name = "juggler",
        .summary = "Plays any Juggler game.",
        .examples = "juggler\n"
                    "juggler new my-game\n"
                    "juggler play spaceship --bots 3\n"
                    "juggler join 192.168.1.20 --name Comet\n"
                    "juggler watch match.jgr\n"
                    "juggler view level1.tmx\n"
                    "juggler pack hero.atlas -o sheets\n",
        .verbs = verbs,
        .verb_count = COUNT_OF(verbs),
    };
    return argc == 1 ? verbs_menu(argc, argv) : arguments_run_verb(&program, argc, argv);
}
