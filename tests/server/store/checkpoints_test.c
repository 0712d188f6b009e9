#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#include "shared/base/hash.h"
#include "tests/server/store/fixture.h"

static void write_now(Fixture *fixture, uint32_t match_id, uint64_t tick) {
    assert_true(fixture_checkpoint(fixture->store, match_id, tick, 5000));
    fixture_flush(fixture);
}

static void the_newest_comes_back_and_two_are_kept(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    for (uint64_t tick = 1; tick <= 4; tick++) {
        write_now(fixture, 7, tick);
    }
    write_now(fixture, 9, 1);
    store_end_match(fixture->store, 9);
    assert_true(fixture_checkpoint(fixture->store, 2, 30, 100)); // Closing writes it.
    fixture_open(fixture);
    assert_string_equal(fixture_restore(fixture), "2@30 7@4 ");
    assert_string_equal(fixture_sql(fixture, "SELECT sum(tick) FROM checkpoints"), "37");
    assert_int_equal(store_highest_match_id(fixture->store), 9);
    store_note_match_id(fixture->store, 4000000000U);
    store_note_match_id(fixture->store, 12);
    fixture_open(fixture);
    assert_int_equal(store_highest_match_id(fixture->store), 4000000000U);
}

static void a_damaged_one_is_set_aside_for_good(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    for (uint32_t match_id = 1; match_id <= 3; match_id++) {
        write_now(fixture, match_id, 10);
        write_now(fixture, match_id, 20);
    }
    fixture_sql(fixture, "UPDATE checkpoints SET data = substr(data, 1, 99) WHERE id = 2;"
                         "UPDATE checkpoints SET tick = 21 WHERE id = 4;"
                         "UPDATE checkpoints SET data = '' WHERE match_id = 3");
    assert_string_equal(fixture_restore(fixture), "1@10 2@10 ");
    assert_int_equal(fixture_count_logged(fixture, "its checksum is wrong"), 4);
    assert_int_equal(store_statistics(fixture->store).set_aside, 4);
    write_now(fixture, 1, 30);
    store_end_match(fixture->store, 1);
    fixture_open(fixture);
    assert_string_equal(fixture_restore(fixture), "2@10 ");
    assert_string_equal(fixture_sql(fixture, "SELECT count(*) FROM set_aside"), "4");
}

static void a_refused_one_is_set_aside_and_can_be_put_back(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    write_now(fixture, 1, 10);
    write_now(fixture, 1, 20);
    fixture->refused_tick = 20;
    fixture->refusal = STATUS_FULL;
    assert_string_equal(fixture_restore(fixture), "");
    assert_int_equal(fixture_count_logged(fixture, "left for the next start"), 1);
    fixture->refusal = STATUS_NOT_FOUND;
    assert_string_equal(fixture_restore(fixture), "1@10 ");
    fixture_close(fixture);
    assert_string_equal(fixture_sql(fixture, "SELECT reason FROM set_aside"), "its rules are gone");

    // As in docs/storage.md.
    fixture_sql(fixture, "INSERT OR IGNORE INTO checkpoints SELECT id, match_id, game, tick,"
                         " saved_at, checksum, data FROM set_aside WHERE game = 'arena'");
    fixture->refusal = STATUS_OK;
    fixture_open(fixture);
    assert_string_equal(fixture_restore(fixture), "1@20 ");
}

static void a_full_queue_takes_newer_checkpoints_and_ends(void **state) {
    Fixture *fixture = *state;
    fixture->options.queue_jobs = 2;
    fixture->options.queue_bytes = 20000;
    fixture_open(fixture);
    write_now(fixture, 5, 1);
    for (uint64_t tick = 1; tick <= 50; tick++) {
        assert_true(fixture_checkpoint(fixture->store, 1, tick, 9000));
        assert_true(fixture_checkpoint(fixture->store, 2, tick, 9000));
        assert_false(fixture_checkpoint(fixture->store, 3, tick, 10));
    }
    assert_false(fixture_checkpoint(fixture->store, 1, 51, 12000));
    store_end_match(fixture->store, 5);
    assert_string_equal(fixture_restore(fixture), "1@50 2@50 ");
    const StoreStatistics statistics = store_statistics(fixture->store);
    assert_int_equal(statistics.checkpoints, 3);
    assert_int_equal(statistics.dropped, 51);
    assert_int_equal(statistics.queued_jobs + statistics.queued_bytes, 0);
    assert_int_equal(fixture_count_logged(fixture, "queue is full"), 1);
}

static void any_order_of_puts_and_ends_holds(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    unsigned newest[4] = {0};
    for (unsigned tick = 1; tick <= 600; tick++) {
        const uint64_t dice = hash_add(hash_add(1, tick), 0);
        const uint32_t match_id = 1 + dice % 3;
        const uint64_t action = (dice >> 8) % 4;
        newest[match_id] = action < 2 ? 0 : tick;
        if (action == 0) {
            store_end_match(fixture->store, match_id);
        } else if (action == 1) {
            const StoreTransfer away = {.end_match_id = match_id};
            assert_true(store_put_transfer(fixture->store, &away, NULL, NULL));
        } else {
            assert_true(fixture_checkpoint(fixture->store, match_id, tick, 50));
        }
        if (tick % 15 == 0) {
            char expected[64] = "";
            for (int id = 1, size = 0; id <= 3; id++) {
                size += newest[id] ? snprintf(expected + size, 16, "%d@%u ", id, newest[id]) : 0;
            }
            assert_string_equal(fixture_restore(fixture), expected);
        }
    }
}

static void a_transfer_changes_its_record_and_checkpoints_together(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    write_now(fixture, 1, 10);
    assert_true(
        fixture_transfer(fixture, &(StoreTransfer){.id = {7}, .bytes = "offer", .size = 5}));
    assert_true(fixture_transfer(fixture, &(StoreTransfer){.id = {8}, .bytes = ""}));
    const StoreCheckpoint arrival = {44, "twins", 3, "match", 5};
    const StoreTransfer swap = {
        .id = {7}, .bytes = "done", .size = 4, .end_match_id = 1, .checkpoint = &arrival};
    assert_true(fixture_transfer(fixture, &swap));
    assert_string_equal(fixture_sql(fixture, "SELECT group_concat(match_id) FROM checkpoints"),
                        "44");
    fixture_open(fixture);
    assert_int_equal(store_highest_match_id(fixture->store), 44);
    assert_string_equal(fixture_transfers(fixture), "8= 7=done ");
    assert_true(fixture_transfer(fixture, &(StoreTransfer){.id = {8}}));
    assert_string_equal(fixture_transfers(fixture), "7=done ");
    fixture_sql(fixture, "UPDATE transfers SET data = 'dome'");
    assert_contains(fixture_transfers(fixture), "of the table transfers is damaged");
}

static void post(void *context, bool stored) {
    if (stored) {
        sem_post(context);
    }
}

static void a_transfer_does_not_wait_for_company(void **state) {
    Fixture *fixture = *state;
    fixture_open(fixture);
    sem_t done;
    sem_init(&done, 0, 0);
    assert_true(store_put_transfer(fixture->store, &(StoreTransfer){.bytes = ""}, post, &done));
    const int waited = sem_timedwait(&done, &(struct timespec){.tv_sec = time(NULL) + 60});
    fixture_close(fixture);
    sem_destroy(&done);
    assert_int_equal(waited, 0);
}

typedef struct {
    Store *store;
    uint8_t id;
    int answers, stale; // Touched by the store's thread alone.
} Worker;

static void count_answer(void *context, const StoreProgress *progress) {
    Worker *worker = context;
    worker->answers++;
    worker->stale += !progress || progress->size < (size_t)worker->answers;
}

static void *work(void *argument) {
    Worker *worker = argument;
    char text[201] = "";
    for (int tick = 1; tick <= 200; tick++) {
        text[tick - 1] = 'x';
        const uint8_t key[STORE_KEY_BYTES] = {worker->id};
        REQUIRE(fixture_checkpoint(worker->store, worker->id, tick, 300));
        REQUIRE(fixture_score(worker->store, "best", worker->id, tick * worker->id, false));
        REQUIRE(fixture_save(worker->store, "arena", worker->id, text));
        REQUIRE(store_get_progress(worker->store, "arena", key, count_answer, worker));
        Error error;
        REQUIRE(tick % 20 || store_flush(worker->store, &error) == STATUS_OK);
        REQUIRE(store_statistics(worker->store).errors == 0);
    }
    return NULL;
}

static void threads_share_a_store(void **state) {
    Fixture *fixture = *state;
    fixture->options.gather_ms = 1;
    fixture_open(fixture);
    Worker workers[3];
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        workers[i] = (Worker){.store = fixture->store, .id = i + 1};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < 3; i++) {
        fixture_restore(fixture);
        pthread_join(threads[i], NULL);
    }
    fixture_open(fixture);
    for (int i = 0; i < 3; i++) {
        assert_int_equal(workers[i].answers, 200);
        assert_int_equal(workers[i].stale, 0);
    }
    assert_string_equal(fixture_restore(fixture), "1@200 2@200 3@200 ");
    assert_string_equal(fixture_scores(fixture, "best", 9), "best:p3=600 best:p2=400 best:p1=200 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_newest_comes_back_and_two_are_kept),
        FIXTURE_TEST(a_damaged_one_is_set_aside_for_good),
        FIXTURE_TEST(a_refused_one_is_set_aside_and_can_be_put_back),
        FIXTURE_TEST(a_full_queue_takes_newer_checkpoints_and_ends),
        FIXTURE_TEST(any_order_of_puts_and_ends_holds),
        FIXTURE_TEST(a_transfer_changes_its_record_and_checkpoints_together),
        FIXTURE_TEST(a_transfer_does_not_wait_for_company),
        FIXTURE_TEST(threads_share_a_store),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
