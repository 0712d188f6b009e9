// `juggler-server health`: asks a running server for /healthz, where there is no curl to do it.
#pragma once

int health_main(int argc, char **argv);
