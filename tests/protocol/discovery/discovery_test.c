// Nothing here broadcasts: tests/system/lan_test.c does that, in networks of its own.
#include "protocol/discovery/discovery.h"

#include <netinet/in.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "protocol/discovery/scanner.h"
#include "shared/base/random.h"
#include "tests/support/testing.h"

static Advert sample(void) {
    return (Advert){.version = PROTOCOL_VERSION,
                    .name = "Zoë's",
                    .key = {{9, [31] = 8}},
                    .port = 7460,
                    .players = 5,
                    .matches = 2,
                    .takes_pass = true,
                    .game_total = 3,
                    .game_count = 2,
                    .games = {{"arena", "Arena", 5, 2}, {"ships", "Ships", 0, 0}}};
}

static Advert round_trip(const Advert *advert) {
    uint8_t query[DISCOVERY_QUERY_BYTES], reply[DISCOVERY_QUERY_BYTES];
    discovery_encode_query(0x0102030405060708, query);
    const size_t size = discovery_answer(advert, query, sizeof query, reply);
    uint64_t token;
    Advert read;
    assert_true(discovery_decode_reply(reply, size, &token, &read));
    assert_int_equal(token, 0x0102030405060708);
    // Or two servers could be set answering each other.
    assert_int_equal(discovery_answer(advert, reply, sizeof reply, query), 0);
    return read;
}

static void an_advert_arrives_whole_and_its_text_clean(void **state) {
    (void)state;
    const Advert advert = sample();
    Advert read = round_trip(&advert);
    assert_string_equal(read.name, advert.name);
    assert_true(public_key_equal(&read.key, &advert.key));
    assert_true(read.port == 7460 && read.players == 5 && read.matches == 2);
    assert_true(read.takes_pass && !read.takes_password && read.version == PROTOCOL_VERSION);
    assert_true(read.game_total == 3 && read.game_count == 2);
    assert_memory_equal(read.games, advert.games, sizeof read.games);

    uint8_t query[DISCOVERY_QUERY_BYTES], reply[DISCOVERY_QUERY_BYTES];
    discovery_encode_query(1, query);
    const size_t size = discovery_answer(&advert, query, sizeof query, reply);
    uint8_t *name = memmem(reply, size, "Zo", 2);
    assert_that(name);
    name[1] = 0x1B;
    uint64_t token;
    assert_true(discovery_decode_reply(reply, size, &token, &read));
    assert_string_equal(read.name, "Zë's");
}

static void no_reply_is_larger_than_its_query(void **state) {
    (void)state;
    Advert advert = sample();
    advert.game_count = advert.game_total = DISCOVERY_GAMES_MAX;
    for (int i = 0; i < DISCOVERY_GAMES_MAX; i++) {
        memset(advert.games[i].name, 'n', sizeof advert.games[i].name - 1);
        memset(advert.games[i].title, 't', sizeof advert.games[i].title - 1);
    }
    uint8_t query[DISCOVERY_QUERY_BYTES];
    discovery_encode_query(1, query);
    for (size_t size = 1; size <= sizeof query; size++) {
        uint8_t *reply = malloc(size); // Exact, for the sanitizer.
        const size_t answered = discovery_answer(&advert, query, size, reply);
        free(reply);
        assert_in_range(answered, size >= 100, size);
    }
    const Advert read = round_trip(&advert);
    assert_in_range(read.game_count, 5, DISCOVERY_GAMES_MAX - 1);
    assert_int_equal(read.game_total, DISCOVERY_GAMES_MAX);
}

static void a_damaged_reply_is_refused_or_read_within_bounds(void **state) {
    (void)state;
    const Advert advert = sample();
    uint8_t query[DISCOVERY_QUERY_BYTES], reply[DISCOVERY_QUERY_BYTES];
    discovery_encode_query(1, query);
    const size_t size = discovery_answer(&advert, query, sizeof query, reply);
    uint64_t token;
    Advert read;
    for (size_t cut = 0; cut < size; cut++) {
        assert_false(discovery_decode_reply(reply, cut, &token, &read));
    }
    Random random = {6};
    for (int round = 0; round < 5000; round++) {
        uint8_t damaged[DISCOVERY_QUERY_BYTES];
        memcpy(damaged, reply, size);
        damaged[random_below(&random, size)] = (uint8_t)random_next(&random);
        if (discovery_decode_reply(damaged, size, &token, &read)) {
            assert_true(read.game_count <= 2 && read.game_count <= read.game_total);
        }
    }
}

typedef struct {
    int socket;
    Address address;
    Advert advert;
} Responder;

static Responder responder_for(Scanner *scanner, Advert advert) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(ADDRESS_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int handle = socket(AF_INET, SOCK_DGRAM, 0);
    assert_that(handle >= 0 && bind(handle, (struct sockaddr *)&address, size) == 0);
    assert_int_equal(getsockname(handle, (struct sockaddr *)&address, &size), 0);
    const Responder responder = {handle, {ADDRESS_LOOPBACK, ntohs(address.sin_port)}, advert};
    scanner_ask(scanner, responder.address);
    return responder;
}

// Answers the newest query.
static void respond(const Responder *responder, bool spoils_token) {
    uint8_t query[DISCOVERY_QUERY_BYTES], reply[DISCOVERY_QUERY_BYTES];
    struct sockaddr_in from;
    socklen_t size = sizeof from;
    assert_int_equal(poll(&(struct pollfd){responder->socket, POLLIN, 0}, 1, 60000), 1);
    while (recvfrom(responder->socket, query, sizeof query, MSG_DONTWAIT, (struct sockaddr *)&from,
                    &size) > 0) {
        query[8] ^= spoils_token;
    }
    const size_t answered = discovery_answer(&responder->advert, query, sizeof query, reply);
    assert_int_equal(sendto(responder->socket, reply, answered, 0, (struct sockaddr *)&from, size),
                     answered);
}

static void a_server_is_listed_once_while_it_answers(void **state) {
    (void)state;
    Scanner *scanner;
    Error error;
    assert_ok(scanner_create(&(ScannerOptions){.broadcasts = false}, &scanner, &error), &error);
    Advert sibling = sample();
    sibling.port++;
    const Responder one = responder_for(scanner, sample()), same = responder_for(scanner, sample());
    const Responder other = responder_for(scanner, sibling);
    scanner_update(scanner, 100);
    respond(&one, false);
    respond(&same, false);
    respond(&other, true);
    scanner_update(scanner, 101);
    assert_int_equal(scanner_count(scanner), 1);
    assert_true(address_equal(scanner_server(scanner, 0)->address, one.address));
    assert_true(scanner_server(scanner, 0)->ping_seconds > 0);

    respond(&same, false);
    respond(&other, false);
    scanner_update(scanner, 105); // The first address has fallen silent.
    assert_int_equal(scanner_count(scanner), 2);
    assert_true(address_equal(scanner_server(scanner, 0)->address, same.address));

    respond(&other, false);
    scanner_update(scanner, 105.1 + SCANNER_SILENCE_SECONDS);
    assert_int_equal(scanner_count(scanner), 1);
    assert_true(address_equal(scanner_server(scanner, 0)->address, other.address));
    close(one.socket);
    close(same.socket);
    close(other.socket);
    scanner_destroy(scanner);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_advert_arrives_whole_and_its_text_clean),
        cmocka_unit_test(no_reply_is_larger_than_its_query),
        cmocka_unit_test(a_damaged_reply_is_refused_or_read_within_bounds),
        cmocka_unit_test(a_server_is_listed_once_while_it_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
