#!/usr/bin/env bash
# What a client that sees 150 moving nodes costs in a world of 10,000, beside one of only those 150.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Taken in turn, so that a busy moment falls on both.
for _ in 1 2 3 4 5; do
    for nodes in 150 10000; do
        build/release/bin/interest-bench $nodes >>"$scratch/$nodes"
        build/release/bin/interest-bench $nodes cold >>"$scratch/cold$nodes"
    done
done

# median KEY RESULTS
median() {
    while read -r line; do
        json_number "$1" "$line"
    done <"$scratch/$2" | sort -g | sed -n 3p
}

# compare LABEL KEY [TARGET CONDITION]
compare() {
    row "$1" "$(median "$2" 10000)" "$(median "$2" 150)" "${@:3}"
}

begin_table "A client that sees 150 of 10,000 nodes" "150 only"
compare "Nodes sent, with the two roots" nodes "the same" "ours == theirs"
compare "Bytes a snapshot" bytes "within 1.5" "ours <= 1.5 * theirs"
row "Encoding for it, microseconds" "$(median client cold10000)" "$(median client cold150)" \
    "within 1.5" "ours <= 1.5 * theirs"
compare "The same, with the caches to itself" client
compare "Capture, shared by all, microseconds" capture
end_table
