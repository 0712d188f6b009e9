#!/usr/bin/env bash
# Seeking in an hour of the arena, beside reading on from the start to the same moment.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$PROGRAMS/juggler-server" run arena --ticks 216000 --bots 8 --record "$scratch/hour.jgr" >/dev/null
result=$("$PROGRAMS/seek-bench" "$scratch/hour.jgr")

begin_table "Seeking in an hour of the arena, with 8 players" "Reading"
row "Length, s" "$(json_number seconds "$result")" "" "an hour" "ours >= 3599"
row "A seek, mean, ms" "$(json_number mean "$result")" "$(json_number through "$result")"
row "The slowest of 500, ms" "$(json_number worst "$result")" "" "under 200" "ours < 200"
row "Opening it, ms" "$(json_number open "$result")" ""
row "Its size, MiB" "$(calculate 1 "$(wc -c <"$scratch/hour.jgr") / 1048576")" ""
end_table
