#include "client/program/supplies.h"

static void take_message(void *context, const void *bytes, size_t size) {
    const Supplies *supplies = context;
    if (supplies->coming.fetch) {
        fetch_handle(supplies->coming.fetch, bytes, size);
    }
}

static void discard(Consignment *consignment) {
    fetch_destroy(consignment->fetch);
    folder_close(consignment->local);
    *consignment = (Consignment){0};
}

void supplies_begin(Supplies *supplies, Connection *connection, FetchOptions options) {
    *supplies = (Supplies){.connection = connection, .options = options};
    connection_set_download_handler(connection, take_message, supplies);
}

void supplies_free(Supplies *supplies) {
    discard(&supplies->coming);
    discard(&supplies->present);
    discard(&supplies->former);
}

static Status order(Supplies *supplies, Error *error) {
    FetchOptions options = supplies->options;
    options.game = connection_game(supplies->connection)->name;
    // A folder is listed once, and its maker may have saved since. Failing that, files are sent.
    Error ignored;
    if (options.local &&
        folder_open(folder_path(options.local), &supplies->coming.local, &ignored) == STATUS_OK) {
        options.local = supplies->coming.local;
    }
    return fetch_create(&options, &supplies->coming.fetch, error);
}

Status supplies_send(Supplies *supplies, Error *error) {
    const uint32_t welcomes = supplies->connection ? connection_welcomes(supplies->connection) : 0;
    if (welcomes == 0) {
        return STATUS_OK;
    }
    Status status = STATUS_OK;
    // A fetch may end before it hears of a welcome, so one that was resumed is followed by another.
    if (!supplies->coming.fetch && welcomes != supplies->ordered_at) {
        supplies->ordered_at = welcomes;
        status = order(supplies, error);
    } else if (supplies->coming.fetch && welcomes != supplies->told_at) {
        fetch_resume(supplies->coming.fetch);
    }
    supplies->told_at = welcomes;
    Fetch *fetch = supplies->coming.fetch;
    uint8_t bytes[MESSAGE_BYTES_MAX];
    for (size_t size; fetch && (size = fetch_next_message(fetch, bytes)) > 0;) {
        connection_send_download(supplies->connection, bytes, size);
    }
    return status;
}

Status supplies_take(Supplies *supplies, const Folder **out, Error *error) {
    *out = NULL;
    discard(&supplies->former);
    const FetchProgress progress = supplies_progress(supplies);
    if (!supplies->coming.fetch || progress.state == FETCH_WORKING) {
        return STATUS_OK;
    }
    supplies->bytes_received = progress.bytes_received;
    const Status status = fetch_result(supplies->coming.fetch, out, error);
    Fetch *present = supplies->present.fetch;
    if (status != STATUS_OK || (present && fetch_progress(present).stamp == progress.stamp)) {
        *out = NULL;
        discard(&supplies->coming);
        return status;
    }
    supplies->former = supplies->present;
    supplies->present = supplies->coming;
    supplies->coming = (Consignment){0};
    return STATUS_OK;
}

bool supplies_are_coming(const Supplies *supplies) {
    return supplies->coming.fetch || supplies->ordered_at != supplies->told_at;
}

FetchProgress supplies_progress(const Supplies *supplies) {
    Fetch *fetch = supplies->coming.fetch;
    FetchProgress progress = fetch ? fetch_progress(fetch) : (FetchProgress){0};
    progress.bytes_received += supplies->bytes_received;
    return progress;
}
