#!/usr/bin/env bash
# Where the server's time goes while it hosts the arena, by perf's samples. It has no target.
# With DETAIL=1, each row's busiest functions are listed too.
set -euo pipefail
# shellcheck source=tests/bench/support/hosting.sh
source tests/bench/support/hosting.sh

MATCHES=${MATCHES:-20} SETTLE_SECONDS=3 MEASURED_SECONDS=${MEASURED_SECONDS:-10}

if ! perf record -q -e cpu-clock:k -o "$scratch/trial" true &>/dev/null; then
    echo "bench: skipping the profile: it needs perf (Debian's linux-perf), with leave to sample" \
        "the kernel: root, or kernel.perf_event_paranoid at 1 or less" >&2
    exit
fi

# Sampling slows the server, so its cost is read first, and the samples only divide that up.
start_arena --seed 1 --temporary-key
start_clients load_arena --matches "$MATCHES" --settle $SETTLE_SECONDS \
    --seconds $((2 * MEASURED_SECONDS + 1))
costs=$(watch_server "$MATCHES" "$MEASURED_SECONDS")
perf record -q -e cpu-clock -F 9973 -g -o "$scratch/samples" -p "$server" -- \
    sleep "$MEASURED_SECONDS"
finish_run "$scratch/result" "$costs"

perf script -i "$scratch/samples" -F ip,sym,dso --no-inline >"$scratch/stacks"
awk '$NF ~ /juggler-server\)$/ { print $1 }' "$scratch/stacks" | sort -u |
    addr2line --addresses --inlines -e "$PROGRAMS/juggler-server" >"$scratch/sources"
printf '\nWhere a match-second goes, with %s matches of %s\n' "$MATCHES" $PLAYERS
awk -v total_ms="$(json_number cpu_ms "$costs")" -v detail="${DETAIL:-0}" \
    -f tests/bench/support/profile.awk "$scratch/sources" "$scratch/stacks"
