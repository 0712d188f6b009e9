#!/usr/bin/env bash
# What a map of 1,000 x 1,000 cells costs a server, beside one of 100 x 100 with the same play.
set -euo pipefail
# shellcheck source=tests/bench/support/report.sh
source tests/bench/support/report.sh

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# write_map SIDE: a full floor, and over it rooms of 50 x 50 cells with pillars.
write_map() {
    awk -v side="$1" 'BEGIN {
        size = "width=\"" side "\" height=\"" side "\""
        grid = "tilewidth=\"16\" tileheight=\"16\""
        print "<map orientation=\"orthogonal\" " size " " grid ">"
        print "<tileset firstgid=\"1\" name=\"tiles\" " grid " tilecount=\"4\" columns=\"4\">"
        print "<image source=\"tiles.svg\"/><tile id=\"0\"><objectgroup>"
        print "<object id=\"1\" width=\"16\" height=\"16\"/></objectgroup></tile></tileset>"
        for (walls = 0; walls <= 1; walls++) {
            print "<layer name=\"" (walls ? "Walls" : "Ground") "\" " size "><data encoding=\"csv\">"
            for (y = side - 1; y >= 0; y--) {
                for (x = 0; x < side; x++) {
                    is_wall = x % 50 == 0 || y % 50 == 0 || (x % 4 == 1 && y % 4 == 1)
                    printf "%d%s", walls ? is_wall : 2 + (x + y) % 3, y || x < side - 1 ? "," : ""
                }
                print ""
            }
            print "</data></layer>"
        }
        print "</map>"
    }'
}

for side in 100 1000; do
    cp -r tests/bench/map/game "$scratch/$side"
    write_map $side >"$scratch/$side/rooms.tmx"
done

# Taken in turn, so that a busy moment falls on both.
for _ in 1 2 3 4 5; do
    for side in 100 1000; do
        "$PROGRAMS/map-bench" "$scratch/$side" >>"$scratch/$side.results"
    done
done

compare=(row_of_medians "$scratch/1000.results" "$scratch/100.results")
begin_table "A map of 1,000 x 1,000 cells on the server" "100 x 100"
"${compare[@]}" "Load, seconds" load "under 1" "ours < 1"
"${compare[@]}" "A tick, microseconds" tick "within 15%" "ours <= 1.15 * theirs"
"${compare[@]}" "Bytes a tick" bytes
"${compare[@]}" "A match's memory, KiB" memory
end_table
