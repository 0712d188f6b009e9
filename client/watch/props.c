#include "client/watch/props.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

#include "shared/base/array.h"
#include "shared/content/disk.h"

struct Props {
    DiskPath place;            // Empty until it has been made.
    ARRAY(GatheredFile) files; // Owns their texts.
    uint64_t bytes;
    Folder *folder;
};

static Status refuse_disk(const char *path, const char *reason, Error *error) {
    return error_set(error, STATUS_SYSTEM,
                     "cannot unpack the recording's art into %s: %s; set TMPDIR to a folder with "
                     "room",
                     path, reason);
}

static Status make_place(Props *props, Error *error) {
    DiskPath temporary = {""}, pattern;
    size_t size = sizeof temporary.text;
    int code = uv_os_tmpdir(temporary.text, &size);
    code = code ? code : disk_join(temporary.text, "juggler-watch-XXXXXX", &pattern);
    if (code == 0) {
        uv_fs_t request;
        code = uv_fs_mkdtemp(NULL, &request, pattern.text, NULL);
        snprintf(props->place.text, sizeof props->place.text, "%s", code ? "" : request.path);
        uv_fs_req_cleanup(&request);
    }
    return code ? refuse_disk(temporary.text, uv_strerror(code), error) : STATUS_OK;
}

static bool write_file(const char *path, const RecordingFile *file) {
    FILE *stream = fopen(path, "wb");
    if (!stream) {
        return false;
    }
    const bool is_written = file->size == 0 || fwrite(file->bytes, file->size, 1, stream) == 1;
    return fclose(stream) == 0 && is_written;
}

static Status add_file(Props *props, const RecordingFile *file, Error *error) {
    char number[16];
    snprintf(number, sizeof number, "%u", props->files.count);
    DiskPath place;
    const int code = disk_join(props->place.text, number, &place);
    if (code != 0) {
        return refuse_disk(props->place.text, uv_strerror(code), error);
    }
    char *name = strdup(file->path), *path = strdup(place.text);
    if (!name || !path || !array_push(&props->files, (GatheredFile){name, path, file->size})) {
        free(name);
        free(path);
        return error_set(error, STATUS_NO_MEMORY, "no memory for the recording's art");
    }
    return write_file(place.text, file) ? STATUS_OK
                                        : refuse_disk(props->place.text, strerror(errno), error);
}

static Status add_files(Props *props, Recording *recording, uint32_t take, Error *error) {
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < recording_take(recording, take)->file_count;
         i++) {
        RecordingFile file;
        status = recording_read_file(recording, take, i, &file, error);
        if (status != STATUS_OK) {
            return status;
        }
        props->bytes += file.size;
        if (i >= FOLDER_ENTRIES_MAX || file.size > FOLDER_FILE_BYTES_MAX ||
            props->bytes > FOLDER_TOTAL_BYTES_MAX) {
            return error_set(error, STATUS_FULL,
                             "%s holds more art than a game may have; get another copy of it",
                             recording_path(recording));
        }
        status = add_file(props, &file, error);
    }
    return status;
}

Status props_unpack(Recording *recording, uint32_t take, Props **out, Error *error) {
    *out = NULL;
    Props *props = calloc(1, sizeof *props);
    if (!props) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the recording's art");
    }
    Status status = make_place(props, error);
    status = status == STATUS_OK ? add_files(props, recording, take, error) : status;
    if (status == STATUS_OK) {
        status = folder_gather(recording_path(recording), props->files.items, props->files.count,
                               &props->folder, error);
    }
    if (status != STATUS_OK) {
        props_destroy(props);
        return status;
    }
    *out = props;
    return STATUS_OK;
}

void props_destroy(Props *props) {
    if (!props) {
        return;
    }
    folder_close(props->folder);
    for (uint32_t i = 0; i < props->files.count; i++) {
        remove(props->files.items[i].place);
        free((void *)props->files.items[i].place);
        free((void *)props->files.items[i].path);
    }
    array_free(&props->files);
    if (*props->place.text) {
        uv_fs_t request;
        uv_fs_rmdir(NULL, &request, props->place.text, NULL);
        uv_fs_req_cleanup(&request);
    }
    free(props);
}

const Folder *props_folder(const Props *props) {
    return props->folder;
}
