#include "tests/server/gateway/porch.h"

#include <stdlib.h>

#include "tests/support/testing.h"

static const Address ENTRANCE = {0x0A000001, 7460};
static const double STEP_SECONDS = 0.01, TRIP_SECONDS = 0.05;

static bool ask(void *context, KubeQuestion question, const char *value, const KubeAvoided *avoided,
                uint64_t tag) {
    Porch *porch = context;
    if (question == KUBE_LIST) {
        porch->census_tag = tag;
        porch->censuses++;
        return true;
    }
    assert_that(porch->question_count < PORCH_QUESTIONS_MAX);
    Question *asked = &porch->questions[porch->question_count++];
    *asked = (Question){.question = question, .tag = tag};
    if (avoided) {
        asked->avoided = *avoided;
    }
    snprintf(asked->value.text, sizeof asked->value.text, "%s", value);
    return true;
}

static double wall_seconds(void *context) {
    return PORCH_EPOCH + ((Porch *)context)->now;
}

void porch_restart(Porch *porch) {
    gateway_destroy(porch->gateway);
    porch->census_tag = porch->question_count = 0;
    Error error;
    assert_ok(gateway_create(&porch->options, &porch->gateway, &error), &error);
}

int porch_set_up(void **state) {
    Porch *porch = *state = calloc(1, sizeof *porch);
    assert_that(porch);
    porch->network = network_create(1);
    porch->host = 0x0A010101;
    porch->keys = membership_keys((const uint8_t[MEMBERSHIP_SECRET_BYTES]){1});
    porch->infos[0] = (GameInfo){.name = "duel", .title = "Duel", .max_players = 2};
    porch->infos[1] = (GameInfo){.name = "party", .title = "Party", .max_players = 4};
    for (uint32_t i = 0; i < PORCH_SERVERS; i++) {
        porch->games[i] = &porch->infos[i];
        porch->servers[i] = (CensusEntry){
            .server = {{'s', (char)('0' + i)}, {0x0A000002, (uint16_t)(PORCH_FIRST_PORT + i)}},
            .capacity = PORCH_MATCHES_MAX,
            .values = porch->values[i],
            .matches = porch->matches[i]};
    }
    porch->options = (GatewayOptions){.transport = network_listen(porch->network, ENTRANCE),
                                      .keys = &porch->keys,
                                      .games = porch->games,
                                      .game_count = COUNT_OF(porch->games),
                                      .name = "Porch",
                                      .ask = ask,
                                      .wall_seconds = wall_seconds,
                                      .context = porch};
    network_set_keys(porch->options.transport, &porch->keys);
    porch_restart(porch);
    porch_run(porch, TRIP_SECONDS);
    return 0;
}

int porch_tear_down(void **state) {
    Porch *porch = *state;
    gateway_destroy(porch->gateway);
    admission_destroy(porch->options.admission);
    network_destroy(porch->network);
    free(porch);
    return 0;
}

static void hear(const Porch *porch, Caller *caller, const TransportEvent *event) {
    if (event->kind != TRANSPORT_MESSAGE || vacancy_read_answer(event, &caller->vacancy)) {
        return;
    }
    Unpacker unpacker = {0};
    uint32_t kind = 0;
    bool failed = false;
    Reader reader = message_open(&unpacker, event->bytes, event->size, &kind, &failed);
    if (kind == MESSAGE_REDIRECT) {
        caller->is_redirected = true;
        message_read_redirect(&reader, &caller->redirect);
        assert_true(referral_open(&caller->redirect.ticket, &porch->keys, &caller->keys.public_key,
                                  &caller->referral));
    } else if (kind == MESSAGE_REFUSAL) {
        caller->is_refused = true;
        message_read_refusal(&reader, &caller->refusal);
    } else {
        listing_read(&reader, kind, &caller->listing);
    }
    reader_free_unpacker(&unpacker);
    assert_false(failed);
}

static void step(Porch *porch) {
    const double now = porch->now += STEP_SECONDS;
    if (porch->census_tag) {
        const KubeAnswer answer = {.tag = porch->census_tag,
                                   .question = KUBE_LIST,
                                   .outcome = porch->is_api_down ? KUBE_FAILED : KUBE_DONE,
                                   .census = {porch->servers, PORCH_SERVERS}};
        porch->census_tag = 0;
        gateway_take_answer(porch->gateway, &answer, now);
    }
    transport_receive(porch->options.transport, now);
    for (TransportEvent event; transport_next(porch->options.transport, &event);) {
        gateway_handle(porch->gateway, &event, now);
    }
    gateway_advance(porch->gateway, now);
    transport_flush(porch->options.transport, now);
    for (Caller *caller = porch->callers; caller < porch->callers + porch->caller_count; caller++) {
        transport_receive(caller->transport, now);
        for (TransportEvent event; transport_next(caller->transport, &event);) {
            hear(porch, caller, &event);
        }
        transport_flush(caller->transport, now);
    }
}

void porch_run(Porch *porch, double seconds) {
    for (const double end = porch->now + seconds; porch->now < end;) {
        step(porch);
    }
}

Caller *porch_connect(Porch *porch, const KeyPair *keys) {
    assert_that(porch->caller_count < PORCH_CALLERS_MAX);
    Caller *caller = &porch->callers[porch->caller_count++];
    caller->keys = keys ? *keys : network_keys(porch->caller_count);
    caller->transport = network_client(porch->network);
    network_change_address(caller->transport,
                           (Address){porch->host, (uint16_t)porch->caller_count});
    caller->peer = transport_connect_as(caller->transport, ENTRANCE, &caller->keys, NULL);
    porch_run(porch, TRIP_SECONDS);
    return caller;
}

Caller *porch_call_as(Porch *porch, const KeyPair *keys, Hello hello) {
    Caller *caller = porch_connect(porch, keys);
    hello.version = hello.version ? hello.version : PROTOCOL_VERSION;
    caller->hello = hello;
    message_send_hello(caller->transport, caller->peer, &hello);
    porch_run(porch, TRIP_SECONDS);
    return caller;
}

Caller *porch_call(Porch *porch, Hello hello) {
    return porch_call_as(porch, NULL, hello);
}

Caller *porch_return(Porch *porch, const Caller *unseated) {
    Hello hello = unseated->hello;
    hello.ticket = unseated->redirect.ticket;
    return porch_call_as(porch, &unseated->keys, hello);
}

static void add_value(Porch *porch, uint32_t server, MatchValue value) {
    assert_that(porch->servers[server].value_count < PORCH_MATCHES_MAX);
    porch->values[server][porch->servers[server].value_count++] = value;
}

Question porch_answer(Porch *porch, KubeOutcome outcome, uint32_t server) {
    assert_that(porch->question_count > 0);
    const Question asked = porch->questions[0];
    memmove(porch->questions, porch->questions + 1, --porch->question_count * sizeof asked);
    if (outcome == KUBE_DONE && asked.question == KUBE_PLACE) {
        add_value(porch, server, asked.value);
    }
    const KubeAnswer answer = {asked.tag,
                               asked.question,
                               asked.value,
                               outcome,
                               porch->servers[server].server,
                               .failure = "it is out of order"};
    gateway_take_answer(porch->gateway, &answer, porch->now);
    porch_run(porch, TRIP_SECONDS);
    return asked;
}

Occupancy *porch_host(Porch *porch, uint32_t server, uint32_t game, uint32_t number,
                      uint32_t players) {
    const GameInfo *info = porch->games[game];
    add_value(porch, server, membership_public_value(info->name, number));
    Occupancy *match = &porch->matches[server][porch->servers[server].match_count++];
    *match = (Occupancy){.number = number, .players = players, .max_players = info->max_players};
    memcpy(match->game, info->name, sizeof match->game);
    return match;
}
