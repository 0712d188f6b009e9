#include "server/service/service.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "protocol/clean_text.h"
#include "protocol/company.h"
#include "server/host/checkpoint.h"
#include "server/service/service_parts.h"
#include "shared/base/seconds.h"

enum {
    // Connections beyond the seats, for those who are being redirected or told why there is none.
    VISITORS = 64,
    FREE_PORT_ATTEMPTS = 32,
};

ServiceOptions service_default_options(void) {
    return (ServiceOptions){.address = {ADDRESS_ANY, DEFAULT_PORT},
                            .workers = 1,
                            .max_matches = directory_default_options().max_matches,
                            .max_per_address = 64,
                            .grace_seconds = LOBBY_GRACE_SECONDS,
                            .load_limit = 0.8,
                            .checkpoint_seconds = 5};
}

static uint32_t seats_per_worker(const ServiceOptions *options) {
    uint64_t most = 0;
    for (uint32_t i = 0; i < options->game_count; i++) {
        const uint64_t seats =
            (uint64_t)game_info(options->games[i])->max_players * options->max_matches +
            ROSTER_SPECTATORS_MAX;
        most = seats > most ? seats : most;
    }
    return most < LINK_PEERS_MAX - VISITORS ? (uint32_t)most : LINK_PEERS_MAX - VISITORS;
}

static void close_links(Service *service) {
    for (uint32_t i = 0; i < service->options.workers; i++) {
        link_destroy(service->links[i]);
        service->links[i] = NULL;
    }
}

static size_t answer_query(void *context, const uint8_t *request, size_t size, uint8_t *reply) {
    const Service *service = context;
    const ServiceOptions *options = &service->options;
    Advert advert = {.version = PROTOCOL_VERSION,
                     .key = service->keys.public_key,
                     .port = service_address(service).port,
                     .takes_password = admission_takes_password(options->admission),
                     .takes_pass = admission_takes_pass(options->admission)};
    if (options->name) {
        clean_text(advert.name, sizeof advert.name, options->name, strlen(options->name));
    }
    directory_advertise(service->directory, worker_now(), &advert);
    return discovery_answer(&advert, request, size, reply);
}

static Status open_links(Service *service, Error *error) {
    const ServiceOptions *options = &service->options;
    LinkOptions link = link_default_options();
    link.listens = true;
    link.keys = &service->keys;
    link.answer_query = answer_query;
    link.query_context = service;
    link.address = options->address;
    link.max_peers = seats_per_worker(options) + VISITORS;
    link.max_per_address = options->max_per_address;
    link.limits_loopback = options->limits_loopback;
    for (uint32_t i = 0; i < options->workers; i++) {
        const Status status = link_create(&link, &service->links[i], error);
        if (status != STATUS_OK) {
            return i == 0 ? status
                          : error_prefix(error, status,
                                         "%u workers need %u ports in a row: ", options->workers,
                                         options->workers);
        }
        link.address.port = (uint16_t)(link_address(service->links[i]).port + 1);
        if (link.address.port == 0 && i + 1 < options->workers) {
            return error_set(error, STATUS_FULL,
                             "%u workers need ports beyond 65535; choose a lower --port",
                             options->workers);
        }
    }
    return STATUS_OK;
}

static Status find_ports(Service *service, Error *error) {
    Status status = open_links(service, error);
    for (int attempt = 1; status == STATUS_FULL && service->options.address.port == 0 &&
                          attempt < FREE_PORT_ATTEMPTS;
         attempt++) {
        close_links(service);
        status = open_links(service, error);
    }
    return status;
}

static Status create_directory(Service *service, Error *error) {
    const ServiceOptions *options = &service->options;
    DirectoryOptions directory = directory_default_options();
    directory.games = options->games;
    directory.game_count = options->game_count;
    directory.worker_count = options->workers;
    directory.first_port = service_address(service).port;
    directory.max_per_address = options->max_per_address;
    directory.limits_loopback = options->limits_loopback;
    directory.max_matches = options->max_matches;
    directory.max_people_per_worker = seats_per_worker(options);
    directory.load_limit = options->load_limit;
    directory.is_in_fleet = options->is_in_fleet;
    return directory_create(&directory, &service->directory, error);
}

static Status choose_keys(Service *service, Error *error) {
    if (service->options.keys) {
        service->keys = *service->options.keys;
    } else if (sodium_init() < 0 ||
               crypto_sign_keypair(service->keys.public_key.bytes, service->keys.secret) != 0) {
        return error_set(error, STATUS_SYSTEM, "the system gives no random numbers");
    }
    return STATUS_OK;
}

static Status pack_parcels(Service *service, Error *error) {
    const ServiceOptions *options = &service->options;
    service->parcels = calloc(options->game_count, sizeof(Parcel *));
    if (!service->parcels) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the games' art");
    }
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < options->game_count; i++) {
        status = parcel_create(game_folder(options->games[i]), &service->parcels[i], error);
    }
    return status;
}

static double wall_seconds(void *unused) {
    (void)unused;
    return seconds_since_1970();
}

static Status create_worker(Service *service, uint32_t index, Error *error) {
    const LobbyOptions lobby = {.transport = link_transport(service->links[index]),
                                .directory = service->directory,
                                .log = service->options.log,
                                .worker = index,
                                .bots = service->options.bots,
                                .strict = service->options.strict,
                                .reloads = service->options.reloads,
                                .inspects = service->options.inspects,
                                .save_folder = service->options.save_folder,
                                .shows_bodies = service->options.shows_bodies,
                                .seed = service->options.seed,
                                .grace_seconds = service->options.grace_seconds,
                                .bytes_per_second = service->options.bytes_per_second,
                                .download_bytes_per_second =
                                    service->options.download_bytes_per_second,
                                .name = service->options.name,
                                .key = &service->keys.public_key,
                                .fleet = service->options.is_in_fleet ? &service->keys : NULL,
                                .parcels = (const Parcel *const *)service->parcels,
                                .admission = service->options.admission,
                                .bans = service->bans,
                                .store = service->options.store,
                                .archive = service->options.archive,
                                .checkpoint_seconds = service->options.checkpoint_seconds,
                                .wall_seconds = wall_seconds};
    return worker_create(service->links[index], &lobby, &service->workers[index], error);
}

// Before any worker starts, so that no client is told that its seat has gone.
static Status restore_matches(Service *service, Error *error) {
    const ServiceOptions *options = &service->options;
    Lobby *lobbies[DIRECTORY_WORKERS_MAX];
    for (uint32_t i = 0; i < options->workers; i++) {
        lobbies[i] = worker_lobby(service->workers[i]);
    }
    const Restoration restoration = {
        .lobbies = lobbies, .lobby_count = options->workers, .now = worker_now()};
    return checkpoint_restore(&restoration, error);
}

// A small buffer holds enough for a few matches, so only a server that may have more is warned.
static void warn_of_small_buffer(const Service *service) {
    const uint32_t granted = link_counters(service->links[0]).socket_buffer_bytes;
    if (granted < LINK_SOCKET_BUFFER_BYTES && service->options.max_matches > 8 &&
        !address_is_loopback(service_address(service))) {
        log_write(service->options.log, LOG_WARNING,
                  "the socket's buffer is capped at %u bytes, so with hundreds of clients some "
                  "input will be lost; raise it with: sysctl -w net.core.rmem_max=%d",
                  granted, LINK_SOCKET_BUFFER_BYTES);
    }
}

Status service_start(const ServiceOptions *options, Service **out, Error *error) {
    REQUIRE(options->workers >= 1 && options->workers <= DIRECTORY_WORKERS_MAX);
    *out = NULL;
    Service *service = calloc(1, sizeof *service);
    if (!service) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a server");
    }
    service->options = *options;
    service->start_time = worker_now();
    Status status = choose_keys(service, error);
    status = status == STATUS_OK ? bans_open(options->bans_path, &service->bans, error) : status;
    status = status == STATUS_OK ? find_ports(service, error) : status;
    if (status == STATUS_OK) {
        warn_of_small_buffer(service);
        status = create_directory(service, error);
    }
    status = status == STATUS_OK ? pack_parcels(service, error) : status;
    for (uint32_t i = 0; status == STATUS_OK && i < options->workers; i++) {
        status = create_worker(service, i, error);
    }
    status = status == STATUS_OK ? restore_matches(service, error) : status;
    for (uint32_t i = 0; status == STATUS_OK && i < options->workers; i++) {
        if (options->starts_closed) {
            worker_keep_closed(service->workers[i]);
        }
        status = worker_start(service->workers[i], error);
    }
    if (status == STATUS_OK && options->reloads) {
        status = reloader_start(service, &service->reloader, error);
    }
    if (status != STATUS_OK) {
        service_stop(service);
        return status;
    }
    *out = service;
    return STATUS_OK;
}

void service_open(Service *service) {
    for (uint32_t i = 0; i < service->options.workers; i++) {
        worker_open(service->workers[i]);
    }
}

Address service_address(const Service *service) {
    return link_address(service->links[0]);
}

ServiceTotals service_stop(Service *service) {
    ServiceTotals totals = {0};
    if (!service) {
        return totals;
    }
    reloader_stop(service->reloader);
    for (uint32_t i = 0; i < service->options.workers; i++) {
        worker_stop(service->workers[i]);
    }
    for (uint32_t i = 0; i < service->options.workers && service->workers[i]; i++) {
        const LobbyCounters lobby = worker_destroy(service->workers[i]);
        const LinkCounters link = link_counters(service->links[i]);
        totals.matches += lobby.matches_started;
        totals.ticks += lobby.ticks;
        totals.ticks_late += lobby.ticks_late;
        totals.ticks_dropped += lobby.ticks_dropped;
        totals.redirects += lobby.redirects;
        totals.datagrams_in += link.datagrams_in;
        totals.datagrams_out += link.datagrams_out;
    }
    close_links(service);
    directory_destroy(service->directory);
    bans_close(service->bans);
    for (uint32_t i = 0; service->parcels && i < service->options.game_count; i++) {
        parcel_destroy(service->parcels[i]);
    }
    free(service->parcels);
    sodium_memzero(&service->keys, sizeof service->keys);
    free(service);
    return totals;
}
