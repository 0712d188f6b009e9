#include "server/record/stock.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "shared/base/file_system.h"
#include "shared/recording/chunk.h"

#define PAIR "[0-9][0-9]"
#define NAME_PATTERN PAIR PAIR PAIR PAIR "-" PAIR PAIR PAIR "-*-*[0-9]" RECORDING_SUFFIX

char *stock_make_path(const char *folder, const char *game, uint32_t match_id, uint32_t attempt) {
    const time_t now = time(NULL);
    struct tm parts;
    char stamp[32], again[16] = "", path[PATH_MAX];
    strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S", gmtime_r(&now, &parts));
    if (attempt > 0) {
        snprintf(again, sizeof again, ".%u", attempt);
    }
    const int length = snprintf(path, sizeof path, "%s/%s-%s-%u%s" RECORDING_SUFFIX, folder, stamp,
                                game, match_id, again);
    return length < PATH_MAX ? strdup(path) : NULL;
}

void stock_add_finished(Stock *stock, const char *path, uint64_t size) {
    if (stock->first > stock->finished.count / 2) {
        stock->finished.count -= stock->first;
        memmove(stock->finished.items, stock->finished.items + stock->first,
                stock->finished.count * sizeof(StockItem));
        stock->first = 0;
    }
    const StockItem item = {strdup(path), size};
    if (item.path && array_push(&stock->finished, item)) {
        stock->finished_bytes += size;
    } else {
        free(item.path);
    }
}

static int is_ours(const struct dirent *entry) {
    return fnmatch(NAME_PATTERN, entry->d_name, 0) == 0;
}

Status stock_take_folder(Stock *stock, const char *folder, Error *error) {
    file_system_make_parents(folder, 0777);
    mkdir(folder, 0777); // Listing the folder tells of any failure.
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, is_ours, alphasort);
    if (count < 0) {
        return error_set(error, STATUS_SYSTEM,
                         "%s: cannot make or list this folder for recordings: %s; name another",
                         folder, strerror(errno));
    }
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        struct stat facts;
        if (snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name) < PATH_MAX &&
            lstat(path, &facts) == 0 && S_ISREG(facts.st_mode)) {
            stock->bytes += (uint64_t)facts.st_size;
            stock_add_finished(stock, path, (uint64_t)facts.st_size);
        }
        free(entries[i]);
    }
    free(entries);
    return STATUS_OK;
}

void stock_free(Stock *stock) {
    for (uint32_t i = stock->first; i < stock->finished.count; i++) {
        free(stock->finished.items[i].path);
    }
    array_free(&stock->finished);
}

bool stock_make_room(Stock *stock, uint64_t size) {
    if (stock->bytes - stock->finished_bytes + size > stock->bytes_max) {
        return false;
    }
    while (stock->bytes + size > stock->bytes_max && stock->first < stock->finished.count) {
        const StockItem *oldest = &stock->finished.items[stock->first];
        const bool is_removed = unlink(oldest->path) == 0;
        if (!is_removed && errno == EROFS) {
            return false;
        }
        stock->bytes -= is_removed || errno == ENOENT ? oldest->size : 0;
        stock->removed += is_removed;
        stock->finished_bytes -= oldest->size;
        stock->first++;
        free(oldest->path);
    }
    return stock->bytes + size <= stock->bytes_max;
}
