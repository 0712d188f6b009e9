// Players and retiring servers say what they like to a gateway, while Kubernetes answers, fails or
// stays silent. The porch checks every reply, and nobody may be left waiting.
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/steady_random.h"
#include "tests/fuzz/tape.h"
#include "tests/server/gateway/porch.h"

enum { STEPS_MAX = 24 };

static void say(Porch *porch, const Caller *caller, Channel channel, Tape *tape) {
    const Tape message = tape_span(tape, tape_byte(tape));
    if (message.size > 0) {
        transport_send(caller->transport, caller->peer, channel, message.bytes, message.size);
    }
    porch_run(porch, 0.02);
}

// With what an earlier caller was given, which no input could make up.
static void follow(Porch *porch, const Caller *earlier, bool has_ticket) {
    Hello hello = {.match_id = earlier->referral.number};
    memcpy(hello.code, earlier->referral.code, sizeof hello.code);
    if (has_ticket) {
        porch_return(porch, earlier);
    } else {
        porch_call(porch, hello);
    }
}

// A step is a letter, a byte that picks a caller or a variant, and what the letter needs.
static void take_step(Porch *porch, Tape *tape) {
    const uint8_t letter = tape_byte(tape), choice = tape_byte(tape);
    const Caller *caller = &porch->callers[choice % porch->caller_count];
    const uint32_t server = choice % PORCH_SERVERS;
    const bool has_room = porch->servers[server].value_count < PORCH_MATCHES_MAX;
    if (letter == 'p') {
        say(porch, porch_connect(porch, NULL), CHANNEL_CONTROL, tape);
    } else if (letter == 's') {
        say(porch, porch_connect(porch, &porch->keys), CHANNEL_DOWNLOAD, tape);
    } else if (letter == 'm') {
        say(porch, caller, (Channel)(choice >> 6), tape);
    } else if (letter == 'f' || letter == 'r') {
        follow(porch, caller, letter == 'r');
    } else if (letter == 'b') {
        transport_disconnect(caller->transport, caller->peer, DISCONNECT_LEFT);
    } else if (letter == 'a' && porch->question_count > 0 && has_room) {
        porch_answer(porch, (KubeOutcome)(choice / 2 % (KUBE_FAILED + 1)), server);
    } else if (letter == 'h' && has_room) {
        porch_host(porch, server, choice / 2 % 2, 1 + choice / 4 % 4, choice / 16 % 5);
    } else if (letter == 'e') {
        porch->servers[server].value_count = porch->servers[server].match_count = 0;
    } else if (letter == 'k') {
        porch->is_api_down = choice % 2;
    } else if (letter == 't') {
        porch->now += choice / 32.0;
        porch_run(porch, 0.02);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    steady_random_restart();
    void *state;
    porch_set_up(&state);
    Porch *porch = state;
    porch_connect(porch, NULL);
    Tape tape = {data, size};
    for (int i = 0; i < STEPS_MAX && tape.size > 0; i++) {
        take_step(porch, &tape);
    }
    porch_run(porch, 0.05);
    porch->now += GATEWAY_WAIT_SECONDS;
    porch_run(porch, 0.05);
    uint32_t servers = 0;
    for (uint32_t i = 0; i < porch->caller_count; i++) {
        servers += public_key_equal(&porch->callers[i].keys.public_key, &porch->keys.public_key);
    }
    REQUIRE(gateway_figures(porch->gateway).visitors <= servers);
    porch_tear_down(&state);
    return 0;
}
