#!/usr/bin/env bash
# How long 16 players of the arena go without a snapshot while all their matches move, six times.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

measure() {
    build/release/bin/handover-bench games/arena "$1" "$scratch/$1-a" "$scratch/$1-b"
}

unmoved=$(measure nowhere)
begin_table "Matches that move while they are played" "Unmoved"
for where in worker server; do
    result=$(measure $where)
    row "To another $where: longest gap, ms" "$(json_number gap "$result")" \
        "$(json_number gap "$unmoved")" "at most 250" "ours <= 250"
    row "To another $where: players lost" "$(json_number lost "$result")" "" "none" "ours == 0"
done
end_table
