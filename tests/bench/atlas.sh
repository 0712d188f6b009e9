#!/usr/bin/env bash
# How long 1,600 images take to load, beside SDL_image, which only decodes them.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
result=$(build/release/bin/atlas-bench "$scratch/mixed.atlas" "$scratch/cache")
plain=$(json_number plain "$result")

begin_table "Loading 1,600 mixed images" SDL_image
row "First load, seconds" "$(json_number first "$result")" "$plain"
row "Cached load, seconds" "$(json_number cached "$result")" "$plain" "under 2" "ours < 2"
end_table
