// What the operating system says of this process.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    double cpu_seconds;
    double start_seconds; // Since 1970; zero if the system hides it.
    uint64_t resident_bytes, virtual_bytes;
    uint64_t threads;
    uint64_t open_files, max_files;
} ProcessUsage;

bool metrics_process_read(ProcessUsage *out); // False where there is no Linux /proc.
