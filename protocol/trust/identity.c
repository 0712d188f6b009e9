#include "protocol/trust/identity.h"

#include <sodium.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/trust/key_file.h"
#include "protocol/trust/state_file.h"

static Status path_of(const char *folder, int number, const char *ending, StatePath *out,
                      Error *error) {
    char name[64];
    snprintf(name, sizeof name, "identity-%d.%s", number, ending);
    return state_file_path(folder, name, out, error);
}

// A lock file is one byte long from claim to release, so it stays so when its client dies.
static bool is_marked(const char *lock_path) {
    struct stat status;
    return stat(lock_path, &status) == 0 && status.st_size > 0;
}

static bool set_mark(int lock, bool marked) {
    return ftruncate(lock, marked) == 0;
}

// STATUS_FULL if this one is not to be had.
static Status claim_number(const char *folder, int number, bool only_abandoned, Identity *out,
                           Error *error) {
    StatePath lock, key;
    Status status = path_of(folder, number, "lock", &lock, error);
    status = status == STATUS_OK ? path_of(folder, number, "key", &key, error) : status;
    if (status == STATUS_OK && only_abandoned && !is_marked(lock.text)) {
        return STATUS_FULL;
    }
    status = status == STATUS_OK ? state_file_lock(lock.text, false, &out->lock, error) : status;
    if (status != STATUS_OK) {
        return status;
    }
    if (key_file_read_or_create(key.text, &out->keys, error) != STATUS_OK) {
        close(out->lock);
        return STATUS_INVALID;
    }
    set_mark(out->lock, true);
    out->is_claimed = true;
    return STATUS_OK;
}

Status identity_claim(const char *folder, Identity *out, Error *error) {
    *out = (Identity){0};
    for (int round = 0; round < 2; round++) {
        for (int number = 1; number <= IDENTITIES_MAX; number++) {
            const Status status = claim_number(folder, number, round == 0, out, error);
            if (status != STATUS_FULL) {
                return status;
            }
        }
    }
    return error_set(error, STATUS_FULL, "%d clients are already running; close one",
                     IDENTITIES_MAX);
}

void identity_release(Identity *identity) {
    if (identity->is_claimed) {
        set_mark(identity->lock, false);
        close(identity->lock);
    }
    sodium_memzero(identity, sizeof *identity);
}
