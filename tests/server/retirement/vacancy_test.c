// Releases meet in every rolling update, so these bytes must stay readable.
#include "server/retirement/vacancy.h"

#include "tests/support/testing.h"

static TransportEvent message(const uint8_t *bytes, size_t size) {
    return (TransportEvent){
        .kind = TRANSPORT_MESSAGE, .channel = CHANNEL_DOWNLOAD, .bytes = bytes, .size = size};
}

static void a_question_of_version_1_is_read_whole_or_not_at_all(void **state) {
    (void)state;
    uint8_t bytes[] = {0x95, 1, 9, 0xA3, 'a', '/', '7', 0xA1, 'x', 0xA1, 'y', 0xC0};
    VacancyQuestion question;
    for (size_t size = 1; size <= sizeof bytes; size++) {
        const TransportEvent event = message(bytes, size);
        assert_int_equal(vacancy_read_question(&event, &question), size == sizeof bytes - 1);
    }
    bytes[0]++; // A later release's further item.
    TransportEvent event = message(bytes, sizeof bytes);
    assert_true(vacancy_read_question(&event, &question));
    assert_int_equal(question.serial, 9);
    assert_string_equal(question.value, "a/7");
    assert_string_equal(question.server, "x");
    assert_string_equal(question.avoid, "y");
    assert_false(vacancy_read_answer(&event, &(VacancyAnswer){0}));
    event.channel = CHANNEL_CONTROL;
    assert_false(vacancy_read_question(&event, &question));
    event.channel = CHANNEL_DOWNLOAD;
    bytes[1] = VACANCY_VERSION + 1;
    assert_false(vacancy_read_question(&event, &question));
}

static void an_answer_that_finds_a_target_must_say_where(void **state) {
    (void)state;
    uint8_t bytes[] = {0x97, 1, 9, VACANCY_FOUND, 5, 80, 0xA1, 'x', 0xC4, 2, 'n', 'o'};
    const TransportEvent event = message(bytes, sizeof bytes);
    VacancyAnswer answer;
    assert_true(vacancy_read_answer(&event, &answer));
    assert_true(answer.serial == 9 && address_equal(answer.address, (Address){5, 80}));
    assert_string_equal(answer.server, "x");
    bytes[4] = 0;
    assert_false(vacancy_read_answer(&event, &answer));
    bytes[3] = VACANCY_FAILED;
    assert_true(vacancy_read_answer(&event, &answer));
    assert_string_equal(answer.reason, "no");
    bytes[3]++;
    assert_false(vacancy_read_answer(&event, &answer));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_question_of_version_1_is_read_whole_or_not_at_all),
        cmocka_unit_test(an_answer_that_finds_a_target_must_say_where),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
