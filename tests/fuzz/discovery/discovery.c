// The input is one datagram, read both as a query and as a reply.
#include "protocol/discovery/discovery.h"

#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

static void check_name(const char *name, size_t capacity) {
    REQUIRE(memchr(name, 0, capacity));
    for (; *name; name++) {
        REQUIRE((unsigned char)*name >= ' ' && *name != 0x7f);
    }
}

static void check_advert(const Advert *advert) {
    check_name(advert->name, sizeof advert->name);
    REQUIRE(advert->game_count <= DISCOVERY_GAMES_MAX && advert->game_count <= advert->game_total);
    for (uint32_t i = 0; i < advert->game_count; i++) {
        check_name(advert->games[i].name, sizeof advert->games[i].name);
        check_name(advert->games[i].title, sizeof advert->games[i].title);
    }
}

// The reply has no more room than the query took, and what fits can be read.
static void check_answer(const Advert *advert, const uint8_t *query, size_t size) {
    uint8_t *reply = malloc(size ? size : 1);
    REQUIRE(reply);
    const size_t reply_size = discovery_answer(advert, query, size, reply);
    uint64_t token;
    Advert heard;
    if (reply_size > 0) {
        REQUIRE(discovery_decode_reply(reply, reply_size, &token, &heard));
        REQUIRE(heard.players == advert->players && heard.game_total == advert->game_total);
    }
    free(reply);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Advert ours = {.name = "Den", .game_total = 2, .game_count = 1, .games = {{"a", "A"}}};
    check_answer(&ours, data, size);

    uint64_t token;
    Advert advert;
    if (discovery_decode_reply(data, size, &token, &advert)) {
        check_advert(&advert);
        uint8_t query[DISCOVERY_QUERY_BYTES];
        discovery_encode_query(token, query);
        check_answer(&advert, query, sizeof query);
    }
    return 0;
}
