// What a fleet's parts hear from Kubernetes, from Agones and from each other, and the deeds that
// they store. The input's first letter says which the rest is.
#include <stdlib.h>

#include "server/agones/conduct.h"
#include "server/cluster/kube_json.h"
#include "server/gateway/gazetteer.h"
#include "server/handover/deed.h"
#include "server/retirement/vacancy.h"
#include "shared/base/utf8.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/tape.h"

enum { CHORES_MAX = 2 * MEMBERSHIP_MATCHES_MAX };

static KubeAnswer read_reply(KubeQuestion question, int status, Tape input) {
    char *body = calloc(1, input.size + 1);
    REQUIRE(body);
    memcpy(body, input.bytes, input.size);
    KubeAnswer answer = {.question = question};
    kube_json_read_reply(&(WebReply){status, "", body, input.size}, &answer);
    free(body);
    REQUIRE(!strpbrk(answer.failure, "\r\n\033"));
    REQUIRE(answer.outcome == KUBE_DONE || answer.outcome == KUBE_NONE || answer.failure[0]);
    return answer;
}

static void try_allocation(Tape input) {
    const KubeAnswer answer = read_reply(KUBE_PLACE, 201, input);
    if (answer.outcome == KUBE_DONE) {
        REQUIRE(answer.server.name[0] && answer.server.address.host && answer.server.address.port);
    }
    REQUIRE(read_reply(KUBE_PLACE, 403, input).outcome == KUBE_FAILED);
}

static void check_gazetteer(Gazetteer *gazetteer, double now) {
    const Listing *listing = &gazetteer->listing;
    REQUIRE(listing->match_count <= LISTING_MATCHES_MAX);
    for (uint32_t i = 0; i < listing->match_count; i++) {
        REQUIRE(listing->matches[i].game < listing->game_count && listing->matches[i].id);
    }
    for (int i = 0; i < 4; i++) {
        const VenueWish wish = {GAZETTEER_NO_GAME, i & 1, i & 2 ? "s0" : "", false};
        Venue *venue = gazetteer_choose(gazetteer, &wish);
        if (venue) {
            REQUIRE(venue->game < gazetteer->game_count && venue->server.address.port);
            REQUIRE(gazetteer_find_number(gazetteer, venue->number) == venue);
            venue->players += !wish.spectates;
            venue->touched_at = now;
        }
    }
}

// One after another, with a form feed between them.
static void try_censuses(Tape input) {
    const GameInfo duel = {.name = "duel", .max_players = 2};
    Gazetteer gazetteer = {.games = (const GameInfo *[]){&duel}, .game_count = 1};
    for (int now = 0; input.size > 0; now += 3) {
        KubeAnswer answer = read_reply(KUBE_LIST, 200, tape_until(&input, '\f'));
        REQUIRE(gazetteer_update(&gazetteer, &answer.census, now));
        check_gazetteer(&gazetteer, now);
        census_free(&answer.census);
    }
    gazetteer_free(&gazetteer);
}

// Each chore becomes JSON, which has to be UTF-8.
static void do_chores(Conduct *conduct, double now) {
    Tenant tenant = {.value = "duel/7", .game = "duel"};
    const Tenants tenants = {.items = &tenant, .count = 1};
    conduct_review(conduct, &(Vitals){&tenants, .is_healthy = true, .is_emptied = true}, now);
    Chore chore;
    for (int count = 0; conduct_next_chore(conduct, now, &chore); count++) {
        REQUIRE(count < CHORES_MAX && utf8_is_valid(chore.text, strlen(chore.text)));
    }
}

static void try_watch(Tape input) {
    Conduct *conduct;
    Error error;
    REQUIRE(conduct_create(&(ConductOptions){0}, &conduct, &error) == STATUS_OK);
    for (int now = 1; input.size > 0; now += 7) {
        const Tape line = tape_until(&input, '\n');
        Sighting sighting;
        if (sighting_decode((const char *)line.bytes, line.size, &sighting, &error) == STATUS_OK) {
            conduct_see(conduct, &sighting, now);
            sighting_free(&sighting);
        }
        do_chores(conduct, now);
    }
    conduct_destroy(conduct);
}

static void try_deed(Tape input) {
    Deed deed, again;
    Error error;
    if (deed_decode(input.bytes, input.size, &deed, &error) != STATUS_OK) {
        return;
    }
    Writer writer = writer_growing(input.size + 64);
    deed_encode(&deed, &writer);
    REQUIRE(deed_decode(writer.bytes, writer.size, &again, &error) == STATUS_OK);
    REQUIRE(again.kind == deed.kind && again.match_id == deed.match_id);
    REQUIRE(address_equal(again.target, deed.target) && again.luggage_size == deed.luggage_size);
    free(writer.bytes);
}

static void try_vacancy(Tape input) {
    const TransportEvent event = {.kind = TRANSPORT_MESSAGE,
                                  .channel = CHANNEL_DOWNLOAD,
                                  .bytes = input.bytes,
                                  .size = input.size};
    VacancyQuestion question;
    if (vacancy_read_question(&event, &question)) {
        KubeAvoided avoided = {.count = 1};
        memcpy(avoided.names[0], question.server, sizeof question.server);
        char *request = kube_json_allocation(KUBE_PLACE, "fleet", question.value, &avoided);
        REQUIRE(request);
        free(request);
    }
    VacancyAnswer answer;
    if (vacancy_read_answer(&event, &answer) && answer.verdict == VACANCY_FOUND) {
        REQUIRE(answer.address.host && answer.address.port);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Tape input = {data, size};
    switch (tape_byte(&input)) {
    case 'a':
        try_allocation(input);
        break;
    case 'c':
        try_censuses(input);
        break;
    case 'w':
        try_watch(input);
        break;
    case 'd':
        try_deed(input);
        break;
    default:
        try_vacancy(input);
    }
    return 0;
}
