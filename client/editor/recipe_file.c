#include "client/editor/recipe_file.h"

#include <uv.h>

#include "shared/base/utf8.h"
#include "shared/content/emitter_format.h"

enum { COPIES_MAX = 999, PERMISSIONS = 0777, OWNER_WRITES = 0200 };

// With no callback, libuv does the work at once. This takes its result.
static int finish(uv_fs_t *request, int result) {
    uv_fs_req_cleanup(request);
    return result;
}

static int examine(const char *path, uv_stat_t *out) {
    uv_fs_t request;
    const int code = uv_fs_stat(NULL, &request, path, NULL);
    *out = code == 0 ? request.statbuf : (uv_stat_t){0};
    return finish(&request, code);
}

FileStamp recipe_file_stamp(const char *path) {
    uv_stat_t facts;
    examine(path, &facts);
    return (FileStamp){facts.st_ino, facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
}

bool recipe_file_same_stamp(FileStamp a, FileStamp b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

Status recipe_file_read(const char *path, Recipe *out, Error *error) {
    Exhibit *exhibit = NULL;
    Status status = exhibit_open(path, NULL, &exhibit, error);
    if (status == STATUS_OK && exhibit->kind != &EXHIBIT_EMITTER) {
        status = error_set(error, STATUS_INVALID, "%s is no longer an emitter", path);
    }
    if (status == STATUS_OK) {
        exhibit_emitter_recipe(exhibit, out);
    }
    exhibit_close(exhibit);
    return status;
}

Status recipe_file_name_beside(const char *path, DiskPath *out, Error *error) {
    const int stem = (int)(strrchr(path, '.') - path);
    for (int copy = 1; copy <= COPIES_MAX; copy++) {
        char number[16];
        uv_stat_t facts;
        snprintf(number, sizeof number, "-%d", copy);
        snprintf(out->text, sizeof out->text, "%.*s-edited%s.json", stem, path,
                 copy > 1 ? number : "");
        if (examine(out->text, &facts) != 0) {
            return STATUS_OK;
        }
    }
    return error_set(error, STATUS_FULL, "%s has %d edited copies; remove some", path, COPIES_MAX);
}

// A game leaves out names that begin with a dot, so neither of these is loaded or sent to players.
static int name_hidden(const char *path, const char *ending, DiskPath *out) {
    const char *name = emitter_last_part(path);
    const int size =
        snprintf(out->text, sizeof out->text, "%.*s.%s.%s", (int)(name - path), path, name, ending);
    return size < DISK_PATH_BYTES ? 0 : UV_ENAMETOOLONG;
}

static int flush_and_close(uv_file file) {
    uv_fs_t request;
    const int flushed = finish(&request, uv_fs_fsync(NULL, &request, file, NULL));
    const int closed = finish(&request, uv_fs_close(NULL, &request, file, NULL));
    return flushed ? flushed : closed;
}

static int flush(const char *path, int flags) {
    uv_fs_t request;
    const uv_file file = finish(&request, uv_fs_open(NULL, &request, path, flags, 0, NULL));
    return file < 0 ? file : flush_and_close(file);
}

static int write_new(const char *path, char *text) {
    uv_fs_t request;
    const uv_file file =
        finish(&request, uv_fs_open(NULL, &request, path,
                                    UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, 0666, NULL));
    if (file < 0) {
        return file;
    }
    int wrote = 1;
    for (; *text && wrote > 0; text += wrote > 0 ? wrote : 0) {
        const uv_buf_t buffer = uv_buf_init(text, (unsigned)strlen(text));
        wrote = finish(&request, uv_fs_write(NULL, &request, file, &buffer, 1, -1, NULL));
    }
    const int closed = flush_and_close(file);
    return wrote > 0 ? closed : wrote < 0 ? wrote : UV_EIO;
}

static int back_up(const char *path, const char *draft) {
    uv_fs_t request;
    DiskPath backup;
    int code = name_hidden(path, "backup", &backup);
    code = code ? code
                : finish(&request,
                         uv_fs_copyfile(NULL, &request, path, draft, UV_FS_COPYFILE_EXCL, NULL));
    code = code ? code : flush(draft, UV_FS_O_WRONLY);
    return code ? code : disk_rename(draft, backup.text);
}

static int replace(const char *path, const char *draft, char *text) {
    uv_fs_t request;
    uv_stat_t old;
    const bool exists = examine(path, &old) == 0;
    if (exists && !(old.st_mode & OWNER_WRITES)) {
        return UV_EACCES; // Renaming would get round what its owner has asked for.
    }
    int code = exists ? back_up(path, draft) : 0;
    code = code ? code : write_new(draft, text);
    if (code == 0 && exists) { // Some disks have no permissions, which is no reason not to save.
        finish(&request,
               uv_fs_chmod(NULL, &request, draft, (int)(old.st_mode & PERMISSIONS), NULL));
    }
    code = code ? code : disk_rename(draft, path);
    if (code != 0) {
        finish(&request, uv_fs_unlink(NULL, &request, draft, NULL));
    }
    return code;
}

Status recipe_file_write(const char *path, const Recipe *recipe, Error *error) {
    DiskPath real, draft;
    if (disk_real_path(path, &real) != 0) {
        utf8_copy(real.text, sizeof real.text, path);
    }
    char ending[32];
    snprintf(ending, sizeof ending, "%ld.draft", (long)uv_os_getpid());
    char *text = recipe_text(recipe);
    int code = text ? name_hidden(real.text, ending, &draft) : UV_ENOMEM;
    code = code ? code : replace(real.text, draft.text, text);
    free(text);
    if (code != 0) {
        return error_set(error, STATUS_SYSTEM,
                         "%s was not saved, and is as it was: %s; check that it and its folder can "
                         "be written to, and save again",
                         emitter_last_part(path), uv_strerror(code));
    }
    snprintf(draft.text, sizeof draft.text, "%.*s.",
             (int)(emitter_last_part(real.text) - real.text), real.text);
    flush(draft.text, UV_FS_O_RDONLY); // Makes the new name last, where a folder can be flushed.
    return STATUS_OK;
}
