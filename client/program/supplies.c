#include "client/program/supplies.h"

static void take_message(void *fetch, const void *bytes, size_t size) {
    fetch_handle(fetch, bytes, size);
}

Status supplies_begin(Supplies *supplies, Connection *connection, FetchOptions options,
                      Error *error) {
    options.game = connection_game(connection)->name;
    const Status status = fetch_create(&options, &supplies->fetch, error);
    if (status == STATUS_OK) {
        supplies->welcomes = connection_welcomes(connection);
        connection_set_download_handler(connection, take_message, supplies->fetch);
    }
    return status;
}

void supplies_free(Supplies *supplies) {
    fetch_destroy(supplies->fetch);
    supplies->fetch = NULL;
}

void supplies_send(Supplies *supplies, Connection *connection) {
    const uint32_t welcomes = connection_welcomes(connection);
    if (!supplies->fetch || welcomes == 0) {
        return;
    }
    if (welcomes != supplies->welcomes) {
        supplies->welcomes = welcomes;
        fetch_resume(supplies->fetch);
    }
    uint8_t bytes[MESSAGE_BYTES_MAX];
    for (size_t size; (size = fetch_next_message(supplies->fetch, bytes)) > 0;) {
        connection_send_download(connection, bytes, size);
    }
}

Status supplies_folder(Supplies *supplies, const Folder **out, Error *error) {
    *out = NULL;
    const bool is_working = fetch_progress(supplies->fetch).state == FETCH_WORKING;
    return is_working ? STATUS_OK : fetch_result(supplies->fetch, out, error);
}
