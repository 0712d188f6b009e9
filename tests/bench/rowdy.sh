#!/usr/bin/env bash
# What four players of the arena get from a worker while 64 clients at one other address misbehave,
# in each way in turn. VICES names some of the ways. docs/trials.md gives the method.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh
# shellcheck source=tests/bench/support/programs.sh
source tests/bench/support/programs.sh

MEASURED_SECONDS=4 PASSWORD=letmein
PROGRAMS=${PROGRAMS:-build/release/bin}

[[ -r /proc/self/stat ]] || fail "the rowdy benchmark reads Linux's /proc"
scratch=$(mktemp -d)
trap 'stop_programs; rm -rf "$scratch"' EXIT
echo $PASSWORD >"$scratch/password"
"$PROGRAMS/juggler-server" ticket --new-key "$scratch/key" &>/dev/null
ticket=$("$PROGRAMS/juggler-server" ticket --key "$scratch/key" --seconds 1)

# count_refusals PORT: all that the server's metrics say it has dropped or turned away.
count_refusals() {
    local web
    exec {web}<>"/dev/tcp/127.0.0.1/$1"
    printf 'GET /metrics HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n' >&"$web"
    awk '/^juggler_(refusals|connections_refused|(connections|datagrams|messages)_dropped)_total/ {
        sum += $NF } END { printf "%d\n", sum }' <&"$web"
}

# settle_seconds VICE: some must first pile up a debt, or outstay the time for a hello.
settle_seconds() {
    case $1 in
    false-acks) echo 5.5 ;;
    no-acks | no-hello | lists) echo 2.5 ;;
    *) echo 0.6 ;;
    esac
}

# try VICE: leaves the players' figures in VICE.load, and the server's in VICE.json.
try() {
    local file=$scratch/$1 server load address web lines start_time start_cpu end_time end_cpu
    trap stop_programs EXIT
    echo "bench: $1" >&2
    "$PROGRAMS/juggler-server" serve games/arena --bind 127.0.0.1 --port 0 --http 0 --seed 1 \
        --max-load 0 --max-per-address 64 --drain-seconds 0 --temporary-key \
        --password-file "$scratch/password" --ticket-key "$scratch/key.pub" &>"$file.server" &
    server=$!
    address=$(await_line "$file.server" "^listening on")
    web=$(await_line "$file.server" "dashboard is at" | grep -o '[0-9]*/$')
    "$PROGRAMS/juggler-load" "${address##* }" --players 4 --password-file "$scratch/password" \
        --settle "$(settle_seconds "$1")" --seconds $MEASURED_SECONDS --json \
        >"$file.load" 2>"$file.log" &
    load=$!
    sleep 0.3
    lines=$(wc -l <"$file.server")
    if [[ $1 != none ]]; then
        "$PROGRAMS/rowdy-bench" "$1" "${address##*:}" $PASSWORD "$ticket" &
    fi
    await_line "$file.log" measuring >/dev/null
    read -r start_time start_cpu < <(read_accounts $server)
    wait $load || echo "bench: beside $1: $(cat "$file.log")" >&2
    read -r end_time end_cpu < <(read_accounts $server)
    printf '{"cpu": %s, "memory": %s, "lines": %s, "refusals": %s}\n' \
        "$(calculate 1 "100 * ($end_cpu - $start_cpu) / ($end_time - $start_time)")" \
        "$(awk '/^VmHWM/ { printf "%.1f", $2 / 1024 }' /proc/$server/status)" \
        $(($(wc -l <"$file.server") - lines)) "$(count_refusals "${web%/}")" >"$file.json"
}

# table TITLE KIND KEY [TARGET CONDITION]
table() {
    local vice
    begin_table "$1" Alone
    for vice in $vices; do
        row "$vice" "$(json_number "$3" "$(cat "$scratch/$vice.$2")")" \
            "$(json_number "$3" "$(cat "$scratch/none.$2")")" "${@:4}"
    done
}

vices=${VICES:-$("$PROGRAMS/rowdy-bench")}
for vice in none $vices; do
    (try "$vice")
done
table "Snapshots a second, to each player" load snapshots_per_second "at least 29" "ours >= 29"
table "The server's CPU, percent of a core" json cpu "under 50" "ours < 50"
table "The server's most memory, MiB" json memory "under 96 more" "ours < theirs + 96"
table "Lines in its log" json lines "none" "ours == 0"
table "Drops and refusals in its metrics" json refusals
end_table
