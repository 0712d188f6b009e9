#include <stdlib.h>

#include "server/directory/match_code.h"
#include "server/gateway/gateway_metrics.h"
#include "server/gateway/gazetteer.h"
#include "tests/server/gateway/porch.h"
#include "tests/support/testing.h"

enum { DUEL, PARTY };

static const double CENSUS = GATEWAY_CENSUS_SECONDS + 0.1;
static const double SETTLED = GAZETTEER_SETTLE_SECONDS + GATEWAY_CENSUS_SECONDS + 0.1;
static const Hello ANY = {0}, ANY_PARTY = {.game = "party"}, NEW = {.new_match = true};

#define assert_sent(caller, server_index, match_number)                                   \
    do {                                                                                  \
        const Caller *sent = (caller);                                                    \
        assert_int_equal(sent->redirect.address.port, PORCH_FIRST_PORT + (server_index)); \
        assert_int_equal(sent->referral.server[1], '0' + (server_index));                 \
        assert_int_equal(sent->referral.number, match_number);                            \
    } while (0)

static void assert_refused(const Caller *caller, RefusalReason reason, const char *words) {
    assert_contains(caller->refusal.text, words);
    assert_int_equal(caller->refusal.reason, reason);
    assert_false(caller->is_redirected);
}

static Hello with_code(const char *code) {
    Hello hello = {0};
    snprintf(hello.code, sizeof hello.code, "%s", code);
    return hello;
}

static void players_who_come_together_share_one_allocation(void **state) {
    Porch *porch = *state;
    const Caller *first = porch_call(porch, ANY), *second = porch_call(porch, ANY);
    assert_int_equal(porch->question_count, 1);
    const Caller *third = porch_call(porch, ANY);
    porch_run(porch, CENSUS); // One that knows nothing of them.
    assert_int_equal(porch->question_count, 2);

    const Question placed = porch_answer(porch, KUBE_DONE, 1);
    assert_string_equal(placed.value.text, referral_value(&first->referral, &porch->keys).text);
    assert_sent(second, 1, first->referral.number);
    assert_true(first->referral.may_create && second->referral.may_create);
    assert_string_equal(first->referral.game, "duel");
    assert_memory_equal(first->redirect.key, porch->keys.public_key.bytes, PUBLIC_KEY_BYTES);
    assert_near(first->referral.expires, PORCH_EPOCH + porch->now + REFERRAL_SECONDS, 1.1);
    assert_false(third->is_redirected);

    porch_answer(porch, KUBE_DONE, 0);
    porch_run(porch, CENSUS); // In the list, and not yet reported.
    assert_int_not_equal(third->referral.number, first->referral.number);
    assert_sent(porch_call(porch, ANY), 0, third->referral.number);
}

static void quick_join_fills_the_fullest_match_of_its_game(void **state) {
    Porch *porch = *state;
    porch_host(porch, 0, DUEL, 1, 1);
    porch_host(porch, 0, PARTY, 2, 2);
    porch_host(porch, 1, PARTY, 3, 3);
    porch_host(porch, 1, PARTY, 4, 4);
    porch_host(porch, 1, PARTY, 5, 3)->is_closed = true;
    porch_run(porch, CENSUS);
    const Caller *first = porch_call(porch, (Hello){.game = "PARTY"});
    assert_sent(first, 1, 3);
    assert_false(first->referral.may_create);
    assert_sent(porch_call(porch, ANY_PARTY), 0, 2);
    assert_sent(porch_call(porch, ANY_PARTY), 0, 2);
    assert_false(porch_call(porch, ANY_PARTY)->is_redirected);
    assert_contains(porch_answer(porch, KUBE_DONE, 0).value.text, "party/");
}

static void a_seat_is_held_until_a_census_could_show_its_player(void **state) {
    Porch *porch = *state;
    porch_host(porch, 0, PARTY, 1, 3);
    porch_host(porch, 0, PARTY, 2, 1);
    porch_run(porch, CENSUS);
    assert_sent(porch_call(porch, ANY), 0, 1);
    porch_run(porch, CENSUS);
    assert_sent(porch_call(porch, ANY), 0, 2);
    porch_run(porch, SETTLED); // The first never arrived.
    assert_sent(porch_call(porch, ANY), 0, 1);
}

static void a_new_gateway_looks_before_it_starts_a_match(void **state) {
    Porch *porch = *state;
    porch_host(porch, 1, DUEL, 7, 1);
    porch->is_api_down = true;
    porch_restart(porch);
    porch_run(porch, 0.1);
    assert_false(gateway_figures(porch->gateway).has_census);
    const Caller *early = porch_call(porch, ANY);
    porch->is_api_down = false;
    porch_run(porch, 1);
    assert_sent(early, 1, 7);
    assert_int_equal(porch->question_count, 0);
}

static void a_moving_match_is_sought_where_it_is_open(void **state) {
    Porch *porch = *state;
    porch->servers[0].is_retiring = true;
    porch_host(porch, 0, PARTY, 1, 3);
    porch_host(porch, 0, PARTY, 2, 1)->is_closed = true;
    porch_host(porch, 1, PARTY, 2, 1);
    porch_run(porch, CENSUS);
    assert_sent(porch_call(porch, ANY), 1, 2);
    assert_sent(porch_call(porch, (Hello){.match_id = 1}), 0, 1);
}

static void a_key_is_sent_back_to_its_match_though_it_is_full(void **state) {
    Porch *porch = *state;
    porch_host(porch, 0, DUEL, 1, 1);
    porch_host(porch, 1, PARTY, 2, 0);
    porch_run(porch, CENSUS);
    const Caller *first = porch_call(porch, ANY);
    const Caller *again = porch_call_as(porch, &first->keys, ANY);
    assert_sent(again, 0, 1);
    assert_sent(porch_return(porch, again), 1, 2);
}

static void a_failed_ticket_leads_elsewhere_and_then_off_that_server(void **state) {
    Porch *porch = *state;
    porch_host(porch, 0, PARTY, 1, 0);
    porch_host(porch, 0, PARTY, 2, 2);
    porch_host(porch, 0, PARTY, 3, 3);
    porch_run(porch, CENSUS);
    const Caller *first = porch_call(porch, ANY);
    assert_sent(first, 0, 3);
    const Caller *second = porch_return(porch, first);
    assert_sent(second, 0, 1);
    assert_sent(porch_call(porch, ANY), 0, 2); // Others are spared the match that failed.

    const Caller *third = porch_return(porch, second);
    assert_string_equal(porch_answer(porch, KUBE_NONE, 0).avoided.names[0], "s0");
    assert_int_equal(porch_answer(porch, KUBE_DONE, 0).avoided.count, 0);
    assert_true(third->referral.may_create);
}

static void somebody_elses_ticket_casts_no_doubt(void **state) {
    Porch *porch = *state;
    porch_host(porch, 0, PARTY, 1, 1);
    porch_run(porch, CENSUS);
    const Caller *first = porch_call(porch, ANY);
    assert_sent(porch_call(porch, (Hello){.ticket = first->redirect.ticket}), 0, 1);
}

static void a_code_is_found_without_a_write_until_it_fails(void **state) {
    Porch *porch = *state;
    const Caller *maker = porch_call(porch, (Hello){.is_private = true});
    const Question placed = porch_answer(porch, KUBE_DONE, 0);
    assert_int_equal(strlen(maker->referral.code), MATCH_CODE_LENGTH);
    assert_true(maker->referral.may_create);

    porch_restart(porch);
    Hello hello = {0};
    snprintf(hello.code, sizeof hello.code, "%.3s-%.3s", maker->referral.code,
             maker->referral.code + 3);
    const Caller *guest = porch_call(porch, hello);
    assert_sent(guest, 0, 0);
    assert_string_equal(guest->referral.code, maker->referral.code);
    assert_false(guest->referral.may_create);

    const Caller *again = porch_return(porch, guest), *other = porch_call(porch, hello);
    assert_int_equal(porch->question_count, 1);
    const Question sought = porch_answer(porch, KUBE_DONE, 1);
    assert_int_equal(sought.question, KUBE_FIND);
    assert_string_equal(sought.value.text, placed.value.text);
    assert_sent(again, 1, 0);
    assert_sent(other, 1, 0);
    assert_sent(porch_call(porch, hello), 1, 0);
}

static void a_code_follows_a_match_that_moves_soon_after_it_is_made(void **state) {
    Porch *porch = *state;
    const Caller *maker = porch_call(porch, (Hello){.is_private = true});
    porch->values[1][0] = porch_answer(porch, KUBE_DONE, 0).value;
    porch->servers[0].value_count = 0;
    porch->servers[1].value_count = 1;
    porch_run(porch, CENSUS);
    assert_sent(porch_call(porch, with_code(maker->referral.code)), 1, 0);
}

static void a_private_match_is_never_picked(void **state) {
    Porch *porch = *state;
    porch_call(porch, (Hello){.is_private = true});
    porch_answer(porch, KUBE_DONE, 0);
    assert_false(porch_call(porch, ANY)->is_redirected);
    assert_int_equal(porch->question_count, 1);
}

static void wrong_codes_are_rationed(void **state) {
    Porch *porch = *state;
    for (int i = 0; i < MATCH_CODE_GUESSES; i++) {
        const Caller *guesser = porch_call(porch, with_code("abc234"));
        porch_answer(porch, KUBE_NONE, 0);
        assert_refused(guesser, REFUSAL_NO_SUCH_MATCH, "ABC234");
    }
    assert_refused(porch_call(porch, with_code("abc234")), REFUSAL_TOO_MANY_TRIES, "wrong codes");
    assert_int_equal(porch->question_count, 0);
}

static void codes_are_rationed_for_one_who_waits_for_no_answer(void **state) {
    Porch *porch = *state;
    for (int i = 0; i < MATCH_CODE_GUESSES; i++) {
        const Caller *guesser = porch_call(porch, with_code((const char[]){'A' + i, 0}));
        transport_disconnect(guesser->transport, guesser->peer, DISCONNECT_LEFT);
    }
    assert_refused(porch_call(porch, with_code("Z")), REFUSAL_TOO_MANY_TRIES, "wrong codes");
    assert_int_equal(porch->question_count, MATCH_CODE_GUESSES);
}

static void a_crowd_at_one_address_may_bring_the_same_right_code(void **state) {
    Porch *porch = *state;
    for (int i = 0; i < 2 * MATCH_CODE_GUESSES; i++) {
        porch_call(porch, with_code("abc234"));
    }
    porch_answer(porch, KUBE_DONE, 1);
    for (uint32_t i = 0; i < porch->caller_count; i++) {
        assert_sent(&porch->callers[i], 1, 0);
    }
}

static void an_unknown_id_waits_for_one_fresh_census(void **state) {
    Porch *porch = *state;
    porch_host(porch, 1, PARTY, 9, 1); // As by another gateway.
    const Caller *found = porch_call(porch, (Hello){.match_id = 9});
    const Caller *lost = porch_call(porch, (Hello){.match_id = UINT32_MAX});
    const Caller *confused = porch_call(porch, (Hello){.match_id = 9, .game = "duel"});
    porch_run(porch, 0.5);
    assert_sent(found, 1, 9);
    assert_refused(lost, REFUSAL_NO_SUCH_MATCH, "no match 4294967295");
    assert_refused(confused, REFUSAL_NO_SUCH_MATCH, "playing party, not duel");
    assert_int_equal(porch->censuses, 2);
}

static void a_spectator_takes_no_seat_and_starts_no_match(void **state) {
    Porch *porch = *state;
    const Caller *early = porch_call(porch, (Hello){.spectate = true});
    porch_run(porch, 1);
    assert_refused(early, REFUSAL_NO_SUCH_MATCH, "no match to watch");
    porch_host(porch, 0, DUEL, 1, 1);
    porch_run(porch, CENSUS);
    assert_sent(porch_call(porch, (Hello){.spectate = true}), 0, 1);
    assert_sent(porch_call(porch, ANY), 0, 1);
    assert_sent(porch_call(porch, (Hello){.spectate = true}), 0, 1);
}

static void a_full_fleet_says_so_and_recovers(void **state) {
    Porch *porch = *state;
    const Caller *first = porch_call(porch, ANY), *second = porch_call(porch, ANY);
    porch_answer(porch, KUBE_NONE, 0);
    assert_refused(first, REFUSAL_SERVER_FULL, "every server is full");
    assert_refused(second, REFUSAL_SERVER_FULL, "every server is full");
    const Caller *later = porch_call(porch, ANY);
    porch_answer(porch, KUBE_DONE, 1);
    assert_true(later->is_redirected);

    const GatewayFigures figures = gateway_figures(porch->gateway);
    size_t size;
    char *text = gateway_metrics_format(&figures, porch->now, &size);
    assert_contains(text, "juggler_gateway_refusals_total{reason=\"no_room\"} 2\n");
    assert_contains(text, "juggler_gateway_redirects_total 1\n");
    assert_contains(text, "juggler_gateway_fleet_free_slots 16\n");
    free(text);
}

static void contention_is_tried_again_but_not_for_ever(void **state) {
    Porch *porch = *state;
    const Caller *lucky = porch_call(porch, NEW);
    const Question first = porch_answer(porch, KUBE_BUSY, 0);
    porch_run(porch, 0.3);
    assert_string_equal(porch_answer(porch, KUBE_DONE, 0).value.text, first.value.text);
    assert_true(lucky->is_redirected);

    const Caller *unlucky = porch_call(porch, NEW);
    for (int i = 0; porch->question_count > 0; i++) {
        assert_true(i < 4 * GATEWAY_WAIT_SECONDS);
        porch_answer(porch, KUBE_BUSY, 0);
        porch_run(porch, 0.3);
    }
    assert_refused(unlucky, REFUSAL_OVERLOADED, "cannot be reached");
    assert_int_equal(gateway_figures(porch->gateway).requests, 0);
}

static void without_kubernetes_known_matches_can_still_be_joined(void **state) {
    Porch *porch = *state;
    porch_host(porch, 0, DUEL, 1, 1);
    porch_run(porch, CENSUS);
    porch->is_api_down = true;
    porch_run(porch, SETTLED);
    assert_sent(porch_call(porch, ANY), 0, 1);
    const Caller *failed = porch_call(porch, ANY);
    porch_answer(porch, KUBE_FAILED, 0);
    assert_refused(failed, REFUSAL_OVERLOADED, "cannot be reached");
    const Caller *unanswered = porch_call(porch, ANY);
    const Caller *seeker = porch_call(porch, (Hello){.match_id = 5});
    porch_run(porch, GATEWAY_WAIT_SECONDS + 0.2);
    assert_refused(unanswered, REFUSAL_OVERLOADED, "cannot be reached");
    assert_refused(seeker, REFUSAL_OVERLOADED, "cannot be reached");
}

static void one_address_starts_only_so_many_matches(void **state) {
    Porch *porch = *state;
    porch->options.creates_per_minute = 3;
    porch_restart(porch);
    for (int i = 0; i < 3; i++) {
        porch_call(porch, NEW);
        porch_answer(porch, KUBE_DONE, 0);
    }
    assert_refused(porch_call(porch, NEW), REFUSAL_TOO_MANY_TRIES, "wait 20 s");
    assert_true(porch_call(porch, ANY)->is_redirected); // Joining is free.
    porch_run(porch, 20);
    assert_false(porch_call(porch, NEW)->is_refused);
    assert_true(porch_call(porch, NEW)->is_refused);
    porch->host = ADDRESS_LOOPBACK;
    for (int i = 0; i < 4; i++) {
        assert_false(porch_call(porch, NEW)->is_refused);
    }
}

static void passwords_and_passes_are_checked_here(void **state) {
    Porch *porch = *state;
    const KeyPair issuer = membership_keys((const uint8_t[MEMBERSHIP_SECRET_BYTES]){2});
    const AdmissionOptions lock = {"sesame", &issuer.public_key, porch->keys.public_key};
    Error error;
    assert_ok(admission_create(&lock, &porch->options.admission, &error), &error);
    porch_host(porch, 0, DUEL, 1, 1);
    porch_host(porch, 1, PARTY, 2, 1);
    porch_restart(porch);
    assert_refused(porch_call(porch, (Hello){.credentials.password = "barley"}), REFUSAL_PASSWORD,
                   "password");
    assert_sent(porch_call(porch, (Hello){.credentials.password = "sesame"}), 0, 1);
    Caller *lister = porch_connect(porch, NULL);
    listing_send_request(lister->transport, lister->peer, &(Credentials){0});
    porch_run(porch, 0.1);
    assert_true(lister->is_refused);

    const Pass pass = {.expires = PORCH_EPOCH + 60, .name = "Ann", .match_id = 2};
    PassText text;
    assert_ok(pass_sign(&pass, &issuer, &text, &error), &error);
    Hello hello = {.name = "Impostor"};
    memcpy(hello.credentials.pass, text.text, sizeof text.text);
    const Caller *invited = porch_call(porch, hello);
    assert_sent(invited, 1, 2);
    assert_string_equal(invited->referral.name, "Ann");
    hello.match_id = 1;
    assert_refused(porch_call(porch, hello), REFUSAL_PASS, "for match 2, not 1");
}

static void a_list_has_public_matches_with_free_seats_first(void **state) {
    Porch *porch = *state;
    porch_host(porch, 0, DUEL, 1, 2);
    porch_host(porch, 1, PARTY, 2, 3);
    porch_host(porch, 1, PARTY, 3, 2)->number = 0;
    porch_run(porch, CENSUS);
    Caller *caller = porch_connect(porch, NULL);
    for (int i = 0; i < GATEWAY_LISTS_PER_SECOND_MAX; i++) {
        caller->listing = (Listing){0};
        listing_send_request(caller->transport, caller->peer, &(Credentials){0});
        porch_run(porch, 0.05);
    }
    const Listing *listing = &caller->listing;
    assert_string_equal(listing->server_name, "Porch");
    assert_string_equal(listing->games[PARTY].title, "Party");
    assert_int_equal(listing->games[PARTY].players, 5);
    assert_int_equal(listing->match_count, 2);
    assert_memory_equal(listing->matches, (&(ListedMatch){2, PARTY, 3, 0}), sizeof(ListedMatch));
    assert_int_equal(listing->matches[1].id, 1);
    listing_send_request(caller->transport, caller->peer, &(Credentials){0});
    porch_run(porch, 0.05);
    assert_refused(caller, REFUSAL_TOO_MANY_TRIES, "4 times a second");
}

static void what_cannot_be_served_is_refused_in_words(void **state) {
    Porch *porch = *state;
    const Caller *silent = porch_connect(porch, NULL);
    assert_refused(porch_call(porch, (Hello){.game = "chess"}), REFUSAL_UNKNOWN_GAME,
                   "hosts duel, party");
    assert_refused(porch_call(porch, (Hello){.version = 99}), REFUSAL_OTHER_VERSION, "the server");
    assert_refused(porch_call(porch, (Hello){.resume_only = true}), REFUSAL_SEAT_GONE,
                   "join again");
    const Caller *garbled = porch_connect(porch, NULL), *twice = porch_call(porch, NEW);
    transport_send(garbled->transport, garbled->peer, CHANNEL_CONTROL, "\x93\x02", 2);
    message_send_hello(twice->transport, twice->peer, &twice->hello);
    porch_run(porch, GATEWAY_HELLO_SECONDS);
    assert_refused(garbled, REFUSAL_BAD_MESSAGES, "gateway");
    assert_refused(twice, REFUSAL_BAD_MESSAGES, "gateway");
    assert_refused(silent, REFUSAL_TOO_SLOW, "no hello");
    porch_answer(porch, KUBE_DONE, 0); // For one who has gone.
    assert_int_equal(gateway_figures(porch->gateway).visitors, 0);
}

static void ask_to_move(Porch *porch, const Caller *server, uint32_t serial) {
    vacancy_ask(server->transport, server->peer, &(VacancyQuestion){serial, "duel/4", "s0", "s9"});
    porch_run(porch, 0.05);
}

static void a_retiring_server_is_told_of_another(void **state) {
    Porch *porch = *state;
    const Caller *server = porch_connect(porch, &porch->keys);
    porch_run(porch, 2 * GATEWAY_HELLO_SECONDS);
    ask_to_move(porch, server, 1);
    const Question asked = porch_answer(porch, KUBE_DONE, 1);
    assert_string_equal(asked.value.text, "duel/4");
    assert_string_equal(asked.avoided.names[1], "s9");
    assert_int_equal(server->vacancy.serial, 1);
    assert_int_equal(server->vacancy.verdict, VACANCY_FOUND);
    assert_int_equal(server->vacancy.address.port, PORCH_FIRST_PORT + 1);

    ask_to_move(porch, server, 2);
    porch_answer(porch, KUBE_NONE, 0);
    const Question last_resort = porch_answer(porch, KUBE_NONE, 0);
    assert_int_equal(last_resort.avoided.count, 1);
    assert_string_equal(last_resort.avoided.names[0], "s0");
    assert_int_equal(server->vacancy.verdict, VACANCY_NO_ROOM);

    ask_to_move(porch, server, 3);
    porch_answer(porch, KUBE_DONE, 0);
    assert_contains(server->vacancy.reason, "does not yet know");
    ask_to_move(porch, server, 4);
    porch_answer(porch, KUBE_FAILED, 0);
    assert_contains(server->vacancy.reason, "out of order");
}

static void only_the_fleets_key_may_ask_for_a_move(void **state) {
    Porch *porch = *state;
    const Caller *stranger = porch_connect(porch, NULL);
    ask_to_move(porch, stranger, 1);
    assert_refused(stranger, REFUSAL_BAD_MESSAGES, "gateway");
    assert_int_equal(porch->question_count, 0);
}

#define PORCH_TEST(test) cmocka_unit_test_setup_teardown(test, porch_set_up, porch_tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        PORCH_TEST(players_who_come_together_share_one_allocation),
        PORCH_TEST(quick_join_fills_the_fullest_match_of_its_game),
        PORCH_TEST(a_seat_is_held_until_a_census_could_show_its_player),
        PORCH_TEST(a_new_gateway_looks_before_it_starts_a_match),
        PORCH_TEST(a_moving_match_is_sought_where_it_is_open),
        PORCH_TEST(a_key_is_sent_back_to_its_match_though_it_is_full),
        PORCH_TEST(a_failed_ticket_leads_elsewhere_and_then_off_that_server),
        PORCH_TEST(somebody_elses_ticket_casts_no_doubt),
        PORCH_TEST(a_code_is_found_without_a_write_until_it_fails),
        PORCH_TEST(a_code_follows_a_match_that_moves_soon_after_it_is_made),
        PORCH_TEST(a_private_match_is_never_picked),
        PORCH_TEST(wrong_codes_are_rationed),
        PORCH_TEST(codes_are_rationed_for_one_who_waits_for_no_answer),
        PORCH_TEST(a_crowd_at_one_address_may_bring_the_same_right_code),
        PORCH_TEST(an_unknown_id_waits_for_one_fresh_census),
        PORCH_TEST(a_spectator_takes_no_seat_and_starts_no_match),
        PORCH_TEST(a_full_fleet_says_so_and_recovers),
        PORCH_TEST(contention_is_tried_again_but_not_for_ever),
        PORCH_TEST(without_kubernetes_known_matches_can_still_be_joined),
        PORCH_TEST(one_address_starts_only_so_many_matches),
        PORCH_TEST(passwords_and_passes_are_checked_here),
        PORCH_TEST(a_list_has_public_matches_with_free_seats_first),
        PORCH_TEST(what_cannot_be_served_is_refused_in_words),
        PORCH_TEST(a_retiring_server_is_told_of_another),
        PORCH_TEST(only_the_fleets_key_may_ask_for_a_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
