// `juggler-server test`: runs a game's own tests.
#pragma once

int test_main(int argc, char **argv);
