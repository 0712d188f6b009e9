#include "tests/client/fetch/depot.h"

#include <uv.h>

#include "shared/base/random.h"
#include "tests/support/testing.h"

#define ADDRESS ((Address){ADDRESS_LOOPBACK, DEFAULT_PORT})

enum { STEPS_PER_SECOND = 60, PATIENCE_SECONDS = 600 };

int depot_set_up(void **state) {
    Depot *depot = *state = calloc(1, sizeof *depot);
    assert_that(depot);
    depot->root = scratch_create();
    depot->game = scratch_path(&depot->root, "game");
    depot->cache = scratch_path(&depot->root, "cache/of mine");
    scratch_write(&depot->root, "game/.keep", "");
    depot->network = network_create(1);
    depot->transport = network_listen(depot->network, ADDRESS);
    depot->delivery = delivery_create(depot->transport, 0);
    return 0;
}

int depot_tear_down(void **state) {
    Depot *depot = *state;
    for (uint32_t i = 0; i < depot->customer_count; i++) {
        depot_leave(&depot->customers[i]);
    }
    delivery_destroy(depot->delivery);
    parcel_destroy(depot->parcel);
    parcel_destroy(depot->old_parcel);
    network_destroy(depot->network);
    scratch_destroy(&depot->root);
    free(depot);
    return 0;
}

void depot_write(Depot *depot, const char *name, size_t size, uint64_t seed) {
    uint64_t *words = calloc(size / 8 + 1, 8);
    assert_that(words);
    Random random = {seed};
    for (size_t i = 0; i <= size / 8; i++) {
        words[i] = random_next(&random);
    }
    scratch_write_bytes(&depot->game, name, words, size);
    free(words);
}

void depot_publish(Depot *depot) {
    Folder *folder;
    Error error;
    parcel_destroy(depot->old_parcel);
    depot->old_parcel = depot->parcel;
    assert_ok(folder_open(depot->game.text, &folder, &error), &error);
    assert_ok(parcel_create(folder, &depot->parcel, &error), &error);
    folder_close(folder);
}

static Customer *arrive(Depot *depot, FetchOptions *options) {
    assert_that(depot->customer_count < DEPOT_CUSTOMERS_MAX);
    Customer *customer = &depot->customers[depot->customer_count++];
    customer->transport = network_client(depot->network);
    customer->peer = transport_connect(customer->transport, ADDRESS, NULL);
    options->game = options->game ? options->game : "trial";
    options->cache_folder = depot->cache.text;
    return customer;
}

Customer *depot_visit(Depot *depot, FetchOptions options) {
    Customer *customer = arrive(depot, &options);
    Error error;
    assert_ok(intake_create(&options, &customer->intake, &error), &error);
    return customer;
}

Customer *depot_visit_threaded(Depot *depot, FetchOptions options) {
    Customer *customer = arrive(depot, &options);
    Error error;
    assert_ok(fetch_create(&options, &customer->fetch, &error), &error);
    return customer;
}

void depot_reconnect(Depot *depot, Customer *customer) {
    network_unplug(customer->transport);
    customer->transport = network_client(depot->network);
    customer->peer = transport_connect(customer->transport, ADDRESS, NULL);
    customer->is_connected = false;
    if (customer->fetch) {
        fetch_resume(customer->fetch);
    } else {
        intake_resume(customer->intake);
    }
}

void depot_leave(Customer *customer) {
    intake_destroy(customer->intake);
    fetch_destroy(customer->fetch);
    if (customer->transport) {
        transport_disconnect(customer->transport, customer->peer, DISCONNECT_LEFT);
    }
    customer->intake = NULL;
    customer->fetch = NULL;
    customer->is_connected = false;
}

FetchProgress depot_progress(Customer *customer) {
    return customer->fetch ? fetch_progress(customer->fetch) : intake_progress(customer->intake);
}

static void serve(Depot *depot) {
    transport_receive(depot->transport, depot->now);
    for (TransportEvent event; transport_next(depot->transport, &event);) {
        if (event.kind == TRANSPORT_MESSAGE) {
            assert_true(delivery_handle(depot->delivery, &event, depot->parcel, depot->now));
        } else if (event.kind == TRANSPORT_DISCONNECTED) {
            delivery_forget(depot->delivery, event.peer);
        }
    }
    delivery_advance(depot->delivery, depot->now);
    transport_flush(depot->transport, depot->now);
}

static void drive(Customer *customer, double now) {
    transport_receive(customer->transport, now);
    for (TransportEvent event; transport_next(customer->transport, &event);) {
        if (event.kind != TRANSPORT_MESSAGE) {
            customer->is_connected = event.kind == TRANSPORT_CONNECTED;
        } else if (customer->fetch) {
            fetch_handle(customer->fetch, event.bytes, event.size);
        } else {
            intake_handle(customer->intake, event.bytes, event.size);
        }
    }
    while (customer->intake && intake_work(customer->intake)) {
    }
    uint8_t bytes[MESSAGE_BYTES_MAX];
    for (size_t size; customer->is_connected &&
                      (size = customer->fetch ? fetch_next_message(customer->fetch, bytes)
                                              : intake_next_message(customer->intake, bytes));) {
        transport_send(customer->transport, customer->peer, CHANNEL_DOWNLOAD, bytes, size);
    }
    transport_flush(customer->transport, now);
    if (customer->fetch) {
        uv_sleep(1); // Its thread runs on the real clock.
    }
}

void depot_step(Depot *depot) {
    depot->now += 1.0 / STEPS_PER_SECOND;
    assert_that(depot->now < PATIENCE_SECONDS);
    serve(depot);
    for (uint32_t i = 0; i < depot->customer_count; i++) {
        drive(&depot->customers[i], depot->now);
    }
}

void depot_run_until_received(Depot *depot, Customer *customer, uint64_t bytes) {
    while (depot_progress(customer).bytes_received < bytes) {
        depot_step(depot);
    }
    assert_int_equal(depot_progress(customer).state, FETCH_WORKING);
}

Status depot_finish(Depot *depot, Customer *customer, const Folder **out, Error *error) {
    for (FetchProgress progress; (progress = depot_progress(customer)).state == FETCH_WORKING;) {
        assert_true(progress.bytes_done <= progress.bytes_total);
        depot_step(depot);
    }
    return customer->fetch ? fetch_result(customer->fetch, out, error)
                           : intake_result(customer->intake, out, error);
}

uint64_t depot_expect_game(Depot *depot, Customer *customer) {
    const Folder *fetched;
    Folder *original;
    Error error;
    assert_ok(depot_finish(depot, customer, &fetched, &error), &error);
    assert_ok(folder_open(depot->game.text, &original, &error), &error);
    assert_int_equal(folder_file_count(fetched), folder_file_count(original));
    for (uint32_t i = 0; i < folder_file_count(original); i++) {
        const char *path = folder_file(original, i)->path;
        Blob *expected, *actual;
        assert_string_equal(folder_file(fetched, i)->path, path);
        assert_ok(folder_read(original, path, &expected, &error), &error);
        assert_ok(folder_read(fetched, path, &actual, &error), &error);
        assert_true(blob_equal(actual, expected));
        blob_release(expected);
        blob_release(actual);
    }
    folder_close(original);
    const FetchProgress progress = depot_progress(customer);
    assert_int_equal(progress.bytes_done, progress.bytes_total);
    return progress.bytes_received;
}
