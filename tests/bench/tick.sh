#!/usr/bin/env bash
# A whole tick of one match, through `juggler-server run`, beside Chipmunk's step alone on the same
# bodies. docs/performance.md gives the method.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh

declare -A rounds=([arena]=${ARENA_ROUNDS:-41} [pile]=${PILE_ROUNDS:-5})
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

begin_table "CPU us: our whole tick, and Chipmunk's step alone" Chipmunk
for scene in arena pile; do
    mkdir "$scratch/$scene"
    # Chipmunk prints a greeting.
    "$PROGRAMS/bench-tick" "$PROGRAMS/juggler-server" "$scratch/$scene" $scene "${rounds[$scene]}" |
        grep '^{' >"$scratch/results"
    middle=$(median_line ratio "$scratch/results")
    ours=$(json_number ours "$middle") theirs=$(json_number theirs "$middle")
    row "$scene: $(calculate 2 "$theirs / $ours")x as fast" "$ours" "$theirs" "2.5x as fast" \
        "ours * 2.5 <= theirs"
done
end_table
