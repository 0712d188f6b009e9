#include "client/editor/history.h"

#include "shared/node/emitter_keys.h"

const Recipe *history_present(const History *history) {
    return &history->steps[history->present % COUNT_OF(history->steps)];
}

bool history_same(const Recipe *a, const Recipe *b) {
    return memcmp((const char *)a, (const char *)b, sizeof *a) == 0;
}

Status history_change(History *history, const Recipe *recipe, Error *error) {
    if (history_same(recipe, history_present(history))) {
        return STATUS_OK;
    }
    Blob *sent = NULL;
    Status status = emitter_keys_check(&recipe->emitter, error);
    status = status == STATUS_OK ? emitter_keys_encode(&recipe->emitter, &sent, error) : status;
    blob_release(sent);
    if (status != STATUS_OK) {
        return status;
    }
    history->present += !history->is_open;
    history->newest = history->present;
    history->oldest += history->present - history->oldest > HISTORY_STEPS_MAX;
    history->steps[history->present % COUNT_OF(history->steps)] = *recipe;
    history->is_open = true;
    return STATUS_OK;
}

void history_close(History *history) {
    history->is_open = false;
}

void history_undo(History *history) {
    history_close(history);
    history->present -= history->present > history->oldest;
}

void history_redo(History *history) {
    history_close(history);
    history->present += history->present < history->newest;
}
