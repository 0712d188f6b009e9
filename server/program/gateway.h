// juggler-server gateway
#pragma once

int gateway_main(int argc, char **argv);
