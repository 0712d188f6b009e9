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
        "$PROGRAMS/interest-bench" $nodes >>"$scratch/$nodes"
        "$PROGRAMS/interest-bench" $nodes cold >>"$scratch/cold$nodes"
    done
done

compare=(row_of_medians "$scratch/10000" "$scratch/150")
begin_table "A client that sees 150 of 10,000 nodes" "150 only"
"${compare[@]}" "Nodes sent, with the two roots" nodes "the same" "ours == theirs"
"${compare[@]}" "Bytes a snapshot" bytes "within 1.5" "ours <= 1.5 * theirs"
row_of_medians "$scratch/cold10000" "$scratch/cold150" "Encoding for it, microseconds" client \
    "within 1.5" "ours <= 1.5 * theirs"
"${compare[@]}" "The same, with the caches to itself" client
"${compare[@]}" "Capture, shared by all, microseconds" capture
end_table
