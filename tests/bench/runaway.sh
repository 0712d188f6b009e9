#!/usr/bin/env bash
# What misbehaving rules cost a healthy arena on the same worker, and what a ten-second stop does.
# KINDS chooses among those of runaway/game.lua.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh

PROGRAMS=${PROGRAMS:-build/release/bin}
SECONDS_EACH=3.5 RUNAWAY_SECONDS=3 TICK_RATE=60 MEMORY_KIB=2000000
KINDS=${KINDS:-$(sed -n 's/^  \([a-z_]*\) = {.*/\1/p' tests/bench/runaway/game.lua)}

scratch=$(mktemp -d)
server='' healthy=''
stop_programs() {
    local id
    for id in $healthy $server; do
        kill "$id" 2>/dev/null || true
        kill -CONT "$id" 2>/dev/null || true
        wait "$id" || true
    done
    server='' healthy=''
}
trap 'stop_programs; rm -rf "$scratch"' EXIT

# await_text FILE TEXT
await_text() {
    local try
    for ((try = 0; try < 1200; try++)); do
        ! grep -qs "$2" "$1" || return 0
        sleep 0.05
    done
    fail "waited in vain for '$2': $(<"$1")"
}

# begin KIND SECONDS: a server, and four players of the arena who are being measured.
begin() {
    rm -rf "${scratch:?}"/*
    cp -r tests/bench/runaway "$scratch"
    echo "return '$1'" >"$scratch/runaway/kind.lua"
    (
        ulimit -v $MEMORY_KIB
        exec "$PROGRAMS/juggler-server" serve games/arena "$scratch/runaway" --workers 1 \
            --bind 127.0.0.1 --port 0 --temporary-key --max-load 0 --drain-seconds 0
    ) >"$scratch/log" 2>&1 &
    server=$!
    await_text "$scratch/log" "listening on"
    address=$(grep -om1 '127\.0\.0\.1:[0-9]*' "$scratch/log")
    "$PROGRAMS/juggler-load" "$address" --game arena --players 4 --settle 0.3 --seconds "$2" \
        --reconnect --json >"$scratch/healthy" 2>&1 &
    healthy=$!
    await_text "$scratch/healthy" measuring
}

finish() {
    wait "$healthy" || fail "the healthy match suffered: $(<"$scratch/healthy")"
    healthy=''
    result=$(grep '^{' "$scratch/healthy")
    peak_mib=$(awk '$1 == "VmHWM:" { print int($2 / 1024) }' "/proc/$server/status")
    stop_programs
    local speed seconds
    speed=$(json_number speed_percent "$result") seconds=$(json_number seconds "$result")
    missed_ticks=$(calculate 0 "$speed < 100 ? (100 - $speed) / 100 * $seconds * $TICK_RATE : 0")
}

outcomes=''
begin_table "Ticks that a healthy match misses beside..." ""
for kind in $KINDS; do
    begin "$kind" $SECONDS_EACH
    "$PROGRAMS/juggler-load" "$address" --game runaway --settle 0 --seconds $RUNAWAY_SECONDS \
        >/dev/null 2>&1 || true
    finish
    row "${kind//_/ }" "$missed_ticks" "" "at most 10" "ours <= 10"
    outcome=$(grep -oE '(has stopped: |takes [0-9]+ ms)[^;]*' "$scratch/log" | tail -n 1 || true)
    outcomes+=$(printf '\n%-22s %4.0f ms %4d MiB  %s' "${kind//_/ }" \
        "$(json_number snapshot_gap_ms_max "$result")" "$peak_mib" "${outcome:-plays on}")
done
printf '\nThe longest gap in its snapshots, the peak of memory, and the other match%s\n' "$outcomes"

begin nothing 13
kill -STOP "$server"
sleep 10
kill -CONT "$server"
finish
begin_table "A server that is stopped for ten seconds" ""
row "Ticks given up, and not caught up" "$missed_ticks" "" "at least 580" "ours >= 580"
row "Players still seated" "$(json_number seated "$result")" "" "all 4" "ours == 4"
row "Mismatches" "$(json_number mismatches "$result")" "" "none" "ours == 0"
end_table
