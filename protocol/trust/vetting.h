// What a server and a gateway both ask of a newcomer, so that they refuse alike. False fills in
// `refusal`.
#pragma once

#include "protocol/message.h"
#include "protocol/trust/admission.h"

bool vetting_check_version(const Hello *hello, Refusal *refusal);

// `*pass` is all zero unless one let the peer in.
bool vetting_check_credentials(Admission *admission, const PeerInfo *peer,
                               const Credentials *credentials, double wall_seconds, Pass *pass,
                               Refusal *refusal);

// Gives the hello the name, game and match that the pass has, unless it asks for another game or
// match.
bool vetting_hold_to_pass(const Pass *pass, Hello *hello, Refusal *refusal);
