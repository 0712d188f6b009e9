// The gateway's questions to Kubernetes: when they are asked, and who hears the answers.
#include <sodium.h>
#include <string.h>

#include "server/gateway/gateway_parts.h"

enum { RETRY_MS_MIN = 20, RETRY_MS_SPREAD = 200, COMPLAINT_SECONDS = 10 };

static const double HURRIED_CENSUS_SECONDS = 0.5; // Between them, while a player waits for one.

Request *requests_add(Gateway *gateway, KubeQuestion question, const char *value) {
    for (uint32_t i = 0; question == KUBE_FIND && i < gateway->requests.count; i++) {
        Request *twin = &gateway->requests.items[i];
        if (twin->question == KUBE_FIND && strcmp(twin->value.text, value) == 0) {
            return twin;
        }
    }
    Request request = {.tag = ++gateway->last_tag,
                       .question = question,
                       .ask_at = gateway->now,
                       .deadline = gateway->now + GATEWAY_WAIT_SECONDS};
    snprintf(request.value.text, sizeof request.value.text, "%s", value);
    return gateway->requests.count < GATEWAY_REQUESTS_MAX && array_push(&gateway->requests, request)
               ? &gateway->requests.items[gateway->requests.count - 1]
               : NULL;
}

static void fail_move(Gateway *gateway, PeerId mover, uint32_t serial, const char *reason) {
    VacancyAnswer reply = {.serial = serial, .verdict = VACANCY_FAILED};
    snprintf(reply.reason, sizeof reply.reason, "%.*s", (int)sizeof reply.reason - 1, reason);
    vacancy_answer(gateway->options.transport, mover, &reply);
}

void requests_add_move(Gateway *gateway, PeerId mover, const VacancyQuestion *question) {
    if (!question->value[0] || strlen(question->value) >= MEMBERSHIP_VALUE_BYTES) {
        fail_move(gateway, mover, question->serial, "the match's value is empty or too long");
        return;
    }
    Request *request = requests_add(gateway, KUBE_PLACE, question->value);
    if (request) {
        request->mover = mover;
        request->move = *question;
        memcpy(request->shunned, question->avoid, sizeof request->shunned);
    } else {
        fail_move(gateway, mover, question->serial, "the gateway is too busy");
    }
}

static void conclude_move(Gateway *gateway, const Request *request, const KubeAnswer *answer) {
    VacancyAnswer reply = {.serial = request->move.serial, .verdict = VACANCY_NO_ROOM};
    if (answer->outcome == KUBE_BUSY || answer->outcome == KUBE_FAILED) {
        fail_move(gateway, request->mover, reply.serial, answer->failure);
        return;
    }
    if (answer->outcome == KUBE_DONE) {
        if (strcmp(answer->server.name, request->move.server) == 0) {
            fail_move(gateway, request->mover, reply.serial,
                      "Agones does not yet know that this server is retiring");
            return;
        }
        reply.verdict = VACANCY_FOUND;
        reply.address = answer->server.address;
        memcpy(reply.server, answer->server.name, sizeof reply.server);
        gateway->figures.moves_placed++;
    }
    vacancy_answer(gateway->options.transport, request->mover, &reply);
}

static void conclude(Gateway *gateway, uint32_t place, const KubeAnswer *answer) {
    Request *requests = gateway->requests.items;
    const Request request = requests[place];
    memmove(&requests[place], &requests[place + 1],
            (--gateway->requests.count - place) * sizeof request);
    if (request.mover) {
        conclude_move(gateway, &request, answer);
    } else {
        usher_conclude(gateway, &request, answer);
    }
}

static void ask_for_census(Gateway *gateway) {
    const GatewayOptions *options = &gateway->options;
    const double gap = gateway->wants_census ? HURRIED_CENSUS_SECONDS : GATEWAY_CENSUS_SECONDS;
    if (!gateway->census_tag && gateway->now >= gateway->census_asked_at + gap &&
        options->ask(options->context, KUBE_LIST, NULL, NULL, gateway->last_tag + 1)) {
        gateway->census_tag = ++gateway->last_tag;
        gateway->census_asked_at = gateway->now;
        gateway->wants_census = false;
    }
}

static bool ask_for(const Gateway *gateway, const Request *request) {
    KubeAvoided avoided = {0};
    const char *const names[] = {request->move.server, request->shunned};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i][0]) {
            memcpy(avoided.names[avoided.count++], names[i], sizeof *avoided.names);
        }
    }
    return gateway->options.ask(gateway->options.context, request->question, request->value.text,
                                avoided.count ? &avoided : NULL, request->tag);
}

void requests_advance(Gateway *gateway) {
    ask_for_census(gateway);
    bool has_room = true;
    for (uint32_t i = 0; i < gateway->requests.count;) {
        Request *request = &gateway->requests.items[i];
        if (!request->is_asked && gateway->now >= request->deadline) {
            conclude(gateway, i,
                     &(KubeAnswer){.outcome = KUBE_BUSY, .failure = "Kubernetes is too busy"});
            continue;
        }
        if (has_room && !request->is_asked && gateway->now >= request->ask_at) {
            has_room = request->is_asked = ask_for(gateway, request);
        }
        i++;
    }
}

static void take_census(Gateway *gateway, const KubeAnswer *answer) {
    const bool is_good =
        answer->outcome == KUBE_DONE &&
        gazetteer_update(&gateway->gazetteer, &answer->census, gateway->census_asked_at);
    if (is_good) {
        if (gateway->has_lost_api || !gateway->figures.has_census) {
            log_write(gateway->options.log, LOG_INFO, "Kubernetes lists the fleet; servers %zu",
                      answer->census.count);
        }
        gateway->figures.has_census = true;
        gateway->figures.census_at = gateway->census_asked_at;
    }
    gateway->has_lost_api = !is_good;
    gateway->census_tag = 0;
    for (uint32_t i = 0; i < gateway->visitors.count; i++) {
        Visitor *visitor = &gateway->visitors.items[i];
        if (visitor->state == VISITOR_ON_CENSUS &&
            (visitor->tag < answer->tag ||
             (!visitor->hello.match_id && !visitor->hello.spectate))) {
            visitor->has_fresh_census = true;
            usher_decide(gateway, visitor);
        }
    }
}

static void complain(Gateway *gateway, const KubeAnswer *answer) {
    const bool is_trouble = answer->outcome == KUBE_FAILED ||
                            (answer->outcome == KUBE_BUSY && answer->question == KUBE_LIST);
    const bool lacks_room = answer->outcome == KUBE_NONE && answer->question == KUBE_PLACE;
    if ((is_trouble || lacks_room) && gateway->now >= gateway->next_complaint) {
        gateway->next_complaint = gateway->now + COMPLAINT_SECONDS;
        log_write(gateway->options.log, LOG_WARNING, "%s",
                  lacks_room ? "no server has room for another match; let the fleet grow"
                             : answer->failure);
    }
}

void gateway_take_answer(Gateway *gateway, const KubeAnswer *answer, double now) {
    gateway->now = now;
    gateway->figures.answers[answer->outcome]++;
    complain(gateway, answer);
    if (answer->tag == gateway->census_tag) {
        take_census(gateway, answer);
        return;
    }
    for (uint32_t i = 0; i < gateway->requests.count; i++) {
        Request *request = &gateway->requests.items[i];
        if (request->tag != answer->tag) {
            continue;
        }
        // A placing that failed is not asked again: it may have been done, and would be done twice.
        if (answer->outcome == KUBE_BUSY) {
            request->is_asked = false;
            request->ask_at = now + (RETRY_MS_MIN + randombytes_uniform(RETRY_MS_SPREAD)) / 1000.0;
        } else if (answer->outcome == KUBE_NONE && request->shunned[0]) {
            request->is_asked = false;
            request->shunned[0] = 0;
        } else {
            conclude(gateway, i, answer);
        }
        return;
    }
}
