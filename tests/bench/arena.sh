#!/usr/bin/env bash
# What it costs to host the arena, beside Colyseus and beside bare ENet. docs/performance.md gives
# the method. With CHECKPOINTS=1, what checkpoints add to that cost instead.
set -euo pipefail
# shellcheck source=tests/bench/support/hosting.sh
source tests/bench/support/hosting.sh

MATCHES=20 ROUNDS=${ROUNDS:-5} SETTLE_SECONDS=3 MEASURED_SECONDS=4
COLYSEUS_SETTLE_SECONDS=8 # Its code is compiled as it runs.
SKIPPED=77

# measure_juggler FILE FLAGS...
measure_juggler() {
    local idle_kib private_kib costs match_kib
    start_arena --seed "$round" "${@:2}"
    sleep 0.2 # For its threads to have started.
    idle_kib=$(read_kib Rss) private_kib=$(read_kib Anonymous)
    start_clients load_arena --matches $MATCHES --settle $SETTLE_SECONDS \
        --seconds $MEASURED_SECONDS --check-every $PLAYERS
    costs=$(watch_server $MATCHES $MEASURED_SECONDS)
    match_kib=$((($(json_number busy_kib "$costs") - idle_kib) / MATCHES))
    finish_run "$1" \
        "$costs, \"match_kib\": $match_kib, \"idle_kib\": $idle_kib, \"private_kib\": $private_kib"
}

# traffic down|up: the rate and mean size of that way's datagrams in Juggler's last run.
traffic() {
    local last rate
    last=$(tail -n 1 "$scratch/juggler")
    rate=$(json_number "$1_datagrams_per_second" "$last")
    echo "$rate $(calculate 1 "$(json_number "$1_bytes_per_second" "$last") / $rate")"
}

measure_bare() {
    local down up
    read -r -a down < <(traffic down)
    read -r -a up < <(traffic up)
    start_server "$PROGRAMS/bare-enet" serve $((MATCHES * PLAYERS)) "${down[@]}"
    start_clients "$PROGRAMS/bare-enet" join $((MATCHES * PLAYERS)) "${up[@]}" "${address##*:}" \
        $MEASURED_SECONDS
    finish_run "$scratch/bare" "$(watch_server $MATCHES $MEASURED_SECONDS)"
}

measure_colyseus() {
    local status=0
    tests/bench/colyseus/run $MATCHES $COLYSEUS_SETTLE_SECONDS $MEASURED_SECONDS \
        >>"$scratch/colyseus" || status=$?
    ((status == 0 || status == SKIPPED)) || fail "Colyseus did not finish its run"
}

compare_checkpoints() {
    MEASURED_SECONDS=10.4 # What is watched of it holds two checkpoints of each match.
    for round in $(seq "$ROUNDS"); do
        echo "bench: without checkpoints and with them, round $round of $ROUNDS" >&2
        measure_juggler "$scratch/plain" --temporary-key
        measure_juggler "$scratch/saving" --data "$scratch/data-$round"
    done
    begin_table "arena with checkpoints: $MATCHES matches of $PLAYERS clients" Without
    row_of_pairs "$scratch/saving" "$scratch/plain" "CPU, ms per match-second" cpu_ms \
        "under 10% more" "ours < 1.1 * theirs"
    end_table
}

# beside PEER LABEL KEY [TARGET CONDITION]
beside() {
    local theirs=''
    [[ ! -s $scratch/$1 ]] || theirs=$(median "$3" "$scratch/$1")
    row "$2" "$(median "$3" "$scratch/juggler")" "$theirs" "${@:4}"
}

report_colyseus() {
    local cpu=("CPU, ms per match-second" cpu_ms "at most 1/5 of the peer's" "ours <= theirs / 5")
    local their_rate=''
    begin_table "arena: $MATCHES matches of $PLAYERS clients, in $ROUNDS rounds" Colyseus
    if [[ -s $scratch/colyseus ]]; then
        row_of_pairs "$scratch/juggler" "$scratch/colyseus" "${cpu[@]}"
        their_rate=$(lowest snapshots_per_second "$scratch/colyseus")
    else
        beside colyseus "${cpu[@]}"
    fi
    beside colyseus "  of which in the kernel" system_ms
    row "Snapshots a second, in the worst round" "$(lowest snapshots_per_second "$scratch/juggler")" \
        "$their_rate" "at least 29.5" "ours >= 29.5"
    beside colyseus "Payload to each client, bytes a second" down_bytes_per_second \
        "at most 5,000" "ours <= 5000"
    beside colyseus "Payload from each client, bytes a second" up_bytes_per_second
    beside colyseus "Memory for each match, KiB" match_kib "at most 256" "ours <= 256"
    beside colyseus "Memory when idle, KiB" idle_kib
    row "  of which private" "$(median private_kib "$scratch/juggler")" "" "at most 4,096" \
        "ours <= 4096"
    if [[ -n $their_rate && $(calculate 0 "$their_rate < 29") == 1 ]]; then
        echo "Colyseus fell behind its rate, so it looks cheaper than it is. Use a quieter machine."
    fi
}

report_bare() {
    local same=("the same, within 2%" "ours < 1.02 * theirs && theirs < 1.02 * ours")
    begin_table "The same datagrams, with no game and no cipher" ENet
    row_of_pairs "$scratch/juggler" "$scratch/bare" "CPU, ms per match-second" cpu_ms \
        "at most 1.5 times" "ours <= 1.5 * theirs"
    beside bare "Datagrams a second to each client" down_datagrams_per_second "${same[@]}"
    beside bare "Datagrams a second from each client" up_datagrams_per_second "${same[@]}"
    beside bare "Payload to each client, bytes a second" down_bytes_per_second "${same[@]}"
    beside bare "Payload from each client, bytes a second" up_bytes_per_second "${same[@]}"
}

if [[ ${CHECKPOINTS:-} == 1 ]]; then
    compare_checkpoints
    exit
fi

# Juggler runs between its peers, so that the machine's speed drifts least between it and each.
for round in $(seq "$ROUNDS"); do
    echo "bench: Colyseus, Juggler and bare ENet, round $round of $ROUNDS" >&2
    if ((round == 1)) || [[ -s $scratch/colyseus ]]; then
        measure_colyseus
    fi
    measure_juggler "$scratch/juggler" --temporary-key
    measure_bare
done
report_colyseus
report_bare
end_table
