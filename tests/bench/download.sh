#!/usr/bin/env bash
# What a player of the arena sees while twenty others download 2 MiB each from the same worker.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp -r games/arena "$scratch/arena"
head -c $((2 << 20)) /dev/urandom >"$scratch/arena/ballast.ogg"

# Taken in turn, so that a busy moment falls on both.
for run in 1 2 3; do
    for count in 0 20; do
        "$PROGRAMS/download-bench" "$scratch/arena" "$scratch/cache$run" $count \
            >>"$scratch/$count.results"
    done
done

compare=(row_of_medians "$scratch/20.results" "$scratch/0.results")
begin_table "A match beside twenty downloads" "Alone"
"${compare[@]}" "Between snapshots, 99th centile, ms" gap "within 25%" "ours <= 1.25 * theirs"
"${compare[@]}" "Late ticks, %" late "under 1 more" "ours < theirs + 1"
row "Downloaded, MiB a second" "$(median rate "$scratch/20.results")" ""
end_table
