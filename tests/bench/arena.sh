#!/usr/bin/env bash
# What it costs to host the arena, beside Colyseus. docs/performance.md gives the method.
# With CHECKPOINTS=1, what checkpoints add to that cost instead.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh

MATCHES=20 PLAYERS=8 SETTLE_SECONDS=8 MEASURED_SECONDS=12
PROGRAMS=build/release/bin
SKIPPED=77

[[ -r /proc/self/stat ]] || fail "the arena benchmark reads Linux's /proc"
export JUGGLER_DRAIN_SECONDS=0 # Stop without waiting for the seats of clients that were ended.
scratch=$(mktemp -d)
server='' load=''
stop_programs() {
    local id
    for id in $load $server; do
        kill "$id" 2>/dev/null || true
        wait "$id" || true
    done
    server='' load=''
}
trap 'stop_programs; rm -rf "$scratch"' EXIT

# Prints the time, then the server's user and system time over all threads, in seconds.
read_accounts() {
    awk -v now="$EPOCHREALTIME" -v rate="$clock_rate" \
        '{ sub(/.*\) /, ""); print now, $12 / rate, $13 / rate }' "/proc/$server/stat"
}

read_resident_kib() {
    awk '$1 == "VmRSS:" { print $2 }' "/proc/$server/status"
}

# await_line DESCRIPTOR TEXT: leaves the line in `line`, and passes on those before it.
await_line() {
    while read -r -t 120 -u "$1" line; do
        [[ $line != *"$2"* ]] || return 0
        echo "$line" >&2
    done
    fail "waited in vain for '$2'"
}

# Its arguments are further flags for the server.
measure_juggler() {
    local line start_time start_user start_system end_time end_user end_system
    clock_rate=$(getconf CLK_TCK)
    rm -f "$scratch/server" "$scratch/load"
    mkfifo "$scratch/server" "$scratch/load"
    $PROGRAMS/juggler-server serve games/arena --bind 127.0.0.1 --port 0 --seed 1 --quiet \
        "$@" >"$scratch/server" &
    server=$!
    exec 3<"$scratch/server"
    await_line 3 "listening on"
    idle_kib=$(read_resident_kib)

    $PROGRAMS/juggler-load "${line##* }" --game arena --matches $MATCHES --players $PLAYERS \
        --settle $SETTLE_SECONDS --seconds $MEASURED_SECONDS --json \
        >"$scratch/result" 2>"$scratch/load" &
    load=$!
    exec 4<"$scratch/load"
    await_line 4 "measuring"
    read -r start_time start_user start_system < <(read_accounts)
    # Memory is read early, since the matches end as soon as the clients have finished.
    sleep $((MEASURED_SECONDS - 1))
    busy_kib=$(read_resident_kib)
    await_line 4 "measured"
    read -r end_time end_user end_system < <(read_accounts)
    cat <&4 >&2
    wait "$load" || fail "the load test failed"
    load=''
    stop_programs

    ours=$(tail -n 1 "$scratch/result")
    local match_seconds="($end_time - $start_time) * $MATCHES"
    system_ms=$(calculate 2 "1000 * ($end_system - $start_system) / ($match_seconds)")
    cpu_ms=$(calculate 2 "1000 * ($end_user - $start_user) / ($match_seconds) + $system_ms")
}

measure_colyseus() {
    local status=0
    theirs=$(tests/bench/colyseus/run $MATCHES $SETTLE_SECONDS $MEASURED_SECONDS) || status=$?
    ((status == 0 || status == SKIPPED)) || fail "Colyseus did not finish its run"
}

peer() {
    [[ -z $theirs ]] || json_number "$1" "$theirs"
}

# The runs take turns and the least of each kind counts, since noise only ever adds.
compare_checkpoints() {
    local round plain=1e9 saving=1e9
    MEASURED_SECONDS=15 # A whole number of checkpoints for each match.
    for round in 1 2 3; do
        echo "bench: without checkpoints and with them, round $round of 3" >&2
        measure_juggler --temporary-key
        plain=$(calculate 2 "$cpu_ms < $plain ? $cpu_ms : $plain")
        measure_juggler --data "$scratch/data-$round"
        saving=$(calculate 2 "$cpu_ms < $saving ? $cpu_ms : $saving")
    done
    begin_table "arena with checkpoints: $MATCHES matches of $PLAYERS clients" Without
    row "CPU, ms per match-second" "$saving" "$plain" "under 10% more" "ours < 1.1 * theirs"
    end_table
}

if [[ ${CHECKPOINTS:-} == 1 ]]; then
    compare_checkpoints
    exit
fi

echo "bench: Juggler, $MATCHES matches of $PLAYERS" >&2
measure_juggler --temporary-key
echo "bench: Colyseus, $MATCHES rooms of $PLAYERS" >&2
measure_colyseus

begin_table "arena: $MATCHES matches of $PLAYERS clients, for $MEASURED_SECONDS s" Colyseus
row "CPU, ms per match-second" "$cpu_ms" "$(peer cpu_ms)" \
    "at most 1/3 of the peer's" "ours <= theirs / 3"
row "  of which in the kernel" "$system_ms" "$(peer system_ms)"
row "Snapshots a second to each client" "$(json_number snapshots_per_second "$ours")" \
    "$(peer snapshots_per_second)" "at least 29.5" "ours >= 29.5"
row "Payload to each client, bytes a second" "$(json_number down_bytes_per_second "$ours")" \
    "$(peer down_bytes_per_second)" "at most 10,000" "ours <= 10000"
row "Payload from each client, bytes a second" "$(json_number up_bytes_per_second "$ours")" \
    "$(peer up_bytes_per_second)"
row "Memory for each match, KiB" "$(((busy_kib - idle_kib) / MATCHES))" "$(peer match_kib)" \
    "at most 512" "ours <= 512"
row "Memory when idle, KiB" "$idle_kib" "$(peer idle_kib)"
if [[ -z $theirs ]]; then
    echo "Colyseus was skipped."
elif [[ $(calculate 0 "$(peer snapshots_per_second) < 29") == 1 ]]; then
    echo "Colyseus fell behind its rate, so it looks cheaper than it is. Use a quieter machine."
fi
end_table
