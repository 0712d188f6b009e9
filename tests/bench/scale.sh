#!/usr/bin/env bash
# One worker with more and more matches of the arena. docs/performance.md gives the method.
# It draws build/scale.svg, or the file that PLOT names.
set -euo pipefail
# shellcheck source=tests/bench/support/hosting.sh
source tests/bench/support/hosting.sh

read -r -a sizes <<<"${SIZES:-25 100 250}"
ROUNDS=${ROUNDS:-3} SETTLE_SECONDS=12 MEASURED_SECONDS=${MEASURED_SECONDS:-6}
PLOT=${PLOT:-build/scale.svg}

# Prints how many ticks have been due, and how many of those were late or given up.
read_ticks() {
    read_metrics "$web" | awk '/^juggler_ticks_(dropped_)?total/ { due += $2 }
        /^juggler_ticks_(late|dropped)_total/ { late += $2 } END { printf "%d %d\n", due, late }'
}

# measure MATCHES
measure() {
    local idle_kib costs due_before late_before due late
    start_arena --seed "$round" --temporary-key --http 0 --token-file "$scratch/token"
    web=$(await_line "$scratch/server" "^http on")
    web=${web##*:}
    read_ticks >/dev/null # What a first request allocates is no match's.
    idle_kib=$(read_kib Rss)
    start_clients crowd_arena --matches "$1" --settle $SETTLE_SECONDS --seconds "$MEASURED_SECONDS"
    read -r due_before late_before < <(read_ticks)
    costs=$(watch_server "$1" "$MEASURED_SECONDS")
    read -r due late < <(read_ticks)
    costs+=", \"match_kib\": $((($(json_number busy_kib "$costs") - idle_kib) / $1))"
    finish_run "$scratch/$1" \
        "$costs, \"due\": $((due - due_before)), \"late\": $((late - late_before))"
}

# punctuality MATCHES: the percentage of ticks begun within one tick of their time, in all rounds.
punctuality() {
    calculate 2 "100 - 100 * $(total late "$scratch/$1") / $(total due "$scratch/$1")"
}

od -An -N32 -tx1 /dev/urandom | tr -d ' \n' >"$scratch/token"
chmod 600 "$scratch/token"
for round in $(seq "$ROUNDS"); do
    echo "bench: ${sizes[*]} matches, round $round of $ROUNDS" >&2
    for size in "${sizes[@]}"; do
        measure "$size"
    done
done

columns='%8s %8s %13s %11s %13s %12s %12s\n'
# shellcheck disable=SC2059 # The format is the same for every line.
{
    printf "\n$columns" Matches Clients "CPU ms/match" "KiB/match" "On time, %" "Snapshots/s" \
        "Tester CPU %"
    for size in "${sizes[@]}"; do
        printf "$columns" "$size" $((size * PLAYERS)) "$(median cpu_ms "$scratch/$size")" \
            "$(median match_kib "$scratch/$size")" "$(punctuality "$size")" \
            "$(lowest snapshots_per_second "$scratch/$size")" \
            "$(median tester_cpu_percent "$scratch/$size")"
    done
} | tee "$scratch/table"
awk -f tests/bench/support/scale_plot.awk "$scratch/table" >"$PLOT"
echo "The plot is $PLOT"

few=${sizes[0]} many=${sizes[-1]}
begin_table "One worker with $many matches and $((many * PLAYERS)) clients" "With $few"
row "Ticks begun within one tick, %" "$(punctuality "$many")" "$(punctuality "$few")" \
    "at least 99" "ours >= 99"
rate=$(lowest snapshots_per_second "$scratch/$many")
row "Snapshots a second, in the worst round" "$rate" \
    "$(lowest snapshots_per_second "$scratch/$few")" "at least 29.5" "ours >= 29.5"
# A server that falls behind does less for each match, and so looks cheaper.
row_of_pairs "$scratch/$many" "$scratch/$few" "CPU, ms per match-second" cpu_ms \
    "at most 10% more, at the full rate" "ours <= 1.1 * theirs && $rate >= 29.5"
row_of_medians "$scratch/$many" "$scratch/$few" "Memory for each match, KiB" match_kib \
    "at most 256" "ours <= 256"
end_table
