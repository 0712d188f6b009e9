#include "server/program/storage.h"

#include "protocol/trust/state_file.h"

static Status open_for_play(const char *game, StoreOptions options, Store **out, Error *error) {
    char name[sizeof "play-" + STORE_NAME_BYTES];
    snprintf(name, sizeof name, "play-%s", game);
    StatePath path;
    const Status status = state_file_path(NULL, name, &path, error);
    options.folder = path.text;
    return status == STATUS_OK ? store_open(&options, out, error) : status;
}

Status storage_open(const StorageFlags *flags, const Log *log, Store **out, Error *error) {
    *out = NULL;
    StoreOptions options = store_default_options();
    options.log = log;
    options.folder = flags->data_folder;
    if (!flags->data_folder && flags->played_game) {
        if (open_for_play(flags->played_game, options, out, error) == STATUS_OK) {
            return STATUS_OK;
        }
        // A second window on the same game, or an account with no home, can still play.
        log_write(log, LOG_INFO, "this run's progress will not be kept: %s", error->message);
    }
    return store_open(&options, out, error);
}
