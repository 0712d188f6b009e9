#include "server/ops/metrics_process.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// Fields of /proc/self/stat, as proc(5) numbers them.
enum {
    STAT_NAME = 2,
    STAT_USER_TIME = 14,
    STAT_SYSTEM_TIME = 15,
    STAT_THREADS = 20,
    STAT_START_TIME = 22,
    STAT_VIRTUAL_BYTES = 23,
    STAT_RESIDENT_PAGES = 24,
    STAT_FIELDS,
};

static bool read_stat(uint64_t fields[STAT_FIELDS]) {
    FILE *file = fopen("/proc/self/stat", "re");
    if (!file) {
        return false;
    }
    char text[1024];
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *at = strrchr(text, ')'); // The name may hold spaces and brackets.
    for (int field = STAT_NAME + 1; at && field < STAT_FIELDS; field++) {
        at = strchr(at + 1, ' ');
        fields[field] = at ? strtoull(at, NULL, 10) : 0;
    }
    return at != NULL;
}

// The time now, less the uptime, would waver between scrapes, and so look like restarts.
static uint64_t read_boot_time(void) {
    static const char key[] = "btime ";
    FILE *file = fopen("/proc/stat", "re");
    if (!file) {
        return 0;
    }
    uint64_t seconds = 0;
    char line[256];
    while (seconds == 0 && fgets(line, sizeof line, file)) {
        if (strncmp(line, key, strlen(key)) == 0) {
            seconds = strtoull(line + strlen(key), NULL, 10);
        }
    }
    fclose(file);
    return seconds;
}

static uint64_t count_open_files(void) {
    DIR *folder = opendir("/proc/self/fd");
    if (!folder) {
        return 0;
    }
    uint64_t count = 0;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        count += entry->d_name[0] != '.';
    }
    closedir(folder);
    return count > 0 ? count - 1 : 0; // One was the listing's own.
}

bool metrics_process_read(ProcessUsage *out) {
    uint64_t fields[STAT_FIELDS] = {0};
    struct rlimit files;
    if (!read_stat(fields) || getrlimit(RLIMIT_NOFILE, &files) != 0) {
        return false;
    }
    const double per_second = (double)sysconf(_SC_CLK_TCK);
    const uint64_t boot = read_boot_time();
    *out = (ProcessUsage){
        .cpu_seconds = (double)(fields[STAT_USER_TIME] + fields[STAT_SYSTEM_TIME]) / per_second,
        .start_seconds = boot ? (double)boot + (double)fields[STAT_START_TIME] / per_second : 0,
        .resident_bytes = fields[STAT_RESIDENT_PAGES] * (uint64_t)sysconf(_SC_PAGESIZE),
        .virtual_bytes = fields[STAT_VIRTUAL_BYTES],
        .threads = fields[STAT_THREADS],
        .open_files = count_open_files(),
        .max_files = files.rlim_cur,
    };
    return true;
}
