# shellcheck shell=bash
# For benchmarks that put one server under load at a time, and read what that costs it.
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh
# shellcheck source=tests/bench/support/programs.sh
source tests/bench/support/programs.sh

PLAYERS=8

[[ -r /proc/self/schedstat ]] || fail "this benchmark reads Linux's /proc"
scratch=$(mktemp -d)
trap 'stop_programs; rm -rf "$scratch"' EXIT

# start_server COMMAND...: sets `server` and `address`.
start_server() {
    rm -f "$scratch/server"
    "$@" >"$scratch/server" &
    server=$!
    address=$(await_line "$scratch/server" "^listening on")
    address=${address##* }
}

# start_arena FLAGS...
start_arena() {
    start_server "$PROGRAMS/juggler-server" serve games/arena --bind 127.0.0.1 --port 0 --quiet \
        --max-load 0 --drain-seconds 0 "$@"
}

# start_clients COMMAND...: returns once they have begun to measure.
start_clients() {
    rm -f "$scratch/log"
    "$@" >"$scratch/clients" 2>"$scratch/log" &
    clients=$!
    await_line "$scratch/log" 'measuring\|error' >/dev/null
}

# load_arena FLAGS...: the server's one worker has a core to itself.
load_arena() {
    exec "$PROGRAMS/juggler-load" "$address" --players $PLAYERS --json \
        --threads $(($(nproc) > 1 ? $(nproc) - 1 : 1)) "$@"
}

# The same, for as many clients as a core can run. Their memory is in huge pages, and though
# all decode every snapshot, few keep the scene.
crowd_arena() {
    export GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.arena_max=1
    GLIBC_TUNABLES+=:glibc.malloc.top_pad=0x2000000:glibc.malloc.tcache_count=1000
    load_arena --check-every 40 "$@"
}

# read_kib FIELD: of the server's memory.
read_kib() {
    awk -v field="$1:" '$1 == field { print $2 }' "/proc/$server/smaps_rollup"
}

read_kernel_seconds() {
    awk -v rate="$(getconf CLK_TCK)" '{ sub(/.*\) /, ""); print $13 / rate }' "/proc/$server/stat"
}

# watch_server MATCHES SECONDS: prints its costs, as members of a JSON object. It returns a little
# before the clients have measured for that long, since matches end as soon as their clients go.
watch_server() {
    local start_time start_cpu start_kernel end_time end_cpu end_kernel
    start_kernel=$(read_kernel_seconds)
    read -r start_time start_cpu < <(read_accounts "$server")
    sleep "$(calculate 1 "$2 - 0.4")"
    read -r end_time end_cpu < <(read_accounts "$server")
    end_kernel=$(read_kernel_seconds)
    local scale="1000 / ($end_time - $start_time) / $1"
    printf '"cpu_ms": %s, "system_ms": %s, "busy_kib": %s' \
        "$(calculate 3 "($end_cpu - $start_cpu) * $scale")" \
        "$(calculate 2 "($end_kernel - $start_kernel) * $scale")" "$(read_kib Rss)"
}

# finish_run FILE MEMBERS: stops the server, and adds the clients' figures and these to the file.
finish_run() {
    wait "$clients" || fail "the clients failed: $(cat "$scratch/log")"
    grep -i warning "$scratch/log" >&2 || true
    stop_programs
    echo "{$2, $(tail -n 1 "$scratch/clients" | cut -c 2-)" >>"$1"
}

# pair_up KEY OURS_FILE THEIRS_FILE: prints both figures of the round with the median ratio.
pair_up() {
    local ours theirs middle
    while read -r ours && read -r theirs <&3; do
        ours=$(json_number "$1" "$ours") theirs=$(json_number "$1" "$theirs")
        echo "\"ratio\": $(calculate 4 "$ours / $theirs"), \"ours\": $ours, \"theirs\": $theirs"
    done <"$2" 3<"$3" >"$scratch/pairs"
    middle=$(median_line ratio "$scratch/pairs")
    echo "$(json_number ours "$middle") $(json_number theirs "$middle")"
}

# row_of_pairs OURS_FILE THEIRS_FILE LABEL KEY TARGET CONDITION
row_of_pairs() {
    local ours theirs
    read -r ours theirs < <(pair_up "$4" "$1" "$2")
    row "$3" "$(calculate 2 "$ours")" "$(calculate 2 "$theirs")" "$5" "$6"
}

# lowest KEY FILE
lowest() {
    numbers_of "$1" "$2" | sort -g | sed -n 1p
}

# total KEY FILE
total() {
    numbers_of "$1" "$2" | awk '{ sum += $1 } END { print sum }'
}

numbers_of() {
    local line
    while read -r line; do
        json_number "$1" "$line"
    done <"$2"
}
