#include "protocol/trust/vetting.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

PRINTF_LIKE(3, 4)
static bool refuse(Refusal *refusal, RefusalReason reason, const char *format, ...) {
    refusal->reason = reason;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->text, sizeof refusal->text, format, arguments);
    va_end(arguments);
    return false;
}

bool vetting_check_version(const Hello *hello, Refusal *refusal) {
    const uint32_t version = hello->version;
    return version == PROTOCOL_VERSION ||
           refuse(refusal, REFUSAL_OTHER_VERSION,
                  "the server speaks protocol version %d and this client version %" PRIu32
                  "; update the %s",
                  PROTOCOL_VERSION, version, version < PROTOCOL_VERSION ? "client" : "server");
}

static RefusalReason reason_for(AdmissionVerdict verdict) {
    switch (verdict) {
    case ADMISSION_NEEDS_PASSWORD:
    case ADMISSION_WRONG_PASSWORD:
        return REFUSAL_PASSWORD;
    case ADMISSION_TOO_MANY_GUESSES:
        return REFUSAL_TOO_MANY_TRIES;
    default:
        return REFUSAL_PASS;
    }
}

bool vetting_check_credentials(Admission *admission, const PeerInfo *peer,
                               const Credentials *credentials, double wall_seconds, Pass *pass,
                               Refusal *refusal) {
    const AdmissionRequest request = {.identity = peer->key,
                                      .address = peer->address,
                                      .password = credentials->password,
                                      .pass = credentials->pass,
                                      .pass_size = strlen(credentials->pass),
                                      .wall_seconds = wall_seconds};
    const AdmissionResult result = admission_check(admission, &request);
    *pass = result.pass;
    return result.verdict == ADMISSION_GRANTED ||
           refuse(refusal, reason_for(result.verdict), "%s", result.text);
}

bool vetting_hold_to_pass(const Pass *pass, Hello *hello, Refusal *refusal) {
    if (pass->game[0] && hello->game[0] && strcasecmp(pass->game, hello->game) != 0) {
        return refuse(refusal, REFUSAL_PASS, "the ticket is for the game %s, not %s", pass->game,
                      hello->game);
    }
    if (pass->match_id && hello->match_id && pass->match_id != hello->match_id) {
        return refuse(refusal, REFUSAL_PASS, "the ticket is for match %" PRIu32 ", not %" PRIu32,
                      pass->match_id, hello->match_id);
    }
    if (pass->name[0]) {
        memcpy(hello->name, pass->name, sizeof hello->name);
    }
    if (pass->game[0]) {
        memcpy(hello->game, pass->game, sizeof hello->game);
    }
    if (pass->match_id) {
        hello->match_id = pass->match_id;
        hello->code[0] = 0;
    }
    return true;
}
