// `juggler-server verify`: replays a recording, and compares its hashes.
#pragma once

int verify_main(int argc, char **argv);
