// `juggler-server run`: one match with no network, as fast as it can go.
#pragma once

int run_main(int argc, char **argv); // `argv[0]` is the verb. Returns the exit status.
