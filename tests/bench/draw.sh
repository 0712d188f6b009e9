#!/usr/bin/env bash
# The client's work for one frame, beside plain SDL. docs/performance.md gives the method.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh

results=$(build/release/bin/bench-draw)

figure() {
    json_number "$1" "$results"
}

(($(figure other_allocations) > 0)) || fail "allocations are not being counted"
begin_table "Drawing 10,000 moving sprites and 50,000 particles, without the rasteriser" "SDL loop"
row "Quads in sight" "$(figure quads)" "$(figure peer_quads)" "59,900 or more" "ours >= 59900"
row "Our own work, CPU ms a frame" "$(figure median)" "" "under 4" "ours < 4"
row "  99th percentile" "$(figure slow)" "" "under 4" "ours < 4"
row "With SDL's queueing, CPU ms a frame" "$(figure queued)" "$(figure peer)"
row "Calls to draw" "$(figure draw_calls)" "$(figure peer_quads)"
row "Allocations in 600 frames" "$(figure allocations)" "" none "ours == 0"
end_table
