// `juggler-server ticket`: makes a back end's key, and the tickets that it signs.
#pragma once

int ticket_main(int argc, char **argv);
