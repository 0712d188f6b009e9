// `juggler-server serve`: hosts games until SIGINT or SIGTERM.
#pragma once

int serve_main(int argc, char **argv); // `argv[0]` is the verb. Returns the exit status.
