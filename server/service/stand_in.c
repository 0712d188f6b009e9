#include "server/service/stand_in.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "protocol/trust/state_file.h"
#include "shared/content/disk.h"

static bool make_scratch(DiskPath *out) {
    DiskPath top, pattern;
    size_t size = sizeof top.text;
    if (uv_os_tmpdir(top.text, &size) != 0 ||
        disk_join(top.text, "juggler-XXXXXX", &pattern) != 0) {
        return false;
    }
    uv_fs_t request;
    const bool is_made = uv_fs_mkdtemp(NULL, &request, pattern.text, NULL) == 0;
    snprintf(out->text, sizeof out->text, "%s", is_made ? request.path : "");
    uv_fs_req_cleanup(&request);
    return is_made;
}

// A game is named after its folder, and needs that folder only while it loads.
static Status load_empty_game(const char *name, Game **out, Error *error) {
    DiskPath scratch, home = {{0}}, rules = {{0}};
    if (!make_scratch(&scratch)) {
        return error_set(error, STATUS_SYSTEM, "cannot make a temporary folder");
    }
    Status status =
        disk_join(scratch.text, name, &home) == 0 && disk_join(home.text, "game.lua", &rules) == 0
            ? state_file_write(rules.text, "return {}\n", STATE_FILE_REPLACE, error)
            : error_set(error, STATUS_SYSTEM, "the temporary folder's path is too long");
    status = status == STATUS_OK ? game_load(home.text, out, error) : status;
    remove(rules.text);
    remove(home.text);
    remove(scratch.text);
    return status;
}

Status stand_in_create(const char *game, const Error *failure, StandIn **out, Game **out_game,
                       Error *error) {
    *out = NULL;
    *out_game = NULL;
    Folder *folder = NULL;
    Status status = folder_open_game(game, &folder, error);
    if (status != STATUS_OK) {
        return status;
    }
    StandIn *stand_in = malloc(sizeof *stand_in);
    char *path = strdup(folder_path(folder));
    status = stand_in && path ? load_empty_game(folder_name(folder), out_game, error)
                              : error_set(error, STATUS_NO_MEMORY, "no memory for %s", game);
    folder_close(folder);
    if (status != STATUS_OK) {
        free(path);
        free(stand_in);
        return status;
    }
    *stand_in = (StandIn){path, *failure};
    *out = stand_in;
    return STATUS_OK;
}

void stand_in_destroy(StandIn *stand_in) {
    if (stand_in) {
        free(stand_in->folder);
        free(stand_in);
    }
}
