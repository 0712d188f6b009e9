# shellcheck shell=bash
# For benchmarks that run the real programs in the background.

stop_programs() {
    local id
    for id in $(jobs -p); do
        kill "$id" 2>/dev/null || true
    done
    wait
}

# await_line FILE TEXT: prints the line.
await_line() {
    for _ in $(seq 1200); do
        ! grep -s -m 1 "$2" "$1" || return 0
        sleep 0.05
    done
    fail "waited in vain for '$2' after: $(cat "$1")"
}

# Prints the time, then the time for which the process's threads have run, in seconds.
read_accounts() {
    awk -v now="$EPOCHREALTIME" '{ sum += $1 } END { printf "%s %.6f\n", now, sum / 1e9 }' \
        "/proc/$1"/task/*/schedstat
}

# read_metrics PORT: of a server that has --http on loopback.
read_metrics() (
    exec 3<>"/dev/tcp/127.0.0.1/$1"
    printf 'GET /metrics HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n' >&3
    cat <&3
)
