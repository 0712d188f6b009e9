// juggler-server check: lists every problem in a game.
#pragma once

int check_main(int argc, char **argv);
