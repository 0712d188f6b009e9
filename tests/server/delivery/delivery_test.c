#include "server/delivery/delivery.h"

#include <math.h>
#include <sodium.h>

#include "tests/support/scratch.h"
#include "tests/support/testing.h"

enum { FILE_BYTES = 1 << 20, PEERS = 20, TICKS_PER_SECOND = 60 };

// A transport that only counts, so that the test sets the round trip.
typedef struct {
    Transport transport;
    Delivery *delivery;
    Parcel *parcel;
    ContentHash hash;
    double now, round_trip;
    uint64_t bytes[PEERS + 1], wanted[PEERS + 1];
    DownloadKind last_kind;
    Unpacker unpacker;
} Rig;

static bool count(Transport *transport, PeerId peer, Channel channel, const void *bytes,
                  size_t size) {
    Rig *rig = (Rig *)transport;
    DownloadMessage message;
    assert_int_equal(channel, CHANNEL_DOWNLOAD);
    assert_true(download_decode(&rig->unpacker, bytes, size, &message));
    rig->bytes[peer] += message.chunk_size;
    rig->last_kind = message.kind;
    return true;
}

static PeerInfo describe(const Transport *transport, PeerId peer) {
    (void)peer;
    return (PeerInfo){.round_trip_seconds = ((const Rig *)transport)->round_trip};
}

static int set_up(void **state) {
    static const struct TransportMethods methods = {.send = count, .peer_info = describe};
    static const uint8_t zeros[FILE_BYTES];
    Rig *rig = *state = calloc(1, sizeof *rig);
    assert_that(rig);
    *rig = (Rig){.transport = {&methods}, .round_trip = 0.05};
    const ScratchPath scratch = scratch_create();
    scratch_write_bytes(&scratch, "a.png", zeros, sizeof zeros);
    Folder *folder;
    Error error;
    assert_ok(folder_open(scratch.text, &folder, &error), &error);
    assert_ok(parcel_create(folder, &rig->parcel, &error), &error);
    folder_close(folder);
    scratch_destroy(&scratch);
    crypto_generichash(rig->hash.bytes, CONTENT_HASH_BYTES, zeros, sizeof zeros, NULL, 0);
    rig->delivery = delivery_create(&rig->transport, 0);
    return 0;
}

static int tear_down(void **state) {
    Rig *rig = *state;
    delivery_destroy(rig->delivery);
    parcel_destroy(rig->parcel);
    reader_free_unpacker(&rig->unpacker);
    free(rig);
    return 0;
}

static bool say_bytes(Rig *rig, PeerId peer, const void *bytes, size_t size) {
    const TransportEvent event = {.peer = peer, .bytes = bytes, .size = size};
    return delivery_handle(rig->delivery, &event, rig->parcel, rig->now);
}

static bool say(Rig *rig, PeerId peer, DownloadMessage message) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    return say_bytes(rig, peer, bytes, download_encode(&message, bytes));
}

static bool want(Rig *rig, PeerId peer, uint32_t offset, uint32_t size) {
    rig->wanted[peer] += size;
    return say(rig, peer,
               (DownloadMessage){
                   .kind = DOWNLOAD_WANT, .range_count = 1, .ranges = {{rig->hash, offset, size}}});
}

// The first `peers` want all that they may. Gives the bytes a second that they get together.
static double run(Rig *rig, uint32_t peers, double seconds) {
    const uint64_t before = delivery_counters(rig->delivery).bytes;
    for (long tick = 0; tick < lround(seconds * TICKS_PER_SECOND); tick++) {
        rig->now += 1.0 / TICKS_PER_SECOND;
        for (PeerId peer = 1; peer <= peers; peer++) {
            while (rig->wanted[peer] - rig->bytes[peer] < DOWNLOAD_WAITING_BYTES_MAX / 2) {
                assert_true(want(rig, peer, 0, DOWNLOAD_WAITING_BYTES_MAX / 2));
            }
        }
        delivery_advance(rig->delivery, rig->now);
    }
    return (double)(delivery_counters(rig->delivery).bytes - before) / seconds;
}

static void twenty_downloads_share_the_workers_rate_evenly_on_every_tick(void **state) {
    Rig *rig = *state;
    run(rig, PEERS, 3.5);
    for (int tick = 0; tick < TICKS_PER_SECOND; tick++) {
        assert_near(run(rig, PEERS, 1.0 / TICKS_PER_SECOND) / DELIVERY_WORKER_RATE, 0.95, 0.05);
    }
    for (PeerId peer = 2; peer <= PEERS; peer++) {
        assert_near(rig->bytes[peer], rig->bytes[1], 2 * DOWNLOAD_CHUNK_BYTES_MAX);
    }
    assert_int_equal(delivery_counters(rig->delivery).downloads, PEERS);
    assert_near(delivery_next_deadline(rig->delivery), rig->now + 0.01, 0.005);

    for (PeerId peer = 1; peer <= PEERS; peer++) {
        delivery_forget(rig->delivery, peer);
    }
    assert_near(run(rig, 0, 1), 0, 0);
    assert_true(isinf(delivery_next_deadline(rig->delivery)));
}

static void a_growing_round_trip_slows_a_download_until_it_falls_again(void **state) {
    Rig *rig = *state;
    rig->round_trip = 0; // Not yet measured.
    run(rig, 1, 0.3);
    rig->round_trip = 0.05;
    run(rig, 1, 2.5);
    assert_near(run(rig, 1, 0.5) / DELIVERY_CLIENT_RATE_MAX, 0.95, 0.05);
    rig->round_trip = 0.15;
    run(rig, 1, 6);
    assert_near(run(rig, 1, 2) / DELIVERY_CLIENT_RATE_MIN, 0.95, 0.1);
    assert_true(delivery_counters(rig->delivery).slowdowns > 0);
    rig->round_trip = 0.06;
    run(rig, 1, 12);
    assert_near(run(rig, 1, 0.5) / DELIVERY_CLIENT_RATE_MAX, 0.95, 0.05);
}

// Round trips follow the queue as a transport's do: late, and smoothed.
static void twenty_downloads_keep_the_queue_of_a_slow_uplink_short(void **state) {
    enum { UPLINK = 1250000, LAG_TICKS = 6, SECONDS = 20 };
    Rig *rig = *state;
    double waits[LAG_TICKS] = {0}, wait = 0, total_wait = 0, longest_wait = 0;
    for (int tick = 0; tick < SECONDS * TICKS_PER_SECOND; tick++) {
        const double load = run(rig, PEERS, 1.0 / TICKS_PER_SECOND) / UPLINK;
        wait = fmax(0, wait + (load - 1) / TICKS_PER_SECOND);
        rig->round_trip += (0.05 + waits[tick % LAG_TICKS] - rig->round_trip) / 8;
        waits[tick % LAG_TICKS] = wait;
        total_wait += wait;
        longest_wait = fmax(longest_wait, wait);
    }
    assert_near(longest_wait, 0, 0.2);
    assert_near(total_wait / (SECONDS * TICKS_PER_SECOND), 0, 0.02);
    assert_near((double)delivery_counters(rig->delivery).bytes / SECONDS / UPLINK, 0.75, 0.25);
}

static void only_a_real_download_counts_as_progress(void **state) {
    Rig *rig = *state;
    assert_true(delivery_progress_time(rig->delivery, 1) < -1e9);
    delivery_destroy(rig->delivery);
    rig->delivery = delivery_create(&rig->transport, FILE_BYTES / 100);
    run(rig, 1, 90);
    assert_near(delivery_progress_time(rig->delivery, 1), 90, 1);
    run(rig, 1, 90); // It has had the whole game by about 106 seconds.
    assert_near(delivery_progress_time(rig->delivery, 1), 106, 3);

    const double start = rig->now;
    for (int second = 0; second < 60; second++) {
        assert_true(want(rig, 2, 0, 10));
        run(rig, 0, 1);
    }
    assert_int_equal(rig->bytes[2], 600);
    assert_near(delivery_progress_time(rig->delivery, 2), start, 1);
}

static void wants_past_a_file_or_a_limit_break_the_protocol(void **state) {
    Rig *rig = *state;
    assert_true(want(rig, 1, FILE_BYTES - 1, 1));
    assert_false(want(rig, 1, FILE_BYTES - 1, 2));
    assert_false(want(rig, 1, UINT32_MAX, 2));
    assert_false(want(rig, 1, 0, 0));
    assert_true(want(rig, 2, 0, DOWNLOAD_WAITING_BYTES_MAX));
    assert_false(want(rig, 2, 0, 1));
    for (int i = 0; i < DOWNLOAD_WAITING_RANGES_MAX; i++) {
        assert_true(want(rig, 3, 0, 1));
    }
    assert_false(want(rig, 3, 0, 1));
    assert_false(say(rig, 4, (DownloadMessage){.kind = DOWNLOAD_GONE}));
    assert_false(say_bytes(rig, 4, "\x92\x1c", 2));
    assert_true(say_bytes(rig, 4, "\x91\x1f", 2)); // A kind of a later version.
}

static void after_an_unknown_hash_nothing_is_sent_until_the_next_ask(void **state) {
    Rig *rig = *state;
    assert_true(want(rig, 1, 0, 100));
    rig->hash.bytes[0] ^= 1;
    assert_true(want(rig, 1, 0, 100));
    rig->hash.bytes[0] ^= 1;
    assert_true(want(rig, 1, 0, 100));
    run(rig, 0, 1);
    assert_int_equal(rig->last_kind, DOWNLOAD_GONE);

    assert_true(say(rig, 1, (DownloadMessage){.kind = DOWNLOAD_ASK}));
    assert_int_equal(rig->last_kind, DOWNLOAD_OFFER);
    assert_true(want(rig, 1, 0, 7));
    run(rig, 0, 1);
    assert_int_equal(rig->bytes[1], 7);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(twenty_downloads_share_the_workers_rate_evenly_on_every_tick),
        TEST(a_growing_round_trip_slows_a_download_until_it_falls_again),
        TEST(twenty_downloads_keep_the_queue_of_a_slow_uplink_short),
        TEST(only_a_real_download_counts_as_progress),
        TEST(wants_past_a_file_or_a_limit_break_the_protocol),
        TEST(after_an_unknown_hash_nothing_is_sent_until_the_next_ask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
