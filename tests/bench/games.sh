#!/usr/bin/env bash
# What each bundled game costs to host, and whether it weighs more after 100 rounds than after the
# first few. docs/performance.md gives the method.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh
# shellcheck source=tests/bench/support/programs.sh
source tests/bench/support/programs.sh

MATCHES=20 ROUNDS=100 SETTLE_SECONDS=13 MEASURED_SECONDS=4

[[ -r /proc/self/stat ]] || fail "the games benchmark reads Linux's /proc"
games=()
for folder in games/*/; do
    games+=("$(basename "$folder")")
done
scratch=$(mktemp -d)
trap 'stop_programs; rm -rf "$scratch"' EXIT

# The C library counts the blocks that it keeps in a thread's cache as in use.
soak_games() {
    echo "bench: $ROUNDS rounds of each game" >&2
    # shellcheck disable=SC2016 # The inner shell expands these.
    printf '%s\n' "${games[@]}" | GLIBC_TUNABLES=glibc.malloc.tcache_count=0 \
        xargs -P "$(nproc)" -I {} sh -c '"$1" "games/$2" "$3" >"$4/$2.soak"' sh \
        "$PROGRAMS/games-soak" {} $ROUNDS "$scratch" || missed=$((missed + 1))
}

# load_game GAME: leaves juggler-load's figures in GAME.load, and the server's CPU in GAME.cpu.
load_game() {
    local file=$scratch/$1 server load line players start_time start_cpu end_time end_cpu
    trap stop_programs EXIT
    players=$(json_number players "$(cat "$file.soak")")
    echo "bench: $1, $MATCHES matches of $players" >&2
    "$PROGRAMS/juggler-server" serve "games/$1" --bind 127.0.0.1 --port 0 --seed 1 --quiet \
        --max-load 0 --max-per-address 0 --drain-seconds 0 --temporary-key >"$file.server" &
    server=$!
    line=$(await_line "$file.server" "listening on")
    "$PROGRAMS/juggler-load" "${line##* }" --matches $MATCHES --players "$players" \
        --settle $SETTLE_SECONDS --seconds $MEASURED_SECONDS --json >"$file.load" 2>"$file.log" &
    load=$!
    await_line "$file.log" measuring >/dev/null
    read -r start_time start_cpu < <(read_accounts $server)
    sleep $((MEASURED_SECONDS - 1)).7 # The matches end as soon as the clients have finished.
    read -r end_time end_cpu < <(read_accounts $server)
    wait $load || fail "the load test of $1 failed: $(cat "$file.log")"
    calculate 2 "1000 * ($end_cpu - $start_cpu) / ($end_time - $start_time) / $MATCHES" >"$file.cpu"
}

# figure GAME KIND KEY
figure() {
    json_number "$3" "$(tail -n 1 "$scratch/$1.$2")"
}

# compare GAME LABEL KEY [TARGET CONDITION]
compare() {
    row "$2" "$(figure "$1" load "$3")" "$(figure arena load "$3")" "${@:4}"
}

# weigh GAME LABEL WEIGHT
weigh() {
    local when spans=()
    for when in first last; do
        spans+=("$(figure "$1" soak "$3_${when}_least") to $(figure "$1" soak "$3_${when}_most")")
    done
    printf '%-18s first rounds %19s, last %19s\n' "$2" "${spans[@]}"
}

soak_games
for game in "${games[@]}"; do
    [[ -s $scratch/$game.soak ]] || fail "$game did not last $ROUNDS rounds"
    (load_game "$game")
done

for game in "${games[@]}"; do
    begin_table "$game: $MATCHES matches of $(figure "$game" soak players), and $ROUNDS rounds" arena
    row "CPU, ms per match-second" "$(cat "$scratch/$game.cpu")" "$(cat "$scratch/arena.cpu")"
    compare "$game" "Payload to each client, bytes a second" down_bytes_per_second
    compare "$game" "Payload from each client, bytes a second" up_bytes_per_second
    compare "$game" "Match time over real time, percent" speed_percent "at least 97" "ours >= 97"
    compare "$game" "Checksums" checksums "some" "ours > 0"
    compare "$game" "Mismatches" mismatches "none" "ours == 0"
    weigh "$game" "Nodes" nodes
    weigh "$game" "Lua, bytes" lua
    weigh "$game" "The scene, bytes" scene
    weigh "$game" "The rest, bytes" rest
done
end_table
