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
        build/release/bin/download-bench "$scratch/arena" "$scratch/cache$run" $count \
            >>"$scratch/$count.results"
    done
done

# median KEY COUNT
median() {
    while read -r line; do
        json_number "$1" "$line"
    done <"$scratch/$2.results" | sort -g | sed -n 2p
}

begin_table "A match beside twenty downloads" "Alone"
row "Between snapshots, 99th centile, ms" "$(median gap 20)" "$(median gap 0)" \
    "within 25%" "ours <= 1.25 * theirs"
row "Late ticks, %" "$(median late 20)" "$(median late 0)" "under 1 more" "ours < theirs + 1"
row "Downloaded, MiB a second" "$(median rate 20)" ""
end_table
