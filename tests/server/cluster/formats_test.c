#include <stdlib.h>
#include <string.h>

#include "server/cluster/kube_json.h"
#include "server/cluster/referral.h"
#include "tests/support/testing.h"

static const PublicKey ANN = {{1}}, BOB = {{2}};

static KeyPair fleet_of(uint8_t first) {
    return membership_keys((uint8_t[MEMBERSHIP_SECRET_BYTES]){first});
}

// Old and new servers meet in every update. The figures were worked out apart from this code, from
// docs/fleet-formats.md.
static void the_formats_stay_as_documented(void **state) {
    (void)state;
    const KeyPair fleet = fleet_of(1);
    assert_memory_equal(fleet.public_key.bytes, "\xe1\xe6\x3e\x79\x5e\x5c\x1f\x5e", 8);
    assert_string_equal(membership_private_value(&fleet, "ABC234").text,
                        "private-c4a783ed987ed7fecc8d61162c0aa174");
    const Referral referral = {
        .expires = 258, .server = "s", .may_create = true, .game = "g", .number = 7, .name = "n"};
    const Ticket ticket = referral_sign(&referral, &fleet, &ANN);
    assert_int_equal(ticket.size, 53);
    assert_memory_equal(ticket.bytes,
                        "\x01\x01\x02\x01\x00\x00\x00\x00\x00\x00\x07\x00\x00\x00"
                        "\x73\x00\x67\x00\x00\x6e\x00\x3a\xbc\xb3\x50\x9f\xb3\x5f\x7f",
                        29);
    assert_string_equal(referral_value(&referral, &fleet).text, "g/7");
}

static void only_a_public_value_reads_as_one(void **state) {
    (void)state;
    char game[GAME_NAME_BYTES];
    uint32_t number;
    const MatchValue value = membership_public_value("Café wars", MEMBERSHIP_NUMBER_MAX);
    assert_true(membership_read_public_value(value.text, game, &number));
    const KeyPair fleet = fleet_of(1);
    const MatchValue hidden = membership_private_value(&fleet, "ABC234");
    const MatchValue too_long = {
        "0123456789012345678901234567890123456789012345678901234567890123/1"};
    const char *const others[] = {
        "",          "a",          "a/",   "/1",           "a/0",
        "a/01",      "a/-1",       "a/1x", "a/2147483648", "a/99999999999999999999999",
        hidden.text, too_long.text};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        assert_false(membership_read_public_value(others[i], game, &number));
    }
    assert_string_equal(game, "Café wars");
    assert_int_equal(number, MEMBERSHIP_NUMBER_MAX);
}

static void the_longest_ticket_opens_only_whole_and_for_its_holder(void **state) {
    (void)state;
    const KeyPair fleet = fleet_of(1), other = fleet_of(2);
    Referral sent = {.expires = 1LL << 33, .number = 5}, read;
    memset(sent.server, 's', sizeof sent.server - 1);
    memset(sent.game, 'g', sizeof sent.game - 1);
    memset(sent.code, 'C', sizeof sent.code - 1);
    memset(sent.name, 'n', sizeof sent.name - 1);
    const Ticket ticket = referral_sign(&sent, &fleet, &ANN);
    assert_true(referral_open(&ticket, &fleet, &ANN, &read));
    assert_true(read.expires == sent.expires && read.number == 5 && !read.may_create);
    assert_string_equal(read.server, sent.server);
    assert_string_equal(read.game, sent.game);
    assert_string_equal(read.name, sent.name);
    assert_string_equal(referral_value(&read, &fleet).text,
                        membership_private_value(&fleet, sent.code).text);
    assert_false(referral_has_expired(&read, (double)sent.expires + REFERRAL_SKEW_SECONDS));
    assert_true(referral_has_expired(&read, (double)sent.expires + REFERRAL_SKEW_SECONDS + 1));

    assert_false(referral_open(&ticket, &fleet, &BOB, &read));
    assert_false(referral_open(&ticket, &other, &ANN, &read));
    for (uint32_t i = 0; i < ticket.size; i++) {
        Ticket changed = ticket, cut = ticket;
        changed.bytes[i] ^= 1;
        cut.size = i;
        assert_false(referral_open(&changed, &fleet, &ANN, &read));
        assert_false(referral_open(&cut, &fleet, &ANN, &read));
    }
    assert_string_equal(read.server, "");
}

static void seats_read_back_and_damaged_ones_give_nothing(void **state) {
    (void)state;
    const Occupancy sent[] = {{"a \"b\"", 7, 3, 8, 1, false}, {"c", 0, 2, 2, 0, true}};
    char *text = occupancy_encode(sent, 2);
    assert_string_equal(text, "[1,[[\"a \\\"b\\\"\",7,3,8,1,0],[\"c\",0,2,2,0,1]]]");
    Occupancy *read;
    size_t count;
    assert_that(occupancy_decode(text, &read, &count) && count == 2);
    char *again = occupancy_encode(read, count);
    assert_string_equal(again, text);
    free(again);
    free(text);
    free(read);
    assert_true(occupancy_decode("[1,[]]", &read, &count));
    const char *const damaged[] = {"",
                                   "{}",
                                   "[1]",
                                   "[2,[]]",
                                   "[1,[[\"a\",1,2]]]",
                                   "[1,[[\"a\",1,-2,8,0,0]]]",
                                   "[1,[[1,1,2,8,0,0]]]"};
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        assert_false(occupancy_decode(damaged[i], &read, &count));
        assert_true(!read && count == 0);
    }
}

static KubeAnswer answer_to(KubeQuestion question, int status, const char *body) {
    KubeAnswer answer = {.question = question};
    kube_json_read_reply(&(WebReply){status, "", body, strlen(body)}, &answer);
    return answer;
}

#define NAMED_NODE \
    "\"state\":\"Allocated\",\"address\":\"node.example\",\"ports\":[{\"port\":7001}]"
#define ADDRESSES                                                         \
    ",\"addresses\":[{\"type\":\"InternalIP\",\"address\":\"10.0.0.1\"}," \
    "{\"type\":\"ExternalIP\",\"address\":\"2001:db8::1\"},"              \
    "{\"type\":\"ExternalIP\",\"address\":\"192.0.2.1\"}]"

static void a_node_with_a_name_is_reached_by_its_outer_address(void **state) {
    (void)state;
    KubeAnswer answer = answer_to(
        KUBE_PLACE, 201, "{\"status\":{\"gameServerName\":\"a\"," NAMED_NODE ADDRESSES "}}");
    assert_int_equal(answer.outcome, KUBE_DONE);
    assert_string_equal(address_text(answer.server.address).text, "192.0.2.1:7001");
    answer = answer_to(KUBE_PLACE, 201, "{\"status\":{\"gameServerName\":\"a\"," NAMED_NODE "}}");
    assert_int_equal(answer.outcome, KUBE_FAILED);
    assert_contains(answer.failure, "needs an IPv4 address");
}

static void refusals_say_whether_to_ask_again_and_what_to_mend(void **state) {
    (void)state;
    assert_int_equal(answer_to(KUBE_PLACE, 201, "{\"status\":{\"state\":\"Contention\"}}").outcome,
                     KUBE_BUSY);
    assert_int_equal(answer_to(KUBE_LIST, 429, "").outcome, KUBE_BUSY);
    assert_int_equal(answer_to(KUBE_PLACE, 200, "<html>").outcome, KUBE_FAILED);
    const KubeAnswer answer = answer_to(KUBE_LIST, 403, "{\"message\":\"not\\nyou\"}");
    assert_int_equal(answer.outcome, KUBE_FAILED);
    assert_contains(answer.failure, "403 (not you); the gateway needs");
}

// Half a list would look like a fleet that has lost servers.
static void a_list_counts_only_when_whole(void **state) {
    (void)state;
    char text[] = "{ \"n\":1,\"é\" : \"items\",\n\"items\": [ {\"metadata\":{\"name\":\"a\","
                  "\"deletionTimestamp\":\"now\"},\"status\":{" NAMED_NODE ADDRESSES "}} , {} ],"
                  "\"metadata\":{\"items\":[]} }";
    KubeAnswer answer = answer_to(KUBE_LIST, 200, text);
    assert_that(answer.outcome == KUBE_DONE && answer.census.count == 1);
    assert_true(answer.census.entries[0].is_retiring);
    census_free(&answer.census);
    for (size_t size = strlen(text); size-- > 0;) {
        text[size] = '\0';
        answer = answer_to(KUBE_LIST, 200, text);
        assert_true(answer.outcome == KUBE_FAILED && answer.census.count == 0);
    }
    assert_int_equal(answer_to(KUBE_LIST, 200, "{\"items\":[]}").outcome, KUBE_DONE);
    assert_int_equal(answer_to(KUBE_LIST, 200, "{\"kind\":\"Status\"}").outcome, KUBE_FAILED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_formats_stay_as_documented),
        cmocka_unit_test(only_a_public_value_reads_as_one),
        cmocka_unit_test(the_longest_ticket_opens_only_whole_and_for_its_holder),
        cmocka_unit_test(seats_read_back_and_damaged_ones_give_nothing),
        cmocka_unit_test(a_node_with_a_name_is_reached_by_its_outer_address),
        cmocka_unit_test(refusals_say_whether_to_ask_again_and_what_to_mend),
        cmocka_unit_test(a_list_counts_only_when_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
