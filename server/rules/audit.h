// Looks through all that the rules keep for what a save would refuse or lose, and names it by its
// path. It changes nothing that they can see, so it may run even between two of their lines.
#pragma once

#include "server/rules/context.h"

// Reports each stored function and bad key and, if `with_holes`, each list with holes.
MUST_USE Status audit_values(Rules *rules, bool with_holes, SandboxReport *report, void *context,
                             Error *error);

void audit_explain(Rules *rules, Error *error); // Replaces the message with the first, if any.
