#!/usr/bin/env bash
# How many matches of the arena one worker holds, as juggler-load --find-capacity finds it.
set -euo pipefail
# shellcheck source=tests/bench/support/hosting.sh
source tests/bench/support/hosting.sh

# Lateness alone would pass a server that sent fewer snapshots.
LEVEL='late_ms_p99<=50,speed_percent>=97,snapshots_per_second>=29.5'

start_arena --seed 1 --temporary-key
crowd_arena --find-capacity --matches "${FIRST:-170}" --require "$LEVEL" --settle 2 --seconds 3 \
    >"$scratch/result" &
wait $! || fail "the search found no capacity"
result=$(tail -n 1 "$scratch/result")

begin_table "The capacity of one worker, with $PLAYERS clients in each match" ""
row Matches "$(json_number capacity_matches "$result")" "" "at least 250" "ours >= 250"
row Clients "$(json_number capacity_clients "$result")" ""
row "The tester's CPU there, %" "$(json_number tester_cpu_percent "$result")" ""
[[ $result =~ \"limit\":\ \"([a-z]+)\" ]]
echo "The limit was the ${BASH_REMATCH[1]}."
end_table
